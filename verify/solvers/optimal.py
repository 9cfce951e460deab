"""Optimal values by policy iteration, on a written-out or a lumped MDP.

Each round evaluates a deterministic policy and moves every state to its best action. In exact
arithmetic Σ V(s) rises until the policy is optimal, so the iteration stops when it no longer does.
That rule needs no tolerance, and rounding cannot make it cycle among tied actions.

Whatever policy π it stops at, V^π ≤ V* ≤ V^π + max A^π / (1 − γ). On rationals the last term is 0;
on enclosures it is added to the answer, which therefore contains V* even where actions tie.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from verify.arithmetic import (
    Number,
    Real,
    Undecided,
    convert,
    dot,
    like,
    maximum,
    minimum,
    rational,
)
from verify.arithmetic.lanes import anywhere, argmax, filed, laned, where
from verify.mdp import MDP, Evaluation, Model, Table
from verify.mdp.model import uniform_policy


@dataclass(frozen=True)
class Optimum:
    """V* and Q*, with the best action found in each state and the evaluation of that policy."""

    V: Sequence[Number]
    Q: Table
    actions: tuple[int, ...]
    evaluation: Evaluation


def deterministic_policy(M: Model, actions: Sequence[int]) -> Table:
    """The policy that takes ``actions[s]`` in state s."""
    zero, one = like(M.gamma, 0), like(M.gamma, 1)
    rows = [filed(one, chosen, range(n)) for n, chosen in zip(M.shape, actions, strict=True)]
    return tuple(tuple([row.get(a, zero) for a in range(n)]) for n, row in zip(M.shape, rows))


def optimal(M: Model, start: Sequence[int] | None = None) -> Optimum:
    """V* and Q* in the number type of ``M``. A good ``start`` saves time, and changes no value."""
    actions = greedy(M.evaluate(uniform_policy(M)).Q) if start is None else tuple(start)
    e, rising = M.evaluate(deterministic_policy(M, actions)), 1
    while True:
        better = greedy(e.Q)
        if not any(anywhere(new != old) for new, old in zip(better, actions)):
            break
        following = M.evaluate(deterministic_policy(M, better))
        rise = _middle(sum(new - old for new, old in zip(following.V, e.V)))
        # In lanes, ``rising`` is 0 for each that has once failed to rise.
        if not anywhere((rising := where(rise > 0, rising, 0)) > 0):
            break
        actions, e = better, following
    if type(M.gamma) is not Real or laned(*e.V):
        return Optimum(e.V, e.Q, actions, e)
    others = [A for row, chosen in zip(e.A, actions) for a, A in enumerate(row) if a != chosen]
    gain = maximum(Real(0), *others) if others else Real(0)
    if (gain == 0).truth:
        return Optimum(e.V, e.Q, actions, e)
    missed = Real.between(0, gain / (1 - M.gamma))
    V = tuple(v + missed for v in e.V)
    return Optimum(V, tuple(tuple(q + missed for q in row) for row in e.Q), actions, e)


def least_visitation(M: MDP) -> Number:
    """The least d(s), over all states and policies. It is exact, in the number type of ``M``."""
    return like(M.gamma, _least_visitation(convert(M, lambda x: Real(rational(x)))))


@lru_cache(maxsize=1024)
def _least_visitation(M: MDP) -> Number:
    found: Number = Real(1)
    # The states on which μ is least come first, since a zero ends the search.
    for target in sorted(range(M.S), key=lambda s: M.mu[s]):
        if found <= (1 - M.gamma) * M.mu[target]:
            break
        # A policy's visitation of a state is 1 − γ times what it pays, at a price of 1 a visit.
        price = tuple((Real(-int(s == target)),) * n for s, n in enumerate(M.shape))
        found = minimum(found, (M.gamma - 1) * dot(M.mu, optimal(replace(M, r=price)).V))
    return found


def greedy(Q: Table) -> tuple[int, ...]:
    """The first best action of each state."""
    return tuple(argmax([_middle(q) for q in row]) for row in Q)


def _middle(x: Number) -> Number:
    """Enclosures are ranked by their midpoints: a wrong choice only widens the answer."""
    if type(x) is not Real:
        return x
    if not x.is_finite:
        raise Undecided("an enclosure is unbounded")
    return x.value if x.is_rational else x.value.mid()
