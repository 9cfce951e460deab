"""The proof of (31b), in C.2: the recovery of 1̄ costs a constant multiple of its wait."""

from verify.arithmetic import R, exp, log
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    forall,
    implies,
    lemma,
    proof,
    reached,
    real,
)
from verify.logic.library.elementary import exp_sign
from verify.papers.pg.lemma04_first_crossings import steps_31b as steps
from verify.papers.pg.lemma04_first_crossings.proof_31a import buffer_times
from verify.papers.pg.lemma04_first_crossings.proof_31b_decline import (
    F1,
    SUMS,
    T1,
    begin,
    decline,
    first_gate,
    lead,
    next_x0,
    next_x1,
    rising,
    speed,
)
from verify.papers.pg.lemma04_first_crossings.statement import before_the_second_buffer, lemma4_b
from verify.papers.pg.lemma04_first_crossings.steps_31a import crowd, eq101, eq103, least_time
from verify.papers.pg.lemma04_first_crossings.steps_31b import (
    ADJOINT,
    change,
    move,
    rarer,
    turn,
    x0,
    x1,
)
from verify.papers.pg.lemma11_recursions.steps import quick_fall
from verify.papers.pg.model.constants import depth, sizes
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import adjoint_value, at_most_one, gradients
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import N, c_b1, c_m, eta, gamma, m, n1, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1
from verify.papers.pg.model.step_size import step_size, w
from verify.papers.pg.model.symbols import V, pi, t
from verify.papers.pg.model.times import T, finish_bar, t_prime

unit = N / eta
old, new, z, c = map(real, ("old", "new", "z", "c"))


@lemma
def odds_rise() -> Stating:
    """The step (118), for log-odds that rise by a small z."""
    yield assume(0 < old, old < 1, new < 1, between(0, z, R(1, 100)))
    yield assume(new - old == (1 - new) * old * (exp(z) - 1))
    yield new - old >= R(100, 101) * (old * (1 - old)) * z


@proof(odds_rise)
def _(p: Derivation) -> None:
    p.qed(p.have(new - old >= (1 - new) * old * z, p.hypotheses, exp_sign(x=z)))


@proof(steps.eq111)
def _(p: Derivation) -> None:
    begin(p)
    spread, least = x0 * x1, R("0.085") * gamma * w * rarer
    with p.show(forall(t, t >= F1, [between(least, move, R(1, 200)), spread >= rarer / 2])) as pull:
        wide = p.use(steps.substitution_repaired(y=1))
        ahead = p.have(
            between(R("0.17"), lead, 1), wide, crossing["finish"](s=1), at_most_one["V"](s=1)
        )
        quick = p.have(
            between(gamma * w, speed, R(1, 200)),
            step_size["floor"](s=ADJOINT),
            step_size["range"](s=ADJOINT),
        )
        even = p.have(between(rarer / 2, spread, 1), SUMS)
        weight = p.have(between(gamma * w * rarer / 2, speed * spread, R(1, 200)), quick, even)
        p.qed(
            even,
            p.have(
                between(least, speed * spread * lead, R(1, 200)), weight, ahead, p.have(least > 0)
            ),
            first_gate["(105)"],
        )
    with p.show("(111)"):
        p.qed(pull, p.have(least > 0), gradients["two"](s=ADJOINT))
    with p.show("one step"):
        positive = p.have(least > 0)
        gain = p.use(
            odds_rise(old=x1, new=next_x1, z=2 * move), pull, positive, first_gate["(118)"]
        )
        product = p.have(spread * move >= rarer / 2 * least, pull, positive)
        p.qed(
            p.have(change >= R(200, 101) * spread * move, gain, SUMS),
            product,
            p.have(rarer * least > 0, positive),
        )


@lemma
def reciprocal_drops() -> Stating:
    yield assume(0 < old, old <= 1, 0 < c, c <= 1, new >= old + c / 12 * old**2)
    yield 1 / new <= 1 / old - c / 13


@proof(reciprocal_drops)
def _(p: Derivation) -> None:
    p.know(p.have(new > 0, p.hypotheses))
    p.qed(p.have(13 * (new - old) >= c * old * new, p.hypotheses))


@lemma(RUN)
def long_wait() -> Stating:
    """By (103), the first buffer takes at least 1/17 of the unit 1/w."""
    yield EQ28
    yield w * T1 >= R(1, 17)


@proof(long_wait)
def _(p: Derivation) -> None:
    begin(p)
    boosters = p.have(w * unit == m, w, sizes["m"])
    ratio = p.have(c_m / c_b1 * n1 == m, sizes["m"], sizes["n1"])
    crowded = p.have([0 < crowd(1), crowd(1) <= 18 * m], p.have(c_m / c_b1 <= m, ratio))
    wide = p.use(steps.substitution_repaired(y=1))
    scaled = p.have(w * T1 >= log(3) / crowd(1) * m, p.have(T1 >= least_time(1), eq103), boosters)
    p.qed(
        scaled,
        p.have(log(3) / crowd(1) * m >= R(1, 17), crowded, p.have(log(3) >= R(18, 17), wide)),
    )


@lemma(RUN)
def turned() -> Stating:
    yield EQ28
    yield "reached", reached(t_prime)
    yield "soon", t_prime <= 1121 * F1
    yield "for good", forall(t, t >= t_prime, x0 < R(1, 2))


@proof(turned)
def _(p: Derivation) -> None:
    begin(p)
    top, drop = 28 * w * T1 + 2, gamma * w / 13
    lowest = p.have(1 / pi(F1, ADJOINT, a1) <= top, steps.eq107["(108)"](t=F1), p.have(top > 0))
    recovering = forall(t, t >= F1, implies(x1 <= R(1, 2), 1 / x1 <= top - drop * (t - F1)))
    with p.induction(recovering, lowest) as recovers:
        behind = p.have(x1 <= R(1, 2), first_gate["rises"])
        gain = p.have(
            next_x1 >= x1 + gamma * w / 12 * x1**2,
            steps.eq111["one step"],
            p.have(rarer == x1, behind, SUMS),
        )
        step = p.use(reciprocal_drops(old=x1, new=next_x1, c=gamma * w), gain)
        p.qed(step, behind, recovers.hypothesis)
    late = F1 + 1120 * T1
    spent = p.have(
        top <= drop * (late - F1), p.use(steps.substitution_repaired(y=w * T1), long_wait)
    )
    ahead = p.have(pi(late, ADJOINT, a0) < R(1, 2), recovers(t=late), spent, SUMS(t=late))
    p.know(p.have("reached", ahead, witness=late))
    there = [0 <= t_prime, t_prime <= late, pi(t_prime, ADJOINT, a0) < R(1, 2)]
    met = p.have(there, ahead, p.meaning(t_prime)(t=late))
    p.have("soon", met)
    after = p.have(t_prime >= T1, met, decline(t=t_prime), SUMS(t=t_prime))
    p.have("for good", met, after, rising(u=t_prime), SUMS, SUMS(t=t_prime))


@proof(steps.eq114)
def _(p: Derivation) -> None:
    begin(p)
    p.defined(turned["reached"])
    p.qed(turned["soon"], p.have(F1 <= F1 / gamma))


@proof(steps.eq112)
def _(p: Derivation) -> None:
    begin(p)
    p.defined(turned["reached"])
    rate = gamma * w / 40
    start = p.have(pi(turn, ADJOINT, a0) < R(1, 2), turned["for good"](t=turn))
    with p.induction(forall(t, t >= turn, 1 / x0 >= rate * (t - turn) + 2), start) as each:
        rare = p.have(rarer == x0, turned["for good"], SUMS)
        gain = p.have(change >= gamma * w / 12 * x0**2, steps.eq111["one step"], rare)
        loss = p.have(
            next_x0 <= x0 - rate * x0**2, gain, SUMS(t=[t, t + 1]), p.have(rate * x0**2 > 0)
        )
        p.qed(each.hypothesis, p.use(quick_fall(c=rate, x=x0, y=next_x0), loss))
    with p.show("(112)"):
        p.qed(each, p.have(rate * (t - turn) >= 0))


@proof(steps.eq113)
def _(p: Derivation) -> None:
    begin(p)
    p.defined(turned["reached"])
    last, rate = finish_bar(1) - 1, gamma * w / 40
    wait = 40 / (c_m * gamma * eta * (1 - gamma) ** 2)
    same = p.have(rate * wait == 1 / (1 - gamma), w)
    with p.show(implies(last >= turn, last + 1 - turn <= wait)) as long:
        doubt, worth = pi(last, ADJOINT, a0), V(last, ADJOINT)
        short = p.have(worth < gamma**3 - R(1, 4), crossing["finish_bar"](s=1, t=last))
        learnt = p.have(V(last, 1) >= gamma**2 - R(1, 4), crossing["finish"](s=1, t=last))
        least = gamma * tau(1) * doubt + gamma * (gamma**2 - R(1, 4)) * (1 - doubt)
        floor = p.have(worth >= least, learnt, adjoint_value(s=1, t=last), SUMS(t=last))
        large = p.have(
            doubt > 1 - gamma,
            p.have(least < gamma**3 - R(1, 4), short, floor),
            p.use(steps.small_enough(x=doubt)),
        )
        size = rate * (last - turn) + 2
        soon = p.have(size < 1 / (1 - gamma), large, steps.eq112(t=last), p.have(size > 0))
        p.qed(p.have(rate * (last + 1 - turn) <= rate * wait, soon, same), p.have(rate > 0))
    p.qed(long, p.have(wait > 0))


@lemma(RUN)
def in_units() -> Stating:
    """(100), (114) and (101), in units of |S|/η."""
    yield EQ28
    yield [turn <= unit / 4, unit / 2 <= least_time(2), least_time(2) < T(2)]


@proof(in_units)
def _(p: Derivation) -> None:
    begin(p)
    p.defined(turned["reached"])
    p.know(p.have(unit > 0))
    first = p.have(F1 <= R(15, 79776) * unit, buffer_times["first"], p["c_b1/c_m ≤ 1/79776"])
    few = p.have(between(1, crowd(2), 2), depth["buffers"])
    half = p.have(log(3) / crowd(2) >= R(1, 2), few, p.calculus(log(3) >= 1))
    p.qed(
        first,
        turned["soon"],
        p.have(unit / 2 <= least_time(2), half),
        p.have(least_time(2) < T(2), eq101),
    )


@proof(steps.eq104)
def _(p: Derivation) -> None:
    begin(p)
    wait = 40 / (c_m * gamma * eta * (1 - gamma) ** 2)
    size = 320 * gamma**3 / (c_m * (1 - gamma) ** 2)
    same = p.have(8 * gamma**4 * wait == size / eta)
    short = p.have(8 * gamma**4 * wait <= unit, same, p.have(size / eta <= unit, p.hypotheses[-1]))
    p.qed(
        p.have(wait <= unit / 4, short, p.have(wait > 0), p.have(gamma**4 >= R(1, 2))),
        steps.eq113,
        in_units,
    )


@proof(lemma4_b)
def _(p: Derivation) -> None:
    begin(p)
    p.qed(p.use(steps.eq104), in_units)


@proof(before_the_second_buffer)
def _(p: Derivation) -> None:
    begin(p)
    p.have("order", buffer_times["order"])
    later = p.have(T(2) >= t_prime, in_units, p.have(unit > 0))
    p.have("lead", later, turned["for good"](t=T(2)), SUMS(t=T(2)))
