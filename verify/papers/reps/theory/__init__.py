"""The theory in which the paper is stated. ``from verify.papers.reps.theory import *`` opens it."""

from ..instances.mdps import *
from . import duals, facts, kl_facts, model, tsallis_facts
from .facts import PAIRS, STATES
from .objectives import *
from .settings import head, measure, regularised, table, with_kl
from .standing import *
from .tsallis import ALPHA, POSED, SCALARS, STANDARD, marginal_cost, tsallis_smoothness

__all__ = [
    "A1", "A2", "A3", "ALPHA", "ANY_MDP", "DEFINED", "ETA", "J_D", "J_L", "J_P", "KL_REPS",
    "MAIN_TEXT", "MDP", "PAIRS", "POSED", "RANGE", "RECONSTRUCTED", "REGULAR", "SCALARS",
    "SEVERAL_STATES", "SMOOTH", "STANDARD", "STANDING", "STATES", "TSALLIS", "A", "About", "Any",
    "Conclusions", "Derivation", "Erratum", "F", "Foil", "Formula", "Fraction", "Instance", "Lapse",
    "N", "Number", "P", "Proposition", "R", "Real", "S", "Setting", "Stating", "Table", "Z",
    "actions", "ahead", "alpha", "alphas", "any_pi", "assume", "at_least_a_term", "at_start",
    "beta", "between", "candidate", "cases", "causes", "ceil", "chain", "constant", "cost",
    "define", "defines", "dense", "distributions", "dual_points", "dual_radius", "duals", "entries",
    "epsilon", "equal", "eta", "etas", "exists", "exp", "facts", "family", "finite_mdp",
    "first_pair", "follows", "forall", "gamma", "gradient", "greatest", "has_value", "head",
    "hoelder", "i", "implies", "induced", "inflow", "inner", "integer", "integers", "is_balanced",
    "is_distribution", "is_mass", "is_pair", "is_policy", "is_state", "j", "kl", "kl_dual",
    "kl_facts", "kl_regular", "l1", "lam", "least_q", "lemma", "log", "log_increases",
    "log_of_product", "log_tangent", "loss", "magnitudes", "marginal", "marginal_cost",
    "max_over_pairs", "max_over_states", "maximum", "mdp", "mdps", "measure", "minimiser",
    "minimum", "model", "mu", "multiplied", "multiplier", "named", "omits", "optimum",
    "over_actions", "over_pairs", "over_states", "parameters", "pi", "pi_best", "pi_eta", "pinsker",
    "policies", "policy_backup", "policy_mean", "policy_of", "positive_sum", "poured", "power",
    "power_of_product", "power_sign", "prev", "product_rises", "proof", "q", "r", "rationals",
    "real", "reals", "recursion", "regular_mdps", "regularised", "remainder", "residual", "reward",
    "rho", "s", "s2", "scaled", "sequence", "single_term", "sqrt", "squared", "st", "state", "step",
    "sup", "table", "telescoping", "theorem", "tilt", "total", "tsallis_dual", "tsallis_facts",
    "tsallis_regular", "tsallis_smoothness", "u", "v", "v_star", "value", "vector", "vectors",
    "visitation", "w", "with_alpha", "with_kl", "with_more", "x_star", "xi",
]  # fmt: skip
