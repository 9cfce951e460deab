"""The syntax tree of a function, and whose code it is."""

import ast
import contextlib
import linecache
import sysconfig
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from verify.arithmetic.rounding import tree_of

Definition = ast.FunctionDef | ast.Lambda

_PACKAGE = Path(__file__).parents[1]


@cache
def is_library(file: str) -> bool:
    """Whether a file belongs to Python, to an installed package or to this package's machinery,
    and so not to the author of a claim."""
    path = Path(file)
    if path.is_relative_to(_PACKAGE):
        return not path.is_relative_to(_PACKAGE / "papers")
    installed = any(part.endswith(("site-packages", "dist-packages")) for part in path.parts)
    built_in = file.startswith(("<frozen", "<string"))
    return installed or built_in or path.is_relative_to(sysconfig.get_path("stdlib"))


def closure(function: FunctionType) -> dict[str, Any]:
    """The variables of enclosing functions that a function uses, as far as they have values."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):
            values[name] = cell.cell_contents
    return values


def definition(function: FunctionType) -> Definition | None:
    """The ``def`` or ``lambda`` that made a function, or None if its source is not to be had."""
    code = function.__code__
    tree = parsed(code.co_filename, function.__globals__)
    found = [n for n in _definitions(tree).get(code.co_firstlineno, ()) if _made(n, code)]
    # Of lambdas that hold one another, the innermost that spans all of the code made it.
    return max(found, key=lambda node: node.col_offset, default=None)


def parsed(file: str, module: dict[str, Any]) -> ast.Module:
    """The syntax tree of a module's file. It is empty if the source is not to be had."""
    linecache.lazycache(file, module)
    return tree_of(file)


@lru_cache(512)
def _definitions(tree: ast.Module) -> dict[int, list[Definition]]:
    """The definitions in a file, by the line on which Python says that each begins."""
    found = defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            found[min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))].append(node)
    return found


def _made(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    spans = [
        ((line, column), (last, end_column))
        for line, last, column, end_column in code.co_positions()
        if line and last and column is not None and end_column
    ]
    inside = [start <= first and final <= end for first, final in spans]
    # Some versions of Python give the return of a lambda the span of the whole lambda.
    whole = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    fits = all(within or span == whole for within, span in zip(inside, spans))
    return code.co_name == "<lambda>" and fits and (any(inside) or not spans)
