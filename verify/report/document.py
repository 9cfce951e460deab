"""A document of a few kinds of block, and its form as text.

Every text in a block is prose with TeX between dollar signs.
"""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import count
from textwrap import TextWrapper
from typing import NamedTuple, TypeAlias

from verify.logic.printing.parsing import BULLET, paragraphs
from verify.logic.printing.unicode import readable

WIDTH = 100


class Heading(NamedTuple):
    level: int
    text: str


class Paragraph(NamedTuple):
    text: str
    lead: str = ""
    """A word or two that opens it, in bold."""


class Table(NamedTuple):
    """Short columns and then a long one, which wraps."""

    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


Block: TypeAlias = Heading | Paragraph | Table


def led(notes: Mapping[str, str | None]) -> list[Block]:
    """A paragraph for each text that is not empty, with its name as the lead."""
    return [Paragraph(text, lead) for lead, text in notes.items() if text and text.strip()]


def bulleted(items: Sequence[str]) -> str:
    """The text of a list. One item alone is no list."""
    return "".join(f"\n\n{BULLET} " * (len(items) > 1) + item for item in items)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def some(names: Sequence[str]) -> str:
    """The first three, and how many more there are."""
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def distinct(name: str, taken: Container[str], joint: str = "--") -> str:
    """The name, with a number after it if it is taken, as it is or in lower case."""
    names = (f"{name}{joint}{k}" if k > 1 else name for k in count(1))
    return next(x for x in names if x not in taken and x.casefold() not in taken)


def wrapped(text: str, first: str = "", rest: str = "") -> list[str]:
    """Prose as lines of Unicode, indented by ``first`` and then by ``rest``."""
    lines: list[str] = []
    for depth, paragraph in paragraphs(text):
        margin = rest + "  " * depth
        start = f"{margin[:-2]}{BULLET} " if depth else rest if lines else first
        is_first = True
        for k, part in enumerate(readable(paragraph, display="\n").split("\n")):
            indent = margin + "    " * (k % 2)
            if new := _wrap(part, start if is_first and (depth or not k % 2) else indent, indent):
                lines, is_first = lines + new, False
    return lines


def noted(notes: Mapping[str, str]) -> list[str]:
    """Each text that is not empty, after its name."""
    return [x for name, text in notes.items() if text for x in wrapped(f"{name}: {text}", "", "  ")]


def filled(text: str, first: str = "", rest: str = "") -> list[str]:
    """Lines that break only at spaces."""
    wrapper = TextWrapper(WIDTH, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(text)


def _wrap(text: str, first: str, rest: str) -> list[str]:
    # A short bracket, such as (1 − γ), stays on one line.
    glued = re.sub(r"\([^()]{1,20}\)", lambda match: match[0].replace(" ", "\0"), text.strip())
    return [line.replace("\0", " ") for line in filled(glued, first, rest)]


def aligned(rows: Sequence[Sequence[str]], sides: str, gap: str = "  ") -> list[str]:
    """Rows of plain text, each on one line. ``sides`` has < or > for each column."""
    formats = [f"{side}{max(map(len, column))}" for side, column in zip(sides, zip(*rows))]
    return [gap.join(map(format, row, formats)).rstrip() for row in rows]


def columns(rows: Sequence[tuple[str, ...]], indent: str = "") -> list[str]:
    """Rows of a table as aligned text."""
    cells = [[readable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)][:-1]
    lines = []
    for *short, long in cells:
        start = indent + "".join(f"{cell:{width}}  " for cell, width in zip(short, widths))
        lines += _wrap(long, start, " " * min(len(start), WIDTH * 2 // 3)) or [start.rstrip()]
    return lines


def as_text(blocks: Iterable[Block]) -> str:
    lines, under = list[str](), 0
    for block in blocks:
        match block:
            case Heading(level, text):
                title = wrapped(text)
                rule = "=-"[level - 1 : level] * max(map(len, title), default=0)
                lines += ["", *title, *filter(None, [rule])]
                under = level
            case Paragraph(text, lead):
                margins = ("   ", "     ") if under > 2 else ("", "  " * bool(lead))
                lines += [""] * (under < 3) + wrapped(f"{lead}: " * bool(lead) + text, *margins)
            case Table(header, rows):
                lines += ["", *columns([header, *rows])]
    return "\n".join(lines).strip("\n") + "\n"
