"""The range of the KL divergence. It is not in the paper; the repair of Theorem 4 uses it."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, log
from verify.claims import About, Foil
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, proof
from verify.logic.library.entropy import pinsker
from verify.mdp.generators import policies
from verify.mdp.model import dense
from verify.papers.reps.assumptions import regular_mdps
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS
from verify.papers.reps.model.hypotheses import A2
from verify.papers.reps.model.logarithms import largest_log
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import beta, is_policy, kl, over_pairs, pi, q, visitation

RARE_ACTION = {
    "M": dense("1/2", [[[1], [1]]], [[0, 1]], q=[["0.999999999999", "1e-12"]]),
    "pi": ((Fraction(0), Fraction(1)),),
}
"""One state, and a policy that takes only the action that q all but ignores."""


@theorem(
    "reps.kl_range",
    title="The KL divergence from q lies between 0 and log(1/β)",
    setting=ANY_MDP,
    given=About("M", regular_mdps(), lambda M: st.fixed_dictionaries({"pi": policies(M)})),
    edges=(RARE_ACTION,),
    foil=Foil("0.999 times the upper bound", factor=R("0.999")),
    citation="Not in the paper: the repair of Theorem 4 uses it",
    cost=3,
)
def kl_range(factor: Real | int = 1) -> Stating:
    yield from (A2, assume(is_policy(pi)))
    yield between(0, kl(visitation(pi), q), factor * log(1 / beta))


@proof(kl_range)
def _(p: Derivation) -> None:
    d, mass = visitation(pi), p.use(facts.unit_mass)
    p.know(mass)
    lower = p.use(pinsker(f=d, g=q, **PAIRS), mass, mdp["q"], p["Assumption 2"])
    upper = p.termwise(kl(d, q) <= log(1 / beta) * over_pairs(d), p.use(largest_log), mass)
    p.defined(p["Assumption 2"])
    p.qed(lower, upper, mass)
