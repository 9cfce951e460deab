"""What is exported: the theorems of claims, and the lemmas of the library and the theories."""

import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from verify import theories
from verify.arithmetic import InputError
from verify.claims import Claim
from verify.claims.theorems import Theorem, library
from verify.logic.kernel.rules import Sequent
from verify.logic.replay import replay
from verify.logic.statements import Lemma, Statement


class ProofFails(InputError):
    """The kernel does not accept a proof, so there is nothing to export."""


@dataclass(frozen=True)
class Source:
    """A lemma under an id, at some values of its constants."""

    id: str
    lemma: Lemma
    constants: Mapping[str, Any]

    @property
    def statement(self) -> Statement:
        return self.lemma.stated(self.constants)

    def theorem(self) -> Sequent:
        found = replay(self.lemma, self.constants)
        if not found.theorem:
            raise ProofFails(f"the proof of {self.id} fails.\n{found.failures[0]}")
        return found.theorem


def of_claim(claim: Claim) -> Source | None:
    """None, unless the claim is a formula with a proof."""
    if isinstance(claim, Theorem) and claim.lemma.is_argued:
        return Source(claim.id, claim.lemma, claim.constants)
    return None


def of_library() -> list[Source]:
    """Each public lemma, under an id such as ``library.sums.in_blocks``."""
    for found in pkgutil.iter_modules(theories.__path__):
        importlib.import_module(f"{theories.__name__}.{found.name}")
    homes = {
        x: x.write.__module__.removeprefix("verify.").removeprefix("logic.") for x in library()
    }
    return [Source(f"{home}.{x.name}", x, {}) for x, home in homes.items() if x.is_argued]
