"""The prices v̄ at which J_L(λ̃, v̄) = J_P(λ^π̃), as the proofs of Lemmas 4 and 21 build them.

v̄ is the value of π̃ for the rewards z + r − penalty. Only z and the penalty depend on the
regulariser, and of λ̃ the construction uses only that it is a distribution.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

from verify.arithmetic import Number, Real
from verify.mdp import MDP, Table
from verify.solvers.reps import (
    Regulariser,
    Tsallis,
    Vector,
    flat,
    lagrangian,
    policy,
    primal,
    tabulated,
)


@dataclass(frozen=True)
class Construction(ABC):
    """What both proofs make of λ̃."""

    M: MDP
    F: Regulariser
    lam: Table

    @property
    @abstractmethod
    def z(self) -> Vector:
        """The reward of each state that cancels its share of J_L − J_P."""

    @property
    @abstractmethod
    def penalties(self) -> Table:
        """The terms whose average under λ^π̃ is F(λ^π̃)."""

    @cached_property
    def pi(self) -> Table:
        """π̃."""
        return policy(self.M, self.lam)

    @cached_property
    def visitation(self) -> Table:
        """λ^π̃."""
        return self.M.evaluate(self.pi).visitation

    @cached_property
    def marginals(self) -> list[tuple[Number, Number]]:
        """λ^π̃_s and λ̃_s."""
        return [(sum(true), sum(guess)) for true, guess in zip(self.visitation, self.lam)]

    @cached_property
    def ratios(self) -> Vector:
        """λ^π̃/q, pair after pair."""
        return [x / q for x, q in zip(flat(self.visitation), flat(self.M.q))]

    @cached_property
    def rewards(self) -> Table:
        """The rewards of which v̄ is the value."""
        rows = zip(self.z, self.M.r, self.penalties)
        return [[z + r - x for r, x in zip(*row)] for z, *row in rows]

    @cached_property
    def v_bar(self) -> Vector:
        return replace(self.M, r=self.rewards).evaluate(self.pi).V

    @cached_property
    def value(self) -> Real:
        """J_P(λ^π̃)."""
        return primal(self.M, self.F, self.visitation)

    @cached_property
    def lagrangian(self) -> Real:
        """J_L(λ̃, v̄)."""
        return lagrangian(self.M, self.F, self.lam, self.v_bar)


class TsallisConstruction(Construction):
    """That of Lemma 21."""

    F: Tsallis

    @cached_property
    def powers(self) -> Table:
        """(λ^π̃/q)^(α−1) − 1."""
        return tabulated(self.M, [x ** (self.F.alpha - 1) - 1 for x in self.ratios])

    @cached_property
    def scale(self) -> Real:
        """η(α − 1)."""
        return self.F.eta * (self.F.alpha - 1)

    @cached_property
    def moments(self) -> Vector:
        """Σ_a π̃^α / q^(α−1), in each state."""
        return [
            sum(q * (p / q) ** self.F.alpha for p, q in zip(*rows))
            for rows in zip(self.pi, self.M.q)
        ]

    @cached_property
    def z(self) -> Vector:
        """The printed z, continued to λ̃_s = 0 and to λ̃_s = λ^π̃_s."""
        power = self.F.alpha - 1
        quotients = [
            -power * d**power if guess == d else guess * (d**power - guess**power) / (guess - d)
            for d, guess in self.marginals
        ]
        return [x * moment / self.scale for x, moment in zip(quotients, self.moments)]

    @property
    def penalties(self) -> Table:
        return [[x / self.scale for x in row] for row in self.powers]
