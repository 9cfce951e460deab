"""A second model on the same states, and how far its values lie from the true ones."""

from verify.theories.mdp.natural import *


@define("i(#1)", MOVES.index, opaque=True)
def _source(m: Formula) -> Formula:
    return Formula("floor", m / maximum(S, 1))


@define("s(#1)", MOVES.index, opaque=True)
def _target(m: Formula) -> Formula:
    return m - S * _source(m)


def transitions_of(chance: Callable[[Formula, Formula], Term]) -> Vector:
    """The transitions that take the pair i to the state s with ``chance(i, s)``."""
    return MOVES.entries(lambda m: chance(_source(m), _target(m)))


@with_gradients.lemma
def moves_are_numbered() -> Stating:
    """A vector of transitions has a place of its own for each pair and next state."""
    yield forall([i, s], [_source(move(i, s)) == i, _target(move(i, s)) == s])
    p = yield proof
    with p.show(""):
        m = move(i, s)
        p.have([i <= m / maximum(S, 1), m / maximum(S, 1) < i + 1], m)
        p.qed(p.have(_source(m) == i, _source(m)), _target(m), m)


@with_gradients.lemma
def kernels_are_distributions() -> Stating:
    """A transition kernel gives each pair a distribution over the next state."""
    yield forall(P_hat, stochastic(P_hat))
    p = yield proof
    p.qed(is_kernel(P_hat))


_EXIST = value_exists, visitation_exists["exists"], best_action_is_best["exists"], optimum_exists
_SECOND = [second(fact) for fact in (*_EXIST, greedy_is_policy)]
discounted = with_gradients.narrowed(facts=[moves_are_numbered, kernels_are_distributions, _SECOND])
"""Any finite discounted MDP, with any real rewards. No proof here need show that a value exists."""


def _misjudged(values: Vector) -> Formula:
    return norm(under(P_hat, ahead)(values) - ahead(values), "inf")


@discounted.lemma
def simulation() -> Stating:
    """A policy's values in two models differ by what their transitions make of the true values."""
    error = _misjudged(V(pi))
    yield norm(under(P_hat, V(pi)) - V(pi), "inf") <= gamma * error / (1 - gamma)
    p = yield proof
    there, here = under(P_hat, backup)(V(pi)), Q(pi)
    near = p.have(abs(there - here) <= gamma * error)
    up = p.use(mean_monotone(x=there, y=here, c=gamma * error), near)
    down = p.use(mean_monotone(x=here, y=there, c=gamma * error), near)
    p.use(second(value_near)(rewards=r, v=V(pi), c=gamma * error), up, down, own_means["Q"])


@discounted.lemma
def optimal_simulation() -> Stating:
    """The optimal values of two models differ by what their transitions make of the true ones."""
    error = _misjudged(V_star)
    yield norm(under(P_hat, V_star) - V_star, "inf") <= gamma * error / (1 - gamma)
    p = yield proof
    there, best = under(P_hat, backup)(V_star), under(P_hat, best_action)(V_star, s)
    near, both = p.have(abs(there - Q_star) <= gamma * error), [best, best_action(V_star, s)]
    bests = [x(v=V_star, a=both) for x in (best_action_is_best, second(best_action_is_best))]
    backed = under(P_hat, T)(V_star)
    residual = p.have(abs(backed - V_star) <= gamma * error, bests, near, bellman_optimality)
    up, down = (second(x)(v=V_star, c=gamma * error) for x in (optimum_at_most, optimum_at_least))
    p.qed(p.use(up, residual), p.use(down, residual))
