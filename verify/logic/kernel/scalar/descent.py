"""A numerical search for a counterexample that lies in a thin region.

A constant that is a little too good fails only near a point where both sides agree, and there
their difference is all but flat. Its ratio to one of its terms is not, so that is minimised too.
Floats only steer the search: the caller certifies what it finds.
"""

import contextlib
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from verify.arithmetic import Real
from verify.arithmetic.formula import Formula, Relation
from verify.logic.kernel.scalar.evaluation import evaluate
from verify.logic.kernel.scalar.sampling import LOG_LIMIT, point
from verify.logic.kernel.scalar.statement import Instance, Scalar

_STARTS = 30
_TERMS = 4
_STEPS = 150
"""The evaluations of one descent, for each symbol up to the fourth."""
_NOWHERE = 1e300
_LOGIT = 60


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
    terms = sorted(terms, key=lambda x: x.op != "*")[:_TERMS]
    for scale, term in product(_scales(scalar), [*terms, 1]):
        given = scalar, conclusion, term, scale
        try:
            scores = sorted((_margin(start, *given), start) for start in starts)
            for _, start in (pair for pair in scores[:2] if pair[0] < _NOWHERE):
                simplex = [[z + (j == k) for j, z in enumerate(start)] for k in range(-1, count)]
                options = {"maxfev": _STEPS * min(count, 4), "initial_simplex": simplex}
                options |= {"xatol": 1e-10, "fatol": math.inf}
                minimize(_margin, start, given, method="Nelder-Mead", options=options)
        except _Found as found:
            yield found.args[0]


def _scales(scalar: Scalar) -> list[float]:
    """Units for the logit of a share. A range such as [e^2000, e^3000] needs a coarse one too."""
    reach = 0.0
    for end in (end for x in scalar.ranges.values() for end in (x.low, x.high) if end is not None):
        with contextlib.suppress(KeyError, ArithmeticError):
            size = float(abs(abs(evaluate(end, {}).ball).log()))
            reach = max(reach, size) if size < LOG_LIMIT else reach
    return [1.0, reach / 10] if reach > _LOGIT else [1.0]


def _terms(x: Any) -> Iterator[Formula]:
    if isinstance(x, Formula) and x.op in ("+", "-", "neg"):
        for argument in x.args:
            yield from _terms(argument)
    elif isinstance(x, Formula):
        yield x


def _margin(
    logits: Sequence[float], scalar: Scalar, conclusion: Relation, term: Any, scale: float
) -> float:
    """By how much the conclusion holds, as a multiple of a term."""
    limit = max(_LOGIT, 20 * scale)
    odds = [_exp(max(-limit, min(limit, scale * z))) for z in logits]
    instance = point(scalar, [x / (1 + x) for x in odds], digits=17)
    if instance is None:
        return _NOWHERE
    symbols = {name: Real(x).enclosed() for name, x in instance.items()}
    try:
        gap = (evaluate(conclusion.lhs, symbols) - evaluate(conclusion.rhs, symbols)).ball
        size = abs(evaluate(term, symbols).ball)
    except ArithmeticError:
        return _NOWHERE
    gap = -abs(gap) if conclusion.relation == "=" else -gap if conclusion.relation in "≤<" else gap
    if gap < 0:
        raise _Found(instance)
    return min(float(gap / size), _NOWHERE) if gap > 0 and size > 0 else _NOWHERE


def _exp(z: float) -> Fraction:
    twos = 0 if abs(z) <= _LOGIT else round(z / math.log(2))
    return Fraction(math.exp(z - twos * math.log(2))) * Fraction(2) ** twos
