"""Operators, values, visitations and the runs of algorithms, all as definitions.

A vector whose entries need a hypothesis to have a value is 0 outside its space.
"""

from verify.logic.library.limits import derivative, limit, series
from verify.logic.vectors import dot
from verify.theories.mdp.model import *

_k = integer("k")


def _on(space: Any, term: Callable[[Formula], Term]) -> Vector:
    return space.entries(lambda k: cases(space.condition(k), term(k), 0))


@define("P#1", v)
def ahead(v: Vector) -> Vector:
    """The mean of v one step after each pair."""
    return PAIRS.entries(lambda i: over_states(lambda s: P(i, s) * v(s)))


@define(r"P^\top #1", x)
def inflow(x: Vector) -> Vector:
    """The mass that a table sends into each state."""
    return STATES.entries(lambda s: over_pairs(lambda i: P(i, s) * x(i)))


@define(r"\textstyle\sum_a #1(\cdot, a)", x)
def marginal(x: Vector) -> Vector:
    """The sum of a table over the actions of each state."""
    return STATES.entries(lambda s: over_actions(s, lambda a: x(s, a)))


@define(r"\mathbb{E}_{#1}[#2]", pi, x)
def mean(pi: Vector, x: Vector) -> Vector:
    """The mean of a table over the policy's action in each state."""
    return STATES.entries(lambda s: over_actions(s, lambda a: pi(s, a) * x(s, a)))


@define(r"P^{#1}(#3 \mid #2)", pi, s, s2, opaque=True)
def moves(pi: Vector, s: Formula, s2: Formula) -> Formula:
    """The transitions of the Markov chain that a policy makes."""
    return over_actions(s, lambda a: pi(s, a) * P(s, a, s2))


@define("P^{#1}#2", pi, v)
def after(pi: Vector, v: Vector) -> Vector:
    """The mean of v one step after each state."""
    return STATES.entries(lambda s: over_states(lambda s2: moves(pi, s, s2) * v(s2)))


@define(r"(P^{#1})^\top #2", pi, v)
def pushed(pi: Vector, v: Vector) -> Vector:
    """Where the mass v lies after one step."""
    return STATES.entries(lambda s: over_states(lambda s2: moves(pi, s2, s) * v(s2)))


@define("(P^{#1})^{#3}#2", pi, v, t, opaque=True)
def expected(pi: Vector, v: Vector, t: Formula) -> Vector:
    """The mean of v, t steps after each state."""
    return recursion(_k, w, after(pi, w), v, t)


@define(r"\mu^{#1}_{#2}", pi, t, opaque=True)
def occupancy(pi: Vector, t: Formula) -> Vector:
    """The distribution of the state at time t."""
    return recursion(_k, w, pushed(pi, w), mu, t)


@define("V^{#1}[#2]", pi, rewards, opaque=True)
def value(pi: Vector, rewards: Vector) -> Vector:
    """The expected discounted sum of any rewards."""
    earned = mean(pi, rewards)
    return _on(STATES, lambda s: series(gamma, entries(t, expected(pi, earned, t)(s))))


@define("V^{#1}", pi)
def V(pi: Vector) -> Vector:
    """The value of a policy in each state."""
    return value(pi, r)


@define("Q_{#1}", v)
def backup(v: Vector) -> Vector:
    """What each pair is worth, if the next state is worth v."""
    return r + gamma * ahead(v)


@define("Q^{#1}", pi)
def Q(pi: Vector) -> Vector:
    """The value of each pair, if the policy takes over after it."""
    return backup(V(pi))


@define("A^{#1}", pi)
def A(pi: Vector) -> Vector:
    """The advantage of each pair, $Q - V$."""
    return PAIRS.entries(lambda i: Q(pi)(i) - V(pi)(state(i)))


@define("d^{#1}", pi, opaque=True)
def d(pi: Vector) -> Vector:
    """The discounted visitation of the states, from μ."""
    return _on(STATES, lambda s: (1 - gamma) * series(gamma, entries(t, occupancy(pi, t)(s))))


@define(r"\lambda^{#1}", pi)
def visitation(pi: Vector) -> Vector:
    """The discounted visitation of the pairs."""
    return PAIRS.entries(lambda i: d(pi)(state(i)) * pi(i))


@define(r"\pi[#1, #2]", lam, pi, opaque=True)
def policy_of(lam: Vector, pi: Vector) -> Vector:
    """The policy that splits each state's mass as a table does. Where it has none, it is π."""
    mass = marginal(lam)
    return PAIRS.entries(lambda i: cases(mass(state(i)) > 0, lam(i) / mass(state(i)), pi(i)))


@define("T^{#1}#2", pi, v)
def T_pi(pi: Vector, v: Vector) -> Vector:
    """The Bellman operator of a policy."""
    return mean(pi, backup(v))


@define(r"a_{#1}(#2)", v, s, opaque=True)
def best_action(v: Vector, s: Formula) -> Formula:
    """The first action that is best, if the next state is worth v."""
    return argmax(a, 0, actions(s) - 1, backup(v)(s, a))


@define("T#1", v, opaque=True)
def T(v: Vector) -> Vector:
    """The optimality operator."""
    return _on(STATES, lambda s: greatest(a, 0, actions(s) - 1, lambda a: backup(v)(s, a)))


@define(r"\pi_{#1}", v, opaque=True)
def greedy(v: Vector) -> Vector:
    """The policy that takes the best action."""
    return _on(PAIRS, lambda i: cases(action(i) == best_action(v, state(i)), 1, 0))


@define("T^{#2}#1", v, t, opaque=True)
def value_iteration(v: Vector, t: Formula) -> Vector:
    """The values after t rounds, from v."""
    return recursion(_k, w, T(w), v, t)


@define("{#1}_{#2}", pi, t, opaque=True)
def policy_iteration(pi: Vector, t: Formula) -> Vector:
    """The policy after t rounds, from π."""
    return recursion(_k, x, greedy(V(x)), pi, t)


@define(r"V^\star", opaque=True)
def _V_star() -> Vector:
    """The optimal values: the limit of value iteration from 0."""
    return _on(STATES, lambda s: limit(entries(t, value_iteration(0 * mu, t)(s))))


V_star: Vector = _V_star()


@define(r"Q^\star")
def _Q_star() -> Vector:
    """The optimal value of each pair."""
    return backup(V_star)


@define(r"\pi^\star")
def _pi_star() -> Vector:
    """The policy that is greedy for the optimal values."""
    return greedy(V_star)


Q_star: Vector = _Q_star()
pi_star: Vector = _pi_star()


@define("Z_{#1}(#2)", theta, s, opaque=True)
def partition(theta: Vector, s: Formula) -> Formula:
    """The sum of the exponentials of a state's parameters."""
    return over_actions(s, lambda a: exp(theta(s, a)))


@define(r"\mathrm{softmax}(#1)", theta, opaque=True)
def softmax(theta: Vector) -> Vector:
    """The policy that is proportional to the exponentials of its parameters."""
    return _on(PAIRS, lambda i: exp(theta(i)) / partition(theta, state(i)))


@define("J(#1)", theta)
def J(theta: Vector) -> Formula:
    """The value of a softmax policy, from μ."""
    return dot(mu, V(softmax(theta)))


@define("e_{#1}", i)
def unit(i: Formula) -> Vector:
    """The table that is 1 at one pair, and 0 at the others."""
    return PAIRS.entries(lambda k: cases(k == i, 1, 0))


@define(r"\nabla J(#1)", theta, opaque=True)
def gradient(theta: Vector) -> Vector:
    """The partial derivatives of J."""
    return _on(PAIRS, lambda i: derivative(lambda h: J(theta + h * unit(i)), 0))


@define(r"\mathrm{PG}_{#2}^{#3}(#1)", theta, eta, t, opaque=True)
def softmax_pg(theta: Vector, eta: Formula, t: Formula) -> Vector:
    """The parameters after t steps of gradient ascent on J, of size η, from θ."""
    return recursion(_k, x, x + eta * gradient(x), theta, t)


@define(r"\mathrm{NPG}_{#2}^{#3}(#1)", theta, eta, t, opaque=True)
def natural_pg(theta: Vector, eta: Formula, t: Formula) -> Vector:
    """The parameters after t steps of natural policy gradient, of size η, from θ."""
    return recursion(_k, x, x + eta / (1 - gamma) * A(softmax(x)), theta, t)
