"""Plug-in estimates for the KL dual, from samples (s, a, s′) with (s, a) ~ q and s′ ~ P(·|s, a).

With the weights B = exp(ηA^v) / Σ q exp(ηA^v), the gradient is an expectation over one sample:

    ∇J_D(v) = (1 − γ)μ + E[B(s,a) (γ e_s′ − e_s)].

A batch gives an empirical MDP, whose q̂ and P̂ are frequencies. Its advantage is Â and its weights
are B̂. One further sample, weighted by B̂, estimates the gradient, with a bias.

Every estimator depends on a batch only through how often each transition occurred. Those counts
are multinomial, so one draw gives them, whatever the size of the batch.

Up to 2⁴⁰ samples the law is the multinomial itself. A larger batch is split into conditional
binomials, each of which gives way to its Poisson or its normal limit. By the theorems of Le Cam and
of Berry and Esseen, that moves a distribution function by less than 10⁻⁴.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

from verify.arithmetic import InputError, Number, Real, exp, like
from verify.mdp import MDP, Table
from verify.solvers.reps.objectives import advantage, flat, flow_residual, tabulated
from verify.solvers.reps.regularisers import KL, Vector

MOST_SAMPLES = 10**300
_EXACT_SAMPLES = 2**40
"""Past this many trials, rounding in numpy's binomial sampler is no longer negligible."""
_POISSON_MEAN = 2**26


class Transition(NamedTuple):
    """A possible sample, with its probability q(s,a) P(s′|s,a)."""

    s: int
    a: int
    successor: int
    probability: Number


def transitions(M: MDP) -> list[Transition]:
    """Every possible sample. Counts are listed in this order."""
    return [Transition(s, a, t, M.q[s][a] * p) for s, a in M.pairs for t, p in M.successors[s][a]]


def empirical(M: MDP, counts: Sequence[int]) -> MDP:
    """M with the frequencies q̂ and P̂. A pair that was never seen has no successor, so Ŵ = 0."""
    expected = sum(map(len, chain.from_iterable(M.successors)))
    if len(counts) != expected or min(counts) < 0 or not any(counts):
        raise InputError(f"a batch is {expected} counts, none negative and not all zero")
    one, total, remaining = like(M.gamma, 1), sum(counts), iter(counts)
    q, successors = [], []
    for row in chain.from_iterable(M.successors):
        seen = [(t, n) for (t, _), n in zip(row, remaining) if n]
        N = sum(n for _, n in seen)
        q.append(one * N / total)
        successors.append(tuple((t, one * n / N) for t, n in seen))
    return replace(M, q=tabulated(M, q), successors=tabulated(M, successors))


def weights(M: MDP, eta: Number, v: Vector) -> Table:
    """B^v, which is λ^v/q. On an empirical MDP it is B̂^v."""
    A = flat(advantage(M, v))
    level = KL(eta).level(A, flat(M.q))
    return tabulated(M, [exp(eta * (x - level)) for x in A])


def sampled_gradient(M: MDP, B: Table, sample: Transition) -> list[Number]:
    """(1 − γ)μ + B(s,a) (γ e_s′ − e_s)."""
    g = [(1 - M.gamma) * m for m in M.mu]
    g[sample.successor] += M.gamma * B[sample.s][sample.a]
    g[sample.s] -= B[sample.s][sample.a]
    return g


def mean_gradient(M: MDP, B: Table) -> list[Number]:
    """The expectation of ``sampled_gradient`` over its sample, with B held fixed."""
    return flow_residual(M, tabulated(M, [q * b for q, b in zip(flat(M.q), flat(B))]))


class Sampler:
    """A stream of batches that depends on M and the seed alone."""

    def __init__(self, M: MDP, seed: int) -> None:
        import numpy as np

        if seed < 0:
            raise InputError(f"a seed cannot be negative, but this one is {seed}")
        self._rng = np.random.default_rng(seed)
        exact = [Real(x.probability).fraction() for x in transitions(M)]
        # With the rarest first, no conditional probability suffers cancellation or exceeds 1/2.
        order = sorted(range(len(exact)), key=exact.__getitem__)
        total = sum(exact)
        self._exact = [exact[i] / total for i in order]
        self._rounded = np.array(self._exact, float)
        self._places = np.argsort(order)

    def counts(self, n: int) -> list[int]:
        """How often each transition occurs in a fresh batch of n samples."""
        return self.batches(n, 1)[0].tolist()

    def batches(self, n: int, size: int) -> Any:
        """``size`` independent batches of n samples, as the rows of an array of exact integers."""
        import numpy as np

        if not 0 <= n <= MOST_SAMPLES:
            raise InputError("a batch must have between 0 and 1e300 samples")
        if n <= _EXACT_SAMPLES:
            return self._rng.multinomial(n, self._rounded, size)[:, self._places]
        left, mass, columns = np.full(size, n, object), Fraction(1), []
        for p in self._exact[:-1]:
            columns.append(self._binomial(left, p / mass))
            left, mass = left - columns[-1], mass - p
        return np.stack([*columns, left], axis=1)[:, self._places]

    def _binomial(self, n: Any, p: Fraction) -> Any:
        import numpy as np

        if n.max() <= _EXACT_SAMPLES:
            return self._rng.binomial(n.astype(np.int64), float(p)).astype(object)
        scaled = n * p.numerator
        mean = (scaled / p.denominator).astype(float)
        if mean.max() <= _POISSON_MEAN:
            return self._rng.poisson(mean).astype(object)
        # The mean is kept in integers, since its rounding error could exceed the deviation.
        part = (scaled % p.denominator / p.denominator).astype(float)
        deviation = self._rng.normal(part, np.sqrt(mean * float(1 - p)))
        return scaled // p.denominator + np.frompyfunc(round, 1, 1)(deviation)
