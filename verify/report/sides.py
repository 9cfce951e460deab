"""The two sides of a theorem's failed comparison, and the quantities in them, as formulas."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from verify.arithmetic import InputError, Real, Undecided, convert, precision
from verify.arithmetic.formula import Formula, Node, Relation
from verify.claims.proving.formula_test import FormulaTest, parts_of, valuation_of
from verify.claims.results import Case
from verify.claims.theorems import Theorem
from verify.logic.anchored import plain
from verify.logic.evaluation import Valuation
from verify.logic.printing.clashes import nodes
from verify.logic.printing.tex import tex
from verify.logic.truth import Check

_DIGITS = 60


@dataclass(frozen=True)
class Reading:
    """What a theorem's formula says of its counterexample. Each name is in TeX, between dollars."""

    sides: tuple[str, str] | None
    quantities: dict[str, str]
    """The value of each constant that the statement names."""


class _Traced(Valuation):
    """It remembers which relation each comparison came from, and the values of its sides."""

    made: list[tuple[Check, Relation, list[Any]]]

    def checks(self, x: Node, true: bool = True, place: str = "") -> Iterator[Check]:
        for check in super().checks(x, true, place):
            if isinstance(x, Relation) and check[0].truth is False:
                self.made.append((check, x, [self.value(side) for side in x.args]))
            yield check


def reading(claim: Theorem, instance: Mapping[str, Any], case: Case) -> Reading:
    """Evaluate the statement once more, on the instance of ``case``."""
    test, statement = claim.conclusions, claim.lemma.stated(claim.constants)
    sides, quantities = None, dict[str, str]()
    if not isinstance(test, FormulaTest):
        return Reading(sides, quantities)
    with precision(_DIGITS):
        given = valuation_of(statement, test.bind, convert({**instance, **claim.constants}, Real))
        valuation = _Traced(given.model, given.values)
        valuation.also_at, valuation.made = given.also_at, []
        for part in (x for label, x in parts_of(statement) if label == case.label):
            with contextlib.suppress(Undecided, InputError):
                false = next((c for c in valuation.checks(part) if c[0].truth is False), None)
                if false:
                    sides = next((_in_order(*x) for x in valuation.made if x[0] is false), None)
                    break
        written = [x for a in statement.assumptions if a.written_out for x in a.parts.values()]
        for x in nodes([*written, *statement.conclusions.values()]):
            if _is_quantity(x):
                with contextlib.suppress(Undecided, InputError):
                    quantities[f"${tex(x)}$"] = Real(plain(valuation.value(x))).text()
    return Reading(sides, quantities)


def _is_quantity(x: Node) -> bool:
    """Whether it is a constant, or a name for a formula that takes no argument."""
    is_name = x.op == "apply" or (x.op == "defined" and isinstance(x.args[0].body, Node))
    return type(x) is Formula and is_name and not x.args[1:]


def _in_order(check: Check, relation: Relation, values: list[Any]) -> tuple[str, str] | None:
    """Python turns a comparison round when an integer stands on its left. A number has no name."""
    left, right = (f"${tex(x)}$" if isinstance(x, Node) else "" for x in relation.args)
    own = [Real(plain(value)).text() for value in values]
    compared = [check[0].lhs.text(), check[0].rhs.text()]
    return (left, right) if own == compared else (right, left) if own[::-1] == compared else None
