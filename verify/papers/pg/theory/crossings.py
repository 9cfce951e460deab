"""Every level below a state's optimum is reached, and so the named times are integers."""

from verify.logic.library.limits import next_power

from .iterates import *
from .no_lasting_advantage import no_lasting_advantage, roof


def crosses(row: Any, height: Any) -> list[Any]:
    """The row reaches this level, is below it until then, and never falls back."""
    when = time(row, height)
    sharp = forall(t, t >= 0, iff(V(t, row) >= height, t >= when))
    return [reached(when), when >= 0, V(when, row) >= height, sharp]


@RUN_8.lemma
def catches_up() -> Stating:
    """A state reaches every level that its action a₁ has exceeded, and keeps it."""
    yield assume(is_key(s), u >= 0, Q(u, s, a1) > level)
    yield crosses(s, level)
    p = yield proof
    when, lead = time(s, level), Q(u, s, a1) - level
    with p.show(~~reached(when)) as finite:
        with p.show(forall(t, t >= u, A(t, s, a1) >= lead)) as lasting:
            early = p.have(implies(V(t, s) >= level, reached(when)), witness=t)
            p.qed(early, monotone["Q"](a=a1))
        p.use(no_lasting_advantage(delta=lead, M=roof(lead)), lasting)
    moment, there = p.choose(t, [t >= 0, V(t, s) >= level], finite)
    met = p.have([when >= 0, V(when, s) >= level], there, p.meaning(when)(t=moment))
    p.defined(finite)
    p.qed(finite, met, p.meaning(when), monotone["V"](u=when))


@RUN_8.lemma
def below_optimum() -> Stating:
    """A key state reaches every level below its optimal value."""
    optimum, best, chained = gamma**RANK, gamma ** (2 * s), between(1, s, H)
    yield "states", forall([s, level], chained, level < best, crosses(s, level))
    yield "adjoints", forall([s, level], chained, level < gamma * best, crosses(bar(s), level))
    p = yield proof
    key = forall([s, level], is_key(s), level < optimum, crosses(s, level))
    with p.strong_induction(key, RANK) as each:
        below, halfway = cases(s < 0, -s, bar(s - 1)), (level + optimum) / (2 * gamma)
        when, power = cases(between(1, s, 2), 0, time(below, halfway)), gamma ** rank(below)
        with p.show(implies(~between(1, s, 2), [when >= 0, Q(when, s, a1) > level])) as walks:
            same = p.have(power == gamma ** (RANK - 1)), next_power(q=gamma, n=RANK - 1)
            across = each.hypothesis(s=below, level=halfway, t=[]), p.have(halfway < power, same)
            got = p.have([when >= 0, V(when, below) >= halfway], across)
            ahead = [bellman["primary"](t=when), bellman["adjoint"](t=when, s=-s)]
            p.qed(got, p.have(Q(when, s, a1) == gamma * V(when, below), ahead))
        p.use(catches_up(u=when), walks, bellman["buffer"](t=when))
    p.qed(each(s=[s, bar(s)]), next_power(q=gamma, n=2 * s))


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
            own, kind = (s, "states") if row is s else (row.args[1], "adjoints")
            top = gamma ** (2 * own) if row is s else gamma * gamma ** (2 * own)
            short = p.have(height < top, ladder(s=own), next_power(q=gamma, n=2 * s), low)
            p.qed(short, below_optimum[kind](s=own, level=height))
