"""Strongly convex functions whose conjugates have closed forms, and the programmes made of them."""

from dataclasses import dataclass
from itertools import cycle

from verify import plus, precision
from verify.modelling import working_digits
from verify.papers.reps.theory import *
from verify.theories.convex.instances import Box, Lp, PiecewiseQuadratic, listed

from .draws import two_points

FAMILIES = (
    "F is the relative entropy on a simplex, with the ℓ1 norm, or a weighted sum of squares on a"
    " box, with the ℓ1, ℓ2 or ℓ∞ norm; β is the largest constant that is true of it."
)


@dataclass(frozen=True)
class Entropy:
    """The KL regulariser. On the simplex it is 1/η-strongly convex in ℓ1, by Pinsker."""

    eta: Number
    q: Numbers

    def __call__(self, x: Any) -> Number:
        return reps.KL(self.eta).value(listed(x, len(self.q)), self.q)

    def gradient(self, x: Any) -> Numbers:
        return reps.KL(self.eta).slope(listed(x, len(self.q)), self.q)

    def convexity(self, p: Any) -> Number:
        return 1 / self.eta


@dataclass(frozen=True)
class Simplex:
    """The distributions on n points, as far as enclosures can tell."""

    n: int
    is_convex = True

    def __call__(self, x: Any) -> bool:
        x = listed(x, self.n)
        return all(c.truth is not False for c in (Real(sum(x)) == 1, Real(minimum(x)) >= 0))


def best_point(F: Any, D: Any, u: Any) -> Numbers:
    """∇F*(u)."""
    if isinstance(F, Entropy):
        return reps.KL(F.eta).maximiser(listed(u, D.n), F.q)
    return D.nearest([x / c for x, c in zip(listed(u, F.n), F.inner)])


def mean_point(F: Any, D: Any, u: Numbers, w: Numbers, sign: int) -> Real:
    """A t in [0, 1] at which ± the slope of F* from w to u comes nearest to its rise.

    It is found by false position and halving, with twice the digits, so that a test cannot tell its
    error.
    """
    digits, step = working_digits(), minus(u, w)
    with precision(2 * digits):
        x, y = best_point(F, D, u), best_point(F, D, w)
        rise = sign * (dot(u, x) - F(x) - dot(w, y) + F(y))
        a, b, at_a, at_b = R(0), R(1), Real(dot(y, step) - rise), Real(dot(x, step) - rise)
        for halving in cycle((False, False, True)):
            if not (at_a * at_b < 0).truth:
                return b if abs(at_b).upper <= abs(at_a).upper else a
            if (abs(b - a) * 10**digits <= 1).truth:
                break
            share = R(1, 2) if halving else at_a.upper / (at_a.upper - at_b.upper)
            t = (a + share * (b - a)).upper
            at_t = Real(dot(best_point(F, D, plus(w, [t * d for d in step])), step) - rise)
            # An end that stays is given half its weight, so that both ends close in.
            a, at_a = (b, at_b) if (at_t * at_b < 0).truth else (a, at_a / 2)
            b, at_b = t, at_t
        return Real.between(a, b)


def _entropy(eta: Number, q: Numbers) -> Instance:
    return {"F": Entropy(eta, q), "D": Simplex(len(q)), "N": Lp(len(q), 1)}


def _squares(c: Numbers, radius: Number, p: Any) -> Instance:
    """Σ cᵢxᵢ²/2 on the box ‖x‖∞ ≤ ``radius``."""
    n = len(c)
    return {"F": PiecewiseQuadratic((0,) * n, c, c, c), "D": Box((radius,) * n), "N": Lp(n, p)}


def _functions(n: int) -> st.SearchStrategy[Instance]:
    scales = magnitudes(-2, 2)
    squares = st.builds(_squares, vectors(scales, n), scales, st.sampled_from((1, 2, "inf")))
    return st.builds(_entropy, scales, distributions(n, positive=True)) | squares


@st.composite
def conjugate_points(draw: st.DrawFn) -> Instance:
    """F with its domain and its norm, and two arguments u and w of its conjugate."""
    n = draw(st.integers(1, 4))
    F, D, N = draw(_functions(n)).values()
    u, w = draw(two_points(n, 1 / F.eta if isinstance(F, Entropy) else min(F.inner) * D.radii[0]))
    return {"F": F, "D": D, "N": N, "u": u, "w": w}


@st.composite
def programme_points(draw: st.DrawFn) -> Instance:
    """A regularised linear programme, and two arguments u and w of its dual."""
    m, n, entry = draw(st.integers(1, 3)), draw(st.integers(1, 4)), rationals(-1, 1)
    E, function = tuple(draw(vectors(entry, n)) for _ in range(m)), draw(_functions(n))
    r, rhs, (u, w) = draw(vectors(entry, n)), draw(vectors(entry, m)), draw(two_points(m, 1))
    return {**function, "E": E, "r": r, "rhs": rhs, "u": u, "w": w}


_ONE, _SMALL, _ORIGIN = Fraction(1), Fraction(1, 1000), (Fraction(0),) * 2
_COIN = _entropy(_ONE, (_ONE / 2,) * 2)
ON_PARABOLA = {**_squares((_ONE,), 10 * _ONE, 2), "u": (3 * _ONE,), "w": (_ONE,)}
"""F(x) = x²/2 on [−10, 10]; F*(u) = u²/2 there."""
TIGHT_POINTS = {**_COIN, "u": (_SMALL, -_SMALL), "w": _ORIGIN}, ON_PARABOLA
TIGHT_PROGRAMMES = tuple(
    {**function, "E": E, "r": _ORIGIN, "rhs": _ORIGIN, "u": u, "w": _ORIGIN}
    for function, E, u in (
        (_COIN, ((_ONE, -_ONE), (-_ONE, _ONE)), (_SMALL, -_SMALL)),
        (_squares((_ONE, _ONE), 10 * _ONE, 2), ((_ONE, _ONE),) * 2, (_ONE, _ONE)),
        (_squares((_ONE, _ONE), 10 * _ONE, "inf"), ((_ONE, 0 * _ONE),) * 2, (_ONE, _ONE)),
    )
)
"""Matrices of rank one, on which Lemma 2 is tight in each norm."""
