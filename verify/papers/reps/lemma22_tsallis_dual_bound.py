"""Lemma 22: the Tsallis dual optimum is bounded."""

from verify.papers.reps.theory.tsallis import *

from .dual_optimum import balances, optimal
from .instances import binds, draws, edges


@tsallis_regular.theorem(
    "reps.lemma22",
    title="The Tsallis dual optimum is bounded",
    given=draws.beside(regular_mdps(), eta=etas(), alpha=alphas()),
    bind=binds.at_the_minimiser,
    edges=(edges.PAID, edges.NEGLECTED),
    foil=Foil("0.999 times the bound", factor=R("0.999")),
    reading=f"""Adding a constant to v leaves J_D unchanged, so v* is the minimiser that satisfies
    (46). The lemma names no range of α. As for Lemma 21, we take Remark 1, which asks for α ≤ 2
    throughout its section, to cover all of Section I. {RECONSTRUCTED}""",
    method="v* is enclosed by way of the certified duality gap.",
    equations=("43", "51"),
    lapses=(
        Lapse(
            r"""The bound needs $\alpha \le 2$, which Remark 1 assumes only after this lemma. It
            fails for two absorbing states and $\alpha = 6$.""",
            "Move Remark 1 to the start of Section I.",
            cause=causes.UNSTATED_HYPOTHESES,
        ),
        Lapse(
            "The optimality conditions (45) and (46) leave out the multiplier of Σλ = 1, so they"
            " fail at every minimiser of J_D but one.",
            "Shift v* by the multiplier over 1 − γ, and state the lemma for that minimiser.",
            cause=causes.WHICH_MINIMISER,
        ),
    ),
    cost=2,
)
def lemma22(factor: Real | int = 1) -> Stating:
    """Let $v^*$ be the minimiser of $J_D$ that meets (46)."""
    yield "(43)", sup(v_star) <= factor * D
    meets_46 = x_star(advantages(u)) == scaled(1)  # the candidate sums to 1 with no multiplier
    yield "any such v*", forall(u, J_D(u) <= J_D(v_star), meets_46, sup(u) <= factor * D)
    p = yield proof
    found, own = p.use(optimal, p.use(attains)), induced(u)
    p.use(in_the_box(policy=pi_eta, v=v_star), p.use(eq46["(49)"]), found, name="(51)")
    with p.show("any such v*"):
        met, policy = p.use(at_a_minimiser(v=u), found(a=minimiser)), p.use(duals.induces(v=u))
        taken = p.use(facts.visited(policy=own), policy), met, multiplier(u), A(u, i)
        solves = p.use(facts.bellman_on_average(policy=own, v=u, f=net_reward(own)), taken, policy)
        p.use(in_the_box(policy=own, v=u), solves, policy)


def net_reward(pi: Any) -> Any:
    """The reward less the marginal penalty."""
    return entries(i, r(i) - slope(visitation(pi), i))


@tsallis_regular.lemma
def in_the_box() -> Stating:
    """The solution of a policy's Bellman equation for those rewards is bounded."""
    net, d = net_reward(pi), visitation(pi)
    yield assume(is_policy(pi), forall(s, is_state(s), v(s) == policy_backup(pi, net, v)))
    yield sup(v) <= D
    p = yield proof
    sizes, bound = p.use(powers(lam=d), p.use(facts.unit_mass)), 1 + c_prime
    with p.show(forall(i, is_pair(i), abs(net(i)) <= bound)) as small:
        case = step1_repaired(r=r(i), k=scaled(1), b=1 / power(beta), y=power(d(i) / q(i)))
        p.qed(p.use(case, sizes), slope(d, i), c_prime)
    means = p.use(facts.mean_bound(f=net, bound=bound), small)
    p.qed(p.use(facts.bellman_bound(f=net, bound=bound), means, p.hypotheses), D)


steps = tsallis_dual.narrowed(
    step_of="reps.lemma22", over={"r": reals(ge=0, le=1), "alpha": ALPHA}, cost=4
)
UNCHECKED = (omits("50", "the number stands on an empty line after (49)"),)


@steps.theorem(
    "reps.eq44",
    title="The derivative of the Tsallis Lagrangian",
    given=About("M", mdps(), lambda M: with_alpha(draws.two_tables(M, positive=False))),
    foil=Foil("1.001 times the derivative", factor=R("1.001")),
)
def eq44(factor: Real | int = 1) -> Stating:
    r"""The remainder is of the second order, and so $\partial J_L/\partial\lambda = A^v - \nabla
    F(\lambda)$."""
    yield assume(forall(i, is_pair(i), lam(i) > 0), is_mass(w))
    linear = factor * over_pairs((A(v, i) - slope(lam, i)) * (w(i) - lam(i)))
    square = over_pairs(power(lam(i) / q(i)) * (w(i) - lam(i)) ** 2 / lam(i)) / eta
    yield between(0, J_L(lam, v) + linear - J_L(w, v), square)
    p = yield proof
    pairs, whole = p.use(excesses), over_pairs(excess(lam, w, i))
    gained = over_pairs(w(i) * A(v, i)) - over_pairs(lam(i) * A(v, i))
    split = p.termwise(linear == gained - over_pairs(slope(lam, i) * (w(i) - lam(i))))
    rest = p.have(J_L(lam, v) + linear - J_L(w, v) == whole, split, pairs, J_L(lam, v), J_L(w, v))
    with p.each_term(whole >= 0, i) as above:
        p.qed(pairs, p.have(alpha / (2 * eta) * (w(i) - lam(i)) ** 2 >= 0))
    with p.each_term(whole <= square, i) as below:
        old, new, ratio = lam(i), w(i), power(lam(i) / q(i))
        tangent = p.use(power_tangent(x=old, y=new, z=q(i)))
        spare = scaled(new * (ratio * (1 + (alpha - 1) * (new / old - 1)) - power(new / q(i))))
        left = ratio * (new - old) ** 2 / old / eta - excess(lam, w, i)
        p.qed(p.have(left == spare, excess(lam, w, i), slope(lam, i)), p.have(spare >= 0, tangent))
    p.qed(rest, above, below)


@steps.theorem(
    "reps.eq46",
    title="The optimality conditions are a Bellman equation",
    given=draws.beside(regular_mdps(), eta=etas(), alpha=alphas()),
    equations=("45", "47", "48", "49"),
    edges=(edges.PAID,),
    foil=Foil("1.001 A for A in the conditions", factor=R("1.001")),
    method="""The conditions define a λ from the enclosure of v*. It is compared with the visitation
    of the policy that the certified duality gap vouches for.""",
)
def eq46(factor: Real | int = 1) -> Stating:
    r"""The multipliers $v^*$ have $A^{v^*} = \nabla F(\lambda^*)$ where $\lambda^* > 0$, and
    $A^{v^*} \le \nabla F(\lambda^*)$ elsewhere. Here those conditions are solved for
    $\lambda^*$."""
    yield A3
    best, solved = visitation(pi_eta), poured(factor * A(v_star, i) + scaled(1), i)
    yield "(45), (46)", forall(i, is_pair(i), best(i) == solved)
    net = net_reward(pi_eta)
    yield "(49)", forall(s, is_state(s), v_star(s) == policy_backup(pi_eta, net, v_star))
    yield "minimiser", J_D(v_star) == optimum
    p = yield proof
    found = p.use(optimal, p.use(attains))
    formula = model.tsallis_tilted(v=minimiser, gains=advantages(minimiser))
    p.have("(45), (46)", found, formula, multiplier(minimiser))
    conditions = p.use(at_a_minimiser(v=minimiser)), optimal["prices"]
    taken = p.use(facts.visited(policy=pi_eta)), conditions, A(v_star, i)
    p.qed(p.use(facts.bellman_on_average(policy=pi_eta, v=v_star, f=net), taken), found)


@tsallis_dual.lemma
def at_a_minimiser() -> Stating:
    """The visitation of a minimiser's policy meets the first-order conditions."""
    yield from (A3, assume(J_D(v) <= J_D(minimiser)))
    yield meets(d := visitation(induced(v)), lambda i: A(v, i) - multiplier(v))
    p = yield proof
    same = p.use(duals.stationary["visitation"], p.use(balances, p.use(attains)))
    p.know(p.use(model.flow["signs"](policy=induced(v)), p.use(duals.induces)))
    p.qed(same, candidates["conditions"], slope(d, i), slope(candidate(v), i), multiplier(v))


@steps.step(
    "reps.lemma22.step1",
    title="The size of the regularised reward",
    over={"k": reals(gt=0), "b": reals(ge=1), "y": reals(ge=0, le=lambda b: b)},
    erratum=Erratum(
        {"r": 0, "alpha": Fraction(2), "k": Fraction(1), "b": Fraction(4), "y": Fraction(18, 5)},
        r"The bound has lost the factor $\alpha$ of the left side.",
        r"Lemma 22 survives for $\alpha \le 2$, since the two terms in $k$ have opposite signs.",
        cause=causes.LOST_ALPHA,
    ),
)
def step1(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    r"""Write $k = 1/(\eta(\alpha - 1))$, $b = \beta^{1-\alpha}$ and $y = (\lambda^*/q)^{\alpha-1}$.
    The reward of the Bellman equation is bounded."""
    yield abs(r - alpha * k * y + k) <= 1 + k + k * b


@step1.repairing()
def step1_repaired(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + 2 * k * b
