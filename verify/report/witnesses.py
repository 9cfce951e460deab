"""A counterexample as a reader wants it: the instance, and the two sides by name."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

from verify.arithmetic.formula import Node
from verify.claims import Claim, Result
from verify.claims.instances import symbol, used
from verify.claims.proving.formula_test import FormulaTest
from verify.claims.results import Case
from verify.logic.printing.clashes import nodes
from verify.logic.printing.tex import tex
from verify.logic.printing.unicode import readable
from verify.logic.statements import name_of
from verify.report.document import Block, Paragraph, Table
from verify.report.sides import STATES, SourceSides, of_formula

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
_LONGEST, _DIGITS = 130, 12
_IN_A_SENTENCE = 5
"""So many symbols need no table, if each speaks for itself."""


class Row(NamedTuple):
    """A symbol of an instance. A rounded value begins with ≈, and a long one ends in …."""

    symbol: str
    value: str
    meaning: str = ""

    def __str__(self) -> str:
        sign = "" if self.value.startswith("≈") else "= "
        return f"{self.symbol} {sign}{self.value}" + f" ({self.meaning})" * bool(self.meaning)


class Witness:
    """The counterexample to a claim. Its ``sentence`` says what fails, and names both sides.

    It is ``certain`` if it rests on exact numbers and enclosures alone.
    """

    def __init__(self, claim: Claim, case: Case, evidence: str) -> None:
        self.case, self.evidence, self.certain = case, evidence, evidence in CERTAIN
        clause, source = _clause(case), SourceSides(claim, case)
        names, self._symbols = [source.name(side["name"]) for side in case.sides], source.symbols
        read = {k: x for k, x in case.constants.items() if k in source.read}
        self._constants = [Row(symbol(k), number(x)) for k, x in read.items()]
        if isinstance(test := claim.conclusions, FormulaTest):
            stated = test.lemma.stated(claim.constants)
            self._symbols = {k: tex(x) for k, x in stated.variables.items() if isinstance(x, Node)}
            for x in (x.args[0] for x in nodes([stated.formula]) if x.op in ("forall", "exists")):
                clause = clause.replace(f" {name_of(x)} = ", f" ${tex(x)}$ = ")
            # A result keeps only the text of its instance, from which no record can be rebuilt.
            if claim.erratum or not any(isinstance(x, dict) for x in case.instance.values()):
                exact = claim.erratum.witness if claim.erratum else decoded(case.instance)
                sides, quantities = of_formula(test, exact, claim.constants, case)
                names, clause = sides or names, clause if case.place or not sides else ""
                self._constants = [_derived(*item) for item in quantities.items()]
        self.sentence = _sentence(case, clause, *names)

    def rows(self, longest: int = _LONGEST) -> list[Row]:
        """The instance, and then the constants of the statement that it does not show."""
        shown = rows(used(self.case.instance, self.case.unused), longest, self._symbols)
        known = {_seen(row.symbol) for row in shown}
        return [*shown, *(row for row in self._constants if _seen(row.symbol) not in known)]


def witness(claim: Claim, result: Result) -> Witness | None:
    """The witness of a refuted claim."""
    case = result.witness
    return Witness(claim, case, result.evidence) if case and case.sides else None


def _clause(case: Case) -> str:
    """Which conclusion it is, and where. An enclosure is given by a short number inside it."""

    def centre(x: re.Match[str]) -> str:
        return "0" if abs(Decimal(x[1])) <= 2 * Decimal(x[2]) else _figure(x[1])

    label = case.label if re.fullmatch(r"(\(\S+\))?", case.label) else f"“{case.label}”"
    place = short(re.sub(r"([-\d.e+]+) ± ([\d.e+-]+)", centre, case.place))
    return " at ".join(filter(None, [label, place]))


def _sentence(case: Case, clause: str, subject: str, other: str) -> str:
    left, right = (side["value"] for side in case.sides)
    # A fraction is hard to compare with a decimal.
    value, bound = (_figure(_decimal(x) if "." in left + right else x) for x in (left, right))
    gap = case.comparison.partition("left − right = ")[2].removesuffix(")")
    gap = _figure(gap or _difference(left, right)) if value == bound else ""
    if not other and bound != right and re.fullmatch(r"-?\d+/\d{1,4}", right):
        bound = f"{short(right)} ({bound})"
    target = f"{other or 'the other'}, which is {bound}" if other or not subject else bound
    return (
        f"{f'For {clause},' if clause else 'Here'} {subject or 'one side'} is {value}. "
        f"It should be {_WANTED[case.relation]} {target}."
    ) + f" The first minus the second is {gap}." * bool(gap)


def compared(case: Case, lead: str = "Instance", false: bool = False) -> Iterator[Block]:
    """One comparison, and the instance on which it was made."""
    opening = f"For {clause}, it" if (clause := _clause(case)) else "It"
    text = f"{opening} reads {short(case.comparison)}{', which is false' * false}."
    for hand, side in zip(("left", "right"), case.sides):
        if side["name"] not in ("", side["value"]):
            text += f" The {hand} side is {side['name']}.".replace("$", r"\$")
    yield Paragraph(text * bool(case.comparison), lead)
    yield from values(rows(used(case.instance, case.unused)))


def values(shown: list[Row]) -> list[Block]:
    """The symbols of an instance, in a sentence or a table."""
    shown = [x._replace(symbol=re.sub(r"(.+)\.([a-z]+)$", r"\2 of \1", x.symbol)) for x in shown]
    width = 3 if any(row.meaning for row in shown) else 2
    if width == 3 or len(shown) > _IN_A_SENTENCE:
        return [Table(("Symbol", "Value", "Meaning")[:width], [row[:width] for row in shown])]
    return [Paragraph(f"The instance: {'; '.join(map(str, shown))}.")] if shown else []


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
        own = re.sub(r"^(.)_hat$", "\\1\u0302", symbol(key))
        own = f"${symbols[key]}$" if symbols and key in symbols else own
        shown, meaning = _FIELDS[key] if is_mdp else (own, "")
        if isinstance(value, dict):
            whole = "" if key == "M" or len(instance) == 1 else f"{shown}."
            found += [row._replace(symbol=whole + row.symbol) for row in rows(value, longest)]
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
