"""More errors on which the search was tuned."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import islice, pairwise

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
from verify import (
    About,
    R,
    exp,
    log,
    logits,
    make_mdp,
    maximum,
    mdps,
    natural_pg,
    optimal,
    policies,
    rationals,
    softmax_pg,
    sqrt,
)

CASES = []
plant = planting(CASES)
STAY_OR_GO = [[0, 1], [1]]
UNIT = rationals(0, 1)


def table(M, entry):
    return st.tuples(*[st.tuples(*[entry] * n) for n in M.shape])


def sized(sizes, **symbols):
    return sizes.flatmap(lambda n: st.fixed_dictionaries({k: f(n) for k, f in symbols.items()}))


@plant(
    with_mdp(r=lambda M: table(M, UNIT)),
    {"M": walk([[0, 0]], [[1, 0]], "1/2"), "r": exactly(["0.49", "0.51"])},
    c=R("1.9"),
)
def wrong_rewards(M, r, c=2):
    """A policy that is optimal for rewards within ε loses at most 2ε/(1 − γ)."""
    error = maximum([farthest(x, y) for x, y in zip(M.r, r)])
    V = M.evaluate(greedy(optimal(replace(M, r=r)).Q)).V
    yield inner(M.mu, V) >= inner(M.mu, optimal(M).V) - c * error / (1 - M.gamma)


@plant(
    with_mdp(pi=policies, new=policies),
    {
        "M": walk(STAY_OR_GO, [[1, 0], [0]], "0.999", [1, 0]),
        "pi": exactly([1, 0], [1]),
        "new": exactly(["0.9999", "0.0001"], [1]),
    },
    c=300,
    k=1,
)
def imitation(M, pi, new, c=1, k=2):
    """A clone that errs with chance ε under the expert's states loses at most ε/(1 − γ)²."""
    e = M.evaluate(pi)
    error = inner(e.d, [variation(p, q) for p, q in zip(pi, new)])
    yield inner(M.mu, e.V) - inner(M.mu, M.evaluate(new).V) <= c * error / (1 - M.gamma) ** k


@plant(
    with_mdp(v=lambda M: st.tuples(*[rationals(-10, 10)] * M.S)),
    {"M": walk([[0], [1]], [[0], [0]], "1/2"), "v": exactly(1, 0)},
    {"γ ≥ 1/2": lambda M: 2 * M.gamma >= 1},
    c=R("0.96"),
)
def macqueen(M, v, c=1):
    """V* ≤ Tv + γ max(Tv − v)/(1 − γ), and likewise below."""
    step = improved(M, v)
    fall = maximum([a - b for a, b in zip(v, step)])
    for best, x in zip(optimal(M).V, step):
        yield best >= x - (c * fall if fall > 0 else fall) * M.gamma / (1 - M.gamma)


@plant(
    with_mdp(mdps(states=(1, 10), actions=(1, 2), rewards=(0, 1)), pi=policies),
    {"M": walk([[s] for s in range(10)], [[0]] * 10, "1/2"), "pi": exactly([1]) * 10},
    most=9,
)
def visitation_roots(M, pi, most=10):
    """Σ √d(s) ≤ √S."""
    yield sum(sqrt(d) for d in M.evaluate(pi).d) ** 2 <= min(M.S, most) * R("1.001")


@plant(
    with_mdp(mdps(states=(1, 3), actions=(1, 5), rewards=(0, 1)), t=lambda M: rationals("0.01", 2)),
    {"M": walk([[0] * 5], [[0] * 5], "1/2"), "t": F(1)},
    most=4,
)
def entropy_bias(M, t, most=5):
    """A soft backup of V* exceeds it by at most τ log A."""
    best = optimal(M)
    for v, row in zip(best.V, best.Q):
        soft = t * log(sum(exp((q - v) / t) for q in row))
        yield soft <= t * log(R(min(max(M.shape), most))) + R("1e-9")


@plant(
    with_mdp(theta=logits),
    {"M": walk([[0, 0]], [[1, 0]], "1/2"), "theta": exactly([0, 0])},
    c=R("0.47"),
    k=1,
)
def gradient_size(M, theta, c=F(1, 2), k=2):
    """The softmax policy gradient has ℓ1 norm at most 1/(2(1 − γ)²)."""
    e = M.evaluate([gibbs(row) for row in theta])
    size = sum(abs(e.d[s] * e.pi[s][a] * e.A[s][a]) for s, a in M.pairs) / (1 - M.gamma)
    yield size <= c / (1 - M.gamma) ** k


@plant(
    with_mdp(mdps(states=(1, 3), rewards=(0, 1)), theta=logits, step=lambda M: rationals(0, 1)),
    {"M": walk([[0, 0, 0]], [[1, "0.9", 0]], "1/2"), "theta": exactly([-2, 1, 1]), "step": F(1)},
    c=R("0.001"),
    first=1,
)
def best_action_grows(M, theta, step, c=1, first=0):
    """A step of softmax PG raises the logit of a greedy action; it need not raise its share."""
    old, new = islice(softmax_pg(M, step * c, theta), 2)
    for s, row in enumerate(greedy(old.evaluation.Q)):
        a = next(a for a, x in enumerate(row) if x == 1)
        gain = [y - x for x, y in zip(old.theta[s], new.theta[s])]
        yield gain[a] + R("1e-9") >= first * maximum(gain)


@plant(
    with_mdp(mdps(states=(1, 7), actions=(1, 2), rewards=(0, 1), ragged=False)),
    {"M": walk([[s, min(s + 1, 4)] for s in range(5)], [["0.1", 0]] * 4 + [[1, 1]], "0.9")},
    rounds=3,
)
def rounds_of_policy_iteration(M, rounds=128):
    """Policy iteration ends after as many rounds as there are policies."""
    V = M.evaluate([[R(int(a == 0)) for a in range(n)] for n in M.shape]).V
    for _ in range(rounds):
        V, before = M.evaluate(greedy(M.backup(V))).V, V
        if farthest(V, before) == 0:
            break
    yield farthest(V, optimal(M).V) <= R("0.01") / (1 - M.gamma)


@plant(
    sized(st.integers(2, 6), p=simplex, q=simplex),
    {"p": exactly("0.5", "0.5"), "q": exactly("0.51", "0.49")},
    c=R("1.96"),
)
def hellinger_and_variation(p, q, c=2):
    """TV² ≤ 2H², where H² = 1 − Σ √(pq)."""
    yield variation(p, q) ** 2 <= c * (1 - sum(sqrt(a * b) for a, b in zip(p, q))) + R("1e-20")


@plant(
    sized(st.integers(2, 8), p=lambda n: simplex(n, 0), q=lambda n: simplex(n, 0)),
    {"p": exactly(1, 0, 0, 0, 0, 0, 0), "q": exactly("0.4", *["0.1"] * 6)},
    most=5,
)
def continuity_of_entropy(p, q, most=8):
    """|H(p) − H(q)| ≤ TV log(n − 1) + h(TV)."""

    def entropy(x):
        return -sum(a * log(a) for a in x if a != 0)

    t = variation(p, q)
    bound = t * log(R(min(len(p) - 1, most))) + entropy([t, 1 - t])
    yield entropy(q) - entropy(p) <= bound + R("1e-12")


@plant(
    st.fixed_dictionaries({"x": st.lists(UNIT, min_size=1, max_size=10), "lam": rationals(1, 10)}),
    {"x": exactly(1), "lam": F(1)},
    c=R("1.4"),
)
def elliptical_potential(x, lam, c=2):
    """Σ x_t²/V_t ≤ 2 log(V_end/λ), where V_t is λ and the earlier x²."""
    V, total = lam, R(0)
    for a in x:
        total, V = total + a * a / V, V + a * a
    yield total <= c * log(V / lam)


@plant(
    st.fixed_dictionaries(
        {"h": rationals(0, 1), "x": rationals(-3, 3), "T": st.integers(1, 30)},
    ),
    {"h": F(1, 61), "x": F(1), "T": 30},
    c=R("11.5"),
)
def gradient_descent(h, x, T, c=4):
    """On hx²/2 with unit steps, f(x_T) ≤ x_0²/(4T + 2)."""
    yield h * (x * (1 - h) ** T) ** 2 / 2 <= x * x / (c * T + 2)


@plant(
    st.fixed_dictionaries(
        {"g": st.lists(st.integers(-10, 10), min_size=1, max_size=10), "eta": rationals("0.01", 2)}
    ),
    {"g": [10, -10] * 5, "eta": F(1)},
    c=R("0.44"),
)
def online_descent(g, eta, c=F(1, 2)):
    """On [−1, 1], online gradient descent has regret at most 1/(2η) + η Σ g²/2."""
    slopes, x, paid = [R(a, 10) for a in g], R(0), R(0)
    for a in slopes:
        paid, x = paid + a * x, maximum(-1, -maximum(-1, eta * a - x))
    yield (
        paid + abs(sum(slopes))
        <= 1 / (2 * eta) + c * eta * inner(slopes, slopes) - (R(1, 2) - c) / eta
    )


@plant(
    st.fixed_dictionaries(
        {"n": st.integers(1, 25), "k": st.integers(0, 25), "p": rationals("0.01", "0.99")}
    ),
    {"n": 25, "k": 25, "p": F("0.9")},
    {"a tail": lambda n, k, p: [k <= n, k >= n * p]},
    c=R("1.03"),
)
def chernoff(n, k, p, c=1):
    """P(Bin(n, p) ≥ k) ≤ exp(−n kl(k/n, p))."""
    term, tail = p**n, R(0)
    for j in range(n, k - 1, -1):
        tail, term = tail + term, term * j * (1 - p) / ((n - j + 1) * p)
    yield tail <= R("1.001") * exp(-c * n * divergence([R(k, n), R(n - k, n)], [p, 1 - p]))


@plant(
    sized(
        st.integers(2, 4),
        P=lambda n: st.tuples(*[simplex(n, 0)] * n),
        p=lambda n: simplex(n, 0),
        q=lambda n: simplex(n, 0),
    ),
    {"P": exactly(["0.9", "0.1"], ["0.1", "0.9"]), "p": exactly(1, 0), "q": exactly(0, 1)},
    k=2,
)
def dobrushin(P, p, q, k=1):
    """A kernel contracts TV by the greatest TV between two of its rows."""
    rate = maximum([variation(x, y) for x in P for y in P])
    after = [[inner(x, column) for column in zip(*P)] for x in (p, q)]
    yield variation(*after) <= rate**k * variation(p, q)


@plant(
    st.fixed_dictionaries({"x": st.lists(rationals(-1, 1), min_size=1, max_size=8)}),
    {"x": exactly("0.3", "0.6", "0.8", "0.95", "0.95", "0.8", "0.6", "0.3")},
    c=R("10.1"),
)
def wirtinger(x, c=8):
    """With zero ends and n inner points, Σ x² ≤ (n + 1)²/8 Σ (Δx)²."""
    steps = [b - a for a, b in pairwise([R(0), *x, R(0)])]
    yield inner(x, x) <= (len(x) + 1) ** 2 * inner(steps, steps) / (c if len(x) > 6 else 8)


@plant(
    with_mdp(pi=policies, new=policies, alpha=lambda M: UNIT),
    {
        "M": walk([[0, 1], [1, 0]], [[0, 1], [0, 0]], "0.99", [1, 0]),
        "pi": exactly([1, 0], [1, 0]),
        "new": exactly([0, 1], [1, 0]),
        "alpha": F("0.01"),
    },
    c=10,
    k=1,
)
def conservative_step(M, pi, new, alpha, c=2, k=2):
    """A mixture gains at least α𝔸/(1 − γ) − 2α²γε/(1 − γ)²."""
    e = M.evaluate(pi)
    gains = [inner(p, A) for p, A in zip(new, e.A)]
    mixed = [[a + alpha * (b - a) for a, b in zip(p, q)] for p, q in zip(pi, new)]
    penalty = c * alpha**2 * M.gamma * maximum([abs(x) for x in gains]) / (1 - M.gamma) ** k
    gain = inner(M.mu, M.evaluate(mixed).V) - inner(M.mu, e.V)
    yield gain >= alpha * inner(e.d, gains) / (1 - M.gamma) - penalty


@plant(
    with_mdp(mdps(states=(2, 5), actions=(1, 1), rewards=(0, 1))),
    {"M": make_mdp([[["0.999", "0.001"]], [["0.001", "0.999"]]], [[1], [0]], "0.999999")},
    {"it mixes": lambda M: [len(row) == M.S for (row,) in M.successors]},
    c=R("0.9"),
)
def span_of_values(M, c=1):
    """The span of V is at most 1/(1 − γτ), where τ is the kernel's contraction rate."""
    rows = [[p for _, p in row] for (row,) in M.successors]
    rate = maximum([variation(x, y) for x in rows for y in rows])
    V = M.evaluate([[R(1)]] * M.S).V
    spread = maximum(list(V)) + maximum([-v for v in V])
    yield spread <= (c if 2 * rate * M.gamma > 1 else 1) / (1 - M.gamma * rate)


@plant(
    with_mdp(
        mdps(states=(1, 2), actions=(2, 16), rewards=(0, 1), ragged=False),
        T=lambda M: st.integers(1, 10),
        eta=lambda M: rationals("0.01", 5),
    ),
    {"M": walk([[0] * 16], [[1] + [0] * 15], "0.01"), "T": 10, "eta": F("0.25")},
    logs=0,
)
def natural_gradient_log(M, T, eta, logs=1):
    """After T steps of natural PG from θ = 0, the gap is at most log A/(ηT) + 1/((1 − γ)²T)."""
    V = next(islice(natural_pg(M, eta), T, None)).evaluation.V
    bound = log(R(M.shape[0])) ** logs / (eta * T) + 1 / ((1 - M.gamma) ** 2 * T)
    yield inner(M.mu, optimal(M).V) - inner(M.mu, V) <= bound


def kernel_row(M, s, a):
    row = dict(M.successors[s][a])
    return [row.get(t, R(0)) for t in range(M.S)]


@st.composite
def learned_model(draw, M):
    counts = [[draw(simplex(M.S, 0)) for _ in range(n)] for n in M.shape]
    return {"N": make_mdp(counts, M.r, M.gamma)}


@plant(
    About("M", mdps(states=(2, 3), actions=(2, 2), rewards=(0, 1), ragged=False), learned_model),
    {
        "M": make_mdp([[["0.999", "0.001"], [1, 0]], [[0, 1]] * 2], [[1, "0.99"], [0, 0]], "0.999"),
        "N": walk([[0, 0], [1, 1]], [[1, "0.99"], [0, 0]], "0.999"),
    },
    c=60,
    k=1,
)
def certainty_equivalence(M, N, c=2, k=2):
    """Planning in a model whose rows are within TV ε loses at most 2γε/(1 − γ)²."""
    error = maximum([variation(kernel_row(M, s, a), kernel_row(N, s, a)) for s, a in M.pairs])
    loss = farthest(optimal(M).V, M.evaluate(greedy(optimal(N).Q)).V)
    yield loss <= c * M.gamma * error / (1 - M.gamma) ** k
