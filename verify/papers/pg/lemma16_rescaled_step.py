"""Lemma 16, and its proof in D.3.2: how far one step moves the rescaled policy π̂(a₁|s)."""

from verify.papers.pg.theory import *

from .instances.steps import one_step, primary_steps

SHORTER_STEP = assume({"0 < η ≤ (1 − γ)/6": [0 < eta, eta <= (1 - gamma) / 6]})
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


_MYOPIC = hard_mdp(Fraction(4, 5), 3, Fraction(1, 6), m=1000)
ONE_STEP = ASCENT.narrowed(
    SHORTER_STEP,
    assume(between(3, s, H), t >= 0),
    facts=[rescaled["range"]],
    given=primary_steps(),
    edges=[one_step({2: (9, 0), -2: (0, 9), -3: (0, 9)}, "1/30", M=_MYOPIC)],
)


@ONE_STEP.theorem(
    "pg.lemma16",
    title="The rescaled policy follows its exponent almost linearly",
    foil=Foil("0.9995 for 0.72", least=R("0.9995")),
    cost=2,
    reading=ANY_STEP
    + """ Δ is the bracket in (135). Where it is 0, both sides are 0 and
    every c fits, so that the lemma has nothing to say.""",
    equations=("135",),
)
def lemma16(least: Real = R("0.72")) -> Stating:
    """The factor $c$ is defined by (135), which is solved for it here."""
    c, moves = _c(t, s), _bracket(t, s) != 0
    yield "rising", implies(rising, moves, [1 <= c, c < R(3, 2)])
    yield "falling", implies(falling, moves, [least < c, c <= 1])
    p = yield proof
    old, later = theta(t, s, a1) - theta_max(t, s), pi_hat(t + 1, s, a1)
    split = p.calculus(exp(old + bracket) == exp(old) * exp(bracket))
    exact = p.have(later == hat * exp(bracket), split, hat, later)
    either_sign = nearly_linear(x=bracket, y=R(-1, 2)), nearly_linear(x=R(1, 2), y=bracket)
    p.qed(exact, short_moves["the exponent"], either_sign)


@ONE_STEP.theorem(
    "pg.lemma16.step1",
    step_of="pg.lemma16",
    title="No parameter moves by more than 1/3",
    foil=Foil("1/1500 for 1/3", C=R(1, 1500)),
    cost=4,
)
def short_moves(C: Real = R(1, 3)) -> Stating:
    move = theta(t + 1, s, a) - theta(t, s, a)
    yield "each parameter", forall(a, is_action(s, a), abs(move) <= C)
    yield "the exponent", abs(bracket) <= 2 * C
    p = yield proof
    each = p.have("each parameter", short_move["gradient"], update)
    p.qed(each(a=ACTIONS), theta_max(t, s), theta_max(t + 1, s))


@step(
    "pg.lemma16.step2",
    step_of="pg.lemma16",
    title="The exponential is nearly linear up to ±2/3",
    over={"x": reals(gt=0, le=R(2, 3)), "y": reals(ge=R(-2, 3), lt=0)},
    reading="The paper leaves out the ends ±2/3, which the line before allows. We include them.",
)
def nearly_linear(x: Real, y: Real) -> Stating:
    yield "rising", [x <= exp(x) - 1, exp(x) - 1 < R(3, 2) * x]
    yield "falling", [y <= exp(y) - 1, exp(y) - 1 < R("0.72") * y]


UNCHECKED = (defines("119", "the rescaled policy π̂"),)
