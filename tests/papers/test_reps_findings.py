"""Which REPS statements are refuted, how gravely, and the figures that the findings quote."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from verify import reals
from verify.arithmetic import R, Real, convert, exp, log
from verify.claims.evaluation import judge
from verify.claims.standing import OPEN_GAP, standing
from verify.papers import catalogue
from verify.papers.reps import causes
from verify.papers.reps.instances.huber import HINGE
from verify.report.findings import findings
from verify.report.referee import report
from verify.solvers.reps import advantage, flat
from verify.solvers.reps.sgd import SimpleSchedule

CLAIMS = {c.id: c for c in catalogue() if c.id.startswith("reps.")}
FLAWS = [(c.id, flaw) for c in CLAIMS.values() for flaw in (c.erratum, *c.lapses) if flaw]


def status(id, instance):
    return judge(CLAIMS[f"reps.{id}"], instance, 50).status


def witness(id):
    return CLAIMS[f"reps.{id}"].erratum.witness


def test_only_these_statements_are_refuted():
    refuted = {c.id[5:] for c in CLAIMS.values() if c.erratum and not c.step_of}
    assert refuted == {
        *("theorem4", "lemma3", "lemma10", "lemma17.b", "lemma19", "corollary4.a", "corollary4.b"),
        *("tsallis_maximiser", "tsallis_conjugate"),
    }


def test_every_flaw_has_a_severity_and_every_grave_one_a_cause():
    assert [id for id, flaw in FLAWS if not flaw.cause and flaw.severity != "slip"] == []
    grave = {f.cause for _, f in FLAWS if f.cause and f.cause.severity not in ("slip", "reading")}
    assert [cause.title for cause in grave if not (cause.downstream and cause.repair)] == []
    assert {id for _, f in FLAWS if f.cause for id in f.cause.changes} <= CLAIMS.keys()


@pytest.mark.parametrize(("lemma", "end"), [("lemma19", "step10"), ("lemma10", "step5")])
def test_the_stochastic_rates_fail_on_many_states_and_hold_with_the_factor(lemma, end):
    assert status(lemma, witness(lemma)) == "false"
    assert status(f"{lemma}.{end}.repaired", witness(lemma)) == "true"


def test_the_rate_of_algorithm_4_needs_the_changed_index():
    claim = CLAIMS["reps.algorithm4"]
    assert status("algorithm4", HINGE) == "true"
    assert judge(claim.foiled(claim.foil), HINGE, 50).status == "false"


@pytest.mark.parametrize("id", ["lemma24", "corollary6", "corollary7", "theorem5"])
def test_the_tsallis_rates_state_the_changed_index_and_are_open_without_it(id):
    assert "gradient at $x_{t+1}$" in CLAIMS[f"reps.{id}"].text
    assert standing([f"reps.{id}"], CLAIMS).word == OPEN_GAP


def test_the_witness_of_corollary_4_has_the_assumed_form_of_q():
    found = convert(dict(witness("corollary4.b")), Real)
    M, eta = found["M"], found["eta"]
    v = [(r - log(q) / eta) / (1 - M.gamma) for r, q in zip(flat(M.r), flat(M.q))]
    assert [float(exp(eta * A)) for A in flat(advantage(M, v))] == pytest.approx([0.001, 0.999])
    assert status("corollary4.b", witness("corollary4.b")) == "false"


def test_link_i_of_28_holds_where_it_is_used():
    def with_room(z, share):
        """z = tq/(u + A), and ``share`` is (1.4u + A)/(u + A)."""
        yield R("1.44") * z ** R(1, 2) + R("0.41") * share <= z / 2 + R(3, 2)

    ranges = {"z": reals(ge=6), "share": reals(ge=0, le=R("1.4"))}
    used = CLAIMS["reps.lemma14.step1"].repaired(over=ranges, conclusions=with_room)
    assert used.proof(used).proved


def test_the_first_batch_of_lemma_10_is_smaller_than_the_number_of_pairs():
    S = 10**4
    M = SimpleNamespace(S=S, shape=(1,) * S, q=((1 / S,),) * S)
    assert SimpleSchedule(M, 4.0 * S, 1.0, 0.1).samples(1, []) == 264


def test_the_running_mean_keeps_three_quarters_of_its_error():
    # One sample of ±1 gave 1. The next misses the pair, or gives 1 or −1.
    mean = Fraction(1, 2) * 1 + Fraction(1, 4) * Fraction(1 + 1, 2) + Fraction(1, 4) * 0
    [line] = judge(CLAIMS["reps.lemma15.step4"], witness("lemma15.step4"), 50).lines
    assert line.comparison.lhs.fraction() == mean == Fraction(3, 4)


def test_the_report_heads_our_wording_as_ours_and_asks_for_every_change():
    text = " ".join(report(CLAIMS, {}, "markdown").split())
    requests = text.partition("## Main theorems")[0]
    assert causes.STALE_GRADIENT.title in requests
    assert "Between the two norms lies a factor" in text
    assert "Corollary 6 and the gradient bound each bring a factor" in text
    headings = {e.claim.id: e.heading for x in findings(CLAIMS, {}) for e in x.entries}
    assert headings["reps.theorem4"] == headings["reps.lemma19.step1"] == "As we state it"
    assert "As printed" in headings.values()
