"""The page that opens a report: what was read, what stands, what we ask, and what was checked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from verify.claims import Claim, Paper, Result, Verdict
from verify.report.document import Block, Heading, Paragraph
from verify.report.findings import Finding
from verify.report.statements import Statement, fate, is_proved, listed, premises, statements

_OTHERS = {"gap": ("gap in a proof", "gaps in proofs"), "slip": ("slip", "slips")}
_METHOD = (
    "We wrote each as a program, with its hypotheses, and searched for counterexamples, which are "
    "computed in exact or interval arithmetic unless they are called estimates."
)


def letter(
    paper: Paper | None,
    own: list[Claim],
    found: Sequence[Finding],
    claims: Mapping[str, Claim],
    results: Mapping[str, Result],
) -> Iterator[Block]:
    yield Heading(1, "Referee's report" + (f": {paper.heading}" if paper else ""))
    if paper and (paper.citation or paper.source):
        yield Paragraph(f"We read {paper.citation or paper.heading}. {paper.source}")
    numbered = statements(own)
    if theorems := [x for x in numbered if any(part.is_main for part in x.parts)]:
        yield Heading(2, "Whether the theorems stand")
        for theorem in theorems:
            yield Paragraph(f"{fate(theorem, claims, results)} {_proof(theorem, claims, results)}")
    yield Heading(2, "What we ask")
    yield from _requests(found)
    yield Heading(2, "What was checked")
    yield from _scope(own, numbered, claims, results)


def _how_proved(
    statement: Statement, claims: Mapping[str, Claim], results: Mapping[str, Result]
) -> str:
    """Whether the machine proved it as "stated", as "repaired", or only from "premises".

    A claim beneath a part, such as a test of it on special instances, is no part of its own.
    """
    ids = [part.id for part in statement.parts]
    parts = (x for x in statement.parts if not any(x.id.startswith(f"{id}.") for id in ids))
    forms = [(x, claims.get(f"{x.id}.repaired", x)) for x in parts]
    if all(is_proved(x, results) for x, _ in forms):
        return "stated"
    if all(is_proved(x, results) or is_proved(repair, results) for x, repair in forms):
        return "repaired"
    return "premises" if all(premises(repair, results) is not None for _, repair in forms) else ""


def _proof(theorem: Statement, claims: Mapping[str, Claim], results: Mapping[str, Result]) -> str:
    how = _how_proved(theorem, claims, results)
    what = "it as we read it" if any(part.reading for part in theorem.parts) else "it"
    if how != "stated" and theorem.repaired(claims) != [part.id for part in theorem.parts]:
        what = "the restatement"
    if how == "premises":
        return f"The machine derived {what} from premises, which are only tested."
    return f"The machine proved {what}, assuming nothing." if how else ""


def _requests(found: Sequence[Finding]) -> Iterator[Block]:
    """Each change to a statement, with its repair. Gaps and slips are only counted."""
    others: Counter[str] = Counter()
    doubts = []
    for number, finding in enumerate(found, 1):
        if finding.changes or finding.severity in ("theorem", "statement"):
            # A whole repaired statement is left to the annex.
            repair = finding.repair if "$$" not in finding.repair else ""
            yield Paragraph(f"{finding.headline.rstrip('.')}. {repair}", f"Finding {number}")
        elif finding.severity == "reading":
            doubts.append(f"{finding.title.rstrip('.')} (finding {number}).")
        else:
            others[finding.severity] += 1
    if doubts:
        yield Paragraph(" ".join(doubts), "Where our reading may be at fault")
    if others:
        kinds = listed([f"{n} {_OTHERS[kind][n > 1]}" for kind, n in others.items()])
        also = "also " * (others.total() < len(found))
        yield Paragraph(f"The annex {also}lists {kinds}.")
    elif not found:
        yield Paragraph("Nothing: we have no findings.")


def _scope(
    own: list[Claim],
    numbered: Sequence[Statement],
    claims: Mapping[str, Claim],
    results: Mapping[str, Result],
) -> Iterator[Block]:
    count = sum(not claim.is_repair for claim in own)
    what = "statement" if count == 1 else "statements and steps of proofs"
    sentences = [f"We checked {count} {what}. {_METHOD}"]
    how = {x.name: _how_proved(x, claims, results) for x in numbered}
    counts = Counter(how.values())
    ways = {"stated": "as we read them", "repaired": "once repaired"}
    if proved := listed([f"{counts[k]} {way}" for k, way in ways.items() if counts[k]]):
        sentences.append(f"Of {len(how)} numbered statements the machine proved {proved}.")
    if derived := listed([name for name, way in how.items() if way == "premises"]):
        sentences.append(f"From premises that are only tested, the machine derived {derived}.")
    if rest := listed([name for name, way in how.items() if not way]):
        sentences.append(
            f"The machine has no proof of {rest}; a search that finds nothing is not one."
        )
    yield Paragraph(" ".join(sentences))
    limits = ["We did not judge novelty or exposition, and we give printed lines in our own words."]
    if any(claim.id not in results for claim in own):
        replayed = all(claim.id in results for claim in own if claim.erratum)
        what = "Each counterexample was computed again; the other" if replayed else "Some"
        limits.append(f"{what} checks are taken from our record, and were not run for this report.")
    ran = (results[claim.id] for claim in own if claim.id in results)
    if doubtful := sum(not r.as_recorded and r.verdict != Verdict.REFUTED for r in ran):
        limits.append(f"The annex ends with the checks that settled nothing: {doubtful} in all.")
    yield Paragraph(" ".join(limits))
