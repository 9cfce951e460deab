"""Proofs on an event: a theorem for the deterministic part, and a cited inequality."""

from dataclasses import replace

import pytest

from verify.arithmetic import InputError, R
from verify.claims import Budget, Claim, Verdict
from verify.claims.proving.events import on_event
from verify.claims.theorems import theorem
from verify.logic import assume, cited, proof, real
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


def test_the_inequality_is_a_premise_and_the_claim_only_holds():
    claim = likely(part(routine))
    result = check(claim, FEW)
    assert (result.verdict, result.premises) == (Verdict.HOLDS, ("Markov's inequality",))
    assert "deterministic part" in result.method
    assert "is cited" in result.method
    assert claim.uses == ("demo.part",)


def test_the_premises_of_every_part_are_kept():
    @cited("a deep theorem")
    def deep():
        yield x**2 >= 0

    parts = part(routine), part(lambda p: p.qed(deep), "demo.other")
    assert check(likely(parts), FEW).premises == ("Markov's inequality", "a deep theorem")


@pytest.mark.parametrize("script", [None, lambda p: p.have(x >= 0)])
def test_a_part_that_is_not_proved_leaves_the_claim_undecided(script):
    result = check(likely((part(routine), part(script, "demo.other"))), FEW)
    assert result.verdict == Verdict.UNDECIDED
    assert "demo.other is not proved" in result.reason


def test_the_numerical_test_overrides_the_proof():
    assert check(likely(part(routine), rate="9/10"), FEW).verdict == Verdict.REFUTED


def test_the_proof_does_not_reach_other_constants():
    result = check(replace(likely(part(routine)), constants={"allowed": R(1, 4)}), FEW)
    assert (result.verdict, result.premises) == (Verdict.HOLDS, None)


def test_it_needs_a_theorem_and_names():
    for theorems, name in [((), "Markov"), (likely(part(routine)), "Markov"), (part(routine), " ")]:
        with pytest.raises(InputError, match="a proof on an event"):
            on_event(theorems, name, "the event")
