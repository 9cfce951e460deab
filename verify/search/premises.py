"""What a search adds to a proof: each premise is tested, and so is a line that did not follow."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from verify.arithmetic import InputError
from verify.claims.instances import describe, used
from verify.claims.proving.formula_test import ALSO_AT
from verify.claims.record import EXAMPLES, Budget, Claim, Proof
from verify.claims.results import Result, Verdict

Check = Callable[[Claim, Budget], Result]

_LINE_EFFORT = 0.05
_results: dict[tuple[Claim, float, Budget], Result] = {}
"""Many proofs take the same premise."""


def examined(proof: Proof, claim: Claim, budget: Budget, check: Check) -> Proof:
    """The proof, unless one of its premises fails its own test."""
    budget = replace(budget, examples=min(budget.examples, EXAMPLES), deep=False)
    if proof.suspect:
        with contextlib.suppress(InputError):  # not every line can be evaluated
            result = check(replace(proof.suspect(), effort=_LINE_EFFORT), budget)
            if result.verdict == Verdict.REFUTED:
                told = f"{proof.method}\n\nThe first line that fails {_how(result)}"
                return replace(proof, method=told)
    share = claim.paper.effort if claim.paper else 1
    for name, premise in proof.assumed:
        key = premise, share, budget
        if key not in _results:
            bare = replace(premise, foil=None, figures=None, effort=premise.effort * share)
            _results[key] = check(bare, budget)
        if _results[key].verdict not in (Verdict.HOLDS, Verdict.PROVED):
            return Proof(False, f"its premise {name} {_how(_results[key])}")
    return proof


def _how(result: Result) -> str:
    if result.verdict != Verdict.REFUTED or not result.witness:
        return f"is {result.verdict}: {result.reason}"
    shown = describe(used(result.witness.instance, [*result.witness.unused, ALSO_AT]))
    place = ", ".join(filter(None, [*shown, result.witness.place]))
    return f"is false at {place}, where it says {result.witness.comparison}"
