"""Formulas with their quantifiers written out at a few points, so that z3 can answer for them.

What is written out says less than the formulas do. So if it has no model, they have none; and a
model of it is only a proposal.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.kernel import solver
from verify.logic.kernel.encoding import Encoding
from verify.logic.kernel.language import FALSE, all_of, any_of, cases, implies
from verify.logic.kernel.terms import (
    BINDERS,
    build,
    exact,
    parts,
    sort,
    substitute,
    unfolded,
    variable,
)
from verify.logic.quantifiers import ends, reads_a_sequence
from verify.logic.statements import name_of

_EFFORT = 300_000
_MOST_CASES = 300


class Grounding:
    """A range is written out at its first ``length`` integers, and at those of ``points``."""

    def __init__(self, formulas: Iterable[Any], length: int, points: Sequence[Any] = ()) -> None:
        self.length, self.points = length, points
        self.witnesses: dict[Node, str] = {}
        """The unknown that stands for each point that exists, and the name of its variable."""
        self.small: list[Proposition] = []
        """That the sums, and the ranges that read sequences, were written out in full."""
        self.facts: list[Proposition] = []
        self._cases, self._seen = 0, set[Node]()
        for x in formulas:
            self._cases = 0
            self.facts.append(self._weakened(x, True))

    def _weakened(self, x: Any, true: bool) -> Proposition:
        match x.form:
            case "defined", *_:
                return self._weakened(unfolded(x), true)
            case "not", a:
                return self._weakened(a, not true)
            case "and" | "or", *args:
                each = [self._weakened(a, true) for a in args]
                return all_of(*each) if (x.op == "and") == true else any_of(*each)
            case "implies", a, b:
                return self._weakened(any_of(~a, b), true)
            case "iff", a, b:
                return self._weakened(implies(a, b) & implies(b, a), true)
            case "forall" | "exists", t, body if (x.op == "forall") == true:
                return all_of(
                    *(self._weakened(substitute(body, {t: k}), true) for k in self._of(x))
                )
            case "forall" | "exists", t, body:
                point = variable(f"#{len(self.witnesses)}", "", sort(t))
                self.witnesses[point] = name_of(t)
                if reads_a_sequence(x) and sort(t) == "integer":
                    self.small += [point <= low + self.length - 2 for low in ends(x)[0][:1]]
                return self._weakened(substitute(body, {t: point}), true)
        self._describe(x)
        return x if true else ~x

    def _of(self, x: Node) -> Iterator[Any]:
        if sort(x.args[0]) not in ("integer", "real"):
            return
        lows, highs = ([e for e in side if sort(e) == "integer"] for side in ends(x))
        start = lows[0] if lows else highs[0] - self.length + 1 if highs else -1
        if lows and highs and reads_a_sequence(x):
            self.small.append(build("<", highs[0] - lows[0], self.length))
        named = [k for k in self.points if sort(k) in ("integer", sort(x.args[0]))]
        for point in dict.fromkeys([*named, *(_plus(start, k) for k in range(self.length))]):
            if self._cases < _MOST_CASES:
                self._cases += 1
                yield point

    def _describe(self, x: Any) -> None:
        """Add what z3 does not know of the short sums and the powers in a comparison."""
        if not isinstance(x, Node) or x in self._seen:
            return
        self._seen.add(x)
        match x.form:
            case "defined", definition, *_:
                self.facts += [build("=", x, unfolded(x))] if definition.opaque else []
                return self._describe(unfolded(x))
            case "sum", i, body, low, high:
                at = [_plus(low, k) for k in range(self.length)]
                whole = sum(cases(build("≤", k, high), substitute(body, {i: k}), 0) for k in at)
                self.small.append(short := build("≤", high, at[-1]))
                self.facts.append(implies(short, build("=", x, whole)))
                return self._describe(whole)
            case op, *_ if op in BINDERS:
                return None
            case "exp", _:
                self.facts.append(build(">", x, 0))
            case "**", base, _:
                self.facts.append(implies(build(">", base, 0), build(">", x, 0)))
        for part in parts(x):
            self._describe(part)
        return None

    def solve(self, *more: Proposition) -> tuple[str, dict[Node, Any]]:
        """z3's word, and for "sat" the values of the unknowns, with irrational ones rounded."""
        z3, encoding = solver.loaded(), Encoding([*self.facts, *more], FALSE)
        asked = z3.Tactic("smt", z3.Context()).solver()
        asked.set(rlimit=_EFFORT, ctrl_c=False)
        asked.from_string(encoding.script(integers=True, congruence=True))
        if (word := str(solver.checked(asked))) != "sat":
            return word, {}
        model = asked.model()
        values = (
            (x.name().removeprefix("i"), _exact(z3, model[x])) for x in model if not x.arity()
        )
        found = {name: value for name, value in values if value is not None}
        return word, {node: found[x] for x, node in encoding.unknowns.items() if x in found}

    def is_contradictory(self) -> bool:
        return solver.ask(self.facts, FALSE).script is not None


def _plus(x: Any, k: int) -> Any:
    return Formula("+", x, k) if isinstance(x, Node) else int(exact(x)) + k


def _exact(z3: Any, value: Any) -> Any:
    if z3.is_bool(value):
        return z3.is_true(value)
    if z3.is_int_value(value):
        return value.as_long()
    value = value.approx(30) if z3.is_algebraic_value(value) else value
    return value.as_fraction() if z3.is_rational_value(value) else None
