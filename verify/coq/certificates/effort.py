"""The work that a search for a certificate may do."""

from dataclasses import dataclass, field


class TooHard(Exception):
    """The search gives up."""


@dataclass
class Effort:
    """The work that is left to one attempt, and the ``seed`` by which it differs from others."""

    left: int
    seed: int = 0
    cases: int = 0
    products: dict[tuple[int, ...], int] = field(default_factory=dict)
    """The negative numbers of those monomials that were taken for variables."""

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooHard

    def new_case(self) -> int:
        self.cases += 1
        return self.cases
