"""A claim as recorded, before any run: as text and as JSON."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from verify.claims import About, Claim
from verify.claims.instances import describe, encode
from verify.claims.ledger.fingerprint import wording
from verify.claims.standing import AFTER_REPAIRS, AS_PRINTED, Standing, standing
from verify.claims.theorems import Theorem
from verify.report.document import columns, wrapped
from verify.report.statements import by_paper, statements
from verify.report.typesetting import readable

UNWRITTEN = "Hypotheses given by label"


def summary(claim: Claim) -> dict[str, Any]:
    """What can be said of a claim without building its statement."""
    return {
        "id": claim.id,
        "title": claim.title,
        "citation": claim.citation,
        "repair": claim.repair,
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


def unwritten(claim: Claim) -> str:
    """What the hypotheses say of which a theorem's statement gives only a label, such as (28)."""
    return "; ".join(
        # A name that is only a formula would say the same thing twice.
        text
        if re.search("[<≤=≥>]", name) and not re.search("[a-z]{3}", name)
        else f"{name}: {text}"
        for name, text in _labelled(claim).items()
    )


def _labelled(claim: Claim) -> dict[str, str]:
    return claim.unwritten if isinstance(claim, Theorem) else {}


def details(claim: Claim) -> list[str]:
    """The same, for the eye."""
    lines = [readable(": ".join(filter(None, [claim.id, claim.title])))]
    lines += wrapped(claim.citation) + [f"Stated at {claim.origin}"] * bool(claim.origin)
    lines += wrapped(claim.text, "  ", "  ")
    # A step's statement gives the ranges of its symbols.
    hypotheses = [h for h in claim.hypotheses if not h.startswith("the range of ")]
    labelled = _labelled(claim)
    fields = {
        "Hypotheses": "; ".join(h for h in hypotheses if h not in labelled),
        UNWRITTEN: unwritten(claim),
        "Reading": claim.reading,
        "Method": claim.method,
        "Foil": claim.foil.description if claim.foil else "",
        "A step in the proof of": claim.step_of,
        "Uses": ", ".join(claim.uses),
    }
    if erratum := claim.erratum:
        fields[f"Erratum ({claim.severity(erratum)})"] = erratum.explanation
        fields["Consequence"] = erratum.consequence
        fields["Repair"] = str(claim.repair)
    for k, lapse in enumerate(claim.lapses, 1):
        fields[f"Lapse {k} ({claim.severity(lapse)})"] = f"{lapse.flaw} {lapse.mending or ''}"
    for name, text in fields.items():
        lines += wrapped(f"{name}: {text}", "", "  ") if text else []
    if erratum:
        lines += ["Witness:", *describe(encode(erratum.witness), "  ")]
    return lines


def outline(chosen: Sequence[Claim], claims: Mapping[str, Claim]) -> list[str]:
    """Whole papers: their main theorems in words, and a line to each numbered statement."""
    lines: list[str] = []
    for paper, own in by_paper(chosen).items():
        lines += [*wrapped(paper.heading), ""] if paper else []
        numbered = statements(own)
        for claim in (c for c in own if c.is_main or not (numbered or c.step_of)):
            lines += [readable(": ".join(filter(None, [claim.id, claim.title])))]
            lines += wrapped(claim.text, "  ", "  ")
            lines += [f"  It is false as printed; see {claim.repair}."] * bool(claim.erratum) + [""]
        rows = [
            (
                statement.id,
                "false as printed"
                if any(part.erratum for part in statement.parts)
                else _noted(standing([part.id for part in statement.parts], claims)),
                statement.parts[0].title + ", and more" * (len(statement.parts) > 1),
            )
            for statement in numbered
        ]
        lines += [*columns([("statement", "as recorded", "title"), *rows], "  "), ""] * bool(rows)
    return [*lines, "`verify show ID` gives one statement in full, and -v all of them."]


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
    if status.errata:
        lines.append("Errata in it and beneath it:")
        width = max(map(len, status.errata))
        for claim in (claims[id] for id in status.errata):
            severity = claim.severity(claim.erratum) if claim.erratum else ""
            lines.append(f"  {claim.id:{width}}  {severity:9}  {readable(claim.title)}".rstrip())
    lines += ["Lapses that are mended (`verify report` gives each in full):"] * bool(status.mended)
    for id, lapse in status.mended:
        lines.append("  " + textwrap.shorten(f"{id}: {readable(lapse.flaw)}", 98, placeholder=" …"))
    lines += ["Open gaps:"] * bool(status.gaps)
    for id, lapse in status.gaps:
        lines += wrapped(f"{id}: {lapse.flaw}", "  ", "    ")
    return lines
