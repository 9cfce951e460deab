"""Crossing times come in order: (51), Remark 5 and (27).

They rest on Lemma 8 alone, which asks nothing of η or of the sizes. So each is checked twice: on
small MDPs with long steps, iterated in enclosures until every state has crossed; and under (28),
where a run takes 10¹⁰ steps or more, on the flow.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, chain, sqrt, working_digits
from verify.claims import (
    Budget,
    Conclusions,
    Erratum,
    Foil,
    Instance,
    claim,
    defines,
    omits,
    sample,
)
from verify.claims.proving import step
from verify.claims.sharing import shared
from verify.mdp import Evaluation, HardMDP
from verify.mdp.hard import a1, bar
from verify.papers.pg import runs
from verify.papers.pg.construction import LEMMA_8
from verify.papers.pg.generators import hard_mdp, hard_mdps
from verify.papers.pg.ranges import PRINTED
from verify.papers.pg.runs import crossing, trajectory
from verify.solvers.policy_gradient import softmax_pg

UNCHECKED = (
    defines("24", "the crossing time t_s(τ)"),
    defines("25", "the crossing times of the buffers"),
    omits("26", "it restates the definition (24)"),
    defines("28", "the ranges of γ, η and the constants"),
)

HORIZON = 300


@st.composite
def _quick_run(draw: st.DrawFn) -> Instance:
    M = draw(hard_mdps(depths=(3, 6), sizes=(1, 1, 2, 5)))
    # A state's step is η d(s)/(1 − γ), which is of the order of η m/N.
    return {"M": M, "eta": Fraction(draw(st.integers(2, 20)) * M.N, 5 * M.m)}


def quick_runs(budget: Budget) -> Sequence[Instance]:
    """Small MDPs, with steps so long that the whole chain crosses in tens or hundreds of them."""
    return _quick_runs(-(-budget.examples // 4), budget.seed)


@shared
def _quick_runs(size: int, seed: int) -> Sequence[Instance]:
    return sample(_quick_run(), size, seed)


def iterates(M: HardMDP, eta: Real) -> Sequence[Evaluation]:
    """The run from θ = 0 until every V(s) has reached τ_s, or else up to the horizon."""
    return _iterates(M, eta, working_digits())


@shared
def _iterates(M: HardMDP, eta: Real, digits: int) -> Sequence[Evaluation]:
    run = []
    for it in islice(softmax_pg(M, eta), HORIZON):
        run.append(it.evaluation)
        if _all_across(M, it.evaluation):
            break
    return run


def _all_across(M: HardMDP, e: Evaluation) -> bool:
    return all(e.V[s] >= M.tau[s] for s in range(1, M.H + 1))


def crossing_time(run: Sequence[Evaluation], row: int, level: Real) -> int:
    """t_row(level) of (24), or the length of the run if that is later."""
    return next((t for t, e in enumerate(run) if e.V[row] >= level), len(run))


_SETTING = r"""Run softmax PG from $\theta = 0$ on the hard MDP, with $\gamma^{2H} \ge 1/2$,
    $0 < c_p \le 1/6$ and $\eta > 0$. """
_UNDER_28 = r"Run softmax PG from $\theta = 0$ on the hard MDP, under (28). "
_ITERATED: dict[str, Any] = {
    "given": quick_runs,
    "hypotheses": {
        **LEMMA_8,
        "η > 0": lambda eta: eta > 0,
        "every state crosses in the run": lambda M, eta: _all_across(M, iterates(M, eta)[-1]),
    },
    "method": f"Every iterate is enclosed. A run counts if all states cross in {HORIZON} steps.",
    "group": "pg.ordering",
}
_ON_THE_FLOW: dict[str, Any] = {
    "given": runs.pool,
    "hypotheses": runs.ASSUMPTION_28,
    "group": runs.GROUP,
}
_SLOW = {"M": hard_mdp("9/10", 3, "1/6"), "eta": Fraction(1)}
_SECOND_BUFFER_FIRST = {"M": hard_mdp("99/100", 3, "1/6", n1=3), "eta": Fraction(1)}

_TOGETHER = r"""Then $\pi^{(t)}(a_1 \mid \bar s) > 0$ throughout, and
    $t_{\bar s}(\gamma\tau_s) = t_s(\tau_s)$ for $1 \le s \le H$."""


@claim(
    "pg.lemma8.iii.times",
    title="A state and its adjoint cross at the same step",
    statement=_SETTING + _TOGETHER,
    edges=[_SLOW],
    foil=Foil("γ^0.9 τ_s for γτ_s", power=R("0.9")),
    uses=("pg.lemma8.iii",),
    equations=("51",),
    **_ITERATED,
)
def eq51(M: HardMDP, eta: Real, power: Real | int = 1) -> Conclusions:
    run = iterates(M, eta)
    for s in range(1, M.H + 1):
        t_s = crossing_time(run, s, M.tau[s])
        yield "π(a₁|s̄) > 0", [e.pi[bar(s)][a1] > 0 for e in run], f"s = {s}"
        yield "(51)", R(crossing_time(run, bar(s), M.gamma**power * M.tau[s])) == t_s, f"s = {s}"


@claim(
    "pg.lemma8.iii.flow",
    title="A state and its adjoint cross at the same step, under (28)",
    statement=_UNDER_28 + _TOGETHER,
    foil=Foil("γ^0.999 τ_s for γτ_s", power=R("0.999")),
    method=runs.SAMPLED + " The flow takes V(s̄) − γτ_s from the identity behind (50), so this "
    "checks that its sign changes once, at t_s(τ_s).",
    uses=("pg.lemma8.iii",),
    **_ON_THE_FLOW,
)
def eq51_flow(M: HardMDP, eta: Real, power: Real | int = 1) -> Conclusions:
    run = trajectory(M, eta)
    for s in range(1, M.H + 1):
        shift = (M.gamma**power - M.gamma) * M.tau[s] if power != 1 else R(0)
        for x in run.before(crossing(s)):
            yield "before", x.excess[bar(s)] < shift, f"s = {s}, {x.place}"
        for x in run.between(crossing(s), ends="()"):
            yield "after", x.excess[bar(s)] >= shift, f"s = {s}, {x.place}"


def _not_yet_across(M: HardMDP, eta: Real) -> Iterator[tuple[int, Sequence[Real], str]]:
    """Each s from 2 on, with V^(t) for each t < t_s(τ_s)."""
    run = iterates(M, eta)
    for s in range(2, M.H + 1):
        for t in range(crossing_time(run, s, M.tau[s])):
            yield s, run[t].V, f"s = {s}, t = {t}"


def _remark5(first: str) -> str:
    return rf"""For $2 \le s \le H$ and $t < t_s(\tau_s)$,
    $$V^{{(t)}}(s') < \gamma^{{1/2}}\tau_{{s'}} < \tau_{{s'}} \quad\text{{for }} {first} \le H.$$"""


@claim(
    "pg.remark5",
    title="Until a state crosses, the later ones stay below their thresholds",
    statement=_SETTING + _remark5(r"s \le s'"),
    erratum=Erratum(
        _SLOW,
        r"""The range includes $s' = s$, of which Lemma 8 (v) says nothing. On its way up to
        $\tau_s$, $V^{(t)}(s)$ passes $\gamma^{1/2}\tau_s$ before the time $t_s(\tau_s)$, unless one
        step jumps the whole gap. The short steps of (28) never do.""",
        consequence=r"""(27) survives, and so does (72), the one later use: at $s' = s$ they need
        only $V^{(t)}(s) < \tau_s$, which is (26).""",
    ),
    uses=("pg.lemma8.v",),
    equations=("54",),
    **_ITERATED,
)
def remark5(
    M: HardMDP, eta: Real, ahead: int = 0, power: Real | Fraction = Fraction(1, 2)
) -> Conclusions:
    bound = [M.gamma**power * tau for tau in M.tau]
    yield "γ^(1/2) τ < τ", [bound[s] < M.tau[s] for s in range(2, M.H + 1)]
    for s, V, at in _not_yet_across(M, eta):
        yield "(54)", [V[later] < bound[later] for later in range(s + ahead, M.H + 1)], at


remark5_repaired = remark5.repaired(
    statement=_SETTING + _remark5("s < s'"),
    constants={"ahead": 1},
    edges=[_SLOW, {"M": hard_mdp("93/100", 4, "1/6"), "eta": Fraction(204)}],
    foil=Foil("γ^0.61 for γ^(1/2)", power=R("0.61")),
)


@claim(
    "pg.remark5.flow",
    title="Until a state crosses, the later ones stay below their thresholds, under (28)",
    statement=_UNDER_28 + _remark5("s < s'") + " This is the repaired range of $s'$.",
    foil=Foil("s′ = s too, as printed", ahead=0),
    method=runs.SAMPLED,
    uses=("pg.lemma8.v", "pg.eq27.step1"),
    **_ON_THE_FLOW,
)
def remark5_flow(M: HardMDP, eta: Real, ahead: int = 1) -> Conclusions:
    run = trajectory(M, eta)
    bound = [sqrt(M.gamma) * tau for tau in M.tau]
    for later in range(2 + ahead, M.H + 1):
        # The times t < t_s(τ_s), taken over every s that puts this state in the range.
        last = run.later(*(crossing(s) for s in range(2, later - ahead + 1)))
        for x in run.before(last):
            yield "(54)", x.V[later] < bound[later], f"s′ = {later}, {x.place}"


_IN_ORDER = r"Then $$t_2(\tau_2) \le t_3(\tau_3) \le \dots \le t_H(\tau_H).$$"


@claim(
    "pg.eq27",
    title="The states cross in order",
    statement=_SETTING + _IN_ORDER,
    edges=[_SLOW, _SECOND_BUFFER_FIRST],
    foil=Foil("the chain begins with t₁(τ₁)", first=1),
    reading="(27) names no hypotheses; it has those of Lemma 8, from which Remark 5 derives it.",
    uses=("pg.remark5",),
    **_ITERATED,
)
def eq27(M: HardMDP, eta: Real, first: int = 2) -> Conclusions:
    run = iterates(M, eta)
    yield "(27)", chain(*(crossing_time(run, s, M.tau[s]) for s in range(first, M.H + 1)))


@claim(
    "pg.eq27.flow",
    title="The states cross in order, under (28)",
    statement=_UNDER_28 + _IN_ORDER,
    foil=Foil("each time is at least twice the one before", growth=1),
    method="Estimated from the flow. Each difference of times is a sum of the legs between them.",
    uses=("pg.remark5",),
    **_ON_THE_FLOW,
)
def eq27_flow(M: HardMDP, eta: Real, growth: int = 0) -> Conclusions:
    run = trajectory(M, eta)
    for s, following in pairwise(range(2, M.H + 1)):
        wait = run.gap(crossing(s), crossing(following))
        yield "(27)", wait >= growth * run.time(crossing(s)), f"s = {s}"


@step(
    "pg.eq27.step1",
    step_of="pg.eq27",
    title="Assumption (28) implies the hypotheses of Lemmas 1 and 8",
    lead="The paper uses both lemmas under (28) without comment.",
    over=PRINTED,
)
def within_the_lemmas(gamma: Real, H: Real, c_p: Real) -> Conclusions:
    yield "γ", gamma ** (2 * H) >= R(2, 3)
    yield "c_p", c_p <= R(1, 6)
