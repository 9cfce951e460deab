"""Small facts about softmax policies, and about the iterates of softmax PG."""

from verify.arithmetic import R, exp
from verify.logic import Stating, between, forall, iff, lemma
from verify.papers.pg.model.hypotheses import FORWARD, HARD_MDP
from verify.papers.pg.model.settings import ASCENT, RUN
from verify.papers.pg.model.symbols import (
    ACTIONS,
    A,
    Q,
    V,
    a,
    a0,
    a1,
    b,
    d,
    gamma,
    gradient,
    has_two_actions,
    is_action,
    is_key,
    is_primary,
    pi,
    pi_hat,
    s,
    t,
    theta,
    u,
)

_PAIR = [is_key(s), is_action(s, a), is_action(s, b)]


@lemma(ASCENT)
def positive() -> Stating:
    yield HARD_MDP
    yield forall([t, s, a], is_key(s), is_action(s, a), [pi(t, s, a) > 0, pi(t, s, a) < 1])


@lemma(ASCENT)
def odds() -> Stating:
    yield HARD_MDP
    gap = theta(t, s, a) - theta(t, s, b)
    yield forall([t, s, a, b], _PAIR, pi(t, s, a) == pi(t, s, b) * exp(gap))


@lemma(ASCENT)
def order() -> Stating:
    """Softmax keeps the order of the parameters."""
    yield HARD_MDP
    alike = iff(pi(t, s, a) <= pi(t, s, b), theta(t, s, a) <= theta(t, s, b))
    yield forall([t, s, a, b], _PAIR, alike)


@lemma(ASCENT)
def rescaled() -> Stating:
    yield HARD_MDP
    x, hat = pi(t, s, a), pi_hat(t, s, a)
    yield "range", forall([t, s, a], is_primary(s), is_action(s, a), [0 < hat, hat <= 1])
    yield "π", forall([t, s, a], is_primary(s), is_action(s, a), [x <= hat, hat <= 3 * x])


@lemma(ASCENT)
def short_move() -> Stating:
    """No gradient exceeds 2/(1 − γ), whatever p is."""
    yield HARD_MDP
    weight = d(t, s) * A(t, s, a)
    yield "weight", forall([t, s, a], is_key(s), is_action(s, a), abs(weight) <= 2)
    bounded = abs(gradient(t, s, a)) <= 2 / (1 - gamma)
    yield "gradient", forall([t, s, a], is_key(s), is_action(s, a), bounded)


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


@lemma(RUN)
def centred() -> Stating:
    """The second half of (53)."""
    yield HARD_MDP
    theta0, theta1, theta2 = (theta(t, s, x) for x in ACTIONS)
    yield "three", forall([t, s], t >= 0, is_primary(s), theta0 + theta1 + theta2 == 0)
    yield "two", forall([t, s], t >= 0, has_two_actions(s), theta0 + theta1 == 0)


@lemma(RUN)
def nonnegative() -> Stating:
    """Lemma 10, for any step size."""
    yield from (HARD_MDP, FORWARD)
    yield forall([t, s], t >= 0, is_key(s), V(t, s) >= 0)
