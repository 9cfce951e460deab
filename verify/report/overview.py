"""The first screen of a run over whole papers: what stands, and the gravest findings."""

from collections.abc import Mapping, Sequence

from verify.arithmetic import Evidence
from verify.claims import Claim, Paper, Result, Verdict
from verify.claims.standing import OPEN_GAP, standing
from verify.report.document import columns, wrapped
from verify.report.findings import GRAVE, findings, name
from verify.report.results import table, tally
from verify.report.statements import Statement, by_paper, fate, listed, statements, weakest

_GRAVEST = 4
_LEGEND = (
    "proved: the machine checked all of it. holds: a search failed to break it. refuted: it has a "
    "counterexample. -v gives every claim, and `verify report` every finding."
)


def overview(results: Sequence[Result], claims: Mapping[str, Claim]) -> list[str]:
    """A line to each numbered statement. A claim that fails, or has no paper, keeps its row."""
    ran = {result.id: result for result in results}
    lines: list[str] = []
    rows = {id for id, result in ran.items() if id not in claims or not result.as_recorded}
    for paper, own in by_paper(claims[id] for id in ran if id in claims).items():
        if paper and statements(own):
            lines += [*_paper(paper, own, claims, ran), ""]
        else:
            rows.update(claim.id for claim in own)
    if not lines:
        return table(results)
    if rows:
        lines += table([result for result in results if result.id in rows])[:-1]
    return [*lines, *wrapped(_LEGEND), tally(results)]


def _paper(
    paper: Paper, own: list[Claim], claims: Mapping[str, Claim], results: Mapping[str, Result]
) -> list[str]:
    numbered = statements(own)
    lines = wrapped(": ".join(filter(None, [paper.title, paper.citation])) or paper.id)
    for statement in numbered:
        if any(part.is_main for part in statement.parts):
            lines += wrapped(fate(statement, claims, results), "  ", "    ")
    lines += ["", *_table(numbered, claims, results)]
    found = findings({claim.id: claim for claim in own}, results)
    if grave := [finding for finding in found if finding.severity in GRAVE][:_GRAVEST]:
        lines += ["", f"  Findings, the gravest {len(grave)} of {len(found)}:"]
        lines += columns([(x.severity, x.headline) for x in grave], "  ")
    return lines


def _table(
    numbered: Sequence[Statement], claims: Mapping[str, Claim], results: Mapping[str, Result]
) -> list[str]:
    rows = [("statement", "verdict", "its proof", "rests on")]
    rows += [_row(statement, claims, results) for statement in numbered]
    is_bare = all(row[3] in ("nothing", "") for row in rows[1:])
    return columns([row[:3] if is_bare else row for row in rows], "  ")


def _row(
    statement: Statement, claims: Mapping[str, Claim], results: Mapping[str, Result]
) -> tuple[str, str, str, str]:
    printed = [results[part.id] for part in statement.parts]
    proof = standing([part.id for part in statement.parts], claims, results).word
    verdict, final = str(weakest(printed)), printed
    repaired = [results[id] for id in statement.repaired(claims) if id in results]
    if repaired and repaired != printed and (verdict == Verdict.REFUTED or proof == OPEN_GAP):
        verdict, final = f"{verdict}; repair {weakest(repaired)}", repaired
    if not all(result.as_recorded for result in (*printed, *repaired)):
        verdict += " FAILED"
    proof = proof.removeprefix("checks ").removeprefix("has an ").replace("has not been", "not")
    return statement.id, verdict, proof, _rests_on(statement, final, claims)


def _rests_on(statement: Statement, results: list[Result], claims: Mapping[str, Claim]) -> str:
    """The evidence for it, or for its repair, and the premises of its proof."""
    if (verdict := weakest(results)) != Verdict.HOLDS:
        return "nothing" * (verdict == Verdict.PROVED)
    if all(result.premises is not None for result in results):
        premises = [_head(x, claims) for result in results for x in result.premises or ()]
        return f"follows from {listed(premises)}"
    used = (x for r in results for x in r.uses if x in claims and _is_citable(claims[x], claims))
    others = listed([head for x in used if (head := _head(x, claims)) != statement.name])
    evidence = max(Evidence[result.evidence.upper()] for result in results)
    basis = "a search" + f" ({evidence.word})" * (evidence > Evidence.INTERVAL)
    return "; ".join(filter(None, [basis, others]))


def _head(id: str, claims: Mapping[str, Claim]) -> str:
    """The statement that an id is a part of, or the name of a cited theorem."""
    return name(".".join(id.split(".")[:2]), claims[id]) if id in claims else id.partition(" (")[0]


def _is_citable(claim: Claim, claims: Mapping[str, Claim]) -> bool:
    printed = claims.get(claim.id.removesuffix(".repaired"), claim)
    return not claim.step_of and (printed.is_numbered or printed.name.startswith("("))
