"""Under (28), one step of softmax PG changes the policy and its values by little."""

from verify.logic.library.elementary import exp_of_sum, exp_sign
from verify.papers.pg.model import *

from .constants import small_unit
from .equations import bellman, policy, update, value
from .iterates import odds
from .policies import RANK, SUCCESSORS, at_most_one, bounded, every_action, visited
from .under_28 import ASCENT_28

ONE_STEP = ASCENT_28.narrowed(assume(t >= 0), facts=[small_unit])
old, new = pi(t, s, a), pi(t + 1, s, a)


@ONE_STEP.lemma
def policy_moves_slowly() -> Stating:
    """A step multiplies no probability by more than 1/(1 − η)."""
    yield assume(is_key(s), is_action(s, a))
    yield (1 - eta) * new <= old
    p = yield proof
    with p.show(forall(b, is_action(s, b), abs(gradient(t, s, b)) <= R(1, 2))) as short:
        pull = p.have(abs(pi(t, s, b) * A(t, s, b)) <= R(1, 2), at_most_one["A"](a=b))
        p.qed(pull, gradient(t, s, b), visited["once"])
    lead, moved = (theta(when, s, b) - theta(when, s, a) for when in (t, t + 1))
    with p.show(
        forall(b, is_action(s, b), (1 - eta) * new * pi(t, s, b) <= old * pi(t + 1, s, b))
    ) as each:
        near = p.have(moved - lead >= -eta, short(b=[a, b]), update(a=[a, b]))
        laws = exp_of_sum(x=lead, y=moved - lead), exp_sign(x=moved - lead)
        p.qed(p.have(exp(moved) >= (1 - eta) * exp(lead), near, laws), odds(t=[t, t + 1], a=b, b=a))
    p.qed(each(b=ACTIONS), policy["sums"](t=[t, t + 1]))


@ONE_STEP.lemma
def values_rise_slowly() -> Stating:
    """A step adds at most 2η to a value for each state on the way to the end of the chain."""
    most = 2 * eta * (RANK - 1)
    actions = every_action(lambda a: Q(t + 1, s, a) <= Q(t, s, a) + most)
    yield forall(s, is_key(s), [actions, V(t + 1, s) <= V(t, s) + 2 * eta * RANK])
    p = yield proof
    with p.strong_induction("", RANK) as each:
        ahead = bellman(t=[t, t + 1]), bellman["adjoint"](t=[t, t + 1], s=-s)
        rises = p.have(actions, ahead, each.hypothesis(s=SUCCESSORS))
        share = (1 - eta) * new * (Q(t + 1, s, a) + 1) <= old * (Q(t, s, a) + most + 1)
        with p.show(forall(a, is_action(s, a), share)) as shares:
            worth = between(-1, Q(t + 1, s, a), Q(t, s, a) + most)
            p.qed(p.have(worth, rises, bounded["Q"](t=t + 1)), policy_moves_slowly)
        means = value(t=[t, t + 1]), policy["sums"](t=[t, t + 1])
        mean = p.have((1 - eta) * (V(t + 1, s) + 1) <= V(t, s) + most + 1, shares(a=ACTIONS), means)
        p.qed(rises, mean, at_most_one["V"](t=t + 1))
