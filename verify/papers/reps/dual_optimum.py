"""The dual has a minimiser, with either regulariser. The paper takes that for granted.

The nearly optimal points are bounded, once their mean at the start is 0. So they have a cluster
point, and by convexity that is a minimiser. There the candidate balances.
"""

from verify.logic.library.completeness import bolzano_weierstrass, nearly_least
from verify.papers.reps.theory import *
from verify.theories.convex import minimiser_is_stationary
from verify.theories.mdp import unit

from .theory.duals import curvature, maximal, maximised
from .theory.objectives import (
    a,
    b,
    ceiling,
    dual_function,
    extent,
    is_near_optimal,
    leeway,
    origin,
    reference,
)

delta, covered = real("delta"), maximised.narrowed(A3)


@covered.lemma
def optimal() -> Stating:
    """The optimum is attained, and there is no gap."""
    best, own = visitation(pi_eta), candidate(minimiser)
    yield "policy", is_policy(pi_eta)
    yield "visitation", forall(i, is_pair(i), best(i) == own(i))
    yield "prices", forall(i, is_pair(i), A(v_star, i) == A(minimiser, i) - multiplier(minimiser))
    yield "no gap", [J_P(best) == optimum, J_D(v_star) == optimum]
    yield "least", forall(a, J_D(v_star) <= J_D(a))
    p = yield proof
    p.use(balances(v=minimiser))
    reached, shift = p.use(duals.stationary(v=minimiser)), multiplier(minimiser) / (1 - gamma)
    moved = p.use(duals.shifted(u=v_star, v=minimiser, level=shift), v_star(s))
    p.have("policy", p.use(duals.induces(v=minimiser)))
    p.qed(reached, moved, duals.below_the_dual(v=[v_star, a]))


@covered.lemma
def balances() -> Stating:
    """The dual is smooth, so at a minimiser its gradient vanishes, and the candidate balances."""
    yield assume(J_D(v) <= J_D(minimiser))
    yield is_balanced(candidate(v))
    p = yield proof
    least = p.have(forall(a, J_D(v) <= J_D(a)), minimises(u=a), J_D(v) <= J_D(minimiser))
    bent = p.use(duals.between_parabolas(L=curvature)), facts.norms["ℓ∞ and ℓ2"](x=b - a)
    curved = p.have(forall([a, b], remainder(b, a) <= curvature / 2 * squared(b - a)), bent)
    case = minimiser_is_stationary(f=dual_function, n=S, L=curvature, x_star=v)
    p.qed(p.use(case, least, curved)(i=s), gradient(v)(s))


@covered.lemma
def minimises() -> Stating:
    """The cluster point of the nearly optimal points is a minimiser."""
    yield J_D(minimiser) <= J_D(u)
    p = yield proof
    near, slope = is_near_optimal, gradient(minimiser)
    with p.show(forall([delta, epsilon, v], delta <= epsilon, near(delta, v), near(epsilon, v))):
        p.qed(near(delta, v))
    with p.show(forall([epsilon, v, s], near(epsilon, v), is_state(s), abs(v(s)) <= extent)) as box:
        p.qed(p.use(bounded), sup(v))
    with p.show(~(J_D(minimiser) > J_D(u))):
        small = (J_D(minimiser) - J_D(u)) / (2 + l1(slope))
        case = bolzano_weierstrass(good=near, n=S, radius=extent, epsilon=small)
        cluster = p.use(case, box(s=j), approached(epsilon=delta))
        close = forall(s, is_state(s), abs(v(s) - minimiser(s)) <= small)
        point, met = p.choose(v, [near(small, v), close], cluster, minimiser)
        far = p.use(facts.sup_at_most(v=point - minimiser, bound=small), met)
        good = p.have(J_D(point) <= J_D(u) + small, met, p.meaning(near(small, point))(a=u))
        paired = facts.pairing(x=slope, y=point - minimiser), far
        tangent = duals.above_tangents["convex"](u=point, w=minimiser)
        p.qed(p.have(J_D(minimiser) <= J_D(point) + l1(slope) * small, tangent, paired), good)


@covered.lemma
def approached() -> Stating:
    """Some point is nearly optimal."""
    yield assume(epsilon > 0)
    yield exists(v, is_near_optimal(epsilon, v))
    p = yield proof
    within = minimum(epsilon, 1)
    some = p.use(nearly_least(h=J_D, low=optimum, epsilon=within), duals.below_the_dual(v=a))
    point, least = p.choose(v, forall(a, J_D(v) <= J_D(a) + within), some)
    centred = point - at_start(point)
    moved = p.use(duals.shifted(u=centred, v=point, level=-at_start(point)))
    with p.show(is_near_optimal(epsilon, centred)):
        p.qed(moved, least)
    p.qed(witness=centred)


@covered.lemma
def bounded() -> Stating:
    """No advantage is large at a nearly optimal point. Their mean under a policy that visits every
    pair is its reward, so none is small either, and the point is bounded."""
    yield assume(is_near_optimal(epsilon, v))
    yield sup(v) <= extent
    p = yield proof
    near = p.meaning(is_near_optimal(epsilon, v))(a=origin)
    with p.show(forall(j, is_pair(j), A(v, j) <= ceiling)) as high:
        only, earned = unit(j), over_pairs(unit(j)(i) * A(v, i))
        p.have(is_distribution(only), single_term(f=lambda i: 1, k=j, **PAIRS))
        picked = p.termwise(earned == over_pairs(cases(i == j, A(v, i), 0)))
        one = p.have(earned == A(v, j), picked, single_term(f=lambda i: A(v, i), k=j, **PAIRS))
        below = p.have(J_L(only, v) <= J_D(v), p.meaning(maximal)(w=only))
        p.qed(one, below, near, J_L(only, v), ceiling, p.meaning(max_over_pairs(F(unit(i))))(i=j))
    some, policy = policy_of(q), p.use(facts.own_policy(lam=q), mdp["q"])
    often = p.use(facts.visited(policy=some))
    positive = p.have(forall(i, is_pair(i), reference(i) > 0), policy, often)
    spare, room = entries(i, reference(i) * (ceiling - A(v, i))), ceiling - reward(reference)
    mean = facts.prices["balanced"](lam=reference), p.use(model.flow(policy=some)), near
    parts = ceiling * over_pairs(reference) - over_pairs(reference(i) * A(v, i))
    split = p.termwise(over_pairs(spare) == parts), p.use(facts.unit_mass(policy=some))
    whole, most = p.have(over_pairs(spare) == room, split, mean), max_over_pairs(leeway(i))
    with p.show(forall(j, is_pair(j), abs(r(j) - A(v, j)) <= most)) as net:
        one = p.use(at_least_a_term(f=spare, k=j, **PAIRS), positive, high(j=i))
        low = p.have(ceiling - A(v, j) <= room / reference(j), one, whole, positive(i=j))
        p.qed(low, high, positive(i=j), p.meaning(most)(i=j))
    each = net(j=first_pair(s)), A(v, first_pair(s)), facts.mean_ahead(i=first_pair(s))
    p.use(facts.sup_at_most(v=v, bound=most + gamma * sup(v)), each, mdp["actions"])


@covered.lemma
def same_candidate() -> Stating:
    """Where there is no gap, the dual point's candidate is the policy's visitation."""
    yield assume(is_policy(pi), J_D(u) <= J_P(best := visitation(pi)))
    yield forall(i, is_pair(i), candidate(u)(i) == best(i))
    p = yield proof
    free = duals.lagrangian["balanced"](lam=best, v=u), p.use(model.flow)
    room = p.meaning(maximal)(v=u, w=best), p.use(facts.unit_mass), J_D(u) <= J_P(best)
    none = p.have(facts.apart(candidate(u), best) == 0, free, room)
    p.qed(none, facts.close_entries(lam=candidate(u), w=best))


@covered.lemma
def same_prices() -> Stating:
    """The advantages of the pairs that a policy visits determine the prices."""
    yield assume(is_policy(pi))
    yield assume("same", forall(i, is_pair(i), visitation(pi)(i) > 0, A(u, i) == A(v, i)))
    yield sup(u) <= sup(v)
    p = yield proof
    d, none = u - v, entries(i, 0)
    linear = p.have(forall(i, ahead(d, i) == ahead(u, i) - ahead(v, i)))
    tight = linear, p["same"], p.use(facts.visited), A(u, i), A(v, i)
    solves = p.use(facts.bellman_on_average(v=d, f=none), tight)
    zero = p.use(facts.mean_bound(f=none, bound=0))
    close = p.use(facts.bellman_bound(v=d, f=none, bound=0), solves, zero)
    p.use(facts.sup_at_most(v=u, bound=sup(v)), p.have(sup(d) <= 0, close), sup(d), sup(v))
