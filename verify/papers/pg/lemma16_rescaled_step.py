"""Lemma 16, and its proof in D.3.2: how far one step moves the rescaled policy π̂(a₁|s)."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, exp, maximum
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Foil, Instance, Measured, claim
from verify.claims.proving import reals, step
from verify.mdp import HardMDP, Table
from verify.mdp.generators import logits
from verify.mdp.hard import a1, bar
from verify.papers.pg.generators import hard_mdp
from verify.papers.pg.instances.one_step import (
    ANY_STEP,
    BOUNDED,
    MODELS,
    SMALL_P,
    SMALL_P_MODELS,
    logit_table,
    one_step,
    rescaled,
)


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


@claim(
    "pg.lemma16.step1",
    step_of="pg.lemma16",
    title="No parameter moves by more than 1/3",
    statement=r"""If $0 < \eta \le (1-\gamma)/6$, then in one step no $\theta(s,a)$ moves by more
    than $1/3$, and $\theta(s,a_1) - \max_a \theta(s,a)$ moves by at most $2/3$.""",
    given=primary_steps(SMALL_P_MODELS),
    hypotheses={**SHORTER_STEP, **SMALL_P},
    foil=Foil("1/1500 for 1/3", C=R(1, 1500)),
    edges=[LONGEST_STEP],
    reading=BOUNDED,
    cost=4,
)
def short_moves(
    M: HardMDP, eta: Real, theta: Table, s: int, C: Number = Fraction(1, 3)
) -> Conclusions:
    old, new = theta[s], one_step(M, eta, theta)[1].theta[s]
    yield "each parameter", [abs(y - x) <= C for x, y in zip(old, new)]
    yield "the exponent", abs(new[a1] - old[a1] + maximum(old) - maximum(new)) <= 2 * C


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
