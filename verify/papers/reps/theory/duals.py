"""Duality, for any regulariser whose candidate maximises the Lagrangian."""

from verify.logic.library.completeness import frontier_is

from . import facts, model
from .facts import apart, bound
from .standing import *

modulus, curvature = alpha / (2 * eta), (1 + gamma) ** 2 * eta / alpha


def with_room(w: Any, v: Any) -> Proposition:
    """The Lagrangian at w falls short of the dual by its squared distance to the candidate."""
    return J_D(v) - J_L(w, v) >= modulus * apart(candidate(v), w) ** 2


@named(r"\text{the candidate maximises } J_L", opaque=True)
def maximal() -> Any:
    """At any prices the candidate is a distribution, and beats any other with room to spare."""
    best = forall([v, w], is_distribution(w), with_room(w, v))
    return [forall(v, is_distribution(candidate(v))), best]


maximised = any_dual.narrowed(assume(maximal))


@any_dual.lemma
def lagrangian() -> Stating:
    """The Lagrangian is linear in the prices, and does not depend on them if the flows balance."""
    yield "balanced", implies(is_balanced(lam), J_L(lam, v) == J_P(lam))
    yield "value", J_D(v) == J_P(candidate(v)) + inner(gradient(v), v)
    yield "tangent", J_L(candidate(v), u) == J_D(v) + inner(gradient(v), u - v)
    p = yield proof
    p.have("balanced", J_L(lam, v), J_P(lam), facts.prices["balanced"])
    own, dual = candidate(v), p.use(model.dual)
    here, there = (over_states(residual(own, s) * x(s)) for x in (v, u))
    priced = dual, facts.prices["any"](lam=own, v=[v, u]), J_L(own, v), J_L(own, u), J_P(own)
    p.have("value", priced, p.termwise(here == inner(gradient(v), v), dual))
    p.have("tangent", priced, p.termwise(there - here == inner(gradient(v), u - v), dual))


@maximised.lemma
def induces() -> Stating:
    """The policy of a dual point is a policy, and the candidate follows it."""
    yield [is_policy(induced(v)), follows(candidate(v), induced(v))]
    p = yield proof
    p.qed(p.use(facts.own_policy(lam=candidate(v)), maximal))


@maximised.lemma
def above_tangents() -> Stating:
    """The dual lies above a tangent, by the square of the distance of the two candidates."""
    yield "strictly", remainder(u, w) >= modulus * apart(candidate(u), candidate(w)) ** 2
    yield "convex", remainder(u, w) >= 0
    p = yield proof
    p.have(is_distribution(candidate(w)), p.meaning(maximal)(v=w))
    p.have("strictly", p.meaning(maximal)(v=u, w=candidate(w)), lagrangian["tangent"](v=w))


@maximised.lemma
def smooth() -> Stating:
    """The dual is smooth in ℓ∞, and takes no notice of a constant that is added to a move."""
    yield assume("near", forall(s, is_state(s), abs(u(s) - w(s) - level) <= bound))
    yield "value", remainder(u, w) <= curvature / 2 * bound**2
    yield "gradient", l1(change := gradient(u) - gradient(w)) <= curvature * bound
    p = yield proof
    here, there, centred = candidate(w), candidate(u), entries(s, u(s) - w(s) - level)
    x, slopes = apart(here, there), model.dual["gradient"](v=[u, w])
    flows = [over_states(residual(each, s)) for each in (there, here)]
    units = p.meaning(maximal)(v=[u, w], w=[]), facts.net_flow(lam=[there, here])
    none = p.have([z == 0 for z in flows], units)
    work = level * (flows[1] - flows[0]) - inner(gradient(w), u - w) - inner(gradient(u), w - u)
    moved = over_states(abs(residual(there, s) - residual(here, s)))
    stretch = p.termwise(l1(change) == moved, slopes), facts.stretch["all"](lam=there, w=here)
    stretched = p.have(l1(change) <= (1 + gamma) * x, stretch)
    signs = p.have([x >= 0, bound >= 0], p.termwise(x >= 0), p["near"](s=0))
    paired = p.use(hoelder(f=change, g=centred, c=bound, low=0, high=S - 1), p["near"])
    gain = p.calc(
        remainder(u, w) + remainder(w, u),
        (prev == inner(change, centred), p.termwise(inner(change, centred) == work, slopes), none),
        (prev <= (1 + gamma) * x * bound, paired, stretched, signs),
    )
    bent = above_tangents["strictly"](u=[u, w], w=[u, w]), p.termwise(apart(there, here) == x)
    short = p.have(2 * modulus * x <= (1 + gamma) * bound, gain, bent, signs)
    top = convexity.top_of_parabola(slope=(1 + gamma) * bound, move=x, curvature=2 * modulus)
    p.have("value", gain, bent, top)
    p.have("gradient", short, stretched)


@maximised.lemma
def between_parabolas() -> Stating:
    """The dual is convex, and smooth with any constant L that is at least its curvature."""
    yield assume((L := real("L")) >= curvature)
    yield "ℓ∞", forall([a, b], between(0, remainder(b, a), L / 2 * sup(b - a) ** 2))
    yield "ℓ2", forall([a, b], remainder(b, a) <= L / 2 * squared(b - a))
    p = yield proof
    with p.show("ℓ∞") as rough:
        bent = p.use(smooth["value"](u=b, w=a, level=0, bound=sup(b - a)), sup(b - a))
        p.qed(bent, above_tangents["convex"](u=b, w=a), L >= curvature)
    p.have("ℓ2", rough, facts.norms["ℓ∞ and ℓ2"](x=b - a), L >= curvature)


@maximised.lemma
def weak() -> Stating:
    """No policy earns more than the dual."""
    yield assume(is_policy(pi))
    yield J_P(d := visitation(pi)) <= J_D(v)
    p = yield proof
    cancel = p.have(J_L(d, v) == J_P(d), lagrangian["balanced"](lam=d), p.use(model.flow))
    p.qed(cancel, p.use(facts.unit_mass), p.meaning(maximal)(w=d))


@maximised.lemma
def supremum_is() -> Stating:
    """The optimum is the least upper bound of what policies earn."""
    above = forall(any_pi, is_policy(any_pi), J_P(visitation(any_pi)) <= level)
    yield "above", implies(is_policy(pi), J_P(visitation(pi)) <= optimum)
    yield "least", implies(above, optimum <= level)
    p = yield proof
    b, c = real("b"), real("c")

    def earner(c: Term, *by: Any) -> Any:
        return p.choose(any_pi, [is_policy(any_pi), c <= J_P(visitation(any_pi))], *by)

    with p.show(forall([b, c], b <= c, is_earned(c), is_earned(b))) as closed:
        p.qed(witness=earner(c)[0])
    with p.show(forall(c, is_earned(c), c <= J_D(origin))) as bounded:
        found, earns = earner(c)
        p.qed(earns, p.use(weak(policy=found, v=origin), earns))
    some = p.use(facts.own_policy["policy"](lam=q), mdp["q"])
    p.have(is_earned(J_P(reference)), some, witness=policy_of(q))
    ends = frontier_is(holds=is_earned, low=J_P(reference), high=J_D(origin))
    edge = p.use(ends, closed, bounded)
    with p.show("above"):
        own = J_P(visitation(pi))
        p.qed(p.have(is_earned(own), witness=pi), edge(c=own), optimum)
    with p.show("least") as least, p.show(~(optimum > level)):
        middle = (optimum + level) / 2
        found, earns = earner(middle, edge(c=middle), optimum)
        p.qed(earns, least.supposed(any_policy=found))


@maximised.lemma
def below_the_dual() -> Stating:
    """The optimum is at most the dual."""
    yield optimum <= J_D(v)
    p = yield proof
    each = forall(any_pi, is_policy(any_pi), J_P(visitation(any_pi)) <= J_D(v))
    p.qed(p.have(each, weak(policy=any_pi)), supremum_is["least"](level=J_D(v)))


@any_dual.lemma
def same_value() -> Stating:
    """A table that balances, and follows a policy, is that policy's visitation."""
    yield assume(is_policy(pi), follows(lam, pi), is_balanced(lam))
    yield "visitation", forall(i, is_pair(i), visitation(pi)(i) == lam(i))
    yield "value", J_P(visitation(pi)) == J_P(lam)
    p = yield proof
    true = visitation(pi)
    none = p.termwise(over_states(abs(residual(lam, s))) == 0, is_balanced(lam))
    same = p.have("visitation", p.use(facts.comparison), none)
    sums: list[Any] = [lambda x: kl(x, q), over_pairs, reward, tsallis_penalty]
    equal_sums = [p.termwise(f(lam) == f(true), same) for f in sums]
    p.have("value", equal_sums, F(lam), F(true), J_P(lam), J_P(true))


@maximised.lemma
def stationary() -> Stating:
    """A candidate that balances is its policy's visitation, and closes the gap."""
    yield assume(is_balanced(candidate(v)))
    yield "visitation", forall(i, is_pair(i), visitation(induced(v))(i) == candidate(v)(i))
    yield "value", [J_P(visitation(induced(v))) == J_D(v), J_D(v) == optimum]
    p = yield proof
    same = p.use(same_value(lam=candidate(v), policy=induced(v)), p.use(induces))
    free = lagrangian["balanced"](lam=candidate(v)), J_D(v)
    p.have("value", same, free, below_the_dual, supremum_is["above"](policy=induced(v)))


@maximised.lemma
def single_state() -> Stating:
    """With one state every flow balances, and so every dual point gives the optimum."""
    yield assume(S == 1)
    yield loss(v) <= 0
    p = yield proof
    net, rest = (total(s, 0, top, residual(candidate(v), s)) for top in (S - 1, S - 1 - 1))
    none = p.have(net == 0, facts.net_flow(lam=candidate(v)), maximal)
    p.have(is_balanced(candidate(v)), none, net, rest, S == 1)
    p.use(stationary["value"])


@maximised.lemma
def shifted() -> Stating:
    """A constant added to the prices lowers each advantage alike, and does not raise the dual."""
    yield assume("shift", forall(s, is_state(s), u(s) == v(s) + level))
    yield "advantages", forall(i, is_pair(i), A(u, i) == A(v, i) - (1 - gamma) * level)
    yield "start", at_start(u) == at_start(v) + level
    yield "dual", J_D(u) <= J_D(v)
    p = yield proof
    with p.show("advantages"):
        row = ahead(u, i) == ahead(v, i) + level * over_states(P(i, s))
        p.qed(p.termwise(row, p["shift"], over=s), p["shift"](s=state(i)), A(u, i), A(v, i))
    p.have("start", p.termwise(at_start(u) == at_start(v) + level * over_states(mu), p["shift"]))
    net = over_states(residual(own := candidate(u), s))
    flat = p.termwise(inner(gradient(u), v - u) == -level * net, p["shift"], model.dual(v=u))
    none = p.have(net == 0, facts.net_flow(lam=own), p.meaning(maximal)(v=u))
    p.have("dual", flat, none, above_tangents["convex"](u=v, w=u))


@maximised.lemma
def reward_gap() -> Stating:
    """A policy loses in reward at most its loss in J_P, and the difference of two penalties."""
    yield assume(is_policy(pi))
    found, best = visitation(pi), visitation(pi_best)
    yield reward(best) - reward(found) <= F(best) - F(found) + optimum - J_P(found)
    yield [is_policy(pi_best), is_distribution(best), is_distribution(found)]
    p = yield proof
    p.use(model.best["policy"])
    masses = [p.use(facts.unit_mass(policy=each)) for each in (pi, pi_best)]
    p.qed(masses, supremum_is["above"](policy=pi_best), J_P(best), J_P(found))
