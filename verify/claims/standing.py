"""What rests on what: the standing of a statement, from the graph of what each proof uses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from verify.claims.record import Claim, Lapse
from verify.claims.selection import order

AS_PRINTED = "checks as printed"
AFTER_REPAIRS = "checks after repairs"
OPEN_GAP = "has an open gap"


@dataclass(frozen=True)
class Standing:
    """The errata and the lapses in a statement and beneath it, each under the id of its claim."""

    errata: tuple[str, ...]
    mended: tuple[tuple[str, Lapse], ...]
    gaps: tuple[tuple[str, Lapse], ...]

    @property
    def word(self) -> str:
        return (
            OPEN_GAP if self.gaps else AFTER_REPAIRS if self.errata or self.mended else AS_PRINTED
        )


def foundations(ids: Iterable[str], claims: Mapping[str, Claim]) -> list[str]:
    """These claims, all that they use, directly or not, and the repairs of the errata there."""
    reached: set[str] = set()
    pending = list(ids)
    while pending:
        id = pending.pop()
        if id in claims and id not in reached:
            reached.add(id)
            pending += [*claims[id].uses, claims[id].repair or id]
    return sorted(reached, key=order)


def standing(ids: Iterable[str], claims: Mapping[str, Claim]) -> Standing:
    """The standing as recorded. A run of the checks is what confirms each record."""
    below = [claims[id] for id in foundations(ids, claims)]
    lapses = [(claim.id, lapse) for claim in below for lapse in claim.lapses]
    lapses += [
        (claim.id, Lapse(f"it rests on {id}, which is not a claim"))
        for claim in below
        for id in (*claim.uses, claim.repair or claim.id)
        if id not in claims
    ]
    return Standing(
        errata=tuple(claim.id for claim in below if claim.erratum),
        mended=tuple((id, lapse) for id, lapse in lapses if lapse.mending),
        gaps=tuple((id, lapse) for id, lapse in lapses if not lapse.mending),
    )


def dependants(claims: Mapping[str, Claim]) -> dict[str, list[str]]:
    """For each claim, the other printed statements that rest on it, directly or not."""
    resting: dict[str, list[str]] = {id: [] for id in claims}
    for claim in claims.values():
        if not claim.step_of and not claim.id.endswith(".repaired"):
            for id in foundations([claim.id], claims):
                resting[id] += [claim.id] * (id != claim.id)
    return resting
