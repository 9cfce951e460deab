"""What the source says of a definition, a symbol or a lemma: the docstring beside it."""

import ast
import linecache
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from verify.arithmetic.formula import Node
from verify.logic.kernel.terms import Definition, Family
from verify.logic.statements import Assumption

_NAMED = (Definition, Family, Node, Assumption)


@dataclass(frozen=True)
class Member:
    """What a module binds to a name. For a constant, ``value`` is its family or its definition."""

    name: str
    value: Any
    text: str


@cache
def members(module: str) -> list[Member]:
    """What a module itself defines, in the order of its source."""
    values = vars(sys.modules[module])
    source = ast.parse("".join(linecache.getlines(values.get("__file__") or "")))
    return [Member(x, _head(values[x]), plain(text)) for x, text in _names(source) if x in values]


def plain(docstring: str | None) -> str:
    """Its first paragraph."""
    return " ".join((docstring or "").partition("\n\n")[0].replace("``", "").split())


def _names(source: ast.Module) -> Iterator[tuple[str, str]]:
    for statement, following in pairwise([*source.body, None]):
        match following:
            case ast.Expr(value=ast.Constant(value=str(text))):
                pass
            case _:
                text = ""
        match statement:
            case ast.FunctionDef(name=name):
                yield name, ast.get_docstring(statement) or ""
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                yield from ((x.id, text) for x in ast.walk(target) if isinstance(x, ast.Name))


def _head(value: Any) -> Any:
    match value.form if isinstance(value, Node) else ():
        case "apply" | "defined", head:
            return head
    return value


def is_named_by(member: Member, thing: Any) -> bool:
    """A definition may also be a copy of the member, for another space or another model."""
    return member.value is thing or (
        isinstance(thing, Definition)
        and member.name.strip("_") == thing.name
        and getattr(member.value, "tex", None) == thing.tex
    )


def documented() -> list[Member]:
    """The members that have docstrings, of every module that has symbols."""
    modules = (
        name
        for name, module in list(sys.modules.items())
        if any(issubclass(type(x), _NAMED) for x in getattr(module, "__dict__", {}).values())
    )
    return [member for module in modules for member in members(module) if member.text]
