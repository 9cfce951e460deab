"""A finite discounted MDP: its symbols, its standing hypotheses, and what variables range over.

States are numbered from 0, and so are the actions of each state. The state-action pairs are
numbered too, in any order, so that a table such as π or Q is a vector: ``pi(s, a)`` is short for
``pi(pair(s, a))``.
"""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.logic.kernel.terms import Family
from verify.theories.mdp import strategies


def _short(indices: tuple[Any, ...]) -> tuple[Any, ...]:
    """``P(s, a, s2)`` is short for ``P(pair(s, a), s2)``."""
    return (pair(indices[0], indices[1]), indices[2]) if len(indices) == 3 else indices


class _Transitions(Family):
    def __call__(self, *indices: Any) -> Any:
        return super().__call__(*_short(indices))


S = constant("S", r"|\mathcal{S}|", "integer")
"""The number of states."""
N = constant("N", "N", "integer")
"""The number of state-action pairs."""
actions = family("actions", r"|\mathcal{A}_{#1}|", 1, "integer", fixed=True)
"""The number of actions of a state."""
pair = family("pair", "#1, #2", 2, "integer", fixed=True)
"""The number of the pair that a state and an action make."""
state = family("state", "s_{#1}", 1, "integer", fixed=True)
"""The state of a pair."""
action = family("action", "a_{#1}", 1, "integer", fixed=True)
"""The action of a pair."""

STATES = Space.of("states", S, "s", r"#1 \in \mathcal{S}", strategies.states)
PAIRS = Space.of("pairs", N, "i", r"#1 \text{ is a pair}", strategies.pairs, at=pair)
is_state: Any = STATES.condition
is_pair: Any = PAIRS.condition
s, s2, a, i, t = STATES("s"), STATES("s2", "s'"), integer("a"), PAIRS("i"), integer("t")

gamma = constant("gamma")
"""The discount."""
mu: Vector = family("mu", r"\mu", 0, "vector", fixed=True, space=STATES)()
"""The distribution of the first state."""
r: Vector = family("r", "r", 0, "vector", fixed=True, space=PAIRS)()
"""The reward of each pair."""
P = _Transitions("P", r"P(#2 \mid #1)", ("integer", "integer"), fixed=True)
"""The chance that a pair leads to a state."""

state_vector = STATES.vectors(draws=strategies.values)
pair_vector = PAIRS.vectors(draws=strategies.tables)
parameters = PAIRS.vectors(draws=strategies.logits)
v, w, x, y = state_vector("v"), state_vector("w"), pair_vector("x"), pair_vector("y")
rewards, theta, lam = pair_vector("rewards", r"\bar r"), parameters("theta"), pair_vector("lam")
zeros = PAIRS.entries(lambda i: 0)
c, eta = real("c"), real("eta")

over_states, over_pairs = STATES.total, PAIRS.total


def state_sequence(name: str, tex: str = "") -> Family:
    """A sequence of vectors over the states, whose terms are ``v(t)``."""
    return family(name, tex or sequence(name).tex, 1, "vector", space=STATES)


def over_actions(s: Term, term: Callable[[Formula], Term]) -> Formula:
    """The sum of ``term(a)`` over the actions of a state."""
    return total(a, 0, actions(s) - 1, term)


@define(r"#2 \in \mathcal{A}_{#1}", s, a)
def is_action(s: Formula, a: Formula) -> Proposition:
    """The state offers the action."""
    return between(0, a, actions(s) - 1)


def for_all_actions(clause: Any) -> Proposition:
    """That a clause in s and a holds of every state and each of its actions."""
    return forall(s, forall(a, is_action(s, a), clause))


@define(r"#1 \text{ is a policy}", x, opaque=True)
def is_policy(x: Vector) -> list[Proposition]:
    """The table gives each state a distribution over its actions."""
    return [x >= 0, forall(s, over_actions(s, lambda a: x(s, a)) == 1)]


policy = PAIRS.vectors(is_policy, strategies.policies)
pi, other = policy("pi"), policy("other", r"\pi'")


def stochastic(chance: Callable[..., Formula]) -> list[Proposition]:
    """That each pair has a distribution over the next state."""
    signs = forall(i, forall(s, chance(i, s) >= 0))
    return [signs, forall(i, over_states(lambda s: chance(i, s)) == 1)]


@define(r"#2 \mid #1", i, s, opaque=True)
def move(i: Formula, s: Formula) -> Formula:
    """The place of a pair and a next state, in a vector of transitions."""
    return i * S + s


def _move(*indices: Term) -> Formula:
    return move(*_short(indices))


MOVES = Space.of("transitions", N * S, "m", r"#1 \text{ is a transition}", at=_move)


@define(r"#1 \text{ is a transition kernel}", MOVES.vectors()("K"), opaque=True)
def is_kernel(K: Vector) -> list[Proposition]:
    """The transitions give each pair a distribution over the next state."""
    return stochastic(K)


transitions = MOVES.vectors(is_kernel, strategies.transitions)
P_hat = transitions("P_hat", r"\hat P")

FINITE_MDP = assume(
    "a finite discounted MDP",
    {
        "sizes": [S >= 1, forall(s, actions(s) >= 1)],
        "pairs": for_all_actions(
            [is_pair(pair(s, a)), state(pair(s, a)) == s, action(pair(s, a)) == a]
        ),
        "numbering": forall(
            i, [is_state(state(i)), is_action(state(i), action(i)), pair(state(i), action(i)) == i]
        ),
        "0 ≤ γ < 1": [gamma >= 0, gamma < 1],
        "P": stochastic(P),
        "μ": [mu >= 0, over_states(mu) == 1],
    },
)
