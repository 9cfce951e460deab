"""Lemma 13: a short step cannot lift a worse action above a better and likelier one."""

from verify.mdp import hard
from verify.papers.pg.theory import *

from .instances.steps import SMALL_P_MODELS, one_step, trailing

SHORT_STEP = assume({"0 < η ≤ (1 − γ)/2": [0 < eta, eta <= (1 - gamma) / 2]})
_PRIMARY = "States 1 and 2 have no action a₂, so s starts at 3."
_NEWER_Q = Lapse(
    "The hypothesis is on the Q-values after the step, and the proof uses those before it.",
    "The value of a₀ is a constant and no Q-value ever falls, whatever η > 0, so an action that is "
    "no better than a₀ after the step was no better before it.",
    cause=TIME_INDEX,
)


def _least(f: Any, when: Formula) -> Proposition:
    return f(when, s, a1) <= minimum(f(when, s, a0), f(when, s, a2))


def _stays_least(when: Formula, top: Real) -> Stating:
    """Part (i), for the Q-values of the iterate ``when``."""
    yield from (SHORT_STEP, assume(between(3, s, H), t >= 1))
    yield assume({"a₁ is worst": _least(Q, when), "a₁ was least likely": _least(pi, t - 1)})
    yield "a₁ is least likely", _least(pi, t)
    yield "at most 1/3", pi(t, s, a1) <= top


@RUN.theorem(
    "pg.lemma13.i",
    title="The worst action of a primary state stays the least likely",
    bind=binds.iterates,
    given=[{**FIXED[x], "s": 3, "t": k} for x in ("least", "small", "low γ") for k in (1, 2)],
    foil=Foil("0.33 for 1/3", top=R("0.33")),
    lapses=Lapse(
        "The hypothesis is on Q^(t), after the step, and the proof uses Q^(t−1). The printed"
        " form needs a fact about the run, since from a chosen θ one step can break it. We know"
        " of no step of the run from θ = 0 that does.",
        "Read t − 1, as the proof and the one use in Lemma 12 do.",
        cause=TIME_INDEX,
    ),
    reading=f"The iterates are those of the paper's run, from θ = 0. {_PRIMARY}",
    method="Only the first two steps of the run are tried.",
)
def lemma13_i(top: Real = R(1, 3)) -> Stating:
    yield from _stays_least(t, top)


@ASCENT.theorem(
    "pg.lemma13.i.repaired",
    title=lemma13_i.title,
    given=trailing(hard.a1),
    foil=Foil("no condition on the Q-values", without=["a₁ is worst"]),
    cost=2,
    reading=f"{ANY_STEP} {_PRIMARY}",
)
def lemma13_i_repaired() -> Stating:
    yield from _stays_least(t - 1, R(1, 3))
    p = yield proof
    kept = p["a₁ is worst"], p["a₁ was least likely"], stays_behind(t=t - 1, a=a1, b=[a0, a2])
    p.qed(p.have("a₁ is least likely", kept), policy["sums"])


OVERTAKEN = one_step({1: (-20, 20), 2: (-20, 20)}, "1/20000", t=1)
"""The buffers have been learnt, so a₁ is best at 1̄, 2̄ and 3, and a₂ beats a₀ at 3."""
SHORT = ASCENT.narrowed(
    SHORT_STEP,
    foil=Foil("no condition on the Q-values", without=["it is worse than a₀"]),
    edges=[OVERTAKEN],
)
PART = SHORT.narrowed(lapses=_NEWER_Q, cost=2, reading=ANY_STEP)


def behind_a0(states: Proposition, row: Formula, action: Formula) -> Stating:
    """The hypotheses that an action is worse than a₀ after a short step, and less likely before."""
    yield assume(states, t >= 1)
    yield assume({"it is worse than a₀": Q(t, row, a0) - Q(t, row, action) >= 0})
    yield assume({"it was less likely": pi(t - 1, row, action) <= pi(t - 1, row, a0)})


def _stays_behind_a0(states: Proposition, row: Formula, action: Formula) -> Stating:
    """Parts (ii) and (iii)."""
    yield from behind_a0(states, row, action)
    yield "less likely than a₀", pi(t, row, action) <= pi(t, row, a0)
    yield "at most 1/2", pi(t, row, action) <= R(1, 2)
    p = yield proof
    kept = worse_before(s=row, a=action), stays_behind(t=t - 1, s=row, a=action, b=a0)
    less = p.have("less likely than a₀", kept, p["it is worse than a₀"], p["it was less likely"])
    p.qed(less, policy["sums"](s=row), policy["signs"](s=row, a=ACTIONS))


@PART.theorem(
    "pg.lemma13.ii",
    title="A worse a₂ stays less likely than a₀",
    given=trailing(hard.a2),
    edges=[OVERTAKEN, one_step({3: (0, -30, 0)}, "1/20000", t=1)],
)
def lemma13_ii() -> Stating:
    yield from _stays_behind_a0(between(3, s, H), s, a2)


@PART.theorem(
    "pg.lemma13.iii",
    title="A worse a₁ stays less likely at an adjoint state",
    given=trailing(hard.a1, adjoint=True),
)
def lemma13_iii() -> Stating:
    yield from _stays_behind_a0(between(1, s, H), bar(s), a1)


_GAP = {"x": reals(ge=0), "z": reals(ge=0)}
STEP = SHORT.narrowed(step_of="pg.lemma13", given=trailing(hard.a1), cost=4, over=_GAP)


@STEP.theorem("pg.eq85", title="How far one step can close the gap between two parameters")
def eq85() -> Stating:
    yield from behind_a0(between(3, s, H), s, a1)
    new, old = (theta(when, s, a1) - theta(when, s, a0) for when in (t, t - 1))
    pull = eta / (1 - gamma) * d(t - 1, s) * A(t - 1, s, a0)
    yield "(85)", new <= old + (pi(t - 1, s, a0) - pi(t - 1, s, a1)) * abs(pull)
    p = yield proof
    p.qed(worse_before(a=a1), p["it is worse than a₀"], closing["(85)"](t=t - 1, a=a1, b=a0))


@STEP.theorem(
    "pg.eq86",
    title="A short step has a weight of at most 1",
    given=trailing(hard.a1, models=SMALL_P_MODELS),
    foil=Foil("1.4 for the 2 in (86)", C=R("1.4")),
    edges=[one_step({2: (9, 0), -2: (0, 9), 3: (0, 9, 0)}, "1/20000", t=1)],
    reading=BOUNDED,
    equations=("87",),
)
def eq86(C: Real | int = 2) -> Stating:
    yield assume(c_p <= R(1, 6), between(3, s, H), t >= 1)
    lead, weight = A(t - 1, s, a0), eta / (1 - gamma)
    yield "(86)", abs(lead) <= C
    yield "(87)", [abs(weight * d(t - 1, s) * lead) <= 2 * weight, 2 * weight <= 1]
    p = yield proof
    p.have("(86)", at_most_one["A"](t=t - 1, a=a0), positive(t=t - 1, a=a0))
    p.have("(87)", short_move["weight"](t=t - 1, a=a0))


_SYMBOLS = r"""Here $x = \theta(s,a_0) - \theta(s,a_1)$, and $z = \pi(a_2|s)/\pi(a_1|s)$, or 0 if
    there is no $a_2$, so that $\pi(a_0|s) - \pi(a_1|s) = (e^x - 1)/(e^x + 1 + z)$."""


@STEP.step("pg.lemma13.step1", title="Probabilities differ by less than parameters", lead=_SYMBOLS)
def probability_gap(x: Real, z: Real) -> Stating:
    yield from chain((exp(x) - 1) / (exp(x) + 1 + z), (exp(x) - 1) / (exp(x) + 1), x)


@STEP.step(
    "pg.eq88",
    title="The gap cannot change sign",
    lead=_SYMBOLS,
    erratum=Erratum(
        {"x": Fraction(1), "z": Fraction(1)},
        "The second brace is subtracted where it should be added. As printed, the middle term is "
        "−2x, which is below the first term and is not 0.",
        "The lines after (88) prove the version with the plus sign, and Lemma 13 is not affected.",
        severity="slip",
    ),
    uses=("pg.eq85", "pg.eq86", "pg.lemma13.step1"),
)
def eq88(x: Real, z: Real) -> Stating:
    yield -x + (exp(x) - 1) / (exp(x) + 1 + z) <= -x - x
    yield equal(-x - x, 0)


@eq88.repaired
def eq88_repaired(x: Real, z: Real) -> Stating:
    yield -x + (exp(x) - 1) / (exp(x) + 1 + z) <= -x + x
    yield equal(-x + x, 0)


@STEP.theorem("pg.eq89", title="The better and likelier action stays likelier")
def eq89() -> Stating:
    yield from behind_a0(between(3, s, H), s, a1)
    yield pi(t, s, a1) <= pi(t, s, a0)
    p = yield proof
    p.qed(worse_before(a=a1), p["it is worse than a₀"], stays_behind(t=t - 1, a=a1, b=a0))


@SHORT.narrowed(facts=[positive, visited["positive"]]).lemma
def closing() -> Stating:
    """How far a step can bring a worse and less likely action up to another: never past it."""
    gap, behind = theta(t, s, b) - theta(t, s, a), pi(t, s, b) - pi(t, s, a)
    pull = eta / (1 - gamma) * d(t, s) * A(t, s, b)
    yield assume(t >= 0, is_key(s), is_action(s, a), is_action(s, b))
    yield assume({"worse": Q(t, s, a) <= Q(t, s, b), "less likely": pi(t, s, a) <= pi(t, s, b)})
    yield "(85)", theta(t + 1, s, a) - theta(t + 1, s, b) <= -gap + behind * abs(pull)
    yield "(89)", pi(t + 1, s, a) <= pi(t + 1, s, b)
    p = yield proof
    slow, quick = gradient(t, s, a), gradient(t, s, b)
    worse = p.have(eta * slow <= pi(t, s, a) * pull, slow, p["worse"])
    closer = p.have(eta * slow - eta * quick <= behind * abs(pull), worse, quick)
    light = p.have(abs(pull) <= 1, short_move["weight"](a=b), name="(87)")
    rest = policy["sums"], positive(a=ACTIONS)
    both = p.have([gap >= 0, any_of(a == b, pi(t, s, a) + pi(t, s, b) <= 1)], order, rest)
    smaller = both, odds(a=b, b=a), probability_gap(x=gap, z=0)
    within = p.calc(behind * abs(pull), (prev <= behind, light), (prev <= gap, smaller))
    p.have("(89)", p.have("(85)", closer, update(a=[a, b])), within, order(t=t + 1))


stays_behind = closing["(89)"]


@SHORT.lemma
def worse_before() -> Stating:
    """An action that is no better than a₀ after a step was no better before it."""
    yield assume(t >= 1, is_key(s), is_action(s, a), Q(t, s, a) <= Q(t, s, a0))
    yield Q(t - 1, s, a) <= Q(t - 1, s, a0)
    p = yield proof
    p.qed(bellman(t=[t - 1, t], s=[s, -s]), monotone["Q"](u=t - 1))
