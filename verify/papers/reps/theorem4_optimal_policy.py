"""Theorem 4: accelerated REPS finds an ε-optimal policy."""

from verify.papers.reps.theory.run import *

from .corollary2_regularised_optimum import corollary2, step_factor
from .instances import binds, draws, edges, runs
from .instances.demands import Demand
from .kl_candidate import attains, every_action


@named(r"\ell")
def ell() -> Any:
    """A bound on the divergence from q."""
    return log(S * actions / beta)


@define(r"\eta_{#1}", epsilon, opaque=True)
def _printed_eta(epsilon: Any) -> Any:
    """The printed choice of η."""
    return 1 / (2 * epsilon * ell)


@define(r"\eta_{#1}", epsilon, opaque=True)
def repaired_eta(epsilon: Any) -> Any:
    """The repaired choice of η."""
    return 2 * ell / epsilon


printed = Demand(lambda e: step_factor() / e**2, runs.reward_loss, _printed_eta)
repaired = Demand(lambda e: 16 * ell * step_factor() / e**2, runs.reward_loss, repaired_eta)
_LARGER = log_increases(x=1 / beta, y=S * actions / beta)


def _optimal(demand: Demand, fewer: int = 1) -> Stating:
    yield from (A1, A2, A3, assume({"ε > 0": epsilon > 0, "η is defined (|S||A| ≥ 2)": ell > 0}))
    yield assume({"the choice of η": eta == demand.choice(epsilon)})
    yield assume({"T is large": fewer * T >= demand.steps(epsilon)})
    yield reward(visitation(pi_best)) - reward(visitation(induced(KL_RUN.iterate(T)))) <= epsilon


@kl_descent.theorem(
    "reps.theorem4",
    title="Accelerated REPS finds an ε-optimal policy",
    bind=printed.bind,
    given=printed.testable(epsilon=draws.TOLERANCES),
    reading=f"{EPSILON_OPTIMAL} c″ is reconstructed. {RAISED} {REPAIRED_RUN} {RECONSTRUCTED}",
    erratum=Erratum(
        {"M": edges.COIN, "epsilon": Fraction(1, 10)},
        r"""The logarithm belongs in the numerator of $\eta$. Take two states that no action
        influences, with rewards 1 and 0 in each and everything uniform. Then $v = 0$ is the dual
        optimum, so the iterates never move, with either form of Algorithm 4. The policy loses
        $1/(1 + e^\eta)$ at every $T$, and for $\epsilon = 1/10$ that exceeds $\epsilon$.""",
        r"""The theorem survives with $\eta = 2\log(|S||A|/\beta)/\epsilon$ and a further
        factor $16\log(|S||A|/\beta)$ in $T$, so its rate in $\epsilon$ and $1 - \gamma$
        stands.""",
        cause=causes.INVERTED_ETA,
    ),
)
def theorem4() -> Stating:
    yield from _optimal(printed)


@theorem4.repairing(
    bind=repaired.bind,
    given=repaired.testable(epsilon=draws.TOLERANCES),
    edges=(edges.TEMPTED_REWARD,),
    foil=Foil("T/12000 for T", fewer=12000),
    figures=lambda: repaired.figures(edges.TEMPTED_REWARD),
)
def theorem4_repaired(fewer: int = 1) -> Stating:
    yield from _optimal(repaired, fewer)
    p = yield proof
    found = induced(KL_RUN.iterate(T))
    chosen = p.have(eta == 2 * ell / epsilon, p["the choice of η"], repaired_eta(epsilon))
    p.know(p.have(eta > 0, chosen))
    near = p.use(corollary2(xi=epsilon / 2), chosen, p["T is large"])
    policy = p.use(every_action["policy"](v=KL_RUN.iterate(T)))
    p.use(model.best["policy"](policy=found), policy)
    ranges = [p.use(kl_range(policy=x), policy) for x in (found, pi_best)]
    tilt = kl(visitation(pi_best), q) - kl(visitation(found), q)
    rewarded = p.use(step2["the inequality"](policy=found), policy, near)
    p.calc(
        reward(visitation(pi_best)) - reward(visitation(found)),
        (prev <= tilt / eta + epsilon / 2, rewarded),
        (prev <= epsilon, p.have(tilt <= ell, ranges, _LARGER), chosen),
    )


_SCALARS = {
    "epsilon": reals(gt=0),
    "N": integers(ge=2, tex="|S||A|"),
    "beta": reals(gt=0, le=lambda N: 1 / N),
}
_POLICIES = draws.beside(regular_mdps(), eta=etas(), pi=policies)
steps = finite_mdp.narrowed(
    step_of="reps.theorem4", over=_SCALARS, given=_POLICIES, edges=(edges.POOR_POLICY,), cost=4
)
at_eta = Setting(kl_dual.name, extends=(kl_dual, steps))


@steps.step(
    "reps.theorem4.step1",
    title="The repaired T is enough for Corollary 2",
    reading="""Corollary 2 is reconstructed, so the printed T is not judged against it. With the
    printed η, that T would meet our Corollary 2 only where log(|S||A|/β) ≥ 4.""",
)
def enough(epsilon: Real, N: Real, beta: Real) -> Conclusions:
    r"""At $\xi = \epsilon/2$ and the repaired $\eta$, Corollary 2 asks for the factor $4\eta/\xi$
    in $T$, on the left. The repaired theorem offers the factor on the right."""
    eta = 2 * log(N / beta) / epsilon
    yield equal(4 * eta / (epsilon / 2), 16 * log(N / beta) / epsilon**2)


@at_eta.theorem(
    "reps.theorem4.step2",
    title="From the regularised objective to the reward",
    bind=binds.least_loss,
    foil=Foil("0.499ε for ε/2", factor=R("0.998")),
)
def step2(factor: Real | int = 1) -> Stating:
    found, best = visitation(pi), visitation(pi_best)
    yield assume(is_policy(pi), optimum - J_P(found) <= epsilon / 2)
    bias = (kl(best, q) - kl(found, q)) / eta
    yield "the inequality", reward(best) - reward(found) <= bias + factor * epsilon / 2
    yield "the constants cancel", F(best) - F(found) == bias
    p = yield proof
    gap = p.use(duals.reward_gap, attains)
    penalties = [p.use(model.regulariser(lam=each), gap) for each in (found, best)]
    p.qed(gap, p.have("the constants cancel", gap, penalties), optimum - J_P(found) <= epsilon / 2)


@steps.theorem(
    "reps.theorem4.step3",
    title="The bias of the KL regulariser",
    foil=Foil("0.97 for 2", C=R("0.97")),
)
def step3(C: Real | int = 2) -> Stating:
    yield from (A2, assume(is_policy(pi)))
    yield kl(visitation(pi_best), q) - kl(visitation(pi), q) <= C * ell
    p = yield proof
    p.defined(A2, mdp["sizes"])
    p.use(model.best["policy"])
    p.qed([p.use(kl_range(policy=x)) for x in (pi, pi_best)], _LARGER)


@steps.step(
    "reps.theorem4.step4",
    title="The choice of η makes the bias at most ε/2",
    lead=r"The proof now puts its $\eta$ into the bias $\frac2\eta\log\frac{|S||A|}{\beta}$.",
    erratum=Erratum(
        {"epsilon": Fraction(1, 10), "N": 4, "beta": Fraction(1, 4)},
        r"""The logarithm is on the wrong side of the fraction in $\eta$, so it is squared in place
        of cancelling. The proof also has 4 in $\eta$ where the statement has 2.""",
        r"""Theorem 4 is false as printed. The bias is in fact at most $\frac1\eta\log\frac1\beta$,
        so $\eta = \frac2\epsilon\log\frac{|S||A|}{\beta}$ is enough.""",
        cause=causes.INVERTED_ETA,
    ),
)
def bias(epsilon: Real, N: Real, beta: Real) -> Conclusions:
    eta = 1 / (4 * epsilon * log(N / beta))
    yield 2 / eta * log(N / beta) <= epsilon / 2


@bias.repairing(uses=("reps.kl_range",))
def bias_repaired(epsilon: Real, N: Real, beta: Real) -> Conclusions:
    r"""Put the repaired $\eta$ into the bias $\frac1\eta\log\frac1\beta$."""
    eta = 2 * log(N / beta) / epsilon
    yield log(1 / beta) / eta <= epsilon / 2


@finite_mdp.theorem(
    "reps.kl_range",
    title="The KL divergence from q lies between 0 and log(1/β)",
    given=draws.beside(regular_mdps(), pi=policies),
    edges=(edges.RARE_ACTION,),
    foil=Foil("0.999 times the upper bound", factor=R("0.999")),
    citation="Not in the paper: the repair of Theorem 4 uses it",
    cost=3,
)
def kl_range(factor: Real | int = 1) -> Stating:
    yield from (A2, assume(is_policy(pi)))
    yield between(0, kl(visitation(pi), q), factor * log(1 / beta))
    p = yield proof
    d, mass = visitation(pi), p.use(facts.unit_mass)
    with p.each_term(kl(d, q) <= log(1 / beta) * over_pairs(d), i) as upper:
        small = p.have([q(i) > 0, d(i) / q(i) <= 1 / beta], mass, A2)
        p.qed(small, mass, log_increases(x=d(i) / q(i), y=1 / beta))
    p.defined(A2)
    p.qed(p.use(pinsker(f=d, g=q, low=0, high=N - 1), mass, mdp["q"], A2), upper, mass)
