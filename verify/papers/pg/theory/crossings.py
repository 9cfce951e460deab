"""Every level below a state's optimum is reached, and so the named times are integers."""

from verify.papers.pg.model import *

from .constants import UNIT, depth, ladder, within_28
from .equations import bellman
from .iterates import monotone
from .no_lasting_advantage import no_lasting_advantage, roof
from .policies import RANK, rank
from .settings import RUN, RUN_8


def crosses(row: Any, height: Any) -> list[Any]:
    """The row reaches this level, is below it until then, and never falls back."""
    when = time(row, height)
    sharp = forall(t, t >= 0, iff(V(t, row) >= height, t >= when))
    return [reached(when), when >= 0, V(when, row) >= height, sharp]


@RUN.lemma
def once_reached() -> Stating:
    """A level that a state has once reached has a first time, after which it is kept."""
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
        p.use(no_lasting_advantage(delta=lead, M=roof(lead)), lasting)


@RUN_8.lemma
def below_optimum() -> Stating:
    """A key state reaches every level below its optimal value."""
    optimum = gamma**RANK
    yield forall([s, level], is_key(s), level < optimum, crosses(s, level))
    p = yield proof
    with p.strong_induction("", RANK) as each:
        below, halfway = cases(s < 0, -s, bar(s - 1)), (level + optimum) / (2 * gamma)
        when = cases(between(1, s, 2), 0, time(below, halfway))
        with p.show(implies(~between(1, s, 2), [when >= 0, Q(when, s, a1) > level])) as walks:
            power = p.calculus(gamma * gamma ** (RANK - 1) == optimum, UNIT)
            before = gamma ** rank(below)
            short = p.have(halfway < before, power, p.have(before == gamma ** (RANK - 1)))
            across = each.hypothesis(s=below, level=halfway, t=[])
            got = p.have([when >= 0, V(when, below) >= halfway], across, short)
            ahead = [bellman["primary"](t=when), bellman["adjoint"](t=when, s=-s)]
            p.qed(got, p.have(Q(when, s, a1) == gamma * V(when, below), ahead))
        exceeded = p.have([when >= 0, Q(when, s, a1) > level], walks, bellman["buffer"](t=when))
        moment, there = p.choose(t, [t >= 0, V(t, s) >= level], p.use(catches_up(u=when), exceeded))
        p.qed(there, once_reached(u=moment))


@RUN_8.lemma
def crossing() -> Stating:
    """Each of the levels that the paper names is reached, and kept."""
    levels = {
        "T": (between(1, s, H), s, tau(s)),
        "gate": (between(1, s, H), bar(s), gamma * tau(s)),
        "handover": (between(2, s, H + 1), bar(s - 1), tau(s)),
        "finish": (between(1, s, H), s, gamma ** (2 * s) - R(1, 4)),
        "finish_bar": (between(1, s, H), bar(s), gamma ** (2 * s + 1) - R(1, 4)),
    }
    for label, (states, row, height) in levels.items():
        yield label, forall(s, states, crosses(row, height))
    p = yield proof
    low = p.calculus(forall(s, s >= 2, tau(s) < gamma / 2), UNIT, s >= 2)
    for label, (_, row, height) in levels.items():
        with p.show(label):
            rungs = ladder(s=abs(row)), discounted(s=abs(row)), low
            p.qed(p.have(height < gamma ** rank(row), rungs), below_optimum(s=row, level=height))


@RUN.lemma
def discounted() -> Stating:
    """An adjoint state's optimal value is γ times that of its own state."""
    yield assume(s >= 1)
    yield [gamma ** rank(s) == gamma ** (2 * s), gamma ** rank(-s) == gamma * gamma ** (2 * s)]
    p = yield proof
    p.calculus(gamma ** (2 * s + 1) == gamma * gamma ** (2 * s), UNIT)


_UNDER_28 = RUN.narrowed(EQ28, facts=[within_28])


@_UNDER_28.lemma
def up_to_half() -> Stating:
    """Under (28) every optimum exceeds 1/2."""
    yield forall([s, level], is_key(s), level <= R(1, 2), crosses(s, level))
    p = yield proof
    with p.show(""):
        lower = p.have(level < gamma**RANK, depth["power"](s=abs(s)), discounted(s=abs(s)))
        p.qed(lower, below_optimum)


@_UNDER_28.lemma
def times_come() -> Stating:
    """Under (28) each time that the paper names is reached."""
    first_few = {finish: (1, 2, 3), finish_bar: (1, 2), handover: (3,)}
    early = [(when, j) for when, states in first_few.items() for j in states]
    yield forall(s, between(1, s, H), [reached(x) for x in (T(s), finish(s), finish_bar(s))])
    yield forall(s, between(2, s, H + 1), reached(handover(s)))
    yield [reached(when(j)) for when, j in early]
    p = yield proof
    for when, j in early:
        p.have(reached(when(j)), crossing[when.__name__](s=j), witness=when(j))
    p.qed(crossing)
