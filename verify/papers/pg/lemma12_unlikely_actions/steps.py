"""Appendix B.2.1: which actions look worse while V(s) < τ_s."""

from verify.arithmetic import R, maximum, minimum
from verify.claims import Erratum, Foil
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall
from verify.papers.pg.causes import EQUALS_SIGN
from verify.papers.pg.instances.waiting_policies import OF_A_POLICY, at_start, learnt, waiting
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, gamma, r, tau
from verify.papers.pg.model.states import ACTIONS, a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, Q, V
from verify.papers.pg.remark5_later_states import k

WAITS = assume({"V(s) < τ_s": V(ANY, s) < tau(s)})
NOT_NEGATIVE = assume({"V ≥ 0": forall(k, between(1, k, H), V(ANY, bar(k)) >= 0)})

_STEP = {"step_of": "pg.lemma12", **OF_A_POLICY}
_ANY_VALUE = Foil("whatever V(s) is", without=["V(s) < τ_s"])


@theorem(
    "pg.eq71",
    title="At a waiting adjoint state a₁ looks worse",
    given=waiting(1),
    foil=_ANY_VALUE,
    edges=[learnt(2)],
    equations=("72",),
    **_STEP,
)
def eq71() -> Stating:
    yield from (EQ28, assume(between(1, s, H)), WAITS)
    yield "(71)", Q(ANY, bar(s), a1) < Q(ANY, bar(s), a0)
    best = maximum(Q(ANY, bar(k), a0), Q(ANY, bar(k), a1))
    below = [V(ANY, bar(k)) <= best, best <= gamma * tau(k)]
    yield "(72)", forall(k, between(s, k, H), s >= 2, below)


@theorem(
    "pg.eq73",
    title="One level up, a₁ looks worst",
    given=waiting(2, -1),
    foil=_ANY_VALUE,
    edges=[learnt(2)],
    equations=("73a", "73b", "73c", "74a", "75a"),
    **_STEP,
)
def eq73() -> Stating:
    yield from (EQ28, assume(between(2, s, H - 1)), WAITS, NOT_NEGATIVE)
    Q0, Q1, Q2 = (Q(ANY, s + 1, action) for action in ACTIONS)
    yield "(73a)", Q0 >= r(s + 1)
    yield "(73b)", Q1 <= gamma ** R(1, 2) * r(s + 1)
    yield "(73c)", Q2 >= r(s + 1)
    yield "(74a)", Q1 <= minimum(Q0, Q2)


_BOTH_WAIT = (
    EQ28,
    assume(between(1, s, H - 2)),
    WAITS,
    assume({"V(s+1) < τ_{s+1}": V(ANY, s + 1) < tau(s + 1)}),
    NOT_NEGATIVE,
)


@theorem(
    "pg.lemma12.step1",
    title="The value of a₁ two levels up",
    given=waiting(1, -2),
    erratum=Erratum(
        at_start(1),
        "An equals sign stands for ≤: the adjoint state is worth less than its threshold.",
        "Nothing uses this line.",
        cause=EQUALS_SIGN,
    ),
    **_STEP,
)
def two_levels_up() -> Stating:
    yield from _BOTH_WAIT
    yield Q(ANY, s + 2, a1) == gamma**2 * tau(s + 1)


def _at_most(power: int = 2) -> Stating:
    yield from _BOTH_WAIT
    yield Q(ANY, s + 2, a1) <= gamma**power * tau(s + 1)


two_levels_up_repaired = two_levels_up.repaired(
    _at_most, foil=Foil("γ³ for γ²", power=3), edges=[at_start(2, "deepest")]
)


@theorem(
    "pg.eq74b",
    title="Two levels up, a₂ looks no better than a₀",
    given=waiting(1, -2),
    foil=_ANY_VALUE,
    edges=[learnt(1)],
    equations=("75b",),
    **_STEP,
)
def eq74b() -> Stating:
    yield from (EQ28, assume(between(1, s, H - 2)), WAITS)
    yield Q(ANY, s + 2, a2) <= Q(ANY, s + 2, a0)
