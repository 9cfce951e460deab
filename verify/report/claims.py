"""A claim as recorded, before any run: as text and as JSON."""

from collections.abc import Mapping
from typing import Any

from verify.claims import About, Claim
from verify.claims.instances import describe, encode
from verify.claims.ledger import wording
from verify.claims.standing import Standing
from verify.report.results import paragraph, statement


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
        "reading": claim.reading or None,
        "method": claim.method or None,
        "foil": claim.foil and claim.foil.description,
        "erratum": encode(claim.erratum),
        "lapses": encode(claim.lapses),
    }


def details(claim: Claim) -> list[str]:
    """The same, for the eye."""
    lines = [": ".join(filter(None, [claim.id, claim.title])), *filter(None, [claim.citation])]
    lines += statement(claim)
    fields = {
        "Hypotheses": "; ".join(claim.hypotheses),
        "Reading": claim.reading,
        "Method": claim.method,
        "Foil": claim.foil.description if claim.foil else "",
        "A step in the proof of": claim.step_of,
        "Uses": ", ".join(claim.uses),
    }
    if claim.erratum:
        fields[f"Erratum ({claim.erratum.kind})"] = claim.erratum.explanation
        fields["Consequence"] = claim.erratum.consequence
        fields["Repair"] = str(claim.repair)
    for name, text in fields.items():
        lines += paragraph(f"{name}: {text}") if text else []
    if claim.erratum:
        lines += ["Witness:", *describe(encode(claim.erratum.witness), "  ")]
    return lines


def standing_record(status: Standing) -> dict[str, Any]:
    return {
        "standing": status.word,
        "errata": list(status.errata),
        "mended": [{"id": id, **encode(lapse)} for id, lapse in status.mended],
        "gaps": [{"id": id, "flaw": lapse.flaw} for id, lapse in status.gaps],
    }


def standing_lines(status: Standing, claims: Mapping[str, Claim]) -> list[str]:
    lines = [f"Standing: its proof {status.word}."]
    if status.errata:
        lines.append("Errata in it and beneath it:")
        width = max(map(len, status.errata))
        for claim in (claims[id] for id in status.errata):
            kind = claim.erratum.kind if claim.erratum else ""
            lines.append(f"  {claim.id:{width}}  {kind:9}  {claim.title}".rstrip())
    for heading, lapses in ("Lapses that are mended:", status.mended), ("Open gaps:", status.gaps):
        lines += [heading] if lapses else []
        for id, lapse in lapses:
            text = paragraph(f"{id}: {lapse.flaw} {lapse.mending or ''}")
            lines += ["  " + line for line in text]
    return lines
