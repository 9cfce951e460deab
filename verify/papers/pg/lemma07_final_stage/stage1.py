"""Appendix F.2: θ(s,a₂) overtakes θ(s,a₀) before θ(s,a₁) has gained 1/2.

On the runs of the pool a₂ has overtaken a₀ before this stage begins. Its steps are therefore
checked on policies and on scalars, where they are not empty.
"""

from ..instances.runs import WITH_37
from ..instances.stages import OVERTAKING
from ..lemma02_visitation_lower import lemma2
from ..lemma08_q_functions import lemma8_i
from ..lemma17_finishing_time.phases import Q0, Q1, Q2, g0, g1, g2, x0, x1, x2
from .reference_time import *

A0, A1, A2 = (A(ANY, s, action) for action in ACTIONS)
weight, unit = d(ANY, s) / (1 - gamma), c_m * (1 - gamma)
rate, C_REF = c_p * c_m * (1 - gamma) ** 2, r"c_{\mathrm{ref}}"


@define(r"\hat\pi(#3 \mid #2)", ANY, s, a, opaque=True)
def hat(policy: Any, s: Any, a: Any) -> Any:
    """The rescaled policy (119), without θ."""
    return pi(policy, s, a) / maximum(*(pi(policy, s, action) for action in ACTIONS))


hat0, hat1, hat2 = (hat(ANY, s, action) for action in ACTIONS)
KNOWN = {
    "3 ≤ s ≤ H": between(3, s, H),
    "π > 0": [x0 > 0, x1 > 0, x2 > 0],
    "the handover has come": V(ANY, bar(s - 1)) >= tau(s),
    "V(s) < τ_s": V(ANY, s) < tau(s),
    "(195)": Q2 - Q0 >= p_ / 8,
    "(30a)": d(ANY, s) <= 14 * c_m * (1 - gamma) ** 2,
}
"""What the paper knows of a single iterate after the handover, as hypotheses on any policy."""
FINAL_STAGE = POLICY_28.narrowed(assume(KNOWN), step_of="pg.lemma7", given=OVERTAKING)
STAGE_I = FINAL_STAGE.narrowed(assume({"t < t_ref": x1 < c * x0, "t < t_tran": x2 < x0}))


@FINAL_STAGE.lemma
def in_force() -> Stating:
    """The ranges of the visitation, the Q-values and the rescaled policy, after the handover."""
    yield "weight", between(gamma * unit, weight, 14 * unit)
    yield "Q", [between(0, x, 1) for x in (Q0, Q1, Q2)]
    yield "π", [x0 + x1 + x2 == 1, x0 <= hat0, x1 <= hat1, x2 <= hat2]
    p = yield proof
    p.have("weight", lemma2["(29a)"], p["(30a)"])
    p.have("Q", lemma8_i, at_most_one["Q"](a=ACTIONS), p["(195)"], p["the handover has come"])
    p.have("π", policy["sums"], hat0, hat1, hat2)


@STEP.step(
    "pg.eq185",
    title="In Stage I, π(a₁) is at most exp(3θ₁/2)",
    over={"theta_1": reals(), "theta_2": reals(le=lambda theta_1: -theta_1 / 2)},
    equations=("181",),
)
def eq185(theta_1: Real, theta_2: Real) -> Stating:
    r"""The three parameters sum to zero, and $\theta_2 \le \theta_0$."""
    theta_0 = -theta_1 - theta_2
    yield "(181)", equal(theta_2 - theta_0, 2 * theta_2 + theta_1)
    yield "(181)", equal(theta_1 - theta_0, 2 * theta_1 + theta_2)
    yield "(185), in the exponent", 2 * theta_1 + theta_2 <= 3 * theta_1 / 2


def _eq187(gamma: Real, c_p: Real, phi: Real) -> tuple[Real, Real]:
    gain = 14 * 225 / (c_p * (1 - gamma) * exp(phi)) * exp(R(3, 2) * (phi + R(1, 2)))
    return gain, 3150 * exp(1) * exp(phi / 2) / (c_p * (1 - gamma))


@STEP.step(
    "pg.eq187",
    title="The gain of θ(s,a₁) in Stage I",
    erratum=Erratum(
        {"gamma": Fraction(99, 100), "c_p": Fraction(1, 2017), "X": 10**40, "phi": -50},
        "The factor is e^(3/4), not e, so the middle link is an inequality.",
        "Harmless: the inequality goes the right way.",
        cause=EQUALS_SIGN,
    ),
    equations=("184", "186"),
)
def eq187(gamma: Real, c_p: Real, phi: Real) -> Stating:
    r"""The length that (183) allows, $225e^{-\varphi}/(c_p c_m \eta (1-\gamma)^2)$, times the
    largest step, (184) with (186)."""
    gain, bound = _eq187(gamma, c_p, phi)
    yield "(187)", [equal(gain, bound), bound <= R(1, 2)]


@eq187.repaired
def eq187_repaired(gamma: Real, c_p: Real, phi: Real) -> Stating:
    yield "(187)", chain(*_eq187(gamma, c_p, phi), R(1, 2))


@STAGE_I.theorem(
    "pg.eq190",
    title="In Stage I, π̂(a₂) grows quadratically",
    foil=Foil("6 for 150 in (190)", C=6),
    equations=("180", "194", "199", "201"),
)
def eq190(C: int = 150) -> Stating:
    r"""The left side of (190) is what one step adds to $\hat\pi(a_2 \mid s)$."""
    yield assume("(200)", x1 <= gamma * c_p / 1050 * x2)
    change = hat2 * expm1(eta * (g2 - g0))
    yield "(190)", change >= eta * rate / C * hat2**2
    yield "(180)", x0 > R(1, 3)
    yield "(194)", change >= hat2 * eta * (2 * g2 + g1)
    yield "(199)", hat1 == hat2 * x1 / x2
    yield "(201)", g1 >= -rate / 150 * hat2
    p = yield proof
    p.know(in_force["π"])
    rare = p.have([x1 < x0, hat2 > 0], p["t < t_ref"], in_force["π"])
    p.have("(180)", rare, p["t < t_tran"], in_force["π"])
    less = p.have(hat1 <= c_p / 1050 * hat2, p.have("(199)", rare, hat1, hat2), p["(200)"], rare)
    slow = p.have("(201)", less, rare, eq198["(198), in π̂"])
    both = p.have(2 * g2 + g1 >= rate / 150 * hat2, slow, rare, eq197_repaired, p.use(constant_190))
    tangent = p.have("(194)", rare, exp_sign(x=eta * (g2 - g0)), gradients["sum"])
    linear = p.have(hat2 * eta * (2 * g2 + g1) >= eta * rate / 150 * hat2**2, both, rare)
    p.have("(190)", tangent, linear)


@STEP.step("pg.eq191", title="The length of Stage I", over={"y": reals(gt=0, le=1)})
def eq191(gamma: Real, c_p: Real, c_m: Real, eta: Real, y: Real) -> Stating:
    r"""The bound of Lemma 11 (iii), where $y$ is the first $\widehat\pi(a_2 \mid s)$."""
    rate = c_p * c_m * eta * (1 - gamma) ** 2
    yield "(191)", (1 + rate / 150) / (rate / 150 * y) <= 225 / (rate * y)


@STEP.step(
    "pg.eq196",
    title="The advantage of a₂ in Stage I",
    over={"c_ref": reals(gt=0, le=lambda c_p: c_p / 16128, tex=C_REF)},
    lapses=Lapse(
        "The reason given for (196) is c_ref ≤ c_p/2, where the link needs c_ref ≤ c_p/48.",
        "The value that the proof goes on to take is far below both.",
        cause=REFERENCE_CONSTANT,
    ),
)
def eq196(gamma: Real, c_p: Real, c_ref: Real) -> Stating:
    r"""The last link of (196), for any $c_{\mathrm{ref}}$ that (214) allows."""
    yield "(196)", c_p * (1 - gamma) / 24 - c_ref * (1 - gamma) >= c_p * (1 - gamma) / 48


eq196_repaired = eq196.repaired(
    title="The condition on c_ref that (196) needs",
    lead="The last link of (196).",
    over=PRINTED | {"c_ref": reals(gt=0, le=lambda c_p: c_p / 48, tex=C_REF)},
)


def _eq197(when: Any, rescaled: Any, C: int = 144) -> Any:
    return gradient(when, s, a2) >= c_p * c_m * gamma / C * (1 - gamma) ** 2 * rescaled


@LATE.theorem(
    "pg.eq197",
    title="θ(s,a₂) rises",
    reading="The paper asserts (197) for every t from the handover on, and repeats this after it.",
    erratum=Erratum(
        WITH_37,
        "The bound rests on (196), which holds only in Stage I. Once a₁ is likely enough, a₂ is"
        " worse than average and θ(s,a₂) falls.",
        "Harmless: the bound is used only in Stage I.",
        severity="slip",
    ),
)
def eq197() -> Stating:
    yield "(197)", forall(t, handover(s) <= t, t < T(s), _eq197(t, pi_hat(t, s, a2)))


@STAGE_I.theorem("pg.eq197.repaired", title=eq197.title, foil=Foil("12 for 144", C=12))
def eq197_repaired(C: int = 144) -> Stating:
    yield "(197)", _eq197(ANY, hat2, C)
    p = yield proof
    sizes = p.have([x1 <= c, x0 >= R(1, 3), x1 <= x0], p["t < t_ref"], in_force["π"])
    share = p.have([x2 >= hat2 / 3, hat2 > 0], hat2, sizes)
    lead = p.have(A2 >= p_ / 24 - c, advantages["a2"], sizes, in_force["Q"], p["(195)"])
    lead = p.have(A2 >= p_ / 48, lead, p.use(eq196_repaired(c_ref=c_p / 16128)), name="(196)")
    pull = weight * (x2 * A2) >= gamma * unit * (hat2 * p_ / 144)
    p.qed(p.have(pull, share, lead, in_force["weight"]), g2)


@FINAL_STAGE.theorem(
    "pg.eq198",
    title="After the handover, θ(s,a₁) hardly falls",
    foil=Foil("1/20 for 7", C=R(1, 20)),
)
def eq198(C: Real | int = 7) -> Stating:
    behind = tau(s) * sqrt(gamma) * (1 - gamma) / (1 + sqrt(gamma))
    yield "(198), in π̂", g1 >= -C * c_m * (1 - gamma) ** 2 * hat1
    yield "the advantage", A(ANY, s, a1) >= -behind
    yield "(198)", g1 >= -14 * c_m * (1 - gamma) * x1 * behind
    p = yield proof
    size = p.calculus(between(0, behind, (1 - gamma) / 2), UNIT, s >= 3)
    same = p.calculus(behind == high - gamma * tau(s), UNIT, s >= 3)
    values = lemma8_i, p["the handover has come"], advantages["a1"], policy["sums"]
    lead = p.have("the advantage", same, size, values)
    pull = p.have(weight * x1 * A1 >= -14 * unit * x1 * behind, lead, size, in_force["weight"])
    p.have("(198), in π̂", p.have("(198)", pull, g1), size, in_force["π"])


@STEP.step("pg.eq200", title="In Stage I, a₁ is much rarer than a₂")
def eq200(gamma: Real, c_p: Real, X: Real) -> Stating:
    """The last link of (200), with $X$ as in (37)."""
    yield "(200)", exp(R(1, 2)) / sqrt(1 + X) <= gamma * c_p / 1050


@STEP.step("pg.lemma7.step2", title="The constant of (190)")
def constant_190(gamma: Real) -> Stating:
    r"""Twice (197) and (201) add up to (190). This is where $\gamma > 0.96$ is needed."""
    yield 2 * gamma / 144 - R(1, 150) >= R(1, 150)
