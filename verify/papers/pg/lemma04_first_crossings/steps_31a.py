"""Appendix C.1: the proof of (31a). A buffer's parameter climbs at a nearly constant speed."""

from verify.arithmetic import Number, R, Real, chain, equal, log, minimum
from verify.arithmetic.formula import Formula
from verify.claims import Conclusions, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.papers.pg.instances.waiting_policies import OF_THE_RUN
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import N, c_b1, c_b2, c_m, eta, gamma
from verify.papers.pg.model.states import a0, a1, s
from verify.papers.pg.model.symbols import gradient, pi, t, theta
from verify.papers.pg.model.times import T, finish, scaled
from verify.papers.pg.ranges import PRINTED, tau

_PART = "pg.lemma4.a"
_ON_RUNS = {"step_of": _PART, **OF_THE_RUN}
_REWARD = {"g": reals(gt=0, lt=1)}
_G = r"Here $g$ is the buffer's reward, $\gamma^2$ or $\gamma^4$, and $x = \pi(a_1|s)$."
C_B = {1: c_b1, 2: c_b2}


def crowd(i: int) -> Formula:
    """By Lemma 3, a state of the buffer has at most this many times its share of the start."""
    return 1 + {1: 17, 2: 8}[i] * c_m / C_B[i]


def least_slope(i: int, C: Real | int = 7) -> Formula:
    return C * gamma ** (2 * i + 1) * c_m / (32 * C_B[i] * N)


def greatest_slope(i: int) -> Formula:
    return gamma ** (2 * i) * crowd(i) / (2 * N)


@step(
    "pg.eq90",
    step_of=_PART,
    title="The gradient at a buffer",
    lead=_G + r" The gradient is $d(s)/(1-\gamma)$ times the expression below.",
    over=_REWARD | {"x": reals(gt=0, lt=1)},
    uses=("pg.eq9b", "pg.lemma8.iv"),
    equations=("91",),
)
def eq90(g: Real, x: Real) -> Conclusions:
    yield equal(x * (g - (1 - x) * (-g) - x * g), 2 * g * x * (1 - x))
    yield 2 * g * x * (1 - x) > 0


@step(
    "pg.eq94",
    step_of=_PART,
    title="The policy at which a buffer comes within 1/4 of its optimum",
    lead=_G,
    over=_REWARD | {"x": reals(ge=0, le=1)},
    equations=("93",),
)
def eq94(g: Real, x: Real) -> Conclusions:
    yield "(93)", equal(-g * (1 - x) + g * x - (g - R(1, 4)), 2 * g * (x - (1 - 1 / (8 * g))))
    yield "(94)", 1 - 1 / (8 * g) <= R(7, 8)


@theorem(
    "pg.eq95",
    title="A buffer's policy stays between 1/2 and 7/8",
    foil=Foil("0.874 for 7/8", most=R("0.874")),
    equations=("92", "99"),
    **_ON_RUNS,
)
def eq95(most: Real = R(7, 8)) -> Stating:
    yield EQ28
    yield "(92)", forall([s, t], between(1, s, 2), t >= 0, pi(t, s, a0) <= pi(t, s, a1))
    learning = [between(1, s, 2), 0 <= t, t < finish(s)]
    yield "(95)", forall([s, t], learning, pi(t, s, a1) <= most)
    limit = log(8 * gamma ** (2 * s) - 1) / 2
    yield "(99)", forall([s, t], learning, chain(theta(t, s, a1), limit, log(7) / 2))


@step(
    "pg.eq96",
    step_of=_PART,
    title="The range of a buffer's gradient",
    lead=r"The gradient is $g\,d(s)/(1-\gamma)$ times $2x(1-x)$, where $x = \pi(a_1|s)$.",
    over={"x": reals(ge=R(1, 8), le=R(7, 8)), "y": reals(ge=0, le=1)},
    equations=("97a", "97b"),
)
def eq96(x: Real, y: Real) -> Conclusions:
    yield "below", 2 * x * (1 - x) >= R(7, 32)
    yield "above", 2 * y * (1 - y) <= R(1, 2)


@theorem(
    "pg.eq98",
    title="A buffer's gradient is of order 1/|S|",
    foil=Foil("7.1 for 7", C=R("7.1")),
    equations=("98a", "98b", "98c", "98d"),
    **_ON_RUNS,
)
def eq98(C: Real | int = 7) -> Stating:
    yield EQ28
    for i, label in (1, "(98a)"), (2, "(98b)"):
        yield label, forall(t, 0 <= t, t < finish(i), gradient(t, i, a1) >= least_slope(i, C))
    for i, label, end in (1, "(98c)", minimum(T(1), T(2))), (2, "(98d)", T(2)):
        yield label, forall(t, 0 <= t, t < end, gradient(t, i, a1) <= greatest_slope(i))


@step(
    "pg.lemma4.step1",
    step_of=_PART,
    title="The constant 15, and the order of each buffer's thresholds",
    lead=r"The first buffer needs $\gamma = x \ge 0.85$, and the second $\gamma = y \ge 0.95$.",
    over={"x": reals(ge=R("0.85"), lt=1), "y": reals(ge=R("0.95"), lt=1)},
)
def fifteen(x: Real, y: Real) -> Conclusions:
    for i, g in (1, x), (2, y):
        yield f"15 for S{i}", 32 * log(7) / (7 * g ** (2 * i + 1)) <= 15
        yield f"thresholds of S{i}", g ** R(2 * i, 3) / 2 < g ** (2 * i) - R(1, 4)


@theorem(
    "pg.eq100",
    title="The buffers are learnt in time O(|S|/η)",
    foil=Foil("9.5 for 32", C=R("9.5")),
    **_ON_RUNS,
)
def eq100(C: Real | int = 32) -> Stating:
    yield EQ28
    for i in 1, 2:
        bound = C * log(7) / (7 * gamma ** (2 * i + 1)) * (C_B[i] / c_m * (N / eta))
        yield f"S{i}", [finish(i) <= bound, T(i) <= finish(i)]


@step(
    "pg.lemma4.step2",
    step_of=_PART,
    title="To cross, a buffer's odds must pass 3",
    lead=r"The odds $e^{2\theta(s,a_1)}$ at which $V(s) = \tau_s$ are on the left, for $s = 1, 2$.",
    over=PRINTED,
)
def odds_at_threshold(gamma: Real) -> Conclusions:
    for i in 1, 2:
        yield f"S{i}", 1 / (R(1, 2) - tau(gamma, i) / (2 * gamma ** (2 * i))) - 1 > 3


def least_time(i: int) -> Number:
    """The last term of (103) for the first buffer, and of (101) for the second."""
    return log(3) / crowd(i) * (N / eta)


def _slow(i: int, C: Real | int) -> Stating:
    yield EQ28
    yield "first link", T(i) > scaled(C, least_time(i) / gamma ** (2 * i))
    yield "second link", least_time(i) / gamma ** (2 * i) > least_time(i)


@theorem(
    "pg.eq101",
    title="The second buffer needs time Ω(|S|/η)",
    foil=Foil("1.7 times the bound", C=R("1.7")),
    **_ON_RUNS,
)
def eq101(C: Real | int = 1) -> Stating:
    yield from _slow(2, C)


@step(
    "pg.eq102",
    step_of=_PART,
    title="The first buffer finishes before the second crosses",
    lead=r"With this proviso, (100) and (101) give $t_1(\gamma^2 - 1/4) < t_2(\tau_2)$.",
    over=PRINTED,
)
def eq102(c_m: Real, c_b1: Real, c_b2: Real) -> Conclusions:
    yield 15 * c_b1 / c_m <= log(3) / (1 + 8 * c_m / c_b2)


@theorem(
    "pg.eq103",
    title="A lower bound on the first crossing",
    foil=Foil("13 times the bound", C=13),
    reading="The first link is printed with ≥. The proof gives >, which is what we state.",
    **_ON_RUNS,
)
def eq103(C: Real | int = 1) -> Stating:
    yield from _slow(1, C)
