"""The constants of the hard MDP in float64, along its chain of rows 1, 1̄, 2, 2̄, ….

The excess is X(s) = V(s) − τ_s or X(s̄) = V(s̄) − γτ_s. With G_a = Q(·,a) − Q(·,a₀), row j has

    X_j = base_j + π₁ G₁ + π₂ G₂,     G₁ = gain_j + link_j X_{j−1},     G₂ = γ p X_{j−3}.

Visitation obeys the transposed recursion, with source ``inflow``. The constants are formed at 50
digits, so that those of order 1 − γ keep their relative accuracy.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from verify.arithmetic import InputError, convert, floating, log
from verify.mdp import HardMDP
from verify.mdp.model import uniform_policy

Vector = NDArray[np.float64]

BUFFERS = slice(0, 4, 2)
PRIMARY = slice(4, None, 2)
MAX_DEPTH = 60


def position(row: int) -> int:
    """Where a row of the hard MDP lies in the chain."""
    return 2 * abs(row) - 1 - (row > 0)


def check_range(M: HardMDP, eta: Fraction) -> None:
    """Refuse what is no MDP, or has constants that float64 cannot hold."""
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


class Chain:
    """One step multiplies row j's fluxes by exp(``log_rate[j]``) times visitation over inflow."""

    def __init__(self, M: HardMDP, eta: Fraction) -> None:
        check_range(M, eta)
        M, eta = convert((M, eta), floating())
        gamma, self.rows = M.gamma, 2 * M.H
        self.gamma, self.p = float(gamma), float(M.p)
        self.base, self.gain = np.zeros(self.rows), np.zeros(self.rows)
        for s in range(1, M.H + 1):
            if s <= 2:
                Q0, Q1 = -(gamma ** (2 * s)), gamma ** (2 * s)
            else:
                Q0, Q1 = M.r[s] + gamma**2 * M.p * M.tau[s - 2], gamma**2 * M.tau[s - 1]
            self.base[position(s)], self.gain[position(s)] = Q0 - M.tau[s], Q1 - Q0
        self.link = np.full(self.rows, self.gamma)
        self.link[BUFFERS] = 0

        # The unit of visitation is what a single state has from itself and its boosters.
        unit, copies = 1 + gamma * M.m, (M.n1, M.n2)
        self.inflow = np.ones(self.rows)
        self.inflow[BUFFERS] = [(n + gamma * M.m) / unit for n in copies]
        self.log_rate = np.full(self.rows, float(log(eta * unit / M.N)))
        self.log_rate[BUFFERS] = [log(eta * (n + gamma * M.m) / n / M.N) for n in copies]

        d = M.evaluate(uniform_policy(M)).d
        first = [eta * d[s] * gamma ** (2 * s) / (1 - gamma) for s in (1, 2)]
        self.log_first_steps = [float(log(step)) for step in first]
        """The logarithm of each buffer's θ(a₁) − θ(a₀) at t = 1."""
