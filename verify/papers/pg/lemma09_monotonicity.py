"""Lemma 9: softmax PG never lowers a value."""

from fractions import Fraction
from itertools import islice

from hypothesis import strategies as st

from verify.arithmetic import R, Real, exp
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import About, Conclusions, Foil, Hypotheses, Instance, claim
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, forall
from verify.mdp import Model, Table
from verify.mdp.generators import logits, mdps
from verify.papers.pg.definitions import KEY_STATES
from verify.papers.pg.generators import hard_mdps
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.settings import ASCENT
from verify.papers.pg.model.symbols import Q, V, a, eta, gamma, is_action, is_key, s, t
from verify.solvers.policy_gradient import softmax_pg

SMALL_STEP: Hypotheses = {
    "η > 0": lambda eta: eta > 0,
    "η < (1 − γ)²/5": lambda M, eta: eta < (1 - M.gamma) ** 2 / 5,
}
BACKWARDS = Foil("η may be as low as −10⁻²⁴", without=["η > 0"], eta=-R(1, 10**24))

_RISE = r"""$$V^{(t+1)}(s) \ge V^{(t)}(s) \quad\text{and}\quad Q^{(t+1)}(s,a) \ge Q^{(t)}(s,a)$$
    for every state $s$, action $a$ and $t \ge 0$."""
_FROM_ANYWHERE = "One step is taken from an arbitrary θ, which stands for any iterate θ^(t)."


def small_steps(M: Model) -> st.SearchStrategy[Fraction]:
    """η in (0, (1 − γ)²/5), up to either end."""
    shares = rationals(0, 1, open_low=True, open_high=True)
    return shares.map(lambda share: (1 - share) * (1 - M.gamma) ** 2 / 5)


def with_small_step(M: Model) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"theta": logits(M), "eta": small_steps(M)})


def with_any_step(M: Model) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries({"theta": logits(M), "eta": magnitudes(-24, 24)})


def values_rise(M: Model, eta: Real, theta: Table) -> Conclusions:
    before, after = (it.evaluation for it in islice(softmax_pg(M, eta, theta), 2))
    for state in range(len(M.shape)):
        yield "V", after.V[state] >= before.V[state], f"s = {state}"
        yield "Q", [new >= old for new, old in zip(after.Q[state], before.Q[state])], f"s = {state}"


lemma9 = claim(
    "pg.lemma9",
    title="Softmax PG never lowers a value",
    statement=r"""Run softmax PG on an MDP with rewards in $[-1, 1]$, with
    $0 < \eta < (1-\gamma)^2/5$. Then """
    + _RISE,
    given=About("M", mdps(), with_small_step),
    hypotheses={
        "−1 ≤ r ≤ 1": lambda M: [abs(r) <= 1 for row in M.r for r in row],
        **SMALL_STEP,
    },
    foil=BACKWARDS,
    method=_FROM_ANYWHERE,
    uses=("pg.eq9b",),
)(values_rise)

SMALL_ETA = assume({"η > 0": 0 < eta, "η < (1 − γ)²/5": eta < (1 - gamma) ** 2 / 5})


@theorem(
    "pg.lemma9.hard",
    title="Softmax PG never lowers a value of the hard MDP",
    setting=ASCENT,
    given=hard_mdps(c_p=None).flatmap(About("M", st.nothing(), with_small_step).on),
    foil=BACKWARDS,
    reading=KEY_STATES,
    cost=4,
)
def lemma9_hard() -> Stating:
    yield from (HARD_MDP, SMALL_ETA)
    yield "V", forall([t, s], t >= 0, is_key(s), V(t + 1, s) >= V(t, s))
    yield "Q", forall([t, s, a], t >= 0, is_key(s), is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a))


lemma9_any_step = claim(
    "pg.lemma9.any_step",
    title="Softmax PG never lowers a value, however long its step",
    statement=r"""This strengthening is ours. Run softmax PG on any MDP, with any $\eta > 0$.
    Then """
    + _RISE,
    given=About("M", mdps(), with_any_step),
    hypotheses={"η > 0": SMALL_STEP["η > 0"]},
    foil=BACKWARDS,
    method=_FROM_ANYWHERE,
    uses=("pg.eq9b",),
)(values_rise)


@step(
    "pg.lemma9.step1",
    step_of="pg.lemma9",
    title="Reweighting by the advantage cannot lower it",
    lead=r"""The paper cites Lemma 9 without proof; this is the step on which ours turns, with
    $\kappa = \eta\, d_\mu(s)\, \pi(a \mid s)/(1-\gamma)$ and $A = A(s,a)$.""",
    over={"kappa": reals(ge=0, tex=r"\kappa"), "A": reals()},
)
def reweighting(kappa: Real, A: Real) -> Conclusions:
    yield A * exp(kappa * A) >= A
