"""A function's syntax as text, apart from its layout, its comments and the version of Python."""

import ast
import dis
from collections.abc import Iterator
from types import CodeType
from typing import Any

from verify.claims.source import Definition

_IDLE = {"annotation", "returns", "type_comment", "type_params", "ctx", "kind"}


def outline(tree: Definition) -> str:
    """Its parameters and body. Its name, decorators and defaults are left to the caller."""
    given = tree.args
    parameters = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return _text(parameters) + _text(tree.body)


def attributes(tree: Definition) -> set[str]:
    """The names that follow a dot."""
    return {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}


def globals_read(code: CodeType) -> Iterator[str]:
    """The globals that code reads, with those of the functions inside it."""
    for instruction in dis.get_instructions(code):
        # pytest rewrites `assert` with names that begin with @.
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME") and instruction.argval.isidentifier():
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from globals_read(constant)


def _text(node: Any) -> str:
    if isinstance(node, list):
        return f"[{', '.join(_text(item) for item in node if not _is_remark(item))}]"
    if isinstance(node, ast.Constant):
        return hex(node.value) if type(node.value) is int else ascii(node.value)
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = dict(ast.iter_fields(node))
    if isinstance(node, ast.JoinedStr):
        # Versions of Python differ in the empty pieces that they leave in an f-string.
        fields["values"] = [x for x in node.values if getattr(x, "value", None) != ""]
    kept = (f"{k}={_text(x)}" for k, x in sorted(fields.items()) if k not in _IDLE and x)
    return f"{type(node).__name__}({', '.join(kept)})"


def _is_remark(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
