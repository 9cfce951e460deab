"""The steps in the proof of Lemma 5 that follow the optimality conditions."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, chain, log, rational
from verify.arithmetic.formula import Formula
from verify.claims import About, Conclusions, Erratum, Foil, omits
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, define, forall
from verify.mdp.generators import mdps, policies
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import dual_points, regular_mdps
from verify.papers.reps.lemma05_dual_bound.steps_optimality import ANY_V, shift
from verify.papers.reps.model.hypotheses import A2, A3, DEFINED
from verify.papers.reps.model.settings import ANY_MDP, KL_REPS
from verify.papers.reps.model.symbols import (
    P,
    actions,
    beta,
    candidate,
    eta,
    gamma,
    i,
    induced,
    is_pair,
    is_policy,
    is_state,
    lam,
    marginal,
    over_actions,
    over_states,
    pi,
    q,
    r,
    rho,
    s,
    s2,
    v,
    visitation,
)

_EMPTY_CASE = "the case λ* = 0, which never arises: λ* is a positive multiple of q exp(ηA)"
UNCHECKED = (omits("14", _EMPTY_CASE), omits("16", _EMPTY_CASE))

_BANDIT = dense("1/2", [[[1], [1]]], [[1, 0]])


@define("x_{#2}[#1]", pi, s)
def entropy(pi: Any, s: Any) -> Any:
    return over_actions(s, lambda i: -pi(i) * log(pi(i) * marginal(q, s) / q(i)))


@define("y_{#2}[#1]", lam, s)
def excess(lam: Any, s: Any) -> Any:
    return log(marginal(lam, s) / marginal(q, s))


def look_ahead(i: Any) -> Formula:
    return r(i) + gamma * over_states(P(i, s2) * (v(s2) + shift), s2)


@theorem(
    "reps.eq20",
    step_of="reps.lemma5",
    title="The optimality conditions as a Bellman equation",
    setting=KL_REPS,
    given=About("M", mdps(), dual_points),
    edges=({"M": _BANDIT, "eta": Fraction(1), "v": (Fraction(0),)},),
    foil=Foil("1.001 times the first term", factor=R("1.001")),
    reading=ANY_V,
    equations=("18", "19"),
    cost=4,
)
def eq20(factor: Real | int = 1) -> Stating:
    yield from DEFINED
    penalty = (factor * entropy(induced(v), s) - excess(candidate(v), s)) / eta
    backup = over_actions(s, lambda i: induced(v)(i) * look_ahead(i))
    yield "(20)", forall(s, is_state(s), v(s) + shift == penalty + backup)


_SURE = 1 - Fraction(1, 10**9)


@theorem(
    "reps.lemma5.step1",
    step_of="reps.lemma5",
    title="The ranges of the terms of the Bellman equation",
    setting=ANY_MDP,
    given=About(
        "M", regular_mdps(), lambda M: st.fixed_dictionaries({"pi": policies(M, positive=True)})
    ),
    edges=({"M": _BANDIT, "pi": ((_SURE, 1 - _SURE),)},),
    foil=Foil("0.999 log β for log β", factor=R("0.999")),
    reading="The range of y − x is an addition, which the mended proof uses.",
    cost=3,
)
def step1(factor: Real | int = 1) -> Stating:
    yield from (A2, A3, assume(is_policy(pi)), assume({"π > 0": forall(i, is_pair(i), pi(i) > 0)}))
    x, y, low = entropy(pi, s), excess(visitation(pi), s), factor * log(beta)
    yield "the first", forall(s, is_state(s), between(low, x, log(actions)))
    yield "the second", forall(s, is_state(s), between(log(rho), y, -low))
    yield "their difference", forall(s, is_state(s), between(log(rho), y - x, -low))


_RANGES = {
    "eta": reals(gt=0),
    "S": reals(ge=1, tex="|S|"),
    "A": reals(ge=1, tex="|A|"),
    "beta": reals(gt=0, le=lambda S, A: 1 / (S * A)),
    "rho": reals(gt=0, le=lambda S: 1 / S),
    "r": reals(ge=0, le=1),
    "x": reals(ge=lambda beta: log(beta), le=lambda A: log(A)),
    "y": reals(ge=lambda rho: log(rho), le=lambda beta: -log(beta)),
}
_WITNESS = {"eta": 1, "S": 2, "A": 2, "beta": "1/1000", "rho": "1/2", "r": 0, "x": -6, "y": 6}


@step(
    "reps.lemma5.step2",
    step_of="reps.lemma5",
    title="From the ranges to the bound",
    lead=r"The printed ranges bound the reward of the Bellman equation by $(1 - \gamma) D$.",
    over=_RANGES,
    erratum=Erratum(
        {name: rational(x) for name, x in _WITNESS.items()},
        r"""Taken separately, the ranges let $x - y$ fall to $2\log\beta$. That is more than (21)
        allows once $\beta$ is much smaller than $\rho$.""",
        r"""Lemma 5 survives. The two extremes cannot occur together, since $y - x$ is an average of
        $\log(\lambda/q)$, and so at most $\log(1/\beta)$.""",
        cause=causes.SEPARATE_RANGES,
    ),
)
def step2(
    eta: Real, S: Real, A: Real, beta: Real, rho: Real, r: Real, x: Real, y: Real
) -> Conclusions:
    yield abs(r + (x - y) / eta) <= 1 + log(S * A / (beta * rho)) / eta


def _jointly(eta: Real, S: Real, A: Real, beta: Real, rho: Real, r: Real, w: Real) -> Conclusions:
    bound = 1 + log(S * A / (beta * rho)) / eta
    yield from chain(-bound, r - w / eta, bound)


step2_repaired = step2.repaired(
    lead=r"The range of $w = y - x$ bounds the reward of the Bellman equation by $(1 - \gamma) D$.",
    over=_RANGES | {"w": _RANGES["y"]},
    conclusions=_jointly,
)
