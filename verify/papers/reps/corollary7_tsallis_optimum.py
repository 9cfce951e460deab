"""Corollary 7: accelerated Tsallis REPS finds the regularised optimum."""

from verify.papers.reps.theory import *

from .instances import draws, edges
from .instances.demands import Demand
from .instances.runs import regularised_loss, with_tolerance
from .lemma11_small_gap import flat_in_l1, flat_in_l2
from .lemma21_tsallis_gradient_to_policy import lemma21
from .lemma22_tsallis_dual_bound import at_optimum
from .lemma23_tsallis_smoothness import lemma23
from .lemma24_tsallis_dual_rate import keeps_to_the_box, lemma24, numerator
from .theory import run
from .theory.convexity import a, b
from .theory.run import TSALLIS_RUN, T, tsallis_descent
from .theory.tsallis import D, c, c_prime
from .tsallis_curvature import curvature

iterate = TSALLIS_RUN.iterate


def step_count(top: Any, bottom: Any = 1) -> Formula:
    """The form that the counts of steps in Corollary 7 and Theorem 5 share."""
    size = top * S ** R(3, 2) * sqrt(actions) * (2 + c + c_prime) ** 2
    return size / (alpha * (1 - gamma) ** 2 * bottom)


def _demanded(xi: Any) -> Formula:
    return step_count(4 * eta, xi)


demand = Demand(_demanded, regularised_loss)


@tsallis_descent.theorem(
    "reps.corollary7",
    title="Accelerated Tsallis REPS finds the regularised optimum",
    bind=demand.bind,
    given=demand.testable(with_alpha(with_tolerance("xi"), draws.moderate_alphas())),
    edges=(edges.TSALLIS_TEMPTED,),
    figures=lambda: demand.figures(edges.TSALLIS_TEMPTED),
    foil=Foil("T/5000 for T", fewer=5000),
    reading=f"""Our copy has (1, d] for the range of α, and λ^π on the right; we read (1, 2] and the
    regularised optimum. {run.TSALLIS_READING}""",
    method=f"{run.LEAST_RUN} α is at least 5/4.",
    lapses=(
        Lapse(
            "The gradient is bounded in ℓ2 and then given to Lemma 21, which asks for ℓ1. Between"
            " the two norms lies a factor √|S|.",
            "J_D is (1 + γ)²η/α-smooth in ℓ∞, so Lemma 11 bounds the gradient in ℓ1 directly. That"
            " constant is at most η|S||A|/α whenever there are two states and two actions.",
            cause=causes.GRADIENT_NORM,
        ),
        Lapse(
            r"""Corollary 6 and the gradient bound each bring a factor $|A|^{1/2}$, and the stated
            $T$ has only one. By our count it falls short of what they ask when $\eta$ is large and
            $|A| \ge 9$.""",
            r"The same bound in $\ell_1$ has no $|A|$ in it, and the stated $T$ is then enough.",
            cause=causes.GRADIENT_NORM,
        ),
    ),
)
def corollary7(fewer: int = 1) -> Stating:
    yield from (*STANDARD, assume({"ξ > 0": xi > 0, "T is large": fewer * T >= _demanded(xi)}))
    yield loss(iterate(T)) <= xi
    p = yield proof
    near_optimum(p, count, 4, xi, p.have(step_count(4 * eta) <= xi * T, p["T is large"]))


gap, reach = J_D(v) - J_D(v_star), (2 + c + c_prime) / (1 - gamma)


at_a_point = tsallis_dual.narrowed(
    step_of="reps.corollary7",
    given=draws.BOXED_POINTS,
    reading="v stands for the iterate, and its gap for ε.",
    cost=4,
)


@at_a_point.theorem(
    "reps.corollary7.step1",
    title="An ε-optimal Tsallis dual point has a small gradient",
    edges=({"M": edges.SWAP["M"], "eta": Fraction(1), "alpha": Fraction(2), "v": edges.SWAP["u"]},),
    foil=Foil("1.999 for 2", C=R("1.999")),
)
def small_gradient(C: Real | int = 2) -> Stating:
    yield A3
    yield squared(gradient(v)) <= C * S * actions * eta * gap / alpha
    p = yield proof
    smooth = forall([a, b], remainder(b, a) <= tsallis_smoothness / 2 * squared(b - a))
    _flat(p, flat_in_l2, tsallis_smoothness, p.have(smooth, lemma23(u=b, w=a)))


@at_a_point.theorem(
    "reps.corollary7.step2",
    title="An ε-optimal Tsallis dual point has a nearly optimal policy",
    edges=(edges.STARVED,),
    foil=Foil("1/20 of the bound", factor=R(1, 20)),
)
def good_policy(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, assume({"v lies in the box": sup(v) <= D}))
    yield (loss(v) / (factor * reach)) ** 2 <= 2 * S * actions * eta * gap / alpha
    p = yield proof
    allowed, slope = 2 * S * actions * eta * gap / alpha, l1(gradient(v))
    far = p.have(reach > 0, p.use(tsallis_facts.constants))
    p.use(tsallis_facts.attains)
    lost = p.have(loss(v) >= 0, duals.supremum_is["above"](policy=induced(v)), p.use(duals.induces))
    above = p.have(gap >= 0, duals.below_the_dual, at_optimum["no gap"])
    p.defined(far)
    goal = (loss(v) / reach) ** 2 <= allowed
    with p.show(implies(S >= 2, actions >= 2, goal)) as several:
        within = p.have(8 * eta / alpha * gap <= allowed, above, p.have(S * actions >= 4))
        flat = p.have(slope**2 <= allowed, within, p.use(small_in_l1))
        p.use(_squared(x=loss(v), y=slope, k=reach, z=allowed), lost, far, flat, p.use(in_the_box))
    with p.show(implies((S == 1) | (actions == 1), goal)) as trivial:
        p.qed(p.have(loss(v) == 0, lost, p.use(no_choice)), p.have(allowed >= 0, above))
    p.qed(several, trivial)


COUNTS = r"""Both sides are counts of steps, in units of $\eta(2 + c + c')^2/(\alpha(1 -
    \gamma)^2\xi)$, and $\kappa = (1 + c')/(2 + c + c')$."""


@step(
    "reps.corollary7.step3",
    step_of="reps.corollary7",
    title="Corollary 7's T is enough for Corollary 6",
    lead=rf"With the gradient bounded in $\ell_1$, Corollary 6 asks for the left side. {COUNTS}",
    reading="This step is ours; the paper gives no calculation.",
    over=SCALARS,
    uses=("reps.tsallis_curvature",),
)
def count(S: Real, A: Real, share: Real, offered: Real | int = 4) -> Conclusions:
    yield 2 * S * sqrt(A) * share * sqrt(8) <= offered * S ** R(3, 2) * sqrt(A)


x, y, z, k, n = map(real, "xyzkn")


@tsallis_regular.lemma
def in_the_box() -> Stating:
    """Lemma 21, for a point of the box."""
    yield assume(S >= 2, sup(v) <= D)
    yield loss(v) <= l1(gradient(v)) * reach
    p = yield proof
    own, slope = induced(v), l1(gradient(v))
    policy = p.use(duals.induces, tsallis_facts.attains)
    lost = p.use(lemma21(policy=own, fallback=own, epsilon=slope), policy)
    near = p.have((1 + c) / (1 - gamma) + sup(v) <= reach, D, sup(v) <= D)
    p.qed(lost, near, p.have(slope >= 0, facts.norms["signs"](v=gradient(v))))


@lemma
def _squared() -> Stating:
    yield assume(x >= 0, x <= y * k, k > 0, y**2 <= z)
    yield (x / k) ** 2 <= z


def needed() -> Formula:
    """The factor of T in (*), before κ ≤ 1/2 is used."""
    return 2 * S * sqrt(actions) * (D / reach) * sqrt(8)


@lemma
def _root() -> Stating:
    """The gradient x is at most a root of the gap y."""
    yield assume(n > 0, k > 0, z > 0, x**2 <= 8 * k * y, y <= 4 * k * z**2 / n**2)
    yield x * n <= 2 * sqrt(8) * k * z
    p = yield proof
    root = p.calculus([sqrt(8) > 0, sqrt(8) ** 2 == 8])
    p.qed(p.have((x * n) ** 2 <= 32 * (k * z) ** 2, p.hypotheses), root)


@lemma
def _chained() -> Stating:
    whole = real("whole")
    yield assume(n > 0, k > 0, x <= y * k, y * n <= z, z * k == whole)
    yield x * n <= whole


@tsallis_descent.lemma
def rate() -> Stating:
    """The loss falls as 1/T."""
    yield from (*STANDARD, assume(S >= 2, T >= 1))
    yield loss(iterate(T)) * T <= needed() * (eta * reach**2 / alpha)
    p = yield proof
    v_T, size, rate = iterate(T), S * sqrt(actions) * D, eta / alpha
    slope, missed = l1(gradient(v_T)), J_D(v_T) - J_D(v_star)
    ranges = p.have([c > 0, c_prime > 0], tsallis_facts.constants)
    sizes = p.have([reach > 0, D > 0], ranges, D)
    p.defined(sizes)
    same = p.have(numerator() == 4 * eta / alpha * size**2, D)
    falls = p.have(missed <= 4 * rate * size**2 / T**2, p.use(lemma24), same)
    flat = p.use(_root(x=slope, y=missed, z=size, k=rate, n=T), small_in_l1(v=v_T), falls, sizes)
    lost = p.use(in_the_box(v=v_T), p.use(keeps_to_the_box))
    most, whole = 2 * sqrt(8) * rate * size, needed() * (eta * reach**2 / alpha)
    same = p.calculus(most * reach == whole, ranges, gamma < 1, alpha > 1, actions >= 1)
    chained = _chained(x=loss(v_T), y=slope, k=reach, z=most, n=T, whole=whole)
    p.use(chained, lost, flat, sizes, same)


@lemma
def _divided() -> Stating:
    yield assume(n > 0, x * n <= y, z >= y, z <= k * n)
    yield x <= k


@tsallis_dual.lemma
def no_choice() -> Stating:
    """With one state every flow balances, and with one action there is one policy."""
    yield assume((S == 1) | (actions == 1))
    yield loss(v) <= 0
    p = yield proof
    policy, earned = p.use(duals.induces, p.use(tsallis_facts.attains)), J_P(visitation(induced(v)))
    with p.show(implies(actions == 1, loss(v) <= 0)) as one_action:
        with p.show(forall(any_pi, is_policy(any_pi), J_P(visitation(any_pi)) <= earned)) as alike:
            forced = [p.use(_one_action(policy=each), policy) for each in (any_pi, induced(v))]
            flow = p.use(model.flow(policy=any_pi))
            p.use(duals.same_value(lam=visitation(any_pi), policy=induced(v)), policy, flow, forced)
        p.qed(alike, duals.supremum_is["least"](level=earned))
    p.qed(duals.single_state, one_action, (S == 1) | (actions == 1))


def near_optimum(p: Derivation, counted: Any, offered: int, tolerance: Any, enough: Any) -> Any:
    """The loss is within the tolerance. ``counted`` says that the factor ``offered`` meets (*)."""
    unit, lost = eta * reach**2 / alpha, loss(iterate(T))
    factor = offered * S ** R(3, 2) * sqrt(actions)
    known = p.use(tsallis_facts.constants)
    sizes = p.have([reach > 0, D > 0, 2 * D <= reach], known, D)
    sign = p.have([unit > 0, factor > 0], sizes)
    same = p.have(step_count(offered * eta) == factor * unit)
    paid = p.have(factor * unit <= tolerance * T, enough, same)
    started = p.have(T >= 1, paid, sign)
    with p.show(implies(S >= 2, lost <= tolerance)) as several:
        within = p.use(counted(A=actions, share=D / reach), sizes)
        scale = multiplied(k=unit, a=factor, b=needed(), x=factor * unit, y=needed() * unit)
        larger = p.use(scale, within, sign)
        ends = {"x": lost, "y": needed() * unit, "z": factor * unit, "k": tolerance}
        p.use(_divided(n=T, **ends), p.use(rate, started), larger, paid, started)
    return p.have(lost <= tolerance, several, no_choice(v=iterate(T)))


def _flat(p: Derivation, case: Any, constant: Any, smooth: Any) -> None:
    """Lemma 11, for J_D."""
    below = duals.below_the_dual(v=a), tsallis_facts.attains
    least = p.have(forall(a, J_D(v_star) <= J_D(a)), below, at_optimum["no gap"])
    p.use(case(alpha=constant, n=S, h=J_D, grad=gradient, x=v, least=J_D(v_star)), smooth, least)


@tsallis_dual.lemma
def small_in_l1() -> Stating:
    """Lemma 11, for the Tsallis dual."""
    yield A3
    yield l1(gradient(v)) ** 2 <= 8 * eta / alpha * gap
    p = yield proof
    larger = p.have((1 + gamma) ** 2 * eta / alpha <= 4 * eta / alpha)
    smooth = forall([a, b], remainder(b, a) <= 4 * eta / alpha / 2 * sup(b - a) ** 2)
    _flat(p, flat_in_l1, 4 * eta / alpha, p.have(smooth, curvature["ℓ∞"](u=b, w=a), larger))


@finite_mdp.lemma
def _one_action() -> Stating:
    yield assume(actions == 1, is_policy(pi))
    yield forall(i, is_pair(i), pi(i) == 1)
    p = yield proof
    policy = p[is_policy(pi)]
    rows = p.termwise(over_states(marginal(pi, s)) == over_states(1), policy)
    unused = over_pairs(1 - pi(i))
    split = p.termwise(unused == over_pairs(1) - over_pairs(pi))
    counts = sum_of_constant(c=1, **STATES), sum_of_constant(c=1, **PAIRS)
    sums = p.use(facts.marginals(lam=pi))
    none = p.have(unused <= 0, rows, split, counts, sums, mdp["sizes"], actions == 1)
    small = p.have(forall(i, is_pair(i), pi(i) <= 1), sums, policy(s=state(i)))
    with p.show(""):
        p.qed(none, small, p.use(at_least_a_term(k=i, f=lambda i: 1 - pi(i), **PAIRS), small))
