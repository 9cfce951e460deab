"""One step of softmax PG on the hard MDP in float64, for steps as small as 10^(−10⁶).

Rows run 1, 1̄, 2, 2̄, …, and the logits are u = θ(·,a₁) − θ(·,a₀) for every row, then
w = θ(s,a₂) − θ(s,a₀) for the primary ones. With k = η d/(1 − γ) and G_a = Q(·,a) − Q(·,a₀), one
step adds

    Δu = k [(2π₀ + π₂) π₁ G₁ + (π₀ − π₁) π₂ G₂],
    Δw = k [−tanh(w/2) (π₀ + π₂) π₁ G₁ + (2π₀ + π₁) π₂ G₂].

G has the closed forms of ``chain``. Each of the four fluxes π₀π₁G₁, π₁π₂G₁, π₁π₂G₂ and π₀π₂G₂ is
kept as a logarithm, times a factor of moderate size, until the largest has been divided out.

With f this step, the iterates follow Euler's modified equation z′ = f(z − f(z)/2) up to terms in
f³. Here z is the logits, but a buffer's u, which starts near 1/N, is carried as log(eᵘ − 1).

A run takes 10⁵ steps on short vectors, so numba compiles them. Its cache sees changes to this file
alone: compiled code here must call none from elsewhere.
"""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from verify.solvers.compiling import compiled
from verify.solvers.crossings.chain import Chain, Vector

Step: TypeAlias = tuple[Vector, float, float]
"""(v, c, speed): the step is v·exp(c), and the fluxes' magnitudes sum to about speed·exp(c)."""

Options: TypeAlias = tuple[float, float, float]
"""``negligible`` and ``bias``, as in ``velocity``, and the log c of the stopwatch."""
Stages: TypeAlias = tuple[Vector, float]
"""The point of the last stage, and the logarithm of the step's scale there."""

_Constants: TypeAlias = tuple[Vector, Vector, Vector, Vector, Vector, float, float]

# The columns of the work table, which has a line to each row of the chain.
_LOG_PI0, _LOG_PI1, _LOG_PI2, _PI1, _PI2, _G1, _X, _VISITS, _F01, _F12, _G12, _G02 = range(12)


class Field:
    """The step at given logits, as a direction and the logarithm of its scale."""

    def __init__(self, chain: Chain) -> None:
        self.size = chain.rows + chain.rows // 2 - 2
        by_row = chain.base, chain.gain, chain.link, chain.inflow, chain.log_rate
        self._constants = (*by_row, chain.gamma, chain.p)
        self._work = np.zeros((chain.rows, _G02 + 1))
        self._logits = np.zeros(self.size)

    def excess(self, logits: Vector) -> Vector:
        """X along the chain."""
        _evaluate(self._constants, logits, self._work)
        return self._work[:, _X].copy()

    def step(self, logits: Vector) -> Step:
        """The change of the logits."""
        v = np.empty(self.size)
        scale, speed = _step(self._constants, logits, (0.0, 0.0), self._work, v)
        return v, scale, speed

    def iterates(self, block: int, natural_rate: float) -> Iterator[tuple[Vector, Vector]]:
        """The logits and the excess from θ = 0 on, ``block`` iterates at a time, one to a line.

        With a ``natural_rate``, which is η/(1 − γ), they are those of natural PG.
        """
        logits = np.zeros(self.size)
        while True:
            record = np.empty((block, self.size)), np.empty((block, len(self._work)))
            _iterate(self._constants, logits, natural_rate, self._work, *record)
            yield record

    def logits(self, z: Vector) -> Vector:
        logits = np.empty(self.size)
        _to_logits(z, logits)
        return logits

    def velocity(self, z: Vector, negligible: float, bias: float) -> Step:
        """dz/dt, which is f(z) where f is ``negligible``. Entries past the logits' are zero.

        ``bias`` adds a term as large as those that the modified equation neglects.
        """
        v = np.zeros(len(z))
        scale, speed = _velocity(self._constants, z, negligible, bias, self._work, self._logits, v)
        return v, scale, speed

    def tangents(self, z: Vector, options: Options, weights: Vector, K: Vector) -> Stages:
        """The stages of a Runge–Kutta step along the curve, in the last lines of ``K``: one for
        each line of ``weights``, at z plus that combination of the lines before it."""
        end = np.empty(len(z))
        scale = _tangents(self._constants, z, options, self._work, self._logits, weights, K, end)
        return end, scale


@compiled
def _log_add(a: float, b: float) -> float:
    return (a if a > b else b) + math.log1p(math.exp(-abs(a - b)))


@compiled
def _evaluate(constants: _Constants, logits: Vector, work: Vector) -> None:
    """Fill in the policy and the excess."""
    base, gain, link, _, _, gamma, p = constants
    n, X = len(base), 0.0
    for j in range(n):
        log_Z, via_a2 = _log_add(0.0, logits[j]), 0.0
        if j >= 4 and j % 2 == 0:
            w = logits[n + j // 2 - 2]
            log_Z = _log_add(log_Z, w)
            work[j, _LOG_PI2], work[j, _PI2] = w - log_Z, math.exp(w - log_Z)
            via_a2 = work[j, _PI2] * gamma * p * work[j - 3, _X]
        work[j, _LOG_PI0], work[j, _LOG_PI1] = -log_Z, logits[j] - log_Z
        work[j, _PI1], work[j, _G1] = math.exp(logits[j] - log_Z), gain[j] + link[j] * X
        work[j, _X] = X = base[j] + work[j, _PI1] * work[j, _G1] + via_a2


@compiled
def _step(
    constants: _Constants, logits: Vector, lifts: tuple[float, float], work: Vector, v: Vector
) -> tuple[float, float]:
    """Write the step's direction into v, the buffers' entries multiplied by exp(``lifts``)."""
    _evaluate(constants, logits, work)
    _, _, link, inflow, log_rate, gamma, p = constants
    n, scale, log_far = len(link), -math.inf, math.log(gamma * gamma * p)
    for j in range(n):
        k = log_rate[j] + (lifts[j // 2] if j == 0 or j == 2 else 0.0)
        log0, log1, log2 = work[j, _LOG_PI0], work[j, _LOG_PI1], work[j, _LOG_PI2]
        work[j, _F01] = k + log0 + log1
        scale = max(scale, work[j, _F01])
        if j >= 4 and j % 2 == 0:
            far = k + log2 + work[j - 3, _LOG_PI1] + log_far  # G₂ = γ² p π₁(j − 3) X_{j−4}
            work[j, _F12], work[j, _G12], work[j, _G02] = k + log2 + log1, far + log1, far + log0
            for flux in range(_F12, _G02 + 1):
                scale = max(scale, work[j, flux])

    # |G| has a corner at zero, which would hide from the integrator's error control.
    speed, rounding = 0.0, (1 - gamma) / 50
    for j in range(n - 1, -1, -1):
        visits = inflow[j]
        if j + 1 < n:
            visits += work[j + 1, _PI1] * link[j + 1] * work[j + 1, _VISITS]
        if j + 3 < n:
            visits += work[j + 3, _PI2] * gamma * p * work[j + 3, _VISITS]
        work[j, _VISITS] = visits
        weight, G1 = visits / inflow[j], work[j, _G1]
        f01, size = weight * math.exp(work[j, _F01] - scale), math.hypot(G1, rounding)
        v[j] = 2 * f01 * G1
        speed += f01 * size
        if j >= 4 and j % 2 == 0:
            f12 = weight * math.exp(work[j, _F12] - scale)
            g12 = weight * math.exp(work[j, _G12] - scale)
            g02 = weight * math.exp(work[j, _G02] - scale)
            X, w = work[j - 4, _X], n + j // 2 - 2
            v[j] += f12 * G1 + (g02 - g12) * X
            v[w] = (g12 + 2 * g02) * X - math.tanh(logits[w] / 2) * (f01 + f12) * G1
            speed += f12 * size + (g12 + g02) * math.hypot(X, rounding)
    return scale, speed


@compiled
def _iterate(
    constants: _Constants, logits: Vector, natural: float, work: Vector, seen: Vector, X: Vector
) -> None:
    n, gamma_p, v = len(work), constants[5] * constants[6], np.empty(len(logits))
    for t in range(len(seen)):
        unit = math.exp(_step(constants, logits, (0.0, 0.0), work, v)[0])
        for i in range(len(logits)):
            gain = work[i, _G1] if i < n else gamma_p * work[2 * (i - n) + 1, _X]
            seen[t, i] = logits[i]
            logits[i] += natural * gain if natural else unit * v[i]
        for j in range(n):
            X[t, j] = work[j, _X]


@compiled
def _to_logits(z: Vector, logits: Vector) -> None:
    for i in range(len(logits)):
        logits[i] = _log_add(0.0, z[i]) if i == 0 or i == 2 else z[i]


@compiled
def _velocity(
    constants: _Constants,
    z: Vector,
    negligible: float,
    bias: float,
    work: Vector,
    logits: Vector,
    v: Vector,
) -> tuple[float, float]:
    _to_logits(z, logits)
    lifts = logits[0] - z[0], logits[2] - z[2]
    scale, speed = _step(constants, logits, lifts, work, v)
    unit, squares = math.exp(min(scale, 50.0)), 0.0
    if unit * speed < negligible:
        return scale, speed
    for i in range(len(logits)):
        v[i] *= unit * math.exp(-lifts[i // 2]) if i == 0 or i == 2 else unit
        squares += v[i] * v[i]
    share = 0.5 + bias * math.sqrt(squares)
    for i in range(len(logits)):
        logits[i] -= share * v[i]
    return _step(constants, logits, lifts, work, v)


@compiled
def _tangents(
    constants: _Constants,
    z: Vector,
    options: Options,
    work: Vector,
    logits: Vector,
    weights: Vector,
    K: Vector,
    end: Vector,
) -> float:
    (negligible, bias, log_c), first, scale = options, len(K) - len(weights), 0.0
    for s in range(first, len(K)):
        for i in range(len(z)):
            move = 0.0
            for j in range(s):
                move += weights[s - first, j] * K[j, i]
            end[i] = z[i] + move
        scale, speed = _velocity(constants, end, negligible, bias, work, logits, K[s])
        K[s, -1] = clock = math.exp(min(-log_c - end[-1] - scale, 300.0))
        for i in range(len(z)):
            K[s, i] /= speed + clock
    return scale
