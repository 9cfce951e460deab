"""Lemma 24: the Tsallis dual gap falls as 1/T²."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.claims import About, Conclusions, Foil, Instance, Lapse, claim
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTIONS, RECONSTRUCTED, actions, regular_mdps
from verify.papers.reps.runs import CHANGED_INDEX, FLOAT_RUN, GROUP, REPAIRED_RUN, cliff, gap_bound
from verify.papers.reps.tsallis_constants import C_PRIME_TEX, PARAMETERS, c_prime, parameters
from verify.solvers.reps import Tsallis

READING = f"{REPAIRED_RUN} {RECONSTRUCTED}"
SETTING = rf"{CHANGED_INDEX} Under Assumptions 1–3, let $1 < \alpha \le 2$"
CLIFF = {"M": cliff(), "eta": Fraction(10**4), "alpha": Fraction(2)}


def lemma24_numerator(M: MDP, eta: Real, alpha: Real) -> Real:
    """T² times the bound of Lemma 24."""
    size = M.S**2 * actions(M)
    return 4 * eta * size / alpha * (1 + c_prime(M, eta, alpha)) ** 2 / (1 - M.gamma) ** 2


def _with_steps(_: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(lambda drawn, T: {**drawn, "T": T}, parameters(), st.integers(1, 2000))


@claim(
    "reps.lemma24",
    title="The Tsallis dual gap falls as 1/T²",
    statement=rf"""{SETTING} and ${C_PRIME_TEX}$. On the box of Lemma 22, with
    $w = \|\cdot\|_2^2$, the iterate $v_T = y_T$ of Algorithm 4 satisfies
    $$J_D(v_T) - J_D(v^*) \le \frac{{4\eta|S|^2|A|}}{{\alpha}}\,
    \frac{{(1 + c')^2}}{{(1 - \gamma)^2T^2}}.$$""",
    given=About("M", regular_mdps(), _with_steps),
    hypotheses={**PARAMETERS, **ASSUMPTIONS},
    edges=({**CLIFF, "T": 400},),
    foil=Foil("0.23 times the bound", factor=R("0.23")),
    reading=READING,
    method=f"The bound is checked at sampled times. {FLOAT_RUN}",
    uses=("reps.algorithm4", "reps.lemma22", "reps.lemma23"),
    lapses=(
        Lapse(
            r"""We prove this lemma, and with it Corollaries 6 and 7 and Theorem 5, only with the
            gradient at $x_{t+1}$. If the listing's $x_t$ is meant, they remain unproved; we know no
            counterexample.""",
            cause=causes.STALE_GRADIENT,
        ),
    ),
    cost=3,
    group=GROUP,
)
def lemma24(M: MDP, eta: Real, alpha: Real, T: int, factor: Real | int = 1) -> Conclusions:
    yield from gap_bound(M, Tsallis(eta, alpha), factor * lemma24_numerator(M, eta, alpha), T)
