"""What we say against the softmax PG paper is fair, and what we leave unproved shows."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice

import pytest

from verify import flat, softmax_pg
from verify.arithmetic import DIGITS, Real, convert
from verify.claims.evaluation import judge
from verify.claims.standing import standing
from verify.mdp import HardMDP
from verify.papers import catalogue
from verify.papers.pg.instances.steps import UNEVEN, one_step
from verify.papers.pg.regime import ROUND, instance, unmet
from verify.papers.pg.theory import causes

CLAIMS = {c.id: c for c in catalogue() if c.id.startswith("pg.")}
FLAWS = [(c.id, flaw) for c in CLAIMS.values() for flaw in (c.erratum, *c.lapses) if flaw]
OPEN = ["lemma7", "lemma13.i", "lemma18", "eq43", "eq44", "theorem1", "theorem2"]


@pytest.mark.parametrize("name", ["lemma1", "lemma1.step2", "lemma13.i", "eq151", "eq196", "eq214"])
def test_a_line_that_holds_under_the_authors_hypotheses_is_no_erratum(name):
    assert CLAIMS[f"pg.{name}"].erratum is None


@pytest.mark.parametrize("name", ["lemma1.step2", "eq151", "eq196", "eq214"])
def test_those_that_are_scalar_are_proved(name):
    step = CLAIMS[f"pg.{name}"]
    assert step.proof(step).proved


def test_every_repair_repairs_something():
    changed = {id for _, flaw in FLAWS if flaw.cause for id in flaw.cause.changes}
    repaired = {id.removesuffix(".repaired") for id, claim in CLAIMS.items() if claim.is_repair}
    assert repaired <= {id for id, _ in FLAWS} | changed


def test_every_flaw_has_one_severity():
    assert [id for id, flaw in FLAWS if bool(flaw.severity) == bool(flaw.cause)] == []
    assert {flaw.severity for _, flaw in FLAWS} == {None, "slip", "reading"}


def test_every_cause_says_what_follows_and_what_to_do():
    for cause in {flaw.cause for _, flaw in FLAWS} - {None}:
        assert cause.downstream
        assert cause.repair
        assert all(f"{id}.repaired" in CLAIMS for id in cause.changes)


def test_the_depth_of_the_chain_is_one_finding():
    names = ["eq151", "eq160", "eq195", "lemma6.step1", "lemma18.step1"]
    names += [f"lemma17.step{n}" for n in (1, 2, 4)]
    assert {f"pg.{x}" for x in names} <= {id for id, flaw in FLAWS if flaw.cause is causes.DEPTH}


def test_exactly_the_unproved_statements_have_open_gaps():
    assert {id for id in CLAIMS if standing([id], CLAIMS).gaps} == {f"pg.{x}" for x in OPEN}
    assert all(f"pg.{x}.repaired" in CLAIMS for x in OPEN)


@pytest.mark.parametrize("name", ["remark5", "eq10", "eq129", "eq197", "eq220"])
def test_a_witness_on_the_hard_mdp_meets_assumption_28(name):
    claim = CLAIMS[f"pg.{name}"]
    witness = claim.erratum.witness
    assert unmet(witness["M"], witness["eta"]) == []
    assert judge(claim, witness, DIGITS).status == "false"


def test_the_printed_index_of_lemma_13_fails_off_the_run():
    """At state 3, a₂ is just behind a₁ before the step, and just ahead after it."""
    M = HardMDP(Fraction("0.99"), 3, 10**16, 10**13, 10**8, 10**14, Fraction(1, 2500))
    eta, x = Fraction(1, 10**5), Fraction("0.57110454357900951876")
    rows = {2: (-x, x), -2: (-20, 20), 3: (2, -1, Fraction(1, 10**30) - 1)}
    step = one_step(rows, eta, M=M, t=1)
    assert unmet(M, eta) == []
    assert judge(CLAIMS["pg.lemma13.i"], step, DIGITS).status == "false"
    assert judge(CLAIMS["pg.lemma13.i.repaired"], step, DIGITS).status == "unmet"


def test_the_repaired_theorem_2_is_not_empty_for_small_gamma():
    run = {**instance("0.97", 3, 10**120), "s": 3}
    assert judge(CLAIMS["pg.theorem2.repaired"], run, DIGITS).status == "true"


def test_theorem_1_is_tried_on_long_steps():
    assert any(case["eta"] >= 1 - case["gamma"] for case in CLAIMS["pg.theorem1"].given)


def test_the_round_instance_needs_padding():
    assert ROUND["M"].least_N == 1 + 1 + 3 + 1 + 10**6 + 6 * 10**5


def test_the_repaired_theorem_1_excludes_long_steps():
    repaired = CLAIMS["pg.theorem1.repaired"]
    case = repaired.given[0]
    assert "η" in judge(repaired, {**case, "eta": (1 - case["gamma"]) ** 2 / 5}, DIGITS).reason


def test_a_long_step_on_a_padded_mdp_is_a_short_one_without_the_padding():
    small = convert(UNEVEN, Real)
    runs = softmax_pg(small, Real(1)), softmax_pg(replace(small, N=7 * small.N), Real(7))
    short, long = (next(islice(run, 2, None)).theta for run in runs)
    assert all(abs(x - y) < Real(1) / 10**12 for x, y in zip(flat(short), flat(long), strict=True))
    assert any(abs(x) > Real(1) / 1000 for x in flat(short))


def test_theorem_1_for_long_steps_asks_for_more_states_only_if_the_step_is_long():
    claim, case = CLAIMS["pg.theorem1.long_steps"], CLAIMS["pg.theorem1.repaired"].given[0]
    assert judge(claim, case, DIGITS).status == "true"
    assert "|S|" in judge(claim, {**case, "eta": 2 * case["eta"]}, DIGITS).reason
