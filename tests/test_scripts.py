"""Stand-alone scripts for counterexamples that the search finds in a user's claims."""

from dataclasses import dataclass, replace
from fractions import Fraction as F
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import strategies as st

import verify as v
from verify.logic import any_of, assume, between, exists, forall, integer, sequence
from verify.papers.sources import load
from verify.report.findings import findings
from verify.report.scripts import scripts
from verify.report.scripts.writing import run_alone, script

GALLERY = load([str(Path(__file__).parent.parent / "book" / "gallery.py")])
x, n, t = sequence("x"), integer("n"), integer("t")
RISING = {"n": 2, "x": (F(0), F(1), F(3))}


def written(claim):
    result = v.check(claim, v.Budget(examples=30))
    assert result.verdict == "refuted", result.reason
    (found,) = findings({claim.id: claim}, {claim.id: result})
    made = scripts([found])[found.anchor]
    assert made.name, made.reason
    return found.entries[0], result


def false(body, given):
    return v.claim("mine.false", statement="It is false.", given=given)(body)


def dot(a, b):
    return 2 * sum(p * q for p, q in zip(a, b))


def test_a_users_helper_may_share_its_name_with_one_of_the_script():
    def body(M, eta):
        V = next(islice(v.natural_pg(M, eta), 1, None)).evaluation.V
        yield dot(M.mu, V) <= v.maximum(v.optimal(M).V)

    written(false(body, v.drawn(M=v.mdps(rewards=(0, 1)), eta=v.rationals(1, 2))))


@dataclass(frozen=True)
class Arm:
    mean: F

    def variance(self):
        return self.mean * (1 - self.mean)


@pytest.mark.parametrize(
    "given", [v.drawn(arm=st.builds(Arm, v.rationals(0, 1))), [{"arm": Arm(F(1, 2))}]]
)
def test_an_object_keeps_its_methods(given):
    written(false(lambda arm: arm.variance() <= v.R(1, 5), given))


@pytest.mark.parametrize(
    "body",
    [
        lambda M, pi: v.soft_evaluate(M, pi, v.R(1, 3)).A[0][1] >= 9,
        lambda M, pi: v.soft_backup(M, M.mu, v.R(1, 3))[0] >= 9,
        lambda M, pi: v.finite_horizon(M, 3, pi).d[2][0] + v.finite_horizon(M, 3).A[0][0][0] >= 9,
        lambda M, pi: M.evaluate(v.uniform_policy(M)).V[0] + v.binomial_tail(7, M.gamma, 3) >= 9,
    ],
)
def test_a_stand_in_agrees_with_the_toolkit(body):
    M = v.make_mdp([[[1, 0], ["1/3", "2/3"]], [[0, 1]]], [[0, "1/5"], [1]], "1/2")
    entry, result = written(false(body, [{"M": M, "pi": ((F(1, 4), F(3, 4)), (F(1),))}]))
    left = run_alone(script(entry, {"M": M, "pi": ((F(1, 4), F(3, 4)), (F(1),))})).stdout
    value = left.partition("\n")[0].rpartition(" = ")[2]
    assert F(value) == pytest.approx(F(result.witness.sides[0]["value"]), rel=1e-5)


@pytest.mark.parametrize(
    "conclusion",
    [
        forall(t, between(0, t, n), x(t) <= 2),
        forall(n, n >= 0, x(n) <= 2),
        forall(t, between(1, t, n), any_of(x(t) <= 2, x(t) >= 4)),
        exists(t, between(1, t, n), x(t) == 2),
    ],
)
def test_a_quantified_formula(conclusion):
    @v.theorem("mine.bounded", given=[RISING])
    def bounded():
        yield assume(forall(t, between(0, t, n - 1), x(t) <= x(t + 1)))
        yield conclusion

    entry, _ = written(bounded)
    assert run_alone(script(entry, {"n": 2, "x": (F(0), F(1), F(2))})).returncode == 1
    falling = run_alone(script(entry, {"n": 2, "x": (F(5), F(1), F(3))}))
    assert "does not meet the hypothesis" in falling.stderr


def test_the_foil_of_the_simulation_lemma():
    claim = GALLERY["gallery.simulation"]
    written(replace(claim, foil=None, constants={"c": v.R(1, 2)}))
