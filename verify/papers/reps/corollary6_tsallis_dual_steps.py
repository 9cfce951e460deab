"""Corollary 6: the steps to an ε-optimal Tsallis dual point."""

from verify.papers.reps.theory import *
from verify.solvers.reps import Tsallis

from .instances import edges
from .instances.runs import CHANGED_INDEX, GROUP, LEAST_RUN, dual_gap, steps_needed, testable
from .lemma24_tsallis_dual_rate import READING, lemma24, numerator
from .theory.run import TSALLIS_RUN, T, iterate, tsallis_run
from .theory.tsallis import D, c_prime


def _demanded(epsilon: Any) -> Formula:
    return (
        2
        * sqrt(eta)
        * S
        * sqrt(actions)
        * (1 + c_prime)
        / (sqrt(alpha) * (1 - gamma) * sqrt(epsilon))
    )


def _steps(M: MDP, eta: Real, alpha: Real, epsilon: Real) -> Real:
    return (measured(_demanded(1), M, eta, alpha) / sqrt(epsilon)).upper


def _task(M: MDP, eta: Real, alpha: Real, epsilon: Real) -> Any:
    return dual_gap(M, Tsallis(eta, alpha)), epsilon, _steps(M, eta, alpha, epsilon)


def _least_run(
    M: MDP, eta: Real, alpha: Real, epsilon: Real, fewer: Real | int = 1
) -> dict[Any, Any]:
    return tsallis_run(M, eta, alpha) | {T: ceil(_steps(M, eta, alpha, epsilon) / fewer)}


_TOLERANCES = st.fixed_dictionaries({"eta": magnitudes(-1, 4), "epsilon": magnitudes(-4, -1)})
_STEEP = {**edges.CLIFF, "epsilon": Fraction(1, 4)}


@TSALLIS_RUN.theorem(
    "reps.corollary6",
    title="The steps to an ε-optimal Tsallis dual point",
    lead=CHANGED_INDEX,
    bind=_least_run,
    given=testable(with_alpha(_TOLERANCES), _task),
    edges=(_STEEP,),
    figures=lambda: steps_needed(_task, _STEEP),
    foil=Foil("T/2.1 for T", fewer=R("2.1")),
    reading=READING,
    method=LEAST_RUN,
    cost=3,
    group=GROUP,
)
def corollary6(fewer: Real | int = 1) -> Stating:
    yield from (
        *STANDARD,
        assume({"ε > 0": epsilon > 0, "T is large": fewer * T >= _demanded(epsilon)}),
    )
    yield J_D(iterate(T)) - J_D(v_star) <= epsilon
    p = yield proof
    sign = p.have([c_prime > 0, D > 0], p.use(tsallis_facts.constants), D)
    least = 2 * sqrt(eta) * S * sqrt(actions) * D / (sqrt(alpha) * sqrt(epsilon))
    enough = p.have(
        [least > 0, least <= T], p["T is large"], sign, p.have(least == _demanded(epsilon), D)
    )
    top = 4 * eta * S**2 * actions * D**2 / (alpha * least**2)
    met = p.have(top == epsilon, p.use(least_T(A=actions, D=D), sign))
    same = p.have(numerator() == 4 * eta * S**2 * actions * D**2 / alpha, D)
    falls = p.use(
        _falls(x=least, y=T, z=numerator()),
        enough,
        p.have(numerator() / least**2 == epsilon, met, same),
    )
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
def _falls() -> Stating:
    x, y, z = map(real, "xyz")
    yield assume(x > 0, x <= y, z / x**2 == epsilon, epsilon > 0)
    yield z / y**2 <= epsilon
    p = yield proof
    p.defined(p.hypotheses)
    p.qed(p.hypotheses)
