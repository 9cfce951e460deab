"""Theorem 5: accelerated Tsallis REPS finds an ε-optimal policy."""

from verify.papers.reps.theory.tsallis import *

from .corollary7_tsallis_optimum import COUNTED, COUNTS, count, near_optimum, step_count
from .instances import binds, draws, edges, runs
from .instances.demands import Demand
from .theory import run
from .theory.run import TSALLIS_RUN, T, tsallis_descent


@define(r"\eta_{#1}", epsilon, opaque=True)
def chosen_eta(epsilon: Any) -> Any:
    """The choice of η."""
    return 2 / ((alpha - 1) * epsilon * beta**alpha)


def _demanded(epsilon: Any) -> Formula:
    return step_count(8, (alpha - 1) * beta**alpha * epsilon**2)


demand = Demand(_demanded, runs.reward_loss, chosen_eta)


@tsallis_descent.theorem(
    "reps.theorem5",
    title="Accelerated Tsallis REPS finds an ε-optimal policy",
    bind=demand.bind,
    given=demand.testable(alpha=draws.MODERATE_ALPHAS, epsilon=draws.TOLERANCES),
    edges=(edges.TSALLIS_TEMPTED_REWARD,),
    figures=lambda: demand.figures(edges.TSALLIS_TEMPTED_REWARD),
    foil=Foil("T/1000 for T", fewer=1000),
    reading=f"{run.EPSILON_OPTIMAL} {run.TSALLIS_READING}",
    method=f"{run.LEAST_RUN} α is at least 5/4.",
)
def theorem5(fewer: int = 1) -> Stating:
    yield from (A1, A2, A3, RANGE, assume({"ε > 0": epsilon > 0}))
    yield assume({"the choice of η": eta == chosen_eta(epsilon)})
    yield assume({"T is large": fewer * T >= _demanded(epsilon)})
    found = induced(v_T := TSALLIS_RUN.iterate(T))
    yield reward(visitation(pi_best)) - reward(visitation(found)) <= epsilon
    p = yield proof
    chosen = 2 / ((alpha - 1) * epsilon * beta**alpha)
    choice = p.have(eta == chosen, p["the choice of η"], chosen_eta(epsilon))
    p.know(p.have(eta > 0, choice))
    enough = p.have(step_count(2 * eta) <= epsilon / 2 * T, choice, p["T is large"])
    counted = enough_repaired(**COUNTED), constants
    near = p.use(near_optimum(offered=2, xi=epsilon / 2), enough, counted)
    policy = p.use(duals.induces(v=v_T), attains)
    rewarded = p.use(step2(policy=found), policy, near)
    tilted = scaled(moment(visitation(pi_best)) - moment(visitation(found)))
    inverse = p.calculus((1 / beta) ** alpha == 1 / beta**alpha, beta > 0, p["1 < α ≤ 2"])
    small = p.use(step3(policy=found), policy), p.use(bias, facts.small_beta), inverse
    p.qed(rewarded, p.have(tilted <= epsilon / 2, small, choice))


@step(
    "reps.theorem5.step1",
    step_of="reps.theorem5",
    title="Theorem 5's T is enough for Corollary 7",
    lead=r"""At $\xi = \epsilon/2$, Corollary 7 asks for the factor $4\eta/\xi$ in $T$, on the left.
    The theorem offers the factor on the right.""",
    over=SCALARS,
    erratum=Erratum(
        {"alpha": Fraction(2), "epsilon": Fraction(1, 10), "beta": Fraction(1, 4)},
        r"The theorem's $T$ is that of Corollary 7 at $\xi = \epsilon$: half of what is needed.",
        r"""Theorem 5 survives as printed, since the mended proof of Corollary 7 has a factor of
        $\sqrt{2|S|} \ge 2$ to spare.""",
        cause=causes.HALF_THE_STEPS,
    ),
)
def enough(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield 4 * eta / (epsilon / 2) <= 8 / ((alpha - 1) * beta**alpha * epsilon**2)


enough_repaired = enough.repaired(
    conclusions=count.conclusions,
    constants={"offered": 2},
    lead=rf"""The mended proof of Corollary 7 needs the left side, and at $\xi = \epsilon/2$ the
    theorem offers the right. {COUNTS}""",
    edges=(),
    uses=("reps.tsallis_curvature",),
)


@define("m(#1)", lam, opaque=True)
def moment(lam: Any) -> Any:
    """The α-th moment of λ/q under q."""
    return over_pairs(q(i) * (lam(i) / q(i)) ** alpha)


any_policy = TSALLIS.narrowed(
    facts=[mdp],
    step_of="reps.theorem5",
    given=draws.beside(regular_mdps(), eta=etas(), pi=policies, alpha=alphas()),
    edges=tuple({**edges.POOR_POLICY, "alpha": Fraction(a)} for a in ("2", "3/2")),
    cost=4,
)


@any_policy.theorem(
    "reps.theorem5.step2",
    title="From the Tsallis objective to the reward",
    bind=binds.least_loss,
    foil=Foil("0.499ε for ε/2", factor=R("0.998")),
)
def step2(factor: Real | int = 1) -> Stating:
    found, best = visitation(pi), visitation(pi_best)
    yield from (*POSED, assume(is_policy(pi), optimum - J_P(found) <= epsilon / 2))
    bias = F(best) - F(found)
    yield "the inequality", reward(best) - reward(found) <= bias + factor * epsilon / 2
    yield "the equality", bias == scaled(moment(best) - moment(found))
    p = yield proof
    gap = p.use(duals.reward_gap, attains)
    p.know(gap, p.have(forall(i, is_pair(i), q(i) > 0), A2))
    p.have("the inequality", gap, optimum - J_P(found) <= epsilon / 2)
    p.have("the equality", [p.use(penalty_by_moment(lam=each)) for each in (found, best)])


@any_policy.theorem(
    "reps.theorem5.step3",
    title="The bias of the Tsallis regulariser",
    foil=Foil("0.999/β^(α−1) for 1/β^α", factor=R("0.999"), spare=1),
)
def step3(factor: Real | int = 1, spare: int = 0) -> Stating:
    yield from (A2, RANGE, assume(is_policy(pi)))
    bound = factor / beta ** (alpha - 1 if spare else alpha)
    yield moment(visitation(pi_best)) - moment(visitation(pi)) <= bound
    p = yield proof
    best, most = visitation(pi_best), 1 / beta**alpha
    p.use(model.best["policy"])
    units = [p.use(facts.unit_mass(policy=each)) for each in (pi, pi_best)]
    p.know(units, p.have(forall(i, is_pair(i), q(i) > 0), A2))
    found, top = (over_pairs(q(i) * (each(i) / q(i)) ** alpha) for each in (visitation(pi), best))
    small = p.use(facts.marginals["whole"](lam=best), units)
    inverse = p.calculus((1 / beta) ** alpha == most, beta > 0, p["1 < α ≤ 2"])
    with p.each_term(top <= most * over_pairs(q), i) as above:
        ratio = best(i) / q(i)
        bounded = p.have(between(0, ratio, 1 / beta), small, units, A2)
        p.have(ratio**alpha <= most, bounded, inverse, power_rises(x=ratio, y=1 / beta, e=alpha))
    below = p.termwise(found >= 0, power_sign(x=visitation(pi)(i) / q(i), e=alpha))
    p.qed(above, below, mdp["q"], moment(best), moment(visitation(pi)))


@step(
    "reps.theorem5.step4",
    step_of="reps.theorem5",
    title="The choice of η makes the Tsallis bias ε/2",
    over=SCALARS,
)
def bias(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield equal((1 / beta) ** alpha / ((alpha - 1) * eta), epsilon / 2)


@tsallis_dual.lemma
def penalty_by_moment() -> Stating:
    """On distributions, the regulariser is an affine function of the moment."""
    yield assume(is_distribution(lam))
    yield F(lam) == scaled(moment(lam) - 1)
    p = yield proof
    ratio, penalty = lam(i) / q(i), over_pairs(lam(i) * cost(lam(i), q(i)))
    whole = scaled(over_pairs(q(i) * ratio**alpha) - over_pairs(lam))
    with p.each_term(penalty == whole, i) as split:
        p.calculus(ratio**alpha == ratio * power(ratio), lam(i) >= 0, q(i) > 0, p["1 < α ≤ 2"])
    p.qed(split, p.use(model.tsallis_regulariser), moment(lam), is_distribution(lam))
