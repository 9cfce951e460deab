"""The catalogue: every claim of both papers, found by walking their packages."""

import importlib
import pkgutil
import re
from dataclasses import replace
from functools import cache
from types import ModuleType

from verify.claims import Claim
from verify.claims.selection import beneath, by_id, claims_in, order

PAPERS = {
    "pg": "Li, Wei, Chi, Gu and Chen (arXiv 2102.11270 v1)",
    "reps": "Pacchiano, Lee, Bartlett and Nachum (NeurIPS 2021, appendix)",
}


@cache
def catalogue() -> tuple[Claim, ...]:
    """Every claim, in order, with its citation and with the steps of its proof among its uses."""
    claims = by_id(c for paper in PAPERS for module in modules(paper) for c in claims_in(module))
    return tuple(
        replace(
            claim,
            citation=claim.citation or f"{PAPERS[claim.id.split('.')[0]]}, {name(claim.id)}",
            uses=_uses(claim, claims),
        )
        for claim in claims.values()
    )


def name(id: str) -> str:
    """How the paper would call it: ``pg.lemma8.ii`` is Lemma 8 (ii), ``pg.eq160`` is (160)."""
    words = []
    for part in id.split(".")[1:]:
        if numbered := re.fullmatch(r"([a-z]+?)(\d+[a-z]?)", part):
            kind, number = numbered.groups()
            words.append(f"({number})" if kind == "eq" else f"{kind} {number}")
        else:
            words.append(f"({part})" if re.fullmatch("[ivx]+|[a-z]", part) else part)
    text = ", ".join(words).replace(", (", " (").replace("_", " ").replace("kl ", "KL ")
    text = text.replace("matrix e", "matrix E")
    return text[:1].upper() + text[1:]


@cache
def modules(paper: str) -> list[ModuleType]:
    """Every module of a paper."""
    package = importlib.import_module(f"{__name__}.{paper}")
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    return [package, *(importlib.import_module(module.name) for module in found)]


def _uses(claim: Claim, claims: dict[str, Claim]) -> tuple[str, ...]:
    used: set[str] = set()
    for head in claim.uses:
        parts = [c.id for c in _statements(claims) if head not in claims and beneath(c.id, head)]
        used.update(parts or [head])
    if not claim.step_of:
        printed = claim.id.removesuffix(".repaired")
        used.update(
            step.id
            for step in claims.values()
            if step.step_of and beneath(printed, step.step_of) and not step.id.endswith(".repaired")
        )
    return tuple(sorted(used - {claim.id}, key=order))


def _statements(claims: dict[str, Claim]) -> list[Claim]:
    return [c for c in claims.values() if not c.step_of and not c.id.endswith(".repaired")]
