"""Appendix F.1: the time t_ref, and what the earlier lemmas give the proof of Lemma 7."""

from verify.papers.pg.theory import *

from ..instances.stages import POLICIES_UNDER_28
from ..lemma05_initial_stage import PACE, lemma5
from ..lemma06_intermediate_stage import lemma6
from ..lemma08_q_functions import lemma8_ii
from ..lemma17_finishing_time.any_lead import slow_rate
from ..lemma18_total_wait import lemma18_repaired
from ..lemma19_crossing_order import lemma19

RANGES = [R("0.96") < gamma, gamma < 1, 0 < c_p, c_p < R(1, 2016)]
"""The part of (28) that ``calculus`` is given."""
EQ37 = assume("(37)", eq37(s))
ADDED = beyond_3({"c_h ≤ 1/20": c_h <= R(1, 20), "(35a)": eq35a(s), "(143′)": EQ143_WITH_MARGIN})
IN_FORCE = "For s > 3 it rests on Lemma 6 and (195), and so has the repaired lemma's hypotheses."
DEEP = PRINTED | {
    "X": reals(ge=lambda gamma, c_p: (6300 * exp(1) / (c_p * (1 - gamma))) ** 4),
    "phi": reals(le=lambda X: -log(1 + X) / 2, tex=r"\varphi"),
}
"""(28), with X = c_m γ η (1−γ)² t_{s−2}(τ_{s−2})/35 as in (37) and φ = θ(s,a₁) as in (176)."""
c = c_p / 16128 * (1 - gamma)
"""c_ref (1 − γ), the share of π(a₀|s) that π(a₁|s) has reached at t_ref."""
t0, ref = handover(s), t_ref(s)


@define("X_{#1}", s, opaque=True)
def X(s: Any) -> Any:
    return PACE * T(s - 2)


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


STEP = PRIMARY.narrowed(facts=[slow_rate["w"], slow_rate["D"]], step_of="pg.lemma7", over=DEEP)


@STEP.lemma
def reference() -> Stating:
    """The time t_ref comes, and no later than the crossing."""
    yield "exists", has_value(ref)
    yield "range", [reached(ref), 0 <= t0, between(t0, ref, T(s))]
    yield "(38a)", theta(ref, s, a0) <= theta(ref, s, a1) - log(c)
    yield "before", forall(t, t0 <= t, t < ref, pi(t, s, a1) < c * pi(t, s, a0))
    p = yield proof
    order = p.have(between(0, t0, T(s)), crossing["handover"], lemma19["(164a)"])
    caught_up = p.have(c * pi(T(s), s, a0) <= pi(T(s), s, a1), eq175(t=T(s)), crossing["T"])
    finite, least = p.have(reached(ref), order, caught_up, witness=T(s)), p.meaning(ref)
    p.defined(p.have("exists", finite))
    p.have("range", finite, order, caught_up, least(t=T(s)))
    p.have("before", order, least)
    gap = theta(ref, s, a1) - theta(ref, s, a0)
    ratio = p.have(c <= exp(gap), order, caught_up, least(t=T(s)), odds(t=ref, a=a1, b=a0))
    p.have("(38a)", ratio, p.calculus(exp(log(c)) == c, RANGES), exp_increases(x=log(c), y=gap))


@STEP.theorem(
    "pg.eq176",
    title="At the handover, θ(s,a₁) is still low",
    foil=Foil("0.55 for 1/2", share=R("0.55")),
    method=TIMES,
)
def eq176(share: Real = R(1, 2)) -> Stating:
    yield beyond_3({"(35a)": eq35a(s), "(35b)": EQ143})
    yield "(176)", theta(handover(s), s, a1) <= -share * log(1 + X(s))
    p = yield proof
    p.know(crossing)
    p.qed(lemma6, lemma5["(33)"](t=T(s - 2)), X(s))
    p.defined(p.have(X(s) >= 0, X(s)))


@STEP.step(
    "pg.lemma7.step10",
    title="At s = 3, (37) makes the MDP large enough for (31b)",
    reading="This step is not in the paper.",
)
def large_enough(gamma: Real, c_p: Real, c_m: Real, c_b1: Real) -> Stating:
    r"""By (100), $X$ is at most the first left side times $(1-\gamma)^2|\mathcal S|$."""
    yield "X", 15 * gamma * c_b1 / 35 <= c_m
    yield "(37)", (6300 * exp(1) / (c_p * (1 - gamma))) ** 4 >= 320


LATE = STEP.narrowed(EQ37)
"""The hypotheses of Lemma 7."""
MENDED = LATE.narrowed(ADDED, facts=[reference["exists"]])
"""The hypotheses of its repair."""


@LATE.lemma
def large_X() -> Stating:
    """(37), in terms of X."""
    yield "(37)", X(s) >= (6300 * exp(1) / p_) ** 4
    yield "X", [X(s) >= 320, T(s - 2) > 0]
    p = yield proof
    p.know(p.have(PACE > 0), crossing["T"](s=s - 2, t=[]))
    p.have("X", p.have("(37)", p["(37)"], X(s)), p.use(large_enough, depth["buffers"]), X(s))


@STEP.step(
    "pg.eq195",
    title="The lead of a₂ over a₀",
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
    """After (144c), $Q(s,a_2) - Q(s,a_0)$ is at least $p$ times the left side."""
    lead = gamma ** (2 * s - 3) - R(1, 4) - gamma * ranges.tau(gamma, s - 2)
    yield "(195)", gamma * lead >= R(1, 8)


eq195_repaired = eq195.repaired(over=TIGHTENED)


@STEP.step("pg.lemma7.step1", title="The lead of a₂ over a₀ at the first primary state")
def eq195_at_3(gamma: Real) -> Stating:
    """At $s = 3$, (195) holds on all of (28)."""
    yield gamma * (gamma**3 - R(1, 4) - gamma * ranges.tau(gamma, 1)) >= R(1, 8)


@MENDED.lemma
def at_handover() -> Stating:
    """What Lemmas 5, 6 and 18 say of the handover, and of the time after it."""
    yield "(36)", [theta(t0, s, a1) <= theta(T(s - 2), s, a1), theta(t0, s, a2) >= 0]
    yield "(176)", theta(t0, s, a1) <= -log(1 + X(s)) / 2
    yield "(195)", forall(t, t >= t0, Q(t, s, a2) - Q(t, s, a0) >= p_ / 8)
    p = yield proof
    p.know(large_X["X"], times_come(s=s - 2))
    short = p.have(implies(s > 3, s <= R(1, 20) / (1 - gamma)), c_h, ADDED)
    ready = p.have(finish_bar(s - 2) <= t0, lemma18_repaired, ADDED)
    with p.show("(195)"):
        high = ready, crossing["finish_bar"](s=s - 2), eq195_at_3, eq195_repaired, short
        lead = p.have(gamma * (V(t, bar(s - 2)) - gamma * tau(s - 2)) >= R(1, 8), high)
        p.qed(lead, bellman["primary"])
    p.qed(p.use(lemma6, ADDED), p.use(eq176, ADDED))
