"""The referee's report: a letter, and an annex with the evidence for each finding."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from verify.claims import SEVERITIES, Claim, Result, Verdict
from verify.report.claims import UNWRITTEN, unwritten
from verify.report.document import FORMATS, Block, Heading, Paragraph, Table
from verify.report.findings import GRAVE, MEANINGS, Entry, Finding, findings, name, sentences
from verify.report.letter import letter
from verify.report.scripts import Script
from verify.report.statements import by_paper, listed

_SECTIONS = {
    "theorem": "Main theorems that must change",
    "statement": "Other statements that must change",
    "gap": "Gaps in proofs",
    "slip": "Slips",
    "reading": "Doubtful readings",
}
_READING = "How we read it"
_LONGEST_ALONE = 2000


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
        blocks += letter(paper, own, mine, everything or claims, results)
        annex = [*_findings(mine, scripts or {})]
        annex += _unsettled([results[claim.id] for claim in own if claim.id in results])
        blocks += [Heading(1, "Annex"), *annex] * bool(annex)
    return FORMATS[format](blocks)


def _is_quoted(finding: Finding) -> bool:
    return finding.entries[0].kind != "lapse" or finding.severity != "gap"


def _remarks(claim: Claim) -> Iterator[tuple[str, str]]:
    """What a statement's labelled hypotheses say, and how it is read, a sentence at a time."""
    yield from ((UNWRITTEN, x) for x in unwritten(claim))
    yield from ((_READING, x) for x in sentences(claim.reading))


def _grouped(remarks: Sequence[tuple[str, str]]) -> Iterator[Block]:
    for lead in UNWRITTEN, _READING:
        if text := " ".join(x for kind, x in remarks if kind == lead):
            yield Paragraph(text, lead)


def _findings(found: Sequence[Finding], scripts: Mapping[str, Script]) -> Iterator[Block]:
    quoted = {x.entries[0].claim: None for x in found if x.severity in GRAVE and _is_quoted(x)}
    counts = Counter(remark for claim in quoted for remark in _remarks(claim))
    shared = [remark for remark, count in counts.items() if count > 1]
    if shared:
        yield from [Heading(2, "What several findings share"), *_grouped(shared)]
    for severity in SEVERITIES:
        numbered = [(k, x) for k, x in enumerate(found, 1) if x.severity == severity]
        if not numbered:
            continue
        yield Heading(2, _SECTIONS[severity])
        if severity in GRAVE:
            for k, finding in numbered:
                yield from _in_full(k, finding, scripts.get(finding.anchor), shared)
        else:
            yield Paragraph(f"In each of these, {MEANINGS[severity]}.")
            yield Table(("No.", "Place and remark"), [(str(k), _remark(x)) for k, x in numbered])


def _in_full(
    number: int, finding: Finding, script: Script | None, said: Sequence[tuple[str, str]]
) -> Iterator[Block]:
    first, *others = finding.entries
    yield Heading(3, f"{number}. {finding.title}")
    where = first.place + f" [{first.claim.id}]" * bool(first.claim.paper)
    if elsewhere := dict.fromkeys(_brief(x) for x in others if x.place != first.place):
        where += ". It also shows in " + "; ".join(elsewhere).replace("Proof of", "the proof of")
    yield Paragraph(f"{where}.", "Place")
    if _is_quoted(finding):
        yield Paragraph(first.claim.text, first.heading)
        yield from _grouped([x for x in _remarks(first.claim) if x not in said])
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
        return
    # With no script beside it, the report is the authors' only copy of the instance.
    whole = witness.listing(_LONGEST_ALONE)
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
