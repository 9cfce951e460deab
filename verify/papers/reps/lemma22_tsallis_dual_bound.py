"""Lemma 22: the Tsallis dual optimum is bounded."""

from verify.logic.library.powers import root_undone
from verify.papers.reps.theory import *

from .dual_optimum import optimal, same_candidate, same_prices
from .instances import binds, draws, edges
from .theory.objectives import advantages
from .theory.tsallis import D, c_prime, meets, slope


def _meets_46(u: Any) -> Proposition:
    """The candidate sums to 1 with no multiplier."""
    return x_star(advantages(u)) == scaled(1)


@tsallis_regular.theorem(
    "reps.lemma22",
    title="The Tsallis dual optimum is bounded",
    lead="Let $v^*$ be the minimiser of $J_D$ that meets (46).",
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
    yield "(43)", sup(v_star) <= factor * D
    yield "any such v*", forall(u, J_D(u) <= J_D(v_star), _meets_46(u), sup(u) <= factor * D)
    p = yield proof
    p.use(tsallis_facts.attains)
    found, bound = p.use(optimal), 1 + c_prime
    unit = p.use(facts.unit_mass(policy=pi_eta))
    sizes = p.use(tsallis_facts.powers(lam=best), p.use(facts.marginals(lam=best), unit), unit)
    with p.show(forall(i, is_pair(i), abs(net_reward(i)) <= bound)) as small:
        at = {"r": r(i), "k": scaled(1), "b": 1 / power(beta), "y": power(best(i) / q(i))}
        p.qed(p.use(step1_repaired(**at), sizes), slope(best, i), c_prime)
    means = p.use(facts.mean_bound(policy=pi_eta, f=net_reward, bound=bound), small)
    bounded = facts.bellman_bound(policy=pi_eta, v=v_star, f=net_reward, bound=bound)
    boxed = p.have("(43)", p.use(bounded, p.use(eq46["(49)"]), means, name="(51)"), D)
    with p.show("any such v*"):
        same = p.use(same_candidate(policy=pi_eta), found), at_optimum, slope(best, i)
        met = tsallis_facts.candidates["conditions"](v=u, w=q), slope(candidate(u), i)
        tight = p.have(forall(i, is_pair(i), best(i) > 0, A(u, i) == A(v_star, i)), same, met)
        p.qed(p.use(same_prices(policy=pi_eta, v=v_star), tight), boxed)


best = visitation(pi_eta)
net_reward = entries(i, r(i) - slope(best, i))
steps = tsallis_dual.narrowed(step_of="reps.lemma22", cost=4)
UNCHECKED = (omits("50", "the number stands on an empty line after (49)"),)


@steps.theorem(
    "reps.eq44",
    title="The derivative of the Tsallis Lagrangian",
    lead=r"""The remainder is of the second order, and so $\partial J_L/\partial\lambda = A^v -
    \nabla F(\lambda)$.""",
    given=About("M", mdps(), draws.tsallis_tables),
    foil=Foil("1.001 times the derivative", factor=R("1.001")),
)
def eq44(factor: Real | int = 1) -> Stating:
    yield assume(forall(i, is_pair(i), lam(i) > 0), is_mass(w))
    linear = factor * over_pairs((A(v, i) - slope(lam, i)) * (w(i) - lam(i)))
    square = over_pairs(power(lam(i) / q(i)) * (w(i) - lam(i)) ** 2 / lam(i)) / eta
    yield between(0, J_L(lam, v) + linear - J_L(w, v), square)
    p = yield proof
    pairs, whole = p.use(tsallis_facts.excesses), over_pairs(tsallis_facts.excess(lam, w, i))
    gained = over_pairs(w(i) * A(v, i)) - over_pairs(lam(i) * A(v, i))
    split = p.termwise(linear == gained - over_pairs(slope(lam, i) * (w(i) - lam(i))))
    rest = p.have(J_L(lam, v) + linear - J_L(w, v) == whole, split, pairs, J_L(lam, v), J_L(w, v))
    with p.each_term(whole >= 0, i) as above:
        p.qed(pairs, p.have(alpha / (2 * eta) * (w(i) - lam(i)) ** 2 >= 0))
    with p.each_term(whole <= square, i) as below:
        p.qed(p.use(excess_at_most(x=lam(i), y=w(i), z=q(i))), tsallis_facts.excess(lam, w, i))
    p.qed(rest, above, below)


@steps.theorem(
    "reps.eq46",
    title="The optimality conditions are a Bellman equation",
    lead=r"""The multipliers $v^*$ have $A^{v^*} = \nabla F(\lambda^*)$ where $\lambda^* > 0$, and
    $A^{v^*} \le \nabla F(\lambda^*)$ elsewhere. Here those conditions are solved for
    $\lambda^*$.""",
    bind=binds.finer,
    given=draws.beside(regular_mdps(), eta=etas(), alpha=alphas()),
    equations=("45", "47", "48", "49"),
    edges=(edges.PAID,),
    foil=Foil("1.001 A for A in the conditions", factor=R("1.001")),
    method="""The conditions define a λ from the enclosure of v*. It is compared with the visitation
    of the policy that the certified duality gap vouches for.""",
)
def eq46(factor: Real | int = 1) -> Stating:
    yield A3
    solved = poured(factor * A(v_star, i) + scaled(1), i)
    yield "(45), (46)", forall(i, is_pair(i), best(i) == solved)
    yield "(49)", forall(s, is_state(s), v_star(s) == policy_backup(pi_eta, net_reward, v_star))
    yield "minimiser", J_D(v_star) == optimum
    p = yield proof
    found, conditions = p.use(optimal, tsallis_facts.attains), p.use(at_optimum)
    p.know(p.use(model.flow["signs"](policy=pi_eta)))
    with p.show("(45), (46)"):
        ratio, height = best(i) / q(i), A(v_star, i) + scaled(1)
        dry = p.have(implies(best(i) == 0, power(ratio) == 0), power_sign(x=ratio, e=alpha - 1))
        level = eta * (alpha - 1) / alpha * maximum(height, 0)
        powered = p.have(power(ratio) == level, conditions, dry, slope(best, i))
        undone = p.use(root_undone(x=ratio, e=alpha - 1))
        p.qed(p.have(level ** (1 / (alpha - 1)) == ratio, powered, undone))
    taken = p.use(facts.visited(policy=pi_eta)), conditions, A(v_star, i)
    p.qed(p.use(facts.bellman_on_average(policy=pi_eta, v=v_star, f=net_reward), taken), found)


@tsallis_dual.lemma
def at_optimum() -> Stating:
    """The best visitation meets the first-order conditions at the dual optimum."""
    yield A3
    yield meets(best, lambda i: A(v_star, i))
    p = yield proof
    found = p.use(optimal, tsallis_facts.attains)
    p.know(p.use(model.flow["signs"](policy=pi_eta)))
    met = tsallis_facts.candidates["conditions"](v=minimiser, w=q)
    p.qed(found, met, slope(best, i), slope(candidate(minimiser), i), multiplier(minimiser))


_REWARD = {
    "r": reals(ge=0, le=1),
    "alpha": ALPHA,
    "k": reals(gt=0),
    "b": reals(ge=1),
    "y": reals(ge=0, le=lambda b: b),
}
_NAMES = r"""Write $k = 1/(\eta(\alpha - 1))$, $b = \beta^{1-\alpha}$ and
    $y = (\lambda^*/q)^{\alpha-1}$. The reward of the Bellman equation is bounded."""


@steps.step(
    "reps.lemma22.step1",
    title="The size of the regularised reward",
    lead=_NAMES,
    over=_REWARD,
    erratum=Erratum(
        {"r": 0, "alpha": Fraction(2), "k": Fraction(1), "b": Fraction(4), "y": Fraction(18, 5)},
        r"The bound has lost the factor $\alpha$ of the left side.",
        r"Lemma 22 survives for $\alpha \le 2$, since the two terms in $k$ have opposite signs.",
        cause=causes.LOST_ALPHA,
    ),
)
def step1(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + k + k * b


def _reward(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + 2 * k * b


step1_repaired = step1.repaired(_reward)

x, y, z = map(real, "xyz")


@TSALLIS.lemma
def excess_at_most() -> Stating:
    """A pair's excess is of the second order in its move."""
    yield from (ETA, RANGE, assume(x > 0, y >= 0, z > 0))
    excess, bound = tsallis_facts.pair_excess(x, y, z), power(x / z) * (y - x) ** 2 / x / eta
    yield excess <= bound
    p = yield proof
    ratio, rate, signs = y / x, scaled(x * power(x / z)), (x > 0, y >= 0, p["1 < α ≤ 2"])
    tangent = p.calculus(power(ratio) <= 1 + (alpha - 1) * (ratio - 1), signs)
    low, high = ratio * power(ratio) - 1 - alpha * (ratio - 1), (alpha - 1) * (ratio - 1) ** 2
    product = power_of_product(x=ratio, y=x / z, e=alpha - 1), p.have(ratio * (x / z) == y / z)
    split = p.have(power(y / z) == power(ratio) * power(x / z), product)
    sides = p.have(excess == rate * low, split), p.have(bound == rate * high)
    p.use(multiplied(k=rate, a=high, b=low, x=bound, y=excess), p.have(low <= high, tangent), sides)
