"""REPS with exact gradients: Algorithm 4 on the dual J_D, from v = 0.

The gradient step is taken in the norm in which the paper shows J_D to be smooth: ℓ∞ for KL
(Lemma 3) and ℓ2 for Tsallis (Lemma 23).
"""

import math
from collections.abc import Iterator

from verify.arithmetic import Number, maximum
from verify.mdp import MDP
from verify.solvers.accelerated import Geometry, Iterate, accelerated_descent
from verify.solvers.reps.objectives import gradient
from verify.solvers.reps.regularisers import Regulariser, Tsallis


def smoothness(M: MDP, F: Regulariser) -> Number:
    """The paper's constant. For KL it is raised to (1 + γ)²η where (|S| + 1)η is too small."""
    if isinstance(F, Tsallis):
        return F.eta * M.S * max(M.shape) / F.alpha
    return F.eta * maximum((M.gamma + 1) ** 2, M.S + 1)


def descent(
    M: MDP, F: Regulariser, radius: Number | None = None, *, printed: bool = False
) -> Iterator[Iterate]:
    """The iterates on the box ‖v‖∞ ≤ ``radius``, or on all of ℝ^S. The paper's v_t is ``y``."""
    geometry = Geometry(smoothness(M, F), 2 if isinstance(F, Tsallis) else math.inf, radius)
    start = (M.gamma * 0,) * M.S
    return accelerated_descent(lambda v: gradient(M, F, v), start, geometry, printed=printed)
