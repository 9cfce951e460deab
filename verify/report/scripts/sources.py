"""The source of a function or a class, fit to stand in another file."""

import ast
import inspect
import linecache
import symtable
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType
from typing import Any, TypeAlias

_Edit: TypeAlias = tuple[tuple[int, int], tuple[int, int], str]
"""Where a stretch of source begins and ends, as a line and a byte, and what replaces it."""


class Unavailable(Exception):
    """No script can be written. The message ends the sentence "There is no script, since …"."""


def source(
    thing: Any, literal: Callable[[Any], str], keeps: Callable[[ast.expr, int], bool]
) -> tuple[str, bool]:
    """A definition without its annotations, and whether it is an expression: a lambda.

    Defaults are written by ``literal``, since what they named may have changed or gone. Only the
    decorators that pass ``keeps`` stay; it is also told how many others stand beneath each.
    """
    try:
        lines, start = inspect.findsource(thing)
        node = _node(thing, _parsed("".join(lines)), start + 1)
    except (OSError, TypeError, SyntaxError, ValueError):
        name = getattr(thing, "__name__", type(thing).__name__)
        raise Unavailable(f"the Python source of {name} cannot be found") from None
    edits = [*_annotations(node)]
    if not isinstance(node, ast.ClassDef):
        values = [*(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()]
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        named = [(d, v) for d, v in zip(defaults, values) if not isinstance(d, ast.Constant)]
        edits += [(_start(default), _end(default), literal(value)) for default, value in named]
    text = _edited(lines, node, edits)
    if isinstance(node, ast.Lambda):
        return (f"({text})" if "\n" in text else text), True
    kept = [d for depth, d in enumerate(reversed(node.decorator_list)) if keeps(d, depth)]
    decorators = "".join(f"@{ast.unparse(d)}\n" for d in reversed(kept))
    return decorators + textwrap.dedent(" " * node.col_offset + text), False


def assignment(file: str, name: str) -> str:
    """The one line at the top level of a file that gives ``name`` its value."""
    body = _parsed("".join(linecache.getlines(file))).body
    found = [x for x in body if isinstance(x, ast.Assign) and ast.unparse(x.targets[0]) == name]
    if len(found) != 1:
        raise Unavailable(f"it is not clear how {name} was computed")
    return ast.unparse(found[0])


def global_names(text: str) -> list[str]:
    """The names that a piece of source reads and does not bind."""
    top = symtable.symtable("from __future__ import annotations\n" + text, "script", "exec")
    tables, names = [top], []
    for table in tables:
        tables += table.get_children()
        names += [s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()]
    return list(dict.fromkeys(names))


def renamed(text: str, old: str, new: str) -> str:
    """A piece of source that reads ``new`` wherever it read the global ``old``."""
    nodes = list(ast.walk(ast.parse(text)))
    if any(isinstance(node, ast.arg) and node.arg == old for node in nodes):
        raise Unavailable(f"two different things that it needs are both called {old}")
    lines = text.splitlines(keepends=True)
    whole = ast.Pass(lineno=1, col_offset=0, end_lineno=len(lines) + 1, end_col_offset=0)
    found = [node for node in nodes if isinstance(node, ast.Name) and node.id == old]
    return _edited(lines, whole, [(_start(node), _end(node), new) for node in found])


@cache
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


def _node(thing: Any, tree: ast.Module, line: int) -> ast.Lambda | ast.FunctionDef | ast.ClassDef:
    if thing.__name__ == "<lambda>":
        lambdas = [n for n in ast.walk(tree) if isinstance(n, ast.Lambda)]
        around = [n for n in lambdas if _holds(n, thing.__code__)]
        return max(around, key=_start)
    name = thing.__code__.co_name if inspect.isfunction(thing) else thing.__name__
    definitions = [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.ClassDef)]
    return min((n for n in definitions if n.name == name and n.lineno >= line), key=_start)


def _holds(node: ast.Lambda, code: CodeType) -> bool:
    """Whether the code came from within this lambda. Several may share a line."""
    places: list[Any] = [p for p in code.co_positions() if None not in p and p[2:] != (0, 0)]
    return node.lineno == code.co_firstlineno and all(
        _start(node.body) <= (line, column) and (last, end) <= _end(node.body)
        for line, last, column, end in places
        if ((line, column), (last, end)) != (_start(node), _end(node))
    )


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _end(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset


def _annotations(tree: ast.AST) -> Iterator[_Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.arg) and node.annotation:
            yield _start(node), _end(node), node.arg + "\1"
        elif isinstance(node, ast.FunctionDef) and node.returns:
            yield _start(node.returns), _end(node.returns), "\0"
        # Other annotations stay, since in a dataclass they make the fields.
        elif isinstance(node, ast.AnnAssign) and (
            isinstance(node.value, ast.Lambda) or isinstance(node.target, ast.Attribute)
        ):
            yield _end(node.target), _end(node.annotation), ""


def _edited(lines: list[str], node: ast.AST, edits: list[_Edit]) -> str:
    encoded = [line.encode() for line in lines]

    def offset(place: tuple[int, int]) -> int:
        return sum(map(len, encoded[: place[0] - 1])) + place[1]

    whole, text, done = b"".join(encoded), "", offset(_start(node))
    for start, end, new in sorted(edits):
        text += whole[done : offset(start)].decode() + new
        done = offset(end)
    text += whole[done : offset(_end(node))].decode()
    # The marks show where an annotation stood, so that the signs beside it can go too.
    text = text.replace(" -> \0", "").replace("\0", "None")
    return text.replace("\1 = ", "=").replace("\1", "")
