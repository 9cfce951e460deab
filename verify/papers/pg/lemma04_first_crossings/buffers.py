"""Appendix C.1: the proof of (31a). A buffer's parameter climbs at a nearly constant speed."""

from verify.logic.library.elementary import log_increases, log_of_exp
from verify.papers.pg.theory import *

from ..eq27_crossing_order import in_order
from ..lemma02_visitation_lower import lemma2
from ..lemma03_visitation_upper import lemma3
from ..lemma10_nonnegative_values import nonnegative

_REWARD = {"g": reals(gt=0, lt=1)}
_G = r"Here $g$ is the buffer's reward, $\gamma^2$ or $\gamma^4$, and $x = \pi(a_1|s)$."
C_B = {1: c_b1, 2: c_b2}
prize, x, height = gamma ** (2 * s), pi(t, s, a1), theta(t, s, a1)
STEP = RUN_28.narrowed(step_of="pg.lemma4.a", over=PRINTED)


def crowd(i: int) -> Formula:
    """By Lemma 3, a state of the buffer has at most this many times its share of the start."""
    return 1 + {1: 17, 2: 8}[i] * c_m / C_B[i]


def least_slope(i: int, C: Real | int = 7) -> Formula:
    return C * gamma ** (2 * i + 1) * c_m / (32 * C_B[i] * N)


def greatest_slope(i: int) -> Formula:
    return gamma ** (2 * i) * crowd(i) / (2 * N)


def least_time(i: int) -> Any:
    """The last term of (103) for the first buffer, and of (101) for the second."""
    return log(3) / crowd(i) * (N / eta)


@STEP.step(
    "pg.eq90",
    title="The gradient at a buffer",
    lead=_G + r" The gradient is $d(s)/(1-\gamma)$ times the expression below.",
    over=_REWARD | {"x": reals(gt=0, lt=1)},
    uses=("pg.eq9b", "pg.lemma8.iv"),
    equations=("91",),
)
def eq90(g: Real, x: Real) -> Stating:
    yield equal(x * (g - (1 - x) * (-g) - x * g), 2 * g * x * (1 - x))
    yield 2 * g * x * (1 - x) > 0


@STEP.lemma
def buffer() -> Stating:
    """A buffer's value, odds and gradient, in terms of x = π(a₁|s)."""
    yield assume(between(1, s, 2), t >= 0)
    yield "value", V(t, s) == prize * (2 * x - 1)
    yield "odds", x == (1 - x) * exp(2 * height)
    yield "(90)", gradient(t, s, a1) == prize * d(t, s) / (1 - gamma) * (2 * x * (1 - x))
    p = yield proof
    worth = p.have("value", value, bellman["buffer"], policy["sums"])
    p.have("odds", odds(a=a1, b=a0), centred["two"], policy["sums"])
    p.have("(90)", gradient(t, s, a1), worth, bellman["buffer"], p.use(eq90(g=prize, x=x), ladder))


@STEP.step(
    "pg.eq94",
    title="The policy at which a buffer comes within 1/4 of its optimum",
    lead=_G,
    over=_REWARD | {"x": reals(ge=0, le=1)},
    equations=("93",),
)
def eq94(g: Real, x: Real) -> Stating:
    yield "(93)", equal(-g * (1 - x) + g * x - (g - R(1, 4)), 2 * g * (x - (1 - 1 / (8 * g))))
    yield "(94)", 1 - 1 / (8 * g) <= R(7, 8)


@STEP.theorem(
    "pg.eq95",
    title="A buffer's policy stays between 1/2 and 7/8",
    foil=Foil("0.874 for 7/8", most=R("0.874")),
    equations=("92", "99"),
)
def eq95(most: Real = R(7, 8)) -> Stating:
    yield "(92)", forall([s, t], between(1, s, 2), t >= 0, pi(t, s, a0) <= pi(t, s, a1))
    learning = [between(1, s, 2), 0 <= t, t < finish(s)]
    yield "(95)", forall([s, t], learning, pi(t, s, a1) <= most)
    limit = log(8 * gamma ** (2 * s) - 1) / 2
    yield "(99)", forall([s, t], learning, chain(theta(t, s, a1), limit, log(7) / 2))
    p = yield proof
    p.know(ladder)
    p.have("(92)", buffer["value"], nonnegative, policy["sums"])
    known = crossing["finish"], buffer["value"]
    short = p.have(forall([s, t], learning, x < 1 - 1 / (8 * prize)), known)
    p.have("(95)", short, eq94["(94)"](g=prize, x=x))
    with p.show("(99)"):
        odds, top = exp(2 * height), 8 * prize - 1
        logs = log_increases(x=[odds, top], y=[top, 7]), log_of_exp(x=2 * height)
        p.qed(p.have([0 < odds, odds <= top], short, buffer["odds"]), logs)


@STEP.step(
    "pg.eq96",
    title="The range of a buffer's gradient",
    lead=r"The gradient is $g\,d(s)/(1-\gamma)$ times $2x(1-x)$, where $x = \pi(a_1|s)$.",
    over={"x": reals(ge=R(1, 8), le=R(7, 8)), "y": reals(ge=0, le=1)},
    equations=("97a", "97b"),
)
def eq96(x: Real, y: Real) -> Stating:
    yield "below", 2 * x * (1 - x) >= R(7, 32)
    yield "above", 2 * y * (1 - y) <= R(1, 2)


@STEP.theorem(
    "pg.eq98",
    title="A buffer's gradient is of order 1/|S|",
    foil=Foil("7.1 for 7", C=R("7.1")),
    equations=("98a", "98b", "98c", "98d"),
)
def eq98(C: Real | int = 7) -> Stating:
    for i, label in (1, "(98a)"), (2, "(98b)"):
        yield label, forall(t, 0 <= t, t < finish(i), gradient(t, i, a1) >= least_slope(i, C))
    for i, label, end in (1, "(98c)", minimum(T(1), T(2))), (2, "(98d)", T(2)):
        yield label, forall(t, 0 <= t, t < end, gradient(t, i, a1) <= greatest_slope(i))
    p = yield proof
    for i, slowest, quickest in (1, "(98a)", "(98c)"), (2, "(98b)", "(98d)"):
        x, weight = pi(t, i, a1), gamma ** (2 * i) * d(t, i) / (1 - gamma)
        with p.show(slowest):
            middle = p.have(between(R(1, 2), x, R(7, 8)), eq95(s=i), policy["sums"](s=i))
            visits = p.have(R(7, 32) * weight >= least_slope(i), lemma2[f"(29{'cd'[i - 1]})"])
            p.qed(p.use(eq96(x=x, y=x), middle), visits, buffer["(90)"](s=i))
        with p.show(quickest):
            visits = p.have(weight / 2 <= greatest_slope(i), lemma3[f"(30{'ec'[i - 1]})"])
            p.qed(p.use(eq96(x=R(1, 2), y=x)), visits, buffer["(90)"](s=i))


@STEP.step(
    "pg.lemma4.step1",
    title="The constant 15, and the order of each buffer's thresholds",
    lead=r"The first buffer needs $\gamma = x \ge 0.85$, and the second $\gamma = y \ge 0.95$.",
    over={"x": reals(ge=R("0.85"), lt=1), "y": reals(ge=R("0.95"), lt=1)},
)
def fifteen(x: Real, y: Real) -> Stating:
    for i, g in (1, x), (2, y):
        yield f"15 for S{i}", 32 * log(7) / (7 * g ** (2 * i + 1)) <= 15
        yield f"thresholds of S{i}", g ** R(2 * i, 3) / 2 < g ** (2 * i) - R(1, 4)


@STEP.theorem(
    "pg.eq100", title="The buffers are learnt in time O(|S|/η)", foil=Foil("9.5 for 32", C=R("9.5"))
)
def eq100(C: Real | int = 32) -> Stating:
    for i in 1, 2:
        bound = C * log(7) / (7 * gamma ** (2 * i + 1)) * (C_B[i] / c_m * (N / eta))
        yield f"S{i}", [finish(i) <= bound, T(i) <= finish(i)]
    p = yield proof
    long = p.calculus(log(7) >= 1)
    for i, label in (1, "(98a)"), (2, "(98b)"):
        speed, F = eta * least_slope(i), finish(i)
        climbing = forall(t, between(0, t, F), theta(t, i, a1) >= speed * t)
        with p.induction(climbing, start) as climbed:
            p.qed(climbed.hypothesis, update(s=i, a=a1), eq98[label])
        lower = p.calculus(tau(i) < gamma ** (2 * i) - R(1, 4), R("0.96") < gamma, gamma < 1)
        times = p.have(between(0, T(i), F), lower, crossing["T"](s=i, t=F), crossing["finish"](s=i))
        first = eq98[label](t=0), short_move["gradient"](t=0, s=i, a=a1), p["0 < η < (1−γ)²/5"]
        last = p.have(implies(F > 0, speed <= log(7) / 2), first, long)
        below = climbed(t=F - 1), eq95["(99)"](s=i, t=F - 1)
        p.have(f"S{i}", times, p.have(speed * F <= log(7), times, below, last, long))


@STEP.step("pg.lemma4.step2", title="To cross, a buffer's odds must pass 3")
def odds_at_threshold(gamma: Real) -> Stating:
    r"""The odds $e^{2\theta(s,a_1)}$ at which $V(s) = \tau_s$ are on the left, for $s = 1, 2$."""
    for i in 1, 2:
        yield f"S{i}", 1 / (R(1, 2) - ranges.tau(gamma, i) / (2 * gamma ** (2 * i))) - 1 > 3


def _slow(i: int, C: Real | int, *slope: Any) -> Stating:
    """(101) or (103), and its proof from the bound (98) on the buffer's ``slope``."""
    yield "first link", T(i) > C * (least_time(i) / gamma ** (2 * i))
    yield "second link", least_time(i) / gamma ** (2 * i) > least_time(i)
    p = yield proof
    speed, twice = eta * greatest_slope(i), 2 * theta(T(i), i, a1)
    p.know(p.calculus(log(3) > 0), p.have(crowd(i) > 0), p.have(T(i) >= 0, crossing["T"](s=i)))
    climbing = forall(t, between(0, t, T(i)), theta(t, i, a1) <= speed * t)
    with p.induction(climbing, start) as climbed:
        p.qed(climbed.hypothesis, update(s=i, a=a1), slope)
    high = p.have(tau(i) > gamma ** (2 * i) / 2, p.use(odds_at_threshold[f"S{i}"]))
    there = crossing["T"](s=i), buffer["value"](s=i, t=T(i)), buffer["odds"](s=i, t=T(i))
    ratio = p.have(exp(twice) > 3, there, high)
    far = p.have(twice > log(3), ratio, log_increases(x=3, y=exp(twice)), log_of_exp(x=twice))
    p.have("first link", p.have(2 * speed * T(i) > log(3), far, climbed(t=T(i))))
    p.have("second link", p.have(least_time(i) > 0), p.have(1 / gamma ** (2 * i) > 1))


@STEP.theorem(
    "pg.eq101",
    title="The second buffer needs time Ω(|S|/η)",
    foil=Foil("1.7 times the bound", C=R("1.7")),
)
def eq101(C: Real | int = 1) -> Stating:
    yield from _slow(2, C, eq98["(98d)"])


@STEP.step("pg.eq102", title="The first buffer finishes before the second crosses")
def eq102(c_m: Real, c_b1: Real, c_b2: Real) -> Stating:
    r"""With this proviso, (100) and (101) give $t_1(\gamma^2 - 1/4) < t_2(\tau_2)$."""
    yield 15 * c_b1 / c_m <= log(3) / (1 + 8 * c_m / c_b2)


@STEP.lemma
def buffer_times() -> Stating:
    """Most of (31a), which needs no bound on |S|."""
    yield "first", finish(1) <= 15 * c_b1 / c_m * N / eta
    yield "second", finish(2) <= 15 * c_b2 / c_m * N / eta
    yield "order", [T(1) <= finish(1), finish(1) < T(2), T(2) <= finish(2)]
    yield "early", [0 <= T(1), T(1) <= T(2), T(1) <= finish(1), 0 <= finish(1)]
    p = yield proof
    factor = p.use(fifteen(x=gamma, y=gamma))
    for i, label in (1, "first"), (2, "second"):
        p.have(label, eq100[f"S{i}"], factor, p.have(C_B[i] / c_m * (N / eta) > 0))
    room = p.use(eq102, depth["buffers"], name="(102)")
    sooner = p.have(15 * c_b1 / c_m * N / eta <= least_time(2), room, p.have(N / eta > 0))
    p.have("early", p.have("order", p.have("first"), sooner, eq101, eq100), crossing["T"](s=1))


@STEP.theorem(
    "pg.eq103",
    title="A lower bound on the first crossing",
    foil=Foil("13 times the bound", C=13),
    reading="The first link is printed with ≥. The proof gives >, which is what we state.",
)
def eq103(C: Real | int = 1) -> Stating:
    yield from _slow(1, C, eq98["(98c)"], buffer_times["order"])


@STEP.lemma
def in_line() -> Stating:
    """(27), with the first buffer too."""
    yield forall([s, k], 1 <= s, s <= k, k <= H, T(s) <= T(k))
    p = yield proof
    p.qed(in_order(s=[s, 2]), buffer_times["order"])
