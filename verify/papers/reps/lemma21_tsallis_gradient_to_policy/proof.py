"""The proof of Lemma 21."""

from typing import Any

from verify.arithmetic import maximum
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof, real
from verify.logic.kernel.terms import substitute
from verify.logic.library.maxima import greatest_at_most
from verify.logic.library.powers import multiplied, product_rises
from verify.papers.reps.lemma04_gradient_to_policy.statement import epsilon
from verify.papers.reps.lemma21_tsallis_gradient_to_policy import steps
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.prices import (
    moment,
    prices,
    quotient,
    share,
    true,
    v_bar,
    z,
)
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.proof_prices import masses
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.statement import fallback, lemma21
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.hypotheses import ETA
from verify.papers.reps.model.symbols import (
    J_L,
    beta,
    candidate,
    follows,
    gamma,
    gradient,
    i,
    induced,
    is_pair,
    is_policy,
    is_state,
    l1,
    lam,
    marginal,
    over_actions,
    over_states,
    pi,
    q,
    rho,
    s,
    state,
    sup,
    v,
)
from verify.papers.reps.model.tsallis import RANGE, TSALLIS, alpha, c, power, scaled
from verify.papers.reps.model.tsallis_facts import candidates, induces, powers, shares, signs

x, y = map(real, "xy")


@proof(steps.step2)
def _(p: Derivation) -> None:
    signs(p)
    with p.show(forall(i, is_pair(i), between(0, pi(i), 1))) as small:
        p.qed(p.use(facts.marginals["pairs"](lam=pi)), p.hypotheses[-1](s=state(i)))
    sizes, moments = (
        p.use(powers(lam=pi), small),
        over_actions(s, lambda i: pi(i) * power(pi(i) / q(i))),
    )
    with p.show(""):
        ends = moments >= 0, moments <= marginal(pi, s) / power(beta)
        p.qed([p.termwise(end, sizes, over=i) for end in ends], moment(s), p.hypotheses[-1])


@lemma(TSALLIS)
def _quotients() -> Stating:
    yield from (RANGE, assume(between(0, x, 1), y > 0, y <= 1))
    yield "cancels", quotient(x, y) * (x - y) == x * (power(y) - power(x))
    yield "size", abs(quotient(x, y)) <= 1


@proof(_quotients)
def _(p: Derivation) -> None:
    p.have("cancels")
    small = [
        p.calculus(between(0, power(each), 1), each >= 0, each <= 1, p["1 < α ≤ 2"])
        for each in (x, y)
    ]
    with p.show(implies(x > 0, x * abs(power(y) - power(x)) <= abs(x - y))) as shape:
        theta = x / y
        f = p.use(steps.step4_repaired(theta=theta))
        left = p.calculus(
            x * (power(y) - power(x)) == y * power(y) * (theta - theta**alpha),
            x > 0,
            y > 0,
            p["1 < α ≤ 2"],
        )
        right = p.calculus(
            power(x) * (x - y) == y * power(y) * (power(theta) * (theta - 1)),
            x > 0,
            y > 0,
            p["1 < α ≤ 2"],
        )
        sides = {"x": power(x) * abs(x - y), "y": x * abs(power(y) - power(x))}
        scaled = multiplied(
            k=y * power(y), a=power(theta) * abs(theta - 1), b=abs(theta - theta**alpha), **sides
        )
        p.qed(p.use(scaled, f, left, right), small)
    p.have("size", shape, small)


@lemma(TSALLIS)
def _weighted() -> Stating:
    m, b, d, e = map(real, "mbde")
    yield from (ETA, RANGE, assume(y == scaled(m * x), x * d == e, abs(x) <= 1, between(0, m, b)))
    yield [y * d == scaled(m * e), abs(y) <= scaled(b)]


@proof(_weighted)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@proof(steps.step6)
def _(p: Derivation) -> None:
    unit, b = masses(p), 1 / power(beta)
    guess, d, often = marginal(lam, s), marginal(true, s), p["Assumption 3"](any_policy=pi)
    sizes, moments = p.use(powers(lam=true), p.use(shares(lam=true), unit)), p.use(steps.step2)
    with p.show(
        forall(
            s, is_state(s), [z(s) * (guess - d) == guess * share(lam, s), abs(z(s)) <= scaled(b)]
        )
    ) as chosen:
        shape = p.use(_quotients(x=guess, y=d), often)
        p.qed(
            p.use(
                _weighted(
                    x=quotient(guess, d),
                    y=z(s),
                    m=moment(s),
                    b=b,
                    d=guess - d,
                    e=guess * (power(d) - power(guess)),
                ),
                shape,
                moments,
                z(s),
            )
        )
    gain = over_states(guess * (share(lam, s) - z(s)))
    cancel = p.termwise(gain + over_states(d * z(s)) == 0, chosen)
    p.have("J_L = J_P", cancel, p.use(steps.eq41), p.use(steps.eq42), J_L(lam, v_bar))

    def at_most(largest: Any, bound: Any, *by: Any) -> Any:
        index, term, low, high = largest.args
        each = p.have(forall(index, between(low, index, high), term <= bound), *by)
        rule = greatest_at_most(
            f=lambda k: substitute(term, {index: k}), c=bound, low=low, high=high
        )
        return p.use(rule, each, mdp["sizes"])

    parts = [
        at_most(steps.largest_z, scaled(b), chosen),
        at_most(steps.largest_r, 1, p["Assumption 1"]),
        at_most(steps.largest_power, b + 1, sizes),
    ]
    m = maximum(alpha - 1, 2 / power(rho))
    rare = p.calculus(
        2 / power(rho) >= 2, rho > 0, p.have(rho <= 1, p.use(facts.small_rho)), p["1 < α ≤ 2"]
    )
    collected = p.use(steps.step5_repaired(b=b, m=m), rare, sizes)
    within = p.have(
        scaled(b) + scaled(b + 1) <= c,
        p.have(b + (b + 1) <= b * (m + 2), collected, rare, sizes),
        c,
    )
    costs = p.have(scaled(steps.largest_power) <= scaled(b + 1), parts[2])
    p.have(
        "‖v̄‖",
        p.have((1 - gamma) * sup(v_bar) <= 1 + c, p.use(steps.eq40), parts[:2], costs, within),
    )


@proof(lemma21)
def _(p: Derivation) -> None:
    signs(p)
    own, completed, other = candidate(v), p["π is the policy of v"], p.hypotheses[-2]
    unit, policy = p.use(candidates["distribution"]), p.use(induces)
    with p.show(forall(s, is_state(s), marginal(pi, s) == 1)) as rows:
        for condition, each in (
            (marginal(own, s) > 0, induced(v)),
            (marginal(own, s) <= 0, fallback),
        ):
            with p.show(implies(condition, marginal(pi, s) == 1)) as row:
                p.qed(
                    p.termwise(marginal(pi, s) == marginal(each, s), completed, over=i),
                    policy,
                    other,
                )
            p.know(row)
        p.qed()
    sums = p.use(shares(lam=own), unit)
    split = p.have(
        [is_policy(pi), follows(own, pi)], rows, completed, policy, other, sums(s=state(i))
    )
    chosen = p.use(steps.step6(lam=own), unit, split)
    at = prices(own, pi)
    reach = (1 + c) / (1 - gamma) + sup(v)
    with p.show(forall(s, is_state(s), abs((at - v)(s)) <= reach)) as entrywise:
        p.qed(chosen, facts.sup_bounds["entries"](v=[at, v]))
    near = p.use(facts.sup_at_most(v=at - v, bound=reach), entrywise)
    sizes = facts.norms["signs"](v=gradient(v)), facts.sup_bounds["sign"](v=at - v)
    allowed = p.use(
        product_rises(x=l1(gradient(v)), y=epsilon, a=sup(at - v), b=reach), near, sizes
    )
    p.qed(chosen, p.use(steps.eq39["(39)"](u=at)), allowed)
