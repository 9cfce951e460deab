"""Theorems as a user states and proves them, and the ways in which a proof can be wrong."""

from dataclasses import replace
from fractions import Fraction

import pytest

from verify import Erratum, Foil, InputError, R, axiom, check, exp, log, reals, step, theorem
from verify.logic import (
    Setting,
    assume,
    between,
    cited,
    constant,
    define,
    exists,
    first,
    forall,
    greatest,
    implies,
    integer,
    lemma,
    proof,
    reached,
    real,
    sequence,
    total,
)
from verify.logic.replay import replay

delta, c, x = sequence("delta"), real("c"), real("x")
t, i, n = map(integer, "tin")
FALLING = [{"delta": (Fraction(1, 2), Fraction(1, 4), Fraction(1, k)), "c": 1} for k in (6, 7, 9)]


def rate(script=None, **fields):
    @theorem("t.rate", given=FALLING, **fields)
    def stated(C=1):
        yield assume(c > 0, forall(t, t >= 0, delta(t) > 0))
        yield assume("(1)", forall(t, t >= 0, delta(t + 1) <= delta(t) - c * delta(t) ** 2))
        yield forall(t, t >= 1, delta(t) <= C / (c * t))

    def by_induction(p):
        with p.induction(forall(t, t >= 0, 1 / delta(t) >= c * t)) as reciprocal:
            p.have(1 / delta(t + 1) >= 1 / delta(t) + c, p["(1)"])
        p.qed(reciprocal)

    proof(stated)(script or by_induction)
    return stated


def failures(statement, script):
    stated = lemma(statement)
    proof(stated)(script)
    return "\n".join(replay(stated).failures)


def test_one_formula_gives_the_text_the_test_and_the_proof():
    stated = rate(foil=Foil("1/10 for 1", C=R(1, 10)))
    result = check(stated)
    assert (result.verdict, result.premises, result.foil) == ("proved", (), "refuted")
    assert result.instances == 3
    assert r"for all $t \ge 1$, $$\delta_{t} \le \frac{1}{c t}$$" in stated.text
    assert [line.by for line in stated.proof.lines()][:2] == [("induction",), ("(1)",)]


def test_a_line_that_does_not_follow_gives_its_place_goal_facts_and_a_countermodel():
    def hasty(p):
        p.have(delta(1) <= delta(0) / 2, p["(1)"](t=0))

    result = check(rate(hasty))
    assert (result.verdict, result.premises, result.as_recorded) == ("undecided", None, False)
    place = f"test_theorems.py:{hasty.__code__.co_firstlineno + 1}: line 1 does not follow"
    for part in place, "Goal: $\\delta_{1}", "Cited: (1)", "countermodel: ", "$\\delta_{0}$ = ":
        assert part in result.reason


def test_a_copy_with_another_statement_does_not_inherit_the_proof():
    stated = rate()
    assert check(replace(stated, constants={"C": R(9, 10)})).verdict == "undecided"
    assert check(replace(stated, constants={"C": 2})).verdict == "proved"
    for change in (
        {"statement": "Every sequence tends to 0."},
        {"hypotheses": {}},
        {"conclusions": lambda c: R(c) <= 1},
    ):
        result = check(replace(stated, **change))
        assert (result.verdict, result.premises) == ("holds", None)


def test_an_induction_needs_its_first_case():
    def statement():
        yield assume("rise", forall(t, t >= 0, delta(t + 1) >= delta(t)))
        yield "", forall(t, t >= 0, delta(t) > 0)

    def script(p):
        with p.induction("") as positive:
            p.qed(positive.hypothesis, p["rise"])

    assert "in its first case, does not follow" in failures(statement, script)


def test_a_case_is_not_generalised():
    def script(p):
        p.have(forall(x, x > 0), p.hypotheses)

    assert "does not follow" in failures(
        lambda: (s for s in [assume(x > 0), forall(x, x > 0)]), script
    )


def test_a_line_does_not_outlive_its_block():
    def script(p):
        with p.show(implies(x > 1, x > 0)):
            inner = p.have(x > R(1, 2))
        p.qed(inner)

    assert "block that has ended" in failures(lambda: x > 0, script)


def test_a_block_does_not_cite_itself():
    def script(p):
        with p.show(x > 0) as itself:
            p.qed(itself)

    assert "has yet to" in failures(lambda: x > 0, script)


def test_circular_lemmas_prove_nothing():
    one, other = lemma(lambda: x > 0), lemma(lambda: x > 0)
    proof(one)(lambda p: p.qed(other))
    proof(other)(lambda p: p.qed(one))
    assert "circular" in replay(one).failures[0]
    assert not replay(other).theorem


def test_a_definition_cannot_use_itself():
    with pytest.raises(InputError, match="only what precedes it"):

        @define("b")
        def bigger():
            return bigger() + 1


@pytest.mark.parametrize(
    "conclusion",
    [
        1 / (x - x) == 1 / (x - x),
        0 * (1 / x) == 0,
        log(x) <= log(x),
        x ** R(1, 3) == x ** R(1, 3),
        greatest(i, 1, n, delta(i)) == greatest(i, 1, n, delta(i)),
        first(t, delta(t) > 0) == first(t, delta(t) > 0),
        total(i, 0, 3, 1 / i) == total(i, 0, 3, 1 / i),
    ],
    ids=lambda _: "",
)
def test_an_undefined_conclusion_is_not_proved(conclusion):
    assert "the conclusion is defined does not follow" in failures(
        lambda: conclusion, lambda p: None
    )


def test_first_times_and_witnesses():
    time = first(t, delta(t) >= c)

    def statement():
        yield assume(delta(5) >= c)
        yield [time <= 5, exists(n, n >= 0, delta(n) >= c)]

    def script(p):
        finite = p.have(reached(time), witness=5)
        p.defined(finite)
        value, about = p.choose(t, [t >= 0, delta(t) >= c], finite)
        some = p.have(exists(n, n >= 0, delta(n) >= c), about, witness=value)
        p.qed(some, p.meaning(time)(t=5))

    assert not failures(statement, script)


def test_hypotheses_that_nothing_meets_and_an_empty_range_are_vacuous():
    for write in (
        lambda: (s for s in [assume(x > 1, x < 0), x > 5]),
        lambda: forall(i, between(1, i, 0), x > 5),
    ):
        empty = theorem("t.empty")(write)
        proof(empty)(lambda p: p.qed(p.hypotheses))
        assert check(empty).verdict == "vacuous"


def test_contradictory_axioms_prove_nothing():
    g = constant("g")
    model = Setting("a model", lambda value: {g: value})

    def on(value):
        return {"setting": model, "given": [{"value": R(value)}]}

    high, low = axiom("t.high", **on(2))(lambda: g > 1), axiom("t.low", **on(0))(lambda: g < 1)
    assert [check(each).verdict for each in (high, low)] == ["holds", "holds"]
    absurd = theorem("t.absurd", **on(2))(lambda: g != 7)
    positive = theorem("t.positive", **on(2))(lambda: g > 0)
    proof(positive)(lambda p: p.qed(high))
    proof(absurd)(lambda p: p.qed(high, low))
    assert "from t.high." in check(positive).method
    assert "its axiom t.low is false" in check(absurd).reason
    assert "is about a model" in failures(lambda: g > 0, lambda p: p.qed(high))


def test_premises_and_uses_come_from_the_proof():
    deep = cited("a theorem of the literature")(lambda: exp(x) >= 1 + x + x**2 / 2 + x**3 / 6)
    sampled = theorem("t.sampled")(lambda: exp(x) >= 1 + x)
    scalar = step("t.step", over={"x": reals()})(lambda x: exp(x) > x)
    middle, top = lemma(lambda: exp(x) > x - 1), theorem("t.top")(lambda: exp(x) > x - 2)
    proof(middle)(lambda p: p.qed(sampled, deep, scalar))
    proof(top)(lambda p: p.qed(middle))
    result = check(top)
    assert (result.verdict, result.premises) == ("holds", (deep.name, "t.sampled"))
    assert top.uses == ("t.sampled", "t.step")


def test_what_is_false_or_unproved_is_not_cited_in_silence():
    wrong = theorem("t.wrong", erratum=Erratum({"x": 0}, "0 is not positive."))(lambda: x > 0)
    false_step = step("t.false", over={"x": reals()})(lambda x: x > 0)
    assert "cite its repair" in failures(lambda: x > 0, lambda p: p.qed(wrong))
    assert "not proved" in failures(lambda: x > 0, lambda p: p.qed(false_step))
    assert "has no proof" in failures(lambda: x > 0, lambda p: p.qed(lemma(lambda: x > 0)))
    assert "no fact" in failures(lambda: x > 0, lambda p: p.qed(x > 0))
    assert "scalar prover" in failures(lambda: x > 0, lambda p: p.calculus(x > 0))


def test_a_misspelt_variable_or_clause_is_named():
    known = lemma(lambda: ("(1)", x**2 >= 0))
    proof(known)(lambda p: None)
    assert "not {'z'}" in failures(lambda: c**2 >= 0, lambda p: p.qed(known(z=c)))
    assert "no conclusion is '(2)'" in failures(lambda: c**2 >= 0, lambda p: p.qed(known["(2)"]))


def test_a_false_formula_is_refuted_at_a_named_place():
    result = check(theorem("t.falls")(lambda: forall(t, t >= 0, delta(t + 1) <= delta(t))))
    assert result.verdict == "refuted"
    assert result.witness.place.startswith("t = ")


def test_a_sequence_too_short_for_the_statement_is_no_instance():
    @theorem("t.last")
    def last():
        yield assume(n >= 0, forall(t, between(0, t, n), delta(t) <= 1))
        yield delta(n) <= 1

    proof(last)(lambda p: None)
    assert check(last).verdict == "proved"
