"""The rules of inference: the only code that can make a ``Sequent``.

A sequent says that its formula is true wherever its assumptions are, for all values of its free
variables and unfixed families, provided that the premises on which it rests are true. Tactics only
call these rules, and need no trust.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from typing import Any

from verify.arithmetic.formula import Formula, Node, Proposition, tracing
from verify.logic.kernel import solver
from verify.logic.kernel.definedness import at_most, bounded, defined, finite
from verify.logic.kernel.interpretation import Translation
from verify.logic.kernel.language import all_of, between, iff, implies
from verify.logic.kernel.scalar import Decision, Scalar, prove
from verify.logic.kernel.scalar.evaluation import breaks
from verify.logic.kernel.terms import (
    Family,
    Term,
    build,
    free,
    free_in,
    fresh,
    proposition,
    sort,
    substitute,
    unfolded,
)

_SEAL = object()
_NONE: frozenset[Any] = frozenset()


class Unsound(Exception):
    """A rule was asked for what it does not give."""


class DoesNotFollow(Unsound):
    """A prover did not settle a goal. ``evidence`` is the solver's answer, or the prover's."""

    def __init__(self, evidence: solver.Answer | Decision) -> None:
        super().__init__("a goal that this line needs does not follow, or is too hard to tell")
        self.evidence = evidence


@dataclass(frozen=True, eq=False)
class Sequent:
    formula: Proposition
    assumptions: frozenset[Proposition]
    rests_on: frozenset[Any]
    """The premises, taken without proof, each under the label it was given."""
    step: tuple[Any, ...] = field(repr=False)
    """The rule that made it, and then the rule's arguments: a log for another checker."""
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise Unsound("only the kernel's rules make a theorem")


def _derived(
    step: tuple[Any, ...], formula: Any, *sources: Sequent, without: Iterable[Proposition] = ()
) -> Sequent:
    assumptions = rests_on = _NONE
    for each in sources:
        _demand(type(each) is Sequent, "a rule takes theorems")
        if each.assumptions:
            assumptions = assumptions | each.assumptions if assumptions else each.assumptions
        if each.rests_on:
            rests_on |= each.rests_on
    assumptions = assumptions.difference(without) if without else assumptions
    return Sequent(proposition(formula), assumptions, rests_on, step, _SEAL)


def _demand(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Unsound(otherwise)


def postulate(formula: Proposition, label: Any) -> Sequent:
    """Take a formula without proof. Whatever is derived from it rests on ``label``."""
    return Sequent(proposition(formula), frozenset(), frozenset([label]), ("postulate",), _SEAL)


def assume(formula: Proposition) -> Sequent:
    """P, on the assumption P."""
    return Sequent(proposition(formula), frozenset([formula]), frozenset(), ("assume",), _SEAL)


def discharge(theorem: Sequent, assumption: Proposition) -> Sequent:
    """From Q on the assumption P, P ⟹ Q."""
    rule = build("implies", assumption, theorem.formula)
    return _derived(("discharge", theorem, assumption), rule, theorem, without=[assumption])


def modus_ponens(rule: Sequent, case: Sequent) -> Sequent:
    """From P ⟹ Q and P, Q."""
    fits = rule.formula.op == "implies" and rule.formula.args[0] is case.formula
    _demand(fits, "modus ponens needs the implication's own condition")
    return _derived(("modus_ponens", rule, case), rule.formula.args[1], rule, case)


def conjoin(theorems: Sequence[Sequent]) -> Sequent:
    """From each of them, all of them."""
    whole = build("and", *(each.formula for each in theorems))
    return _derived(("conjoin", *theorems), whole, *theorems)


def conjunct(theorem: Sequent, k: int) -> Sequent:
    """From all of them, the one at place k."""
    _demand(theorem.formula.op == "and", "only a conjunction has conjuncts")
    return _derived(("conjunct", theorem, k), theorem.formula.args[k], theorem)


def restate(theorem: Sequent, formula: Proposition) -> Sequent:
    """From a defined proposition, its body; or the reverse."""
    same = unfolded(formula) is theorem.formula or unfolded(theorem.formula) is formula
    _demand(same, "neither is the definition of the other")
    return _derived(("restate", theorem), formula, theorem)


def specialise(theorem: Sequent, value: Term) -> Sequent:
    """From P(x) for all x, P(value)."""
    _demand(theorem.formula.op == "forall", "only a statement for all values can be specialised")
    x, body = theorem.formula.args
    return _derived(("specialise", theorem, value), substitute(body, {x: value}), theorem)


def generalise(theorem: Sequent, goal: Proposition, x: Node) -> Sequent:
    """From P(x), where no assumption speaks of x, the ``goal`` that P holds for all values."""
    _require_general(theorem.formula, theorem.assumptions, goal, x)
    return _derived(("generalise", theorem, x), goal, theorem)


def _require_general(case: Node, assumptions: Iterable[Node], goal: Node, x: Node) -> None:
    _demand(goal.op == "forall" and x.op == "symbol", "only a variable can be generalised")
    _demand(sort(x) == sort(goal.args[0]), "the variable is of another sort")
    _demand(x not in free_in([goal, *assumptions]), f"an assumption fixes {x.args[0]}")
    fits = substitute(goal.args[1], {goal.args[0]: x}) is case
    _demand(fits, "that is not the goal's own case")


def instantiate(theorem: Sequent, values: Mapping[Any, Any]) -> Sequent:
    """Put terms for variables, and definitions for families, of which no assumption speaks."""
    variables = (not x.fixed if isinstance(x, Family) else x.op == "symbol" for x in values)
    _demand(all(variables), "only a variable can be given a value")
    _demand(free_in(theorem.assumptions).isdisjoint(values), "an assumption fixes that variable")
    case = substitute(theorem.formula, values)
    return _derived(("instantiate", theorem, dict(values)), case, theorem)


def interpret(theorem: Sequent, translation: Translation) -> Sequent:
    """What was proved of a model from nothing holds of any other in its place."""
    _demand(not theorem.assumptions, "an assumption fixes the model")
    _demand(not theorem.rests_on, "it rests on a premise, which may be false of another model")
    return _derived(("interpret", theorem, translation), translation(theorem.formula), theorem)


def entrywise(u: Node, v: Node, i: Node) -> Sequent:
    """Two vectors are the same exactly if all their entries are."""
    _demand(i.op == "symbol" and i not in free_in([u, v]), "the index is no new variable")
    alike = build("=", build("entry", u, i), build("entry", v, i))
    return _derived(("entrywise",), iff(build("=", u, v), build("forall", i, alike)))


def exhibit(goal: Proposition, value: Term) -> Sequent:
    """P(value) ⟹ some x has P(x)."""
    _demand(goal.op == "exists", "only existence has a witness")
    case = substitute(goal.args[1], {goal.args[0]: value})
    return _derived(("exhibit", value), implies(case, goal))


def smaller_cases(goal: Proposition, x: Node, measure: Term) -> Proposition:
    """The hypothesis of an induction: the goal where the measure is smaller, but not negative."""
    _demand(goal.op == "forall" and sort(measure) == "integer", "induction is on an integer")
    _demand(x not in free(goal), f"the goal fixes {x.args[0]}")
    y = fresh(x, free_in([goal, measure, x]))
    smaller = substitute(measure, {x: y})
    case = substitute(goal.args[1], {goal.args[0]: y})
    return build("forall", y, implies(build("≤", 0, smaller), build("<", smaller, measure), case))


def induction(step: Sequent, goal: Proposition, x: Node, measure: Term) -> Sequent:
    """From the goal's case x on the assumption of its smaller cases, the goal."""
    case = discharge(step, smaller_cases(goal, x, measure))
    _require_general(step.formula, case.assumptions, goal, x)
    return _derived(("induction", case, x, measure), goal, case)


def meaning(x: Node) -> Sequent:
    """What a name, a sum, a maximum, a supremum, a recursion, a first time or a witness is."""
    return _derived(("meaning", x), _meaning(x))


def _meaning(x: Node) -> Proposition:
    sort(x)
    if x.op == "defined":
        same = "iff" if sort(x) == "truth" else "="
        return build(same, x, unfolded(x))
    known = ("some", "first", "sum", "greatest", "supremum", "recursion")
    _demand(x.op in known, f"{x.op} has no definition to cite")
    i, body, *ends = x.args
    j = fresh(i, free(x))

    def at(value: Term) -> Any:
        return substitute(body, {i: value})

    if x.op == "some":
        return implies(build("exists", i, body), at(x))
    if x.op == "first":
        met = all_of(between(0, x, j), at(x))  # type: ignore[arg-type]
        return build("forall", j, implies(j >= 0, at(j), met))
    if x.op == "supremum":
        bound = bounded(x).args[0]
        least = build("forall", bound, implies(at_most(x, bound), x <= bound))
        return implies(bounded(x), at_most(x, x)) & least
    if x.op == "recursion":
        start, n = ends
        before, begun = Formula("-", n, 1), build("≥", n, 1)
        previous, step = at(before).args
        last = substitute(step, {previous: build("recursion", i, body, start, before)})
        return implies(~begun, build("=", x, start)) & implies(begun, build("=", x, last))
    low, high = ends
    filled, inside = build("≤", low, high), between(low, j, high)
    if x.op == "greatest":
        attained = implies(filled, build("exists", j, all_of(inside, build("=", at(j), x))))
        return build("forall", j, implies(inside, build("≤", at(j), x))) & attained
    longer = build("=", x, Formula("sum", i, body, low, Formula("-", high, 1)) + at(high))
    return implies(~filled, build("=", x, 0)) & implies(filled, longer)


def follows(goal: Proposition, facts: Sequence[Sequent]) -> Sequent:
    """z3 finds that the goal follows from the facts."""
    answer = solver.ask([each.formula for each in facts], proposition(goal))
    if answer.script is None:
        raise DoesNotFollow(answer)
    return _derived(("follows", *facts), goal, *facts)


def analysis(step: Scalar, *, brief: bool = False) -> Sequent:
    """The scalar prover shows an inequality in a few variables, on their whole range."""
    with tracing(False):
        finding = prove(step, None if brief else lambda instance: breaks(step, instance))
    if not finding.proved:
        raise DoesNotFollow(finding)
    return _derived(("analysis", finding), step.formula)


def obligations(statement: Proposition) -> Proposition:
    """What makes "hypotheses ⟹ conclusion" mean what it says: the conclusion is defined, and no
    hypothesis takes for finite a time that may never come."""
    hypotheses, conclusion = statement.args
    return build("and", build("implies", hypotheses, defined(conclusion)), finite(hypotheses.args))


def establish(theorem: Sequent, met: Sequent, statement: Proposition) -> Sequent:
    """Accept a proof of a statement, with one of its ``obligations``."""
    both = _derived(("establish", theorem, met), statement, theorem, met)
    fits = statement.op == "implies" and statement.args[0].op == "and"
    _demand(fits and theorem.formula is statement, "that is another statement")
    _demand(met.formula is obligations(statement), "the statement was not shown to be defined")
    _demand(not both.assumptions, "the proof ends under an assumption that is no hypothesis")
    return both
