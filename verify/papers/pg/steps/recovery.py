"""The proof of (38c): from t_ref, π̂(a₁|s) grows by O(π̂²) in a step, so it needs 1/π̂ steps."""

from verify.arithmetic import R, Real, chain, exp
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import step
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.final_stage import ASSUMPTION_37, burial
from verify.papers.pg.intermediate_stage import TIMES
from verify.papers.pg.regime import instance
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, crossing, states, t_ref, trajectory
from verify.papers.pg.stage_policies import (
    BURIED,
    FINAL_STAGE,
    FINAL_STAGE_TEXT,
    RECOVERING,
    Moment,
)
from verify.papers.pg.steps.overtaking import DEEP

_CONSEQUENCE = (
    "With 1−γ for (1−γ)², the printed argument falls short of (38c) by a factor 1−γ. A sharper form"
    " of Lemma 5 wins it back, so Lemma 7 and both theorems survive."
)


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


def _statement_220(factor: str) -> str:
    return (
        rf"{FINAL_STAGE_TEXT} If $a_2$ is the likeliest action, then one step adds at most"
        rf" $$56c_{{\mathrm m}}\eta{factor}\,\widehat\pi(a_1 \mid s)^2$$ to"
        r" $\widehat\pi(a_1 \mid s)$."
    )


@claim(
    "pg.eq220",
    step_of="pg.lemma7",
    title="π̂(a₁|s) grows at most quadratically",
    statement=_statement_220(r"(1-\gamma)^2"),
    given=RECOVERING,
    hypotheses={
        **FINAL_STAGE,
        "a₂ is the likeliest": lambda x: [x.pi[a2] >= x.pi[a] for a in (a0, a1)],
    },
    erratum=Erratum(
        BURIED,
        "The two gradient bounds that it is drawn from have one factor 1−γ, and (220) has two. The"
        " advantage of a₁ is of order 1 here, not 1−γ.",
        _CONSEQUENCE,
    ),
)
def eq220(x: Moment, k: int = 2, C: Real | int = 56) -> Conclusions:
    yield (
        "(220)",
        x.change(a1, a2) <= C * x.M.c_m * x.eta * (1 - x.M.gamma) ** k * x.pi_hat[a1] ** 2,
    )


eq220_repaired = eq220.repaired(
    statement=_statement_220(r"(1-\gamma)"),
    constants={"k": 1},
    foil=Foil("0.9 for 56", C=R("0.9")),
)


def _statement_222(factor: str) -> str:
    return (
        r"Assume (28) and (37). Then $$t_s(\tau_s) - t_{\mathrm{ref}} \ge"
        r" \frac{1/\widehat\pi^{(t_{\mathrm{ref}})}(a_1 \mid s) - 2/(1-\gamma)}"
        rf"{{56c_{{\mathrm m}}\eta{factor}}}.$$"
    )


@claim(
    "pg.eq222",
    step_of="pg.lemma7",
    title="The time to recover",
    statement=_statement_222(r"(1-\gamma)^2"),
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_37},
    erratum=Erratum(
        {**instance("0.999999", 3, 10**80), "s": 3},
        "It inherits the extra factor 1−γ of (220). The bound has other slack, so only a long"
        " horizon shows the error.",
        _CONSEQUENCE,
    ),
    method=TIMES,
    group=GROUP,
)
def eq222(M: HardMDP, eta: Real, s: int, k: int = 2, C: Real | int = 56) -> Conclusions:
    run = trajectory(M, eta)
    distance = 1 / run.at(t_ref(s)).pi_hat[s][a1] - 2 / (1 - M.gamma)
    yield (
        "(222)",
        run.gap(t_ref(s), crossing(s)) >= distance / (C * M.c_m * eta * (1 - M.gamma) ** k),
    )


eq222_repaired = eq222.repaired(
    statement=_statement_222(r"(1-\gamma)"),
    constants={"k": 1},
    foil=Foil("10⁻⁴ for 56", C=R("1e-4")),
)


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
