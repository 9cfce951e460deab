"""The page that opens a report: what was read, what stands, what we ask, and what was checked."""

from collections import Counter
from collections.abc import Iterator, Sequence

from verify.claims import Claim
from verify.report.document import Block, Heading, Paragraph
from verify.report.findings import Finding, unsettled
from verify.report.statements import Review, Statement, listed

_OTHERS = {"gap": ("gap in a proof", "gaps in proofs"), "slip": ("slip", "slips")}
_METHOD = (
    "We wrote each as a program, with its hypotheses, and searched for counterexamples, which are "
    "computed in exact or interval arithmetic unless they are called estimates."
)


def letter(own: list[Claim], found: Sequence[Finding], review: Review) -> Iterator[Block]:
    """On the claims of one paper."""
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
    if doubts:
        yield Paragraph(" ".join(doubts), "Where our reading may be at fault")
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
