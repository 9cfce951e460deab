"""What rests on what: the standing of a statement, from the graph of what each proof uses."""

import graphlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from verify.claims.errata import Lapse
from verify.claims.ids import beneath, order
from verify.claims.record import Claim
from verify.claims.results import Result

AS_PRINTED = "checks as printed"
AFTER_REPAIRS = "checks after repairs"
OPEN_GAP = "has an open gap"
NO_PROOF = "has not been checked"

Uses = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Standing:
    """The errata and the lapses in a statement and beneath it, each under the id of its claim."""

    errata: tuple[str, ...]
    mended: tuple[tuple[str, Lapse], ...]
    gaps: tuple[tuple[str, Lapse], ...]
    unproved: tuple[str, ...] = ()
    """Those of the statements asked about of whose proof nothing is on record."""

    @property
    def word(self) -> str:
        """The end of the sentence "Its proof …"."""
        if self.gaps:
            return OPEN_GAP
        if self.unproved:
            return NO_PROOF
        return AFTER_REPAIRS if self.errata or self.mended else AS_PRINTED


def foundations(
    ids: Iterable[str], claims: Mapping[str, Claim], results: Mapping[str, Result] | None = None
) -> Uses:
    """These claims, all that they use, directly or not, and the repairs of the errata there, each
    with what it uses. A result knows that already, where a claim must run through its proof."""
    reached: Uses = {}
    pending = list(ids)
    while pending:
        id = pending.pop()
        if id in claims and id not in reached:
            reached[id] = (results or {}).get(id, claims[id]).uses
            pending += [*reached[id], claims[id].repair or id]
    return {id: reached[id] for id in sorted(reached, key=order)}


def standing(
    ids: Iterable[str], claims: Mapping[str, Claim], results: Mapping[str, Result] | None = None
) -> Standing:
    """The standing as recorded. With the ``results`` of a run, a check that failed is a gap."""
    ids = list(ids)
    uses = foundations(ids, claims, results)
    below = [claims[id] for id in uses]
    lapses = [(claim.id, lapse) for claim in below for lapse in claim.lapses]
    lapses += [
        (claim.id, Lapse(f"it rests on {id}, which is not a claim"))
        for claim in below
        for id in (*uses[claim.id], claim.repair or claim.id)
        if id not in claims
    ]
    lapses += [
        (claim.id, Lapse(f"its check is not as recorded: the verdict is {result.verdict}"))
        for claim in below
        if (result := (results or {}).get(claim.id)) and not result.as_recorded
    ]
    lapses += _circles(uses)
    asked = [claims[id] for id in ids if id in claims]
    gapped = {id for id, lapse in lapses if not lapse.mending}
    lapses += _left_unproved([claim for claim in asked if claim.id not in gapped], claims)
    statements = [claim for claim in asked if not claim.step_of] or asked
    return Standing(
        errata=tuple(claim.id for claim in below if claim.erratum),
        mended=tuple((id, lapse) for id, lapse in lapses if lapse.mending),
        gaps=tuple((id, lapse) for id, lapse in lapses if not lapse.mending),
        unproved=tuple(claim.id for claim in statements if not _has_proof(claim, claims)),
    )


def _has_proof(claim: Claim, claims: Mapping[str, Claim]) -> bool:
    """Whether anything of its proof is on record, beyond the statements that it cites. A false
    statement has only its repair's."""
    if (repair := claims.get(f"{claim.id}.repaired")) and _has_proof(repair, claims):
        return True
    if claim.erratum or claim.proof or claim.lapses:
        return not claim.erratum
    return any(id in claims and claims[id].step_of for id in claim.uses)


def _circles(uses: Uses) -> list[tuple[str, Lapse]]:
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        return [(circle[0], Lapse(f"its proof is circular: {' uses '.join(circle)}"))]
    return []


def _left_unproved(asked: list[Claim], claims: Mapping[str, Claim]) -> list[tuple[str, Lapse]]:
    """A statement that is not known to be false, and that a repair changes, is open as printed."""
    flaws = (flaw for claim in claims.values() for flaw in (claim.erratum, *claim.lapses))
    causes = dict.fromkeys(flaw.cause for flaw in flaws if flaw and flaw.cause)
    return [
        (claim.id, Lapse(f"As printed it is unproved; a repair changes it: {c.title}", cause=c))
        for claim in asked
        if claim.is_statement and not claim.erratum
        for c in causes
        if any(beneath(claim.id, head) for head in c.changes)
    ]
