"""What a result is stated and proved in: the language, the model, its settings and its facts."""

# ruff: noqa: I001, RUF022
# fmt: off
from fractions import Fraction
from typing import Any
from verify import equal, claim, omits, defines
from verify.arithmetic import expm1
from verify.claims import Conclusions
from verify.logic import *
from verify.logic.library.elementary import exp_sign, below_log, exp_increases
from verify.papers.pg.model import *
from .. import ranges
from ..instances.generators import with_policy, hard_mdps, leaning, hard_mdp
from ..instances.runs import SAMPLED, states, TIMES, FIXED, GROUP
from ..ranges import PRINTED, TIGHTENED
from ..regime import ROUND
from .equations import update, bellman, policy, flow, value, optimality, start, softmax
from .causes import (
    BUFFER_WAIT, DEPTH, EQUALS_SIGN, EXPONENT_41, FACTOR_140, FACTOR_220, LAST_STEP, LEAST_SIZE,
    NO_SIZE, OPTIMUM_IN_LEMMA_8, PARTITION, RANGE_54, REFERENCE_CONSTANT, STEP_SIZE, TERM_114,
    TIME_INDEX, UNSTATED_35,
)
from .constants import (
    UNIT, depth, high, ladder, shallow, signs, sizes, small_unit, thresholds, within_28,
)
from .crossings import crossing, up_to_half, below_optimum, times_come
from .iterates import (
    centred, monotone, normaliser, odds, order, positive, rescaled, short_move, uniform,
)
from .policies import (
    RANK, SUCCESSORS, adjoint_value, advantages, at_most_one, averaged, bounded, every_action,
    gradient_sign, gradients, visited,
)
from .readings import KEY_STATES, ANY_STEP, BOUNDED, ALIKE
from .settings import stronger, RUN, POLICY_8, POLICY, ITERATED, ASCENT, RUN_8, FLOW
from .under_28 import PRIMARY, RUN_28, POLICY_28, ASCENT_28

__all__ = [
    "A", "ACTIONS", "ALIKE", "ANY", "ANY_STEP", "ASCENT", "ASCENT_28", "Any", "BOUNDED",
    "BUFFER_WAIT", "Conclusions", "D", "DEPTH", "Derivation", "EQ28", "EQ28_TIGHT", "EQUALS_SIGN",
    "EXPONENT_41", "Erratum", "FACTOR_140", "FACTOR_220", "FIXED", "FLOW", "FORWARD", "Foil",
    "Formula", "Fraction", "GROUP", "H", "HALF", "ITERATED", "KEY_STATES", "LAST_STEP",
    "LEAST_SIZE", "Lapse", "N", "NO_SIZE", "NO_ZEROS", "OPTIMUM_IN_LEMMA_8", "PARTITION", "POLICY",
    "POLICY_28", "POLICY_8", "PRIMARY", "PRINTED", "Proposition", "Q", "Q_star", "R", "RANGE_54",
    "RANK", "REFERENCE_CONSTANT", "ROUND", "RUN", "RUN_28", "RUN_8", "Real", "SAMPLED",
    "SHORT_CHAIN", "SMALL_ETA", "STEP_SIZE", "SUCCESSORS", "Setting", "Stating", "T", "TERM_114",
    "TIGHTENED", "TIMES", "TIME_INDEX", "UNIT", "UNSTATED_35", "V", "V_star", "WELL_FORMED", "Z",
    "a", "a0", "a1", "a2", "adjoint_value", "advantages", "all_of", "any_of", "assume",
    "at_most_one", "averaged", "b", "bar", "bellman", "below_log", "below_optimum", "between",
    "beyond_3", "c_b1", "c_b2", "c_h", "c_m", "c_p", "bounded", "cases", "ceil", "centred", "chain",
    "claim", "crossing", "d", "define", "defines", "depth", "eq143", "eq143_with_margin", "eq35a",
    "eq37", "equal", "eta", "every_action", "exists", "exp", "exp_increases", "exp_sign", "expm1",
    "finish", "finish_bar", "first", "floor", "Term", "flow", "forall", "gamma", "gradient",
    "gradient_sign", "gradients", "greatest", "handover", "hard_mdp", "hard_mdps",
    "has_two_actions", "has_value", "high", "iff", "implies", "integer", "integers", "is_action",
    "is_key", "is_primary", "k", "kappa", "ladder", "leaning", "lemma", "level", "log",
    "longest_step", "m", "many_boosters", "maximum", "minimum", "monotone", "n1", "n2",
    "normaliser", "odds", "omits", "optimality", "order", "over_actions", "p_", "pi", "pi_hat",
    "policy", "positive", "prev", "proof", "r", "ranges", "reached", "real", "reals", "rescaled",
    "s", "sequence", "shallow", "short_chain", "short_move", "signs", "sizes", "small_unit",
    "softmax", "some_ref", "sqrt", "start", "states", "step", "stronger", "t", "t_prime", "t_ref",
    "t_tran", "tau", "theorem", "theta", "theta_max", "thresholds", "time", "times_come", "total",
    "u", "uniform", "up_to_half", "update", "value", "visited", "w", "with_policy", "within_28",
]
