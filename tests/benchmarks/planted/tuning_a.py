"""Errors on which the search was tuned."""

from dataclasses import replace
from fractions import Fraction as F

from hypothesis import strategies as st

from planted.common import (
    divergence,
    exactly,
    farthest,
    gibbs,
    greedy,
    improved,
    inner,
    planting,
    simplex,
    variation,
    walk,
    with_mdp,
)
from verify import R, exp, log, make_mdp, maximum, mdps, optimal, policies, rationals, sqrt

CASES = []
plant = planting(CASES)
STAY_OR_GO = [[0, 1], [1]]
INSIDE = rationals(0, 1, open_low=True, open_high=True)


def values(M):
    return st.tuples(*[rationals(-5, 5)] * M.S)


def pairs(entries, sizes):
    return sizes.flatmap(lambda n: st.fixed_dictionaries({"x": entries(n), "y": entries(n)}))


def fractions(n):
    return st.lists(st.fractions(-5, 5, max_denominator=100), min_size=n, max_size=n)


@plant(
    with_mdp(v=values),
    {"M": walk(STAY_OR_GO, [[0, 0], [1]], "1/2"), "v": exactly("1.51", "1.49")},
    c=R("1.9"),
)
def greedy_loss(M, v, c=2):
    """A policy that is greedy for v loses at most 2γ‖v − V*‖/(1 − γ)."""
    best, V = optimal(M).V, M.evaluate(greedy(M.backup(v))).V
    for s in range(M.S):
        yield V[s] >= best[s] - c * M.gamma * farthest(v, best) / (1 - M.gamma)


@plant(
    with_mdp(Q=lambda M: st.tuples(*[st.tuples(*[rationals(0, 100)] * n) for n in M.shape])),
    {"M": walk([[0, 0]], [[0, 1]], "0.99"), "Q": exactly(["99.5", "99.5"])},
    c=20,
    k=0,
)
def greedy_q_loss(M, Q, c=2, k=1):
    """A policy that is greedy for Q loses at most 2‖Q − Q*‖/(1 − γ)."""
    best = optimal(M)
    error = maximum([farthest(x, y) for x, y in zip(Q, best.Q)])
    yield farthest(best.V, M.evaluate(greedy(Q)).V) <= c * error / (1 - M.gamma) ** k


@plant(
    pairs(simplex, st.integers(2, 6)),
    {"x": exactly("0.5", "0.5"), "y": exactly("0.51", "0.49")},
    c=R("2.02"),
)
def pinsker(x, y, c=2):
    """KL ≥ 2 TV²."""
    yield divergence(x, y) - c * variation(x, y) ** 2 >= 0


@plant(
    with_mdp(pi=policies, new=policies),
    {
        "M": walk(STAY_OR_GO, [[0, 0], [0]], "1/2", [1, 0]),
        "pi": exactly([1, 0], [1]),
        "new": exactly(["0.99", "0.01"], [1]),
    },
    c=R("1.9"),
)
def visitation_shift(M, pi, new, c=2):
    """‖d′ − d‖₁ ≤ 2γ/(1 − γ) times the mean of TV(π, π′) under d."""
    d = M.evaluate(pi).d
    mean = inner(d, [variation(p, q) for p, q in zip(pi, new)])
    yield 2 * variation(d, M.evaluate(new).d) <= c * M.gamma * mean / (1 - M.gamma)


@plant(
    pairs(fractions, st.integers(2, 5)),
    {"x": exactly(0, 0), "y": exactly("0.1", "-0.1")},
    c=R("0.97"),
)
def softmax_lipschitz(x, y, c=1):
    """‖softmax x − softmax y‖₁ ≤ ‖x − y‖∞."""
    yield 2 * variation(gibbs(x), gibbs(y)) <= c * farthest(x, y)


@plant(
    st.fixed_dictionaries({"x": st.lists(st.integers(-50, 50), min_size=1, max_size=12)}),
    {"x": [0] * 11},
    most=10,
)
def soft_maximum(x, most=12):
    """log Σ exp x ≤ max x + log n."""
    yield log(sum(exp(R(a)) for a in x)) <= max(x) + log(R(min(len(x), most)))


@plant(
    st.integers(2, 5).flatmap(
        lambda n: st.fixed_dictionaries(
            {"p": simplex(n, 0), "x": st.tuples(*[rationals(0, 1)] * n), "t": rationals(-20, 20)}
        )
    ),
    {"p": exactly("1/2", "1/2"), "x": exactly(0, 1), "t": F(1, 10)},
    c=R("8.2"),
)
def hoeffding_lemma(p, x, t, c=8):
    """E exp(tX) ≤ exp(t EX + t²/8) for X in [0, 1]."""
    yield inner(p, [exp(t * a) for a in x]) <= exp(t * inner(p, x) + t * t / c)


@plant(
    with_mdp(pi=policies),
    {
        "M": walk([[1, 2], [1, 1], [2]], [[0, "0.01"], [0, 1], [0]], "1/2"),
        "pi": exactly([0, 1], [1, 0], [1]),
    },
    c=R("0.95"),
)
def policy_iteration(M, pi, c=1):
    """A step of policy iteration brings V nearer to V* by a factor γ."""
    best, e = optimal(M).V, M.evaluate(pi)
    yield farthest(best, M.evaluate(greedy(e.Q)).V) <= c * M.gamma * farthest(best, e.V)


@plant(
    with_mdp(mdps(rewards=(0, 1), actions=(1, 1))),
    {"M": make_mdp([[["0.9999", "0.0001"]], [["0.0001", "0.9999"]]], [[0], [1]], "0.9999")},
    k=R("2.5"),
)
def total_variance(M, k=3):
    """(I − γP)⁻¹ √Var(V) ≤ √(2/(1 − γ)³), for γ ≥ 1/2 or with γ² Var in its place."""
    one = [[R(1)]] * M.S
    V = M.evaluate(one).V
    means = [sum(p * V[t] for t, p in row) for (row,) in M.successors]
    spreads = [
        [M.gamma * sqrt(sum(p * (V[t] - mean) ** 2 for t, p in row))]
        for (row,), mean in zip(M.successors, means)
    ]
    yield maximum(list(replace(M, r=spreads).evaluate(one).V)) <= sqrt(2 / (1 - M.gamma) ** k)


@plant(
    st.fixed_dictionaries(
        {
            "losses": st.lists(st.tuples(*[rationals(0, 1)] * 2), min_size=1, max_size=12),
            "eta": rationals(0, 5, open_low=True),
        }
    ),
    {"losses": exactly([1, 0], [0, 1]) * 6, "eta": F(2)},
    c=14,
)
def hedge(losses, eta, c=8):
    """The regret of exponential weights is at most log(n)/η + ηT/8."""
    totals, paid = [R(0), R(0)], 0
    for loss in losses:
        paid += inner(gibbs([-eta * x for x in totals]), loss)
        totals = [x + y for x, y in zip(totals, loss)]
    yield paid + maximum([-x for x in totals]) <= log(R(2)) / eta + eta * len(losses) / c


@plant(
    st.integers(2, 4).flatmap(
        lambda n: st.fixed_dictionaries(
            {
                "x": st.tuples(*[rationals(-5, 5)] * n),
                "y": st.tuples(*[rationals(-5, 5)] * n),
                "r": st.tuples(*[rationals(0, 1)] * n),
            }
        )
    ),
    {"x": exactly("-1.3", 0), "y": exactly("-1.25", "-0.05"), "r": exactly(1, 0)},
    c=R("0.09"),
)
def bandit_smoothness(x, y, r, c=F(5, 4)):
    """The reward of a softmax bandit is 5/2-smooth."""
    p, step = gibbs(x), [b - a for a, b in zip(x, y)]
    slope = [a * (b - inner(p, r)) for a, b in zip(p, r)]
    yield inner(gibbs(y), r) <= inner(p, r) + inner(slope, step) + c * inner(step, step)


@plant(
    with_mdp(pi=policies, g=lambda M: INSIDE),
    {"M": walk([[0]], [[1]], "0.999"), "pi": exactly([1]), "g": F("0.998")},
    {"g ≤ γ": lambda M, g: g <= M.gamma},
    c=200,
    k=0,
)
def shorter_horizon(M, pi, g, c=1, k=1):
    """Lowering the discount to g moves V by at most (γ − g)/((1 − γ)(1 − g))."""
    change = farthest(M.evaluate(pi).V, replace(M, gamma=g).evaluate(pi).V)
    yield change <= c * (M.gamma - g) / ((1 - M.gamma) * (1 - g) ** k)


@plant(
    st.fixed_dictionaries(
        {"x": st.lists(rationals(0, 1, open_low=True), min_size=1, max_size=12)},
    ),
    {"x": exactly(1) * 12},
    c=R("1.61"),
)
def adagrad_sum(x, c=2):
    """Σ x_t/√(x_1 + … + x_t) ≤ 2√(Σ x)."""
    yield sum(a / sqrt(sum(x[: t + 1])) for t, a in enumerate(x)) <= c * sqrt(sum(x))


@plant(
    with_mdp(mdps(states=(1, 8), actions=(1, 2), rewards=(0, 1), kinds=["deterministic"])),
    {"M": walk([[min(s + 1, 6)] for s in range(7)], [[0]] * 6 + [[1]], "1/2")},
    most=6,
)
def sweeps_to_a_reward(M, most=8):
    """In a deterministic MDP, S sweeps from 0 give V ≥ γ^(S−1) (1 − γ) V*."""
    v = [R(0)] * M.S
    for _ in range(min(M.S, most)):
        v = improved(M, v)
    for x, best in zip(v, optimal(M).V):
        yield M.gamma ** (M.S - 1) * (1 - M.gamma) * best <= x


@plant(
    with_mdp(pi=policies, new=policies),
    {
        "M": walk(STAY_OR_GO, [[1, 0], [0]], "0.9"),
        "pi": exactly([1, 0], [1]),
        "new": exactly(["0.99", "0.01"], [1]),
    },
    {"near": lambda M, pi, new: [variation(p, q) <= (1 - M.gamma) / 10 for p, q in zip(pi, new)]},
    c=R("0.085"),
)
def small_step(M, pi, new, c=F("0.1")):
    """Policies within (1 − γ)/10 of each other have values within 0.1/(1 − γ)."""
    yield farthest(M.evaluate(pi).V, M.evaluate(new).V) <= c / (1 - M.gamma)


@plant(
    st.fixed_dictionaries(
        dict.fromkeys("pq", st.integers(1, 10**6 - 1).map(lambda k: F(k, 10**6))),
    ),
    {"p": F("0.001"), "q": F("0.00101")},
    c=R("1.97"),
)
def bernoulli_divergence(p, q, c=2):
    """kl(p, q) ≥ (p − q)²/(2 max(p, q))."""
    yield divergence([p, 1 - p], [q, 1 - q]) >= (p - q) ** 2 / (c * maximum(p, q))


@plant(
    with_mdp(pi=policies),
    {"M": walk(STAY_OR_GO, [[1, 0], [0]], "0.99"), "pi": exactly([1, 0], [1])},
    {"γ ≥ 0.9": lambda M: M.gamma >= R("0.9")},
    c=R("0.98"),
)
def ranges(M, pi, c=1):
    """V and Q lie in [0, 1/(1 − γ)], d ≥ (1 − γ)μ, and |A| ≤ 1/(1 − γ)."""
    e, horizon = M.evaluate(pi), 1 / (1 - M.gamma)
    yield [v <= horizon for v in e.V]
    yield [e.Q[s][a] >= 0 for s, a in M.pairs]
    yield [d * horizon >= m for d, m in zip(e.d, M.mu)]
    yield [abs(e.A[s][a]) <= c * horizon for s, a in M.pairs]


@st.composite
def own_mdp(draw):
    S, A = draw(st.integers(1, 3)), draw(st.integers(1, 2))
    P = [[draw(simplex(S, 0)) for _ in range(A)] for _ in range(S)]
    r = [[F(draw(st.integers(0, 10)), 10) for _ in range(A)] for _ in range(S)]
    gamma = draw(st.sampled_from(["0.5", "0.9", "0.99"]))
    return {"M": make_mdp(P, r, gamma), "v": draw(fractions(S))}


@plant(
    own_mdp(),
    {"M": walk([[0, 1], [1, 1]], [[0, 0], [1, 1]], "1/2"), "v": exactly(1, 1)},
    c=R("1.8"),
)
def residual_loss(M, v, c=2):
    """A policy that is greedy for v loses at most 2γ‖Tv − v‖/(1 − γ)."""
    loss = farthest(optimal(M).V, M.evaluate(greedy(M.backup(v))).V)
    yield loss <= c * M.gamma * farthest(improved(M, v), v) / (1 - M.gamma)
