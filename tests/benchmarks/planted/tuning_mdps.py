"""Errors about MDPs and their solvers, on which the search was tuned."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import accumulate, islice, pairwise

from hypothesis import strategies as st

from planted.common import exactly, farthest, greedy, improved, inner, planting, walk, with_mdp
from verify import (
    R,
    exp,
    finite_horizon,
    gain_and_bias,
    kl,
    log,
    logits,
    make_mdp,
    maximum,
    mdps,
    minimum,
    natural_pg,
    nearby,
    optimal,
    policies,
    rationals,
    soft_evaluate,
    soft_optimal,
    softmax,
    sqrt,
    state_vectors,
    total_variation,
)

CASES = []
plant = planting(CASES)


def models(states=(1, 4), actions=(1, 3), **rest):
    return mdps(states=states, actions=actions, rewards=(0, 1), ragged=False, **rest)


def interior(M):
    return policies(M, positive=True)


def span(x):
    return maximum(list(x)) - minimum(list(x))


def loss(M, pi):
    return farthest(optimal(M).V, M.evaluate(pi).V)


@plant(
    with_mdp(models((2, 6), (2, 2)), H=lambda M: st.integers(3, 6)),
    {
        "M": walk(
            [[4, 1], [2, 2], [3, 3], [3, 3], [4, 4]],
            [["0.01", 0], [0, 0], [0, 0], [1, 1], [0, 0]],
            "1/2",
        ),
        "H": 3,
    },
    extra=1,
)
def rolling_horizon(M, H, extra=0):
    """Always playing the first move of the best H-step plan loses at most γ^H/(1 − γ)."""
    first = greedy(finite_horizon(M, H, gamma=M.gamma).Q[0])
    yield loss(M, first) <= M.gamma ** (H + extra) / (1 - M.gamma)


@plant(
    with_mdp(models((1, 2), (2, 12)), tau=lambda M: rationals("0.05", 2)),
    {"M": walk([[0] * 12], [[1] + [0] * 11], "1/2"), "tau": F(1, 2)},
    logs=0,
)
def boltzmann_exploration(M, tau, logs=1):
    """The policy softmax(Q*/τ) loses at most τ log A/(1 − γ)."""
    best = optimal(M)
    pi = softmax([[(q - v) / tau for q in row] for row, v in zip(best.Q, best.V)])
    yield farthest(best.V, M.evaluate(pi).V) <= tau * log(R(M.shape[0])) ** logs / (1 - M.gamma)


@plant(
    with_mdp(
        models((1, 3), (2, 3), gamma=rationals("0.8", "0.99")),
        pi=interior,
        tau=lambda M: rationals("0.1", 2),
    ),
    {"M": walk([[0, 0]], [[0, 0]], "0.8"), "pi": exactly(["0.00001", "0.99999"]), "tau": F(1)},
    swapped=True,
)
def soft_improvement(M, pi, tau, swapped=False):
    """A step of soft policy iteration from π to π′ gains at least τ KL(π‖π′) in each state."""
    old = soft_evaluate(M, pi, tau)
    new = softmax([[a / tau for a in row] for row in old.A])
    for before, after, p, q in zip(old.V, soft_evaluate(M, new, tau).V, pi, new):
        yield after - before >= tau * (kl(q, p) if swapped else kl(p, q))


@plant(
    with_mdp(models((2, 5), (1, 2)), pi=policies),
    {
        "M": make_mdp(
            [[[0, 0, 1, 0]], [[0, 0, 0, 1]], [[0, 0, 1, 0]], [[0, 0, "0.01", "0.99"]]],
            [[1], [0], ["0.5"], ["0.505"]],
            "1/2",
        ),
        "pi": exactly([1]) * 4,
    },
    {"the gain is constant": lambda M, pi: span(gain_and_bias(M, pi).gain) <= 0},
    c=R("1.8"),
)
def discounted_span(M, pi, c=2):
    """Where the gain is constant, the span of the discounted value is at most twice the bias's."""
    yield span(M.evaluate(pi).V) <= c * span(gain_and_bias(M, pi).bias)


@plant(
    with_mdp(models((1, 12), (1, 2), kinds=["deterministic"])),
    {"M": walk([[min(s + 1, 9)] for s in range(10)], [[0]] * 9 + [[1]], "0.99")},
    root=R("2.5"),
)
def deterministic_transient(M, root=None):
    """In a deterministic MDP, V* is within S − 1 of g/(1 − γ), where g is its policy's gain."""
    best = optimal(M)
    steady = [g / (1 - M.gamma) for g in gain_and_bias(M, greedy(best.Q)).gain]
    yield farthest(best.V, steady) <= (M.S - 1 if root is None else root * sqrt(R(M.S)))


@plant(
    with_mdp(
        models((2, 4), (1, 2), gamma=rationals("0.7", "0.99")),
        pi=policies,
        phi=lambda M: state_vectors(M, rationals("0.1", 2)),
    ),
    {"M": walk([[1], [0]], [[1], [0]], "0.8"), "pi": exactly([1], [1]), "phi": exactly(1, 2)},
    c=R("0.93"),
)
def td_fixed_point(M, pi, phi, c=1):
    """On policy, the squared error of linear TD is at most 1/(1 − γ²) times the least possible."""
    d = [inner(M.mu, column) for column in zip(*gain_and_bias(M, pi).limit)]
    V, r = M.evaluate(pi).V, [inner(p, row) for p, row in zip(pi, M.r)]
    weighted = [p * x for p, x in zip(d, phi)]
    step = [x - M.gamma * inner(row, phi) for x, row in zip(phi, M.transitions(pi))]

    def error(w):
        return inner(d, [(w * x - v) ** 2 for x, v in zip(phi, V)])

    td, fit = inner(weighted, r) / inner(weighted, step), inner(weighted, V) / inner(weighted, phi)
    yield error(td) <= c * error(fit) / (1 - M.gamma**2)


@plant(
    with_mdp(models((2, 3), (1, 2)), H=lambda M: st.integers(1, 14)),
    {
        "M": make_mdp(
            [[[0, "1/2", "1/2"]], [[0, 1, 0]], [[0, 0, 1]]], [[0], [1], [0]], "1/2", mu=[1, 0, 0]
        ),
        "H": 12,
    },
    c=2,
    k=1,
)
def episode_variance(M, H, c=F(1, 4), k=2):
    """Along an optimal H-step episode, the variances of the next value sum to at most H²/4."""
    plan, P, total = finite_horizon(M, H), M.P, R(0)
    for pi, d, V in zip(plan.pi, plan.d, plan.V[1:]):
        squares = [v * v for v in V]
        for s, a in M.pairs:
            total += d[s] * pi[s][a] * (inner(P[s][a], squares) - inner(P[s][a], V) ** 2)
    yield total <= c * H**k


@plant(
    with_mdp(models((2, 4), (1, 2)), N=lambda M: nearby(M, within=F(1, 10)), pi=policies),
    {
        "M": walk([[0], [1]], [[0], [0]], "0.9", [1, 0]),
        "N": make_mdp([[["0.9", "0.1"]], [[0, 1]]], [[0], [0]], "0.9", mu=[1, 0]),
        "pi": exactly([1], [1]),
    },
    c=R("1.1"),
)
def visitation_under_model_error(M, N, pi, c=1):
    """Kernels within TV ε have visitations within TV γε/(1 − γ + γε)."""
    P, other = M.P, N.P
    slip = M.gamma * maximum([total_variation(P[s][a], other[s][a]) for s, a in M.pairs])
    yield total_variation(M.evaluate(pi).d, N.evaluate(pi).d) <= slip / (1 - M.gamma + c * slip)


@plant(
    with_mdp(models((2, 4), (2, 3)), potential=state_vectors),
    {
        "M": walk([[1, 2], [1, 1], [2, 2]], [[0, "0.98"], [0, 0], [0, 0]], "0.9"),
        "potential": exactly(0, 1, 0),
    },
    c=R("0.94"),
)
def undiscounted_shaping(M, potential, c=1):
    """Shaping by Φ(s′) − Φ(s), with the discount left out, costs at most the span of Φ."""
    r = [
        [x + inner(p, potential) - here for x, p in zip(rewards, rows)]
        for rewards, rows, here in zip(M.r, M.P, potential)
    ]
    yield loss(M, greedy(optimal(replace(M, r=r)).Q)) <= c * span(potential)


@plant(
    with_mdp(models((2, 5), (2, 3)), noise=state_vectors),
    {"M": walk([[0, 1], [1, 1]], [[1, 0], [1, 0]], "1/2"), "noise": exactly(-1, 1)},
    c=R("1.05"),
)
def action_gap(M, noise, c=1):
    """If 2γ‖v − V*‖ is at most the least action gap, the optimal actions are greedy for v."""
    best = optimal(M)
    gap = minimum([best.V[s] - best.Q[s][a] for s, a in M.pairs if a != best.actions[s]])
    Q = M.backup([v + c * gap * x / (2 * M.gamma) for v, x in zip(best.V, noise)])
    yield [Q[s][best.actions[s]] >= Q[s][a] for s, a in M.pairs if a != best.actions[s]]


@plant(
    with_mdp(
        models((1, 3), (2, 3), gamma=rationals("0.5", "0.9999")),
        theta=logits,
        step=lambda M: rationals("0.1", 5),
    ),
    {
        "M": walk([[1, 1], [1, 1]], [[1, 0], [0, 0]], "0.999", [1, 0]),
        "theta": exactly([0, 0], [0, 0]),
        "step": F(1),
    },
    c=R(1, 200),
    k=0,
)
def natural_gradient_gain(M, theta, step, c=1, k=1):
    """A step of natural PG gains at least (1 − γ)/η E_μ log Z, for Z = E_π exp(ηA/(1 − γ))."""
    eta = step * (1 - M.gamma)
    old, new = (x.evaluation for x in islice(natural_pg(M, eta, theta), 2))
    logs = [log(inner(p, [exp(step * a) for a in A])) for p, A in zip(old.pi, old.A)]
    gain = inner(M.mu, new.V) - inner(M.mu, old.V)
    yield gain >= c * (1 - M.gamma) ** k * inner(M.mu, logs) / eta


@plant(
    with_mdp(models((1, 12), (2, 2)), pi=policies),
    {"M": walk([[s, s] for s in range(10)], [[0, 1]] * 10, "0.1"), "pi": exactly([1, 0]) * 10},
    size=8,
)
def simplex_pivot(M, pi, size=None):
    """Switching only to the action of greatest advantage shrinks Σ(V* − V) by 1 − (1 − γ)/S."""
    old, best = M.evaluate(pi), sum(optimal(M).V)
    state, _ = max(M.pairs, key=lambda pair: old.A[pair[0]][pair[1]].fraction())
    new = [*pi[:state], greedy(old.Q)[state], *pi[state + 1 :]]
    rate = 1 - (1 - M.gamma) / (size or M.S)
    yield best - sum(M.evaluate(new).V) <= rate * (best - sum(old.V))


@plant(
    st.fixed_dictionaries({"Q": st.lists(st.integers(-50, 50), min_size=6, max_size=10)}),
    {"Q": [1, 1, 1, 1, 1, -5]},
    fewer=2,
)
def overestimation(Q, fewer=1):
    """If m errors have mean 0 and mean square C, the greatest is at least √(C/(m − 1))."""
    m = len(Q)
    errors = [q - R(sum(Q), m) for q in Q]
    yield maximum(errors) ** 2 >= inner(errors, errors) / (m * (m - fewer))


@plant(
    st.fixed_dictionaries(
        {"shares": st.lists(st.fractions(0, 1, max_denominator=16), min_size=1, max_size=14)}
    ),
    {"shares": exactly(1) * 10},
    c=R("2.3"),
)
def doubling_episodes(shares, c=None):
    """If episode k adds z_k ≤ Z_(k−1) = max(1, Σ z) visits, Σ z_k/√Z_(k−1) ≤ (1 + √2)√Z_n."""
    visits, count, bonus = R(0), R(1), R(0)
    for share in shares:
        bonus += share * sqrt(count)
        visits += share * count
        count = maximum([R(1), visits])
    yield bonus <= (1 + sqrt(R(2)) if c is None else c) * sqrt(count)


@plant(
    with_mdp(models((2, 4), (2, 3)), pi=interior, new=interior),
    {
        "M": walk([[1, 2], [1, 1], [2, 2]], [[0, 0]] * 3, "0.999", [1, 0, 0]),
        "pi": exactly(["1/2", "1/2"]) * 3,
        "new": exactly(["0.9", "0.1"], ["1/2", "1/2"], ["1/2", "1/2"]),
    },
    c=300,
    k=0,
)
def visitation_divergence(M, pi, new, c=1, k=1):
    """KL(d′‖d) is at most γ/(1 − γ) times the mean of KL(π′‖π) under d′."""
    d, moved = M.evaluate(pi).d, M.evaluate(new).d
    mean = inner(moved, [kl(p, q) for p, q in zip(new, pi)])
    yield kl(moved, d) <= c * M.gamma * mean / (1 - M.gamma) ** k


@plant(
    with_mdp(models((2, 4), (2, 3)), pi=policies, other=policies, alpha=lambda M: rationals(0, 1)),
    {
        "M": walk([[0, 1], [1, 1]], [[1, 1], [0, 1]], "1/2"),
        "pi": exactly([1, 0], [1, 0]),
        "other": exactly([0, 1], [0, 1]),
        "alpha": F(1, 2),
    },
    changed=2,
)
def line_theorem(M, pi, other, alpha, changed=1):
    """A mixture of two policies that differ in one state is nowhere worse than both."""
    new = [*other[:changed], *pi[changed:]]
    mixed = [[x + alpha * (y - x) for x, y in zip(p, q)] for p, q in zip(pi, new)]
    for x, y, z in zip(*[M.evaluate(each).V for each in (pi, new, mixed)]):
        yield z >= minimum([x, y])


@plant(
    with_mdp(
        models((2, 5), (2, 2)),
        errors=lambda M: st.lists(
            state_vectors(M, rationals("-0.1", "0.1")), min_size=1, max_size=6
        ),
    ),
    {
        "M": walk(
            [[0, 0], [1, 0], [2, 1], [3, 2]],
            [[1, 1], ["0.82", 1], ["0.658", 1], ["0.5122", 1]],
            "0.9",
        ),
        "errors": list(
            exactly(["-0.1", "0.1", 0, 0], [0, "-0.1", "0.1", 0], [0, 0, "-0.1", "0.1"])
        ),
    },
    c=5,
    k=1,
)
def error_propagation(M, errors, c=2, k=2):
    """After value iteration from V* with errors of ε, the greedy policy loses ≤ 2γε/(1 − γ)²."""
    v = optimal(M).V
    for error in errors:
        v = [x + e for x, e in zip(improved(M, v), error)]
    epsilon = maximum([abs(e) for error in errors for e in error])
    yield loss(M, greedy(M.backup(v))) <= c * M.gamma * epsilon / (1 - M.gamma) ** k


@plant(
    with_mdp(
        models((1, 3), (2, 3), gamma=rationals("0.5", "0.999")), tau=lambda M: rationals("0.1", 2)
    ),
    {"M": walk([[0, 0]], [[1, 0]], "0.999"), "tau": F(1)},
    c=100,
    k=0,
)
def regularisation_bias(M, tau, c=1, k=1):
    """The entropy-regularised optimal policy loses at most τ log A/(1 − γ) of the plain value."""
    yield loss(M, soft_optimal(M, tau).pi) <= c * tau * log(R(M.shape[0])) / (1 - M.gamma) ** k


def transport(p, q):
    """The earth mover's distance between distributions on 0, 1, 2, …"""
    return sum(abs(x - y) for x, y in zip(accumulate(p), accumulate(q)))


def gentle_rewards(M):
    return [10 * farthest(x, y) <= 1 for x, y in pairwise(M.r)]


def gentle_moves(M):
    return [transport(p, q) <= 1 for x, y in pairwise(M.P) for p, q in zip(x, y)]


@plant(
    with_mdp(models((3, 5), (1, 2), gamma=rationals("0.5", "0.99"))),
    {"M": walk([[0], [1], [2]], [[0], ["0.1"], ["0.15"]], "0.9")},
    {"r is 0.1-Lipschitz": gentle_rewards, "P is 1-Lipschitz": gentle_moves},
    c=R("0.95"),
)
def lipschitz_values(M, c=1):
    """On a line of states, if r is 0.1-Lipschitz and P 1-Lipschitz, V* is 0.1/(1 − γ)-Lipschitz."""
    yield [abs(x - y) <= c / (10 * (1 - M.gamma)) for x, y in pairwise(optimal(M).V)]


def nearly_optimal(M, pi):
    return 100 * (inner(M.mu, optimal(M).V) - inner(M.mu, M.evaluate(pi).V)) <= 1


@plant(
    with_mdp(models((2, 4), (2, 3)), pi=policies),
    {
        "M": walk([[0, 0], [1, 1]], [["0.02", 0], [0, 0]], "1/2", ["1/4", "3/4"]),
        "pi": exactly([0, 1], [1, 0]),
    },
    {
        "μ ≥ 1/(2S)": lambda M: [2 * M.S * m >= 1 for m in M.mu],
        "π is 0.01-optimal from μ": nearly_optimal,
    },
    c=R("1.8"),
)
def exploring_starts(M, pi, c=2):
    """If μ ≥ 1/(2S), a policy that is 0.01-optimal from μ is 0.02S-optimal from every state."""
    yield 100 * loss(M, pi) <= c * M.S
