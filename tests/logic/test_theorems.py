"""Theorems as a user states and proves them, and the ways in which a proof can be wrong."""

from dataclasses import replace
from fractions import Fraction

import pytest

from verify import Erratum, Foil, InputError, R, axiom, exp, log, reals, step, theorem
from verify.claims.record import Budget
from verify.logic import (
    Setting,
    assume,
    between,
    cited,
    constant,
    define,
    exists,
    family,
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
    vector,
)
from verify.logic.printing.clauses import words
from verify.logic.printing.tex import tex
from verify.logic.replay import outline, replay
from verify.search import checking

delta, c, x = sequence("delta"), real("c"), real("x")
t, i, n = map(integer, "tin")
FALLING = [{"delta": (Fraction(1, 2), Fraction(1, 4), Fraction(1, k)), "c": 1} for k in (6, 7, 9)]


def check(claim):
    return checking.check(claim, Budget(examples=20))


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
    block, line, *_ = outline(stated.lemma)[0]
    assert (block.rule, [x.name for x in line.sources]) == ("induction", ["(1)"])


def test_a_line_that_does_not_follow_gives_its_place_goal_facts_and_a_countermodel():
    def hasty(p):
        p.have(delta(1) <= delta(0) / 2, p["(1)"](t=0))

    result = check(rate(hasty))
    assert (result.verdict, result.premises, result.as_recorded) == ("undecided", None, False)
    place = f"test_theorems.py:{hasty.__code__.co_firstlineno + 1}: line 1 does not follow"
    for part in place, "Goal:   $\\delta_{1}", "Facts:  ", "the facts allow ", "$\\delta_{0}$ = ":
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
    assert (check(positive).verdict, check(positive).premises) == ("holds", ("t.high",))
    assert (check(absurd).verdict, check(absurd).premises) == ("holds", ("t.high", "t.low"))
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
    assert "whose proof fails" in failures(lambda: x > 0, lambda p: p.qed(false_step))
    assert "whose proof fails" in failures(lambda: x > 0, lambda p: p.qed(lemma(lambda: x > 0)))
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


def stating(*items, **fields):
    return theorem("t.stated", **fields)(lambda: (item for item in items))


@pytest.mark.parametrize(
    ("hypothesis", "conclusion"),
    [
        (forall(t, t >= 0, [delta(t + 1) <= delta(t), delta(t) > 0]), delta(1) > 0),
        (forall(t, t >= 0, delta(t - 2) > 0), delta(1) > 0),
        (((x > 0) & (delta(7) > 0) & (x > 5)) | (x > 9), x > 5),
        (forall(t, t >= 1, x <= 1000 / t), x <= 0),
        (n > 0, n >= 1),
    ],
    ids=["last term", "early start", "broken disjunct", "endless", "fractional integer"],
)
def test_a_hypothesis_that_was_not_seen_to_hold_refutes_nothing(hypothesis, conclusion):
    given = [{"delta": (1, -1), "x": 1, "n": R(1, 2)}]
    result = check(stating(assume(hypothesis), conclusion, given=given))
    assert result.verdict in ("vacuous", "undecided")


def test_an_endless_range_is_tested_and_comes_to_an_end():
    falls = forall([i, t], i >= 0, t >= i, delta(t) <= delta(i))
    for terms, verdict in ((3, 2, 1), "holds"), ((3, 1, 2), "refuted"):
        assert check(stating(falls, given=[{"delta": terms}])).verdict == verdict
    for end, verdict in (n + 1, "holds"), (n, "refuted"):
        gauss = forall(n, n >= 0, total(i, 1, n, i) == n * end / 2)
        assert check(stating(gauss, given=[{}])).verdict == verdict


def test_whole_vectors_are_not_compared_in_a_test():
    u, v = vector("u"), vector("v")
    result = check(stating(u + v == v + u, given=[{"u": (1, 2), "v": (1, 2)}]))
    assert "state it by entries" in result.reason


@pytest.mark.parametrize(
    ("term", "value"), [(x, {"x": 0}), (delta(0), {"delta": lambda _: 0})], ids=["number", "family"]
)
def test_an_axiom_that_is_true_only_of_the_instance_proves_nothing(term, value):
    given = [{"x": 2, "delta": (2, 2)}]
    large = axiom("t.large", given=given)(lambda: term > 1)
    absurd = stating(term != 7, given=given)
    proof(absurd)(lambda p: p.qed(large(**value)))
    assert "its premise t.large is false at" in check(absurd).reason


def test_things_that_print_alike_are_not_proved_to_differ():
    hidden = family("Q", lambda _: "Q", 1)
    for a, b in (real("x1"), real("x_1")), (hidden(0), hidden(1)):
        unequal = stating(assume(a > 1, b < 1), a > b)
        proof(unequal)(lambda p: p.qed(p.hypotheses))
        assert "are printed as" in unequal.proof(unequal).method
    captured = stating(exists(real("y", "x"), real("y", "x") > x))
    proof(captured)(lambda p: p.qed(p.have("", witness=x + 1)))
    assert captured.proof(captured).proved
    assert "{x}' > x" in captured.text


def test_a_copy_with_another_formula_does_not_inherit_the_proof():
    stated = rate()
    assert not stated.proof(replace(stated, lemma=stating(c > 5).lemma)).whole


def test_the_page_says_what_is_an_integer_and_what_a_label_stands_for():
    stated = stating(assume("(A)", {"large": n > 0}), n >= 1)
    assert stated.text.startswith("Throughout, $n$ is an integer. Assume (A).")


def test_the_scope_of_a_quantifier_and_of_a_condition_is_shown():
    a, b, every = x > 0, c > 1, forall(t, delta(t) > 0)
    formulas = [implies(a, [every, b]), implies(a, every) & b]
    formulas += [forall(each, i < t, delta(t) > 0) for each in (i, t, [i, t])]
    assert len(set(map(words, formulas))) == len(formulas)
    assert words(forall(t, i < t, a)) == "for all $t$ with $i < t$, $x > 0$"
    assert words(forall(t, between(i, t, n), a)) == r"for all $i \le t \le n$, $x > 0$"


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (((x > 0) & (c > 1)) | (n > 2), r"(x > 0,\ c > 1) \text{ or } n > 2"),
        ((1 * (-x + c)) * n, "(-x + c) n"),
        (2 ** (-(x / c) * n), r"2^{-x/c \cdot n}"),
        (2 ** (log(x) / c), r"2^{(\log x)/c}"),
        (family("f", "#1^2", 1)(n + 1), "(n + 1)^2"),
        (family("f", "{#1}^2", 1)(n + 1), "{(n + 1)}^2"),
        (family("f", "1 - #1", 1)(n + 1), "1 - (n + 1)"),
        (family("f", "f_#1", 1)(n + 1), "f_{n + 1}"),
        (family("f", r"f(#1 \mid #2)", 2)(n + 1, n - 1), r"f(n + 1 \mid n - 1)"),
        (family("f", "-#1", 1)(n) ** 2, "(-n)^{2}"),
        (family("f", r"\langle #1 - 1\rangle", 1)(n) * x, r"\langle n - 1\rangle x"),
        (x * (vector("u") - 2 * vector("w"))(0), "x (u(0) - 2 w(0))"),
        (vector("u") - 2 * vector("w"), "u - 2 w"),
    ],
    ids=lambda _: "",
)
def test_brackets_keep_the_meaning(formula, shown):
    assert tex(formula) == shown


def test_a_definition_takes_only_distinct_variables():
    for parameters in [constant("g")], [x, x]:
        with pytest.raises(InputError, match="distinct variables"):
            define("f", *parameters)(lambda *_: x)


def test_any_error_in_a_proof_is_told_with_its_line():
    def script(p):
        p.have({}["missing"])

    line = script.__code__.co_firstlineno + 1
    assert f"test_theorems.py:{line}: KeyError" in check(rate(script)).reason


def test_what_cannot_be_cited_is_refused():
    result = check(rate(lambda p: p.have(c > 0, "Lemma 3")))
    assert (result.uses, "a str cannot be cited" in result.reason) == ((), True)


def test_a_needless_citation_does_not_hide_a_circle():
    same = lemma(lambda: (s for s in [assume(x > 0), x > 0]))
    proof(same)(lambda p: p.have(x > 0, same))
    assert "circular" in replay(same).failures[0]


@pytest.mark.parametrize(
    ("write", "error"),
    [
        (lambda: 0 < x < 1, r"test_theorems.py:\d+: TypeError: a formula cannot branch"),
        (lambda: x > 0.1, "not an exact number"),
        (lambda: None, "`yield` missing"),
        (lambda x=1: real("x") > x, "both a variable and a constant"),
    ],
    ids=lambda _: "",
)
def test_a_mistake_in_a_statement_is_named(write, error):
    with pytest.raises(InputError, match=error):
        theorem("t.mistaken")(write)


def test_nothing_in_a_statement_is_dropped():
    def returning():
        yield x >= x
        return x > x

    def forgetful():
        assume(x > 0)
        yield x > 0

    assert check(theorem("t.returning")(returning)).verdict == "refuted"
    assert "put `yield` before it" in check(theorem("t.forgetful")(forgetful)).reason


def test_a_cited_premise_is_tested():
    wrong = cited("a slip")(lambda: x**2 <= 2 * abs(x))
    stated = stating(x * x - 2 * abs(x) < 1, given=[{"x": 1}])
    proof(stated)(lambda p: p.qed(wrong))
    result = check(stated)
    assert result.verdict == "undecided" and "its premise a slip is false at" in result.reason


def test_a_premise_is_used_only_where_it_is_defined():
    y = real("y")
    cancel = cited("cancelling")(lambda: (x / y) * y == x)
    assert "does not follow" in failures(lambda: x == 0, lambda p: p.qed(cancel(y=0)))


def test_a_hypothesis_takes_no_time_for_finite_that_may_never_come():
    s = integer("s")
    T = first(s, delta(s) <= 0)

    def from_then_on():
        yield assume(forall(t, t >= 0, t >= T, delta(t) <= 0))
        yield exists(t, t >= 0, delta(t) <= 0)

    def script(p):
        p.qed(p.hypotheses[-1](t=abs(T)), witness=abs(T))

    def until_then():
        yield assume(t >= 0, t < T)
        yield delta(t) > 0

    def once_reached():
        yield assume(reached(T))
        yield from from_then_on()

    assert "each first time in a hypothesis is reached" in failures(from_then_on, script)
    assert not failures(once_reached, script)
    assert not failures(until_then, lambda p: p.qed(T, p.hypotheses))


def test_a_line_that_is_false_is_shown_to_be():
    stated = stating(exp(x) > x, given=[{"x": 0}, {"x": 2}])
    proof(stated)(lambda p: p.have(exp(x) > 4 * x))
    assert "line that fails is false at x = 2, where it says 7.38" in check(stated).reason


def test_the_exported_goals_include_those_of_the_algebra_of_sums():
    k, size, term = integer("k"), integer("size"), sequence("term")

    @theorem("t.linear")
    def linear():
        yield total(k, 0, size, lambda k: 2 * term(k)) == 2 * total(k, 0, size, term)
        p = yield proof
        p.qed()

    steps, pending = set(), [replay(linear.lemma).theorem]
    for each in pending:
        steps.add(each.step[0])
        pending += (x for x in each.step if isinstance(x, type(each)))
    # The linearity of sums is proved by induction, whose cases z3 settles outside any line.
    assert "induction" in steps
    assert len(list(linear.proof.goals())) >= 4


def test_a_setting_and_its_lemmas_have_a_short_repr():
    from verify.papers.pg.theorem1_long_steps import enough_states, padded

    assert all(len(repr(x)) < 500 for x in (enough_states, padded, padded(enough_states)))
