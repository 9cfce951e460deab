"""The ``errata`` directive, which shows the findings of the referee's report."""

from dataclasses import replace
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective

from verify.report.findings import GRAVE, MEANINGS, SEVERITIES, Entry, Finding
from verify.sphinx.blocks import stated
from verify.sphinx.checks import Checks, checks_of
from verify.sphinx.elements import inline, joined, paragraph, prose
from verify.sphinx.folding import folded
from verify.sphinx.places import link, mark
from verify.sphinx.verdicts import named_verdict
from verify.sphinx.witnesses import counterexample


def _severities(text: str) -> list[str]:
    words = directives.unchanged_required(text).replace(",", " ").split()
    return [directives.choice(word, SEVERITIES) for word in words]


class ErrataDirective(SphinxDirective):
    """The findings beneath an id, gravest first. ``:severity:`` keeps those of some severities."""

    required_arguments = 1
    option_spec: ClassVar[dict[str, Any]] = {"severity": _severities}

    def run(self) -> list[nodes.Node]:
        checks, head = checks_of(self.env.app), self.arguments[0]
        ids = {claim.id for claim in checks.beneath(head, self.env.docname)}
        paper = head.partition(".")[0]
        shown: list[nodes.Node] = []
        for number, finding in checks.findings[paper].items():
            entries = tuple(e for e in finding.entries if e.claim.id in ids)
            if entries and finding.severity in self.options.get("severity", SEVERITIES):
                element = _finding(number, replace(finding, entries=entries), checks)
                element["paper"] = paper
                mark(self.env, element, finding.anchor)
                if not element["ids"]:
                    self.state.document.set_id(element)
                shown.append(element)
        return shown or prose("None.")


def _finding(number: int, finding: Finding, checks: Checks) -> nodes.Element:
    """A grave finding is a section. Any other is folded to one line."""
    severity = nodes.abbreviation(
        "", finding.severity, explanation=MEANINGS[finding.severity], classes=["severity"]
    )
    heading = [nodes.Text(f"{number}. "), *inline(finding.headline), nodes.Text(" "), severity]
    classes = ["finding", f"finding-{finding.severity}"]
    if finding.severity not in GRAVE:
        if (line := finding.entries[0].claim.name).startswith("(") and line not in finding.headline:
            heading.insert(1, nodes.strong("", f"{line}. "))
        permalink = nodes.reference(
            "", "#", refid=nodes.make_id(finding.anchor), classes=["anchor"]
        )
        body = [node for entry in finding.entries for node in _entry(entry, checks)]
        fold = folded([*heading, permalink], [*body, *_cost(finding, checks)], aside=False)
        return nodes.container("", fold, classes=["claim", "claim-step", *classes])
    first, *others = finding.entries
    body = [
        *prose(first.explanation, first.place),
        *_cost(finding, checks),
        *prose(finding.repair or "None is known.", "Repair"),
        _place(first, checks, explained=True, repair=finding.repair),
        *(_place(entry, checks, explained=False, repair=finding.repair) for entry in others),
    ]
    return nodes.section("", nodes.title("", "", *heading), *body, classes=classes)


def _cost(finding: Finding, checks: Checks) -> list[nodes.Node]:
    body = prose(finding.downstream, "Downstream")
    if changed := [link(id, checks.name(id)) for id in finding.changes if id in checks.claims]:
        body.append(paragraph(*joined(changed), ".", lead="Statements that change with it"))
    return body


def _place(entry: Entry, checks: Checks, *, explained: bool, repair: str) -> nodes.Node:
    """One place where a grave finding shows, folded, without what its section has said."""
    what = "a lapse of logic" if entry.kind == "lapse" else "the printed line and a counterexample"
    heading = [nodes.strong("", entry.place), nodes.Text(f": {what}")]
    rest = replace(
        entry,
        explanation="" if explained else entry.explanation,
        repair="" if entry.repair == repair else entry.repair,
    )
    if entry.kind == "lapse" and not rest.explanation and not rest.repair:
        return _entry(rest, checks)[-1]
    fold = folded(heading, _entry(rest, checks), aside=False)
    return nodes.container("", fold, classes=["claim", "claim-step"])


def _entry(entry: Entry, checks: Checks) -> list[nodes.Node]:
    claim = entry.claim
    ids = [id for id in (claim.id, entry.kind == "erratum" and claim.repair) if id in checks.claims]
    blocks = [named_verdict(str(id), checks) for id in ids]
    if entry.kind == "lapse":
        body = [*prose(entry.explanation, "Lapse"), *prose(entry.repair, "Mending")]
    else:
        body = [
            paragraph(lead=entry.heading),
            stated(claim, checks),
            *prose(claim.reading, "Reading"),
            *prose(entry.explanation, "Erratum"),
            *counterexample(claim, checks.results[claim.id]),
            *prose(entry.repair, "Repaired"),
        ]
    return [*body, paragraph("In the book: ", *joined(blocks, "; "), style="claim-note")]
