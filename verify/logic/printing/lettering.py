"""Pieces of TeX: how a name is spelt, where it needs brackets, and how wide a formula is."""

import re
from typing import Any

SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)
"""How tightly a piece of TeX binds."""

OPEN, NAMED, CLOSE = "\ue000", "\ue001", "\ue002"
"""A mark is OPEN, a key, NAMED, the text that it marks, and CLOSE. A book makes a link of it."""

MARKED = f"{OPEN}([a-z0-9-]+){NAMED}([^{OPEN}{CLOSE}]*){CLOSE}"
"""The pattern of a mark with none inside it."""
_MARK = re.compile(f"{OPEN}[^{NAMED}]*{NAMED}|{CLOSE}")
_GREEK = re.compile(
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|kappa|[lL]ambda|mu|nu|xi|pi|rho|sigma"
    "|tau|[pP]hi|chi|[pP]si|[oO]mega|ell"
)
_SIGN = r"[,;:|=<>+]|\\(?:mid|in|le|ge|ne|to|[, |])"
_OPENS = re.compile(rf"(?:^|[{{(\[]|\\langle|\\lVert|{_SIGN})\s*$")
_CLOSES = re.compile(rf"\s*(?:$|[-}})\]]|\\(?:rangle|rVert|right|bigr|text|\}})|{_SIGN})")
_GROUP = r"\{[^{}]*\}|\([^()]*\)|\|[^|]*\||\\langle((?!\\langle).)*?\\rangle"
_STACKED = r"([_^])\{([^{}]*)\}|\\frac\{([^{}]*)\}\{([^{}]*)\}|(?<![_^}])(?<!frac)\{([^{}]*)\}"
# Only after a single symbol, so that a snake_case word is left alone.
_SCRIPT = re.compile(
    r"(?<=[^\s_^])(?<![A-Za-z]{2})([_^])"
    r"(\{[^{}]*\}|\([^()]*\)|b[12]|\d+(?:\.\d+)?|[A-Za-z]+|[^\W_])"
)
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "prime": "′", "star": "⋆"}


def scripted(text: str) -> list[tuple[str, str]]:
    """Text that was written for a terminal, as pieces with their marks: _ or ^ for an index, as in
    c_m and γ^{2s}, and none for the rest."""
    first, *rest = _SCRIPT.split(text)
    found = [("", first)]
    for mark, index, after in zip(rest[::3], rest[1::3], rest[2::3]):
        if index in _ACCENTS:
            found[-1] = "", found[-1][1] + _ACCENTS[index] + after
        else:
            bare = {"plus": "+", "minus": "−"}.get(index, index.strip("{}"))
            found += [(mark, bare), ("", after)]
    return found


def spelt(name: str) -> str:
    """A name in TeX: ``pi_hat_1`` shows as π̂₁."""
    stem, *marks = name.split("_")
    stem, digits = re.fullmatch(r"(.*?)(\d*)", stem).groups()  # type: ignore[union-attr]
    text, below = _word(stem), [digits] if digits else []
    for mark in marks:
        if mark in ("hat", "bar", "tilde"):
            text = rf"\{mark}{{{text}}}"
        elif mark in ("star", "prime"):
            text = rf"{text}^{{\{mark}}}"
        elif mark:
            below.append({"plus": "+", "minus": "-"}.get(mark) or _word(mark))
    return text + (f"_{{{','.join(below)}}}" if below else "")


def _word(word: str) -> str:
    word = {"lam": "lambda", "eps": "epsilon"}.get(word, word)
    if _GREEK.fullmatch(word):
        return "\\" + word
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


def reduced(pattern: str, by: Any, text: str) -> str:
    """The text, with the pattern replaced from the inside out, until it no longer changes."""
    while (shorter := re.sub(pattern, by, text)) != text:
        text = shorter
    return text


def _bare(text: str) -> str:
    """The text with a # for each part that is in brackets."""
    return reduced(_GROUP, "#", unmarked(text))


def binding(name: str) -> int:
    """How tightly a name binds that the author chose, such as ``t - t_0`` or ``|S||A|``."""
    bare = _bare(name)
    if re.search(r"(?<![_^])[+-]|\\sum", bare):
        return SUM
    return PRODUCT if is_open_ended(name) else POWER if "^" in bare or "##" in bare else ATOM


def is_letter(text: str) -> bool:
    """Whether it is one letter, with its accents and scripts."""
    text = reduced(r"\{[^{}]*\}", "#", unmarked(text))
    letter = r"(\\(hat|bar|tilde|math[a-z]+) ?)?(\\[a-zA-Z]+|[a-zA-Z#])"
    return bool(re.fullmatch(rf"{letter}([_^](\\[a-zA-Z]+|.))*", text))


def is_indexed(text: str) -> bool:
    """Whether it ends in a symbol that has an index."""
    return bool(re.search(r"_(\\[a-zA-Z]+|.)(\^(\\[a-zA-Z]+|.))?$", _bare(text)))


def is_open_ended(text: str) -> bool:
    """Whether a factor written next would seem to be under a slash, or within a logarithm."""
    return bool(re.search(r"/|\\log", _bare(text).rpartition(r"\cdot")[2]))


def needed_between(before: str, after: str) -> int:
    """How tightly an argument must bind, to be read as one thing at this place in a template."""
    if re.search(r"(?<![\w^}])\{$", before) and after.startswith("}"):
        return needed_between(before[:-1], after[1:])  # braces alone are not seen
    if after.lstrip().startswith(("^", "'", "!")):
        return ATOM
    if before.rstrip().endswith("/") or after.startswith(("_", "(")):
        return POWER
    return SUM if _OPENS.search(before) and _CLOSES.match(after) else PRODUCT


def width(text: str) -> int:
    """Roughly how many characters wide the typeset formula is."""
    text = re.sub(r"\\(left|right|Big[lr]|math[a-z]+|text|(wide)?hat|bar|overline)", "", text)
    text = re.sub(r"\\(log|max|min|exp|sup|sum|[lg]e|mid)(?![a-z])|[=<>]", "xxx", unmarked(text))
    text = re.sub(r"\\(?!frac|begin|end)[a-zA-Z]+", "x", re.sub("[-+]", "xx", text))
    text = reduced(_STACKED, _span, text.replace(" ", ""))
    # Of a definition by cases, only the widest row counts.
    rows = r"\\begincases((?:(?!\\begin).)*?)\\endcases"
    return len(reduced(rows, lambda x: max(x[1].split(r"\\"), key=len), text))


def _span(match: re.Match[str]) -> str:
    if match[1]:
        return "x" * ((2 * len(match[2]) + 2) // 3)
    return match[5] if match[5] is not None else max(match[3], match[4], key=len)
