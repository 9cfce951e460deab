"""Keeping different things apart in print: by the notation where it can, and else by saying so."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from verify.arithmetic.formula import Node
from verify.logic.kernel.terms import BINDERS, free, free_in, parts, sort, unfolded
from verify.logic.printing.tex import Notation, hidden, tex, using
from verify.logic.printing.unicode import readable

_NAMES = ("symbol", "apply", "defined")


def nodes(formulas: Sequence[Any], beneath: Any = parts) -> list[Node]:
    """Each node once, in the order in which it is read."""
    found: dict[Node, None] = {}
    pending = list(reversed(formulas))
    while pending:
        if isinstance(x := pending.pop(), Node) and x not in found:
            found[x] = None
            pending += reversed(beneath(x))
    return list(found)


def notation_for(formulas: Sequence[Any], known: frozenset[Any] = frozenset()) -> Notation:
    """The plainest notation in which these formulas, and their definitions, read in one way."""

    def beneath(x: Node) -> tuple[Any, ...]:
        is_written = x.op == "defined" and x.args[0] not in known
        return (*parts(x), x.args[0].body, unfolded(x)) if is_written else parts(x)

    found = nodes(formulas, beneath)
    letters = [x for x in found if x.op == "symbol" or (x.op == "apply" and not parts(x))]
    bound = {x.args[0] for x in found if x.op in BINDERS}
    notation = Notation(
        has_letter_e=any(_seen(x) == "e" for x in letters),
        in_full=frozenset(x.args[0] for x in found if _hides(x) and x.args[0] not in known),
    )
    # A bound letter is primed until it can be told from all else that its scope speaks of.
    unknowns = free_in(formulas)
    for x in (x for x in found if x.op in BINDERS and x.args[0] not in unknowns):
        others = [y for y in free(x.args[1]) if isinstance(y, Node) and y is not x.args[0]]
        while True:
            with using(notation):
                if _seen(x.args[0]) not in map(_seen, others):
                    break
                primed = x.args[0], f"{{{tex(x.args[0])}}}'"
            kept = (each for each in notation.renamed if each[0] is not x.args[0])
            notation = replace(notation, renamed=(*kept, primed))
    sorts = defaultdict(set)
    with using(notation):
        for x in letters:
            sorts[_seen(x)].add(sort(x))
        return replace(notation, sorted=frozenset(x for x in bound if len(sorts[_seen(x)]) > 1))


def _hides(x: Node) -> bool:
    """Whether a name leaves out an argument that a reader could not supply."""
    if x.op not in ("apply", "defined"):
        return False
    head, *args = x.args
    left_out = hidden(head.tex, len(args))
    return any(x.op == "apply" or args[k] is not head.parameters[k] for k in left_out)


def clash(formulas: Sequence[Any]) -> str:
    """The TeX of two different things that look alike in the present notation, if there are any."""
    meanings: dict[str, Any] = {}
    names = {_seen(x) for x in nodes(formulas) if x.op in _NAMES}

    # A letter x₁ would be taken for a term of a sequence x, whether or not that term is written.
    for x in (x for x in nodes(formulas) if x.op == "apply" and x.args[0].takes == ("integer",)):
        if x.args[0] in free(x):
            meanings |= {_seen(term): _meaning(term) for term in map(x.args[0], range(10))}

    def clashes(x: Any, bound: dict[str, Node]) -> Iterator[str]:
        if (seen := _seen(x)) in names:
            meaning = _meaning(x)
            meant = _meaning(bound[seen]) if seen in bound else meanings.setdefault(seen, meaning)
            if meaning != meant:
                yield tex(x)
        if isinstance(x, Node) and x.op in BINDERS:
            yield from clashes(x.args[1], bound | {_seen(x.args[0]): x.args[0]})
            yield from (found for end in x.args[2:] for found in clashes(end, bound))
        else:
            yield from (found for part in parts(x) for found in clashes(part, bound))

    return next((found for x in formulas for found in clashes(x, {})), "")


def _meaning(x: Any) -> Any:
    """What tells a name from all else. Other formulas that print alike are equal, as 1·x and x."""
    match getattr(x, "form", ()):
        case "symbol", *_:
            return id(x)
        case "apply" | "defined", head, *args:
            return head, *map(tex, args)
    inner = [y for y in parts(x) if isinstance(y, Node) and _seen(y) == _seen(x)]
    if getattr(x, "op", "") == "vector":
        inner = [y for y in nodes([x.args[1]]) if _seen(y) == _seen(x)]
    return _meaning(inner[0]) if inner else None


def _seen(x: Any) -> str:
    """A formula as the terminal shows it, which tells fewer things apart than TeX does."""
    return _plain(tex(x))


@lru_cache(4096)
def _plain(text: str) -> str:
    return readable(f"${text}$").replace(" ", "")
