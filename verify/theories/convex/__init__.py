"""Convex analysis in ℝⁿ. ``from verify.theories.convex import *`` gives it, with the language."""

from verify.logic import *
from verify.logic.vectors import dot, norm
from verify.theories.convex.conjugates import (
    conjugate_smooth,
    maximiser_lipschitz,
    quadratic_growth,
)
from verify.theories.convex.descent import (
    convex_step_descends,
    gap_at_most,
    minimiser_is_stationary,
    projected_step,
    step_descends,
    step_nears_minimiser,
)
from verify.theories.convex.functions import (
    average,
    below_chords,
    cocoercive,
    gradient_dominates,
    gradient_lipschitz,
    gradient_monotone,
    jensen,
    near_minimiser,
    small_gap_small_gradient,
    steepest_step,
    steepest_step_descends,
    strongly_convex_is_convex,
)
from verify.theories.convex.information import (
    entropy_range,
    kl_at_most_chi_squared,
    kl_to_itself,
    kl_to_softmax,
    logsumexp_above_mean,
    logsumexp_hoeffding,
    logsumexp_near_maximum,
    logsumexp_of_constant,
    logsumexp_smooth,
    logsumexp_tangent,
    logsumexp_variational,
    pinsker,
    softmax_is_distribution,
)
from verify.theories.convex.norms import (
    cauchy_schwarz,
    dual_bounds,
    entries_within_sup,
    hoelder,
    l1_is_norm,
    l2_is_norm,
    norm_scales,
    norms_compared,
    squared_vanishes,
    sup_at_most,
    sup_is_norm,
    triangle,
    young,
)
from verify.theories.convex.parabolas import first_order, top_of_parabola
from verify.theories.convex.projections import (
    ball_obtuse,
    ball_projection,
    box_obtuse,
    box_projection,
    obtuse_pythagoras,
    projection_nears,
    projection_nonexpansive,
    projection_obtuse,
)
from verify.theories.convex.properties import (
    above_tangent,
    attains_conjugate,
    bounded_gradient,
    convex,
    convex_set,
    has_projection,
    is_norm,
    minimises,
    payoff,
    smooth,
    strongly_convex,
)
from verify.theories.convex.runs import gradient_descent
from verify.theories.convex.signs import euclidean, norm_signs, partition_positive
from verify.theories.convex.symbols import (
    Function,
    KnownFunction,
    KnownNorm,
    KnownRegion,
    Norm,
    Region,
    any_norm,
    ball,
    box,
    everywhere,
    function,
    lp,
    region,
)
from verify.theories.convex.vectors import (
    COORDINATES,
    distribution,
    entropy,
    in_simplex,
    kl,
    logsumexp,
    mass,
    n,
    onto_ball,
    onto_box,
    point,
    point_sequence,
    softmax,
    squared,
)

# Written out, since a type checker reads no other form.
__all__ = [
    "COORDINATES", "Cause", "Derivation", "Erratum", "Foil", "Formula", "Function", "Kind",
    "KnownFunction", "KnownNorm", "KnownRegion", "Lapse", "Norm", "Proposition", "R", "Real",
    "Region", "Setting", "Space", "Stating", "Term", "Vector", "above_tangent", "all_of",
    "any_norm", "any_of", "argmax", "assume", "attains_conjugate", "average", "ball", "ball_obtuse",
    "ball_projection", "below_chords", "between", "bounded_gradient", "box", "box_obtuse",
    "box_projection", "cases", "cauchy_schwarz", "ceil", "chain", "cited", "cocoercive",
    "conjugate_smooth", "constant", "convex", "convex_set", "convex_step_descends", "define",
    "distribution", "dot", "dual_bounds", "entries", "entries_within_sup", "entropy",
    "entropy_range", "euclidean", "everywhere", "exists", "exp", "family", "first", "first_order",
    "floor", "forall", "function", "gap_at_most", "gradient_descent", "gradient_dominates",
    "gradient_lipschitz", "gradient_monotone", "greatest", "has_projection", "has_value", "hoelder",
    "iff", "implies", "in_simplex", "integer", "integers", "is_norm", "jensen", "kl",
    "kl_at_most_chi_squared", "kl_to_itself", "kl_to_softmax", "l1_is_norm", "l2_is_norm", "lemma",
    "log", "logsumexp", "logsumexp_above_mean", "logsumexp_hoeffding", "logsumexp_near_maximum",
    "logsumexp_of_constant", "logsumexp_smooth", "logsumexp_tangent", "logsumexp_variational", "lp",
    "mass", "maximiser_lipschitz", "maximum", "minimiser_is_stationary", "minimises", "minimum",
    "n", "near_minimiser", "norm", "norm_scales", "norm_signs", "norms_compared",
    "obtuse_pythagoras", "onto_ball", "onto_box", "partition_positive", "payoff", "pinsker",
    "point", "point_sequence", "prev", "projected_step", "projection_nears",
    "projection_nonexpansive", "projection_obtuse", "proof", "quadratic_growth", "reached", "real",
    "reals", "recursion", "region", "sequence", "small_gap_small_gradient", "smooth", "softmax",
    "softmax_is_distribution", "sqrt", "squared", "squared_vanishes", "steepest_step",
    "steepest_step_descends", "step", "step_descends", "step_nears_minimiser", "strongly_convex",
    "strongly_convex_is_convex", "sup_at_most", "sup_is_norm", "supremum", "theorem",
    "top_of_parabola", "total", "triangle", "vector", "young",
]  # fmt: skip
