"""The proof of Lemma 7 up to t_tran: θ(s,a₂) overtakes θ(s,a₀) before θ(s,a₁) has gained 1/2.

On the runs of the pool a₂ has overtaken a₀ before this stage begins. Its steps are therefore
checked on policies and on scalars, where they are not empty.
"""

from verify.arithmetic import R, Real, equal, exp, log, sqrt
from verify.claims import Conclusions, Foil, Hypotheses, Lapse, claim, defines
from verify.claims.proving import reals, step
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.assumptions import ASSUMPTION_35, burial
from verify.papers.pg.causes import REFERENCE_CONSTANT
from verify.papers.pg.instances.stage_policies import (
    ANY_POLICY,
    FINAL_STAGE,
    FINAL_STAGE_TEXT,
    ON_M,
    OVERTAKING,
    Moment,
)
from verify.papers.pg.ranges import PRINTED, tau
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, TIMES, handover, states, trajectory
from verify.solvers.crossings.events import C_REF

UNCHECKED = (
    defines("174", "the case in which t_ref comes after the handover"),
    defines("178", "the times before t_ref, in terms of θ"),
    defines("179", "Stage I, in terms of θ"),
    defines("183", "a bound on the length of Stage I, assumed for the induction"),
    defines("189", "a supposition, to be contradicted"),
)

DEEP = PRINTED | {
    "X": reals(ge=lambda gamma, c_p: (6300 * exp(1) / (c_p * (1 - gamma))) ** 4),
    "phi": reals(le=lambda X: -log(1 + X) / 2, tex=r"\varphi"),
}
"""(28), with X = c_m γ η (1−γ)² t_{s−2}(τ_{s−2})/35 as in (37) and φ = θ(s,a₁) as in (176)."""

BEFORE_T_REF: Hypotheses = {"t < t_ref": lambda x: x.pi[a1] < C_REF * x.M.p * x.pi[a0]}
STAGE_I = {**FINAL_STAGE, **BEFORE_T_REF, "t < t_tran": lambda x: x.pi[a2] < x.pi[a0]}
STAGE_I_TEXT = r""" Suppose also that $\pi(a_2 \mid s) < \pi(a_0 \mid s)$ and
    $\pi(a_1 \mid s) < c_{\mathrm{ref}}(1-\gamma)\pi(a_0 \mid s)$, with
    $c_{\mathrm{ref}} = c_{\mathrm p}/16128$."""


@claim(
    "pg.eq175",
    step_of="pg.lemma7",
    title="The reference time comes no later than the crossing",
    statement=r"""Assume (28), and $c_{\mathrm{ref}} \le 1/3$. If $V(s) \ge \tau_s$ at a primary
    state, then $$c_{\mathrm{ref}}(1-\gamma)\pi(a_0 \mid s) < \pi(a_1 \mid s).$$""",
    given=ANY_POLICY,
    hypotheses=ON_M,
    foil=Foil("c_ref = 100", c_ref=100),
)
def eq175(M: HardMDP, pi: Table, c_ref: Real = R(1, 3)) -> Conclusions:
    V = M.evaluate(pi).V
    for s in range(3, M.H + 1):
        if V[s] >= M.tau[s]:
            yield "(175)", c_ref * (1 - M.gamma) * pi[s][a0] < pi[s][a1], f"s = {s}"


@claim(
    "pg.eq176",
    step_of="pg.lemma7",
    title="At the handover, θ(s,a₁) is still low",
    statement=r"""Assume (28), and (35) if $s > 3$. At $t = t_{\overline{s-1}}(\tau_s)$,
    $$\theta(s,a_1) \le -\tfrac12\log\Bigl(1 + \frac{c_{\mathrm m}\gamma}{35}\eta(1-\gamma)^2
    t_{s-2}(\tau_{s-2})\Bigr).$$""",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_35},
    foil=Foil("0.55 for 1/2", share=R("0.55")),
    method=TIMES,
    group=GROUP,
)
def eq176(M: HardMDP, eta: Real, s: int, share: Real = R(1, 2)) -> Conclusions:
    x = trajectory(M, eta).at(handover(s))
    yield "(176)", x.theta[s][a1] <= -share * log(1 + burial(M, eta, s))


@step(
    "pg.eq196",
    step_of="pg.lemma7",
    title="The advantage of a₂ in Stage I",
    lead=r"The last link of (196), for any $c_{\mathrm{ref}}$ that (214) allows.",
    over=PRINTED | {"c_ref": reals(gt=0, le=lambda c_p: c_p / 16128, tex=r"c_{\mathrm{ref}}")},
    lapses=(
        Lapse(
            "The reason given for (196) is c_ref ≤ c_p/2, where the link needs c_ref ≤ c_p/48.",
            "The value that the proof goes on to take is far below both.",
            cause=REFERENCE_CONSTANT,
        ),
    ),
)
def eq196(gamma: Real, c_p: Real, c_ref: Real) -> Conclusions:
    yield "(196)", c_p * (1 - gamma) / 24 - c_ref * (1 - gamma) >= c_p * (1 - gamma) / 48


eq196_repaired = eq196.repaired(
    title="The condition on c_ref that (196) needs",
    lead="The last link of (196).",
    over=PRINTED | {"c_ref": reals(gt=0, le=lambda c_p: c_p / 48, tex=r"c_{\mathrm{ref}}")},
)


@claim(
    "pg.eq198",
    step_of="pg.lemma7",
    title="After the handover, θ(s,a₁) hardly falls",
    statement=FINAL_STAGE_TEXT
    + r""" Then $$\frac{\partial V(\mu)}{\partial\theta(s,a_1)}
    \ge -7c_{\mathrm m}(1-\gamma)^2\,\widehat\pi(a_1 \mid s).$$""",
    given=OVERTAKING,
    hypotheses=FINAL_STAGE,
    foil=Foil("1/20 for 7", C=R(1, 20)),
)
def eq198(x: Moment, C: Real | int = 7) -> Conclusions:
    gamma, c_m = x.M.gamma, x.M.c_m
    behind = x.M.tau[x.s] * sqrt(gamma) * (1 - gamma) / (1 + sqrt(gamma))
    yield "the advantage", x.Q[a1] - x.V >= -behind
    yield "(198)", x.gradient[a1] >= -14 * c_m * (1 - gamma) * x.pi[a1] * behind
    yield "(198), in π̂", x.gradient[a1] >= -C * c_m * (1 - gamma) ** 2 * x.pi_hat[a1]


@step(
    "pg.eq200",
    step_of="pg.lemma7",
    title="In Stage I, a₁ is much rarer than a₂",
    lead="The last link of (200), with $X$ as in (37).",
    over=DEEP,
)
def eq200(gamma: Real, c_p: Real, X: Real) -> Conclusions:
    yield "(200)", exp(R(1, 2)) / sqrt(1 + X) <= gamma * c_p / 1050


@step(
    "pg.lemma7.step2",
    step_of="pg.lemma7",
    title="The constant of (190)",
    lead="Twice (197) and (201) add up to (190). This is where $\\gamma > 0.96$ is needed.",
    over=PRINTED,
)
def constant_190(gamma: Real) -> Conclusions:
    yield 2 * gamma / 144 - R(1, 150) >= R(1, 150)


@claim(
    "pg.eq190",
    step_of="pg.lemma7",
    title="In Stage I, π̂(a₂) grows quadratically",
    statement=FINAL_STAGE_TEXT
    + STAGE_I_TEXT
    + r""" If $\pi(a_1 \mid s) \le \gamma c_{\mathrm p}\pi(a_2 \mid s)/1050$, as in (200), then one
    step adds at least
    $$\frac{c_{\mathrm p}c_{\mathrm m}}{150}\eta(1-\gamma)^2\,\widehat\pi(a_2 \mid s)^2$$ to
    $\widehat\pi(a_2 \mid s)$.""",
    given=OVERTAKING,
    hypotheses={**STAGE_I, "(200)": lambda x: x.pi[a1] <= x.M.gamma * x.M.c_p / 1050 * x.pi[a2]},
    foil=Foil("6 for 150 in (190)", C=6),
    equations=("180", "194", "199", "201"),
)
def eq190(x: Moment, C: int = 150) -> Conclusions:
    rate, y = x.M.c_p * x.M.c_m * (1 - x.M.gamma) ** 2, x.pi_hat[a2]
    yield "(180)", x.pi[a0] > R(1, 3)
    yield "(194)", x.change(a2, a0) >= y * x.eta * (2 * x.gradient[a2] + x.gradient[a1])
    yield "(199)", equal(x.pi_hat[a1], y * x.pi[a1] / x.pi[a2])
    yield "(201)", x.gradient[a1] >= -rate / 150 * y
    yield "(190)", x.change(a2, a0) >= x.eta * rate / C * y**2


@step(
    "pg.eq191",
    step_of="pg.lemma7",
    title="The length of Stage I",
    lead="The bound of Lemma 11 (iii), where $y$ is the first $\\widehat\\pi(a_2 \\mid s)$.",
    over=PRINTED | {"y": reals(gt=0, le=1)},
)
def eq191(gamma: Real, c_p: Real, c_m: Real, eta: Real, y: Real) -> Conclusions:
    rate = c_p * c_m * eta * (1 - gamma) ** 2
    yield "(191)", (1 + rate / 150) / (rate / 150 * y) <= 225 / (rate * y)


@step(
    "pg.eq185",
    step_of="pg.lemma7",
    title="In Stage I, π(a₁) is at most exp(3θ₁/2)",
    lead="The three parameters sum to zero, and $\\theta_2 \\le \\theta_0$.",
    over={"theta_1": reals(), "theta_2": reals(le=lambda theta_1: -theta_1 / 2)},
    equations=("181",),
)
def eq185(theta_1: Real, theta_2: Real) -> Conclusions:
    theta_0 = -theta_1 - theta_2
    yield "(181)", equal(theta_2 - theta_0, 2 * theta_2 + theta_1)
    yield "(181)", equal(theta_1 - theta_0, 2 * theta_1 + theta_2)
    yield "(185), in the exponent", 2 * theta_1 + theta_2 <= 3 * theta_1 / 2


@step(
    "pg.eq192",
    step_of="pg.lemma7",
    title="a₂ overtakes a₀ before the reference time",
    lead="If $t_{\\mathrm{ref}}$ came first, the left side would bound $\\theta(s,a_0)$ there.",
    over=DEEP,
)
def eq192(gamma: Real, c_p: Real, phi: Real) -> Conclusions:
    yield phi + R(1, 2) - log(c_p * (1 - gamma) / 16128) < 0


@step(
    "pg.lemma7.step1",
    step_of="pg.lemma7",
    title="The lead of a₂ over a₀ at the first primary state",
    lead="At $s = 3$, (195) holds on all of (28).",
    over=PRINTED,
)
def eq195_at_3(gamma: Real) -> Conclusions:
    yield gamma * (gamma**3 - R(1, 4) - gamma * tau(gamma, 1)) >= R(1, 8)


@step(
    "pg.lemma7.step10",
    step_of="pg.lemma7",
    title="At s = 3, (37) makes the MDP large enough for (31b)",
    lead="By (100), $X$ is at most the first left side times $(1-\\gamma)^2|\\mathcal S|$.",
    reading="This step is not in the paper.",
    over=PRINTED,
)
def large_enough(gamma: Real, c_p: Real, c_m: Real, c_b1: Real) -> Conclusions:
    yield "X", 15 * gamma * c_b1 / 35 <= c_m
    yield "(37)", (6300 * exp(1) / (c_p * (1 - gamma))) ** 4 >= 320
