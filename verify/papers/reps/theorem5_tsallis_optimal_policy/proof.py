"""The proof of Theorem 5."""

from typing import Any

from verify.logic import Derivation, Stating, assume, between, lemma, proof
from verify.logic.library.powers import power_rises, power_sign
from verify.papers.reps.corollary7_tsallis_optimum.proof import near_optimum
from verify.papers.reps.corollary7_tsallis_optimum.statement import step_count
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.symbols import (
    J_P,
    F,
    beta,
    eta,
    i,
    induced,
    is_distribution,
    lam,
    over_pairs,
    pi,
    pi_best,
    q,
    visitation,
)
from verify.papers.reps.model.tsallis import POSED, TSALLIS, alpha, cost, power, regulariser, scaled
from verify.papers.reps.model.tsallis_facts import induces, shares, signs
from verify.papers.reps.theorem5_tsallis_optimal_policy.statement import (
    chosen_eta,
    epsilon,
    theorem5,
)
from verify.papers.reps.theorem5_tsallis_optimal_policy.steps import (
    enough_repaired,
    moment,
    step2,
    step3,
)


def _visitations(p: Derivation) -> list[Any]:
    """λ^π and λ* are distributions."""
    signs(p)
    p.use(axioms.best["policy"])
    units = [p.use(facts.unit_mass(policy=each)) for each in (pi, pi_best)]
    p.know(units)
    return units


@lemma(TSALLIS)
def _by_moment() -> Stating:
    yield from (*POSED, assume(is_distribution(lam)))
    yield F(lam) == scaled(moment(lam) - 1)


@proof(_by_moment)
def _(p: Derivation) -> None:
    signs(p)
    ratio, penalty = lam(i) / q(i), over_pairs(lam(i) * cost(lam(i), q(i)))
    with p.each_term(
        penalty == scaled(over_pairs(q(i) * ratio**alpha) - over_pairs(lam)), i
    ) as split:
        p.qed(
            p.calculus(ratio**alpha == ratio * power(ratio), lam(i) >= 0, q(i) > 0, p["1 < α ≤ 2"])
        )
    p.qed(split, p.use(regulariser), moment(lam), p.hypotheses[-1])


@proof(step2)
def _(p: Derivation) -> None:
    tables, units = (visitation(pi), visitation(pi_best)), _visitations(p)
    better = p.use(axioms.attained["best"])(policy=pi_best)
    p.have("the inequality", better, *map(J_P, tables), p.hypotheses[-1])
    p.have("the equality", [p.use(_by_moment(lam=each), units) for each in tables])


@proof(step3)
def _(p: Derivation) -> None:
    units, best, most = _visitations(p), visitation(pi_best), 1 / beta**alpha
    found, top = (over_pairs(q(i) * (each(i) / q(i)) ** alpha) for each in (visitation(pi), best))
    small = p.use(shares["pairs"](lam=best), units)
    inverse = p.calculus((1 / beta) ** alpha == most, beta > 0, p["1 < α ≤ 2"])
    with p.each_term(top <= most * over_pairs(q), i) as above:
        ratio = best(i) / q(i)
        bounded = p.have(between(0, ratio, 1 / beta), small, p["Assumption 2"])
        p.qed(
            p.have(
                ratio**alpha <= most, bounded, inverse, power_rises(x=ratio, y=1 / beta, e=alpha)
            )
        )
    below = p.termwise(found >= 0, power_sign(x=visitation(pi)(i) / q(i), e=alpha))
    p.qed(above, below, mdp["q"], moment(best), moment(visitation(pi)))


@proof(theorem5)
def _(p: Derivation) -> None:
    p.know(mdp)
    found, chosen = induced(iterate(T)), 2 / ((alpha - 1) * epsilon * beta**alpha)
    choice = p.have(eta == chosen, p["the choice of η"], chosen_eta(epsilon))
    p.know(p.have(eta > 0, choice))
    enough = p.have(step_count(2 * eta) <= epsilon / 2 * T, choice, p["T is large"])
    near = near_optimum(p, enough_repaired, 2, epsilon / 2, enough)
    policy = p.use(induces(v=iterate(T)))
    rewarded = p.use(step2(policy=found), policy, near)
    tilted = scaled(moment(visitation(pi_best)) - moment(visitation(found)))
    p.qed(rewarded, p.have(tilted <= epsilon / 2, p.use(step3(policy=found), policy), choice))
