"""Policies of the kind that the run passes through while it waits for V(s) to reach τ_s.

The proofs of Lemmas 3, 5, 12 and 15 use only a few facts about the iterate. Each is a hypothesis
here, so that their steps can be checked on every policy that shares those facts.
"""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify import HardMDP, rationals, uniform_policy
from verify.logic import R, Real
from verify.mdp import Table
from verify.mdp.hard import a0, a1, a2, bar
from verify.modelling import Instance

from ..regime import regimes
from ..theory.arrivals import arrives, discounted_visits, j
from .binds import one_policy
from .generators import chain_policies, leaning
from .runs import FIXED

ON_POLICIES = "Checked on generated policies that share the stated facts with the iterates."


def stepping(instance: Instance) -> Instance:
    """The policy as the iterate 0 of a run."""
    return {**instance, "t": 0}


@st.composite
def waiting(draw: st.DrawFn, first: int, last: int = 0, *, lag: int = 0) -> Instance:
    """``M``, ``eta``, ``s`` and a policy with V ≥ 0 that waits at the level s − ``lag``.

    The level lies between ``first`` and ``last``, which counts back from H unless it is positive.
    """
    run = draw(regimes(7, 40))
    M = run["M"]
    level = draw(st.integers(first, last if last > 0 else M.H + last))
    pi = list(draw(chain_policies(M, positive=True)))
    for s in 1, 2:
        ahead = draw(rationals("1/2", "3/4")) if s >= level else max(pi[s])
        pi[s] = (1 - ahead, ahead)
    if level >= 3:
        small = min(pi[level][a1], (1 - M.gamma) / 3)  # Lemma 8 (ii)
        rest = (1 - small) / (1 - pi[level][a1])
        pi[level] = (pi[level][a0] * rest, small, pi[level][a2] * rest)
    for s in range(level, M.H + 1):
        pi[bar(s)] = (max(pi[bar(s)]), min(pi[bar(s)]))
        if s > max(level, 2):
            least, middle, most = sorted(pi[s])
            pi[s] = (most, least, middle)
    return {**run, "s": level + lag, "pi": tuple(pi)}


def at_start(s: int, name: str = "least") -> Instance:
    """The uniform policy on one of the fixed instances."""
    return {**FIXED[name], "s": s, "pi": uniform_policy(FIXED[name]["M"])}


def hesitant(s: int, name: str = "least") -> Instance:
    """The uniform policy, but with adjoint states that all but surely stop: (134b) is tight."""
    M, stop = FIXED[name]["M"], (1 - Fraction(1, 10**6), Fraction(1, 10**6))
    return {**FIXED[name], "s": s, "pi": (*uniform_policy(M)[: M.H + 1], *[stop] * M.H)}


def learnt(s: int, name: str = "least") -> Instance:
    """A policy that is all but optimal, and so waits nowhere: the case that foils let in."""
    return {**FIXED[name], "s": s, "pi": leaning(FIXED[name]["M"], Fraction(1, 1000))}


def arrivals(M: HardMDP, pi: Table) -> list[list[Real]]:
    """``P[k][row]`` for k = 0…2H + 1, from the uniform μ; in a buffer's row, for one copy."""
    P = [[R(1, M.N)] * len(M.shape)]
    for k in range(2 * M.H + 1):
        last, boost = P[-1], R(M.m if k == 0 else 0, M.N)
        new = [boost] * len(M.shape)
        for s in range(1, M.H + 1):
            new[s] = (boost + last[-s] * pi[-s][a1]) / {1: M.n1, 2: M.n2}.get(s, 1)
            if s >= 3:
                new[bar(s - 1)] += last[s] * pi[s][a1]
                new[bar(s - 2)] += last[s] * pi[s][a2] * M.p
        P.append(new)
    return P


def with_arrivals(M: HardMDP, eta: Real, pi: Table) -> dict[Any, Any]:
    """Every path has left the key states after 2H steps, so each series is a finite sum."""
    table = arrivals(M, pi)

    def discounted(_: int, row: int) -> Real:
        return R((1 - M.gamma) * sum(M.gamma**n * P[row] for n, P in enumerate(table)))

    chances = {arrives: lambda _, n, row: table[n][row], discounted_visits: discounted}
    return one_policy(M, pi, eta) | chances | {j: range(len(table))}
