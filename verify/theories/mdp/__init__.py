"""Finite discounted MDPs. ``from verify.theories.mdp import *`` gives them, with the language."""

from verify.theories.mdp.foundation import second, under
from verify.theories.mdp.natural import *
from verify.theories.mdp.settings import discounted, unit_rewards, unit_values
from verify.theories.mdp.simulation import *

__all__ = [
    "EACH_PAIR", "EACH_STATE", "FINITE_MDP", "MOVES", "PAIRS", "STATES", "A", "Cause", "Derivation",
    "Erratum", "Foil", "Formula", "J", "Kind", "Lapse", "N", "P", "Proposition", "Q", "Q_star", "R",
    "Real", "S", "Setting", "Space", "Stating", "T", "T_pi", "Term", "V", "V_star", "Vector", "a",
    "abbreviation", "action", "actions", "after", "after_at_most", "after_within", "ahead",
    "ahead_monotone", "ahead_within_norm", "all_of", "any_of", "argmax", "assume", "backup",
    "backup_at_most", "bellman", "bellman_optimality", "bellman_residual", "best_action",
    "best_action_is_best", "between", "cases", "ceil", "chain", "cited", "constant", "contraction",
    "contraction_to_optimum", "d", "define", "discounted", "dot", "entries", "entries_within_norm",
    "exists", "exp", "expected", "expected_within", "family", "first", "floor", "flow",
    "flow_unique", "for_all_actions", "forall", "gamma", "gradient", "gradient_exists", "greatest",
    "greedy", "greedy_attains", "greedy_is_optimal", "greedy_is_policy", "greedy_takes_best",
    "has_value", "i", "iff", "implies", "inflow", "inflow_within_norm", "integer", "integers",
    "is_action", "is_kernel", "is_pair", "is_policy", "is_state", "kernels_are_distributions",
    "lemma", "log", "log_partition_convex", "log_partition_monotone", "log_partition_range",
    "marginal", "marginal_at_least", "mass_kept", "maximum", "maximum_principle", "mean",
    "mean_advantage", "mean_at_most", "mean_monotone", "mean_within_norm", "minimum", "monotone",
    "moves", "moves_are_distributions", "moves_are_numbered", "mu", "natural_pg",
    "natural_pg_improves", "natural_pg_rate", "natural_pg_step", "norm", "occupancy",
    "occupancy_is_distribution", "one_step", "optimal", "optimal_simulation", "optimality_gap",
    "optimum_at_least", "optimum_at_most", "optimum_exists", "optimum_near", "optimum_unique",
    "over_actions", "over_pairs", "over_states", "own_means", "pair", "pair_flow",
    "pair_flow_unique", "pair_vector", "parameters", "partial_derivative", "partition",
    "performance_difference", "pi_star", "policies_are_distributions", "policy",
    "policy_contraction", "policy_gradient", "policy_improvement", "policy_iteration",
    "policy_iteration_exists", "policy_monotone", "policy_of", "policy_of_a_table", "prev", "proof",
    "pushed", "r", "reached", "real", "reals", "recursion", "s", "s2", "second", "sequence",
    "simulation", "softmax", "softmax_expansion", "softmax_is", "softmax_is_policy", "softmax_pg",
    "softmax_tilts", "softmax_uniform", "some_pair", "sqrt", "state", "state_sequence",
    "state_vector", "step", "sum_by_policy", "sum_by_states", "sum_over_a_state", "supremum",
    "theorem", "total", "transitions", "transitions_of", "transposed", "under", "unit",
    "unit_rewards", "unit_values", "value", "value_at_least", "value_at_most", "value_between",
    "value_by_visitation", "value_exists", "value_first_order", "value_gap", "value_iteration",
    "value_iteration_converges", "value_iteration_exists", "value_near", "value_unique", "vector",
    "visitation", "visitation_at_least", "visitation_exists", "visitation_sums_to_one",
    "visitation_weighs", "visitation_within", "zeros",
]  # fmt: skip
