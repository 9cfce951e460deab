"""Appendix E.2: the scalar steps of the printed proof of Lemma 17, and the margins that they need.

(28) lets γ^(2s) fall to about e^(−0.38) = 0.684, and γ^(2s) − 1/4 is below τ_s = γ^(2s/3)/2 from
0.693 down. Under (28′), γ^(2s) ≥ 0.9 and the margin is at least 0.15.
"""

from verify import sharp_constant
from verify.papers.pg.theory import *

from ..ranges import assumption28, tightened

STEP = POLICY.narrowed(step_of="pg.lemma17", over=PRINTED)
ADJOINT = STEP.narrowed(over=assumption28(least_s=1))
_SHORT_CHAIN = {"gamma": Fraction(97, 100), "s": 6}
_SURVIVES = (
    "The step holds under (28′), where c_h ≤ 1/20. Lemma 17 itself holds on all of (28), by an"
    " argument that needs no margin."
)


def _too_deep(witness: Any, why: str) -> Erratum:
    return Erratum(witness, why, _SURVIVES, cause=DEPTH)


@STEP.step(
    "pg.lemma17.step1",
    title="The proviso of (151)",
    erratum=_too_deep(
        {"gamma": Fraction(99, 100), "s": 18},
        "(28) allows s(1−γ) up to 0.19, and so γ^(2s) down to about 0.68.",
    ),
)
def proviso(gamma: Real, s: Real) -> Stating:
    r"""The proof takes for granted that $\gamma^{2s}$ is not small."""
    yield gamma ** (2 * s) > R(3, 4)


def _eq151(gamma: Real, s: Real) -> Stating:
    yield "(151)", gamma ** (2 * s) - gamma / 4 > sqrt(gamma) * ranges.tau(gamma, s)


@STEP.step(
    "pg.eq151",
    title="Once the state below has finished, a₁ is the best action",
    lapses=Lapse(
        "It holds on its proviso, but the proof uses it on all of (28), which does not imply that.",
        "Assume (28′), which does.",
        cause=DEPTH,
    ),
)
def eq151(gamma: Real, s: Real) -> Stating:
    """The lower bound (148) on $Q(s,a_1)$ exceeds the upper bound on the other two."""
    yield assume({"γ^(2s) > 3/4": gamma ** (2 * s) > R(3, 4)})
    yield from _eq151(gamma, s)


@STEP.step(
    "pg.lemma17.step2",
    title="The advantage of a₁ while it rises",
    erratum=_too_deep(_SHORT_CHAIN, "The step is made on a proviso that (28) does not imply."),
)
def advantage(gamma: Real, s: Real) -> Stating:
    """This is (iii) in the display before (156), and the proviso given for it."""
    walks = gamma ** (2 * s) - gamma / 4
    yield "(iii)", (walks - sqrt(gamma) * ranges.tau(gamma, s)) / 2 >= R(1, 16)
    yield "the proviso", walks > R(5, 8)


@STEP.step(
    "pg.lemma17.step3",
    title="The time for a₁ to take the lead",
    over={"x": reals(ge=lambda gamma: (1 - gamma) / 2, le=1)},
)
def time_to_lead(gamma: Real, c_m: Real, eta: Real, x: Real) -> Stating:
    """The bound of Lemma 11 (iii), at the probability that (149) guarantees."""
    c = c_m * eta * gamma * (1 - gamma) / 48
    yield chain((1 + c) / (c * x), 2 / (c * x), 240 / (c_m * eta * gamma * (1 - gamma) ** 2))


@STEP.step(
    "pg.lemma17.step4",
    title="The disadvantage of a₂ once a₁ leads",
    erratum=_too_deep(
        {**_SHORT_CHAIN, "c_p": Fraction(1, 2017)},
        "It needs a₁ to lead by more than 1/8, and (28) does not give that.",
    ),
)
def disadvantage(gamma: Real, s: Real, c_p: Real) -> Stating:
    """This ends the display before (157)."""
    behind = sqrt(gamma) * ranges.tau(gamma, s) - gamma ** (2 * s) + gamma / 4
    yield behind / 3 + gamma * ranges.p(gamma, c_p) <= -R(1, 24)


@STEP.step("pg.lemma17.step5", title="A primary state has finished")
def primary_value(gamma: Real, s: Real) -> Stating:
    r"""The value of a state that plays $a_1$ with probability $1 - (1-\gamma)/4$."""
    yield (1 - (1 - gamma) / 4) * (gamma ** (2 * s) - gamma / 4) >= gamma ** (2 * s) - R(1, 4)


@ADJOINT.step(
    "pg.eq160",
    title="The lead of a₁ at an adjoint state",
    erratum=_too_deep(
        {"gamma": Fraction(97, 100), "s": 3},
        "The margin shrinks as s(1−γ) grows, and is below 1/8 for most depths that (28) allows.",
    ),
    figures=lambda: {"the largest c_h for which it holds": _sharp_depth()},
)
def eq160(gamma: Real, s: Real) -> Stating:
    """Once state $s$ has finished, $a_1$ leads by a constant at its adjoint state."""
    yield "(160)", gamma * (gamma ** (2 * s) - R(1, 4) - ranges.tau(gamma, s)) >= R(1, 8)


def _sharp_depth() -> Real:
    return sharp_constant(
        lambda c_h: eq160.varied(over=assumption28(c_h=c_h, least_s=1)), "0.05", "0.19", digits=3
    )


@ADJOINT.step("pg.eq161", title="An adjoint state at its threshold plays a₁ often enough")
def eq161(gamma: Real, s: Real) -> Stating:
    r"""The left side bounds $\pi(a_1 \mid \bar s)$ once $V(\bar s) \ge \tau_{s+1}$."""
    yield "(161)", ranges.tau(gamma, s + 1) / gamma - ranges.tau(gamma, s) >= (1 - gamma) / 12
    yield "the first proviso", gamma ** R(2, 3) - gamma >= R("0.3") * (1 - gamma)
    yield "the second proviso", gamma ** (2 * s / 3) >= R("0.7")


@ADJOINT.step(
    "pg.lemma17.step6",
    title="An adjoint state has finished",
    erratum=Erratum(
        {"gamma": Fraction(99, 100), "s": 3},
        "In collecting the terms in π(a₀|s̄), the sign of γ/4 is reversed.",
        "Harmless: with the right sign the bound holds on all of (28).",
        severity="slip",
    ),
)
def adjoint_finished(gamma: Real, s: Real) -> Stating:
    r"""The last bound on $V(\bar s)$, where $\pi(a_0 \mid \bar s) \le 1 - \gamma$."""
    top, safe = gamma ** (2 * s + 1), gamma * ranges.tau(gamma, s)
    yield (1 - gamma) * (safe - top - gamma / 4) + top - gamma / 4 >= top - R(1, 4)


@adjoint_finished.repaired
def adjoint_finished_repaired(gamma: Real, s: Real) -> Stating:
    top, safe = gamma ** (2 * s + 1), gamma * ranges.tau(gamma, s)
    yield (1 - gamma) * (safe - top + gamma / 4) + top - gamma / 4 >= top - R(1, 4)


proviso_repaired = proviso.repaired(over=TIGHTENED)
eq151_repaired = eq151.repaired(_eq151, title="Under (28′), (151) needs no proviso", over=TIGHTENED)
advantage_repaired = advantage.repaired(over=TIGHTENED)
disadvantage_repaired = disadvantage.repaired(over=TIGHTENED)
eq160_repaired = eq160.repaired(over=tightened(least_s=1))
UNCHECKED = (
    omits("158", "It is Lemma 11 (ii), applied to the recursion that is checked with (157)."),
    omits("163", "It is Lemma 11 (ii), applied to (162)."),
)
