"""A counterexample as a reader wants it: the instance, and the two sides by name."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.claims import Claim, Result
from verify.claims.instances import describe

_MEANINGS = {
    "gamma": "discount", "P": "transitions P[s][a][s′]", "r": "rewards r[s][a]",
    "mu": "start distribution", "q": "reference distribution q[s][a]",
    "H": "length of the chain", "N": "states in all", "m": "states in a booster set",
    "n1": "states in the first buffer", "n2": "states in the second buffer", "c_p": "",
}  # fmt: skip
"""The fields of a general MDP and of the hard MDP."""
_LONGEST = 130
_DIGITS = 12


@dataclass(frozen=True)
class Row:
    """A symbol of an instance. A rounded value begins with ≈, and a long one ends in …."""

    symbol: str
    value: str
    meaning: str = ""

    def __str__(self) -> str:
        sign = "" if self.value.startswith("≈") else "= "
        return f"{self.symbol} {sign}{self.value}" + f" ({self.meaning})" * bool(self.meaning)


@dataclass(frozen=True)
class Side:
    """One side of a comparison. ``name`` is prose, with TeX between dollar signs."""

    name: str
    value: str


@dataclass(frozen=True)
class Witness:
    """On ``instance``, as encoded, the claim asserts ``left relation right``, and that is false."""

    instance: dict[str, Any]
    clause: str
    """Which conclusion fails and where, if the claim has several."""
    left: Side
    relation: str
    right: Side
    evidence: str

    @property
    def certain(self) -> bool:
        """Whether it rests on exact numbers and enclosures alone."""
        return self.evidence in ("exact", "interval")

    @property
    def rows(self) -> list[Row]:
        return rows(self.instance)

    @property
    def sentence(self) -> str:
        """What fails."""
        wanted = {"<": "less than", "≤": "at most", ">": "greater than", "≥": "at least"}
        wanted |= {"=": "equal to", "≠": "different from"}
        left, right = self.left, self.right
        # A side that is a number has no other name.
        target = (
            right.value if right.name == right.value else f"{right.name}, which is {right.value}"
        )
        return (
            f"{f'In {self.clause},' if self.clause else 'Here'} {left.name} is {left.value}. "
            f"It should be {wanted[self.relation]} {target}."
        )


def witness(claim: Claim, result: Result) -> Witness | None:
    """The witness of a refuted claim."""
    case = result.witness
    if not case or not (parts := re.fullmatch(r"(.+?) ([<≤>≥=≠]) (.+)", case.comparison)):
        return None
    left, relation, right = parts.groups()
    clause = " at ".join(filter(None, [case.label, case.place]))
    sides = Side("the left side", short(left)), relation, Side("the right side", short(right))
    return Witness(case.instance, clause, *sides, result.evidence)


def rows(instance: dict[str, Any]) -> list[Row]:
    """One row to a symbol of an encoded instance. An MDP gives a row to each of its fields."""
    found = []
    is_mdp = "gamma" in instance and len(instance) > 1 and instance.keys() <= _MEANINGS.keys()
    is_mdp = is_mdp and bool(instance.keys() & {"P", "n1"})
    for key, value in instance.items():
        symbol = describe({key: 0})[0].removesuffix(" = 0")
        if isinstance(value, dict):
            inner = rows(value)
            own = "" if key == "M" or len(instance) == 1 else f"{symbol}."
            found += [Row(own + row.symbol, row.value, row.meaning) for row in inner]
        else:
            text = _value(value)
            text = text if len(text) <= _LONGEST else text[:_LONGEST].rpartition(" ")[0] + " …"
            text = "≈ " + text.replace("≈", "") if "≈" in text else text
            found.append(Row(symbol, text, _MEANINGS[key] if is_mdp else ""))
    return found


def _value(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, dict):
        return "(" + ", ".join(map(str, rows(value))) + ")"
    if not (number := re.fullmatch(r"(-?\d+)(?:/(\d+))?", str(value))):
        return str(value)
    top, bottom = Decimal(number[1]), Decimal(number[2] or 1)
    x = (top / bottom).normalize()
    exact = len(x.as_tuple().digits) <= _DIGITS and Fraction(x) * Fraction(bottom) == top
    if len(str(value)) <= (6 if exact else 2 * _DIGITS - 8):
        return str(value)
    return short((f"{x:f}" if -5 < x.adjusted() < 9 else f"{x:e}") if exact else f"≈{x:.6g}")


def short(number: str) -> str:
    """``1.5e+60`` as 1.5×10⁶⁰."""

    def power(match: re.Match[str]) -> str:
        exponent = str(int(match[2])).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{match[1]}×10{exponent}".removeprefix("1×")

    return re.sub(r"([\d.]+)e([-+]?\d{1,100})", power, number)
