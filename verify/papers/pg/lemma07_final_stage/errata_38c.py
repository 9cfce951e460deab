"""The lines of Appendix F.5 that fail as printed, and their repairs."""

from typing import Any

from verify.arithmetic import R, Real, exp, expm1
from verify.claims import Erratum, Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, forall
from verify.papers.pg.assumptions import WITH_37
from verify.papers.pg.causes import EQUALS_SIGN, FACTOR_220
from verify.papers.pg.lemma07_final_stage.notation import IN_FORCE, STATE, printed, repaired
from verify.papers.pg.model.parameters import c_m, eta, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, s
from verify.papers.pg.model.symbols import Q, gradient, pi_hat, t, theta
from verify.papers.pg.model.times import T, handover, t_ref
from verify.papers.pg.regime import instance
from verify.papers.pg.runs import GROUP, SAMPLED, TIMES, states

_CONSEQUENCE = (
    "With 1−γ for (1−γ)², the printed argument falls short of (38c) by a factor 1−γ. A sharper form"
    " of Lemma 5 wins it back, so Lemma 7 and both theorems survive."
)


def _gain(x: Any) -> Any:
    """What one step adds to x = exp(θ₁ − θ₂)."""
    return x * expm1(eta * (gradient(t, s, a1) - gradient(t, s, a2)))


@theorem(
    "pg.eq220",
    step_of="pg.lemma7",
    title="π̂(a₁|s) grows at most quadratically",
    lead="While $a_2$ is the likeliest action, the left side is what one step adds to"
    " $\\hat\\pi(a_1 \\mid s)$.",
    setting=RUN,
    given=states(3),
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
def eq220() -> Stating:
    yield from printed()
    x, likeliest = pi_hat(t, s, a1), [theta(t, s, a2) >= theta(t, s, a) for a in (a0, a1)]
    bounded = _gain(x) <= 56 * c_m * eta * (1 - gamma) ** 2 * x**2
    yield "(220)", forall(t, [t_ref(s) <= t, t < T(s)], likeliest, bounded)


def _eq220(C: Real | int = 56) -> Stating:
    yield from STATE
    x, ahead = exp(theta(t, s, a1) - theta(t, s, a2)), Q(t, s, a2) >= Q(t, s, a0)
    bounded = _gain(x) <= C * c_m * eta * (1 - gamma) * x**2
    yield "(220)", forall(t, [handover(s) <= t, t < T(s)], ahead, bounded)


eq220_repaired = eq220.repaired(_eq220, foil=Foil("0.9 for 56", C=R("0.9")))


def _recovery(rate: Any) -> Any:
    return T(s) - t_ref(s) >= (1 / pi_hat(t_ref(s), s, a1) - 2 / (1 - gamma)) / rate


@theorem(
    "pg.eq222",
    step_of="pg.lemma7",
    title="The time to recover",
    setting=RUN,
    given=states(3),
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
def eq222() -> Stating:
    yield from printed()
    yield "(222)", _recovery(56 * c_m * eta * (1 - gamma) ** 2)


def _eq222(C: Real | int = 56) -> Stating:
    yield from repaired()
    yield "(222)", _recovery(C * c_m * eta * (1 - gamma))


eq222_repaired = eq222.repaired(_eq222, reading=IN_FORCE, foil=Foil("10⁻⁴ for 56", C=R("1e-4")))
