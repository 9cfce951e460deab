"""Floats that Python has rounded to a short decimal, as 1 + 1e-20 is rounded to 1.0.

The value alone does not show it. So the source that computed it is worked through a second time,
in exact arithmetic. None of the author's own code is run for that.
"""

import ast
import inspect
import linecache
import math
import operator
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from flint import arb, ctx, fmpq

from verify.arithmetic.powers import power

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_FUNCTIONS = ("exp", "expm1", "log", "log1p", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh")


class _Unknown(Exception):
    """The expression is no plain arithmetic on known numbers."""


@dataclass(frozen=True)
class Scope:
    """A file, the variables at some point in it, and the code that may have assigned them."""

    file: str
    variables: Mapping[str, Any]
    assigned: Mapping[str, ast.expr]

    def rounded(self, node: ast.AST) -> float | None:
        """The float that Python computes here, if that does not spell the exact value."""
        try:
            with ctx.workdps(60):
                value, true = self._both(node, 12)
                if not isinstance(value, float):
                    return None
                return None if true - _spelt(repr(float(value))) == 0 else value
        except (_Unknown, ArithmeticError, ValueError, TypeError):
            return None

    def _both(self, node: ast.AST, depth: int) -> tuple[Any, Any]:
        """What Python computes, and the exact value or an enclosure of it."""
        match node:
            case ast.Constant(value=float(value)):
                line = linecache.getline(self.file, node.lineno).encode()
                return value, _spelt(line[node.col_offset : node.end_col_offset].decode())
            case ast.Constant(value=int(value)):
                return value, fmpq(value)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                value, true = self._both(operand, depth)
                return -value, -true
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                (a, x), (b, y) = self._both(left, depth), self._both(right, depth)
                if isinstance(op, ast.Pow) and type(a) is type(b) is int and abs(b) > 10**4:
                    raise _Unknown
                python = _OPERATORS[type(op)]
                return python(a, b), (power if python is operator.pow else python)(x, y)
            case ast.Call(func=function, args=args, keywords=[]) if depth:
                return self._called(self._object(function), args, depth - 1)
        value = self._object(node)
        if isinstance(node, ast.Name) and node.id in self.assigned and depth:
            try:
                # The assignment counts only if it still gives the variable's value.
                again = self._both(self.assigned[node.id], depth - 1)
                if value is None or (type(value) is type(again[0]) and value == again[0]):
                    return again
            except _Unknown:
                pass
        if type(value) is _Pair:
            return value
        if type(value) is int or type(value) is Fraction:
            return value, fmpq(value.numerator, value.denominator)
        if isinstance(value, float):
            return value, _spelt(repr(float(value)))
        raise _Unknown

    def _called(self, function: Any, args: list[ast.expr], depth: int) -> tuple[Any, Any]:
        values = [_Pair(self._both(x, depth)) for x in args]
        name = getattr(function, "__name__", "")
        if isinstance(function, FunctionType):
            code = function.__code__
            match _function_at(code.co_filename, code.co_firstlineno):
                case ast.FunctionDef(body=[*_, ast.Return(value=ast.expr() as result)]) as tree:
                    given = dict(zip(code.co_varnames[: code.co_argcount], values))
                    local = dict.fromkeys(code.co_varnames) | given
                    inner = ChainMap(local, function.__globals__)
                    scope = Scope(code.co_filename, inner, assignments(tree))
                    if sum(isinstance(x, ast.Return) for x in ast.walk(tree)) == 1:
                        return scope._both(result, depth)
        elif len(values) == 1 and function is float:
            return float(values[0][0]), values[0][1]
        elif len(values) == 1 and name in _FUNCTIONS:
            value, true = values[0]
            exact = power(true, fmpq(1, 2)) if name == "sqrt" else getattr(arb(true), name)()
            return getattr(math, name)(value), exact
        raise _Unknown

    def _object(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name):
            return self.variables.get(node.id, float if node.id == "float" else None)
        if isinstance(node, ast.Attribute):
            module = self._object(node.value)
            return vars(module).get(node.attr) if isinstance(module, ModuleType) else None
        return None


class _Pair(tuple[Any, Any]):
    """An argument of a function: what Python computes, and the exact value."""

    __slots__ = ()


def _spelt(text: str) -> fmpq:
    if abs(int(text.lower().partition("e")[2] or 0)) > 10**4:
        raise _Unknown
    return fmpq(*Fraction(text).as_integer_ratio())


@lru_cache(256)
def _parsed(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def tree_of(file: str) -> ast.Module:
    """The syntax tree of a file, which is empty if the source is not to be had."""
    return _parsed("".join(linecache.getlines(file)))


def _function_at(file: str, line: int) -> ast.FunctionDef | None:
    functions = (x for x in tree_of(file).body if isinstance(x, ast.FunctionDef))
    return next((x for x in functions if x.lineno == line), None)


def own_nodes(tree: ast.AST) -> Iterator[ast.AST]:
    """What runs when a module or a function does: all but the bodies of its functions."""
    for _, field in ast.iter_fields(tree):
        for child in field if isinstance(field, list) else [field]:
            if isinstance(child, ast.FunctionDef | ast.Lambda):
                for head in child.args, *getattr(child, "decorator_list", ()):
                    yield from (head, *own_nodes(head))
            elif isinstance(child, ast.AST):
                yield from (child, *own_nodes(child))


def assignments(tree: ast.AST) -> dict[str, ast.expr]:
    """The expression of each variable that is assigned just once."""
    nodes = list(own_nodes(tree))
    stored = [x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)]
    return {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name) and stored.count(target.id) == 1
    }


def rounded_by_caller(value: Any) -> str:
    """The expression by which the author's call in progress has rounded to this float, if any."""
    frame: FrameType | None = inspect.currentframe()
    while frame and str(frame.f_globals.get("__name__")).startswith("verify."):
        frame = frame.f_back
    if not frame or not (call := _call_at(frame.f_code, frame.f_code.co_filename, frame.f_lasti)):
        return ""
    arguments, assigned = call
    scope = Scope(frame.f_code.co_filename, ChainMap(frame.f_locals, frame.f_globals), assigned)
    return next((ast.unparse(x) for x in arguments if scope.rounded(x) == value), "")


@lru_cache(4096)
def _call_at(
    code: CodeType, file: str, instruction: int
) -> tuple[list[ast.expr], dict[str, ast.expr]] | None:
    """The arguments of the call that an instruction makes, and the assignments around it."""
    first, last, _, end = list(code.co_positions())[instruction // 2]
    nodes = list(ast.walk(tree := tree_of(file)))
    for x in nodes:
        if isinstance(x, ast.Call) and (x.end_lineno, x.end_col_offset) == (last, end):
            assigned = assignments(tree)
            for function in (f for f in nodes if isinstance(f, ast.FunctionDef)):
                if function.lineno <= (first or 0) <= (function.end_lineno or 0):
                    assigned |= assignments(function)
            return [*x.args, *(keyword.value for keyword in x.keywords)], assigned
    return None
