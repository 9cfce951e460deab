"""The curvature of the Tsallis dual: our own bound, which mends the proofs from Lemma 23 on."""

from verify.arithmetic import R, Real, maximum, minimum, minus
from verify.claims import Conclusions, Foil, claim
from verify.mdp import MDP
from verify.papers.reps.assumptions import ASSUMPTION_2
from verify.papers.reps.lemma23_tsallis_smoothness.statement import (
    DUAL_PAIRS,
    SWAPS,
    tangent_remainder,
)
from verify.papers.reps.tsallis_constants import PARAMETERS
from verify.solvers.reps import Tsallis, Vector


@claim(
    "reps.tsallis_curvature",
    title="The curvature of the Tsallis dual does not grow with the MDP",
    statement=r"""For $1 < \alpha \le 2$ and $q > 0$, with $d = u - w$, $$\begin{aligned} &J_D(u) -
    J_D(w) - \langle \nabla J_D(w), d\rangle \\ &\quad\le \frac{(1 + \gamma)^2\eta}{8\alpha}\,(\max
    d - \min d)^2. \end{aligned}$$ So $J_D$ is $(1 + \gamma)^2\eta/\alpha$-smooth in $\ell_\infty$,
    and half that in $\ell_2$.""",
    given=DUAL_PAIRS,
    hypotheses={**PARAMETERS, **ASSUMPTION_2},
    edges=SWAPS,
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
    yield tangent_remainder(M, Tsallis(eta, alpha), u, w) <= bound
