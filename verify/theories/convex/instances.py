"""The functions, sets and norms that stand for variables on an instance.

A function gives its exact constants over all of ℝⁿ: ``smoothness(p)`` is the least L and
``convexity(p)`` the greatest m in the norm ℓp, and ``steepness`` is the least bound on ‖∇f‖₂².
None means that there is no such constant, or no ``minimiser``.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.arithmetic import Number, dot, minus, norm, plus, scaled, squared_norm
from verify.logic import Real, exp, log, maximum, minimum

Point = Sequence[Number]
DUAL: dict[Any, Any] = {1: "inf", 2: 2, "inf": 1}
SOFT_CURVATURE = {1: Fraction(1, 4), 2: Fraction(1, 2), "inf": Fraction(1)}
"""The Hessian of log-sum-exp is a variance. On the unit ball of ℓp a fair coin has the greatest."""


def listed(x: Any, n: int) -> Sequence[Number]:
    """The first n entries of a vector of the language."""
    return [x(i) for i in range(n)] if callable(x) else x


def _clipped(x: Number, radius: Number) -> Number:
    return maximum(-radius, minimum(radius, x))


def _highest(weights: Point, p: Any) -> Number:
    """The greatest Σ wᵢdᵢ² on the unit sphere of ℓp."""
    top = maximum(weights)
    if p == "inf" and top > 0:
        return sum(maximum(w, 0) for w in weights)
    return 1 / sum(1 / w for w in weights) if p == 1 and top < 0 else top


@dataclass(frozen=True)
class _Centred:
    centre: Point

    @property
    def n(self) -> int:
        return len(self.centre)

    @property
    def minimiser(self) -> Point | None:
        return self.centre

    def convexity(self, p: Any) -> Number:
        return Real(0)

    def _offset(self, x: Any) -> Point:
        return minus(listed(x, self.n), self.centre)


@dataclass(frozen=True)
class PiecewiseQuadratic(_Centred):
    """Σ φᵢ(xᵢ − centreᵢ), where φᵢ″ is ``inner`` as far as ``kink`` > 0, and then ``outer``.

    It is a quadratic if the two agree, Huber's function if the outer is 0, and a double well if the
    inner is negative.
    """

    inner: Point
    outer: Point
    kink: Point

    def __call__(self, x: Any) -> Number:
        return sum(a * s * (t - s / 2) + b * (t - s) ** 2 / 2 for a, b, s, t in self._parts(x))

    def gradient(self, x: Any) -> Point:
        return [a * s + b * (t - s) for a, b, s, t in self._parts(x)]

    def smoothness(self, p: Any) -> Number:
        return _highest([*map(maximum, self.inner, self.outer)], p)

    def convexity(self, p: Any) -> Number:
        return -_highest([-minimum(a, b) for a, b in zip(self.inner, self.outer)], p)

    @property
    def steepness(self) -> Number | None:
        is_bounded = all(b == 0 for b in self.outer)
        return sum((a * k) ** 2 for a, k in zip(self.inner, self.kink)) if is_bounded else None

    @property
    def minimiser(self) -> Point | None:
        pieces = [*zip(self.inner, self.outer, self.kink)]
        if any(b < 0 or (a < 0 and b == 0) for a, b, _ in pieces):
            return None
        return plus(self.centre, [k * (1 - a / b) if a < 0 else 0 for a, b, k in pieces])

    def _parts(self, x: Any) -> Any:
        offset = self._offset(x)
        return zip(self.inner, self.outer, map(_clipped, offset, self.kink), offset)


@dataclass(frozen=True)
class SoftMaximum(_Centred):
    """log Σ qᵢ exp(α dᵢ) / α − ⟨q, d⟩ at d = x − centre, for α > 0, n ≥ 2 and a positive q."""

    alpha: Number
    q: Point

    def __call__(self, x: Any) -> Number:
        return log(sum(self._weights(x))) / self.alpha

    def gradient(self, x: Any) -> Point:
        weights = self._weights(x)
        return minus(scaled(1 / sum(weights), weights), self.q)

    def smoothness(self, p: Any) -> Number:
        return self.alpha * SOFT_CURVATURE[p]

    @property
    def steepness(self) -> Number:
        return squared_norm(self.q) + 1 - 2 * minimum(self.q)

    def _weights(self, x: Any) -> Point:
        offset = self._offset(x)
        mean = dot(self.q, offset)
        return [w * exp(self.alpha * (d - mean)) for w, d in zip(self.q, offset)]


@dataclass(frozen=True)
class AffineMaximum(_Centred):
    """The greatest |⟨a, x − centre⟩| over the ``slopes`` a. Its gradient is a subgradient."""

    slopes: Sequence[Point]

    def __call__(self, x: Any) -> Number:
        return maximum(abs(dot(a, self._offset(x))) for a in self.slopes)

    def gradient(self, x: Any) -> Point:
        offset = self._offset(x)
        either_way = (scaled(s, a) for a in self.slopes for s in (1, -1))
        return max(either_way, key=lambda a: dot(a, offset))

    def smoothness(self, p: Any) -> Number | None:
        return Real(0) if self.steepness == 0 else None

    @property
    def steepness(self) -> Number:
        return maximum(map(squared_norm, self.slopes))


@dataclass(frozen=True)
class Box:
    """The points with each |xᵢ| at most its radius."""

    radii: Point
    is_convex = True

    def __call__(self, x: Any) -> bool:
        return all(abs(t) <= r for t, r in zip(listed(x, len(self.radii)), self.radii))

    def nearest(self, x: Any) -> Point:
        return [*map(_clipped, listed(x, len(self.radii)), self.radii)]


@dataclass(frozen=True)
class Slab:
    """The points with |⟨normal, x⟩| ≤ radius; or, if it is not to be convex, with ≥ radius > 0."""

    normal: Point
    radius: Number
    is_convex: bool

    def __call__(self, x: Any) -> bool:
        height = abs(dot(self.normal, listed(x, len(self.normal))))
        return bool(height <= self.radius if self.is_convex else height >= self.radius)

    def nearest(self, x: Any) -> Point:
        x = listed(x, len(self.normal))
        if self(x):
            return x
        height = dot(self.normal, x)
        rise = (self.radius if height > 0 else -self.radius) - height
        return plus(x, scaled(rise / squared_norm(self.normal), self.normal))


@dataclass(frozen=True)
class Lp:
    """The norm ℓp of ℝⁿ, for p = 1, 2 or "inf"."""

    n: int
    p: Any

    def __call__(self, x: Any) -> Number:
        return norm(listed(x, self.n), self.p)

    def dual(self, x: Any) -> Number:
        return norm(listed(x, self.n), DUAL[self.p])

    def steepest(self, x: Any) -> Point:
        x = listed(x, self.n)
        if self.p == 2:
            return scaled(1 / self(x), x) if self(x) > 0 else x
        largest = max(range(self.n), key=lambda i: abs(x[i])) if self.p == 1 else None
        return [(1 if t > 0 else -1) * (largest in (None, i)) for i, t in enumerate(x)]
