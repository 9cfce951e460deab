"""The proofs of (20), and of the ranges of its terms."""

from typing import Any

from verify.arithmetic import log
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof
from verify.logic.library.elementary import log_increases, log_of_product, log_tangent
from verify.papers.reps.duality.statement import candidates, every_action
from verify.papers.reps.lemma05_dual_bound.steps import entropy, eq20, excess, look_ahead, step1
from verify.papers.reps.lemma05_dual_bound.steps_optimality import eq15, shift
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.hypotheses import A2
from verify.papers.reps.model.logarithms import mean_log, visited
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    Z,
    actions,
    beta,
    candidate,
    eta,
    first_pair,
    follows,
    i,
    induced,
    is_pair,
    is_policy,
    is_state,
    lam,
    marginal,
    over_actions,
    pi,
    q,
    rho,
    s,
    state,
    v,
    visitation,
)


def _mean_log(lam: Any, pi: Any) -> Formula:
    return over_actions(s, lambda i: pi(i) * log(lam(i) / q(i)))


@lemma(ANY_MDP)
def split_log() -> Stating:
    yield from (A2, assume(is_policy(pi), follows(lam, pi)))
    yield assume(forall(i, is_pair(i), [pi(i) > 0, lam(i) > 0]))
    yield "signs", forall(s, is_state(s), [marginal(lam, s) > 0, marginal(q, s) > 0])
    yield "split", forall(s, is_state(s), _mean_log(lam, pi) == excess(lam, s) - entropy(pi, s))


@proof(split_log)
def _(p: Derivation) -> None:
    *_, policy, splits, positive = p.hypotheses
    one = [x(i=first_pair(s)) for x in (splits, positive)]
    signs = p.have("signs", one, mdp["actions"], p.use(facts.weighed))
    p.defined(signs, positive, p["Assumption 2"])
    with p.show("split"):
        x, y = marginal(lam, s) / marginal(q, s), pi(i) * marginal(q, s) / q(i)
        with p.show(
            forall(i, is_pair(i), state(i) == s, log(lam(i) / q(i)) == log(x) + log(y))
        ) as logs:
            both = p.have(
                [x > 0, y > 0, lam(i) / q(i) == x * y], signs, splits, positive, p["Assumption 2"]
            )
            p.qed(both, log_of_product["product"](x=x, y=y))
        split = _mean_log(lam, pi) == excess(lam, s) * marginal(pi, s) - entropy(pi, s)
        p.qed(p.termwise(split, logs, over=i), policy)


@proof(eq20)
def _(p: Derivation) -> None:
    p.know(mdp)
    own, guess = induced(v), candidate(v)
    shape, policy = p.use(candidates), p.use(every_action)
    split = p.use(split_log(lam=guess, policy=own), shape, policy)
    conditions = p.use(eq15)
    p.defined(split, shape, policy, Z(v), p["Assumption 2"])
    with p.show("(20)"):
        backup = over_actions(s, lambda i: own(i) * look_ahead(i))
        averaged = (v(s) + shift) * marginal(own, s) == backup - _mean_log(guess, own) / eta
        p.qed(p.termwise(averaged, conditions, over=i), split, policy)


@proof(step1)
def _(p: Derivation) -> None:
    d, positive, policy = visitation(pi), p["π > 0"], p.hypotheses[2]
    mass, weighed = p.use(facts.unit_mass), p.use(facts.weighed)
    split = p.use(split_log(lam=d), p.use(axioms.flow), positive, p.use(visited))
    p.defined(split, positive, p["Assumption 2"], mdp["sizes"])
    weight, one, unit = (
        marginal(q, s),
        marginal(pi, s),
        log_of_product["quotient"](x=1, y=[1, beta]),
    )
    with p.show("the first"):
        sizes = p.have([weight > 0, weight <= 1, one == 1], weighed, policy)
        shares = p.use(facts.marginals["pairs"](lam=pi), policy)
        ratio = pi(i) * weight / q(i)
        with p.each_term(entropy(pi, s) >= log(beta) * one, i) as lower:
            signs = p.have([pi(i) > 0, q(i) >= beta], positive, p["Assumption 2"])
            small = p.have(
                implies(state(i) == s, [ratio > 0, ratio <= 1 / beta]), sizes, signs, shares
            )
            p.qed(signs, small, unit, log_increases(x=ratio, y=1 / beta))
        with p.each_term(entropy(pi, s) <= weight / weight - one, i) as upper:
            signs = p.have([pi(i) > 0, q(i) > 0, ratio > 0], positive, p["Assumption 2"], sizes)
            gibbs = log_tangent(x=1 / ratio), log_of_product["quotient"](x=1, y=[1, ratio])
            p.qed(signs, sizes, gibbs)
        p.qed(lower, upper, sizes, unit, log_increases(x=1, y=actions), mdp["sizes"])
    with p.show("the second"):
        ratio, sums = marginal(d, s) / weight, p.use(facts.marginals["states"](lam=d), mass)
        often = p["Assumption 3"](any_policy=pi)
        inside = p.have(between(rho, ratio, 1 / beta), weighed, sums, mass, often)
        p.qed(inside, unit, log_increases(x=rho, y=ratio), log_increases(x=ratio, y=1 / beta))
    p.have("their difference", split, p.use(mean_log), unit)
