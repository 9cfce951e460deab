"""Verdicts on statements that say nothing of how they are drawn, and on clauses never evaluated."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from verify import Budget, Foil, R, axiom, ceil, check, claim, drawn, exp, log, theorem
from verify.claims.record import Proof
from verify.logic import (
    assume,
    between,
    exists,
    family,
    forall,
    implies,
    integer,
    proof,
    real,
    sequence,
    total,
    vector,
)

a, b, u = sequence("a"), sequence("b"), vector("u")
c, x, y = map(real, "cxy")
t, s, n = map(integer, "tsn")
Q, f = family("Q", "Q(#1, #2)", 2), family("f", "f(#1)", ["real"])
BUDGET = Budget(examples=40)


def always(*x):
    return forall(t, t >= 0, list(x))


def stated(hypotheses, *conclusions, **fields):
    items = [*map(assume, hypotheses), *conclusions]
    return theorem("t.stated", **{"effort": 0.01} | fields)(lambda: (item for item in items))


RATE = [c > 0, always(a(t) > 0), always(a(t + 1) <= a(t) - c * a(t) ** 2)]
DESCENT = [always(a(t) >= 0), always(a(t + 1) <= a(t) - b(t))]
LIMIT = [always(a(t) >= 0), always(a(t + 1) <= a(t) - c)]
HALVING = [forall([t, s], t >= 0, between(1, s, 2), Q(t + 1, s) == Q(t, s) / 2)]
MONOTONE = [forall([x, y], x <= y, f(x) <= f(y))]

FALSE = {
    "after a late term": ([], [a(50) >= a(50), c + 1 <= c]),
    "before the first term": ([], always(t * (1 + a(t - 1) ** 2) >= 1)),
    "a negative range": ([], total(t, -3, 3, u(t)) <= total(t, -2, 3, u(t))),
    "a large integer": ([n >= 10**6], log(n) <= 20),
    "a tiny real": ([x > 0], x >= R(1, 10**30)),
    "one point of a range": ([], always(t != 1234)),
    "far out in a range": ([], always(log(1 + t) <= 10)),
    "a long sum": ([forall(t, between(1, t, n), between(0, a(t), 1))], total(t, 1, n, a(t)) <= 15),
    "goes on by its recurrence": (RATE, forall(t, t >= 1, a(t) <= 1 / (5 * c * t))),
    "two sequences go on": (DESCENT, always(b(t) <= 1)),
    "goes on below a power": ([c > 0, c < 1, always(a(t) > 0, a(t) <= c**t)], a(0) <= c),
    "goes on as a constant": ([forall([s, t], s >= 0, t >= s, a(t) <= a(s))], a(3) < a(0)),
    "goes on periodically": ([always(a(t) * a(t + 1) < 0)], a(0) > 0),
    "two indices go on": (HALVING, always(Q(t, 1) <= 1)),
    "a function goes on": (MONOTONE, f(1) <= f(0)),
}
TRUE = {
    "a rate": (RATE, forall(t, t >= 1, a(t) <= 1 / (c * t))),
    "silent on the last term": (DESCENT, forall(n, n >= 0, total(t, 0, n - 1, b(t)) <= a(0))),
    "one solution": ([x + y == 3, x - y == 1], x == 2),
    "a rare condition": ([], [x * x >= 0, implies(n == 1234, n > 5)]),
    "past all precision": ([x > 0], 1 - exp(-x) < 1),
    "undefined hypotheses": ([1 / x > 0, log(y) > 0], x * y > 0),
    "a witness that z3 confirms": ([], exists(s, s >= 0, always(1 / (t + 1) <= s))),
    "a function": (MONOTONE, f(0) <= f(1)),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_is_refuted(name):
    assert check(stated(*FALSE[name]), Budget()).verdict == "refuted"


@pytest.mark.parametrize("name", TRUE)
def test_a_true_statement_holds(name):
    assert check(stated(*TRUE[name]), BUDGET).verdict == "holds"


def test_a_prefix_that_may_not_go_on_is_only_a_possible_counterexample():
    limit = stated(LIMIT, c <= 0)
    result = check(limit, BUDGET)
    assert (result.verdict, "a possible counterexample" in result.reason) == ("undecided", True)
    assert Fraction(result.witness.instance["c"]) > 0

    @proof(limit)
    def _(p):
        with p.induction(always(a(t) <= a(0) - c * t)) as falls:
            p.qed(p.hypotheses, falls.hypothesis)
        late = ceil(a(0) / c) + 1
        p.qed(falls(t=late), p.hypotheses[0](t=[0, late]))

    assert check(limit, BUDGET).verdict == "proved"


def test_a_witness_that_passes_only_a_sample_is_none():
    bounded = stated([], exists(s, s >= 0, always(log(1 + t) <= s)), given=[{}])
    assert check(bounded).verdict == "undecided"


def test_a_foil_gets_a_countermodel_too():
    @theorem("t.foiled", foil=Foil("it leaves out 1234", last=1234), effort=0)
    def foiled(last=1233):
        yield assume(n <= last)
        yield n != 1234

    assert check(foiled, BUDGET).foil == "refuted"


def test_a_vacuous_result_says_why_and_whether_its_proof_passed():
    absurd = stated([always(a(t + 1) > a(t)), a(1) < a(0)], x > 0)
    proof(absurd)(lambda p: p.qed(p.hypotheses[0](t=0), p.hypotheses[1]))
    result = check(absurd, BUDGET)
    assert result.verdict == "vacuous"
    assert result.reason.endswith("they contradict one another; its proof passed")


def test_a_counterexample_to_what_the_kernel_proved_is_our_fault():
    result = check(replace(stated([], x > 0), proof=lambda _: Proof(True, "forged")), BUDGET)
    assert (result.verdict, "a fault in verify" in result.reason) == ("undecided", True)


def test_each_part_of_a_conclusion_must_be_evaluated():
    result = check(stated([], x * x >= 0, implies(n * n < 0, n > 5)), BUDGET)
    assert (result.verdict, "n > 5" in result.reason) == ("vacuous", True)
    short = stated([], a(0) >= 0, forall(t, t >= 5, a(t) < 0), given=[{"a": (1, 2)}])
    assert check(short).verdict == "vacuous"


@pytest.mark.parametrize(
    ("clause", "index"), [(total(t, 1, 2, a(t)) < 0, 2), (always(a(t - 1) < 0), -1)]
)
def test_an_index_outside_a_given_instance_names_the_symbol_and_the_line(clause, index):
    def write():
        yield a(0) >= 0
        yield clause

    reason = check(theorem("t.outside", given=[{"a": (1, 2)}])(write)).reason
    assert f".py:{write.__code__.co_firstlineno + 2}:" in reason
    assert f"a has no term at {index}" in reason


@pytest.mark.parametrize(("most", "verdict"), [(9, "vacuous"), (20, "holds")])
def test_each_label_of_a_python_body_must_be_reached(most, verdict):
    @claim("t.body", statement="", given=drawn(k=st.integers(0, most)), effort=0)
    def body(k, strict=False):
        yield "small", R(k) >= 0
        if k > 10:
            yield "large", R(k) >= 10
        if strict:
            yield "switched off", R(k) > 0

    assert check(body).verdict == verdict


def test_a_premise_that_cannot_be_drawn_on_its_whole_range_is_named():
    f, u = family("f", "f(#1)", ["vector"]), vector("u")
    given = [{"f": lambda _: 2, "u": (1,)}]
    large = axiom("t.large", given=given)(lambda: f(u) > 1)
    positive = theorem("t.positive", given=given)(lambda: f(u) > 0)
    proof(positive)(lambda p: p.qed(large))
    result = check(positive)
    assert (result.verdict, result.premises) == ("holds", ("t.large",))
    assert "t.large was tested on its own instances only" in result.method
