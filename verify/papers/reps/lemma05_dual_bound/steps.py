"""The steps in the proof of Lemma 5."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, chain, dot, equal, log, rational
from verify.claims import About, Conclusions, Erratum, Foil, claim, omits
from verify.claims.proving import reals, step
from verify.mdp import MDP, Table
from verify.mdp.generators import mdps, policies
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import (
    ASSUMPTION_2,
    ASSUMPTION_3,
    POSITIVE_ETA,
    actions,
    beta,
    dual_points,
    regular_mdps,
    rho,
)
from verify.papers.reps.lemma05_dual_bound.steps_optimality import ANY_V
from verify.solvers.reps import (
    KL,
    Vector,
    candidate,
    normalised,
    policy,
)

_EMPTY_CASE = "the case λ* = 0, which never arises: λ* is a positive multiple of q exp(ηA)"
UNCHECKED = (omits("14", _EMPTY_CASE), omits("16", _EMPTY_CASE))

_BANDIT = dense("1/2", [[[1], [1]]], [[1, 0]])


def _logs(M: MDP, s: int, pi: Vector, d: Number) -> tuple[Number, Number]:
    """E[−log(π/q(a|s))] and log(λ_s/q_s), in state s."""
    q_s = sum(M.q[s])
    return -sum(p * log(p * q_s / q) for p, q in zip(pi, M.q[s])), log(d / q_s)


@claim(
    "reps.eq20",
    step_of="reps.lemma5",
    title="The optimality conditions as a Bellman equation",
    statement=r"""In every state, with $a$ drawn from $\pi_\star$, $$\begin{aligned} v^*_s = {}&
    \frac1\eta\, \mathbb E\Bigl[-\log\frac{\pi_\star(a \mid s)}{q_{a \mid s}}\Bigr] - \frac1\eta
    \log\frac{\lambda^*_s}{q_s} \\ &+ \mathbb E\Bigl[r_{s,a} + \gamma\sum_{s'} P(s' \mid s, a)\,
    v^*_{s'}\Bigr]. \end{aligned}$$""",
    given=About("M", mdps(), dual_points),
    hypotheses={**POSITIVE_ETA, **ASSUMPTION_2},
    edges=({"M": _BANDIT, "eta": Fraction(1), "v": (Fraction(0),)},),
    foil=Foil("1.001 times the first term", factor=R("1.001")),
    reading=ANY_V,
    equations=("18", "19"),
    uses=("reps.eq15",),
    cost=4,
)
def eq20(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    lam, v_star = candidate(M, KL(eta), v), normalised(M, KL(eta), v)
    for s, (pi, Q) in enumerate(zip(policy(M, lam), M.backup(v_star))):
        x, y = _logs(M, s, pi, sum(lam[s]))
        yield "(20)", equal(v_star[s], (factor * x - y) / eta + dot(pi, Q)), f"s = {s}"


_SURE = 1 - Fraction(1, 10**9)


@claim(
    "reps.lemma5.step1",
    step_of="reps.lemma5",
    title="The ranges of the terms of the Bellman equation",
    statement=r"""Under Assumptions 2 and 3, for every policy $\pi > 0$ and every state,
    $x = \mathbb E[-\log(\pi(a \mid s)/q_{a \mid s})]$ lies in $[\log\beta, \log|A|]$, and
    $y = \log(\lambda^\pi_s/q_s)$ lies in $[\log\rho, -\log\beta]$. Moreover $y - x$ lies in that
    second range too.""",
    given=About(
        "M", regular_mdps(), lambda M: st.fixed_dictionaries({"pi": policies(M, positive=True)})
    ),
    hypotheses={**ASSUMPTION_2, **ASSUMPTION_3},
    edges=({"M": _BANDIT, "pi": ((_SURE, 1 - _SURE),)},),
    foil=Foil("0.999 log β for log β", factor=R("0.999")),
    reading="The range of y − x is an addition, which the mended proof uses.",
    cost=3,
)
def step1(M: MDP, pi: Table, factor: Real | int = 1) -> Conclusions:
    log_beta, log_rho = factor * log(beta(M)), log(rho(M))
    for s, d in enumerate(M.evaluate(pi).d):
        x, y = _logs(M, s, pi[s], d)
        yield "x", chain(log_beta, x, log(actions(M))), f"s = {s}"
        yield "y", chain(log_rho, y, -log_beta), f"s = {s}"
        yield "y − x", chain(log_rho, y - x, -log_beta), f"s = {s}"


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
    uses=("reps.lemma5.step1",),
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
