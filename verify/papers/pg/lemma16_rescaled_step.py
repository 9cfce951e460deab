"""Lemma 16, and its proof in D.3.2: how far one step moves the rescaled policy π̂(a₁|s)."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, exp
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Foil, Instance
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, define, forall, implies, lemma, proof
from verify.logic.library.elementary import exp_sign
from verify.mdp import HardMDP, hard
from verify.mdp.generators import logits
from verify.papers.pg.generators import hard_mdp
from verify.papers.pg.instances.one_step import ANY_STEP, MODELS, logit_table
from verify.papers.pg.model.axioms import update
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.iterates import rescaled, short_move
from verify.papers.pg.model.parameters import H, eta, gamma
from verify.papers.pg.model.settings import ASCENT
from verify.papers.pg.model.states import ACTIONS, a, a1, is_action, s
from verify.papers.pg.model.symbols import gradient, pi_hat, t, theta, theta_max


@st.composite
def primary_steps(draw: st.DrawFn, models: st.SearchStrategy[HardMDP] = MODELS) -> Instance:
    """A step of at most (1 − γ)/6, often with the states below s learnt, so that a₁ is best."""
    M = draw(models)
    s = draw(st.integers(3, M.H))
    theta = list(draw(logits(M)))
    if draw(st.booleans()):
        for row in range(1 - s, s):
            theta[row] = tuple(Fraction(9 * (a == hard.a1)) for a in range(M.shape[row]))
    theta[s] = tuple(x / 10 for x in theta[s])
    eta = (1 - M.gamma) / 6 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 0}


SHORTER_STEP = assume({"0 < η ≤ (1 − γ)/6": [0 < eta, eta <= (1 - gamma) / 6]})
_A_STEP = (HARD_MDP, SHORTER_STEP, assume(between(3, s, H), t >= 0))
_MYOPIC = hard_mdp(Fraction(4, 5), 3, Fraction(1, 6), m=1000)
LONGEST_STEP = {
    "M": _MYOPIC,
    "eta": Fraction(1, 30),
    "theta": logit_table(_MYOPIC, {2: (9, 0), hard.bar(2): (0, 9), hard.bar(3): (0, 9)}),
    "s": 3,
    "t": 0,
}


rise, rise_of_max = theta(t + 1, s, a1) - theta(t, s, a1), theta_max(t + 1, s) - theta_max(t, s)
change, hat = pi_hat(t + 1, s, a1) - pi_hat(t, s, a1), pi_hat(t, s, a1)
rising, falling = [rise >= 0, rise_of_max <= 0], [rise <= 0, rise_of_max >= 0]
bracket = rise - rise_of_max


@define(r"\Delta^{(#1)}(#2)", t, s)
def _bracket(t: Formula, s: Formula) -> Formula:
    return bracket


@define("c^{(#1)}(#2)", t, s)
def _c(t: Formula, s: Formula) -> Formula:
    return change / (hat * _bracket(t, s))  # (135)


@theorem(
    "pg.lemma16",
    title="The rescaled policy follows its exponent almost linearly",
    setting=ASCENT,
    given=primary_steps(),
    foil=Foil("0.9995 for 0.72", least=R("0.9995")),
    edges=[LONGEST_STEP],
    cost=2,
    reading=ANY_STEP
    + """ Δ is the bracket in (135). Where it is 0, both sides are 0 and
    every c fits, so that the lemma has nothing to say.""",
    equations=("135",),
)
def lemma16(least: Real = R("0.72")) -> Stating:
    yield from _A_STEP
    c, moves = _c(t, s), _bracket(t, s) != 0
    yield "rising", implies(rising, moves, [1 <= c, c < R(3, 2)])
    yield "falling", implies(falling, moves, [least < c, c <= 1])


@lemma(ASCENT)
def rescaled_step() -> Stating:
    """Lemma 16 without a quotient, which needs only the sign of the bracket."""
    yield from _A_STEP
    yield "exact", pi_hat(t + 1, s, a1) == hat * exp(bracket)
    yield "tangent", change >= hat * bracket
    yield "rising", implies(bracket >= 0, change <= R(3, 2) * hat * bracket)
    yield "falling", implies(bracket <= 0, change <= R("0.72") * hat * bracket)


@theorem(
    "pg.lemma16.step1",
    step_of="pg.lemma16",
    title="No parameter moves by more than 1/3",
    setting=ASCENT,
    given=primary_steps(),
    foil=Foil("1/1500 for 1/3", C=R(1, 1500)),
    edges=[LONGEST_STEP],
    cost=4,
)
def short_moves(C: Real = R(1, 3)) -> Stating:
    yield from _A_STEP
    yield (
        "each parameter",
        forall(a, is_action(s, a), abs(theta(t + 1, s, a) - theta(t, s, a)) <= C),
    )
    yield "the exponent", abs(bracket) <= 2 * C


@step(
    "pg.lemma16.step2",
    step_of="pg.lemma16",
    title="The exponential is nearly linear up to ±2/3",
    over={"x": reals(gt=0, le=R(2, 3)), "y": reals(ge=R(-2, 3), lt=0)},
    reading="The paper leaves out the ends ±2/3, which the line before allows. We include them.",
)
def nearly_linear(x: Real, y: Real) -> Conclusions:
    yield "rising", [x <= exp(x) - 1, exp(x) - 1 < R(3, 2) * x]
    yield "falling", [y <= exp(y) - 1, exp(y) - 1 < R("0.72") * y]


def _linear(x: Formula) -> list[Any]:
    """The step, for a positive and for a negative x."""
    return [nearly_linear(x=x, y=R(-1, 2)), nearly_linear(x=R(1, 2), y=x)]


@proof(short_moves)
def _(p: Derivation) -> None:
    with p.show("each parameter") as each:
        p.qed(p.have(abs(eta * gradient(t, s, a)) <= R(1, 3), short_move["gradient"]), update)
    p.qed(each(a=ACTIONS), theta_max(t, s), theta_max(t + 1, s))


@proof(rescaled_step)
def _(p: Derivation) -> None:
    old = theta(t, s, a1) - theta_max(t, s)
    split = p.calculus(exp(old + bracket) == exp(old) * exp(bracket))
    exact = p.have("exact", split, hat, pi_hat(t + 1, s, a1))
    p.know(rescaled["range"])
    p.have("tangent", exact, exp_sign(x=bracket))
    p.qed(exact, exp_sign(x=bracket), short_moves["the exponent"], _linear(bracket))


@proof(lemma16)
def _(p: Derivation) -> None:
    p.know(rescaled["range"])
    with p.show(
        implies(bracket != 0, change / (hat * bracket) == (exp(bracket) - 1) / bracket)
    ) as c:
        p.qed(rescaled_step["exact"])
    p.qed(c, short_moves["the exponent"], _linear(bracket))
