"""Corollary 6: the steps to an ε-optimal Tsallis dual point."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, ceil, equal, sqrt
from verify.arithmetic.strategies import magnitudes
from verify.claims import About, Conclusions, Foil, claim
from verify.claims.proving import step
from verify.mdp import MDP
from verify.papers.reps.assumptions import ASSUMPTIONS, actions
from verify.papers.reps.lemma24_tsallis_dual_rate import CLIFF, READING, SETTING
from verify.papers.reps.runs import DEMANDED_RUN, FITS, GROUP, dual_gap, fits, temptations
from verify.papers.reps.tsallis_constants import PARAMETERS, SCALARS, c_prime, with_alpha
from verify.solvers.reps import Tsallis


def corollary6_steps(M: MDP, eta: Real, alpha: Real, epsilon: Real) -> Real:
    """The T that Corollary 6 demands."""
    top = 2 * sqrt(eta * actions(M) / (alpha * epsilon)) * M.S * (1 + c_prime(M, eta, alpha))
    return top / (1 - M.gamma)


@claim(
    "reps.corollary6",
    title="The steps to an ε-optimal Tsallis dual point",
    statement=rf"""{SETTING} and $\epsilon > 0$, with $c'$ of Lemma 24. If
    $$T \ge 2\eta^{{1/2}}|S||A|^{{1/2}}
    \frac{{1 + c'}}{{\alpha^{{1/2}}(1 - \gamma)\sqrt\epsilon}},$$ then
    $J_D(v_T) - J_D(v^*) \le \epsilon$.""",
    given=About(
        "M",
        temptations(),
        lambda M: with_alpha(
            st.fixed_dictionaries({"eta": magnitudes(-1, 4), "epsilon": magnitudes(-4, -1)})
        ),
    ),
    hypotheses={
        **PARAMETERS,
        "ε > 0": lambda epsilon: epsilon > 0,
        **ASSUMPTIONS,
        FITS: lambda M, eta, alpha, epsilon: fits(M, corollary6_steps(M, eta, alpha, epsilon)),
        "the start is not ε-optimal": lambda M, eta, alpha, epsilon: (
            dual_gap(M, Tsallis(eta, alpha)).at_start() > epsilon
        ),
    },
    edges=({**CLIFF, "epsilon": Fraction(1, 4)},),
    foil=Foil("T/2.1 for T", fewer=R("2.1")),
    reading=READING,
    method=DEMANDED_RUN,
    uses=("reps.lemma24",),
    cost=3,
    group=GROUP,
)
def corollary6(M: MDP, eta: Real, alpha: Real, epsilon: Real, fewer: Real | int = 1) -> Conclusions:
    T = ceil(corollary6_steps(M, eta, alpha, epsilon) / fewer)
    yield from dual_gap(M, Tsallis(eta, alpha)).within(epsilon, T)


@step(
    "reps.corollary6.step1",
    step_of="reps.corollary6",
    title="At the least T, the bound of Lemma 24 is ε",
    lead=r"Here $D = (1 + c')/(1 - \gamma)$.",
    over=SCALARS,
)
def least_T(eta: Real, alpha: Real, epsilon: Real, S: Real, A: Real, D: Real) -> Conclusions:
    T = 2 * sqrt(eta) * S * sqrt(A) * D / (sqrt(alpha) * sqrt(epsilon))
    yield equal(4 * eta * S**2 * A * D**2 / (alpha * T**2), epsilon)
