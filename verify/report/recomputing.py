"""The counterexamples that our papers work out a second time, from the printed text alone."""

import contextlib
import importlib.util
import io
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mpmath import iv

from verify import papers
from verify.arithmetic.standalone import R, Sides
from verify.claims import Claim
from verify.claims.instances import encode
from verify.claims.parameters import parameters

DIGITS = 400
"""The precision of a script's intervals: the highest at which a check judges by default."""


@dataclass(frozen=True)
class Recomputation:
    """A function of a paper's module ``scripts``, with its arguments."""

    function: Callable[..., Sides]
    arguments: dict[str, Any]

    def sides(self) -> Sides | None:
        """The line and the names of its sides, if the hypotheses hold and the line fails."""
        digits, iv.dps = iv.dps, DIGITS
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                sides = self.function(**{k: _standalone(x) for k, x in self.arguments.items()})
        except SystemExit:
            return None
        finally:
            iv.dps = digits
        return sides if sides[1].truth is False else None


def is_ours(claim: Claim) -> bool:
    """Whether it belongs to one of the papers that come with this package."""
    return bool(claim.origin and Path(claim.origin.file).is_relative_to(papers.__path__[0]))


def recomputation(claim: Claim, instance: Mapping[str, Any] | None = None) -> Recomputation | None:
    """That of the claim's stored witness, or of another ``instance``, if its paper has one."""
    module = f"{papers.__name__}.{claim.id.partition('.')[0]}.scripts"
    if not is_ours(claim) or not claim.erratum or not importlib.util.find_spec(module):
        return None
    if not (function := importlib.import_module(module).SCRIPTS.get(claim.id)):
        return None
    symbols = decoded(encode(instance or claim.erratum.witness), lambda x: SimpleNamespace(**x))
    return Recomputation(function, {name: getattr(symbols, name) for name in parameters(function)})


def decoded(data: Any, record: Callable[[dict[str, Any]], Any]) -> Any:
    """An encoded instance with its rationals as numbers again, and ``record`` of each dict."""
    if isinstance(data, dict):
        return record({key: decoded(value, record) for key, value in data.items()})
    if isinstance(data, list):
        return [decoded(item, record) for item in data]
    if not isinstance(data, str) or not re.fullmatch(r"-?\d+(/[1-9]\d*)?", data):
        return data
    return Fraction(*(int(Decimal(part)) for part in data.split("/")))


def _standalone(value: Any) -> Any:
    if isinstance(value, SimpleNamespace):
        return SimpleNamespace(**{name: _standalone(x) for name, x in vars(value).items()})
    if isinstance(value, list):
        return [_standalone(item) for item in value]
    return R(value) if isinstance(value, Fraction) else value
