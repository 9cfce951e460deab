"""Settings, chains, recursion, vectors and routine steps, as an author writes them."""

import pytest

from verify import InputError
from verify.claims.theorems import library
from verify.logic import *
from verify.logic.replay import outline, replay
from verify.logic.statements import Lemma
from verify.logic.vectors import dot, norm

x, y, c = map(real, "xyc")
i, j, k, n, t = map(integer, "ijknt")
f, g, h = sequence("f"), sequence("g"), family("h", "h_{#1,#2}", 2)
gamma, size = constant("gamma"), constant("size", "N", "integer")
POINTS = Space.of("points", size, "i", r"#1 \text{ a point}")
u, v = (POINTS.vectors()(name) for name in "uv")
SHRINKING = Setting(
    "a contraction", hypotheses=[assume("a discount", {"range": [gamma >= 0, gamma < 1]})]
)


def failures(stated):
    return "\n".join(replay(stated, library=library).failures)


def automatic(*items):
    def write():
        yield from items

    return Lemma("it", write)


def summed(term, index=i):
    return total(index, 1, n, term)


@pytest.mark.parametrize(
    "items",
    [
        [summed(2 * f(i) - c * g(i)) == 2 * summed(f) - c * summed(g)],
        [assume(n >= 0), summed(f(i) + c) == summed(f) + n * c],
        [summed((f(i) + g(i)) ** 2) == summed(f(i) ** 2 + g(i) ** 2) + 2 * summed(g(j) * f(j), j)],
        [summed(f(i) * summed(h(i, j) * g(j), j)) == summed(g(j) * summed(f(i) * h(i, j)), j)],
        [summed(f) * summed(g) == summed(summed(f(i) * g(j), j))],
        [assume(c > 0), summed(f(i) / c) * c == summed(f)],
        [1 + summed(f(i) ** 2) > 0],
        [assume(forall(i, f(i) <= g(i))), summed(f) <= summed(g)],
        [assume(x <= y), exp(x) + 1 <= exp(y) + 1],
        [assume(x > 1, y > x), [log(x) > 0, log(x) < log(y)]],
        [assume(x > 0), x**14 > 0],
        [assume(x > 0, x < 1, t >= 0), x ** (t + 2) <= x**t],
        [assume(x > 0), log(x) <= x - 1],
        [assume(u <= v, v <= c), u <= c],
        [dot(u + v, u - v) == dot(u, u) - dot(v, v)],
        [(u + v) - v == u],
        [norm(u, 1) >= 0],
        [assume(size >= 1), norm(u + v, "inf") <= norm(u, "inf") + norm(v, "inf")],
        [assume(size >= 1, abs(u) <= c), norm(u, "inf") <= c],
    ],
)
def test_what_is_routine_needs_no_proof(items):
    assert not failures(automatic(*items))


@pytest.mark.parametrize(
    "items",
    [
        [summed(f(i) + c) == summed(f) + n * c],  # n may be negative
        [summed(f(i) * g(i)) == summed(f) * summed(g)],
        [summed(total(j, 1, i, h(i, j))) == summed(total(i, 1, j, h(i, j)), j)],
        [summed(f(i) ** 3) >= 0],
        [assume(x <= y, x != 0, y != 0), log(abs(x)) <= log(abs(y))],
        [assume(u <= v), u < v],
        [assume(size >= 1), norm(u + v, "inf") >= norm(u, "inf") + norm(v, "inf")],
    ],
)
def test_what_only_looks_routine_does_not_follow(items):
    assert "does not follow" in failures(automatic(*items))


def test_a_proof_follows_its_statement_and_a_chain_gives_its_ends():
    @SHRINKING.lemma
    def twice():
        yield assume(x >= 0, y <= gamma * x, c <= gamma * y)
        yield c <= x
        p = yield proof
        p.calc(c, prev <= gamma * y, prev <= gamma * (gamma * x), (prev <= x, p["range"]))

    assert not failures(twice)
    assert next(iter(twice.statement.hypotheses)) == "range"
    assert [line.depth for line in outline(twice)[0]][:4] == [0, 1, 1, 1]


def test_a_chain_may_not_turn_round():
    @lemma
    def turning():
        yield x <= x
        p = yield proof
        p.calc(x, prev <= x + 1, prev >= x)

    assert "point the same way" in failures(turning)


def test_earlier_lines_need_no_citing():
    @lemma
    def through():
        yield assume("(1)", f(0) <= f(1) - g(0) ** 2)
        yield assume("(2)", f(1) <= f(2) - g(1) ** 2)
        yield f(0) <= f(2)
        p = yield proof
        p.have(f(0) <= f(1), p["(1)"])
        p.have(f(5) <= f(5) + 1)
        p.have(f(1) <= f(2), p["(2)"])
        p.have(f(0) <= f(2))

    assert replay(through).theorem


@define("x_{#1}", t, opaque=True)
def iterate(t):
    return recursion(k, x, gamma * x + 1, 0, t)


@SHRINKING.lemma
def bounded():
    yield forall(t, t >= 0, between(0, iterate(t), 1 / (1 - gamma)))
    p = yield proof
    with p.induction("", iterate(0)):
        p.qed(iterate(t + 1), iterate(t))


@define(r"\bar x", opaque=True)
def top():
    return supremum(t, iterate(t))


@SHRINKING.lemma
def least_bound():
    yield "exists", has_value(top())
    yield "small", top() <= 1 / (1 - gamma)
    p = yield proof
    p.have(exists(c, forall(t, t >= 0, iterate(t) <= c)), bounded, witness=1 / (1 - gamma))
    below = p.have(forall(t, t >= 0, iterate(t) <= 1 / (1 - gamma)), bounded)
    p.have("small", p.meaning(top())(B=1 / (1 - gamma)), below)
    p.defined(p.have("exists"))


def test_recursion_and_supremum():
    assert not failures(bounded)
    assert not failures(least_bound)
    assert "is defined" in failures(automatic(supremum(t, t) >= supremum(t, t)))


def test_a_recursion_on_vectors_is_read_by_entries():
    @define("w_{#1}", t, u, opaque=True)
    def halved(t, u):
        return recursion(k, v, v / 2, u, t)

    @lemma
    def stays_positive():
        yield assume(u >= 0)
        yield forall(t, t >= 0, halved(t, u) >= 0)
        p = yield proof
        with p.induction("", halved(0, u)):
            p.qed(halved(t + 1, u), halved(t, u))

    assert not failures(stays_positive)


def test_an_entry_of_a_named_vector_needs_only_its_own_value():
    @define(r"\log #1", u)
    def logs(u):
        return POINTS.entries(lambda i: log(u(i)))

    assert not failures(automatic(assume(u(1) > 0), logs(u)(1) == logs(u)(1)))
    assert "is defined" in failures(automatic(assume(u(1) > 0), logs(u)(2) == logs(u)(2)))
    beyond = logs(u)(floor(1 / c))
    assert "is defined" in failures(automatic(assume(forall(i, u(i) > 0)), beyond == beyond))


def test_a_maximum_comes_with_its_argmax():
    best = argmax(i, 1, n, f)

    @lemma
    def attained():
        yield assume(between(1, k, n))
        yield [f(k) <= f(best), between(1, best, n)]
        p = yield proof
        p.defined(best)
        p.qed(p.meaning(best)(i=k))

    assert not failures(attained)


def test_a_variable_of_a_kind_is_said_to_be_of_it():
    w = POINTS.vectors(lambda w: w >= 0)("w")
    assert not failures(automatic(dot(w, w + 1) >= 0))
    assert failures(automatic(dot(u, u + 1) >= 0))
    assert not failures(automatic(forall(w, dot(w, w + 1) >= 0)))
    with pytest.raises(InputError, match="cannot be combined"):
        u + Space.of("others", 3, "j", "#1").vectors()("z")


rate = constant("rate")
SLOW = Setting("a rate", hypotheses=[assume({"positive": rate > 0})])


@SHRINKING.interpretation(SLOW, {gamma: 1 / (1 + rate)})
def slowly(p):
    pass


def test_the_theorems_of_a_setting_hold_of_its_models():
    @SLOW.lemma
    def carried():
        yield forall(t, t >= 0, slowly(iterate)(t) <= (1 + rate) / rate)
        p = yield proof
        p.qed(slowly(bounded))

    assert not failures(carried)

    @SLOW.lemma
    def confused():
        yield forall(t, t >= 0, iterate(t) <= (1 + rate) / rate)
        p = yield proof
        p.qed(slowly(bounded))

    assert failures(confused)


def test_a_hypothesis_that_two_settings_state_is_met_once():
    again = SHRINKING.narrowed(assume("again", SHRINKING.standing[0].parts))
    twice = again.interpretation(SLOW, {gamma: 1 / (1 + rate)})(lambda p: None)

    @SLOW.lemma
    def carried():
        yield rate > 0
        p = yield proof
        p.use(twice(bounded))

    assert not failures(carried)


def test_a_model_must_meet_the_hypotheses():
    wrongly = SHRINKING.interpretation(SLOW, {gamma: 1 + rate})(lambda p: None)

    @SLOW.lemma
    def carried():
        yield rate > 0
        p = yield proof
        p.use(wrongly(bounded))

    assert "whose proof fails" in failures(carried)


def test_a_premise_is_not_carried_to_another_model():
    @cited("a guess", SHRINKING)
    def guess():
        yield gamma <= R(1, 2)

    @SLOW.lemma
    def carried():
        yield rate >= 1
        p = yield proof
        p.qed(slowly(guess))

    assert "rests on a premise" in failures(carried)


def test_a_failed_line_gives_its_facts_and_what_might_close_it():
    @lemma
    def hasty():
        yield assume("(1)", y > 0)
        yield abs(summed(f)) <= summed(abs(f(i)))
        p = yield proof
        p.qed(p["(1)"])

    first, *rest = failures(hasty).splitlines()
    assert first.endswith("line 1 does not follow.") and "test_language.py:" in first
    assert "  Unused: (1): it speaks of other terms" in rest
    assert "  Try:    citing triangle, from verify.logic.library.inequalities" in rest


def test_a_failed_line_names_the_variable_that_a_citation_lacks():
    @lemma
    def squares():
        yield real("u") ** 2 >= 0

    @lemma
    def hasty():
        yield y > 0
        p = yield proof
        p.qed(squares)

    assert "its variables; cite it with u=…" in failures(hasty)


def test_no_impossible_countermodel_is_shown():
    message = failures(automatic(assume(x > 0), x**14 > x**15))
    assert "z3 cannot see into $x^{14}$" in message and "allow" not in message


def test_a_background_fact_owes_no_standing_hypothesis_that_speaks_of_all_indices():
    w = family("w", "w_{#1}", 1, fixed=True)
    weighted = Setting("weights", hypotheses=[assume("(w)", forall(i, w(i) >= 1))])

    @define("s_{#1}", t, opaque=True)
    def square(t):
        return w(t) ** 2

    @weighted.lemma
    def large():
        yield assume(t >= 0)
        yield square(t) >= 1
        p = yield proof
        p.qed(square(t))

    @weighted.narrowed(facts=[large]).lemma
    def both():
        yield square(1) + square(2) >= 2

    assert not failures(both)


def test_a_hypothesis_is_found_by_its_formula():
    rising = forall(t, f(t) <= f(t + 1))

    @lemma
    def twice():
        yield assume(rising)
        yield f(0) <= f(2)
        p = yield proof
        p.qed(p[rising](t=[0, 1]))

    assert not failures(twice)


def test_the_scalar_prover_stops_at_a_counterexample():
    @lemma
    def too_good():
        yield assume(x > 0)
        yield exp(x) <= 1 + x + x**2
        p = yield proof
        p.calculus("", x > 0)

    assert "these facts allow the goal to fail" in failures(too_good)
