"""The lines of Appendices F.2 and F.3 that fail as printed, and their repairs."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, chain, equal, exp, sqrt
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import integers, reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, forall
from verify.papers.pg.assumptions import WITH_37
from verify.papers.pg.causes import DEPTH, EQUALS_SIGN
from verify.papers.pg.instances.stage_policies import OVERTAKING
from verify.papers.pg.lemma07_final_stage.notation import printed
from verify.papers.pg.lemma07_final_stage.stage_hypotheses import ON_POLICIES, STAGE_I, hat
from verify.papers.pg.lemma07_final_stage.steps_stage1 import DEEP
from verify.papers.pg.model.parameters import c_m, c_p, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a2, s
from verify.papers.pg.model.symbols import ANY, gradient, pi_hat, t
from verify.papers.pg.model.times import T, handover
from verify.papers.pg.ranges import PRINTED, TIGHTENED, tau
from verify.papers.pg.runs import GROUP, SAMPLED, states


def _eq197(when: Any, rescaled: Any, C: int = 144) -> Any:
    return gradient(when, s, a2) >= c_p * c_m * gamma / C * (1 - gamma) ** 2 * rescaled


@theorem(
    "pg.eq197",
    step_of="pg.lemma7",
    title="θ(s,a₂) rises",
    setting=RUN,
    reading="The paper asserts (197) for every t from the handover on, and repeats this after it.",
    given=states(3),
    method=SAMPLED,
    group=GROUP,
    erratum=Erratum(
        WITH_37,
        "The bound rests on (196), which holds only in Stage I. Once a₁ is likely enough, a₂ is"
        " worse than average and θ(s,a₂) falls.",
        "Harmless: the bound is used only in Stage I.",
        severity="slip",
    ),
)
def eq197() -> Stating:
    yield from printed()
    yield "(197)", forall(t, handover(s) <= t, t < T(s), _eq197(t, pi_hat(t, s, a2)))


def _in_stage_1(C: int = 144) -> Stating:
    yield from STAGE_I
    yield "(197)", _eq197(ANY, hat(a2), C)


eq197_repaired = eq197.repaired(
    _in_stage_1,
    reading="",
    given=OVERTAKING,
    method="",
    group="",
    foil=Foil("12 for 144", C=12),
    **ON_POLICIES,
)


@step(
    "pg.eq187",
    step_of="pg.lemma7",
    title="The gain of θ(s,a₁) in Stage I",
    lead="The length (183) times the largest step, (184) with (186).",
    over=DEEP,
    erratum=Erratum(
        {"gamma": Fraction(99, 100), "c_p": Fraction(1, 2017), "X": 10**40, "phi": -50},
        "The factor is e^(3/4), not e, so the middle link is an inequality.",
        "Harmless: the inequality goes the right way.",
        cause=EQUALS_SIGN,
    ),
    equations=("184", "186"),
)
def eq187(gamma: Real, c_p: Real, phi: Real) -> Conclusions:
    gain = 14 * 225 / (c_p * (1 - gamma) * exp(phi)) * exp(R(3, 2) * (phi + R(1, 2)))
    bound = 3150 * exp(1) * exp(phi / 2) / (c_p * (1 - gamma))
    yield "(187)", [equal(gain, bound), bound <= R(1, 2)]


def _eq187(gamma: Real, c_p: Real, phi: Real) -> Conclusions:
    gain = 14 * 225 / (c_p * (1 - gamma) * exp(phi)) * exp(R(3, 2) * (phi + R(1, 2)))
    yield "(187)", chain(gain, 3150 * exp(1) * exp(phi / 2) / (c_p * (1 - gamma)), R(1, 2))


eq187_repaired = eq187.repaired(conclusions=_eq187)


_SUM = {"a": reals(gt=0, le=1), "i": integers(ge=0)}


@step(
    "pg.eq212",
    step_of="pg.lemma7",
    title="The sum of the steps in Stage II",
    lead="(212) rewrites the $i$-th term of its sum, where $a$ is the rate in (207).",
    over=_SUM | {"i": integers(ge=1)},
    erratum=Erratum(
        {"a": Fraction(1, 10**15), "i": 1},
        "The second line drops the 1 under the root, so it is an inequality.",
        "Harmless: the inequality goes the right way.",
        cause=EQUALS_SIGN,
    ),
)
def eq212(a: Real, i: Real) -> Conclusions:
    yield "(212)", equal(1 / sqrt(1 + a * i), 1 / sqrt(a * i))


def _eq212(a: Real, i: Real) -> Conclusions:
    yield "a term", 1 / sqrt(1 + a * i) <= 1 / sqrt(a * (1 + i))
    yield "it telescopes", 1 / sqrt(1 + i) <= 2 / (sqrt(1 + i) + sqrt(i))
    yield "the constant", equal(28 * sqrt(288 * a), sqrt(225792 * a))


eq212_repaired = eq212.repaired(
    lead="With $a$ the rate in (207), the first $n$ terms of (212) sum to at most $2\\sqrt{n/a}$,"
    " since $1/(\\sqrt{1+i} + \\sqrt i) = \\sqrt{1+i} - \\sqrt i$.",
    over=_SUM,
    conclusions=_eq212,
)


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
        "The step holds under (28′), where c_h ≤ 1/20, and at s = 3 under (28). On the rest of (28)"
        " we know of no counterexample to Lemma 7 itself.",
        cause=DEPTH,
    ),
)
def eq195(gamma: Real, s: Real) -> Conclusions:
    yield "(195)", gamma * (gamma ** (2 * s - 3) - R(1, 4) - gamma * tau(gamma, s - 2)) >= R(1, 8)


eq195_repaired = eq195.repaired(over=TIGHTENED)
