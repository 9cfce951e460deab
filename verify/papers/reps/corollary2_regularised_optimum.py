"""Corollary 2: accelerated REPS finds the regularised optimum (reconstructed)."""

from verify.papers.reps.theory.kl_facts import *
from verify.papers.reps.theory.run import *

from .dual_steps import enough_steps
from .instances import edges, runs
from .instances.demands import Demand
from .kl_candidate import attains
from .lemma04_gradient_to_policy import c, lemma4
from .theorem1_dual_rate import theorem1


@named("c''", opaque=True)
def c_2() -> Any:
    """The constant of Corollary 2."""
    return (1 + log(S * actions / (beta**2 * rho**4))) / eta


def step_factor() -> Formula:
    """The factor that the counts of steps in Corollary 2 and Theorem 4 share."""
    return (S + 1) ** R(3, 2) * (2 + c_2) ** 2 / (1 - gamma) ** 2


demand = Demand(lambda xi: 4 * eta * step_factor() / xi, runs.regularised_loss)


@kl_descent.theorem(
    "reps.corollary2",
    title="Reconstructed: accelerated REPS finds the regularised optimum",
    lead=f"(Reconstructed.) {CHANGED_INDEX}",
    bind=demand.bind,
    given=demand.testable(eta=runs.STRONG_ETAS, xi=runs.LOSSES),
    edges=(edges.TEMPTED,),
    foil=Foil("T/8000 for T", fewer=8000),
    figures=lambda: demand.figures(edges.TEMPTED),
    reading=f"""Corollary 2 is in the main text, so it is reconstructed, not read. c″ is the sum of
    the constants of Lemmas 4 and 5, and T has the form of Corollary 7, with the power of |S| + 1
    that Theorem 4 shows. {RAISED} {REPAIRED_RUN} {RECONSTRUCTED}""",
)
def corollary2(fewer: int = 1) -> Stating:
    yield from (*REGULAR, assume({"ξ > 0": xi > 0, "T is large": fewer * T >= demand.steps(xi)}))
    yield loss(v_T := KL_RUN.iterate(T)) <= xi
    p = yield proof
    power, reach, L = (S + 1) ** R(3, 2), (2 + c_2) / (1 - gamma), kl_smoothness
    p.use(attains)
    first, second = log(1 / (rho**3 * beta)), log(S * actions / (beta * rho))
    added = first + second == log(S * actions / (beta**2 * rho**4))
    small = p.have([beta <= 1, rho <= 1, S >= 1, actions >= 1], p.use(sizes))
    logs = p.calculus([added, first >= 0], beta > 0, rho > 0, small)
    radius = p.have([D > 0, reach >= D, reach == (1 + c) / (1 - gamma) + D], logs, sizes, c, D, c_2)
    enough = p.have(4 * eta * power * reach**2 <= xi * T, p["T is large"])
    p.have(T >= 1, enough, radius)
    with p.show(implies(S >= 2, loss(v_T) <= xi)) as several:
        slope, most = l1(gradient(v_T)), 2 * sqrt(2 * S) * L * D
        policy = p.use(lemma4(v=v_T, epsilon=slope)), KL_RUN.stays(p, kl_steps)
        lost = p.have(loss(v_T) <= slope * reach, policy, radius)
        absorbed = p.have(between(0, 2 * sqrt(2 * S) * L, 4 * power * eta), absorbs(S=S), L)
        paid = p.have(most * reach <= 4 * eta * power * reach**2, absorbed, radius)
        case = enough_steps(v=v_T, L=L, top=4 * L * S * D**2, most=most, reach=reach)
        p.use(case, theorem1, lost, paid, enough, radius, absorbed, p.have(L >= duals.curvature, L))
    p.qed(several, duals.single_state(v=v_T), mdp["sizes"])


@step(
    "reps.corollary2.step1",
    step_of="reps.corollary2",
    title="The count of steps absorbs the repair of Lemma 3",
    lead=r"""With smoothness $L\eta$, the proof needs the left side as the factor of $T$. Either
    $L = |S| + 1$ or $L = (1 + \gamma)^2 < 4$.""",
    over={"S": integers(ge=2, tex="|S|")},
)
def absorbs(S: Real) -> Conclusions:
    yield "L = |S| + 1", 2 * sqrt(2 * S) * (S + 1) <= 4 * (S + 1) ** R(3, 2)
    yield "L = 4", 8 * sqrt(2 * S) <= 4 * (S + 1) ** R(3, 2)
