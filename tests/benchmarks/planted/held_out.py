"""Errors that need 20 to 50 states, a hundred steps, or two objects that nearly agree.

They were written after the search was tuned.
"""

from dataclasses import replace
from fractions import Fraction as F
from itertools import accumulate, islice, pairwise

from hypothesis import strategies as st

from planted.common import exactly, farthest, improved, inner, planting, walk, with_mdp
from verify import (
    R,
    drawn,
    entropy,
    kl,
    log,
    make_mdp,
    maximum,
    mdps,
    minimum,
    minus,
    natural_pg,
    norm,
    optimal,
    plus,
    policies,
    rationals,
    scaled,
    softmax,
    state_vectors,
    total_variation,
)
from verify.arithmetic.strategies import distributions, vectors

CASES = []
plant = planting(CASES)
UNIT, T = rationals(0, 1), 100


def chains(least, most, **rest):
    return mdps(states=(least, most), actions=(1, 1), rewards=(0, 1), **rest)


def evaluated(M):
    return M.evaluate([[R(1)]] * M.S)


def pair(least, most, of_size):
    return st.integers(least, most).flatmap(lambda n: drawn(x=of_size(n), y=of_size(n)))


@plant(
    with_mdp(mdps(states=(2, 40), actions=(1, 2)), pi=policies),
    {"M": walk([[s] for s in range(36)], [[0]] * 36, "1/2"), "pi": exactly([1]) * 36},
    most=34,
)
def entropy_of_visits(M, pi, most=40):
    """The visitation has entropy at most log S."""
    yield entropy(M.evaluate(pi).d) <= log(R(min(M.S, most))) + R("1e-9")


@plant(
    with_mdp(chains(10, 48)),
    {"M": walk([[0]] * 45, [[1]] * 45, "1/2")},
    most=42,
)
def values_in_two_norms(M, most=48):
    """‖V‖₂² ≤ S/(1 − γ)²."""
    V = evaluated(M).V
    yield inner(V, V) * (1 - M.gamma) ** 2 <= min(M.S, most)


@plant(
    with_mdp(chains(2, 30), v=lambda M: state_vectors(M, UNIT)),
    {"M": walk([[0]] * 25, [[0]] * 25, "1/2"), "v": exactly(1, *[0] * 24)},
    most=22,
)
def funnel(M, v, most=30):
    """‖Pv‖₁ ≤ S‖v‖₁."""
    yield sum(p * v[t] for (row,) in M.successors for t, p in row) <= min(M.S, most) * sum(v)


@plant(
    with_mdp(chains(2, 32, kinds=["deterministic"])),
    {"M": walk([[min(s + 1, 29)] for s in range(30)], [[0]] * 30, "1/2")},
    most=25,
)
def first_visit(M, most=32):
    """A deterministic walk visits a state within S − 1 steps, or never."""
    d = evaluated(replace(M, mu=[R(int(s == 0)) for s in range(M.S)])).d
    least = (1 - M.gamma) * M.gamma ** (min(M.S, most) - 1)
    yield [x * x >= x * least for x in d]


@plant(
    with_mdp(chains(2, 50)),
    {"M": walk([[0]] * 45, [[0]] * 45, "1/2")},
    most=40,
)
def drift_from_uniform(M, most=50):
    """From a uniform start, TV(d, μ) ≤ γ(1 − 1/S)."""
    mu = [R(1, M.S)] * M.S
    drift = total_variation(evaluated(replace(M, mu=mu)).d, mu)
    yield drift <= M.gamma * (1 - R(1, min(M.S, most)))


@plant(
    drawn(x=st.lists(UNIT, min_size=20, max_size=30)),
    {"x": [F(k * (21 - k), 110) for k in range(1, 21)]},
    c=R("10.6"),
)
def path_poincare(x, c=8):
    """On a path of n states with zero ends, Σ x² ≤ (n + 1)²/8 Σ (Δx)²."""
    steps = [b - a for a, b in pairwise([R(0), *x, R(0)])]
    yield inner(x, x) <= (len(x) + 1) ** 2 * inner(steps, steps) / c


@plant(
    drawn(x=st.lists(UNIT, min_size=20, max_size=50)),
    {"x": [F(round(1000 / k**0.75), 1000) for k in range(1, 51)]},
    c=R("2.3"),
)
def long_hardy(x, c=4):
    """The squares of the running means of x sum to at most 4 Σ x²."""
    means = [total / k for k, total in enumerate(accumulate(x), 1)]
    yield inner(means, means) <= c * inner(x, x)


@plant(
    drawn(h=vectors(UNIT, 3), x=vectors(rationals(-1, 1), 3)),
    {"h": exactly("0.005", 0, 0), "x": exactly(1, 0, 0)},
    c=R("11.2"),
)
def quadratic_descent(h, x, c=4):
    """On a 1-smooth quadratic, T unit steps leave f ≤ ‖x₀‖²/(4T + 2)."""
    y = x
    for _ in range(T):
        y = [(b - a * b).enclosed() for a, b in zip(h, y)]
    yield inner(h, [b * b for b in y]) / 2 <= inner(x, x) / (c * T + 2) + R("1e-30")


@plant(
    drawn(tau=rationals(0, 1, open_low=True), x=rationals(-3, 3), eta=rationals("0.5", 1)),
    {"tau": F(1, 201), "x": F(1), "eta": F(1)},
    c=R("4.05"),
)
def huber_descent(tau, x, eta, c=4):
    """On Huber's function, T steps of η ≤ 1 leave f ≤ x₀²/(4Tη + 2)."""

    def slope(y):
        return maximum(-tau, minimum(tau, y))

    y = x
    for _ in range(T):
        y -= eta * slope(y)
    yield slope(y) * y - slope(y) ** 2 / 2 <= x * x / (c * T * eta + 2)


@plant(
    drawn(x=vectors(UNIT, T), eta=rationals("0.05", 3)),
    {"x": exactly(1, 0) * (T // 2), "eta": F(1)},
    c=13,
)
def long_hedge(x, eta, c=8):
    """With losses x and 1 − x, exponential weights has regret at most log 2/η + ηT/8."""
    totals, paid = [R(0), R(0)], 0
    for a in x:
        paid += inner(softmax(scaled(-eta, totals)), [a, 1 - a])
        totals = plus(totals, [a, 1 - a])
    yield paid - minimum(totals) <= log(R(2)) / eta + eta * T / c


@plant(
    drawn(M=mdps(states=(1, 3), actions=(1, 2))),
    {"M": walk([[1], [0]], [[1], [-1]], "0.9999")},
    c=R("1.8"),
)
def anchored_iteration(M, c=21):
    """After T steps anchored at 0, ‖Tv − v‖ ≤ 4(1 + ½ + … + 1/(T + 1))‖V*‖/(T + 1)."""
    v = [R(0)] * M.S
    for k in range(1, T + 1):
        v = [(R(k, k + 1) * x).enclosed() for x in improved(M, v)]
    yield farthest(improved(M, v), v) <= c * norm(optimal(M).V, "inf") / (T + 1) + R("1e-30")


@plant(
    drawn(M=mdps(states=(1, 3), actions=(1, 2), gamma=rationals("0.9", "0.999")), alpha=UNIT),
    {"M": walk([[0]], [[1]], "0.99"), "alpha": F(1)},
    extra=1,
)
def damped_iteration(M, alpha, extra=0):
    """T sweeps with step α shrink the error by (1 − α(1 − γ))^T."""
    v, best = [R(0)] * M.S, optimal(M).V
    for _ in range(T):
        v = [((1 - alpha) * x + alpha * y).enclosed() for x, y in zip(v, improved(M, v))]
    rate = 1 - alpha * (1 - M.gamma)
    yield farthest(v, best) <= rate ** (T + extra) * norm(best, "inf") + R("1e-20")


@plant(
    drawn(M=mdps(states=(1, 2), actions=(2, 2), rewards=(0, 1)), eta=rationals("0.01", 1)),
    {"M": walk([[0, 0]], [["0.256", 0]], "0.01"), "eta": F("0.05")},
    c=R("0.2"),
)
def natural_gradient_rate(M, eta, c=R("0.7")):
    """After T steps of natural PG, the gap is at most log 2/(ηT) + 1/((1 − γ)²T)."""
    V = next(islice(natural_pg(M, eta), T, None)).evaluation.V
    gap = inner(M.mu, optimal(M).V) - inner(M.mu, V)
    yield gap <= c / (eta * T) + 1 / ((1 - M.gamma) ** 2 * T)


@plant(drawn(x=vectors(UNIT, T)), {"x": exactly(1, 0) * (T // 2)}, c=R("0.43"))
def follow_the_leader(x, c=1):
    """Predicting the running mean has regret Σ (x_t − mean)²/t ≤ 1 + log T."""
    total = regret = R(0)
    for t, a in enumerate(x, 1):
        regret += (a - total / max(t - 1, 1)) ** 2 / t
        total += a
    yield regret <= c * (1 + log(R(T)))


@plant(
    pair(3, 8, lambda n: distributions(n, positive=True)),
    {"x": exactly("0.3", "0.3", "0.4"), "y": exactly("0.31", "0.29", "0.4")},
    c=R("3.998"),
)
def jensen_shannon(x, y, c=4):
    """The Jensen–Shannon divergence is at least a quarter of Σ (p − q)²/(p + q)."""
    middle = scaled(R(1, 2), plus(x, y))
    triangular = sum((p - q) ** 2 / (p + q) for p, q in zip(x, y))
    yield (kl(x, middle) + kl(y, middle)) / 2 >= triangular / c


@plant(
    pair(3, 6, lambda n: vectors(rationals(-10, 10), n)),
    {"x": exactly(0, 0, -10), "y": exactly("0.05", "-0.05", -10)},
    c=R("2.01"),
)
def softmax_cocoercive(x, y, c=2):
    """⟨σx − σy, x − y⟩ ≥ 2‖σx − σy‖²."""
    change = minus(softmax(x), softmax(y))
    yield inner(change, minus(x, y)) + R("1e-20") >= c * inner(change, change)


@plant(
    drawn(M=chains(3, 3), N=chains(3, 3)),
    {
        "M": walk([[0], [1], [2]], [[1], [0], [0]], "0.999"),
        "N": make_mdp(
            [[["0.999", "0.001", 0]], [[0, 1, 0]], [[0, 0, 1]]], [[1], [0], [0]], "0.999"
        ),
    },
    c=300,
    k=0,
)
def two_chains(M, N, c=1, k=1):
    """Rewards within ε and rows within TV δ give values within (ε + γδ/(1 − γ))/(1 − γ)."""
    N = replace(N, gamma=M.gamma)
    epsilon = norm(minus(M.r, N.r), "inf")
    delta = maximum(total_variation(p, q) for (p,), (q,) in zip(M.P, N.P))
    slip = epsilon + c * M.gamma * delta / (1 - M.gamma) ** k
    yield farthest(evaluated(M).V, evaluated(N).V) <= slip / (1 - M.gamma)


@plant(
    drawn(r=vectors(UNIT, 4), **dict.fromkeys("xy", vectors(rationals(-10, 10), 4))),
    {
        "r": exactly(1, 0, 0, 0),
        "x": exactly("-1.3", 0, -10, -10),
        "y": exactly("-1.28", "-0.02", -10, -10),
    },
    c=R("0.189"),
)
def gradient_lipschitz(r, x, y, c=F(5, 2)):
    """The gradient of a softmax bandit is 5/2-Lipschitz."""

    def slope(theta):
        pi = softmax(theta)
        return [p * (a - inner(pi, r)) for p, a in zip(pi, r)]

    change, step = minus(slope(x), slope(y)), minus(x, y)
    yield inner(change, change) <= c * c * inner(step, step) + R("1e-30")


@plant(
    with_mdp(mdps(states=(3, 6), actions=(2, 3), rewards=(0, 1)), pi=policies, new=policies),
    {
        "M": walk([[0, 1], [1, 1], [2, 2]], [[1, 0], [0, 0], [0, 0]], "1/2"),
        "pi": exactly([1, 0]) * 3,
        "new": exactly(["0.999", "0.001"], [1, 0], [1, 0]),
    },
    {"γ ≥ 1/2": lambda M: 2 * M.gamma >= 1},
    c=R("0.98"),
)
def near_policies(M, pi, new, c=1):
    """Policies within TV ε have values within ε/(1 − γ)²."""
    epsilon = maximum(map(total_variation, pi, new))
    yield farthest(M.evaluate(pi).V, M.evaluate(new).V) <= c * epsilon / (1 - M.gamma) ** 2


@plant(
    pair(4, 8, lambda n: vectors(rationals("0.01", 10), n)),
    {"x": exactly(2, 1, 1, 1), "y": exactly(1, 2, 1, 1)},
    c=R("1.99999"),
)
def dunkl_williams(x, y, c=2):
    """‖x/‖x‖ − y/‖y‖‖ ≤ 2‖x − y‖/(‖x‖ + ‖y‖), with equality where the norms agree."""
    a, b = norm(x), norm(y)
    turn, step = minus(scaled(1 / a, x), scaled(1 / b, y)), minus(x, y)
    yield inner(turn, turn) * (a + b) ** 2 <= c * c * inner(step, step) + R("1e-30")
