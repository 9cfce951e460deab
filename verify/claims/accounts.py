"""What accounts for each numbered equation of a paper."""

import re
import string
from collections.abc import Iterable

from verify.claims.equations import Unchecked, numbers
from verify.claims.paper import Paper
from verify.claims.record import Claim


def accounts(paper: Paper, claims: Iterable[Claim]) -> dict[str, list[Claim | Unchecked]]:
    """For each equation, the claims that check it, or else the reason that none does.

    Naming an equation without its letter accounts for all of its parts.
    """
    checked = [
        (number, claim)
        for claim in claims
        if paper.has(claim.id) and not claim.is_repair
        for number in {*claim.equations, *re.findall(r"\.eq(\d+[a-z]?)\b", claim.id)}
    ]
    table: dict[str, list[Claim | Unchecked]] = {}
    for number in numbers(paper.equations):
        called = (number, number.rstrip(string.ascii_lowercase))
        table[number] = [claim for name, claim in checked if name in called]
        table[number] = table[number] or [x for x in paper.unchecked if x.number in called]
    return table
