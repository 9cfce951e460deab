"""Lemma 9: softmax PG never lowers a value, on any MDP."""

from typing import Any

from verify.arithmetic import Real, exp
from verify.arithmetic.formula import Formula
from verify.claims import About, Conclusions
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, forall, greatest, lemma, proof
from verify.logic.library.inequalities import average_between
from verify.mdp.generators import mdps
from verify.papers.pg.any_mdp.facts import balanced, differences, distribution, tilted
from verify.papers.pg.any_mdp.model import (
    ANY_ASCENT,
    ANY_STEPS,
    DISCOUNTED,
    P,
    actions,
    flow,
    is_state,
    k,
    kernel,
    normaliser,
    offers,
    reward,
    sum_actions,
    update,
)
from verify.papers.pg.lemma09_monotonicity import BACKWARDS, SMALL_ETA, with_small_step
from verify.papers.pg.model.hypotheses import FORWARD
from verify.papers.pg.model.parameters import N, eta, gamma
from verify.papers.pg.model.states import a, b, s
from verify.papers.pg.model.symbols import A, Q, V, d, gradient, pi, t

_ONE_STEP: dict[str, Any] = {
    "setting": ANY_ASCENT,
    "foil": BACKWARDS,
    "method": "One step is taken from an arbitrary θ, which stands for any iterate θ^(t).",
    "cost": 2,
}


def _values_rise() -> Stating:
    yield "V", forall([t, s], t >= 0, is_state(s), V(t + 1, s) >= V(t, s))
    yield "Q", forall([t, s, a], t >= 0, is_state(s), offers(s, a), Q(t + 1, s, a) >= Q(t, s, a))


@theorem(
    "pg.lemma9",
    title="Softmax PG never lowers a value",
    given=About("M", mdps(), with_small_step),
    **_ONE_STEP,
)
def lemma9() -> Stating:
    bounded = forall([s, a], is_state(s), offers(s, a), abs(reward(s, a)) <= 1)
    yield from (DISCOUNTED, assume({"−1 ≤ r ≤ 1": bounded}), SMALL_ETA)
    yield from _values_rise()


@theorem(
    "pg.lemma9.any_step",
    title="Softmax PG never lowers a value, however long its step",
    lead="This strengthening is ours.",
    given=ANY_STEPS,
    **_ONE_STEP,
)
def lemma9_any_step() -> Stating:
    yield from (DISCOUNTED, FORWARD)
    yield from _values_rise()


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


@lemma(ANY_ASCENT)
def gains() -> Stating:
    """The old advantage is not negative on average under the new policy."""
    yield from (DISCOUNTED, FORWARD, assume(t >= 0, is_state(s)))
    yield sum_actions(s, pi(t + 1, s, b) * A(t, s, b)) >= 0


@proof(gains)
def _(p: Derivation) -> None:
    factor, lead = normaliser(t, s) / normaliser(t + 1, s), A(t, s, b)
    new, old = (sum_actions(s, pi(when, s, b) * lead) for when in (t + 1, t))
    with p.each_term(new >= factor * old) as compared:
        kappa = eta * d(t, s) * pi(t, s, b) / (1 - gamma)
        forward = p.have(kappa >= 0, flow["signs"], distribution["signs"](a=b))
        moved = p.use(tilted(u=t + 1, a=b, x=kappa * lead), update(a=b), gradient(t, s, b))
        share = p.have(
            factor * pi(t, s, b) > 0, distribution["Z"](t=[t, t + 1]), distribution["signs"](a=b)
        )
        p.qed(moved, share, p.use(reweighting(kappa=kappa, A=lead), forward))
    p.qed(compared, balanced)


@proof(lemma9_any_step)
def _(p: Derivation) -> None:
    worst = greatest(k, 0, N - 1, V(t, k) - V(t + 1, k))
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
        each = p.have(forall(k, between(0, k, N - 1), V(t + 1, k) - V(t, k) >= -worst), worst)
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
        state, there = p.choose(k, [between(0, k, N - 1), V(t, k) - V(t + 1, k) == worst], worst)
        p.qed(there, states_fall(s=state))
    p.have("V", none, states_fall)
    p.have("Q", none, actions_fall)


@proof(lemma9)
def _(p: Derivation) -> None:
    p.qed(p.use(lemma9_any_step))
