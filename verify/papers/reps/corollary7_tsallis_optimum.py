"""Corollary 7: accelerated Tsallis REPS finds the regularised optimum."""

from verify.papers.reps.theory.run import *
from verify.papers.reps.theory.tsallis import *

from .dual_optimum import optimal
from .dual_steps import enough_steps, gap, lemma11_here, small_in_l1, steepness
from .instances import draws, edges, runs
from .instances.demands import Demand
from .lemma21_tsallis_gradient_to_policy import lemma21
from .lemma23_tsallis_smoothness import lemma23
from .lemma24_tsallis_dual_rate import lemma24, numerator


def step_count(top: Any, bottom: Any = 1) -> Formula:
    """The form that the counts of steps in Corollary 7 and Theorem 5 share."""
    size = top * S ** R(3, 2) * sqrt(actions) * (2 + c + c_prime) ** 2
    return size / (alpha * (1 - gamma) ** 2 * bottom)


demand = Demand(lambda xi: step_count(4 * eta, xi), runs.regularised_loss)


@tsallis_descent.theorem(
    "reps.corollary7",
    title="Accelerated Tsallis REPS finds the regularised optimum",
    bind=demand.bind,
    given=demand.testable(eta=runs.STRONG_ETAS, xi=runs.LOSSES, alpha=draws.MODERATE_ALPHAS),
    edges=(edges.TSALLIS_TEMPTED,),
    figures=lambda: demand.figures(edges.TSALLIS_TEMPTED),
    foil=Foil("T/5000 for T", fewer=5000),
    reading=f"""Our copy has (1, d] for the range of α, and λ^π on the right; we read (1, 2] and the
    regularised optimum. {TSALLIS_READING}""",
    method=f"{LEAST_RUN} α is at least 5/4.",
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
    yield from (*STANDARD, assume({"ξ > 0": xi > 0, "T is large": fewer * T >= demand.steps(xi)}))
    yield loss(TSALLIS_RUN.iterate(T)) <= xi
    p = yield proof
    enough = p.have(step_count(4 * eta) <= xi * T, p["T is large"])
    p.use(near_optimum(offered=4), enough, count(S=S, A=actions, share=D / reach), constants)


@tsallis_descent.lemma
def near_optimum() -> Stating:
    """The loss is within ξ, for any factor in T that meets the count of steps."""
    offered, root = real("offered"), sqrt(actions)
    needed, factor = 2 * S * root * (D / reach) * sqrt(8), offered * S ** R(3, 2) * root
    counted, enough = implies(S >= 2, needed <= factor), step_count(offered * eta) <= xi * T
    yield from (*STANDARD, assume(xi > 0, offered > 0, counted, enough))
    yield loss(v_T := TSALLIS_RUN.iterate(T)) <= xi
    p = yield proof
    unit, most = eta * reach**2 / alpha, 2 * sqrt(8) * eta / alpha * S * root * D
    p.use(attains)
    sign = p.have([c > 0, c_prime > 0, reach > 0, unit > 0, factor > 0, most >= 0], constants)
    paid = p.have([factor * unit <= xi * T, T >= 1], enough, sign)
    with p.show(implies(S >= 2, loss(v_T) <= xi)) as several:
        lost = p.use(in_the_box(v=v_T), TSALLIS_RUN.stays(p, tsallis_steps))
        ranges = c > 0, c_prime > 0, gamma < 1, alpha > 1, actions >= 1
        same = p.calculus(most * reach == needed * unit, ranges)
        larger = multiplied(k=unit, a=factor, b=needed, x=factor * unit, y=most * reach)
        top = 4 * eta * S**2 * actions * D**2 / alpha
        square = p.calculus(2 * (4 * eta / alpha) * top == most**2, ranges)
        case = enough_steps(v=v_T, L=4 * eta / alpha, top=top, most=most, reach=reach)
        falls = p.use(lemma24), p.have(numerator() == top, D)
        p.use(case, falls, lost, p.use(larger, counted, same, sign), paid, square, sign)
    p.qed(several, duals.single_state(v=v_T))


@tsallis_regular.lemma
def in_the_box() -> Stating:
    """Lemma 21, for a point of the box."""
    yield assume(S >= 2, sup(v) <= D)
    yield loss(v) <= steepness * reach
    p = yield proof
    own, policy = induced(v), p.use(duals.induces, attains)
    lost = p.use(lemma21(policy=own, fallback=own, epsilon=steepness), policy)
    p.qed(lost, p.have((1 + c) / (1 - gamma) + sup(v) <= reach, D, sup(v) <= D))


_MDPS = regular_mdps(states=(2, 4), actions=(2, 3)) | regular_mdps()
at_a_point = tsallis_dual.narrowed(
    step_of="reps.corollary7",
    given=About("M", _MDPS, draws.points_of_the_box),
    reading="v stands for the iterate, and its gap for ε.",
    cost=4,
)


@at_a_point.theorem(
    "reps.corollary7.step1",
    title="An ε-optimal Tsallis dual point has a small gradient",
    edges=(edges.exact(M=edges.SWAPS[0]["M"], eta=1, alpha=2, v=("1/10", "-1/10")),),
    foil=Foil("1.999 for 2", C=R("1.999")),
)
def small_gradient(C: Real | int = 2) -> Stating:
    yield A3
    yield squared(gradient(v)) <= C * S * actions * eta * gap / alpha
    p = yield proof
    smooth = forall([a, b], remainder(b, a) <= tsallis_smoothness / 2 * squared(b - a))
    known = p.have(smooth, lemma23(u=b, w=a)), p.use(optimal["least"], attains)
    case = lemma11_here(N=convexity.lp(2, theory.STATES), L=tsallis_smoothness)
    p.qed(p.use(case, convexity.l2_is_norm(n=S), known), known[1](a=v))


@at_a_point.theorem(
    "reps.corollary7.step2",
    title="An ε-optimal Tsallis dual point has a nearly optimal policy",
    edges=(edges.STARVED,),
    foil=Foil("1/20 of the bound", factor=R(1, 20)),
)
def good_policy(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, assume({"v lies in the box": sup(v) <= D}))
    allowed = 2 * S * actions * eta * gap / alpha
    yield (goal := (loss(v) / (factor * reach)) ** 2 <= allowed)
    p = yield proof
    p.use(attains)
    p.defined(far := p.have(reach > 0, p.use(constants)))
    lost = p.have(loss(v) >= 0, duals.supremum_is["above"](policy=induced(v)), p.use(duals.induces))
    above = p.have(gap >= 0, optimal["least"](a=v))
    with p.show(implies(S >= 2, actions >= 2, goal)) as several:
        below = p.have(between(0, loss(v) / reach, steepness), p.use(in_the_box), lost, far)
        p.calc(
            (loss(v) / reach) ** 2,
            (prev <= steepness**2, below),
            (prev <= 2 * (4 * eta / alpha) * gap, p.use(small_in_l1(L=4 * eta / alpha))),
            (prev <= allowed, above, p.have(S * actions >= 4)),
        )
    with p.show(implies((S == 1) | (actions == 1), goal)) as trivial:
        none = p.have(loss(v) == 0, lost, duals.single_state, one_action)
        p.qed(none, p.have(allowed >= 0, above))
    p.qed(several, trivial)


COUNTS = r"""Both sides are counts of steps, in units of $\eta(2 + c + c')^2/(\alpha(1 -
    \gamma)^2\xi)$, and $\kappa = (1 + c')/(2 + c + c')$."""


@at_a_point.step(
    "reps.corollary7.step3",
    title="Corollary 7's T is enough for Corollary 6",
    lead=rf"With the gradient bounded in $\ell_1$, Corollary 6 asks for the left side. {COUNTS}",
    reading="This step is ours; the paper gives no calculation.",
    over=SCALARS,
    uses=("reps.tsallis_curvature",),
)
def count(S: Real, A: Real, share: Real, offered: Real | int = 4) -> Conclusions:
    yield 2 * S * sqrt(A) * share * sqrt(8) <= offered * S ** R(3, 2) * sqrt(A)


@tsallis_dual.lemma
def one_action() -> Stating:
    """With one action to a state there is one policy, and it loses nothing."""
    yield assume(actions == 1)
    yield loss(v) <= 0
    p = yield proof
    policy, earned = p.use(duals.induces, p.use(attains)), J_P(visitation(induced(v)))
    with p.show(forall([any_pi, i], is_policy(any_pi), is_pair(i), any_pi(i) == 1)) as taken:
        at, k = state(i), theory.a
        row = [total(k, 0, theory.actions(at) - n, any_pi(theory.pair(at, k))) for n in (1, 2)]
        by_actions = model.by_actions(any_pi)(s=at), row
        p.qed(p.meaning(is_mdp)(s=at, a=[]), by_actions, taken.supposed(s=at))
    with p.show(forall(any_pi, is_policy(any_pi), J_P(visitation(any_pi)) <= earned)) as alike:
        forced = taken(any_policy=[any_pi, induced(v)])
        flow = p.use(model.flow(policy=any_pi))
        p.use(duals.same_value(lam=visitation(any_pi), policy=induced(v)), policy, flow, forced)
    p.qed(alike, duals.supremum_is["least"](level=earned))
