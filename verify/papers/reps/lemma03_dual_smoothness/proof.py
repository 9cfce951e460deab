"""The proof of Lemma 3 as repaired."""

from typing import Any

from verify.logic import Derivation, Stating, assume, implies, lemma, proof, real
from verify.papers.reps.duality.statement import candidates, maximises
from verify.papers.reps.lemma03_dual_smoothness.statement import lemma3_repaired, remainder
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.symbols import (
    candidate,
    eta,
    gamma,
    gradient,
    i,
    inner,
    l1,
    over_pairs,
    over_states,
    residual,
    s,
    sup,
    u,
    w,
)

x, y, z, k = map(real, "xyzk")


@lemma
def _quadratic() -> Stating:
    """Here x is the distance of two candidates, and k·x·y bounds what the move can gain."""
    yield assume(z > 0)
    yield "gain", k * x * y - x**2 / (2 * z) <= k**2 * z / 2 * y**2
    yield "distance", implies(x >= 0, k >= 0, y >= 0, x**2 / z <= k * x * y, x <= k * z * y)


@proof(_quadratic)
def _(p: Derivation) -> None:
    p.qed()


@proof(lemma3_repaired)
def _(p: Derivation) -> None:
    p.know(mdp)
    here, there, change, d = candidate(w), candidate(u), gradient(u) - gradient(w), sup(u - w)
    apart = over_pairs(abs(there(i) - here(i)))
    signs = p.termwise(apart >= 0), p.have(d >= 0, facts.sup_bounds["sign"](v=u - w))

    def curved(a: Any, b: Any) -> Any:
        strictly = p.use(maximises(lam=candidate(b), v=a), p.use(candidates["distribution"](v=b)))
        either = p.termwise(over_pairs(abs(candidate(b)(i) - candidate(a)(i))) == apart)
        tangent = p.use(facts.linear_in_prices["tangent"](v=b, u=a))
        return p.have(remainder(a, b) >= apart**2 / (2 * eta), strictly, either, tangent)

    out, back = curved(u, w), curved(w, u)
    slopes = [p.use(axioms.dual["gradient"](v=a)) for a in (u, w)]
    moved = p.termwise(
        l1(change) == over_states(abs(residual(there, s) - residual(here, s))), slopes
    )
    stretched = p.have(l1(change) <= (1 + gamma) * apart, moved, facts.stretch(lam=there, w=here))
    both = p.termwise(
        inner(change, u - w) == -inner(gradient(w), u - w) - inner(gradient(u), w - u)
    )
    gain = p.have(
        remainder(u, w) + remainder(w, u) <= (1 + gamma) * apart * d,
        *(both, stretched, signs, facts.pairing(u=change, v=u - w)),
    )
    values = {"x": apart, "y": d, "z": eta, "k": 1 + gamma}
    p.have("quadratic bound", gain, back, _quadratic["gain"](**values))
    near = p.have(
        apart <= (1 + gamma) * eta * d, gain, out, back, signs, _quadratic["distance"](**values)
    )
    p.have("Lipschitz gradient", near, stretched)
