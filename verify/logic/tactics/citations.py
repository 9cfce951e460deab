"""What a citation gives: a lemma at some values, the definition of a term, and their pieces."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import all_of, as_definition, implies, integer, reached
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import (
    Family,
    build,
    free,
    fresh,
    parts,
    remembered,
    sort,
    space_of,
    unfolded,
)
from verify.logic.printing.tex import tex
from verify.logic.statements import Citation, Statement, name_of
from verify.logic.structures import with_parts
from verify.logic.tactics.matching import fits, is_opaque

_MEANINGFUL = ("defined", "some", "first", "sum", "greatest", "supremum", "recursion")

# Line after line takes the same facts apart in the same way.
_reused = functools.lru_cache(20_000, typed=True)
_specialise, _restate, _discharge = map(_reused, (rules.specialise, rules.restate, rules.discharge))


def instances(
    cite: Citation, statement: Statement, theorem: Sequent, names: Mapping[str, Any], by_name: bool
) -> Iterator[Sequent]:
    """A lemma with its free variables at the values given, or at namesakes, or else quantified."""
    require_names(cite, statement.formula, statement.variables)
    if cite.clause is not None:
        if cite.clause not in (labels := list(statement.conclusions)):
            raise InputError(f"no conclusion is {cite.clause!r}; there are {labels}")
        whole = rules.modus_ponens(theorem, rules.assume(hypotheses := theorem.formula.args[0]))
        theorem = rules.discharge(rules.conjunct(whole, labels.index(cite.clause)), hypotheses)
    options, left, values = {}, [], with_parts(cite.values, statement.variables)
    for name, x in statement.variables.items():
        namesake = names.get(name)
        if name in values:
            given = listed(values[name])
            options[x] = [as_definition(x, v) if isinstance(x, Family) else v for v in given]
        elif isinstance(x, Family):
            if isinstance(namesake, Family) and namesake is not x:
                options[x] = [as_definition(x, namesake)]
        elif by_name and takes(x, namesake):
            options[x] = [namesake]
        elif x in free(theorem.formula):
            left.append(x)
    for chosen in itertools.product(*options.values()):
        yield rules.instantiate(for_all_values(theorem, left), dict(zip(options, chosen)))


def for_all_values(theorem: Sequent, variables: Sequence[Node]) -> Sequent:
    for x in reversed(variables):
        theorem = rules.generalise(theorem, build("forall", x, theorem.formula), x)
    return theorem


def takes(x: Node, namesake: Any) -> bool:
    return namesake is not None and not isinstance(namesake, Family) and fits(namesake, x)


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]


def require_names(cite: Citation, formula: Proposition, variables: Mapping[str, Any]) -> None:
    if strangers := cite.values.keys() - variables.keys():
        known = {*variables, *quantified_names(formula)}
        if strangers - known:
            raise InputError(f"the cited fact has the variables {sorted(known)}, not {strangers}")


@remembered
def quantified_names(x: Any) -> dict[str, None]:
    own = [name_of(x.args[0]).rstrip("′")] if getattr(x, "op", "") == "forall" else []
    body = [unfolded(x)] if isinstance(x, Proposition) and x.op == "defined" else []
    return dict.fromkeys(itertools.chain(own, *map(quantified_names, [*body, *parts(x)])))


@_reused
def conjuncts(theorem: Sequent) -> list[Sequent]:
    return [rules.conjunct(theorem, k) for k in range(len(theorem.formula.args))]


def with_conjuncts(theorem: Sequent) -> dict[Proposition, Sequent]:
    """The theorem and its conjuncts, to any depth, each under its formula."""
    found = {theorem.formula: theorem}
    for part in conjuncts(theorem) if theorem.formula.op == "and" else ():
        found |= with_conjuncts(part)
    return found


def pieces(
    theorem: Sequent,
    known: Callable[[Proposition], Sequent | None],
    pick: Callable[[Node], Iterable[Any]] | None = None,
) -> Iterator[Sequent]:
    """The parts of a theorem, each under those of its conditions that are not ``known``.

    A "for all" is taken at the values that ``pick`` gives. With no ``pick``, it stays.
    """
    x, left, beneath = theorem.formula, None, list[Any]()
    if x.op == "and":
        beneath = conjuncts(theorem)
    elif x.op == "forall" and pick:
        beneath = [_specialise(theorem, value) for value in pick(x)]
    elif x.op == "implies":
        *beneath, left = _supposing(theorem, *map(known, _conditions(x)))
    elif x.op == "defined" and not is_opaque(x):
        beneath = [_restate(theorem, unfolded(x))]
    else:
        yield theorem
        beneath = [_by_entries(theorem)] if is_vector_equation(x) else []
    for part in beneath:
        for piece in pieces(part, known, pick):
            yield piece if left is None else _discharge(piece, left)


def _conditions(x: Node) -> Sequence[Proposition]:
    return x.args[0].args if x.args[0].op == "and" else x.args[:1]


@_reused
def _supposing(rule: Sequent, *granted: Sequent | None) -> tuple[Sequent, Any]:
    """The consequence of an implication, and those of its conditions that had to be assumed."""
    conditions = _conditions(rule.formula)
    left = [c for c, theorem in zip(conditions, granted) if not theorem]
    assumed = with_conjuncts(rules.assume(all_of(*left)))
    met = [theorem or assumed[c] for c, theorem in zip(conditions, granted)]
    case = rules.conjoin(met) if rule.formula.args[0].op == "and" else met[0]
    return rules.modus_ponens(rule, case), all_of(*left) if left else None


def is_vector_equation(x: Node) -> bool:
    return x.op == "=" and sort(x.args[0]) == "vector"


def meaning_of(term: Node) -> Sequent:
    """The definition of a term, and of its body if that has one."""
    if term.op == "entry":
        return rules.conjoin([*_at_entry(meaning_of(term.args[0]), term.args[1])])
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
        yield from (each for part in conjuncts(theorem) for each in _at_entry(part, i))
    elif x.op == "implies":
        inner = rules.modus_ponens(theorem, rules.assume(x.args[0]))
        yield from (rules.discharge(each, x.args[0]) for each in _at_entry(inner, i))
    elif is_vector_equation(x):
        yield rules.specialise(_by_entries(theorem), i)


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
    return rules.follows(goal, [exists, rules.meaning(witness), least, comes])


@_reused
def _by_entries(equation: Sequent) -> Sequent:
    """From the equation of two vectors, that of all their entries."""
    both_ways = _entrywise(equation.formula)
    return rules.follows(both_ways.formula.args[1], [both_ways, equation])


def from_entries(equation: Proposition) -> Sequent:
    """If all their entries are equal, two vectors are."""
    both_ways = _entrywise(equation)
    return rules.follows(implies(both_ways.formula.args[1], equation), [both_ways])


def _entrywise(equation: Proposition) -> Sequent:
    space = space_of(*equation.args)
    i = integer(*space.index.args[:2]) if space else integer("i")
    u, v = equation.args
    return rules.entrywise(u, v, fresh(i, free(equation)))
