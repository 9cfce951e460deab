"""Steps: theorems about a few numbers, whose proof is automatic."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Unpack

from verify.arithmetic import DIGITS, Evidence, InputError, Real, precision
from verify.claims.proving.ranges import Ranged
from verify.claims.proving.scalar_proofs import decision
from verify.claims.record import Claim, Hypotheses, Proof
from verify.claims.theorems import Fields, Theorem, stated
from verify.logic.kernel.scalar import Domain
from verify.logic.statements import Scope, Write


class StepFields(Fields, total=False):
    """The keywords of a step."""

    over: Domain
    hypotheses: Hypotheses
    statement: str
    proof: Callable[[Claim], Proof] | None


def step(
    id: str, *, setting: Scope | None = None, **fields: Unpack[StepFields]
) -> Callable[[Write], Theorem]:
    """State a theorem whose proof is automatic.

    The function's parameters are its variables, and ``over`` gives their ranges. Like any theorem's
    it yields hypotheses, as ``assume(…)``, and conclusions.
    """

    def decorate(body: Write) -> Theorem:
        own: dict[str, Any] = dict(fields)
        parts = (own.pop(name, {}) for name in ("over", "hypotheses", "constants"))
        try:
            return stated(id, Ranged(body, *parts), setting, own)
        except InputError as error:
            raise InputError(f"{id}: {str(error).removeprefix(f'{id}: ')}") from None

    return decorate


def by_steps(argument: str, *steps: Theorem) -> Callable[[Claim], Proof]:
    """Prove the ``steps`` of an ``argument``, such as an induction, that is given in words.

    Nothing checks that the steps add up to the claim, so it can only hold.
    """
    if not steps or not all(isinstance(each, Theorem) for each in steps):
        raise InputError("a proof by steps needs at least one step, each made by @step")
    return _ByWords(argument, steps)


@dataclass(frozen=True)
class _ByWords:
    argument: str
    steps: tuple[Any, ...]

    def __call__(self, _: Claim) -> Proof:
        proofs = [x.proof(x) if x.proof else Proof(False, "it has no proof") for x in self.steps]
        for each, proof in zip(self.steps, proofs):
            if not proof.proved or proof.premises:
                return Proof(False, f"its step {each.id} is not proved: {proof.method}")
        method = (
            f"{self.argument} That argument is not checked by the machine. It rests on "
            f"{', '.join(each.id for each in self.steps)}, proved for all parameters."
        )
        return Proof(True, method, max(proof.evidence for proof in proofs), whole=False)

    def goals(self) -> Iterator[tuple[str, str]]:
        """The goals of z3 in all the steps."""
        return ((f"{x.id}.{name}", text) for x in self.steps for name, text in x.proof.goals())


def sharp_constant(
    family: Callable[[Real], Theorem], holds: Any, fails: Any, digits: int = 6
) -> Real:
    """Enclose the constant at which the steps ``family(c)`` turn from true to false.

    One end of the enclosure is proved and the other refuted. They agree to about ``digits`` digits,
    unless the prover can settle nothing between them.
    """

    def truth(c: Fraction) -> bool | None:
        if not (found := decision(family(Real(c)))):
            raise InputError("only a step that compares numbers has a sharp constant")
        return found.proved or (None if found.counterexample is None else False)

    true, false = Real(holds).fraction(), Real(fails).fraction()
    with precision(DIGITS):
        if truth(true) is not True or truth(false) is not False:
            raise InputError(f"the step must be proved at {true} and refuted at {false}")
        # The count of halvings is bounded, since the constant may be 0.
        for _ in range(8 * digits):
            if abs(true - false) * 10**digits <= abs(true):
                break
            tries = (true + (false - true) * Fraction(k, 8) for k in (4, 3, 5))
            settled = next(((c, t) for c in tries if (t := truth(c)) is not None), None)
            if settled is None:
                break
            true, false = (settled[0], false) if settled[1] else (true, settled[0])
        return Real.between(true, false, Evidence.INTERVAL)
