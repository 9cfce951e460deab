"""Lemma 12: until V(s) reaches τ_s, the actions that look worse stay less likely."""

from verify.papers.pg.theory import *

from .instances.waiting import at_start, learnt, waiting
from .lemma08_q_functions import adjoint_value, ceilings
from .lemma10_nonnegative_values import nonnegative
from .lemma13_action_order import stays_behind

walks = pi(t, bar(s), a1)


@RUN_28.theorem(
    "pg.lemma12",
    title="Actions that look worse stay less likely",
    foil=stronger(
        "until s̄ is within 1/4 of its optimum",
        RUN,
        lambda: forall([s, t], between(2, s, H), 0 <= t, t < finish_bar(s), walks <= R(1, 2)),
    ),
    reading="The lemma opens with 2 ≤ s ≤ H and gives (76c) for 1 ≤ s ≤ H − 2. We include s = 1.",
    lapses=Lapse(
        "For s = 1, (76c) needs V(1̄) ≤ γτ₁, and the proof cites (72), which starts at s = 2.",
        "(71) holds for s = 1, and V(1̄) is an average of the two Q-values that it compares.",
        severity="slip",
    ),
    equations=("76a", "76b", "76c"),
)
def lemma12() -> Stating:
    waiting = [0 <= t, t < T(s)]
    seldom = [walks <= pi(t, bar(s), a0), walks <= R(1, 2)]
    yield "(76a)", forall([s, t], between(2, s, H), waiting, seldom)
    x0, x1, x2 = (pi(t, s + 1, action) for action in (a0, a1, a2))
    least = [x1 <= x0, x1 <= x2, x1 <= R(1, 3)]
    yield "(76b)", forall([s, t], between(2, s, H - 1), waiting, least)
    x0, x2 = (pi(t, s + 2, action) for action in (a0, a2))
    yield "(76c)", forall([s, t], between(1, s, H - 2), waiting, [x2 <= x0, x2 <= R(1, 2)])
    p = yield proof
    for label, row in ("(76a)", bar(s)), ("(76b)", s + 1), ("(76c)", s + 2):
        p.have(label, stays_cautious, policy["sums"](s=row), policy["signs"](s=row, a=ACTIONS))


WAITS = assume({"V(s) < τ_s": V(ANY, s) < tau(s)})
NOT_NEGATIVE = assume({"V ≥ 0": forall(k, between(1, k, H), V(ANY, bar(k)) >= 0)})
_ANY_VALUE = Foil("whatever V(s) is", without=["V(s) < τ_s"])
STEP = POLICY_28.narrowed(step_of="pg.lemma12", foil=_ANY_VALUE, cost=4)


@STEP.theorem(
    "pg.eq71",
    title="At a waiting adjoint state a₁ looks worse",
    given=waiting(1),
    edges=[learnt(2)],
    equations=("72",),
)
def eq71() -> Stating:
    yield from (assume(between(1, s, H)), WAITS)
    yield "(71)", Q(ANY, bar(s), a1) < Q(ANY, bar(s), a0)
    best = maximum(Q(ANY, bar(k), a0), Q(ANY, bar(k), a1))
    below = [V(ANY, bar(k)) <= best, best <= gamma * tau(k)]
    yield "(72)", forall(k, between(s, k, H), s >= 2, below)
    p = yield proof
    p.have("(71)", bellman["adjoint"])
    later = forall(k, between(s, k, H), s >= 2, V(ANY, k) <= tau(k))
    with p.induction(later) as held:
        lower = p.calculus(gamma**2 * tau(k) <= tau(k + 1), UNIT)
        actions = gate_below(s=k), ceilings["actions"](s=k + 1), ladder(s=k + 1)
        p.qed(held.hypothesis, lower, actions, averaged["below"](s=k + 1, top=tau(k + 1)))
    p.have("(72)", held, gate_below(s=k), bellman["adjoint"](s=k))


@STEP.theorem(
    "pg.eq73",
    title="One level up, a₁ looks worst",
    given=waiting(2, -1),
    edges=[learnt(2)],
    equations=("73a", "73b", "73c", "74a", "75a"),
)
def eq73() -> Stating:
    yield from (assume(between(2, s, H - 1)), WAITS, NOT_NEGATIVE)
    Q0, Q1, Q2 = (Q(ANY, s + 1, action) for action in ACTIONS)
    yield "(73a)", Q0 >= r(s + 1)
    yield "(73b)", Q1 <= gamma ** R(1, 2) * r(s + 1)
    yield "(73c)", Q2 >= r(s + 1)
    yield "(74a)", Q1 <= minimum(Q0, Q2)
    p = yield proof
    reward, ahead = gamma ** R(1, 2) * r(s + 1), bellman["primary"](s=s + 1)
    same = p.calculus([gamma**2 * tau(s) == reward, reward <= r(s + 1)], UNIT)
    stop, gamble = p.have("(73a)", ahead), p.have("(73c)", ahead, p["V ≥ 0"](k=s - 1))
    p.have("(74a)", stop, gamble, p.have("(73b)", gate_below, same), same)


_NEXT_WAITS = assume({"V(s+1) < τ_{s+1}": V(ANY, s + 1) < tau(s + 1)})


@STEP.narrowed(assume(between(1, s, H - 2)), WAITS, _NEXT_WAITS, NOT_NEGATIVE).theorem(
    "pg.lemma12.step1",
    title="The value of a₁ two levels up",
    given=waiting(1, -2),
    foil=None,
    erratum=Erratum(
        at_start(1),
        "An equals sign stands for ≤: the adjoint state is worth less than its threshold.",
        "Nothing uses this line.",
        cause=EQUALS_SIGN,
    ),
)
def two_levels_up() -> Stating:
    yield Q(ANY, s + 2, a1) == gamma**2 * tau(s + 1)


@two_levels_up.repairing(foil=Foil("γ³ for γ²", power=3), edges=[at_start(2, "deepest")])
def two_levels_up_repaired(power: int = 2) -> Stating:
    yield Q(ANY, s + 2, a1) <= gamma**power * tau(s + 1)
    p = yield proof
    p.qed(gate_below(s=s + 1))


@STEP.theorem(
    "pg.eq74b",
    title="Two levels up, a₂ looks no better than a₀",
    given=waiting(1, -2),
    edges=[learnt(1)],
    equations=("75b",),
)
def eq74b() -> Stating:
    yield from (assume(between(1, s, H - 2)), WAITS)
    yield Q(ANY, s + 2, a2) <= Q(ANY, s + 2, a0)
    p = yield proof
    p.qed(p.have(V(ANY, bar(s)) <= gamma * tau(s), gate_below), bellman["primary"](s=s + 2))


@POLICY_28.lemma
def gate_below() -> Stating:
    """What a state that has not passed its threshold offers to the states above it."""
    yield assume(between(1, s, H), V(ANY, s) <= tau(s))
    yield V(ANY, bar(s)) <= gamma * tau(s)
    yield implies(between(2, s, H - 1), Q(ANY, s + 1, a1) <= gamma**2 * tau(s))
    p = yield proof
    p.qed(adjoint_value, policy["signs"](s=bar(s), a=a1), bellman["primary"](s=s + 1))


def cautious(when: Any, level: Formula) -> list[Any]:
    """The orderings (76), which keep paths away from this level."""
    least = [pi(when, level + 1, a1) <= pi(when, level + 1, action) for action in (a0, a2)]
    return [
        pi(when, bar(level), a1) <= pi(when, bar(level), a0),
        implies(between(2, level, H - 1), least),
        implies(level <= H - 2, pi(when, level + 2, a2) <= pi(when, level + 2, a0)),
    ]


@RUN_28.lemma
def stays_cautious() -> Stating:
    """(76), up to and including the crossing time."""
    yield assume(between(1, s, H))
    yield forall(t, between(0, t, T(s)), cautious(t, s))
    p = yield proof
    p.know(nonnegative)
    with p.induction("", uniform["two"](s=bar(s)), uniform["three"](s=[s + 1, s + 2])) as kept:
        known = p.have(V(t, s) < tau(s), crossing["T"]), kept.hypothesis
        at_gate, one_up, two_up = cautious(t + 1, s)
        p.have(at_gate, known, eq71["(71)"], stays_behind(s=-s, a=a1, b=a0))
        p.have(one_up, known, eq73["(74a)"], stays_behind(s=s + 1, a=a1, b=[a0, a2]))
        p.have(two_up, known, eq74b, stays_behind(s=s + 2, a=a2, b=a0))
