"""The ``display`` directive: formulas among prose, taken from a claim or from its proof."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes

from verify.arithmetic import InputError
from verify.logic import all_of, replay
from verify.logic.kernel.terms import Definition
from verify.logic.printing.clauses import NUMBER, asserted, packed, tagged
from verify.logic.printing.tex import applied
from verify.logic.printing.unicode import readable
from verify.logic.printing.wording import defined_in, equations, notation_of
from verify.logic.statements import Lemma
from verify.report.dependencies import auxiliaries
from verify.sphinx.checks import Checks, paper_of
from verify.sphinx.elements import paragraph, prose


def display(checks: Checks, id: str, *names: str, tag: str = "") -> list[nodes.Node]:
    """A claim's conclusions, or what ``names`` name. Their conditions are left to the prose."""
    claim, *others = checks.selected(id)
    if others or not (lemma := replay.lemma_of(claim)):
        raise InputError(f"{id} is not one claim that is a formula")
    named = {name: (x, of) for name, x, of in reversed([*_named(lemma)])} if names else {}
    if unknown := [name for name in names if name not in named]:
        known = ", ".join(x for x in reversed(named) if x and not x.isdigit()) or "none"
        raise InputError(f"{claim.id} has no formula {unknown[0]!r}; it has {known}")
    chosen = [(name, named[name][0]) for name in names] or [*lemma.statement.conclusions.items()]
    if not names and not chosen[1:]:
        chosen = [(chosen[0][0] or claim.name, chosen[0][1])]
    formulas, rows = [x.body if isinstance(x, Definition) else x for _, x in chosen], list[str]()
    with checks.terms.marking(), notation_of(formulas, in_full=frozenset()):
        for label, x in chosen:
            rows += equations(x) if isinstance(x, Definition) else asserted(label * (not tag), x)
    shown = prose(" ".join(tagged(f"({tag})", rows) if tag else packed(rows)))
    # No block nearby gives the conditions of an auxiliary lemma.
    facts = dict.fromkeys(of for name in names if (of := named[name][1]))
    shown += [paragraph("from ", checks.fact(x), style="display-source") for x in facts]
    return [nodes.compound("", *shown, paper=paper_of(claim.id))]


def _named(lemma: Lemma) -> Iterator[tuple[str, Any, Lemma | None]]:
    """Each name, its formula, and any auxiliary lemma that has it. The first namesake counts."""
    statement, lines, beneath = lemma.statement, replay.outline(lemma)[0], auxiliaries([lemma])
    yield from ((label, x, None) for label, x in statement.conclusions.items())
    yield from ((x.label, all_of(*x.parts.values()), None) for x in statement.assumptions)
    for name, x in statement.hypotheses.items():
        yield number[0] if (number := NUMBER.match(name)) else name, x, None
    yield from ((line.name, line.formula, None) for line in lines)
    for each in lemma, *beneath:
        for head in reversed(defined_in([each.statement.formula])):
            yield readable(f"${applied(head, head.parameters)}$"), head, None
    for each in beneath:
        name, conclusions = each.name.strip("_"), each.statement.conclusions
        yield name, all_of(*conclusions.values()), each
        yield from ((f"{name}: {label}", x, each) for label, x in conclusions.items())
