"""Derivatives with their proofs; and the floats that tell which one is worth a try."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, TypeAlias

from verify.arithmetic.formula import Formula, Node
from verify.coq.certificates.effort import TooHard
from verify.coq.certificates.goals import ARITHMETIC, Goal, operation, plain_claim
from verify.coq.certificates.polynomials import Polynomial, factors
from verify.coq.certificates.writing import Argument
from verify.coq.syntax import INVERSE, POWER, Printer
from verify.logic.kernel.terms import build, exact, free, parts, sort

Sample: TypeAlias = Mapping[Node, float]

_FLOATS: dict[Any, Callable[..., Any]] = {
    **ARITHMETIC,
    **{"Over": operator.truediv, "Pow": operator.pow, "**": math.pow, INVERSE: lambda x: 1 / x},
    **{"exp": math.exp, "log": math.log, "abs": abs, "max": max, "min": min},
    **{"<": operator.lt, "≤": operator.le, "=": operator.eq, "not": operator.not_},
    "and": lambda *each: all(each),
}
_SAMPLES, _DRAWS = 40, 2000


def estimate(x: Any, sample: Sample) -> Any:
    """A formula's value in floats, or NaN."""
    if not isinstance(x, Node):
        return float(exact(x))
    op, *operands = plain_claim(x).form if sort(x) == "truth" else operation(x)
    if op == "Var":
        (x,) = operands
        if x in sample:
            return sample[x]
        op, operands = x.args[0] if x.op == "apply" else x.op, [*parts(x)]
    with suppress(ArithmeticError, ValueError, KeyError):
        return _FLOATS[op](*(estimate(each, sample) for each in operands))
    return math.nan


def samples(hypotheses: Node, variables: Sequence[Node]) -> list[Sample]:
    """Some values of moderate size that meet the hypotheses."""
    random, found = Random(0), list[Sample]()
    for _ in range(_DRAWS):
        drawn = (random.gauss(0.5, random.choice([0.1, 0.5, 4])) for _ in variables)
        sample = {x: round(y) if sort(x) == "integer" else y for x, y in zip(variables, drawn)}
        if estimate(hypotheses, sample) is True:
            found.append(sample)
        if len(found) == _SAMPLES:
            break
    return found


def simpler(f: Any, printer: Printer) -> tuple[Any, Iterator[Any]]:
    """The term multiplied out; and those factors of its numerator that have exp, log or a power."""
    goal = Goal(printer)

    def written(p: Polynomial) -> Any:
        nodes, total = [x.node for x in goal.unknowns.values()], Formula("+", 0, 0)
        for m, c in p.terms.items():
            total += math.prod((POWER(nodes[x], n) for x, n in Counter(m).items()), start=c)
        return total

    def numerators(p: Polynomial) -> Iterator[Any]:
        unknowns = list(goal.unknowns.values())
        for x in reversed(unknowns):
            if x.node.op == "apply" and x.number in p.variables:
                divisor, (p, *rest) = goal.polynomial(x.node.args[1]), p.coefficients(x.number)
                for each in rest:
                    p = p * divisor + each
        for q, _ in factors(p.primitive[1]):
            if any(unknowns[x].node.op in ("exp", "log", "**") for x in q.variables):
                yield from (written(q), written(-q))

    whole = goal.polynomial(f)
    return written(whole), numerators(whole)


def slope(
    f: Any, y: Node, printer: Printer, shown: Callable[[Node], Argument]
) -> tuple[Any, Argument]:
    """The derivative in y, with its proof. ``shown`` gives a proof of a condition."""
    if y not in free(f):
        return 0, ("slope_of_constant", printer.argument(f), printer.argument(y))
    op, a, *rest = operation(f)
    if a is y and op == "Var":
        return 1, ("slope_of_variable", printer.argument(y))
    if op == "Var":
        op, (a, *rest) = "inverse" if a.op == "apply" else a.op, parts(a)
    da, proof = slope(a, y, printer, shown)
    times = lambda *each: math.prod(each[2:], start=Formula("*", *each[:2]))  # noqa: E731
    match op, *rest:
        case "Plus" | "Minus" | "Times", b:
            db, other = slope(b, y, printer, shown)
            terms = (times(da, b), times(a, db)) if op == "Times" else (da, db)
            return Formula("-" if op == "Minus" else "+", *terms), (f"slope_of_{op}", proof, other)
        case ("Neg",):
            return Formula("neg", da), ("slope_of_Neg", proof)
        case "Over", d:
            return Formula("/", da, d), ("slope_of_Over", proof, str(d))
        case "Pow", n if n:
            return times(n, POWER(a, n - 1), da), ("slope_of_Pow", proof, str(n))
        case "**", n if type(n) is int and n > 0:
            return times(n, POWER(a, n - 1), da), ("slope_of_natural_power", str(n), proof)
        case "**", e if y not in free(e):
            known = "slope_of_power", proof, printer.argument(e), shown(build("<", 0, a))
            return times(f, times(e, INVERSE(a)), da), known
        case ("exp",):
            return times(f, da), ("slope_of_exp", proof)
        case ("log",):
            return times(INVERSE(a), da), ("slope_of_ln", proof, shown(build("<", 0, a)))
        case ("inverse",):
            return times(-POWER(f, 2), da), ("slope_of_inverse", proof, shown(build("≠", a, 0)))
    raise TooHard
