"""Runs of Algorithm 4 on the paper's domain, and instances on which a run has something to do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from verify import InputError, dot, flat, least_visitation, optimal, precision
from verify.modelling import convert, floating
from verify.solvers import reps
from verify.solvers.accelerated import Iterate
from verify.solvers.reps import Regulariser

from ..theory.language import *
from .mdps import dual_radius, least_q, tsallis_radius

GROUP = "reps.runs"
"""Claims that run the compiled loop share a process, and so compile it once."""


def domain_radius(M: MDP, F: Regulariser) -> Real | None:
    """D of Lemma 5 or Lemma 22. Without Assumptions 1 and 3 there is none, and so no box."""
    if not all(0 <= r <= 1 for r in flat(M.r)) or least_visitation(M) == 0:
        return None
    if isinstance(F, reps.Tsallis):
        return Real(tsallis_radius(M, F.eta, F.alpha))
    return Real(dual_radius(M, F.eta))


def accelerated_reps(
    M: MDP, F: Regulariser, number: Callable[[Any], Number] | None = None
) -> Iterator[Iterate]:
    """The iterates of REPS on any MDP, without end; the paper's v_t is ``y``.

    M and F are exact, and ``number`` gives the type to work in, by default mpmath at 50 digits.
    """
    if not F.eta > 0 or not least_q(M) > 0:
        raise InputError(f"REPS needs η > 0 and q > 0, but η = {F.eta} and min q = {least_q(M)}")
    number = number or floating()
    # The radius is wanted to as many digits as the number type shows of 1/3.
    with precision(len(str(number(Fraction(1, 3)))) + 10):
        exact = domain_radius(*convert((M, F), Real))
        radius = None if exact is None else number(exact)
    return reps.descent(convert(M, number), convert(F, number), radius)


def exactly(x: Number) -> Real:
    """The exact value of an iterate's entry, which may be a float."""
    return Real(Fraction(x) if isinstance(x, float) else x)


def induced_policy(M: MDP, F: Regulariser, v: Sequence[Number]) -> Table:
    """The policy of λ^v."""
    return reps.policy(M, reps.candidate(M, F, v))


@dataclass(frozen=True)
class Shortfall:
    """How far ``score(M, F, v)`` falls short of its ``best`` value."""

    M: MDP
    F: Regulariser
    best: Real
    score: Callable[[MDP, Regulariser, Sequence[Number]], Number]

    def at(self, v: Sequence[Number]) -> Real:
        """Certified."""
        return self.best - self.score(self.M, self.F, [exactly(x) for x in v])

    def at_start(self) -> Real:
        """At v = 0."""
        return self.at([0] * self.M.S)

    def enough(self, tolerance: Real, T: int) -> int:
        """The time from which a run of T steps stays within the tolerance, to about 20%."""
        from verify.solvers.reps.compiled import compiled_descent

        times = [0]
        while times[-1] < T:
            times.append(min(T, times[-1] * 6 // 5 + 1))
        run = compiled_descent(self.M, self.F, domain_radius(self.M, self.F), times)
        M, F, needed = convert((self.M, self.F, self.best - tolerance), float)
        short = [k for k, v in enumerate(run) if k == 0 or self.score(M, F, v) < needed]
        return times[min(short[-1] + 1, len(times) - 1)]


def dual_gap(M: MDP, F: Regulariser) -> Shortfall:
    """J_D(v) − J_D(v*)."""
    return Shortfall(M, F, -reps.enclose(M, F).value, lambda M, F, v: -reps.dual(M, F, v))


def regularised_loss(M: MDP, F: Regulariser) -> Shortfall:
    """J_P(λ*_η) − J_P(λ^π), for the policy π of v."""
    best = reps.enclose(M, F).value
    return Shortfall(M, F, best, lambda M, F, v: reps.policy_value(M, F, induced_policy(M, F, v)))


def reward_loss(M: MDP, F: Regulariser) -> Shortfall:
    """⟨λ*, r⟩ − ⟨λ^π, r⟩, for the policy π of v and the unregularised optimum λ*."""

    def reward(M: MDP, F: Regulariser, v: Sequence[Number]) -> Number:
        return (1 - M.gamma) * dot(M.mu, M.evaluate(induced_policy(M, F, v)).V)

    return Shortfall(M, F, Real((1 - M.gamma) * dot(M.mu, optimal(M).V)), reward)


@st.composite
def temptations(draw: st.DrawFn) -> MDP:
    """MDPs in which the best reward leads to a poor state, so that v = 0 is a bad start.

    γ, β and ρ are moderate, since the T that is demanded grows without bound at their extremes.
    """

    def tenths(low: int, high: int) -> Fraction:
        return Fraction(draw(st.integers(low, high)), 10)

    def between(s: int, t: int, share: Fraction) -> list[Fraction]:
        return [share * (k == s) + (1 - share) * (k == t) for k in range(S)]

    S = draw(st.sampled_from([2, 2, 3]))
    P = [[between(0, S - 1, tenths(9, 10)), between(0, S - 1, tenths(8, 10))]]
    r = [[tenths(0, 1), Fraction(0)]]
    for s in range(1, S):
        P.append([between(s, S - s, tenths(5, 10)), between(0, s, tenths(9, 10))])
        r.append([tenths(16, 18) / 2, Fraction(1)])
    poor = tenths(2, 3)
    weights = [[tenths(8, 10), tenths(8, 10)] for _ in range(S)]
    q = [[w / sum(flat(weights)) for w in row] for row in weights]
    return dense(tenths(5, 7), P, r, [poor, *[(1 - poor) / (S - 1)] * (S - 1)], q)


def hundredths(low: int, high: int) -> st.SearchStrategy[Fraction]:
    """Tolerances from low/100 to high/100."""
    return st.integers(low, high).map(lambda k: Fraction(k, 100))


RESISTED = {"eta": st.integers(8, 60).map(Fraction), "xi": hundredths(8, 25)}
"""A tolerance, and an η large enough for the regularised optimum to resist a temptation."""
