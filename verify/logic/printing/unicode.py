"""Formulas on one line of Unicode text, with the brackets that a line needs."""

import re
import unicodedata
from typing import Any, NamedTuple

from verify.logic.printing import symbols
from verify.logic.printing.parsing import Math, Row, pieces

_BELOW = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
_ABOVE = dict(zip("0123456789−⊤′⋆∗*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ′⋆**"))
_BREAKS = ("sum", "relation", "comma")
"""The roles beside which a fraction needs no brackets."""


class _Item(NamedTuple):
    text: str
    role: str = "plain"
    """A role of ``symbols``; or comma; fraction; or ragged, where the end must be marked."""
    whole: bool = False
    """Whether it holds both of its own bars."""


def readable(text: str, display: str = "") -> str:
    """Prose with its TeX in Unicode. ``display`` goes before and after a displayed formula."""
    # On one line, nothing else would show where a display ends and the next begins.
    text = text if display else text.replace("$$ $$", "$$, $$")
    return "".join(x if isinstance(x, str) else _math(x, display) for x in pieces(text))


def _math(math: Math, display: str) -> str:
    if not display or not math.displayed:
        return f"({math.tag}) " * bool(math.tag) + _row(math.row)
    is_gathered = [node[:2] for node in math.row] == [("array", "gathered")]
    lines = [_row(row) for (row,) in (math.row[0][2] if is_gathered else [[math.row]])]
    lines[0] += f"     ({math.tag})" * bool(math.tag)
    return "".join(display + line + display for line in lines)


def _row(row: Row, tight: bool = False) -> str:
    return _joined(_items(row, tight), tight)


def _items(row: Row, tight: bool) -> list[_Item]:
    items: list[_Item] = []
    for node in row:
        match node:
            case "fence", left, body, right:
                left, right = (_item(("size", "", x), tight).text for x in (left, right))
                items += [_Item(left, "open"), *_items(body, tight), _Item(right, "close")]
            case "{", body:
                items += _items(body, tight)
            case _:
                items.append(_item(node, tight))
    return items


def _joined(items: list[_Item], tight: bool) -> str:
    text = ""
    for k, item in enumerate(items):
        word = item.text
        before = next((x for x in reversed(items[:k]) if x.role != "gap"), _Item("", "open"))
        after = next((x for x in items[k + 1 :] if x.role != "gap"), _Item("", "close"))
        ends = after.role in (*_BREAKS, "close") or after.text == "."
        if item.role == "fraction" and not (before.role in (*_BREAKS, "open") and ends):
            word = f"({word})"
        if item.role in ("sum", "relation", "product") and (not tight or word.isalpha()):
            is_sign = item.role == "sum" and before.role in (*_BREAKS, "open", "product")
            word = word if is_sign else f" {word} "
        elif item.role == "comma" and not tight:
            word += " "
        elif item.role != "gap" and _set_apart(before, item.role, word):
            word = " " + word
        text += word
    return re.sub(" +", " ", text).replace(": =", ":=").replace(" ,", ",").strip()


def _set_apart(before: _Item, role: str, word: str) -> bool:
    """Whether a space must show where one factor ends and the next begins."""
    if role in ("close", "comma", "sum", "relation") or word[:1] in "/.|‖′":
        return before.role == "function" and word in ("|", "‖")
    if before.role in ("function", "ragged"):
        return word[:1] not in ("(", "[", "{") or before.text[:1] in "∑∏∫"
    return role == "function" and before.role not in (*_BREAKS, "open") and before.text != "/"


def _item(node: Any, tight: bool) -> _Item:
    match node:
        case "," | ";":
            return _Item(node, "comma")
        case str() if node in symbols.SYMBOLS:
            return _Item(*symbols.SYMBOLS[node])
        case str(text) | ("words", text):
            return _Item(text, "ragged" if text[1:] else "plain")
        case "size", _, delimiter:
            return _item(delimiter, tight) if delimiter != "." else _Item("")
        case "fence" | "{", *_:
            return _Item(_row([node], tight))
        case "_", base, below, above:
            return _scripts(base, below, above, tight)
        case "array", name, lines:
            return _Item(_array(name, lines))
        case "root", index, radicand:
            return _Item(f"({_row(radicand, tight)})^(1/{_unit(index, True)})")
        case r"\sqrt", radicand:
            unit = _unit(radicand, tight)
            return _Item("√" + unit, "plain" if unit.endswith(")") else "ragged")
        case name, top, bottom if name in symbols.BINOMIALS:
            return _Item(f"C({_row(top, tight)}, {_row(bottom, tight)})")
        case _, top, bottom:
            upper, apart = _row(top, tight), (*_BREAKS, "function", "fraction")
            loose = any(x.role in apart or x.text == "/" for x in _top_level(top))
            return _Item(f"{f'({upper})' if loose else upper}/{_unit(bottom, tight)}", "fraction")
    name, text = node[0], _row(node[1], tight or node[0] in symbols.ACCENTS)
    if mark := symbols.ACCENTS.get(name):
        return _Item(unicodedata.normalize("NFC", "".join(letter + mark for letter in text)))
    if name in symbols.ALPHABETS:
        return _Item("".join(symbols.styled(letter, name) for letter in text))
    if name in symbols.FONTS:
        return _Item(text, "ragged" if text[1:] and not tight else "plain")
    return _Item(text, "function") if "operatorname" in name else _Item(f"{name}{{{text}}}")


def _scripts(base: Any, below: Row, above: Row, tight: bool) -> _Item:
    text, role, _ = _item(base, tight)
    if role == "fraction" or base[0] == r"\sqrt" or base[0] == "root":
        text = f"({text})"
    elif base[0] == "{" and text:
        text = _unit([base], tight)
    end = "close" if role == "close" else "plain"
    for mark, script, small in ("_", _row(below, True), _BELOW), ("^", _row(above, True), _ABOVE):
        if set(script) <= small.keys():
            text += "".join(small[letter] for letter in script)
        else:
            unit = re.fullmatch(r"[^\W_][\u0300-\u036f′]?|[a-z]+|[∞+−⋆*∗]|\([^()]*\)", script)
            whole_word = unit and (mark == "_" or not script.isalpha() or not script[1:])
            text, end = text + mark + (script if whole_word else f"({script})"), "ragged"
    is_operator = role in ("function", "relation", "sum", "product")
    return _Item(text, role if is_operator else end, base[0] == "fence")


def _top_level(row: Row) -> list[_Item]:
    """The items outside all brackets, where a bracket with what it holds counts as one."""
    found, depth, barred = [], 0, False
    for item in _items(row, False):
        bar = item.role in ("plain", "ragged") and item.text[:1] in ("|", "‖") and not item.whole
        if not depth and not barred:
            found.append(item)
        barred ^= bar and not depth
        depth += (item.role == "open") - (item.role == "close" or item.text[:2] in (")^", ")_"))
    return found


def _unit(row: Row, tight: bool) -> str:
    """A row in brackets, unless it is one number, one symbol or one bracket."""
    text, items = _row(row, tight), _top_level(row)
    alone = len(items) == 1 and items[0].role != "fraction"
    return text if alone or re.fullmatch(r"[\d.]+[⁰¹²³⁴-⁹⁻]*", text) else f"({text})"


def _array(name: str, lines: list[list[Row]]) -> str:
    if name in ("aligned", "gathered"):
        text = ""
        for line in (_items([x for cell in cells for x in cell], False) for cells in lines):
            continues = not line or line[0].role in ("gap", "relation", "sum", "product")
            text += " " if continues or text[-1:] in ",;" else "; "
            text += _joined([_Item(""), *line], False)
        return text.strip()
    body = "; ".join((" " if name == "cases" else ", ").join(map(_row, x)) for x in lines)
    return f"{{{body}}}" if name == "cases" else f"[{body}]"
