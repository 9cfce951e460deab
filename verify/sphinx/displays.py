"""The ``display`` directive: formulas among prose, taken from a claim or from its proof."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes

from verify.arithmetic import InputError
from verify.arithmetic.formula import Proposition
from verify.logic import replay
from verify.logic.kernel.terms import Definition
from verify.logic.printing.clauses import NUMBER, asserted, packed, tagged
from verify.logic.printing.tex import applied
from verify.logic.printing.unicode import readable
from verify.logic.printing.wording import defined_in, equations, notation_of
from verify.logic.statements import Lemma
from verify.sphinx.checks import Checks
from verify.sphinx.elements import prose


def display(checks: Checks, id: str, *names: str, tag: str = "") -> list[nodes.Node]:
    """A claim's conclusions, or what ``names`` name. Their conditions are left to the prose."""
    claim, *others = checks.selected(id)
    if others or not (lemma := replay.lemma_of(claim)):
        raise InputError(f"{id} is not one claim that is a formula")
    named = dict(reversed([*_named(lemma)])) if names else {}
    if unknown := [name for name in names if name not in named]:
        known = ", ".join(x for x in reversed(named) if x and not x.isdigit()) or "none"
        raise InputError(f"{claim.id} has no formula {unknown[0]!r}; it has {known}")
    chosen = [(name, named[name]) for name in names] or [*lemma.statement.conclusions.items()]
    if not names and not chosen[1:]:
        chosen = [(chosen[0][0] or claim.name, chosen[0][1])]
    formulas = [x.body if isinstance(x, Definition) else x for _, x in chosen]
    with checks.terms.marking(), notation_of(formulas, in_full=frozenset()):
        rows = []
        for label, x in chosen:
            rows += equations(x) if isinstance(x, Definition) else asserted(label * (not tag), x)
        shown = prose(" ".join(packed(tagged(f"({tag})", rows))))
    return [nodes.compound("", *shown, paper=claim.id.partition(".")[0])]


def _named(lemma: Lemma) -> Iterator[tuple[str, Any]]:
    """What a name may stand for. Of those that share one, the first is meant."""
    statement, lines = lemma.statement, replay.outline(lemma)[0]
    yield from statement.conclusions.items()
    yield from ((x.label, Proposition("and", *x.parts.values())) for x in statement.assumptions)
    for name, x in statement.hypotheses.items():
        yield number[0] if (number := NUMBER.match(name)) else name, x
    yield from ((line.name, line.formula) for line in lines)
    for each in reversed(defined_in([statement.formula, *(line.formula for line in lines)])):
        yield readable(f"${applied(each, each.parameters)}$"), each
    beneath = [lemma]
    for each in beneath:
        beneath += [x for x in replay.outline(each)[1] if isinstance(x, Lemma) and x not in beneath]
    for each in beneath[1:]:
        name = each.name.strip("_")
        yield name, each.statement.formula.args[1]
        yield from ((f"{name}: {label}", x) for label, x in each.statement.conclusions.items())
