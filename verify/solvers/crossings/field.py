"""One step of softmax PG on the hard MDP in float64, for steps as small as 10^(−10⁶).

Rows run along the chain 1, 1̄, 2, 2̄, …. The excess is X(s) = V(s) − τ_s or X(s̄) = V(s̄) − γτ_s.
With G_a = Q(·,a) − Q(·,a₀), row j has

    X_j = base_j + π₁ G₁ + π₂ G₂,     G₁ = gain_j + link_j X_{j−1},     G₂ = γ p X_{j−3},

and visitation obeys the transposed recursion, whose source is the inflow. The logits are
u = θ(·,a₁) − θ(·,a₀) for every row, then w = θ(s,a₂) − θ(s,a₀) for the primary ones. With
k = η d/(1 − γ), one step adds

    Δu = k [(2π₀ + π₂) π₁ G₁ + (π₀ − π₁) π₂ G₂],
    Δw = k [−tanh(w/2) (π₀ + π₂) π₁ G₁ + (2π₀ + π₁) π₂ G₂].

Each of the four fluxes π₀π₁G₁, π₁π₂G₁, π₁π₂G₂ and π₀π₂G₂ is kept as a logarithm, times a factor of
moderate size, until the largest has been divided out.

With f this step, the iterates follow Euler's modified equation z′ = f(z − f(z)/2) up to terms in
f³. Here z is the logits, but a buffer's u, which starts near 1/N, is carried as log(eᵘ − 1).

A run takes 10⁵ steps on short vectors, so numba compiles them. Its cache sees changes to this file
alone: compiled code here must call none from elsewhere.
"""

import math
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.arithmetic import InputError, convert, floating, log
from verify.mdp import HardMDP
from verify.solvers.compiling import compiled

Vector: TypeAlias = NDArray[np.float64]
Chain: TypeAlias = NDArray[np.float64]
"""A line to each row: first its constants, and then what was last computed from the logits."""
_BASE, _GAIN, _LINK, _SKIP, _INFLOW, _LOG_RATE = range(6)
_LOG_PI0, _LOG_PI1, _LOG_PI2, _PI1, _PI2, _G1, _X, _VISITS, _F01, _F12, _G12, _G02 = range(6, 18)

BUFFERS, PRIMARY = slice(0, 4, 2), slice(4, None, 2)
MAX_DEPTH = 60


def position(row: int) -> int:
    """Where a row of the hard MDP lies in the chain."""
    return 2 * abs(row) - 1 - (row > 0)


def chain_of(M: HardMDP, eta: Fraction) -> Chain:
    """The constants are formed at 50 digits, so those of order 1 − γ keep their accuracy."""
    tiny = Fraction(1, 10**100)
    for fine, demand in (
        (Fraction(1, 10**4) <= M.gamma <= 1 - Fraction(1, 10**9), "γ from 1e-4 to 1 − 1e-9"),
        (3 <= M.H <= MAX_DEPTH, f"a depth H from 3 to {MAX_DEPTH}"),
        (tiny <= M.p <= 1, "a probability p = c_p(1 − γ) from 1e-100 to 1"),
        (0 < eta <= 10**6, "a step size η above 0 and at most 1e6"),
        (max(M.n1, M.n2) * tiny <= M.m, "buffers at most 1e100 times as large as a booster set"),
    ):
        if not fine:
            raise InputError(f"crossing times need {demand}")
    M, eta = convert((M, eta), floating())
    gamma, chain = M.gamma, np.zeros((2 * M.H, _G02 + 1))
    # The unit of visitation is what a single state has from itself and its boosters.
    unit = 1 + gamma * M.m
    chain[:, _LINK : _LOG_RATE + 1] = gamma, gamma * M.p, 1, log(eta * unit / M.N)
    for s, copies in (1, M.n1), (2, M.n2):
        prize, inflow = gamma ** (2 * s), copies + gamma * M.m
        chain[position(s), :_SKIP] = -prize - M.tau[s], 2 * prize, 0
        chain[position(s), [_INFLOW, _LOG_RATE]] = inflow / unit, log(eta * inflow / copies / M.N)
    for s in range(3, M.H + 1):
        Q0 = M.r[s] + gamma**2 * M.p * M.tau[s - 2]
        chain[position(s), :_LINK] = Q0 - M.tau[s], gamma**2 * M.tau[s - 1] - Q0
    return chain


def origin(chain: Chain) -> Vector:
    """The logits at θ = 0."""
    return np.zeros(len(chain) * 3 // 2 - 2)


def step(chain: Chain, logits: Vector) -> tuple[Vector, float, float]:
    """(v, c, speed): the step is v·exp(c), and its fluxes' sizes sum to about speed·exp(c)."""
    scale, speed = _step(chain, logits, (0.0, 0.0), v := np.empty(len(logits)))
    return v, scale, speed


def log_first_steps(chain: Chain) -> Vector:
    """The logarithm of each buffer's u at t = 1."""
    step(chain, origin(chain))
    x = chain[BUFFERS].T
    return x[_F01] + np.log(2 * x[_G1] * x[_VISITS] / x[_INFLOW])


@compiled
def _log_add(a: float, b: float) -> float:
    return (a if a > b else b) + math.log1p(math.exp(-abs(a - b)))


@compiled
def excess(work: Chain, logits: Vector) -> Vector:
    """X, until the next call. The policy is filled in too."""
    n, X = len(work), 0.0
    for j in range(n):
        log_Z, via_a2 = _log_add(0.0, logits[j]), 0.0
        if j >= 4 and j % 2 == 0:
            w = logits[n + j // 2 - 2]
            log_Z = _log_add(log_Z, w)
            work[j, _LOG_PI2], work[j, _PI2] = w - log_Z, math.exp(w - log_Z)
            via_a2 = work[j, _PI2] * work[j, _SKIP] * work[j - 3, _X]
        work[j, _LOG_PI0], work[j, _LOG_PI1] = -log_Z, logits[j] - log_Z
        work[j, _PI1] = math.exp(logits[j] - log_Z)
        work[j, _G1] = work[j, _GAIN] + work[j, _LINK] * X
        work[j, _X] = X = work[j, _BASE] + work[j, _PI1] * work[j, _G1] + via_a2
    return work[:, _X]


@compiled
def _step(
    work: Chain, logits: Vector, lifts: tuple[float, float], v: Vector
) -> tuple[float, float]:
    """Write the step's direction into v, the buffers' entries multiplied by exp(``lifts``)."""
    excess(work, logits)
    n, gamma, gamma_p = len(work), work[1, _LINK], work[1, _SKIP]
    scale, log_far = -math.inf, math.log(gamma * gamma_p)
    for j in range(n):
        k = work[j, _LOG_RATE] + (lifts[j // 2] if j == 0 or j == 2 else 0.0)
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
        visits = work[j, _INFLOW]
        if j + 1 < n:
            visits += work[j + 1, _PI1] * work[j + 1, _LINK] * work[j + 1, _VISITS]
        if j + 3 < n:
            visits += work[j + 3, _PI2] * gamma_p * work[j + 3, _VISITS]
        work[j, _VISITS] = visits
        weight, G1 = visits / work[j, _INFLOW], work[j, _G1]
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
def advance(work: Chain, logits: Vector, natural: float, steps: int) -> tuple[Vector, Vector]:
    """Move the logits on in place. Gives the logits and the excess of each iterate that is left.

    Unless ``natural`` is 0 it is η/(1 − γ), and the steps are those of natural PG.
    """
    n, v = len(work), np.empty(len(logits))
    seen, X = np.empty((steps, len(logits))), np.empty((steps, n))
    for t in range(steps):
        unit = math.exp(_step(work, logits, (0.0, 0.0), v)[0])
        for i in range(len(logits)):
            gain = work[i, _G1] if i < n else work[1, _SKIP] * work[2 * (i - n) + 1, _X]
            seen[t, i] = logits[i]
            logits[i] += natural * gain if natural else unit * v[i]
        for j in range(n):
            X[t, j] = work[j, _X]
    return seen, X


@compiled
def logits_at(work: Chain, z: Vector) -> Vector:
    """The logits of a point z, which may have further coordinates after them."""
    logits = z[: len(work) * 3 // 2 - 2].copy()
    logits[0], logits[2] = _log_add(0.0, z[0]), _log_add(0.0, z[2])
    return logits


@compiled
def velocity(work: Chain, z: Vector, negligible: float, bias: float) -> tuple[Vector, float, float]:
    """dz/dt in the form of ``step``. It is f(z) where f is ``negligible``.

    ``bias`` adds a term as large as those that the modified equation neglects.
    """
    logits, v = logits_at(work, z), np.zeros(len(z))
    lifts = logits[0] - z[0], logits[2] - z[2]
    scale, speed = _step(work, logits, lifts, v)
    unit, squares = math.exp(min(scale, 50.0)), 0.0
    if unit * speed >= negligible:
        for i in range(len(logits)):
            v[i] *= unit * math.exp(-lifts[i // 2]) if i == 0 or i == 2 else unit
            squares += v[i] * v[i]
        share = 0.5 + bias * math.sqrt(squares)
        for i in range(len(logits)):
            logits[i] -= share * v[i]
        scale, speed = _step(work, logits, lifts, v)
    return v, scale, speed


@compiled
def tangents(
    work: Chain, z: Vector, options: tuple[float, float, float], weights: Vector, K: Vector
) -> tuple[Vector, float]:
    """The stages of a Runge–Kutta step along the curve, in the last lines of ``K``: one for each
    line of ``weights``, at z plus that combination of the lines before it.

    ``options`` are those of ``velocity``, and the log c of the stopwatch. Gives the point of the
    last stage, and the logarithm of the step's scale there.
    """
    negligible, bias, log_c = options
    first, end, scale = len(K) - len(weights), z.copy(), 0.0
    for s in range(first, len(K)):
        for i in range(len(z)):
            move = 0.0
            for j in range(s):
                move += weights[s - first, j] * K[j, i]
            end[i] = z[i] + move
        v, scale, speed = velocity(work, end, negligible, bias)
        v[-1] = clock = math.exp(min(-log_c - end[-1] - scale, 300.0))
        for i in range(len(z)):
            K[s, i] = v[i] / (speed + clock)
    return end, scale
