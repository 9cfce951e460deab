"""What a result is stated and proved in: the language, the model, its settings and its facts."""

# ruff: noqa: F401, I001
# fmt: off
from fractions import Fraction
from typing import TYPE_CHECKING
from verify import equal, claim, omits, defines, hard_mdp, expm1
from verify.modelling import Conclusions
from verify.logic.library.elementary import exp_sign, below_log, exp_increases
from verify.papers.pg.model import *
from .. import ranges
from ..instances import binds
from ..instances.generators import with_policy, hard_mdps, leaning, edge, least_root
from ..instances.runs import SAMPLED, states, TIMES, FIXED, GROUP, SLOW
from ..ranges import PRINTED, TIGHTENED
from ..regime import ROUND
from .equations import update, bellman, policy, flow, value, optimality, start, softmax, normaliser
from .causes import *
from .constants import UNIT, high, ladder, shallow, signs, sizes, thresholds
from .crossings import crossing, below_optimum
from .iterates import centred, monotone, odds, order, positive, rescaled, short_move, uniform
from .policies import (
    RANK, SUCCESSORS, advantages, at_most_one, averaged, bounded, every_action,
    gradient_sign, gradients, visited,
)
from .readings import KEY_STATES, ANY_STEP, BOUNDED, ALIKE
from .settings import stronger, RUN, POLICY_8, POLICY, ITERATED, ASCENT, RUN_8, FLOW, the_run
from .under_28 import PRIMARY, RUN_28, POLICY_28, ASCENT_28
from .under_28 import depth, small_unit, times_come, up_to_half, within_28

if not TYPE_CHECKING:  # a type checker follows the imports, and would misread this
    __all__ = ["binds", "ranges"]
    __all__ += [k for k, x in vars().items() if k[0] != "_" and type(x) is not type(ranges)]
