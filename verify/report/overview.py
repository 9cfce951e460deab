"""The first screen of a run over whole papers: what stands, and the gravest findings."""

from collections.abc import Mapping, Sequence

from verify.arithmetic import Evidence
from verify.claims import Claim, Result, Verdict
from verify.claims.standing import OPEN_GAP
from verify.report.document import columns, wrapped
from verify.report.findings import GRAVE, findings
from verify.report.results import table, tally
from verify.report.statements import Review, Statement, by_paper, head, listed, name

_GRAVEST = 4
_LEGEND = (
    "proved: the machine checked all of it. holds: a search failed to break it. refuted: it has a "
    "counterexample. -v gives every claim, and `verify report` every finding."
)


def overview(results: Sequence[Result], claims: Mapping[str, Claim]) -> list[str]:
    """A line to each numbered statement. A claim that fails, or has no paper, keeps its row."""
    review = Review(claims, {result.id: result for result in results})
    lines, covered = list[str](), set[str]()
    for paper, own in by_paper(claims[r.id] for r in results if r.id in claims).items():
        if not paper or not (numbered := review.statements(own)):
            continue
        covered.update(claim.id for claim in own)
        lines += wrapped(": ".join(filter(None, [paper.title, paper.citation])) or paper.id)
        lines += [line for x in numbered if x.is_main for line in wrapped(x.fate(), "  ", "    ")]
        rows = [("statement", "verdict", "its proof", "rests on"), *map(_row, numbered)]
        is_bare = all(row[3] in ("nothing", "") for row in rows[1:])
        lines += ["", *columns([row[:3] if is_bare else row for row in rows], "  "), ""]
        found = findings({claim.id: claim for claim in own}, review.results)
        if grave := [(x.severity, x.headline) for x in found if x.severity in GRAVE][:_GRAVEST]:
            lines.append(f"  Findings, the gravest {len(grave)} of {len(found)}:")
            lines += [*columns(grave, "  "), ""]
    if not lines:
        return table(results)
    if others := [r for r in results if r.id not in covered or not r.as_recorded]:
        lines += table(others)[:-1]
    return [*lines, *wrapped(_LEGEND), tally(results)]


def _row(x: Statement) -> tuple[str, str, str, str]:
    verdict, proof, final = str(x.weakest(x.parts)), x.standing(x.parts).word, x.parts
    repaired = x.ran(x.repaired)
    if repaired not in ([], x.ran(x.parts)) and (verdict == Verdict.REFUTED or proof == OPEN_GAP):
        verdict, final = f"{verdict}; repair {x.weakest(x.repaired)}", x.repaired
    verdict += " FAILED" * any(not r.as_recorded for r in x.ran([*x.parts, *x.repaired]))
    proof = proof.removeprefix("checks ").removeprefix("has an ").replace("has not been", "not")
    return x.id, verdict, proof, _rests_on(x, final)


def _rests_on(statement: Statement, parts: list[Claim]) -> str:
    """The evidence for these parts of it, or their repairs, and the premises of their proofs."""
    claims, results = statement.claims, statement.ran(parts)

    def called(id: str) -> str:
        return name(head(id), claims[id]) if id in claims else id.partition(" (")[0]

    def is_citable(id: str) -> bool:
        printed = claims.get(id.removesuffix(".repaired"), claims[id])
        return not claims[id].step_of and (printed.is_numbered or printed.name.startswith("("))

    if (verdict := statement.weakest(parts)) != Verdict.HOLDS:
        return "nothing" * (verdict == Verdict.PROVED)
    if all(result.premises is not None for result in results):
        return f"follows from {listed(called(x) for r in results for x in r.premises or ())}"
    used = (called(x) for r in results for x in r.uses if x in claims and is_citable(x))
    evidence = max(Evidence[result.evidence.upper()] for result in results)
    basis = "a search" + f" ({evidence.word})" * (evidence > Evidence.INTERVAL)
    return "; ".join(filter(None, [basis, listed(x for x in used if x != statement.name)]))
