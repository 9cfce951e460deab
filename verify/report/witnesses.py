"""A counterexample as a reader wants it: the instance, and the two sides by name."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import Any

from verify.arithmetic.formula import Node
from verify.claims import Claim, Result
from verify.claims.instances import symbol, used
from verify.claims.results import Case
from verify.claims.theorems import Theorem
from verify.logic.printing.clashes import nodes
from verify.logic.printing.tex import tex
from verify.logic.statements import name_of
from verify.report.sides import reading
from verify.report.source_sides import STATES, SourceSides
from verify.report.typesetting import readable

_FIELDS = {
    "gamma": ("γ", "discount"), "P": ("P", "transitions, by state, action and next state"),
    "r": ("r", "rewards, by state and action"), "mu": ("μ", "start distribution"),
    "q": ("q", "reference distribution"), "H": ("H", "length of the chain"),
    "N": (f"${STATES}$", "states in all"), "m": ("m", "states in a booster set"),
    "n1": (r"$|\mathcal{S}_1|$", "first buffer"), "n2": (r"$|\mathcal{S}_2|$", "second buffer"),
    "c_p": ("c_p", ""),
}  # fmt: skip
"""The symbol and the meaning of each field of a general MDP and of the hard MDP."""
_WANTED = {"<": "less than", "≤": "at most", ">": "greater than", "≥": "at least"}
_WANTED |= {"=": "equal to", "≠": "different from"}
CERTAIN = ("exact", "interval")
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
    """One side of a comparison. ``name`` is prose with TeX between dollar signs, or empty."""

    name: str
    value: str


@dataclass(frozen=True)
class Witness:
    """On the instance of ``case`` the claim asserts ``left relation right``, and that is false."""

    case: Case
    clause: str
    """Which conclusion fails and where, if the claim has several."""
    left: Side
    relation: str
    right: Side
    evidence: str
    difference: str = ""
    """Left minus right, where their values as shown are the same."""
    constants: Sequence[Row] = ()
    """What the statement names besides the instance: a body's constants, or a model's."""
    symbols: Mapping[str, str] = field(default_factory=dict)
    """How the statement writes the names of the instance."""

    @property
    def instance(self) -> dict[str, Any]:
        """The whole instance, as encoded."""
        return self.case.instance

    @property
    def unused(self) -> list[str]:
        """The symbols, and parts such as ``M.q``, on which the failure does not depend."""
        return self.case.unused

    @property
    def certain(self) -> bool:
        """Whether it rests on exact numbers and enclosures alone."""
        return self.evidence in CERTAIN

    @property
    def rows(self) -> list[Row]:
        return self.listing()

    def listing(self, longest: int = _LONGEST) -> list[Row]:
        """The instance, and then the constants that it does not show."""
        shown = rows(used(self.instance, self.unused), longest, self.symbols)
        known = {_seen(row.symbol) for row in shown}
        return [*shown, *(row for row in self.constants if _seen(row.symbol) not in known)]

    @property
    def sentence(self) -> str:
        """What fails."""
        left, right = self.left, self.right
        subject = left.name or "one side"
        other = right.name or ("" if left.name else "the other")
        target = f"{other}, which is {right.value}" if other else right.value
        return (
            f"{f'For {self.clause},' if self.clause else 'Here'} {subject} is {left.value}. "
            f"It should be {_WANTED[self.relation]} {target}."
        ) + f" The first minus the second is {self.difference}." * bool(self.difference)


def witness(claim: Claim, result: Result) -> Witness | None:
    """The witness of a refuted claim."""
    case = result.witness
    if not case or not case.sides:
        return None
    (left, right), relation = (side["value"] for side in case.sides), case.relation
    gap = case.comparison.partition("left − right = ")[2].removesuffix(")")
    label = case.label if case.label[:1] in "(" else f"“{case.label}”"
    place = re.sub(r"([-\d.e+]+) ± ([\d.e+-]+)", lambda x: _centre(x[1], x[2]), case.place)
    clause = " at ".join(filter(None, [case.label and label, short(place)]))
    source = SourceSides(claim, [*case.instance, *case.constants])
    names = [source.name(side["name"]) for side in case.sides]
    constants = [Row(symbol(k), number(x)) for k, x in case.constants.items() if k in source.read]
    symbols = {name: f"${x}$" for name, x in source.symbols.items()}
    if isinstance(claim, Theorem):
        variables = claim.lemma.stated(claim.constants).variables
        symbols = {name: f"${tex(x)}$" for name, x in variables.items() if isinstance(x, Node)}
        for x in nodes([claim.lemma.stated(claim.constants).formula]):
            if x.op in ("forall", "exists"):
                clause = clause.replace(f" {name_of(x.args[0])} = ", f" ${tex(x.args[0])}$ = ")
        if (instance := _exact(claim, case)) is not None:
            found = reading(claim, instance, case)
            names = [*(found.sides or names)]
            constants = [_derived(*item) for item in found.quantities.items()]
            clause = clause if case.place or not found.sides else ""
    # A fraction is hard to compare with a decimal.
    values = [_figure(_decimal(x) if "." in left + right else x) for x in (left, right)]
    difference = _figure(gap or _difference(left, right)) if values[0] == values[1] else ""
    if not names[1] and values[1] != right and re.fullmatch(r"-?\d+/\d{1,4}", right):
        values[1] = f"{short(right)} ({values[1]})"
    a, b = map(Side, names, values)
    return Witness(case, clause, a, relation, b, result.evidence, difference, constants, symbols)


def _centre(value: str, error: str) -> str:
    """An enclosure, by a short number inside it."""
    return "0" if abs(Decimal(value)) <= 2 * Decimal(error) else _figure(value)


def _exact(claim: Claim, case: Case) -> Mapping[str, Any] | None:
    """The instance itself. A result keeps only its text, from which no record can be rebuilt."""
    if claim.erratum:
        return claim.erratum.witness
    instance = decoded(case.instance)
    return None if any(isinstance(x, dict) for x in instance.values()) else instance


def decoded(data: Any) -> Any:
    """An encoded instance with its rationals as numbers again."""
    if isinstance(data, dict):
        return {key: decoded(value) for key, value in data.items()}
    if isinstance(data, list):
        return [decoded(item) for item in data]
    if not isinstance(data, str) or not re.fullmatch(r"-?\d+(/[1-9]\d*)?", data):
        return data
    return Fraction(*(int(Decimal(part)) for part in data.split("/")))


def _derived(name: str, value: str) -> Row:
    is_exact = re.fullmatch(r"-?\d+(/\d+)?", value)
    text = number(value) if is_exact else f"≈{_figure(value)}"
    return Row(name, text.replace("≈", "≈ "))


def _seen(name: str) -> str:
    return unicodedata.normalize("NFKC", readable(name))


def _decimal(text: str) -> str:
    top, _, bottom = text.partition("/")
    return f"{Decimal(top) / Decimal(bottom):g}" if bottom else text


def _figure(text: str) -> str:
    """A computed value, to six digits. A wide enclosure is given by its ends."""
    if wide := re.fullmatch(r"([\d.]+(?:e.\d{1,5})?) ± ([\d.]+(?:e.\d{1,5})?)", text):
        middle, radius = map(Decimal, wide.groups())
        if 2 * radius > middle:
            low = f"{middle - radius:.2g}" if abs(middle - radius) * 10 > radius else "0"
            return short(f"between about {low} and {middle + radius:.2g}")
    if not re.fullmatch(r"-?\d+\.\d{6,}(e[-+]?\d{1,15})?", text):
        return short(text)
    return short(re.sub(r"(?<=\d)\.0+(?=e|$)|(\.\d*[1-9])0+(?=e|$)", r"\1", f"{Decimal(text):.6g}"))


def figure(value: str, error: str) -> str:
    """A value to six digits, with its error unless that is too small to show in them."""
    shown = _figure(value)
    shown = shown.rstrip("0").rstrip(".") if re.fullmatch(r"−?\d+\.\d+", shown) else shown
    with localcontext(Emax=MAX_EMAX, Emin=MIN_EMIN):
        is_small = Decimal(error) * 10**7 <= abs(Decimal(_decimal(value)))
    return shown if is_small else f"{shown} ± {short(error)}"


def _difference(left: str, right: str) -> str:
    try:
        return f"{Decimal(left) - Decimal(right):.3g}"
    except ArithmeticError:
        return ""


def rows(
    instance: dict[str, Any], longest: int = _LONGEST, symbols: Mapping[str, str] | None = None
) -> list[Row]:
    """One row to a symbol of an encoded instance. An MDP gives a row to each of its fields."""
    found = []
    is_mdp = "gamma" in instance and len(instance) > 1 and instance.keys() <= _FIELDS.keys()
    is_mdp = is_mdp and bool(instance.keys() & {"P", "n1"})
    for key, value in instance.items():
        own = (symbols or {}).get(key) or re.sub(r"^(.)_hat$", "\\1\u0302", symbol(key))
        shown, meaning = _FIELDS[key] if is_mdp else (own, "")
        if isinstance(value, dict):
            inner = rows(value, longest)
            whole = "" if key == "M" or len(instance) == 1 else f"{shown}."
            found += [Row(whole + row.symbol, row.value, row.meaning) for row in inner]
        else:
            text = number(value)
            text = text if len(text) <= longest else text[:longest].rpartition(" ")[0] + " …"
            text = "≈ " + text.replace("≈", "") if "≈" in text else text
            found.append(Row(shown, text, meaning))
    return found


def number(value: Any) -> str:
    """An encoded value in a few characters. ≈ marks each number that is rounded."""
    if isinstance(value, list):
        return "[" + ", ".join(map(number, value)) + "]"
    if isinstance(value, dict):
        return "(" + ", ".join(map(str, rows(value))) + ")"
    if not (digits := re.fullmatch(r"(-?\d+)(?:/(\d+))?", str(value))):
        return str(value)
    top, bottom = Decimal(digits[1]), Decimal(digits[2] or 1)
    x = (top / bottom).normalize()
    exact = len(x.as_tuple().digits) <= _DIGITS and Fraction(x) * Fraction(bottom) == top
    if len(str(value)) <= (8 if exact else 16):
        return short(str(value))
    return short((f"{x:f}" if -5 < x.adjusted() < 9 else f"{x:e}") if exact else f"≈{x:.6g}")


def short(text: str) -> str:
    """``1.5e+60`` as 1.5×10⁶⁰, with a true minus. Of a vast exponent only the size is given."""

    def power(match: re.Match[str]) -> str:
        if len(match[2]) > 7:
            return f"about 10^({short(f'{Decimal(match[2]):.2g}')})"
        exponent = str(int(match[2])).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{match[1]}×10{exponent}".removeprefix("1×")

    return re.sub(r"(?<![\w)])-(?=\d)", "−", re.sub(r"([\d.]+)e([-+]?\d{1,100})", power, text))
