"""The account of how a run differs from its ledger."""

from verify.claims.ledger import Ledger
from verify.claims.ledger.changes import Differences

_NOTES_SHOWN, _IDS_SHOWN = 10, 3


def ledger_account(ledger: Ledger, differences: Differences) -> list[str]:
    failures, notes = differences.failures, differences.notes
    if ledger.update:
        changes = [x for x in failures if not x.endswith("is not in the ledger")]
        counts = f"{len(failures) - len(changes)} added, {len(changes)} changed or removed"
        return [f"Wrote {ledger.path}: {counts}.", *(f"  {change}" for change in changes)]
    lines = [f"The run {'DIFFERS from' if failures else 'agrees with'} {ledger.path}."]
    lines += [f"  {failure}" for failure in failures]
    if differences.uncompared:
        lines.append("The ledger is of an earlier format. These are compared only after an update:")
        for part, ids in differences.uncompared.items():
            more = f" and {len(ids) - _IDS_SHOWN} more" * (len(ids) > _IDS_SHOWN)
            lines.append(f"  the {part} of {', '.join(ids[:_IDS_SHOWN])}{more}")
    if notes:
        lines.append("These do not fail the run:")
        notes = sorted(notes, key=lambda note: ("recorded as" not in note, "its slack" in note))
        lines += [f"  {note}" for note in notes[:_NOTES_SHOWN]]
        lines += [f"  and {len(notes) - _NOTES_SHOWN} more"] * (len(notes) > _NOTES_SHOWN)
    return lines
