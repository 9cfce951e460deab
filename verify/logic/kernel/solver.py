"""Asking z3 whether a goal follows. Its effort is counted in operations, its ``rlimit``."""

import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel.encoding import Encoding
from verify.logic.kernel.terms import sort

_PLAN = (
    ("linearising", True, 40_000),
    ("cells", False, 100_000),
    ("expanding", True, 150_000),
    ("cells, reordered", True, 300_000),
)
"""Each way to decide a goal, whether it knows that functions are functions, and its effort. The
method of cells is complete for real polynomials, and is told nothing of integers."""


PATIENCE = 60
"""Seconds after which z3 is stopped, since it does not count its work on very long numbers. That
can only leave a goal untold, and the goals of a finished proof take a hundredth of it."""


@dataclass(frozen=True)
class Answer:
    """``script`` is the goal that z3 found unsatisfiable. Failing that, there may be a model."""

    script: str | None = None
    model: tuple[tuple[Node, str], ...] | None = None


def ask(facts: Sequence[Proposition], goal: Proposition) -> Answer:
    encoding = Encoding(facts, goal)
    for way, congruence, effort in _PLAN:
        integers = not way.startswith("cells")
        script = encoding.script(integers=integers, congruence=congruence)
        word, values = decide(script, way, effort)
        if word == "unsat":
            return Answer(script)
        model = tuple((node, values[x]) for x, node in encoding.unknowns.items() if x in values)
        whole = all(x.lstrip("-").isdigit() for node, x in model if sort(node) == "integer")
        if word == "sat" and congruence and whole:
            return Answer(model=model)
    return Answer()


@functools.lru_cache(20_000)
def decide(script: str, way: str, effort: int) -> tuple[str, dict[str, str]]:
    """The answer, and a model if it is sat. No earlier goal can sway a new context."""
    z3 = loaded()
    context = z3.Context()
    solver = _solver(z3, context, way)
    solver.set(rlimit=effort, ctrl_c=False)
    solver.from_string(script)
    word = str(checked(solver))
    model = solver.model() if word == "sat" else []
    values = ((x.name().removeprefix("i"), model[x]) for x in model if not x.arity())
    return word, {x: _decimal(z3, value) for x, value in values if _is_number(z3, value)}


@functools.cache
def loaded() -> Any:
    """The module z3, which is slow to import."""
    import z3

    # glibc would map and unmap the 16 MB of each context, at more cost than the goal's. Once it has
    # freed a larger block, it keeps them.
    bytes(30 << 20)
    return z3


def checked(solver: Any) -> Any:
    """z3 works in a thread, so that Ctrl-C and a claim's time limit still reach this one."""
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(solver.check)
        try:
            wait([checking], timeout=PATIENCE)
        finally:
            while not checking.done():
                solver.ctx.interrupt()
                wait([checking], timeout=0.1)
        return checking.result()


def _solver(z3: Any, context: Any, way: str) -> Any:
    def tactic(name: str, **options: Any) -> Any:
        return z3.With(z3.Tactic(name, context), ctx=context, **options)

    if way == "cells":
        return tactic("qfnra-nlsat").solver()
    if way == "cells, reordered":
        return tactic("qfnra-nlsat", shuffle_vars=True, seed=1).solver()
    steps = [tactic("simplify", elim_to_real=True), tactic("propagate-values"), tactic("solve-eqs")]
    steps += [tactic("simplify", som=True, som_blowup=1000)] * (way == "expanding")
    return z3.Then(*steps, tactic("smt"), ctx=context).solver()


def _is_number(z3: Any, value: Any) -> bool:
    return z3.is_int_value(value) or z3.is_rational_value(value) or z3.is_algebraic_value(value)


def _decimal(z3: Any, value: Any) -> str:
    short = len(str(value)) < 10 or not hasattr(value, "as_decimal")
    return str(value) if short else value.as_decimal(8).replace("?", "…")
