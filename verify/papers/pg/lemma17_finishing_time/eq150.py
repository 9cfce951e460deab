"""(150), which Lemma 6 uses too."""

from fractions import Fraction

from verify.claims import Erratum, Foil
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, proof
from verify.papers.pg.generators import leaning
from verify.papers.pg.instances.stage_policies import ANY_POLICY
from verify.papers.pg.model.axioms import bellman, policy
from verify.papers.pg.model.constants import signs
from verify.papers.pg.model.facts import adjoint_value
from verify.papers.pg.model.hypotheses import HARD_MDP, SHORT_CHAIN
from verify.papers.pg.model.parameters import H, gamma, p_, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, Q, V
from verify.papers.pg.regime import ROUND


@theorem(
    "pg.eq150",
    step_of="pg.lemma17",
    title="After state s − 2 has crossed, a₂ is at least as good as a₀",
    setting=POLICY,
    given=ANY_POLICY,
    erratum=Erratum(
        {"M": ROUND["M"], "pi": leaning(ROUND["M"], Fraction(1, 10))},
        "A factor γ is missing from τ_{s−2}. (195) and Lemma 8 (vi) have it.",
        "Harmless: the sign, which is all that is used, is right.",
        severity="slip",
    ),
)
def eq150(k: int = 0) -> Stating:
    yield from (HARD_MDP, SHORT_CHAIN)
    level = (gamma if k == 1 else gamma**k) * tau(s - 2) if k else tau(s - 2)
    lead = gamma * p_ * (V(ANY, bar(s - 2)) - level)
    crossed = [between(3, s, H), V(ANY, s - 2) >= tau(s - 2)]
    yield "(150), the identity", forall(s, *crossed, Q(ANY, s, a2) - Q(ANY, s, a0) == lead)
    yield "(150), the sign", forall(s, *crossed, lead >= 0)


eq150_repaired = eq150.repaired(constants={"k": 1}, foil=Foil("γ² for γ", k=2), cost=3)


@proof(eq150_repaired)
def _(p: Derivation) -> None:
    p.know(signs)
    p.have("(150), the identity", bellman["primary"])
    with p.show("(150), the sign"):
        p.qed(adjoint_value(s=s - 2), policy["signs"](s=bar(s - 2), a=a1))
