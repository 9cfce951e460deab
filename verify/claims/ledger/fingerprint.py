"""A digest of what a claim computes, which changes when the claim does and not with its layout.

The author's own functions count by their syntax, and by the values of the defaults, closures and
globals that they read, to any depth. A library's functions count by name.
"""

import dataclasses
import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import PurePath
from types import FunctionType, MethodType, ModuleType
from typing import Any

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import Real
from verify.claims.ledger import syntax
from verify.claims.record import Claim
from verify.claims.source import closure, definition, is_library

PARTS = {
    "body": "its body changed, or a default, a helper or a global that the body uses",
    "hypotheses": "the code of its hypotheses changed",
    "constants": "its constants changed",
    "generator": "its generator changed",
    "foil": "its foil changed",
}
"""The parts of a fingerprint, and what it means when each differs."""

_STRATEGY_PARTS = """function _LazyStrategy__args _LazyStrategy__kwargs _transformations
    original_strategies mapped_strategy pack base expand filtered_strategy flat_conditions elements
    element_strategies element_strategy mapping optional definition args kwargs start end min_size
    max_size min_value max_value extend max_leaves _DeferredStrategy__definition"""
"""Hypothesis has no public account of a strategy. Its other attributes fill as it is drawn from."""


class Fingerprints:
    """Takes fingerprints, and remembers the digests of what several claims share."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, str]] = {}
        self._circular: dict[int, tuple[Any, str]] = {}
        self._returns = 0

    def of(self, claim: Claim) -> dict[str, str | None]:
        """A digest of each of the ``PARTS``."""
        foil = claim.foil
        parts = {
            "body": claim.conclusions,
            "hypotheses": list(claim.hypotheses.values()),
            "constants": _named(claim.constants),
            "generator": claim.given,
            "foil": foil and (foil.conclusions, {*foil.without}, _named(foil.constants)),
        }
        return {part: None if x is None else self._whole(x) for part, x in parts.items()}

    def _whole(self, value: Any) -> str:
        self._circular.clear()
        return self._digest(value)

    def _digest(self, value: Any) -> str:
        if (text := _literal(value)) is not None:
            return text
        key = id(value)
        if key in self._known:
            return self._known[key][1]
        if key in self._circular:
            self._returns += 1
            return self._circular[key][1]
        self._circular[key], before = (value, "itself"), self._returns
        digests = [self._digest(part) for part in _parts(value)]
        text = ascii(sorted(digests) if isinstance(value, Set) else digests)
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        # Where references run in a circle, a digest depends on where the circle was entered.
        (self._known if self._returns == before else self._circular)[key] = value, digest
        return digest


def _named(values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return sorted(values.items(), key=lambda item: item[0])


def _literal(value: Any) -> str | None:
    """The text of a value that has no parts. A number counts by its value, whatever its type."""
    if type(value) is Real and value.is_rational:
        value = value.fraction()
    if isinstance(value, Enum):
        return None
    if value is None or isinstance(value, bool | str | bytes | complex | range | slice | Decimal):
        return ascii(value)
    if isinstance(value, int | Fraction):
        return f"{value.numerator:x}/{value.denominator:x}"
    if isinstance(value, float | Real):
        # The last digits of an irrational constant vary with the machine.
        return f"{value:.13g}" if isinstance(value, float) else value.text(13)
    return ascii(value.name) if isinstance(value, PurePath) else None


def _parts(value: Any) -> Sequence[Any]:
    """All that a value means, as further values."""
    kind = type(value)
    if inspect.isfunction(getattr(kind, "fingerprint", None)):
        return [value.fingerprint()]
    if isinstance(value, Claim):
        return [value.conclusions, value.hypotheses, value.constants]
    if isinstance(value, FunctionType):
        return _function(value)
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, _named(value.keywords)]
    if isinstance(value, property | functools.cached_property):
        return [value.fget if isinstance(value, property) else value.func]
    if isinstance(value, ModuleType):
        return [value.__name__.rpartition(".")[2]]
    if isinstance(value, type):
        return _class(value)
    if isinstance(value, SearchStrategy) and not _is_authors(kind):
        return _strategy(value)
    if (callable(value) or kind is classmethod) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    return [*([kind] if _is_authors(kind) else []), *_contents(value)]


def _contents(value: Any) -> Sequence[Any]:
    kind = type(value)
    if isinstance(value, Enum):
        return [value.name, value.value]
    if isinstance(value, Mapping):
        return [part for item in value.items() for part in item]
    if isinstance(value, Sequence | Set):
        return list(value)
    if dataclasses.is_dataclass(kind):
        fields = ((f, getattr(value, f.name, None)) for f in dataclasses.fields(kind))
        return [(f.name, x) for f, x in fields if f.init and x is not f.default]
    if hasattr(value, "_mpf_") or kind.__module__.startswith(("sympy", "flint")):
        return [str(value)]
    for method in "tolist", "to_numpy", "toarray":
        if hasattr(kind, method):
            return [getattr(value, method)()]
    if _is_authors(kind) or kind.__module__.startswith(("verify.", "types")):
        return _named(dict(_state(value)))
    return [getattr(value, "__name__", kind.__name__)]


def _state(value: Any) -> Iterator[tuple[str, Any]]:
    kind = type(value)
    slots = (name for base in kind.__mro__ for name in getattr(base, "__slots__", ()))
    hidden = "__" if _is_authors(kind) else "_"
    for name in {*slots, *getattr(value, "__dict__", ())}:
        cached = isinstance(getattr(kind, name, None), functools.cached_property)
        if not cached and not name.startswith(hidden):
            yield name, getattr(value, name, None)


def _function(function: FunctionType) -> Sequence[Any]:
    code = function.__code__
    held = [function.__defaults__, _named(function.__kwdefaults__ or {})]
    if not _is_authors(function):
        if hasattr(function, "__wrapped__"):
            return [function.__wrapped__]
        if "<locals>" not in code.co_qualname:
            return [function.__name__]
        exported = [name for name, x in function.__globals__.items() if x is function]
        return exported[:1] or [
            code.co_qualname.partition(".")[0],
            *held,
            _named(closure(function)),
        ]
    space, tree = function.__globals__, definition(function)
    names = (name for name in syntax.globals_read(code) if name in space and name[:2] != "__")
    read = {name: space[name] for name in names} | closure(function)
    dotted = syntax.attributes(tree) if tree else set(code.co_names)
    for name, value in list(read.items()):
        read.update(_members(name, value, dotted))
    # Without its source there is only bytecode, which differs between versions of Python.
    return [syntax.outline(tree) if tree else _compiled(code), *held, _named(read)]


def _compiled(code: Any) -> Any:
    if not inspect.iscode(code):
        return code
    return [code.co_code, code.co_names, [_compiled(constant) for constant in code.co_consts]]


def _members(name: str, module: Any, dotted: set[str]) -> Iterator[tuple[str, Any]]:
    """What a function may read from a module of the author's, as in ``helpers.C``."""
    if isinstance(module, ModuleType) and _is_authors(module):
        for attribute in dotted & vars(module).keys():
            member = vars(module)[attribute]
            yield f"{name}.{attribute}", member
            yield from _members(f"{name}.{attribute}", member, dotted - {attribute})


def _class(kind: type) -> Sequence[Any]:
    if not _is_authors(kind):
        return [kind.__name__]
    # What Python adds to a class differs between its versions, and begins with an underscore.
    hidden = "_" if issubclass(kind, Enum | tuple) else ("__", "_abc_", "_is_")
    members = {
        name: member
        for name, member in vars(kind).items()
        if not name.startswith(hidden) or (_is_method(member) and "__annotate" not in name)
    }
    return [[base for base in kind.__bases__ if _is_authors(base)], _named(members)]


def _is_method(member: Any) -> bool:
    return inspect.isfunction(member) and _is_authors(member)


def _strategy(strategy: SearchStrategy[Any]) -> Sequence[Any]:
    parts = {k: x for k, x in vars(strategy).items() if k in _STRATEGY_PARTS.split()}
    # A transformation is a method's name, a function, and the line that applied it.
    parts["_transformations"] = [each[:2] for each in parts.get("_transformations", ())]
    return [type(strategy).__name__, _named(parts)]


def _is_authors(thing: Any) -> bool:
    """Whether a function, a class or a module is written by the author of a claim."""
    if isinstance(thing, FunctionType):
        # A wrapper may take on the file of what it wraps, but not its globals.
        file, home = thing.__code__.co_filename, thing.__globals__.get("__file__")
        if home and file.startswith("<string"):
            return not is_library(home) and not thing.__name__.startswith("__")
        return not is_library(file) and not (home and is_library(home))
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    path = getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), None)
    return path is not None and not is_library(path)
