"""The proof of (38c): from t_ref, π̂(a₁|s) grows by O(π̂²) in a step, so it needs 1/π̂ steps."""

from verify.arithmetic import R, Real, chain, exp
from verify.claims import Conclusions, Foil
from verify.claims.proving import step
from verify.claims.theorems import theorem
from verify.logic import Stating, forall
from verify.papers.pg.lemma07_final_stage.notation import IN_FORCE, STATE, X, repaired
from verify.papers.pg.lemma07_final_stage.steps_stage1 import DEEP
from verify.papers.pg.model.parameters import c_m, c_p, gamma, p_
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, s
from verify.papers.pg.model.symbols import Q, gradient, pi, pi_hat, t
from verify.papers.pg.model.times import T, handover, t_ref
from verify.papers.pg.runs import GROUP, SAMPLED, TIMES, states

_ON_RUNS = {"step_of": "pg.lemma7", "setting": RUN, "given": states(3), "group": GROUP}
_FINAL_STAGE = [handover(s) <= t, t < T(s)]


@theorem(
    "pg.eq211",
    title="θ(s,a₁) rises no faster than π(a₁|s)",
    reading="Where the same bound first appears, before (184), it has a stray factor η.",
    foil=Foil("1/3 for 14", C=R(1, 3)),
    method=SAMPLED,
    **_ON_RUNS,
)
def eq211(C: Real | int = 14) -> Stating:
    yield from STATE
    yield (
        "(211)",
        forall(t, _FINAL_STAGE, gradient(t, s, a1) <= C * c_m * (1 - gamma) * pi(t, s, a1)),
    )


@theorem(
    "pg.eq221",
    title="θ(s,a₂) falls no faster than π(a₁|s)",
    reading="This is the display between (220) and (222), whose number our copy has lost. Its first"
    " line for θ(s,a₂) lacks the factor π(a₂|s), which does not affect the bound. The condition on"
    " Q is what it uses of (195).",
    foil=Foil("1/3 for 14", C=R(1, 3)),
    method=SAMPLED,
    **_ON_RUNS,
)
def eq221(C: Real | int = 14) -> Stating:
    yield from STATE
    slow = gradient(t, s, a2) >= -C * c_m * (1 - gamma) * pi(t, s, a1)
    yield "(221)", forall(t, _FINAL_STAGE, Q(t, s, a2) >= Q(t, s, a0), slow)


@theorem(
    "pg.eq223",
    title="At the reference time, a₁ is buried",
    reading=f"{IN_FORCE} The sharpened form is not in the paper.",
    foil=Foil("the power 1.6 for 3/2", power=R("1.6")),
    method=TIMES,
    **_ON_RUNS,
)
def eq223(power: Real = R(3, 2)) -> Stating:
    yield from repaired()
    rare = pi_hat(t_ref(s), s, a1)
    yield "(223)", rare <= 16128 * exp(3) / (p_ * X(s) ** power)
    yield "sharpened", rare <= 16128 * exp(3) / (c_p * X(s) ** power)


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
