"""Numbers as spreadsheets write them: decimal commas, grouped thousands, percentages."""

import re
from collections.abc import Iterable
from fractions import Fraction

from verify.arithmetic import InputError
from verify.mdp.validation import number

_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}%?")
"""1,234 and 1.234 are each a decimal in one country and a whole number in another."""


class NumberReader:
    """Reads every number of a table with one decimal mark, which the table itself must reveal."""

    def __init__(self, delimiter: str, rows: Iterable[tuple[str, str]]) -> None:
        """``rows`` holds the probability and the reward of each row."""
        self.marks: set[str] = set()
        for probability, reward in rows:
            # No probability is in the thousands, so its mark is always a decimal one.
            for cell in (probability,) if _EITHER.fullmatch(reward) else (probability, reward):
                if cell.count(last := max(".,", key=cell.rfind)) == 1:
                    self.marks.add(last)
        self.usual = "" if delimiter == ";" or self.marks else "."

    def reward(self, cell: str, line: int) -> Fraction:
        place, mark = f"line {line}, reward", _decimal_mark(cell)
        if _EITHER.fullmatch(cell) and mark != self.usual:
            if len(self.marks) != 1:
                whole = cell.replace(mark, "")
                raise InputError(
                    f"{place}: {cell!r} could be a decimal or {whole}; write {cell}0 or {whole}"
                )
            (mark,) = self.marks
        return _read(cell, mark, place)

    def probability(self, cell: str, line: int) -> Fraction:
        p = _read(cell, _decimal_mark(cell), f"line {line}, probability")
        if p < 0:
            raise InputError(f"line {line}: the probability {cell} is negative")
        return p


def _decimal_mark(cell: str) -> str:
    """The last mark in a cell is the decimal one, unless it repeats."""
    last, other = sorted(".,", key=cell.rfind, reverse=True)
    return last if cell.count(last) <= 1 else other


def _read(cell: str, mark: str, place: str) -> Fraction:
    if "_" in cell:
        raise InputError(f"{place}: {cell[:40]!r} is not a number")
    text = cell.replace("−", "-")
    group = "[" + ("." if mark == "," else ",") + " '’\xa0\u202f]"
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({group}\d{{3}})+([{mark}]\d*)?", text):
        text = re.sub(group, "", text)
    text = text.replace(",", ".") if text.count(",") == 1 and "." not in text else text
    if text.endswith("%"):
        return number(text[:-1], place) / 100
    return number(text, place)
