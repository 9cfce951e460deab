"""Runs of Algorithm 4 on the paper's domain, and instances on which a run has something to do."""

from dataclasses import dataclass

from verify import optimal
from verify.papers.reps.theory import *
from verify.solvers.reps import Regulariser

from ..theory import kl_facts, tsallis

GROUP = "reps.runs"
"""Claims that run the compiled loop share a process, and so compile it once."""


def domain_radius(M: MDP, F: Regulariser) -> Real:
    """D of Lemma 5 or Lemma 22."""
    order = getattr(F, "alpha", None)
    return measure(kl_facts.D if order is None else tsallis.D, M, F.eta, alpha=order)


def exactly(x: Number) -> Real:
    """The exact value of an iterate's entry, which may be a float."""
    return Real(Fraction(x) if isinstance(x, float) else x)


def induced_policy(M: MDP, F: Regulariser, v: Numbers) -> Table:
    """The policy of λ^v."""
    return reps.policy(M, reps.candidate(M, F, v))


@dataclass(frozen=True)
class Shortfall:
    """How far ``score(M, F, v)`` falls short of its ``best`` value."""

    M: MDP
    F: Regulariser
    best: Real
    score: Callable[[MDP, Regulariser, Numbers], Number]

    def at(self, v: Numbers) -> Real:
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
    return Shortfall(M, F, -reps.enclose(M, F, 20).value, lambda M, F, v: -reps.dual(M, F, v))


def regularised_loss(M: MDP, F: Regulariser) -> Shortfall:
    """J_P(λ*_η) − J_P(λ^π), for the policy π of v."""
    best = reps.enclose(M, F, 20).value
    return Shortfall(M, F, best, lambda M, F, v: reps.policy_value(M, F, induced_policy(M, F, v)))


def reward_loss(M: MDP, F: Regulariser) -> Shortfall:
    """⟨λ*, r⟩ − ⟨λ^π, r⟩, for the policy π of v and the unregularised optimum λ*."""

    def reward(M: MDP, F: Regulariser, v: Numbers) -> Number:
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
        return [share * (k == s) + (1 - share) * (k == t) for k in range(n)]

    n = draw(st.sampled_from([2, 2, 3]))
    P = [[between(0, n - 1, tenths(9, 10)), between(0, n - 1, tenths(8, 10))]]
    r = [[tenths(0, 1), Fraction(0)]]
    for s in range(1, n):
        P.append([between(s, n - s, tenths(5, 10)), between(0, s, tenths(9, 10))])
        r.append([tenths(16, 18) / 2, Fraction(1)])
    poor = tenths(2, 3)
    weights = [[tenths(8, 10), tenths(8, 10)] for _ in range(n)]
    q = [[w / sum(flat(weights)) for w in row] for row in weights]
    return dense(tenths(5, 7), P, r, [poor, *[(1 - poor) / (n - 1)] * (n - 1)], q)


def hundredths(low: int, high: int) -> st.SearchStrategy[Fraction]:
    """Tolerances from low/100 to high/100."""
    return st.integers(low, high).map(lambda k: Fraction(k, 100))


STRONG_ETAS, LOSSES = st.integers(8, 60).map(Fraction), hundredths(8, 25)
"""An η large enough for the regularised optimum to resist a temptation, and a tolerance."""
