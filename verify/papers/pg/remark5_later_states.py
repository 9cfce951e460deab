"""Remark 5: until a state crosses its threshold, the later states stay below theirs."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real
from verify.arithmetic.formula import Proposition
from verify.claims import Erratum, Foil
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, integer, proof
from verify.mdp import HardMDP
from verify.papers.pg import runs
from verify.papers.pg.causes import RANGE_54
from verify.papers.pg.generators import hard_mdp
from verify.papers.pg.instances.short_runs import ITERATED, ON_THE_FLOW, SLOW
from verify.papers.pg.lemma08_q_functions.statement import lemma8_v
from verify.papers.pg.model import crossings, parameters
from verify.papers.pg.model.constants import ladder, within_28
from verify.papers.pg.model.hypotheses import ANY_RUN, EQ28
from verify.papers.pg.model.iterates import positive
from verify.papers.pg.model.parameters import H, gamma, tau
from verify.papers.pg.model.settings import RUN, constants
from verify.papers.pg.model.states import s
from verify.papers.pg.model.symbols import V, t
from verify.papers.pg.model.times import T, time
from verify.papers.pg.regime import ROUND

k = integer("k", "s'")


def held_back(later: Proposition, power: Real = R(1, 2)) -> Stating:
    """(54), for the states s′ that are ``later``."""
    bound = gamma**power * tau(k)
    below = [V(t, k) < bound, bound < tau(k)]
    yield "(54)", forall([s, k, t], between(2, s, H), later, k <= H, 0 <= t, t < T(s), below)


def _just_before_crossing(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """State 2 alone, with time counted from the last step before it crosses."""
    # V(2) = γ⁴ tanh(x/2), where x = θ(a₁) − θ(a₀) gains at most η/(1−γ) in a step, since d ≤ 1.
    last = Real.between(M.tau[2] - eta / (2 * (1 - M.gamma)), M.tau[2])
    moment = {s: [2], k: [2], t: [0], time: lambda *_: 1, V: lambda *_: last}
    return constants(M) | {parameters.eta: eta} | moment


@theorem(
    "pg.remark5",
    title="Until a state crosses, the later ones stay below their thresholds",
    setting=RUN,
    bind=_just_before_crossing,
    erratum=Erratum(
        ROUND,
        r"""The range includes $s' = s$, of which Lemma 8 (v) says nothing. On its way up to
        $\tau_s$, $V^{(t)}(s)$ passes $\gamma^{1/2}\tau_s$ before the time $t_s(\tau_s)$, since the
        steps that (28) allows are too short to jump the gap.""",
        consequence=r"""(27) survives, and so does (72), the one later use: at $s' = s$ they need
        only $V^{(t)}(s) < \tau_s$, which is (26).""",
        cause=RANGE_54,
    ),
    reading="The remark states no hypothesis. We grant it (28), under which it is used.",
    method="Only s = s′ = 2 is tried, one step before the crossing. The value there is enclosed by"
    " a bound on each step, with no use of the flow.",
    equations=("54",),
    given=runs.regimes(7, 40),
)
def remark5() -> Stating:
    yield EQ28
    yield from held_back(s <= k)


def _later_states(power: Real = R(1, 2)) -> Stating:
    yield from ANY_RUN
    yield from held_back(s < k, power)


remark5_repaired = remark5.repaired(
    _later_states,
    reading="The hypotheses of Lemma 8 are enough, with any step size.",
    edges=[SLOW, {"M": hard_mdp("93/100", 4, "1/6"), "eta": Fraction(204)}],
    foil=Foil("γ^0.61 for γ^(1/2)", power=R("0.61")),
    **ITERATED,
)


@theorem(
    "pg.remark5.flow",
    title="Until a state crosses, the later ones stay below their thresholds, under (28)",
    lead="This is the repaired range of $s'$.",
    foil=Foil("s′ = s too, as printed", as_printed=True),
    **ON_THE_FLOW,
)
def remark5_flow(as_printed: bool = False) -> Stating:
    yield EQ28
    yield from held_back(s <= k if as_printed else s < k)


@proof(remark5_repaired)
def _(p: Derivation) -> None:
    p.know(crossings.crossing["T"])
    waiting = [between(2, s, H), s < k, k <= H, 0 <= t, t < T(s)]
    with p.strong_induction(
        forall([k, s, t], waiting, V(t, k) < gamma ** R(1, 2) * tau(k))
    ) as held:
        before = p.have(
            V(t, k - 1) < tau(k - 1),
            held.hypothesis(k=k - 1),
            ladder(s=k - 1),
            crossings.crossing["T"],
        )
        p.qed(before, p.use(lemma8_v, positive)(s=k))
    with p.show("(54)"):
        p.qed(held, ladder(s=k))


@proof(remark5_flow)
def _(p: Derivation) -> None:
    p.know(within_28, crossings.crossing["T"])
    p.qed(remark5_repaired)
