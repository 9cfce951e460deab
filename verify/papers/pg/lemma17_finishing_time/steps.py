"""Appendix E.2: the printed proof of Lemma 17. Ours is in ``proof``.

First a₁ takes the lead, as its rescaled probability grows by c π̂² in each step; then the other
actions fade in the same way. The scalar margins that this needs are in ``errata``.
"""

from verify.arithmetic import R, Real, chain, maximum, sqrt
from verify.claims import Conclusions, Foil, Lapse, claim, omits
from verify.claims.proving import reals, step
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.instances.stage_policies import (
    ADJOINT_LEADING,
    ADJOINT_RISING,
    ANY_POLICY,
    LEADING,
    ON_M,
    RISING,
    UNDER_28,
    Moment,
)
from verify.papers.pg.ranges import PRINTED, assumption28, tau
from verify.papers.pg.runs import Level
from verify.solvers.policy_gradient import gradient

UNCHECKED = (
    omits("158", "It is Lemma 11 (ii), applied to the recursion that is checked with (157)."),
    omits("163", "It is Lemma 11 (ii), applied to (162)."),
)

EVERY_STATE = assumption28(least_s=1)


@claim(
    "pg.eq154",
    step_of="pg.lemma17",
    title="Above its threshold, a state moves towards a₁",
    statement=r"""Assume (28). If a policy with no zeros has $V(s) \ge \tau_s$ at a primary state,
    then $\pi(a_1 \mid s) \ge (1-\gamma)/2$ and, for $a = a_0$ and $a_2$,
    $$Q(s,a_1) > V(s) > Q(s,a) + (1 - \gamma^{1/2})\tau_s.$$ So the gradient is positive at
    $\theta(s,a_1)$, and negative at the other two.""",
    given=ANY_POLICY,
    hypotheses=ON_M,
    foil=Foil("π(a₁|s) ≥ 1/2", least=R(1, 2)),
    equations=("149", "152", "153"),
)
def eq154(M: HardMDP, pi: Table, least: Real | int = 0) -> Conclusions:
    e = M.evaluate(pi)
    for s in range(3, M.H + 1):
        if e.V[s] >= M.tau[s]:
            place, g = f"s = {s}", gradient(M, e)[s]
            rest = maximum(e.Q[s][a0], e.Q[s][a2])
            yield "(149)", pi[s][a1] >= maximum(least, (1 - M.gamma) / 2), place
            yield "(152)", e.V[s] - rest > M.tau[s] - sqrt(M.gamma) * M.tau[s], place
            yield "(153)", [e.Q[s][a1] > e.V[s], e.V[s] > rest], place
            yield "(154)", [g[a1] > 0, maximum(g[a0], g[a2]) < 0], place


def _rate(x: Moment) -> Real:
    """c_m γ (1−γ), the least that d/(1−γ) can be, by Lemma 2."""
    return x.M.c_m * x.M.gamma * (1 - x.M.gamma)


def _lead(x: Moment) -> Real:
    """The lower bound (151) on Q(s,a₁) − Q(s,a₂)."""
    gamma = x.M.gamma
    return gamma ** (2 * x.s) - gamma / 4 - sqrt(gamma) * x.M.tau[x.s]


_PRIMARY = {
    **UNDER_28,
    "the state below has finished": lambda x: x.reached(bar(x.s - 1), Level.HIGH_BAR),
    "V(s) ≥ τ_s": lambda x: x.reached(x.s, Level.TAU),
}
_PRIMARY_TEXT = r"""Assume (28), $V(\overline{s-1}) \ge \gamma^{2s-1} - \frac14$ and
    $V(s) \ge \tau_s$."""
_ADJOINT = {
    **UNDER_28,
    "V(s) ≥ γ^(2s) − 1/4": lambda x: x.reached(x.s, Level.HIGH),
    "(160)": lambda x: x.M.gamma * (Level.HIGH.of(x.M, x.s) - x.M.tau[x.s]) >= R(1, 8),
}
_ADJOINT_TEXT = r"Assume (28), (160) and $V(s) \ge \gamma^{2s} - \frac14$."


@claim(
    "pg.eq156",
    step_of="pg.lemma17",
    title="At a primary state, π̂(a₁) grows quadratically",
    statement=_PRIMARY_TEXT
    + r""" If (iii) holds and $a_1$ is not the likeliest action, then
    $$\frac{\partial V(\mu)}{\partial\theta(s,a_1)}
    \ge \frac{c_{\mathrm m}\gamma(1-\gamma)}{48}\,\widehat\pi(a_1 \mid s),$$ and one step adds at
    least $\eta\,\widehat\pi(a_1 \mid s)$ times the right side to $\widehat\pi(a_1 \mid s)$.""",
    given=RISING,
    hypotheses={
        **_PRIMARY,
        "(iii)": lambda x: _lead(x) / 2 >= R(1, 16),
        "a₁ is not the likeliest": lambda x: x.pi_hat[a1] < 1,
    },
    foil=Foil("12 for 48", C=12),
    equations=("148", "155"),
)
def eq156(x: Moment, C: int = 48) -> Conclusions:
    gamma, k = x.M.gamma, _rate(x)
    yield "(148)", x.Q[a1] >= gamma ** (2 * x.s) - gamma / 4
    yield "(155)", x.gradient[a1] >= k * x.pi[a1] * (x.Q[a1] - x.V)
    yield "the advantage", x.Q[a1] - x.V >= _lead(x) / 2
    yield "(156)", chain(k / C * x.pi_hat[a1], k / 16 * x.pi[a1], x.gradient[a1])
    yield "the recursion", x.change(a1, a0, a2) >= x.eta * k / C * x.pi_hat[a1] ** 2


@step(
    "pg.lemma17.step3",
    step_of="pg.lemma17",
    title="The time for a₁ to take the lead",
    lead="The bound of Lemma 11 (iii), at the probability that (149) guarantees.",
    over=PRINTED | {"x": reals(ge=lambda gamma: (1 - gamma) / 2, le=1)},
)
def time_to_lead(gamma: Real, c_m: Real, eta: Real, x: Real) -> Conclusions:
    c = c_m * eta * gamma * (1 - gamma) / 48
    yield chain((1 + c) / (c * x), 2 / (c * x), 240 / (c_m * eta * gamma * (1 - gamma) ** 2))


@claim(
    "pg.eq157",
    step_of="pg.lemma17",
    title="At a primary state, the other actions fade",
    statement=_PRIMARY_TEXT
    + r""" If the bound $-1/24$ holds, $Q(s,a_2) \ge Q(s,a_0)$ and $a_1$ is the likeliest action,
    then for $a = a_0$ and $a_2$, $$\frac{\partial V(\mu)}{\partial\theta(s,a)}
    \le -\frac{c_{\mathrm m}\gamma(1-\gamma)}{72}\,\widehat\pi(a \mid s),$$ and one step takes at
    least $0.01\,\eta c_{\mathrm m}\gamma(1-\gamma)\,\widehat\pi(a \mid s)^2$ from
    $\widehat\pi(a \mid s)$.""",
    given=LEADING,
    hypotheses={
        **_PRIMARY,
        "the bound −1/24": lambda x: -_lead(x) / 3 + x.M.gamma * x.M.p <= -R(1, 24),
        "(150)": lambda x: x.Q[a2] >= x.Q[a0],
        "a₁ is the likeliest": lambda x: x.pi[a1] >= maximum(x.pi[a0], x.pi[a2]),
    },
    foil=Foil("16 for 72", C=16),
    lapses=(
        Lapse(
            "The display before (157) has π(a₂|s) in its second line, where the first has π(a₀|s).",
            "Write π(a₀|s). The next line bounds either by 1.",
            severity="slip",
        ),
    ),
)
def eq157(x: Moment, C: int = 72) -> Conclusions:
    for a in (a0, a2):
        yield "the advantage", x.Q[a] - x.V <= -_lead(x) / 3 + x.M.gamma * x.M.p, f"a{a}"
        yield "(157)", x.gradient[a] <= -_rate(x) / C * x.pi_hat[a], f"a{a}"
        yield (
            "the recursion",
            x.change(a, a1) <= -x.eta * _rate(x) / 100 * x.pi_hat[a] ** 2,
            f"a{a}",
        )


@step(
    "pg.lemma17.step5",
    step_of="pg.lemma17",
    title="A primary state has finished",
    lead="The value of a state that plays $a_1$ with probability $1 - (1-\\gamma)/4$.",
    over=PRINTED,
)
def primary_value(gamma: Real, s: Real) -> Conclusions:
    yield (1 - (1 - gamma) / 4) * (gamma ** (2 * s) - gamma / 4) >= gamma ** (2 * s) - R(1, 4)


@step(
    "pg.eq161",
    step_of="pg.lemma17",
    title="An adjoint state at its threshold plays a₁ often enough",
    lead="The left side bounds $\\pi(a_1 \\mid \\bar s)$ once $V(\\bar s) \\ge \\tau_{s+1}$.",
    over=EVERY_STATE,
)
def eq161(gamma: Real, s: Real) -> Conclusions:
    yield "(161)", tau(gamma, s + 1) / gamma - tau(gamma, s) >= (1 - gamma) / 12
    yield "the first proviso", gamma ** R(2, 3) - gamma >= R("0.3") * (1 - gamma)
    yield "the second proviso", gamma ** (2 * s / 3) >= R("0.7")


@claim(
    "pg.eq159",
    step_of="pg.lemma17",
    title="At an adjoint state, π̂(a₁) grows quadratically",
    statement=_ADJOINT_TEXT
    + r""" If $a_0$ is the likelier action at $\bar s$, then
    $$\frac{\partial V(\mu)}{\partial\theta(\bar s,a_1)}
    \ge \frac{c_{\mathrm m}\gamma(1-\gamma)}{16}\,\pi(a_1 \mid \bar s),$$ and one step adds at least
    $\eta c_{\mathrm m}\gamma(1-\gamma)\,\widehat\pi(a_1 \mid \bar s)^2/48$ to
    $\widehat\pi(a_1 \mid \bar s)$.""",
    given=ADJOINT_RISING,
    hypotheses={**_ADJOINT, "a₀ is the likelier": lambda x: x.pi[a1] < x.pi[a0]},
    foil=Foil("6 for 16", C=6),
)
def eq159(x: Moment, C: int = 16) -> Conclusions:
    yield "(159)", x.gradient[a1] >= _rate(x) / C * x.pi[a1]
    yield "the recursion", x.change(a1, a0) >= x.eta * _rate(x) / 48 * x.pi_hat[a1] ** 2


@claim(
    "pg.eq162",
    step_of="pg.lemma17",
    title="At an adjoint state, a₀ fades",
    statement=_ADJOINT_TEXT
    + r""" If $a_1$ is the likelier action at $\bar s$, then one step takes at least
    $$\frac{\eta c_{\mathrm m}\gamma(1-\gamma)}{70}\,\widehat\pi(a_0 \mid \bar s)^2$$ from
    $\widehat\pi(a_0 \mid \bar s)$.""",
    given=ADJOINT_LEADING,
    hypotheses={**_ADJOINT, "a₁ is the likelier": lambda x: x.pi[a1] >= x.pi[a0]},
    foil=Foil("6 for 70", C=6),
)
def eq162(x: Moment, C: int = 70) -> Conclusions:
    yield "the gradient", x.gradient[a0] <= -_rate(x) / 48 * x.pi_hat[a0]
    yield "(162)", x.change(a0, a1) <= -x.eta * _rate(x) / C * x.pi_hat[a0] ** 2
