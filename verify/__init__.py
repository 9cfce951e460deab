"""A referee that runs. The names here are the public interface; all else may change."""

from verify.arithmetic import (
    InputError,
    R,
    Real,
    chain,
    exp,
    log,
    maximum,
    minimum,
    sqrt,
)
from verify.arithmetic.strategies import rationals
from verify.claims import About, Budget, Claim, Erratum, Foil, Result, check, claim
from verify.mdp import MDP, Evaluation
from verify.mdp.arrays import make_mdp
from verify.mdp.files import read_mdp
from verify.mdp.generators import logits, mdps, policies
from verify.solvers.optimal import optimal
from verify.solvers.policy_gradient import natural_pg, softmax_pg
from verify.solvers.solution import Solution, solve

__all__ = [
    "MDP",
    "About",
    "Budget",
    "Claim",
    "Erratum",
    "Evaluation",
    "Foil",
    "InputError",
    "R",
    "Real",
    "Result",
    "Solution",
    "chain",
    "check",
    "claim",
    "exp",
    "log",
    "logits",
    "make_mdp",
    "maximum",
    "mdps",
    "minimum",
    "natural_pg",
    "optimal",
    "policies",
    "rationals",
    "read_mdp",
    "softmax_pg",
    "solve",
    "sqrt",
]
