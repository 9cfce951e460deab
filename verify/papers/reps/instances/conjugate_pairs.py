"""Strongly convex functions whose conjugates have closed forms, and the programmes made of them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from hypothesis import strategies as st

from verify import (
    Number,
    R,
    Real,
    distributions,
    dot,
    magnitudes,
    maximum,
    minimum,
    minus,
    rationals,
    vectors,
)
from verify.arithmetic import Vector, working_digits
from verify.claims import Instance
from verify.mdp import Table
from verify.solvers.reps import KL

from .norms import NORMS, Norm

FAMILIES = (
    "F is the relative entropy on a simplex, with the ℓ1 norm, or a weighted sum of squares on a"
    " box, with the ℓ1, ℓ2 or ℓ∞ norm; β is the largest constant that is true of it."
)
SMOOTH = "α-smooth means h(u) ≤ h(w) + ⟨∇h(w), u − w⟩ + (α/2)‖u − w‖², as the proofs use it."


@dataclass(frozen=True)
class Entropy:
    """The KL regulariser on the simplex. It is 1/η-strongly convex in ℓ1, by Pinsker."""

    eta: Number
    q: Vector
    p: Norm = "1"

    @property
    def beta(self) -> Number:
        return 1 / self.eta

    def __call__(self, x: Vector) -> Number:
        return KL(self.eta).value(x, self.q)

    def admits(self, x: Vector) -> bool:
        """Whether x is in the domain, as far as its enclosures can tell."""
        return all(c.truth is not False for c in (Real(sum(x)) == 1, Real(minimum(x)) >= 0))

    def slope(self, x: Vector) -> Vector:
        return KL(self.eta).slope(x, self.q)

    def conjugate(self, u: Vector) -> Number:
        return KL(self.eta).conjugate(u, self.q)

    def maximiser(self, u: Vector) -> Vector:
        return KL(self.eta).maximiser(u, self.q)

    def short_step(self, u: Vector, w: Vector) -> Real:
        """A share of the segment between two maximisers, over which the slope hardly turns."""
        return Real(minimum([*self.maximiser(u), *self.maximiser(w)])).upper / 10**12


@dataclass(frozen=True)
class BoxQuadratic:
    """F(x) = Σ c_i x_i² / 2 on the box ‖x‖∞ ≤ ``radius``."""

    c: Vector
    radius: Number
    p: Norm

    @property
    def beta(self) -> Number:
        return 1 / sum(1 / c for c in self.c) if self.p == "1" else minimum(self.c)

    def __call__(self, x: Vector) -> Number:
        return dot(self.slope(x), x) / 2

    def admits(self, x: Vector) -> bool:
        return all(abs(a) <= self.radius for a in x)

    def slope(self, x: Vector) -> Vector:
        return [c * a for c, a in zip(self.c, x)]

    def conjugate(self, u: Vector) -> Number:
        x = self.maximiser(u)
        return dot(u, x) - self(x)

    def maximiser(self, u: Vector) -> Vector:
        return [maximum(-self.radius, minimum(a / c, self.radius)) for c, a in zip(self.c, u)]

    def short_step(self, u: Vector, w: Vector) -> Real:
        return R(1, 10**12)


StronglyConvex: TypeAlias = Entropy | BoxQuadratic


def mean_point(F: StronglyConvex, u: Vector, w: Vector, sign: int) -> Real:
    """The first t in [0, 1] at which ± the slope of F* from w to u comes nearest to its rise."""
    rise, low, high = sign * (F.conjugate(u) - F.conjugate(w)), R(0), R(1)
    for _ in range(4 * working_digits()):
        t = (low + high) / 2
        rate = dot(F.maximiser([a + t * (b - a) for a, b in zip(w, u)]), minus(u, w))
        low, high = (t, high) if Real(rate - rise).upper < 0 else (low, t)
    return Real.between(low, high)


@dataclass(frozen=True)
class Programme:
    """Maximise ⟨r, λ⟩ − F(λ) over the domain of F, subject to Eλ = b."""

    F: StronglyConvex
    r: Vector
    E: Table
    b: Vector

    def prices(self, v: Vector) -> Vector:
        """Eᵀv."""
        return [dot(column, v) for column in zip(*self.E)]


def strongly_convex(n: int) -> st.SearchStrategy[StronglyConvex]:
    """Functions of n variables."""
    scales = magnitudes(-2, 2)
    return st.builds(Entropy, scales, distributions(n, positive=True)) | st.builds(
        BoxQuadratic, vectors(scales, n), scales, st.sampled_from(NORMS)
    )


@st.composite
def two_points(draw: st.DrawFn, n: int, unit: Number) -> tuple[Vector, Vector]:
    """Two distinct points, from 10⁻⁶ to 100 units apart, and up to 100 units from the origin."""
    size, distance = unit * draw(magnitudes(-3, 2)), unit * draw(magnitudes(-6, 2))
    start, step = draw(vectors(rationals(-1, 1), n)), draw(vectors(rationals(-1, 1), n))
    step = step if any(step) else (Fraction(1), *step[1:])
    w = tuple(size * a for a in start)
    return tuple(a + distance * b for a, b in zip(w, step)), w


@st.composite
def conjugate_points(draw: st.DrawFn) -> Instance:
    """F, and two arguments u and w of its conjugate."""
    n = draw(st.integers(1, 4))
    F = draw(strongly_convex(n))
    u, w = draw(two_points(n, 1 / F.eta if isinstance(F, Entropy) else min(F.c) * F.radius))
    return {"F": F, "u": u, "w": w}


@st.composite
def programme_points(draw: st.DrawFn) -> Instance:
    """A regularised linear programme, and two arguments u and w of its dual."""
    m, n, entry = draw(st.integers(1, 3)), draw(st.integers(1, 4)), rationals(-1, 1)
    E = tuple(draw(vectors(entry, n)) for _ in range(m))
    LP = Programme(draw(strongly_convex(n)), draw(vectors(entry, n)), E, draw(vectors(entry, m)))
    u, w = draw(two_points(m, Fraction(1)))
    return {"LP": LP, "u": u, "w": w}


_ONE, _ZERO, _HALF, _SMALL = Fraction(1), Fraction(0), Fraction(1, 2), Fraction(1, 1000)
PARABOLA = BoxQuadratic((_ONE,), Fraction(10), "2")
"""F(x) = x²/2 on [−10, 10]; F*(u) = u²/2 there."""
COIN = Entropy(_ONE, (_HALF, _HALF))
TIGHT_POINTS = (
    {"F": COIN, "u": (_SMALL, -_SMALL), "w": (_ZERO, _ZERO)},
    {"F": PARABOLA, "u": (Fraction(3),), "w": (_ONE,)},
)


def _from_origin(F: StronglyConvex, E: Table, u: Vector) -> Instance:
    origin = (_ZERO, _ZERO)
    return {"LP": Programme(F, origin, E, origin), "u": u, "w": origin}


TIGHT_PROGRAMMES = (
    _from_origin(COIN, ((_ONE, -_ONE), (-_ONE, _ONE)), (_SMALL, -_SMALL)),
    _from_origin(BoxQuadratic((_ONE, _ONE), Fraction(10), "2"), ((_ONE, _ONE),) * 2, (_ONE, _ONE)),
    _from_origin(BoxQuadratic((_ONE, _ONE), Fraction(10), "∞"), ((_ONE, _ZERO),) * 2, (_ONE, _ONE)),
)
"""Matrices of rank one, on which Lemma 2 is tight in each norm."""
