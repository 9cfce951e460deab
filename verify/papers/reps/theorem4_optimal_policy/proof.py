"""The proof of Theorem 4 as repaired."""

from verify.logic import Derivation, Stating, assume, lemma, proof
from verify.logic.library.elementary import log_increases
from verify.papers.reps.corollary2_regularised_optimum.statement import corollary2
from verify.papers.reps.duality.statement import every_action
from verify.papers.reps.kl_range import kl_range
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.hypotheses import A2
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    J_P,
    S,
    actions,
    beta,
    eta,
    induced,
    is_policy,
    kl,
    pi,
    pi_best,
    q,
    visitation,
)
from verify.papers.reps.theorem4_optimal_policy.statement import (
    ell,
    epsilon,
    repaired_eta,
    theorem4_repaired,
)
from verify.papers.reps.theorem4_optimal_policy.steps import step2, step3


@proof(step2)
def _(p: Derivation) -> None:
    p.use(axioms.best["policy"])
    masses = [p.use(facts.unit_mass(policy=x)) for x in (pi, pi_best)]
    penalties = [p.use(axioms.regulariser(lam=visitation(x)), masses) for x in (pi, pi_best)]
    cancel = p.have("the constants cancel", masses, penalties)
    better = p.use(axioms.attained["best"])(policy=pi_best)
    values = J_P(visitation(pi)), J_P(visitation(pi_best))
    p.defined(p["Assumption 2"])
    p.have("the inequality", cancel, better, values, p.hypotheses[-1])


@lemma(ANY_MDP)
def bias() -> Stating:
    yield from (A2, assume(is_policy(pi)))
    yield "bias", kl(visitation(pi_best), q) - kl(visitation(pi), q) <= ell
    yield "sign", ell >= 0


@proof(bias)
def _(p: Derivation) -> None:
    p.use(axioms.best["policy"])
    ranges = [p.use(kl_range(policy=x)) for x in (pi, pi_best)]
    larger = p.have([1 / beta > 0, 1 / beta <= S * actions / beta], mdp["sizes"])
    p.defined(p["Assumption 2"], larger)
    p.qed(ranges, larger, log_increases(x=1 / beta, y=S * actions / beta))


@proof(step3)
def _(p: Derivation) -> None:
    p.defined(p["Assumption 2"], mdp["sizes"])
    p.use(bias)


@proof(theorem4_repaired)
def _(p: Derivation) -> None:
    p.know(mdp)
    found = induced(iterate(T))
    chosen = p.have(eta == 2 * ell / epsilon, p["the choice of η"], repaired_eta(epsilon))
    p.know(p.have(eta > 0, chosen))
    near = p.use(corollary2(xi=epsilon / 2), chosen, p["T is large"])
    policy = p.use(every_action["policy"](v=iterate(T)))
    rewarded = p.use(step2["the inequality"](policy=found), policy, near)
    tilt = kl(visitation(pi_best), q) - kl(visitation(found), q)
    p.qed(rewarded, p.have(tilt / eta <= epsilon / 2, p.use(bias["bias"](policy=found)), chosen))
