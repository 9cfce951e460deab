"""Each lemma of the library is proved from nothing, says what it is, and stands a search."""

from dataclasses import replace

import pytest

from verify.claims import theorems
from verify.claims.record import Budget
from verify.logic.kernel.terms import contains
from verify.logic.replay import replay
from verify.search import checking

LEMMAS = [x for x in theorems.library() if x.write.__module__.startswith("verify.logic.library")]
each_lemma = pytest.mark.parametrize("lemma", LEMMAS, ids=lambda x: x.name)


@each_lemma
def test_it_is_described_and_proved_from_no_premise(lemma):
    found = replay(lemma)
    assert lemma.write.__doc__ and found.theorem and not found.premises


@each_lemma
def test_it_holds_on_instances(lemma):
    formula = lemma.statement.formula
    if lemma.write.__module__.endswith((".limits", ".completeness")) and (
        contains(formula, "supremum") or contains(formula.args[1], "exists")
    ):
        pytest.skip("no finite instance has a supremum, or shows a witness for every ε")
    result = checking.check(replace(theorems.tested(lemma), effort=0.02), Budget(examples=20))
    assert result.verdict == "holds", result.reason
