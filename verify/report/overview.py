"""The first screen of a run over whole papers: what stands, and the gravest findings."""

import textwrap
from collections.abc import Mapping, Sequence

from verify.arithmetic import Evidence
from verify.claims import Claim, Paper, Result, Verdict
from verify.claims.standing import OPEN_GAP, standing
from verify.report.document import columns, wrapped
from verify.report.findings import GRAVE, findings, name
from verify.report.results import table, tally
from verify.report.statements import Statement, by_paper, fate, listed, statements, weakest

_GRAVEST = 4
_RESTS_ON = 46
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
    """Where the names of premises would not fit a row, each gets a number, explained beneath."""
    rows = [_row(statement, claims, results) for statement in numbered]
    names = list(dict.fromkeys(x for *_, premises in rows for x in premises))
    crowded = any(len(f"follows from {listed(premises)}") > _RESTS_ON for *_, premises in rows)
    marks = {x: f"[{k}]" if crowded else x for k, x in enumerate(names, 1)}
    shown: list[tuple[str, ...]] = [("statement", "verdict", "its proof", "rests on")]
    for id, verdict, proof, basis, premises in rows:
        cited = listed([mark for x, mark in marks.items() if x in premises])
        shown.append((id, verdict, proof, f"{basis} {cited}".strip()))
    if all(row[3] in ("nothing", "") for row in shown[1:]):
        shown = [row[:3] for row in shown]
    key = "; ".join(f"{mark} {x}" for x, mark in marks.items())
    return [*columns(shown, "  "), *(wrapped(key, "  ", "  ") if crowded else ())]


def _row(
    statement: Statement, claims: Mapping[str, Claim], results: Mapping[str, Result]
) -> tuple[str, str, str, str, list[str]]:
    printed = [results[part.id] for part in statement.parts]
    proof = standing([part.id for part in statement.parts], claims, results).word
    verdict, final = str(weakest(printed)), printed
    repaired = [results[id] for id in statement.repaired(claims) if id in results]
    if repaired and repaired != printed and (verdict == Verdict.REFUTED or proof == OPEN_GAP):
        verdict, final = f"{verdict}; repair {weakest(repaired)}", repaired
    if not all(result.as_recorded for result in (*printed, *repaired)):
        verdict += " FAILED"
    proof = proof.removeprefix("checks ").removeprefix("has an ").replace("has not been", "not")
    return statement.id, verdict, proof, *_rests_on(statement, final, claims)


def _rests_on(
    statement: Statement, results: list[Result], claims: Mapping[str, Claim]
) -> tuple[str, list[str]]:
    """The evidence for it, or for its repair, and the premises of its proof."""
    verdict = weakest(results)
    if verdict == Verdict.PROVED:
        return "nothing", []
    if verdict != Verdict.HOLDS:
        return "", []
    argued = all(result.premises is not None for result in results)
    cited = [x for r in results for x in (r.premises if argued else r.uses) or ()]
    heads = [
        _premise(x, claims)
        for x in cited
        if argued or (x in claims and not claims[x].step_of and _numbered(x, claims))
    ]
    if argued:
        return "follows from", list(dict.fromkeys(heads))
    others = listed([head for head in dict.fromkeys(heads) if head != statement.name])
    evidence = max(Evidence[result.evidence.upper()] for result in results)
    basis = "a search" + f" ({evidence.word})" * (evidence > Evidence.INTERVAL)
    basis = "; ".join(filter(None, [basis, others]))
    return textwrap.shorten(basis, _RESTS_ON, placeholder=" …"), []


def _premise(id: str, claims: Mapping[str, Claim]) -> str:
    if id not in claims:
        return id.partition(" (")[0]
    return name(".".join(id.split(".")[:2]), claims[id])


def _numbered(id: str, claims: Mapping[str, Claim]) -> bool:
    printed = claims.get(id.removesuffix(".repaired"), claims[id])
    return printed.is_numbered or printed.name.startswith("(")
