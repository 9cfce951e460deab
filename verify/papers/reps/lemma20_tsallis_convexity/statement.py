"""The statement of Lemma 20."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, dot, minus, squared_norm
from verify.arithmetic.strategies import distributions, magnitudes
from verify.claims import Conclusions, Foil, Instance, claim
from verify.papers.reps.tsallis_constants import PARAMETERS, parameters
from verify.solvers.reps import Tsallis, Vector


@st.composite
def two_distributions(draw: st.DrawFn) -> Instance:
    """η, α, q, and distributions x and y that may be near each other."""
    n, step = draw(st.integers(2, 4)), draw(magnitudes(-6, 0))
    q, x, far = draw(distributions(n, positive=True)), *(draw(distributions(n)) for _ in "xy")
    y = tuple(a + step * (b - a) for a, b in zip(x, far))
    return {**draw(parameters()), "q": q, "x": x, "y": y}


_HALF, _VERTEX = (Fraction(1, 2),) * 2, (Fraction(1), Fraction(0))


@claim(
    "reps.lemma20",
    title="The Tsallis regulariser is strongly convex",
    statement=r"""For $1 < \alpha \le 2$, $F = D_\alpha(\cdot\|q)/\eta$ is $\alpha/\eta$-strongly
    convex in $\ell_2$: for distributions $x$ and $y$, $$F(y) - F(x) - \langle \nabla F(x), y -
    x\rangle \ge \frac{\alpha}{2\eta}\|y - x\|_2^2.$$""",
    given=two_distributions(),
    hypotheses={**PARAMETERS, "q > 0": lambda q: [q_i > 0 for q_i in q]},
    edges=({"eta": Fraction(1), "alpha": Fraction(2), "q": _HALF, "x": _HALF, "y": _VERTEX},),
    foil=Foil("2.001 α/η for α/η", factor=R("2.001")),
    method="Where x ≠ y, no instance can pass the ratio 1/2: on distributions the modulus is 2α/η.",
)
def lemma20(
    eta: Real, alpha: Real, q: Vector, x: Vector, y: Vector, factor: Real | int = 1
) -> Conclusions:
    F, d = Tsallis(eta, alpha), minus(y, x)
    bregman = F.value(y, q) - F.value(x, q) - dot(F.slope(x, q), d)
    yield bregman >= factor * alpha / (2 * eta) * squared_norm(d, "2")
