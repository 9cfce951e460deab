"""The ways to close a line: by z3, term by term, and by the scalar prover."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Proposition, Relation
from verify.logic.kernel import rules
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import unfolded
from verify.logic.tactics import schemas
from verify.logic.tactics.calculus import as_scalar
from verify.logic.tactics.context import Context
from verify.logic.tactics.facts import Fact
from verify.logic.tactics.failures import Stuck
from verify.logic.tactics.matching import shares_a_term, terms

_TRANSCENDENTAL = ("exp", "log", "**", "expm1", "log1p")


def by_any(context: Context, goal: Proposition, by: Sequence[Any], witness: Any = None) -> Sequent:
    """The first way that works. If none does, the author hears what z3 said."""
    try:
        return context.derive(goal, by, witness)
    except Stuck as stuck:
        with suppress(Stuck, InputError), context.frame():
            inner, close = context.open(goal)
            if inner.op == "and":
                return close(rules.conjoin([by_any(context, part, by) for part in inner.args]))
            for option in inner.args if inner.op == "or" else ():
                with suppress(Stuck):
                    return close(context.follows(inner, [by_any(context, option, by)]))
            blind = any(x.op in _TRANSCENDENTAL for x in terms(inner))
            ways = [_by_terms, *[_by_any_calculus] * (blind or stuck.evidence.model is None)]
            for way in ways if isinstance(inner, Relation) else ():
                with suppress(Stuck, InputError):
                    if found := way(context, inner, by):
                        return close(found)
        raise stuck


def _by_terms(context: Context, goal: Proposition, by: Sequence[Any]) -> Sequent | None:
    if goal.op not in "=≤≥" or not any(map(schemas.has_sum, goal.args)):
        return None
    rule = schemas.termwise(goal, None)
    each = rules.modus_ponens(rule, by_any(context, rule.formula.args[0], by))
    return context.derive(goal, [Fact.of(x) for x in schemas.summed(goal, each)])


def _by_any_calculus(context: Context, goal: Proposition, by: Sequence[Any]) -> Sequent | None:
    cited = [x for fact in context.facts(by, goal) for x in _comparisons(fact.formula)]
    with suppress(Stuck):
        return by_calculus(context, goal, cited, by, brief=True)
    near = [x for x in context.hypotheses if shares_a_term(x.formula, terms(goal))]
    more = [x for fact in near for x in _comparisons(fact.formula)]
    return by_calculus(context, goal, [*cited, *more], [*by, *near], brief=True) if more else None


def _comparisons(x: Proposition) -> Iterator[Proposition]:
    x = unfolded(x) if x.op == "defined" and not x.args[0].opaque else x
    yield from (y for part in x.args for y in _comparisons(part)) if x.op == "and" else ()
    yield from [x] * isinstance(x, Relation)


def by_calculus(
    context: Context,
    goal: Proposition,
    conditions: Sequence[Proposition],
    by: Sequence[Any],
    brief: bool = False,
) -> Sequent:
    """The goal from the conditions, which follow from ``by``; or else from those in force too."""
    with context.frame():
        inner, close = context.open(goal)
        scalar, values = as_scalar(conditions, inner)
        rule = context.log.analysis(scalar, brief) if conditions else None
        if not isinstance(rule, Sequent):
            conditions = list(dict.fromkeys([*conditions, *context.ambient(inner)]))
            scalar, values = as_scalar(conditions, inner)
            rule = context.log.analysis(scalar, brief)
        if not isinstance(rule, Sequent):
            raise Stuck(inner, conditions, rule.evidence, line=context.closed(inner))
        rule = rules.instantiate(rule, values)
        found = rules.modus_ponens(rule, context.derive(rule.formula.args[0], by))
        return close(context.follows(inner, [found]))
