"""The dual has a minimiser, with either regulariser. The paper takes that for granted.

The nearly optimal points are bounded, once their mean at the start is 0. So they have a cluster
point, and by convexity that is a minimiser. There the candidate balances.
"""

from verify.logic.library.completeness import bolzano_weierstrass, nearly_least
from verify.papers.reps.theory import *

from .theory.duals import curvature, maximal, maximised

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
    case = convexity.minimiser_is_stationary(f=dual_function, n=S, L=curvature, x_star=v)
    p.qed(p.use(case, least, curved)(i=s), gradient(v)(s))


@covered.lemma
def minimises() -> Stating:
    """The cluster point of the nearly optimal points is a minimiser."""
    yield J_D(minimiser) <= J_D(u)
    p = yield proof
    near, slope, radius = is_near_optimal, gradient(minimiser), extent / (1 - gamma)
    with p.show(forall([delta, epsilon, v], delta <= epsilon, near(delta, v), near(epsilon, v))):
        p.qed(near(delta, v))
    with p.show(forall([epsilon, v, s], near(epsilon, v), is_state(s), abs(v(s)) <= radius)) as box:
        p.qed(p.use(bounded), sup(v))
    with p.show(~(J_D(minimiser) > J_D(u))):
        small = (J_D(minimiser) - J_D(u)) / (2 + l1(slope))
        case = bolzano_weierstrass(good=near, n=S, radius=radius, epsilon=small)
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
    """A nearly optimal point is bounded. Under a policy that visits every pair the mean advantage
    is the mean reward, and moving mass to or from one pair cannot lift the Lagrangian far."""
    yield assume(is_near_optimal(epsilon, v))
    yield sup(v) <= extent / (1 - gamma)
    p = yield proof
    near, some = p.meaning(is_near_optimal(epsilon, v))(a=origin), policy_of(q)
    policy, mean = p.use(facts.own_policy(lam=q), mdp["q"]), over_pairs(reference(i) * A(v, i))
    unit, often = p.use(facts.unit_mass(policy=some)), p.use(facts.visited(policy=some))
    small = p.use(facts.marginals["whole"](lam=reference), unit)
    shares = p.have(
        forall(i, is_pair(i), [reference(i) > 0, reference(i) <= 1]), policy, often, small, unit
    )
    free = facts.prices["balanced"](lam=reference), p.use(model.flow(policy=some)), near
    earned = p.have([mean == reward(reference), at_start(v) == 0, J_D(v) <= J_D(origin) + 1], free)
    with p.show(forall(j, is_pair(j), abs(r(j) - A(v, j)) <= extent)) as net:
        ends = []
        for share in reference(j), -reference(j):
            moved = nudged(share)
            one = single_term(f=[lambda i: 1, lambda i: A(v, i)], k=j, **PAIRS)
            sums = [
                p.termwise(
                    over_pairs(moved(i) * x)
                    == (1 - share) * over_pairs(reference(i) * x)
                    + share * over_pairs(cases(i == j, x, 0))
                )
                for x in (1, A(v, i))
            ]
            p.have(is_distribution(moved), sums[0], one, unit, shares, shares(i=j))
            below = p.have(J_L(moved, v) <= J_D(v), p.meaning(maximal)(w=moved))
            ends.append(
                p.have(
                    share * A(v, j) <= ceiling(share), below, sums[1], one, earned, J_L(moved, v)
                )
            )
        p.qed(ends, shares(i=j), extent)
    each = net(j=first_pair(s)), A(v, first_pair(s)), facts.mean_ahead(i=first_pair(s))
    p.use(facts.sup_at_most(v=v, bound=extent + gamma * sup(v)), each, mdp["actions"])
