"""A function's syntax as text, apart from its layout, its comments and the version of Python."""

import ast
import dis
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import Any

from verify.claims.source import Definition

_IDLE = {"annotation", "returns", "type_comment", "type_params", "ctx", "kind"}


@cache
def outline(tree: Definition) -> str:
    """Its parameters and body. Its name, decorators and defaults are left to the caller."""
    given = tree.args
    parameters = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return text(parameters) + text(tree.body)


@cache
def attributes(tree: ast.AST) -> set[str]:
    """The names that follow a dot."""
    return {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}


def imports(tree: Definition) -> set[str]:
    """The names that follow an ``import``."""
    return {node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}


@cache
def names_read(tree: ast.AST) -> set[str]:
    """The variables that a piece of syntax reads and does not bind itself."""
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    # A default, as in `lambda x, n=n: …`, is read outside its function.
    defaults = (
        x for n in nodes if isinstance(n, ast.arguments) for x in n.defaults + n.kw_defaults
    )
    return ({name.id for name in names} - bound).union(*(names_read(x) for x in defaults if x))


@cache
def memos(tree: ast.AST) -> set[str]:
    """The variables and attributes in which a function both looks things up and stores them."""
    stored: list[ast.expr] = []
    sought: list[ast.expr] = []
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(value=held, ctx=use):
                (sought if isinstance(use, ast.Load) else stored).append(held)
            case ast.Attribute(value=held, attr="setdefault" | "get" | "append" | "add" as method):
                stored += [held] * (method != "get")
                sought += [held] * (method in ("get", "setdefault"))
            case ast.Attribute(ctx=ast.Store()):
                stored.append(node)
            case ast.Global(names=names) | ast.Nonlocal(names=names):
                stored += map(ast.Name, names)
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[held]):
                sought.append(held)
            case ast.Compare(left=held, ops=[ast.Is() | ast.IsNot()]):
                sought.append(held)
    return _last_names(stored) & _last_names(sought)


def _last_names(nodes: list[ast.expr]) -> set[str]:
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}


def globals_read(code: CodeType) -> Iterator[str]:
    """The globals that code reads, with those of the functions inside it."""
    for instruction in dis.get_instructions(code):
        # pytest rewrites `assert` with names that begin with @.
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and instruction.argval.isidentifier():
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from globals_read(constant)


def text(node: Any) -> str:
    """Any piece of syntax."""
    if isinstance(node, list):
        return f"[{', '.join(text(item) for item in node if not _is_remark(item))}]"
    if isinstance(node, ast.Constant):
        return hex(node.value) if type(node.value) is int else ascii(node.value)
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = dict(ast.iter_fields(node))
    if isinstance(node, ast.JoinedStr):
        # Versions of Python differ in the empty pieces that they leave in an f-string.
        fields["values"] = [x for x in node.values if getattr(x, "value", None) != ""]
    kept = (f"{k}={text(x)}" for k, x in sorted(fields.items()) if k not in _IDLE and x)
    return f"{type(node).__name__}({', '.join(kept)})"


def _is_remark(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
