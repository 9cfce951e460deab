"""Every level below a state's optimum is reached, and so the named times are integers."""

from typing import Any

from verify.arithmetic import R
from verify.logic import Stating, between, forall, iff, lemma, reached
from verify.papers.pg.model.hypotheses import ANY_RUN, EQ28, FORWARD, HARD_MDP
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.symbols import H, V, bar, gamma, is_key, s, t, tau, u
from verify.papers.pg.model.times import level, time


def crosses(row: Any, height: Any) -> list[Any]:
    """The row reaches this level, is below it until then, and never falls back."""
    when = time(row, height)
    sharp = forall(t, t >= 0, iff(V(t, row) >= height, t >= when))
    return [reached(when), when >= 0, V(when, row) >= height, sharp]


@lemma(RUN)
def once_reached() -> Stating:
    yield from (HARD_MDP, FORWARD)
    yield forall([s, level, u], is_key(s), u >= 0, V(u, s) >= level, crosses(s, level))


@lemma(RUN)
def below_optimum() -> Stating:
    yield from ANY_RUN
    chain = between(1, s, H)
    yield "state", forall([s, level], chain, level < gamma ** (2 * s), crosses(s, level))
    below = level < gamma ** (2 * s + 1)
    yield "adjoint", forall([s, level], chain, below, crosses(bar(s), level))


@lemma(RUN)
def crossing() -> Stating:
    yield from ANY_RUN
    chain = between(1, s, H)
    yield "T", forall(s, chain, crosses(s, tau(s)))
    yield "gate", forall(s, chain, crosses(bar(s), gamma * tau(s)))
    yield "handover", forall(s, between(2, s, H + 1), crosses(bar(s - 1), tau(s)))
    yield "finish", forall(s, chain, crosses(s, gamma ** (2 * s) - R(1, 4)))
    yield "finish_bar", forall(s, chain, crosses(bar(s), gamma ** (2 * s + 1) - R(1, 4)))


@lemma(RUN)
def up_to_half() -> Stating:
    """Under (28) every optimum exceeds 1/2."""
    yield EQ28
    yield forall([s, level], is_key(s), level <= R(1, 2), crosses(s, level))
