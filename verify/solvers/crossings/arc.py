"""The curve on which the iterates of softmax PG lie, integrated from event to event.

The curve obeys the modified equation of ``field``. Plateaus last 10¹⁰⁰⁰ steps and transitions a few
million, so the independent variable is arc length, in the logits and in a stopwatch
log(1 + elapsed/c) that restarts at each event.

Between transitions a few exponentials outweigh the rest, and the curve is a straight line whose
slopes are small fractions. Such a stretch is crossed in one leap, so that the cost grows with the
number of transitions and not with log t.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import DOP853
from scipy.optimize import brentq

from verify.arithmetic import InputError
from verify.mdp import HardMDP
from verify.solvers.crossings import field
from verify.solvers.crossings.events import Event
from verify.solvers.crossings.field import Vector
from verify.solvers.crossings.watch import Watch

LARGEST_STEP = 0.05
"""The flow refuses a run in which one step moves the logits further than this."""

_EPSILON = float(np.finfo(float).eps)
_SLOPES = 12
"""On a straight stretch every slope is a whole number of twelfths of the steepest."""
_REACH = 14 * (4,) + 2 * (1.5,)
"""The furthest that a coordinate may move in successive steps of the integrator. Long steps amplify
rounding into a ripple about a straight stretch; a few short ones let the curve settle on it."""
_WEIGHTS, _NO_WEIGHTS = np.vstack([DOP853.A[1:], DOP853.B]), np.zeros((1, 0))
_ERRORS = np.array([DOP853.E5, DOP853.E3])
"""Dormand and Prince's method of order 8. scipy's own loop costs ten times what the field does."""
_STEPS_TO_AN_EVENT = 20_000
_ROUNDS_TO_A_ROOT = 60**2
"""Rounding makes a staircase of a margin. On one, Brent's method may need the square of the rounds
that bisection does."""
_STALLS = "the flow stalls on this instance; move its parameters toward (28)"


class StepTooLarge(InputError):
    """The iterates are too far apart to follow a curve."""


@dataclass(frozen=True)
class Mark:
    """A point z of the curve, exp(``log_elapsed``) steps after the last event before it.

    ``size`` is the largest that each coordinate has been, up to 1. Errors are relative to it.
    """

    z: Vector
    size: Vector
    log_elapsed: float
    events: Sequence[Event]


class Arc:
    """The curve of one run. ``bias`` adds a term as large as those that the equation neglects."""

    def __init__(
        self, M: HardMDP, eta: Fraction, events: Sequence[Event], tolerance: float, bias: float = 0
    ) -> None:
        self.chain, self.watch = field.chain_of(M, eta), Watch(M, events)
        self._tolerance, self._bias = tolerance, float(bias)
        self._log_c, self._latest_scale = 0.0, 0.0
        self._stride, self._braking = 0.1, 1.0
        # A buffer's coordinate and the stopwatch are logarithms, so their errors are absolute.
        self._size = np.append(field.origin(self.chain) + 1e-290, 1)
        self._size[field.BUFFERS] = 1

    def _tangents(self, z: Vector, weights: Vector, K: Vector) -> Vector:
        options = self._tolerance / 2, self._bias, float(self._log_c)
        end, self._latest_scale = field.tangents(self.chain, z, options, weights, K)
        return end

    def _tangent(self, z: Vector) -> Vector:
        self._tangents(z, _NO_WEIGHTS, K := np.empty((1, len(z))))
        return K[0]

    def _step(self, z: Vector, tangent: Vector, length: float) -> tuple[Vector, Vector]:
        """The end of one step, and its stages, of which the last is the tangent there."""
        K = np.empty((len(_WEIGHTS) + 1, len(z)))
        K[0] = tangent
        return self._tangents(z, length * _WEIGHTS, K), K

    def _accurate_step(
        self, z: Vector, tangent: Vector, allowance: Vector, length: float
    ) -> tuple[Vector, Vector, float]:
        """A step no longer than ``length``: its end, the tangent there, and its length."""
        growth = 10.0
        while length > _EPSILON**2:
            end, K = self._step(z, tangent, length)
            fifth, third = np.square(_ERRORS @ K / allowance).sum(axis=1).tolist()
            error = fifth and length * fifth / math.sqrt((fifth + third / 100) * len(z))
            factor = 0.9 * max(error, 1e-30) ** -0.125
            if error < 1:
                # A shrinking step goes on shrinking, before a transition.
                before, proposed = self._stride, length * min(factor, growth)
                self._stride, self._braking = proposed, min(1, max(0.75, proposed / before))
                return end, K[-1], length
            length, growth = length * max(0.2, factor), 1
        raise InputError(_STALLS)

    def _state(self, z: Vector) -> tuple[Vector, Vector]:
        logits = field.logits_at(self.chain, z)
        return logits, field.excess(self.chain, logits)

    def _margins(self, z: Vector) -> Vector:
        return self.watch.margins(*self._state(z))

    def _allowance(self, z: Vector) -> Vector:
        """The error allowed in one step: the tolerance, and what rounding the logits costs."""
        magnitude = np.abs(z)
        self._size = np.minimum(np.maximum(self._size, magnitude), 1)
        rounding = _EPSILON * (32 * magnitude.max() * self._size + 100 * magnitude)
        return self._tolerance * self._size + rounding

    def _depart(self) -> Vector:
        """The iterate after one step, or after as many as leave the gradient unchanged."""
        v, scale, _ = self._small_step(field.origin(self.chain))
        self._log_c = max(0, math.log(self._tolerance / 1000) - scale)
        z = np.append(v * math.exp(scale + self._log_c), 0)
        for j, log_u in zip((0, 2), field.log_first_steps(self.chain)):
            z[j] = log_u + self._log_c + (math.log(math.expm1(z[j]) / z[j]) if z[j] else 0)
        return z

    def _small_step(self, logits: Vector) -> tuple[Vector, float, float]:
        step = v, scale, _ = field.step(self.chain, logits)
        if scale + math.log(np.abs(v).max()) > math.log(LARGEST_STEP):
            raise StepTooLarge(
                f"a step moves θ by more than {LARGEST_STEP}, too far for the flow;"
                " lower η, or use --method steps"
            )
        return step

    def _leap(self, z: Vector, tangent: Vector, allowance: Vector) -> Vector:
        """The far end of the straight stretch that starts at z, or z if none does."""
        steepest = np.abs(tangent).argmax()
        slopes = tangent / abs(tangent[steepest])
        line = np.rint(slopes * _SLOPES) / _SLOPES
        if (np.abs(slopes - line) > allowance).any():
            return z

        def straight(length: float) -> bool:
            # Each neglected term is log-convex along the line: small at both ends, small between.
            end = z + length * line
            there = self._tangent(end)
            noise = 32 * _EPSILON * length * self._size
            bent = np.abs(there / np.abs(there).max() - line) > allowance + noise
            return not bent.any() and self._margins(end).max() < 0

        length, more = 0.0, 8.0
        while more < 1e15 and straight(length + more):
            length, more = length + more, 2 * more
        while (more := more / 2) >= 2:
            length += more * straight(length + more)
        return z + length * line if length else z

    def marks(self) -> Iterator[Mark]:
        """The events that hold at t = 0, then each step's end and each later event, in order."""
        zero = field.origin(self.chain)
        yield Mark(zero, zero, -math.inf, self.watch.collect(zero, field.excess(self.chain, zero)))
        if not self.watch.awaited:
            return
        z = self._depart()
        log_elapsed: Callable[[float], float] = float
        while self.watch.awaited:
            for z, due in self._leg(z):  # noqa: B020
                events = () if due is None else self.watch.collect(*self._state(z), due)
                yield Mark(z[:-1], self._size[:-1], self._log_c + log_elapsed(z[-1]), events)
            # The first stopwatch counts from t = 0, and each later one from its event.
            _, scale, speed = self._small_step(field.logits_at(self.chain, z))
            self._log_c, log_elapsed = -scale - math.log(speed), _log_expm1
            z = np.append(z[:-1], 0)

    def _leg(self, z: Vector) -> Iterator[tuple[Vector, int | None]]:
        """Each step's end from z on, and last the next event with its index."""
        if (margins := self._margins(z)).max() >= 0:
            yield z, int(margins.argmax())
            return
        tangent, allowance = self._tangent(z), self._allowance(z)
        for reach in islice(cycle(_REACH), _STEPS_TO_AN_EVENT):
            longest = min(self._stride * self._braking, reach / np.abs(tangent).max())
            end, onward, length = self._accurate_step(z, tangent, allowance, longest)
            if (come := self._margins(end) >= 0).any():
                yield self._event(z, tangent, length, np.flatnonzero(come))
                return
            if self._latest_scale > math.log(LARGEST_STEP):
                self._small_step(field.logits_at(self.chain, end))
            yield end, None
            z, tangent, allowance = end, onward, self._allowance(end)
            if (far := self._leap(z, tangent, allowance)) is not z:
                yield (z + far) / 2, None
                z, tangent, allowance = far, self._tangent(far), self._allowance(far)
        raise InputError(_STALLS)

    def _event(
        self, start: Vector, tangent: Vector, length: float, come: NDArray[np.intp]
    ) -> tuple[Vector, int]:
        """The place in a step, and the index, of the first of the events ``come``."""

        def margin(x: float) -> float:
            return self._margins(self._step(start, tangent, x)[0])[come].max()

        root = brentq(margin, 0, length, xtol=1e-15, maxiter=_ROUNDS_TO_A_ROOT)
        z, K = self._step(start, tangent, root)
        nudge = 1e-5 * length * K[-1]
        # Margins differ in scale by many orders, so the event is the one nearest along the curve.
        here = self._margins(z)[come]
        rise = self._margins(z + nudge)[come] - here
        with np.errstate(all="ignore"):
            distances = np.where(rise > 0, -here / rise, np.where(here >= 0, 0, np.inf))
        first = distances.argmin()
        return z + nudge * distances[first] if abs(distances[first]) < 1 else z, int(come[first])


def _log_expm1(x: float) -> float:
    return x + math.log(-math.expm1(-x)) if x > 0 else -math.inf
