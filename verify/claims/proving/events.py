"""The part that a machine can check of a statement that holds with high probability: a theorem on
an event."""

from __future__ import annotations

from dataclasses import dataclass

from verify.arithmetic import InputError
from verify.claims.record import Claim, Proof
from verify.claims.theorems import Theorem
from verify.logic.printing.wording import listed


def on_event(
    theorems: Theorem | tuple[Theorem, ...], inequality: str, event: str, *others: str
) -> _OnEvent:
    """The ``theorems`` prove a bound on an ``event``, whose probability is argued in prose from the
    ``inequality`` and ``others``. Nothing matches them to the claim, which rests on its search.
    """
    parts = theorems if isinstance(theorems, tuple) else (theorems,)
    if not parts or not all(isinstance(each, Theorem) for each in parts):
        raise InputError("a proof on an event needs at least one theorem, each made by @theorem")
    if not all(isinstance(text, str) and text.strip() for text in (inequality, event, *others)):
        raise InputError("a proof on an event names the inequality that it cites, and the event")
    return _OnEvent(parts, (inequality, *others), event)


@dataclass(frozen=True)
class _OnEvent:
    theorems: tuple[Theorem, ...]
    assumed: tuple[str, ...]
    event: str

    def __call__(self, claim: Claim) -> Proof:
        for each in self.theorems:
            proof = each.proof(each) if each.proof else Proof(False, "it has no proof.")
            if not (proof.proved and proof.whole):
                return Proof(False, f"its part {each.id} is not proved: {proof.method}")
        if claim.constants:
            return Proof(True, "The proof is for the constants before the change.", whole=False)
        method = (
            f"The machine checked only the proof of {listed(self.cited())}, on {self.event}. "
            f"It did not check the probability of that, which rests on {listed(self.assumed)}, "
            "nor that this statement follows. The statement itself is only tested."
        )
        return Proof(True, method, whole=False, assumed=[(x.id, x) for x in self.theorems])

    def cited(self) -> list[str]:
        return [each.id for each in self.theorems]
