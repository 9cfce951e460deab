"""The signs and the monotonicity of exp, log and powers, at the terms of a line."""

import functools
from collections.abc import Iterable, Iterator
from itertools import islice, permutations
from typing import Any

from verify.arithmetic.formula import Formula, Node
from verify.logic.kernel import rules
from verify.logic.kernel.language import real
from verify.logic.kernel.rules import Sequent
from verify.logic.tactics.calculus import as_scalar
from verify.logic.tactics.matching import same

_MOST = 4
"""How many terms of one kind are looked at."""
x, y, u, v = map(real, "xyuv")
_exp, _log = (functools.partial(Formula, op) for op in ("exp", "log"))
_LAWS: dict[str, tuple[list[Any], Any]] = {
    "exp at 0": ([x >= 0, x <= 0], _exp(x) == 1),
    "exp above 0": ([x > 0], _exp(x) > 1),
    "exp below 0": ([x < 0], _exp(x) < 1),
    "exp rises": ([y > x], _exp(x) < _exp(y)),
    "exp of log": ([x > 0], _exp(_log(x)) == x),
    "log at 1": ([x >= 1, x <= 1], _log(x) == 0),
    "log above 1": ([x > 1], _log(x) > 0),
    "log below 1": ([x > 0, x < 1], _log(x) < 0),
    "log rises": ([x > 0, y > x], _log(x) < _log(y)),
    "log of exp": ([], _log(_exp(x)) == x),
    "power sign": ([x >= 0, u > 0], x**u >= 0),
    "power below 1": ([x >= 0, x <= 1, u > 0], x**u <= 1),
    "power above 1": ([x >= 1, u >= 0], x**u >= 1),
    "power rises": ([x >= 0, y > x, u > 0], x**u < y**u),
    "power grows": ([x > 1, v > u], x**u < x**v),
    "power decays": ([x > 0, x < 1, v > u], x**u > x**v),
    "power splits": ([x > 0], x**u == x**v * x ** (u - v)),
    "power of 0 splits": ([x >= 0, x <= 0, v > 0, u > v], x**u == x**v * x ** (u - v)),
}


def law(name: str, *values: Any) -> Sequent:
    """One law, at these values of those of x, y, u and v that it has."""
    theorem, variables = _proved(name)
    return rules.instantiate(theorem, dict(zip(variables, values, strict=True)))


@functools.cache
def _proved(name: str) -> tuple[Sequent, list[Formula]]:
    scalar, symbols = as_scalar(*_LAWS[name])
    variables = [each for each in (x, y, u, v) if each in {*symbols.values()}]
    return rules.instantiate(rules.analysis(scalar)[0], symbols), variables


def small_powers(base: Any) -> Sequent:
    """x⁰ = 1 and x¹ = x."""
    return rules.instantiate(rules.follows((x**0 == 1) & (x**1 == x), [])[0], {x: base})


def laws_of(present: Iterable[Node]) -> Iterator[Sequent]:
    """What the signs and the order of their arguments say of these terms."""
    exps, logs, powers = (
        list(islice((term.args for term in present if term.op == op), _MOST))
        for op in ("exp", "log", "**")
    )
    for f, inverse, at, terms in ("exp", "log", 0, exps), ("log", "exp", 1, logs):
        for (a,) in terms:
            yield from (law(f"{f} {side} {at}", a) for side in ("at", "above", "below"))
            if getattr(a, "op", "") == inverse:
                yield law(f"{f} of {inverse}", a.args[0])
        yield from (law(f"{f} rises", a, b) for (a,), (b,) in permutations(terms, 2))
    for base, exponent in powers:
        yield small_powers(base)
        yield from (law(f"power {how}", base, exponent) for how in ("sign", "below 1", "above 1"))
    for (a, e), (b, f) in permutations(powers, 2):
        if same(a, b):
            yield from (law(f"power {how}", a, e, f) for how in ("grows", "decays"))
        elif same(e, f):
            yield law("power rises", a, b, e)
