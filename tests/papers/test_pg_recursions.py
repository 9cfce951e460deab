"""The sequences on which Lemma 11 is tested."""

import pytest

from verify.arithmetic import DIGITS
from verify.claims.evaluation import judge
from verify.modelling import sample
from verify.papers.pg import lemma11_recursions


@pytest.mark.parametrize("part", ["i", "ii", "iii", "iv"])
def test_every_sequence_meets_the_hypotheses_and_some_are_long(part):
    claim = getattr(lemma11_recursions, f"lemma11_{part}")
    drawn = sample(claim.given, 60, 0)
    assert {judge(claim, x, DIGITS).status for x in drawn} == {"true"}
    assert max(len(x["x"]) for x in drawn) > 10
