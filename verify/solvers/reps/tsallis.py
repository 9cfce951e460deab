"""The Tsallis regulariser, for α in (1, 2]:

    F(λ) = Σ λ ((λ/q)^(α−1) − 1) / (η(α − 1)),      ∇F(λ) = (α (λ/q)^(α−1) − 1) / (η(α − 1)).

∇F is finite at λ = 0, unlike that of KL, so the maximiser of ⟨λ, u⟩ − F(λ) has exact zeros:

    λ(u) = q y^(1/(α−1)),      y = (1 + η(α − 1)(u − ν))₊ / α,      F*(u) = ν + ⟨λ(u), y⟩ / η.

The level ν makes Σλ(u) = 1. The paper's x* is 1/(η(α − 1)) − ν.
"""

from dataclasses import dataclass
from fractions import Fraction

from verify.arithmetic import InputError, Number, Real, Undecided, Vector, dot, maximum, minimum
from verify.arithmetic.dual import Dual

_EXACT_POWER = 8
"""A higher power of a rational is enclosed: as α → 1 the exact one has thousands of digits."""


@dataclass(frozen=True)
class Tsallis:
    """F = D_α(λ‖q)/η. At α = 2 everything about it is rational, and so exact on rationals."""

    eta: Number
    alpha: Number

    def __post_init__(self) -> None:
        if isinstance(self.alpha, int):
            object.__setattr__(self, "alpha", Fraction(self.alpha))
        if not hasattr(self.alpha, "free_symbols") and not 1 < self.alpha <= 2:
            raise InputError(f"Tsallis REPS needs 1 < α ≤ 2, not α = {self.alpha}")

    def value(self, lam: Vector, q: Vector) -> Number:
        moment = sum(y * (x / y) ** self.alpha for x, y in zip(lam, q, strict=True))
        return (moment - sum(lam)) / (self.eta * (self.alpha - 1))

    def conjugate(self, u: Vector, q: Vector) -> Number:
        level, rest = self._levelled(u, q)
        return level + dot(self.mass(rest, q), map(self._ratio, rest)) / self.eta

    def maximiser(self, u: Vector, q: Vector) -> Vector:
        return self.mass(self._levelled(u, q)[1], q)

    def level(self, u: Vector, q: Vector) -> Number:
        return self._levelled(u, q)[0]

    def slope(self, lam: Vector, q: Vector) -> Vector:
        power = self.alpha - 1
        return [(self.alpha * (x / y) ** power - 1) / (self.eta * power) for x, y in zip(lam, q)]

    def mass(self, u: Vector, q: Vector) -> Vector:
        p = (self.alpha - 1) ** -1
        ratios = [self._ratio(x) for x in u]
        if type(p) is Real and not (p <= _EXACT_POWER).truth:
            ratios = [x if _is_zero(x) else Real(x).enclosed() for x in ratios]
        return [y * x**p for x, y in zip(ratios, q, strict=True)]

    def curvature(self, lam: Vector, q: Vector) -> Vector:
        scale, power = self.eta / self.alpha, -self.alpha + 2
        return [x if _is_zero(x) else scale * y * (x / y) ** power for x, y in zip(lam, q)]

    def _ratio(self, u: Number) -> Number:
        """y = (λ/q)^(α−1), at λ = mass(u)."""
        y = (self.eta * (self.alpha - 1) * u + 1) / self.alpha
        return maximum(y, 0 if type(y) is Real else self.alpha * 0)

    def _levelled(self, u: Vector, q: Vector) -> tuple[Number, Vector]:
        """ν and u − ν. Taking off the largest entry first keeps their digits where η is large."""
        top = _point(maximum(u))
        level = self._level(below := [x - top for x in u], q)
        return top + level, [x - level for x in below]

    def _level(self, u: Vector, q: Vector) -> Number:
        """Solve N(ν) = 1, where N = (Σλ)^(α−1) is a weighted norm of y, and so convex in ν.

        From the ν at which one pair alone has mass 1, Newton's method rises to the root without
        passing it. At α = 2 it arrives exactly, having dropped a pair at each step.
        """
        if any(isinstance(x, Dual) for x in (*u, *q, self.eta, self.alpha)):
            raise InputError("the Tsallis conjugate has no certified derivative; use reps.gradient")
        power = self.alpha - 1
        level = _point(maximum([x - y for x, y in zip(u, self.slope([1] * len(q), q))]))
        previous = None
        while True:
            lam = self.mass([x - level for x in u], q)
            total = sum(lam)
            excess = total**power - 1
            falling = previous is None or _is_positive(previous - excess)
            if not (falling and _is_positive(excess)):
                break
            rate = power * sum(self.curvature(lam, q)) * (excess + 1) / total
            level, previous = _point(level + excess / rate), excess
        if type(excess) is not Real or (excess.is_rational and excess == 0):
            return level
        if not _is_positive(total):
            raise Undecided("the Tsallis maximiser is lost in the width of its argument")
        # Wherever N is positive, it falls at a rate of at least η(α − 1) (min q)^(α−1) / α.
        error = abs(excess) * self.alpha / (self.eta * power * minimum(q) ** power)
        return level + Real.between(-error, error)


def _point(x: Number) -> Number:
    return x.lower if type(x) is Real else x


def _is_zero(x: Number) -> bool:
    return bool(x.value == 0) if type(x) is Real else x == 0


def _is_positive(x: Number) -> bool:
    return bool(x.value > 0) if type(x) is Real else x > 0
