"""Regularisers F(λ) = Σ f(λ_i, q_i) of a distribution λ, and their conjugates over the simplex Δ,

    F*(u) = max over λ in Δ of ⟨λ, u⟩ − F(λ).

The maximiser is ``mass(u − ν)``, where ``mass`` inverts ∇F and the level ν makes it sum to 1.
Vectors are flat: one entry to a state-action pair.
"""

from dataclasses import dataclass

from verify.arithmetic import Number, Vector, exp, kl, log
from verify.arithmetic.vectors import near_largest
from verify.solvers.reps.tsallis import Tsallis


@dataclass(frozen=True)
class KL:
    """F(λ) = Σ λ (log(λ/q) − 1) / η, as printed: on the simplex, (KL(λ‖q) − 1) / η.

    The conjugate carries the matching constant: F*(u) = (1 + log Σ q exp(ηu)) / η.
    """

    eta: Number

    def value(self, lam: Vector, q: Vector) -> Number:
        """F(λ). An entry may be zero, or an enclosure that reaches past zero."""
        return (kl(lam, q) - sum(lam)) / self.eta

    def conjugate(self, u: Vector, q: Vector) -> Number:
        """F*(u)."""
        return self.level(u, q) + self.eta**-1

    def maximiser(self, u: Vector, q: Vector) -> Vector:
        """λ(u) = ∇F*(u), the distribution that attains F*(u)."""
        _, weights = self._shifted(u, q)
        total = sum(weights)
        return [w / total for w in weights]

    def level(self, u: Vector, q: Vector) -> Number:
        """The multiplier ν of Σλ = 1: ∇F(λ(u)) = u − ν wherever λ(u) > 0."""
        shift, weights = self._shifted(u, q)
        return shift + log(sum(weights)) / self.eta

    def slope(self, lam: Vector, q: Vector) -> Vector:
        """∇F(λ), with F written as in the Lagrangian of (13) or (44)."""
        return [log(x / y) / self.eta for x, y in zip(lam, q, strict=True)]

    def mass(self, u: Vector, q: Vector) -> Vector:
        """The λ ≥ 0, of any sum, that maximises ⟨λ, u⟩ − F(λ): the inverse of ``slope``, or 0."""
        return [y * exp(self.eta * x) for x, y in zip(u, q, strict=True)]

    def curvature(self, lam: Vector, q: Vector) -> Vector:
        """The derivative of ``mass`` where it equals λ: 1/f″(λ), and 0 where λ is 0."""
        return [self.eta * x for x in lam]

    def _shifted(self, u: Vector, q: Vector) -> tuple[Number, Vector]:
        shift = near_largest(u)
        return shift, self.mass([x - shift for x in u], q)


Regulariser = KL | Tsallis
"""They have the same methods."""
