"""The findings of a referee's report, as plain data: one to a cause, gravest first.

Every text here is prose with TeX between dollar signs, as a claim's own texts are.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from verify.claims import SEVERITIES, Claim, Result, Verdict
from verify.claims.errata import Cause, Erratum, Severity
from verify.claims.ids import order
from verify.report.typesetting import readable
from verify.report.witnesses import CERTAIN, Witness, witness

GRAVE = SEVERITIES[:3]
"""The severities that ask more of the authors than a corrected misprint."""
MEANINGS: dict[Severity, str] = {
    "theorem": "a main theorem's statement must change",
    "statement": "a lemma, corollary or algorithm must change",
    "gap": "the statement survives, and its proof needs a new argument or constant",
    "slip": "the intent is plain, and nothing else changes",
    "reading": "it may be a fault of our copy, or of our reconstruction",
}
_LONGEST_TITLE = 110
_INSTRUCTION = re.compile("(Take|Let|Put|Consider) ")
"""So begins a sentence that builds a counterexample, and does not say what is wrong."""


@dataclass(frozen=True)
class Entry:
    """One place where a flaw shows. A ``refutation`` is one for which no erratum is recorded."""

    kind: Literal["erratum", "lapse", "refutation"]
    claim: Claim
    place: str
    explanation: str
    consequence: str = ""
    repair: str = ""
    """The repaired statement, or how a lapse is mended. It is empty if none is known to pass."""
    refuted: Result | None = None

    @cached_property
    def witness(self) -> Witness | None:
        return witness(self.claim, self.refuted) if self.refuted else None

    @property
    def heading(self) -> str:
        """What to call its claim's text. A reading or an unnumbered step is our own wording."""
        return "As we state it" if self.claim.reading or _unnumbered(self.claim) else "As printed"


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
    def headline(self) -> str:
        """The title, with the place unless the title names a statement or a line itself."""
        return self.title if self.names_its_place else f"{self.title} [{self.place}]"

    @property
    def names_its_place(self) -> bool:
        first = self.entries[0].claim
        named = re.search(r"[A-Z][a-z]+ \d|\(\d+[a-z]?\)", self.title)
        return bool(named) or name(first.step_of or first.id, first) in self.title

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
        for entry, severity, cause in _entries(claim, claims, results):
            key = (cause, claim.id.partition(".")[0]) if cause else object()
            groups.setdefault(key, []).append((entry, severity))
    found = [
        _finding(key[0] if isinstance(key, tuple) else None, group) for key, group in groups.items()
    ]
    return list(_anchored(sorted(found, key=_gravity)))


def name(id: str, near: Claim) -> str:
    """What a paper calls ``id``. Where no paper is named, or ``near`` is of another, the id."""
    return near.paper.name(id) if near.paper and near.paper.has(id) else id


def place(claim: Claim) -> str:
    """Where the paper prints it, such as "(160), in the proof of Lemma 17"."""
    if not claim.step_of:
        return name(claim.id, claim)
    proof = f"proof of {name(claim.step_of, claim)}"
    if _unnumbered(claim):
        return "P" + proof[1:]
    return f"{name(claim.id, claim)}, in the {proof}"


def _unnumbered(claim: Claim) -> bool:
    return bool(claim.step_of and claim.paper) and claim.id.rpartition(".")[2].startswith("step")


def _entries(
    claim: Claim, claims: Mapping[str, Claim], results: Mapping[str, Result]
) -> Iterator[tuple[Entry, Severity, Cause | None]]:
    result = results.get(claim.id)
    refuted = result is not None and result.verdict == Verdict.REFUTED
    shown = result if refuted else None
    if (erratum := claim.erratum) and (refuted or result is None):
        repair, checked = claims.get(claim.repair or ""), results.get(claim.repair or "")
        passes = not checked or checked.verdict in (Verdict.PROVED, Verdict.HOLDS)
        texts = erratum.explanation, erratum.consequence, repair.text if repair and passes else ""
        entry = Entry("erratum", claim, place(claim), *texts, shown)
        yield entry, claim.severity(erratum), erratum.cause
    elif refuted:
        entry = Entry("refutation", claim, place(claim), "", refuted=shown)
        yield entry, claim.severity(Erratum({}, "")), None
    for lapse in claim.lapses:
        entry = Entry("lapse", claim, place(claim), lapse.flaw, repair=lapse.mending or "")
        yield entry, claim.severity(lapse), lapse.cause


def _finding(cause: Cause | None, group: list[tuple[Entry, Severity]]) -> Finding:
    title = cause.title if cause else ""
    entries = tuple(sorted((e for e, _ in group), key=lambda entry: _prominence(entry, title)))
    first = entries[0]
    if cause is None:
        severity = group[0][1]
        return Finding(_title(first, severity), severity, entries, first.consequence, first.repair)
    fails = first.kind == "erratum" and not first.repair
    downstream = cause.downstream or first.consequence
    repair = "" if fails else cause.repair or first.repair
    return Finding(cause.title, cause.severity, entries, downstream, repair, cause.changes)


def _title(entry: Entry, severity: Severity) -> str:
    """Where the flaw is, and the first sentence on it, if that is short enough for a title."""
    claim = entry.claim
    subject = name(claim.step_of or claim.id, claim)
    if entry.kind == "lapse":
        has = {"slip": "has a slip", "reading": "may have a slip"}.get(severity, "has a gap")
        flaw = f"The proof of {subject} {has}"
    elif _unnumbered(claim):
        flaw = f"A step in the proof of {subject} is false as printed"
    else:
        flaw = f"{name(claim.id, claim)} is false as printed"
    what = "".join(sentences(entry.explanation)[:1]).removesuffix(".")
    is_title = 0 < len(readable(what)) <= _LONGEST_TITLE and not _INSTRUCTION.match(what)
    return f"{flaw}: {what}" if is_title and "$$" not in what else flaw


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[^a-z])", " ".join(text.split())) if text else []


def _prominence(entry: Entry, title: str) -> tuple[object, ...]:
    """A certain witness first; then the place that the title names; then a statement."""
    doubtful = entry.refuted is not None and entry.refuted.evidence not in CERTAIN
    named = re.search(rf"{re.escape(name(entry.claim.id, entry.claim))}(?!\d)", title)
    position = named.start() if named else len(title)
    return (
        entry.kind == "lapse",
        doubtful,
        position,
        not entry.claim.is_numbered,
        order(entry.claim.id),
    )


def _gravity(finding: Finding) -> tuple[object, ...]:
    """Within a severity, what is false comes before what is only unproved, and then what shows
    in more places comes first."""
    first = finding.entries[0]
    where = order(first.claim.step_of or first.claim.id), order(first.claim.id)
    return SEVERITIES.index(finding.severity), first.kind == "lapse", -len(finding.claims), where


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
