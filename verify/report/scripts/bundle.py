"""Gathering a function with all that it needs, as source that runs without this package."""

import ast
import builtins
import dataclasses
import inspect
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
from verify.mdp import MDP
from verify.report.scripts.sources import Unavailable, assignment, global_names, renamed, source
from verify.report.scripts.stand_ins import derivatives, mdps, numbers, statements

ALLOWED = sys.stdlib_module_names | {"mpmath"}
_PRELUDE = (standalone, numbers, statements, mdps, derivatives)
_MAX_STATES = 50
_LINE = 60


class Bundle:
    """Imports and definitions, each after what it needs."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.prelude: list[str] = []
        self.definitions: list[str] = []
        self._bound: dict[str, Any] = {}

    def use(self, *names: str) -> None:
        """Define these names of the prelude."""
        for name in names:
            self.define(name, _in_prelude(name))

    def define(self, name: str, thing: Any) -> None:
        """Bind ``name`` to ``thing`` at the top level of the script."""
        thing = _stand_in(thing)
        if name in self._bound:
            if self._bound[name] is not thing:
                raise Unavailable(f"two different things that it needs are both called {name}")
            return
        self._bound[name] = thing
        if line := _import(name, thing):
            self.imports.add(line)
        elif _is_code(thing):
            self._code(name, thing)
        else:
            self.definitions.append(f"{name} = {self.literal(thing)}")

    def function(self, thing: Any, name: str) -> str:
        """An expression for a function. ``name`` serves if its own is taken."""
        thing = _stand_in(thing)
        if isinstance(thing, partial):
            given = [self.function(thing.func, name), *map(self.literal, thing.args)]
            given += [f"{key}={self.literal(x)}" for key, x in thing.keywords.items()]
            return f"{self.function(partial, 'partial_')}({', '.join(given)})"
        own = getattr(thing, "__name__", "")
        if own == "<lambda>":
            return self._source(thing)
        if not _is_code(thing) and not _import(own, thing):
            raise Unavailable(f"it needs a {type(thing).__name__}, which cannot be written out")
        name = own if own.isidentifier() and self._bound.get(own, thing) is thing else name
        self.define(name, thing)
        return name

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
            self.define("Fraction", Fraction)
            return f"Fraction({_ratio(value)})"
        if type(value) is Real:
            if not value.is_rational:
                raise Unavailable("it uses an enclosure that was computed outside its body")
            self.use("R")
            return f"R({_ratio(value.fraction())})"
        return self._compound(value, exact)

    def _compound(self, value: Any, exact: bool) -> str:
        def keywords(fields: Mapping[str, Any]) -> str:
            items = [f"{k}={self.literal(x, exact)}" for k, x in fields.items()]
            if sum(map(len, items)) < _LINE:
                return ", ".join(items)
            return "\n" + textwrap.indent("".join(f"{item},\n" for item in items), "    ")

        if type(value) in (list, tuple):
            items = ", ".join(self.literal(item, exact) for item in value)
            return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
        if type(value) is dict:
            pairs = (f"{self.literal(k)}: {self.literal(x, exact)}" for k, x in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, MDP):
            if value.S > _MAX_STATES:
                raise Unavailable(f"its MDP has more than {_MAX_STATES} states")
            self.use("make_mdp")
            fields = {k: getattr(value, k) for k in ("gamma", "P", "r", "mu", "q")}
            return f"make_mdp({keywords(fields)})"
        if isinstance(value, SimpleNamespace):
            return f"{self.function(SimpleNamespace, 'Namespace')}({keywords(vars(value))})"
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
            return f"{self.function(type(value), 'Record')}({keywords(fields)})"
        return self.function(value, f"function_{len(self._bound)}")

    def _code(self, name: str, thing: Any) -> None:
        own, is_prelude = inspect.unwrap(thing).__name__, inspect.getmodule(thing) in _PRELUDE
        section = self.prelude if is_prelude else self.definitions
        if own not in (name, "<lambda>") and self._bound.get(own, thing) is thing:
            self.define(own, thing)
            section.append(f"{name} = {own}")
            return
        try:
            text = self._source(thing)
        except Unavailable:
            if _is_ours(thing) and not is_prelude:
                raise Unavailable(f"{own} of verify has no stand-alone form") from None
            raise
        if own == "<lambda>":
            text = f"{name} = {text}"
        elif own != name:
            text = text.replace(f" {own}(", f" {name}(", 1)
        section.append(text)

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

        written: set[str] = set()

        def default(value: Any) -> str:
            written.update(global_names(text := self.literal(value)))
            return text

        text = source(thing, default, keeps)
        for name in global_names(text):
            if name in scope:
                if (free := self._free(name, scope[name])) == name:
                    self._follow(name, scope, text)
                else:
                    self.define(free, scope[name])
                    text = renamed(text, name, free)
            elif not hasattr(builtins, name) and name not in written:
                raise Unavailable(f"the name {name} in {thing.__name__} cannot be followed")
        return text

    def _free(self, name: str, thing: Any) -> str:
        """A user's own ``dot`` and the prelude's must both have a name."""
        thing = _stand_in(thing)
        while not isinstance(thing, ModuleType) and self._bound.get(name, thing) is not thing:
            name += "_"
        return name

    def _follow(self, name: str, scope: Mapping[str, Any], text: str) -> None:
        """Define a name that ``text`` reads. An enclosure is computed again, and never pasted."""
        value = scope[name]
        if type(value) is not Real or value.is_rational or name in self._bound:
            self.define(name, self._reachable(name, value, text))
            return
        self._bound[name], line = value, assignment(scope.get("__file__", ""), name)
        for other in global_names(line):
            if other in scope:
                self._follow(other, scope, line)
        self.definitions.append(line)

    def _reachable(self, name: str, thing: Any, text: str) -> Any:
        """A module that the script may not import gives way to the names that are read from it."""
        if not isinstance(thing, ModuleType) or _import(name, thing):
            return thing
        _require_no_library(thing)
        self.define(name, self._bound.get(name, SimpleNamespace()))
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == name:
                line = f"{name}.{node.attr} = {self.literal(getattr(thing, node.attr))}"
                self.definitions += [line] * (line not in self.definitions)
        return self._bound[name]


def _in_prelude(name: str) -> Any:
    return next((vars(module)[name] for module in _PRELUDE if name in vars(module)), None)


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
    return _in_prelude({"Real": "R", "linear_solve": "solve"}.get(name, name)) or thing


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
    return (line + f" as {name}" * (own != name)) * (module.partition(".")[0] in ALLOWED)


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
