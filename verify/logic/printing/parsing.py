"""From prose with TeX between dollar signs to pieces of text and trees of formulas."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from verify.logic.printing import symbols

BULLET = "•"
"""After a blank line it begins an item of a list, and is repeated for a list within a list."""
_DEPTH = 30
"""TeX itself allows 255 groups within one another, and a fraction or an array opens several."""
_TOKEN = re.compile(r"\\(?:begin|end)\{[a-zA-Z]+\*?\}|\\operatorname\*|\\[a-zA-Z]+|\\.|.")
_FORMULA = re.compile(r"(?<!\\)(\$\$?)((?:\\.|[^$\\])+)\1(?!\d)")
TAG = re.compile(r"\\tag\{([^{}\\$]+)\}")
_SIZE = re.compile(r"\\(?:[bB]igg?[lrm]?|middle)")
_STYLE = re.compile(r"\\(?:(?:display|text|script)style|(?:no)?limits)")
ARRAYS = ("aligned", "gathered", "cases", "matrix", "pmatrix", "bmatrix")
_COLUMNS = {"gathered": 1, "cases": 2}


@dataclass(frozen=True)
class Command:
    """A command with its arguments. A bare group has the name ""."""

    name: str
    arguments: tuple[Row, ...]


@dataclass(frozen=True)
class Words:
    """Text within a formula."""

    text: str


@dataclass(frozen=True)
class Scripts:
    base: Node
    below: Row | None = None
    above: Row | None = None


@dataclass(frozen=True)
class Fenced:
    left: str
    body: Row
    right: str


@dataclass(frozen=True)
class Sized:
    size: str
    delimiter: str


@dataclass(frozen=True)
class Array:
    name: str
    rows: tuple[tuple[Row, ...], ...]


Node: TypeAlias = "str | Command | Words | Scripts | Fenced | Sized | Array"
Row: TypeAlias = "tuple[Node, ...]"


@dataclass(frozen=True)
class Math:
    row: Row
    displayed: bool
    tag: str = ""
    """The number beside a display."""


class _Malformed(Exception):
    pass


def paragraphs(text: str) -> list[tuple[int, str]]:
    """The items of a text's lists and the prose around them, each with its depth."""
    found = text.split("\n\n") if f"\n\n{BULLET} " in text else [text]
    return [(len(x) - len(x.lstrip(BULLET)), x.lstrip(BULLET).strip()) for x in found]


def pieces(text: str) -> Iterator[str | Math]:
    """Text and formulas in turn, on one line. A formula that does not parse stays text."""
    text = "".join(map(_printable, " ".join(text.split())))
    done = 0
    for match in _FORMULA.finditer(text):
        try:
            row = _Parser(TAG.sub("", match[2])).row(("",))
        except _Malformed:
            continue
        yield text[done : match.start()].replace(r"\$", "$")
        yield Math(row, match[1] == "$$", ", ".join(TAG.findall(match[2])))
        done = match.end()
    yield text[done:].replace(r"\$", "$")


def _printable(character: str) -> str:
    """A control character would act on a terminal, and a lone surrogate cannot be written."""
    hidden = unicodedata.category(character) in ("Cc", "Cs")
    return f"[U+{ord(character):04X}]" if hidden else character


class _Parser:
    def __init__(self, source: str) -> None:
        self.tokens = _TOKEN.findall(source)[::-1]
        self.depth = 0

    def peek(self) -> str:
        while self.tokens and (self.tokens[-1] == " " or _STYLE.fullmatch(self.tokens[-1])):
            self.tokens.pop()
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        if not self.peek():
            raise _Malformed
        return str(self.tokens.pop())

    def row(self, ends: tuple[str, ...]) -> Row:
        """Nodes up to one of ``ends``, which is left unread."""
        nodes: list[Node] = []
        while (token := self.peek()) not in ends:
            if token in ("_", "^"):
                nodes.append(self.script(nodes.pop() if nodes else Command("", ((),))))
            else:
                nodes.append(self.node())
        return tuple(nodes)

    def script(self, base: Node) -> Scripts:
        old = base if isinstance(base, Scripts) else Scripts(base)
        below = self.take() == "_"
        if (old.below if below else old.above) is not None:
            raise _Malformed
        new = self.argument()
        return Scripts(old.base, new, old.above) if below else Scripts(old.base, old.below, new)

    def argument(self) -> Row:
        node = self.node()
        return node.arguments[0] if isinstance(node, Command) and not node.name else (node,)

    def node(self) -> Node:
        self.depth += 1
        if self.depth > _DEPTH:
            raise _Malformed
        node = self.begun(self.take())
        self.depth -= 1
        return node

    def begun(self, token: str) -> Node:
        if token == "{":
            return Command("", (self.until("}"),))
        if token in (*symbols.FRACTIONS, *symbols.BINOMIALS):
            return Command(token, (self.argument(), self.argument()))
        if token == r"\sqrt" and self.peek() == "[":
            self.take()
            return Command(token, (self.until("]"), self.argument()))
        if token in (*symbols.ACCENTS, *symbols.FONTS, r"\sqrt") or "operatorname" in token:
            return Command(token, (self.argument(),))
        if token in symbols.WORDS:
            return self.words()
        if token == r"\left":
            return Fenced(self.delimiter(), self.until(r"\right"), self.delimiter())
        if _SIZE.fullmatch(token):
            return Sized(r"\big" if token == r"\middle" else token, self.delimiter())
        if token.startswith(r"\begin{") and token[7:-1] in ARRAYS:
            return self.array(token[7:-1])
        if token in ("}", "&", "_", "^", r"\\", r"\right") or token[2:].endswith("}"):
            raise _Malformed
        known = symbols.COMMANDS.get(token, token)
        if self.tokens and self.tokens[-1] == "{" and known[1:] and known not in symbols.SYMBOLS:
            # A macro of the author's own keeps its braces, which may hold its arguments.
            return Command(token, (self.argument(),))
        return known

    def until(self, end: str) -> Row:
        row = self.row((end,))
        self.take()
        return row

    def delimiter(self) -> str:
        token = self.take()
        if (token := symbols.COMMANDS.get(token, token)) not in symbols.DELIMITERS:
            raise _Malformed
        return token

    def words(self) -> Words:
        if self.take() != "{":
            raise _Malformed
        text, depth = "", 1
        while self.tokens:
            token = self.tokens.pop()
            depth += (token == "{") - (token == "}")
            if not depth:
                return Words(text)
            text += token[1] if len(token) == 2 and token[1] in " %&#_${}" else token
        raise _Malformed

    def array(self, name: str) -> Array:
        end = rf"\end{{{name}}}"
        rows: list[list[Row]] = [[]]
        while True:
            rows[-1].append(self.row(("&", r"\\", end)))
            if len(rows[-1]) > _COLUMNS.get(name, 10):
                raise _Malformed
            if (token := self.take()) == end:
                return Array(name, tuple(map(tuple, rows)))
            rows += [[]] * (token != "&")
