"""The automatic proof of a step, and the counterexample that the scalar prover may find instead."""

from dataclasses import replace
from itertools import islice
from typing import Any

from verify.arithmetic import DIGITS, InputError
from verify.arithmetic.formula import tracing
from verify.claims.evaluation import judge
from verify.claims.record import Instance
from verify.logic.kernel.definedness import defined
from verify.logic.kernel.scalar import Decision, Scalar, prove
from verify.logic.kernel.terms import free
from verify.logic.printing.clauses import conjuncts
from verify.logic.statements import Statement, name_of
from verify.logic.tactics.calculus import as_scalar, relations
from verify.logic.tactics.derivation import Derivation


def scalar_of(statement: Statement) -> tuple[Scalar, dict[str, str]] | None:
    """The statement as the scalar prover takes it, with the variable that each symbol stands for.

    There is none unless it only compares numbers that its variables give.
    """
    try:
        scalar, terms = as_scalar(*_sides(statement))
    except InputError:
        return None
    if any(x.op != "symbol" for x in terms.values()):
        return None
    return scalar, {name_of(symbol): name_of(x) for symbol, x in terms.items()}


def _sides(statement: Statement) -> tuple[list[Any], Any]:
    return list(statement.hypotheses.values()), statement.formula.args[1]


def automatic(p: Derivation) -> None:
    """By the scalar prover if the statement is one for it, and otherwise as any line is."""
    if not scalar_of(p.statement):
        p.qed(p.hypotheses)
        p.defined(p.hypotheses)
        return
    hypotheses, goal = _sides(p.statement)
    p.calculus(goal, p.hypotheses)
    # The kernel asks again what the prover has shown on its way, and z3 might not see it.
    needs = (x for relation in relations(goal) for x in conjuncts(defined(relation)))
    for need in dict.fromkeys(filter(free, needs)):
        options = need.args if need.op == "or" else [need]
        for option in islice((x for x in options if _is_plain(hypotheses, x)), 1):
            p.defined(p.calculus(option, p.hypotheses))


def _is_plain(hypotheses: list[Any], goal: Any) -> bool:
    """Whether the scalar prover shows it with no setback."""
    scalar = as_scalar(hypotheses, goal)[0]
    with tracing(False):
        return prove(scalar, lambda _: True).proved


def decision(claim: Any) -> Decision | None:
    """What the scalar prover makes of a theorem, in the theorem's own variables."""
    if not (found := scalar_of(claim.lemma.stated(claim.constants))):
        return None
    scalar, names = found

    def named(instance: Instance | None) -> Any:
        return instance and {names[symbol]: x for symbol, x in instance.items()}

    made = prove(scalar, lambda x: judge(claim, named(x), DIGITS).status == "false")
    return replace(made, counterexample=named(made.counterexample), example=named(made.example))
