"""Lemmas 14 and 16: how far one step moves π(a₁|s), and its rescaled form π̂(a₁|s)."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, convert, floating, maximum
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Foil, Instance, Measured, claim
from verify.mdp import HardMDP, Table
from verify.mdp.generators import logits
from verify.mdp.hard import a0, a1, bar
from verify.papers.pg.generators import hard_mdp
from verify.papers.pg.updates import (
    ANY_STEP,
    MODELS,
    SMALL,
    after,
    logit_table,
    one_step,
    rescaled,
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


@st.composite
def primary_steps(draw: st.DrawFn, models: st.SearchStrategy[HardMDP] = MODELS) -> Instance:
    """A step of at most (1 − γ)/6, often with the states below s learnt, so that a₁ is best."""
    M = draw(models)
    s = draw(st.integers(3, M.H))
    theta = list(draw(logits(M)))
    if draw(st.booleans()):
        for row in range(1 - s, s):
            theta[row] = tuple(Fraction(9 * (a == a1)) for a in range(M.shape[row]))
    theta[s] = tuple(x / 10 for x in theta[s])
    eta = (1 - M.gamma) / 6 * draw(rationals(0, 1, open_low=True))
    return {"M": M, "eta": eta, "theta": tuple(theta), "s": s}


SHORTER_STEP = {"0 < η ≤ (1 − γ)/6": lambda M, eta: [eta > 0, eta <= (1 - M.gamma) / 6]}
_MYOPIC = hard_mdp(Fraction(4, 5), 3, Fraction(1, 6), m=1000)
LONGEST_STEP = {
    "M": _MYOPIC,
    "eta": Fraction(1, 30),
    "theta": logit_table(_MYOPIC, {2: (9, 0), bar(2): (0, 9), bar(3): (0, 9)}),
    "s": 3,
}


@claim(
    "pg.lemma16",
    title="The rescaled policy follows its exponent almost linearly",
    statement=r"""Let $3 \le s \le H$ and $0 < \eta \le (1-\gamma)/6$. Write $\Delta_1$ and
    $\Delta_{\max}$ for the changes of $\theta(s,a_1)$ and of $\max_a \theta(s,a)$ from step $t$ to
    step $t+1$, and define $c$ by
    $$\hat\pi^{(t+1)}(a_1|s) - \hat\pi^{(t)}(a_1|s)
    = c\, \hat\pi^{(t)}(a_1|s)\, (\Delta_1 - \Delta_{\max}).$$
    Then $c \in [1, 1.5)$ if $\Delta_1 \ge 0 \ge \Delta_{\max}$, and $c \in (0.72, 1]$ if
    $\Delta_1 \le 0 \le \Delta_{\max}$.""",
    given=primary_steps(),
    hypotheses=SHORTER_STEP,
    foil=Foil("0.9995 for 0.72", least=R("0.9995")),
    edges=[LONGEST_STEP],
    cost=2,
    reading=ANY_STEP
    + """ Where the bracket in (135) is 0, both sides are 0 and every c fits; c is then read as 1,
    its limit.""",
    uses=("pg.lemma1",),
    equations=("135",),
)
def lemma16(
    M: HardMDP, eta: Real, theta: Table, s: int, least: Number = Fraction("0.72")
) -> Conclusions:
    new = one_step(M, eta, theta)[1].theta
    rise, rise_of_max = new[s][a1] - theta[s][a1], maximum(new[s]) - maximum(theta[s])
    up, down = rise >= 0 and rise_of_max <= 0, rise <= 0 and rise_of_max >= 0
    # Both cases hold just where the bracket of (135) is 0.
    if bool(up) != bool(down):
        c = (rescaled(new, s, a1) / rescaled(theta, s, a1) - 1) / (rise - rise_of_max)
        yield ("rising", [c >= 1, c < R(3, 2)]) if up else ("falling", [c > least, c <= 1])
        yield Measured("largest c" if up else "least c", c, largest=bool(up))
