"""The symbols of a finite tree of histories. Each of the draws t = 1, 2, … has one of K outcomes.

A history is an integer, whose digits in base K are its outcomes, with the first draw last. So the
histories of t draws are 0, …, Kᵗ − 1, and a random quantity is any formula of the history ω.
"""

from typing import Any

from verify.logic import *
from verify.logic.kernel.terms import free, fresh, substitute
from verify.logic.printing.clauses import Governing
from verify.logic.printing.tex import tex

__all__ = [
    "NODE",
    "E",
    "E_given",
    "K",
    "Pr",
    "chance",
    "draw",
    "extended",
    "histories",
    "indicator",
    "is_history",
    "is_outcome",
    "law",
    "next_mean",
    "omega",
    "past",
    "path_chance",
    "surely",
    "with_probability",
]

K = constant("K", r"|\mathcal{X}|", "integer")
"""How many outcomes a draw has."""
chance = family("chance", r"p_{#1}(#3 \mid #2)", 3, fixed=True)
"""``chance(t, h, k)``: that draw t has the outcome k, after the history h of the draws before."""
law = family("law", "p(#1)", 1, fixed=True)
"""The chance of an outcome, where the draws are independent."""

omega = integer("omega")
"""The history of which a random quantity or an event speaks."""
NODE = Kind("integer")("t", r"\tau"), Kind("integer")("h", "g")
"""The time and the history in a standing hypothesis. The laws repeat, so a test needs only some."""
h, i, j, k, n, t, T = map(integer, "hijkntT")
x, _values, _later = real("x"), vector("X"), vector("later")


@define(r"#1 \in \mathcal{X}", k)
def is_outcome(k: Formula) -> Proposition:
    """The outcomes of a draw are numbered from 0."""
    return between(0, k, K - 1)


@define(r"|\Omega_{#1}|", t, opaque=True)
def histories(t: Formula) -> Formula:
    """How many histories of t draws there are."""
    return recursion(j, n, n * K, 1, t)


@define(r"#2 \in \Omega_{#1}", t, h)
def is_history(t: Formula, h: Formula) -> Proposition:
    """A history of t draws."""
    return between(0, h, histories(t) - 1)


@define("#2_{1:#1}", t, h, opaque=True)
def past(t: Formula, h: Formula) -> Formula:
    """The first t draws of a history."""
    return h - histories(t) * floor(h / histories(t))


@define("#2_{#1}", t, h, opaque=True)
def draw(t: Formula, h: Formula) -> Formula:
    """The outcome of draw t in a history."""
    return Formula("floor", past(t, h) / histories(t - 1))


@define(r"#2[#1 \mapsto #3]", t, h, k, opaque=True)
def extended(t: Formula, h: Formula, k: Formula) -> Formula:
    """A history of t − 1 draws, followed by the outcome k."""
    return h + k * histories(t - 1)


@define(r"\mathbb{P}_{#1}(#2)", t, h, opaque=True)
def path_chance(t: Formula, h: Formula) -> Formula:
    """The probability of a history of t draws."""
    return recursion(j, x, x * chance(j + 1, past(j, h), draw(j + 1, h)), 1, t)


def next_mean(t: Formula | int, h: Formula | int, term: Any) -> Formula:
    """The mean of ``term(k)`` over the outcome k of draw t, after the history h."""
    return total(k, 0, K - 1, lambda k: chance(t, h, k) * term(k))


def event_of(values: Vector) -> Proposition | None:
    """The event of which these values are the indicator, if they are one."""
    match values.form:
        case "vector", h, Formula(form=("if", event, int(1), int(0))):
            return substitute(event, {h: omega}) if omega not in free(values) else None
    return None


def _shown(T: Formula | int, values: Vector, given: str = "") -> str:
    event = None if given else event_of(values)
    letter, inside = ("E", values(fresh(omega, free(values)))) if event is None else ("P", event)
    return rf"\mathbb{{{letter}}}_{{{tex(T, small=True)}}}\left[{tex(inside)}{given}\right]"


@define(_shown, T, _values)
def expectation(T: Formula, values: Vector) -> Formula:
    """The sum over the histories of T draws of each one's probability times its value."""
    return total(omega, 0, histories(T) - 1, lambda h: path_chance(T, h) * values(h))


def E(T: Formula | int, quantity: Any) -> Formula:
    """The expectation of a formula of ω, which is a history of T draws."""
    return expectation(T, entries(omega, quantity))


def indicator(*event: Any) -> Formula:
    """1 where all the clauses hold, and 0 elsewhere."""
    return cases(event, 1, 0)


def Pr(T: Formula | int, *event: Any) -> Formula:
    """The probability that all the clauses hold of ω, which is a history of T draws."""
    return E(T, indicator(*event))


def _shown_likely(T: Formula | int, level: Formula | int, values: Vector) -> str:
    return rf"{_shown(T, values)} \ge {tex(level)}"


def _odds(T: Formula | int, level: Formula | int, values: Vector) -> tuple[str, Proposition] | None:
    event = event_of(values)
    return None if event is None else (f"at least ${tex(level)}$ over ${tex(T)}$ draws", event)


@define(Governing(_shown_likely, "with probability", _odds), T, x, _values)
def likely(T: Formula, level: Formula, values: Vector) -> Proposition:
    """The event has at least this probability."""
    # A search learns nothing from 1 ≥ 1 − δ, so the chances of failure are compared.
    return 1 - expectation(T, values) <= 1 - level


def with_probability(T: Formula | int, level: Formula | int, *event: Any) -> Proposition:
    """That ``Pr(T, *event) >= level``."""
    return likely(T, level, entries(omega, indicator(*event)))


def surely(T: Formula | int, *clauses: Any) -> Proposition:
    """On every history ω of T draws where all but the last clause hold, the last does."""
    return forall(omega, is_history(T, omega), *clauses)


def _shown_given(T: Formula | int, t: Formula | int, values: Vector) -> str:
    return _shown(T, values, rf" \mid \mathcal{{F}}_{{{tex(t, small=True)}}}")


@define(_shown_given, T, t, _values, opaque=True)
def conditional(T: Formula, t: Formula, values: Vector) -> Vector:
    """Its entry h is the mean of the values at time T, after the history h of t draws."""
    earlier = entries(h, next_mean(T - j, h, lambda k: _later(extended(T - j, h, k))))
    return recursion(j, _later, earlier, values, T - t)


def E_given(
    T: Formula | int, t: Formula | int, quantity: Any, history: Formula | int = omega
) -> Formula:
    """The expectation of a formula of T draws, given the first t draws of the history."""
    return conditional(T, t, entries(omega, quantity))(past(t, history))


NOTATION: list[Any] = [is_outcome, histories, is_history, past, draw, extended, path_chance]
NOTATION += [expectation, likely, conditional]
