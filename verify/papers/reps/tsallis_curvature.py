"""The curvature of the Tsallis dual: our own bound, which mends the proofs from Lemma 23 on."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real
from verify.arithmetic.formula import Formula
from verify.claims import About, Foil
from verify.claims.theorems import theorem
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    cases,
    define,
    forall,
    greatest,
    implies,
    lemma,
    proof,
    real,
)
from verify.logic.library.inequalities import hoelder
from verify.logic.library.powers import product_rises
from verify.logic.library.sums import single_term
from verify.mdp.generators import mdps
from verify.papers.reps.lemma03_dual_smoothness.statement import dual_pairs, remainder, swap
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import STATES
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    S,
    candidate,
    eta,
    gamma,
    gradient,
    inner,
    is_state,
    over_states,
    residual,
    s,
    squared,
    sup,
    u,
    v,
    w,
)
from verify.papers.reps.model.tsallis import POSED, TSALLIS, alpha
from verify.papers.reps.model.tsallis_facts import apart, candidates, maximises
from verify.papers.reps.tsallis_constants import with_alpha

DUAL_PAIRS = About("M", mdps(), lambda M: with_alpha(dual_pairs(M)))
SWAPS = tuple({**swap("0.9999", "1/1000"), "alpha": Fraction(a)} for a in ("2", "1.1"))


def _highest(v: Any) -> Formula:
    return greatest(s, 0, S - 1, v(s))


@define(r"\operatorname{span}(#1)", v, opaque=True)
def span(v: Any) -> Any:
    return _highest(v) + _highest(lambda s: -v(s))


@theorem(
    "reps.tsallis_curvature",
    title="The curvature of the Tsallis dual does not grow with the MDP",
    lead="The span of a vector is its largest entry less its least.",
    setting=TSALLIS,
    given=DUAL_PAIRS,
    edges=SWAPS,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    citation="Not in the paper: it mends the proofs of Lemma 23, Corollary 7 and Theorem 5",
    cost=2,
)
def curvature(factor: Real | int = 1) -> Stating:
    yield from POSED
    smooth = factor * (1 + gamma) ** 2 * eta / alpha
    yield "span", remainder(u, w) <= smooth / 8 * span(u - w) ** 2
    yield "ℓ∞", remainder(u, w) <= smooth / 2 * sup(u - w) ** 2
    yield "ℓ2", remainder(u, w) <= smooth / 4 * squared(u - w)


@lemma(ANY_MDP)
def spans() -> Stating:
    middle = _highest(v) - span(v) / 2
    yield "centred", forall(s, is_state(s), abs(v(s) - middle) <= span(v) / 2)
    yield "norms", [span(v) >= 0, span(v) ** 2 <= 4 * sup(v) ** 2, span(v) ** 2 <= 2 * squared(v)]
    yield "one state", implies(S == 1, span(v) == 0)


@proof(spans)
def _(p: Derivation) -> None:
    p.know(mdp["sizes"])
    ends = _highest(v), _highest(lambda s: -v(s))
    p.have("centred", ends, span(v))
    top, highest = p.choose(s, [between(0, s, S - 1), v(s) == ends[0]], ends[0])
    low, lowest = p.choose(s, [between(0, s, S - 1), -v(s) == ends[1]], ends[1])
    width = p.have(span(v) == v(top) - v(low), highest, lowest, span(v))
    p.know(p.have([is_state(top), is_state(low)], highest, lowest))
    p.have("one state", width)
    sign = p.have(span(v) >= 0, width, highest, p.meaning(ends[0])(s=low))
    short = p.have(span(v) <= 2 * sup(v), width, facts.sup_bounds["entries"](s=[top, low]))
    with p.show(implies(top != low, v(top) ** 2 + v(low) ** 2 <= squared(v))) as two:
        alone = [over_states(cases(s == k, v(s) ** 2, 0)) for k in (top, low)]
        single = [p.use(single_term(k=k, f=lambda s: v(s) ** 2, **STATES)) for k in (top, low)]
        p.qed(single, p.termwise(alone[0] + alone[1] <= squared(v)))
    near = p.have(span(v) ** 2 <= 2 * squared(v), two, width, facts.norms["signs"])
    p.have("norms", sign, near, p.have(span(v) ** 2 <= 4 * sup(v) ** 2, sign, short))


@lemma
def _peak() -> Stating:
    x, y, z, k = map(real, "xyzk")
    yield assume(k > 0, z <= x * y - k * x**2)
    yield z <= y**2 / (4 * k)


@proof(_peak)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@proof(curvature)
def _(p: Derivation) -> None:
    p.know(mdp)
    here, there, d = candidate(w), candidate(u), u - w
    distance, width, modulus = apart(here, there), span(d), alpha / (2 * eta)
    masses = [p.use(candidates["distribution"](v=at)) for at in (u, w)]
    slopes = [p.use(axioms.dual["gradient"](v=at)) for at in (u, w)]

    def change(s: Any) -> Formula:
        return residual(there, s) - residual(here, s)

    def centred(s: Any) -> Formula:
        return d(s) - (_highest(d) - width / 2)

    flows = [over_states(residual(each, s)) for each in (there, here)]
    none = p.have([flow == 0 for flow in flows], masses, facts.net_flow(lam=[there, here]))
    moved = over_states(change(s) * centred(s))
    tangents = -inner(gradient(w), d) - inner(gradient(u), w - u)
    shifted = p.termwise(
        moved == tangents - (_highest(d) - width / 2) * (flows[0] - flows[1]), slopes
    )
    worse = (
        p.use(maximises(v=w, w=there), masses),
        p.use(facts.linear_in_prices["tangent"](v=u, u=w)),
    )
    net = p.have(remainder(u, w) <= moved - modulus * distance**2, worse, shifted, none)
    paired = p.use(hoelder(f=change, g=centred, c=width / 2, **STATES), spans["centred"](v=d))
    sizes = p.have(width >= 0, spans["norms"](v=d))
    gained = p.have(
        moved <= distance * ((1 + gamma) * width / 2),
        paired,
        sizes,
        facts.stretch(lam=there, w=here),
    )
    peak = p.use(
        _peak(x=distance, y=(1 + gamma) * width / 2, z=remainder(u, w), k=modulus), net, gained
    )
    bound = p.have("span", peak)
    scale = (1 + gamma) ** 2 * eta / alpha / 8
    for label, norm in ("ℓ∞", 4 * sup(d) ** 2), ("ℓ2", 2 * squared(d)):
        larger = product_rises(x=scale, y=scale, a=width**2, b=norm)
        p.have(label, bound, p.use(larger, spans["norms"](v=d)))
