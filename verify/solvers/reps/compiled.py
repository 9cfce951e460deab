"""The iterates of ``descent`` in float64, compiled, for the millions of steps that theorems demand.

Importing this module loads numba, and its first use compiles for a few seconds. A test holds its
iterates to those of ``descent``. Nothing here is certified: a claim encloses what it says of them.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.arithmetic import Number
from verify.mdp import MDP
from verify.solvers.compiling import compiled
from verify.solvers.reps.descent import smoothness
from verify.solvers.reps.objectives import columns, flat
from verify.solvers.reps.regularisers import Regulariser, Tsallis

Array: TypeAlias = NDArray[np.float64]


def compiled_descent(
    M: MDP, F: Regulariser, radius: Number | None, times: Iterable[int]
) -> Iterator[tuple[float, ...]]:
    """v_t at each of the increasing ``times``. M and F are given in exact numbers."""
    E = np.array([[float(column.get(s, 0)) for s in range(M.S)] for column in columns(M)])
    source = [(1 - M.gamma) * m for m in M.mu]
    r, q, b = (np.array(list(map(float, x))) for x in (flat(M.r), flat(M.q), source))
    # KL is the limit α → 1 of Tsallis.
    power = float(F.alpha - 1) if isinstance(F, Tsallis) else 0.0
    eta, L = float(F.eta), float(smoothness(M, F))
    box = math.inf if radius is None else float(radius)
    y, z, done = np.zeros(M.S), np.zeros(M.S), 0
    for t in times:
        _advance((E, r, q, b, eta, power, L, box), y, z, done, t)
        done = t
        yield tuple(y.tolist())


@compiled
def _advance(problem: tuple[Any, ...], y: Array, z: Array, start: int, stop: int) -> None:
    """Take y and z from step ``start`` to step ``stop``, in place."""
    E, r, q, b, eta, power, L, box = problem
    pairs, S = E.shape
    x, g, u, lam = np.empty(S), np.empty(S), np.empty(pairs), np.empty(pairs)
    # Each step waits for the last, so divisions, which are slow, are kept off that path.
    level, rate = math.inf, 1 / L
    for t in range(start, stop):
        tau, mirror = 2 / (t + 2), (t + 1) * rate / 4
        for s in range(S):
            x[s] = y[s] + tau * (z[s] - y[s])
        top = -math.inf
        for i in range(pairs):
            advantage = r[i]
            for s in range(S):
                advantage -= E[i, s] * x[s]
            u[i], top = advantage, max(top, advantage)
        for i in range(pairs):
            u[i] = eta * (u[i] - top)
        if power > 0:
            level = _tsallis_masses(u, q, power, level, lam)
        total = 0.0
        for i in range(pairs):
            if power == 0:
                lam[i] = q[i] * math.exp(u[i])
            total += lam[i]
        for s in range(S):
            flow = 0.0
            for i in range(pairs):
                flow += E[i, s] * lam[i]
            g[s] = b[s] - flow / total
        length = 0.0 if power > 0 else _step_length(x, g, rate, box)
        for s in range(S):
            step = g[s] * rate if power > 0 else np.sign(g[s]) * length
            y[s] = min(box, max(-box, x[s] - step))
            z[s] = min(box, max(-box, z[s] - mirror * g[s]))


@compiled
def _step_length(x: Array, g: Array, rate: float, box: float) -> float:
    """The length of the gradient step in ℓ∞, where ``rate`` is 1/L."""
    length = 0.0
    for s in range(len(x)):
        room, pull = box + np.sign(g[s]) * x[s], 0.0
        for other in range(len(x)):
            if box + np.sign(g[other]) * x[other] >= room:
                pull += abs(g[other])
        length = max(length, min(room, pull * rate))
    return length


@compiled
def _tsallis_masses(u: Array, q: Array, power: float, level: float, lam: Array) -> float:
    """Fill λ for u = ηA^v, and return ην, by Newton's method from the last step's ``level``."""
    log_alpha = math.log1p(power)
    for _ in range(100):
        total, rate = 0.0, 0.0
        for i in range(len(u)):
            shift = power * (u[i] - level)
            lam[i] = 0.0
            if shift > -1:
                if power == 1:
                    lam[i] = q[i] * (1 + shift) / 2
                else:
                    lam[i] = q[i] * math.exp((math.log1p(shift) - log_alpha) / power)
                total += lam[i]
                rate += q[i] / 2 if power == 1 else lam[i] / (1 + shift)
        if abs(total - 1) < 1e-13:
            break
        if 1e-3 < total < math.inf:
            fall = total - 1 if power == 1 else -math.expm1(-power * math.log(total)) * total
            level += fall / (power * rate)
        else:
            # Start afresh, where one pair alone has mass 1.
            level = -math.inf
            for i in range(len(u)):
                level = max(level, u[i] - math.expm1(log_alpha - power * math.log(q[i])) / power)
    return level
