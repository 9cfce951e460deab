"""The proofs of the facts about norms, and about sums over states and pairs."""

from verify.arithmetic.formula import Formula
from verify.logic import Derivation, cases, forall, proof
from verify.logic.library.inequalities import hoelder
from verify.logic.library.sums import at_least_a_term, exchange, single_term, sum_of_constant
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS, STATES, bound, f, g, sup_at_most, sup_bounds
from verify.papers.reps.model.symbols import (
    A,
    P,
    S,
    ahead,
    at_start,
    gamma,
    i,
    inflow,
    is_state,
    l1,
    lam,
    marginal,
    mu,
    over_actions,
    over_pairs,
    over_states,
    pi,
    r,
    residual,
    reward,
    s,
    squared,
    state,
    sup,
    u,
    v,
    w,
)

_BOTH = {**PAIRS, "low_2": 0, "high_2": S - 1}


@proof(sup_bounds)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.have("sign", p.meaning(sup(v))(s=0))
    p.have("entries", sup(v))


@proof(sup_at_most)
def _(p: Derivation) -> None:
    p.know(mdp)
    top, attains = p.choose(s, [is_state(s), abs(v(s)) == sup(v)], sup(v))
    p.qed(attains, p.hypotheses[0](s=top))


@proof(facts.norms)
def _(p: Derivation) -> None:
    p.know(mdp)
    signs = p.termwise(l1(v) >= 0), p.termwise(squared(v) >= 0)
    p.have("signs", signs)
    with p.show(forall(bound, bound**2 * S - 2 * bound * l1(v) + squared(v) >= 0)) as square:
        each = p.termwise(bound**2 * over_states(1) - 2 * bound * l1(v) + squared(v) >= 0)
        p.qed(each, sum_of_constant(c=1, **STATES))
    p.have("ℓ1", square(bound=l1(v) / S))
    top, attains = p.choose(s, [is_state(s), abs(v(s)) == sup(v)], sup(v))
    one = p.use(at_least_a_term(f=lambda s: v(s) ** 2, k=top, **STATES), attains)
    every = p.termwise(squared(v) <= sup(v) ** 2 * over_states(1), sup_bounds)
    p.have("ℓ2", one, attains, every, sum_of_constant(c=1, **STATES))


@proof(facts.pairing)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.use(hoelder(f=u, g=v, c=sup(v), **STATES), sup_bounds(s=i))


@proof(facts.mean_ahead)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(""):
        row = sup(v) * over_states(P(i, s))
        sides = [p.termwise(x <= row, sup_bounds, over=s) for x in (ahead(v, i), -ahead(v, i))]
        p.qed(sides, mdp["P"])


@proof(facts.maximum_principle)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.use(sup_at_most(bound=bound + gamma * sup(v)), p.hypotheses)


@proof(facts.by_state)
def _(p: Derivation) -> None:
    def term(i: Formula, s: Formula) -> Formula:
        return cases(s == state(i), g(s) * f(i), 0)

    with p.each_term(over_pairs(g(state(i)) * f(i)) == over_pairs(over_states(term(i, s)))) as rows:
        p.qed(single_term(f=lambda s: g(s) * f(i), k=state(i), **STATES), mdp["states"])
    grouped = over_states(g(s) * over_actions(s, f))
    columns = p.termwise(grouped == over_states(over_pairs(term(i, s))), over=[s, i])
    p.qed(rows, columns, exchange(h=term, **_BOTH))


@proof(facts.transposed)
def _(p: Derivation) -> None:
    def term(i: Formula, s: Formula) -> Formula:
        return lam(i) * P(i, s) * v(s)

    left, right = over_pairs(lam(i) * ahead(v, i)), over_states(inflow(lam, s) * v(s))
    rows = p.termwise(left == over_pairs(over_states(term(i, s))), over=[i, s])
    columns = p.termwise(right == over_states(over_pairs(term(i, s))), over=[s, i])
    p.qed(rows, columns, exchange(h=term, **_BOTH))


@proof(facts.mass_kept)
def _(p: Derivation) -> None:
    row = over_states(P(i, s) * f(i))
    with p.each_term(over_pairs(row) == over_pairs(f)) as rows:
        p.qed(p.termwise(row == f(i) * over_states(P(i, s))), mdp["P"])
    p.qed(rows, exchange(h=lambda i, s: P(i, s) * f(i), **_BOTH))


@proof(facts.regrouped)
def _(p: Derivation) -> None:
    ones = p.termwise(over_pairs(f) == over_pairs(1 * f(i)))
    each = p.termwise(over_states(over_actions(s, f)) == over_states(1 * over_actions(s, f)))
    p.qed(ones, each, facts.by_state(g=lambda s: 1))


@proof(facts.marginals)
def _(p: Derivation) -> None:
    p.have("sum", facts.regrouped(f=lam))
    with p.show("pairs"):
        own = at_least_a_term(f=lambda j: cases(state(j) == state(i), lam(j), 0), k=i, **PAIRS)
        p.use(own)
    with p.show("states"):
        p.qed(p.termwise(marginal(lam, s) >= 0), p.termwise(marginal(lam, s) <= over_pairs(lam)))


@proof(facts.averaged)
def _(p: Derivation) -> None:
    split = over_pairs(marginal(lam, state(i)) * (pi(i) * f(i)))
    each = p.termwise(over_pairs(lam(i) * f(i)) == split, p.hypotheses)
    p.qed(each, facts.by_state(g=lambda s: marginal(lam, s), f=lambda i: pi(i) * f(i)))


@proof(facts.prices)
def _(p: Derivation) -> None:
    here, there = over_pairs(v(state(i)) * lam(i)), over_pairs(lam(i) * ahead(v, i))
    change = over_pairs(lam(i) * (A(v, i) - r(i)))
    gain = p.termwise(over_pairs(lam(i) * A(v, i)) == reward(lam) + change)
    by_pairs = p.termwise(change == gamma * there - here, A(v, i))
    net = over_states((residual(lam, s) - (1 - gamma) * mu(s)) * v(s))
    priced = p.termwise(over_states(residual(lam, s) * v(s)) == (1 - gamma) * at_start(v) + net)
    moved = gamma * over_states(inflow(lam, s) * v(s)) - over_states(v(s) * marginal(lam, s))
    by_states = p.termwise(net == moved, residual(lam, s))
    p.qed(gain, by_pairs, priced, by_states, facts.transposed, facts.by_state(g=v, f=lam))


@proof(facts.stretch)
def _(p: Derivation) -> None:
    def gap(i: Formula) -> Formula:
        return abs(lam(i) - w(i))

    p.know(mdp)
    moved = over_states(abs(residual(lam, s) - residual(w, s)))
    arriving, leaving = over_pairs(P(i, s) * gap(i)), over_actions(s, gap)
    with p.each_term(moved <= gamma * over_states(arriving) + over_states(leaving)) as each:
        into, out = inflow(lam, s) - inflow(w, s), marginal(lam, s) - marginal(w, s)
        inward = [p.termwise(x <= arriving, over=i) for x in (into, -into)]
        outward = [p.termwise(x <= leaving, over=i) for x in (out, -out)]
        p.qed(inward, outward, residual(lam, s), residual(w, s))
    p.qed(each, facts.mass_kept(f=gap), facts.regrouped(f=gap))
