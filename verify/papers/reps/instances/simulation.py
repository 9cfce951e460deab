"""Streams of samples, on which the probability of a statement's event is estimated.

No time that such a statement speaks of is early enough for a sum over all histories. So a history
stands for a group of seeded streams, and an estimate encloses the solvers' values on all of them.
"""

import math
from bisect import bisect
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate

from verify import Undecided, exit_probability, flat, mdps, minus, squared_norm
from verify.modelling import Valuation, failure_rate, trials
from verify.solvers import reps
from verify.theories.probability import E

from ..theory.batches import *
from ..theory.settings import listed

SEEDS, _GROWTH = st.integers(0, 2**32), (1, 4, 64)
_METHOD = """The event is evaluated on 64/δ′ streams of samples, where δ′ is the chance of failure
    that is allowed, at 1, 4 and 64 times the first t that applies. The share that fail is bounded
    by a Clopper–Pearson interval, each end at confidence 1 − 10⁻¹⁴. Counts past 2⁴⁰ follow the
    binomial's normal or Poisson limit."""
_ENCLOSED = """ On an edge instance δ′ is 10⁻³⁰, and the probability at the first t is enclosed."""
SAMPLES = r"""Draw samples $\omega_1, \omega_2, \dots$ independently from $q \times P$. A sample
    $k$ is the pair $\operatorname{div}(k, |S|)$ with the next state $k \bmod |S|$."""


def first_time(applies: Callable[[int], Any]) -> int:
    """The least t ≥ 3 that meets a condition which, from t = 3 on, stays true once it is true."""
    fails, holds = 2, 3
    while not applies(holds):
        fails, holds = holds, holds * holds
    while holds - fails > 1:
        middle = math.isqrt(fails * holds) if holds > 4 * fails else (fails + holds) // 2
        fails, holds = (fails, middle) if applies(middle) else (middle, holds)
    return holds


def estimated(runs: int, T: int, holds: Callable[[range], Any]) -> Real:
    """The probability of an event on so many runs. A group that may disagree on it is halved."""
    failed, unknown, groups = 0, 0, [range(runs)]
    for group in groups:
        try:
            failed += (1 - holds(group)) * len(group)
        except Undecided:
            half = len(group) // 2
            groups += [group[:half], group[half:]] if half else []
            unknown += not half
    return 1 - failure_rate(failed, failed + unknown, runs)


def hull(*values: Any) -> Any:
    """An enclosure of all these numbers."""
    return Real.between(minimum(values), maximum(values)) if values[1:] else values[0]


def solved(M: MDP, eta: Real, counts: Callable[[int, Any], Any]) -> dict[Any, Any]:
    """The solvers' estimates, where ``counts(t, h)`` has each stream's count of each transition."""
    empirical, moves = cache(partial(reps.empirical, M)), reps.transitions(M)
    ends = [0, *accumulate(len(M.successors[s][a]) for s, a in M.pairs)]

    def next_value(t: int, v: Any, i: int, h: Any) -> Any:
        (s, a), values = M.pairs[i], listed(v, M.S)
        rows = (empirical(x).successors[s][a] for x in counts(t, h))
        return hull(*(sum(p * values[s2] for s2, p in row) for row in rows))

    def weights(seen: MDP, v: Any) -> Any:
        return flat(reps.weights(seen, eta, listed(v, M.S)))

    def squared_error(w: Any, u: Any) -> Any:
        B, u = table(M, w), listed(u, M.S)
        errors = ((x, minus(reps.sampled_gradient(M, B, x), u)) for x in moves)
        return sum(x.probability * squared_norm(error) for x, error in errors)

    return {
        mean_at: lambda w, s: reps.mean_gradient(M, table(M, w))[s],
        spread: squared_error,
        count: lambda t, i, h: hull(*{sum(x[ends[i] : ends[i + 1]]) for x in counts(t, h)}),
        W_hat: next_value,
        B: lambda v, i: weights(M, v)[i],
        B_hat: lambda t, v, h: [*map(hull, *(weights(empirical(x), v) for x in counts(t, h)))],
    }


def _enclosed(M: MDP, t: int) -> dict[Any, Any]:
    """For an event that keeps each count at time t in a band. A history (i, n) has the count n at
    the pair i and the mean elsewhere, and bisection finds the band of the event."""
    means = [ceil(t * x) for x in flat(M.q)]

    def leaves(i: int, holds: Callable[..., int]) -> Real:
        low = bisect(range(means[i]), 0, key=lambda n: holds((i, n)))
        high = bisect(range(t + 1), 0, means[i], key=lambda n: 1 - holds((i, n))) - 1
        return exit_probability(flat(M.q)[i], {t: (low, high)})

    def chance(T: int, holds: Callable[..., int]) -> Real:
        each = [leaves(i, holds) for i in range(len(means))]
        return 1 - Real.between(maximum(each), sum(each))

    return {count: lambda t, i, h: h[1] if i == h[0] else means[i], _EXPECTATION: chance}


def _streams(late: Proposition, allowed: Formula) -> Callable[..., dict[Any, Any]]:
    def bind(M: MDP, eta: Real, v: Any, delta: Real, xi: Real, seed: int | None) -> dict[Any, Any]:
        values, model = dict(zip(_VARIABLES, (v, delta, xi, xi))), with_kl(M, eta)
        first = first_time(lambda n: Valuation(model, values | {t: n}).holds(late))
        if seed is None:
            return model | _enclosed(M, first) | {t: [first], T: first, epsilon: xi}
        runs, times = trials(Valuation(model, values).value(allowed)), [first * n for n in _GROWTH]

        @cache
        def streams() -> dict[int, Any]:
            sampler = reps.Sampler(M, seed)
            batches = (sampler.batches(b - a, runs) for a, b in zip([0, *times], times))
            return {t: counts.tolist() for t, counts in zip(times, accumulate(batches))}

        tree = {t: times, T: times[-1], epsilon: xi, _EXPECTATION: partial(estimated, runs)}
        return model | solved(M, eta, lambda t, h: {tuple(streams()[t][k]) for k in h}) | tree

    return bind


_VARIABLES, _EXPECTATION = (v, delta, xi, epsilon), head(samples(E(T, 1)))


def on_streams(setting: Setting, late: Proposition, cost: int, *edges: Instance) -> Setting:
    """For a statement about the times that are ``late``. Its chance of failure is
    ``cost`` · |S||A|δ, or δ if ``cost`` is 0. On streams that is 1/2."""

    def rest(M: MDP) -> st.SearchStrategy[Instance]:
        scaled = st.tuples(magnitudes(-2, 1), vectors(rationals(-1, 1), M.S))
        symbols = {
            "v": scaled.map(lambda drawn: tuple(drawn[0] * x for x in drawn[1])),
            "eta": magnitudes(-3, 2),
            "xi": rationals("1e-5", 1, open_high=True) | magnitudes(-5, -1),
            "seed": SEEDS,
        }
        return st.fixed_dictionaries(symbols).map(lambda drawn: {**drawn, **odds(M)})

    def odds(M: MDP) -> Instance:
        return {"delta": Fraction(1, 2 * (cost * M.S * max(M.shape) or 1))}

    return setting.narrowed(
        lead=SAMPLES,
        given=About("M", mdps(states=(1, 2), actions=(1, 2), rewards=(0, 1)), rest),
        edges=[{**odds(edge["M"]), "seed": 0, **edge} for edge in edges],
        bind=_streams(late, cost * S * actions * delta if cost else delta),
        method=_METHOD + _ENCLOSED * (FAR_TAIL in edges),
        cost=20,
    )


COIN_TOSSES = {
    "M": dense("9/10", [[["1/2", "1/2"]] * 2] * 2, [[1, 0], [1, 0]]),
    "v": (Fraction(1), Fraction(-1)),
    "eta": Fraction(1, 20),
    "xi": Fraction(1, 2),
}
"""The uniform 2 × 2 MDP, where a sample of W has the greatest variance."""
FAR_TAIL = COIN_TOSSES | {"delta": Fraction(1, 8 * 10**30), "seed": None}
"""For a statement about the counts alone. With no seed, nothing is sampled."""
RARE_JUMP = {
    "M": dense("1/2", [[[0, 1]], [[1, 0]]], [[1], [0]], q=[["1/300"], ["299/300"]]),
    "v": (Fraction(0),) * 2,
    "eta": Fraction(30),
    "xi": Fraction(1, 10**5),
}
"""All of λ sits on the rarest pair, which changes state. There B̂ is 1/q̂, as large as can be."""
