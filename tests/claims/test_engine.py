"""The checker can fail, in each of the ways that it should."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from verify.arithmetic import Evidence, InputError, R, Real, chain, exp, log, sqrt, working_digits
from verify.arithmetic.strategies import rationals
from verify.claims import About, Budget, Claim, Erratum, Foil, Lapse, Measured, Proof, Result
from verify.claims.ids import select
from verify.claims.standing import standing
from verify.papers import catalogue
from verify.search.checking import check, check_shard
from verify.search.workers import gather

UNIT = st.fixed_dictionaries({"x": rationals(0, 1)})


def stated(body, id="demo", given=UNIT, **fields):
    return Claim(id=id, statement="$x$", given=given, conclusions=body, **fields)


def parabola(x, c=Fraction(1, 4)):
    yield x * (1 - x) <= c


def test_a_true_claim_holds_and_the_search_finds_its_tight_case():
    result = check(stated(parabola, foil=Foil("6/25", c=R(6, 25))))
    assert (result.verdict, result.evidence, result.foil) == ("holds", "exact", "refuted")
    assert float(result.slack.value) > 0.99
    assert result.as_recorded


def test_a_wrong_constant_is_refuted_and_shrunk():
    whole = st.fixed_dictionaries({"n": st.integers(0, 10**9)})
    result = check(stated(lambda n: R(n) <= 1000, given=whole))
    assert result.verdict == "refuted"
    assert result.witness.instance == {"n": 1001}
    assert result.witness.comparison == "1001 ≤ 1000"
    assert not result.as_recorded


def test_a_wrong_constant_in_a_real_lemma_is_refuted():
    (lemma,) = (claim for claim in catalogue() if claim.id == "pg.lemma2")
    assert check(replace(lemma.foiled(lemma.foil), proof=None)).verdict == "refuted"


@pytest.mark.parametrize("side", [lambda x: x, exp])
@pytest.mark.parametrize("digits", [60, 300])
def test_a_bound_false_by_a_hair_is_refuted(side, digits):
    irrational = st.fixed_dictionaries({"x": rationals(1, 2)})
    claim = stated(lambda x: side(x) + R(10) ** -digits <= side(x), given=irrational)
    assert check(claim).verdict == "refuted"


def test_a_hypothesis_that_never_holds_is_vacuous():
    result = check(stated(parabola, hypotheses={"x > 1": lambda x: x > 1}))
    assert (result.verdict, result.instances) == ("vacuous", 0)
    assert "x > 1 fails" in result.reason
    assert not result.as_recorded


def test_a_hypothesis_that_seldom_holds_is_vacuous():
    assert check(stated(parabola, hypotheses={"x = 0": lambda x: x == 0})).verdict == "vacuous"


def test_a_claim_that_concludes_nothing_is_vacuous():
    assert check(stated(lambda: [])).verdict == "vacuous"


def test_an_irrational_identity_is_a_counted_tie():
    result = check(stated(lambda x: exp(log(x + 2)) == x + 2), Budget(examples=20))
    assert (result.verdict, result.evidence) == ("holds", "interval")
    assert result.ties == result.instances


def test_a_tie_never_passes_a_strict_inequality():
    assert check(stated(lambda x: sqrt(x + 2) ** 2 < x + 2), Budget(20)).verdict != "holds"


@pytest.mark.parametrize("evidence", [Evidence.INTERVAL, Evidence.ESTIMATE, Evidence.STATISTICAL])
def test_a_wide_overlap_is_undecided(evidence):
    result = check(stated(lambda: Real.between(0, 2, evidence) <= 1), Budget(5))
    assert result.verdict == "undecided"


def test_a_result_carries_its_weakest_evidence():
    result = check(stated(lambda x: chain(x, R(2), Real.estimate(3, "0.1"))))
    assert (result.verdict, result.evidence) == ("holds", "estimate")


@pytest.mark.parametrize(
    ("body", "cause"),
    [(lambda x: 1 / (x - x) <= 1, "ZeroDivisionError"), (lambda x: float(x) <= 1.0, "bool")],
)
def test_a_fault_in_a_body_is_undecided(body, cause):
    result = check(stated(body))
    assert result.verdict == "undecided"
    assert cause in result.reason


def test_a_foil_that_survives_fails_the_claim():
    result = check(stated(parabola, given=[{"x": Fraction(1, 2)}], foil=Foil("weaker", c=1)))
    assert (result.verdict, result.foil, result.as_recorded) == ("holds", "survived", False)


def test_an_erratum_is_replayed_and_its_repair_holds():
    erratum = Erratum({"x": Fraction(1, 2)}, "The peak is 1/4.")
    printed = stated(parabola, constants={"c": Fraction(1, 5)}, erratum=erratum)
    result = check(printed)
    assert (result.verdict, result.repair, result.as_recorded) == ("refuted", "demo.repaired", True)
    assert check(printed.repaired(constants={})).verdict == "holds"


@pytest.mark.parametrize("hypotheses", [{}, {"x > 1": lambda x: x > 1}])
def test_a_witness_that_shows_nothing_fails(hypotheses):
    erratum = Erratum({"x": Fraction(1, 2)}, "It is not false.")
    assert not check(stated(parabola, erratum=erratum, hypotheses=hypotheses)).as_recorded


def test_a_proof_is_believed_only_if_no_sample_contradicts_it():
    def prover(claim):
        return Proof(True, "By fiat.")

    assert check(stated(parabola, proof=prover)).verdict == "proved"
    assert check(stated(parabola, proof=prover, constants={"c": 0})).verdict == "refuted"
    assert check(stated(parabola, proof=lambda _: Proof(False, "no"))).verdict == "undecided"


def test_a_users_subject_that_misses_a_hypothesis_is_not_applicable():
    about = About("x", rationals(0, 1), lambda x: st.just({}))
    claim = stated(parabola, given=about, hypotheses={"x ≤ 1": lambda x: x <= 1})
    assert check(claim, subject=Fraction(1, 2)).verdict == "holds"
    result = check(claim, subject=Fraction(3))
    assert (result.verdict, result.reason) == ("not applicable", "x ≤ 1 fails: 3 ≤ 1 is false")


def test_a_check_past_its_time_limit_is_undecided():
    def endless():
        while True:
            yield from ()

    result = check(stated(endless), Budget(seconds=1))
    assert result.verdict == "undecided"
    assert "time limit" in result.reason


def test_a_seed_fixes_the_result():
    claim = stated(lambda x: [Measured("x", x * (1 - x)), *parabola(x)])
    first = check(claim, Budget(30, seed=3))
    assert first == check(claim, Budget(30, seed=3))
    assert first != check(claim, Budget(30, seed=4))
    assert Result.from_json(json.loads(json.dumps(first.to_json()))) == first


def test_an_equation_of_enclosures_is_tried_at_the_first_precision_and_the_last():
    tried = []

    def body(x, shift=0):
        tried.append(working_digits())
        yield log(x * x) == 2 * log(x) + shift

    equation = Claim(id="e", statement="", given=[{"x": 3}], conclusions=body)
    for shift, verdict in (0, "holds"), (R(1, 10**70), "refuted"):
        tried.clear()
        assert check(replace(equation, constants={"shift": shift})).verdict == verdict
        assert tried[:2] == [50, 400]


def test_shards_merge_in_any_order_and_a_missing_one_is_never_a_pass():
    claim, budget = stated(parabola), Budget(examples=1001)
    pieces = [check_shard(claim, budget, shard) for shard in range(3)]
    (whole,) = gather(pieces, {"demo": 3})
    assert [whole] == gather(pieces[::-1], {"demo": 3})
    assert whole.instances == sum(piece.instances for piece in pieces)
    assert gather(pieces[:2], {"demo": 3})[0].verdict == "undecided"


def test_an_id_selects_itself_and_all_beneath_it():
    claims = [stated(parabola, id) for id in ("p.lemma1", "p.lemma1.repaired", "p.lemma11.i")]
    assert select(claims, ["p.lemma1"]) == claims[:2]
    with pytest.raises(InputError, match=r"nearest: p\.lemma1"):
        select(claims, ["p.lema1"])


def test_standing_follows_the_graph():
    wrong = stated(parabola, "wrong", erratum=Erratum({}, ""))
    claims = [
        wrong,
        wrong.repaired(),
        stated(parabola, "sound", proof=lambda _: Proof(True, "By fiat.")),
        stated(parabola, "mended", uses=("sound", "wrong"), proof=lambda _: Proof(True, "")),
        stated(parabola, "gapped", lapses=(Lapse("A case is missing."),)),
        stated(parabola, "top", uses=("mended", "gapped")),
    ]
    index = {claim.id: claim for claim in claims}
    assert standing(["sound"], index).word == "checks as printed"
    assert standing(["mended"], index).word == "checks after repairs"
    assert standing(["top"], index).word == "has an open gap"
    assert standing(["top"], index).errata == ("wrong",)
