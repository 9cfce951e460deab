"""The proof of Lemma 7 up to t_tran: θ(s,a₂) overtakes θ(s,a₀) before θ(s,a₁) has gained 1/2.

On the runs of the pool a₂ has overtaken a₀ before this stage begins. Its steps are therefore
checked on policies and on scalars, where they are not empty.
"""

from verify.arithmetic import R, Real, equal, exp, expm1, log, sqrt
from verify.claims import Conclusions, Foil, Lapse, defines
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume
from verify.papers.pg.causes import REFERENCE_CONSTANT
from verify.papers.pg.instances.stage_policies import OVERTAKING
from verify.papers.pg.lemma07_final_stage.stage_hypotheses import (
    FINAL_STAGE,
    ON_POLICIES,
    STAGE_I,
    g0,
    g1,
    g2,
    hat,
)
from verify.papers.pg.model.facts import x0, x1, x2
from verify.papers.pg.model.parameters import c_m, c_p, eta, gamma, tau
from verify.papers.pg.model.states import a1, a2, s
from verify.papers.pg.model.symbols import ANY, A
from verify.papers.pg.ranges import PRINTED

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


@theorem(
    "pg.eq198",
    title="After the handover, θ(s,a₁) hardly falls",
    given=OVERTAKING,
    foil=Foil("1/20 for 7", C=R(1, 20)),
    **ON_POLICIES,
)
def eq198(C: Real | int = 7) -> Stating:
    yield from FINAL_STAGE
    behind = tau(s) * sqrt(gamma) * (1 - gamma) / (1 + sqrt(gamma))
    yield "(198), in π̂", g1 >= -C * c_m * (1 - gamma) ** 2 * hat(a1)
    yield "the advantage", A(ANY, s, a1) >= -behind
    yield "(198)", g1 >= -14 * c_m * (1 - gamma) * x1 * behind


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


@theorem(
    "pg.eq190",
    title="In Stage I, π̂(a₂) grows quadratically",
    lead="The left side of (190) is what one step adds to $\\hat\\pi(a_2 \\mid s)$.",
    given=OVERTAKING,
    foil=Foil("6 for 150 in (190)", C=6),
    equations=("180", "194", "199", "201"),
    **ON_POLICIES,
)
def eq190(C: int = 150) -> Stating:
    yield from (*STAGE_I, assume("(200)", x1 <= gamma * c_p / 1050 * x2))
    rate, change = c_p * c_m * (1 - gamma) ** 2, hat(a2) * expm1(eta * (g2 - g0))
    yield "(190)", change >= eta * rate / C * hat(a2) ** 2
    yield "(180)", x0 > R(1, 3)
    yield "(194)", change >= hat(a2) * eta * (2 * g2 + g1)
    yield "(199)", hat(a1) == hat(a2) * x1 / x2
    yield "(201)", g1 >= -rate / 150 * hat(a2)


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
