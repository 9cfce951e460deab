"""The statement of Lemma 3."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.arithmetic.formula import Formula
from verify.claims import About, Erratum, Foil, Instance
from verify.claims.theorems import theorem
from verify.logic import Stating
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import etas
from verify.papers.reps.instances.conjugate_pairs import SMOOTH, two_points
from verify.papers.reps.model.hypotheses import DEFINED
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import J_D, S, eta, gamma, gradient, inner, l1, sup, u, w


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


def remainder(u: Any, w: Any) -> Formula:
    """How far J_D at u lies above its tangent at w."""
    return J_D(u) - J_D(w) - inner(gradient(w), u - w)


def _smooth(alpha: Any) -> Stating:
    yield from DEFINED
    yield "quadratic bound", remainder(u, w) <= alpha / 2 * sup(u - w) ** 2
    yield "Lipschitz gradient", l1(gradient(u) - gradient(w)) <= alpha * sup(u - w)


@theorem(
    "reps.lemma3",
    title="The REPS dual is smooth",
    setting=KL_REPS,
    given=About("M", mdps(), dual_pairs),
    reading=f"""{SMOOTH} For a convex function that is the same as a Lipschitz gradient, measured in
    the dual norm ℓ1, as Lemmas 2, 11 and 19 measure it. Both forms are checked. With the gradient
    too measured in ℓ∞ the printed constant would hold, but would not serve those lemmas.""",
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
def lemma3() -> Stating:
    yield from _smooth((S + 1) * eta)


def _sharp(factor: Real | int = 1) -> Stating:
    yield from _smooth(factor * (1 + gamma) ** 2 * eta)


lemma3_repaired = lemma3.repaired(
    _sharp,
    edges=(swap("9/10", "1/10"), swap("0.999", "1/1000")),
    foil=Foil("0.999 times the constant", factor=R("0.999")),
)
