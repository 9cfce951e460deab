"""The referee's report: what stands, what must change, and the evidence for each finding."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from verify.claims import SEVERITIES, Claim, Paper, Result, Verdict
from verify.claims.instances import used
from verify.report.claims import UNWRITTEN, unwritten
from verify.report.document import FORMATS, Block, Heading, Paragraph, Table
from verify.report.findings import GRAVE, MEANINGS, Entry, Finding, findings, name
from verify.report.scripts import Script
from verify.report.statements import by_paper, fate, listed, statements
from verify.report.witnesses import rows

_SECTIONS = {
    "theorem": "Main theorems that must change",
    "statement": "Other statements that must change",
    "gap": "Gaps in proofs",
    "slip": "Slips",
    "reading": "Doubtful readings",
}
_COUNTS = {
    "theorem": ("changes a main theorem", "change a main theorem"),
    "statement": (
        "changes a lemma, corollary or algorithm",
        "change a lemma, corollary or algorithm",
    ),
    "gap": ("is a gap in a proof", "are gaps in proofs"),
    "slip": ("is a slip", "are slips"),
    "reading": (
        "may be a fault of our copy or our reading",
        "may be faults of our copy or our reading",
    ),
}
_LONGEST_ALONE = 2000
_METHOD = (
    "Each statement was written as a program, with its hypotheses. A counterexample meets those "
    "hypotheses, and both sides are computed in exact or interval arithmetic unless it is called "
    "an estimate. A statement that stands has passed a search for counterexamples, which is not a "
    "proof, unless it has also been proved by machine. Printed lines are given "
    "in our own words and notation."
)


def report(
    claims: Mapping[str, Claim],
    results: Mapping[str, Result],
    format: str = "text",
    scripts: Mapping[str, Script] | None = None,
    everything: Mapping[str, Claim] | None = None,
) -> str:
    """The report on ``claims``, a part for each paper, as text, Markdown or LaTeX.

    ``scripts`` are those that go with it. ``everything`` adds the claims that these rest on.
    """
    found = findings(claims, results)
    blocks: list[Block] = []
    for paper, own in by_paper(claims.values()).items():
        mine = [finding for finding in found if finding.entries[0].claim.paper == paper]
        blocks += _summary(paper, own, mine, everything or claims, results)
        blocks += _findings(mine, scripts or {})
        blocks += _unsettled([results[claim.id] for claim in own if claim.id in results])
    blocks += [Heading(2, "Method"), Paragraph(_METHOD)]
    if unchecked := sum(id not in results for id in claims):
        note = f"Of {len(claims)} claims, {unchecked} were not checked again for this report"
        replayed = all(id in results for id, claim in claims.items() if claim.erratum)
        blocks.append(Paragraph(note + (". Every counterexample was." if replayed else ".")))
    return FORMATS[format](blocks)


def _summary(
    paper: Paper | None,
    own: list[Claim],
    found: list[Finding],
    claims: Mapping[str, Claim],
    results: Mapping[str, Result],
) -> Iterator[Block]:
    yield Heading(1, "Referee's report" + (f": {paper.heading}" if paper else ""))
    if paper and paper.citation and paper.citation != paper.heading:
        yield Paragraph(paper.citation)
    yield Heading(2, "Summary")
    theorems = [x for x in statements(own) if any(part.is_main for part in x.parts)]
    if theorems:
        yield Paragraph(" ".join(fate(theorem, claims, results) for theorem in theorems))
    counts = Counter(finding.severity for finding in found)
    kinds = [f"{counts[s]} {_COUNTS[s][counts[s] > 1]}" for s in SEVERITIES if counts[s]]
    printed = sum(not claim.is_repair for claim in own)
    scope = f"Among {printed} statement{'s and steps' * (printed != 1)} we have"
    total = f"{len(found) or 'no'} finding{'s' * (len(found) != 1)}"
    yield Paragraph(f"{scope} {total}{': ' * bool(found)}{'; '.join(kinds)}.")
    if asked := [(k, x) for k, x in enumerate(found, 1) if x.severity in GRAVE or x.changes]:
        yield Paragraph("We ask the authors to address these, of which the gravest come first.")
        table = [(str(k), x.severity, x.headline) for k, x in asked]
        yield Table(("No.", "Severity", "Finding"), table)


def _findings(found: Sequence[Finding], scripts: Mapping[str, Script]) -> Iterator[Block]:
    for severity in SEVERITIES:
        numbered = [(k, x) for k, x in enumerate(found, 1) if x.severity == severity]
        if not numbered:
            continue
        yield Heading(2, _SECTIONS[severity])
        if severity in GRAVE:
            for k, finding in numbered:
                yield from _in_full(k, finding, scripts.get(finding.anchor))
        else:
            yield Paragraph(f"In each of these, {MEANINGS[severity]}.")
            yield Table(("No.", "Place and remark"), [(str(k), _remark(x)) for k, x in numbered])


def _in_full(number: int, finding: Finding, script: Script | None) -> Iterator[Block]:
    first, *others = finding.entries
    yield Heading(3, f"{number}. {finding.title}")
    where = first.place + f" [{first.claim.id}]" * bool(first.claim.paper)
    if elsewhere := dict.fromkeys(_brief(x) for x in others if x.place != first.place):
        where += ". It also shows in " + "; ".join(elsewhere).replace("Proof of", "the proof of")
    yield Paragraph(f"{where}.", "Place")
    if first.kind != "lapse" or finding.severity != "gap":
        yield Paragraph(first.claim.text, first.heading)
        if labelled := unwritten(first.claim):
            yield Paragraph(f"{labelled}.", UNWRITTEN)
        if first.claim.reading:
            yield Paragraph(first.claim.reading, "How we read it")
    if first.explanation:
        yield Paragraph(first.explanation, "The difficulty")
    yield from _evidence(first, script)
    for lapse in (x for x in others if x.kind == "lapse"):
        yield Paragraph(lapse.explanation, f"A further difficulty, in {lapse.claim.name}")
    changed = listed([name(id, first.claim) for id in finding.changes])
    downstream = f"{finding.downstream} {f'The repair changes {changed}.' if changed else ''}"
    if downstream.strip():
        yield Paragraph(downstream, "What it changes")
    yield Paragraph(finding.repair or "We have none to offer.", "Repair")


def _evidence(entry: Entry, script: Script | None) -> Iterator[Block]:
    if not (witness := entry.witness):
        if entry.kind == "lapse":
            yield Paragraph("None, and so no script: the flaw lies in the argument.", "Witness")
        return
    # With no script beside it, the report is the authors' only copy of the instance.
    whole = rows(used(witness.instance, witness.unused), _LONGEST_ALONE)
    if shown := witness.rows if script and script.name else whole:
        yield Paragraph("; ".join(map(str, shown)) + ".", "Witness")
    yield Paragraph(witness.sentence, "What fails")
    if not witness.certain:
        kind = "a numerical estimate" if witness.evidence == "estimate" else "statistical"
        yield Paragraph(f"None: this witness is {kind}, and is not certified.", "Script")
    elif script:
        yield Paragraph(script.name or f"None, since {script.reason}.", "Script")


def _remark(finding: Finding) -> str:
    """A slip in one cell: every place that shows it, what is wrong, and what is meant."""
    first = finding.entries[0]
    places = "; ".join(dict.fromkeys(_brief(entry) for entry in finding.entries))
    # A whole repaired statement is too long for a cell, and the explanation says what is meant.
    mending = "" if first.kind == "erratum" and finding.repair == first.repair else finding.repair
    if len({entry.claim.id for entry in finding.entries}) > 1:
        example = f"The first of them: {first.explanation}"
        return f"{places}: {finding.title}. {example} {mending}"
    return f"{places}: {first.explanation} {mending}"


def _brief(entry: Entry) -> str:
    """An equation's number is enough to find it."""
    return entry.place.partition(", in the proof")[0] if entry.place[0] == "(" else entry.place


def _unsettled(results: Sequence[Result]) -> Iterator[Block]:
    doubtful = [r for r in results if not r.as_recorded and r.verdict != Verdict.REFUTED]
    if doubtful:
        yield Heading(2, "Not settled")
        yield Paragraph("These checks did not pass, and they show no error of the authors.")
        yield Table(("Verdict", "Claim"), [(r.verdict, f"{r.id}: {r.reason}") for r in doubtful])
