r"""From prose with TeX between dollar signs to pieces of text and trees of formulas.

A row is a list of nodes. A node is a token, or one of these tuples:

    ("{", row)                      a bare group
    ("_", base, below, above)       a node with the rows of its scripts, which may be empty
    ("words", text)                 text within a formula
    ("size", command, delimiter)    such as \bigl(
    ("fence", left, row, right)     \left( … \right)
    ("array", name, lines)          each line is a list of rows
    ("root", index, radicand)
    (command, *arguments)           any other command, with a row for each argument
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from verify.logic.printing import symbols

Row: TypeAlias = list[Any]

BULLET = "•"
"""After a blank line it begins an item of a list, and is repeated for a list within a list."""
FORMULA = re.compile(r"(?<!\\)(\$\$?)((?:\\.|[^$\\])+)\1(?!\d)")
TAG = re.compile(r"\\tag\{([^{}\\$]+)\}")
_DEPTH = 30
"""TeX itself allows 255 groups within one another, and a fraction or an array opens several."""
_WORDS = r"\\(?:text(?:rm|it|bf|tt)?|mbox) ?\{((?:\\.|[^{}\\]|\{[^{}]*\})*)\}"
_TOKEN = re.compile(rf"{_WORDS}|(\\(?:(?:begin|end)\{{\w+\*?\}}|operatorname\*|[a-zA-Z]+|.)|\S)")
_SIZE = re.compile(r"\\(?:[bB]igg?[lrm]?|middle)")
_STYLE = re.compile(r"\\(?:(?:display|text|script)style|(?:no)?limits)")
_COLUMNS = {"aligned": 10, "gathered": 1, "cases": 2, "matrix": 10, "pmatrix": 10, "bmatrix": 10}


class Math(NamedTuple):
    row: Row
    displayed: bool
    tag: str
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
    for match in FORMULA.finditer(text):
        try:
            row = _Parser(TAG.sub("", match[2])).row(0, "")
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
    """``tokens`` are those left to read, from the last to the next. ``last`` was read last."""

    def __init__(self, source: str) -> None:
        self.last: Any = ""
        self.tokens: list[Any] = [""] + [
            symbols.COMMANDS.get(token, token) or ("words", re.sub(r"\\([ %&#_${}])", r"\1", words))
            for words, token in reversed(_TOKEN.findall(source))
            if not _STYLE.fullmatch(token)
        ]

    def takes(self, *options: str) -> bool:
        if found := self.tokens[-1] in options:
            self.last = self.tokens.pop()
        return found

    def row(self, depth: int, *ends: str) -> Row:
        """The nodes up to one of ``ends``."""
        nodes: Row = []
        while not self.takes(*ends):
            if self.takes("_", "^"):
                base, place = nodes.pop() if nodes else ("{", Row()), 2 + (self.last == "^")
                scripted = list(base) if base[0] == "_" else ["_", base, [], []]
                if scripted[place]:
                    raise _Malformed
                scripted[place] = self.argument(depth)
                nodes.append(tuple(scripted))
            else:
                nodes.append(self.node(depth + 1))
        return nodes

    def argument(self, depth: int) -> Row:
        return self.row(depth + 1, "}") if self.takes("{") else [self.node(depth + 1)]

    def node(self, depth: int) -> Any:
        token = self.tokens.pop()
        if depth > _DEPTH or token in ("", "}", "&", "_", "^", r"\\", r"\right"):
            raise _Malformed
        if isinstance(token, tuple):
            return token
        if token == "{":
            return token, self.row(depth, "}")
        if token == r"\sqrt" and self.takes("["):
            return "root", self.row(depth, "]"), self.argument(depth)
        if token in symbols.ARGUMENTS:
            return token, *(self.argument(depth) for _ in range(symbols.ARGUMENTS[token]))
        if token == r"\left":
            return "fence", self.delimiter(), self.row(depth, r"\right"), self.delimiter()
        if _SIZE.fullmatch(token):
            return "size", token.replace("middle", "big"), self.delimiter()
        if token[2:].endswith("}"):
            return self.array(token.removeprefix(r"\begin{")[:-1], depth)
        # A macro of the author's own keeps its braces, which may hold its arguments.
        is_macro = token[1:] and token not in symbols.SYMBOLS and self.tokens[-1] == "{"
        return (token, self.argument(depth)) if is_macro else token

    def delimiter(self) -> str:
        if not self.takes(*symbols.DELIMITERS):
            raise _Malformed
        return self.last

    def array(self, name: str, depth: int) -> Any:
        end, lines = rf"\end{{{name}}}", [list[Row]()]
        while len(lines[-1]) < _COLUMNS.get(name, 0):
            lines[-1].append(self.row(depth, "&", r"\\", end))
            if self.last == end:
                return "array", name, lines
            lines += [[]] * (self.last != "&")
        raise _Malformed
