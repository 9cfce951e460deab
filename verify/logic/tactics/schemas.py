"""Induction by single steps, and the algebra of sums, derived from the kernel's rules.

Each is proved once, for unknown families, so that z3 never sees the formulas that it is used on.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.bounds import limits, multiples
from verify.logic.kernel import rules
from verify.logic.kernel.language import all_of, between, family, implies, integer, real, total
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import Definition, Term, build, free, fresh, opened
from verify.logic.printing.tex import tex

Attempt = Callable[[Proposition], Sequent | None]
_P, _h, _c = family("P", "P(#1)", 1, "truth"), family("h", "h(#1, #2)", 2), real("c")
_i, _j, _n, _low, _high, _first, _final = map(
    integer, ["i", "j", "last", "low", "high", "first", "final"]
)


def _forall(x: Node, *clauses: Any) -> Proposition:
    """For every integer, whatever the variable's kind."""
    return build("forall", x, implies(*clauses))


def _follows(goal: Proposition, *facts: Sequent) -> Sequent:
    return rules.follows(goal, facts)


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
    if goal.op == "forall" and goal.args[1].op == "implies":
        for end, upper, is_open in limits(goal.args[0], goal.args[1].args[0]):
            if upper == (step < 0):
                return end + step if is_open else end
    raise InputError("an induction needs a goal such as forall(t, t >= 0, …), with its first case")


def _for_every_end(
    case: Proposition, sums: Sequence[Node], more: Callable[..., list[Sequent]] = lambda *_: []
) -> Sequent:
    """A case about sums that end at n, for any end, by induction.

    The sums are all empty, or else each is a shorter one and a term. ``more`` is told which, and
    their equations, and gives what else z3 needs.
    """
    goal, measure = _forall(_n, case), _n - _low + 1
    shorter = rules.specialise(rules.assume(rules.smaller_cases(goal, _n, measure)), _n - 1)
    branches = []
    for filled in range(2):  # with no condition on them, z3 eliminates the sums by their equations
        meanings = [rules.conjunct(rules.meaning(x), filled) for x in sums]
        condition = rules.assume(meanings[0].formula.args[0])
        equations = [rules.modus_ponens(rule, condition) for rule in meanings]
        branch = _follows(case, shorter, *more(filled, equations), condition, *equations)
        branches.append(rules.discharge(branch, condition.formula))
    return rules.specialise(rules.induction(_follows(case, *branches), goal, _n, measure), _high)


@functools.cache
def _linear(i: Formula, count: int, relation: str) -> tuple[Sequent, list[Any], list[Any]]:
    factors = [real(f"c{k}") for k in range(count)]
    summands = [family(f"f{k}", f"f_{k}(#1)", 1) for k in range(count)]

    def combined(terms: Iterable[Any]) -> Proposition:
        return build(relation, sum(c * x for c, x in zip(factors, terms)), 0)

    each = _forall(i, between(_low, i, _high), combined(f(i) for f in summands))
    last = rules.specialise(rules.assume(each), _n)
    sums = [total(i, _low, _n, f(i)) for f in summands]
    whole = _for_every_end(implies(_n <= _high, combined(sums)), sums, lambda *_: [last])
    return rules.discharge(_follows(whole.formula.args[1], whole), each), factors, summands


def termwise(goal: Proposition, i: Formula | None = None) -> tuple[Sequent, list[Sequent]]:
    """If a linear relation holds between the terms of sums, it holds between the sums.

    What the goal adds to its sums is shared out among the terms. The list then says what it is.
    """
    if goal.op not in "=≤≥":
        raise InputError("sums are compared term by term with ==, <= or >=")
    sign = -1 if goal.op == "≤" else 1
    both = multiples(goal.args[0], _has_sum, sign) + multiples(goal.args[1], _has_sum, -sign)
    if not (found := [(factor, x) for factor, x in both if _has_sum(x)]):
        raise InputError(f"there is no sum in ${tex(goal)}$")
    first, _, low, high = found[0][1].args
    shares = []
    if rest := [Formula("*", factor, x) for factor, x in both if not _has_sum(x)]:
        share = sum(rest[1:], rest[0]) / (high - low + 1)
        found.append((1, Formula("sum", fresh(first, free(goal)), share, low, high)))
        shares.append(of_constant(found[-1][1]))
    i = fresh(first if i is None else i, free(goal))
    schema, factors, summands = _linear(i, len(found), "=" if goal.op == "=" else "≥")
    values: dict[Any, Any] = {_low: low, _high: high}
    for c, f, (factor, each) in zip(factors, summands, found):
        values |= {c: factor, f: Definition(f.name, "", each.args[:1], each.args[1])}
    return rules.instantiate(schema, values), shares


def _has_sum(x: Any) -> bool:
    if not isinstance(x, Node) or x.op == "sum":
        return isinstance(x, Node)
    if opened(x) is not x:
        return _has_sum(opened(x))
    linear = x.args if x.op in ("+", "-", "*", "neg") else x.args[:1] if x.op == "/" else ()
    return any(map(_has_sum, linear))


def attempted(goal: Proposition, attempt: Attempt) -> list[Sequent]:
    """A relation between sums, unless the ``attempt`` at that of their terms fails."""
    rule = termwise(goal)[0]
    return [rules.modus_ponens(rule, each)] if (each := attempt(rule.formula.args[0])) else []


def by_terms(goal: Proposition, i: Formula, facts: Callable[[Node], Sequence[Sequent]]) -> Sequent:
    """A relation between sums, if z3 has that of their terms from the ``facts`` about it."""
    rule = termwise(goal, i)[0]
    each = rule.formula.args[0]
    index, (inside, terms) = each.args[0], each.args[1].args
    case = rules.discharge(_follows(terms, rules.assume(inside), *facts(terms)), inside)
    return _follows(goal, rules.modus_ponens(rule, rules.generalise(case, each, index)))


@functools.cache
def _of_constant() -> Sequent:
    whole = total(_i, _low, _n, _c)
    return _for_every_end(implies(_n >= _low - 1, whole == (_n - _low + 1) * _c), [whole])


def of_constant(x: Node) -> Sequent:
    """What a sum of equal terms is."""
    return rules.instantiate(_of_constant(), dict(zip((_c, _low, _high), x.args[1:])))


@functools.cache
def _exchange() -> Sequent:
    def by_columns(n: Term) -> Formula:
        return total(_j, _first, _final, total(_i, _low, n, _h(_i, _j)))

    def last_row(filled: int, equations: list[Sequent]) -> list[Sequent]:
        rest = by_columns(_n - 1) + total(_j, _first, _final, _h(_n, _j)) if filled else 0
        return [by_terms(by_columns(_n) == rest, _j, lambda _: equations[1:])]

    by_rows = total(_i, _low, _n, total(_j, _first, _final, _h(_i, _j)))
    return _for_every_end(by_rows == by_columns(_n), [by_rows, by_columns(_n).args[1]], last_row)


def exchange(x: Node) -> Sequent:
    """A sum of sums, whose inner range is the same throughout, in the other order."""
    i, inner, low, high = x.args
    j, body, first, final = inner.args
    values = {_h: Definition("h", "", (i, j), body), _low: low, _high: high}
    return rules.instantiate(_exchange(), values | {_first: first, _final: final})
