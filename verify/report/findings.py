"""The findings of a referee's report, as plain data: one to a cause, gravest first.

Every text here is prose with TeX between dollar signs, as a claim's own texts are.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from verify.claims import SEVERITIES, Claim, Result, Verdict
from verify.claims.errata import Cause, Erratum, Lapse, Severity
from verify.claims.ids import order
from verify.logic.printing.unicode import readable
from verify.report.document import distinct
from verify.report.statements import PASSED, name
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
    """One place where a flaw shows. A refutation that is not on record gets an empty erratum."""

    claim: Claim
    flaw: Erratum | Lapse
    explanation: str = ""
    repair: str = ""
    """The repaired statement, or how a lapse is mended. It is empty if none is known to pass."""
    refuted: Result | None = None

    @cached_property
    def witness(self) -> Witness | None:
        return witness(self.claim, self.refuted) if self.refuted else None

    @property
    def is_lapse(self) -> bool:
        return isinstance(self.flaw, Lapse)

    @property
    def heading(self) -> str:
        """What to call its claim's text. A reading or an unnumbered step is our own wording."""
        return "As we state it" if self.claim.reading or _unnumbered(self.claim) else "As printed"

    @property
    def place(self) -> str:
        """Where the paper prints it, such as "(160), in the proof of Lemma 17"."""
        own, whole = (name(id, self.claim) for id in (self.claim.id, self.claim.step_of))
        if _unnumbered(self.claim):
            return f"Proof of {whole}"
        return f"{own}, in the proof of {whole}" if self.claim.step_of else own


@dataclass(frozen=True)
class Finding:
    """One flaw. Its first entry is the one to show in full."""

    title: str
    severity: Severity
    entries: list[Entry]
    downstream: str
    repair: str
    changes: tuple[str, ...]
    """The ids of the other statements whose hypotheses or conclusions change with the repair."""
    anchor: str
    """Letters, digits and hyphens, unlike any other finding's."""

    @property
    def claims(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entry.claim.id for entry in self.entries))

    @property
    def headline(self) -> str:
        """The title, with the place unless the title names a statement or a line itself."""
        first = self.entries[0]
        named = re.search(r"[A-Z][a-z]+ \d|\(\d+[a-z]?\)", self.title)
        return self.title + f" [{first.place}]" * (not named and _subject(first) not in self.title)


def findings(claims: Mapping[str, Claim], results: Mapping[str, Result]) -> list[Finding]:
    """The findings among ``claims``.

    An erratum counts unless its result says that its witness no longer refutes it. It has a
    ``Witness`` only if it has a result.
    """
    groups: dict[object, list[Entry]] = {}
    for claim in claims.values():
        entries = [Entry(claim, lapse, lapse.flaw, lapse.mending or "") for lapse in claim.lapses]
        result, erratum = results.get(claim.id), claim.erratum or Erratum({}, "")
        if result.verdict == Verdict.REFUTED if result else claim.erratum:
            repair, checked = claims.get(claim.repair or ""), results.get(claim.repair or "")
            text = repair.text if repair and (not checked or checked.verdict in PASSED) else ""
            entries.insert(0, Entry(claim, erratum, erratum.explanation, text, result))
        for entry in entries:
            key = entry.flaw.cause or object(), claim.id.partition(".")[0]
            groups.setdefault(key, []).append(entry)
    found: dict[str, Finding] = {}
    for entries in sorted((sorted(x, key=_prominence) for x in groups.values()), key=_gravity):
        anchor = distinct("finding-" + re.sub("[._]", "-", entries[0].claim.id).lower(), found)
        found[anchor] = _finding(entries, anchor)
    return list(found.values())


def unsettled(results: Iterable[Result]) -> list[Result]:
    """The checks that did not pass, and show no error of the authors."""
    return [r for r in results if not r.as_recorded and r.verdict != Verdict.REFUTED]


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[^a-z])", " ".join(text.split())) if text else []


def _unnumbered(claim: Claim) -> bool:
    return bool(claim.step_of and claim.paper) and claim.id.rpartition(".")[2].startswith("step")


def _subject(entry: Entry) -> str:
    """The statement that it is, or in whose proof it is."""
    return name(entry.claim.step_of or entry.claim.id, entry.claim)


def _finding(entries: list[Entry], anchor: str) -> Finding:
    first = entries[0]
    severity, consequence = first.claim.severity(first.flaw), getattr(first.flaw, "consequence", "")
    cause = first.flaw.cause or Cause(_title(first, severity), severity)
    repair = (cause.repair or first.repair) if first.is_lapse or first.repair else ""
    downstream = cause.downstream or consequence
    return Finding(cause.title, severity, entries, downstream, repair, cause.changes, anchor)


def _title(entry: Entry, severity: Severity) -> str:
    """Where the flaw is, and the first sentence on it, if that is short enough for a title."""
    flaw = f"{name(entry.claim.id, entry.claim)} is false as printed"
    if entry.is_lapse:
        has = {"slip": "has a slip", "reading": "may have a slip"}.get(severity, "has a gap")
        flaw = f"The proof of {_subject(entry)} {has}"
    elif _unnumbered(entry.claim):
        flaw = f"A step in the proof of {_subject(entry)} is false as printed"
    what = "".join(sentences(entry.explanation)[:1]).removesuffix(".")
    is_title = 0 < len(readable(what)) <= _LONGEST_TITLE and not _INSTRUCTION.match(what)
    return f"{flaw}: {what}" if is_title and "$$" not in what else flaw


def _prominence(entry: Entry) -> tuple[object, ...]:
    """A certain witness first; then the place that the title names; then a statement."""
    claim, title = entry.claim, entry.flaw.cause.title if entry.flaw.cause else ""
    doubtful = entry.refuted is not None and entry.refuted.evidence not in CERTAIN
    position = len(re.split(rf"{re.escape(name(claim.id, claim))}(?!\d)", title)[0])
    return entry.is_lapse, doubtful, position, not claim.is_numbered, order(claim.id)


def _gravity(entries: list[Entry]) -> tuple[object, ...]:
    """Within a severity, what is false comes before what is only unproved, and then what shows
    in more places comes first."""
    first, places = entries[0], {entry.claim.id for entry in entries}
    where = order(first.claim.step_of or first.claim.id), order(first.claim.id)
    return SEVERITIES.index(first.claim.severity(first.flaw)), first.is_lapse, -len(places), where
