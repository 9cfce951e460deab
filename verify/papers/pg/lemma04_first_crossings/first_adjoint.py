"""Appendix C.2: the proof of (31b). State 1̄ unlearns a₁ no faster than 1/t, and then recovers."""

from verify.papers.pg.theory import *

from ..lemma02_visitation_lower import step_size
from ..lemma03_visitation_upper import lemma3
from ..lemma08_q_functions import adjoint_value
from ..lemma10_nonnegative_values import nonnegative
from ..lemma11_recursions import quick_fall, slow_fall
from ..lemma14_two_action_step import exact_change, lemma14_i
from .buffers import buffer_times, crowd, eq101, eq103, least_time

ADJOINT, T1, F1, unit = bar(1), T(1), finish(1), N / eta
x0, x1, next_x0, next_x1 = (pi(when, ADJOINT, a) for when in (t, t + 1) for a in (a0, a1))
move, change = eta * gradient(t, ADJOINT, a1), next_x1 - x1
lead, speed = gamma * (V(t, 1) - tau(1)), kappa(t, ADJOINT)
rarer, turn = minimum(x0, x1), maximum(t_prime, F1)
wait = 40 / (c_m * gamma * eta * (1 - gamma) ** 2)
SUMS = policy["sums"](s=ADJOINT)
STEP = RUN_28.narrowed(facts=[small_unit, buffer_times["early"]], step_of="pg.lemma4.b")
BETWEEN_EVENTS = STEP.narrowed(method=binds.OFF_EVENTS, bind=binds.off_events)


@STEP.step(
    "pg.eq105",
    title="The gradient at a state with two actions",
    lead=r"""The gradients for $a_1$ and $a_0$ are $d/(1-\gamma)$ times the two expressions below,
    where $x = \pi(a_1|\bar s)$.""",
    over={"x": reals(ge=0, le=1), "Q0": reals(tex="Q_0"), "Q1": reals(tex="Q_1")},
    uses=("pg.eq9b",),
    equations=("105a", "105b"),
)
def eq105(x: Real, Q0: Real, Q1: Real) -> Stating:
    V = (1 - x) * Q0 + x * Q1
    yield "(105a)", equal(x * (Q1 - V), x * (1 - x) * (Q1 - Q0))
    yield "(105b)", equal((1 - x) * (Q0 - V), -x * (1 - x) * (Q1 - Q0))


@STEP.lemma
def first_gate() -> Stating:
    """(105) and (118), and the way that they move π(a₁|1̄)."""
    yield assume(t >= 0)
    yield "(105)", move == speed * (x0 * x1) * lead
    yield "(118)", change == (1 - next_x1) * x1 * (exp(2 * move) - 1)
    yield "sign", [implies(t < T1, change <= 0), implies(t >= T1, change >= 0)]
    p = yield proof
    mixed = eq105["(105a)"](x=x1, Q0=gamma * tau(1), Q1=gamma * V(t, 1)), value(s=ADJOINT), SUMS
    ahead = p.have(x1 * A(t, ADJOINT, a1) == x0 * x1 * lead, mixed, bellman["adjoint"](s=1))
    moves = p.have("(105)", ahead, step_size["move"](s=ADJOINT, a=a1))
    exact = p.have("(118)", exact_change(s=ADJOINT), SUMS(t=t + 1))
    weight = p.have(speed * (x0 * x1) > 0, step_size["range"](s=ADJOINT))
    signs = [implies(t < T1, move <= 0), implies(t >= T1, move >= 0)]
    way = p.have(signs, moves, weight, crossing["T"](s=1))
    p.qed(way, exact, p.have((1 - next_x1) * x1 > 0), exp_sign(x=2 * move))


@STEP.theorem(
    "pg.eq106", title="At first, 1̄ moves away from a₁ slowly", foil=Foil("0.49 for 7", C=R("0.49"))
)
def eq106(C: Real | int = 7) -> Stating:
    yield "(106)", forall(t, 0 <= t, t < T(1), chain(-C * w * x1, move, 0))
    yield "one step", forall(t, 0 <= t, t < T(1), change >= -2 * C * w * x1**2)
    yield "the proviso", 2 * C * w <= 1
    p = yield proof
    with p.show("(106)") as gentle:
        few = p.have(d(t, ADJOINT) <= 14 * c_m * (1 - gamma) ** 2, lemma3["(30d)"])
        slow = p.have(between(0, speed, 14 * w), few, step_size(s=ADJOINT, a=a1))
        small = p.have(between(R(-1, 2), lead, 0), crossing["T"](s=1), nonnegative(s=1))
        p.qed(p.have(between(0, speed * (x0 * x1), 14 * w * x1), slow), small, first_gate["(105)"])
    with p.show("one step"):
        p.qed(gentle, p.use(lemma14_i(s=ADJOINT), gentle))


@BETWEEN_EVENTS.theorem(
    "pg.eq107",
    title="The probability of a₁ at 1̄ never falls far",
    foil=Foil("0.8 for 28", C=R("0.8")),
    equations=("108",),
)
def eq107(C: Real | int = 28) -> Stating:
    yield "(107)", forall(t, between(0, t, T(1)), x1 >= 1 / (C * w * t + 2))
    yield "(108)", forall(t, t >= T(1), x1 >= 1 / (C * w * T(1) + 2))
    yield "no fall", forall(t, t >= T(1), change >= 0)
    p = yield proof
    reciprocal = forall(t, between(0, t, T1), 1 / x1 <= 28 * w * t + 2)
    with p.induction(reciprocal, uniform["two"](s=ADJOINT)) as early:
        p.use(slow_fall(c=14 * w, x=x1, y=next_x1), first_gate["sign"], eq106["one step"])
    with p.induction("(108)", p.have("(107)", early)(t=T1)):
        p.have(change >= 0, first_gate["sign"])
    p.have("no fall", first_gate["sign"])


@STEP.step(
    "pg.eq110",
    title="Once the buffer is learnt, a₁ leads by 0.1 at 1̄",
    over={"gamma": reals(ge=R("0.92"), lt=1)},
)
def eq110(gamma: Real) -> Stating:
    yield gamma * (gamma**2 - R(1, 4)) - gamma * ranges.tau(gamma, 1) >= R("0.1")


@STEP.theorem(
    "pg.eq111",
    title="Then the rarer action at 1̄ moves quadratically",
    foil=Foil("0.1 for 0.05", C=R("0.1")),
    reading="For one step the paper has 0.05 before t′, and 1/40 after it. 1/12 exceeds both.",
)
def eq111(C: Real = R("0.05")) -> Stating:
    falls = eta * gradient(t, ADJOINT, a0) <= -C * gamma * w * rarer
    yield "(111)", forall(t, t >= finish(1), falls)
    yield "one step", forall(t, t >= finish(1), change >= gamma * w / 12 * rarer**2)
    p = yield proof
    spread, least = x0 * x1, R("0.085") * gamma * w * rarer
    with p.show(forall(t, t >= F1, [between(least, move, R(1, 200)), spread >= rarer / 2])) as pull:
        learnt = p.use(substitution_repaired["the lead"](y=1)), crossing["finish"](s=1)
        ahead = p.have(between(R("0.17"), lead, 1), learnt, at_most_one["V"](s=1))
        quick = p.have(between(gamma * w, speed, R(1, 200)), step_size(s=ADJOINT, a=a1))
        even = p.have(between(rarer / 2, spread, 1), SUMS)
        both = p.have(between(gamma * w * rarer / 2, speed * spread, R(1, 200)), quick, even)
        p.qed(both, ahead, even, first_gate["(105)"])
    with p.show("(111)"):
        p.qed(pull, p.have(least > 0), gradients["two"](s=ADJOINT))
    with p.show("one step"):
        p.know(p.have([least > 0, between(least, move, R(1, 200))], pull))
        exact = first_gate["(118)"], exp_sign(x=2 * move)
        linear = p.have(change >= (1 - next_x1) * x1 * 2 * move, exact)
        gain = p.have(change >= R(200, 101) * spread * move, linear, SUMS)
        p.qed(gain, p.have(spread * move >= rarer / 2 * least, pull), p.have(rarer * least > 0))


@BETWEEN_EVENTS.theorem(
    "pg.eq112",
    title="After t′, the probability of a₀ at 1̄ falls like 1/t",
    foil=Foil("1 for 40", C=1),
)
def eq112(C: Real | int = 40) -> Stating:
    yield "(112)", forall(t, t >= turn, x0 <= 1 / (gamma * w / C * (t - turn) + 2))
    p = yield proof
    p.defined(turned["reached"])
    rate, ahead = gamma * w / 40, turned["for good"]
    with p.induction(forall(t, t >= turn, 1 / x0 >= rate * (t - turn) + 2), ahead) as each:
        gain = p.have(change >= gamma * w / 12 * x0**2, eq111["one step"], ahead, SUMS)
        loss = p.have(next_x0 <= x0 - rate * x0**2, gain, SUMS(t=[t, t + 1]))
        p.qed(each.hypothesis, p.use(quick_fall(c=rate, x=x0, y=next_x0), loss))
    p.qed(each, p.have(forall(t, t >= turn, rate * (t - turn) >= 0)))


@STEP.step(
    "pg.lemma4.step3",
    title="A probability of 1 − γ on a₀ is small enough",
    lead=r"Here $x = \pi(a_0|\bar 1)$, and the first left side is a lower bound on $V(\bar 1)$.",
    over={"gamma": reals(ge=R("0.85"), lt=1), "x": reals(ge=0, le=1)},
)
def small_enough(gamma: Real, x: Real) -> Stating:
    lead = gamma**2 - R(1, 4) - ranges.tau(gamma, 1)
    value = gamma * ranges.tau(gamma, 1) * x + gamma * (gamma**2 - R(1, 4)) * (1 - x)
    yield "value", equal(value, gamma**3 - R(1, 4) + (1 - gamma) / 4 - gamma * lead * x)
    yield "lead", [0 < 4 * gamma * lead, 4 * gamma * lead < 1]


@STEP.theorem("pg.eq113", title="1̄ is learnt soon after t′", foil=Foil("0.3 for 40", C=R("0.3")))
def eq113(C: Real | int = 40) -> Stating:
    yield "(113)", finish_bar(1) - turn <= C / (c_m * gamma * eta * (1 - gamma) ** 2)
    p = yield proof
    p.defined(turned["reached"])
    last, rate = finish_bar(1) - 1, gamma * w / 40
    with p.show(implies(last >= turn, last + 1 - turn <= wait)) as long:
        doubt, size = pi(last, ADJOINT, a0), rate * (last - turn) + 2
        values = crossing["finish_bar"](s=1, t=last), crossing["finish"](s=1, t=last)
        least = gamma * tau(1) * doubt + gamma * (gamma**2 - R(1, 4)) * (1 - doubt)
        short = p.have(least < gamma**3 - R(1, 4), values, adjoint_value(s=1, t=last), SUMS(t=last))
        large = p.have(doubt > 1 - gamma, short, p.use(small_enough(x=doubt)))
        soon = p.have(size < 1 / (1 - gamma), large, eq112(t=last), p.have(size > 0))
        p.qed(p.have(rate * (last + 1 - turn) <= rate * wait, soon, w), p.have(rate > 0))
    p.qed(long, p.have(wait > 0))


@STEP.step(
    "pg.lemma4.step4",
    title="Putting (108) into the bound on t′",
    lead=r"Here $t = t_1(\tau_1)$, and the fraction on the left is the bound with (108) put in.",
    over=PRINTED | {"t": reals(ge=1)},
    erratum=Erratum(
        {"gamma": Fraction("0.97"), "c_m": Fraction(1, 2), "eta": Fraction("1e-4"), "t": 600_000},
        "Only the first term of 28ηc_m(1 − γ)t + 2 has been divided by ηc_m(1 − γ). The 2 should "
        "become 2/(ηc_m(1 − γ)), which is as large as t itself when S₁ is small.",
        "(114) stands with its constant. Under (28) the lead in (110) is above 0.17, which turns "
        "40 into 13, and (103) bounds the missing term by 34t.",
        cause=TERM_114,
    ),
    reading="""The printed link has 1/π(a₁|1̄) on its left, and is said to follow from (108). What is
    checked here is that inference, with the bound (108) in the place of π(a₁|1̄).""",
    uses=("pg.eq103", "pg.eq107", "pg.eq111", "pg.lemma11.iii"),
)
def substitution(gamma: Real, c_m: Real, eta: Real, t: Real) -> Stating:
    w = eta * c_m * (1 - gamma)
    yield 40 * (28 * w * t + 2) / (w * gamma) <= 40 * (28 * t + 2) / gamma


@substitution.repairing(over={"gamma": PRINTED["gamma"], "y": reals(ge=R(1, 17))}, uses=())
def substitution_repaired(gamma: Real, y: Real) -> Stating:
    r"""Here $w = \eta c_m(1-\gamma)$ and $y = w\,t_1(\tau_1)$. The last left side is $w$ times
    the bound on $t' - t_1(\gamma^2 - 1/4)$ that a lead of $0.17$ gives."""
    yield "the lead", gamma * (gamma**2 - R(1, 4)) - gamma * ranges.tau(gamma, 1) >= R("0.17")
    yield "from (103)", log(3) / 18 >= R(1, 17)
    yield "the wait", 13 * (28 * y + 2) / gamma <= 1120 * y


@STEP.lemma
def turned() -> Stating:
    """The action a₁ takes the lead at 1̄, soon and for good."""
    yield "reached", reached(t_prime)
    yield "soon", t_prime <= 1121 * F1
    yield "for good", forall(t, t >= t_prime, x0 < R(1, 2))
    p = yield proof
    top, rate, late = 28 * w * T1 + 2, gamma * w / 12, F1 + 1120 * T1
    lowest = p.have(1 / pi(F1, ADJOINT, a1) <= top, eq107["(108)"](t=F1), p.have(top > 0))
    recovering = forall(t, t >= F1, x1 <= R(1, 2), 1 / x1 <= top - gamma * w / 13 * (t - F1))
    with p.induction(recovering, lowest) as recovers:
        behind = p.have(x1 <= R(1, 2), first_gate["sign"])
        gain = p.have(next_x1 >= x1 + rate * x1**2, eq111["one step"], behind, SUMS)
        rise = p.have(13 * change >= gamma * w * x1 * next_x1, gain, p.have(gamma * w <= 1))
        p.qed(p.have(1 / next_x1 <= 1 / x1 - gamma * w / 13, rise), behind, recovers.hypothesis)
    crowded = p.have([0 < crowd(1), crowd(1) <= 18 * m], sizes["m"], sizes["n1"])
    slow = p.have(
        w * T1 >= log(3) / crowd(1) * m, p.have(T1 >= least_time(1), eq103), w, sizes["m"]
    )
    long = p.have(w * T1 >= R(1, 17), slow, crowded, substitution_repaired["from (103)"](y=1))
    spent = p.have(top <= gamma * w / 13 * (late - F1), substitution_repaired(y=w * T1), long)
    ahead = p.have(pi(late, ADJOINT, a0) < R(1, 2), spent, recovers(t=late), SUMS(t=late))
    p.know(p.have("reached", ahead, witness=late))
    there = [between(0, t_prime, late), pi(t_prime, ADJOINT, a0) < R(1, 2)]
    met = p.have(there, ahead, p.meaning(t_prime)(t=late))
    with p.induction(forall(t, between(0, t, T1), x0 >= R(1, 2)), uniform["two"]) as early:
        p.qed(early.hypothesis, first_gate["sign"], SUMS(t=[t, t + 1]))
    with p.induction("for good", met) as later:
        p.qed(later.hypothesis, met, early(t=t_prime), first_gate["sign"], SUMS(t=[t, t + 1]))
    p.have("soon", met)


@STEP.theorem(
    "pg.eq114",
    title="a₁ regains the lead at 1̄ within a constant factor of time",
    foil=Foil("1.2 for 1121", C=R("1.2")),
    lapses=Lapse(
        "Lemma 14 (iii) needs π(a₀|1̄) ≥ 1/2 after the step, which fails for the step into t′.",
        "The exact change (118) gives the same gain, for that step too.",
        cause=LAST_STEP,
    ),
)
def eq114(C: Real | int = 1121) -> Stating:
    yield "(114)", t_prime <= C * finish(1) / gamma
    p = yield proof
    p.defined(turned["reached"])
    p.qed(turned["soon"], p.have(F1 <= F1 / gamma))


@STEP.lemma
def in_units() -> Stating:
    """(100), (114) and (101), in units of |S|/η."""
    yield [turn <= unit / 4, unit / 2 <= least_time(2), least_time(2) < T(2)]
    p = yield proof
    p.defined(turned["reached"])
    p.know(p.have(unit > 0))
    soon = p.have(F1 <= R(15, 79776) * unit, buffer_times["first"], p["c_b1/c_m ≤ 1/79776"])
    p.have(unit / 2 <= least_time(2), p.have(between(1, crowd(2), 2)), p.calculus(log(3) >= 1))
    p.qed(soon, eq114, p.have(least_time(2) < T(2), eq101))


@STEP.step(
    "pg.lemma4.step5",
    title="The constants 9972, 79776 and 320 fit together",
    lead=r"""The two terms of (113) are taken in units of $|S|/(\gamma^4\eta)$, and their
    sum in units of $|S|/\eta$. Here $x = c_m (1-\gamma)^2 |S|/\gamma^3$.""",
    over=PRINTED | {"x": reals(ge=320)},
    uses=("pg.eq100", "pg.eq113", "pg.eq114"),
)
def constants_fit(gamma: Real, c_m: Real, c_b1: Real, c_b2: Real, x: Real) -> Stating:
    yield "9972", 1121 * (32 * log(7) / 7) <= 9972
    yield "the two terms", [9972 * c_b1 / c_m <= R(1, 8), 40 / x <= R(1, 8)]
    yield "their sum", 1 / (4 * gamma**4) <= log(3) / (1 + 8 * c_m / c_b2)


@STEP.theorem(
    "pg.eq104",
    title="1̄ is learnt before the least time that S₂ needs",
    foil=Foil("1/15000 of the bound", C=R(1, 15000)),
)
def eq104(C: Real | int = 1) -> Stating:
    yield assume({"|S| ≥ 320γ³/(c_m(1−γ)²)": MANY_BOOSTERS})
    yield "(104)", finish_bar(1) <= C * least_time(2)
    p = yield proof
    size = 320 * gamma**3 / (c_m * (1 - gamma) ** 2)
    short = p.calc(8 * gamma**4 * wait, prev == size / eta, (prev <= unit, MANY_BOOSTERS))
    p.qed(p.have(wait <= unit / 4, short), eq113, in_units)


UNCHECKED = (defines("109", "the time t′ at which a₁ takes the lead at 1̄"),)
