"""Gathering a function with all that it needs, as source that runs without this package."""

import ast
import builtins
import dataclasses
import inspect
import re
import sys
import sysconfig
import textwrap
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any

import verify
from verify.arithmetic import Real, rational, standalone
from verify.arithmetic.rounding import assignments, tree_of
from verify.mdp import MDP
from verify.report.scripts import stand_ins
from verify.report.scripts.sources import Unavailable, global_names, renamed, source

PRELUDE = vars(stand_ins) | vars(standalone)
_ALLOWED = sys.stdlib_module_names | {"mpmath"}
_MAX_STATES, _LINE = 50, 60


class Bundle:
    """Imports and definitions, each after what it needs."""

    def __init__(self) -> None:
        self.imports, self.prelude, self.definitions = set[str](), list[str](), list[str]()
        self._bound: dict[str, Any] = {}

    def use(self, *names: str) -> None:
        """Define these names of the prelude. It comes before a user's code, which may have them."""
        for name in names:
            self.define(name, PRELUDE[name])

    def define(self, name: str, thing: Any, scope: Mapping[str, Any] | None = None) -> str:
        """Bind a thing at the top level of the script, and give its name there: a user's own
        ``dot`` and the prelude's must both have one. ``scope`` is where the thing was found."""
        thing = _stand_in(thing)
        while self._bound.get(name, thing) is not thing:
            name += "_"
        if name in self._bound:
            return name
        self._bound[name] = thing
        is_prelude = inspect.getmodule(thing) in (standalone, stand_ins)
        if line := _import(name, thing):
            self.imports.add(line)
        elif _is_code(thing):
            (self.prelude if is_prelude else self.definitions).append(self._code(name, thing))
        elif isinstance(thing, ModuleType):
            # A module that the script may not import gives way to the names that are read from it.
            _require_no_library(thing)
            self.definitions.append(f"{name} = {self.literal(SimpleNamespace())}")
        elif scope and type(thing) is Real and not thing.is_rational:
            # An enclosure is computed again, and never pasted.
            if not (value := assignments(tree_of(scope.get("__file__", ""))).get(name)):
                raise Unavailable(f"it is not clear how {name} was computed")
            self.definitions.append(f"{name} = {self._linked(ast.unparse(value), scope)}")
        else:
            self.definitions.append(f"{name} = {self.literal(thing)}")
        return name

    def function(self, thing: Any) -> str:
        """An expression for a function or a class."""
        if isinstance(thing := _stand_in(thing), partial):
            given = [self.function(thing.func), *map(self.literal, thing.args)]
            given += [f"{key}={self.literal(x)}" for key, x in thing.keywords.items()]
            return f"{self.function(partial)}({', '.join(given)})"
        if (own := getattr(thing, "__name__", "")) == "<lambda>":
            return self._source(thing)
        if not _is_code(thing) and not _import(own, thing):
            raise Unavailable(f"it needs a {type(thing).__name__}, which cannot be written out")
        return self.define(own if own.isidentifier() else "function", thing)

    def literal(self, value: Any, exact: bool = False) -> str:
        """An expression for a value. With ``exact``, numbers become ``R``, as an instance's do."""
        if exact and (isinstance(value, Fraction | float) or hasattr(value, "_mpf_")):
            value = Real(value)
        if value is None or type(value) in (bool, str, range):
            return repr(value)
        if type(value) is int:
            return _integer(value)
        if type(value) is float:
            return f'float("{value}")'
        if type(value) is Fraction:
            return f"{self.function(Fraction)}({_ratio(value)})"
        if type(value) is Real:
            if not value.is_rational:
                raise Unavailable("it uses an enclosure that was computed outside its body")
            return f"R({_ratio(value.fraction())})"
        if type(value) in (list, tuple):
            items = ", ".join(self.literal(item, exact) for item in value)
            return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
        if type(value) is dict:
            pairs = (f"{self.literal(k)}: {self.literal(x, exact)}" for k, x in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, MDP):
            if value.S > _MAX_STATES:
                raise Unavailable(f"its MDP has more than {_MAX_STATES} states")
            fields = {k: getattr(value, k) for k in ("gamma", "P", "r", "mu", "q")}
            return self.call(self.function(stand_ins.make_mdp), fields, exact)
        if isinstance(value, SimpleNamespace):
            return self.call(self.function(SimpleNamespace), vars(value), exact)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
            return self.call(self.function(type(value)), fields, exact)
        return self.function(value)

    def call(self, name: str, keywords: Mapping[str, Any], exact: bool, width: int = _LINE) -> str:
        """A call, with an argument to a line if they are wider than that."""
        items = [f"{k}={self.literal(x, exact)}" for k, x in keywords.items()]
        lines = textwrap.indent("".join(f"\n{item}," for item in items), "    ") + "\n"
        return f"{name}({', '.join(items) if sum(map(len, items)) < width else lines})"

    def _code(self, name: str, thing: Any) -> str:
        """The statement that binds a function or a class to this name."""
        own = inspect.unwrap(thing).__name__
        if own == "<lambda>" or own.rstrip("_") != name.rstrip("_"):
            return f"{name} = {self.function(thing)}"
        try:
            return re.sub(rf"\b(def|class) {own}\b", rf"\1 {name}", self._source(thing), count=1)
        except Unavailable:
            if _is_ours(thing) and PRELUDE.get(own) is not thing:
                raise Unavailable(f"{own} of verify has no stand-alone form") from None
            raise

    def _source(self, thing: Any) -> str:
        """The source of a function or class, once all that it names has been defined."""
        layers: list[Any] = []
        thing = inspect.unwrap(thing, stop=layers.append)
        _require_no_library(inspect.getmodule(thing))
        scope = dict(getattr(thing, "__globals__", None) or vars(sys.modules[thing.__module__]))
        if inspect.isfunction(thing):
            scope |= inspect.getclosurevars(thing).nonlocals

        def keeps(decorator: ast.expr, depth: int) -> bool:
            """A decorator that does not wrap this function made something else of it: a claim."""
            head = next(node.id for node in ast.walk(decorator) if isinstance(node, ast.Name))
            return depth < len(layers) and not _is_ours(scope.get(head))

        def default(value: Any) -> str:
            for name in global_names(text := self.literal(value)):
                scope.setdefault(name, (vars(builtins) | self._bound)[name])
            return text

        return self._linked(source(thing, default, keeps), scope)

    def _linked(self, text: str, scope: Mapping[str, Any]) -> str:
        """Define the names that a piece of source reads, and give it with their new names."""
        if lost := [x for x in global_names(text) if x not in scope and x not in vars(builtins)]:
            raise Unavailable(f"the name {lost[0]} in its code cannot be followed")
        for old in (x for x in global_names(text) if x in scope):
            name = self.define(old, thing := scope[old], scope)
            text = renamed(text, old, name) if name != old else text
            is_hollow = isinstance(thing, ModuleType) and not _import(name, thing)
            for node in ast.walk(ast.parse(text)) if is_hollow else ():
                if isinstance(node, ast.Attribute) and ast.unparse(node.value) == name:
                    line = f"{name}.{node.attr} = {self.literal(getattr(thing, node.attr))}"
                    self.definitions += [line] * (line not in self.definitions)
        return text


def _is_ours(thing: Any) -> bool:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    return str(name).partition(".")[0] == "verify"


def _require_no_library(module: Any) -> None:
    installed = str(getattr(module, "__file__", "")).startswith(sysconfig.get_path("purelib"))
    if installed and not _is_ours(module):
        library = module.__name__.partition(".")[0]
        raise Unavailable(f"it uses {library}, and a script may need no package but mpmath")


def _is_code(thing: Any) -> bool:
    return inspect.isclass(thing) or (callable(thing) and inspect.isfunction(inspect.unwrap(thing)))


def _stand_in(thing: Any) -> Any:
    """The toolkit's own functions lean on other libraries, so a namesake is preferred."""
    if not _is_code(thing) or not _is_ours(thing):
        return thing
    name = thing.__name__
    # Elsewhere in the package, gradient and solve are the names of other things.
    is_public = name in verify.__all__ and name != "solve" and getattr(verify, name) is thing
    if not (is_public or thing.__module__.startswith("verify.arithmetic")):
        return thing
    return PRELUDE.get({"Real": "R", "linear_solve": "solve"}.get(name, name), thing)


def _import(name: str, thing: Any) -> str:
    """The statement that imports ``thing`` from the standard library or mpmath, if there is one."""
    if isinstance(thing, ModuleType):
        module, own = thing.__name__, thing.__name__
        line = f"import {module}"
    else:
        module = str(getattr(thing, "__module__", None) or type(thing).__module__)
        module = "mpmath" if module.startswith("mpmath") else module
        module = module.lstrip("_") if module.lstrip("_") in sys.modules else module
        members = vars(sys.modules[module]) if module in sys.modules else {}
        owns = [key for key, member in members.items() if member is thing]
        if not owns or (module == "builtins" and not callable(thing)):
            return ""
        own = name if name in owns else owns[0]
        line = f"from {module} import {own}"
    return (line + f" as {name}" * (own != name)) * (module.partition(".")[0] in _ALLOWED)


def _integer(n: int) -> str:
    if n.bit_length() > 10_000:
        return hex(n)
    stem = str(n).rstrip("0")
    zeros = len(str(n)) - len(stem)
    return str(n) if zeros < 7 else f"{stem} * 10**{zeros}".removeprefix("1 * ")


def _ratio(x: Fraction) -> str:
    if x.denominator == 1:
        return _integer(x.numerator)
    if x.denominator > 9 and abs(x) < 1000 and 10**9 % x.denominator == 0:
        decimal = f"{Decimal(x.numerator) / x.denominator:f}"
        if rational(decimal) == x:
            return f'"{decimal}"'
    return f"{_integer(x.numerator)}, {_integer(x.denominator)}"
