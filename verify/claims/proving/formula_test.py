"""A statement in the language as a test: its formula, evaluated on one instance."""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

from verify import logic
from verify.arithmetic import InputError, Real, Undecided, convert, flat
from verify.arithmetic.formula import Node, Proposition, tracing
from verify.claims.bodies import Unreadable
from verify.claims.evaluation import GROWN, SHARED, Reached, Suspicion
from verify.claims.ledger.formulas import spelling
from verify.claims.parameters import call, parameters
from verify.claims.proving import endless
from verify.claims.python_slips import dropped
from verify.claims.record import Conclusions
from verify.claims.source import definition, is_library
from verify.logic.computing import Beyond, Outside, Undefined
from verify.logic.evaluation import Unfound, Valuation
from verify.logic.kernel.terms import proposition, sort
from verify.logic.printing.clauses import conjuncts
from verify.logic.printing.tex import tex
from verify.logic.quantifiers import is_sampled
from verify.logic.statements import Lemma, Statement, flattened, name_of

Bind = Callable[..., Mapping[Any, Any]]

ALSO_AT = "also_at"
"""In an instance: for the names of bound variables, one more point at which to test each."""
ROOM = 1000
"""The most terms of a sum or a bounded range, in an instance whose sizes nobody chose."""


class FormulaTest:
    """A part of a statement, as a function of an instance's symbols and the constants."""

    def __init__(self, lemma: Lemma, bind: Bind | None, hypothesis: str | None = None) -> None:
        self.lemma, self.bind, self.hypothesis = lemma, bind, hypothesis

    @cached_property
    def __signature__(self) -> inspect.Signature:
        lemma, bind = self.lemma, self.bind
        symbols = {*lemma.statement.variables, *(parameters(bind) if bind else ())}
        symbols |= {GROWN, SHARED, ALSO_AT}
        named = [inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY) for k in sorted(symbols)]
        named += [
            p.replace(kind=p.KEYWORD_ONLY) for k, p in lemma.constants.items() if k not in symbols
        ]
        return inspect.Signature(named)

    def __call__(self, **symbols: Any) -> Conclusions:
        _require_all_yielded(getattr(self.lemma.write, "func", self.lemma.write))
        test = self._conclusions if self.hypothesis is None else self._hypothesis
        return test(*self._shared(symbols), GROWN in symbols)

    def _shared(self, symbols: Mapping[str, Any]) -> tuple[Statement, Valuation]:
        shared, key = symbols.get(SHARED, {}), (self.lemma, self.bind)
        if key not in shared:
            statement = _stated(self.lemma, symbols)
            shared[key] = statement, valuation_of(statement, self.bind, symbols)
        return shared[key]

    def _hypothesis(self, statement: Statement, valuation: Valuation, grown: bool) -> Conclusions:
        """One that is undefined, or that the instance ends too soon to show, is not met."""
        # The wording of a hypothesis that has no name changes with its constants.
        place = list(self.lemma.statement.hypotheses).index(self.hypothesis or "")
        formula = list(statement.hypotheses.values())[place]
        try:
            with valuation.assuming():
                yield from (("", *check) for check in valuation.checks(formula))
        except Undefined:
            yield False
        except (Beyond, Unfound) as error:
            self._require_excusable(error, formula, grown)
            yield False

    def _conclusions(self, statement: Statement, valuation: Valuation, grown: bool) -> Conclusions:
        """A part that the instance ends too soon to show is not ``Reached``, and the rest go on."""
        for k, (label, part) in enumerate(parts_of(statement)):
            try:
                found = False
                for comparison, place in valuation.checks(part):
                    found = True
                    yield label, comparison, place
                # Only a proof can vouch for a witness that was tested on part of a range.
                if not self.lemma.is_argued and not all(map(endless.shown, valuation.hoped)):
                    raise Unfound(f"no witness of ${tex(part)}$ could be shown to be one")
                yield from [Reached(str(k), True)] * found
            except (Beyond, Unfound) as error:
                if isinstance(error, Unfound) and not self.lemma.is_argued:
                    raise
                self._require_excusable(error, part, grown)

    def _require_excusable(self, error: Undecided, formula: Proposition, grown: bool) -> None:
        """Whoever chose the instance must give each term that is named."""
        if isinstance(error, Outside) and not grown:
            mistake = Unreadable(f"in this instance {error}, which ${tex(formula)}$ needs")
            mistake.place = _line_of(self.lemma, formula)
            raise mistake from None
        if self.bind and not grown:
            raise error

    def clauses(self, constants: Mapping[str, Any]) -> dict[str, str]:
        """What must be evaluated: each part's name, as ``Reached`` gives it, and its wording."""
        parts = enumerate(parts_of(self.lemma.stated(constants)))
        return {str(k): f"{label} ${tex(part)}$".strip() for k, (label, part) in parts}

    def suspicion(self, hypotheses: Iterable[Any], symbols: Mapping[str, Any]) -> Suspicion | None:
        """What must yet be shown before a failure here counts, if anything must."""
        statement, valuation = self._shared(symbols)
        for test in hypotheses:
            if isinstance(test, FormulaTest) and test._shared(symbols)[1] is not valuation:
                list(test._hypothesis(_stated(test.lemma, symbols), valuation, True))
        if not valuation.assumed or not is_sampled(statement.formula):
            return None
        prefix = endless.Prefix(valuation, list(statement.variables.values()))
        early = valuation_of(statement, self.bind, {**symbols, **prefix.shortened()})
        return Suspicion(not self._fails(statement, early), prefix.goes_on)

    def _fails(self, statement: Statement, valuation: Valuation) -> bool:
        found = self._conclusions(statement, valuation, True)
        with contextlib.suppress(Undecided):
            return any(type(x) is tuple and x[1].truth is False for x in found)
        return False

    def fingerprint(self) -> str:
        return spelling(self.lemma.statement.formula)


def parts_of(statement: Statement) -> list[tuple[str, Proposition]]:
    """The conclusions under their labels, with each conjunction taken apart."""
    return [(label, part) for label, x in statement.conclusions.items() for part in conjuncts(x)]


def _stated(lemma: Lemma, symbols: Mapping[str, Any]) -> Statement:
    """Writing a statement out with other constants costs more than evaluating it."""
    own = {name: symbols[name] for name in lemma.constants if name in symbols}
    plain = all(type(x) in (int, bool) or (type(x) is Real and x.is_rational) for x in own.values())
    return _with_numbers(lemma, **own) if own and plain else lemma.stated(own)


@lru_cache(64, typed=True)
def _with_numbers(lemma: Lemma, /, **constants: Any) -> Statement:
    return lemma.stated(constants)


def _line_of(lemma: Lemma, formula: Proposition) -> tuple[str, int] | None:
    """Where the statement yields this part of a conclusion, or this hypothesis."""
    defaults = {k: p.default for k, p in lemma.constants.items() if p.default is not p.empty}
    with tracing():
        items = lemma.write(**convert(defaults, Real))
        for item in items if inspect.isgenerator(items) else ():
            if item is logic.proof:
                break
            said = getattr(item, "parts", {}).values() or flattened([item])
            found = [proposition(x) for x in said if not isinstance(x, str)]
            if any(x is formula for each in found for x in (each, *conjuncts(each))):
                return items.gi_code.co_filename, items.gi_frame.f_lineno
    return None


@cache
def _require_all_yielded(write: Any) -> None:
    """A hypothesis or a conclusion on a line with no ``yield`` would be left out in silence."""
    if not inspect.isfunction(write) or is_library(file := write.__code__.co_filename):
        return
    found, tree = dropped(write), definition(write)
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in vars(logic)["__all__"]:
                found = f"this {name}(…) is dropped; put `yield` before it", (file, node.lineno)
    if found:
        error = Unreadable(found[0])
        error.place = found[1]
        raise error


def valuation_of(statement: Statement, bind: Bind | None, symbols: Mapping[str, Any]) -> Valuation:
    model = dict(call(bind, symbols)) if bind else {}
    given = {x: symbols[name] for name, x in statement.variables.items() if name in symbols}
    free = [x for x in statement.variables.values() if isinstance(x, Node)]
    values = {x: given.pop(x) if x in given else model.pop(x) for x in free if x in given | model}
    for x, value in values.items():
        if sort(x) == "vector" and isinstance(value, tuple | list):
            values[x] = flat(value)  # a table is read row by row
        if sort(x) == "integer" and isinstance(value, Real) and value.is_rational:
            if value.fraction().denominator != 1:
                raise InputError(f"{name_of(x)} is an integer, and the instance gives it {value}")
            values[x] = value.fraction().numerator
    valuation = Valuation(given | model, values)
    valuation.also_at = symbols.get(ALSO_AT, {})
    valuation.room = ROOM if GROWN in symbols else valuation.room
    return valuation
