"""Where a long formula may go on to another line."""

import re
from collections import defaultdict
from itertools import cycle, pairwise

from verify.logic.printing.lettering import CLOSE, NAMED, OPEN, width

_TOKEN = re.compile(r"\\(?:left|right)(?![a-z])|\\[a-zA-Z]+|\\.|.")
_SEALED = dict.fromkeys(("{", r"\left", r"\begin", OPEN), 1)
_SEALED |= dict.fromkeys(("}", r"\right", r"\end", CLOSE), -1)
"""TeX itself cannot be cut between these."""
_BRACKETS = dict.fromkeys(("(", "[", r"\{", r"\lfloor", r"\lceil", r"\langle"), 1)
_BRACKETS |= dict.fromkeys((")", "]", r"\}", r"\rfloor", r"\rceil", r"\rangle"), -1)
_RANKS = {
    **dict.fromkeys((r"\Rightarrow", r"\Leftrightarrow", r"\text"), 0),
    **dict.fromkeys(("<", ">", "=", r"\le", r"\ge", r"\ne"), 1),
    **dict.fromkeys(("+", "-"), 2),
    **dict.fromkeys((r"\cdot", r"\frac", r"\left", r"\Bigl", r"\sum"), 3),
}
"""What may begin a line, the best first."""
_ENDS = (") ", "} ", f"{CLOSE} ", ", ", r",\ ", "; ")
"""If nothing else will do, a line may begin after a factor or an argument."""


def broken(text: str, limit: int) -> list[str]:
    """Formulas that make up this one, each no wider than the limit if that can be had."""
    text = _loosened(text, limit)
    cuts = _cuts(text)

    def lines(start: int, end: int, rank: int) -> list[str]:
        if rank == len(cuts) or width(text[start:end]) <= limit:
            return [text[start:end]]
        ends = [start, *(k for k in cuts[rank] if start < k < end), end]
        kept = [start]
        for here, following in pairwise(ends[1:]):
            if width(text[kept[-1] : following]) > limit and width(text[kept[-1] : here]) > 4:
                kept.append(here)
        return [line for a, b in pairwise([*kept, end]) for line in lines(a, b, rank + 1)]

    return lines(0, len(text), 0)


def _loosened(text: str, limit: int) -> str:
    """What is wider than a line loses its mark, and its brackets get a fixed size."""
    tokens, opened = _TOKEN.findall(text), list[int]()
    for k, token in enumerate(tokens):
        if token in (OPEN, r"\left"):
            opened.append(k)
        elif token in (CLOSE, r"\right"):
            start = opened.pop()
            if width("".join(tokens[start:k])) <= limit:
                continue
            if token == CLOSE:
                named = tokens.index(NAMED, start) + 1
                tokens[start:named], tokens[k] = [""] * (named - start), ""
            else:
                tokens[start], tokens[k] = r"\Bigl", r"\Bigr"
    return "".join(tokens)


def _cuts(text: str) -> list[list[int]]:
    """The places at which a line may begin, in groups from the best to the worst."""
    found = defaultdict(list)
    sealed = depth = 0
    bars = cycle((1, -1))
    for match in _TOKEN.finditer(text):
        if not sealed and match[0] in _RANKS and text.endswith(" ", 0, match.start()):
            found[depth, _RANKS[match[0]]].append(match.start())
        elif not sealed and text.endswith(_ENDS, 0, match.start()):
            found[len(text), depth].append(match.start())
        sealed += _SEALED.get(match[0], 0)
        depth += next(bars) if match[0] == r"\|" else _BRACKETS.get(match[0], 0)
    return [found[rank] for rank in sorted(found)]
