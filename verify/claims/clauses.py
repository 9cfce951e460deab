"""The clauses of a claim that no instance evaluated."""

import ast
import inspect
from collections.abc import Collection, Iterator, Sequence

from verify.claims.record import Claim
from verify.claims.source import definition


def unreached(claim: Claim, labels: Collection[str], parts: Collection[str]) -> list[str]:
    """Their wordings, given the labels of the comparisons made and the formula's parts reached."""
    body = claim.conclusions
    if hasattr(body, "clauses"):
        return [text for name, text in body.clauses(claim.constants).items() if name not in parts]
    body = inspect.unwrap(body)
    tree = definition(body) if inspect.isfunction(body) else None
    if not isinstance(tree, ast.FunctionDef):
        return []
    parameters = inspect.signature(body).parameters.values()
    varying = {p.name for p in parameters if p.default is p.empty} - claim.constants.keys()
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.For) and _names(node) & varying:
            varying |= _names(node, ast.Store)
    return [
        repr(label)
        for label in _labels(tree.body, varying)
        if not any(seen == label or seen.startswith(f"{label}, ") for seen in labels)
    ]


def _labels(lines: Sequence[ast.AST], varying: set[str]) -> Iterator[str]:
    """The labels that a body writes out, but for those that a constant may switch off."""
    for line in lines:
        match line:
            case ast.Expr(value=ast.Yield(value=ast.Tuple(elts=[ast.Constant(str(label)), *_]))):
                yield label
            case ast.If() if not _names(line.test) & varying:
                if any(isinstance(node, ast.Return | ast.Continue) for node in ast.walk(line)):
                    return
            case ast.If() | ast.For() | ast.While() | ast.With():
                yield from _labels(line.body, varying)
                yield from _labels(getattr(line, "orelse", ()), varying)


def _names(tree: ast.AST, use: type = ast.Load) -> set[str]:
    return {x.id for x in ast.walk(tree) if isinstance(x, ast.Name) and isinstance(x.ctx, use)}
