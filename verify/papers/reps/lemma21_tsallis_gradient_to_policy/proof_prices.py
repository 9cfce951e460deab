"""The proofs of (39) to (42): what the Lagrangian is at the prices v̄."""

from typing import Any

from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, entries, forall, implies, lemma, proof
from verify.logic.library.maxima import greatest_at_most
from verify.logic.library.powers import power_of_product
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.prices import (
    SPLIT,
    moment,
    r_bar,
    share,
    true,
    v_bar,
    z,
)
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.steps import (
    eq39,
    eq40,
    eq41,
    eq42,
    largest_power,
    largest_r,
    largest_r_bar,
    largest_z,
)
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS
from verify.papers.reps.model.symbols import (
    J_L,
    A,
    F,
    ahead,
    follows,
    gamma,
    gradient,
    i,
    is_distribution,
    is_pair,
    is_state,
    lam,
    marginal,
    over_actions,
    over_pairs,
    over_states,
    pi,
    q,
    s,
    state,
    u,
    v,
    w,
)
from verify.papers.reps.model.tsallis import POSED, TSALLIS, alpha, cost, power, regulariser, scaled
from verify.papers.reps.model.tsallis_facts import shares, signs, weak


def masses(p: Derivation) -> Any:
    """Both λ and λ^π are distributions. It gives the second of these."""
    signs(p)
    unit = p.use(facts.unit_mass)
    for each in lam, true:
        sizes = p.use(shares(lam=each), unit)
        own = forall(i, is_pair(i), marginal(each, state(i)) >= 0)
        p.know(sizes, p.have(own, sizes(s=state(i))))
    p.defined(mdp["sizes"])
    return unit


@proof(eq39)
def _(p: Derivation) -> None:
    p.know(mdp)
    linear = p.have("linear", p.use(facts.linear_in_prices["tangent"]))
    near = p.have("Hölder", linear, facts.pairing(u=gradient(v), v=u - v))
    p.have("(39)", near, p.use(weak))


@proof(eq40)
def _(p: Derivation) -> None:
    masses(p)
    each = p.have(forall(i, is_pair(i), abs(r_bar(i)) <= largest_r_bar), largest_r_bar)
    mean = over_actions(s, lambda i: pi(i) * r_bar(i))
    with p.show(forall(s, is_state(s), abs(mean) <= largest_r_bar)) as means:
        p.use(facts.mean_bound(f=r_bar, bound=largest_r_bar), each)
    p.have(
        "values", p.use(facts.value_bound(rewards=entries(i, r_bar(i)), bound=largest_r_bar), means)
    )
    parts = largest_z + largest_r + scaled(largest_power)
    with p.show(forall(i, is_pair(i), abs(r_bar(i)) <= parts)) as small:
        costs = p.have(abs(cost(true(i), q(i))) <= scaled(largest_power), largest_power)
        p.qed(costs, r_bar(i), p.meaning(largest_z)(s=state(i)), largest_r)
    p.have(
        "parts",
        p.use(greatest_at_most(f=lambda i: abs(r_bar(i)), c=parts, **PAIRS), small, mdp["sizes"]),
    )


@lemma(TSALLIS)
def gain_at_prices() -> Stating:
    """It is used for λ, and for λ^π."""
    yield from (*POSED, SPLIT, assume(is_distribution(w), follows(w, pi)))
    net = over_pairs(w(i) * A(v_bar, i)) - F(w)
    yield net == over_states(marginal(w, s) * (share(w, s) - z(s)))


@proof(gain_at_prices)
def _(p: Derivation) -> None:
    def net(i: Any) -> Formula:
        return A(v_bar, i) - cost(w(i), q(i))

    masses(p)
    p.know(p.use(shares(lam=w)))
    flow, bellman = (
        p.use(axioms.flow["actions"]),
        p.use(axioms.bellman(rewards=entries(i, r_bar(i)))),
    )
    mass, mean = marginal(w, s), over_actions(s, lambda i: pi(i) * net(i))
    with p.show(forall(s, is_state(s), mean == share(w, s) - z(s))) as means:
        backup = over_actions(s, lambda i: pi(i) * (r_bar(i) + gamma * ahead(v_bar, i)))
        moments = over_actions(s, lambda i: pi(i) * power(pi(i) / q(i)))
        rate = scaled(power(marginal(true, s)) - power(mass))
        dearer = cost(true(i), q(i)) - cost(w(i), q(i)) == rate * power(pi(i) / q(i))
        with p.show(forall(i, is_pair(i), state(i) == s, dearer)) as costs:
            for each, splits in (true, flow), (w, p.hypotheses[-1]):
                own, ratio = marginal(each, s), pi(i) / q(i)
                same = p.have(each(i) / q(i) == own * ratio, splits)
                product = p.use(power_of_product(x=own, y=ratio, e=alpha - 1))
                p.know(p.have(power(each(i) / q(i)) == power(own) * power(ratio), same, product))
            p.qed()
        parts = backup + rate * moments - (v_bar(s) + z(s)) * marginal(pi, s)
        with p.each_term(mean == parts, i) as split:
            backed = r_bar(i) + gamma * ahead(v_bar, i)
            whole = backed + rate * power(pi(i) / q(i)) - v_bar(s) - z(s)
            p.qed(p.have(implies(state(i) == s, net(i) == whole), costs, A(v_bar, i), r_bar(i)))
        p.qed(split, bellman, moment(s), p.hypotheses[-4])
    each = p.termwise(over_states(mass * mean) == over_states(mass * (share(w, s) - z(s))), means)
    penalty = over_pairs(w(i) * cost(w(i), q(i)))
    linear = p.termwise(over_pairs(w(i) * net(i)) == over_pairs(w(i) * A(v_bar, i)) - penalty)
    p.qed(each, linear, p.use(facts.averaged(lam=w, f=net)), p.use(regulariser(lam=w)))


@proof(eq41)
def _(p: Derivation) -> None:
    masses(p)
    p.use(gain_at_prices(w=lam))


@proof(eq42)
def _(p: Derivation) -> None:
    unit, flow, mass = masses(p), p.use(axioms.flow), marginal(true, s)
    gain = p.use(gain_at_prices(w=true), unit, flow)
    cancel = p.termwise(over_states(mass * (share(true, s) - z(s))) == -over_states(mass * z(s)))
    p.qed(gain, cancel, flow, facts.lagrangian["balanced"](lam=true, v=v_bar), J_L(true, v_bar))
