"""The lines of Appendix F.5 that fail as printed, and their repairs."""

from verify.arithmetic import R, Real, expm1
from verify.claims import Conclusions, Erratum, Foil, Lapse, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.assumptions import ASSUMPTION_37, WITH_37
from verify.papers.pg.causes import EQUALS_SIGN, FACTOR_220
from verify.papers.pg.instances.stage_policies import (
    FINAL_STAGE,
    FINAL_STAGE_TEXT,
    RECOVERING,
    Moment,
)
from verify.papers.pg.regime import instance
from verify.papers.pg.runs import (
    ASSUMPTION_28,
    GROUP,
    SAMPLED,
    TIMES,
    crossing,
    states,
    t_ref,
    trajectory,
)

_CONSEQUENCE = (
    "With 1−γ for (1−γ)², the printed argument falls short of (38c) by a factor 1−γ. A sharper form"
    " of Lemma 5 wins it back, so Lemma 7 and both theorems survive."
)


def _statement_220(setting: str, factor: str) -> str:
    return (
        rf"{setting} If $a_2$ is the likeliest action, then one step adds at most"
        rf" $$56c_{{\mathrm m}}\eta{factor}\,\widehat\pi(a_1 \mid s)^2$$ to"
        r" $\widehat\pi(a_1 \mid s)$."
    )


@claim(
    "pg.eq220",
    step_of="pg.lemma7",
    title="π̂(a₁|s) grows at most quadratically",
    statement=_statement_220(
        r"Assume (28) and (37), and let $t_{\mathrm{ref}} \le t < t_s(\tau_s)$.", r"(1-\gamma)^2"
    ),
    given=states(3),
    hypotheses={**ASSUMPTION_28, **ASSUMPTION_37},
    method=SAMPLED,
    group=GROUP,
    erratum=Erratum(
        WITH_37,
        "The two gradient bounds that it is drawn from have one factor 1−γ, and (220) has two. The"
        " advantage of a₁ is of order 1 here, not 1−γ.",
        _CONSEQUENCE,
        cause=FACTOR_220,
    ),
    lapses=(
        Lapse(
            "The third line of (220) takes a maximum with 0, and is joined to the second by “=”.",
            "Write ≤, which is the direction that is needed.",
            cause=EQUALS_SIGN,
        ),
    ),
)
def eq220(M: HardMDP, eta: Real, s: int) -> Conclusions:
    for x in trajectory(M, eta).between(t_ref(s), crossing(s)):
        if all((x.dtheta(s, a2, a) >= 0).truth for a in (a0, a1)):
            y, g = x.pi_hat[s][a1], x.gradient[s]
            gain = y * expm1(eta * (g[a1] - g[a2]))
            yield "(220)", gain <= 56 * M.c_m * eta * (1 - M.gamma) ** 2 * y**2, x.place


def _eq220(x: Moment, C: Real | int = 56) -> Conclusions:
    yield "(220)", x.change(a1, a2) <= C * x.M.c_m * x.eta * (1 - x.M.gamma) * x.pi_hat[a1] ** 2


eq220_repaired = eq220.repaired(
    statement=_statement_220(FINAL_STAGE_TEXT, r"(1-\gamma)"),
    conclusions=_eq220,
    given=RECOVERING,
    hypotheses={
        **FINAL_STAGE,
        "a₂ is the likeliest": lambda x: [x.pi[a2] >= x.pi[a] for a in (a0, a1)],
    },
    method="",
    group="",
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
        cause=FACTOR_220,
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
