"""The steps in the proof of Lemma 23."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.claims import About, Conclusions, Erratum, Foil, claim
from verify.claims.proving import integers, reals, step
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.papers.reps import causes
from verify.papers.reps.assumptions import actions
from verify.papers.reps.lemma03_dual_smoothness.statement import swap
from verify.papers.reps.tsallis_constants import ALPHA


@claim(
    "reps.lemma23.step1",
    step_of="reps.lemma23",
    title="The Frobenius norm of E",
    statement=r"$\|E\|_{2,2} \le 2|S||A|$.",
    given=About("M", mdps(), lambda M: st.just({})),
    edges=({"M": swap("0.9999", "1")["M"]},),
    foil=Foil("0.99 for 2", C=R("0.99")),
    reading="E has its repaired sign, which does not change the norm.",
    cost=3,
)
def frobenius(M: MDP, C: Real | int = 2) -> Conclusions:
    def column(s: int, a: int) -> list[Real]:
        P = dict(M.successors[s][a])
        return [int(s == t) - M.gamma * P.get(t, 0) for t in range(M.S)]

    yield sum(x**2 for pair in M.pairs for x in column(*pair)) ** R(1, 2) <= C * M.S * actions(M)


_SIZES = {
    "eta": reals(gt=0),
    "alpha": ALPHA,
    "gamma": reals(ge=0, lt=1),
    "N": integers(ge=2, tex="|S||A|"),
}


@step(
    "reps.lemma23.step2",
    step_of="reps.lemma23",
    title="The smoothness that follows is within the lemma's",
    lead=r"Lemma 2 turns the bound on $\|E\|_{2,2}$ into the smoothness on the left.",
    over=_SIZES,
    erratum=Erratum(
        {"eta": Fraction(1), "alpha": Fraction(2), "N": 4},
        r"""Lemma 2 squares the norm of $E$. Even the true $\|E\|_{2,2}^2$ is too large: it reaches
        $(1 + \gamma^2)|S||A|$.""",
        r"""Lemma 23 survives, by another argument: $J_D$ is in fact
        $(1 + \gamma)^2\eta/(2\alpha)$-smooth in $\ell_2$, and constant if there is one state.""",
        cause=causes.SQUARED_NORM,
    ),
)
def within(eta: Real, alpha: Real, N: Real) -> Conclusions:
    yield (2 * N) ** 2 * eta / alpha <= N * eta / alpha


def _within(eta: Real, alpha: Real, gamma: Real, N: Real) -> Conclusions:
    yield (1 + gamma) ** 2 * eta / (2 * alpha) <= N * eta / alpha


within_repaired = within.repaired(
    conclusions=_within,
    lead="The curvature of the dual gives the smoothness on the left.",
    edges=(),
    uses=("reps.tsallis_curvature",),
)
