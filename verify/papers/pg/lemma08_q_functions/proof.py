"""The proof of Lemma 8 (A.4)."""

from collections.abc import Callable
from typing import Any

from verify.arithmetic import R
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, between, forall, implies, proof, total
from verify.papers.pg.lemma01_optimal_values.proof import POOR_EXITS, walking_is_best
from verify.papers.pg.lemma08_q_functions import steps
from verify.papers.pg.lemma08_q_functions.statement import (
    lemma8_i,
    lemma8_ii,
    lemma8_iii,
    lemma8_iv,
    lemma8_v,
    lemma8_vi,
    lemma8_vii,
    sum_over_actions,
)
from verify.papers.pg.lemma08_q_functions.steps_policy import (
    advantages_average_to_zero,
    average_at_adjoint,
    bounds_by_optimum,
    eq62,
    eq64,
    eq67,
    lead_of_a0,
)
from verify.papers.pg.model.axioms import bellman, policy, update, value
from verify.papers.pg.model.constants import UNIT, high, ladder, shallow
from verify.papers.pg.model.facts import Q0, Q1, Q2, adjoint_value, ceilings
from verify.papers.pg.model.parameters import H, eta, gamma, p_, r, tau
from verify.papers.pg.model.states import a, a1, bar, over_actions, s
from verify.papers.pg.model.symbols import ANY, A, V, d, gradient, pi, t, theta


@proof(ceilings)
def _(p: Derivation) -> None:
    p.know(policy["signs"])
    ranks = [Q0 < high, Q1 <= gamma ** (2 * s), Q2 < high]
    below = [V(ANY, bar(s - 1)) <= gamma ** (2 * s - 1), V(ANY, bar(s - 2)) <= gamma ** (2 * s - 3)]
    with p.show(forall(s, between(3, s, H), below, ranks)) as actions:
        powers = p.calculus(
            [
                gamma * gamma ** (2 * s - 1) == gamma ** (2 * s),
                gamma * gamma ** (2 * s - 3) == gamma ** (2 * s - 2),
            ],
            UNIT,
        )
        leak = p.have(Q2 <= r(s) + p_ * gamma ** (2 * s - 2), bellman["primary"], powers)
        p.qed(leak, p.use(steps.strict_bounds), bellman["primary"], powers)
    with p.strong_induction("values") as values:
        ranked = p.have(implies(s >= 3, ranks), actions, values.hypothesis(s=[s - 1, s - 2]))
        own = p.have(
            V(ANY, s) <= gamma ** (2 * s), ranked, ladder, bellman["buffer"], value, policy["sums"]
        )
        power = p.calculus(gamma * gamma ** (2 * s) == gamma ** (2 * s + 1), UNIT)
        p.qed(own, power, ladder, bellman["adjoint"], value(s=bar(s)), policy["sums"](s=bar(s)))
    p.have("actions", actions, values(s=[s - 1, s - 2]))


@proof(eq62)
def _(p: Derivation) -> None:
    p.qed(bellman["primary"])


@proof(lemma8_i)
def _(p: Derivation) -> None:
    p.have("(47a)", eq62, steps.bounds_on_a0)
    p.have("(47b)", eq62)
    p.have("(47c)", eq62, ceilings["actions"])
    p.have("(63)", eq62, steps.bounds_on_a0)


@proof(bounds_by_optimum)
def _(p: Derivation) -> None:
    with p.show(POOR_EXITS) as poor:
        p.qed(p.use(steps.strict_bounds), ladder)
    p.qed(p.use(walking_is_best, poor))


@proof(eq64)
def _(p: Derivation) -> None:
    p.know(policy["signs"])
    p.qed(ceilings["actions"], value, policy["sums"])


@proof(lemma8_ii)
def _(p: Derivation) -> None:
    with p.show("(48)"):
        x = pi(ANY, s, a1)
        least = p.have(x * (gamma ** (2 * s) - high) >= tau(s) - high, eq64)
        share = (tau(s) - high) / (gamma ** (2 * s) - high)
        enough = p.have(share >= (1 - gamma) / 2, p.use(steps.eq65, ladder, shallow), name="(65)")
        p.qed(p.have(x >= share, least, ladder), enough)


@proof(average_at_adjoint)
def _(p: Derivation) -> None:
    p.qed(adjoint_value)


@proof(lemma8_iii)
def _(p: Derivation) -> None:
    p.have("(49)", bellman["adjoint"])
    p.have("(50)", average_at_adjoint)


@proof(lemma8_iv)
def _(p: Derivation) -> None:
    p.qed(bellman["buffer"](s=[1, 2]), value(s=[1, 2]))


@proof(eq67)
def _(p: Derivation) -> None:
    with p.show("(66)") as gate:
        p.qed(lemma8_iii["(50)"](s=s - 1))
    with p.show("(67)"):
        p.qed(gate, eq62, p.calculus(gamma**2 * tau(s - 1) == gamma ** R(4, 3) * tau(s), UNIT))


@proof(lemma8_v)
def _(p: Derivation) -> None:
    with p.show(forall(s, between(3, s, H), V(ANY, s - 1) < tau(s - 1), V(ANY, s) < high)):
        walk = p.have(Q1 < high, p.use(eq67), p.calculus(gamma**2 * tau(s - 1) < high, UNIT))
        p.qed(walk, ceilings["actions"], value, policy["sums"])


@proof(lead_of_a0)
def _(p: Derivation) -> None:
    p.qed(eq62)


@proof(lemma8_vi)
def _(p: Derivation) -> None:
    p.know(policy["signs"])
    p.have("a₀ leads a₂", lead_of_a0, lemma8_iii["(50)"](s=s - 2))
    with p.show("a₁ trails"):
        gate = bar(s - 1)
        low = V(ANY, gate) <= gamma * tau(s - 1)
        waits = p.have(low, bellman["adjoint"](s=s - 1), value(s=gate), policy["sums"](s=gate))
        walk = p.have(Q1 <= gamma**2 * tau(s - 1), waits, bellman["primary"])
        p.qed(walk, lemma8_i["(47a)"], lemma8_i["(63)"], p.use(steps.gap, ladder, shallow))


def _written_out(p: Derivation, term: Callable[[Any], Formula]) -> Any:
    """A sum over the actions of s, term by term."""
    whole = sum_over_actions(s, term(a))
    shorter = [total(a, 0, last, term(a)) for last in range(-1, 3)]
    return p.have(whole == over_actions(s, term), shorter)


@proof(advantages_average_to_zero)
def _(p: Derivation) -> None:
    with p.show(""):
        p.qed(_written_out(p, lambda a: pi(ANY, s, a) * A(ANY, s, a)), value, policy["sums"])


@proof(lemma8_vii)
def _(p: Derivation) -> None:
    with p.show("gradient") as balanced:
        average = sum_over_actions(s, pi(t, s, a) * A(t, s, a))
        scaled = sum_over_actions(s, gradient(t, s, a)) == d(t, s) / (1 - gamma) * average
        p.qed(p.termwise(scaled, gradient(t, s, a)), advantages_average_to_zero)
    with p.induction("iterates") as each:
        old, new = (sum_over_actions(s, theta(when, s, a)) for when in (t, t + 1))
        moved = p.termwise(new == old + eta * sum_over_actions(s, gradient(t, s, a)), update)
        p.qed(each.hypothesis, moved, balanced)
