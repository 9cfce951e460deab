"""Lemma 13: a short step cannot lift a worse action above a better and likelier one."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, minimum
from verify.arithmetic.formula import Formula, Proposition
from verify.arithmetic.strategies import rationals
from verify.claims import Foil, Instance, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between
from verify.mdp import HardMDP, hard
from verify.mdp.generators import logits
from verify.papers.pg.causes import TIME_INDEX
from verify.papers.pg.instances.one_step import ANY_STEP, MODELS, SMALL, logit_table
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.parameters import H, eta, gamma
from verify.papers.pg.model.settings import ASCENT, RUN, STEPS, iterates
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import Q, pi, t
from verify.papers.pg.runs import FIXED


@st.composite
def trailing(
    draw: st.DrawFn,
    last: int,
    *,
    adjoint: bool = False,
    models: st.SearchStrategy[HardMDP] = MODELS,
) -> Instance:
    """A step of at most (1 − γ)/2, from a θ under which action ``last`` is least likely at s."""
    M = draw(models)
    s = draw(st.integers(1 if adjoint else 3, M.H))
    row = hard.bar(s) if adjoint else s
    theta = list(draw(logits(M)))
    lag = draw(st.just(Fraction(0)) | rationals(0, 3))
    theta[row] = tuple(min(theta[row]) - lag if a == last else x for a, x in enumerate(theta[row]))
    eta = (1 - M.gamma) / 2 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 1}


_LEARNT = (-20, 20)
# The buffers have been learnt, so a₁ is best at 1̄, 2̄ and 3, and a₂ beats a₀ at 3.
OVERTAKEN = {
    "M": SMALL,
    "eta": Fraction(1, 20000),
    "theta": logit_table(SMALL, {1: _LEARNT, 2: _LEARNT}),
    "s": 3,
    "t": 1,
}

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
    yield from (HARD_MDP, SHORT_STEP, assume(states, t >= 1))
    yield assume({"it is worse than a₀": Q(t, row, a0) - Q(t, row, action) >= 0})
    yield assume({"it was less likely": pi(t - 1, row, action) <= pi(t - 1, row, a0)})


def _from_the_start(instance: Instance) -> list[Instance]:
    return [{**instance, "s": 3, "t": k} for k in range(1, STEPS)]


@theorem(
    "pg.lemma13.i",
    title="The worst action of a primary state stays the least likely",
    setting=RUN,
    bind=iterates,
    given=[x for name in ("least", "small", "low γ") for x in _from_the_start(FIXED[name])],
    foil=Foil("0.33 for 1/3", top=R("0.33")),
    lapses=(
        Lapse(
            "The hypothesis is on Q^(t), after the step, and the proof uses Q^(t−1). The printed"
            " form needs a fact about the run, since from a chosen θ one step can break it. We know"
            " of no step of the run from θ = 0 that does.",
            "Read t − 1, as the proof and the one use in Lemma 12 do.",
            cause=TIME_INDEX,
        ),
    ),
    reading=f"The iterates are those of the paper's run, from θ = 0. {_PRIMARY}",
    method="Only the first two steps of the run are tried.",
)
def lemma13_i(lag: int = 0, top: Real = R(1, 3)) -> Stating:
    yield from (HARD_MDP, SHORT_STEP, assume(between(3, s, H), t >= 1))
    worst = _least(Q, t - lag if lag else t)
    yield assume({"a₁ is worst": worst, "a₁ was least likely": _least(pi, t - 1)})
    yield "a₁ is least likely", _least(pi, t)
    yield "at most 1/3", pi(t, s, a1) <= top


lemma13_i_repaired = lemma13_i.repaired(
    constants={"lag": 1},
    setting=ASCENT,
    given=trailing(hard.a1),
    foil=Foil("no condition on the Q-values", without=["a₁ is worst"]),
    cost=2,
    reading=f"{ANY_STEP} {_PRIMARY}",
    method="",
)


@theorem(
    "pg.lemma13.ii",
    title="A worse a₂ stays less likely than a₀",
    setting=ASCENT,
    given=trailing(hard.a2),
    foil=Foil("no condition on the Q-values", without=["it is worse than a₀"]),
    edges=[OVERTAKEN, {**OVERTAKEN, "theta": logit_table(SMALL, {3: (0, -30, 0)})}],
    lapses=(_NEWER_Q,),
    cost=2,
    reading=ANY_STEP,
)
def lemma13_ii() -> Stating:
    yield from behind_a0(between(3, s, H), s, a2)
    yield "less likely than a₀", pi(t, s, a2) <= pi(t, s, a0)
    yield "at most 1/2", pi(t, s, a2) <= R(1, 2)


@theorem(
    "pg.lemma13.iii",
    title="A worse a₁ stays less likely at an adjoint state",
    setting=ASCENT,
    given=trailing(hard.a1, adjoint=True),
    foil=Foil("no condition on the Q-values", without=["it is worse than a₀"]),
    edges=[OVERTAKEN],
    lapses=(_NEWER_Q,),
    cost=2,
    reading=ANY_STEP,
)
def lemma13_iii() -> Stating:
    yield from behind_a0(between(1, s, H), bar(s), a1)
    yield "less likely than a₀", pi(t, bar(s), a1) <= pi(t, bar(s), a0)
    yield "at most 1/2", pi(t, bar(s), a1) <= R(1, 2)
