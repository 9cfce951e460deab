"""The symbols and the standing hypotheses, with the language: all that ``theory`` is stated in."""

# ruff: noqa: I001, RUF022
# fmt: off
from typing import Any
from verify.logic import *
from .hypotheses import (
    B1, C_P, EQ28, EQ28_TIGHT, FORWARD, HALF, HARD_MDP, NO_ZEROS, SHORT_CHAIN, SMALL_ETA,
    WELL_FORMED, beyond_3, eq143, eq143_with_margin, eq35a, eq37, longest_step, many_boosters,
    short_chain,
)
from .symbols import (
    A, ACTIONS, ANY, CONSTANTS, H, N, NOTATION, Q, Q_star, V, V_star, Z, a, a0, a1, a2, b, bar,
    c_b1, c_b2, c_h, c_m, c_p, d, eta, gamma, gradient, has_two_actions, is_action, is_key,
    is_primary, k, kappa, m, n1, n2, over_actions, p_, pi, pi_hat, r, s, t, tau, theta, theta_max,
    u, w,
)
from .times import time, level, T, finish, finish_bar, handover, D, some_ref, t_ref, t_tran, t_prime

__all__ = [
    "A", "ACTIONS", "ANY", "Any", "B1", "CONSTANTS", "C_P", "Cause", "D", "EQ28", "EQ28_TIGHT",
    "FORWARD", "Foil", "Formula", "H", "HALF", "HARD_MDP", "Lapse", "N", "NOTATION", "NO_ZEROS",
    "Proposition", "Q", "Q_star", "R", "Real", "SHORT_CHAIN", "SMALL_ETA", "Setting", "Stating",
    "T", "V", "V_star", "WELL_FORMED", "Z", "a", "a0", "a1", "a2", "all_of", "any_of", "assume",
    "b", "bar", "between", "beyond_3", "c_b1", "c_b2", "c_h", "c_m", "c_p", "cases", "ceil", "d",
    "define", "eq143", "eq143_with_margin", "eq35a", "eq37", "eta", "exists", "exp", "family",
    "finish", "finish_bar", "forall", "gamma", "gradient", "handover", "has_two_actions", "iff",
    "implies", "integer", "is_action", "is_key", "is_primary", "k", "kappa", "level", "log",
    "longest_step", "m", "many_boosters", "maximum", "n1", "n2", "over_actions", "p_", "pi",
    "pi_hat", "proof", "r", "reached", "real", "s", "short_chain", "some_ref", "t", "t_prime",
    "t_ref", "t_tran", "tau", "theta", "theta_max", "time", "total", "u", "w",
]
