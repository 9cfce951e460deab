"""A digest of a value, which changes with what its author wrote and with no release of a library.

The author's functions count by their syntax, and by the values of the defaults, closures and
globals that they read, to any depth. A library's functions count by name. A library's object, such
as a strategy, is never looked into: the variable that holds it counts by the source that made it.

For data and for the author's own functions, these are also the digests of ledger format 2.
"""

import dataclasses
import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import PurePath
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from verify.arithmetic import Real
from verify.arithmetic.formula import Node
from verify.claims.ledger import syntax
from verify.claims.ledger.bindings import Scope, Written, argument, imported, is_rebound, sources
from verify.claims.ledger.formulas import meaning
from verify.claims.record import Claim
from verify.claims.source import closure, definition, is_library

_WRAPPED_IN_FORMAT_2 = ("distributions", "magnitudes", "rationals")
"""Functions of ours whose names that format digested twice over."""
_MDP = ("gamma", "successors", "r", "mu", "q")
_CACHED = type(functools.cache(len))


class Digest(NamedTuple):
    text: str
    opaque: bool = False
    """Whether it leaves out a library's object, for which no source has stood in yet."""
    as_format_2: bool = True
    """Whether ledger format 2 gave this value the same text."""


_OPAQUE = Digest("opaque", opaque=True, as_format_2=False)
_NEW = Digest("new", as_format_2=False)
"""A part of whatever ledger format 2 digested in another way."""


@dataclass(frozen=True)
class Stated:
    """A field of a claim, with the source that gives it, if that is to be had."""

    value: Any
    source: Written | None


@dataclass(frozen=True)
class _Variable:
    name: str
    scope: Scope
    by_source: bool = False
    """Whether its source counts, even if its value can be looked into."""
    is_memo: bool = False
    """Whether its value does not count, since that depends on what has run."""


def generator(claim: Claim) -> Stated:
    """A claim's ``given``. A repair that inherits it has the source that the printed claim has."""
    calls = claim.origin.calls_giving(claim.given) if claim.origin else ()
    return Stated(claim.given, argument(calls, "given"))


class Digests:
    """Takes digests, and remembers those of what several values share."""

    def __init__(self) -> None:
        self._known: dict[Any, tuple[Any, Digest]] = {}
        self._circular: dict[Any, tuple[Any, Digest]] = {}
        self._returns = 0

    def of(self, value: Any) -> Digest:
        self._circular.clear()
        return self._digest(value)

    def _digest(self, value: Any) -> Digest:
        if isinstance(value, Digest):
            return value
        if (text := _literal(value)) is not None:
            return Digest(text)
        if isinstance(value, Stated):
            found = self._digest(value.value)
            return self._explained(found, value.source) if found.opaque else found
        if isinstance(value, _Variable):
            return self._variable(value)
        key = (id(value.node), *value.scope.key) if isinstance(value, Written) else id(value)
        if key in self._known:
            return self._known[key][1]
        if key in self._circular:
            self._returns += 1
            return self._circular[key][1]
        self._circular[key], before = (value, Digest("itself")), self._returns
        parts = _parts(value)
        digest = _OPAQUE if parts is None else self._joined(parts, isinstance(value, Set))
        # Where references run in a circle, a digest depends on where the circle was entered.
        (self._known if self._returns == before else self._circular)[key] = value, digest
        return digest

    def _joined(self, parts: Sequence[Any], unordered: bool = False) -> Digest:
        digests = [self._digest(part) for part in parts]
        texts = [digest.text for digest in digests]
        text = hashlib.sha256(ascii(sorted(texts) if unordered else texts).encode()).hexdigest()
        return Digest(
            text[:12], any(x.opaque for x in digests), all(x.as_format_2 for x in digests)
        )

    def _variable(self, variable: _Variable) -> Digest:
        name, scope = variable.name, variable.scope
        found = _OPAQUE if variable.is_memo else self._digest(scope.variables[name])
        if not found.opaque and not variable.by_source:
            return found
        made = [_Variable(*x) if type(x) is tuple else x for x in sources(name, scope)]
        # Whether a value is imported or stands in this file is no part of it.
        if len(made) == 1 and isinstance(made[0], _Variable):
            return self._variable(made[0]) if made[0].scope.key != scope.key else found
        return self._explained(found, *made)

    def _explained(self, found: Digest, *source: Any) -> Digest:
        return Digest(self._joined([found, *source]).text, as_format_2=False)


def named(values: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """The items in the order of their names."""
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


def _parts(value: Any) -> Sequence[Any] | None:
    """All that a value means, as further values. None for what is a library's own affair."""
    kind = type(value)
    if isinstance(value, Written):
        return _written(value)
    if isinstance(value, Node):
        return [meaning(value), _NEW]
    if hasattr(kind, "foiled") and hasattr(value, "lemma"):
        return [value.lemma.stated(value.constants).formula]
    if isinstance(value, Claim):
        return [value.conclusions, value.hypotheses, value.constants]
    if inspect.isfunction(getattr(kind, "fingerprint", None)):
        return [value.fingerprint()]
    if isinstance(value, FunctionType) and _is_authors(value):
        return _function(value)
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__] if _is_authors(value.__func__) else None
    if isinstance(value, functools.partial):
        is_ours = isinstance(value.func, FunctionType) and not _is_authors(value.func)
        return None if is_ours else [value.func, value.args, named(value.keywords)]
    if isinstance(value, property | functools.cached_property):
        return [value.fget if isinstance(value, property) else value.func]
    if isinstance(value, ModuleType):
        return [value.__name__.rpartition(".")[2]]
    if isinstance(value, type):
        return _class(value)
    if _is_authors(kind):
        return [value.__wrapped__] if _wraps(value) else [kind, *(_data(value) or _state(value))]
    return _callable(value) if callable(value) else _data(value)


def _wraps(value: Any) -> bool:
    return callable(value) and hasattr(value, "__wrapped__")


def _callable(value: Any) -> Sequence[Any] | None:
    """A library's function, or an author's under a decorator of a library's."""
    name, home = getattr(value, "__name__", ""), getattr(value, "__module__", None) or "builtins"
    module = sys.modules.get(home)
    if module and not _is_authors(module) and getattr(module, name, None) is value:
        if home.startswith("verify."):
            return [[name] if name in _WRAPPED_IN_FORMAT_2 else name]
        return [name, _NEW] if home.startswith("hypothesis") or _wraps(value) else [name]
    # Whether another decorator shows what it wraps may change with a release.
    if isinstance(value, _CACHED | staticmethod) or _is_own_wrapper(value):
        return [value.__wrapped__]
    return None


def _is_own_wrapper(value: Any) -> bool:
    home = getattr(value, "__globals__", {}).get("__name__", "")
    return _wraps(value) and home.partition(".")[0] in ("verify", *sys.stdlib_module_names)


def _data(value: Any) -> Sequence[Any] | None:
    kind = type(value)
    if isinstance(value, Enum):
        return [value.name, value.value]
    if isinstance(value, Mapping):
        return [part for item in value.items() for part in item]
    if isinstance(value, Sequence | Set):
        return list(value)
    if isinstance(value, SimpleNamespace):
        return _state(value)
    if kind is classmethod:
        return [value.__wrapped__]
    if dataclasses.is_dataclass(kind) and _is_authors(kind):
        fields = ((f, getattr(value, f.name, None)) for f in dataclasses.fields(kind) if f.init)
        return [(f.name, x) for f, x in fields if x is not f.default and f.name not in _memos(kind)]
    if kind.__module__.startswith("verify.") and kind.__name__ == "MDP":
        return [(name, getattr(value, name)) for name in _MDP] + [_NEW]
    if hasattr(value, "_mpf_") or kind.__module__.startswith(("sympy", "flint")):
        return [str(value)]
    for method in "tolist", "to_numpy", "toarray":
        if hasattr(kind, method):
            return [getattr(value, method)()]
    return None


def _state(value: Any) -> list[Any]:
    """The attributes of an author's object, but for its caches and what a library's class adds."""
    kind: Any = type(value)
    slots = (name for base in kind.__mro__ for name in getattr(base, "__slots__", ()))
    names = {name for name in (*slots, *getattr(value, "__dict__", ())) if name[:2] != "__"}
    names -= {
        name for name in names if type(getattr(kind, name, None)) is functools.cached_property
    }
    if any(base.__module__.startswith("hypothesis") for base in kind.__mro__):
        return [_OPAQUE]
    state = named({name: getattr(value, name, None) for name in names - _memos(kind)})
    return [*state, _OPAQUE] if _memos(kind) else state


@functools.cache
def _memos(kind: type) -> set[str]:
    """The attributes that the methods of a class fill as they are called."""
    members = (item for base in kind.__mro__ for item in vars(base).items())
    methods = (getattr(x, "fget", x) for name, x in members if not name.endswith("init__"))
    trees = (definition(method) for method in methods if _is_method(method))
    return {name for tree in trees if tree for name in syntax.memos(tree)}


def _function(function: FunctionType) -> Sequence[Any]:
    code, scope, tree = function.__code__, Scope(function.__globals__), definition(function)
    memos = syntax.memos(tree) if tree else set()
    names = (
        name for name in syntax.globals_read(code) if name in scope.module and name[:2] != "__"
    )
    read: dict[str, Any] = {name: _Variable(name, scope, is_memo=name in memos) for name in names}
    enclosing = closure(function)
    read |= {name: _OPAQUE if name in memos else x for name, x in enclosing.items()}
    dotted = syntax.attributes(tree) if tree else set(code.co_names)
    for name in list(read):
        read.update(_members(name, enclosing.get(name, scope.module.get(name)), dotted))
    if tree:
        for name, module in imported(tree, scope):
            read[f"import {name}"] = _NEW
            read.update(_members(name, module, dotted | syntax.imports(tree)))
    parameters = code.co_varnames[: code.co_argcount][::-1]
    defaults = [*zip(parameters, (function.__defaults__ or ())[::-1])][::-1]
    held = [
        [_OPAQUE if name in memos else x for name, x in defaults] or None,
        named(function.__kwdefaults__ or {}),
    ]
    # Without its source there is only bytecode, which differs between versions of Python.
    return [syntax.outline(tree) if tree else _compiled(code), *held, named(read)]


def _written(source: Written) -> Sequence[Any]:
    scope, variables, dotted = source.scope, source.scope.variables, syntax.attributes(source.node)
    read: dict[str, Any] = {}
    for name in syntax.names_read(source.node) & variables.keys():
        read[name] = _Variable(name, scope, by_source=is_rebound(name, scope))
        read.update(_members(name, variables[name], dotted))
    return [syntax.text(source.node), named(read)]


def _compiled(code: Any) -> Any:
    if not inspect.iscode(code):
        return code
    return [code.co_code, code.co_names, [_compiled(constant) for constant in code.co_consts]]


def _members(name: str, whole: Any, dotted: set[str]) -> Iterator[tuple[str, Any]]:
    """What code may read from a module of the author's, as in ``helpers.C``, or from a claim."""
    if isinstance(whole, Claim) and "given" in dotted:
        yield f"{name}.given", generator(whole)
    elif isinstance(whole, ModuleType) and _is_authors(whole):
        for attribute in dotted & vars(whole).keys():
            yield f"{name}.{attribute}", _Variable(attribute, Scope(vars(whole)))
            yield from _members(f"{name}.{attribute}", vars(whole)[attribute], dotted - {attribute})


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
    return [[base for base in kind.__bases__ if _is_authors(base)], named(members)]


def _is_method(member: Any) -> bool:
    return inspect.isfunction(member) and _is_authors(member)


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
