"""Every numbered equation of the two papers, and what accounts for it."""

import re

from verify.claims import Claim
from verify.claims.equations import Unchecked
from verify.papers import catalogue, modules

# The first and last equation numbers. The REPS appendix continues those of its main text.
_RANGES = {"pg": (1, 223), "reps": (7, 51)}
# Equations that are printed in lettered parts, each with its last letter.
_LETTERED = {
    "pg": """9c 14c 16d 17b 18d 19b 20d 21d 22b 29d 30e 31b 35b 38c 47c 52b 55b 56b 57b 58b 59b 62c
    73c 74b 75b 76c 78c 79b 80b 97b 98d 105b 120b 134c 144c 164b 219b""",
    "reps": "",
}


def numbers(paper: str) -> list[str]:
    """Such as 8, 9a, 9b, 9c, 10."""
    last = {int(word[:-1]): word[-1] for word in _LETTERED[paper].split()}
    first, final = _RANGES[paper]
    return [
        f"{n}{letter}"
        for n in range(first, final + 1)
        for letter in ("abcde"[: "abcde".index(last[n]) + 1] if n in last else [""])
    ]


def accounts(paper: str) -> dict[str, list[Claim | Unchecked]]:
    """For each equation, the claims that check it, or else the reason that none does.

    Naming an equation without its letter accounts for all of its parts.
    """
    named: list[tuple[str, Claim | Unchecked]] = [
        (number, claim)
        for claim in catalogue()
        if claim.id.startswith(f"{paper}.") and not claim.id.endswith(".repaired")
        for number in {*claim.equations, *re.findall(r"\.eq(\d+[a-z]?)\b", claim.id)}
    ]
    named += [(x.number, x) for module in modules(paper) for x in getattr(module, "UNCHECKED", ())]
    table: dict[str, list[Claim | Unchecked]] = {}
    for number in numbers(paper):
        entries = [entry for name, entry in named if name in (number, number.rstrip("abcde"))]
        table[number] = [*(entry for entry in entries if isinstance(entry, Claim))] or [*entries]
    return table
