"""An instance on a page: a counterexample, or the case in which a true claim is tightest."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from typing import Any

from docutils import nodes

from verify.claims import Claim, Result
from verify.claims.instances import used
from verify.claims.results import Case
from verify.mdp import MDP, HardMDP
from verify.report.witnesses import Row, figure, rows, short, witness
from verify.sphinx.diagram import LEGEND, diagram, drawable
from verify.sphinx.elements import inline, paragraph, prose, table

_FIELD = re.compile(r"(.+)\.([a-z]+)$")
_IN_A_SENTENCE = 5
"""So many symbols need no table, if each speaks for itself."""


def counterexample(claim: Claim, result: Result) -> list[nodes.Node]:
    """What fails, in a sentence, and then the instance, with each small MDP in it drawn."""
    if not (found := witness(claim, result)):
        return []
    lead = (
        "Counterexample" if found.certain else f"Counterexample ({found.evidence}, not certified)"
    )
    shown = used(found.instance, found.unused)
    drawn = {key: found.instance[key] for key in shown if drawable(found.instance[key])}
    diagrams = [diagram(M) for M in drawn.values()]
    in_figures = {"P", "r"} if "M" in drawn else set()
    in_figures |= {f"{M}.{x}" for M in drawn for x in "Pr"}
    exact = claim.erratum.witness if claim.erratum else {}
    records = _records({key: value for key, value in exact.items() if key in shown})
    return [
        *prose(found.sentence, lead),
        *diagrams,
        *prose(LEGEND if diagrams else "", style="claim-note"),
        *_values([row for row in found.rows if row.symbol not in in_figures]),
        *(node for text in records for node in prose(text, style="claim-note")),
    ]


def tightest(case: Case) -> list[nodes.Node]:
    clause = " at ".join(filter(None, [case.label and f"“{case.label}”", short(case.place)]))
    sentence = f"{f'For {clause}, it' if clause else 'It'} reads {short(case.comparison)}."
    values = _values(rows(used(case.instance, case.unused)))
    return [*prose(sentence, "The tightest instance"), *values]


def figures(result: Result) -> list[nodes.Node]:
    """The claim's headline numbers, where the prose around it can point to them."""
    cells = [[inline(name), [nodes.Text(figure(**x))]] for name, x in result.figures.items()]
    return [table(["Computed", "Value"], cells)] if cells else []


def _records(instance: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """What each record in an instance stands for, from the first paragraph of its docstring."""
    for key, value in instance.items():
        if dataclasses.is_dataclass(value) and not isinstance(value, MDP | HardMDP):
            about = (type(value).__doc__ or "").partition("\n\n")[0].replace("``", "")
            # A dataclass without a docstring is given its signature for one.
            if not about.startswith(f"{type(value).__name__}("):
                yield f"{prefix}{key}: {about}"
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
            yield from _records(fields, f"{prefix}{key}.")


def _values(shown: list[Row]) -> list[nodes.Node]:
    if not shown:
        return []
    shown = [dataclasses.replace(x, symbol=_FIELD.sub(r"\2 of \1", x.symbol)) for x in shown]
    if len(shown) <= _IN_A_SENTENCE and not any(row.meaning for row in shown):
        return [paragraph("The instance: ", *inline("; ".join(map(str, shown))), ".")]
    cells = [[inline(row.symbol), [nodes.Text(row.value)], inline(row.meaning)] for row in shown]
    columns = 3 if any(row.meaning for row in shown) else 2
    return [table(["Symbol", "Value", "Meaning"][:columns], [row[:columns] for row in cells])]
