"""The Python that states a claim."""

import ast
import linecache
from functools import cache

from verify.claims import Claim


def source(claim: Claim) -> str:
    """The top-level statement that makes the claim, after its body if that stands apart."""
    if not claim.origin:
        return ""
    file = claim.origin.file
    # A claim in the statement language keeps the function that writes its formula in a lemma.
    function = getattr(getattr(claim, "lemma", None), "write", claim.conclusions)
    body = getattr(getattr(function, "func", function), "__code__", None)
    lines = [body.co_firstlineno] if body and body.co_filename == file else []
    spans = [
        (first, last)
        for first, last in _statements(file)
        if any(first <= line <= last for line in (*lines, claim.origin.line))
    ]
    text = linecache.getlines(file)
    return "\n\n\n".join("".join(text[first - 1 : last]).rstrip() for first, last in spans)


@cache
def _statements(file: str) -> list[tuple[int, int]]:
    """The first and the last line of each, decorators included."""
    return [
        (min(x.lineno for x in (node, *getattr(node, "decorator_list", ()))), node.end_lineno or 0)
        for node in ast.parse("".join(linecache.getlines(file))).body
    ]
