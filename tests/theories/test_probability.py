"""The theory of probability: its proofs, its tests, and its exact values against enumeration."""

import json
import re
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest

from verify import Budget, check
from verify.arithmetic import Undecided, convert
from verify.claims import theorems
from verify.claims.proving.formula_test import valuation_of
from verify.logic.evaluation import Valuation
from verify.logic.printing.tex import tex
from verify.logic.printing.wording import wording
from verify.logic.replay import replay
from verify.logic.statements import Lemma, Statement
from verify.theories import probability
from verify.theories.probability import *
from verify.theories.probability.instances import bind_tree

LEMMAS = [x for x in vars(probability).values() if isinstance(x, Lemma)]
h, k, t, T = map(integer, "hktT")
delta, A, B, C = real("delta"), *(family(name, name + "(#1)", 1, "truth") for name in "ABC")
LAWS = [
    [[Fraction(w, sum(row)) for w in row] for row in rows]
    for rows in ([(1, 2, 3), (0, 1, 1)], [(5, 1, 1), (1, 1, 2)])
]
SUMMABLE = [  # few drawn sequences have a bounded sum; here event i fails on history i alone
    {"laws": [[[R(1, 2)] * 2]], "T": n, "low": low, "delta": 1 - R(low, 2**n)}
    | {"G": [[h != i for h in range(2**n)] for i in range(20)]}
    | {"risk": [R(int(i < 2**n), 2**n) for i in range(20)]}
    for n in range(1, 5)
    for low in range(2**n)
]


def tosses(p, **values):
    """Three tosses of a coin, in which Y is the outcome less its mean."""
    values = {k: [[x] * 4] * 4 if k in ("V", "least", "width") else x for k, x in values.items()}
    return {"laws": [[[1 - p, p]]], "T": 3, "Y": [[[-p, 1 - p]] * 4] * 4, **values}


CHANCES = [R(n, 100) for n in range(10, 22)]
EDGES = {
    countable_union_bound: SUMMABLE,
    azuma: [tosses(p, least=-p, width=1, v=3, delta=R(1, 5)) for p in CHANCES],
    freedman: [tosses(p, V=p * (1 - p), c=1, v=3 * p, delta=R(1, 5)) for p in CHANCES],
    subsample: [
        {"laws": [[[1 - p, p]]], "T": 3, "chosen": [0, 1, 0, 1], "n": 2, "f": [0, 1], "mu": p}
        | {"delta": R(1, 5)}
        for p in CHANCES
    ],
}


@pytest.mark.parametrize("stated", LEMMAS, ids=lambda x: x.name)
def test_each_lemma_is_proved_from_nothing_and_holds_on_small_trees(stated):
    found = replay(stated)
    assert found.theorem and not found.premises, found.failures
    edges = EDGES.get(stated, ())
    result = check(replace(theorems.tested(stated), effort=0, edges=edges), Budget(examples=40))
    assert result.verdict == "holds", result.reason


@pytest.mark.parametrize("stated", [azuma, freedman, subsample], ids=lambda x: x.name)
def test_the_tests_of_the_tail_bounds_reach_their_tails(stated):
    for edge in EDGES[stated]:
        found = valuation_of(stated.statement, bind_tree, convert(edge, Real))
        ((comparison, _),) = found.checks(stated.statement.conclusions[""])
        assert comparison.rhs / 1000 < comparison.lhs <= comparison.rhs


def enumerated(quantity, draws=3):
    def weight(path):
        codes = (sum(k * 3**i for i, k in enumerate(path[:t])) for t in range(draws))
        return prod(LAWS[(t + 1) % 2][h % 2][path[t]] for t, h in enumerate(codes))

    return sum(weight(path) * quantity(path) for path in product(range(3), repeat=draws))


@pytest.mark.parametrize("symbols", [None, (K, chance)], ids=["bound", "by definition"])
def test_expectations_are_those_of_an_enumeration(symbols):
    model = bind_tree(LAWS)
    value = Valuation({x: model[x] for x in symbols or model}, {}).value
    first, second, third = (draw(t, omega) for t in (1, 2, 3))
    assert value(E(3, first * third + second)) == enumerated(lambda w: w[0] * w[2] + w[1])
    low = at_all_times(3, sample_sum(t, lambda k: k) <= t)
    assert value(Pr(3, low)) == enumerated(lambda w: all(sum(w[:t]) <= t for t in (1, 2, 3)))
    joint, alone = enumerated(lambda w: w[2] * (w[0] == 1)), enumerated(lambda w: w[0] == 1)
    assert value(E_given(3, 1, third, history=1)) == joint / alone


def test_a_large_tree_is_refused_at_once():
    with pytest.raises(Undecided, match="too large"):
        Valuation(bind_tree(LAWS), {}).value(Pr(10**9, draw(1, omega) == 0))


def test_statements_print_as_on_paper():
    event = draw(1, omega) == 0
    assert tex(Pr(T, event)) == r"\mathbb{P}_{T}\left[\omega_{1} = 0\right]"
    assert tex(E(T, draw(2, omega))) == r"\mathbb{E}_{T}\left[\omega_{2}\right]"
    assert r"\mid \mathcal{F}_{1}" in tex(E_given(T, 1, draw(2, omega)))
    said = wording(Statement.of(with_probability(T, 1 - delta, event)))
    assert r"ith probability at least $1 - \delta$ over $T$ draws" in said


def from_two_events(risk, horizon=T, event=C):
    @tree.lemma
    def joined():
        yield assume("(A)", with_probability(T, 1 - delta, A(omega)))
        yield assume("(B)", Pr(horizon, B(omega)) >= 1 - delta)
        yield assume("(C)", surely(T, A(omega), B(omega), C(omega)))
        yield with_probability(T, 1 - risk, event(omega))
        p = yield proof
        with given_events(p, "", p["(A)"], p["(B)"]):
            p.qed(p["(C)"])

    return "\n".join(replay(joined).failures)


def test_chances_of_failure_add():
    assert not from_two_events(2 * delta)
    assert "does not follow" in from_two_events(delta)
    assert "does not follow" in from_two_events(2 * delta, event=lambda h: ~C(h))
    assert "at one horizon" in from_two_events(2 * delta, horizon=T + 1)


def test_the_search_refutes_a_union_bound_that_is_not_paid_for():
    @tree.theorem("mine.unpaid")
    def unpaid():
        yield assume(T >= 1)
        yield Pr(T, A(omega), B(omega)) >= Pr(T, A(omega)) * Pr(T, B(omega))

    assert check(unpaid, Budget(examples=30)).verdict == "refuted"


def test_the_example_of_the_manual_is_proved(project):
    page = Path(__file__).parents[2] / "book" / "manual" / "theory_probability.md"
    code = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    (project.path / "test_uniform.py").write_text("\n".join(code), "utf-8")
    done = project.run("verify", "check", "test_uniform.py", "--examples=20", "--json")
    assert [result["verdict"] for result in json.loads(done.stdout)["results"]] == ["proved"]
