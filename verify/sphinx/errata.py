"""The ``errata`` directive, which shows the findings of the referee's report."""

from collections.abc import Sequence
from dataclasses import replace

from docutils import nodes
from docutils.parsers.rst import directives

from verify.report.findings import GRAVE, MEANINGS, SEVERITIES, Entry, Finding
from verify.sphinx.blocks import stated
from verify.sphinx.checks import Checks
from verify.sphinx.elements import inline, joined, paragraph, prose
from verify.sphinx.folding import folded
from verify.sphinx.places import link, named_verdict
from verify.sphinx.witnesses import counterexample


def severities(text: str) -> list[str]:
    words = directives.unchanged_required(text).replace(",", " ").split()
    return [directives.choice(word, SEVERITIES) for word in words]


def errata(checks: Checks, head: str, severity: Sequence[str] = SEVERITIES) -> list[nodes.Element]:
    """The findings beneath an id that have one of these severities, gravest first."""
    ids, paper, shown = {claim.id for claim in checks.beneath(head)}, head.partition(".")[0], []
    for number, finding in checks.findings[paper].items():
        entries = tuple(e for e in finding.entries if e.claim.id in ids)
        if entries and finding.severity in severity:
            element = _finding(number, replace(finding, entries=entries), checks)
            element["paper"] = paper
            # A section needs an anchor, also where it is not the first to show its finding.
            element["ids"] = checks.mark(element, finding.anchor)["ids"] or [f"{head}-{number}"]
            shown.append(element)
    return shown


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
        anchor = nodes.make_id(finding.anchor)
        permalink = nodes.reference("", "#", refid=anchor, classes=["anchor"])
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
    if changed := [link(id, checks) for id in finding.changes if id in checks.claims]:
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
