"""The words of the engine in which the paper is written, gathered for one import."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify import (
    MDP,
    About,
    Measured,
    claim,
    defines,
    distributions,
    equal,
    magnitudes,
    omits,
    rationals,
    vectors,
)
from verify.arithmetic import Number
from verify.claims import Conclusions, Hypotheses, Instance
from verify.logic import *
from verify.logic.library.elementary import log_increases, log_of_product, log_tangent
from verify.logic.library.entropy import pinsker
from verify.logic.library.inequalities import hoelder
from verify.logic.library.maxima import greatest_at_most
from verify.logic.library.powers import (
    bend,
    multiplied,
    power_bends,
    power_of_product,
    power_rises,
    power_sign,
    product_rises,
    root_undone,
)
from verify.logic.library.sums import (
    at_least_a_term,
    exchange,
    positive_sum,
    single_term,
    sum_of_constant,
    telescoping,
)
from verify.logic.statements import Assumption
from verify.mdp import Table
from verify.mdp.model import dense

from .. import causes

__all__ = [
    "MDP", "About", "Any", "Assumption", "Conclusions", "Derivation", "Erratum", "Foil", "Formula",
    "Fraction", "Hypotheses", "Instance", "Lapse", "Measured", "Number", "Proposition", "R", "Real",
    "Setting", "Stating", "Table", "Term", "assume", "at_least_a_term", "bend", "between", "cases",
    "causes", "ceil", "chain", "claim", "constant", "define", "defines", "dense", "distributions",
    "entries", "equal", "exchange", "exists", "exp", "family", "floor", "forall", "greatest",
    "greatest_at_most", "has_value", "hoelder", "iff", "implies", "integer", "integers", "lemma",
    "log", "log_increases", "log_of_product", "log_tangent", "magnitudes", "maximum", "minimum",
    "multiplied", "omits", "pinsker", "positive_sum", "power_bends", "power_of_product",
    "power_rises", "power_sign", "prev", "product_rises", "proof", "rationals", "real", "reals",
    "recursion", "root_undone", "sequence", "single_term", "sqrt", "st", "step", "sum_of_constant",
    "telescoping", "theorem", "total", "vector", "vectors",
]  # fmt: skip
