"""Corollary 6: the steps to an ε-optimal Tsallis dual point."""

from verify.papers.reps.theory.tsallis import *

from .instances import edges, runs
from .instances.demands import Demand
from .lemma24_tsallis_dual_rate import lemma24, numerator
from .theory import run
from .theory.run import TSALLIS_RUN, T, tsallis_descent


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
    reading=run.TSALLIS_READING,
)
def corollary6(fewer: Real | int = 1) -> Stating:
    yield from STANDARD
    yield assume({"ε > 0": epsilon > 0, "T is large": fewer * T >= _demanded(epsilon)})
    yield J_D(TSALLIS_RUN.iterate(T)) - J_D(v_star) <= epsilon
    p = yield proof
    least = 2 * sqrt(eta) * S * sqrt(actions) * D / (sqrt(alpha) * sqrt(epsilon))
    sign, demanded = p.use(constants), p.have(least == _demanded(epsilon), D)
    enough = p.have([least > 0, least <= T], p["T is large"], sign, demanded)
    same = p.have(numerator() == 4 * eta * S**2 * actions * D**2 / alpha, D)
    exact = p.have(numerator() / least**2 == epsilon, p.use(least_T(A=actions, D=D), sign), same)
    falls = p.use(falls_with_steps(x=least, y=T, z=numerator()), enough, exact)
    p.qed(falls, p.use(lemma24, p.have(T >= 1, enough)))


@step(
    "reps.corollary6.step1",
    step_of="reps.corollary6",
    title="At the least T, the bound of Lemma 24 is ε",
    lead=r"Here $D = (1 + c')/(1 - \gamma)$.",
    over={**SCALARS, "S": integers(ge=1, tex="|S|")},
)
def least_T(eta: Real, alpha: Real, epsilon: Real, S: Real, A: Real, D: Real) -> Conclusions:
    T = 2 * sqrt(eta) * S * sqrt(A) * D / (sqrt(alpha) * sqrt(epsilon))
    yield equal(4 * eta * S**2 * A * D**2 / (alpha * T**2), epsilon)


@lemma
def falls_with_steps() -> Stating:
    """A bound z/T² that is ε at one T is at most ε at any later one."""
    x, y, z = map(real, "xyz")
    yield assume(x > 0, x <= y, z / x**2 == epsilon, epsilon > 0)
    yield z / y**2 <= epsilon
