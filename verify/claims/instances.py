"""Instances written down exactly, as JSON and for the eye."""

import dataclasses
import hashlib
import marshal
import re
from collections.abc import Collection, Mapping
from decimal import Context
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb, ctx, fmpq

from verify.arithmetic import Evidence, Real, convert
from verify.arithmetic.real import wrap

_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η",
    "theta": "θ", "lam": "λ", "mu": "μ", "xi": "ξ", "pi": "π", "rho": "ρ", "tau": "τ",
}  # fmt: skip


READINGS: dict[int, Any] = {}
"""By their ids, the latest data that cannot change, each with its ``Real``s and its structure. A
climb changes a little of an instance, and the rest is not read again. Under 0 is the precision."""
_MOST_READINGS, _EXACT = 2000, Evidence.EXACT


class _Opaque(Exception):
    """A value that cannot be read through, such as a function."""


def identity(instance: Mapping[str, Any]) -> bytes | None:
    """Bytes that only equal instances share, or None if that cannot be told."""
    try:
        whole = [
            (name, found[2] if (found := _recalled(value)) else _structure(value))
            for name, value in sorted(instance.items())
        ]
    except _Opaque:
        return None
    # Version 2 writes no references, so the bytes do not depend on which objects are shared.
    return hashlib.blake2b(marshal.dumps(whole, 2), digest_size=16).digest()


def as_reals(value: Any) -> Any:
    """The value of a symbol, as a claim is given it."""
    return found[1] if (found := _recalled(value)) else convert(value, Real)


def _recalled(data: Any) -> tuple[Any, Any, Any] | None:
    # A record may cache enclosures, which must not outlive their precision.
    if READINGS.get(0) != (precision := ctx.prec) or len(READINGS) > _MOST_READINGS:
        READINGS.clear()
        READINGS[0] = precision
    return READINGS.get(id(data)) or _reading(data)


def _reading(data: Any) -> tuple[Any, Any, Any] | None:
    """For rationals, counts and text, in tuples or in a record whose class says ``reusable``."""
    kind: Any = type(data)
    if kind is Fraction:
        form: Any = data.as_integer_ratio()
        read: Any = wrap(fmpq(*form), _EXACT)
    elif kind is tuple or "reusable" in vars(kind):
        read, form = [], [id(kind)]
        for x in data if kind is tuple else [getattr(data, name) for name in _fields(kind)]:
            if type(x) is int or type(x) is str:
                found: Any = x, x, x
            elif not (found := READINGS.get(id(x)) or _reading(x)):
                return None
            read.append(found[1])
            form.append(found[2])
        read = tuple(read) if kind is tuple else kind(*read)
    else:
        return None
    READINGS[id(data)] = found = data, read, form
    return found


def _structure(data: Any) -> Any:
    kind = type(data)
    if kind is Fraction:
        return data.as_integer_ratio()
    if kind is tuple or kind is list:
        return [kind is list, *[x if type(x) is int else _structure(x) for x in data]]
    if data is None or kind in (int, bool, float, str, bytes):
        return data
    if kind is dict:
        return ["dict", *[[_structure(key), _structure(x)] for key, x in data.items()]]
    if kind is Real and data.is_rational:
        return "Real", int(data.value.p), int(data.value.q), int(data.evidence)
    if dataclasses.is_dataclass(kind):
        return "record", id(kind), [_structure(getattr(data, name)) for name in _fields(kind)]
    if kind.__module__ == "numpy" and hasattr(data, "tolist"):
        return "array", str(data.dtype), data.shape, _structure(data.tolist())
    raise _Opaque


@cache
def _fields(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(kind))


def quantities(instance: Mapping[str, Any]) -> dict[str, int | Fraction]:
    """The numbers that stand alone in an instance, and its sizes: T, M.gamma, M.S, len(v)."""
    found: dict[str, Any] = {}
    for name, value in instance.items():
        kind = type(value)
        if kind is tuple or kind is list:
            found[f"len({name})"] = len(value)
        elif dataclasses.is_dataclass(kind):
            for part in (*_fields(kind), "S"):
                found[f"{name}.{part}"] = getattr(value, part, None)
            if type(shape := getattr(value, "shape", None)) is tuple:
                found[f"{name}.A"] = max(shape, default=None)
        else:
            found[name] = value
    return {name: x for name, x in found.items() if type(x) is Fraction or type(x) is int}


def encode(data: Any) -> Any:
    """Plain JSON data. A rational, and an integer too long for a double, become exact strings."""
    if data is None or isinstance(data, str) or (isinstance(data, int) and abs(data) < 2**53):
        return data
    if isinstance(data, int | Fraction):
        # Unlike Python's, flint's conversion to text has no limit on digits.
        return str(fmpq(data.numerator, data.denominator))
    if isinstance(data, list | tuple):
        return [encode(item) for item in data]
    if isinstance(data, Mapping):
        return {str(key): encode(item) for key, item in data.items()}
    if isinstance(data, Real):
        return str(data.value)
    if hasattr(data, "_symbols"):
        return encode(data._symbols())
    if dataclasses.is_dataclass(data):
        return {f.name: encode(getattr(data, f.name)) for f in dataclasses.fields(data)}
    if type(data).__module__ == "numpy" and hasattr(data, "tolist"):
        return encode(data.tolist())
    return getattr(data, "__name__", None) or str(data)


def used(encoded: Mapping[str, Any], unused: Collection[str]) -> dict[str, Any]:
    """An encoded instance without the symbols, and parts such as ``M.q``, named in ``unused``."""
    return {
        name: {k: x for k, x in value.items() if f"{name}.{k}" not in unused}
        if isinstance(value, dict)
        else value
        for name, value in encoded.items()
        if name not in unused
    }


def describe(encoded: Mapping[str, Any], indent: str = "") -> list[str]:
    """One line to a symbol, such as ``γ = 19/20``, and one to each row of a table."""
    lines = []
    for name, value in encoded.items():
        if isinstance(value, dict) and len(line := ", ".join(describe(value))) <= 60:
            lines.append(f"{indent}{symbol(name)}: {line}")
        elif isinstance(value, dict):
            lines += [f"{indent}{symbol(name)}:", *describe(value, indent + "  ")]
        elif name == "P" and _is_table(value) and all(map(_is_table, value)):
            lines += [
                f"{indent}P(· | state {s}, action {a}) = {_inline(row)}"
                for s, rows in enumerate(value)
                for a, row in enumerate(rows)
            ]
        elif _is_table(value) and len(value) <= 24:
            rows = [f"{symbol(name)}[{s}] = {_inline(row)}" for s, row in enumerate(value)]
            together = ", ".join(rows)
            lines += [indent + row for row in ([together] if len(together) <= 80 else rows)]
        else:
            lines.append(f"{indent}{symbol(name)} = {_inline(value)}")
    return lines


def symbol(name: str) -> str:
    """``M.gamma`` as M.γ, and ``pi_new`` as π_new."""
    return re.sub(r"[^\W_]+", lambda word: _GREEK.get(word[0], word[0]), name)


def span(name: str, least: str, most: str) -> str:
    """Such as "M.γ from 1e-12 to 1 − 1e-12"."""
    ends = dict.fromkeys(map(rounded, (least, most)))
    return f"{symbol(name)} {'from' if len(ends) > 1 else '='} {' to '.join(ends)}"


def rounded(exact: str) -> str:
    """An encoded number to three digits, or its distance from 1 if that is small."""
    x = fmpq(exact)
    if 0 < 1 - x < fmpq(1, 500):
        return f"1 − {rounded(str(1 - x))}"
    if len(exact) <= 6:
        return exact
    return re.sub(r"\.?0*(?=e)|(?<=\.\d)0+$", "", arb(x).mid().str(3, radius=False))


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, list) for x in value)


def _inline(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    text = str(value)
    if re.fullmatch(r"-?\d{1,50}/\d{6,400}", text) and (decimal := _decimal(Fraction(text))):
        return decimal
    return re.sub(r"(/?)(?<![\d.])(\d*?[1-9])(0{7,})(?![\d.])", _scientific, text)


def _decimal(x: Fraction) -> str:
    """The decimal that equals x, if it has at most 15 significant digits."""
    decimal = Context(prec=15).divide(x.numerator, x.denominator)
    return str(decimal).lower() if decimal == x else ""


def _scientific(match: re.Match[str]) -> str:
    number = f"{match[2]}e{len(match[3])}"
    return f"/({number})" if match[1] else number
