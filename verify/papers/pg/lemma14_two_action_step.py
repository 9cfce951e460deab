"""Lemma 14, and its proof in C.3: how far one step moves π(a₁|s) at a state with two actions."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, convert, equal, exp, floating
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Foil, Instance
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, lemma, proof
from verify.logic.library.elementary import exp_sign
from verify.mdp import hard
from verify.mdp.generators import logits
from verify.papers.pg.instances.one_step import ANY_STEP, MODELS, SMALL, logit_table, slope
from verify.papers.pg.model.axioms import policy, update
from verify.papers.pg.model.facts import gradients
from verify.papers.pg.model.hypotheses import FORWARD, HARD_MDP
from verify.papers.pg.model.iterates import odds, positive
from verify.papers.pg.model.parameters import eta
from verify.papers.pg.model.settings import ASCENT
from verify.papers.pg.model.states import a0, a1, has_two_actions, s
from verify.papers.pg.model.symbols import gradient, pi, t, theta


@st.composite
def two_action_steps(draw: st.DrawFn, *, rising: bool, longest: int = 1) -> Instance:
    """A row s with two actions, and an η that moves its log-odds by up to about ``longest``."""
    M = draw(MODELS)
    theta = list(draw(logits(M)))
    s = draw(st.sampled_from([1, 2] * rising + [hard.bar(k) for k in range(1, M.H + 1)]))
    if draw(st.integers(0, 3)):
        lead = draw(rationals(0, 6))
        theta[s] = (lead, -lead)
    scout = floating()
    speed = abs(slope(convert(M, scout), convert(theta, scout), s))
    # Where the gradient is lost in rounding, any η will do.
    eta = longest * draw(rationals(0, 1, open_low=True)) / Fraction(f"{2 * float(speed) or 1:.6e}")
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s, "t": 0}


_TWO_ACTIONS = assume(has_two_actions(s), t >= 0)
_A0_LEADS = assume(pi(t + 1, s, a0) >= R(1, 2))
change, g = pi(t + 1, s, a1) - pi(t, s, a1), gradient(t, s, a1)
_STEP: dict[str, Any] = {"setting": ASCENT, "reading": ANY_STEP, "cost": 2}


def _two_action_edge(s: int, lead: object, eta: object) -> Instance:
    theta = logit_table(SMALL, {s: (lead, 0)})
    return {"M": SMALL, "eta": R(eta).fraction(), "theta": theta, "s": s, "t": 0}


@theorem(
    "pg.lemma14.i",
    title="A falling probability falls no faster than its gradient says",
    given=two_action_steps(rising=False, longest=5),
    foil=Foil("1.999 for 2", C=R("1.999")),
    edges=[_two_action_edge(hard.bar(1), 20, 1)],
    equations=("115",),
    **_STEP,
)
def lemma14_i(C: Real | int = 2) -> Stating:
    yield from (HARD_MDP, FORWARD, _TWO_ACTIONS, assume(g <= 0))
    yield "(115)", change >= C * eta * pi(t, s, a1) * g


@theorem(
    "pg.lemma14.ii",
    title="A falling probability does fall",
    given=two_action_steps(rising=False),
    foil=Foil("0.64 η for η/2", C=1 / R("0.64")),
    edges=[_two_action_edge(hard.bar(1), "-0.99", "32.8")],
    equations=("116",),
    **_STEP,
)
def lemma14_ii(C: Real | int = 2) -> Stating:
    yield from (HARD_MDP, FORWARD, _TWO_ACTIONS, _A0_LEADS, assume(between(-1, 2 * eta * g, 0)))
    yield "(116)", change <= eta / C * pi(t, s, a1) * g


@theorem(
    "pg.lemma14.iii",
    title="A rising probability rises as fast as its gradient says",
    given=two_action_steps(rising=True, longest=2),
    foil=Foil("1.001 η for η", C=R("1.001")),
    edges=[_two_action_edge(1, "0.0001", "0.0001")],
    equations=("117",),
    **_STEP,
)
def lemma14_iii(C: Real | int = 1) -> Stating:
    yield from (HARD_MDP, FORWARD, _TWO_ACTIONS, _A0_LEADS, assume(g >= 0))
    yield "(117)", change >= C * eta * pi(t, s, a1) * g


@step(
    "pg.eq118",
    step_of="pg.lemma14",
    title="The change in a two-action softmax",
    lead=r"The parameters of $a_1$ and $a_0$ move from $(x, -x)$ to $(y, -y)$.",
    over={"x": reals(), "y": reals()},
)
def eq118(x: Real, y: Real) -> Conclusions:
    old, new = exp(x) / (exp(x) + exp(-x)), exp(y) / (exp(y) + exp(-y))
    yield equal(new - old, exp(-y) / (exp(y) + exp(-y)) * old * (exp(2 * (y - x)) - 1))


@step(
    "pg.lemma14.step1",
    step_of="pg.lemma14",
    title="A tangent and a chord of the exponential",
    over={"x": reals(), "y": reals(ge=-1, le=0)},
)
def tangent_and_chord(x: Real, y: Real) -> Conclusions:
    yield "tangent", exp(x) - 1 >= x
    yield "chord", exp(y) - 1 <= y / 2


@lemma(ASCENT)
def exact_change() -> Stating:
    """(118)."""
    yield from (HARD_MDP, _TWO_ACTIONS)
    yield change == pi(t + 1, s, a0) * pi(t, s, a1) * (exp(2 * eta * g) - 1)


@proof(exact_change)
def _(p: Derivation) -> None:
    old, new = (theta(when, s, a1) - theta(when, s, a0) for when in (t, t + 1))
    moved = p.have(new == old + 2 * eta * g, update(a=[a0, a1]), gradients["two"])
    split = p.calculus(exp(old + 2 * eta * g) == exp(old) * exp(2 * eta * g))
    scaled = p.have(exp(new) == exp(old) * exp(2 * eta * g), moved, split)
    p.qed(scaled, odds(t=[t, t + 1], a=a1, b=a0), policy["sums"](t=[t, t + 1]))


def _relative_change(p: Derivation, holds: Callable[[Formula], Any], *by: Any) -> None:
    """Bound the change as a share of π(a₁|s), and multiply out."""
    p.know(positive)
    share = pi(t + 1, s, a0) * (exp(2 * eta * g) - 1)
    p.qed(p.have(holds(share), *by), exact_change)


@proof(lemma14_i)
def _(p: Derivation) -> None:
    _relative_change(p, lambda share: share >= 2 * eta * g, exp_sign(x=2 * eta * g))


@proof(lemma14_ii)
def _(p: Derivation) -> None:
    chord = tangent_and_chord(x=0, y=2 * eta * g)
    _relative_change(p, lambda share: share <= eta / 2 * g, chord)


@proof(lemma14_iii)
def _(p: Derivation) -> None:
    _relative_change(p, lambda share: share >= eta * g, exp_sign(x=2 * eta * g))
