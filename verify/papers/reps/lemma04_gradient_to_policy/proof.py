"""The proof of Lemma 4: the size of v̄, and the conclusion."""

from verify.arithmetic import R, log
from verify.logic import Derivation, Stating, assume, cases, entries, forall, lemma, proof, real
from verify.logic.library.elementary import log_of_product, log_tangent
from verify.logic.library.maxima import greatest_at_most
from verify.papers.reps.duality.statement import every_action
from verify.papers.reps.lemma04_gradient_to_policy import steps
from verify.papers.reps.lemma04_gradient_to_policy.prices import (
    guess,
    own,
    phi,
    r_bar,
    true,
    v_bar,
    z,
)
from verify.papers.reps.lemma04_gradient_to_policy.proof_prices import gain_at_prices, grounded
from verify.papers.reps.lemma04_gradient_to_policy.statement import c, epsilon, lemma4
from verify.papers.reps.lemma04_gradient_to_policy.steps import (
    largest_mean,
    largest_r_bar,
    mean_reward,
)
from verify.papers.reps.lemma04_gradient_to_policy.steps_bounds import step1, step2_repaired
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS, STATES
from verify.papers.reps.model.logarithms import mean, mean_log, mean_net_reward, net_reward, visited
from verify.papers.reps.model.symbols import (
    beta,
    eta,
    gamma,
    gradient,
    i,
    induced,
    is_state,
    l1,
    marginal,
    over_states,
    rho,
    s,
    state,
    sup,
    v,
)

x, y = real("x"), real("y")


@proof(step1)
def _(p: Derivation) -> None:
    p.qed(p.use(facts.small_beta), p.use(facts.small_rho))


@proof(step2_repaired)
def _(p: Derivation) -> None:
    own = p.use(every_action)
    p.defined(own, p.use(visited(policy=induced(v))), p["Assumption 2"])
    p.use(mean_log(policy=induced(v)), own)


@lemma
def _falling() -> Stating:
    """|h| is largest where its argument is least."""
    yield assume(y > 0, y < 1, x >= y)
    yield abs(cases(x == 1, -1, log(x) / (1 - x))) <= log(1 / y) / (1 - y)


@proof(_falling)
def _(p: Derivation) -> None:
    inverse = p.calculus(log(1 / y) == -log(y), y > 0)
    at_x = p.calculus([log(x) <= x - 1, x * log(x) >= x - 1], p.have(x > 0, p.hypotheses))
    tangent = p.have(x * (log(y) - log(x)) <= y - x, log_tangent(x=y / x), log_of_product(x=y, y=x))
    p.qed(inverse, at_x, tangent, log_tangent(x=y))


@proof(steps.step5)
def _(p: Derivation) -> None:
    shape, half = grounded(p), p.have(2 * rho <= 1, p.use(step1))
    p.defined(half)
    p.have("φ ≥ ρ", shape)
    with p.show("|z|"):
        p.qed(p.use(_falling(x=phi(s), y=rho), shape, half), z(s))
    p.have("ρ ≤ 1/2", half)


@proof(steps.eq10)
def _(p: Derivation) -> None:
    shape = grounded(p)
    table = entries(i, r_bar(i))
    values = facts.value_bound(policy=own, rewards=table, bound=largest_mean)
    p.have("values", p.use(values, shape, largest_mean))
    with p.show(forall(s, is_state(s), abs(mean_reward(s)) <= largest_r_bar)) as means:
        p.use(facts.mean_bound(policy=own, f=r_bar, bound=largest_r_bar), shape, largest_r_bar)
    largest = greatest_at_most(f=lambda s: abs(mean_reward(s)), c=largest_r_bar, **STATES)
    p.have("averages", p.use(largest, means(s=i), mdp["sizes"]))
    parts = steps.largest_z + steps.largest_r + steps.largest_log / eta
    each = p.meaning(steps.largest_z)(s=state(i)), steps.largest_r, steps.largest_log, mdp["states"]
    p.have(
        "parts",
        p.use(greatest_at_most(f=lambda i: abs(r_bar(i)), c=parts, **PAIRS), each, mdp["sizes"]),
    )


@proof(steps.step6)
def _(p: Derivation) -> None:
    shape, d, mass = grounded(p), marginal(true, s), marginal(guess, s)
    added = over_states(mass * (log(phi(s)) / eta - 1 * z(s))) + over_states(d * z(s))
    with p.each_term(added == 0) as cancel:
        signs = p.have([mass > 0, d > 0], shape)
        p.qed(signs, z(s), log_of_product["quotient"](x=1, y=1))
    split = p.use(gain_at_prices["J_L"](lam=guess), shape)
    p.have("J_L = J_P", split, p.use(steps.eq11), p.use(steps.eq12), cancel)

    sizes = p.use(steps.step5)
    small = p.use(mean_net_reward(policy=own), shape, p.use(step2_repaired))
    half = p.have(rho <= R(1, 2), p.use(step1))
    both = 2 * log(1 / rho) + log(1 / (beta * rho)) == log(1 / (rho**3 * beta))
    logs = p.calculus([both, log(1 / rho) >= 0], beta > 0, rho > 0, half)
    with p.show(forall(s, is_state(s), abs(mean_reward(s)) <= 1 + c)) as means:
        parts = mean(own, net_reward) + (z(s) + 1 / eta) * marginal(own, s)
        summed = p.termwise(mean_reward(s) == parts, over=i)
        near = p.have(abs(z(s)) <= 2 * log(1 / rho) / eta, sizes, logs, half)
        p.qed(summed, p.have(marginal(own, s) == 1, shape), near, small, logs, c)
    largest = greatest_at_most(f=lambda s: abs(mean_reward(s)), c=1 + c, **STATES)
    p.have("‖v̄‖", p.use(steps.eq10["values"]), p.use(largest, means(s=i), mdp["sizes"]))


@proof(lemma4)
def _(p: Derivation) -> None:
    p.know(mdp)
    built, reach = p.use(steps.step6), (1 + c) / (1 - gamma) + sup(v)
    moved = p.use(
        facts.sup_at_most(v=v_bar - v, bound=reach), built, facts.sup_bounds(v=[v, v_bar])
    )
    signs = facts.norms["signs"](v=gradient(v)), facts.sup_bounds["sign"](v=v_bar - v)
    error = p.have(
        l1(gradient(v)) * sup(v_bar - v) <= epsilon * reach, moved, signs, p.hypotheses[-1]
    )
    p.qed(p.use(steps.eq9["(9)"]), built, error)
