"""Lemma 13: a short step cannot lift a worse action above a better and likelier one."""

from verify.mdp import hard
from verify.papers.pg.theory import *

from .instances.binds import iterates
from .instances.steps import OVERTAKEN, SMALL, SMALL_P_MODELS, from_the_start, logit_table, trailing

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


def behind_a0(states: Proposition, row: Formula, action: Formula) -> Stating:
    """The hypotheses that an action is worse than a₀ after a short step, and less likely before."""
    yield assume(states, t >= 1)
    yield assume({"it is worse than a₀": Q(t, row, a0) - Q(t, row, action) >= 0})
    yield assume({"it was less likely": pi(t - 1, row, action) <= pi(t - 1, row, a0)})


def _stays_least(when: Formula, top: Real) -> Stating:
    """Part (i), for the Q-values of the iterate ``when``."""
    yield from (SHORT_STEP, assume(between(3, s, H), t >= 1))
    yield assume({"a₁ is worst": _least(Q, when), "a₁ was least likely": _least(pi, t - 1)})
    yield "a₁ is least likely", _least(pi, t)
    yield "at most 1/3", pi(t, s, a1) <= top


@RUN.theorem(
    "pg.lemma13.i",
    title="The worst action of a primary state stays the least likely",
    bind=iterates,
    given=[x for name in ("least", "small", "low γ") for x in from_the_start(FIXED[name])],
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


def _lemma13_i() -> Stating:
    yield from _stays_least(t - 1, R(1, 3))
    p = yield proof
    kept = stays_behind(t=t - 1, a=a1, b=[a0, a2])
    least = p.have("a₁ is least likely", p["a₁ is worst"], p["a₁ was least likely"], kept)
    p.qed(least, policy["sums"])


lemma13_i_repaired = lemma13_i.repaired(
    _lemma13_i,
    setting=ASCENT,
    given=trailing(hard.a1),
    foil=Foil("no condition on the Q-values", without=["a₁ is worst"]),
    cost=2,
    reading=f"{ANY_STEP} {_PRIMARY}",
    method="",
)
SHORT = ASCENT.narrowed(SHORT_STEP)
_BEHIND = assume(
    t >= 0,
    is_key(s),
    is_action(s, a),
    is_action(s, b),
    Q(t, s, a) <= Q(t, s, b),
    pi(t, s, a) <= pi(t, s, b),
)


@SHORT.lemma
def stays_behind() -> Stating:
    """An action that is worse and less likely than another is still less likely a step later."""
    yield _BEHIND
    yield pi(t + 1, s, a) <= pi(t + 1, s, b)
    p = yield proof
    p.know(positive)
    light = p.have(abs(pull) <= 1, short_move["weight"](a=b), name="(87)")
    behind = pi(t, s, b) - pi(t, s, a)
    ahead = p.have(gap >= 0, order)
    smaller = p.have(behind <= gap, ahead, odds, exp_sign(x=-gap))
    p.have(behind * abs(pull) <= behind, light)
    kept = p.have(theta(t + 1, s, a) <= theta(t + 1, s, b), p.use(closing), smaller, name="(88)")
    p.qed(kept, order(t=t + 1))


@SHORT.theorem(
    "pg.lemma13.ii",
    title="A worse a₂ stays less likely than a₀",
    given=trailing(hard.a2),
    foil=Foil("no condition on the Q-values", without=["it is worse than a₀"]),
    edges=[OVERTAKEN, {**OVERTAKEN, "theta": logit_table(SMALL, {3: (0, -30, 0)})}],
    lapses=_NEWER_Q,
    cost=2,
    reading=ANY_STEP,
)
def lemma13_ii() -> Stating:
    yield from behind_a0(between(3, s, H), s, a2)
    yield "less likely than a₀", pi(t, s, a2) <= pi(t, s, a0)
    yield "at most 1/2", pi(t, s, a2) <= R(1, 2)
    p = yield proof
    _behind_a0(p, s, a2)


@SHORT.theorem(
    "pg.lemma13.iii",
    title="A worse a₁ stays less likely at an adjoint state",
    given=trailing(hard.a1, adjoint=True),
    foil=Foil("no condition on the Q-values", without=["it is worse than a₀"]),
    edges=[OVERTAKEN],
    lapses=_NEWER_Q,
    cost=2,
    reading=ANY_STEP,
)
def lemma13_iii() -> Stating:
    yield from behind_a0(between(1, s, H), bar(s), a1)
    yield "less likely than a₀", pi(t, bar(s), a1) <= pi(t, bar(s), a0)
    yield "at most 1/2", pi(t, bar(s), a1) <= R(1, 2)
    p = yield proof
    _behind_a0(p, bar(s), a1)


STEP = SHORT.narrowed(
    step_of="pg.lemma13",
    given=trailing(hard.a1),
    foil=Foil("no condition on the Q-values", without=["it is worse than a₀"]),
    edges=[OVERTAKEN],
    cost=4,
)


@STEP.theorem("pg.eq85", title="How far one step can close the gap between two parameters")
def eq85() -> Stating:
    yield from behind_a0(between(3, s, H), s, a1)
    new, old = (theta(when, s, a1) - theta(when, s, a0) for when in (t, t - 1))
    pull = eta / (1 - gamma) * d(t - 1, s) * A(t - 1, s, a0)
    yield "(85)", new <= old + (pi(t - 1, s, a0) - pi(t - 1, s, a1)) * abs(pull)
    p = yield proof
    p.qed(_worse_before(p, s, a1), closing(t=t - 1, a=a1, b=a0))


@STEP.theorem(
    "pg.eq86",
    title="A short step has a weight of at most 1",
    given=trailing(hard.a1, models=SMALL_P_MODELS),
    foil=Foil("1.4 for the 2 in (86)", C=R("1.4")),
    edges=[{**OVERTAKEN, "theta": logit_table(SMALL, {2: (9, 0), -2: (0, 9), 3: (0, 9, 0)})}],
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
    short = p.have(between(0, weight, R(1, 2)))
    p.have("(87)", short, short_move["weight"](t=t - 1, a=a0))


_GAP = {"x": reals(ge=0), "z": reals(ge=0)}
_SYMBOLS = r"""Here $x = \theta(s,a_0) - \theta(s,a_1)$, and $z = \pi(a_2|s)/\pi(a_1|s)$, or 0 if
    there is no $a_2$, so that $\pi(a_0|s) - \pi(a_1|s) = (e^x - 1)/(e^x + 1 + z)$."""


@STEP.step(
    "pg.lemma13.step1",
    title="Probabilities differ by less than parameters",
    lead=_SYMBOLS,
    over=_GAP,
)
def probability_gap(x: Real, z: Real) -> Stating:
    yield from chain((exp(x) - 1) / (exp(x) + 1 + z), (exp(x) - 1) / (exp(x) + 1), x)


@STEP.step(
    "pg.eq88",
    title="The gap cannot change sign",
    lead=_SYMBOLS,
    over=_GAP,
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
    _behind_a0(p, s, a1)


gap, pull = theta(t, s, b) - theta(t, s, a), eta / (1 - gamma) * d(t, s) * A(t, s, b)


@SHORT.lemma
def closing() -> Stating:
    """(85), for any two actions."""
    yield _BEHIND
    lag = theta(t + 1, s, a) - theta(t + 1, s, b)
    yield lag <= -gap + (pi(t, s, b) - pi(t, s, a)) * abs(pull)
    p = yield proof
    weight = eta / (1 - gamma) * d(t, s)
    share = p.have(weight * pi(t, s, a) > 0, positive, visited["positive"])
    worse = p.have(
        eta * gradient(t, s, a) <= pi(t, s, a) * pull,
        gradient(t, s, a),
        share,
        p[Q(t, s, a) <= Q(t, s, b)],
    )
    better = p.have(eta * gradient(t, s, b) == pi(t, s, b) * pull, gradient(t, s, b))
    behind = pi(t, s, b) - pi(t, s, a)
    p.qed(worse, better, p.have(-behind * pull <= behind * abs(pull)), update(a=[a, b]))


def _worse_before(p: Derivation, row: Formula, action: Formula) -> Any:
    """The value of a₀ is a constant, and no Q-value falls."""
    constant = p.have(Q(t - 1, row, a0) == Q(t, row, a0), bellman(t=[t - 1, t]))
    rises = monotone["Q"](s=row, a=action, u=t - 1)
    return p.have(Q(t - 1, row, action) <= Q(t - 1, row, a0), constant, rises)


def _behind_a0(p: Derivation, row: Formula, action: Formula) -> None:
    kept = stays_behind(t=t - 1, s=row, a=action, b=a0)
    less = p.have(
        pi(t, row, action) <= pi(t, row, a0),
        _worse_before(p, row, action),
        kept,
        p["it was less likely"],
    )
    p.qed(less, policy["sums"](s=row), policy["signs"](s=row, a=ACTIONS))
