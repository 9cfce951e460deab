"""What a page takes from the source: the Python of a claim, and the docstring of a name."""

import ast
import linecache
import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from verify.arithmetic.formula import Node
from verify.claims import Claim
from verify.claims.source import parsed
from verify.logic.kernel.terms import Definition, Family
from verify.logic.statements import Assumption

_NAMED = (Definition, Family, Node, Assumption)


def source(claim: Claim) -> str:
    """The top-level statement that makes the claim, after its body if that stands apart."""
    if not claim.origin:
        return ""
    file, shown = claim.origin.file, []
    # A claim in the statement language keeps the function that writes its formula in a lemma.
    function = getattr(getattr(claim, "lemma", None), "write", claim.conclusions)
    body = getattr(getattr(function, "func", function), "__code__", None)
    lines = [body.co_firstlineno] if body and body.co_filename == file else []
    for node in parsed(file, {}).body:
        first = min(x.lineno for x in (node, *getattr(node, "decorator_list", ())))
        if any(first <= line <= (node.end_lineno or 0) for line in (*lines, claim.origin.line)):
            shown.append("".join(linecache.getlines(file)[first - 1 : node.end_lineno]).rstrip())
    return "\n\n\n".join(shown)


class Member(NamedTuple):
    """What a module binds to a name. For a constant, ``value`` is its family or its definition."""

    name: str
    value: Any
    text: str


@cache
def members(module: str) -> list[Member]:
    """What a module itself defines, in the order of its source."""
    values = vars(sys.modules[module])
    names = _names(parsed(values.get("__file__") or "", values))
    return [Member(x, _head(values[x]), plain(text)) for x, text in names if x in values]


def plain(docstring: str | None) -> str:
    """Its first paragraph."""
    return " ".join((docstring or "").partition("\n\n")[0].replace("``", "").split())


def _names(source: ast.Module) -> Iterator[tuple[str, str | None]]:
    for statement, following in pairwise([*source.body, None]):
        text = ast.get_docstring(ast.Module([following], [])) if following else None
        match statement:
            case ast.FunctionDef(name=name):
                yield name, ast.get_docstring(statement)
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                yield from ((x.id, text) for x in ast.walk(target) if isinstance(x, ast.Name))


def _head(value: Any) -> Any:
    is_name = isinstance(value, Node) and value.op in ("apply", "defined") and not value.args[1:]
    return value.args[0] if is_name else value


def is_named_by(member: Member, thing: Any) -> bool:
    """A definition may also be a copy of the member, for another space or another model."""
    return member.value is thing or (
        isinstance(thing, Definition)
        and member.name.strip("_") == thing.name
        and getattr(member.value, "tex", None) == thing.tex
    )


def documented() -> list[Member]:
    """The members that have docstrings, of every module that has symbols."""
    values = {name: getattr(x, "__dict__", {}).values() for name, x in list(sys.modules.items())}
    modules = [name for name in values if any(issubclass(type(x), _NAMED) for x in values[name])]
    return [member for module in modules for member in members(module) if member.text]
