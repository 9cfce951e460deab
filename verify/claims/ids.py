"""Claim ids: their order, and what an id selects."""

import difflib
import re
from collections.abc import Iterable, Sequence

from verify.arithmetic import InputError
from verify.claims.record import Claim


def order(id: str) -> list[str | int]:
    """A sort key that puts lemma2 before lemma11."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split(r"(\d+)", id))]


def beneath(id: str, head: str) -> bool:
    """Whether ``id`` is ``head`` or lies under it: pg.lemma1.repaired does, pg.lemma11 does not."""
    return id == head or id.startswith(head + ".")


def by_id(claims: Iterable[Claim]) -> dict[str, Claim]:
    """Claims under their ids, in order. Two different claims may not share an id."""
    index: dict[str, Claim] = {}
    for claim in sorted(claims, key=lambda claim: order(claim.id)):
        if (first := index.setdefault(claim.id, claim)) is not claim:
            raise InputError(f"two claims have the id {claim.id}: {first.origin}, {claim.origin}")
    return index


def select(claims: Sequence[Claim], heads: Sequence[str]) -> list[Claim]:
    """The claims at or beneath any of ``heads``; all of them if there is none."""
    for head in heads:
        if not any(beneath(claim.id, head) for claim in claims):
            raise InputError(f"no claim has the id {head!r}; nearest: {_nearest(head, claims)}")
    return [c for c in claims if not heads or any(beneath(c.id, head) for head in heads)]


def _nearest(head: str, claims: Sequence[Claim]) -> str:
    heads = {c.id for c in claims} | {".".join(c.id.split(".")[:2]) for c in claims}
    return ", ".join(difflib.get_close_matches(head.lower(), sorted(heads), n=4, cutoff=0))
