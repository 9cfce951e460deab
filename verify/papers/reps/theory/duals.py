"""Duality, for any regulariser whose candidate maximises the Lagrangian."""

from verify.logic.library.completeness import frontier_is

from . import facts, model
from .objectives import *
from .standing import any_dual, mdp


@define(r"\text{the candidate maximises } J_L", opaque=True)
def _maximal() -> Any:
    """At any prices, the candidate is the distribution at which the Lagrangian is greatest."""
    best = forall([v, w], is_distribution(w), J_L(w, v) <= J_D(v))
    return [forall(v, is_distribution(candidate(v))), best]


maximal = _maximal()
maximised = any_dual.narrowed(assume(maximal))


@maximised.lemma
def induces() -> Stating:
    """The policy of a dual point is a policy, and the candidate follows it."""
    yield [is_policy(induced(v)), follows(candidate(v), induced(v))]
    p = yield proof
    p.qed(p.use(facts.own_policy(lam=candidate(v)), maximal))


@maximised.lemma
def convex() -> Stating:
    """The dual lies above its tangents."""
    yield remainder(u, w) >= 0
    p = yield proof
    p.have(is_distribution(candidate(w)), p.meaning(maximal)(v=w))
    below = p.have(J_L(candidate(w), u) <= J_D(u), p.meaning(maximal)(v=u, w=candidate(w)))
    p.qed(below, facts.linear_in_prices["tangent"](v=w))


@maximised.lemma
def weak() -> Stating:
    """No policy earns more than the dual."""
    yield assume(is_policy(pi))
    yield J_P(visitation(pi)) <= J_D(v)
    p = yield proof
    d = visitation(pi)
    cancel = p.have(J_L(d, v) == J_P(d), facts.lagrangian["balanced"](lam=d), p.use(model.flow))
    p.qed(cancel, p.use(facts.unit_mass), p.meaning(maximal)(w=d))


@maximised.lemma
def supremum_is() -> Stating:
    """The optimum is the least upper bound of what policies earn."""
    bound = forall(any_pi, is_policy(any_pi), J_P(visitation(any_pi)) <= level)
    yield "above", implies(is_policy(pi), J_P(visitation(pi)) <= optimum)
    yield "least", implies(bound, optimum <= level)
    p = yield proof
    b, c = real("b"), real("c")

    def earner(c: Term, *by: Any) -> Any:
        return p.choose(any_pi, [is_policy(any_pi), c <= J_P(visitation(any_pi))], *by)

    with p.show(forall([b, c], b <= c, is_earned(c), is_earned(b))) as closed:
        found, earns = earner(c)
        p.qed(earns, witness=found)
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
    below = forall(any_pi, is_policy(any_pi), J_P(visitation(any_pi)) <= J_D(v))
    with p.show(below) as each:
        p.use(weak(policy=any_pi))
    p.qed(each, supremum_is["least"](level=J_D(v)))


@any_dual.lemma
def same_value() -> Stating:
    """A table that balances, and follows a policy, is that policy's visitation."""
    yield assume(is_policy(pi), follows(lam, pi), is_balanced(lam))
    yield "visitation", forall(i, is_pair(i), visitation(pi)(i) == lam(i))
    yield "value", J_P(visitation(pi)) == J_P(lam)
    p = yield proof
    true = visitation(pi)
    same = p.have("visitation", p.use(facts.comparison["unique"]), is_balanced(lam))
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
    free = facts.lagrangian["balanced"](lam=candidate(v)), J_D(v)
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
    with p.show("advantages") as lower:
        row = ahead(u, i) == ahead(v, i) + level * over_states(P(i, s))
        p.qed(p.termwise(row, p["shift"], over=s), p["shift"](s=state(i)), A(u, i), A(v, i))
    moved = p.termwise(at_start(u) == at_start(v) + level * over_states(mu), p["shift"])
    start, own = p.have("start", moved), candidate(u)
    unit = p.have(is_distribution(own), p.meaning(maximal)(v=u))
    gain, old = (over_pairs(own(i) * A(x, i)) for x in (u, v))
    less = p.termwise(gain == old - (1 - gamma) * level * over_pairs(own), lower)
    same = p.have(J_D(u) == J_L(own, v), less, start, unit, J_D(u), J_L(own, u), J_L(own, v))
    p.have("dual", same, p.meaning(maximal)(w=own))
