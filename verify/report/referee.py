"""The referee's report: a letter of one page, and an annex with the evidence for each finding."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, product

from verify.claims import Claim, Result
from verify.report.claims import UNWRITTEN, unwritten
from verify.report.document import Block, Heading, Paragraph, Table, as_text, bulleted, led
from verify.report.findings import GRAVE, MEANINGS, Entry, Finding, findings, sentences, unsettled
from verify.report.latex import as_latex
from verify.report.markdown import as_markdown
from verify.report.scripts.writing import Script
from verify.report.statements import Review, Statement, by_paper, listed, name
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
_OTHERS = {"gap": ("gap in a proof", "gaps in proofs"), "slip": ("slip", "slips")}
_METHOD = (
    "We wrote each as a program, with its hypotheses, and searched for counterexamples, which are "
    "computed in exact or interval arithmetic unless they are called estimates."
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
    review, blocks = Review(everything or claims, results), list[Block]()
    every = findings(claims, results)
    for paper, own in by_paper(claims.values()).items():
        found = [finding for finding in every if finding.entries[0].claim.paper == paper]
        annex = [*_findings(found, scripts or {})]
        if rows := [(r.verdict, f"{r.id}: {r.reason}") for r in unsettled(review.ran(own))]:
            note = Paragraph("These checks did not pass, and they show no error of the authors.")
            annex += [Heading(2, "Not settled"), note, Table(("Verdict", "Claim"), rows)]
        blocks += [*_letter(own, found, review), *[Heading(1, "Annex")] * bool(annex), *annex]
    return FORMATS[format](blocks)


def _remarks(claim: Claim) -> list[tuple[str, str]]:
    """What a statement's labelled hypotheses say, and how it is read, a sentence at a time."""
    return [*product([UNWRITTEN], unwritten(claim)), *product([_READING], sentences(claim.reading))]


def _grouped(remarks: Sequence[tuple[str, str]]) -> list[Block]:
    labels, readings = ([x for kind, x in remarks if kind == k] for k in (UNWRITTEN, _READING))
    return led({UNWRITTEN: bulleted(labels), _READING: " ".join(readings)})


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
                yield Heading(3, f"{k}. {finding.title}")
                yield from _in_full(finding, scripts.get(finding.anchor, Script()), said)
        else:
            yield Paragraph(f"In each of these, {MEANINGS[severity]}.")
            yield Table(("No.", "Place and remark"), [(str(k), _remark(x)) for k, x in group])


def _in_full(finding: Finding, script: Script, said: list[tuple[str, str]]) -> Iterator[Block]:
    """``said`` has the remarks and the meanings of symbols that need not be given again."""
    first, *others = finding.entries
    where = first.place + f" [{first.claim.id}]" * bool(first.claim.paper)
    if elsewhere := _places([x for x in others if not x.is_lapse and x.place != first.place]):
        where += f". It also shows in {elsewhere}"
    yield Paragraph(f"{where}.", "Place")
    if not first.is_lapse:
        yield Paragraph(first.claim.text, first.heading)
        yield from _grouped([x for x in _remarks(first.claim) if x not in said])
    changed = listed(name(id, first.claim) for id in finding.changes)
    notes = {
        "The difficulty": first.explanation,
        "Counterexample": _counterexample(first.witness, script, said) if first.witness else "",
        "Further": bulleted([f"{x.claim.name}: {x.explanation}" for x in others if x.is_lapse]),
        "What it changes": finding.downstream + f" The repair changes {changed}." * bool(changed),
        "Repair": finding.repair or "We have none to offer.",
    }
    yield from led(notes)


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


def _letter(own: list[Claim], found: Sequence[Finding], review: Review) -> Iterator[Block]:
    """On one paper: what was read, what stands, what we ask, and what was checked."""
    paper = own[0].paper
    yield Heading(1, "Referee's report" + (f": {paper.heading}" if paper else ""))
    if paper and (paper.citation or paper.source):
        yield Paragraph(f"We read {paper.citation or paper.heading}. {paper.source}")
    if theorems := [x for x in review.statements(own) if x.is_main]:
        yield Heading(2, "Whether the theorems stand")
        yield from (Paragraph(f"{x.fate()} {_proof(x)}") for x in theorems)
    yield Heading(2, "What we ask")
    yield from _requests(found)
    yield Heading(2, "What was checked")
    yield from (Paragraph(" ".join(part(own, review))) for part in (_scope, _limits))


def _proof(theorem: Statement) -> str:
    what = "it as we read it" if any(part.reading for part in theorem.parts) else "it"
    if (how := theorem.how_proved()) != "stated" and theorem.repaired != theorem.parts:
        what = "the restatement"
    if how == "premises":
        return f"The machine derived {what} from premises, which are only tested."
    return f"The machine proved {what}, assuming nothing." if how else ""


def _requests(found: Sequence[Finding]) -> Iterator[Block]:
    """Each change to a statement, with its repair. Gaps and slips are only counted."""
    others, doubts = Counter[str](), []
    for number, finding in enumerate(found, 1):
        if finding.changes or finding.severity in ("theorem", "statement"):
            # A whole repaired statement is left to the annex.
            repair = finding.repair if "$$" not in finding.repair else ""
            yield Paragraph(f"{finding.headline.rstrip('.')}. {repair}", f"Finding {number}")
        elif finding.severity == "reading":
            doubts.append(f"{finding.title.rstrip('.')} (finding {number}).")
        else:
            others[finding.severity] += 1
    yield from led({"Where our reading may be at fault": " ".join(doubts)})
    if kinds := listed(f"{n} {_OTHERS[kind][n > 1]}" for kind, n in others.items()):
        yield Paragraph(f"The annex {'also ' * (others.total() < len(found))}lists {kinds}.")
    elif not found:
        yield Paragraph("Nothing: we have no findings.")


def _scope(own: list[Claim], review: Review) -> Iterator[str]:
    count = sum(not claim.is_repair for claim in own)
    what = "statement" if count == 1 else "statements and steps of proofs"
    yield f"We checked {count} {what}. {_METHOD}"
    how = {x.name: x.how_proved() for x in review.statements(own)}
    counts, ways = Counter(how.values()), {"stated": "as we read them", "repaired": "once repaired"}
    if proved := listed(f"{counts[k]} {way}" for k, way in ways.items() if counts[k]):
        yield f"Of {len(how)} numbered statements the machine proved {proved}."
    if derived := listed(name for name, way in how.items() if way == "premises"):
        yield f"From premises that are only tested, the machine derived {derived}."
    if rest := listed(name for name, way in how.items() if not way):
        yield f"The machine has no proof of {rest}; a search that finds nothing is not one."


def _limits(own: list[Claim], review: Review) -> Iterator[str]:
    yield "We did not judge novelty or exposition, and we give printed lines in our own words."
    if idle := [claim for claim in own if claim.id not in review.results]:
        replayed = not any(claim.erratum for claim in idle)
        what = "Each counterexample was computed again; the other" if replayed else "Some"
        yield f"{what} checks are taken from our record, and were not run for this report."
    if doubtful := unsettled(review.ran(own)):
        yield f"The annex ends with the checks that settled nothing: {len(doubtful)} in all."
