"""The words of the engine in which the paper is written, gathered for one import."""

# ruff: noqa: F401
from collections.abc import Callable

from verify import About, defines, dot, equal, minus, omits, squared_norm
from verify.logic import *
from verify.logic.library.elementary import log_increases, log_of_product, log_tangent
from verify.logic.library.entropy import pinsker
from verify.logic.library.inequalities import hoelder
from verify.logic.library.powers import multiplied, power_of_product, power_sign, product_rises
from verify.logic.library.sums import at_least_a_term, positive_sum, single_term, telescoping
from verify.mdp import Table, dense
from verify.modelling import Conclusions, convert
from verify.solvers import reps

from .. import causes
from ..instances.mdps import *

Numbers = reps.Vector
"""A vector of an instance."""


def named(tex: str, opaque: bool = False) -> Callable[[Callable[[], Any]], Any]:
    """Like ``define``, for a constant: the function's name then stands for the term."""
    return lambda body: define(tex, opaque=opaque)(body)()
