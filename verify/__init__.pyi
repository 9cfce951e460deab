# The public interface. book/manual/api.md documents each name.

from .arithmetic import (
    InputError,
    Number,
    R,
    Real,
    Undecided,
    binomial_tail,
    ceil,
    chain,
    derivative,
    dot,
    entropy,
    equal,
    exp,
    expm1,
    flat,
    floor,
    gradient,
    hessian,
    kl,
    log,
    logsumexp,
    maximum,
    minimum,
    minus,
    norm,
    plus,
    precision,
    scaled,
    softmax,
    sqrt,
    squared_norm,
    total_variation,
)
from .arithmetic.linear import linear_solve
from .arithmetic.probability import exit_probability, simulated
from .arithmetic.strategies import distributions, magnitudes, rationals, vectors
from .claims import (
    About,
    Budget,
    Cause,
    Claim,
    Erratum,
    Foil,
    Lapse,
    Measured,
    Paper,
    Result,
    claim,
    defines,
    omits,
)
from .claims.proving.identities import symbolically
from .claims.proving.steps import by_steps, sharp_constant, step
from .claims.settings import Setting
from .claims.slack import Empty
from .claims.theorems import Theorem, axiom, theorem
from .logic.abbreviations import abbreviation
from .logic.kernel.scalar import Range, integers, reals
from .mdp import MDP, Evaluation, HardMDP
from .mdp.arrays import make_mdp
from .mdp.companions import nearby, state_vectors, tables
from .mdp.files import read_mdp
from .mdp.generators import logits, mdps, policies
from .mdp.hard import hard_mdp
from .mdp.model import uniform_policy
from .search.drawn import drawn
from .search.sharpening import Sharpness, sharpen
from .solvers.crossings.by_state import crossing_times
from .solvers.horizons import finite_horizon, gain_and_bias
from .solvers.optimal import least_visitation, optimal
from .solvers.policy_gradient import natural_pg, softmax_pg
from .solvers.soft import soft_backup, soft_evaluate, soft_optimal
from .solvers.solution import Solution, solve
from .sources import check

__all__ = [
    "MDP",
    "About",
    "Budget",
    "Cause",
    "Claim",
    "Empty",
    "Erratum",
    "Evaluation",
    "Foil",
    "HardMDP",
    "InputError",
    "Lapse",
    "Measured",
    "Number",
    "Paper",
    "R",
    "Range",
    "Real",
    "Result",
    "Setting",
    "Sharpness",
    "Solution",
    "Theorem",
    "Undecided",
    "abbreviation",
    "axiom",
    "binomial_tail",
    "by_steps",
    "ceil",
    "chain",
    "check",
    "claim",
    "crossing_times",
    "defines",
    "derivative",
    "distributions",
    "dot",
    "drawn",
    "entropy",
    "equal",
    "exit_probability",
    "exp",
    "expm1",
    "finite_horizon",
    "flat",
    "floor",
    "gain_and_bias",
    "gradient",
    "hard_mdp",
    "hessian",
    "integers",
    "kl",
    "least_visitation",
    "linear_solve",
    "log",
    "logits",
    "logsumexp",
    "magnitudes",
    "make_mdp",
    "maximum",
    "mdps",
    "minimum",
    "minus",
    "natural_pg",
    "nearby",
    "norm",
    "omits",
    "optimal",
    "plus",
    "policies",
    "precision",
    "rationals",
    "read_mdp",
    "reals",
    "scaled",
    "sharp_constant",
    "sharpen",
    "simulated",
    "soft_backup",
    "soft_evaluate",
    "soft_optimal",
    "softmax",
    "softmax_pg",
    "solve",
    "sqrt",
    "squared_norm",
    "state_vectors",
    "step",
    "symbolically",
    "tables",
    "theorem",
    "total_variation",
    "uniform_policy",
    "vectors",
]
