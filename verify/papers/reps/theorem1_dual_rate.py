"""Theorem 1: the dual gap of accelerated KL REPS falls as 1/T² (reconstructed)."""

from verify.papers.reps.theory.kl_facts import *
from verify.papers.reps.theory.run import *

from .instances import draws, edges
from .kl_candidate import convex
from .lemma03_dual_smoothness import lemma3_repaired
from .lemma05_dual_bound import lemma5


@kl_descent.theorem(
    "reps.theorem1",
    title="Reconstructed: the dual gap of accelerated REPS falls as 1/T²",
    lead=f"(Reconstructed.) {CHANGED_INDEX}",
    given=draws.beside(regular_mdps(), eta=etas(), T=draws.STEPS),
    edges=({**edges.CLIFF, "T": 443},),
    foil=Foil("0.9 for 4", C=R("0.9")),
    reading=f"""Theorem 1 is in the main text, so it is reconstructed, not read. The general rate is
    that of Algorithm 4 as repaired; this is its case for J_D. {RAISED} {REPAIRED_RUN}
    {RECONSTRUCTED}""",
    method=FLOAT_RUN,
)
def theorem1(C: Real | int = 4) -> Stating:
    yield from (*REGULAR, assume(T >= 1))
    yield J_D(KL_RUN.iterate(T)) - J_D(v_star) <= C * kl_smoothness * S * D**2 / T**2
    p = yield proof
    larger = p.have([kl_smoothness > 0, (1 + gamma) ** 2 * eta <= kl_smoothness], kl_smoothness)
    curved = forall([a, b], between(0, remainder(b, a), kl_smoothness / 2 * sup(b - a) ** 2))
    bent = p.have(curved, convex(u=b, w=a), lemma3_repaired["quadratic bound"](u=b, w=a), larger)
    shorter = p.have(forall(a, sup(a) ** 2 <= squared(a)), facts.norms["ℓ∞ and ℓ2"](x=a))
    KL_RUN.descends(p, kl_steps, lemma5["(7)"], bent, larger, shorter)
