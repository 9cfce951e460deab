"""Every level below a state's optimum is reached, and so the named times are integers."""

from verify.papers.pg.model import *

from .constants import UNIT, depth, ladder, within_28
from .equations import bellman
from .iterates import monotone
from .no_lasting_advantage import no_lasting_advantage
from .policies import RANK, rank
from .settings import RUN, RUN_8


def crosses(row: Any, height: Any) -> list[Any]:
    """The row reaches this level, is below it until then, and never falls back."""
    when = time(row, height)
    sharp = forall(t, t >= 0, iff(V(t, row) >= height, t >= when))
    return [reached(when), when >= 0, V(when, row) >= height, sharp]


@RUN.lemma
def once_reached() -> Stating:
    yield FORWARD
    yield forall([s, level, u], is_key(s), u >= 0, V(u, s) >= level, crosses(s, level))
    p = yield proof
    with p.show(""):
        when = time(s, level)
        finite = p.have(reached(when), witness=u)
        met = p.have([when >= 0, V(when, s) >= level], p.meaning(when)(t=u))
        sharp = p.have(crosses(s, level)[-1], met, p.meaning(when), monotone["V"](u=when))
        p.qed(finite, met, sharp)


@RUN_8.lemma
def catches_up() -> Stating:
    """A state reaches every level that its action a₁ has exceeded."""
    yield assume(is_key(s), u >= 0, Q(u, s, a1) > level)
    yield reached(time(s, level))
    p = yield proof
    finite, lead = reached(time(s, level)), Q(u, s, a1) - level
    with p.show(~~finite):
        with p.show(forall(t, t >= u, A(t, s, a1) >= lead)) as lasting:
            early = p.have(implies(V(t, s) >= level, finite), witness=t)
            p.qed(early, monotone["Q"](a=a1))
        p.qed(p.use(no_lasting_advantage(delta=lead), lasting))


@RUN_8.lemma
def below_optimum() -> Stating:
    chain = between(1, s, H)
    yield "state", forall([s, level], chain, level < gamma ** (2 * s), crosses(s, level))
    lower = level < gamma ** (2 * s + 1)
    yield "adjoint", forall([s, level], chain, lower, crosses(bar(s), level))
    p = yield proof
    optimum = gamma**RANK
    met = [time(s, level) >= 0, V(time(s, level), s) >= level]
    with p.strong_induction(forall([s, level], is_key(s), level < optimum, met), RANK) as each:
        below = cases(s < 0, -s, bar(s - 1))
        halfway = (level + optimum) / (2 * gamma)
        when = cases(between(1, s, 2), 0, time(below, halfway))
        with p.show(implies(~between(1, s, 2), [when >= 0, Q(when, s, a1) > level])) as walks:
            power = p.calculus(gamma * gamma ** (RANK - 1) == optimum, UNIT)
            before = gamma ** rank(below)
            short = p.have(halfway < before, power, p.have(before == gamma ** (RANK - 1)))
            across = each.hypothesis(s=below, level=halfway)
            got = p.have([when >= 0, V(when, below) >= halfway], across, short)
            ahead = [bellman["primary"](t=when), bellman["adjoint"](t=when, s=-s)]
            p.qed(got, p.have(Q(when, s, a1) == gamma * V(when, below), ahead))
        exceeded = p.have([when >= 0, Q(when, s, a1) > level], walks, bellman["buffer"](t=when))
        finite = p.use(catches_up(u=when), exceeded)
        moment, there = p.choose(t, [t >= 0, V(t, s) >= level], finite)
        p.qed(there, once_reached(u=moment))
    for label, row in ("state", s), ("adjoint", bar(s)):
        with p.show(label):
            got = p.have([time(row, level) >= 0, V(time(row, level), row) >= level], each(s=row))
            p.qed(got, once_reached(s=row, u=time(row, level)))


@RUN_8.lemma
def crossing() -> Stating:
    chain = between(1, s, H)
    yield "T", forall(s, chain, crosses(s, tau(s)))
    yield "gate", forall(s, chain, crosses(bar(s), gamma * tau(s)))
    yield "handover", forall(s, between(2, s, H + 1), crosses(bar(s - 1), tau(s)))
    yield "finish", forall(s, chain, crosses(s, gamma ** (2 * s) - R(1, 4)))
    yield "finish_bar", forall(s, chain, crosses(bar(s), gamma ** (2 * s + 1) - R(1, 4)))
    p = yield proof
    for label, height in ("T", tau(s)), ("finish", gamma ** (2 * s) - R(1, 4)):
        with p.show(label):
            p.qed(p.have(height < gamma ** (2 * s), ladder), below_optimum["state"](level=height))
    optimum = gamma ** (2 * s + 1)
    for label, height in ("gate", gamma * tau(s)), ("finish_bar", optimum - R(1, 4)):
        with p.show(label):
            lower = p.have(
                height < optimum, ladder, p.calculus(optimum == gamma * gamma ** (2 * s), UNIT)
            )
            p.qed(lower, below_optimum["adjoint"](level=height))
    with p.show("handover"):
        p.have(gamma ** (2 * s - 2) >= R(1, 2), ladder(s=s - 1))
        p.calculus(gamma ** (2 * s - 1) == gamma * gamma ** (2 * s - 2), UNIT)
        lower = p.have(tau(s) < gamma ** (2 * s - 1), p.calculus(tau(s) < gamma / 2, UNIT, s >= 2))
        p.qed(lower, below_optimum["adjoint"](s=s - 1, level=tau(s)))


@RUN.lemma
def up_to_half() -> Stating:
    """Under (28) every optimum exceeds 1/2."""
    yield EQ28
    yield forall([s, level], is_key(s), level <= R(1, 2), crosses(s, level))
    p = yield proof
    p.know(within_28)
    with p.show(""):
        power = p.calculus(gamma ** (1 - 2 * s) == gamma * gamma ** (-2 * s), UNIT)
        lower = p.have(
            [
                implies(s > 0, level < gamma ** (2 * s)),
                implies(s < 0, level < gamma ** (1 - 2 * s)),
            ],
            depth["power"](s=[s, -s]),
            power,
        )
        p.qed(lower, below_optimum["state"], below_optimum["adjoint"](s=-s))


@RUN.lemma
def times_come() -> Stating:
    """Under (28) each time that the paper names is reached."""
    yield EQ28
    yield forall(s, between(1, s, H), [reached(x) for x in (T(s), finish(s), finish_bar(s))])
    yield forall(s, between(2, s, H + 1), reached(handover(s)))
    first_few = [
        (finish, 1),
        (finish, 2),
        (finish, 3),
        (finish_bar, 1),
        (finish_bar, 2),
        (handover, 3),
    ]
    yield [reached(when(j)) for when, j in first_few]
    p = yield proof
    p.know(within_28)
    for when, j in first_few:
        p.have(reached(when(j)), crossing[when.__name__](s=j), witness=when(j))
    p.qed(crossing)
