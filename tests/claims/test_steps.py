"""Scalar steps as claims: their TeX, instances and repairs, sharp constants, and identities."""

import re
import runpy
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from verify import by_steps, reals, sharp_constant, step, symbolically
from verify.arithmetic import InputError, R, chain, equal, exp, log, logsumexp, softmax, sqrt
from verify.claims import Budget, Claim, Erratum, Verdict
from verify.claims.evaluation import judge
from verify.claims.proving.scalar_proofs import decision
from verify.logic import assume
from verify.papers.pg.ranges import PRINTED, TIGHTENED, tau
from verify.search.checking import check

UNIT = {"x": reals(ge=0, le=1)}


@pytest.fixture
def margin():
    @step(
        "margin", over=PRINTED, erratum=Erratum({"gamma": Fraction(97, 100), "s": 6}, "Too deep.")
    )
    def eq160(gamma, s, bound=Fraction(1, 8)):
        yield "(160)", gamma * (gamma ** (2 * s) - R(1, 4) - tau(gamma, s)) >= bound

    return eq160


def on_unit(body, **fields):
    return step("t", over=UNIT, **fields)(body)


def test_the_statement_keeps_the_written_form_and_names_only_what_it_needs(margin):
    assert margin.text == (
        r"Throughout, $s$ is an integer. "
        r"Write $\tau_{s} = \frac{1}{2} \gamma^{2 s/3}$. "
        r"Assume $0.96 < \gamma < 1$ and $3 \le s < \frac{0.19}{1 - \gamma}$. "
        r"Then $$\gamma \left(\gamma^{2 s} - \frac{1}{4} - \tau_{s}\right) \ge \frac{1}{8}"
        r" \tag{160}$$"
    )


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (lambda x: chain(0, x * (1 - x), R(1, 4)), r"0 \le x (1 - x) \le \frac{1}{4}"),
        (lambda x: x - (x - 1) >= -(x + 1), r"x - (x - 1) \ge -(x + 1)"),
        (lambda x: (x**2) ** 3 <= (-x) ** 2, r"(x^{2})^{3} \le (-x)^{2}"),
        (lambda x: log(3) * x <= x * 2, r"\log 3 \cdot x \le x \cdot 2"),
        (lambda x: exp(x / (2 * x + 1)) > R("0.72"), r"e^{x/(2 x + 1)} > 0.72"),
        (lambda x: sqrt(x) <= sqrt(2), r"\sqrt{x} \le \sqrt{2}"),
    ],
)
def test_brackets_fall_where_they_belong(body, shown):
    assert on_unit(body).text.endswith(f"$${shown}$$")


def test_a_long_chain_has_one_link_to_a_line():
    text = on_unit(lambda x: chain(*[(1 + x) * (k + x) for k in range(2, 7)])).text
    assert text.count(r"&\le") == 4


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({"over": TIGHTENED}, r"\frac{59}{60} \le \gamma"),
        ({"constants": {"bound": R(-1, 50)}}, r"\ge -\frac{1}{50}"),
        ({"hypotheses": {"h": lambda gamma, s: gamma**s >= R("0.95")}}, r"\gamma^{s} \ge 0.95"),
        ({"conclusions": lambda gamma, c_p: c_p <= gamma}, r"c_{\mathrm{p}} \le \gamma"),
    ],
)
def test_the_statement_and_the_proof_follow_a_repair(margin, changes, shown):
    assert check(margin).verdict == Verdict.REFUTED
    repair = margin.repaired(**changes)
    assert shown in repair.text
    assert shown not in margin.text
    assert check(repair).verdict == Verdict.PROVED


def test_a_repair_that_does_not_mend_is_refuted(margin):
    assert check(margin.repaired(constants={"bound": R(1, 9)})).verdict == Verdict.REFUTED


def test_ranges_are_checked_hypotheses(margin):
    for s in 2, 7:
        assert judge(margin, {"gamma": Fraction(97, 100), "s": s}, 50).status == "unmet"
    assert "s is an integer" in judge(margin, {"gamma": R("0.97"), "s": R(11, 2)}, 50).reason


def test_instances_reach_the_edges_and_stay_inside(margin):
    drawn = margin.given(Budget())
    assert drawn == margin.given(Budget()) != margin.given(Budget(seed=1))
    assert all(judge(margin, x, 50).status != "unmet" for x in drawn)
    assert min(x["s"] for x in drawn) == 3
    assert max(x["s"] * (1 - x["gamma"]) for x in drawn) > Fraction("0.18999")
    assert max(x["gamma"] for x in drawn) > 1 - Fraction(1, 10**9)


def test_an_empty_domain_is_vacuous_and_not_proved():
    assert check(on_unit(lambda x: x < 0, hypotheses={"h": lambda x: x > 2})).verdict == "vacuous"


def test_a_body_that_branches_is_not_proved():
    assert check(on_unit(lambda x: 0 <= x <= 1)).verdict == Verdict.UNDECIDED


def test_bad_domains_are_refused():
    with pytest.raises(InputError, match="t: the symbol y has no range"):
        on_unit(lambda y: y > 0)
    with pytest.raises(InputError, match="depend on one another"):
        circular = {"x": reals(le=lambda y: y), "y": reals(le=lambda x: x)}
        step("t", over=circular)(lambda x: x > 0)
    with pytest.raises(InputError, match="one bound on each side"):
        reals(gt=0, ge=1)


@pytest.mark.parametrize(
    ("relation", "holds", "fails", "best"),
    [
        (lambda x, c: x * (1 - x) <= c, 1, 0, R(1, 4)),
        (lambda x, c: exp(x) - 1 <= c * x, 2, 1, exp(1) - 1),
        (lambda x, c: exp(x) - 2 * x >= c, 0, 1, 2 - 2 * log(2)),
        (lambda x, c: x ** R(2, 3) - x <= c * (1 - x), 1, 0, R(1, 3)),
    ],
)
def test_sharp_constants_match_closed_forms(relation, holds, fails, best):
    found = sharp_constant(lambda c: on_unit(relation, constants={"c": c}), holds, fails)
    assert found.lower <= best
    assert best <= found.upper
    assert found.upper - found.lower < R(1, 10**5)


def test_a_sharp_constant_needs_a_true_end_and_a_false_one():
    with pytest.raises(InputError, match="proved at 2 and refuted at 1"):
        sharp_constant(lambda c: on_unit(lambda x: x <= c), 2, 1)


def proof_of(body, proof):
    return proof(Claim(id="t", statement="", given=[], conclusions=body))


def test_an_identity_is_proved_on_symbols_and_a_near_identity_is_not():
    proof = symbolically(lambda: [{"x": sympy.symbols("x:3", real=True)}], "three entries")
    tiny = R(1, 10**30)
    assert proof_of(lambda x: equal(sum(softmax(x)), 1), proof).proved
    assert proof_of(lambda x: equal(log(softmax(x)[0]), x[0] - logsumexp(x)), proof).proved
    assert not proof_of(lambda x: equal(sum(softmax(x)), 1 + tiny), proof).proved
    assert not proof_of(lambda x: equal(sqrt(x[0] ** 2), x[0]), proof).proved
    assert not proof_of(lambda x: x[0] <= x[1], proof).proved
    assert not proof_of(lambda x: [], proof).proved


def test_a_proof_by_steps_needs_every_step():
    true, false = on_unit(lambda x: x * x <= x), on_unit(lambda x: x <= x * x)
    assert proof_of(lambda: [], by_steps("Induction.", true)).proved
    assert not proof_of(lambda: [], by_steps("Induction.", true, false)).proved


def on_tenths(body, proof):
    tenths = [{"x": Fraction(k, 10)} for k in range(11)]
    return check(Claim(id="t", statement="typed", given=tenths, conclusions=body, proof=proof))


ALL_X = symbolically(lambda: [{"x": sympy.Symbol("x")}], "all x")


def test_an_argument_that_the_machine_does_not_join_only_holds():
    by_words = on_tenths(lambda x: x != R(1, 7), by_steps("Clear.", on_unit(lambda x: x <= 1)))
    assert (by_words.verdict, by_words.premises) == ("holds", None)
    assert "It rests on t, proved" in by_words.method
    by_algebra = on_tenths(lambda x: equal(x + x, 2 * x), ALL_X)
    assert (by_algebra.verdict, by_algebra.premises) == ("holds", None)
    assert "identity for all x" in by_algebra.method


def test_a_typed_statement_only_holds_and_says_what_was_proved():
    derived = on_unit(lambda x: x * x <= x)
    typed = check(derived.varied(statement="Every number is at least its square."))
    assert typed.verdict == Verdict.HOLDS
    assert derived.text in typed.method
    assert check(derived.varied(statement=derived.text)).verdict == Verdict.PROVED


@pytest.mark.parametrize(
    "body",
    [
        lambda x: equal(0 if x == R(1, 7) else x, x),
        lambda x: equal(x if R(1, 7) != x else 0, x),
        lambda x: equal(x if 7 * x - 1 else 0, x),
        lambda x: equal(0 if exp(x) in [2, 3] else x, x),
        lambda x: equal({R(1, 7): 0}.get(x, x), x),
        lambda x, c=R(1, 7): equal(0 if c == x else x, x),
    ],
)
def test_a_body_that_branches_on_a_symbol_is_no_identity(body):
    proof = proof_of(body, ALL_X)
    assert not proof.proved
    assert "branches on a symbol at test_steps.py" in proof.method
    assert "__bool__" not in vars(sympy.Expr)


def test_a_step_reads_all_that_its_body_and_hypotheses_give():
    assert check(on_unit(lambda x: ("bounds", x >= 0, x <= R(1, 2)))).verdict == Verdict.REFUTED
    nested = {"h": lambda x: [("small", chain(0, x, R(1, 2)))]}
    assert check(on_unit(lambda x: 2 * x <= 1, hypotheses=nested)).verdict == Verdict.PROVED


def test_a_bound_may_be_a_short_decimal_but_no_rounded_float():
    for bound in 0.5, lambda: 0.5:
        half = step("t", over={"x": reals(ge=0, le=bound)})(lambda x: 2 * x <= 1)
        assert check(half).verdict == Verdict.PROVED
    for bound, why in (1 / 3, "0.333"), (lambda: 1 / 3, "0.333"), (exp(-1), "lambda: exp"):
        third = step("t", over={"x": reals(ge=0, le=bound)})(lambda x: x < 1)
        result = check(third)
        assert result.verdict == Verdict.UNDECIDED
        assert why in result.reason
        assert why in third.text


def test_a_hypothesis_that_is_an_equation_is_sampled_and_proved():
    @step("t", over={name: reals(gt=0) for name in "abc"})
    def simplex(a, b, c):
        yield assume(a + b + c == 1)
        yield a * b * c <= R(1, 27)

    result = check(simplex)
    assert result.verdict == Verdict.PROVED
    assert result.instances >= 10


def test_a_statement_is_proved_once_and_no_other_takes_its_proof():
    first = on_unit(lambda x: x * x <= x)
    assert decision(first).proved
    assert decision(on_unit(lambda x: ("label", x * x <= x))).questions is decision(first).questions
    assert not decision(on_unit(lambda x: x * x < x)).proved
    assert not decision(first.varied(over={"x": reals(ge=0, le=2)})).proved


def test_the_examples_of_the_manual_run(tmp_path):
    page = (Path(__file__).parents[2] / "book" / "manual" / "proving.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(blocks) >= 3
    (tmp_path / "examples.py").write_text("\n".join(blocks), "utf-8")
    runpy.run_path(str(tmp_path / "examples.py"))
