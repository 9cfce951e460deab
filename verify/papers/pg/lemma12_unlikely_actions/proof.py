"""The proof of Lemma 12 (B.2.1, B.2.6): an action that looks worse never gets ahead."""

from typing import Any

from verify.arithmetic import R
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof
from verify.papers.pg.lemma12_unlikely_actions import steps
from verify.papers.pg.lemma12_unlikely_actions.statement import lemma12
from verify.papers.pg.lemma13_action_order.proof import stays_behind
from verify.papers.pg.model.axioms import bellman, policy
from verify.papers.pg.model.constants import UNIT, ladder, signs, thresholds, within_28
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import adjoint_value, averaged, ceilings
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.iterates import nonnegative, uniform
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import H, gamma, r, tau
from verify.papers.pg.model.settings import POLICY, RUN
from verify.papers.pg.model.states import ACTIONS, a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, Q, V, pi, t
from verify.papers.pg.model.times import T
from verify.papers.pg.remark5_later_states import k


@lemma(POLICY)
def gate_below() -> Stating:
    """What a state that has not passed its threshold offers to the states above it."""
    yield from (EQ28, assume(between(1, s, H), V(ANY, s) <= tau(s)))
    yield V(ANY, bar(s)) <= gamma * tau(s)
    yield implies(between(2, s, H - 1), Q(ANY, s + 1, a1) <= gamma**2 * tau(s))


@proof(gate_below)
def _(p: Derivation) -> None:
    p.know(policy["signs"])
    gate = p.have(V(ANY, bar(s)) <= gamma * tau(s), adjoint_value)
    p.qed(gate, bellman["primary"](s=s + 1))


@proof(steps.eq71)
def _(p: Derivation) -> None:
    p.know(within_28)
    p.have("(71)", bellman["adjoint"])
    later = forall(k, between(s, k, H), s >= 2, V(ANY, k) <= tau(k))
    with p.induction(later) as held, p.show(V(ANY, k + 1) <= tau(k + 1)):
        lower = p.calculus(gamma**2 * tau(k) <= tau(k + 1), UNIT)
        walk = p.have(Q(ANY, k + 1, a1) <= tau(k + 1), held.hypothesis, gate_below(s=k), lower)
        stop = [ceilings["actions"](s=k + 1), ladder(s=k + 1)]
        safe = p.have([Q(ANY, k + 1, action) <= tau(k + 1) for action in (a0, a2)], stop)
        p.qed(walk, safe, averaged["below"](s=k + 1, top=tau(k + 1)))
    with p.show("(72)"):
        p.qed(held, gate_below(s=k), bellman["adjoint"](s=k))


@proof(steps.eq73)
def _(p: Derivation) -> None:
    p.know(signs)
    ahead = bellman["primary"](s=s + 1)
    stop = p.have("(73a)", ahead, thresholds["range"](s=s - 1))
    gamble = p.have("(73c)", ahead, p["V ≥ 0"](k=s - 1))
    reward = gamma ** R(1, 2) * r(s + 1)
    same = p.calculus([gamma**2 * tau(s) == reward, reward <= r(s + 1)], UNIT)
    p.have("(74a)", stop, gamble, p.have("(73b)", gate_below, same), same)


@proof(steps.two_levels_up_repaired)
def _(p: Derivation) -> None:
    p.qed(gate_below(s=s + 1))


@proof(steps.eq74b)
def _(p: Derivation) -> None:
    p.know(signs)
    p.qed(p.have(V(ANY, bar(s)) <= gamma * tau(s), gate_below), bellman["primary"](s=s + 2))


def cautious(when: Any, level: Formula) -> list[Any]:
    """The orderings (76), which keep paths away from this level."""
    least = [pi(when, level + 1, a1) <= pi(when, level + 1, action) for action in (a0, a2)]
    return [
        pi(when, bar(level), a1) <= pi(when, bar(level), a0),
        implies(between(2, level, H - 1), least),
        implies(level <= H - 2, pi(when, level + 2, a2) <= pi(when, level + 2, a0)),
    ]


@lemma(RUN)
def stays_cautious() -> Stating:
    """(76), up to and including the crossing time."""
    yield from (EQ28, assume(between(1, s, H)))
    yield forall(t, between(0, t, T(s)), cautious(t, s))


@proof(stays_cautious)
def _(p: Derivation) -> None:
    p.know(UNDER_28, nonnegative)
    p.defined(crossing["T"])
    even = [uniform["two"](s=bar(s)), uniform["three"](s=[s + 1, s + 2])]
    with p.induction(forall(t, between(0, t, T(s)), cautious(t, s)), even) as kept:
        waits = p.have(V(t, s) < tau(s), crossing["T"])
        at_gate, one_up, two_up = cautious(t + 1, s)
        before = p.have(cautious(t, s), kept.hypothesis)
        gate = p.have(at_gate, before, waits, steps.eq71["(71)"], stays_behind(s=-s, a=a1, b=a0))
        with p.show(one_up) as walk:
            worst = p.use(steps.eq73["(74a)"], waits)
            p.qed(before, worst, stays_behind(s=s + 1, a=a1, b=[a0, a2]))
        gamble = p.have(two_up, before, waits, steps.eq74b, stays_behind(s=s + 2, a=a2, b=a0))
        p.qed(gate, walk, gamble)
    p.qed(kept)


@proof(lemma12)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    p.defined(crossing["T"])
    for label, row in ("(76a)", bar(s)), ("(76b)", s + 1), ("(76c)", s + 2):
        with p.show(label):
            p.qed(stays_cautious, policy["sums"](s=row), policy["signs"](s=row, a=ACTIONS))
