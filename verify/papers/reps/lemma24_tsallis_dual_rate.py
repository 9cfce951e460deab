"""Lemma 24: the Tsallis dual gap falls as 1/T²."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real
from verify.arithmetic.formula import Formula
from verify.claims import About, Foil, Instance, Lapse
from verify.claims.theorems import axiom, theorem
from verify.logic import Derivation, Setting, Stating, assume, between, forall, lemma, proof
from verify.logic.library.sums import sum_of_constant
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.algorithm4_accelerated_descent.statement import sharper_rate
from verify.papers.reps.assumptions import RECONSTRUCTED, regular_mdps
from verify.papers.reps.convexity import a, b
from verify.papers.reps.lemma03_dual_smoothness.statement import remainder
from verify.papers.reps.lemma22_tsallis_dual_bound.statement import lemma22
from verify.papers.reps.lemma23_tsallis_smoothness.statement import lemma23, smoothness
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import STATES
from verify.papers.reps.model.run import (
    ENCLOSED,
    T,
    coupled,
    iterate,
    iterates,
    on_the_dual,
    run_equations,
)
from verify.papers.reps.model.symbols import (
    J_D,
    S,
    actions,
    eta,
    gamma,
    is_state,
    over_states,
    s,
    squared,
    sup,
    v_star,
)
from verify.papers.reps.model.tsallis import (
    STANDARD,
    TSALLIS,
    D,
    alpha,
    c_prime,
    measured,
    own_symbols,
)
from verify.papers.reps.model.tsallis_facts import convex
from verify.papers.reps.runs import (
    CHANGED_INDEX,
    FLOAT_RUN,
    GROUP,
    REPAIRED_RUN,
    cliff,
    temptations,
)
from verify.papers.reps.tsallis_constants import parameters, with_alpha
from verify.solvers.reps import Tsallis

READING = f"""{REPAIRED_RUN} Where an iterate gives a state no mass, its policy there is q(a|s).
    {RECONSTRUCTED}"""
CLIFF = {"M": cliff(), "eta": Fraction(10**4), "alpha": Fraction(2)}


def numerator() -> Formula:
    return 4 * eta * S**2 * actions / alpha * (1 + c_prime) ** 2 / (1 - gamma) ** 2


def lemma24_numerator(M: MDP, eta: Real, alpha: Real) -> Real:
    """T² times the bound of Lemma 24."""
    return measured(numerator(), M, eta, alpha)


def _with_steps(_: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(
        lambda drawn, T: {**drawn, "T": T}, parameters(), st.integers(ENCLOSED + 1, 2000)
    )


def tsallis_run(M: MDP, eta: Number, alpha: Real) -> dict[Any, Any]:
    return iterates(M, Tsallis(eta, alpha)) | own_symbols(M, Tsallis(eta, alpha))


RUN = Setting("accelerated REPS with the Tsallis regulariser", tsallis_run, extends=TSALLIS)
_ALGORITHM = on_the_dual(squared, smoothness, D)


@axiom(
    "reps.axiom.tsallis_run",
    title="Algorithm 4 on the Tsallis dual",
    lead=r"It starts from 0, keeps to Lemma 22's box, and takes its gradient step in $\ell_2$.",
    setting=RUN,
    given=About(
        "M",
        temptations(),
        lambda M: with_alpha(st.fixed_dictionaries({"eta": st.integers(1, 60).map(Fraction)})),
    ),
    cost=8,
)
def run() -> Stating:
    yield from STANDARD
    yield from run_equations(_ALGORITHM)


@theorem(
    "reps.lemma24",
    title="The Tsallis dual gap falls as 1/T²",
    lead=CHANGED_INDEX,
    setting=RUN,
    given=About("M", regular_mdps(), _with_steps),
    edges=({**CLIFF, "T": 280},),
    foil=Foil("0.23 times the bound", factor=R("0.23")),
    reading=READING,
    method=FLOAT_RUN,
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
def lemma24(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, assume(T >= 1))
    yield J_D(iterate(T)) - J_D(v_star) <= factor * numerator() / T**2


@proof(lemma24)
def _(p: Derivation) -> None:
    p.know(mdp)
    with p.show(
        forall([a, b], between(0, remainder(b, a), smoothness / 2 * squared(b - a)))
    ) as bends:
        p.qed(p.use(convex(u=b, w=a)), p.use(lemma23(u=b, w=a)))
    boxed = p.have(
        forall(s, is_state(s), abs(v_star(s)) <= D), p.use(lemma22), facts.sup_bounds(v=v_star)
    )
    equations, sign = p.use(run), p.have(smoothness > 0)
    rate = p.use(sharper_rate(u=v_star, **_ALGORITHM), equations, bends, boxed, sign)
    distance = squared(v_star - coupled(0))
    ends = (
        p.termwise(distance >= 0),
        p.termwise(distance <= D**2 * over_states(1), equations, boxed),
    )
    near = p.have(between(0, distance, S * D**2), ends, sum_of_constant(c=1, **STATES))
    gap = p.have(
        J_D(iterate(T)) - J_D(v_star) <= 4 * smoothness * S * D**2 / T**2, rate, near, sign
    )
    p.qed(gap, p.have(numerator() == 4 * smoothness * S * D**2, D))


@lemma(RUN)
def keeps_to_the_box() -> Stating:
    yield from (*STANDARD, assume(T >= 1))
    yield sup(iterate(T)) <= D


@proof(keeps_to_the_box)
def _(p: Derivation) -> None:
    p.know(mdp)
    last = p.use(run["the gradient step"])(t=T - 1)
    p.use(facts.sup_at_most(v=iterate(T), bound=D), last, p.hypotheses[-1])
