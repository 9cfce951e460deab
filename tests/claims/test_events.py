"""Proofs on an event: a theorem for the deterministic part, and a cited inequality."""

from dataclasses import replace

import pytest

from verify.arithmetic import InputError, R
from verify.claims import Budget, Claim, Verdict
from verify.claims.proving.events import on_event
from verify.claims.theorems import theorem
from verify.logic import assume, proof, real
from verify.search.checking import check

x = real("x")
FEW = Budget(examples=10)


def part(script, id="demo.part"):
    @theorem(id)
    def squared():
        yield assume(abs(x) <= 1)
        yield x**2 <= 1

    if script:
        proof(squared)(script)
    return squared


def likely(theorems, rate="1/10"):
    def failure(allowed=R(1, 2)):
        yield R(rate) <= allowed

    return Claim(
        id="demo.likely",
        statement="It seldom fails.",
        given=[{}],
        conclusions=failure,
        proof=on_event(theorems, "Markov's inequality", "the event that |x| ≤ 1"),
    )


def routine(p):
    p.qed()


def test_the_claim_is_not_said_to_follow_from_anything():
    claim = likely(part(routine))
    result = check(claim, FEW)
    assert (result.verdict, result.premises) == (Verdict.HOLDS, None)
    assert "checked only the proof of demo.part" in result.method
    assert "did not check the probability of that, which rests on Markov's" in result.method
    assert claim.uses == ("demo.part",)


@pytest.mark.parametrize("script", [None, lambda p: p.have(x >= 0)])
def test_a_part_that_is_not_proved_leaves_the_claim_undecided(script):
    result = check(likely((part(routine), part(script, "demo.other"))), FEW)
    assert result.verdict == Verdict.UNDECIDED
    assert "demo.other is not proved" in result.reason


def test_the_numerical_test_overrides_the_proof():
    assert check(likely(part(routine), rate="9/10"), FEW).verdict == Verdict.REFUTED


def test_the_proof_does_not_reach_other_constants():
    result = check(replace(likely(part(routine)), constants={"allowed": R(1, 4)}), FEW)
    assert result.method == "The proof is for the constants before the change."


def test_it_needs_a_theorem_and_names():
    for theorems, name in [((), "Markov"), (likely(part(routine)), "Markov"), (part(routine), " ")]:
        with pytest.raises(InputError, match="a proof on an event"):
            on_event(theorems, name, "the event")
