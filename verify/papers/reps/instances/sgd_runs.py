"""Runs of projected SGD on the dual, for Lemmas 19 and 10.

Both bounds exceed the largest gap in the box for millions of steps. While they do, the failure
probability is exactly 0 and says nothing of the method. So each run is also held to the inequality
of Lemma 9 at its steps, which is where the bounds come from.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from hypothesis import strategies as st

from verify import MDP, About, Empty, Measured, Number, flat, magnitudes, minus, norm
from verify.arithmetic import Vector, convert
from verify.claims import Conclusions, Instance
from verify.logic import R, Real, log, sqrt
from verify.mdp.model import dense
from verify.solvers.reps import KL, Enclosure, dual, enclose, gradient
from verify.solvers.reps.estimators import mean_gradient, sampled_gradient
from verify.solvers.reps.sampling import transitions
from verify.solvers.reps.sgd import Iterate, Schedule, project, projected_sgd

from ..theory.concentration import CONFIDENCE, deltas, lnln
from ..theory.symbols import RECONSTRUCTED
from .mdps import ASSUMPTIONS, POSITIVE_ETA, regular_mdps
from .projected_steps import Update
from .runs import exactly
from .simulation import seeds

_EVERY_STEP = 16
"""A run is checked at each of this many steps, then at powers of two and at its end."""


@dataclass(frozen=True)
class Problem:
    """The dual on the box of a schedule, with enclosures of its gap J_D − J_D(v⋆)."""

    schedule: Schedule

    @cached_property
    def optimum(self) -> Enclosure:
        return enclose(self.schedule.M, KL(self.schedule.eta))

    def J(self, v: Vector) -> Real:
        return Real(dual(self.schedule.M, KL(self.schedule.eta), v))

    def gap(self, v: Vector) -> Real:
        return self.J(v) - self.optimum.value

    @cached_property
    def largest_gap(self) -> Real:
        """A bound on the gap in the box. Each exponent of J_D is affine in v, so bound them all."""
        M, D = self.schedule.M, self.schedule.D
        ones = [[R(1)] * n for n in M.shape]
        slopes = {pair: [R(0)] * M.S for pair in M.pairs}
        for x in transitions(M):
            share, g = x.probability / M.q[x.s][x.a], sampled_gradient(M, ones, x)
            slopes[x.s, x.a] = [old + share * new for old, new in zip(slopes[x.s, x.a], g)]
        exponents = [M.r[s][a] + D * norm(slopes[s, a], 1) for s, a in M.pairs]
        return Real(KL(self.schedule.eta).conjugate(exponents, flat(M.q))) - self.optimum.value

    def update(self, it: Iterate) -> Update:
        """The step that ``it`` takes, split as Lemma 9 needs it."""
        M, D = self.schedule.M, self.schedule.D
        v, x_star = project(it.v, D), project(self.optimum.point, D)
        grad, mean = gradient(M, KL(self.schedule.eta), v), mean_gradient(M, it.weights)
        noise, bias = minus(it.gradient, mean), minus(mean, grad)
        return Update(v, x_star, grad, noise, bias, self.schedule.tau(it.t), D)

    def run(self, steps: int, seed: int, bound: Callable[[int], Number]) -> Conclusions:
        """Hold a seeded run to the bound, and its steps to Lemma 9. A long one goes in float64."""
        iterates = projected_sgd(self.schedule, seed, float if steps > _EVERY_STEP else None)
        for it in islice(iterates, steps):
            if it.t <= _EVERY_STEP or it.t.bit_count() == 1 or it.t == steps:
                it, place = convert(it, exactly), f"t = {it.t}"
                yield "the gap of a run", self.gap(it.average) <= bound(it.t), place
                step = self.update(it)
                yield "Lemma 9", self.J(step.x_next) - self.J(step.x_star) <= step.bound(), place
        yield Empty(self.largest_gap <= bound(steps), "the gap of a run")
        if self.schedule.M.S > 1:
            # √t times the bound never decreases, so this errs on the early side.
            empty = steps * (bound(steps) / self.largest_gap.upper) ** 2
            yield Measured("steps for which the bound is empty, at least", empty, largest=False)


def confidence_term(T: int, delta: Number) -> Number:
    return sqrt(lnln(2 * T) + log(R("5.2") / delta))


def sgd_instances(etas: Callable[[MDP], st.SearchStrategy[Fraction]]) -> About:
    def rest(M: MDP) -> st.SearchStrategy[Instance]:
        drawn = st.fixed_dictionaries({"eta": etas(M), "delta": deltas(), "seed": seeds()})
        return drawn.map(lambda symbols: symbols | {"steps": 8})

    return About("M", regular_mdps(states=(1, 3), actions=(1, 2)), rest)


def large_etas(M: MDP) -> st.SearchStrategy[Fraction]:
    """Lemma 10's η ≥ 4/β."""
    least: Any = min(flat(M.q))
    return magnitudes(0, 3).map(lambda k: 4 * k / least)


def two_rooms(rare: str, eta: int, steps: int) -> Instance:
    """Two absorbing states, of which the rewarded one has initial probability ``rare``."""
    M = dense("1/100", [[[1, 0]], [[0, 1]]], [[0], [1]], mu=[1 - Fraction(rare), rare])
    return {"M": M, "eta": Fraction(eta), "delta": Fraction(1, 10), "seed": 0, "steps": steps}


ALGORITHM = r"""From $v_1 = 0$, run SGD on $J_D$ with the plug-in gradient and steps $\tau_t$,
    projected on the box $\|v\|_\infty \le D$."""
READING = RECONSTRUCTED + " Algorithm 3 is reconstructed as projected SGD on the box of radius D."
EMPTY_BOUND = """The bound is empty at every length that is run: it exceeds every gap in the box,
    so up to that horizon the failure probability is exactly 0, and no false alarm can occur. The
    steps of a seeded run are also held to Lemma 9, with enclosures."""
RUN: dict[str, Any] = {
    "hypotheses": {**POSITIVE_ETA, **CONFIDENCE, **ASSUMPTIONS},
    "cost": 4,
}


def second_order_constant(S: Any, eta: Any, D: Any, beta: Any) -> Any:
    """c′ of Lemma 19."""
    return 2 * (S + 1) ** 2 * eta**2 * D**2 + 320 / beta**2 + 240
