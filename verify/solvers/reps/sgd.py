"""Projected stochastic gradient descent on the dual of KL-regularised REPS (Algorithm 3).

From v₁ = 0, step t estimates the weights B̂ from a batch of n(t) samples, draws one more sample for
a gradient g_t, and moves to

    v_{t+1} = Π(v_t − τ_t g_t),   where Π projects on the box ‖v‖∞ ≤ D.

Lemmas 19 and 10 each prescribe τ_t and n(t), and bound the dual at the average of the iterates.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, ClassVar

from verify.arithmetic import (
    InputError,
    Number,
    ceil,
    convert,
    floating,
    like,
    log,
    maximum,
    minimum,
    norm,
    sqrt,
)
from verify.mdp import MDP
from verify.solvers.reps.objectives import flat
from verify.solvers.reps.regularisers import Vector
from verify.solvers.reps.sampling import Sampler, empirical, sampled_gradient, transitions, weights


@dataclass(frozen=True)
class Schedule:
    """The schedule of Lemma 19, for the box of radius D and the confidence δ: fresh batches."""

    M: MDP
    eta: Number
    D: Number
    delta: Number
    reuses_samples: ClassVar[bool] = False

    @cached_property
    def beta(self) -> Number:
        return minimum(flat(self.M.q))

    @cached_property
    def c_prime(self) -> Number:
        """A bound on the second-order terms of Lemma 9."""
        return 2 * ((self.M.S + 1) * self.eta * self.D) ** 2 + 320 / self.beta**2 + 240

    def tau(self, t: int) -> Number:
        """The step size."""
        return self.D / (2 * sqrt(self.c_prime * t))

    def samples(self, t: int, v: Vector) -> int:
        """The least n(t) that meets (35)."""
        M, xi = self.M, minimum(sqrt(self.c_prime / t), self.beta)
        confidence = log(416 * M.S * max(M.shape) * t**2 / (5 * self.delta)) + 1
        spread = maximum(280 * (self.eta * M.gamma * norm(v, math.inf)) ** 2, 1)
        wanted = 120 * confidence * spread / (self.beta * xi**2)
        # n ↦ wanted · ln ln 2n is increasing, so from below it climbs to its least fixed point.
        n = _ceiling(wanted)
        while (larger := _ceiling(wanted * log(log(like(wanted, 2 * n))))) > n:
            n = larger
        return n


@dataclass(frozen=True)
class SimpleSchedule(Schedule):
    """The schedule of Lemma 10: one batch, which grows, and whose size does not depend on v."""

    reuses_samples: ClassVar[bool] = True

    @cached_property
    def c_prime(self) -> Number:
        """It makes τ_t = 1/(16|S|η√t)."""
        return (8 * self.M.S * self.eta * self.D) ** 2

    def samples(self, t: int, v: Vector) -> int:
        M = self.M
        confidence = log(100 * M.S * max(M.shape) * t**2 / self.delta) + 1
        return _ceiling(525 * t * confidence**3 / (self.beta * M.S**2))


@dataclass(frozen=True)
class Iterate:
    """v_t, and the average of v₁…v_t."""

    t: int
    v: Vector
    average: Vector


def projected_sgd(
    schedule: Schedule, seed: int = 0, number: Callable[[Any], Number] | None = None
) -> Iterator[Iterate]:
    """The iterates, without end, in mpmath numbers unless ``number`` is ``float`` or ``Real``."""
    number = number or floating()
    parameters = map(number, (schedule.eta, schedule.D, schedule.delta))
    rounded = type(schedule)(convert(schedule.M, number), *parameters)
    for name, value in ("η", rounded.eta), ("D", rounded.D), ("q", rounded.beta):
        if not value > 0:
            raise InputError(f"the stochastic method needs {name} > 0, not {value}")
    if not 0 < rounded.delta < 1:
        raise InputError(f"the stochastic method needs 0 < δ < 1, not {rounded.delta}")
    return _descent(rounded, Sampler(schedule.M, seed))


def _descent(schedule: Schedule, sampler: Sampler) -> Iterator[Iterate]:
    M, D, possible = schedule.M, schedule.D, transitions(schedule.M)
    v = total = [D * 0] * M.S
    counts = nothing = [0] * len(possible)
    for t in count(1):
        total = [x + y for x, y in zip(total, v)]
        yield Iterate(t, v, [x / t for x in total])
        n, kept = schedule.samples(t, v), counts if schedule.reuses_samples else nothing
        counts = [old + new for old, new in zip(kept, sampler.counts(n - sum(kept)))]
        B = weights(empirical(M, counts), schedule.eta, v)
        g = sampled_gradient(M, B, possible[sampler.counts(1).index(1)])
        tau = schedule.tau(t)
        v = [maximum(-D, minimum(x - tau * y, D)) for x, y in zip(v, g)]


def _ceiling(x: Number) -> int:
    return math.ceil(x) if isinstance(x, float) else ceil(x)
