"""The counterexamples again, from the printed text and with none of this package's solvers.

``verify report --scripts`` copies a function, and what it calls, into a script for the authors.
It takes the symbols of the stored witness, and returns the line that fails between the names of
its sides. ``M`` has the fields of ``HardMDP``.
"""

from typing import Any

from verify.arithmetic.standalone import R, Sides, assume, exp, log, maximum


def named_states(M: Any) -> int:
    """(10): state 0, the primary and adjoint states, two buffers and 2H booster sets."""
    return 1 + (M.H - 2) + M.H + M.n1 + M.n2 + 2 * M.H * M.m


def assume_28(M: Any, eta: R) -> tuple[R, R]:
    """Check (28), with the constants that the sizes give by (11)-(13). Return c_m and c_b1."""
    c_h = M.H * (1 - M.gamma)
    c_b1, c_b2, c_m = (size / ((1 - M.gamma) * M.N) for size in (M.n1, M.n2, M.m))
    assume("the sets of (10) fit into the N states", M.H >= 3, named_states(M) <= M.N)
    assume("0.96 < γ < 1", R("0.96") < M.gamma < 1)
    assume("c_m < 1, c_h < 0.19", 0 < c_m < 1, c_h < R("0.19"))
    assume("η < (1−γ)²/5", 0 < eta < (1 - M.gamma) ** 2 / 5)
    assume("c_b1/c_m ≤ 1/79776", 0 < c_b1 / c_m <= R(1, 79776))
    assume("8 ≤ c_b2/c_m ≤ 15", 8 <= c_b2 / c_m <= 15)
    assume("c_p < 1/2016", 0 < M.c_p < R(1, 2016))
    return c_m, c_b1


def eq10(M: Any, eta: R) -> Sides:
    assume_28(M, eta)
    return "the number of states that (10) names", R(named_states(M)) == M.N, "|S|"


def theorem2(M: Any, eta: R, s: int) -> Sides:
    c_m, c_b1 = assume_28(M, eta)
    # The constants that the proof gives. Any others fail too, at a larger N.
    C_1 = log(3) / (1 + 17 * c_m / c_b1)
    C_2 = M.c_p**2 * c_m * C_1 / 10**20
    c_1, c_2 = C_1 / C_2, C_2**3
    c_3 = maximum(37 * (6300 * exp(1) / M.c_p) ** 4 / (C_1 * c_m), (450 / C_1) ** 2 / C_2)
    assume("(42): |S| ≥ c_3/(1−γ)⁶", M.N >= c_3 / (1 - M.gamma) ** 6)
    assume("s is a buffer", s in (1, 2))
    # By (18), V(s) = γ^(2s) v, where v = tanh(w/2) and w = θ(s,a1) − θ(s,a0). By (9b) a step adds
    # η γ^(2s) (1 − v²) d(s)/(1−γ) to w, and d(s) ≥ (1−γ)/N. So until V(s) reaches 1/2:
    v = 1 / (2 * M.gamma ** (2 * s))
    least_step = eta * M.gamma ** (2 * s) * (1 - v**2) / M.N
    time = 1 + log((1 + v) / (1 - v)) / least_step
    bound = c_1 * M.N ** R(2, 3) / eta * (c_2 * M.N) ** (R(3, 2) ** (s // 2) / 3)
    return "an upper bound on t_s(0.5)", time >= bound, "the right side of (41)"


SCRIPTS = {"pg.eq10": eq10, "pg.theorem2": theorem2}
