"""One step of softmax PG on the hard MDP in float64, for steps as small as 10^(−10⁶).

Rows run 1, 1̄, 2, 2̄, …, and the logits are u = θ(·,a₁) − θ(·,a₀) for every row, then
w = θ(s,a₂) − θ(s,a₀) for the primary ones. With k = η d/(1 − γ) and G_a = Q(·,a) − Q(·,a₀), one
step adds

    Δu = k [(2π₀ + π₂) π₁ G₁ + (π₀ − π₁) π₂ G₂],
    Δw = k [−tanh(w/2) (π₀ + π₂) π₁ G₁ + (2π₀ + π₁) π₂ G₂].

G has the closed forms of ``chain``. Each of the four fluxes π₀π₁G₁, π₁π₂G₁, π₁π₂G₂ and π₀π₂G₂ is
the exponential of a linear form in the logits and log-normalisers, times a factor of moderate size.
The excess X and the visitation solve a banded triangular system and its transpose.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.linalg.blas import dtbsv

from verify.solvers.crossings.chain import BUFFERS, PRIMARY, Chain, Vector

Step = tuple[Vector, float, float]
"""(v, c, speed): the step is v·exp(c), and the fluxes' magnitudes sum to about speed·exp(c)."""


class Field:
    """The step at given logits, as a direction and the logarithm of its scale."""

    def __init__(self, chain: Chain) -> None:
        self.rows = n = chain.rows
        primary = np.arange(4, n, 2)
        self.size = size = n + len(primary)
        self._base, self._gain, self._inflow = chain.base, chain.gain, chain.inflow

        # Linear forms in (logits, log-normalisers, the two lifts, 1).
        self._inputs = np.ones(size + n + 3)
        basis = np.eye(size + n + 3)
        log_pi0, one = -basis[size : size + n], basis[-1]
        log_pi1, log_pi2 = basis[:n] + log_pi0, basis[n:size] + log_pi0[primary]
        k = np.outer(chain.log_rate, one)
        k[BUFFERS] += basis[-3:-1]
        with_a2 = k[primary] + log_pi2
        with_G2 = with_a2 + log_pi1[primary - 3] + math.log(chain.gamma**2 * chain.p) * one
        fluxes = [k + log_pi0 + log_pi1, with_a2 + log_pi1[primary]]
        fluxes += [with_G2 + log_pi1[primary], with_G2 + log_pi0[primary]]
        self._forms = np.vstack([log_pi1, log_pi2, *fluxes])

        # Each flux's row, and its factor as an affine function of one entry of X.
        self._owner = owner = np.concatenate([np.arange(n), primary, primary, primary])
        self._source = np.concatenate([owner[:size] - 1, primary - 4, primary - 4])
        self._slope = np.concatenate([chain.link[owner[:size]], np.ones(2 * len(primary))])
        self._offset = np.concatenate([self._gain[owner[:size]], np.zeros(2 * len(primary))])
        self._offset[BUFFERS] /= self._inflow[BUFFERS]
        # |factor| has a corner at zero, which would hide from the integrator's error control.
        self._rounding = (1 - chain.gamma) / 50 / self._inflow[owner]
        self._link, self._far_link = -chain.link, np.full(len(primary), -chain.gamma * chain.p)
        self._band = np.zeros((4, n), order="F")

        # Δu, the part of Δw without tanh, and the part with it.
        f01, f12, g12, g02 = np.split(np.eye(len(owner)), [n, size, size + len(primary)])
        du = 2 * f01
        du[primary] += f12 - g12 + g02
        self._sums = np.vstack([du, g12 + 2 * g02, f01[primary] + f12])

        # A run takes 10⁵ steps on short vectors, where slicing costs as much as the arithmetic.
        self._logits, self._u, self._w = self._inputs[:size], self._inputs[:n], self._inputs[n:size]
        self._log_Z = self._inputs[size:-3]
        self._log_Z_primary = self._log_Z[PRIMARY]
        self._terms = terms = np.empty(len(self._forms))
        self._pi, self._fluxes = terms[:size], terms[size:]
        self._pi1, self._pi2 = terms[:n], terms[n:size]
        self._near, self._far = self._band[2], self._band[0, PRIMARY]

    def _take_exponents(self, logits: Vector) -> None:
        self._logits[:] = logits
        np.logaddexp(0.0, self._u, self._log_Z)
        np.logaddexp(self._log_Z_primary, self._w, self._log_Z_primary)
        self._forms.dot(self._inputs, self._terms)

    def _excess(self) -> Vector:
        np.multiply(self._pi1, self._link, self._near)
        np.multiply(self._pi2, self._far_link, self._far)
        return dtbsv(3, self._band, self._base + self._pi1 * self._gain, 1, 0, 0, 1, 1, 1)

    def excess(self, logits: Vector) -> Vector:
        """X along the chain."""
        self._take_exponents(logits)
        np.exp(self._pi, self._pi)
        return self._excess()

    def step(self, logits: Vector, lifts: Sequence[float] = (0, 0)) -> Step:
        """The step, with the buffers' entries multiplied by exp(``lifts``)."""
        n, size, fluxes = self.rows, self.size, self._fluxes
        self._inputs[-3], self._inputs[-2] = lifts
        self._take_exponents(logits)
        scale = fluxes.item(fluxes.argmax())
        fluxes -= scale
        np.exp(self._terms, self._terms)
        factors = self._excess()[self._source] * self._slope + self._offset
        fluxes *= dtbsv(3, self._band, self._inflow, 1, 0, 0, 0, 1)[self._owner]
        speed = float(fluxes.dot(np.hypot(factors, self._rounding)))
        fluxes *= factors
        sums = self._sums.dot(fluxes)
        dw = sums[n:size]
        dw -= np.tanh(0.5 * self._w) * sums[size:]
        return sums[:size], scale, speed
