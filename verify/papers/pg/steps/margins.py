"""The margins between γ^(2s) − 1/4 and τ_s on which Lemmas 6, 7, 17 and 18 rely.

(28) lets γ^(2s) fall to about e^(−0.38) = 0.684, and γ^(2s) − 1/4 is below τ_s = γ^(2s/3)/2 from
0.693 down. Under (28′), γ^(2s) ≥ 0.9 and the margin is at least 0.15.
"""

from fractions import Fraction

from verify.arithmetic import R, Real, sqrt
from verify.claims import Conclusions, Erratum
from verify.claims.proving import sharp_constant, step
from verify.papers.pg.ranges import PRINTED, TIGHTENED, assumption28, p, tau, tightened

_SHORT = {"gamma": Fraction(97, 100), "s": 6}
_LONG = {"gamma": Fraction(999, 1000), "s": 189}


def _survives(lemma: int) -> str:
    return (
        f"The step holds under (28′), where c_h ≤ 1/20, and there Lemma {lemma} is proved. On the"
        " rest of (28) we know of no counterexample to the lemma itself."
    )


@step(
    "pg.lemma17.step1",
    step_of="pg.lemma17",
    title="The proviso of (151)",
    lead="The proof takes for granted that $\\gamma^{2s}$ is not small.",
    over=PRINTED,
    erratum=Erratum(
        {"gamma": Fraction(99, 100), "s": 18},
        "(28) allows s(1−γ) up to 0.19, and so γ^(2s) down to about 0.68.",
        _survives(17),
    ),
)
def proviso(gamma: Real, s: Real) -> Conclusions:
    yield gamma ** (2 * s) > R(3, 4)


@step(
    "pg.eq151",
    step_of="pg.lemma17",
    title="Once the state below has finished, a₁ is the best action",
    lead="The lower bound (148) on $Q(s,a_1)$ exceeds the upper bound on the other two.",
    over=PRINTED,
    erratum=Erratum(
        _LONG,
        "At the top of a long chain the lower bound on Q(s,a₁) is the smaller of the two.",
        _survives(17),
    ),
)
def eq151(gamma: Real, s: Real) -> Conclusions:
    yield "(151)", gamma ** (2 * s) - gamma / 4 > sqrt(gamma) * tau(gamma, s)


@step(
    "pg.lemma17.step2",
    step_of="pg.lemma17",
    title="The advantage of a₁ while it rises",
    lead="This is (iii) in the display before (156), and the proviso given for it.",
    over=PRINTED,
    erratum=Erratum(
        _SHORT, "The step is made on a proviso that (28) does not imply.", _survives(17)
    ),
)
def advantage(gamma: Real, s: Real) -> Conclusions:
    yield "(iii)", (gamma ** (2 * s) - gamma / 4 - sqrt(gamma) * tau(gamma, s)) / 2 >= R(1, 16)
    yield "the proviso", gamma ** (2 * s) - gamma / 4 > R(5, 8)


@step(
    "pg.lemma17.step4",
    step_of="pg.lemma17",
    title="The disadvantage of a₂ once a₁ leads",
    lead="This ends the display before (157).",
    over=PRINTED,
    erratum=Erratum(
        {**_SHORT, "c_p": Fraction(1, 2017)},
        "It needs a₁ to lead by more than 1/8, and (28) does not give that.",
        _survives(17),
    ),
)
def disadvantage(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    behind = sqrt(gamma) * tau(gamma, s) - gamma ** (2 * s) + gamma / 4
    yield behind / 3 + gamma * p(gamma, c_p) <= -R(1, 24)


@step(
    "pg.eq160",
    step_of="pg.lemma17",
    title="The lead of a₁ at an adjoint state",
    lead="Once state $s$ has finished, $a_1$ leads by a constant at its adjoint state.",
    over=assumption28(least_s=1),
    erratum=Erratum(
        {"gamma": Fraction(97, 100), "s": 3},
        "The margin shrinks as s(1−γ) grows, and is below 1/8 for most depths that (28) allows.",
        _survives(17),
    ),
    figures=lambda: {"the largest c_h for which it holds": _sharp_depth()},
)
def eq160(gamma: Real, s: Real) -> Conclusions:
    yield "(160)", gamma * (gamma ** (2 * s) - R(1, 4) - tau(gamma, s)) >= R(1, 8)


def _sharp_depth() -> Real:
    return sharp_constant(
        lambda c_h: eq160.varied(over=assumption28(c_h=c_h, least_s=1)), "0.05", "0.19", digits=3
    )


@step(
    "pg.lemma18.step1",
    step_of="pg.lemma18",
    title="A state crosses before it finishes",
    lead="The identities that end (166) and (167) need each level to be above its threshold.",
    over=PRINTED,
    erratum=Erratum(
        _LONG,
        "At the top of a long chain a state is within 1/4 of optimal before it reaches τ_s.",
        "Harmless: the recursion works as well with the maxima kept. The step holds under (28′).",
    ),
)
def levels(gamma: Real, s: Real) -> Conclusions:
    yield "(166)", gamma ** (2 * s - 1) - R(1, 4) >= tau(gamma, s)
    yield "(167)", gamma ** (2 * s - 2) - R(1, 4) >= tau(gamma, s - 1)


@step(
    "pg.lemma6.step1",
    step_of="pg.lemma6",
    title="The intermediate stage runs forward",
    lead="The proof orders the two ends of the stage by comparing two levels.",
    over=PRINTED,
    erratum=Erratum(
        _LONG,
        "At the top of a long chain the two levels are in the opposite order.",
        "Harmless: (164b) and (27) order the two times directly. The step holds under (28′).",
    ),
)
def forward(gamma: Real, s: Real) -> Conclusions:
    yield gamma ** (2 * s - 3) - R(1, 4) >= gamma * tau(gamma, s - 2)


@step(
    "pg.eq195",
    step_of="pg.lemma7",
    title="The lead of a₂ over a₀",
    lead="After (144c), $Q(s,a_2) - Q(s,a_0)$ is at least $p$ times the left side.",
    over=PRINTED,
    reading="(195) is printed for s < H, and is needed at s = H too. Its proviso has τ_s for"
    " τ_{s−2}. The witness has s < H, with H = 6, and fails in either form.",
    erratum=Erratum(
        {"gamma": Fraction(97, 100), "s": 5},
        "The step is made on a proviso that (28) does not imply.",
        _survives(7),
    ),
)
def eq195(gamma: Real, s: Real) -> Conclusions:
    yield "(195)", gamma * (gamma ** (2 * s - 3) - R(1, 4) - gamma * tau(gamma, s - 2)) >= R(1, 8)


@step(
    "pg.lemma7.step1",
    step_of="pg.lemma7",
    title="The lead of a₂ over a₀ at the first primary state",
    lead="At $s = 3$, (195) holds on all of (28).",
    over=PRINTED,
)
def eq195_at_3(gamma: Real) -> Conclusions:
    yield gamma * (gamma**3 - R(1, 4) - gamma * tau(gamma, 1)) >= R(1, 8)


proviso_repaired = proviso.repaired(over=TIGHTENED)
eq151_repaired = eq151.repaired(over=TIGHTENED)
advantage_repaired = advantage.repaired(over=TIGHTENED)
disadvantage_repaired = disadvantage.repaired(over=TIGHTENED)
eq160_repaired = eq160.repaired(over=tightened(least_s=1))
levels_repaired = levels.repaired(over=TIGHTENED)
forward_repaired = forward.repaired(over=TIGHTENED)
eq195_repaired = eq195.repaired(over=TIGHTENED)
