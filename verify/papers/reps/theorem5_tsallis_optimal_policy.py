"""Theorem 5: accelerated Tsallis REPS finds an ε-optimal policy."""

from verify.papers.reps.theory.run import *
from verify.papers.reps.theory.tsallis import *

from .corollary7_tsallis_optimum import COUNTS, count, near_optimum, step_count
from .instances import binds, draws, edges, runs
from .instances.demands import Demand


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
    reading=f"{EPSILON_OPTIMAL} {TSALLIS_READING}",
    method=f"{LEAST_RUN} α is at least 5/4.",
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
    counted = enough_repaired(S=S, A=actions, share=D / reach), constants
    near = p.use(near_optimum(offered=2, xi=epsilon / 2), enough, counted)
    policy = p.use(duals.induces(v=v_T), attains)
    rewarded = p.use(step2(policy=found), policy, near)
    tilted = scaled(moment(visitation(pi_best)) - moment(visitation(found)))
    inverse = p.calculus((1 / beta) ** alpha == 1 / beta**alpha, beta > 0, p["1 < α ≤ 2"])
    small = p.use(step3(policy=found), policy), p.use(bias, facts.small_beta), inverse
    p.qed(rewarded, p.have(tilted <= epsilon / 2, small, choice))


steps = TSALLIS.narrowed(
    facts=[mdp],
    step_of="reps.theorem5",
    over=SCALARS,
    given=draws.beside(regular_mdps(), eta=etas(), pi=policies, alpha=alphas()),
    edges=tuple({**edges.POOR_POLICY, "alpha": Fraction(a)} for a in ("2", "3/2")),
    cost=4,
)


@steps.step(
    "reps.theorem5.step1",
    title="Theorem 5's T is enough for Corollary 7",
    lead=r"""At $\xi = \epsilon/2$, Corollary 7 asks for the factor $4\eta/\xi$ in $T$, on the left.
    The theorem offers the factor on the right.""",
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


@steps.theorem(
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
    p.know(gap := p.use(duals.reward_gap, attains))
    p.have("the inequality", gap, optimum - J_P(found) <= epsilon / 2)
    for x in found, best:
        ratio, penalty = x(i) / q(i), over_pairs(x(i) * cost(x(i), q(i)))
        with p.each_term(penalty == scaled(over_pairs(q(i) * ratio**alpha) - over_pairs(x)), i):
            p.calculus(ratio**alpha == ratio * power(ratio), x(i) >= 0, q(i) > 0, p["1 < α ≤ 2"])
        parts = p.use(model.tsallis_regulariser(lam=x)), moment(x), gap
        p.know(p.have(F(x) == scaled(moment(x) - 1), parts))


@steps.theorem(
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
    inverse = p.calculus((1 / beta) ** alpha == most, beta > 0, p["1 < α ≤ 2"])
    with p.each_term(top <= most * over_pairs(q), i) as above:
        ratio = best(i) / q(i)
        bounded = p.have(between(0, ratio, 1 / beta), units, A2)
        p.have(ratio**alpha <= most, bounded, inverse, power_rises(x=ratio, y=1 / beta, e=alpha))
    below = p.termwise(found >= 0, power_sign(x=visitation(pi)(i) / q(i), e=alpha))
    p.qed(above, below, mdp["q"], moment(best), moment(visitation(pi)))


@steps.step("reps.theorem5.step4", title="The choice of η makes the Tsallis bias ε/2")
def bias(alpha: Real, epsilon: Real, beta: Real) -> Conclusions:
    eta = 2 / ((alpha - 1) * epsilon * beta**alpha)
    yield equal((1 / beta) ** alpha / ((alpha - 1) * eta), epsilon / 2)
