"""Regularisers F(λ) = Σ f(λ_i, q_i) of a distribution λ, and their conjugates over the simplex Δ,

    F*(u) = max over λ in Δ of ⟨λ, u⟩ − F(λ).

The maximiser is ``mass(u − ν)``, where ``mass`` inverts ∇F and the level ν makes it sum to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from verify.arithmetic import Number, Real, exp, log, maximum

Vector: TypeAlias = Sequence[Number]


class Regulariser(Protocol):
    """A frozen dataclass of parameters. Its vectors are flat: one entry to a state-action pair."""

    @property
    def eta(self) -> Number:
        """F is proportional to 1/η."""

    def value(self, lam: Vector, q: Vector) -> Number:
        """F(λ). An entry may be zero, or an enclosure that reaches past zero."""

    def conjugate(self, u: Vector, q: Vector) -> Number:
        """F*(u)."""

    def maximiser(self, u: Vector, q: Vector) -> Vector:
        """λ(u) = ∇F*(u), the distribution that attains F*(u)."""

    def level(self, u: Vector, q: Vector) -> Number:
        """The multiplier ν of Σλ = 1: ∇F(λ(u)) = u − ν wherever λ(u) > 0."""

    def slope(self, lam: Vector, q: Vector) -> Vector:
        """∇F(λ), with F written as in the Lagrangian of (13) or (44)."""

    def mass(self, u: Vector, q: Vector) -> Vector:
        """The λ ≥ 0, of any sum, that maximises ⟨λ, u⟩ − F(λ): the inverse of ``slope``, or 0."""

    def curvature(self, lam: Vector, q: Vector) -> Vector:
        """The derivative of ``mass`` where it equals λ: 1/f″(λ), and 0 where λ is 0."""


@dataclass(frozen=True)
class KL:
    """F(λ) = Σ λ (log(λ/q) − 1) / η, as printed: on the simplex, (KL(λ‖q) − 1) / η.

    The conjugate carries the matching constant: F*(u) = (1 + log Σ q exp(ηu)) / η.
    """

    eta: Number

    def value(self, lam: Vector, q: Vector) -> Number:
        return sum(_x_log_ratio(x, y) - x for x, y in zip(lam, q, strict=True)) / self.eta

    def conjugate(self, u: Vector, q: Vector) -> Number:
        return self.level(u, q) + self.eta**-1

    def maximiser(self, u: Vector, q: Vector) -> Vector:
        _, weights = self._shifted(u, q)
        total = sum(weights)
        return [w / total for w in weights]

    def level(self, u: Vector, q: Vector) -> Number:
        shift, weights = self._shifted(u, q)
        return shift + log(sum(weights)) / self.eta

    def slope(self, lam: Vector, q: Vector) -> Vector:
        return [log(x / y) / self.eta for x, y in zip(lam, q, strict=True)]

    def mass(self, u: Vector, q: Vector) -> Vector:
        return [y * exp(self.eta * x) for x, y in zip(u, q, strict=True)]

    def curvature(self, lam: Vector, q: Vector) -> Vector:
        return [self.eta * x for x in lam]

    def _shifted(self, u: Vector, q: Vector) -> tuple[Number, Vector]:
        """Any constant may be taken from u; one near the largest entry prevents overflow."""
        top = 0 if hasattr(u[0], "free_symbols") else maximum(u)
        shift = top.upper if type(top) is Real else top
        return shift, self.mass([x - shift for x in u], q)


def _x_log_ratio(x: Number, y: Number) -> Number:
    """x log(x/y), which tends to 0 with x."""
    if type(x) is Real and not (x > 0).truth:
        if (x <= 0).truth:
            return Real(0)
        # On [0, t] the function is convex, so it lies below its ends, and it is least at y/e.
        top = x.upper * log(x.upper / y)
        return Real.between(top if (3 * x.upper <= y).truth else -y, maximum(top, 0))
    return x if x == 0 else x * log(x / y)
