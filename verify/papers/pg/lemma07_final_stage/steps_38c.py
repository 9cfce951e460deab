"""The proof of (38c): from t_ref, π̂(a₁|s) grows by O(π̂²) in a step, so it needs 1/π̂ steps."""

from verify.arithmetic import R, Real, chain, exp
from verify.claims import Conclusions, Foil, claim
from verify.claims.proving import step
from verify.mdp import HardMDP
from verify.mdp.hard import a1, a2
from verify.papers.pg.assumptions import ASSUMPTION_37, burial
from verify.papers.pg.instances.stage_policies import (
    FINAL_STAGE,
    FINAL_STAGE_TEXT,
    RECOVERING,
    Moment,
)
from verify.papers.pg.lemma07_final_stage.steps_stage1 import DEEP
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, TIMES, states, t_ref, trajectory


@claim(
    "pg.eq221",
    step_of="pg.lemma7",
    title="θ(s,a₂) falls no faster than π(a₁|s)",
    statement=FINAL_STAGE_TEXT
    + r""" Then $$\frac{\partial V(\mu)}{\partial\theta(s,a_2)}
    \ge -14c_{\mathrm m}(1-\gamma)\,\pi(a_1 \mid s).$$""",
    reading="This is the display between (220) and (222), whose number our copy has lost. Its first"
    " line for θ(s,a₂) lacks the factor π(a₂|s), which does not affect the bound.",
    given=RECOVERING,
    hypotheses=FINAL_STAGE,
    foil=Foil("1/3 for 14", C=R(1, 3)),
)
def eq221(x: Moment, C: Real | int = 14) -> Conclusions:
    yield "(221)", x.gradient[a2] >= -C * x.M.c_m * (1 - x.M.gamma) * x.pi[a1]


@claim(
    "pg.eq223",
    step_of="pg.lemma7",
    title="At the reference time, a₁ is buried",
    statement=r"""Assume (28) and (37), and let
    $X = c_{\mathrm m}\gamma\eta(1-\gamma)^2 t_{s-2}(\tau_{s-2})/35$. Then
    $$\widehat\pi^{(t_{\mathrm{ref}})}(a_1 \mid s)
    \le \frac{16128e^3}{c_{\mathrm p}(1-\gamma)X^{3/2}}.$$""",
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_37},
    foil=Foil("the power 1.6 for 3/2", power=R("1.6")),
    method=TIMES,
    group=GROUP,
)
def eq223(M: HardMDP, eta: Real, s: int, power: Real = R(3, 2)) -> Conclusions:
    x = trajectory(M, eta).at(t_ref(s))
    yield "(223)", x.pi_hat[s][a1] <= 16128 * exp(3) / (M.p * burial(M, eta, s) ** power)


@step(
    "pg.lemma7.step6",
    step_of="pg.lemma7",
    title="The constant of (38c)",
    lead="The sharpened (223) is put into the repaired (222), and both sides are multiplied by its"
    " denominator. The constant $10^{-10}$ survives.",
    over=DEEP,
)
def constant_38c(gamma: Real, c_p: Real, X: Real) -> Conclusions:
    inverse = c_p * X ** R(3, 2) / (16128 * exp(3))
    wanted = 56 * R("1e-10") * c_p * (35 * X / gamma) ** R(3, 2)
    yield chain(wanted, inverse / 2, inverse - 2 / (1 - gamma))
