"""The referee's report in a book: the directives ``errata`` and ``referee-report``."""

import html
import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.osutil import relative_uri

from verify.report.findings import GRAVE, MEANINGS, SEVERITIES, Entry, Finding
from verify.report.referee import report
from verify.report.scripts.writing import scripts
from verify.sphinx.blocks import counterexample, stated
from verify.sphinx.checks import Checks, paper_of
from verify.sphinx.elements import folded, inline, joined, paragraph, prose

_FORMATS = ("text", "plain text", "txt"), ("markdown", "Markdown", "md"), ("latex", "LaTeX", "tex")


def severities(text: str) -> list[str]:
    words = directives.unchanged_required(text).replace(",", " ").split()
    return [directives.choice(word, SEVERITIES) for word in words]


def errata(checks: Checks, head: str, severity: Sequence[str] = SEVERITIES) -> list[nodes.Element]:
    """The findings beneath an id that have one of these severities, gravest first."""
    ids, paper, shown = {claim.id for claim in checks.beneath(head)}, paper_of(head), []
    for number, finding in checks.findings[paper].items():
        entries = [e for e in finding.entries if e.claim.id in ids]
        if entries and finding.severity in severity:
            element = _finding(number, replace(finding, entries=entries), checks)
            element["paper"] = paper
            # A section needs an anchor, also where it is not the first to show its finding.
            element["ids"] = checks.mark(element, finding.anchor)["ids"] or [f"{head}-{number}"]
            shown.append(element)
    return shown


def _finding(number: int, finding: Finding, checks: Checks) -> nodes.Element:
    """A grave finding is a section. Any other is folded to one line."""
    word = finding.severity
    severity = nodes.abbreviation("", word, explanation=MEANINGS[word], classes=["severity"])
    heading = [nodes.Text(f"{number}. "), *inline(finding.headline + " "), severity]
    classes = ["finding", f"finding-{finding.severity}"]
    if finding.severity not in GRAVE:
        if (line := finding.entries[0].claim.name).startswith("(") and line not in finding.headline:
            heading.insert(1, nodes.strong("", f"{line}. "))
        anchor = nodes.make_id(finding.anchor)
        permalink = nodes.reference("", "#", refid=anchor, classes=["anchor"])
        body = [node for entry in finding.entries for node in _entry(entry, checks)]
        fold = folded([*heading, permalink], [*body, *_cost(finding, checks)])
        return nodes.container("", fold, classes=["claim", "claim-step", *classes])
    first, *others = finding.entries
    body = [
        *prose(first.explanation, first.place),
        *_cost(finding, checks),
        *prose(finding.repair or "None is known.", "Repair"),
        *(_place(x, checks, finding.repair) for x in (replace(first, explanation=""), *others)),
    ]
    return nodes.section("", nodes.title("", "", *heading), *body, classes=classes)


def _cost(finding: Finding, checks: Checks) -> list[nodes.Node]:
    body = prose(finding.downstream, "Downstream")
    if changed := [checks.link(id) for id in finding.changes if id in checks.claims]:
        body.append(paragraph(*joined(changed), ".", lead="Statements that change with it"))
    return body


def _place(entry: Entry, checks: Checks, repair: str) -> nodes.Node:
    """One place where a grave finding shows, folded, without what its section has said."""
    what = "a lapse of logic" if entry.is_lapse else "the printed line and a counterexample"
    body = _entry(replace(entry, repair="") if entry.repair == repair else entry, checks)
    if not body[1:]:
        return body[0]
    fold = folded([nodes.strong("", entry.place), f": {what}"], body)
    return nodes.container("", fold, classes=["claim", "claim-step"])


def _entry(entry: Entry, checks: Checks) -> list[nodes.Node]:
    claim = entry.claim
    ids = claim.id, "" if entry.is_lapse else claim.repair or ""
    blocks = [checks.verdict(id) for id in ids if id in checks.claims]
    if entry.is_lapse:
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


def referee_report(checks: Checks, paper: str) -> list[nodes.Element]:
    """A paper's report, in each format, and its scripts."""
    checks.paper(paper)
    is_html = checks.app.builder.format == "html"
    return [checks.later(lambda: [offer(checks, paper)] if is_html else [], paper=paper)]


def offer(checks: Checks, paper: str) -> nodes.Node:
    """Write the files, and give the sentence that links to them."""

    def link(word: str, name: str, content: bytes) -> nodes.Node:
        path = Path(checks.app.outdir, file := f"_downloads/{paper}-{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        url = html.escape(relative_uri(checks.app.builder.get_target_uri(checks.page), file))
        return nodes.raw("", f'<a download href="{url}">{word}</a>', format="html")

    written, links = scripts(checks.findings[paper].values()), []
    for format, word, suffix in _FORMATS:
        text = report(checks.of_paper(paper), checks.results, format, written)
        links.append(link(word, f"report.{suffix}", text.encode()))
    sentence = ["Download the referee's report as ", *joined(links), "."]
    if named := {script.name: script.source for script in written.values() if script.name}:
        with ZipFile(content := io.BytesIO(), "w") as archive:
            for name, source in named.items():
                # A bare ZipInfo has a fixed date, so that every build gives the same file.
                archive.writestr(ZipInfo(name), source, ZIP_DEFLATED)
        zipped = link("scripts", "scripts.zip", content.getvalue())
        sentence += [" The ", zipped, " that recompute its counterexamples need only mpmath."]
    return paragraph(*sentence)
