"""The steps in the proof of Lemma 23."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, sqrt
from verify.arithmetic.formula import Formula
from verify.claims import About, Conclusions, Erratum, Foil
from verify.claims.proving import integers, reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, cases, forall, proof
from verify.logic.library.sums import at_least_a_term, single_term, sum_of_constant
from verify.mdp.generators import mdps
from verify.papers.reps import causes
from verify.papers.reps.lemma03_dual_smoothness.statement import swap
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import PAIRS, STATES
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    P,
    S,
    actions,
    gamma,
    i,
    is_pair,
    over_pairs,
    over_states,
    s,
    state,
)
from verify.papers.reps.tsallis_constants import ALPHA


def _column(i: Any) -> Formula:
    return over_states((cases(s == state(i), 1, 0) - gamma * P(i, s)) ** 2)


@theorem(
    "reps.lemma23.step1",
    step_of="reps.lemma23",
    title="The Frobenius norm of E",
    lead=r"The left side is the Frobenius norm of $E$, which the paper writes $\|E\|_{2,2}$.",
    setting=ANY_MDP,
    given=About("M", mdps(), lambda M: st.just({})),
    edges=({"M": swap("0.9999", "1")["M"]},),
    foil=Foil("0.99 for 2", C=R("0.99")),
    reading="E has its repaired sign, which does not change the norm.",
    cost=3,
)
def frobenius(C: Real | int = 2) -> Stating:
    yield sqrt(over_pairs(_column(i))) <= C * S * actions


@proof(frobenius)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(forall(i, is_pair(i), between(0, _column(i), 2))) as columns:
        own, onward = over_states(cases(s == state(i), 1, 0)), over_states(P(i, s))
        one = p.use(single_term(k=state(i), f=lambda _: 1, **STATES))
        with p.each_term(_column(i) <= own + onward, s) as parts:
            largest = p.use(at_least_a_term(k=s, f=lambda s: P(i, s), **STATES))
            p.qed(
                p.have(between(0, gamma * P(i, s), P(i, s))),
                p.have(P(i, s) <= 1, largest, mdp["P"]),
            )
        p.qed(one, parts, mdp["P"], p.termwise(_column(i) >= 0))
    whole = over_pairs(_column(i))
    sums = p.termwise(whole <= over_pairs(2), columns), p.termwise(whole >= 0, columns)
    size = p.have(between(0, whole, 2 * S * actions), sums, sum_of_constant(c=2, **PAIRS))
    p.defined(size)
    p.qed(size, p.have(S * actions >= 1))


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
)
