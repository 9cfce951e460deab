"""The counterexamples again, from the printed text and with none of this package's solvers.

``verify report --scripts`` copies a function, and what it calls, into a script for the authors.
It takes the symbols of the stored witness, and returns the line that fails between the names of
its sides. ``M`` has the fields of ``HardMDP``.
"""

from typing import Any

from verify.arithmetic.standalone import R, Sides, assume, dot, exp, log, maximum, softmax, sqrt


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


def tau(M: Any, s: int) -> R:
    """(14a)."""
    return M.gamma ** R(2 * s, 3) / 2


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


def remark5(M: Any, eta: R) -> Sides:
    assume_28(M, eta)
    # Take s = s' = 2. By (18), V(2) = γ⁴ tanh(w/2), where w = θ(2,a1) − θ(2,a0). By (9b) a step
    # adds at most η/(1−γ) to w, and so at most half of that to V(2). V(2) rises from 0 toward γ⁴.
    assume("V(2) does reach τ_2", tau(M, 2) < M.gamma**4)
    value = tau(M, 2) - eta / (2 * (1 - M.gamma))
    name = "a lower bound on V(2) one step before t₂(τ₂)"
    return name, value < sqrt(M.gamma) * tau(M, 2), "√γ τ₂"


def actions(M: Any, s: int) -> list[tuple[Any, Any, int]]:
    """(16)-(19): for each action its reward, and a probability of going to a state other than 0.

    State -s is the adjoint of s, and states 1 and 2 stand for the buffers.
    """
    if s < 0:
        return [(M.gamma * tau(M, -s), 0, 0), (0, 1, -s)]
    if s <= 2:
        return [(-(M.gamma ** (2 * s)), 0, 0), (M.gamma ** (2 * s), 0, 0)]
    p, r = M.c_p * (1 - M.gamma), M.gamma ** (R(2 * s, 3) + R(5, 6)) / 2
    return [(r + M.gamma**2 * p * tau(M, s - 2), 0, 0), (0, 1, 1 - s), (r, p, 2 - s)]


def Q(M: Any, pi: Any, s: int) -> list[R]:
    return [r + M.gamma * p * V(M, pi, to) for r, p, to in actions(M, s)]


def V(M: Any, pi: Any, s: int) -> R:
    return dot(pi[s], Q(M, pi, s)) if s else R(0)


def visits(M: Any, pi: Any, s: int) -> R:
    """d(s)/(1−γ) at a primary or adjoint state: from the start, its boosters (20) and the chain."""
    others = [u for u in range(-M.H, M.H + 1) if u]
    ways = [(u, x * p) for u in others for x, (_, p, to) in zip(pi[u], actions(M, u)) if to == s]
    return (1 + M.gamma * M.m) / M.N + M.gamma * sum(visits(M, pi, u) * p for u, p in ways)


def eq140(M: Any, eta: R, pi: Any, s: int) -> Sides:
    c_m, _ = assume_28(M, eta)
    assume("V ≥ 0", *(V(M, pi, u) >= 0 for u in range(-M.H, M.H + 1)))
    assume("V(s) < τ_s", V(M, pi, s) < tau(M, s))
    assume("(76a) from s upward", *(pi[-u][1] <= pi[-u][0] for u in range(s, M.H + 1)))
    for u in range(max(s + 1, 3), M.H + 1):
        assume(f"(76b) at {u}", pi[u][1] <= pi[u][0], pi[u][1] <= pi[u][2])
        assume(f"(76c) at {u}", u == s + 1 or pi[u][2] <= pi[u][0])
    q, x = Q(M, pi, -s), pi[-s][1]
    gradient = [visits(M, pi, -s) * pi[-s][a] * (q[a] - V(M, pi, -s)) for a in (0, 1)]  # (9b)
    new = softmax([log(pi[-s][a]) + eta * gradient[a] for a in (0, 1)])[1]
    bound = -c_m * M.gamma / 2 * eta * (1 - M.gamma) * x**2 * (M.gamma * tau(M, s) - q[1])
    return "the change x′ − x", new - x <= bound, "the bound of (140)"


SCRIPTS = {"pg.eq10": eq10, "pg.theorem2": theorem2, "pg.remark5": remark5, "pg.eq140": eq140}
