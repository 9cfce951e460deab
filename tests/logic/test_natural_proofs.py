"""Short proofs as a paper would give them, and how a statement about endless things is tested."""

from fractions import Fraction

import pytest
from hypothesis import strategies as st

from verify import Budget, R, ceil, check, drawn, exp, log, theorem
from verify.claims.evaluation import judge
from verify.logic import (
    assume,
    between,
    exists,
    first,
    forall,
    integer,
    lemma,
    proof,
    reached,
    real,
    sequence,
    total,
)
from verify.logic.library.sums import telescoping
from verify.logic.replay import replay

a, b, c, y = sequence("a"), sequence("b"), real("c"), real("y")
t, i, n = map(integer, "tin")
T = first(t, a(t) >= 1)


def always(*x):
    return forall(t, t >= 0, list(x))


def by_induction(p):
    with p.induction(""):
        p.qed(p.hypotheses)


def by_logarithms(p):
    with p.induction(""):
        p.calculus(1 / (n + 1) <= log(n + 1) - log(n))


def by_growth(p):
    with p.induction(always(a(t) >= c * t)) as grown:
        p.qed(p.hypotheses)
    p.defined(grown(t=ceil(1 / c)))
    p.qed(grown(t=ceil(1 / c)))


# The hypotheses, a conclusion that is true at k = 0 and false at k = 1, and a proof.
PROOFS = {
    "geometric decay": (
        [c >= 0, always(a(t + 1) <= c * a(t))],
        lambda k: always(a(t) <= c ** (t + k) * a(0)),
        by_induction,
    ),
    "halving": (
        [a(0) <= 1, always(a(t + 1) <= a(t) / 2)],
        lambda k: always(a(t) <= 2 ** (-t - k)),
        by_induction,
    ),
    "a geometric sum": (
        [c > 0, c < 1],
        lambda k: forall(n, n >= 0, total(i, k, n - 1, c**i) == (1 - c**n) / (1 - c)),
        by_induction,
    ),
    "a harmonic sum": (
        [],
        lambda k: forall(n, n >= 1, total(i, 1, n, 1 / i) <= 1 - k + log(n)),
        by_logarithms,
    ),
    "a falling telescope": (
        [n >= 0],
        lambda k: total(t, 0, n - 1, a(t) - a(t + 1)) == a(k) - a(n),
        lambda p: p.use(telescoping(f=a, low=0, high=n - 1)),
    ),
    "a telescope, matched": (
        [n >= 0],
        lambda k: total(t, 0, n - 1, a(t + 1) - a(t)) == a(n) - a(k),
        lambda p: p.qed(telescoping(f=a)),
    ),
    "each term below a constant": (
        [n >= 0, forall(i, between(1, i, n), a(i) <= c)],
        lambda k: total(i, 1, n, a(i)) <= (n - k) * c,
        lambda p: p.termwise(""),
    ),
    "a first time": ([n >= 0, a(n) >= 1], lambda k: T <= n - k, lambda p: p.qed(T)),
    "a first time comes": (
        [c > 0, a(0) >= 0, always(a(t + 1) >= a(t) + c)],
        lambda k: T <= ceil(1 / c) - k,
        by_growth,
    ),
    "calculus for all": (
        [c > 0],
        lambda k: always(exp(-c * t) <= 1 - k),
        lambda p: p.calculus(""),
    ),
}


@pytest.mark.parametrize("name", PROOFS)
def test_a_natural_proof_passes_and_proves_nothing_stronger(name):
    hypotheses, conclusion, script = PROOFS[name]

    def replayed(k):
        @lemma
        def stated():
            yield from map(assume, hypotheses)
            yield conclusion(k)

        proof(stated)(script)
        return replay(stated)

    assert replayed(0).failures == ()
    assert "does not follow" in replayed(1).failures[0]


def outcome(hypotheses, conclusion, **instance):
    @theorem("t.tested", given=[instance])
    def stated():
        yield from map(assume, hypotheses)
        yield conclusion

    return judge(stated, instance, 30)


def test_a_last_term_that_no_hypothesis_reached_is_no_counterexample():
    descent = [always(a(t) >= 0), always(a(t + 1) <= a(t) - b(t))]
    bounded = forall(n, n >= 0, total(t, 0, n - 1, b(t)) <= a(0))
    assert outcome(descent, bounded, a=(2, 1), b=(1, 9)).status == "true"
    assert outcome(descent, always(b(t) <= 1), a=(20, 10), b=(1, 9)).status == "false"
    falling = [always(a(t) >= 0, a(t + 1) < a(t))]
    assert outcome(falling, always(a(t) > 0), a=(1, 0)).status == "true"
    assert outcome(falling, always(a(t) >= 1), a=(1, Fraction(1, 2))).status == "false"


def test_an_instance_that_ends_before_a_first_time_does_not_meet_its_hypothesis():
    assert outcome([reached(T)], T >= 1, a=(0, 1)).status == "true"
    assert outcome([reached(T)], T >= 1, a=(0, 0)).status not in ("true", "false", "undecided")


@pytest.mark.parametrize(
    ("conclusion", "status"),
    [
        (forall(y, y > 0, y + c / y >= 2), "true"),
        (forall(y, y > 0, y + c / y >= R("2.1")), "false"),
        (forall(t, c * t * t >= t), "true"),
        (forall(t, t <= 0, c * t >= -5), "false"),
        (exists(y, y > 0, y < c), "true"),
        (exists(y, y * y == 2 * c), "undecided"),
    ],
)
def test_a_range_that_cannot_be_counted_through_is_sampled(conclusion, status):
    assert outcome([], conclusion, c=1).status == status


def test_a_hypothesis_that_only_a_sample_meets_refutes_nothing():
    below = [forall(y, y > 0, c <= (y * y - 2) ** 2)]
    found = outcome(below, c <= 0, c=Fraction(1, 10**90))
    assert (found.status, found.possible) == ("undecided", True)
    assert outcome(below, c < 0, c=0).status == "false"


def test_a_division_by_zero_names_its_term():
    assert r"\frac{1}{c}$ divides by zero" in outcome([], 1 / c >= 0, c=0).reason


@pytest.mark.parametrize(("rate", "verdict"), [(2, "proved"), (3, "refuted")])
def test_sequences_are_drawn_to_meet_their_recurrences(rate, verdict):
    @theorem("mine.linear")
    def linear():
        yield assume(forall(t, t >= 0, b(t) == a(t) - c))
        yield assume(forall(t, t >= 0, a(t + 1) == a(t) + 2), a(0) == c)
        yield forall(t, t >= 0, b(t) == rate * t)

    @proof(linear)
    def _(p):
        with p.induction(forall(t, t >= 0, a(t) == c + 2 * t)) as grows:
            p.qed(p.hypotheses)
        p.qed(grows, p.hypotheses)

    assert check(linear, Budget(examples=20)).verdict == verdict


def test_a_proved_theorem_is_drawn_until_enough_instances_meet_its_hypotheses():
    @theorem("rare", given=drawn(c=st.integers(0, 10**6)), effort=0)
    def rare():
        yield assume(c == 7 * ceil(c / 7), c > 0)
        yield c + 1 > c

    proof(rare)(lambda p: p.qed())
    for seed in range(5):
        result = check(rare, Budget(seed=seed))
        assert result.verdict == "proved" and result.instances >= 10
