"""Remark 5: until a state crosses its threshold, the later states stay below theirs."""

from verify.papers.pg.theory import *

from .instances.binds import just_before_crossing
from .instances.runs import SLOW
from .lemma08_q_functions import lemma8_v
from .regime import regimes


def held_back(later: Proposition, power: Real = R(1, 2)) -> Stating:
    """(54), for the states s′ that are ``later``."""
    bound = gamma**power * tau(k)
    below = forall(t, 0 <= t, t < T(s), [V(t, k) < bound, bound < tau(k)])
    yield "(54)", forall([s, k], between(2, s, H), later, k <= H, below)


@RUN.theorem(
    "pg.remark5",
    title="Until a state crosses, the later ones stay below their thresholds",
    bind=just_before_crossing,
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
    given=regimes(7, 40),
)
def remark5() -> Stating:
    yield EQ28
    yield from held_back(s <= k)


@ITERATED.theorem(
    "pg.remark5.repaired",
    title=remark5.title,
    reading="The hypotheses of Lemma 8 are enough, with any step size.",
    edges=[SLOW, {"M": hard_mdp("93/100", 4, "1/6"), "eta": Fraction(204)}],
    foil=Foil("γ^0.61 for γ^(1/2)", power=R("0.61")),
)
def remark5_repaired(power: Real = R(1, 2)) -> Stating:
    yield from held_back(s < k, power)
    p = yield proof
    p.know(crossing["T"])
    waiting, held = [2 <= s, s < k, k <= H, 0 <= t, t < T(s)], V(t, k) < sqrt(gamma) * tau(k)
    with p.strong_induction(forall([k, s, t], waiting, held)) as each:
        earlier = each.hypothesis(k=k - 1), ladder(s=k - 1), crossing["T"]
        p.qed(earlier, p.use(lemma8_v, positive)(s=k))
    p.have("(54)", each, ladder(s=k))


@RUN_28.theorem(
    "pg.remark5.flow",
    title="Until a state crosses, the later ones stay below their thresholds, under (28)",
    foil=stronger("s′ = s too, as printed", RUN, lambda: held_back(s <= k)),
)
def remark5_flow() -> Stating:
    """This is the repaired range of $s'$."""
    yield from held_back(s < k)
    p = yield proof
    p.know(crossing["T"])
    p.qed(remark5_repaired)
