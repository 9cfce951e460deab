"""Noticing when code takes a decision on a sympy expression.

sympy answers ``x == 1`` by comparing forms and takes every symbol to be true, so a body that asks
follows one branch in silence, and an identity would be shown for that branch alone. It offers no
hook for either question, so while a body runs, its classes' special methods are wrapped.
"""

import dis
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

_GENERIC = ("sympy.", "mpmath.", "verify.arithmetic.", "verify.mdp.", "verify.solvers.")
"""These ask only to pick a pivot or to skip a zero term, which changes no defined value."""
_PATCHING = threading.RLock()


@contextmanager
def branches() -> Iterator[list[str]]:
    """The file and line of each ``==``, truth test or look-up of a symbolic value in the block."""
    import sympy

    places: list[str] = []
    thread = threading.get_ident()

    def watched(method: Callable[..., Any]) -> Callable[..., Any]:
        def ask(*operands: Any) -> Any:
            answer, frame = method(*operands), sys._getframe(1)
            if threading.get_ident() == thread and _decides(method, operands, answer, frame):
                places.append(f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}")
            return answer

        return ask

    with _PATCHING, ExitStack() as stack:
        for kind in sympy.Expr, sympy.Number, sympy.Rational, sympy.Integer:
            for name in "__eq__", "__ne__", "__hash__":
                stack.enter_context(_replaced(kind, name, watched(getattr(kind, name))))
        truth = watched(lambda _: True)
        stack.enter_context(_replaced(sympy.Expr, "__bool__", truth))
        yield places


@contextmanager
def _replaced(kind: type, name: str, method: Callable[..., Any]) -> Iterator[None]:
    own = vars(kind).get(name)
    setattr(kind, name, method)
    try:
        yield
    finally:
        setattr(kind, name, own) if own else delattr(kind, name)


def _decides(method: Any, operands: tuple[Any, ...], answer: Any, frame: FrameType) -> bool:
    """Whether the caller got an answer that another value of a symbol might change."""
    if f"{frame.f_globals.get('__name__')}.".startswith(_GENERIC):
        return False
    # Expressions of one form are equal at every value.
    if (method.__name__, answer) in (("__eq__", True), ("__ne__", False)):
        return False
    # A symbol may label an entry of a dict. Only ``in`` and ``get`` ask whether it is there.
    instruction = dis.opname[frame.f_code.co_code[frame.f_lasti]]
    if method.__name__ == "__hash__" and not ("CALL" in instruction or "CONTAINS" in instruction):
        return False
    return any(getattr(x, "free_symbols", None) for x in operands)
