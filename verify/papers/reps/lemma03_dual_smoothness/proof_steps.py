"""The proofs of the steps of Lemma 3."""

from verify.arithmetic import log
from verify.logic import Derivation, cases, forall, proof
from verify.logic.library.elementary import log_of_product
from verify.logic.library.entropy import pinsker
from verify.logic.library.maxima import greatest_at_most
from verify.logic.library.sums import at_least_a_term, single_term, sum_of_constant
from verify.papers.reps.duality import conjugate as vectors
from verify.papers.reps.duality.conjugate import divergence, summed
from verify.papers.reps.lemma03_dual_smoothness import steps
from verify.papers.reps.lemma03_dual_smoothness.steps import E, mixed_norm, x, y
from verify.papers.reps.model import axioms
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS, STATES
from verify.papers.reps.model.symbols import (
    P,
    gamma,
    i,
    inflow,
    is_pair,
    is_state,
    marginal,
    over_pairs,
    over_states,
    pi,
    residual,
    s,
    state,
    visitation,
)


@proof(steps.lemma3_step1)
def _(p: Derivation) -> None:
    q, signs = vectors.q, p["signs"]
    logs = log_of_product["quotient"](x=[x(i), y(i)], y=[y(i), q(i)])
    crossed = summed(x(i) * log(y(i) / q(i)))
    split = p.termwise(divergence(x, q) == divergence(x, y) + crossed, logs, signs)
    tangent = summed(log(y(i) / q(i)) * (x(i) - y(i)))
    slope = p.termwise(tangent == crossed - divergence(y, q), signs)
    p.defined(signs)
    p.qed(split, slope, p.use(pinsker(f=x, g=y, low=0, high=vectors.n - 1), signs))


@proof(steps.matrix_e_repaired)
def _(p: Derivation) -> None:
    d, balance = visitation(pi), p.use(axioms.flow["balance"])
    with p.show("Eλ = b"):
        split = p.termwise(over_pairs(E(s, i) * d(i)) == marginal(d, s) - gamma * inflow(d, s))
        p.qed(split, balance, residual(d, s))


@proof(steps.lemma3_step2)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(forall([s, i], is_state(s), is_pair(i), P(i, s) <= 1)) as likely:
        p.qed(p.use(at_least_a_term(f=lambda s: P(i, s), k=s, **STATES)), mdp["P"])
    with p.each_term(mixed_norm <= over_states(1)) as rows:
        p.use(greatest_at_most(f=lambda i: abs(E(s, i)), c=1, **PAIRS), likely, mdp["sizes"])
    p.defined(mdp["sizes"])
    p.qed(rows, sum_of_constant(c=1, **STATES))


@proof(steps.lemma3_step3_repaired)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(""):
        own = over_states(cases(s == state(i), 1, 0))
        each = p.termwise(over_states(abs(E(s, i))) <= own + gamma * over_states(P(i, s)))
        p.qed(each, single_term(f=lambda s: 1, k=state(i), **STATES), mdp["states"], mdp["P"])
