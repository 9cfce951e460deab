"""Small facts about softmax policies, and about the iterates of softmax PG."""

from verify.arithmetic import R, exp, maximum
from verify.logic import Derivation, Stating, between, forall, iff, lemma, proof
from verify.logic.library.elementary import exp_sign
from verify.papers.pg.model.axioms import policy, softmax, start, update
from verify.papers.pg.model.facts import capped, floors, gradients, visited
from verify.papers.pg.model.hypotheses import FORWARD, HARD_MDP
from verify.papers.pg.model.parameters import gamma, p_
from verify.papers.pg.model.settings import ASCENT, RUN
from verify.papers.pg.model.states import (
    ACTIONS,
    a,
    a0,
    a1,
    b,
    has_two_actions,
    is_action,
    is_key,
    is_primary,
    s,
)
from verify.papers.pg.model.symbols import (
    A,
    Q,
    V,
    Z,
    d,
    gradient,
    pi,
    pi_hat,
    t,
    theta,
    theta_max,
    u,
)

_PAIR = [is_key(s), is_action(s, a), is_action(s, b)]


@lemma(ASCENT)
def normaliser() -> Stating:
    yield forall([t, s], Z(t, s) > 0)


@proof(normaliser)
def _(p: Derivation) -> None:
    with p.show(""):
        p.qed(Z(t, s))


@lemma(ASCENT)
def positive() -> Stating:
    yield HARD_MDP
    yield forall([t, s, a], is_key(s), is_action(s, a), [pi(t, s, a) > 0, pi(t, s, a) < 1])


@proof(positive)
def _(p: Derivation) -> None:
    with p.show(forall([t, s, a], is_key(s), is_action(s, a), pi(t, s, a) > 0)) as above:
        p.qed(softmax, normaliser)
    p.qed(above(a=[a, *ACTIONS]), policy["sums"])


@lemma(ASCENT)
def odds() -> Stating:
    yield HARD_MDP
    gap = theta(t, s, a) - theta(t, s, b)
    yield forall([t, s, a, b], _PAIR, pi(t, s, a) == pi(t, s, b) * exp(gap))


@proof(odds)
def _(p: Derivation) -> None:
    with p.show(""):
        x, y = theta(t, s, a), theta(t, s, b)
        p.qed(p.calculus(exp(x) == exp(y) * exp(x - y)), softmax(a=[a, b]), normaliser)


@lemma(ASCENT)
def order() -> Stating:
    """Softmax keeps the order of the parameters."""
    yield HARD_MDP
    alike = iff(pi(t, s, a) <= pi(t, s, b), theta(t, s, a) <= theta(t, s, b))
    yield forall([t, s, a, b], _PAIR, alike)


@proof(order)
def _(p: Derivation) -> None:
    with p.show(""):
        gap = theta(t, s, a) - theta(t, s, b)
        p.qed(odds, positive(a=b), exp_sign(x=gap))


@lemma(ASCENT)
def rescaled() -> Stating:
    yield HARD_MDP
    x, hat = pi(t, s, a), pi_hat(t, s, a)
    yield "range", forall([t, s, a], is_primary(s), is_action(s, a), [0 < hat, hat <= 1])
    yield "π", forall([t, s, a], is_primary(s), is_action(s, a), [x <= hat, hat <= 3 * x])


@proof(rescaled)
def _(p: Derivation) -> None:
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


@lemma(ASCENT)
def short_move() -> Stating:
    """No gradient exceeds 2/(1 − γ), whatever p is."""
    yield HARD_MDP
    weight = d(t, s) * A(t, s, a)
    yield "weight", forall([t, s, a], is_key(s), is_action(s, a), abs(weight) <= 2)
    bounded = abs(gradient(t, s, a)) <= 2 / (1 - gamma)
    yield "gradient", forall([t, s, a], is_key(s), is_action(s, a), bounded)


@proof(short_move)
def _(p: Derivation) -> None:
    most = 1 / (1 - gamma)
    p.have([most >= 1, R(1, 2) + gamma * p_ * most <= most])
    with p.show("weight") as weight:
        lead = p.have(
            abs(A(t, s, a)) <= 2 * most, capped(top=most), floors, p.have(gamma**2 <= most)
        )
        p.qed(lead, visited["positive"], visited["once"])
    with p.show("gradient"):
        p.qed(weight, gradient(t, s, a), positive)


@lemma(ASCENT)
def monotone() -> Stating:
    """Lemma 9, over any span of time and for any step size."""
    yield from (HARD_MDP, FORWARD)
    yield "V", forall([s, u, t], is_key(s), between(0, u, t), V(u, s) <= V(t, s))
    rises = Q(u, s, a) <= Q(t, s, a)
    yield "Q", forall([s, a, u, t], is_key(s), is_action(s, a), between(0, u, t), rises)


@lemma(RUN)
def uniform() -> Stating:
    yield HARD_MDP
    yield "three", forall(s, is_primary(s), [pi(0, s, x) == R(1, 3) for x in ACTIONS])
    yield "two", forall(s, has_two_actions(s), [pi(0, s, x) == R(1, 2) for x in (a0, a1)])


@proof(uniform)
def _(p: Derivation) -> None:
    for label, actions in ("three", ACTIONS), ("two", [a0, a1]):
        with p.show(label):
            p.qed(order(t=0, a=actions, b=actions), start(a=actions), policy["sums"](t=0))


@lemma(RUN)
def centred() -> Stating:
    """The second half of (53)."""
    yield HARD_MDP
    theta0, theta1, theta2 = (theta(t, s, x) for x in ACTIONS)
    yield "three", forall([t, s], t >= 0, is_primary(s), theta0 + theta1 + theta2 == 0)
    yield "two", forall([t, s], t >= 0, has_two_actions(s), theta0 + theta1 == 0)


@proof(centred)
def _(p: Derivation) -> None:
    for label, clause, actions in ("three", "sum", ACTIONS), ("two", "two", [a0, a1]):
        goal = p.statement.conclusions[label].args[1].args[1]
        with (
            p.show(forall(s, forall(t, goal))) as sums,
            p.induction(forall(t, goal), start(a=actions)) as each,
        ):
            p.qed(each.hypothesis, update(a=actions), gradients[clause])
        p.have(label, sums)


@lemma(RUN)
def nonnegative() -> Stating:
    """Lemma 10, for any step size."""
    yield from (HARD_MDP, FORWARD)
    yield forall([t, s], t >= 0, is_key(s), V(t, s) >= 0)
