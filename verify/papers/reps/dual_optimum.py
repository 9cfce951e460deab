"""The dual has a minimiser, with either regulariser. The paper takes that for granted.

The nearly optimal points are bounded, once their mean at the start is 0. So they have a cluster
point, and by convexity that is a minimiser. There the candidate balances.
"""

from verify.logic.library.completeness import bolzano_weierstrass, nearly_least
from verify.papers.reps.theory import *
from verify.theories.mdp import unit

from .lemma11_small_gap import flat_in_l1
from .theory.convexity import a, b
from .theory.duals import maximal, maximised
from .theory.objectives import ceiling, extent, is_near_optimal, leeway, origin, reference

L, delta = real("L"), real("delta")
covered = maximised.narrowed(A3)


@covered.lemma
def optimal() -> Stating:
    """Where the dual is smooth, its optimum is attained, and there is no gap."""
    yield assume(L > 0, forall([a, b], remainder(b, a) <= L / 2 * sup(b - a) ** 2))
    best, own = visitation(pi_eta), candidate(minimiser)
    yield "policy", is_policy(pi_eta)
    yield "visitation", forall(i, is_pair(i), best(i) == own(i))
    yield "prices", forall(i, is_pair(i), A(v_star, i) == A(minimiser, i) - multiplier(minimiser))
    yield "no gap", [J_P(best) == optimum, J_D(v_star) == optimum]
    p = yield proof
    least = p.have(forall(a, J_D(minimiser) <= J_D(a)), minimises(u=a))
    case = flat_in_l1(h=J_D, grad=gradient, n=S, alpha=L, least=J_D(minimiser), x=minimiser)
    flat = p.have(l1(gradient(minimiser)) <= 0, p.use(case, least))
    with p.show(is_balanced(own)):
        one = p.use(at_least_a_term(f=lambda s: abs(gradient(minimiser)(s)), k=s, **STATES))
        p.qed(one, flat, gradient(minimiser)(s))
    reached = p.use(duals.stationary(v=minimiser))
    shift = multiplier(minimiser) / (1 - gamma)
    moved = p.use(duals.shifted(u=v_star, v=minimiser, level=shift), v_star(s))
    p.have("policy", p.use(duals.induces(v=minimiser)))
    p.qed(reached, moved, duals.below_the_dual(v=v_star))


@covered.lemma
def minimises() -> Stating:
    """The cluster point of the nearly optimal points is a minimiser."""
    yield J_D(minimiser) <= J_D(u)
    p = yield proof
    near, slope = is_near_optimal, gradient(minimiser)
    with p.show(forall([delta, epsilon, v], delta <= epsilon, near(delta, v), near(epsilon, v))):
        p.qed(near(delta, v))
    with p.show(forall([epsilon, v, s], near(epsilon, v), is_state(s), abs(v(s)) <= extent)) as box:
        p.qed(p.use(bounded), facts.sup_bounds)
    with p.show(~(J_D(minimiser) > J_D(u))):
        sign = p.have(l1(slope) >= 0, facts.norms["signs"](v=slope))
        small = (J_D(minimiser) - J_D(u)) / (2 + l1(slope))
        case = bolzano_weierstrass(good=near, n=S, radius=extent, epsilon=small)
        cluster = p.use(case, box(s=j), approached(epsilon=delta), sign)
        close = forall(s, is_state(s), abs(v(s) - minimiser(s)) <= small)
        point, met = p.choose(v, [near(small, v), close], cluster, minimiser)
        far = p.use(facts.sup_at_most(v=point - minimiser, bound=small), met)
        good = p.have(J_D(point) <= J_D(u) + small, met, p.meaning(near(small, point))(a=u))
        tangent = duals.convex(u=point, w=minimiser), facts.pairing(u=slope, v=point - minimiser)
        p.qed(
            p.have(J_D(minimiser) <= J_D(point) + l1(slope) * small, tangent, far, sign), good, sign
        )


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
    some = policy_of(q)
    policy = p.use(facts.own_policy(lam=q), mdp["q"])
    positive = p.have(forall(i, is_pair(i), reference(i) > 0), policy, p.use(visited(policy=some)))
    spare = entries(i, reference(i) * (ceiling - A(v, i)))
    priced = p.termwise(
        over_states(residual(reference, s) * v(s)) == 0, p.use(model.flow(policy=some))
    )
    mean = priced, facts.prices(lam=reference), p.use(facts.unit_mass(policy=some)), near
    parts = ceiling * over_pairs(reference) - over_pairs(reference(i) * A(v, i))
    whole = p.have(
        over_pairs(spare) == ceiling - reward(reference),
        p.termwise(over_pairs(spare) == parts),
        mean,
    )
    most = max_over_pairs(leeway(i))
    with p.show(forall(j, is_pair(j), abs(r(j) - A(v, j)) <= most)) as net:
        one = p.use(at_least_a_term(f=spare, k=j, **PAIRS), positive, high(j=i))
        fall = (ceiling - reward(reference)) / reference(j)
        low = p.have(ceiling - A(v, j) <= fall, one, whole, positive(i=j))
        p.qed(low, high, positive(i=j), p.meaning(most)(i=j))
    with p.show(forall(s, is_state(s), abs(v(s)) <= most + gamma * sup(v))) as each:
        own = first_pair(s)
        p.qed(net(j=own), A(v, own), facts.mean_ahead(i=own), mdp["actions"])
    p.use(facts.maximum_principle(bound=most), each)


@covered.lemma
def same_candidate() -> Stating:
    """If the Lagrangian is strictly concave, each minimiser's candidate is the best visitation."""
    best = visitation(pi)
    apart = over_pairs(abs(best(i) - candidate(u)(i)))
    yield assume(is_policy(pi), J_D(u) <= J_P(best), L > 0, J_D(u) - J_L(best, u) >= L * apart**2)
    yield forall(i, is_pair(i), candidate(u)(i) == best(i))
    p = yield proof
    free = facts.lagrangian["balanced"](lam=best, v=u), p.use(model.flow)
    none = p.have(apart == 0, p.have(J_L(best, u) == J_P(best), free), p.hypotheses)
    with p.show(""):
        p.qed(
            none, p.use(at_least_a_term(f=lambda i: abs(best(i) - candidate(u)(i)), k=i, **PAIRS))
        )


@covered.lemma
def same_prices() -> Stating:
    """The advantages of the pairs that a policy visits determine the prices."""
    yield assume(is_policy(pi))
    yield assume("same", forall(i, is_pair(i), visitation(pi)(i) > 0, A(u, i) == A(v, i)))
    yield sup(u) <= sup(v)
    p = yield proof
    d, none = u - v, entries(i, 0)
    backup = over_actions(s, lambda i: pi(i) * (none(i) + gamma * ahead(d, i)))
    with p.show(forall(i, ahead(d, i) == ahead(u, i) - ahead(v, i))) as linear:
        p.termwise(linear.goal, over=s2)
    with p.show(forall(s, is_state(s), d(s) == backup)) as solves:
        tight = linear, p["same"], p.use(visited), is_policy(pi), A(u, i), A(v, i)
        p.qed(p.termwise(backup == d(s) * marginal(pi, s), tight, over=i), is_policy(pi))
    zero = p.have(forall(s, over_actions(s, lambda i: pi(i) * none(i)) == 0))
    close = p.use(facts.bellman_bound(v=d, f=none, bound=0), solves, zero)
    p.use(facts.sup_at_most(v=u, bound=sup(v)), close, facts.sup_bounds(v=[d, v]))
