"""The referee's report: a letter, and an annex with the evidence for each finding."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from verify.claims import Claim, Result, Verdict
from verify.report.claims import UNWRITTEN, unwritten
from verify.report.document import FORMATS, Block, Heading, Paragraph, Table, bulleted
from verify.report.findings import GRAVE, MEANINGS, Entry, Finding, findings, name, sentences
from verify.report.letter import letter
from verify.report.scripts import Script
from verify.report.statements import by_paper, listed
from verify.report.witnesses import Witness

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


def _remarks(claim: Claim) -> Iterator[tuple[str, str]]:
    """What a statement's labelled hypotheses say, and how it is read, a sentence at a time."""
    yield from ((UNWRITTEN, x) for x in unwritten(claim))
    yield from ((_READING, x) for x in sentences(claim.reading))


def _grouped(remarks: Sequence[tuple[str, str]]) -> Iterator[Block]:
    for lead, join in (UNWRITTEN, bulleted), (_READING, " ".join):
        if text := join([x for kind, x in remarks if kind == lead]):
            yield Paragraph(text, lead)


def _findings(found: Sequence[Finding], scripts: Mapping[str, Script]) -> Iterator[Block]:
    firsts = (x.entries[0] for x in found if x.severity in GRAVE)
    quoted = dict.fromkeys(entry.claim for entry in firsts if entry.kind != "lapse")
    counts = Counter(remark for claim in quoted for remark in _remarks(claim))
    said = [remark for remark, count in counts.items() if count > 1]
    if said:
        yield from [Heading(2, "What several findings share"), *_grouped(said)]
    for severity, group in groupby(enumerate(found, 1), key=lambda pair: pair[1].severity):
        yield Heading(2, _SECTIONS[severity])
        if severity in GRAVE:
            for k, finding in group:
                yield from _in_full(k, finding, scripts.get(finding.anchor), said)
        else:
            yield Paragraph(f"In each of these, {MEANINGS[severity]}.")
            yield Table(("No.", "Place and remark"), [(str(k), _remark(x)) for k, x in group])


def _in_full(
    number: int, finding: Finding, script: Script | None, said: list[tuple[str, str]]
) -> Iterator[Block]:
    """``said`` has the remarks and the meanings of symbols that need not be given again."""
    first, *others = finding.entries
    yield Heading(3, f"{number}. {finding.title}")
    where = first.place + f" [{first.claim.id}]" * bool(first.claim.paper)
    if elsewhere := _places([x for x in others if x.kind != "lapse" and x.place != first.place]):
        where += f". It also shows in {elsewhere}"
    yield Paragraph(f"{where}.", "Place")
    if first.kind != "lapse":
        yield Paragraph(first.claim.text, first.heading)
        yield from _grouped([x for x in _remarks(first.claim) if x not in said])
    if first.explanation:
        yield Paragraph(first.explanation, "The difficulty")
    if first.witness:
        yield Paragraph(_counterexample(first.witness, script, said), "Counterexample")
    if lapses := [f"{x.claim.name}: {x.explanation}" for x in others if x.kind == "lapse"]:
        yield Paragraph(bulleted(lapses), "Further")
    changed = listed([name(id, first.claim) for id in finding.changes])
    downstream = f"{finding.downstream} {f'The repair changes {changed}.' if changed else ''}"
    if downstream.strip():
        yield Paragraph(downstream, "What it changes")
    yield Paragraph(finding.repair or "We have none to offer.", "Repair")


def _counterexample(witness: Witness, script: Script | None, said: list[tuple[str, str]]) -> str:
    # With no script beside it, the report is the authors' only copy of the instance.
    rows = witness.rows if script and script.name else witness.listing(_LONGEST_ALONE)
    values = [str(replace(x, meaning="") if (x.symbol, x.meaning) in said else x) for x in rows]
    said += [(x.symbol, x.meaning) for x in rows]
    text = f"Take {'; '.join(values)}. " * bool(values) + witness.sentence
    if not witness.certain:
        kind = "a numerical estimate" if witness.evidence == "estimate" else "statistical"
        return f"{text} This is {kind}, and is not certified."
    if script and script.name:
        return f"{text} The script {script.name} confirms it."
    return f"{text} There is no script, since {script.reason}." if script else text


def _remark(finding: Finding) -> str:
    """A slip in one cell: every place that shows it, what is wrong, and what is meant."""
    first = finding.entries[0]
    # A whole repaired statement is too long for a cell, and the explanation says what is meant.
    mending = "" if first.kind == "erratum" and finding.repair == first.repair else finding.repair
    if len(finding.claims) == 1:
        return f"{_brief(first)}: {first.explanation} {mending}"
    places = "" if finding.names_its_place else f": {_places(finding.entries)}"
    return f"{finding.title}{places}. In {_places([first])}: {first.explanation} {mending}"


def _places(entries: Sequence[Entry]) -> str:
    return listed([_brief(entry).replace("Proof of", "the proof of") for entry in entries])


def _brief(entry: Entry) -> str:
    """An equation's number is enough to find it."""
    return entry.place.partition(", in the proof")[0] if entry.place[0] == "(" else entry.place


def _unsettled(results: Sequence[Result]) -> Iterator[Block]:
    doubtful = [r for r in results if not r.as_recorded and r.verdict != Verdict.REFUTED]
    if doubtful:
        yield Heading(2, "Not settled")
        yield Paragraph("These checks did not pass, and they show no error of the authors.")
        yield Table(("Verdict", "Claim"), [(r.verdict, f"{r.id}: {r.reason}") for r in doubtful])
