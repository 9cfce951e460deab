"""Lemma 14, and its proof in C.3: how far one step moves π(a₁|s) at a state with two actions."""

from verify.papers.pg.theory import *

from .instances.steps import one_step, two_action_steps

_TWO_ACTIONS = assume(has_two_actions(s), t >= 0)
_A0_LEADS = assume(pi(t + 1, s, a0) >= R(1, 2))
change, g = pi(t + 1, s, a1) - pi(t, s, a1), gradient(t, s, a1)
share = pi(t + 1, s, a0) * (exp(2 * eta * g) - 1)
"""The change, as a share of π(a₁|s)."""
ONE_STEP = ASCENT.narrowed(FORWARD, _TWO_ACTIONS, facts=[positive], reading=ANY_STEP, cost=2)


@ONE_STEP.theorem(
    "pg.lemma14.i",
    title="A falling probability falls no faster than its gradient says",
    given=two_action_steps(rising=False, longest=5),
    foil=Foil("1.999 for 2", C=R("1.999")),
    edges=[one_step({-1: (20, 0)}, 1, s=-1)],
    equations=("115",),
)
def lemma14_i(C: Real | int = 2) -> Stating:
    yield assume(g <= 0)
    yield "(115)", change >= C * eta * pi(t, s, a1) * g
    p = yield proof
    p.qed(p.have(share >= 2 * eta * g, tangent_and_chord(x=2 * eta * g, y=0)), exact_change)


@ONE_STEP.theorem(
    "pg.lemma14.ii",
    title="A falling probability does fall",
    given=two_action_steps(rising=False),
    foil=Foil("0.64 η for η/2", C=1 / R("0.64")),
    edges=[one_step({-1: ("-0.99", 0)}, "32.8", s=-1)],
    equations=("116",),
)
def lemma14_ii(C: Real | int = 2) -> Stating:
    yield from (_A0_LEADS, assume(between(-1, 2 * eta * g, 0)))
    yield "(116)", change <= eta / C * pi(t, s, a1) * g
    p = yield proof
    p.qed(p.have(share <= eta / 2 * g, tangent_and_chord(x=0, y=2 * eta * g)), exact_change)


@ONE_STEP.theorem(
    "pg.lemma14.iii",
    title="A rising probability rises as fast as its gradient says",
    given=two_action_steps(rising=True, longest=2),
    foil=Foil("1.001 η for η", C=R("1.001")),
    edges=[one_step({1: ("0.0001", 0)}, "0.0001", s=1)],
    equations=("117",),
)
def lemma14_iii(C: Real | int = 1) -> Stating:
    yield from (_A0_LEADS, assume(g >= 0))
    yield "(117)", change >= C * eta * pi(t, s, a1) * g
    p = yield proof
    p.qed(p.have(share >= eta * g, tangent_and_chord(x=2 * eta * g, y=0)), exact_change)


STEP = POLICY.narrowed(step_of="pg.lemma14")


@STEP.step(
    "pg.eq118", title="The change in a two-action softmax", over={"x": reals(), "y": reals()}
)
def eq118(x: Real, y: Real) -> Stating:
    """The parameters of $a_1$ and $a_0$ move from $(x, -x)$ to $(y, -y)$."""
    old, new = exp(x) / (exp(x) + exp(-x)), exp(y) / (exp(y) + exp(-y))
    yield equal(new - old, exp(-y) / (exp(y) + exp(-y)) * old * (exp(2 * (y - x)) - 1))


@STEP.step(
    "pg.lemma14.step1",
    title="A tangent and a chord of the exponential",
    over={"x": reals(), "y": reals(ge=-1, le=0)},
)
def tangent_and_chord(x: Real, y: Real) -> Stating:
    yield "tangent", exp(x) - 1 >= x
    yield "chord", exp(y) - 1 <= y / 2


@ASCENT.lemma
def exact_change() -> Stating:
    """(118): the change of π(a₁|s) in one step, exactly."""
    yield _TWO_ACTIONS
    yield change == pi(t + 1, s, a0) * pi(t, s, a1) * (exp(2 * eta * g) - 1)
    p = yield proof
    opposite = p.have(exp(eta * (g - gradient(t, s, a0))) == exp(2 * eta * g), gradients["two"])
    p.qed(p.use(odds_step["π"](a=a1, b=a0)), opposite, policy["sums"](t=[t, t + 1]))


@ASCENT.lemma
def odds_step() -> Stating:
    """What one step does to the odds of two actions, at any state."""
    old, new = (theta(when, s, a) - theta(when, s, b) for when in (t, t + 1))
    move = eta * (gradient(t, s, a) - gradient(t, s, b))
    yield assume(t >= 0, is_key(s), is_action(s, a), is_action(s, b))
    yield "θ", exp(new) == exp(old) * exp(move)
    yield "π", pi(t + 1, s, a) * pi(t, s, b) == pi(t + 1, s, b) * pi(t, s, a) * exp(move)
    p = yield proof
    scaled = p.have("θ", p.calculus(exp(old + move) == exp(old) * exp(move)), update(a=[a, b]))
    p.have("π", scaled, odds(t=[t, t + 1]))
