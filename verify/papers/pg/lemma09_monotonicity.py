"""Lemma 9: softmax PG never lowers a value, on any MDP."""

from hypothesis import strategies as st

from verify import About, mdps
from verify.logic.library.inequalities import average_between
from verify.papers.pg.theory import *

from .instances.steps import with_small_step
from .theory import any_mdp
from .theory.any_mdp import (
    ANY_ASCENT,
    ANY_STEPS,
    DISCOUNTED,
    P,
    actions,
    balanced,
    differences,
    distribution,
    is_state,
    kernel,
    offers,
    reward,
    sum_actions,
    tilted,
)


def _values_rise() -> Stating:
    yield "V", forall([t, s], t >= 0, is_state(s), V(t + 1, s) >= V(t, s))
    yield "Q", forall([t, s, a], t >= 0, is_state(s), offers(s, a), Q(t + 1, s, a) >= Q(t, s, a))


BACKWARDS = Foil("η may be as low as −10⁻²⁴", without=["η > 0"], eta=-R(1, 10**24))
ONE_STEP = ANY_ASCENT.narrowed(
    foil=BACKWARDS,
    method="One step is taken from an arbitrary θ, which stands for any iterate θ^(t).",
    cost=2,
)


@ONE_STEP.theorem(
    "pg.lemma9", title="Softmax PG never lowers a value", given=About("M", mdps(), with_small_step)
)
def lemma9() -> Stating:
    bounded = forall([s, a], is_state(s), offers(s, a), abs(reward(s, a)) <= 1)
    yield from (DISCOUNTED, assume({"−1 ≤ r ≤ 1": bounded}), SMALL_ETA)
    yield from _values_rise()
    p = yield proof
    p.qed(p.use(lemma9_any_step))


@ONE_STEP.theorem(
    "pg.lemma9.any_step",
    title="Softmax PG never lowers a value, however long its step",
    lead="This strengthening is ours.",
    given=ANY_STEPS,
)
def lemma9_any_step() -> Stating:
    yield from (DISCOUNTED, FORWARD)
    yield from _values_rise()
    p = yield proof
    worst = greatest(any_mdp.k, 0, N - 1, V(t, any_mdp.k) - V(t + 1, any_mdp.k))
    with p.show(
        forall(
            [t, s, a],
            t >= 0,
            is_state(s),
            offers(s, a),
            Q(t + 1, s, a) - Q(t, s, a) >= -gamma * worst,
        )
    ) as actions_fall:
        rises = average_between(
            w=lambda k: P(s, a, k), f=lambda k: V(t + 1, k) - V(t, k), c=-worst, low=0, high=N - 1
        )
        each = p.have(
            forall(
                any_mdp.k,
                between(0, any_mdp.k, N - 1),
                V(t + 1, any_mdp.k) - V(t, any_mdp.k) >= -worst,
            ),
            worst,
        )
        p.qed(p.use(rises["above"], kernel), each, differences["Q"](u=t + 1))
    with p.show(
        forall([t, s], t >= 0, is_state(s), V(t + 1, s) - V(t, s) >= -gamma * worst)
    ) as states_fall:

        def better(b: Formula) -> Formula:
            return Q(t + 1, s, b) - Q(t, s, b)

        rises = average_between(
            w=lambda b: pi(t + 1, s, b), f=better, c=-gamma * worst, low=0, high=actions(s) - 1
        )
        each = p.have(
            forall(b, between(0, b, actions(s) - 1), better(b) >= -gamma * worst), actions_fall(a=b)
        )
        p.qed(p.use(rises["above"], distribution(t=t + 1)), each, differences["V"](u=t + 1), gains)
    with p.show(forall(t, t >= 0, worst <= 0)) as none:
        state, there = p.choose(
            any_mdp.k,
            [between(0, any_mdp.k, N - 1), V(t, any_mdp.k) - V(t + 1, any_mdp.k) == worst],
            worst,
        )
        p.qed(there, states_fall(s=state))
    p.have("V", none, states_fall)
    p.have("Q", none, actions_fall)


@step(
    "pg.lemma9.step1",
    step_of="pg.lemma9",
    title="Reweighting by the advantage cannot lower it",
    lead=r"""The paper cites Lemma 9 without proof; this is the step on which ours turns, with
    $\kappa = \eta\, d_\mu(s)\, \pi(a \mid s)/(1-\gamma)$ and $A = A(s,a)$.""",
    over={"kappa": reals(ge=0, tex=r"\kappa"), "A": reals()},
)
def reweighting(kappa: Real, A: Real) -> Stating:
    yield A * exp(kappa * A) >= A


@ANY_ASCENT.lemma
def gains() -> Stating:
    """The old advantage is not negative on average under the new policy."""
    yield from (DISCOUNTED, FORWARD, assume(t >= 0, is_state(s)))
    yield sum_actions(s, pi(t + 1, s, b) * A(t, s, b)) >= 0
    p = yield proof
    factor, lead = any_mdp.normaliser(t, s) / any_mdp.normaliser(t + 1, s), A(t, s, b)
    new, old = (sum_actions(s, pi(when, s, b) * lead) for when in (t + 1, t))
    with p.each_term(new >= factor * old) as compared:
        kappa = eta * d(t, s) * pi(t, s, b) / (1 - gamma)
        forward = p.have(kappa >= 0, any_mdp.flow["signs"], distribution["signs"](a=b))
        moved = p.use(tilted(u=t + 1, a=b, x=kappa * lead), any_mdp.update(a=b), gradient(t, s, b))
        share = p.have(
            factor * pi(t, s, b) > 0, distribution["Z"](t=[t, t + 1]), distribution["signs"](a=b)
        )
        p.qed(moved, share, p.use(reweighting(kappa=kappa, A=lead), forward))
    p.qed(compared, balanced)


@ASCENT.theorem(
    "pg.lemma9.hard",
    title="Softmax PG never lowers a value of the hard MDP",
    given=hard_mdps(c_p=None).flatmap(About("M", st.nothing(), with_small_step).on),
    foil=BACKWARDS,
    reading=KEY_STATES,
    cost=4,
)
def lemma9_hard() -> Stating:
    yield SMALL_ETA
    yield "V", forall([t, s], t >= 0, is_key(s), V(t + 1, s) >= V(t, s))
    yield "Q", forall([t, s, a], t >= 0, is_key(s), is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a))
    p = yield proof
    for label in "V", "Q":
        p.have(label, monotone[label](u=t, t=t + 1))
