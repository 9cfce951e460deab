"""``verify crossings``, as a user runs it."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest

from verify.cli import main
from verify.papers.pg.regime import completed, instance, unmet
from verify.solvers.crossings import times as solver
from verify.solvers.crossings.events import CONVERGED

SMALL = "--gamma 0.97 --states 300 --depth 4 --eta 0.1"


@pytest.fixture
def command(capsys):
    def run(words):
        status = main(["crossings", *words.split()])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def document(command):
    def run(words):
        status, out, _ = command(f"{words} --json")
        assert status == 0
        return json.loads(out)

    return run


def test_a_small_run_is_iterated_and_the_flow_agrees(document):
    steps, flow = document(SMALL), document(f"{SMALL} --method flow")
    assert (steps["method"], steps["relative_error"], flow["method"]) == ("steps", 0, "flow")
    assert not steps["meets_28"]
    assert list(steps["crossings"]) == list(steps["adjoint"]) == ["1", "2", "3", "4"]
    for key in "crossings", "adjoint":
        for s, t in steps[key].items():
            assert abs(int(flow[key][s]) - int(t)) <= 1


def test_a_vast_run_takes_the_flow_and_shows_the_power_three_halves(document):
    found = document("--gamma 0.99 --states 1e300 --depth 5")
    assert (found["method"], found["meets_28"]) == ("flow", True)
    assert found["parameters"]["states"] == str(10**300)
    assert 0 < found["relative_error"] < 1e-6
    t3, t5 = (Decimal(found["crossings"][s]).log10() for s in "35")
    assert 1.48 < t5 / t3 < 1.5


def test_the_table_says_what_is_outside_28_and_what_is_never_reached(command, tmp_path):
    status, out, _ = command(f"--gamma 0.5 --states 1000 --plot {tmp_path}/times.svg")
    assert status == 0
    assert "Outside assumption (28), which needs 0.96 < γ < 1" in out
    assert out.count("never") == 7
    assert "<svg" in (tmp_path / "times.svg").read_text()


def test_large_steps_are_iterated(document):
    assert document("--gamma 0.99 --states 100 --depth 3 --eta 1000")["method"] == "steps"


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--gamma 1 --states 100", "between 0 and 1"),
        ("--gamma 0 --states 100", "between 0 and 1"),
        ("--gamma 0.99 --states 12", "need 13 states"),
        ("--gamma 0.99 --states 1e6 --boosters 1e6", "raise --states"),
        ("--gamma 0.99 --states 1e6 --depth 61", "from 3 to 60"),
        ("--gamma 0.99 --states 1e6 --cp 101", "p = c_p"),
        ("--gamma 0.99 --states 1e6 --eta 0", "η above 0"),
        ("--gamma 0.99 --states 1e100 --method steps", "--method flow"),
        ("--gamma 0.99 --states 1e100 --eta 1000", "lower η"),
        ("--gamma 0.99 --states 100 --eta 20 --method flow", "--method steps"),
        ("--gamma 0.99 --states 1e6 --plot no/such/folder.png", "written"),
    ],
)
def test_bad_input_gets_one_line_that_says_what_to_change(command, words, advice):
    status, out, err = command(words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert advice in err


def test_a_run_that_neither_method_can_end_is_given_up(command, monkeypatch):
    monkeypatch.setattr(solver, "QUICK", 3000)
    monkeypatch.setattr(solver, "PATIENT", 3000)
    status, _, err = command("--gamma 0.99 --states 100 --depth 3 --eta 1e6")
    assert status == 2
    assert "1,000 steps did not end the run" in err


@pytest.mark.parametrize(
    ("gamma", "N", "given"),
    [
        ("0.96000001", 1_994_401, {}),
        ("0.99", 10**100, {}),
        ("0.9999", 10**12, {}),
        ("0.99", 10**20, {"m": 10**9}),
        ("0.99", 10**20, {"buffers": (3, 10**12)}),
        ("0.99", 10**20, {"buffers": (10**6, 10**12)}),
    ],
)
def test_what_is_not_given_is_chosen_to_meet_28(gamma, N, given):
    assert not unmet(*completed(Fraction(gamma), N, **given))


def test_natural_pg_does_not_feel_the_number_of_states():
    runs = (instance("0.97", 5, N) for N in (10**8, 10**200))
    few, many = (solver.iterate(**x, events=[CONVERGED], limit=10**4, natural=True) for x in runs)
    assert few[CONVERGED] == many[CONVERGED] < 10**4
