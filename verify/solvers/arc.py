"""The curve on which the iterates of softmax PG lie, integrated from event to event.

With f one step's increment, the iterates follow Euler's modified equation z′ = f(z − f(z)/2) up to
terms in f³. Plateaus last 10¹⁰⁰⁰ steps and transitions a few million, so the independent variable
is arc length, in the logits and in a stopwatch log(1 + elapsed/c) that restarts at each event. A
buffer's logit u starts near 1/N, and is carried as log(eᵘ − 1).

Between transitions a few exponentials outweigh the rest, and the curve is a straight line whose
slopes are small fractions. Such a stretch is crossed in one leap, so that the cost grows with the
number of transitions and not with log t.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.integrate import DOP853
from scipy.optimize import brentq

from verify.arithmetic import InputError
from verify.mdp import HardMDP
from verify.solvers.events import Event, named_events
from verify.solvers.field import Field, Vector
from verify.solvers.watch import Watch

LARGEST_STEP = 0.05
"""The flow refuses a run in which one step moves the logits further than this."""

_EPSILON = float(np.finfo(float).eps)
_SLOPES = 12
"""On a straight stretch every slope is a whole number of twelfths of the steepest."""
_STEPS_TO_AN_EVENT = 20_000


@dataclass(frozen=True)
class Mark:
    """A point z of the curve, exp(``log_elapsed``) steps after the last event before it.

    ``size`` is the largest that each coordinate has been, up to 1. Errors are relative to it.
    """

    z: Vector
    size: Vector
    log_elapsed: float
    events: tuple[Event, ...] = ()


def _softplus(y: float) -> float:
    return max(y, 0.0) + math.log1p(math.exp(-abs(y)))


class Arc:
    """The curve of one run. ``bias`` adds a term as large as those that the equation neglects."""

    def __init__(self, M: HardMDP, eta: Fraction, tolerance: float, bias: float = 0) -> None:
        self.field, self.watch = Field(M, eta), Watch(M, named_events(M.H))
        self._tolerance, self._bias = tolerance, bias
        self._negligible = math.log(tolerance) - 2
        self._log_c = 0.0
        self._size = np.zeros(self.field.size + 1)

    def logits(self, z: Vector) -> Vector:
        logits = z[: self.field.size].copy()
        logits[0], logits[2] = _softplus(z.item(0)), _softplus(z.item(2))
        return logits

    def velocity(self, z: Vector) -> tuple[Vector, float]:
        """(v, c) such that z moves by v·exp(c) in one step."""
        logits = self.logits(z)
        lifts = _softplus(-z.item(0)), _softplus(-z.item(2))
        v, scale = self.field.step(logits, lifts)
        if scale < self._negligible:
            return v, scale
        v *= math.exp(min(scale, 50))
        v[0] *= math.exp(-lifts[0])
        v[2] *= math.exp(-lifts[1])
        return self.field.step(logits - (0.5 + self._bias * math.sqrt(v.dot(v))) * v, lifts)

    def _tangent(self, _: float, z: Vector) -> Vector:
        v, scale = self.velocity(z)
        clock = math.exp(min(-self._log_c - z.item(-1) - scale, 300))
        tangent = np.empty(len(z))
        tangent[:-1], tangent[-1] = v, clock
        tangent /= math.sqrt(tangent.dot(tangent))
        return tangent

    def _margin(self, z: Vector) -> float:
        logits = self.logits(z)
        return self.watch.margins(logits, self.field.excess(logits)).max()

    def _collect(self, logits: Vector, *, due: bool = False) -> tuple[Event, ...]:
        return tuple(self.watch.collect(logits, self.field.excess(logits), due=due))

    def _allowance(self, z: Vector) -> Vector:
        """The error allowed in one step: the tolerance, and what rounding the logits costs."""
        magnitude = np.abs(z)
        self._size = np.minimum(np.maximum(self._size, magnitude), 1)
        return (self._tolerance + 8 * _EPSILON * magnitude.max()) * self._size

    def _depart(self) -> Vector:
        """The iterate after one step, or after as many as leave the gradient unchanged."""
        v, scale = self.field.step(np.zeros(self.field.size))
        self._log_c = max(0, self._negligible - scale - 5)
        self._refuse_large_steps(v, scale)
        z = np.append(v * math.exp(scale + self._log_c), 0)
        for j in 0, 2:
            lifts = [0.0, 0.0]
            while (lifted := self.field.step(np.zeros(self.field.size), lifts))[0][j] < 1e-200:
                lifts[j // 2] += 400
            log_u = math.log(lifted[0][j]) + lifted[1] - lifts[j // 2] + self._log_c
            z[j] = log_u + (math.log(math.expm1(z[j]) / z[j]) if z[j] else 0)
        self._size[[0, 2, -1]], self._size[self._size == 0] = 1, 1e-290
        return z

    def _refuse_large_steps(self, v: Vector, scale: float) -> None:
        if scale + math.log(np.abs(v).max()) > math.log(LARGEST_STEP):
            raise InputError(
                f"a step moves θ by more than {LARGEST_STEP}, too far for the flow;"
                " lower η, or iterate directly"
            )

    def _leap(self, z: Vector, tangent: Vector, allowance: Vector) -> Vector:
        """The far end of the straight stretch that starts at z, or z if none does."""
        line = np.rint(tangent * (_SLOPES / np.abs(tangent).max()))
        line /= math.sqrt(line.dot(line))
        if (np.abs(tangent - line) > allowance).any():
            return z

        def straight(length: float) -> bool:
            # Each neglected term is log-convex along the line: small at both ends, small between.
            end = z + length * line
            noise = 8 * _EPSILON * length * self._size
            bent = (np.abs(self._tangent(0, end) - line) > allowance + noise).any()
            return not bent and self._margin(end) < 0

        length, more = 0.0, 16.0
        while more < 1e15 and straight(length + more):
            length, more = length + more, 2 * more
        while (more := more / 2) >= 8:
            length += more * straight(length + more)
        return z + length * line if length else z

    def marks(self) -> Iterator[Mark]:
        """The events that hold at t = 0, then each step's end and each later event, in order."""
        yield Mark(self._size[:-1], self._size[:-1], -math.inf, self._collect(self._size[:-1]))
        z, h, departing = self._depart(), 0.1, True
        while self.watch.awaited:
            for z, h, due in self._leg(z, h):  # noqa: B020
                ticks = z[-1] if departing else _log_expm1(z[-1])
                events = self._collect(self.logits(z), due=True) if due else ()
                yield Mark(z[:-1], self._size[:-1], self._log_c + ticks, events)
            v, scale = self.velocity(z)
            self._log_c, departing = -scale - math.log(v.dot(v)) / 2, False
            z = np.append(z[:-1], 0)

    def _leg(self, z: Vector, h: float) -> Iterator[tuple[Vector, float, bool]]:
        """Steps from z to the next event: the point, the step's length, and whether it is there."""
        if self._margin(z) >= 0:
            yield z, h, True
            return
        solver = self._solver(z, h)
        for _ in range(_STEPS_TO_AN_EVENT):
            if solver.step():
                break
            z, h = solver.y, solver.step_size
            if self._margin(z) >= 0:
                curve = solver.dense_output()
                root = brentq(lambda x: self._margin(curve(x)), solver.t_old, solver.t, xtol=1e-14)
                self._refuse_large_steps(*self.field.step(self.logits(curve(root))))
                yield curve(root), h, True
                return
            yield z, h, False
            solver.atol = self._allowance(z)
            if (far := self._leap(z, solver.f, solver.atol)) is not z:
                yield (z + far) / 2, h, False
                solver = self._solver(far, h)
        raise InputError("the flow stalls on this instance; move its parameters toward (28)")

    def _solver(self, z: Vector, h: float) -> DOP853:
        allowance = self._allowance(z)
        return DOP853(
            self._tangent, 0, z, np.inf, first_step=h, rtol=100 * _EPSILON, atol=allowance
        )


def _log_expm1(x: float) -> float:
    return x + math.log(-math.expm1(-x)) if x > 0 else -math.inf
