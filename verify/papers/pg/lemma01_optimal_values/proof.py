"""The proof of Lemma 1 (A.3)."""

from typing import Any

from verify.arithmetic import R
from verify.arithmetic.formula import Formula, Proposition
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof
from verify.papers.pg.lemma01_optimal_values import steps
from verify.papers.pg.lemma01_optimal_values.statement import (
    lemma1,
    optimal_values,
    up_to_five,
)
from verify.papers.pg.model.axioms import optimality
from verify.papers.pg.model.constants import UNIT, ladder, shallow
from verify.papers.pg.model.facts import floors
from verify.papers.pg.model.hypotheses import HALF, HARD_MDP
from verify.papers.pg.model.parameters import H, gamma, p_, r, tau
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import Q_star, V_star

best = gamma ** (2 * s)
EXITS = [r(s) + gamma**2 * p_ * tau(s - 2), r(s) + p_ * gamma ** (2 * s - 2)]
"""What a₀ and a₂ are worth when the states below are optimal."""
POOR_EXITS = forall(s, between(3, s, H), [exit_ < best for exit_ in EXITS])


@lemma(POLICY)
def walking_is_best() -> Stating:
    yield from (HARD_MDP, HALF, assume({"the exits are poor": POOR_EXITS}))
    yield from optimal_values()


@proof(walking_is_best)
def _(p: Derivation) -> None:
    def solved(row: Formula, worth: Formula) -> list[Proposition]:
        return [V_star(row) == worth, Q_star(row, a1) == worth, Q_star(row, a0) < worth]

    own = [*solved(s, best), implies(s >= 3, Q_star(s, a2) < best)]
    gate = solved(bar(s), gamma ** (2 * s + 1))
    with p.strong_induction(forall(s, between(1, s, H), [own, gate])) as each:
        powers = p.calculus(
            [gamma * gamma ** (2 * s + j) == gamma ** (2 * s + j + 1) for j in (-3, -1, 0)], UNIT
        )
        below = [V_star(bar(s - j)) == gamma ** (2 * (s - j) + 1) for j in (1, 2)]
        earlier = p.have(implies(s >= 3, below), each.hypothesis(s=[s - 1, s - 2]))
        equations = [optimality[label] for label in ("primary", "buffer", "best")]
        state = p.have(own, earlier, powers, equations, p["the exits are poor"], name="(60)")
        adjoint = [optimality["adjoint"], optimality["best"](s=bar(s))]
        p.qed(state, p.have(gate, state, powers, ladder, adjoint))
    with p.show("the optimal action"):
        p.qed(each(s=[s, -s]))
    p.qed(each, optimality["absorbing"])


def _from_the_exits(p: Derivation, step: Any) -> None:
    p.know(p.have(gamma ** (2 * H) >= R(1, 2)))
    with p.show(POOR_EXITS) as poor:
        deeper = p.calculus(gamma ** (2 * H) <= best, UNIT, s <= H)
        p.qed(p.use(step, deeper, shallow), deeper)
    p.qed(p.use(walking_is_best, poor), p.have("Q ≥ −γ²", floors["Q"]))


@proof(lemma1)
def _(p: Derivation) -> None:
    _from_the_exits(p, steps.exits)


@proof(up_to_five)
def _(p: Derivation) -> None:
    _from_the_exits(p, steps.exits_up_to_five)
