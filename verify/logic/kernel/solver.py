"""Asking z3 whether a goal follows. Its effort is counted in operations, its ``rlimit``."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from verify.arithmetic.formula import Node, Proposition
from verify.logic.kernel.encoding import Encoding, without_products
from verify.logic.kernel.terms import sort

_EFFORT = 40_000
_PLAN = (
    ("cells, at once", True, _EFFORT),
    ("linearising", True, _EFFORT),
    ("cells", False, 100_000),
    ("expanding", True, 150_000),
    ("cells, reordered", True, 300_000),
)
"""Each way to decide a goal, whether it knows that functions are functions, and its effort. The
method of cells is complete for real polynomials, and is told nothing of integers."""


PATIENCE = 60
"""Seconds after which z3 is stopped, since it does not count its work on very long numbers. That
can only leave a goal untold, and the goals of a finished proof take a hundredth of it."""
_SHORT = 20_000
"""The length of a linear goal that needs no such watch."""


@dataclass(frozen=True)
class Answer:
    """``script`` is the goal that z3 found unsatisfiable. If the facts allow the goal to fail,
    ``model`` gives values at which it does."""

    script: str | None = None
    model: Callable[[], tuple[tuple[Node, str], ...]] | None = None


def ask(facts: Sequence[Proposition], goal: Proposition) -> Answer:
    """Most goals follow whatever their products are, so that is tried first."""
    encoding = Encoding(facts, goal)
    script = encoding.script(integers=True, congruence=True)
    linear = without_products(script)
    word = _decide_linear(linear) if len(linear) < _SHORT else "unknown"
    if word == "sat" and linear == script:
        return Answer(model=lambda: (_by_plan(encoding).model or tuple)())
    return Answer(script) if word == "unsat" else _by_plan(encoding)


_idle: list[Any] = []


@functools.lru_cache(20_000)
def _decide_linear(script: str) -> str:
    """Starting z3 takes ten times as long as a linear goal, and z3 settles one whatever came
    before. So these share a context, for as long as each of them is cleanly taken back."""
    z3, commands = loaded(), f"(push){script.removeprefix('(set-logic ALL)')}(pop)"
    if not _idle:
        commands = f"(set-option :reproducible-resource-limit {_EFFORT}){commands}"
    context = _idle.pop() if _idle else z3.Context()
    with suppress(z3.Z3Exception):
        if (word := z3.Z3_eval_smtlib2_string(context.ref(), commands).strip()) in ("sat", "unsat"):
            _idle.append(context)
            return word
    return "unknown"


def _by_plan(encoding: Encoding) -> Answer:
    unknowns = encoding.unknowns
    integers = tuple(x for x, node in unknowns.items() if sort(node) == "integer")
    for way, congruence, effort in _PLAN:
        script = encoding.script(integers=not way.startswith("cells"), congruence=congruence)
        word, values = decide(script, way, effort, integers)
        if word == "unsat":
            return Answer(script)
        if word == "sat" and congruence and all(x.lstrip("-").isdigit() for _, x in values):
            again = functools.partial(decide, script, way, effort, tuple(unknowns))
            return Answer(model=lambda: tuple((unknowns[k], x) for k, x in again()[1]))  # noqa: B023
    return Answer()


@functools.lru_cache(20_000)
def decide(script: str, way: str, effort: int, asked: tuple[str, ...]) -> tuple[str, list[Any]]:
    """The answer, and if it is sat the values that are asked for. No earlier goal can sway a new
    context."""
    z3 = loaded()
    context = z3.Context()
    solver = _solver(z3, context, way)
    solver.set(rlimit=effort, ctrl_c=False)
    solver.from_string(script)
    word = str(checked(solver))
    model = solver.model() if word == "sat" and asked else []
    given = {x.name().removeprefix("i"): x for x in model}
    values = ((name, model[given[name]]) for name in asked if name in given)
    return word, [(name, _decimal(z3, x)) for name, x in values if _is_number(z3, x)]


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
        plain = z3.Tactic(name, context)
        return z3.With(plain, ctx=context, **options) if options else plain

    if way == "cells, at once":  # most goals take less time than qfnra-nlsat does to prepare them
        steps = [tactic("simplify", elim_and=True, blast_distinct=True)]
        steps += map(tactic, ("propagate-values", "solve-eqs", "elim-term-ite", "tseitin-cnf"))
        return z3.Then(*steps, tactic("nlsat", factor=False), ctx=context).solver()
    if way == "cells":
        return tactic("qfnra-nlsat").solver()
    if way == "cells, reordered":
        return tactic("qfnra-nlsat", shuffle_vars=True, seed=1).solver()
    steps = [tactic("simplify", elim_to_real=True), tactic("propagate-values"), tactic("solve-eqs")]
    steps += [tactic("simplify", som=True, som_blowup=1000)] * (way == "expanding")
    steps += [tactic("simplify", elim_to_real=True)] * (way == "whole")
    return z3.Then(*steps, tactic("smt"), ctx=context).solver()


def _is_number(z3: Any, value: Any) -> bool:
    return z3.is_int_value(value) or z3.is_rational_value(value) or z3.is_algebraic_value(value)


def _decimal(z3: Any, value: Any) -> str:
    exact = "" if z3.is_algebraic_value(value) else value.as_string()
    short = 0 < len(exact) < 10 or z3.is_int_value(value)
    return exact if short else value.as_decimal(8).replace("?", "…")
