"""A document of a few kinds of block, and its three forms: text, Markdown and LaTeX.

Every text in a block is prose with TeX between dollar signs.
"""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from verify.logic.printing.parsing import BULLET, paragraphs
from verify.report.typesetting import latex, markdown, readable

WIDTH = 100


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: str = ""
    """A word or two that opens it, in bold."""


@dataclass(frozen=True)
class Table:
    """Short columns and then a long one, which wraps."""

    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


Block: TypeAlias = Heading | Paragraph | Table


def bulleted(items: Sequence[str]) -> str:
    """The text of a list. One item alone is no list."""
    return "".join(f"\n\n{BULLET} " * (len(items) > 1) + item for item in items)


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


def _wrap(text: str, first: str, rest: str) -> list[str]:
    # A short bracket, such as (1 − γ), stays on one line.
    glued = re.sub(r"\([^()]{1,20}\)", lambda match: match[0].replace(" ", "\0"), text.strip())
    lines = textwrap.wrap(
        glued,
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def columns(rows: Sequence[tuple[str, ...]], indent: str = "") -> list[str]:
    """Rows of a table as aligned text."""
    cells = [[readable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)][:-1]
    lines = []
    for *short, long in cells:
        start = indent + "".join(f"{cell:{width}}  " for cell, width in zip(short, widths))
        lines += _wrap(long, start, " " * min(len(start), WIDTH * 2 // 3)) or [start.rstrip()]
    return lines


def as_text(blocks: Sequence[Block]) -> str:
    lines: list[str] = []
    under = 0
    for block in blocks:
        match block:
            case Heading(level, text):
                title = wrapped(text)
                rule = "=-"[level - 1 : level] * max(map(len, title), default=0)
                lines += ["", *title, *filter(None, [rule])]
                under = level
            case Paragraph(text, lead) if under > 2:
                lines += wrapped(f"{lead}: {text}" if lead else text, "   ", "     ")
            case Paragraph(text, lead):
                lines += ["", *wrapped(f"{lead}: {text}" if lead else text, "", "  " * bool(lead))]
            case Table(header, rows):
                lines += ["", *columns([header, *rows])]
    return "\n".join(lines).strip("\n") + "\n"


def as_markdown(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        match block:
            case Heading(level, text):
                parts.append(f"{'#' * level} {markdown(text, displays=False)}")
            case Paragraph(text, lead):
                bold = f"**{markdown(lead, displays=False)}.** " * bool(lead)
                for k, (depth, item) in enumerate(paragraphs(text)):
                    body = re.sub(r" *\n *", "\n", bold * (not k) + markdown(item)).strip()
                    body = textwrap.indent(body, "  " * depth).lstrip()
                    parts.append(f"{'  ' * (depth - 1)}- {body}" if depth else body)
            case Table(header, rows):
                cells = ([markdown(c, displays=False) for c in row] for row in (header, *rows))
                top, *others = (f"| {' | '.join(row)} |" for row in cells)
                parts.append("\n".join([top, "|" + "---|" * len(header), *others]))
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join(parts)) + "\n"


_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage{amsmath,amssymb}
\setlength{\textwidth}{6.3in} \setlength{\oddsidemargin}{0in}
\setlength{\textheight}{9.2in} \setlength{\topmargin}{-0.6in}
\setlength{\parindent}{0pt} \setlength{\parskip}{0.5ex}
\sloppy
% A row of a table is a paragraph that hangs beside its short cells, so that it can cross a page.
\newcommand{\cell}[2]{\makebox[#1][l]{#2}\hspace{1em}}
\newcommand{\row}[3]{\par\hangindent=#1\noindent\smash{#2}{#3}\par}
\newcommand{\tablerule}{\par\vspace{0.4ex}\hrule\vspace{0.2ex}}
\newcommand{\entry}[2]{{\leftskip=#1\noindent\llap{$\bullet$ }#2\par}}
\begin{document}"""
_SECTIONS = {1: "section", 2: "subsection", 3: "subsubsection"}
_EM_PER_LETTER = 0.56


def as_latex(blocks: Sequence[Block]) -> str:
    parts: list[str] = []
    for block in blocks:
        match block:
            case Heading(level, text):
                parts += [r"\newpage"] * (level == 1 and bool(parts))
                parts.append(rf"\{_SECTIONS[level]}*{{{latex(text, displays=False)}}}")
            case Paragraph(text, lead):
                bold = rf"\textbf{{{latex(lead, displays=False)}.}} " * bool(lead)
                for k, (depth, item) in enumerate(paragraphs(text)):
                    body = bold * (not k) + latex(item, not (depth and item.startswith("$$")))
                    parts.append(rf"\entry{{{1.5 * depth}em}}{{{body}}}" if depth else body)
            case Table():
                parts += _latex_table(block)
    filled = [
        textwrap.fill(p, WIDTH, break_long_words=False, break_on_hyphens=False) for p in parts
    ]
    return "\n\n".join([_PREAMBLE, *map(_short_lines, filled), r"\end{document}"]) + "\n"


def _short_lines(tex: str) -> str:
    """TeX reads a line into a fixed buffer. A comment sign joins the pieces of a long word."""
    pieces = (re.findall(r"(?:\\[a-zA-Z]+|\\.|.){1,1000}", line) for line in tex.split("\n"))
    return "\n".join(map("%\n".join, pieces))


def _latex_table(table: Table) -> list[str]:
    shorts = list(zip(table.header, *table.rows))[:-1]
    letters = [max(len(readable(cell)) for cell in column) for column in shorts]
    widths = [round(_EM_PER_LETTER * n + 0.3, 1) for n in letters]
    hang = round(sum(widths) + len(widths), 1)

    def row(cells: tuple[str, ...], font: str = "") -> str:
        *short, long = (f"{{{font}{latex(cell, displays=False)}}}" for cell in cells)
        boxes = "".join(rf"\cell{{{w}em}}{cell}" for w, cell in zip(widths, short))
        return rf"\row{{{hang}em}}{{{boxes}}}{long}"

    rule = r"\tablerule"
    top = [rf"\medskip{row(table.header, chr(92) + 'itshape ')}\nopagebreak{rule}\nopagebreak"]
    return [*top, *map(row, table.rows), rule + r"\medskip"]


FORMATS: dict[str, Callable[[Sequence[Block]], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
}
