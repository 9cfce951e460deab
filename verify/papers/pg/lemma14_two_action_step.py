"""Lemma 14, and its proof in C.3: how far one step moves π(a₁|s) at a state with two actions."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, convert, equal, exp, floating
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Foil, Instance, claim
from verify.claims.proving import reals, step
from verify.mdp import HardMDP, Table
from verify.mdp.generators import logits
from verify.mdp.hard import a0, a1, bar
from verify.papers.pg.instances.one_step import (
    ANY_STEP,
    MODELS,
    SMALL,
    after,
    logit_table,
    one_step,
    slope,
)
from verify.solvers.policy_gradient import gradient


@st.composite
def two_action_steps(draw: st.DrawFn, *, rising: bool, longest: int = 1) -> Instance:
    """A row s with two actions, and an η that moves its log-odds by up to about ``longest``."""
    M = draw(MODELS)
    theta = list(draw(logits(M)))
    s = draw(st.sampled_from([1, 2] * rising + [bar(k) for k in range(1, M.H + 1)]))
    if draw(st.integers(0, 3)):
        lead = draw(rationals(0, 6))
        theta[s] = (lead, -lead)
    scout = floating()
    speed = abs(slope(convert(M, scout), convert(theta, scout), s))
    # Where the gradient is lost in rounding, any η will do.
    eta = longest * draw(rationals(0, 1, open_low=True)) / Fraction(f"{2 * float(speed) or 1:.6e}")
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s}


def _change(M: HardMDP, eta: Real, theta: Table, s: int) -> tuple[Real, Real]:
    """π⁽ᵗ⁺¹⁾(a₁|s) − π⁽ᵗ⁾(a₁|s), and η π⁽ᵗ⁾(a₁|s) ∂V(μ)/∂θ(s, a₁)."""
    now, then = (i.evaluation for i in one_step(M, eta, theta))
    return then.pi[s][a1] - now.pi[s][a1], eta * now.pi[s][a1] * gradient(M, now)[s][a1]


_TWO_ACTIONS = {"s has two actions": lambda M, s: M.shape[s] == 2, "η > 0": lambda eta: eta > 0}
_A0_LEADS = {
    "π⁽ᵗ⁺¹⁾(a₀|s) ≥ 1/2": lambda M, eta, theta, s: after(M, eta, theta).pi[s][a0] >= R(1, 2)
}
_SETTING = r"""Let state $s$ have the actions $a_0$ and $a_1$, and write
    $g = \partial V^{(t)}(\mu)/\partial\theta(s,a_1)$. """


def _two_action_edge(s: int, lead: object, eta: object) -> Instance:
    theta = logit_table(SMALL, {s: (lead, 0)})
    return {"M": SMALL, "eta": R(eta).fraction(), "theta": theta, "s": s}


@claim(
    "pg.lemma14.i",
    title="A falling probability falls no faster than its gradient says",
    statement=_SETTING
    + r"""If $g \le 0$, then
    $$\pi^{(t+1)}(a_1|s) - \pi^{(t)}(a_1|s) \ge 2\eta\, \pi^{(t)}(a_1|s)\, g.$$""",
    given=two_action_steps(rising=False, longest=5),
    hypotheses={**_TWO_ACTIONS, "g ≤ 0": lambda M, theta, s: slope(M, theta, s) <= 0},
    foil=Foil("1.999 for 2", C=R("1.999")),
    edges=[_two_action_edge(bar(1), 20, 1)],
    cost=2,
    reading=ANY_STEP,
    equations=("115",),
)
def lemma14_i(M: HardMDP, eta: Real, theta: Table, s: int, C: Real | int = 2) -> Conclusions:
    change, drift = _change(M, eta, theta, s)
    yield "(115)", change >= C * drift


@claim(
    "pg.lemma14.ii",
    title="A falling probability does fall",
    statement=_SETTING
    + r"""If $\pi^{(t+1)}(a_0|s) \ge 1/2$ and $-1 \le 2\eta g \le 0$, then
    $$\pi^{(t+1)}(a_1|s) - \pi^{(t)}(a_1|s) \le \frac{\eta}{2}\, \pi^{(t)}(a_1|s)\, g.$$""",
    given=two_action_steps(rising=False),
    hypotheses={
        **_TWO_ACTIONS,
        **_A0_LEADS,
        "−1 ≤ 2ηg ≤ 0": lambda M, eta, theta, s: [
            -1 <= 2 * eta * slope(M, theta, s),
            slope(M, theta, s) <= 0,
        ],
    },
    foil=Foil("0.64 η for η/2", C=R("0.64")),
    edges=[_two_action_edge(bar(1), "-0.99", "32.8")],
    cost=2,
    reading=ANY_STEP,
    equations=("116",),
)
def lemma14_ii(
    M: HardMDP, eta: Real, theta: Table, s: int, C: Number = Fraction(1, 2)
) -> Conclusions:
    change, drift = _change(M, eta, theta, s)
    yield "(116)", change <= C * drift


@claim(
    "pg.lemma14.iii",
    title="A rising probability rises as fast as its gradient says",
    statement=_SETTING
    + r"""If $\pi^{(t+1)}(a_0|s) \ge 1/2$ and $g \ge 0$, then
    $$\pi^{(t+1)}(a_1|s) - \pi^{(t)}(a_1|s) \ge \eta\, \pi^{(t)}(a_1|s)\, g.$$""",
    given=two_action_steps(rising=True, longest=2),
    hypotheses={**_TWO_ACTIONS, **_A0_LEADS, "g ≥ 0": lambda M, theta, s: slope(M, theta, s) >= 0},
    foil=Foil("1.001 η for η", C=R("1.001")),
    edges=[_two_action_edge(1, "0.0001", "0.0001")],
    cost=2,
    reading=ANY_STEP,
    equations=("117",),
)
def lemma14_iii(M: HardMDP, eta: Real, theta: Table, s: int, C: Real | int = 1) -> Conclusions:
    change, drift = _change(M, eta, theta, s)
    yield "(117)", change >= C * drift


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
