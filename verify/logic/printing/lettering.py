"""Names and templates in TeX: how each is spelt, and where it needs brackets."""

import re

SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)
"""How tightly a piece of TeX binds."""

_GREEK = re.compile(
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|kappa|[lL]ambda|mu|nu|xi|pi|rho|sigma"
    "|tau|[pP]hi|chi|[pP]si|[oO]mega|ell"
)
_SIGN = r"[,;:|=<>+]|\\(?:mid|in|le|ge|ne|to|[, |])"
_OPENS = re.compile(rf"(?:^|[{{(\[]|\\langle|\\lVert|{_SIGN})\s*$")
_CLOSES = re.compile(rf"\s*(?:$|[-}})\]]|\\(?:rangle|rVert|right|bigr|text|\}})|{_SIGN})")
_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\|[^|]*\||\\langle((?!\\langle).)*?\\rangle")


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


def _bare(text: str) -> str:
    """The text with a # for each part that is in brackets."""
    while (shorter := _GROUP.sub("#", text)) != text:
        text = shorter
    return text


def binding(name: str) -> int:
    """How tightly a name binds that the author chose, such as ``t - t_0`` or ``|S||A|``."""
    bare = _bare(name)
    if re.search(r"(?<![_^])[+-]|\\sum", bare):
        return SUM
    return PRODUCT if is_open_ended(name) else POWER if "^" in bare or "##" in bare else ATOM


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
