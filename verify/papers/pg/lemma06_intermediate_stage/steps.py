"""Appendix E.1: the proof of Lemma 6."""

from verify.arithmetic import R, Real, minimum
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import step
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.causes import DEPTH
from verify.papers.pg.instances.stage_policies import ANY_POLICY, ON_M
from verify.papers.pg.ranges import LONG_CHAIN, PRINTED, TIGHTENED, tau
from verify.solvers.policy_gradient import gradient

_NOT_NEGATIVE = {"V ≥ 0 (Lemma 10)": lambda pi: [pi[s][a1] >= pi[s][a0] for s in (1, 2)]}


@claim(
    "pg.eq145",
    step_of="pg.lemma6",
    title="Before the handover, a₁ is the worst action",
    statement=r"""Assume (28), and that no value is negative. If $V(\overline{s-1}) < \tau_s$, then
    $$Q(s,a_1) \le \gamma\tau_s \le \min\{Q(s,a_0), Q(s,a_2)\},$$ and the gradient at
    $\theta(s,a_1)$ is not positive.""",
    reading="Our copy has “t ≤ t_{s−1}(τ_s) ≤ t_{s−1}(τ_{s−1})”, the reverse of (164b). We take the"
    " range that the proof goes on to use: t before the adjoint state of s − 1 reaches τ_s.",
    given=ANY_POLICY,
    hypotheses={**ON_M, **_NOT_NEGATIVE},
    foil=Foil("γ^(1/2) τ_s for γτ_s", k=R(1, 2)),
    equations=("146",),
)
def eq145(M: HardMDP, pi: Table, k: Real | int = 1) -> Conclusions:
    e = M.evaluate(pi)
    for s in range(3, M.H + 1):
        if e.V[bar(s - 1)] < M.tau[s]:
            Q, level = e.Q[s], M.gamma**k * M.tau[s]
            yield "(145)", [Q[a1] <= level, level <= minimum(Q[a0], Q[a2])], f"s = {s}"
            yield "(146)", gradient(M, e)[s][a1] <= 0, f"s = {s}"


@claim(
    "pg.eq147",
    step_of="pg.lemma6",
    title="In the intermediate stage, a₂ is the best action",
    statement=r"""Assume (28), and that no value is negative. If $V(s-2) > \tau_{s-2}$ and
    $V(\overline{s-1}) < \tau_s$, then $Q(s,a_2) > Q(s,a_0)$, and the gradient at $\theta(s,a_2)$ is
    not negative.""",
    given=ANY_POLICY,
    hypotheses={**ON_M, **_NOT_NEGATIVE},
    foil=Foil("V(s−2) > 0.9 τ_{s−2} is enough", share=R("0.9")),
)
def eq147(M: HardMDP, pi: Table, share: Real | int = 1) -> Conclusions:
    e = M.evaluate(pi)
    for s in range(3, M.H + 1):
        if e.V[s - 2] > share * M.tau[s - 2] and e.V[bar(s - 1)] < M.tau[s]:
            yield "a₂ leads a₀", e.Q[s][a2] > e.Q[s][a0], f"s = {s}"
            yield "(147)", gradient(M, e)[s][a2] >= 0, f"s = {s}"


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
    yield gamma ** (2 * s - 3) - R(1, 4) >= gamma * tau(gamma, s - 2)


forward_repaired = forward.repaired(over=TIGHTENED)
