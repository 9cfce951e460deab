"""The proof of a statement that holds with high probability: a theorem on an event, and a cited
inequality for the probability of that event."""

from __future__ import annotations

from dataclasses import dataclass

from verify.arithmetic import InputError
from verify.claims.record import Claim, Proof
from verify.claims.theorems import Theorem
from verify.logic.printing.wording import listed


def on_event(
    theorems: Theorem | tuple[Theorem, ...], inequality: str, event: str, *others: str
) -> _OnEvent:
    """The ``theorems`` prove the claim's bound on an ``event``, and add up the chances of missing
    it. The ``inequality`` that gives those chances is a premise, so the claim can only hold.
    So are ``others``, which name whatever more is argued only in prose.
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
        found = []
        for each in self.theorems:
            proof = each.proof(each) if each.proof else Proof(False, "it has no proof.")
            if not (proof.proved and proof.whole):
                return Proof(False, f"its part {each.id} is not proved: {proof.method}")
            found.append(proof)
        if claim.constants:
            return Proof(True, "The proof is for the constants before the change.", whole=False)
        method = (
            f"The machine checked the deterministic part, {listed(self.cited())}, on {self.event}. "
            f"The probability of that event is cited, from {listed(self.assumed)}, and is not "
            "proved. Nor does the machine match the theorem to this statement, which is tested "
            "numerically."
        )
        premises = {*self.assumed, *(name for proof in found for name in proof.premises)}
        evidence = max(proof.evidence for proof in found)
        return Proof(True, method, evidence, premises=tuple(sorted(premises)))

    def cited(self) -> list[str]:
        return [each.id for each in self.theorems]
