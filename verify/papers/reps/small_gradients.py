"""Lemmas 11 and 12: near its minimum, in value or in place, a smooth function is nearly flat."""

from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, dot, maximum
from verify.arithmetic.strategies import distributions, magnitudes, rationals, vectors
from verify.claims import Conclusions, Foil, Hypotheses, Instance, claim
from verify.papers.reps.conjugate_pairs import SMOOTH
from verify.papers.reps.norms import DUAL, NORMS, Norm, minus, squared
from verify.solvers.reps import KL, Vector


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
    def lipschitz(self) -> bool:
        return bool(self.bend <= 1)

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
    lipschitz = True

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
    if draw(st.integers(0, 2)) == 2:
        h = SoftMaximum(draw(scales), draw(distributions(n, positive=True)))
        x_star = (Fraction(0),) * n
    else:
        bend = draw(zero | rationals(0, 1) | scales)
        h = Wells(draw(vectors(scales, n)), draw(zero | scales), bend, draw(st.sampled_from(NORMS)))
        x_star = draw(vectors(st.sampled_from([h.width, -h.width, Fraction(0)]), n))
    distance = draw(magnitudes(-4, 2))
    x = tuple(a + distance * draw(rationals(-1, 1)) for a in x_star)
    return {"h": h, "x": x, "x_star": x_star}


def on_a_line(x: str) -> Instance:
    """h(x) = x²/2 in one variable, so that α = 1 and x* = 0."""
    h = Wells((Fraction(1),), Fraction(0), Fraction(0), "2")
    return {"h": h, "x": (Fraction(x),), "x_star": (Fraction(0),)}


STATIONARY: Hypotheses = {"∇h(x*) = 0": lambda h, x_star: [g == 0 for g in h.gradient(x_star)]}
_REGULAR: Hypotheses = {
    "x* minimises h, or ∇h is α-Lipschitz": lambda h, x_star: h.lipschitz or h.excess(x_star) == 0
}


@claim(
    "reps.lemma11",
    title="A nearly optimal point has a small gradient",
    statement=r"""Let $h : \mathbb R^d \to \mathbb R$ be $\alpha$-smooth in a norm $\|\cdot\|_*$.
    If $h(x) \le \min h + \epsilon$, then $$\|\nabla h(x)\| \le \sqrt{2\alpha\epsilon}.$$""",
    given=smooth_points(),
    hypotheses={"α > 0": lambda h: h.alpha > 0},
    edges=(on_a_line("1"),),
    foil=Foil("1.999 for 2", C=R("1.999")),
    reading=f"""x is ε-optimal over all of ℝᵈ, and ε is the least that will do. The main text calls
    this Lemma 6. {SMOOTH}""",
    method=f"{FUNCTIONS} The squares of the two sides are compared.",
)
def lemma11(h: Smooth, x: Vector, C: Real | int = 2) -> Conclusions:
    yield type(h).__name__, squared(h.gradient(x), DUAL[h.p]) <= C * h.alpha * h.excess(x)


@claim(
    "reps.lemma12",
    title="A point near the optimum has a small gradient",
    statement=r"""Let $h$ be $\alpha$-smooth in a norm $\|\cdot\|_*$, and $\nabla h(x^\star) = 0$.
    Suppose that $x^\star$ minimises $h$, or that smoothness means a Lipschitz gradient.
    Then $$\|\nabla h(x)\| \le \alpha\|x - x^\star\|_*,$$ which is at most $\alpha D$ wherever
    $\|x - x^\star\|_* \le D$.""",
    given=smooth_points(),
    hypotheses={**STATIONARY, **_REGULAR},
    edges=(on_a_line("1"),),
    foil=Foil("0.999α for α", factor=R("0.999")),
    reading="""The appendix does not define smoothness. The lemma is checked under both usual
    readings: an α-Lipschitz gradient, or a quadratic upper bound. With the second, x* is read as
    the optimum, as it is for a convex h such as J_D. A stationary point is not enough there, as
    h(x) = −αx² shows.""",
    method=f"{FUNCTIONS} The squares of the two sides are compared.",
    uses=("reps.lemma11",),
)
def lemma12(h: Smooth, x: Vector, x_star: Vector, factor: Real | int = 1) -> Conclusions:
    bound = (factor * h.alpha) ** 2 * squared(minus(x, x_star), h.p)
    yield type(h).__name__, squared(h.gradient(x), DUAL[h.p]) <= bound
