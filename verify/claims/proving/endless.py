"""Whether the finite sequences of an instance can go on for ever, and still meet its conditions.

They cannot if z3 finds no next few terms. They can if z3 shows the conditions, at every index, of
a continuation: one that is written out, or one whose each term is chosen from those before it.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product
from typing import Any

from verify.arithmetic import InputError, Real, Undecided
from verify.arithmetic.formula import Formula, Node
from verify.logic.bounds import bounds, place, shifted
from verify.logic.evaluation import Trusted, Valuation
from verify.logic.grounding import Grounding
from verify.logic.kernel.definedness import defined
from verify.logic.kernel.language import TRUE, all_of, any_of, as_definition, cases, entries
from verify.logic.kernel.terms import (
    Family,
    build,
    free,
    free_in,
    parts,
    sort,
    substitute,
    unfolded,
    variable,
)
from verify.logic.quantifiers import ends
from verify.logic.statements import name_of

Table = dict[tuple[Any, ...], Any]
"""The terms of a family or a vector, by their indices."""

_AHEAD = 8
_CHOICES = 64
_MOST_TERMS = 100
_STEP = variable("#step", "", "integer")


def shown(trusted: Trusted) -> bool:
    """Whether z3 shows the whole of a quantifier that was sampled, whatever the sequences are."""
    with contextlib.suppress(InputError):
        return _follows([], _closed(trusted))
    return False


class Prefix:
    """The sequences of an instance, and what the valuation ``assumed`` of all their terms."""

    def __init__(self, valuation: Valuation, variables: Sequence[Any]) -> None:
        self.valuation = valuation
        spoken_of = free_in(x.formula for x in valuation.assumed)
        data = {**valuation.model, **valuation.values}
        self.data = {x: data[x] for x in variables if x in spoken_of and _is_table(data.get(x))}

    def shortened(self) -> dict[str, Any]:
        """The sequences without their last two terms."""
        return {
            name_of(x): dict(sorted(data.items())[:-2]) if isinstance(data, dict) else data[:-2]
            for x, data in self.data.items()
        }

    def goes_on(self) -> bool | None:
        """True or false only if that is shown."""
        with contextlib.suppress(InputError, Undecided):  # z3 takes only exact numbers
            tables = {x: dict(_terms(data)) for x, data in self.data.items() if data}
            if sum(map(len, tables.values())) > _MOST_TERMS:
                return None
            wanted = [_closed(x) for x in self.valuation.assumed]
            model = self.valuation.model.items()
            known = [x == v for x, v in model if isinstance(x, Formula) and x.op == "apply"]
            known += [_is(_term(x, at), v) for x in tables for at, v in tables[x].items()]
            indices = sorted({k for table in tables.values() for at in table for k in at})
            last = int(max(indices, default=0))
            points = [*indices, *range(last, last + _AHEAD)]
            if Grounding([*wanted, *known], _AHEAD, points).is_contradictory():
                return False
            if self._step_by_step(tables, wanted, known) or _written_out(tables, wanted, known):
                return True
        return None

    def _step_by_step(self, tables: Mapping[Any, Table], wanted: list[Any], known: Any) -> bool:
        """Induction on the steps, each of which adds one term to every sequence.

        A case of a condition is due at the step that adds the last term that it reads.
        """
        if not tables or not all(isinstance(x, Family) and x.gives == "real" for x in tables):
            return False
        new = {x: max(at[0] for at in table) + 1 for x, table in tables.items()}
        due = [self._due(x, new) for x in wanted]
        if any(x is None for x in due) or any(set(x.takes) != {"integer"} for x in tables):
            return False
        now = all_of(*due)
        choices = list(islice(product(*(_next_terms(x, new, now) for x in tables)), _CHOICES))
        named = set(_reads(now))
        facts = [x for x in known if x.args[0] in named or not place(x.args[0])]
        facts += [_STEP >= 0, substitute(now, {_STEP: _STEP - 1})]
        for kept in _INVARIANTS:
            last = [
                (x(_STEP + n - 1), tables[x][n - 1,]) for x, n in new.items() if len(x.takes) == 1
            ]
            before = all_of(*(kept(*each) for each in last))
            goal = all_of(now, defined(now), substitute(before, {_STEP: _STEP + 1}))
            if _follows([*facts, before], any_of(*(_chosen(goal, new, c) for c in choices))):
                return True
        return False

    def _due(self, x: Any, new: Mapping[Any, int]) -> Any:
        """The case of "for all t from …" that is due at a step, if all earlier cases hold."""
        if x.op != "forall" or sort(t := x.args[0]) != "integer" or not ends(x)[0]:
            return None
        at, leads = Valuation(self.valuation.model, {}), []
        for term in _reads(x.args[1]):
            head, (index, *_) = term.args[0], parts(term)
            found = shifted(index, (t,))
            if head not in new or free(offset := found[1] if found else index):
                return None
            if found:
                leads.append(at.value(offset) - new[head])
            elif at.value(offset) >= new[head]:
                return None
        first = -max(leads, default=0)
        start = min(first - 1, *(Real(at.value(low)).fraction() // 1 for low in ends(x)[0]))
        if (
            not all(at.holds(substitute(x.args[1], {t: k})) for k in range(start, first))
            or at.assumed
        ):
            return None
        case = substitute(x.args[1], {t: _STEP + first})
        # A sum inside may bind the same letter anew.
        return case if all(free(term.args[1]) <= {_STEP} for term in _reads(case)) else None


_INVARIANTS: list[Callable[[Any, Any], Any]] = [
    lambda term, last: TRUE,
    lambda term, last: (term * last > 0) & (abs(term) <= abs(last)) if last != 0 else term == 0,
    lambda term, last: term >= last,
    lambda term, last: term <= last,
]
"""What each further term may keep of the instance's last one. It is true of that one."""


def _next_terms(x: Family, new: Mapping[Any, int], due: Any) -> list[Callable[..., Any]]:
    """Choices for the next term, as functions of its other indices: the last term again, zero, and
    each bound that the conditions put on it."""
    found: list[Callable[..., Any]] = [partial(x, _STEP + new[x] - 1), lambda *_: 0]
    for bound in bounds([due]):
        head, indices = place(bound.term) or (None, ())
        if head is x and _lead(bound.term, new) == 0 and set(indices[1:]) == set(bound.over):
            edge = Formula("/", bound.value, bound.factor)
            if all((_lead(term, new) or 0) < 0 or not free(term.args[1]) for term in _reads(edge)):
                strict = {"<": [edge / 2, edge - 1], ">": [2 * edge, edge + 1]}
                options = strict.get(bound.relation, [edge])
                found[:0] = [partial(_at, each, indices[1:]) for each in options]
    return found


def _at(x: Any, variables: Sequence[Any], *values: Any) -> Any:
    return substitute(x, dict(zip(variables, values)))


def _lead(term: Any, new: Mapping[Any, int]) -> int | None:
    """How far a term lies past the one that the step adds."""
    found = shifted(term.args[1], (_STEP,))
    return Valuation({}, {}).value(found[1]) - new[term.args[0]] if found else None


def _chosen(goal: Any, new: Mapping[Any, int], choices: Sequence[Callable[..., Any]]) -> Any:
    def extended(x: Any, choice: Callable[..., Any], k: Any, *rest: Any) -> Any:
        return cases(k == _STEP + new[x], choice(*rest), x(k, *rest))

    pairs = zip(new, choices)
    return substitute(goal, {x: as_definition(x, partial(extended, x, c)) for x, c in pairs})


def _written_out(tables: Mapping[Any, Table], wanted: list[Any], known: list[Any]) -> bool:
    """Whether the conditions hold if each table goes on by one formula."""
    if any(isinstance(x, Family) and x.gives in ("vector", "truth") for x in tables):
        return False
    goal = all_of(*wanted, *map(defined, wanted))
    facts = [x for x in known if not place(x.args[0])]
    for rule in _CONTINUATIONS:
        with contextlib.suppress(InputError):  # the formula may not suit integers
            whole = {x: _whole(x, table, rule) for x, table in tables.items()}
            if _follows(facts, substitute(goal, whole)):
                return True
    return False


def _whole(x: Any, table: Table, rule: Callable[..., Any]) -> Any:
    """The family or the vector that has these terms, and goes on by the rule."""

    def term(*at: Any) -> Any:
        return _looked_up(table, at, rule(table, *at))

    if isinstance(x, Family):
        return as_definition(x, term)
    return entries(variable("#entry", "", "integer"), lambda i: term(i))


def _looked_up(table: Table, at: Sequence[Any], otherwise: Any) -> Any:
    for indices, value in table.items():
        otherwise = cases([build("=", *pair) for pair in zip(at, indices)], value, otherwise)
    return otherwise


def _constant(table: Table, *at: Any) -> Any:
    nearest = [Formula("max", min(k), Formula("min", i, max(k))) for i, k in zip(at, zip(*table))]
    return _looked_up(table, nearest, table[max(table)])


def _periodic(table: Table, k: Any, *rest: Any) -> Any:
    ago = k - max(table)[0]
    return _looked_up(table, [k - 2 * Formula("ceil", ago / 2), *rest], 0)


def _straight(table: Table, k: Any, *rest: Any) -> Any:
    (a, low), (b, high) = ((at[0], table[at]) for at in (min(table), max(table)))
    return high + (k - b) * (high - low) / ((b - a) or 1)


def _harmonic(table: Table, k: Any, *rest: Any) -> Any:
    return table[max(table)] / (1 + abs(k - max(table)[0]))


_CONTINUATIONS: Any = [_constant, lambda *_: 0, _periodic, _straight, _harmonic]


def _follows(facts: Sequence[Any], goal: Any) -> bool:
    return Grounding([*facts, ~goal], _AHEAD).is_contradictory()


def _closed(trusted: Trusted) -> Any:
    """The quantifier, with numbers in the place of its free numerical variables."""
    x, values = trusted
    numbers = {v: _exact(values[v]) for v in free(x) if v in values and sort(v) != "vector"}
    return substitute(x, numbers)


def _reads(x: Any) -> Iterator[Any]:
    """The terms of families in a formula, through its definitions."""
    if isinstance(x, Node):
        yield from [x] if x.op == "apply" and parts(x) else ()
        for part in [unfolded(x)] if x.op == "defined" else parts(x):
            yield from _reads(part)


def _is_table(data: Any) -> bool:
    return isinstance(data, tuple | list | dict)


def _terms(data: Any, *at: Any) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if not _is_table(data):
        yield at, _exact(data)
        return
    for k, each in data.items() if isinstance(data, dict) else enumerate(data):
        yield from _terms(each, *at, k)


def _exact(x: Any) -> Any:
    if isinstance(x, Real) and not x.is_rational:
        raise InputError(f"{x} is not exact")
    return x.fraction() if isinstance(x, Real) else x


def _term(x: Any, at: tuple[Any, ...]) -> Any:
    count = len(x.takes) if isinstance(x, Family) else 0
    found = x(*at[:count]) if isinstance(x, Family) else x
    return found(*at[count:]) if at[count:] else found


def _is(term: Any, value: Any) -> Any:
    is_number = sort(term) != "truth"
    return build("=", term, value) if is_number else build("and", term if value else ~term)
