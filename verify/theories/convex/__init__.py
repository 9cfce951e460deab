"""Convex analysis in ℝⁿ. ``from verify.theories.convex import *`` gives it, with the language."""

from .descent import *
from .information import *

__all__ = [
    "COORDINATES", "Cause", "Derivation", "Erratum", "Foil", "Formula", "Kind", "KnownFunction",
    "Lapse", "Proposition", "R", "Real", "Setting", "Space", "Stating", "Term", "Vector",
    "abbreviation", "above_tangent", "all_of", "any_norm", "any_of", "argmax", "assume",
    "attains_conjugate", "average", "ball", "ball_projection", "below_chords", "between",
    "bounded_gradient", "box", "box_projection", "cases", "cauchy_schwarz", "ceil", "chain",
    "cited", "cocoercive", "conjugate_smooth", "constant", "convex", "convex_set",
    "convex_step_descends", "define", "distribution", "dot", "dual_bounds", "entries", "entropy",
    "euclidean", "everywhere", "exists", "exp", "family", "first", "first_order", "floor", "forall",
    "function", "gap_at_most", "gradient_descent", "greatest", "has_projection", "has_value",
    "hoelder", "iff", "implies", "in_simplex", "integer", "integers", "is_norm", "jensen", "kl",
    "kl_to_itself", "kl_to_softmax", "l1_is_norm", "l2_is_norm", "lemma", "log", "logsumexp",
    "logsumexp_above_mean", "logsumexp_hoeffding", "logsumexp_of_constant", "logsumexp_properties",
    "logsumexp_tangent", "logsumexp_variational", "lp", "mass", "maximiser_lipschitz", "maximum",
    "minimiser_is_stationary", "minimises", "minimum", "n", "norm", "norm_scales", "norm_signs",
    "norms_compared", "onto_ball", "onto_box", "partition", "payoff", "pinsker", "point",
    "point_sequence", "points_of", "prev", "projected_step", "projection_nears",
    "projection_obtuse", "proof", "quadratic_growth", "reached", "real", "reals", "recursion",
    "region", "sequence", "signs_in", "small_gap_small_gradient", "smooth", "softmax",
    "softmax_is_distribution", "sqrt", "squared", "steepest_step", "steepest_step_descends", "step",
    "step_descends", "step_nears_minimiser", "strongly_cocoercive", "strongly_convex",
    "sup_at_most", "sup_is_norm", "supremum", "theorem", "top_of_parabola", "total", "triangle",
    "vector", "young",
]  # fmt: skip
