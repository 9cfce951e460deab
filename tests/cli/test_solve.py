import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify import Real, make_mdp, mdps, optimal, policies, read_mdp, solve
from verify.cli import main
from verify.mdp.examples import running_example
from verify.solvers import solution
from verify.solvers.sparse import SparseMDP

MACHINE = str(Path(__file__).parents[1] / "data" / "machine.json")
TINY = Fraction(1, 10**48)


def run(capsys, *words):
    assert main(["solve", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@given(mdps(states=(1, 5)), st.data())
def test_certified_values_enclose_the_exact_ones(M, data):
    pi, sparse = data.draw(policies(M)), SparseMDP(M)
    exact, best = M.evaluate(pi), optimal(M)
    for found, truth in (sparse.values(pi), exact.V), (sparse.optimum(), best.V):
        assert max(abs(x - y) for x, y in zip(found.V, truth)) <= found.radius < TINY
    assert all(abs(Real(x) - y) < TINY for x, y in zip(sparse.evaluate(pi).d, exact.d))


@pytest.mark.parametrize("gamma", ["0", "0.9", "0.999999999999", "0." + "9" * 30])
@pytest.mark.parametrize("scale", [0, -1, Fraction(1, 10**400), 10**400], ids=range(4))
def test_the_printed_radius_covers_the_printed_values(capsys, tmp_path, gamma, scale):
    document = json.loads(Path(MACHINE).read_text())
    document["r"] = [[str(r * scale) for r in row] for row in running_example().r]
    (file := tmp_path / "m.json").write_text(json.dumps(document))
    found = run(capsys, "optimal", str(file), "--gamma", gamma)
    truth = optimal(read_mdp(file, gamma=gamma)).V
    error = max(abs(Fraction(x) - y) for x, y in zip(found["values"], truth))
    assert error <= Fraction(found["radius"]) <= TINY * (max(map(abs, truth)) or 1)


def test_ties_unreachable_states_and_one_state():
    one = solve(make_mdp([[[1], [1]]], [[3, 3]], "1/2"))
    assert (one.values, one.policy, one.visitation) == ([6], ((1, 0),), ((1, 0),))
    apart = make_mdp([[[1, 0]], [[0, 1]]], [1, -1], "1/2", mu=[1, 0])
    for method in solution.METHODS:
        found = solve(apart, method)
        assert (abs(found.visitation[0][0] - 1) < 1e-48, found.visitation[1][0]) == (True, 0)


def test_taxi_agrees_with_quantecon():
    from quantecon.markov import DiscreteDP

    M = read_mdp("gym:Taxi", gamma="0.99")
    P = np.zeros((len(M.pairs), M.S))
    for k, (s, a) in enumerate(M.pairs):
        for t, p in M.successors[s][a]:
            P[k, t] = p
    r = [float(M.r[s][a]) for s, a in M.pairs]
    theirs = DiscreteDP(r, P, 0.99, *np.array(M.pairs).T).solve("policy_iteration").v
    found = solve(M)
    assert list(map(float, found.values)) == pytest.approx(theirs)
    assert found.radius < 1e-47


@pytest.mark.parametrize("mixing", [True, False])
def test_thousands_of_states(mixing):
    S, rng = 2500, np.random.default_rng(0)
    targets = rng.integers(S, size=(S, 2)) if mixing else [[(s + 1) % S] * 2 for s in range(S)]
    half = Fraction(1, 2)
    M = replace(
        make_mdp([[[1]]], [1], "0.999"),
        successors=tuple((tuple((int(t), half) for t in pair),) for pair in targets),
        r=tuple((Fraction(s % 7),) for s in range(S)),
    )
    found = SparseMDP(M).optimum()
    residual = max(abs(q - v) for (q,), v in zip(M.backup(found.V), found.V))
    assert residual / (1 - M.gamma) <= found.radius < TINY


@pytest.mark.parametrize("method", ["pg", "npg", "reps"])
@pytest.mark.parametrize("eta", ["1e-24", "1", "1e24"])
def test_iterates_have_all_their_digits_on_both_paths(monkeypatch, method, eta):
    M = replace(running_example(), gamma=1 - Fraction(1, 10**12))
    fine = solve(M, method, eta=eta, steps=3, digits=150)
    monkeypatch.setattr(solution, "_SMALL", 0)
    found = solve(M, method, eta=eta, steps=3)
    for x, y in zip([*found.values, found.objective], [*fine.values, fine.objective]):
        assert abs(Real(x) - Real(y)) <= TINY * abs(Real(y))
    assert mpmath.mp.dps == 15


def test_one_state_has_closed_forms():
    M, context = make_mdp([[[1], [1]]], [[1, 0]], "1/2"), mpmath.mp.clone()
    context.dps = 60
    # One step of softmax PG moves θ(a₀) − θ(a₁) by 2η π₀π₁ / (1 − γ) = η.
    logistic = 1 / (1 + context.exp(-3))
    assert abs(solve(M, "pg", eta=3, steps=1).policy[0][0] - logistic) < 1e-49
    assert abs(solve(M, "npg", eta="1/2", steps=3).policy[0][0] - logistic) < 1e-49
    found = solve(M, "reps", eta=3)
    assert abs(found.policy[0][0] - logistic) < 1e-49
    assert abs((1 + context.log((context.exp(3) + 1) / 2)) / 3 - found.objective) <= found.radius
    assert solve(M, "reps", eta=10, alpha=2).visitation == ((1, 0),)


@pytest.mark.parametrize(
    "words", ["optimal", "pg", "npg --eta 1e24", "reps --steps 30 --alpha 1.5"]
)
def test_the_command_gives_json_a_table_and_a_plot(capsys, tmp_path, words):
    method, *flags = words.split()
    found = run(capsys, method, MACHINE, *flags, "--plot", str(tmp_path / "gap.png"))
    assert found["states"] == ["0", "1", "2"]
    assert all(abs(sum(map(Fraction, row)) - 1) < TINY for row in found["policy"])
    assert (tmp_path / "gap.png").read_bytes().startswith(b"\x89PNG")
    assert main(["solve", method, MACHINE, *flags]) == 0
    assert found["objective"][:10] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("optimal --eta 1", "does not apply"),
        ("pg --alpha 2", "does not apply"),
        ("pg --eta 0", "positive"),
        ("reps --alpha 3", "α"),
        ("reps --plot x.png", "--steps"),
        ("pg --plot nowhere/x.png", "folder"),
        ("pg --gamma 1", "[0, 1)"),
    ],
)
def test_bad_flags(capsys, words, cause):
    assert main(["solve", *words.split(), MACHINE]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), cause in err) == ("", 1, True)
