"""The findings of a referee's report, as plain data: one to a cause, gravest first.

Every text here is prose with TeX between dollar signs, as a claim's own texts are.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from verify.claims import Claim, Result, Verdict
from verify.claims.record import Cause, Severity
from verify.claims.selection import order
from verify.papers import name
from verify.report.witnesses import Witness, witness

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
GRAVE = SEVERITIES[:3]
"""The severities that ask more of the authors than a corrected misprint."""
MEANINGS: dict[Severity, str] = {
    "theorem": "a main theorem's statement must change",
    "statement": "a lemma, corollary or algorithm must change",
    "gap": "the statement survives, and its proof needs a new argument or constant",
    "slip": "the intent is plain, and nothing else changes",
    "reading": "it may be a fault of our copy, or of our reconstruction",
}


@dataclass(frozen=True)
class Entry:
    """One place where a flaw shows. A ``refutation`` is one for which no erratum is recorded."""

    kind: Literal["erratum", "lapse", "refutation"]
    claim: Claim
    place: str
    explanation: str
    consequence: str = ""
    repair: str = ""
    """The repaired statement, or how a lapse is mended. It is empty if none is known."""
    witness: Witness | None = None


@dataclass(frozen=True)
class Finding:
    """One flaw. Its first entry is the one to show in full."""

    title: str
    severity: Severity
    entries: tuple[Entry, ...]
    downstream: str = ""
    repair: str = ""
    changes: tuple[str, ...] = ()
    """The ids of the other statements whose hypotheses or conclusions change with the repair."""
    anchor: str = ""
    """Letters, digits and hyphens, unlike any other finding's."""

    @property
    def claims(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entry.claim.id for entry in self.entries))

    @property
    def place(self) -> str:
        return self.entries[0].place

    @property
    def witness(self) -> Witness | None:
        return self.entries[0].witness


def findings(claims: Mapping[str, Claim], results: Mapping[str, Result]) -> list[Finding]:
    """The findings among ``claims``.

    An erratum counts unless its result says that its witness no longer refutes it. It has a
    ``Witness`` only if it has a result.
    """
    groups: dict[object, list[tuple[Entry, Severity]]] = {}
    for claim in claims.values():
        for entry, severity, cause in _entries(claim, claims, results.get(claim.id)):
            key = (cause, claim.id.partition(".")[0]) if cause else object()
            groups.setdefault(key, []).append((entry, severity))
    found = [
        _finding(key[0] if isinstance(key, tuple) else None, group) for key, group in groups.items()
    ]
    found.sort(key=lambda f: (SEVERITIES.index(f.severity), _place_in_paper(f.entries[0].claim)))
    return list(_anchored(found))


def place(claim: Claim) -> str:
    """Where the paper prints it, such as "(160), in the proof of Lemma 17"."""
    if not claim.step_of:
        return name(claim.id) or claim.id
    proof = f"proof of {name(claim.step_of) or claim.step_of}"
    if claim.id.rpartition(".")[2].startswith("step"):
        return proof.capitalize()[0] + proof[1:]
    return f"{name(claim.id) or claim.id}, in the {proof}"


def _entries(
    claim: Claim, claims: Mapping[str, Claim], result: Result | None
) -> Iterator[tuple[Entry, Severity, Cause | None]]:
    refuted = result is not None and result.verdict == Verdict.REFUTED
    shown = witness(claim, result) if result and refuted else None
    usual: Severity = "gap" if claim.step_of else "statement"
    if (erratum := claim.erratum) and (refuted or result is None):
        repair = claims.get(claim.repair or "")
        texts = erratum.explanation, erratum.consequence, repair.text if repair else ""
        severity = erratum.severity or (usual if erratum.kind == "substance" else erratum.kind)
        yield Entry("erratum", claim, place(claim), *texts, shown), severity, erratum.cause
    elif refuted:
        yield Entry("refutation", claim, place(claim), "", witness=shown), usual, None
    for lapse in claim.lapses:
        entry = Entry("lapse", claim, place(claim), lapse.flaw, repair=lapse.mending or "")
        yield entry, lapse.severity or "gap", lapse.cause


def _finding(cause: Cause | None, group: list[tuple[Entry, Severity]]) -> Finding:
    entries = tuple(sorted((entry for entry, _ in group), key=_prominence))
    first = entries[0]
    if cause is None:
        title = first.claim.title or first.claim.id
        return Finding(title, group[0][1], entries, first.consequence, first.repair)
    downstream, repair = cause.downstream or first.consequence, cause.repair or first.repair
    return Finding(cause.title, cause.severity, entries, downstream, repair, cause.changes)


def _prominence(entry: Entry) -> tuple[object, ...]:
    """A certain witness before an estimate, and a statement before a step of a proof."""
    doubtful = entry.witness is not None and not entry.witness.certain
    return entry.kind == "lapse", doubtful, bool(entry.claim.step_of), order(entry.claim.id)


def _place_in_paper(claim: Claim) -> tuple[object, ...]:
    return order(claim.step_of or claim.id), order(claim.id)


def _anchored(found: list[Finding]) -> Iterator[Finding]:
    taken: set[str] = set()
    for finding in found:
        anchor = stem = "finding-" + finding.claims[0].replace(".", "-").replace("_", "-").lower()
        count = 1
        while anchor in taken:
            count += 1
            anchor = f"{stem}--{count}"
        taken.add(anchor)
        yield replace(finding, anchor=anchor)
