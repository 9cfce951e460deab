"""Small facts about softmax policies, and about the iterates of softmax PG."""

from verify.logic.library.elementary import exp_of_sum, exp_sign

from ..lemma09_monotonicity import lemma9_any_step
from .policies import *

_PAIR = [is_key(s), is_action(s, a)]
_lead = theta(t, s, a) - theta(t, s, b)


@ASCENT.lemma
def positive() -> Stating:
    """A softmax policy takes every action, and none for sure."""
    yield forall([t, s, a], *_PAIR, [pi(t, s, a) > 0, pi(t, s, a) < 1])
    p = yield proof
    above = p.have(forall([t, s, a], *_PAIR, pi(t, s, a) > 0), softmax, normaliser)
    p.qed(above(a=[a, *ACTIONS]), policy["sums"])


@ASCENT.lemma
def odds() -> Stating:
    """The odds of two actions are the exponential of the difference of their parameters."""
    yield forall([t, s, a, b], _PAIR, is_action(s, b), pi(t, s, a) == pi(t, s, b) * exp(_lead))
    p = yield proof
    p.qed(exp_of_sum(x=theta(t, s, b), y=_lead), softmax(a=[a, b]), normaliser)


@ASCENT.lemma
def order() -> Stating:
    """Softmax keeps the order of the parameters."""
    alike = iff(pi(t, s, a) <= pi(t, s, b), theta(t, s, a) <= theta(t, s, b))
    yield forall([t, s, a, b], _PAIR, is_action(s, b), alike)
    p = yield proof
    p.qed(odds, positive(a=b), exp_sign(x=_lead))


@ASCENT.lemma
def rescaled() -> Stating:
    """(120): the rescaled policy lies between the policy and three times it."""
    x, hat, top = pi(t, s, a), pi_hat(t, s, a), theta_max(t, s)
    yield "range", forall([t, s, a], is_primary(s), is_action(s, a), [0 < hat, hat <= 1])
    yield "π", forall([t, s, a], is_primary(s), is_action(s, a), [x <= hat, hat <= 3 * x])
    p = yield proof
    with p.show("range") as small:
        p.qed(p.have(theta(t, s, a) <= top, top), hat, exp_sign(x=theta(t, s, a) - top))
    with p.show("π"):
        best = cases(theta(t, s, a0) == top, a0, cases(theta(t, s, a1) == top, a1, a2))
        found = p.have([is_action(s, best), theta(t, s, best) == top], top)
        most, ranked = pi(t, s, best), [order(a=ACTIONS, b=best), positive(a=best)]
        likely = p.have(between(R(1, 3), most, 1), found, top, ranked, policy["sums"])
        p.qed(p.have(x == most * hat, found, odds(b=best), hat), likely, small)


@ASCENT.lemma
def short_move() -> Stating:
    """No gradient exceeds 2/(1 − γ), whatever p is."""
    yield "weight", forall([t, s, a], *_PAIR, abs(d(t, s) * A(t, s, a)) <= 2)
    yield "gradient", forall([t, s, a], *_PAIR, abs(gradient(t, s, a)) <= 2 / (1 - gamma))
    p = yield proof
    with p.show("weight") as weight:
        lead = p.have(abs(A(t, s, a)) <= 2 / (1 - gamma), bounded)
        p.qed(lead, visited["positive"], visited["once"])
    p.have("gradient", weight, gradient(t, s, a), positive)


@ASCENT.lemma
def monotone() -> Stating:
    """Lemma 9 on the hard MDP, over any span of time and for any step size."""
    span = [is_key(s), between(0, u, t)]
    yield FORWARD
    yield "V", forall(t, t >= 0, forall([s, u], span, V(u, s) <= V(t, s)))
    yield "Q", forall(t, t >= 0, forall([s, a, u], span, is_action(s, a), Q(u, s, a) <= Q(t, s, a)))
    p = yield proof
    p.know(STEPPING.inherited("facts"))
    general = hard(lemma9_any_step)(theta=theta_0, s=head(s), i=pair(head(s), a))
    letters = [x(t=[t, t + 1]) for x in (named["states"], named["actions"], ascending["policies"])]
    for label in "V", "Q":
        with p.induction(label) as each:
            p.qed(each.hypothesis, general[label], letters, numbered(s=head(s)), heads["head"](c=s))


@RUN.lemma
def uniform() -> Stating:
    """The run begins with the uniform policy."""
    yield "three", forall(s, is_primary(s), [pi(0, s, x) == R(1, 3) for x in ACTIONS])
    yield "two", forall(s, has_two_actions(s), [pi(0, s, x) == R(1, 2) for x in (a0, a1)])
    p = yield proof
    p.qed(order(t=0, a=ACTIONS, b=ACTIONS), start(a=ACTIONS), policy["sums"](t=0))


@RUN.lemma
def centred() -> Stating:
    """The parameters of a state add up to 0: the second half of (53)."""
    theta0, theta1, theta2 = (theta(t, s, x) for x in ACTIONS)
    yield "three", forall(t, t >= 0, forall(s, is_primary(s), theta0 + theta1 + theta2 == 0))
    yield "two", forall(t, t >= 0, forall(s, has_two_actions(s), theta0 + theta1 == 0))
    p = yield proof
    for label, clause in ("three", "sum"), ("two", "two"):
        with p.induction(label, start(a=ACTIONS)) as each:
            p.qed(each.hypothesis, update(a=ACTIONS), gradients[clause])
