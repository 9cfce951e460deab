"""The lines of the proof of Lemma 7 that hold throughout the final stage."""

from verify.arithmetic import R, Real, exp, log
from verify.claims import Conclusions, Foil
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.papers.pg import ranges
from verify.papers.pg.assumptions import beyond_3, eq35a, eq143
from verify.papers.pg.instances.stage_policies import ANY_POLICY
from verify.papers.pg.lemma07_final_stage.notation import STATE, X
from verify.papers.pg.model.hypotheses import HARD_MDP, SHORT_CHAIN
from verify.papers.pg.model.parameters import H, gamma, tau
from verify.papers.pg.model.settings import POLICY, RUN
from verify.papers.pg.model.states import a0, a1, s
from verify.papers.pg.model.symbols import ANY, V, pi, theta
from verify.papers.pg.model.times import handover
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.runs import GROUP, TIMES, states


@theorem(
    "pg.eq175",
    step_of="pg.lemma7",
    title="The reference time comes no later than the crossing",
    setting=POLICY,
    reading="The paper asks for c_ref ≤ 1/3, and we take the largest. Of (28) the line needs only"
    " the hypotheses of Lemma 8.",
    given=ANY_POLICY,
    foil=Foil("c_ref = 100", c_ref=100),
)
def eq175(c_ref: Real = R(1, 3)) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    caught_up = c_ref * (1 - gamma) * pi(ANY, s, a0) < pi(ANY, s, a1)
    yield "(175)", forall(s, between(3, s, H), V(ANY, s) >= tau(s), caught_up)


@theorem(
    "pg.eq176",
    step_of="pg.lemma7",
    title="At the handover, θ(s,a₁) is still low",
    setting=RUN,
    given=states(3),
    foil=Foil("0.55 for 1/2", share=R("0.55")),
    method=TIMES,
    group=GROUP,
)
def eq176(share: Real = R(1, 2)) -> Stating:
    yield from (*STATE, beyond_3({"(35a)": eq35a(s), "(35b)": eq143()}))
    yield "(176)", theta(handover(s), s, a1) <= -share * log(1 + X(s))


@step(
    "pg.lemma7.step1",
    step_of="pg.lemma7",
    title="The lead of a₂ over a₀ at the first primary state",
    lead="At $s = 3$, (195) holds on all of (28).",
    over=PRINTED,
)
def eq195_at_3(gamma: Real) -> Conclusions:
    yield gamma * (gamma**3 - R(1, 4) - gamma * ranges.tau(gamma, 1)) >= R(1, 8)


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
