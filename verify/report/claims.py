"""A claim as recorded, before any run: as text and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from verify.claims import About, Claim
from verify.claims.instances import describe, encode
from verify.claims.ledger.fingerprint import wording
from verify.claims.standing import AFTER_REPAIRS, AS_PRINTED, Standing
from verify.claims.theorems import Theorem
from verify.logic.printing.clauses import capitalised
from verify.logic.printing.unicode import readable
from verify.logic.printing.wording import spelt_out
from verify.report.document import bulleted, columns, noted, wrapped
from verify.report.findings import findings
from verify.report.statements import Review, Statement, by_paper, is_derived, recorded_premises

UNWRITTEN = "Hypotheses given by label"


def summary(claim: Claim) -> dict[str, Any]:
    """What can be said of a claim without building its statement."""
    return {name: getattr(claim, name) for name in ("id", "title", "citation", "repair")} | {
        "step_of": claim.step_of or None,
        "uses": list(claim.uses),
        "general": isinstance(claim.given, About),
    }


def record(claim: Claim) -> dict[str, Any]:
    """All of a claim that is not code."""
    return {
        **summary(claim),
        **wording(claim),
        "origin": claim.origin and str(claim.origin),
        "reading": claim.reading or None,
        "method": claim.method or None,
        "foil": claim.foil and claim.foil.description,
        "erratum": encode(claim.erratum),
        "lapses": encode(claim.lapses),
    }


def unwritten(claim: Claim) -> list[str]:
    """A sentence on each hypothesis of which a theorem gives only the label, such as (28)."""
    given = claim.lemma.stated(claim.constants).assumptions if isinstance(claim, Theorem) else ()
    hidden = (each for each in given if not each.written_out)
    return [f"{capitalised(x.label)} means: {'; '.join(spelt_out(x))}." for x in hidden]


def heading(claim: Claim) -> str:
    return ": ".join(filter(None, [claim.id, claim.title]))


def notes(claim: Claim) -> dict[str, str]:
    """What is noted beside its statement, each under its name."""
    fields = {
        "Hypotheses": "" if is_derived(claim) else "; ".join(claim.hypotheses),
        UNWRITTEN: bulleted(unwritten(claim)),
        "Reading": claim.reading,
        "Method of the test": claim.method,
        "Foil": claim.foil.description if claim.foil else "",
        "A step in the proof of": claim.step_of,
        "Uses": ", ".join(claim.uses),
    }
    if erratum := claim.erratum:
        fields[f"Erratum ({claim.severity(erratum)})"] = erratum.explanation
        fields["Consequence"] = erratum.consequence
    for k, lapse in enumerate(claim.lapses, 1):
        fields[f"Lapse {k} ({claim.severity(lapse)})"] = f"{lapse.flaw} {lapse.mending or ''}"
    return fields


def _proof(claim: Claim) -> str:
    """What is on record of its truth. Nothing is replayed."""
    if claim.erratum:
        return f"False as printed. Its repair is {claim.repair}."
    if (premises := recorded_premises(claim)) is None:
        return ""
    if Review({}, {}).is_proved(claim):
        return "Proved by machine, with nothing assumed. `verify check` replays the proof."
    basis = ", ".join(premises) or "no premise"
    return f"It has a proof for the machine, from {basis}, which `verify check` tests."


def _stated(claim: Claim) -> list[str]:
    return [readable(heading(claim)), *wrapped(_proof(claim)), *wrapped(claim.text, "  ", "  ")]


def details(claim: Claim) -> list[str]:
    """All of a claim that is not code, for the eye."""
    lines = _stated(claim) + wrapped(claim.citation)
    lines += [f"Stated at {claim.origin}"] * bool(claim.origin) + noted(notes(claim))
    if claim.erratum:
        lines += ["Witness:", *describe(encode(claim.erratum.witness), "  ")]
    return lines


def outline(chosen: Sequence[Claim], claims: Mapping[str, Claim]) -> list[str]:
    """Whole papers: their main theorems in words, and a line to each numbered statement."""
    lines: list[str] = []
    for paper, own in by_paper(chosen).items():
        lines += [*wrapped(paper.heading), ""] if paper else []
        rows = [*map(_row, Review(claims, {}).statements(own))]
        for claim in (c for c in own if c.is_main or not (rows or c.step_of)):
            lines += [*_stated(claim), ""]
        lines += [*columns([("statement", "as recorded", "title"), *rows], "  "), ""] * bool(rows)
    return [*lines, "`verify show ID` gives one statement in full, and -v all of them."]


def _row(x: Statement) -> tuple[str, str, str]:
    title = x.parts[0].title + ", and more" * (len(x.parts) > 1)
    if any(part.erratum for part in x.parts):
        return x.id, "false as printed", title
    return x.id, "proved" if all(map(x.is_proved, x.parts)) else _noted(x.standing(x.parts)), title


def _noted(status: Standing) -> str:
    # No check has run, so these two words could be taken for a verdict that nobody reached.
    noted = {AS_PRINTED: "no flaw is noted in its proof", AFTER_REPAIRS: "its proof needs repairs"}
    return noted.get(status.word, f"its proof {status.word}")


def standing_record(status: Standing) -> dict[str, Any]:
    return {
        "standing": status.word,
        "errata": list(status.errata),
        "mended": [{"id": id, **encode(lapse)} for id, lapse in status.mended],
        "gaps": [{"id": id, "flaw": lapse.flaw} for id, lapse in status.gaps],
    }


def standing_lines(status: Standing, claims: Mapping[str, Claim]) -> list[str]:
    lines = [f"Standing, as recorded (`verify check` tests it): {_noted(status)}."]
    flawed = [*status.errata, *(id for id, _ in status.mended)]
    if found := findings({id: claims[id] for id in flawed}, {}):
        lines.append("Findings in it and beneath it (`verify report` gives each in full):")
        lines += columns([(x.severity, f"{x.title} [{', '.join(x.claims)}]") for x in found], "  ")
    lines += ["Open gaps:"] * bool(status.gaps)
    for id, lapse in status.gaps:
        lines += wrapped(f"{id}: {lapse.flaw}", "  ", "    ")
    return lines
