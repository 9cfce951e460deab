"""A paper's numbered statements, each with its parts taken together, and whether they stand."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from verify import papers
from verify.claims import Claim, Paper, Result, Verdict
from verify.claims.ledger.fingerprint import premises_cited
from verify.claims.standing import AFTER_REPAIRS, AS_PRINTED, NO_PROOF, OPEN_GAP, standing
from verify.claims.theorems import Theorem
from verify.logic.printing import clauses
from verify.logic.replay import name_of
from verify.report.findings import name

_WEAKEST_FIRST = ("refuted", "undecided", "vacuous", "not applicable", "holds", "proved")


@dataclass(frozen=True)
class Statement:
    """Such as Lemma 8, whose seven parts are claims."""

    id: str
    parts: tuple[Claim, ...]

    @property
    def name(self) -> str:
        return name(self.id, self.parts[0])

    def repaired(self, claims: Mapping[str, Claim]) -> list[str]:
        """The ids of its parts, with each repair in the place of what it repairs."""
        return [c.id + ".repaired" * (f"{c.id}.repaired" in claims) for c in self.parts]


def by_paper(claims: Iterable[Claim]) -> dict[Paper | None, list[Claim]]:
    """The claims of each paper. Those that name none come under None."""
    found: dict[Paper | None, list[Claim]] = {}
    for claim in claims:
        found.setdefault(claim.paper, []).append(claim)
    return found


def statements(claims: Iterable[Claim]) -> list[Statement]:
    """The numbered statements and main theorems among these claims, which are in order."""
    chosen = (claim for claim in claims if claim.is_numbered or claim.is_main)
    groups = groupby(chosen, key=lambda claim: ".".join(claim.id.split(".")[:2]))
    return [Statement(id, tuple(parts)) for id, parts in groups]


def weakest(results: Iterable[Result]) -> Verdict:
    return min((result.verdict for result in results), key=_WEAKEST_FIRST.index)


def is_derived(claim: Claim) -> bool:
    """Whether its text comes from its formula."""
    return isinstance(claim, Theorem) and inspect.ismethod(claim.statement)


def recorded_premises(claim: Claim) -> list[str] | None:
    """What a proof of the whole statement cites without proof. None if it has no such proof."""
    if not is_derived(claim) or not claim.proof or not hasattr(claim.proof, "cited"):
        return None
    return sorted({name_of(x) for x in premises_cited(claim)})


def is_ours(claim: Claim) -> bool:
    """Whether it belongs to one of the papers that come with this package."""
    return bool(claim.origin and Path(claim.origin.file).is_relative_to(papers.__path__[0]))


def premises(claim: Claim, results: Mapping[str, Result]) -> Sequence[str] | None:
    """Those of its checked proof, if it has one. Without a result, only the record of our own
    papers is believed, which their tests check."""
    if result := results.get(claim.id):
        return result.premises if result.verdict in (Verdict.PROVED, Verdict.HOLDS) else None
    return recorded_premises(claim) if is_ours(claim) else None


def is_proved(claim: Claim, results: Mapping[str, Result]) -> bool:
    return (found := premises(claim, results)) is not None and not found


def fate(statement: Statement, claims: Mapping[str, Claim], results: Mapping[str, Result]) -> str:
    """A sentence on whether it stands. Where there is no result, the record is believed."""
    printed, repaired = [part.id for part in statement.parts], statement.repaired(claims)
    ran = [results[id] for id in printed if id in results]
    false = any(r.verdict == Verdict.REFUTED for r in ran) or any(
        part.erratum and part.id not in results for part in statement.parts
    )
    status = standing(printed, claims, results)
    before = status.word
    if not false and not all(r.verdict in (Verdict.HOLDS, Verdict.PROVED) for r in ran):
        return f"{statement.name} is not settled: its check is {weakest(ran)}."
    if repaired == printed:
        causes = dict.fromkeys(lapse.cause.title for _, lapse in status.gaps if lapse.cause)
        why = f" The reason: {'; '.join(causes)}." * bool(causes and not false)
        return f"{statement.name} {'is false as printed' if false else _STANDS[before]}.{why}"
    first = "is false as printed" if false else _BEFORE_REPAIR[before]
    checked = [results[id] for id in repaired if id in results]
    if checked and weakest(checked) not in (Verdict.HOLDS, Verdict.PROVED):
        return f"{statement.name} {first}, and its repair is {weakest(checked)}."
    after = standing(repaired, claims, results).word
    return f"{statement.name} {first}. Restated, it {_STANDS[after]}."


_STANDS = {
    AS_PRINTED: "stands, and so does its proof",
    AFTER_REPAIRS: "stands, with repairs to its proof",
    OPEN_GAP: "has no known counterexample, but its proof has an open gap",
    NO_PROOF: "has no known counterexample; its proof has not been checked",
}
_BEFORE_REPAIR = _STANDS | {OPEN_GAP: "is unproved as printed"}


def listed(words: Sequence[str]) -> str:
    """Such as "Lemmas 3, 8 and Theorem 2": a kind is named once."""
    plural = {"Lemma": "Lemmas", "Theorem": "Theorems", "Corollary": "Corollaries"}
    parts: list[str] = []
    for kind, group in groupby(dict.fromkeys(words), key=lambda word: word.partition(" ")[0]):
        names = list(group)
        if kind in plural and len(names) > 1:
            names = [name.partition(" ")[2] for name in names]
            names[0] = f"{plural[kind]} {names[0]}"
        parts += names
    return clauses.listed(parts)
