"""Plug-in estimates for the dual of KL-regularised REPS, from the counts of a batch of samples.

With the weights B = exp(ηA^v) / Σ q exp(ηA^v), the gradient is an expectation over one sample:

    ∇J_D(v) = (1 − γ)μ + E[B(s,a) (γ e_s′ − e_s)].

A batch gives an empirical MDP, whose q̂ and P̂ are frequencies. Its advantage is Â and its weights
are B̂. One further sample, weighted by B̂, estimates the gradient, with a bias.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from verify.arithmetic import InputError, Number, exp, like
from verify.mdp import MDP, Table
from verify.solvers.reps.objectives import advantage, flat, flow_residual, tabulated
from verify.solvers.reps.regularisers import KL, Vector
from verify.solvers.reps.sampling import Transition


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
