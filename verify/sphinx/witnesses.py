"""An instance on a page: a counterexample, or the case in which a true claim is tightest."""

from collections.abc import Mapping
from typing import Any

from docutils import nodes

from verify.claims import Claim, Result
from verify.claims.results import Finding
from verify.report.witnesses import rows, short, witness
from verify.sphinx.diagram import LEGEND, diagram, drawable
from verify.sphinx.elements import inline, paragraph, prose, table

_IN_A_SENTENCE = 5
"""So many symbols need no table, if each speaks for itself."""


def counterexample(claim: Claim, result: Result) -> list[nodes.Node]:
    """What fails, in a sentence, and then the instance, with each small MDP in it drawn."""
    if not (found := witness(claim, result)):
        return []
    lead = (
        "Counterexample" if found.certain else f"Counterexample ({found.evidence}, not certified)"
    )
    drawn = {key: M for key, M in found.instance.items() if drawable(M)}
    undrawn = {
        key: {k: v for k, v in value.items() if k not in ("P", "r")} if key in drawn else value
        for key, value in found.instance.items()
    }
    # The labels of an MDP's fields are known only while it is whole.
    kept = {row.symbol for row in rows(undrawn)}
    figures = [diagram(M, _number) for M in drawn.values()]
    return [
        *prose(found.sentence, lead),
        *figures,
        *prose(LEGEND if figures else "", style="claim-note"),
        *_values(found.instance, kept),
    ]


def tightest(case: Finding) -> list[nodes.Node]:
    clause = " at ".join(filter(None, [case.label, case.place]))
    sentence = f"{f'In {clause}, the' if clause else 'The'} two sides are {short(case.comparison)}."
    return [*prose(sentence, "The tightest instance"), *_values(case.instance)]


def _values(instance: Mapping[str, Any], kept: set[str] | None = None) -> list[nodes.Node]:
    shown = [row for row in rows(dict(instance)) if kept is None or row.symbol in kept]
    if not shown:
        return []
    if len(shown) <= _IN_A_SENTENCE and not any(row.meaning for row in shown):
        return [paragraph("The instance: ", *inline("; ".join(map(str, shown))), ".")]
    cells = [[inline(row.symbol), [nodes.Text(row.value)], inline(row.meaning)] for row in shown]
    columns = 3 if any(row.meaning for row in shown) else 2
    return [table(["Symbol", "Value", "Meaning"][:columns], [row[:columns] for row in cells])]


def _number(value: Any) -> str:
    return rows({"x": value})[0].value
