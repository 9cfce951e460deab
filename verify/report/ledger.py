"""The account of how a run differs from its ledger."""

from verify.claims.ledger import Differences, Ledger

_NOTES_SHOWN = 10


def ledger_account(ledger: Ledger, differences: Differences) -> list[str]:
    failures, notes = differences.failures, differences.notes
    if ledger.update:
        changes = [x for x in failures if not x.endswith("is not in the ledger")]
        counts = f"{len(failures) - len(changes)} added, {len(changes)} changed or removed"
        return [f"Wrote {ledger.path}: {counts}.", *(f"  {change}" for change in changes)]
    lines = [f"The run {'DIFFERS from' if failures else 'agrees with'} {ledger.path}."]
    lines += [f"  {failure}" for failure in failures]
    if count := len(differences.unwatched):
        lines.append(
            f"Entries without a fingerprint: {count}. Their code is compared after one update."
        )
    if notes:
        lines.append("These depend on the instances drawn, and do not fail the run:")
        lines += [f"  {note}" for note in notes[:_NOTES_SHOWN]]
        lines += [f"  and {len(notes) - _NOTES_SHOWN} more"] * (len(notes) > _NOTES_SHOWN)
    return lines
