"""The source of a function or a class, fit to stand in another file."""

import ast
import contextlib
import inspect
import linecache
import symtable
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from verify.claims.source import definition


class Unavailable(Exception):
    """No script can be written. The message ends the sentence "There is no script, since …"."""


def source(
    thing: Any, literal: Callable[[Any], str], keeps: Callable[[ast.expr, int], bool]
) -> str:
    """A class, a ``def`` or a ``lambda``, with its comments.

    Defaults are written by ``literal``, since what they named may have changed or gone. Only the
    decorators that pass ``keeps`` stay; it is also told how many others stand beneath each.
    """
    if inspect.isclass(thing):
        with contextlib.suppress(OSError, TypeError):
            return textwrap.dedent(inspect.getsource(thing)).rstrip()
    if inspect.isclass(thing) or not (node := definition(thing)):
        raise Unavailable(f"the Python source of {thing.__name__} cannot be found")
    values = [*(thing.__defaults__ or ()), *(thing.__kwdefaults__ or {}).values()]
    defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    edits = [(d, literal(x)) for d, x in zip(defaults, values) if not isinstance(d, ast.Constant)]
    text = _edited(linecache.getlines(thing.__code__.co_filename), node, edits)
    if isinstance(node, ast.Lambda):
        return f"({text})"
    kept = [d for depth, d in enumerate(reversed(node.decorator_list)) if keeps(d, depth)]
    decorators = "".join(f"@{ast.unparse(d)}\n" for d in reversed(kept))
    return decorators + textwrap.dedent(" " * node.col_offset + text)


def global_names(text: str) -> list[str]:
    """The names that a piece of source reads and does not bind. Annotations read none."""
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
    return _edited(lines, whole, [(x, new) for x in nodes if type(x) is ast.Name and x.id == old])


def _edited(lines: list[str], node: Any, edits: Sequence[tuple[Any, str]]) -> str:
    """The source of a node, with other text for some of its parts. Columns count bytes."""
    encoded = [line.encode() for line in lines]

    def span(x: Any) -> tuple[int, int]:
        first, last = (sum(map(len, encoded[: k - 1])) for k in (x.lineno, x.end_lineno))
        return first + x.col_offset, last + x.end_col_offset

    whole, text, (done, stop) = b"".join(encoded), "", span(node)
    for (start, end), new in sorted((span(part), new) for part, new in edits):
        text += whole[done:start].decode() + new
        done = end
    return text + whole[done:stop].decode()
