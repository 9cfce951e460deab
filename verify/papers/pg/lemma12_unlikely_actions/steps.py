"""Appendix B.2.1: which actions look worse while V(s) < τ_s."""

from verify.arithmetic import Number, maximum, minimum, sqrt
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.mdp import HardMDP, Table
from verify.mdp.hard import a0, a1, a2, bar
from verify.papers.pg.causes import EQUALS_SIGN
from verify.papers.pg.instances.waiting_policies import (
    ON_POLICIES,
    WAITING,
    at_start,
    below,
    learnt,
    waiting,
)

_STEP = {"step_of": "pg.lemma12", "hypotheses": WAITING, "method": ON_POLICIES, "cost": 4}
_ANY_VALUE = Foil("whatever V(s) is", without=["V(s) < τ_s"])


@claim(
    "pg.eq71",
    title="At a waiting adjoint state a₁ looks worse",
    statement=r"""If $V(s) < \tau_s$, then $Q(\bar s,a_1) < Q(\bar s,a_0)$. If also $s \ge 2$, then
    $V(\bar{s'}) \le \max_a Q(\bar{s'},a) \le \gamma\tau_{s'}$ for $s \le s' \le H$.""",
    given=waiting(1),
    foil=_ANY_VALUE,
    edges=[learnt(2)],
    uses=("pg.lemma8.iii", "pg.remark5"),
    equations=("72",),
    **_STEP,
)
def eq71(M: HardMDP, pi: Table, s: int) -> Conclusions:
    e = M.evaluate(pi)
    yield "(71)", e.Q[bar(s)][a1] < e.Q[bar(s)][a0]
    for k in range(s, M.H + 1) if s >= 2 else ():
        best = maximum(e.Q[bar(k)])
        yield "(72)", [e.V[bar(k)] <= best, best <= e.Q[bar(k)][a0]], f"s′ = {k}"


@claim(
    "pg.eq73",
    title="One level up, a₁ looks worst",
    statement=r"""If $2 \le s \le H-1$, $V(s) < \tau_s$ and $V \ge 0$, then
    $Q(s+1,a_1) \le \gamma^{1/2} r_{s+1}$, while $Q(s+1,a_0)$ and $Q(s+1,a_2)$ are at least
    $r_{s+1}$. So $a_1$ has the least Q-value at $s+1$.""",
    given=waiting(2, -1),
    foil=_ANY_VALUE,
    edges=[learnt(2)],
    uses=("pg.eq71", "pg.lemma8.i", "pg.lemma10"),
    equations=("73a", "73b", "73c", "74a", "75a"),
    **_STEP,
)
def eq73(M: HardMDP, pi: Table, s: int) -> Conclusions:
    Q, r = M.evaluate(pi).Q[s + 1], M.r[s + 1]
    yield "(73a)", Q[a0] >= r
    yield "(73b)", Q[a1] <= sqrt(M.gamma) * r
    yield "(73c)", Q[a2] >= r
    yield "(74a)", Q[a1] <= minimum(Q[a0], Q[a2])


@claim(
    "pg.lemma12.step1",
    title="The value of a₁ two levels up",
    statement=r"""If $1 \le s \le H-2$, and $V(s) < \tau_s$ and $V(s+1) < \tau_{s+1}$, then
    $Q(s+2,a_1) = \gamma^2\tau_{s+1}$.""",
    given=waiting(1, -2),
    erratum=Erratum(
        at_start(1),
        "An equals sign stands for ≤: the adjoint state is worth less than its threshold.",
        "Nothing uses this line.",
        kind="slip",
        cause=EQUALS_SIGN,
    ),
    uses=("pg.eq71",),
    **_STEP | {"hypotheses": {**WAITING, "V(s+1) < τ_{s+1}": lambda M, pi, s: below(M, pi, s + 1)}},
)
def two_levels_up(M: HardMDP, pi: Table, s: int) -> Conclusions:
    yield M.evaluate(pi).Q[s + 2][a1] == M.gamma**2 * M.tau[s + 1]


def _at_most(M: HardMDP, pi: Table, s: int, power: Number = 2) -> Conclusions:
    yield M.evaluate(pi).Q[s + 2][a1] <= M.gamma**power * M.tau[s + 1]


two_levels_up_repaired = two_levels_up.repaired(
    statement=two_levels_up.text.replace("a_1) =", r"a_1) \le"),
    conclusions=_at_most,
    foil=Foil("γ³ for γ²", power=3),
    edges=[at_start(2, "deepest")],
)


@claim(
    "pg.eq74b",
    title="Two levels up, a₂ looks no better than a₀",
    statement=r"If $1 \le s \le H-2$ and $V(s) < \tau_s$, then $Q(s+2,a_2) \le Q(s+2,a_0)$.",
    given=waiting(1, -2),
    foil=_ANY_VALUE,
    edges=[learnt(1)],
    uses=("pg.eq71", "pg.lemma8.i"),
    equations=("75b",),
    **_STEP,
)
def eq74b(M: HardMDP, pi: Table, s: int) -> Conclusions:
    Q = M.evaluate(pi).Q[s + 2]
    yield Q[a2] <= Q[a0]
