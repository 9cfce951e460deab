"""Smooth functions whose least value is known, for Lemmas 11 and 12."""

from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from verify import Number, distributions, dot, magnitudes, maximum, minus, rationals, vectors
from verify.arithmetic import Vector
from verify.claims import Instance
from verify.solvers.reps import KL

from .norms import NORMS, Norm


@dataclass(frozen=True)
class Wells:
    """h(x) = Σ c_i φ(x_i), smooth in the ℓp norm, with least value 0.

    φ is (|t| − width)²/2, but for a cap of curvature −``bend`` that joins its two halves at 0.
    So φ″ ≤ 1 always, |φ″| ≤ 1 if bend ≤ 1, and φ is convex if bend or width is 0.
    """

    c: Vector
    width: Number
    bend: Number
    p: Norm

    @property
    def alpha(self) -> Number:
        return sum(self.c) if self.p == "∞" else maximum(self.c)

    @property
    def minimiser(self) -> Vector:
        return [self.width] * len(self.c)

    def excess(self, x: Vector) -> Number:
        """h(x) − min h."""
        return dot(self.c, [self._phi(t)[0] for t in x])

    def gradient(self, x: Vector) -> Vector:
        return [c * self._phi(t)[1] for c, t in zip(self.c, x)]

    def _phi(self, t: Number) -> tuple[Number, Number]:
        joint = self.width / (1 + self.bend)
        if abs(t) < joint:
            return self.bend * (self.width * joint - t * t) / 2, -self.bend * t
        offset = t - self.width if t > 0 else t + self.width
        return offset**2 / 2, offset


@dataclass(frozen=True)
class SoftMaximum:
    """h(x) = log Σ q_i exp(αx_i) / α − ⟨q, x⟩, smooth in ℓ∞ and least at 0, like the REPS dual."""

    alpha: Number
    q: Vector
    p: Norm = "∞"

    @property
    def minimiser(self) -> Vector:
        return [0 * self.alpha] * len(self.q)

    def excess(self, x: Vector) -> Number:
        """h(x) − min h."""
        return KL(self.alpha).level(x, self.q) - dot(self.q, x)

    def gradient(self, x: Vector) -> Vector:
        return minus(KL(self.alpha).maximiser(x, self.q), self.q)


Smooth = Wells | SoftMaximum
FUNCTIONS = "h is a log-sum-exp, or a sum of piecewise quadratics with one well or two."


@st.composite
def smooth_points(draw: st.DrawFn) -> Instance:
    """h, a point x, and a point x* where the gradient vanishes."""
    n, scales, zero = draw(st.integers(1, 4)), magnitudes(-2, 2), st.just(Fraction(0))
    h: Smooth
    x_star: Vector
    if draw(st.integers(0, 2)) == 2:
        h = SoftMaximum(draw(scales), draw(distributions(n, positive=True)))
        x_star = (Fraction(0),) * n
    else:
        bend = draw(zero | rationals(0, 1) | scales)
        h = Wells(draw(vectors(scales, n)), draw(zero | scales), bend, draw(st.sampled_from(NORMS)))
        x_star = [h.width * draw(st.sampled_from([1, -1, 0])) for _ in range(n)]
    distance = draw(magnitudes(-4, 2))
    x = tuple(a + distance * draw(rationals(-1, 1)) for a in x_star)
    return {"h": h, "x": x, "x_star": tuple(x_star)}


def on_a_line(x: str) -> Instance:
    """h(x) = x²/2 in one variable, so that α = 1 and x* = 0."""
    h = Wells((Fraction(1),), Fraction(0), Fraction(0), "2")
    return {"h": h, "x": (Fraction(x),), "x_star": (Fraction(0),)}
