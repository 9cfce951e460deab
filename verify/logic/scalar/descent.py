"""A numerical search for a counterexample that lies in a thin region.

A constant that is a little too good fails only near a point where both sides agree, and there
their difference is all but flat. Its ratio to one of its terms is not, so that is minimised too.
Floats only steer the search: the caller certifies what it finds.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from verify.arithmetic.formula import Formula, Relation
from verify.logic.scalar.points import as_reals, evaluate, point
from verify.logic.scalar.statement import Instance, Scalar

_STARTS = 30
_TERMS = 4
_STEPS = 150
"""The evaluations of one descent, for each symbol up to the fourth."""
_NOWHERE = 1e300


class _Found(Exception):
    """The descent met a point, its argument, at which the conclusion fails."""


def descents(scalar: Scalar, conclusion: Relation) -> Iterator[Instance]:
    """Instances that meet the hypotheses, and on which the conclusion appears to fail."""
    if not scalar.ranges or conclusion.relation == "≠":
        return
    from scipy.optimize import minimize

    count, generator = len(scalar.ranges), Random(0)
    starts = [[generator.gauss(0, 1 + k % 3) for _ in range(count)] for k in range(_STARTS)]
    terms = [*_terms(conclusion.rhs), *_terms(conclusion.lhs)]
    for term in [*sorted(terms, key=lambda x: x.op != "*")[:_TERMS], 1]:
        given = scalar, conclusion, term
        try:
            scores = sorted((_margin(start, *given), start) for start in starts)
            for _, start in (pair for pair in scores[:2] if pair[0] < _NOWHERE):
                simplex = [[z + (j == k) for j, z in enumerate(start)] for k in range(-1, count)]
                options = {"maxfev": _STEPS * min(count, 4), "initial_simplex": simplex}
                options |= {"xatol": 1e-10, "fatol": math.inf}
                minimize(_margin, start, given, method="Nelder-Mead", options=options)
        except _Found as found:
            yield found.args[0]


def _terms(x: Any) -> Iterator[Formula]:
    if isinstance(x, Formula) and x.op in ("+", "-", "neg"):
        for argument in x.args:
            yield from _terms(argument)
    elif isinstance(x, Formula):
        yield x


def _margin(logits: Sequence[float], scalar: Scalar, conclusion: Relation, term: Any) -> float:
    """By how much the conclusion holds, as a multiple of a term."""
    odds = [Fraction(math.exp(max(-60, min(60, z)))) for z in logits]
    instance = point(scalar, [x / (1 + x) for x in odds], digits=17)
    if instance is None:
        return _NOWHERE
    symbols = {name: x.enclosed() for name, x in as_reals(instance).items()}
    try:
        gap = (evaluate(conclusion.lhs, symbols) - evaluate(conclusion.rhs, symbols)).ball
        size = abs(evaluate(term, symbols).ball)
    except ArithmeticError:
        return _NOWHERE
    gap = -abs(gap) if conclusion.relation == "=" else -gap if conclusion.relation in "≤<" else gap
    if gap < 0:
        raise _Found(instance)
    return min(float(gap / size), _NOWHERE) if gap > 0 and size > 0 else _NOWHERE
