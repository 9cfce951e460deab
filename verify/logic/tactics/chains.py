"""A chain of comparisons, as ``Derivation.calc`` takes it."""

from collections.abc import Sequence
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Proposition, Relation
from verify.logic.kernel.language import real
from verify.logic.kernel.terms import Term, free, proposition

prev = real("the term before", r"\ldots")
"""In a link of a chain, the term that the link before it ended with."""


def links_of(start: Term, links: Sequence[Any]) -> tuple[Relation, list[tuple[Proposition, Any]]]:
    """What the chain says of its two ends, and each link with its reasons."""
    steps: list[tuple[Proposition, Any]] = []
    term = start
    for each in links:
        link, *reasons = each if isinstance(each, tuple) else [each]
        if not isinstance(link, Relation) or link.lhs is not prev or prev in free(link.rhs):
            raise InputError("a link of a chain is written as prev <= x, or as (prev <= x, reason)")
        steps.append((proposition(Relation(term, link.op, link.rhs)), reasons))
        term = link.rhs
    signs = {link.op for link, _ in steps} - {"="}
    if not steps or not (signs <= {"<", "≤"} or signs <= {">", "≥"}):
        raise InputError("a chain needs links, all of which point the same way")
    return Relation(start, min(signs, default="="), term), steps
