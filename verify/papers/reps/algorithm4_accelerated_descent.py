"""Algorithm 4: accelerated gradient descent, and its rate."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, dot, maximum, minimum, minus, squared_norm
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import Conclusions, Foil, Hypotheses, Instance, Lapse, claim
from verify.mdp import Table
from verify.papers.reps import causes
from verify.papers.reps.norms import DUAL, Norm
from verify.solvers.accelerated import Geometry, accelerated_descent
from verify.solvers.reps import Vector


@dataclass(frozen=True)
class Huber:
    """h(x) = Σ H(⟨a, x − centre⟩) over the ``rows`` a; H(e) is e²/2 up to |e| = δ, then linear."""

    rows: Table
    centre: Vector
    delta: Number

    def __call__(self, x: Vector) -> Number:
        return sum(slope * (e - slope / 2) for e, slope in self._errors(x))

    def gradient(self, x: Vector) -> Vector:
        slopes = [slope for _, slope in self._errors(x)]
        return [dot(slopes, column) for column in zip(*self.rows)]

    def smoothness(self, p: Norm) -> Number:
        """A constant with which h is smooth in ℓp, since H″ ≤ 1."""
        return sum(squared_norm(a, DUAL[p]) for a in self.rows)

    def _errors(self, x: Vector) -> list[tuple[Real, Real]]:
        errors = [dot(a, minus(x, self.centre)) for a in self.rows]
        return [(e, maximum(-self.delta, minimum(self.delta, e))) for e in errors]


@st.composite
def huber_problems(draw: st.DrawFn) -> Instance:
    """A function on the unit box, whose own minimum may lie outside it, and two points of it."""
    n, entry = draw(st.integers(1, 3)), st.integers(-10, 10).map(lambda k: Fraction(k, 10))
    rows = tuple(draw(st.lists(vectors(entry, n), min_size=1, max_size=3)))
    centre = tuple(draw(st.sampled_from([1, 2])) * x for x in draw(vectors(entry, n)))
    h = Huber(rows, centre, draw(magnitudes(-3, 1)))
    p: Norm = "2" if draw(st.booleans()) else "∞"
    nearest = tuple(max(Fraction(-1), min(Fraction(1), x)) for x in centre)
    return {
        "h": h,
        "p": p,
        "alpha": (h.smoothness(p) or Fraction(1)) * draw(st.just(1) | rationals(1, 3)),
        "x_0": draw(vectors(entry, n)),
        "u": draw(st.just(nearest) | vectors(entry, n)),
        "T": draw(st.integers(1, 40)),
    }


def hinge(delta: str, T: int) -> Instance:
    """Huber's function of one variable, from x₀ = 1 toward its minimum at 0."""
    one, zero = Fraction(1), Fraction(0)
    h = Huber(((one,),), (zero,), Fraction(delta))
    return {"h": h, "p": "2", "alpha": one, "x_0": (one,), "u": (zero,), "T": T}


HINGE = hinge("1/50", 23)
"""With the gradient at x_t, as our copy of the listing has it, the rate fails here."""


def _gaps(
    h: Huber, p: Norm, alpha: Real, x_0: Vector, u: Vector, T: int, stale: bool = False
) -> list[Real]:
    """h(y_t) − h(u), for t = 0, …, T."""
    geometry = Geometry(alpha, 2 if p == "2" else math.inf, R(1))
    iterates = accelerated_descent(h.gradient, x_0, geometry, printed=stale)
    return [h(iterate.y) - h(u) for iterate in islice(iterates, T + 1)]


_SETTING = r"""(The rate is reconstructed.)
    Let $h$ be convex and $\alpha$-smooth in $\ell_2$ or $\ell_\infty$ on a box
    $\mathcal D$, and let $w = \|\cdot\|_2^2$. From $y_0 = z_0 = x_0$ in $\mathcal D$, with
    $\tau_t = \frac{2}{t+2}$ and $\eta_t = \frac{t+1}{2\alpha}$, set
    $x_{t+1} = (1 - \tau_t) y_t + \tau_t z_t$. Let $y_{t+1}$ be the gradient step from $x_{t+1}$,
    and $z_{t+1}$ the mirror step from $z_t$ along $\eta_t \nabla h(x_{t+1})$. Then for every $u$ in
    $\mathcal D$,"""
_SMOOTH_ON_A_BOX: Hypotheses = {
    "h is α-smooth": lambda h, p, alpha: [alpha >= h.smoothness(p), alpha > 0],
    "x_0 and u lie in the box": lambda x_0, u: [abs(x) <= 1 for x in (*x_0, *u)],
}


@claim(
    "reps.algorithm4",
    title="Reconstructed rate: accelerated gradient descent converges as 1/T²",
    statement=_SETTING + r" $$h(y_T) - h(u) \le \frac{4\alpha D_w(x_0, u)}{T^2}.$$",
    given=huber_problems(),
    hypotheses=_SMOOTH_ON_A_BOX,
    reading="""The appendix announces a guarantee and then gives none, so the rate is reconstructed
    from the proof of Lemma 24. The listing uses η₀ but does not set it; we take 1/(2α). Where
    our copy has x_t in the two steps, we read x_{t+1}.""",
    method="Exact iterates, on sums of Huber functions of up to three variables.",
    edges=(HINGE,),
    foil=Foil("both steps with the gradient at x_t", stale=True),
    lapses=(
        Lapse(
            r"""In our copy the listing computes $x_{t+1}$ and then takes both steps with the
            gradient at $x_t$. On a Huber function that method misses the rate that we reconstruct,
            although a larger constant might serve.""",
            r"Take the gradient at $x_{t+1}$. That is linear coupling, which has the rate.",
            cause=causes.STALE_GRADIENT,
        ),
    ),
    cost=2,
)
def algorithm4(
    h: Huber, p: Norm, alpha: Real, x_0: Vector, u: Vector, T: int, stale: bool = False
) -> Conclusions:
    gap = _gaps(h, p, alpha, x_0, u, T, stale)[T]
    yield gap <= 4 * alpha * squared_norm(minus(u, x_0), "2") / T**2


def _sharper_rate(
    h: Huber, p: Norm, alpha: Real, x_0: Vector, u: Vector, T: int, C: Real | int = 4
) -> Conclusions:
    gaps, D_w = _gaps(h, p, alpha, x_0, u, T), squared_norm(minus(u, x_0), "2")
    for t in range(1, T + 1):
        yield f"ℓ{p}", gaps[t] <= C * alpha * D_w / (t * (t + 1)), f"T = {t}"


sharper_rate = algorithm4.repaired(
    title="Remark: the rate holds with T(T + 1) for T²",
    statement=_SETTING + r" $$h(y_T) - h(u) \le \frac{4\alpha D_w(x_0, u)}{T(T + 1)}.$$",
    conclusions=_sharper_rate,
    edges=(HINGE, hinge("1/2000", 140)),
    foil=Foil("3.8 for 4", C=R("3.8")),
)
