"""The statement of Lemma 3."""

from fractions import Fraction
from math import inf

from hypothesis import strategies as st

from verify.arithmetic import R, Real, dot, minus, norm
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTION_2, POSITIVE_ETA, etas
from verify.papers.reps.instances.conjugate_pairs import SMOOTH, two_points
from verify.solvers.reps import KL, Vector, dual, gradient


@st.composite
def dual_pairs(draw: st.DrawFn, M: MDP) -> Instance:
    """η, and two dual vectors on the scale 1/η on which J_D bends, or on the rewards' scale."""
    eta = draw(etas())
    u, w = draw(two_points(M.S, draw(st.sampled_from([1 / eta, Fraction(1)]))))
    return {"eta": eta, "u": u, "w": w}


def swap(gamma: str, step: str) -> Instance:
    """Two unrewarded states that lead to each other. J_D bends most here, along (1, −1)."""
    M = dense(gamma, [[[0, 1]], [[1, 0]]], [[0], [0]])
    x = Fraction(step)
    return {"M": M, "eta": Fraction(1), "u": (x, -x), "w": (Fraction(0), Fraction(0))}


def _smooth(M: MDP, eta: Real, u: Vector, w: Vector, alpha: Real) -> Conclusions:
    F, distance = KL(eta), norm(minus(u, w), inf)
    slope = gradient(M, F, w)
    remainder = dual(M, F, u) - dual(M, F, w) - dot(slope, minus(u, w))
    yield "quadratic bound", remainder <= alpha / 2 * distance**2
    yield "Lipschitz gradient", norm(minus(gradient(M, F, u), slope), 1) <= alpha * distance


@claim(
    "reps.lemma3",
    title="The REPS dual is smooth",
    statement=r"""For $\eta > 0$ and $q > 0$, the dual $J_D$ is $(|S| + 1)\eta$-smooth in the
    $\ell_\infty$ norm.""",
    given=About("M", mdps(), dual_pairs),
    hypotheses={**POSITIVE_ETA, **ASSUMPTION_2},
    reading=f"""{SMOOTH} For a convex function that is the same as a Lipschitz gradient, measured in
    the dual norm ℓ1, as Lemmas 2, 11 and 19 measure it. Both forms are checked. With the gradient
    too measured in ℓ∞ the printed constant would hold, but would not serve those lemmas.""",
    uses=("reps.lemma2", "reps.duality.gradient"),
    erratum=Erratum(
        swap("9/10", "1/10"),
        r"""Let two unrewarded states lead to each other, with $\mu$ and $q$ uniform. Then
        $J_D(x, -x) = (1 + \log\cosh((1 + \gamma)\eta x))/\eta$, whose second derivative at 0 is
        $(1 + \gamma)^2\eta$. That exceeds $(|S| + 1)\eta = 3\eta$ once $\gamma > \sqrt3 - 1$.""",
        r"""Only $|S| = 2$ is affected. The sharp constant $(1 + \gamma)^2\eta$ is below $4\eta$, so
        the printed one is true for $|S| \ge 3$, and for one state $J_D$ is constant. What rests on
        the lemma needs $4\eta$ in place of $3\eta$ when $|S| = 2$.""",
        cause=causes.SQUARED_NORM,
    ),
)
def lemma3(M: MDP, eta: Real, u: Vector, w: Vector) -> Conclusions:
    yield from _smooth(M, eta, u, w, alpha=(M.S + 1) * eta)


def _sharp(M: MDP, eta: Real, u: Vector, w: Vector, factor: Real | int = 1) -> Conclusions:
    yield from _smooth(M, eta, u, w, alpha=factor * (1 + M.gamma) ** 2 * eta)


lemma3_repaired = lemma3.repaired(
    statement=r"""For $\eta > 0$ and $q > 0$, the dual $J_D$ is $(1 + \gamma)^2\eta$-smooth in the
    $\ell_\infty$ norm, whatever $|S|$ is.""",
    conclusions=_sharp,
    edges=(swap("9/10", "1/10"), swap("0.999", "1/1000")),
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    uses=("reps.lemma1", "reps.duality.gradient"),
)
