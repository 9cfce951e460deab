"""Appendix E.1: the steps of the proof of Lemma 6."""

from verify.arithmetic import R, Real, minimum
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall, implies
from verify.papers.pg import ranges
from verify.papers.pg.causes import DEPTH
from verify.papers.pg.instances.stage_policies import ANY_POLICY
from verify.papers.pg.model.hypotheses import HARD_MDP, SHORT_CHAIN
from verify.papers.pg.model.parameters import H, gamma, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import ACTIONS, a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, Q, V, gradient, pi
from verify.papers.pg.model.times import scaled
from verify.papers.pg.ranges import LONG_CHAIN, PRINTED, TIGHTENED

Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)


@theorem(
    "pg.eq145",
    step_of="pg.lemma6",
    title="Before the handover, a₁ is the worst action",
    setting=POLICY,
    reading="Our copy has “t ≤ t_{s−1}(τ_s) ≤ t_{s−1}(τ_{s−1})”, the reverse of (164b). We take the"
    " range that the proof goes on to use: t before the adjoint state of s − 1 reaches τ_s.",
    given=ANY_POLICY,
    foil=Foil("γ^(1/2) τ_s for γτ_s", k=R(1, 2)),
    equations=("146",),
)
def eq145(k: Real | None = None) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    early = [V(ANY, bar(s - 1)) < tau(s), V(ANY, bar(s - 2)) >= 0]
    level = (gamma if k is None else gamma**k) * tau(s)
    worst = [Q1 <= level, level <= minimum(Q0, Q2)]
    yield "(145)", forall(s, between(3, s, H), implies(early, worst))
    yield "(146)", forall(s, between(3, s, H), implies(early, gradient(ANY, s, a1) <= 0))


@theorem(
    "pg.eq147",
    step_of="pg.lemma6",
    title="In the intermediate stage, a₂ is the best action",
    setting=POLICY,
    given=ANY_POLICY,
    foil=Foil("V(s−2) ≥ 0.9 τ_{s−2} is enough", share=R("0.9")),
)
def eq147(share: Real | int = 1) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    stage = [V(ANY, s - 2) >= scaled(share, tau(s - 2)), V(ANY, bar(s - 1)) < tau(s)]
    strictly = [V(ANY, s - 2) > tau(s - 2), pi(ANY, bar(s - 2), a1) > 0]
    yield "a₂ leads a₀", forall(s, between(3, s, H), implies(strictly, Q2 > Q0))
    yield "(147)", forall(s, between(3, s, H), implies(stage, gradient(ANY, s, a2) >= 0))


@step(
    "pg.lemma6.step1",
    step_of="pg.lemma6",
    title="The intermediate stage runs forward",
    lead="The proof orders the two ends of the stage by comparing two levels.",
    over=PRINTED,
    erratum=Erratum(
        LONG_CHAIN,
        "At the top of a long chain the two levels are in the opposite order.",
        "Harmless: (164b) and (27) order the two times directly. The step holds under (28′).",
        cause=DEPTH,
    ),
)
def forward(gamma: Real, s: Real) -> Conclusions:
    yield gamma ** (2 * s - 3) - R(1, 4) >= gamma * ranges.tau(gamma, s - 2)


forward_repaired = forward.repaired(over=TIGHTENED)
