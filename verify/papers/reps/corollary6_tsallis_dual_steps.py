"""Corollary 6: the steps to an ε-optimal Tsallis dual point."""

from verify.papers.reps.theory.run import *
from verify.papers.reps.theory.tsallis import *

from .instances import edges, runs
from .instances.demands import Demand
from .lemma24_tsallis_dual_rate import lemma24, numerator


def _demanded(epsilon: Any) -> Formula:
    size = 2 * sqrt(eta) * S * sqrt(actions) * (1 + c_prime)
    return size / (sqrt(alpha) * (1 - gamma) * sqrt(epsilon))


demand = Demand(_demanded, runs.dual_gap)


@tsallis_descent.theorem(
    "reps.corollary6",
    title="The steps to an ε-optimal Tsallis dual point",
    bind=demand.bind,
    given=demand.testable(eta=magnitudes(-1, 4), epsilon=magnitudes(-4, -1), alpha=alphas()),
    edges=(edges.STEEP,),
    figures=lambda: demand.figures(edges.STEEP),
    foil=Foil("T/2.1 for T", fewer=R("2.1")),
    reading=TSALLIS_READING,
)
def corollary6(fewer: Real | int = 1) -> Stating:
    yield from STANDARD
    yield assume({"ε > 0": epsilon > 0, "T is large": fewer * T >= _demanded(epsilon)})
    yield J_D(TSALLIS_RUN.iterate(T)) - J_D(v_star) <= epsilon
    p = yield proof
    least = 2 * sqrt(eta) * S * sqrt(actions) * D / (sqrt(alpha) * sqrt(epsilon))
    sign, demanded = p.use(constants), p.have(least == _demanded(epsilon), D)
    enough = p.have([least > 0, least <= T], p["T is large"], sign, demanded)
    top, same = epsilon * least**2, p.have(numerator() == 4 * tsallis_smoothness * S * D**2, D)
    met = p.use(least_T(A=actions, D=D), sign), p.have(least > 0, enough)
    exact = p.have(4 * tsallis_smoothness * S * D**2 == top, met)
    falls = p.have(top / T**2 <= epsilon, p.have(least**2 <= T**2, enough), enough)
    p.qed(falls, exact, same, p.use(lemma24, p.have(T >= 1, enough)))


@scalars.step(
    "reps.corollary6.step1",
    step_of="reps.corollary6",
    title="At the least T, the bound of Lemma 24 is ε",
    lead=r"Here $D = (1 + c')/(1 - \gamma)$.",
    over={"S": integers(ge=1, tex="|S|")},
)
def least_T(eta: Real, alpha: Real, epsilon: Real, S: Real, A: Real, D: Real) -> Conclusions:
    T = 2 * sqrt(eta) * S * sqrt(A) * D / (sqrt(alpha) * sqrt(epsilon))
    yield equal(4 * eta * S**2 * A * D**2 / (alpha * T**2), epsilon)
