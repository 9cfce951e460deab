"""Small facts about softmax policies, and about the iterates of softmax PG."""

from verify.logic.library.elementary import exp_sign
from verify.papers.pg.model import *

from .constants import signs
from .equations import bellman, policy, softmax, start, update, value
from .policies import (
    RANK,
    SUCCESSORS,
    capped,
    every_action,
    floors,
    gradient_sign,
    gradients,
    visited,
)
from .settings import ASCENT, RUN

_PAIR = [is_key(s), is_action(s, a), is_action(s, b)]


@ASCENT.lemma
def normaliser() -> Stating:
    yield forall([t, s], Z(t, s) > 0)
    p = yield proof
    p.qed(Z(t, s))


@ASCENT.lemma
def positive() -> Stating:
    yield forall([t, s, a], is_key(s), is_action(s, a), [pi(t, s, a) > 0, pi(t, s, a) < 1])
    p = yield proof
    above = p.have(
        forall([t, s, a], is_key(s), is_action(s, a), pi(t, s, a) > 0), softmax, normaliser
    )
    p.qed(above(a=[a, *ACTIONS]), policy["sums"])


@ASCENT.lemma
def odds() -> Stating:
    gap = theta(t, s, a) - theta(t, s, b)
    yield forall([t, s, a, b], _PAIR, pi(t, s, a) == pi(t, s, b) * exp(gap))
    p = yield proof
    with p.show(""):
        x, y = theta(t, s, a), theta(t, s, b)
        p.qed(p.calculus(exp(x) == exp(y) * exp(x - y)), softmax(a=[a, b]), normaliser)


@ASCENT.lemma
def order() -> Stating:
    """Softmax keeps the order of the parameters."""
    alike = iff(pi(t, s, a) <= pi(t, s, b), theta(t, s, a) <= theta(t, s, b))
    yield forall([t, s, a, b], _PAIR, alike)
    p = yield proof
    with p.show(""):
        gap = theta(t, s, a) - theta(t, s, b)
        p.qed(odds, positive(a=b), exp_sign(x=gap))


@ASCENT.lemma
def rescaled() -> Stating:
    x, hat = pi(t, s, a), pi_hat(t, s, a)
    yield "range", forall([t, s, a], is_primary(s), is_action(s, a), [0 < hat, hat <= 1])
    yield "π", forall([t, s, a], is_primary(s), is_action(s, a), [x <= hat, hat <= 3 * x])
    p = yield proof
    with p.show("range"):
        gap = theta(t, s, a) - theta_max(t, s)
        p.qed(p.have(gap <= 0, theta_max(t, s)), pi_hat(t, s, a), exp_sign(x=gap))
    with p.show("π"):
        most = maximum(*(pi(t, s, x) for x in ACTIONS))
        third = p.have(between(R(1, 3), most, 1), policy["sums"], positive(a=ACTIONS))
        with p.show(
            forall(
                b,
                is_action(s, b),
                theta(t, s, b) == theta_max(t, s),
                pi(t, s, a) == most * pi_hat(t, s, a),
            )
        ) as likeliest:
            first = p.have(pi(t, s, b) == most, order(a=[*ACTIONS]), theta_max(t, s))
            p.qed(first, odds, pi_hat(t, s, a))
        scaled = p.have(
            pi(t, s, a) == most * pi_hat(t, s, a), likeliest(b=ACTIONS), theta_max(t, s)
        )
        p.qed(scaled, third, positive)


@ASCENT.lemma
def short_move() -> Stating:
    """No gradient exceeds 2/(1 − γ), whatever p is."""
    weight = d(t, s) * A(t, s, a)
    yield "weight", forall([t, s, a], is_key(s), is_action(s, a), abs(weight) <= 2)
    bounded = abs(gradient(t, s, a)) <= 2 / (1 - gamma)
    yield "gradient", forall([t, s, a], is_key(s), is_action(s, a), bounded)
    p = yield proof
    most = 1 / (1 - gamma)
    p.have([most >= 1, R(1, 2) + gamma * p_ * most <= most])
    with p.show("weight") as weight:
        lead = p.have(abs(A(t, s, a)) <= 2 * most, capped(top=most), floors)
        p.qed(lead, visited["positive"], visited["once"])
    p.have("gradient", weight, gradient(t, s, a), positive)


@ASCENT.lemma
def monotone() -> Stating:
    """Lemma 9, over any span of time and for any step size."""
    yield FORWARD
    yield "V", forall([s, u, t], is_key(s), between(0, u, t), V(u, s) <= V(t, s))
    rises = Q(u, s, a) <= Q(t, s, a)
    yield "Q", forall([s, a, u, t], is_key(s), is_action(s, a), between(0, u, t), rises)
    p = yield proof
    actions = every_action(lambda a: Q(t + 1, s, a) >= Q(t, s, a))
    rise = forall([s, t], is_key(s), t >= 0, [V(t + 1, s) >= V(t, s), actions])
    with p.strong_induction(rise, RANK) as step:
        ahead = [bellman(t=[t, t + 1]), bellman["adjoint"](t=[t, t + 1], s=-s)]
        p.qed(p.have(actions, ahead, step.hypothesis(s=SUCCESSORS), signs), improves)
    for label, free, holds in (
        ("V", [s, u], V(u, s) <= V(t, s)),
        ("Q", [s, u, a], implies(is_action(s, a), Q(u, s, a) <= Q(t, s, a))),
    ):
        with p.induction(
            forall(t, t >= 0, forall(free, is_key(s), between(0, u, t), holds))
        ) as span:
            p.qed(span.hypothesis, step)
        p.have(label, span)


@RUN.lemma
def uniform() -> Stating:
    yield "three", forall(s, is_primary(s), [pi(0, s, x) == R(1, 3) for x in ACTIONS])
    yield "two", forall(s, has_two_actions(s), [pi(0, s, x) == R(1, 2) for x in (a0, a1)])
    p = yield proof
    for label, actions in ("three", ACTIONS), ("two", [a0, a1]):
        p.have(label, order(t=0, a=actions, b=actions), start(a=actions), policy["sums"](t=0))


@RUN.lemma
def centred() -> Stating:
    """The second half of (53)."""
    theta0, theta1, theta2 = (theta(t, s, x) for x in ACTIONS)
    yield "three", forall([t, s], t >= 0, is_primary(s), theta0 + theta1 + theta2 == 0)
    yield "two", forall([t, s], t >= 0, has_two_actions(s), theta0 + theta1 == 0)
    p = yield proof
    for label, clause, actions in ("three", "sum", ACTIONS), ("two", "two", [a0, a1]):
        goal = p.statement.conclusions[label].args[1].args[1]
        with (
            p.show(forall(s, forall(t, goal))) as sums,
            p.induction(forall(t, goal), start(a=actions)) as each,
        ):
            p.qed(each.hypothesis, update(a=actions), gradients[clause])
        p.have(label, sums)


@ASCENT.lemma
def reweighted() -> Stating:
    """A step multiplies each probability by e^(ηg), and then all of a state's by one factor."""
    yield assume(t >= 0, is_key(s))
    tilted = Z(t, s) / Z(t + 1, s) * pi(t, s, a) * exp(eta * gradient(t, s, a))
    yield forall(a, is_action(s, a), pi(t + 1, s, a) == tilted)
    p = yield proof
    p.know(normaliser)
    with p.show(""):
        x, y = theta(t, s, a), eta * gradient(t, s, a)
        moved = p.have(exp(theta(t + 1, s, a)) == exp(x + y), update)
        p.qed(moved, p.calculus(exp(x + y) == exp(x) * exp(y)), softmax(t=[t, t + 1]))


@ASCENT.lemma
def improves() -> Stating:
    """If no Q-value of a state falls in a step, its value does not."""
    yield from (FORWARD, assume(t >= 0, is_key(s)))
    yield assume("no Q falls", every_action(lambda a: Q(t + 1, s, a) >= Q(t, s, a)))
    yield V(t + 1, s) >= V(t, s)
    p = yield proof
    p.know(positive, normaliser)
    factor, lead = Z(t, s) / Z(t + 1, s), A(t, s, a)
    gain = pi(t + 1, s, a) * (Q(t + 1, s, a) - V(t, s))
    with p.show(
        forall(
            a, is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a), gain >= factor * pi(t, s, a) * lead
        )
    ) as each:
        move = eta * gradient(t, s, a)
        tilt = p.have(lead * exp(move) >= lead, gradient_sign, exp_sign(x=move))
        share = p.have(factor * pi(t, s, a) > 0)
        p.have(pi(t + 1, s, a) * lead >= factor * pi(t, s, a) * lead, reweighted, tilt, share)
    before = p.have(
        over_actions(s, lambda a: factor * pi(t, s, a) * A(t, s, a)) == 0, value, policy["sums"]
    )
    gains = over_actions(s, lambda a: pi(t + 1, s, a) * (Q(t + 1, s, a) - V(t, s)))
    after = p.have(gains == V(t + 1, s) - V(t, s), value(t=t + 1), policy["sums"](t=t + 1))
    p.qed(each(a=ACTIONS), before, after, p["no Q falls"])
