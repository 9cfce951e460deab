"""The notation of the proof of Lemma 7, what the earlier lemmas give it, and the time t_ref."""

from verify.papers.pg.theory import *

from ..instances import binds
from ..instances.stages import FADING, OVERTAKING, POLICIES_UNDER_28
from ..lemma02_visitation_lower import lemma2
from ..lemma05_initial_stage import lemma5
from ..lemma06_intermediate_stage import lemma6
from ..lemma08_q_functions import lemma8_i, lemma8_ii
from ..lemma18_total_wait import lemma18_repaired
from ..lemma19_crossing_order import lemma19

RANGES = [R("0.96") < gamma, gamma < 1, 0 < c_p, c_p < R(1, 2016)]
"""The part of (28) that ``calculus`` is given."""
ADDED = beyond_3({"c_h ≤ 1/20": c_h <= R(1, 20), "(35a)": eq35a(s), "(143′)": eq143_with_margin()})
IN_FORCE = (
    "For s > 3 the line rests on Lemma 6 and (195), and so has the hypotheses of the"
    " repaired lemma."
)
c = c_p / 16128 * (1 - gamma)
"""c_ref (1 − γ), the share of π(a₀|s) that π(a₁|s) has reached at t_ref."""


@define("X_{#1}", s, opaque=True)
def X(s: Any) -> Any:
    return c_m * gamma / 35 * eta * (1 - gamma) ** 2 * T(s - 2)


@define("y^{(#1)}(#2, #3)", t, s, a)
def y(t: Any, s: Any, a: Any) -> Any:
    return exp(-theta(t, s, a))


@define("h^{(#1)}(#2)", t, s, opaque=True)
def h(t: Any, s: Any) -> Any:
    """One step takes about hA from y, whatever the action's probability is."""
    return kappa(t, s) / Z(t, s)


@POLICY_8.theorem(
    "pg.eq175",
    step_of="pg.lemma7",
    title="The reference time comes no later than the crossing",
    reading="The paper asks for c_ref ≤ 1/3, and we take the largest. Of (28) the line needs only"
    " the hypotheses of Lemma 8.",
    given=POLICIES_UNDER_28,
    foil=Foil("c_ref = 100", c_ref=100),
)
def eq175(c_ref: Real = R(1, 3)) -> Stating:
    caught_up = c_ref * (1 - gamma) * pi(ANY, s, a0) < pi(ANY, s, a1)
    yield "(175)", forall(s, between(3, s, H), V(ANY, s) >= tau(s), caught_up)
    p = yield proof
    p.have("(175)", lemma8_ii, policy["sums"], policy["signs"](a=[a0, a1, a2]))


STEP = PRIMARY.narrowed(step_of="pg.lemma7")


@STEP.theorem(
    "pg.eq176",
    title="At the handover, θ(s,a₁) is still low",
    foil=Foil("0.55 for 1/2", share=R("0.55")),
    method=TIMES,
)
def eq176(share: Real = R(1, 2)) -> Stating:
    yield beyond_3({"(35a)": eq35a(s), "(35b)": eq143()})
    yield "(176)", theta(handover(s), s, a1) <= -share * log(1 + X(s))
    p = yield proof
    p.know(crossing)
    p.qed(lemma6, lemma5["(33)"](t=T(s - 2)), X(s))
    p.defined(p.have(X(s) >= 0, X(s)))


@STEP.step(
    "pg.lemma7.step1",
    title="The lead of a₂ over a₀ at the first primary state",
    lead="At $s = 3$, (195) holds on all of (28).",
    over=PRINTED,
)
def eq195_at_3(gamma: Real) -> Stating:
    yield gamma * (gamma**3 - R(1, 4) - gamma * ranges.tau(gamma, 1)) >= R(1, 8)


@STEP.step(
    "pg.lemma7.step10",
    title="At s = 3, (37) makes the MDP large enough for (31b)",
    lead="By (100), $X$ is at most the first left side times $(1-\\gamma)^2|\\mathcal S|$.",
    reading="This step is not in the paper.",
    over=PRINTED,
)
def large_enough(gamma: Real, c_p: Real, c_m: Real, c_b1: Real) -> Stating:
    yield "X", 15 * gamma * c_b1 / 35 <= c_m
    yield "(37)", (6300 * exp(1) / (c_p * (1 - gamma))) ** 4 >= 320


x, z, k = map(real, "xzk")
k, top, q, lead, lowest = map(real, ("k", "top", "q", "lead", "floor"))


@lemma
def cleared() -> Stating:
    yield assume(k > 0, x >= z / k)
    yield k * x >= z


EQ37 = assume("(37)", eq37(s))
LATE = STEP.narrowed(EQ37)
"""The hypotheses of Lemma 7."""


@LATE.lemma
def large_X() -> Stating:
    """(37), in terms of X."""
    yield "(37)", X(s) >= (6300 * exp(1) / p_) ** 4
    yield "X", [X(s) >= 320, T(s - 2) > 0]
    p = yield proof
    rate = c_m * gamma / 35 * eta * (1 - gamma) ** 2
    positive = p.have(rate > 0)
    least = p.use(cleared(x=T(s - 2), z=(6300 * exp(1) / p_) ** 4, k=rate), positive, p["(37)"])
    least = p.have("(37)", least, X(s))
    large = p.have(X(s) >= 320, least, p.use(large_enough, depth["buffers"]))
    p.have("X", large, X(s), positive)


@STEP.lemma
def reference_comes() -> Stating:
    """The time t_ref is an integer."""
    yield has_value(t_ref(s))
    p = yield proof
    p.have(reached(t_ref(s)), caught_up, witness=T(s))


@STEP.lemma
def caught_up() -> Stating:
    """By the crossing, a₁ is no longer negligible beside a₀."""
    yield [0 <= handover(s), handover(s) <= T(s), c * pi(T(s), s, a0) <= pi(T(s), s, a1)]
    p = yield proof
    order = p.have([0 <= handover(s), handover(s) <= T(s)], crossing["handover"], lemma19["(164a)"])
    likely = (1 - gamma) / 3 * pi(T(s), s, a0) < pi(T(s), s, a1)
    p.qed(order, p.have(likely, eq175(t=T(s)), crossing["T"]))


MENDED = LATE.narrowed(ADDED, facts=[reference_comes])
"""The hypotheses of its repair."""


@MENDED.lemma
def lead_of_a2() -> Stating:
    """(195), from the handover on."""
    yield forall(t, t >= handover(s), Q(t, s, a2) - Q(t, s, a0) >= p_ / 8)
    p = yield proof
    optimum = gamma ** (2 * (s - 2) + 1)
    margin = gamma * (optimum - R(1, 4) - gamma * tau(s - 2)) >= R(1, 8)
    ready = [finish_bar(s - 2) <= handover(s), margin]
    with p.show(implies(s == 3, ready)) as first:
        p.have(ready[0], lemma18_repaired["(144c) at s = 3"])
        p.have(margin, p.use(eq195_at_3))
    with p.show(implies(s > 3, ready)) as later:
        short = p.have(s <= R(1, 20) / (1 - gamma), c_h, p["c_h ≤ 1/20, if s > 3"])
        p.have(
            ready[0],
            lemma18_repaired["(144c)"],
            p.have(D > 0, D),
            [p[f"{x}, if s > 3"] for x in ("c_h ≤ 1/20", "(35a)", "(143′)")],
        )
        p.have(margin, p.use(eq195_repaired, short))
    both = p.have(ready, first, later)
    with p.show(""):
        gate = V(t, bar(s - 2))
        high = p.have(gate >= optimum - R(1, 4), both, crossing["finish_bar"](s=s - 2))
        lead = p.have(gamma * (gate - gamma * tau(s - 2)) >= R(1, 8), high, both)
        p.qed(lead, bellman["primary"])


@MENDED.lemma
def at_handover() -> Stating:
    """Lemmas 5 and 6."""
    t0 = handover(s)
    yield "(36)", [theta(t0, s, a1) <= theta(T(s - 2), s, a1), theta(t0, s, a2) >= 0]
    yield "(176)", theta(t0, s, a1) <= -log(1 + X(s)) / 2
    p = yield proof
    p.know(crossing, large_X["X"])
    eq35 = [p.have(D > 0, D), p["(35a), if s > 3"], p["(143′), if s > 3"]]
    p.have("(36)", p.use(lemma6, eq35))
    p.have("(176)", p.use(eq176, eq35))


@STEP.narrowed(facts=[reference_comes]).lemma
def reference() -> Stating:
    """The time t_ref comes, and no later than the crossing."""
    yield "range", [reached(t_ref(s)), 0 <= handover(s), between(handover(s), t_ref(s), T(s))]
    yield "(38a)", theta(t_ref(s), s, a0) <= theta(t_ref(s), s, a1) - log(c)
    before = [pi(t, s, a1) <= c, y(t, s, a0) <= c * y(t, s, a1)]
    yield "before", forall(t, handover(s) <= t, t < t_ref(s), before)
    p = yield proof
    when, least = t_ref(s), p.meaning(t_ref(s))
    finite = p.have(reached(when), caught_up, witness=T(s))
    p.have("range", finite, caught_up, least(t=T(s)))
    met = p.have(c * pi(when, s, a0) <= pi(when, s, a1), caught_up, least(t=T(s)))
    gap = theta(when, s, a1) - theta(when, s, a0)
    ratio = p.have(c <= exp(gap), met, odds(t=when, a=a1, b=a0))
    p.have(
        "(38a)",
        ratio,
        p.calculus(exp(log(c)) == c, c_p > 0, gamma < 1),
        exp_increases(x=log(c), y=gap),
    )
    with p.show("before"):
        rare = p.have(pi(t, s, a1) < c * pi(t, s, a0), least, caught_up)
        gap = theta(t, s, a1) - theta(t, s, a0)
        ratio = p.have(exp(gap) < c, rare, odds(a=a1, b=a0))
        p.have(pi(t, s, a1) <= c, rare)
        p.have(y(t, s, a0) <= c * y(t, s, a1), p.calculus(y(t, s, a0) == exp(gap) * y(t, s, a1)))


@STEP.lemma
def ordered() -> Stating:
    yield between(0, T(s - 2), T(s))
    p = yield proof
    p.know(crossing)
    p.qed(lemma19(s=[s, s - 1]))


g0, g1, g2 = (gradient(ANY, s, action) for action in ACTIONS)
x0, x1, x2 = (pi(ANY, s, action) for action in ACTIONS)
Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)


@define(r"\hat\pi(#3 \mid #2)", ANY, s, a, opaque=True)
def _rescaled(policy: Any, s: Any, a: Any) -> Any:
    return pi(policy, s, a) / maximum(*(pi(policy, s, action) for action in ACTIONS))


def hat(action: Any, policy: Any = ANY) -> Any:
    """The rescaled policy (119), without θ."""
    return _rescaled(policy, s, action)


DEEP = PRINTED | {
    "X": reals(ge=lambda gamma, c_p: (6300 * exp(1) / (c_p * (1 - gamma))) ** 4),
    "phi": reals(le=lambda X: -log(1 + X) / 2, tex=r"\varphi"),
}
"""(28), with X = c_m γ η (1−γ)² t_{s−2}(τ_{s−2})/35 as in (37) and φ = θ(s,a₁) as in (176)."""


@STEP.step(
    "pg.eq195",
    title="The lead of a₂ over a₀",
    lead="After (144c), $Q(s,a_2) - Q(s,a_0)$ is at least $p$ times the left side.",
    over=PRINTED,
    reading="(195) is printed for s < H, and is needed at s = H too. Its proviso has τ_s for"
    " τ_{s−2}. The witness has s < H, with H = 6, and fails in either form.",
    erratum=Erratum(
        {"gamma": Fraction(97, 100), "s": 5},
        "The step is made on a proviso that (28) does not imply.",
        "The step holds under (28′), where c_h ≤ 1/20, and at s = 3 under (28). On the rest of (28)"
        " we know of no counterexample to Lemma 7 itself.",
        cause=DEPTH,
    ),
)
def eq195(gamma: Real, s: Real) -> Stating:
    yield (
        "(195)",
        gamma * (gamma ** (2 * s - 3) - R(1, 4) - gamma * ranges.tau(gamma, s - 2)) >= R(1, 8),
    )


eq195_repaired = eq195.repaired(over=TIGHTENED)
A0, A1, A2 = (A(ANY, s, action) for action in ACTIONS)
weight, unit = d(ANY, s) / (1 - gamma), c_m * (1 - gamma)
rate = c_p * c_m * (1 - gamma) ** 2


@lemma
def damped() -> Stating:
    yield assume(between(0, k, top), q >= 0, lowest >= 0, lead >= -lowest)
    yield k * q * lead >= -top * q * lowest


FINAL_STAGE = POLICY_28.narrowed(
    assume({"3 ≤ s ≤ H": between(3, s, H)}),
    assume(
        {
            "π > 0": [x0 > 0, x1 > 0, x2 > 0],
            "the handover has come": V(ANY, bar(s - 1)) >= tau(s),
            "V(s) < τ_s": V(ANY, s) < tau(s),
            "(195)": Q2 - Q0 >= p_ / 8,
            "(30a)": d(ANY, s) <= 14 * c_m * (1 - gamma) ** 2,
        }
    ),
    step_of="pg.lemma7",
    bind=binds.policy_and_step_size,
)
"""What the paper knows of a single iterate after the handover, as hypotheses on any policy."""


@FINAL_STAGE.lemma
def in_force() -> Stating:
    yield "weight", between(gamma * unit, weight, 14 * unit)
    yield "Q", [between(0, x, 1) for x in (Q0, Q1, Q2)]
    yield "π̂", [x <= hat(a) for x, a in zip((x0, x1, x2), ACTIONS)]
    yield "π", x0 + x1 + x2 == 1
    p = yield proof
    p.have("weight", lemma2["(29a)"], p["(30a)"])
    low = p.have(gamma ** R(3, 2) * tau(s - 1) > 0)
    p.have("Q", low, lemma8_i, at_most_one["Q"](a=ACTIONS), p["(195)"], p["the handover has come"])
    p.have("π̂", p.have("π", policy["sums"]), [hat(a) for a in ACTIONS])


STAGE_I = FINAL_STAGE.narrowed(
    assume({"t < t_ref": x1 < c * x0, "t < t_tran": x2 < x0}), given=OVERTAKING
)
STAGE_II = FINAL_STAGE.narrowed(assume({"t < t_ref": x1 < c * x0, "(202)": x2 >= x0}), given=FADING)
