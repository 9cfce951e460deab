"""The paper's MDP, which is that of the general theory, and Assumptions 1–3.

States are numbered from 0, and so are state-action pairs: i stands for the paper's (s, a), and
``state(i)`` for its s. So states may differ in their numbers of actions, and a table such as λ or π
is a vector over the pairs.
"""

from functools import partial

from verify.theories import convex as convexity
from verify.theories import mdp as theory
from verify.theories.mdp import N, P, S, gamma, is_pair, is_state, mu, r, state

from .language import *

s, s2, i, j = integer("s"), integer("s2", "s'"), integer("i"), integer("j")
u, v, w, lam = vector("u"), vector("v"), vector("w"), vector("lam", r"\lambda")
pi, any_pi = vector("policy", r"\pi"), vector("any_policy", r"\pi")
"""An instance's ``pi`` is a table with a row to each state, so the vector has another name."""
epsilon, xi = real("epsilon"), real("xi")
rewards = vector("rewards", r"\bar r")

actions = constant("actions", "|A|", "integer")
"""A bound on the number of actions of a state."""
eta = constant("eta")
"""The inverse of the regulariser's weight."""
beta = constant("beta")
"""The lower bound on q, of Assumption 2."""
rho = constant("rho")
"""The lower bound on the visits to a state, of Assumption 3."""
q: Any = constant("q", "q", "vector")
"""The reference distribution over the pairs."""

pi_best = theory.pi_star
inner, l1, sup = theory.STATES.inner, theory.STATES.norms[1], theory.STATES.norms["inf"]
squared, kl = convexity.squared.over(theory.STATES), convexity.kl.over(theory.PAIRS)
at_start = partial(inner, mu)
max_over_states, max_over_pairs = partial(greatest, s, 0, S - 1), partial(greatest, i, 0, N - 1)


@define("i(#1)", s, opaque=True)
def first_pair(s: Any) -> Any:
    """The pair of a state and its first action."""
    return theory.pair(s, 0)


@define(r"\lambda^{#1}", pi, opaque=True)
def visitation(pi: Any) -> Any:
    """The discounted frequency with which a policy visits each pair. Other tables visit none."""
    return entries(i, cases(theory.is_policy(pi), theory.visitation(pi)(i), 0))


@define("V^{#1}[#2]", pi, rewards, opaque=True)
def value(pi: Any, rewards: Any) -> Any:
    """The value of a policy, for any rewards. Other tables are worth 0."""
    return entries(s, cases(theory.is_policy(pi), theory.value(pi, rewards)(s), 0))


def over_states(term: Any, s: Formula = s) -> Formula:
    """Σ_s."""
    return total(s, 0, S - 1, term)


def over_pairs(term: Any, i: Formula = i) -> Formula:
    """Σ_{s,a}."""
    return total(i, 0, N - 1, term)


def over_actions(s: Any, term: Any) -> Formula:
    """Σ_a, at the state s. ``term`` is a function of the pair."""
    return over_pairs(lambda k: cases(state(k) == s, term(k), 0), j)


def policy_mean(pi: Any, term: Any) -> Formula:
    """The mean of ``term(i)`` over the policy's action in the state s."""
    return over_actions(s, lambda i: pi(i) * term(i))


@define(r"{#1}(#2, \cdot)", lam, s)
def marginal(lam: Any, s: Any) -> Any:
    """The mass of a state."""
    return over_actions(s, lam)


@define(r"(P#1)_{#2}", v, i)
def ahead(v: Any, i: Any) -> Any:
    """The mean of v one step after the pair."""
    return over_states(P(i, s2) * v(s2), s2)


def policy_backup(pi: Any, paid: Any, v: Any) -> Formula:
    """The right side of the Bellman equation in the state s, where a pair is ``paid(i)``."""
    return policy_mean(pi, lambda i: paid(i) + gamma * ahead(v, i))


@define(r"(P^\top #1)_{#2}", lam, s)
def inflow(lam: Any, s: Any) -> Any:
    """The mass that arrives in a state after one step."""
    return over_pairs(P(j, s) * lam(j), j)


@define(r"\bigl((1 - \gamma)\mu - E#1\bigr)_{#2}", lam, s, opaque=True)
def residual(lam: Any, s: Any) -> Any:
    """The flow that λ fails to balance."""
    return (1 - gamma) * mu(s) + gamma * inflow(lam, s) - marginal(lam, s)


@define(r"#1 \ge 0", lam)
def is_mass(lam: Any) -> Any:
    """No entry is negative."""
    return forall(i, is_pair(i), lam(i) >= 0)


@define(r"#1 \text{ a distribution}", lam)
def is_distribution(lam: Any) -> Any:
    return [is_mass(lam), over_pairs(lam) == 1]


@define(r"#1 \text{ a policy}", pi)
def is_policy(pi: Any) -> Any:
    """Each state's actions have a distribution."""
    return [is_mass(pi), forall(s, is_state(s), marginal(pi, s) == 1)]


@define(r"#1 \text{ splits each state's mass as } #2 \text{ does}", lam, pi)
def follows(lam: Any, pi: Any) -> Any:
    return forall(i, is_pair(i), lam(i) == marginal(lam, state(i)) * pi(i))


@define(r"E#1 = (1 - \gamma)\mu", lam)
def is_balanced(lam: Any) -> Any:
    """The flow constraints hold."""
    return forall(s, is_state(s), residual(lam, s) == 0)


@define("A^{#1}_{#2}", v, i, opaque=True)
def A(v: Any, i: Any) -> Any:
    """The advantage of a pair at the prices v."""
    return r(i) + gamma * ahead(v, i) - v(state(i))


@define(r"\langle #1, r\rangle", lam)
def reward(lam: Any) -> Any:
    """The mean reward under λ."""
    return over_pairs(lam(i) * r(i))


@define(r"\pi[#1]", lam, opaque=True)
def policy_of(lam: Any) -> Any:
    """The policy that splits each state's mass as a table does, or as q does if it has none."""

    def share(table: Any, otherwise: Term) -> Formula:
        mass = marginal(table, state(i))
        return cases(mass > 0, table(i) / mass, otherwise)

    return entries(i, share(lam, share(q, 0)))


@define("Z(#1)", v, opaque=True)
def Z(v: Any) -> Any:
    """The sum that normalises the candidate."""
    return over_pairs(q(i) * exp(eta * A(v, i)))


@named(r"(P, r, \mu, \gamma) \text{ is an MDP, with } |A| \text{ and } q", opaque=True)
def is_mdp() -> Any:
    """A finite discounted MDP, with at most |A| actions to a state, and a distribution q."""
    few = forall(s, is_state(s), theory.actions(s) <= actions)
    return [*theory.FINITE_MDP.parts.values(), few, is_distribution(q)]


CONSTANTS = (S, N, actions, gamma, eta, beta, rho)
NOTATION = (
    *(*theory.STATES.notation, is_pair, squared, marginal, ahead, inflow, residual, first_pair),
    *(is_mass, is_distribution, is_policy, follows, is_balanced, is_mdp.args[0], pi_best.args[0]),
    *(visitation, value, policy_of, A, reward, Z, kl),
)

FINITE = assume("a finite discounted MDP", {"a finite discounted MDP": is_mdp})
_VISITED = forall(
    any_pi, is_policy(any_pi), forall(s, is_state(s), marginal(visitation(any_pi), s) >= rho)
)

A1 = assume(
    "Assumption 1", {"Assumption 1 (0 ≤ r ≤ 1)": forall(i, is_pair(i), between(0, r(i), 1))}
)
A2 = assume(
    "Assumption 2", {"Assumption 2 (q ≥ β > 0)": [beta > 0, forall(i, is_pair(i), q(i) >= beta)]}
)
A3 = assume("Assumption 3", {"Assumption 3 (every visitation ≥ ρ > 0)": [rho > 0, _VISITED]})
ETA = assume({"η > 0": eta > 0})
SEVERAL_STATES = assume({"|S| ≥ 2": S >= 2})
DEFINED = (ETA, A2)
"""What it takes for J_P and J_D to be defined."""
REGULAR = (ETA, A1, A2, A3)

RECONSTRUCTED = (
    "Assumptions 1–3 are reconstructed from the proofs that use them. β and ρ are the largest"
    " constants that they allow, and |A| is the largest number of actions of a state."
)
"""The ``reading`` of a claim that rests on the assumptions."""
STANDING = (
    "The lemma names Assumptions 2 and 3 only. Its proof also uses ‖r‖∞ ≤ 1, and with larger"
    " rewards it is false. We take Assumption 1 to stand throughout the paper, whose main text we"
    " have not read."
)
"""The ``reading`` of Lemmas 4 and 21."""
SMOOTH = "α-smooth means h(u) ≤ h(w) + ⟨∇h(w), u − w⟩ + (α/2)‖u − w‖², as the proofs use it."
MAIN_TEXT = """The appendix uses this without stating it. J_P keeps the −1 that is printed in its
regulariser, so J_D carries the matching constant 1/η."""
