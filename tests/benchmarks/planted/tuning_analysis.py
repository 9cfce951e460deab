"""Errors in probability, learning and linear algebra, on which the search was tuned."""

from fractions import Fraction as F
from itertools import accumulate, combinations

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from planted.common import divergence, exactly, inner, planting, simplex, variation
from verify import R, exp, log, maximum, minimum, rationals, sqrt
from verify.arithmetic.strategies import distributions

CASES = []
plant = planting(CASES)


def floats(low, high):
    return st.floats(low, high).map(F)


def row(entry, n):
    return st.lists(entry, min_size=n, max_size=n)


def by_size(least, most, **symbols):
    def of_size(n):
        return st.fixed_dictionaries({name: make(n) for name, make in symbols.items()})

    return st.integers(least, most).flatmap(of_size)


def normalised(weights):
    return tuple(F(w) / sum(weights) for w in weights)


def whole(A):
    return [[int(a) for a in line] for line in A]


@plant(
    by_size(
        3,
        6,
        p=distributions,
        x=lambda n: row(st.integers(-20, 20), n),
        level=lambda n: st.integers(-20, 20),
    ),
    {"p": exactly("0.2", "0.4", "0.4"), "x": [10, 0, 0], "level": 10},
    {"above the mean": lambda p, x, level: inner(p, x) < level},
    c=R("0.93"),
)
def cantelli(p, x, level, c=1):
    """For t > 0, P(X ≥ EX + t) ≤ Var X/(Var X + t²)."""
    mean = inner(p, x)
    variance = inner(p, [(a - mean) ** 2 for a in x])
    tail = sum(w for w, a in zip(p, x) if a >= level)
    yield tail * (variance + (level - mean) ** 2) <= c * variance


@plant(
    st.fixed_dictionaries({"p": st.lists(rationals(0, 1), min_size=4, max_size=9)}),
    {"p": exactly("0.005", "0.01", "0.002", "0.003")},
    c=R("0.94"),
)
def le_cam(p, c=1):
    """A sum of independent Bernoulli variables is within TV Σ p² of the Poisson of its mean."""
    law = [R(1)]
    for a in p:
        law = [(1 - a) * stay + a * rise for stay, rise in zip([*law, 0], [0, *law])]
    mean = sum(p)
    poisson = [exp(-mean)]
    for k in range(1, len(law)):
        poisson.append(poisson[-1] * mean / k)
    yield sum(maximum(a - b, R(0)) for a, b in zip(law, poisson)) <= c * inner(p, p)


@plant(
    by_size(2, 5, p=distributions, q=lambda n: distributions(n, positive=True)),
    {"p": exactly(1, 0), "q": exactly("0.000001", "0.999999")},
    c=200,
    power=R("0.5"),
)
def bretagnolle_huber(p, q, c=2, power=1):
    """The two errors of any test between p and q sum to at least exp(−KL(p, q))/2."""
    overlap = sum(minimum(a, b) for a, b in zip(p, q))
    yield overlap >= exp(-power * divergence(p, q)) / c


def float_weights(n):
    return row(floats(1e-6, 1), n).map(normalised)


@plant(
    by_size(2, 6, p=float_weights, q=float_weights),
    {"p": exactly("1/2", "1/2"), "q": normalised([F(1, 2**19), F(1)])},
    c=6,
    logs=0,
)
def divergence_by_hellinger(p, q, c=2, logs=1):
    """KL(p, q) ≤ (2 + log max p/q) Σ (√p − √q)²."""
    distance = sum((sqrt(a) - sqrt(b)) ** 2 for a, b in zip(p, q))
    ratio = maximum([a / b for a, b in zip(p, q)])
    yield divergence(p, q) <= (c + logs * log(ratio)) * distance


@plant(
    by_size(2, 12, p=simplex),
    {"p": normalised([1000 // k**2 for k in range(1, 11)])},
    c=R("2.75"),
    logs=0,
)
def arikan_guessing(p, c=1, logs=1):
    """Guessing one of n values takes at least (Σ √p)²/(1 + log n) tries on average."""
    ordered = sorted(p, key=lambda a: -a.fraction())
    tries = sum(k * a for k, a in enumerate(ordered, 1))
    yield sum(sqrt(a) for a in p) ** 2 <= (c + logs * log(R(len(p)))) * tries


@plant(
    st.fixed_dictionaries({"x": st.lists(floats(0, 10), min_size=1, max_size=16)}),
    {"x": [F(8 / k**0.85) for k in range(1, 15)]},
    c=2,
)
def hardy(x, c=4):
    """The squares of the running means of x sum to at most 4 Σ x²."""
    means = [total / k for k, total in enumerate(accumulate(x), 1)]
    yield inner(means, means) <= c * inner(x, x)


def stationary(P):
    """Of a chain with three states, by the tree theorem."""
    trees = [
        P[j][i] * P[k][i] + P[j][k] * P[k][i] + P[k][j] * P[j][i]
        for i, j, k in [(0, 1, 2), (1, 2, 0), (2, 0, 1)]
    ]
    return [w / sum(trees) for w in trees]


def sticky(*leaks):
    return tuple(
        tuple(1 - 2 * F(e) if i == j else F(e) for j in range(3)) for i, e in enumerate(leaks)
    )


KERNELS = st.tuples(*[distributions(3, positive=True)] * 3)


@plant(
    st.fixed_dictionaries({"P": KERNELS, "Q": KERNELS}),
    {"P": sticky("1e-5", "1e-5", "1e-5"), "Q": sticky("2e-5", "1e-5", "1e-5")},
    c=400,
    k=1,
)
def stationary_perturbation(P, Q, c=1, k=2):
    """Rows within TV ε give stationary laws within ε/(1 − τ), τ being P's ergodic coefficient."""
    error = maximum([variation(a, b) for a, b in zip(P, Q)])
    gap = 1 - maximum([variation(a, b) for a, b in combinations(P, 2)])
    yield variation(stationary(P), stationary(Q)) ** 2 * gap**k <= c * error**2


@plant(
    by_size(
        3,
        6,
        W=lambda n: arrays(np.int64, (n, n), elements=st.integers(0, 20)).filter(
            lambda W: (W + W.T).any(axis=1).all()
        ),
        share=lambda n: st.fractions(0, 1, max_denominator=50),
        T=lambda n: st.integers(1, 8),
    ),
    {"W": np.array([[0, 3, 5], [0, 0, 0], [0, 0, 0]]), "share": F(1), "T": 2},
    most=R("0.54"),
)
def lazy_returns(W, share, T, most=R("0.5")):
    """If a walk on a weighted graph moves with chance at most 1/2, P^t(x, x) never rises."""
    W, move = whole(W), share * most
    n = len(W)
    W = [[W[i][j] + W[j][i] for j in range(n)] for i in range(n)]
    law = [R(int(i == 0)) for i in range(n)]
    for _ in range(T):
        flow = [a / sum(line) for a, line in zip(law, W)]
        after = [(1 - move) * a + move * inner(flow, line) for a, line in zip(law, W)]
        yield after[0] <= law[0]
        law = after


@plant(
    st.fixed_dictionaries(
        {"up": st.lists(st.fractions(F(1, 2), 1, max_denominator=100), min_size=1, max_size=12)}
    ),
    {"up": exactly("0.5") * 9},
    c=8,
    k=1,
)
def ladder_hitting_time(up, c=1, k=2):
    """A walk reflected at 0 that climbs with chance at least 1/2 reaches n in mean time ≤ n²."""
    rung = total = R(1)
    for p in up:
        rung = (1 + (1 - p) * rung) / p
        total += rung
    yield total <= c * (len(up) + 1) ** k


PLANE = st.tuples(st.integers(-12, 12), st.integers(-12, 12))


@plant(
    st.fixed_dictionaries({"u": PLANE.filter(any), "X": st.lists(PLANE, min_size=2, max_size=6)}),
    {"u": (0, 1), "X": [(10, 1), (-9, 1)]},
    {"a margin": lambda u, X: [abs(inner(u, x)) > 0 for x in X]},
    c=R("2.25"),
    k=1,
)
def perceptron(u, X, c=1, k=2):
    """On points of norm at most r with margin γ, the perceptron errs at most (r/γ)² times."""
    signed = [x if inner(u, x) > 0 else [-a for a in x] for x in X]
    w, mistakes = [0, 0], 0
    for x in signed * 30:
        if inner(w, x) <= 0:
            w, mistakes = [a + b for a, b in zip(w, x)], mistakes + 1
    margin = min(inner(u, x) for x in signed)
    reach = max(inner(x, x) for x in X) * inner(u, u)
    yield R(mistakes**2 * margin ** (2 * k)) <= c * reach**k


@plant(
    by_size(3, 7, sees=lambda n: row(row(st.booleans(), n), n), p=simplex),
    {"sees": [[j < i for j in range(4)] for i in range(4)], "p": normalised([8, 4, 2, 1])},
    c=2,
    mutual=False,
)
def feedback_graph(sees, p, c=1, mutual=True):
    """On an undirected feedback graph, Σ p(i)/P(i is seen) is at most the independence number."""
    arms = range(len(p))
    free = [[]]
    for i in arms:
        free += [[*S, i] for S in free if not any(sees[i][j] or sees[j][i] for j in S)]
    seen = [
        sum(p[j] for j in arms if i == j or sees[j][i] or (mutual and sees[i][j])) for i in arms
    ]
    yield sum(a / b for a, b in zip(p, seen)) <= c * max(map(len, free))


@plant(
    by_size(2, 6, p=distributions, means=lambda n: row(row(rationals(0, 1), n), n)),
    {
        "p": exactly("0.2") * 5,
        "means": [[F(int(a == b)) for a in range(5)] for b in range(5)],
    },
    arms=3,
)
def information_ratio(p, means, arms=None):
    """Thompson sampling's squared regret is at most K times the mean of Var E[r(a) | a*]."""
    columns = list(zip(*means))
    prior = [inner(p, column) for column in columns]
    regret = sum(p[a] * (means[a][a] - m) for a, m in enumerate(prior))
    spread = [inner(p, [(r - m) ** 2 for r in column]) for column, m in zip(columns, prior)]
    yield regret**2 <= (arms or len(p)) * inner(p, spread)


@st.composite
def regression(draw):
    point = row(st.fractions(-3, 3, max_denominator=10), draw(st.integers(3, 5)))
    X = draw(st.lists(point.filter(any), min_size=2, max_size=8))
    return {"X": X, "u": draw(point), "share": draw(rationals(0, 1, open_low=True))}


@plant(
    regression(),
    {"X": [exactly(1, 2, 2), exactly(1, 0, 0)], "u": exactly(1, 2, 2), "share": F(1)},
    c=R("1.06"),
)
def least_mean_squares(X, u, share, c=1):
    """With exact labels ⟨u, x⟩ and η‖x‖² ≤ 1, LMS from 0 has total squared error ≤ ‖u‖²/η."""
    eta = c * share / maximum([inner(x, x) for x in X])
    left, paid = u, R(0)
    for x in X:
        error = inner(left, x)
        left, paid = [a - eta * error * b for a, b in zip(left, x)], paid + error**2
    yield eta * paid <= inner(u, u)


@plant(
    by_size(4, 5, A=lambda n: arrays(np.int64, (n, n), elements=st.integers(-9, 9))),
    {"A": np.array([[1, 0, 0, 1], [-1, 1, 0, 1], [-1, -1, 1, 1], [-1, -1, -1, 1]])},
    less=2,
)
def pivot_growth(A, less=1):
    """Elimination with partial pivoting enlarges the greatest entry at most 2^(n − 1) times."""
    rest = [[F(a) for a in line] for line in whole(A)]
    sizes = []
    while rest:
        sizes.append(max(abs(a) for line in rest for a in line))
        top = rest.pop(max(range(len(rest)), key=lambda i: abs(rest[i][0])))
        factors = [line[0] / top[0] if top[0] else 0 for line in rest]
        rest = [[a - f * b for a, b in zip(line[1:], top[1:])] for f, line in zip(factors, rest)]
    yield R(max(sizes)) <= R(2 ** (len(A) - less) * sizes[0])


@st.composite
def linear_system(draw):
    n = draw(st.integers(3, 4))
    A = [
        [draw(rationals(1, 10) if i == j else rationals(-5, 5)) for j in range(n)] for i in range(n)
    ]
    return {"A": A, "x": draw(row(st.integers(-20, 20), n).filter(any))}


@plant(
    linear_system(),
    {"A": exactly([1, 4, 4], [0, 5, 0], [0, 0, 5]), "x": [13, -1, -1]},
    by_rows=False,
)
def varah(A, x, by_rows=True):
    """If the diagonal dominates each row by δ, then ‖Ax‖∞ ≥ δ‖x‖∞."""
    lines = A if by_rows else zip(*A)
    gap = minimum([2 * abs(line[i]) - sum(map(abs, line)) for i, line in enumerate(lines)])
    yield maximum([abs(inner(line, x)) for line in A]) >= gap * max(map(abs, x))


def float_matrix(n):
    return arrays(np.float64, (n, n), elements=st.floats(-1, 1)).map(
        lambda A: [[F(a) for a in line] for line in A.tolist()]
    )


@plant(
    by_size(3, 4, A=float_matrix, B=float_matrix),
    {
        "A": exactly([0, 1, 0], [0, 0, 0], [0, 0, 0]),
        "B": exactly([0, 0, 0], [1, 0, 0], [0, 0, 0]),
    },
    c=R("1.86"),
)
def commutator(A, B, c=2):
    """Böttcher and Wenzel: in the Frobenius norm, ‖AB − BA‖² ≤ 2‖A‖²‖B‖²."""
    size = sum(
        (inner(a, down_b) - inner(b, down_a)) ** 2
        for a, b in zip(A, B)
        for down_a, down_b in zip(zip(*A), zip(*B))
    )
    yield size <= c * sum(inner(a, a) for a in A) * sum(inner(b, b) for b in B)


@plant(
    st.fixed_dictionaries(
        {
            "sets": st.lists(
                st.lists(st.integers(0, 9), min_size=1, max_size=5, unique=True),
                min_size=4,
                max_size=7,
            ),
            "worth": row(st.integers(1, 30), 10),
            "k": st.integers(2, 3),
        }
    ),
    {"sets": [[0, 2], [0, 1], [2, 3], [4]], "worth": [11, 10, 11, 10] + [1] * 6, "k": 2},
    extra=1,
)
def greedy_coverage(sets, worth, k, extra=0):
    """Choosing k sets greedily covers at least 1 − (1 − 1/k)^k of the best weight."""

    def covered(chosen):
        return sum(worth[i] for i in set().union(*chosen))

    chosen = []
    for _ in range(k):
        chosen.append(max(sets, key=lambda S: covered([*chosen, S])))
    best = max(map(covered, combinations(sets, k)))
    yield covered(chosen) >= (1 - R(k - 1, k) ** (k + extra)) * best


@plant(
    st.fixed_dictionaries(
        {
            "data": st.lists(st.tuples(floats(-3, 3), floats(-3, 3)), min_size=2, max_size=6),
            "x": floats(-5, 5),
            "share": floats(0, 1),
        }
    ),
    {"data": exactly([1, 0], [-1, 0]), "x": F(1, 8), "share": F(1)},
    c=R("2.1"),
)
def logistic_descent(data, x, share, c=2):
    """On Σ log(1 + e^(ax + b)) + x²/200, a step of at most 2/L does not enlarge the gradient."""

    def slope(at):
        return sum(a / (1 + exp(-a * at - b)) for a, b in data) + at / 100

    L = sum(a * a for a, _ in data) / 4 + R("0.01")
    g = slope(x)
    yield abs(slope(x - c * share * g / L)) <= abs(g)
