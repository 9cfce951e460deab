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
    curved = p.use(duals.between_parabolas["ℓ2"](L=curvature))
    case = convexity.minimiser_is_stationary(f=dual_function, n=S, L=curvature, x_star=v)
    p.qed(p.use(case, least, curved)(i=s), gradient(v)(s))


@covered.lemma
def minimises() -> Stating:
    """The cluster point of the nearly optimal points is a minimiser."""
    yield J_D(minimiser) <= J_D(u)
    p = yield proof
    near, slope = is_near_optimal, gradient(minimiser)
    with p.show(forall([delta, epsilon, v], delta <= epsilon, near(delta, v), near(epsilon, v))):
        p.qed(near(delta, v))
    box = forall([epsilon, v, j], near(epsilon, v), is_state(j), abs(v(j)) <= extent)
    boxed = p.have(box, p.meaning(near(epsilon, v))(s=j))
    with p.show(~(J_D(minimiser) > J_D(u))):
        small = (J_D(minimiser) - J_D(u)) / (2 + l1(slope))
        case = bolzano_weierstrass(good=near, n=S, radius=extent, epsilon=small)
        cluster = p.use(case, boxed, approached(epsilon=delta))
        close = forall(s, is_state(s), abs(v(s) - minimiser(s)) <= small)
        point, met = p.choose(v, [near(small, v), close], cluster, minimiser)
        far = p.use(facts.sup_at_most(v=point - minimiser, bound=small), met)
        good = p.have(J_D(point) <= J_D(u) + small, met, p.meaning(near(small, point))(a=u))
        paired = facts.pairing(x=slope, y=point - minimiser), far
        tangent = duals.above_tangents["convex"](u=point, w=minimiser)
        p.qed(p.have(J_D(minimiser) <= J_D(point) + l1(slope) * small, tangent, paired), good)


@covered.lemma
def approached() -> Stating:
    """Some point within the extent is nearly optimal. Under a policy that visits every pair the
    mean advantage is the mean reward, and moving mass to or from a pair cannot lift J_L far."""
    yield assume(epsilon > 0)
    yield exists(v, is_near_optimal(epsilon, v))
    p = yield proof
    within, some = minimum(epsilon, 1), policy_of(q)
    found = p.use(nearly_least(h=J_D, low=optimum, epsilon=within), duals.below_the_dual(v=a))
    point, least = p.choose(v, forall(a, J_D(v) <= J_D(a) + within), found)
    x = point - at_start(point)
    centred = p.use(duals.shifted(u=x, v=point, level=-at_start(point)))
    policy, mean = p.use(facts.own_policy(lam=q), mdp["q"]), over_pairs(reference(i) * A(x, i))
    unit, often = p.use(facts.unit_mass(policy=some)), p.use(facts.visited(policy=some))
    positive = p.have(forall(i, is_pair(i), reference(i) > 0), policy, often)
    free = facts.prices["balanced"](lam=reference, v=x), p.use(model.flow(policy=some))
    earned = p.have([mean == reward(reference), at_start(x) == 0], free, centred)
    with p.show(forall(j, is_pair(j), abs(r(j) - A(x, j)) <= leeway)) as net:
        one, ends = single_term(f=[lambda i: 1, lambda i: A(x, i)], k=j, low=0, high=N - 1), []
        whole, own = (over_pairs(cases(i == j, y, 0)) for y in (1, A(x, i)))
        for share in reference(j), -reference(j):
            moved, rest = nudged(share), 1 - share
            mass = p.termwise(over_pairs(moved) == rest * over_pairs(reference) + share * whole)
            gain = p.termwise(over_pairs(moved(i) * A(x, i)) == rest * mean + share * own)
            p.have(is_distribution(moved), mass, one, unit, unit(i=j))
            below = p.meaning(maximal)(v=x, w=moved), J_L(moved, x), centred, least(a=origin)
            ends.append(p.have(share * A(x, j) <= ceiling(share), below, gain, one, earned))
        p.qed(ends, positive(i=j), leeway)
    each = net(j=first_pair(s)), A(x, first_pair(s)), facts.mean_ahead(v=x, i=first_pair(s))
    size = p.use(facts.sup_at_most(v=x, bound=leeway + gamma * sup(x)), each, mdp["actions"])
    with p.show(is_near_optimal(epsilon, x)):
        p.qed(centred, least, p.have(sup(x) <= extent, size), sup(x))
    p.qed(witness=x)
