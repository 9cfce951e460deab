"""Appendix C.2: the proof of (31b). State 1̄ unlearns a₁ no faster than 1/t, and then recovers."""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain, equal, log
from verify.claims import Conclusions, Erratum, Foil, Lapse, Measured, claim, defines
from verify.claims.proving import reals, step
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, bar
from verify.papers.pg.causes import LAST_STEP, TERM_114
from verify.papers.pg.lemma04_first_crossings.statement import ENOUGH_BOOSTERS
from verify.papers.pg.ranges import PRINTED, tau
from verify.papers.pg.runs import ON_RUNS, Level, crossing, lead, trajectory

UNCHECKED = (defines("109", "the time t′ at which a₁ takes the lead at 1̄"),)

_PART = "pg.lemma4.b"
ADJOINT = bar(1)
T_PRIME, BUFFER_LEARNT = lead(ADJOINT), crossing(1, Level.HIGH)
ADJOINT_LEARNT = crossing(ADJOINT, Level.HIGH_BAR)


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


@claim(
    "pg.eq106",
    step_of=_PART,
    title="At first, 1̄ moves away from a₁ slowly",
    statement=r"""Assume (28), let $t < t_1(\tau_1)$, and write $x_t = \pi^{(t)}(a_1|\bar 1)$. Then
    $$0 \ge \frac{\partial V^{(t)}(\mu)}{\partial\theta(\bar 1,a_1)} \ge -7c_m(1-\gamma)x_t,$$
    and $x_{t+1} - x_t \ge -14\eta c_m(1-\gamma)x_t^2$, where $14\eta c_m(1-\gamma) \le 1$.""",
    foil=Foil("0.49 for 7", C=R("0.49")),
    uses=("pg.eq102", "pg.eq105", "pg.lemma3", "pg.lemma14.i"),
    **ON_RUNS,
)
def eq106(M: HardMDP, eta: Real, C: Number = 7) -> Conclusions:
    rate = C * M.c_m * (1 - M.gamma)
    yield "the proviso", 2 * eta * rate <= 1
    for x in trajectory(M, eta).before(crossing(1)):
        pi = x.pi[ADJOINT][a1]
        yield "(106)", chain(-rate * pi, x.gradient[ADJOINT][a1], 0), x.place
        yield "one step", x.pi_change(ADJOINT, a1) >= -2 * eta * rate * pi**2, x.place


@claim(
    "pg.eq107",
    step_of=_PART,
    title="The probability of a₁ at 1̄ never falls far",
    statement=r"""Under (28), for all $t$, $$\pi^{(t)}(a_1|\bar 1)
    \ge \frac{1}{28\eta c_m(1-\gamma)\min\{t, t_1(\tau_1)\} + 2},$$
    and it does not fall after $t_1(\tau_1)$.""",
    foil=Foil("0.8 for 28", C=R("0.8")),
    uses=("pg.eq106", "pg.lemma9", "pg.lemma11.i"),
    equations=("108",),
    **ON_RUNS,
)
def eq107(M: HardMDP, eta: Real, C: Number = 28) -> Conclusions:
    run, rate = trajectory(M, eta), C * eta * M.c_m * (1 - M.gamma)
    for x in run.through(crossing(1))[1:]:
        yield "(107)", x.pi[ADJOINT][a1] >= 1 / (rate * x.t + 2), x.place
    floor = 1 / (rate * run.time(crossing(1)) + 2)
    for x in run.between(crossing(1), ends="()"):
        yield "(108)", x.pi[ADJOINT][a1] >= floor, x.place
        yield "no fall", x.dQ(ADJOINT, a1, a0) >= 0, x.place


@step(
    "pg.eq110",
    step_of=_PART,
    title="Once the buffer is learnt, a₁ leads by 0.1 at 1̄",
    over={"gamma": reals(ge=R("0.92"), lt=1)},
)
def eq110(gamma: Real) -> Conclusions:
    yield gamma * (gamma**2 - R(1, 4)) - gamma * tau(gamma, 1) >= R("0.1")


@claim(
    "pg.eq111",
    step_of=_PART,
    title="Then the rarer action at 1̄ moves quadratically",
    statement=r"""Assume (28), let $t \ge t_1(\gamma^2 - 1/4)$, and write $c = c_m\gamma(1-\gamma)$
    and $x_t = \min_a \pi^{(t)}(a|\bar 1)$. Then
    $$\frac{\partial V^{(t)}(\mu)}{\partial\theta(\bar 1,a_0)} \le -0.05\, c\, x_t < 0.$$
    In one step $\pi(a_1|\bar 1)$ gains at least $0.05\,\eta c\, x_t^2$ if $t < t'$, and at least
    $\eta c\, x_t^2/40$ otherwise.""",
    foil=Foil("0.1 for 0.05", C=R("0.1")),
    uses=("pg.eq105", "pg.eq110", "pg.lemma2", "pg.lemma14"),
    **ON_RUNS,
)
def eq111(M: HardMDP, eta: Real, C: Number = Fraction("0.05")) -> Conclusions:
    run, c = trajectory(M, eta), M.c_m * M.gamma * (1 - M.gamma)
    turn = run.later(T_PRIME, BUFFER_LEARNT)
    stages = [
        ("before t′", run.between(BUFFER_LEARNT, turn), a1, C),
        ("from t′ on", run.between(turn), a0, C / 2),
    ]
    for stage, samples, rarer, gain in stages:
        for x in samples:
            pi = x.pi[ADJOINT][rarer]
            yield "(111)", x.gradient[ADJOINT][a0] <= -C * c * pi, x.place
            yield stage, -x.pi_change(ADJOINT, a0) >= gain * eta * c * pi**2, x.place


@claim(
    "pg.eq112",
    step_of=_PART,
    title="After t′, the probability of a₀ at 1̄ falls like 1/t",
    statement=r"""Under (28), for $t \ge T = \max\{t', t_1(\gamma^2 - 1/4)\}$,
    $$\pi^{(t)}(a_0|\bar 1) \le \frac{1}{\frac{\eta}{40} c_m\gamma(1-\gamma)(t - T) + 2}.$$""",
    foil=Foil("1 for 40", C=1),
    uses=("pg.eq111", "pg.lemma11.ii"),
    **ON_RUNS,
)
def eq112(M: HardMDP, eta: Real, C: Number = 40) -> Conclusions:
    run, rate = trajectory(M, eta), eta * M.c_m * M.gamma * (1 - M.gamma) / C
    turn = run.later(T_PRIME, BUFFER_LEARNT)
    for x in run.between(turn, ends="()"):
        yield "(112)", x.pi[ADJOINT][a0] <= 1 / (rate * x.since(turn) + 2), x.place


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


@claim(
    "pg.eq113",
    step_of=_PART,
    title="1̄ is learnt soon after t′",
    statement=r"""Under (28), $$t_{\bar 1}(\gamma^3 - 1/4) \le \max\{t', t_1(\gamma^2 - 1/4)\}
    + \frac{40}{c_m\gamma\eta(1-\gamma)^2}.$$""",
    foil=Foil("0.3 for 40", C=R("0.3")),
    uses=("pg.eq112", "pg.lemma4.step3"),
    **ON_RUNS,
)
def eq113(M: HardMDP, eta: Real, C: Number = 40) -> Conclusions:
    run, unit = trajectory(M, eta), 1 / (M.c_m * M.gamma * eta * (1 - M.gamma) ** 2)
    wait = run.gap(run.later(T_PRIME, BUFFER_LEARNT), ADJOINT_LEARNT)
    yield "(113)", wait <= C * unit
    yield Measured("best constant for 40", wait / unit)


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
        "(114) stands with its constant. Under (28) the lead in (110) is above 1/6, which turns 40 "
        "into 13, and (103) bounds the missing term by 34t.",
        cause=TERM_114,
    ),
    reading="""The printed link has 1/π(a₁|1̄) on its left, and is said to follow from (108). What is
    checked here is that inference, with the bound (108) in the place of π(a₁|1̄).""",
    uses=("pg.eq103", "pg.eq107", "pg.eq111", "pg.lemma11.iii"),
)
def substitution(gamma: Real, c_m: Real, eta: Real, t: Real) -> Conclusions:
    w = eta * c_m * (1 - gamma)
    yield 40 * (28 * w * t + 2) / (w * gamma) <= 40 * (28 * t + 2) / gamma


def _with_larger_lead(gamma: Real, w: Real, y: Real) -> Conclusions:
    yield "the lead", gamma * (gamma**2 - R(1, 4)) - gamma * tau(gamma, 1) >= R(1, 6)
    yield "from (103)", log(3) / 18 >= R(1, 17)
    yield "the wait", (12 + w * gamma / 2) * (28 * y + 2) / gamma + w <= 1120 * y / gamma


substitution_repaired = substitution.repaired(
    lead=r"""Here $w = \eta c_m(1-\gamma)$ and $y = w\,t_1(\tau_1)$. The last left side is $w$ times
    the bound on $t' - t_1(\gamma^2 - 1/4)$ that a lead of $1/6$ gives.""",
    over=PRINTED | {"w": reals(gt=0, lt=1), "y": reals(ge=R(1, 17))},
    conclusions=_with_larger_lead,
)


@claim(
    "pg.eq114",
    step_of=_PART,
    title="a₁ regains the lead at 1̄ within a constant factor of time",
    statement=r"Under (28), $t' \le 1121\, t_1(\gamma^2 - 1/4)/\gamma$.",
    foil=Foil("1.2 for 1121", C=R("1.2")),
    lapses=(
        Lapse(
            "Lemma 14 (iii) needs π(a₀|1̄) ≥ 1/2 after the step, which fails for the step into t′.",
            "Use it up to t′ − 1, and count the last step apart.",
            cause=LAST_STEP,
        ),
    ),
    uses=("pg.lemma4.step4",),
    **ON_RUNS,
)
def eq114(M: HardMDP, eta: Real, C: Number = 1121) -> Conclusions:
    run = trajectory(M, eta)
    unit = run.time(BUFFER_LEARNT) / M.gamma
    yield "(114)", run.time(T_PRIME) <= C * unit
    yield Measured("best constant for 1121", run.time(T_PRIME) / unit)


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


@claim(
    "pg.eq104",
    step_of=_PART,
    title="1̄ is learnt before the least time that S₂ needs",
    statement=r"""Assume (28) and $|S| \ge 320\gamma^3/(c_m(1-\gamma)^2)$. Then
    $$t_{\bar 1}(\gamma^3 - 1/4) \le \frac{|S|\log 3}{\eta(1 + 8c_m/c_{b,2})}.$$""",
    foil=Foil("1/15000 of the bound", C=R(1, 15000)),
    uses=("pg.lemma4.step5",),
    **ON_RUNS | {"hypotheses": ENOUGH_BOOSTERS},
)
def eq104(M: HardMDP, eta: Real, C: Number = 1) -> Conclusions:
    bound = C * M.N * log(3) / (eta * (1 + 8 * M.c_m / M.c_b2))
    yield "(104)", trajectory(M, eta).time(ADJOINT_LEARNT) <= bound
