"""The curvature of the Tsallis dual: our own bound, which mends the proofs from Lemma 23 on."""

from verify.papers.reps.theory.tsallis import *

from .instances import draws, edges


@define(r"\operatorname{span}(#1)", v, opaque=True)
def span(v: Any) -> Any:
    """The largest entry less the least."""
    return max_over_states(v(s)) + max_over_states(-v(s))


@tsallis_dual.theorem(
    "reps.tsallis_curvature",
    title="The curvature of the Tsallis dual does not grow with the MDP",
    given=draws.TSALLIS_PAIRS,
    edges=edges.SWAPS,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    citation="Not in the paper: it mends the proofs of Lemma 23, Corollary 7 and Theorem 5",
    cost=2,
)
def curvature(factor: Real | int = 1) -> Stating:
    """The span of a vector is its largest entry less its least."""
    smooth = factor * (1 + gamma) ** 2 * eta / alpha
    yield "span", remainder(u, w) <= smooth / 8 * span(u - w) ** 2
    yield "ℓ∞", remainder(u, w) <= smooth / 2 * sup(u - w) ** 2
    yield "ℓ2", remainder(u, w) <= smooth / 4 * squared(u - w)
    p = yield proof
    d = u - w
    case = duals.smooth["value"](level=max_over_states(d(s)) - span(d) / 2, bound=span(d) / 2)
    bound = p.have("span", p.use(case, attains, spans["centred"](v=d)))
    p.qed(bound, p.have(smooth > 0), spans["norms"](v=d))


@finite_mdp.lemma
def spans() -> Stating:
    """The span against the other norms."""
    middle = max_over_states(v(s)) - span(v) / 2
    yield "centred", forall(s, is_state(s), abs(v(s) - middle) <= span(v) / 2)
    yield "norms", [span(v) >= 0, span(v) ** 2 <= 4 * sup(v) ** 2, span(v) ** 2 <= 2 * squared(v)]
    yield "one state", implies(S == 1, span(v) == 0)
    p = yield proof
    ends = max_over_states(v(s)), max_over_states(-v(s))
    p.have("centred", ends, span(v))
    top, highest = p.choose(s, [is_state(s), v(s) == ends[0]], ends[0])
    low, lowest = p.choose(s, [is_state(s), -v(s) == ends[1]], ends[1])
    width = p.have(span(v) == v(top) - v(low), highest, lowest, span(v))
    p.know(highest, lowest)
    p.have("one state", width)
    sign = p.have(span(v) >= 0, width, highest, p.meaning(ends[0])(s=low))
    short = p.have(span(v) <= 2 * sup(v), width, p.meaning(sup(v))(s=[top, low]))
    with p.show(implies(top != low, v(top) ** 2 + v(low) ** 2 <= squared(v))) as two:
        alone = [over_states(cases(s == k, v(s) ** 2, 0)) for k in (top, low)]
        single = single_term(k=[top, low], f=lambda s: v(s) ** 2, low=0, high=S - 1)
        p.qed(single, p.termwise(alone[0] + alone[1] <= squared(v)))
    near = p.have(span(v) ** 2 <= 2 * squared(v), two, width)
    p.have("norms", sign, near, p.have(span(v) ** 2 <= 4 * sup(v) ** 2, sign, short))
