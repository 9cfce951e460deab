"""Appendices D.1 and D.2: the proof of Lemma 5, an induction on (121) and (122) together."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from verify.arithmetic import Number, R, Real, chain, equal, exp, sqrt
from verify.claims import Conclusions, Erratum, Foil, Hypotheses, claim, omits
from verify.claims.proving import Step, reals, sharp_constant, step
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.instances.one_step import logits_of, one_step, rescaled
from verify.papers.pg.instances.waiting_policies import (
    ON_POLICIES,
    at_start,
    cautious,
    hesitant,
    waiting,
)
from verify.papers.pg.lemma15_initial_q_values.statement import margin
from verify.papers.pg.lemma15_initial_q_values.steps import INITIAL
from verify.papers.pg.ranges import PRINTED, p, tau
from verify.papers.pg.regime import ROUND
from verify.papers.pg.runs import ON_RUNS, Sample, crossing, states, trajectory
from verify.solvers.policy_gradient import gradient

UNCHECKED = (
    omits("124", "It repeats the gradient formula (9b)."),
    omits("127", "It repeats (134c)."),
    omits("132", "It repeats the gradient formula (9b)."),
)

_LEMMA = "pg.lemma5"
_ON_POLICIES = {
    "step_of": _LEMMA,
    "given": waiting(1, -2, lag=2),
    "method": ON_POLICIES,
    "cost": 4,
}
_ORDERED: Hypotheses = {
    **INITIAL,
    "(76) from s − 2 to H": lambda M, pi, s: cautious(M, pi, s - 2),
}
_SETTING = r"""Assume (28), $V \ge 0$, $V(s-2) < \tau_{s-2}$, $V(s-1) < \tau_{s-1}$ and (76) from
    $s-2$ upward, as is so for $t < t_{s-2}(\tau_{s-2})$. """


@step(
    "pg.eq120",
    step_of=_LEMMA,
    title="The rescaled policy is within a factor 3 of the policy",
    lead=r"The ratio $\hat\pi/\pi$ is in the middle, where $x$ and $y$ are the two lesser "
    r"parameters minus the greatest.",
    over={"x": reals(le=0), "y": reals(le=0)},
    equations=("120a", "120b"),
)
def eq120(x: Real, y: Real) -> Conclusions:
    return chain(1, 1 + exp(x) + exp(y), 3)


@claim(
    "pg.eq121",
    step_of=_LEMMA,
    title="The rescaled probability of a₁ falls like 1/t",
    statement=r"""Assume (28), and let $3 \le s \le H$ and $t \le t_{s-2}(\tau_{s-2})$. Then
    $$\frac{1}{1 + 56c_m\eta(1-\gamma)t} \le \hat\pi^{(t)}(a_1|s)
    \le \frac{1}{1 + \frac{c_m\gamma}{35}\eta(1-\gamma)^2 t},$$
    and $\pi^{(t)}(a_1|s)$ is at least a third of the left side.""",
    foil=Foil("3 for 35", C=3),
    reading="Our copy has “2g” for the 35 of (131).",
    uses=("pg.eq120", "pg.eq130", "pg.lemma11.i", "pg.lemma11.ii"),
    equations=("126", "131"),
    **ON_RUNS,
)
def eq121(M: HardMDP, eta: Real, C: Number = 35) -> Conclusions:
    run, unit = trajectory(M, eta), M.c_m * eta * (1 - M.gamma)
    fast, slow = 56 * unit, unit * M.gamma * (1 - M.gamma) / C
    for s in range(3, M.H + 1):
        # At t = 0 all three terms are 1.
        for x in run.through(crossing(s - 2))[1:]:
            place, least = f"s = {s}, {x.place}", 1 / (1 + fast * x.t)
            yield "(121)", chain(least, x.pi_hat[s][a1], 1 / (1 + slow * x.t)), place
            yield "(126)", x.pi[s][a1] >= least / 3, place


@claim(
    "pg.eq122",
    step_of=_LEMMA,
    title="a₂ has a positive advantage",
    statement=r"""Assume (28), and let $3 \le s \le H$ and $t \le t_{s-2}(\tau_{s-2})$. Then
    $Q^{(t)}(s,a_2) \ge V^{(t)}(s)$.""",
    foil=Foil("a₂ has at least the advantage of a₀", C=1),
    uses=("pg.lemma5.step1",),
    **ON_RUNS,
)
def eq122(M: HardMDP, eta: Real, C: Number = 0) -> Conclusions:
    run = trajectory(M, eta)
    for s in range(3, M.H + 1):
        for x in run.through(crossing(s - 2)):
            yield "(122)", x.A[s][a2] >= C * x.A[s][a0], f"s = {s}, {x.place}"


@claim(
    "pg.eq125",
    step_of=_LEMMA,
    title="The order of the three parameters",
    statement=r"""Assume (28), and let $3 \le s \le H$ and $t < t_{s-2}(\tau_{s-2})$. Then
    $$\theta^{(t)}(s,a_0) \ge \theta^{(t)}(s,a_2) \ge 0 \ge \theta^{(t)}(s,a_1),$$
    and so $\hat\pi^{(t)}(a_1|s) \ge \exp(2\theta^{(t)}(s,a_1))$.""",
    foil=Foil("3/2 for 2 in the exponent", C=R(3, 2)),
    uses=("pg.eq122", "pg.lemma8.vii", "pg.lemma12"),
    equations=("123",),
    **ON_RUNS,
)
def eq125(M: HardMDP, eta: Real, C: Number = 2) -> Conclusions:
    run = trajectory(M, eta)
    for s in range(3, M.H + 1):
        for x in run.before(crossing(s - 2)):
            place, theta = f"s = {s}, {x.place}", x.theta[s]
            yield "(125)", [x.dtheta(s, a0, a2) >= 0, *chain(theta[a1], 0, theta[a2])], place
            yield "the exponent", x.dtheta(s, a1, a0) >= C * theta[a1], place


@step(
    "pg.eq128",
    step_of=_LEMMA,
    title="c_p < 1/2016 keeps the lead of a₀ small enough",
    lead=r"The sides are the bounds (127) and (126), the second times the margin (134b), and "
    r"$y = c_m\eta(1-\gamma)t$.",
    over=PRINTED | {"y": reals(ge=0)},
    figures=lambda: {"best constant for 2016": _sharp_c_p()},
    uses=("pg.lemma15",),
)
def eq128(gamma: Real, s: Real, c_p: Real, y: Real) -> Conclusions:
    lead = gamma * p(gamma, c_p) / (gamma * y / 2 + 1 / (gamma * tau(gamma, s - 2)))
    yield lead < (gamma ** R(3, 2) - gamma**2) * tau(gamma, s - 1) / (3 + 168 * y)


def _sharp_c_p() -> Real:
    def with_bound(c: Real) -> Step:
        return eq128.varied(over={**eq128.over, "c_p": reals(gt=0, lt=1 / c)})

    return sharp_constant(with_bound, holds=2016, fails=1000, digits=3)


@claim(
    "pg.lemma5.step1",
    title="A small lead of a₀ leaves a₂ a positive advantage",
    statement=_SETTING
    + r"""Then $$A(s,a_2) \ge \pi(a_1|s)(\gamma^{3/2} - \gamma^2)\tau_{s-1}
    - \big(Q(s,a_0) - Q(s,a_2)\big),$$ which (128) makes positive.""",
    hypotheses=_ORDERED,
    foil=Foil("1.1 times the margin", C=R("1.1")),
    edges=[hesitant(3)],
    uses=("pg.eq128", "pg.eq133", "pg.lemma15"),
    **_ON_POLICIES,
)
def advantage_of_a2(M: HardMDP, pi: Table, s: int, C: Number = 1) -> Conclusions:
    e = M.evaluate(pi)
    yield e.A[s][a2] >= C * pi[s][a1] * margin(M, s) - (e.Q[s][a0] - e.Q[s][a2])


@step(
    "pg.eq133",
    step_of=_LEMMA,
    title="An advantage as a weighted sum of differences",
    lead=r"Here $x$ and $y$ are the probabilities of the other two actions, worth $Q_0$ and $Q_2$.",
    over={"x": reals(), "y": reals()} | {f"Q{a}": reals(tex=f"Q_{a}") for a in range(3)},
)
def eq133(x: Real, y: Real, Q0: Real, Q1: Real, Q2: Real) -> Conclusions:
    yield equal(Q1 - (x * Q0 + (1 - x - y) * Q1 + y * Q2), -x * (Q0 - Q1) - y * (Q2 - Q1))


@step(
    "pg.lemma5.step2",
    step_of=_LEMMA,
    title="Two thirds of the margin exceed (1 − γ)/8",
    over=PRINTED,
    reading="The paper names only γ ≥ 0.85 here. The bound on c_h in (28) is needed too.",
)
def an_eighth(gamma: Real, s: Real) -> Conclusions:
    share = R(2, 3) * gamma ** R(3, 2) * tau(gamma, s - 1) / (1 + sqrt(gamma))
    yield equal(R(2, 3) * (gamma ** R(3, 2) - gamma**2) * tau(gamma, s - 1), share * (1 - gamma))
    yield share * (1 - gamma) >= (1 - gamma) / 8


def _gradient_bounds(M: HardMDP, pi_hat: Real, g: Real, C: Number) -> Conclusions:
    unit = M.c_m * (1 - M.gamma) * pi_hat
    return chain(-14 * unit, g, -unit * M.gamma * (1 - M.gamma) / C)


@claim(
    "pg.lemma5.step3",
    title="The advantage and the gradient of a₁",
    statement=_SETTING
    + r"""Then $Q(s,a_0) - Q(s,a_1) \le \gamma^{2s}$ and $-1 \le A(s,a_1) \le -(1-\gamma)/8$, and
    the gradient obeys (129).""",
    hypotheses=_ORDERED,
    foil=Foil("8 for 24", C=8),
    edges=[hesitant(3, "low γ")],
    uses=("pg.eq120", "pg.eq133", "pg.lemma2", "pg.lemma3", "pg.lemma5.step2", "pg.lemma15"),
    **_ON_POLICIES,
)
def advantage_of_a1(M: HardMDP, pi: Table, s: int, C: Number = 24) -> Conclusions:
    e = M.evaluate(pi)
    yield "the lead of a₀", e.Q[s][a0] - e.Q[s][a1] <= M.gamma ** (2 * s)
    yield "the advantage", chain(-1, e.A[s][a1], -(1 - M.gamma) / 8)
    yield "(129)", _gradient_bounds(M, pi[s][a1] / pi[s][a0], gradient(M, e)[s][a1], C)


@claim(
    "pg.eq129",
    step_of=_LEMMA,
    title="The gradient of a₁ is negative, and proportional to its rescaled probability",
    statement=r"""Assume (28), and let $3 \le s \le H$ and $t \le t_s(\tau_s)$. Suppose that
    $Q(s,a_2) \ge V(s)$, as in (122), up to step $t$. With $x = \hat\pi^{(t)}(a_1|s)$,
    $$-14c_m(1-\gamma)x
    \le \frac{\partial V^{(t)}(\mu)}{\partial\theta(s,a_1)}
    \le -\frac{c_m\gamma}{24}(1-\gamma)^2 x.$$""",
    erratum=Erratum(
        {**ROUND, "M": replace(ROUND["M"], N=10**50, m=10**47, n1=10**42, n2=10**48), "s": 3},
        "The range of t is too long. The proof rests on Lemma 15, which ends at t_{s−2}(τ_{s−2}). "
        "Later a₁ catches up, and its gradient passes the upper bound while (122) still holds.",
        "Lemma 5 uses only the shorter range, and stands.",
        kind="slip",
        severity="slip",
    ),
    uses=("pg.lemma5.step3",),
    **ON_RUNS | {"given": states(3)},
)
def eq129(M: HardMDP, eta: Real, s: int) -> Conclusions:
    samples = trajectory(M, eta).through(crossing(s))
    return _along(M, s, list(takewhile(lambda x: (x.A[s][a2] >= 0).truth, samples)), 24)


def _initial_stage(M: HardMDP, eta: Real, s: int, C: Number = 24) -> Conclusions:
    return _along(M, s, trajectory(M, eta).before(crossing(s - 2)), C)


def _along(M: HardMDP, s: int, samples: Sequence[Sample], C: Number) -> Conclusions:
    for x in samples:
        yield "(129)", _gradient_bounds(M, x.pi_hat[s][a1], x.gradient[s][a1], C), x.place


eq129_repaired = eq129.repaired(
    statement=eq129.text.replace(r"t \le t_s(\tau_s)", r"t < t_{s-2}(\tau_{s-2})"),
    conclusions=_initial_stage,
    foil=Foil("9 for 24", C=9),
)


@claim(
    "pg.eq130",
    title="One step of the rescaled probability",
    statement=_SETTING
    + r"""Assume (122) too. Then the gradients of $a_0$, $a_2$ and $a_1$ are in falling order. If
    one step adds $\Delta$ to $\theta(s,a_1)$ and takes $x = \hat\pi(a_1|s)$ to $x'$, then
    $2x\Delta \le x' - x \le 0.7x\Delta$, and
    $$-28c_m\eta(1-\gamma)x^2 \le x' - x \le -\frac{c_m\gamma}{35}\eta(1-\gamma)^2 x^2.$$""",
    hypotheses={**_ORDERED, "(122)": lambda M, pi, s: M.evaluate(pi).A[s][a2] >= 0},
    foil=Foil("1.6 for 0.7", C=R("1.6")),
    edges=[at_start(3)],
    uses=("pg.eq129", "pg.lemma16"),
    **_ON_POLICIES,
)
def eq130(M: HardMDP, eta: Real, pi: Table, s: int, C: Number = Fraction("0.7")) -> Conclusions:
    old, new = (i.theta for i in one_step(M, eta, logits_of(pi)))
    g, x = gradient(M, M.evaluate(pi))[s], rescaled(old, s, a1)
    change, unit = rescaled(new, s, a1) - x, M.c_m * eta * (1 - M.gamma) * x**2
    yield "order", chain(g[a1], g[a2], g[a0])
    yield "by Lemma 16", chain(2 * x * eta * g[a1], change, C * x * eta * g[a1])
    yield "(130)", chain(-28 * unit, change, -unit * M.gamma * (1 - M.gamma) / 35)
    yield "the constant", C / 24 >= R(1, 35)
