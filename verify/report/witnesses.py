"""A counterexample as a reader wants it: the instance, and the two sides by name."""

import inspect
import re
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import Any

from verify.arithmetic import Real, convert, precision
from verify.arithmetic.formula import Formula
from verify.claims import Claim, Result
from verify.claims.bodies import read
from verify.claims.instances import describe, encode, used
from verify.claims.results import Case
from verify.logic.printing.tex import tex
from verify.report.recomputing import DIGITS, decoded, recomputation
from verify.report.relations import conclusions

_MEANINGS = {
    "gamma": "discount", "P": "transitions P[s][a][s′]", "r": "rewards r[s][a]",
    "mu": "start distribution", "q": "reference distribution q[s][a]",
    "H": "length of the chain", "N": "states in all", "m": "states in a booster set",
    "n1": "states in the first buffer", "n2": "states in the second buffer", "c_p": "",
}  # fmt: skip
"""The fields of a general MDP and of the hard MDP."""
_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_NUMBER = re.compile(r"(R\()?[-\d.,/'\" ]*\)?")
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
    unused: tuple[str, ...] = ()
    """The symbols, and parts such as ``M.q``, on which the failure does not depend."""
    constants: tuple[Row, ...] = ()
    """Those of the body that occur in the names of the sides."""

    @property
    def instance(self) -> dict[str, Any]:
        """The whole instance, as encoded."""
        return self.case.instance

    @property
    def certain(self) -> bool:
        """Whether it rests on exact numbers and enclosures alone."""
        return self.evidence in ("exact", "interval")

    @property
    def rows(self) -> list[Row]:
        return rows(used(self.instance, self.unused))

    @property
    def sentence(self) -> str:
        """What fails."""
        wanted = {"<": "less than", "≤": "at most", ">": "greater than", "≥": "at least"}
        wanted |= {"=": "equal to", "≠": "different from"}
        left, right = self.left, self.right
        subject = "the left side is" if left.name == left.value else f"{left.name} is"
        target = (
            right.value if right.name == right.value else f"{right.name}, which is {right.value}"
        )
        where = f", where {' and '.join(map(str, self.constants))}" * bool(self.constants)
        return (
            f"{f'For {self.clause},' if self.clause else 'Here'} {subject} {left.value}. "
            f"It should be {wanted[self.relation]} {target}{where}."
        ) + f" The first minus the second is {self.difference}." * bool(self.difference)


def witness(claim: Claim, result: Result) -> Witness | None:
    """The witness of a refuted claim."""
    case = result.witness
    if not case or not case.sides:
        return None
    (left, right), relation = (side["value"] for side in case.sides), case.relation
    gap = case.comparison.partition("left − right = ")[2].removesuffix(")")
    label = case.label if case.label[:1] in "(" else f"“{case.label}”"
    clause, unused = " at ".join(filter(None, [label, case.place])), case.unused
    if (own := recomputation(claim)) and (sides := own.sides()):
        # The report then shows the very numbers that its script prints.
        names, line, clause = (sides[0], sides[2]), sides[1], ""
        left, right, gap = map(str, (line.left, line.right, line.left - line.right))
        relation = _SIGNS.get(line.relation, line.relation)
        unused = [name for name in case.instance if name not in own.arguments]
    elif formula := _formula_names(claim, case.instance):
        names, clause = formula, ""
    else:
        names = case.sides[0]["name"] or "the left side", case.sides[1]["name"] or "the right side"
    # A fraction is hard to compare with a decimal.
    values = [_figure(_decimal(x) if "." in left + right else x) for x in (left, right)]
    difference = _figure(gap or _difference(left, right)) if values[0] == values[1] else ""
    # A side that is a number needs no other name.
    a, b = (Side(x if _NUMBER.fullmatch(name) else name, x) for name, x in zip(names, values))
    constants = _constants(claim, case, names)
    return Witness(
        case, clause, a, relation, b, result.evidence, difference, tuple(unused), constants
    )


def _constants(claim: Claim, case: Case, names: tuple[str, str]) -> tuple[Row, ...]:
    """A side that is named by its source may read a constant, which no instance shows."""
    sources = [side["name"] for side in case.sides if side["name"] in names]
    words = re.findall(r"(?<![.\w])\w+", " ".join(x for x in sources if not x.isidentifier()))
    defaults = {k: x.default for k, x in inspect.signature(claim.conclusions).parameters.items()}
    return tuple(
        Row(name, number(encode(value)))
        for name, value in {**defaults, **claim.constants}.items()
        if name in words and name not in case.instance and type(value) in (int, Fraction, Real)
    )


def _formula_names(claim: Claim, instance: dict[str, Any]) -> tuple[str, str] | None:
    """The sides of the formula that fails, in TeX. A side that is a number has no name."""
    if not (formulas := conclusions(claim)):
        return None
    exact = claim.erratum.witness if claim.erratum else decoded(instance, dict)
    if not claim.erratum and any(isinstance(x, dict) for x in exact.values()):
        return None
    with precision(DIGITS):
        symbols = convert({**exact, **claim.constants}, Real)
        made = [x[1] for x in read(claim.conclusions, symbols) if isinstance(x, tuple)]
        for comparison, formula in zip(made, formulas):
            # A theorem's equation may be turned round unseen, where one side is a whole number.
            if comparison.truth is False and formula.op not in "=≠":
                sides = formula.lhs, formula.rhs
                left, right = (f"${tex(x)}$" if type(x) is Formula else "" for x in sides)
                # Python turns a comparison round when a number stands to the left of a formula.
                kept = right or (comparison.rhs == Real(formula.rhs)).truth
                same = kept and comparison.relation == formula.relation
                return (left, right) if same else (right, left)
    return None


def _decimal(text: str) -> str:
    top, _, bottom = text.partition("/")
    return f"{Decimal(top) / Decimal(bottom):g}" if bottom else text


def _figure(text: str) -> str:
    """A computed value, to six digits."""
    if not re.fullmatch(r"-?\d+\.\d{6,}(e[-+]?\d{1,15})?", text):
        return short(text)
    return short(f"{Decimal(text):.6g}")


def figure(value: str, error: str) -> str:
    """A value to six digits, with its error unless that is too small to show in them."""
    shown = _figure(value)
    shown = shown.rstrip("0").rstrip(".") if re.fullmatch(r"-?\d+\.\d+", shown) else shown
    with localcontext(Emax=MAX_EMAX, Emin=MIN_EMIN):
        is_small = Decimal(error) * 10**7 <= abs(Decimal(_decimal(value)))
    return shown if is_small else f"{shown} ± {short(error)}"


def _difference(left: str, right: str) -> str:
    try:
        return f"{Decimal(left) - Decimal(right):.3g}"
    except ArithmeticError:
        return ""


def rows(instance: dict[str, Any], longest: int = _LONGEST) -> list[Row]:
    """One row to a symbol of an encoded instance. An MDP gives a row to each of its fields."""
    found = []
    is_mdp = "gamma" in instance and len(instance) > 1 and instance.keys() <= _MEANINGS.keys()
    is_mdp = is_mdp and bool(instance.keys() & {"P", "n1"})
    for key, value in instance.items():
        symbol = describe({key: 0})[0].removesuffix(" = 0")
        symbol = re.sub(r"^(.)_hat$", "\\1\u0302", symbol)
        if isinstance(value, dict):
            inner = rows(value, longest)
            own = "" if key == "M" or len(instance) == 1 else f"{symbol}."
            found += [Row(own + row.symbol, row.value, row.meaning) for row in inner]
        else:
            text = number(value)
            text = text if len(text) <= longest else text[:longest].rpartition(" ")[0] + " …"
            text = "≈ " + text.replace("≈", "") if "≈" in text else text
            found.append(Row(symbol, text, _MEANINGS[key] if is_mdp else ""))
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
        return str(value)
    return short((f"{x:f}" if -5 < x.adjusted() < 9 else f"{x:e}") if exact else f"≈{x:.6g}")


def short(text: str) -> str:
    """``1.5e+60`` as 1.5×10⁶⁰."""

    def power(match: re.Match[str]) -> str:
        exponent = str(int(match[2])).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{match[1]}×10{exponent}".removeprefix("1×")

    return re.sub(r"([\d.]+)e([-+]?\d{1,100})", power, text)
