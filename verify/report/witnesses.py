"""A counterexample as a reader wants it: the instance, and the two sides by name."""

import re
from dataclasses import dataclass
from typing import Any

from verify.claims import Claim, Result


@dataclass(frozen=True)
class Side:
    """One side of a comparison. ``name`` is prose, with TeX between dollar signs."""

    name: str
    value: str


@dataclass(frozen=True)
class Witness:
    """On ``instance``, as encoded, the claim asserts ``left relation right``, and that is false."""

    instance: dict[str, Any]
    clause: str
    """Which conclusion fails and where, if the claim has several."""
    left: Side
    relation: str
    right: Side
    evidence: str

    @property
    def certain(self) -> bool:
        """Whether it rests on exact numbers and enclosures alone."""
        return self.evidence in ("exact", "interval")

    @property
    def sentence(self) -> str:
        """What fails."""
        wanted = {"<": "less than", "≤": "at most", ">": "greater than", "≥": "at least"}
        wanted |= {"=": "equal to", "≠": "different from"}
        return (
            f"{f'In {self.clause}, here' if self.clause else 'Here'} {self.left.name} is "
            f"{self.left.value}. It should be {wanted[self.relation]} {self.right.name}, "
            f"which is {self.right.value}."
        )


def witness(claim: Claim, result: Result) -> Witness | None:
    """The witness of a refuted claim."""
    case = result.witness
    if not case or not (parts := re.fullmatch(r"(.+?) ([<≤>≥=≠]) (.+)", case.comparison)):
        return None
    left, relation, right = parts.groups()
    clause = " at ".join(filter(None, [case.label, case.place]))
    sides = Side("the left side", left), relation, Side("the right side", right)
    return Witness(case.instance, clause, *sides, result.evidence)
