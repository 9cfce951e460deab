"""Appendix C.2: the proof of (31b). State 1̄ unlearns a₁ no faster than 1/t, and then recovers."""

from fractions import Fraction

from verify.arithmetic import R, Real, chain, equal, log, maximum, minimum
from verify.claims import Conclusions, Erratum, Foil, Lapse, defines
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall
from verify.papers.pg.assumptions import many_boosters
from verify.papers.pg.causes import LAST_STEP, TERM_114
from verify.papers.pg.instances.waiting_policies import OF_THE_RUN
from verify.papers.pg.lemma04_first_crossings.steps_31a import least_time
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import c_m, eta, gamma
from verify.papers.pg.model.settings import OFF_EVENTS
from verify.papers.pg.model.states import a0, a1, bar
from verify.papers.pg.model.step_size import w
from verify.papers.pg.model.symbols import gradient, pi, t
from verify.papers.pg.model.times import T, finish, finish_bar, scaled, t_prime
from verify.papers.pg.ranges import PRINTED, tau

UNCHECKED = (defines("109", "the time t′ at which a₁ takes the lead at 1̄"),)

_PART = "pg.lemma4.b"
_ON_RUNS = {"step_of": _PART, **OF_THE_RUN}

ADJOINT = bar(1)
x0, x1 = pi(t, ADJOINT, a0), pi(t, ADJOINT, a1)
move, change = eta * gradient(t, ADJOINT, a1), pi(t + 1, ADJOINT, a1) - x1
rarer, turn = minimum(x0, x1), maximum(t_prime, finish(1))


@step(
    "pg.eq105",
    step_of=_PART,
    title="The gradient at a state with two actions",
    lead=r"""The gradients for $a_1$ and $a_0$ are $d/(1-\gamma)$ times the two expressions below,
    where $x = \pi(a_1|\bar s)$.""",
    over={"x": reals(ge=0, le=1), "Q0": reals(tex="Q_0"), "Q1": reals(tex="Q_1")},
    uses=("pg.eq9b",),
    equations=("105a", "105b"),
)
def eq105(x: Real, Q0: Real, Q1: Real) -> Conclusions:
    V = (1 - x) * Q0 + x * Q1
    yield "(105a)", equal(x * (Q1 - V), x * (1 - x) * (Q1 - Q0))
    yield "(105b)", equal((1 - x) * (Q0 - V), -x * (1 - x) * (Q1 - Q0))


@theorem(
    "pg.eq106",
    title="At first, 1̄ moves away from a₁ slowly",
    foil=Foil("0.49 for 7", C=R("0.49")),
    **_ON_RUNS,
)
def eq106(C: Real | int = 7) -> Stating:
    yield EQ28
    yield "(106)", forall(t, 0 <= t, t < T(1), chain(-C * w * x1, move, 0))
    yield "one step", forall(t, 0 <= t, t < T(1), change >= -2 * C * w * x1**2)
    yield "the proviso", 2 * C * w <= 1


@theorem(
    "pg.eq107",
    title="The probability of a₁ at 1̄ never falls far",
    foil=Foil("0.8 for 28", C=R("0.8")),
    equations=("108",),
    **_ON_RUNS | OFF_EVENTS,
)
def eq107(C: Real | int = 28) -> Stating:
    yield EQ28
    yield "(107)", forall(t, between(0, t, T(1)), x1 >= 1 / (C * w * t + 2))
    yield "(108)", forall(t, t >= T(1), x1 >= 1 / (C * w * T(1) + 2))
    yield "no fall", forall(t, t >= T(1), change >= 0)


@step(
    "pg.eq110",
    step_of=_PART,
    title="Once the buffer is learnt, a₁ leads by 0.1 at 1̄",
    over={"gamma": reals(ge=R("0.92"), lt=1)},
)
def eq110(gamma: Real) -> Conclusions:
    yield gamma * (gamma**2 - R(1, 4)) - gamma * tau(gamma, 1) >= R("0.1")


@theorem(
    "pg.eq111",
    title="Then the rarer action at 1̄ moves quadratically",
    foil=Foil("0.1 for 0.05", C=R("0.1")),
    reading="For one step the paper has 0.05 before t′, and 1/40 after it. 1/12 exceeds both.",
    **_ON_RUNS,
)
def eq111(C: Real = R("0.05")) -> Stating:
    yield EQ28
    falls = eta * gradient(t, ADJOINT, a0) <= -C * gamma * w * rarer
    yield "(111)", forall(t, t >= finish(1), falls)
    yield "one step", forall(t, t >= finish(1), change >= gamma * w / 12 * rarer**2)


@theorem(
    "pg.eq112",
    title="After t′, the probability of a₀ at 1̄ falls like 1/t",
    foil=Foil("1 for 40", C=1),
    **_ON_RUNS | OFF_EVENTS,
)
def eq112(C: Real | int = 40) -> Stating:
    yield EQ28
    yield "(112)", forall(t, t >= turn, x0 <= 1 / (gamma * w / C * (t - turn) + 2))


@step(
    "pg.lemma4.step3",
    step_of=_PART,
    title="A probability of 1 − γ on a₀ is small enough",
    lead=r"Here $x = \pi(a_0|\bar 1)$, and the first left side is a lower bound on $V(\bar 1)$.",
    over={"gamma": reals(ge=R("0.85"), lt=1), "x": reals(ge=0, le=1)},
)
def small_enough(gamma: Real, x: Real) -> Conclusions:
    lead = gamma**2 - R(1, 4) - tau(gamma, 1)
    value = gamma * tau(gamma, 1) * x + gamma * (gamma**2 - R(1, 4)) * (1 - x)
    yield "value", equal(value, gamma**3 - R(1, 4) + (1 - gamma) / 4 - gamma * lead * x)
    yield "lead", [0 < 4 * gamma * lead, 4 * gamma * lead < 1]


@theorem(
    "pg.eq113",
    title="1̄ is learnt soon after t′",
    foil=Foil("0.3 for 40", C=R("0.3")),
    **_ON_RUNS,
)
def eq113(C: Real | int = 40) -> Stating:
    yield EQ28
    yield "(113)", finish_bar(1) - turn <= C / (c_m * gamma * eta * (1 - gamma) ** 2)


@step(
    "pg.lemma4.step4",
    step_of=_PART,
    title="Putting (108) into the bound on t′",
    lead=r"Here $t = t_1(\tau_1)$, and the fraction on the left is the bound with (108) put in.",
    over=PRINTED | {"t": reals(ge=1)},
    erratum=Erratum(
        {
            "gamma": Fraction(97, 100),
            "c_m": Fraction(1, 2),
            "eta": Fraction(1, 10**4),
            "t": 600_000,
        },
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
def substitution(gamma: Real, c_m: Real, eta: Real, t: Real) -> Conclusions:
    w = eta * c_m * (1 - gamma)
    yield 40 * (28 * w * t + 2) / (w * gamma) <= 40 * (28 * t + 2) / gamma


def _with_larger_lead(gamma: Real, y: Real) -> Conclusions:
    yield "the lead", gamma * (gamma**2 - R(1, 4)) - gamma * tau(gamma, 1) >= R("0.17")
    yield "from (103)", log(3) / 18 >= R(1, 17)
    yield "the wait", 13 * (28 * y + 2) / gamma <= 1120 * y


substitution_repaired = substitution.repaired(
    lead=r"""Here $w = \eta c_m(1-\gamma)$ and $y = w\,t_1(\tau_1)$. The last left side is $w$ times
    the bound on $t' - t_1(\gamma^2 - 1/4)$ that a lead of $0.17$ gives.""",
    over={"gamma": PRINTED["gamma"], "y": reals(ge=R(1, 17))},
    conclusions=_with_larger_lead,
    uses=(),
)


@theorem(
    "pg.eq114",
    title="a₁ regains the lead at 1̄ within a constant factor of time",
    foil=Foil("1.2 for 1121", C=R("1.2")),
    lapses=(
        Lapse(
            "Lemma 14 (iii) needs π(a₀|1̄) ≥ 1/2 after the step, which fails for the step into t′.",
            "The exact change (118) gives the same gain, for that step too.",
            cause=LAST_STEP,
        ),
    ),
    **_ON_RUNS,
)
def eq114(C: Real | int = 1121) -> Stating:
    yield EQ28
    yield "(114)", t_prime <= C * finish(1) / gamma


@step(
    "pg.lemma4.step5",
    step_of=_PART,
    title="The constants 9972, 79776 and 320 fit together",
    lead=r"""The two terms of (113) are taken in units of $|S|/(\gamma^4\eta)$, and their
    sum in units of $|S|/\eta$. Here $x = c_m (1-\gamma)^2 |S|/\gamma^3$.""",
    over=PRINTED | {"x": reals(ge=320)},
    uses=("pg.eq100", "pg.eq113", "pg.eq114"),
)
def constants_fit(gamma: Real, c_m: Real, c_b1: Real, c_b2: Real, x: Real) -> Conclusions:
    yield "9972", 1121 * (32 * log(7) / 7) <= 9972
    yield "the two terms", [9972 * c_b1 / c_m <= R(1, 8), 40 / x <= R(1, 8)]
    yield "their sum", 1 / (4 * gamma**4) <= log(3) / (1 + 8 * c_m / c_b2)


@theorem(
    "pg.eq104",
    title="1̄ is learnt before the least time that S₂ needs",
    foil=Foil("1/15000 of the bound", C=R(1, 15000)),
    **_ON_RUNS,
)
def eq104(C: Real | int = 1) -> Stating:
    yield from (EQ28, assume({"|S| ≥ 320γ³/(c_m(1−γ)²)": many_boosters()}))
    yield "(104)", finish_bar(1) <= scaled(C, least_time(2))
