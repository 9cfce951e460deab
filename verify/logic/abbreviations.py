"""Naming a function of numbers, so that a statement shows the name and then defines it."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

from verify.arithmetic.formula import TRACING, Node
from verify.logic.kernel.language import real
from verify.logic.kernel.terms import Definition, exact, free_in, fresh

F = TypeVar("F", bound=Callable[..., Any])


def abbreviation(template: str) -> Callable[[F], F]:
    """Show a function by a name, in which ``<s>`` stands for the argument ``s``."""
    shown = list(dict.fromkeys(re.findall(r"<(\w+)>", template)))
    tex = re.sub(r"<(\w+)>", lambda found: f"#{shown.index(found[1]) + 1}", template)

    def decorate(function: F) -> F:
        definitions: dict[Any, Definition] = {}

        @functools.wraps(function)
        def named(*args: Any, **keywords: Any) -> Any:
            if not TRACING.get():
                return function(*args, **keywords)
            call = inspect.signature(function).bind(*args, **keywords)
            call.apply_defaults()
            values = [call.arguments[name] for name in shown]
            # What the name does not show is a part of its definition.
            hidden = [x for name, x in call.arguments.items() if name not in shown]
            if (key := tuple(map(_identity, hidden))) not in definitions:
                parameters = tuple(fresh(real(name), free_in(hidden)) for name in shown)
                call.arguments.update(zip(shown, parameters))
                body = function(*call.args, **call.kwargs)
                definitions[key] = Definition(function.__name__, tex, parameters, body)
            return definitions[key](*values)

        return cast(F, named)

    return decorate


def _identity(x: Any) -> Any:
    return (x,) if isinstance(x, Node) else exact(x) if hasattr(x, "is_rational") else repr(x)
