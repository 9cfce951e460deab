"""The proof of (31a), in C.1: time is distance over speed."""

from verify.arithmetic import R, exp, log
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof, real
from verify.logic.library.elementary import log_increases, log_of_exp
from verify.papers.pg.eq27_crossing_order import in_order
from verify.papers.pg.lemma02_visitation_lower import lemma2
from verify.papers.pg.lemma03_visitation_upper.statement import lemma3
from verify.papers.pg.lemma04_first_crossings import steps_31a as steps
from verify.papers.pg.lemma04_first_crossings.statement import lemma4_a
from verify.papers.pg.lemma04_first_crossings.steps_31a import (
    C_B,
    crowd,
    greatest_slope,
    least_slope,
    least_time,
)
from verify.papers.pg.model.axioms import bellman, policy, start, update, value
from verify.papers.pg.model.constants import UNIT, depth, ladder
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import gradients, visited
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.iterates import centred, nonnegative, odds
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import H, N, c_b1, c_b2, c_m, eta, gamma, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, s
from verify.papers.pg.model.step_size import small_unit
from verify.papers.pg.model.symbols import V, d, gradient, pi, t, theta
from verify.papers.pg.model.times import T, finish
from verify.papers.pg.remark5_later_states import k

BUFFER = assume(between(1, s, 2))
NEAR_ONE = [R("0.96") < gamma, gamma < 1]
prize, x, height = gamma ** (2 * s), pi(t, s, a1), theta(t, s, a1)
v = real("v")


def _begin(p: Derivation) -> None:
    p.know(UNDER_28)
    p.defined(crossing["T"](s=[1, 2]), crossing["finish"](s=[1, 2]))


@lemma(RUN)
def buffer() -> Stating:
    """A buffer's value, odds and gradient, in terms of x = π(a₁|s)."""
    yield from (EQ28, BUFFER, assume(t >= 0))
    yield "value", V(t, s) == prize * (2 * x - 1)
    yield "odds", x == (1 - x) * exp(2 * height)
    yield "(90)", gradient(t, s, a1) == prize * d(t, s) / (1 - gamma) * (2 * x * (1 - x))


@proof(buffer)
def _(p: Derivation) -> None:
    p.have("value", value, bellman["buffer"], policy["sums"])
    p.have("odds", odds(a=a1, b=a0), centred["two"], policy["sums"])
    p.have("(90)", gradients["two"], bellman["buffer"], policy["sums"])


@proof(steps.eq95)
def _(p: Derivation) -> None:
    _begin(p)
    p.know(ladder)
    p.defined(crossing["finish"])
    p.have("(92)", buffer["value"], nonnegative, policy["sums"])
    learning = [between(1, s, 2), 0 <= t, t < finish(s)]
    with p.show(forall([s, t], learning, 8 * prize * (1 - x) > 1)) as short:
        p.qed(crossing["finish"], buffer["value"])
    p.have("(95)", short)
    with p.show("(99)"):
        most = 8 * prize - 1
        below = p.have([0 < exp(2 * height), exp(2 * height) <= most], short, buffer["odds"])
        logs = [log_increases(x=exp(2 * height), y=most), log_increases(x=most, y=7)]
        p.qed(below, logs, log_of_exp(x=2 * height))


@lemma(RUN)
def slope() -> Stating:
    """(97), for any bound v on the visitation."""
    yield from (EQ28, BUFFER, assume(t >= 0))
    g, share = gradient(t, s, a1), prize * v / (1 - gamma)
    yield "below", implies(t < finish(s), d(t, s) >= v, g >= R(7, 32) * share)
    yield "above", implies(d(t, s) <= v, g <= share / 2)


@proof(slope)
def _(p: Derivation) -> None:
    _begin(p)
    p.defined(crossing["finish"])
    weight, share = prize * d(t, s) / (1 - gamma), prize * v / (1 - gamma)
    p.know(p.have(weight > 0))
    with p.show("below"):
        middle = p.have(
            between(R(1, 2), x, R(7, 8)), steps.eq95["(92)"], steps.eq95["(95)"], policy["sums"]
        )
        spread = p.use(steps.eq96(x=x, y=x), middle)
        p.qed(
            p.have(gradient(t, s, a1) >= R(7, 32) * weight, spread, buffer["(90)"]),
            p.have(weight >= share),
        )
    with p.show("above"):
        spread = p.use(steps.eq96(x=R(1, 2), y=x))
        p.qed(
            p.have(gradient(t, s, a1) <= weight / 2, spread, buffer["(90)"]),
            p.have(weight <= share),
        )


@proof(steps.eq98)
def _(p: Derivation) -> None:
    _begin(p)
    for i, label, source in (1, "(98a)", "(29c)"), (2, "(98b)", "(29d)"):
        with p.show(label):
            floor = gamma * (1 - gamma) * (c_m / C_B[i]) * (1 / N)
            same = p.have(R(7, 32) * (gamma ** (2 * i) * floor / (1 - gamma)) == least_slope(i))
            p.qed(p.have(d(t, i) >= floor, lemma2[source]), slope["below"](s=i, v=floor), same)
    for i, label, source in (1, "(98c)", "(30e)"), (2, "(98d)", "(30c)"):
        with p.show(label):
            ceiling = (1 - gamma) / N * crowd(i)
            same = p.have(gamma ** (2 * i) * ceiling / (1 - gamma) / 2 == greatest_slope(i))
            p.qed(lemma3[source], slope["above"](s=i, v=ceiling), same)


@lemma(RUN)
def at_least_speed() -> Stating:
    """A buffer that climbs by v or more in each step has finished by the time (log 7)/v."""
    yield from (EQ28, BUFFER)
    yield assume(forall(t, 0 <= t, t < finish(s), eta * gradient(t, s, a1) >= v))
    yield v * finish(s) <= log(7)


@proof(at_least_speed)
def _(p: Derivation) -> None:
    _begin(p)
    p.defined(crossing["finish"])
    F = finish(s)
    with p.induction(forall(t, between(0, t, F), height >= v * t), start(a=a1)) as climbed:
        p.qed(climbed.hypothesis, update(a=a1), p.hypotheses[-1])
    large = p.calculus(log(7) >= 1)
    with p.show(implies(F >= 1, v * F <= log(7))) as late:
        first = [slope["above"](t=0, v=1 - gamma), visited["once"](t=0), ladder]
        gentle = p.have(gradient(0, s, a1) <= R(1, 2), first)
        last_step = p.have(v <= R(1, 2), gentle, p.hypotheses[-1](t=0), small_unit)
        p.qed(climbed(t=F - 1), steps.eq95["(99)"](t=F - 1), last_step, large)
    p.qed(late, large, crossing["finish"](t=0))


@lemma(RUN)
def at_most_speed() -> Stating:
    """A buffer that climbs by v or less in each step waits beyond the time (log 3)/(2v)."""
    yield from (EQ28, BUFFER)
    yield assume(forall(t, 0 <= t, t < T(s), eta * gradient(t, s, a1) <= v))
    yield 2 * v * T(s) > log(3)


@proof(at_most_speed)
def _(p: Derivation) -> None:
    _begin(p)
    p.defined(crossing["T"])
    with p.induction(forall(t, between(0, t, T(s)), height <= v * t), start(a=a1)) as climbed:
        p.qed(climbed.hypothesis, update(a=a1), p.hypotheses[-1])
    there = p.have([T(s) >= 0, V(T(s), s) >= tau(s)], crossing["T"](t=0))
    high = p.calculus(tau(s) > prize / 2, UNIT, s >= 1)
    likely = p.have(pi(T(s), s, a1) > R(3, 4), there, high, buffer["value"](t=T(s)))
    twice = 2 * theta(T(s), s, a1)
    ratio = p.have(exp(twice) > 3, likely, there, buffer["odds"](t=T(s)))
    far = p.have(twice > log(3), ratio, log_increases(x=3, y=exp(twice)), log_of_exp(x=twice))
    p.qed(far, there, climbed(t=T(s)))


@proof(steps.eq100)
def _(p: Derivation) -> None:
    _begin(p)
    for i, label in (1, "(98a)"), (2, "(98b)"):
        soon, in_turn = p.statement.conclusions[f"S{i}"].args
        bound = p.have(soon, p.use(at_least_speed(s=i, v=eta * least_slope(i)), steps.eq98[label]))
        lower = p.calculus(tau(i) < gamma ** (2 * i) - R(1, 4), NEAR_ONE)
        times = [crossing[name](s=i, t=finish(i)) for name in ("T", "finish")]
        p.have(f"S{i}", bound, p.have(in_turn, lower, times))


def _slow(p: Derivation, i: int, *speed: object) -> None:
    _begin(p)
    p.know(p.calculus(log(3) > 0))
    crowded = p.have(crowd(i) > 0)
    waits = p.use(at_most_speed(s=i, v=eta * greatest_slope(i)), *speed)
    p.have("first link", waits, crowded)
    p.have("second link", p.have(least_time(i) > 0, crowded), p.have(1 / gamma ** (2 * i) > 1))


@proof(steps.eq101)
def _(p: Derivation) -> None:
    _slow(p, 2, steps.eq98["(98d)"])


@lemma(RUN)
def buffer_times() -> Stating:
    """Most of (31a), which needs no bound on |S|."""
    yield EQ28
    yield "first", finish(1) <= 15 * c_b1 / c_m * N / eta
    yield "second", finish(2) <= 15 * c_b2 / c_m * N / eta
    yield "order", [T(1) <= finish(1), finish(1) < T(2), T(2) <= finish(2)]


@proof(buffer_times)
def _(p: Derivation) -> None:
    _begin(p)
    for i, label in (1, "first"), (2, "second"):
        factor = p.use(steps.fifteen(x=gamma, y=gamma))
        p.have(label, steps.eq100[f"S{i}"], factor, p.have(C_B[i] / c_m * (N / eta) > 0))
    room = p.use(steps.eq102, depth["buffers"], name="(102)")
    sooner = p.have(15 * c_b1 / c_m * N / eta <= least_time(2), room, p.have(N / eta > 0))
    p.have("order", p.have("first"), sooner, steps.eq101, steps.eq100)


@proof(steps.eq103)
def _(p: Derivation) -> None:
    _slow(p, 1, steps.eq98["(98c)"], buffer_times["order"])


@proof(lemma4_a)
def _(p: Derivation) -> None:
    _begin(p)
    p.have("lower bound", p.have(least_time(1) <= T(1), steps.eq103))
    p.qed(buffer_times)


@lemma(RUN)
def in_line() -> Stating:
    """(27), with the first buffer too."""
    yield EQ28
    yield forall([s, k], 1 <= s, s <= k, k <= H, T(s) <= T(k))


@proof(in_line)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    p.defined(crossing["T"])
    with p.show(""):
        p.qed(in_order(s=[s, 2]), buffer_times["order"])
