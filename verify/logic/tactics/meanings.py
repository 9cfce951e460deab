"""What citing a term gives, and equations of whole vectors as equations of their entries."""

from collections.abc import Iterator, Sequence
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import implies, integer, reached
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import build, free, fresh, sort, space_of, unfolded
from verify.logic.printing.tex import tex

_MEANINGFUL = ("defined", "some", "first", "sum", "greatest", "supremum", "recursion")


def is_opaque(x: Node) -> bool:
    return x.op == "defined" and x.args[0].opaque


def is_vector_equation(x: Node) -> bool:
    return x.op == "=" and sort(x.args[0]) == "vector"


def meaning_of(term: Node) -> Sequent:
    """The definition of a term, and of its body if that has one."""
    if term.op == "entry":
        whole = meaning_of(term.args[0])
        return rules.conjoin(list(_at_entry(whole, term.args[1])))
    if (maximum := _maximum_of(term)) is not None:
        return rules.conjoin([rules.meaning(maximum), _attained(term, maximum)])
    if term.op not in _MEANINGFUL:
        raise InputError(f"${tex(term)}$ has no definition to cite")
    found, body = [rules.meaning(term)], unfolded(term)
    if isinstance(term, Proposition):
        found.append(rules.discharge(rules.restate(rules.assume(term), body), term))
    elif body is not term and (
        _maximum_of(body) is not None or getattr(body, "op", "") in _MEANINGFUL[1:]
    ):
        found.append(meaning_of(body))
    return rules.conjoin(found)


def _at_entry(theorem: Sequent, i: Any) -> Iterator[Sequent]:
    x = theorem.formula
    if x.op == "and":
        for k in range(len(x.args)):
            yield from _at_entry(rules.conjunct(theorem, k), i)
    elif x.op == "implies":
        inner = rules.modus_ponens(theorem, rules.assume(x.args[0]))
        yield from (rules.discharge(each, x.args[0]) for each in _at_entry(inner, i))
    elif is_vector_equation(x):
        yield rules.specialise(by_entries(theorem), i)


def _maximum_of(x: Any) -> Node | None:
    """The maximum of which ``x`` is the ``argmax``, if it is one."""
    match getattr(x, "form", ()):
        case "+", _, Node(form=("first", _, Node(form=("and", _, Node(form=("=", _, top)))))):
            return top if getattr(top, "op", "") == "greatest" else None
    return None


def at_peaks(maxima: Sequence[Node]) -> Iterator[Sequent]:
    """That each maximum is attained at some index, where the others bound their own terms."""
    for x in maxima:
        exists = rules.conjunct(rules.meaning(x), 1)
        peak = build("some", *exists.formula.args[1].args)
        yield from (exists, rules.meaning(peak))
        others = (rules.conjunct(rules.meaning(y), 0) for y in maxima if y is not x)
        yield from (rules.specialise(bound, peak) for bound in others)


def _attained(argmax: Node, maximum: Node) -> Sequent:
    """Unless the range is empty, the argmax lies in it and gives the maximum."""
    low, time = argmax.args
    exists = rules.conjunct(rules.meaning(maximum), 1)
    filled, some = exists.formula.args
    witness = build("some", *some.args)
    least = rules.specialise(rules.meaning(time), witness - low)
    comes = rules.exhibit(reached(time), witness - low)
    goal = implies(filled, [least.formula.args[1].args[1], time >= 0, reached(time)])
    return rules.follows(goal, [exists, rules.meaning(witness), least, comes])[0]


def by_entries(equation: Sequent) -> Sequent:
    """From the equation of two vectors, that of all their entries."""
    both_ways = _entrywise(equation.formula)
    return rules.follows(both_ways.formula.args[1], [both_ways, equation])[0]


def from_entries(equation: Proposition) -> Sequent:
    """If all their entries are equal, two vectors are."""
    both_ways = _entrywise(equation)
    return rules.follows(implies(both_ways.formula.args[1], equation), [both_ways])[0]


def _entrywise(equation: Proposition) -> Sequent:
    space = space_of(*equation.args)
    i = integer(*space.index.args[:2]) if space else integer("i")
    u, v = equation.args
    return rules.entrywise(u, v, fresh(i, free(equation)))
