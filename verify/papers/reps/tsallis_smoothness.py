"""Lemmas 20 and 23: the Tsallis regulariser is strongly convex, and its dual is smooth."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, dot, maximum, minimum
from verify.arithmetic.strategies import distributions, magnitudes
from verify.claims import About, Conclusions, Foil, Instance, claim
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.papers.reps.assumptions import ASSUMPTION_2, actions
from verify.papers.reps.conjugate_pairs import SMOOTH
from verify.papers.reps.norms import minus, squared
from verify.papers.reps.smoothness import dual_pairs, swap
from verify.papers.reps.tsallis_constants import PARAMETERS, parameters, with_alpha
from verify.solvers.reps import Tsallis, Vector, dual, gradient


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
    yield bregman >= factor * alpha / (2 * eta) * squared(d, "2")


def _remainder(M: MDP, F: Tsallis, u: Vector, w: Vector) -> Real:
    return dual(M, F, u) - dual(M, F, w) - dot(gradient(M, F, w), minus(u, w))


_DUAL_PAIRS = About("M", mdps(), lambda M: with_alpha(dual_pairs(M)))
_SWAPS = tuple({**swap("0.9999", "1/1000"), "alpha": Fraction(a)} for a in ("2", "1.1"))


@claim(
    "reps.lemma23",
    title="The Tsallis dual is smooth",
    statement=r"""For $1 < \alpha \le 2$ and $q > 0$, the Tsallis dual $J_D$ is
    $\eta|S||A|/\alpha$-smooth in $\ell_2$.""",
    given=_DUAL_PAIRS,
    hypotheses={**PARAMETERS, **ASSUMPTION_2},
    edges=_SWAPS,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=SMOOTH,
    uses=("reps.lemma2", "reps.lemma20", "reps.matrix_e", "reps.tsallis_conjugate"),
    cost=2,
)
def lemma23(
    M: MDP, eta: Real, alpha: Real, u: Vector, w: Vector, factor: Real | int = 1
) -> Conclusions:
    L = factor * eta * M.S * actions(M) / alpha
    yield _remainder(M, Tsallis(eta, alpha), u, w) <= L / 2 * squared(minus(u, w), "2")


@claim(
    "reps.tsallis_curvature",
    title="The curvature of the Tsallis dual does not grow with the MDP",
    statement=r"""For $1 < \alpha \le 2$ and $q > 0$, with $d = u - w$, $$\begin{aligned} &J_D(u) -
    J_D(w) - \langle \nabla J_D(w), d\rangle \\ &\quad\le \frac{(1 + \gamma)^2\eta}{8\alpha}\,(\max
    d - \min d)^2. \end{aligned}$$ So $J_D$ is $(1 + \gamma)^2\eta/\alpha$-smooth in $\ell_\infty$,
    and half that in $\ell_2$.""",
    given=_DUAL_PAIRS,
    hypotheses={**PARAMETERS, **ASSUMPTION_2},
    edges=_SWAPS,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    citation="Not in the paper: it mends the proofs of Lemma 23, Corollary 7 and Theorem 5",
    uses=("reps.lemma1", "reps.tsallis_conjugate"),
    cost=2,
)
def curvature(
    M: MDP, eta: Real, alpha: Real, u: Vector, w: Vector, factor: Real | int = 1
) -> Conclusions:
    span = maximum(minus(u, w)) - minimum(minus(u, w))
    bound = factor * (1 + M.gamma) ** 2 * eta / (8 * alpha) * span**2
    yield _remainder(M, Tsallis(eta, alpha), u, w) <= bound
