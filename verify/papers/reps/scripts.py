"""The counterexamples again, from the printed text and with none of this package's solvers.

``verify report --scripts`` copies a function, and what it calls, into a script for the authors.
It takes the symbols of the stored witness, and returns the line that fails between the names of
its sides. ``M`` has ``gamma``, ``mu``, and the tables ``P[s][a][t]``, ``r`` and ``q``.
"""

from itertools import product
from typing import Any

from verify.arithmetic.standalone import (
    R,
    Sides,
    assume,
    dot,
    exp,
    log,
    maximum,
    minimum,
    solve,
    sqrt,
)


def pairs(M: Any) -> list[tuple[int, int]]:
    return [(s, a) for s, row in enumerate(M.r) for a in range(len(row))]


def assume_2(M: Any) -> R:
    """Check that M is an MDP, with a positive q. Return β."""
    q = [M.q[s][a] for s, a in pairs(M)]
    laws = [M.mu, q, *(M.P[s][a] for s, a in pairs(M))]
    assume("P, μ and q are distributions", *(sum(p) == 1 and minimum(p) >= 0 for p in laws))
    assume("0 < γ < 1", 0 < M.gamma < 1)
    assume("Assumption 2: q ≥ β > 0", minimum(q) > 0)
    return minimum(q)


def visitation(M: Any, pi: Any) -> list[R]:
    """The d with d(t) = (1−γ) μ(t) + γ Σ d(s) π(a|s) P(t|s,a)."""
    states = range(len(M.r))
    into = [[dot(pi[s], [p[t] for p in M.P[s]]) for s in states] for t in states]
    matrix = [[int(s == t) - M.gamma * into[t][s] for s in states] for t in states]
    return solve(matrix, [(1 - M.gamma) * x for x in M.mu])


def assume_1_to_3(M: Any) -> tuple[R, R]:
    """Return β and ρ. The least visitation of a state is that of a deterministic policy."""
    assume("Assumption 1: 0 ≤ r ≤ 1", *(0 <= M.r[s][a] <= 1 for s, a in pairs(M)))
    beta = assume_2(M)
    choices = [[[int(a == c) for a in range(len(r))] for c in range(len(r))] for r in M.r]
    rho = minimum(d for pi in product(*choices) for d in visitation(M, pi))
    assume("Assumption 3: every visitation ≥ ρ > 0", rho > 0)
    return beta, rho


def advantage(M: Any, v: Any, s: int, a: int) -> R:
    return M.r[s][a] + M.gamma * dot(M.P[s][a], v) - v[s]


def weight(M: Any, eta: R, v: Any, s: int, a: int) -> R:
    """λ^v(s,a), before it is normalised."""
    return M.q[s][a] * exp(eta * advantage(M, v, s, a))


def policy(M: Any, eta: R, v: Any) -> list[list[R]]:
    """π(a|s), in proportion to λ^v(s,a)."""
    rows = [[weight(M, eta, v, s, a) for a in range(len(r))] for s, r in enumerate(M.r)]
    return [[x / sum(row) for x in row] for row in rows]


def lemma3(M: Any, eta: R, u: Any, w: Any) -> Sides:
    assume_2(M)
    assume("η > 0", eta > 0)

    def Z(v: Any) -> Any:
        return sum(weight(M, eta, v, s, a) for s, a in pairs(M))

    def J_D(v: Any) -> R:
        return (1 - M.gamma) * dot(M.mu, v) + (1 + log(Z(v))) / eta

    step = [x - y for x, y in zip(u, w)]
    slope = (1 - M.gamma) * dot(M.mu, step) + sum(  # ⟨∇J_D(w), u − w⟩
        weight(M, eta, w, s, a) / Z(w) * (M.gamma * dot(M.P[s][a], step) - step[s])
        for s, a in pairs(M)
    )
    bound = (len(M.r) + 1) * eta / 2 * maximum(map(abs, step)) ** 2
    name = "J_D(u) − J_D(w) − ⟨∇J_D(w), u − w⟩"
    return name, J_D(u) - J_D(w) - slope <= bound, "(|S| + 1)η‖u − w‖²/2"


def lemma4_step2(M: Any, eta: R, v: Any) -> Sides:
    beta, rho = assume_1_to_3(M)
    assume("η > 0", eta > 0)
    pi = policy(M, eta, v)
    d = visitation(M, pi)
    largest = maximum(abs(log(d[s] * pi[s][a] / M.q[s][a])) for s, a in pairs(M))
    bound = maximum(abs(log(rho / beta)), log(1 / beta))
    return "the largest |log(λ/q)|", largest <= bound, "max(|log(ρ/β)|, log(1/β))"


def theorem4(M: Any, epsilon: R) -> Sides:
    assume("Assumption 1: 0 ≤ r ≤ 1", *(0 <= M.r[s][a] <= 1 for s, a in pairs(M)))
    beta = assume_2(M)
    assume("ε > 0", epsilon > 0)
    S, A = len(M.r), len(M.r[0])
    # Every policy then visits the states equally, which gives Assumption 3. So does λ^v at v = 0.
    # Hence ∇J_D(0) = 0, and Algorithm 4, which starts there, has v = 0 at every T.
    uniform = [M.mu, *(M.P[s][a] for s, a in pairs(M))]
    assume("μ and each row of P are uniform", *(x == R(1, S) for p in uniform for x in p))
    assume("the states are alike", M.r == [M.r[0]] * S, M.q == [M.q[0]] * S)
    eta = 1 / (2 * epsilon * log(S * A / beta))
    pi = policy(M, eta, [0] * S)
    loss = sum(maximum(M.r[s]) - dot(pi[s], M.r[s]) for s in range(S)) / R(S)
    return "the loss of π_T at every T", loss <= epsilon, "ε"


def weights(M: Any, eta: R, v: Any, epsilon: R, A_hat: Any, q_hat: Any) -> Any:
    """Check the hypotheses of Corollary 4. Return B and its estimate, at each pair."""
    assume_2(M)
    A, q = [advantage(M, v, s, a) for s, a in pairs(M)], [M.q[s][a] for s, a in pairs(M)]
    assume("η > 0 and 0 < ε < 1/2", eta > 0, 0 < epsilon < R(1, 2))
    assume("|Â − A| ≤ ε", *(abs(x - y) <= epsilon for x, y in zip(A_hat, A)))
    assume("|q̂ − q| ≤ εq", *(abs(x - y) <= epsilon * y for x, y in zip(q_hat, q)))

    def B(A: Any, q: Any) -> list[R]:
        return [exp(eta * x) / dot(q, [exp(eta * y) for y in A]) for x in A]

    return zip(B(A, q), B(A_hat, q_hat))


def corollary4_a(M: Any, eta: R, v: Any, epsilon: R, A_hat: Any, q_hat: Any) -> Sides:
    error = maximum(abs(B_hat - B) / B for B, B_hat in weights(M, eta, v, epsilon, A_hat, q_hat))
    return "the largest |B̂ − B|/B", error <= 111 * eta * epsilon, "111ηε"


def corollary4_b(M: Any, eta: R, v: Any, epsilon: R, A_hat: Any, q_hat: Any) -> Sides:
    error = maximum(abs(B_hat - B) for B, B_hat in weights(M, eta, v, epsilon, A_hat, q_hat))
    return "the largest |B̂ − B|", error <= 111 * eta * epsilon, "111ηε"


def lemma19_step2(M: Any, eta: R, u: Any) -> Sides:
    beta, rho = assume_1_to_3(M)
    assume("η > 0", eta > 0)
    assume("v = Du lies in the box", maximum(map(abs, u)) <= 1)
    assume("each state has one action, so there is one visitation", all(len(r) == 1 for r in M.r))
    states = range(len(M.r))
    D = (1 + log(len(states) / (beta * rho)) / eta) / (1 - M.gamma)  # Lemma 5
    lam = visitation(M, [[1] for _ in states])
    matrix = [[int(s == t) - M.gamma * M.P[s][0][t] for t in states] for s in states]
    v_star = solve(matrix, [M.r[s][0] - log(lam[s] / M.q[s][0]) / eta for s in states])  # (15)
    distance = maximum(abs(D * x - y) for x, y in zip(u, v_star))
    return "the largest |v − v*|", distance <= D, "D"


def lemma10(S: int, eta: R, gamma: R, delta: R, T: int) -> Sides:
    # Take S absorbing states with one action each, of which half pay 1, with μ and q uniform.
    beta = rho = R(1, S)
    D = (1 + log(S / (beta * rho)) / eta) / (1 - gamma)  # Lemma 5
    assume("|S| is even and 0 ≤ γ < 1", S % 2 == 0, 0 <= gamma < 1)
    assume("η ≥ 4/β", eta >= 4 / beta)
    assume("T ≥ 64|S|²η²D²/β", T >= 64 * S**2 * eta**2 * D**2 / beta)
    assume("0 < δ < 1/8, so that 1/2 − δ exceeds 3δ", 0 < delta < R(1, 8))
    # The only visitation is q, so min J_D = 1/2 + 1/η. At v = 0:
    gap = (1 + log((exp(eta) + 1) / 2)) / eta - (R(1, 2) + 1 / eta)
    slope = (1 - gamma) * (2 * exp(eta) / (exp(eta) + 1) - 1) / S  # the largest entry of ∇J_D
    # The lemma allows batches so large that, but for probability δ, each has q̂ ≥ q/2. The weight
    # B̂ that a step draws then has mean at most 2, and the step adds at most τ_t (1 + B̂) to ‖v‖₁.
    # By Markov's inequality, with probability at least 1/2 − δ every ‖v_t‖₁ is at most 5 Σ τ_t.
    reach = 5 * 2 * sqrt(T) / (16 * S * eta)
    # J_D is convex, so it lies above its tangent at 0. The last line of the proof gives the Õ.
    hidden = 72 * (5 + 4 * sqrt(log(log(2 * T)) + log(R("5.2") / delta)))
    name = "a gap that remains with probability 1/2 − δ"
    return name, gap - slope * reach <= hidden * D**2 * S * eta / sqrt(T), "the lemma's bound"


def tsallis_maximiser(eta: R, alpha: R, q: Any, u: Any) -> Sides:
    assume("η > 0, and q is a positive distribution", eta > 0, minimum(q) > 0, sum(q) == 1)
    assume("α = 2, so that λ = qη(u + x*)/2", alpha == 2)
    x_star = 2 / eta - dot(q, u)  # the only value at which λ sums to 1
    least = minimum(y * eta * (x + x_star) / 2 for x, y in zip(u, q))
    return "the least entry of λ(u)", least >= 0, "0"


SCRIPTS = {
    "reps.corollary4.a": corollary4_a,
    "reps.corollary4.b": corollary4_b,
    "reps.lemma3": lemma3,
    "reps.lemma4.step2": lemma4_step2,
    "reps.lemma10": lemma10,
    "reps.lemma19.step2": lemma19_step2,
    "reps.theorem4": theorem4,
    "reps.tsallis_maximiser": tsallis_maximiser,
}
