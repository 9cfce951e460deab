"""Induction by single steps, and the algebra of sums, derived from the kernel's rules.

Each is proved once, for unknown families, so that z3 never sees the formulas that it is used on.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import (
    all_of,
    between,
    family,
    implies,
    integer,
    real,
    total,
)
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import (
    Definition,
    Term,
    build,
    exact,
    free_in,
    fresh,
    opened,
    unfolded,
)
from verify.logic.printing.tex import tex

_P = family("P", "P(#1)", 1, "truth")
_low, _high = integer("low"), integer("high")


def _forall(x: Node, *clauses: Any) -> Proposition:
    """For every integer, whatever the variable's kind."""
    return build("forall", x, implies(*clauses))


def _follows(goal: Proposition, *facts: Sequent) -> Sequent:
    return rules.follows(goal, facts)[0]


@functools.cache
def _by_steps(t: Formula, step: int) -> Sequent:
    past = step * (t - _low) >= 0
    cases = all_of(
        _forall(t, ~past, _P(t)), _P(_low), _forall(t, implies(past, implies(_P(t), _P(t + step))))
    )
    outside, base, next_one = (rules.conjunct(rules.assume(cases), k) for k in range(3))
    goal, measure = _forall(t, _P(t)), step * (t - _low)
    earlier = rules.assume(rules.smaller_cases(goal, t, measure))
    previous = [rules.specialise(fact, t - step) for fact in (earlier, next_one)]
    case = _follows(_P(t), rules.specialise(outside, t), base, *previous)
    return rules.discharge(rules.induction(case, goal, t, measure), cases)


def induction_by_steps(goal: Proposition, start: Term, step: int) -> Sequent:
    """The goal holds if it does before the start, at the start, and after each step from there."""
    t, case = goal.args
    values: dict[Any, Any] = {_P: Definition("P", "", (t,), case), _low: start}
    return rules.instantiate(_by_steps(t, step), values)


def start_of(goal: Proposition, step: int) -> Term:
    """Where the range of the goal's variable begins, for an induction upward or downward."""
    t, case = goal.args if goal.op == "forall" else (None, goal)
    pending = [case.args[0]] if case.op == "implies" else []
    while pending:
        x = pending.pop(0)
        pending[:0] = x.args if x.op == "and" else [unfolded(x)] if x.op == "defined" else []
        if x.op in "<≤>≥" and (x.args[0] is t or x.args[1] is t):
            end = x.args[x.args[0] is t]
            if ((x.op in ">≥") == (x.args[0] is t)) == (step > 0):
                return end + step if x.op in "<>" else end
    raise InputError("an induction needs a goal such as forall(t, t >= 0, …), with its first case")


@functools.cache
def _linear(i: Formula, count: int, relation: str) -> tuple[Sequent, list[Any], list[Any]]:
    factors = [real(f"c{k}") for k in range(count)]
    summands = [family(f"f{k}", f"f_{k}(#1)", 1) for k in range(count)]
    n = integer("last")

    def combined(terms: list[Any]) -> Proposition:
        return build(relation, sum(c * x for c, x in zip(factors, terms)), 0)

    def sums(last: Term) -> list[Formula]:
        return [total(i, _low, last, f(i)) for f in summands]

    each = _forall(i, between(_low, i, _high), combined([f(i) for f in summands]))
    goal, measure = _forall(n, n <= _high, combined(sums(n))), n - _low + 1
    shorter = rules.specialise(rules.assume(rules.smaller_cases(goal, n, measure)), n - 1)
    last = rules.specialise(rules.assume(each), n)
    branches = []
    for k in range(2):  # with no condition on them, z3 eliminates the sums by their equations
        meanings = [rules.conjunct(rules.meaning(x), k) for x in sums(n)]
        condition = meanings[0].formula.args[0]
        equations = [rules.modus_ponens(rule, rules.assume(condition)) for rule in meanings]
        branch = _follows(goal.args[1], shorter, last, rules.assume(condition), *equations)
        branches.append(rules.discharge(branch, condition))
    case = _follows(goal.args[1], *branches)
    whole = rules.specialise(rules.induction(case, goal, n, measure), _high)
    return rules.discharge(_follows(combined(sums(_high)), whole), each), factors, summands


def termwise(goal: Proposition, i: Formula | None) -> Sequent:
    """If a linear relation holds between the terms of sums, it holds between the sums."""
    found = [(factor, x) for factor, x in _parts(goal) if has_sum(x)]
    found += [(1, share)] if (share := _shared_out(goal)) is not None else []
    first, _, low, high = found[0][1].args
    i = fresh(first if i is None else i, free_in([goal]))
    schema, factors, summands = _linear(i, len(found), "=" if goal.op == "=" else "≥")
    values: dict[Any, Any] = {_low: low, _high: high}
    for c, f, (factor, each) in zip(factors, summands, found):
        values |= {c: factor, f: Definition(f.name, "", each.args[:1], each.args[1])}
    return rules.instantiate(schema, values)


def summed(goal: Proposition, terms: Sequent) -> list[Sequent]:
    """The facts that give the goal, from what ``termwise`` gave."""
    share = _shared_out(goal)
    return [terms] if share is None else [terms, of_constant(share)]


def _shared_out(goal: Proposition) -> Formula | None:
    """What the goal adds to its sums, if anything, as a sum of equal terms over their range."""
    found = _parts(goal)
    i, _, low, high = next(x for _, x in found if has_sum(x)).args
    if not (rest := [Formula("*", factor, x) for factor, x in found if not has_sum(x)]):
        return None
    share = sum(rest[1:], rest[0]) / (high - low + 1)
    return Formula("sum", fresh(i, free_in([goal])), share, low, high)


def _parts(goal: Proposition) -> list[tuple[Any, Any]]:
    """The greater side less the other, as multiples of sums and of other terms."""
    if goal.op not in "=≤≥":
        raise InputError("sums are compared term by term with ==, <= or >=")
    if not any(map(has_sum, goal.args)):
        raise InputError(f"there is no sum in ${tex(goal)}$")
    sign = -1 if goal.op == "≤" else 1
    return [*_sums(goal.args[0], sign), *_sums(goal.args[1], -sign)]


def has_sum(x: Any) -> bool:
    if not isinstance(x, Node) or x.op == "sum":
        return isinstance(x, Node)
    if opened(x) is not x:
        return has_sum(opened(x))
    linear = x.args if x.op in ("+", "-", "*", "neg") else x.args[:1] if x.op == "/" else ()
    return any(map(has_sum, linear))


def _sums(x: Any, factor: Any) -> list[tuple[Any, Node]]:
    """``factor * x`` as multiples of sums. Of a product of two sums, the left is the multiple."""
    if not has_sum(x):
        return [(factor, x)] if isinstance(x, Node) or exact(x) else []
    if opened(x) is not x:
        return _sums(opened(x), factor)
    match x.form:
        case "+" | "-", a, b:
            return _sums(a, factor) + _sums(b, factor if x.op == "+" else -factor)
        case "neg", a:
            return _sums(a, -factor)
        case "/", a, b:
            return _sums(a, Formula("/", factor, b))
        case "*", a, b:
            outer, inner = (a, b) if has_sum(b) else (b, a)
            return _sums(inner, Formula("*", factor, outer))
    return [(factor, x)]


def by_terms(goal: Proposition, i: Formula, facts: Callable[[Node], Sequence[Sequent]]) -> Sequent:
    """A relation between sums, if z3 has that of their terms from the ``facts`` about it."""
    rule = termwise(goal, i)
    each = rule.formula.args[0]
    index, (inside, terms) = each.args[0], each.args[1].args
    case = rules.discharge(_follows(terms, rules.assume(inside), *facts(terms)), inside)
    return _follows(goal, rules.modus_ponens(rule, rules.generalise(case, each, index)))


_i, _j, _n, _c = integer("i"), integer("j"), integer("n"), real("c")
_h, _first, _last = family("h", "h(#1, #2)", 2), integer("first"), integer("last")


def _for_every_end(case: Proposition, step: Callable[[Sequent], Sequent]) -> Sequent:
    """The case at any upper end n, by induction: ``step`` has it from the case before, if any."""
    goal, measure = _forall(_n, case), _n - _low + 1
    shorter = rules.specialise(rules.assume(rules.smaller_cases(goal, _n, measure)), _n - 1)
    return rules.specialise(rules.induction(step(shorter), goal, _n, measure), _high)


@functools.cache
def _of_constant() -> Sequent:
    whole = total(_i, _low, _n, _c)
    case = implies(_n >= _low - 1, whole == (_n - _low + 1) * _c)
    return _for_every_end(case, lambda shorter: _follows(case, shorter, rules.meaning(whole)))


def of_constant(x: Node) -> Sequent:
    """What a sum of equal terms is."""
    return rules.instantiate(_of_constant(), dict(zip((_c, _low, _high), x.args[1:])))


@functools.cache
def _exchange() -> Sequent:
    def by_columns(n: Term) -> Formula:
        return total(_j, _first, _last, total(_i, _low, n, _h(_i, _j)))

    def step(shorter: Sequent) -> Sequent:
        branches, column = [], rules.meaning(by_columns(_n).args[1])
        for k, rest in enumerate([0, by_columns(_n - 1) + total(_j, _first, _last, _h(_n, _j))]):
            condition = column.formula.args[k].args[0]
            known = [rules.modus_ponens(rules.conjunct(column, k), rules.assume(condition))]
            found = by_terms(by_columns(_n) == rest, _j, lambda _, known=known: known)  # type: ignore[misc]
            branches.append(rules.discharge(found, condition))
        return _follows(case, shorter, rules.meaning(by_rows), *branches)

    by_rows = total(_i, _low, _n, total(_j, _first, _last, _h(_i, _j)))
    case = by_rows == by_columns(_n)
    return _for_every_end(case, step)


def exchange(x: Node) -> Sequent:
    """A sum of sums, whose inner range is the same throughout, in the other order."""
    i, inner, low, high = x.args
    j, body, first, last = inner.args
    values = {_h: Definition("h", "", (i, j), body), _low: low, _high: high}
    return rules.instantiate(_exchange(), values | {_first: first, _last: last})
