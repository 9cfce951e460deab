"""Instances written down exactly, as JSON and for the eye."""

import dataclasses
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.arithmetic import Real

_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η",
    "theta": "θ", "lam": "λ", "mu": "μ", "xi": "ξ", "pi": "π", "rho": "ρ", "tau": "τ",
}  # fmt: skip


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
    return getattr(data, "__name__", None) or str(data)


def describe(encoded: Mapping[str, Any], indent: str = "") -> list[str]:
    """One line to a symbol, such as ``γ = 19/20``, for an encoded instance."""
    lines = []
    for name, value in encoded.items():
        stem, mark, suffix = name.partition("_")
        symbol = _GREEK.get(stem, stem) + mark + suffix
        if isinstance(value, dict) and len(line := ", ".join(describe(value))) <= 90:
            lines.append(f"{indent}{symbol}: {line}")
        elif isinstance(value, dict):
            lines += [f"{indent}{symbol}:", *describe(value, indent + "  ")]
        else:
            lines.append(f"{indent}{symbol} = {_inline(value)}")
    return lines


def _inline(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return re.sub(r"(?<![\d.])(\d*?[1-9])(0{7,})(?![\d.])", _scientific, str(value))


def _scientific(match: re.Match[str]) -> str:
    return f"{match[1]}e{len(match[2])}"
