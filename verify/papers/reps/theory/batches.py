"""A batch of t samples in the statement language: its estimates, and the events of Lemma 13.

An event says something of every time. A theorem on it takes only what it says of the time t, and
so holds at all times wherever the event does.
"""

from verify.papers.reps.theory import *

from .concentration import boundary, lnln

VILLE = "Ville's inequality"
t, delta = integer("t"), real("delta")
W, m, c, a, b = map(real, "Wmcab")
counts = family("counts", "N(#1, #2)", 2)
"""How many of the t samples go from a pair to a state."""

BATCH = "Of the first $t$ samples, $N(i, s)$ go from the pair $i$ to the state $s$."
RANGES = assume({"t ≥ 1": t >= 1, "0 < δ < 1": [delta > 0, delta < 1]})


@define(r"\mathcal B(#1, #2, #3, #4)", W, m, c, delta, opaque=True)
def stitched(W: Any, m: Any, c: Any, delta: Any) -> Any:
    """The right side of Lemma 13."""
    return boundary(W, m, c, delta)


@define("N_{#1}", i)
def count(i: Any) -> Any:
    return over_states(counts(i, s))


@define(r"\hat W_{#1}", i)
def W_hat(i: Any) -> Any:
    return over_states(counts(i, s) * v(s)) / count(i)


@define(r"\hat A_{#1}", i)
def A_hat(i: Any) -> Any:
    return r(i) - v(state(i)) + gamma * W_hat(i)


def confidence(delta: Any) -> Any:
    return log(R("5.2") / delta)


def ell(delta: Any) -> Any:
    """The most that the logarithm of Lemma 13 can be while W ≤ tm."""
    return R("1.4") * lnln(2 * t) + confidence(delta)


@define(r"\sigma^2_{#2}(#1)", v, i, opaque=True)
def next_variance(v: Any, i: Any) -> Any:
    return over_states(P(i, s) * (ahead(v, i) - v(s)) ** 2)


@define("B_{#2}(#1)", v, i, opaque=True)
def B(v: Any, i: Any) -> Any:
    return exp(eta * A(v, i)) / Z(v)


@define(r"\hat Z")
def Z_hat() -> Any:
    return over_pairs(count(j) / t * exp(eta * A_hat(j)), j)


@define(r"\hat B_{#1}", i)
def B_hat(i: Any) -> Any:
    return exp(eta * A_hat(i)) / Z_hat()


def counts_event(delta: Any) -> Any:
    """Lemma 13 for each sign of N − tq. It costs 2δ for each pair."""
    bound = stitched(t * q(i) * (1 - q(i)), q(i), 1, delta)
    return assume("(counts)", forall(i, is_pair(i), abs(count(i) - t * q(i)) <= bound))


def line(rate: Any, n: Any, mean: Any, delta: Any) -> Any:
    """The supermartingale rate^N exp(−mean (rate − 1)) is at most 1/δ, in logarithms."""
    return n * log(rate) + (1 - rate) * mean <= log(1 / delta)


def values_event(delta: Any) -> list[Any]:
    """One line for the count, and Lemma 13 for each sign of ΣX. They cost δ, δ/2 and δ/2."""
    summed = count(i) * ahead(v, i) - over_states(counts(i, s) * v(s))
    bound = stitched(t * q(i) * next_variance(v, i), q(i) * sup(v) ** 2, 2 * sup(v), delta / 2)
    return [
        assume("(line)", forall(i, is_pair(i), line(R(1, 4), count(i), t * q(i), delta))),
        assume("(sums)", forall(i, is_pair(i), implies(sup(v) > 0, abs(summed) <= bound))),
    ]


@ANY_MDP.lemma
def union_bound() -> Stating:
    yield assume(c >= 0)
    yield over_pairs(c) <= S * actions * c
    p = yield proof
    p.qed(sum_of_constant(**PAIRS), mdp["sizes"])


@lemma
def root_at_most() -> Stating:
    yield implies(between(0, a, b**2), b >= 0, sqrt(a) <= b)


@lemma
def from_one() -> Stating:
    yield assume(a >= 1)
    yield [log(a) / log(2) >= 0, log(2 * a) >= R(1, 2), lnln(2 * a) >= R("-0.37")]
    p = yield proof
    p.defined(p.calculus(log(2) > 0), p.calculus(p.statement.conclusions[""], a >= 1))


@lemma
def logarithms() -> Stating:
    u = lnln(2 * t)
    yield RANGES
    yield "δ", confidence(delta) >= R("1.64")
    yield "t", [log(2 * t) >= R(1, 2), u >= R("-0.37"), implies(t == 1, u < 0)]
    yield "t", [implies(t == 2, between(R("0.326"), u, R("0.327")))]
    yield "t", [implies(t >= 3, u >= R(1, 2)), implies(t >= 8, u >= 1)]
    p = yield proof
    p.calculus(confidence(delta) >= R("1.64"), delta > 0, delta < 1)
    found = [p.use(from_one(a=t))]
    for times, bounds in (
        ([t >= 1, t <= 1], u < 0),
        ([t >= 2, t <= 2], between(R("0.326"), u, R("0.327"))),
        ([t >= 3], u >= R(1, 2)),
        ([t >= 8], u >= 1),
    ):
        with p.show(implies(times, bounds)) as case:
            p.calculus(bounds, times)
        found.append(case)
    p.qed(found)
    p.defined(found)


@lemma
def by_time() -> Stating:
    """The boundary grows with W, and b stands for the root."""
    yield from (RANGES, assume(m > 0, c > 0, W <= t * m, b >= 0, t * m * ell(delta) <= b**2))
    yield stitched(W, m, c, delta) <= R("1.44") * b + R("0.41") * c * ell(delta)
    p = yield proof
    z = maximum(W / m, 1)
    own = R("1.4") * lnln(2 * z) + confidence(delta)
    early = p.have([z >= 1, z <= t])
    signs = p.use(from_one(a=z), early)
    rising = log_increases(x=2 * z, y=2 * t), log_increases(x=log(2 * z), y=log(2 * t))
    less = p.have([own > 0, own <= ell(delta)], early, signs, rising, logarithms)
    size = p.have(between(m, maximum(W, m), t * m))
    under = p.have(between(0, maximum(W, m) * own, t * m * ell(delta)), less, size)
    root = p.have(sqrt(maximum(W, m) * own) <= b, under, root_at_most(a=maximum(W, m) * own))
    p.qed(root, less, stitched(W, m, c, delta))
    p.defined(signs, less, under, logarithms)
