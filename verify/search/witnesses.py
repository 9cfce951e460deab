"""A counterexample as a reader wants it: both sides named, and only what the claim used."""

import ast
import dataclasses
import inspect
import sys
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from verify.arithmetic import Comparison, Real, chain, equal, precision
from verify.arithmetic.rounding import tree_of
from verify.claims.evaluation import Checked, Outcome, judge
from verify.claims.instances import encode
from verify.claims.parameters import accepts, parameters
from verify.claims.record import Claim, Instance
from verify.claims.results import Case

_PACKAGE = Path(__file__).parents[1]
_MACHINERY = tuple(str(_PACKAGE / name) for name in ("arithmetic", "logic", "claims", "search"))


def finding(instance: Instance, line: Checked, names: tuple[str, str] = ("", "")) -> Case:
    """One comparison on one instance, as plain data."""
    comparison = line.comparison
    values = comparison.lhs.text(), comparison.rhs.text()
    sides = [{"name": name, "value": value} for name, value in zip(names, values)]
    text = str(comparison)
    return Case(encode(instance), line.label, line.place, text, comparison.relation, sides)


def constants(claim: Claim) -> dict[str, Any]:
    """The keyword constants of the body and the hypotheses that are numbers, with their values."""
    found = {
        name: parameter.default
        for function in (claim.conclusions, *claim.hypotheses.values())
        for name, parameter in inspect.signature(function).parameters.items()
    } | dict(claim.constants)
    return {k: x for k, x in found.items() if type(x) in (int, float, Fraction, Real)}


def witness(claim: Claim, instance: Instance, outcome: Outcome, *, brief: bool) -> Case:
    """The finding of a false outcome. A ``brief`` one does not look for unread parts."""
    order = parameters(claim.conclusions)
    instance = dict(sorted(instance.items(), key=lambda kv: (*order, kv[0]).index(kv[0])))
    functions = [claim.conclusions, *claim.hypotheses.values()]
    unused = [name for name in instance if not accepts(functions, name)]
    if not brief:
        unused += _unread(claim, {k: x for k, x in instance.items() if k not in unused}, outcome)
    with precision(outcome.digits):
        names = _names(claim, instance, outcome.digits)
        values = {k: str(Real(x)) for k, x in constants(claim).items() if k not in instance}
        return replace(finding(instance, outcome.lines[0], names), unused=unused, constants=values)


def _unread(claim: Claim, instance: Instance, outcome: Outcome) -> Iterator[str]:
    """The fields that can be taken away, or filled with nonsense, and the claim fails as it did."""

    def same_with(name: str, part: str, stand_in: Any) -> bool:
        try:
            changed = replace(instance[name], **{part: stand_in})
        except (TypeError, ValueError, AttributeError):
            return False
        again = judge(claim, {**instance, name: changed}, outcome.digits)
        return again.status == "false" and _same(again.lines[0], outcome.lines[0])

    for name, value in instance.items():
        for field in dataclasses.fields(value) if dataclasses.is_dataclass(value) else ():
            part = getattr(value, field.name)
            stand_ins: list[Any] = [_Unreadable()]
            if type(part) is tuple and all(type(x) is Fraction for x in part):
                stand_ins.append(tuple(-7 * x - k - 3 for k, x in enumerate(part)))
            if part is not field.default and any(same_with(name, field.name, x) for x in stand_ins):
                yield f"{name}.{field.name}"


class _Unreadable:
    def _refuse(self, *_: Any) -> Any:
        raise TypeError("this part of the instance was taken away")

    __bool__ = __eq__ = __hash__ = __str__ = _refuse


def _same(a: Checked, b: Checked) -> bool:
    return (a.label, a.place, str(a.comparison)) == (b.label, b.place, str(b.comparison))


def _names(claim: Claim, instance: Instance, digits: int) -> tuple[str, str]:
    """The source of the two sides of the comparison that fails, if a body wrote it out."""
    made: dict[int, tuple[Comparison, CodeType, int, str, int, int]] = {}

    def note(comparisons: Any, caller: FrameType | None, function: str) -> None:
        if caller and not caller.f_code.co_filename.startswith(_MACHINERY):
            for k, x in enumerate(comparisons):
                made[id(x)] = x, caller.f_code, caller.f_lasti, function, k, len(comparisons) + 1

    def watch(frame: FrameType, event: str, value: Any) -> None:
        if event == "call" and frame.f_code is Comparison.__init__.__code__:
            note([frame.f_locals["self"]], frame.f_back and frame.f_back.f_back, "")
        elif event == "return" and frame.f_code in (equal.__code__, chain.__code__):
            note(value if type(value) is list else [value], frame.f_back, frame.f_code.co_name)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        outcome = judge(claim, instance, digits)
    finally:
        sys.setprofile(previous if callable(previous) else None)
    if outcome.status != "false" or id(outcome.lines[0].comparison) not in made:
        return "", ""
    comparison, code, offset, function, k, count = made[id(outcome.lines[0].comparison)]
    span = next(islice(code.co_positions(), offset // 2, None))
    for node in ast.walk(tree_of(code.co_filename)):
        if not isinstance(node, ast.Compare | ast.Call):
            continue
        if (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) != span:
            continue
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            names = ast.unparse(node.left), ast.unparse(node.comparators[0])
            return _in_order(names, _RELATIONS.get(type(node.ops[0])), comparison)
        if terms := _arguments(node, function, count):
            names = terms[k], terms[k + 1]
            return names if function == "equal" else _in_order(names, "≤", comparison)
    return "", ""


def _arguments(node: ast.AST, function: str, count: int) -> list[str]:
    """The source of each of the ``count`` arguments. One ``*x`` gives ``x[0]``, ``x[1]``, …."""
    if not isinstance(node, ast.Call) or ast.unparse(node.func).rpartition(".")[2] != function:
        return []
    if node.keywords or sum(isinstance(x, ast.Starred) for x in node.args) > 1:
        return []
    spread = [ast.Constant(k) for k in range(count - len(node.args) + 1)]
    return [
        ast.unparse(term)
        for x in node.args
        for term in ([ast.Subscript(x.value, k) for k in spread] if type(x) is ast.Starred else [x])
    ]


_RELATIONS = {ast.Lt: "<", ast.LtE: "≤", ast.Gt: ">", ast.GtE: "≥", ast.Eq: "=", ast.NotEq: "≠"}


def _in_order(names: tuple[str, str], written: str | None, made: Comparison) -> tuple[str, str]:
    """Python turns ``1 <= x`` into ``x >= 1``. For ``==`` only a literal shows that it has."""
    turned = written != made.relation or (written in ("=", "≠") and names[0].lstrip("-").isdigit())
    return (names[1], names[0]) if turned else names
