"""The gradient of the dual. Its remainder is bounded by Lemma 3."""

from verify.papers.reps.theory import *

from .duality import convex
from .instances import draws
from .lemma03_dual_smoothness import lemma3_repaired


@kl_dual.theorem(
    "reps.duality.gradient",
    title="The dual's gradient is the flow that the candidate fails to balance",
    lead="The remainder is of the second order, and so this vector is the gradient.",
    given=About("M", mdps(), draws.dual_pairs),
    foil=Foil("1.001 times the right side", factor=R("1.001")),
    cost=3,
)
def dual_gradient(factor: Real | int = 1) -> Stating:
    unbalanced = (1 - gamma) * mu(s) + gamma * inflow(candidate(w), s) - marginal(candidate(w), s)
    yield "formula", forall(s, is_state(s), gradient(w)(s) == factor * unbalanced)
    yield "remainder", between(0, remainder(u, w), 2 * eta * sup(u - w) ** 2)
    p = yield proof
    p.have("formula", p.use(axioms.dual["gradient"](v=w)), residual(candidate(w), s))
    p.have("remainder", p.use(convex), p.use(lemma3_repaired["quadratic bound"]))
