"""A scalar statement at a point, by plain arithmetic that shares no rule with the prover."""

import operator
from collections.abc import Callable
from typing import Any

from verify import arithmetic
from verify.arithmetic import Real
from verify.arithmetic.formula import Formula, Relation
from verify.logic.kernel.scalar.statement import Instance, Scalar

_FUNCTIONS = "exp", "expm1", "log", "log1p", "ceil", "floor"
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"**": operator.pow, "neg": operator.neg, "abs": abs},
    **{"max": arithmetic.maximum, "min": arithmetic.minimum},
    **{name: getattr(arithmetic, name) for name in _FUNCTIONS},
}
_RELATIONS = dict(zip("<≤>≥=≠", ("lt", "le", "gt", "ge", "eq", "ne")))


def evaluate(x: Any, instance: Instance) -> Real:
    """The value of a formula. Where it has none, this is unbounded or an ``ArithmeticError``."""
    if not isinstance(x, Formula):
        return Real(x)
    if x.op == "symbol":
        return Real(instance[x.args[0]])
    return Real(OPERATIONS[x.op](*(evaluate(a, instance) for a in x.args)))


def meets(scalar: Scalar, instance: Instance) -> bool:
    """Whether the instance is certain to lie in the ranges and to meet the hypotheses."""
    return all(_truth(r, instance) for r in scalar.conditions)


def breaks(scalar: Scalar, instance: Instance) -> bool:
    """Whether the instance is certain to be a counterexample."""
    return any(_truth(r, instance) is False for r in scalar.conclusions) and meets(scalar, instance)


def _truth(r: Relation, instance: Instance) -> bool | None:
    compare = getattr(operator, _RELATIONS[r.relation])
    try:
        return compare(evaluate(r.lhs, instance), evaluate(r.rhs, instance)).truth
    except ArithmeticError:
        return None
