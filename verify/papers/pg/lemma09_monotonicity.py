"""Lemma 9: softmax PG never lowers a value."""

from fractions import Fraction
from itertools import islice

from hypothesis import strategies as st

from verify.arithmetic import R, Real, exp
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import About, Conclusions, Foil, Hypotheses, Instance, claim
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof
from verify.logic.library.exponential import exp_sign
from verify.mdp import Model, Table
from verify.mdp.generators import logits, mdps
from verify.papers.pg.definitions import KEY_STATES
from verify.papers.pg.generators import hard_mdps
from verify.papers.pg.model.axioms import bellman, policy, softmax, update, value
from verify.papers.pg.model.facts import RANK, SUCCESSORS, every_action, gradient_sign, signs
from verify.papers.pg.model.hypotheses import FORWARD, HARD_MDP
from verify.papers.pg.model.iterates import monotone, normaliser, positive
from verify.papers.pg.model.settings import ASCENT
from verify.papers.pg.model.symbols import (
    ACTIONS,
    A,
    Q,
    V,
    Z,
    a,
    eta,
    gamma,
    gradient,
    is_action,
    is_key,
    over_actions,
    pi,
    s,
    t,
    theta,
    u,
)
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


@lemma(ASCENT)
def reweighted() -> Stating:
    """A step multiplies each probability by e^(ηg), and then all of a state's by one factor."""
    yield from (HARD_MDP, assume(t >= 0, is_key(s)))
    tilted = Z(t, s) / Z(t + 1, s) * pi(t, s, a) * exp(eta * gradient(t, s, a))
    yield forall(a, is_action(s, a), pi(t + 1, s, a) == tilted)


@proof(reweighted)
def _(p: Derivation) -> None:
    p.know(normaliser)
    with p.show(""):
        x, y = theta(t, s, a), eta * gradient(t, s, a)
        moved = p.have(exp(theta(t + 1, s, a)) == exp(x + y), update)
        p.qed(moved, p.calculus(exp(x + y) == exp(x) * exp(y)), softmax(t=[t, t + 1]))


@lemma(ASCENT)
def improves() -> Stating:
    """If no Q-value of a state falls in a step, its value does not."""
    yield from (HARD_MDP, FORWARD, assume(t >= 0, is_key(s)))
    yield assume(every_action(lambda a: Q(t + 1, s, a) >= Q(t, s, a)))
    yield V(t + 1, s) >= V(t, s)


@proof(improves)
def _(p: Derivation) -> None:
    p.know(positive, normaliser)
    factor, lead = Z(t, s) / Z(t + 1, s), A(t, s, a)
    gain = pi(t + 1, s, a) * (Q(t + 1, s, a) - V(t, s))
    with p.show(
        forall(
            a, is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a), gain >= factor * pi(t, s, a) * lead
        )
    ) as each:
        move = eta * gradient(t, s, a)
        tilt = p.have(lead * exp(move) >= lead, gradient_sign, exp_sign(x=move))
        share = p.have(factor * pi(t, s, a) > 0)
        old = p.have(pi(t + 1, s, a) * lead >= factor * pi(t, s, a) * lead, reweighted, tilt, share)
        p.qed(old)
    before = p.have(
        over_actions(s, lambda a: factor * pi(t, s, a) * A(t, s, a)) == 0, value, policy["sums"]
    )
    gains = over_actions(s, lambda a: pi(t + 1, s, a) * (Q(t + 1, s, a) - V(t, s)))
    after = p.have(gains == V(t + 1, s) - V(t, s), value(t=t + 1), policy["sums"](t=t + 1))
    p.qed(each(a=ACTIONS), before, after, p.hypotheses[-1])


@proof(monotone)
def _(p: Derivation) -> None:
    actions = every_action(lambda a: Q(t + 1, s, a) >= Q(t, s, a))
    rise = forall([s, t], is_key(s), t >= 0, [V(t + 1, s) >= V(t, s), actions])
    with p.strong_induction(rise, RANK) as step:
        ahead = [bellman(t=[t, t + 1]), bellman["adjoint"](t=[t, t + 1], s=-s)]
        p.qed(p.have(actions, ahead, step.hypothesis(s=SUCCESSORS), signs), improves)
    for label, free, holds in (
        ("V", [s, u], V(u, s) <= V(t, s)),
        ("Q", [s, u, a], implies(is_action(s, a), Q(u, s, a) <= Q(t, s, a))),
    ):
        with p.induction(
            forall(t, t >= 0, forall(free, is_key(s), between(0, u, t), holds))
        ) as span:
            p.qed(span.hypothesis, step)
        p.have(label, span)


@proof(lemma9_hard)
def _(p: Derivation) -> None:
    for label in "V", "Q":
        with p.show(label):
            p.qed(monotone[label](u=t, t=t + 1))
