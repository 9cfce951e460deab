"""The range of the KL divergence. It is not in the paper; the repair of Theorem 4 uses it."""

from verify.papers.reps.theory.kl_facts import *

from .instances import draws, edges


@finite_mdp.theorem(
    "reps.kl_range",
    title="The KL divergence from q lies between 0 and log(1/β)",
    given=draws.beside(regular_mdps(), pi=policies),
    edges=(edges.RARE_ACTION,),
    foil=Foil("0.999 times the upper bound", factor=R("0.999")),
    citation="Not in the paper: the repair of Theorem 4 uses it",
    cost=3,
)
def kl_range(factor: Real | int = 1) -> Stating:
    yield from (A2, assume(is_policy(pi)))
    yield between(0, kl(visitation(pi), q), factor * log(1 / beta))
    p = yield proof
    d, mass = visitation(pi), p.use(facts.unit_mass)
    upper = p.termwise(kl(d, q) <= log(1 / beta) * over_pairs(d), p.use(largest_log), mass)
    p.defined(A2)
    p.qed(p.use(pinsker(f=d, g=q, **PAIRS), mass, mdp["q"], A2), upper, mass)
