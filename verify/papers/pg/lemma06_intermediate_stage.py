"""Lemma 6: until a₁ looks good at s, θ(s,a₁) does not rise and θ(s,a₂) stays non-negative."""

from verify.papers.pg.theory import *

from .instances.stages import POLICIES_UNDER_28
from .lemma04_first_crossings.buffers import in_line
from .lemma05_initial_stage import lemma5
from .lemma08_q_functions import adjoint_value, lemma8_i
from .lemma10_nonnegative_values import nonnegative
from .lemma17_finishing_time.phases import Q0, Q1, Q2, eq150_repaired
from .lemma19_crossing_order import lemma19
from .ranges import LONG_CHAIN


@PRIMARY.theorem(
    "pg.lemma6",
    title="The optimal action stays rare until it looks good",
    lapses=Lapse(
        "The proof invokes (144c), which at s = 3 rests on (31b) and its bound on |S|.",
        "Order the two ends of the stage by (27), (102) and (164b), in place of (144c). That"
        " needs no bound on |S|, nor (35), nor (28′).",
        cause=LEAST_SIZE,
    ),
    foil=stronger(
        "θ(s,a₁) falls by at least 1.4·10⁻⁶",
        RUN,
        lambda: theta(handover(s), s, a1) <= theta(T(s - 2), s, a1) - R("1.4e-6"),
    ),
    equations=("35a", "35b", "36"),
    method=f"{SAMPLED} The fall of θ(s,a₁) is often far below the error of θ itself, so the sign of"
    " each sampled step is checked, and the two ends are compared where the estimates part them.",
)
def lemma6() -> Stating:
    yield beyond_3({"(35a)": eq35a(s), "(35b)": EQ143})
    yield "(36), θ(s,a₁)", theta(handover(s), s, a1) <= theta(T(s - 2), s, a1)
    yield "(36), θ(s,a₂)", theta(handover(s), s, a2) >= 0
    p = yield proof
    start, end = T(s - 2), handover(s)
    p.know(begun := p.have(start >= 0, crossing["T"](s=s - 2)))
    kept = [theta(t, s, a1) <= theta(start, s, a1), theta(t, s, a2) >= 0]
    with p.induction(forall(t, between(start, t, end), kept), lemma5["(34)"](t=start)) as stage:
        values = crossing["T"](s=s - 2), crossing["handover"], nonnegative(s=bar(s - 2))
        falls = p.have(gradient(t, s, a1) <= 0, begun, values, eq145["(146)"])
        rises = p.have(gradient(t, s, a2) >= 0, begun, values, eq147["(147)"])
        p.qed(stage.hypothesis, begun, falls, rises, update(a=[a1, a2]))
    p.qed(p.have(start <= end, in_line(s=s - 2, k=s - 1), lemma19["(164b)"]), stage(t=end))


EARLY = [V(ANY, bar(s - 1)) < tau(s), V(ANY, bar(s - 2)) >= 0]
STEP = POLICY_8.narrowed(step_of="pg.lemma6", given=POLICIES_UNDER_28, over=PRINTED)


@STEP.theorem(
    "pg.eq145",
    title="Before the handover, a₁ is the worst action",
    reading="Our copy has “t ≤ t_{s−1}(τ_s) ≤ t_{s−1}(τ_{s−1})”, the reverse of (164b). We take the"
    " range that the proof goes on to use: t before the adjoint state of s − 1 reaches τ_s.",
    foil=stronger(
        "γ^(1/2) τ_s for γτ_s",
        POLICY,
        lambda: forall(s, between(3, s, H), EARLY, high <= minimum(Q0, Q2)),
    ),
    equations=("146",),
)
def eq145() -> Stating:
    worst = [Q1 <= gamma * tau(s), gamma * tau(s) <= minimum(Q0, Q2)]
    yield "(145)", forall(s, between(3, s, H), implies(EARLY, worst))
    yield "(146)", forall(s, between(3, s, H), implies(EARLY, gradient(ANY, s, a1) <= 0))
    p = yield proof
    behind = p.have("(145)", lemma8_i, p.calculus(gamma * tau(s) <= r(s), UNIT), thresholds["r"])
    p.have("(146)", behind, averaged["above"](top=Q1), gradient_sign(a=a1))


@STEP.theorem(
    "pg.eq147",
    title="In the intermediate stage, a₂ is the best action",
    foil=Foil("V(s−2) ≥ 0.9 τ_{s−2} is enough", share=R("0.9")),
)
def eq147(share: Real | int = 1) -> Stating:
    stage = [V(ANY, s - 2) >= share * tau(s - 2), V(ANY, bar(s - 1)) < tau(s)]
    strictly = [V(ANY, s - 2) > tau(s - 2), pi(ANY, bar(s - 2), a1) > 0]
    yield "a₂ leads a₀", forall(s, between(3, s, H), implies(strictly, Q2 > Q0))
    yield "(147)", forall(s, between(3, s, H), implies(stage, gradient(ANY, s, a2) >= 0))
    p = yield proof
    p.know(signs, thresholds["range"])
    p.have("a₂ leads a₀", adjoint_value(s=s - 2), eq150_repaired)
    with p.show("(147)"):
        ahead = p.have([Q2 >= Q0, V(ANY, bar(s - 2)) >= 0], eq150_repaired)
        p.qed(ahead, eq145["(145)"], averaged["below"](top=Q2), gradient_sign(a=a2))


@STEP.step(
    "pg.lemma6.step1",
    title="The intermediate stage runs forward",
    erratum=Erratum(
        LONG_CHAIN,
        "At the top of a long chain the two levels are in the opposite order.",
        "Harmless: (164b) and (27) order the two times directly. The step holds under (28′).",
        cause=DEPTH,
    ),
)
def forward(gamma: Real, s: Real) -> Stating:
    """The proof orders the two ends of the stage by comparing two levels."""
    yield gamma ** (2 * s - 3) - R(1, 4) >= gamma * ranges.tau(gamma, s - 2)


forward_repaired = forward.repaired(over=TIGHTENED)
