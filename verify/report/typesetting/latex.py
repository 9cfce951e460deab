"""Prose and formulas as ASCII LaTeX that needs only amsmath, amssymb and Computer Modern."""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise

from verify.logic.printing import symbols
from verify.logic.printing.lettering import scripted
from verify.logic.printing.parsing import (
    Array,
    Command,
    Fenced,
    Math,
    Node,
    Row,
    Scripts,
    Sized,
    Words,
    pieces,
)

_TEXT = {
    **{sign: "\\" + sign for sign in "#%&"},
    # The roman font lacks these, or has another sign in their place.
    **{sign: rf"\textup{{\ttfamily\char{ord(sign)}}}" for sign in '\\^_~"$`'},
    **{sign: f"${sign}$" for sign in "<>|"},
    **{sign: rf"$\{sign}$" for sign in "{}"},
    **{"-": "-{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "—": "---", "⁄": "/"},
    **{"‘": "{`}", "’": "'", "“": "{``}", "”": "''", "′": "$'$", "″": "$''$", "°": r"$^\circ$"},
    **{
        word[0]: rf"{{\{word[1:]}}}"
        for word in ["ßss", "øo", "ØO", "æae", "ÆAE", "œoe", "ŒOE", "łl", "ŁL", "ıi"]
    },
}
_TEXT_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)
_MATH_ACCENTS = {mark: name for name, mark in reversed(symbols.ACCENTS.items())}
_ALPHABETS = {
    symbols.styled(letter, font): f"{font}{{{letter}}}"
    for font in symbols.ALPHABETS
    for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
}
_GAPS = {token for token, (_, role) in symbols.SYMBOLS.items() if role == "gap"} | {r"\bmod"}
_COMMANDS = {
    *("", r"\sqrt", r"\operatorname", r"\operatorname*"),
    *(*symbols.ACCENTS, *symbols.FONTS, *symbols.FRACTIONS, *symbols.BINOMIALS),
}


def latex(text: str, displays: bool = True) -> str:
    """Prose with its formulas. A character that the fonts lack shows as its code point."""
    return "".join(
        _prose(piece) if isinstance(piece, str) else _math(piece, displays)
        for piece in pieces(text)
    )


def _math(math: Math, displays: bool) -> str:
    tex = formula(math.row, _words) or "{}"
    # Unlike a display, a centred paragraph can break a formula that is wider than the page.
    tag = f"({literal(math.tag)})" * bool(math.tag)
    if not displays or not math.displayed:
        return f"{tag} ${tex}$".lstrip()
    line = rf"$\displaystyle {tex}$"
    line = rf"\null\hfill{line}\hfill\mbox{{{tag}}}" if tag else line
    return rf"\begin{{center}}{line}\end{{center}}"


def _words(text: str) -> str:
    """Words inside a formula, between which a line may break."""
    return r"\allowbreak ".join(rf"\text{{{literal(x)}}}" for x in re.split(r"(?<=\w{3} )", text))


def _prose(text: str) -> str:
    """Text written for a terminal, with its c_m and γ^{2s} set as indices."""
    return "".join(_script(mark, x) if mark else literal(x) for mark, x in scripted(text))


def _script(mark: str, text: str) -> str:
    return rf"${{}}{mark}{{\text{{{literal(text)}}}}}$"


def literal(text: str) -> str:
    """Text in which nothing is TeX."""
    clusters = re.findall(r"(?s).[\u0300-\u036f\u20d7]{0,4}", text)
    return "".join(map(_cluster, clusters))


def _cluster(cluster: str) -> str:
    """A character with its accents."""
    if cluster in _TEXT:
        return _TEXT[cluster]
    if cluster.isascii() and cluster.isprintable():
        return cluster
    if token := symbols.COMMANDS.get(cluster) or _ALPHABETS.get(cluster):
        return f"${{{token}}}$"
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    if marks and base.isascii() and base.isalpha() and set(marks) <= _TEXT_ACCENTS.keys():
        for mark in marks:
            base = rf"\{_TEXT_ACCENTS[mark]}{{{base}}}"
        return base
    if marks and set(marks) <= _MATH_ACCENTS.keys():
        base = rf"\text{{{_cluster(base)}}}"
        for mark in marks:
            base = f"{_MATH_ACCENTS[mark]}{{{base}}}"
        return f"${base}$"
    if len(cluster) > 1:
        return "".join(map(_cluster, cluster))
    kind, plain = unicodedata.decomposition(cluster), unicodedata.normalize("NFKC", cluster)
    if mark := {"<super>": "^", "<sub>": "_"}.get(kind.partition(" ")[0], ""):
        return _script(mark, plain)
    return literal(plain) if plain != cluster else f"{{[}}U+{ord(cluster):04X}{{]}}"


def formula(row: Row, as_text: Callable[[str], str]) -> str:
    """A parsed formula in TeX. ``as_text`` writes its words, and whatever is not known."""

    def braced(row: Row) -> str:
        return f"{{{formula(row, as_text)}}}"

    def tex(node: Node) -> str:
        match node:
            case "<" | "]":
                # The space keeps a reader of Markdown from seeing a tag or a link.
                return node + " "
            case str() if node in symbols.SYMBOLS:
                return node + " " * node[-1].isalpha()
            case str():
                return node if re.fullmatch(r"[A-Za-z0-9.,;/|!?*@]", node) else as_text(node)
            case Words(text):
                return as_text(text)
            case Sized(size, delimiter):
                return size + tex(delimiter)
            case Fenced(left, body, right):
                return rf"\left{tex(left)}{formula(body, as_text)}\right{tex(right)}"
            case Scripts(base, below, above):
                marks = [m + braced(x) for m, x in (("_", below), ("^", above)) if x is not None]
                bare = base != "'" and (not isinstance(base, str) or base not in _GAPS)
                return (tex(base) if bare else braced((base,))) + "".join(marks)
            case Array(name, rows):
                lines = r" \\ {}".join(" & ".join(formula(c, as_text) for c in r) for r in rows)
                return rf"\begin{{{name}}}{{}}{lines}\end{{{name}}}"
            case Command(r"\sqrt", (index, radicand)):
                return rf"\sqrt[{braced(index)}]{braced(radicand)}"
            case Command(r"\mathbb", (("1",),)):
                return r"\mathbf{1}"
            case Command(name, arguments) if name in _COMMANDS:
                text = name + "".join(map(braced, arguments))
                return f"{{{text}}}" if name in symbols.ACCENTS else text
            case Command(name, arguments):
                return as_text(name) + "".join(rf"\{{{formula(x, as_text)}\}}" for x in arguments)
        raise TypeError(node)

    # A prime is a superscript, and so needs a base of its own after another.
    marked = (
        "{}" * (x == "'" and isinstance(before, Scripts)) + tex(x)
        for before, x in pairwise(("", *row))
    )
    return "".join(marked).rstrip(" ") + " " * (row[-1:] == ("\\ ",))
