"""The referee's report: a letter, and an annex with the evidence for each finding."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from verify.claims import Claim, Result
from verify.report.claims import UNWRITTEN, unwritten
from verify.report.document import Block, Heading, Paragraph, Table, as_text, bulleted
from verify.report.findings import GRAVE, MEANINGS, Entry, Finding, findings, sentences, unsettled
from verify.report.latex import as_latex
from verify.report.letter import letter
from verify.report.markdown import as_markdown
from verify.report.scripts.writing import Script
from verify.report.statements import Review, by_paper, listed, name
from verify.report.witnesses import Witness

FORMATS = {"text": as_text, "markdown": as_markdown, "latex": as_latex}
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
    review, blocks = Review(everything or claims, results), list[Block]()
    every = findings(claims, results)
    for paper, own in by_paper(claims.values()).items():
        found = [finding for finding in every if finding.entries[0].claim.paper == paper]
        annex = [*_findings(found, scripts or {})]
        if rows := [(r.verdict, f"{r.id}: {r.reason}") for r in unsettled(review.ran(own))]:
            note = Paragraph("These checks did not pass, and they show no error of the authors.")
            annex += [Heading(2, "Not settled"), note, Table(("Verdict", "Claim"), rows)]
        blocks += [*letter(own, found, review), *[Heading(1, "Annex")] * bool(annex), *annex]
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
    quoted = dict.fromkeys(entry.claim for entry in firsts if not entry.is_lapse)
    counts = Counter(remark for claim in quoted for remark in _remarks(claim))
    if said := [remark for remark, count in counts.items() if count > 1]:
        yield from [Heading(2, "What several findings share"), *_grouped(said)]
    for severity, group in groupby(enumerate(found, 1), key=lambda pair: pair[1].severity):
        yield Heading(2, _SECTIONS[severity])
        if severity in GRAVE:
            for k, finding in group:
                yield from _in_full(k, finding, scripts.get(finding.anchor, Script()), said)
        else:
            yield Paragraph(f"In each of these, {MEANINGS[severity]}.")
            yield Table(("No.", "Place and remark"), [(str(k), _remark(x)) for k, x in group])


def _in_full(
    number: int, finding: Finding, script: Script, said: list[tuple[str, str]]
) -> Iterator[Block]:
    """``said`` has the remarks and the meanings of symbols that need not be given again."""
    first, *others = finding.entries
    yield Heading(3, f"{number}. {finding.title}")
    where = first.place + f" [{first.claim.id}]" * bool(first.claim.paper)
    if elsewhere := _places([x for x in others if not x.is_lapse and x.place != first.place]):
        where += f". It also shows in {elsewhere}"
    yield Paragraph(f"{where}.", "Place")
    if not first.is_lapse:
        yield Paragraph(first.claim.text, first.heading)
        yield from _grouped([x for x in _remarks(first.claim) if x not in said])
    if first.explanation:
        yield Paragraph(first.explanation, "The difficulty")
    if first.witness:
        yield Paragraph(_counterexample(first.witness, script, said), "Counterexample")
    if lapses := [f"{x.claim.name}: {x.explanation}" for x in others if x.is_lapse]:
        yield Paragraph(bulleted(lapses), "Further")
    changed = listed([name(id, first.claim) for id in finding.changes])
    downstream = f"{finding.downstream} {f'The repair changes {changed}.' if changed else ''}"
    if downstream.strip():
        yield Paragraph(downstream, "What it changes")
    yield Paragraph(finding.repair or "We have none to offer.", "Repair")


def _counterexample(witness: Witness, script: Script, said: list[tuple[str, str]]) -> str:
    # With no script beside it, the report is the authors' only copy of the instance.
    rows = witness.rows() if script.name else witness.rows(_LONGEST_ALONE)
    values = [str(x._replace(meaning="") if (x.symbol, x.meaning) in said else x) for x in rows]
    said += [(x.symbol, x.meaning) for x in rows]
    text = f"Take {'; '.join(values)}. " * bool(values) + witness.sentence
    if not witness.certain:
        kind = "a numerical estimate" if witness.evidence == "estimate" else "statistical"
        return f"{text} This is {kind}, and is not certified."
    if script.name:
        return f"{text} The script {script.name} confirms it."
    return f"{text} There is no script, since {script.reason}." if script.reason else text


def _remark(finding: Finding) -> str:
    """A slip in one cell: every place that shows it, what is wrong, and what is meant."""
    first = finding.entries[0]
    # A whole repaired statement is too long for a cell, and the explanation says what is meant.
    mending = "" if not first.is_lapse and finding.repair == first.repair else finding.repair
    if len(finding.claims) == 1:
        return f"{_brief(first)}: {first.explanation} {mending}"
    places = "" if finding.headline == finding.title else f": {_places(finding.entries)}"
    return f"{finding.title}{places}. In {_places([first])}: {first.explanation} {mending}"


def _places(entries: Sequence[Entry]) -> str:
    return listed([_brief(entry).replace("Proof of", "the proof of") for entry in entries])


def _brief(entry: Entry) -> str:
    """An equation's number is enough to find it."""
    return entry.place.partition(", in the proof")[0] if entry.place[0] == "(" else entry.place
