"""Ids that end in ``.repaired``, under claims that need no repair."""

from typing import Any

from verify.claims import Claim


def unrepaired(claim: Claim, **changes: Any) -> Claim:
    """``claim`` again under its ``.repaired`` id, which ledgers and links may name."""
    return claim.repaired(reading=f"This repeats {claim.id}, which needs no repair.", **changes)
