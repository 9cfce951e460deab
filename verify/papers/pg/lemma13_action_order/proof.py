"""The proof of Lemma 13 (B.2.7)."""

from typing import Any

from verify.arithmetic import R
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, between, lemma, proof
from verify.logic.library.elementary import exp_sign
from verify.papers.pg.lemma13_action_order.statement import (
    SHORT_STEP,
    lemma13_i_repaired,
    lemma13_ii,
    lemma13_iii,
)
from verify.papers.pg.lemma13_action_order.steps import eq85, eq86, eq89
from verify.papers.pg.model.axioms import bellman, policy, update
from verify.papers.pg.model.facts import capped, floors, visited
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.iterates import monotone, odds, order, positive, short_move
from verify.papers.pg.model.parameters import eta, gamma
from verify.papers.pg.model.settings import ASCENT
from verify.papers.pg.model.states import ACTIONS, a, a0, a1, a2, b, bar, is_action, is_key, s
from verify.papers.pg.model.symbols import A, Q, d, gradient, pi, t, theta

_BEHIND = assume(
    t >= 0,
    is_key(s),
    is_action(s, a),
    is_action(s, b),
    Q(t, s, a) <= Q(t, s, b),
    pi(t, s, a) <= pi(t, s, b),
)
gap, pull = theta(t, s, b) - theta(t, s, a), eta / (1 - gamma) * d(t, s) * A(t, s, b)


@lemma(ASCENT)
def closing() -> Stating:
    """(85), for any two actions."""
    yield from (HARD_MDP, SHORT_STEP, _BEHIND)
    lag = theta(t + 1, s, a) - theta(t + 1, s, b)
    yield lag <= -gap + (pi(t, s, b) - pi(t, s, a)) * abs(pull)


@proof(closing)
def _(p: Derivation) -> None:
    weight = eta / (1 - gamma) * d(t, s)
    share = p.have(weight * pi(t, s, a) > 0, positive, visited["positive"])
    worse = p.have(
        eta * gradient(t, s, a) <= pi(t, s, a) * pull, gradient(t, s, a), share, p.hypotheses[-2]
    )
    better = p.have(eta * gradient(t, s, b) == pi(t, s, b) * pull, gradient(t, s, b))
    behind = pi(t, s, b) - pi(t, s, a)
    p.qed(worse, better, p.have(-behind * pull <= behind * abs(pull)), update(a=[a, b]))


@lemma(ASCENT)
def stays_behind() -> Stating:
    """An action that is worse and less likely than another is still less likely a step later."""
    yield from (HARD_MDP, SHORT_STEP, _BEHIND)
    yield pi(t + 1, s, a) <= pi(t + 1, s, b)


@proof(stays_behind)
def _(p: Derivation) -> None:
    p.know(positive)
    light = p.have(
        abs(pull) <= 1,
        short_move["weight"](a=b),
        p.have(between(0, eta / (1 - gamma), R(1, 2))),
        name="(87)",
    )
    behind = pi(t, s, b) - pi(t, s, a)
    ahead = p.have(gap >= 0, order)
    smaller = p.have(behind <= gap, ahead, odds, exp_sign(x=-gap))
    closed = p.have(behind * abs(pull) <= behind, light)
    kept = p.have(
        theta(t + 1, s, a) <= theta(t + 1, s, b), p.use(closing), closed, smaller, name="(88)"
    )
    p.qed(kept, order(t=t + 1))


def _worse_before(p: Derivation, row: Formula, action: Formula) -> Any:
    """The value of a₀ is a constant, and no Q-value falls."""
    constant = p.have(Q(t - 1, row, a0) == Q(t, row, a0), bellman(t=[t - 1, t]))
    rises = monotone["Q"](s=row, a=action, u=t - 1)
    return p.have(Q(t - 1, row, action) <= Q(t - 1, row, a0), constant, rises)


@proof(lemma13_i_repaired)
def _(p: Derivation) -> None:
    least = p.have("a₁ is least likely", p.hypotheses[-2:], stays_behind(t=t - 1, a=a1, b=[a0, a2]))
    p.qed(least, policy["sums"])


def _behind_a0(p: Derivation, row: Formula, action: Formula) -> None:
    kept = stays_behind(t=t - 1, s=row, a=action, b=a0)
    less = p.have(
        pi(t, row, action) <= pi(t, row, a0), _worse_before(p, row, action), kept, p.hypotheses[-1]
    )
    p.qed(less, policy["sums"](s=row), policy["signs"](s=row, a=ACTIONS))


@proof(lemma13_ii)
def _(p: Derivation) -> None:
    _behind_a0(p, s, a2)


@proof(lemma13_iii)
def _(p: Derivation) -> None:
    _behind_a0(p, bar(s), a1)


@proof(eq89)
def _(p: Derivation) -> None:
    _behind_a0(p, s, a1)


@proof(eq85)
def _(p: Derivation) -> None:
    p.qed(_worse_before(p, s, a1), closing(t=t - 1, a=a1, b=a0))


@proof(eq86)
def _(p: Derivation) -> None:
    weight = eta / (1 - gamma)
    bounds = [p.use(capped(t=t - 1, top=1)), floors(t=t - 1)]
    p.have("(86)", bounds, p.have(gamma**2 <= 1))
    short = p.have(between(0, weight, R(1, 2)))
    p.have("(87)", short, short_move["weight"](t=t - 1, a=a0))
