"""``sharpen`` against constants and exponents that are known."""

import json
from fractions import Fraction as F

import pytest
from hypothesis import strategies as st

from verify import Budget, Claim, InputError, R, drawn, rationals, reals, sharpen, step

UNIT = drawn(x=rationals(0, 1))
SHORT = Budget(examples=15)

SIMULATION = """
from verify import claim, drawn, maximum, mdps, nearby, total_variation

@claim("my.simulation", statement="s",
       given=drawn(M=mdps(states=(2, 2), actions=(1, 1), rewards=(0, 1)), N=nearby))
def simulation(M, N, c=1):
    error = maximum(total_variation(M.P[s][a], N.P[s][a]) for s, a in M.pairs)
    yield [abs(a - b) <= c * error for a, b in zip(*(X.evaluate([[1]] * 2).V for X in (M, N)))]
"""


def stated(body, given=UNIT, **fields):
    return Claim(id="demo", statement="demo", given=given, conclusions=body, **fields)


@pytest.mark.parametrize(
    ("body", "sharp", "looser"),
    [
        (lambda x, c=1: x * x * (1 - x) <= c, F(4, 27), "larger"),
        (lambda x, c=F(1, 100): x * x * (1 - x) <= c, F(4, 27), "larger"),
        (lambda x, c=2: x * x * (1 - x) <= 1 / R(c), F(27, 4), "smaller"),
        (lambda x, c=0: x * x * (1 - x) - 1 <= c, F(-23, 27), "larger"),
        (lambda x, c=-1: -x * x * (1 - x) >= c, F(-4, 27), "smaller"),
    ],
)
def test_the_sharp_constant_is_found_from_the_false_side(body, sharp, looser):
    found = sharpen(stated(body), "c", budget=SHORT)
    assert found.looser == looser
    assert 0 < (sharp - found.refuted_at) * (1 if looser == "larger" else -1) < abs(sharp) / 500
    assert not body(R(found.witness.instance["x"]), R(found.refuted_at))


def test_a_constant_of_a_hypothesis():
    claim = stated(lambda x: x * x <= R(1, 4), hypotheses={"small": lambda x, c=F(1, 3): x <= c})
    assert F(1, 2) < sharpen(claim, "c", budget=SHORT).refuted_at < F("0.502")


def test_a_constant_that_counts_stays_whole():
    claim = stated(lambda x, n=9: x <= sum(R(1, 4) for _ in range(n)))
    assert sharpen(claim, "n", budget=SHORT).refuted_at == 3


def test_a_list_and_a_step():
    listed = stated(lambda x, c=1: x <= c, [{"x": F(1, 3)}, {"x": F(1, 5)}])
    assert sharpen(listed, "c").refuted_at == F("0.33333")
    scalar = step("demo", over={"x": reals(ge=0)})(lambda x, c=1: x / (9 + x * x) <= c)
    assert F("0.1664") < sharpen(scalar, "c", budget=SHORT).refuted_at < F(1, 6)


def test_the_exponent_against_a_count():
    given = drawn(T=st.integers(1, 8), x=rationals(0, 1))
    found = sharpen(stated(lambda T, x, c=1: T**3 * x <= c, given), "c", "T", SHORT)
    assert [row.value for row in found.table] == list(range(1, 9))
    assert (found.exponent, found.refutes_claim) == (3, True)


def test_a_constant_that_does_not_matter_is_not_refuted():
    assert sharpen(stated(lambda x, c=1: x <= 2 + 0 * c), "c", budget=SHORT).refuted_at is None


@pytest.mark.parametrize(
    ("body", "words", "cause"),
    [
        (lambda x, c=1: x <= c, ["k"], "it has c"),
        (lambda x, c=1: x <= c, ["c", "T"], "they have x"),
        (lambda x, c=1: x == c * x, ["c"], "both"),
        (lambda x, c=1: x / 0 <= c, ["c"], "ZeroDivisionError"),
    ],
)
def test_what_cannot_be_sharpened_says_why(body, words, cause):
    with pytest.raises(InputError, match=cause):
        sharpen(stated(body), *words, budget=SHORT)


def test_the_simulation_lemma_has_the_horizon_squared(project):
    (project.path / "mine.py").write_text(SIMULATION)
    words = "mine.py my.simulation c --against 1-gamma --examples 8 --plot c.png --json"
    found = json.loads(project.run("verify", "sharpen", *words.split()).stdout)
    assert found["exponent"] == pytest.approx(2, abs=0.05)
    assert all(row["refuted_at"] < row["value"] ** -2 for row in found["table"])
    assert (project.path / "c.png").read_bytes().startswith(b"\x89PNG")
