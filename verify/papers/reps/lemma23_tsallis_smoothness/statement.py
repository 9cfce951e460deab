"""The statement of Lemma 23."""

from fractions import Fraction

from verify.arithmetic import R, Real, dot, minus, squared_norm
from verify.claims import About, Conclusions, Foil, claim
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.papers.reps.assumptions import ASSUMPTION_2, actions
from verify.papers.reps.instances.conjugate_pairs import SMOOTH
from verify.papers.reps.lemma03_dual_smoothness.statement import dual_pairs, swap
from verify.papers.reps.tsallis_constants import PARAMETERS, with_alpha
from verify.solvers.reps import Tsallis, Vector, dual, gradient


def tangent_remainder(M: MDP, F: Tsallis, u: Vector, w: Vector) -> Real:
    return dual(M, F, u) - dual(M, F, w) - dot(gradient(M, F, w), minus(u, w))


DUAL_PAIRS = About("M", mdps(), lambda M: with_alpha(dual_pairs(M)))
SWAPS = tuple({**swap("0.9999", "1/1000"), "alpha": Fraction(a)} for a in ("2", "1.1"))


@claim(
    "reps.lemma23",
    title="The Tsallis dual is smooth",
    statement=r"""For $1 < \alpha \le 2$ and $q > 0$, the Tsallis dual $J_D$ is
    $\eta|S||A|/\alpha$-smooth in $\ell_2$.""",
    given=DUAL_PAIRS,
    hypotheses={**PARAMETERS, **ASSUMPTION_2},
    edges=SWAPS,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=SMOOTH,
    uses=("reps.lemma2", "reps.lemma20", "reps.matrix_e", "reps.tsallis_conjugate"),
    cost=2,
)
def lemma23(
    M: MDP, eta: Real, alpha: Real, u: Vector, w: Vector, factor: Real | int = 1
) -> Conclusions:
    L = factor * eta * M.S * actions(M) / alpha
    yield tangent_remainder(M, Tsallis(eta, alpha), u, w) <= L / 2 * squared_norm(minus(u, w), "2")
