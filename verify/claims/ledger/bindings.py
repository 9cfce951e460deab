"""The source by which an author made a value, for values that cannot be looked into.

A strategy is one. How it is built is the affair of Hypothesis and of our generators, and changes
with their releases. The expression that the author wrote for it does not.
"""

from __future__ import annotations

import ast
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from types import ModuleType
from typing import Any

from verify.claims.origin import Call
from verify.claims.source import is_library, parsed

_FIELDS = """statement title lead main citation step_of equations reading method erratum lapses uses
    proof figures corpus group paper cost effort edges foil constants hypotheses conclusions given
    bind setting over"""
"""Keywords that state a claim. Each says nothing of what another one gives."""

_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef


@dataclass(frozen=True, eq=False)
class Scope:
    """The top level of a module or, with ``calls``, the place of the first of them."""

    module: dict[str, Any]
    calls: tuple[Call, ...] = ()

    @property
    def key(self) -> tuple[int, ...]:
        return id(self.module), *map(id, self.calls)

    @property
    def variables(self) -> Mapping[str, Any]:
        return self.module | self.calls[0].variables if self.calls else self.module


@dataclass(frozen=True, eq=False)
class Written:
    """A piece of an author's source, and the scope in which it reads its variables."""

    node: ast.AST
    scope: Scope


def argument(calls: tuple[Call, ...], keyword: str, position: int | None = None) -> Written | None:
    """What the first of the calls passes for a parameter. Where its source does not show that, it
    is the whole call, less the keywords that state other things. None if there is no source."""
    if not calls or not (place := _place(calls[0])):
        return None
    node, scope = place[-1], Scope(calls[0].module, calls)
    if not isinstance(node, ast.Call):
        return Written(node, scope)
    if named := [k.value for k in node.keywords if k.arg == keyword]:
        return Written(named[0], scope)
    # A method's first parameter is not among the arguments.
    plain = isinstance(node.func, ast.Name) and not any(type(x) is ast.Starred for x in node.args)
    if plain and position is not None and position < len(node.args):
        return Written(node.args[position], scope)
    others = [k for k in node.keywords if k.arg not in _FIELDS.split()]
    return Written(ast.Call(node.func, node.args, others), scope)


def sources(name: str, scope: Scope) -> Iterator[Written | tuple[str, Scope] | str | None]:
    """All that gives a variable its value: source, a variable of another of the author's modules,
    or the name of something that a library exports."""
    for function in reversed(_place(scope.calls[0])[:-1] if scope.calls else ()):
        found = _bindings(function).get(name, [])
        yield from _resolved(found, name, scope)
        if is_parameter := name in _parameters(function):
            ordered = [x.arg for x in (*function.args.posonlyargs, *function.args.args)]
            position = ordered.index(name) if name in ordered else None
            yield argument(_callers(scope.calls, function), name, position)
            defaults = [x for x in (*function.args.defaults, *function.args.kw_defaults) if x]
            yield from (Written(x, Scope(scope.module)) for x in defaults)
        if found or is_parameter:
            return
    bindings = _bindings(_tree(scope.module))
    yield from _resolved(bindings.get(name) or bindings.get("*", []), name, scope)


def imported(function: ast.AST, scope: Scope) -> Iterator[tuple[str, ModuleType]]:
    """The author's modules that a function imports as it runs. They are imported now."""
    for node in ast.walk(function):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in [_path(node, scope)] if isinstance(node, ast.ImportFrom) else names:
            top = name.partition(".")[0]
            spec = importlib.util.find_spec(top) if top != "verify" else None
            if spec and spec.has_location and not is_library(spec.origin):
                yield name.rpartition(".")[2], importlib.import_module(name)


def _path(node: ast.ImportFrom, scope: Scope) -> str:
    name = "." * node.level + (node.module or "")
    return importlib.util.resolve_name(name, scope.module.get("__package__"))


def is_rebound(name: str, scope: Scope) -> bool:
    """Whether a global is given a value more than once, so that its last one does not tell all."""
    return len(_bindings(_tree(scope.module)).get(name, ())) > 1


def _tree(module: dict[str, Any]) -> ast.Module:
    return parsed(module.get("__file__") or "", module)


def _parameters(function: ast.AST) -> list[str]:
    given = ast.iter_child_nodes(function.args) if hasattr(function, "args") else ()
    return [x.arg for x in given if isinstance(x, ast.arg)]


def _callers(calls: tuple[Call, ...], function: ast.AST) -> tuple[Call, ...]:
    """The calls outside a function. A comprehension within it may have had a frame of its own."""
    names = [call.code.co_name for call in calls]
    name = getattr(function, "name", "<lambda>")
    return calls[names.index(name) + 1 :] if name in names else calls[1:]


def _resolved(nodes: list[ast.AST], name: str, scope: Scope) -> Iterator[Any]:
    for node in nodes:
        if not isinstance(node, ast.ImportFrom):
            yield Written(node, scope)
            continue
        module = sys.modules.get(_path(node, scope))
        there = next((x.name for x in node.names if (x.asname or x.name) == name), name)
        if not module or is_library(getattr(module, "__file__", None) or "<frozen>"):
            yield there
        elif there in vars(module):
            yield there, Scope(vars(module))


@lru_cache(1024)
def _place(call: Call) -> list[Any]:
    """The functions and classes around a call, from the outermost in, and then its expression."""
    _, line, _, column = next(islice(call.code.co_positions(), call.instruction // 2, None))
    return _calls(parsed(call.code.co_filename, call.module)).get((line, column), [])


@lru_cache(512)
def _calls(tree: ast.Module) -> dict[tuple[int | None, int | None], list[ast.AST]]:
    """Each call and each decorator by where it ends, after the scopes that hold it."""
    found = {}
    pending: list[tuple[ast.AST, list[ast.AST]]] = [(tree, [])]
    while pending:
        node, around = pending.pop()
        decorators = getattr(node, "decorator_list", [])
        for call in [node] if isinstance(node, ast.Call) else decorators:
            found[call.end_lineno, call.end_col_offset] = [*around, call]
        inside = [*around, node] if isinstance(node, _SCOPES) else around
        pending += ((x, around if x in decorators else inside) for x in ast.iter_child_nodes(node))
    return found


@lru_cache(1024)
def _bindings(scope: ast.AST) -> dict[str, list[ast.AST]]:
    """For each variable of a module or a function, what is assigned to it or done to it there."""
    found = defaultdict(list)
    pending = list(ast.iter_child_nodes(scope))[::-1]
    while pending:
        node = pending.pop()
        for name, source in _bound(node):
            found[name].append(source)
        if not isinstance(node, _SCOPES):
            pending += list(ast.iter_child_nodes(node))[::-1]
    return found


def _bound(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name, node
        case ast.ImportFrom(names=names):
            yield from ((x.asname or x.name, node) for x in names)
        case ast.Assign(targets=targets, value=value):
            yield from (x for target in targets for x in _assigned(target, value))
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield from _assigned(target, value)
        case ast.AugAssign(target=target, value=value) | ast.NamedExpr(target=target, value=value):
            yield from _assigned(target, value)
        case ast.For(target=target, iter=value) | ast.comprehension(target=target, iter=value):
            yield from _assigned(target, value)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=target)) as value):
            yield from _assigned(target, value)


def _assigned(target: ast.AST, value: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match target:
        case ast.Name(id=name):
            yield name, value
        case ast.Tuple(elts=items) | ast.List(elts=items):
            paired = isinstance(value, ast.Tuple) and len(value.elts) == len(items)
            for item, part in zip(items, value.elts if paired else [value] * len(items)):  # type: ignore[attr-defined]
                yield from _assigned(item, part)
        case ast.Subscript(value=whole) | ast.Attribute(value=whole) | ast.Starred(value=whole):
            yield from _assigned(whole, value)
