"""Formulas on one line of Unicode text, with the brackets that a line needs."""

import re
import unicodedata
from dataclasses import dataclass

from verify.logic.printing import parsing, symbols
from verify.logic.printing.parsing import Array, Command, Fenced, Math, Node, Row, Scripts

_BELOW = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
_ABOVE = dict(zip("0123456789−⊤′⋆∗*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ′⋆**"))
_BREAKS = ("sum", "relation", "comma")
"""The roles beside which a fraction needs no brackets."""


@dataclass(frozen=True)
class _Item:
    text: str
    role: str = "plain"
    """A role of ``symbols``; or comma; fraction; or ragged, where the end must be marked."""
    whole: bool = False
    """Whether it holds both of its own bars."""


def readable(text: str, display: str = "") -> str:
    """Prose with its TeX in Unicode. ``display`` goes before and after a displayed formula."""
    # On one line, nothing else would show where a display ends and the next begins.
    text = text if display else text.replace("$$ $$", "$$, $$")
    return "".join(x if isinstance(x, str) else _math(x, display) for x in parsing.pieces(text))


def _math(math: Math, display: str) -> str:
    if not display or not math.displayed:
        return f"({math.tag}) " * bool(math.tag) + _row(math.row)
    match math.row:
        case (Array("gathered", rows),):
            lines = [_row(cells[0]) for cells in rows]
        case _:
            lines = [_row(math.row)]
    lines[0] += f"     ({math.tag})" * bool(math.tag)
    return "".join(display + line + display for line in lines)


def _row(row: Row, tight: bool = False) -> str:
    return _joined(_items(row, tight), tight)


def _items(row: Row, tight: bool) -> list[_Item]:
    items: list[_Item] = []
    for node in row:
        if isinstance(node, Fenced):
            left, right = (_item(x, tight).text * (x != ".") for x in (node.left, node.right))
            items += [_Item(left, "open"), *_items(node.body, tight), _Item(right, "close")]
        elif isinstance(node, Command) and not node.name:
            items += _items(node.arguments[0], tight)
        else:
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


def _item(node: Node, tight: bool) -> _Item:
    match node:
        case "," | ";":
            return _Item(node, "comma")
        case str():
            unknown = node, "ragged" if node[1:] else "plain"
            return _Item(*symbols.SYMBOLS.get(node, unknown))
        case parsing.Sized(_, delimiter):
            return _item(delimiter, tight) if delimiter != "." else _Item("")
        case parsing.Words(text):
            return _Item(text, "ragged" if text[1:] else "plain")
        case Scripts():
            return _scripts(node, tight)
        case Array():
            return _Item(_array(node))
        case Command(name, (top, bottom)) if name in symbols.FRACTIONS:
            upper = _row(top, tight)
            loose = any(
                item.role in (*_BREAKS, "function", "fraction") or item.text == "/"
                for item in _top_level(top)
            )
            return _Item(f"{f'({upper})' if loose else upper}/{_unit(bottom, tight)}", "fraction")
        case Command(name, (top, bottom)) if name in symbols.BINOMIALS:
            return _Item(f"C({_row(top, tight)}, {_row(bottom, tight)})")
        case Command(_, (index, radicand)):
            return _Item(f"({_row(radicand, tight)})^(1/{_unit(index, True)})")
        case Command(name, (argument,)) if name:
            return _command(name, argument, tight)
    return _Item(_row((node,), tight))


def _command(name: str, argument: Row, tight: bool) -> _Item:
    text = _row(argument, tight or name in symbols.ACCENTS)
    if name == r"\sqrt":
        unit = _unit(argument, tight)
        return _Item("√" + unit, "plain" if unit.endswith(")") else "ragged")
    if name in symbols.ACCENTS:
        marked = "".join(letter + symbols.ACCENTS[name] for letter in text)
        return _Item(unicodedata.normalize("NFC", marked))
    if name in symbols.ALPHABETS:
        return _Item("".join(symbols.styled(letter, name) for letter in text))
    if name in symbols.FONTS:
        return _Item(text, "ragged" if text[1:] and not tight else "plain")
    return _Item(text, "function") if "operatorname" in name else _Item(f"{name}{{{text}}}")


def _scripts(node: Scripts, tight: bool) -> _Item:
    base = _item(node.base, tight)
    text = f"({base.text})" if base.role == "fraction" else base.text
    if isinstance(node.base, Command) and node.base.name in ("", r"\sqrt") and text:
        text = _unit((node.base,), tight) if not node.base.name else f"({text})"
    ragged = False
    for mark, row, small in ("_", node.below, _BELOW), ("^", node.above, _ABOVE):
        if row:
            script = _row(row, True)
            if set(script) <= small.keys():
                text += "".join(small[letter] for letter in script)
            else:
                unit = re.fullmatch(r"[^\W_][\u0300-\u036f′]?|[a-z]+|[∞+−⋆*∗]|\([^()]*\)", script)
                whole_word = unit and (mark == "_" or not script.isalpha() or not script[1:])
                text += mark + (script if whole_word else f"({script})")
                ragged = True
    if base.role in ("function", "relation", "sum", "product"):
        return _Item(text, base.role)
    whole = isinstance(node.base, Fenced)
    return _Item(text, "ragged" if ragged else "close" if base.role == "close" else "plain", whole)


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


def _array(array: Array) -> str:
    if array.name in ("aligned", "gathered"):
        text = ""
        for line in (_items(sum(cells, ()), False) for cells in array.rows):
            continues = not line or line[0].role in ("gap", "relation", "sum", "product")
            text += " " if continues or text[-1:] in ",;" else "; "
            text += _joined([_Item(""), *line], False)
        return text.strip()
    comma = " " if array.name == "cases" else ", "
    body = "; ".join(comma.join(map(_row, cells)) for cells in array.rows)
    return f"{{{body}}}" if array.name == "cases" else f"[{body}]"
