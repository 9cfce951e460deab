"""Certified policy evaluation and optimal values, against uncertified solvers."""

from fractions import Fraction

import flint
import mpmath
import numpy as np
from quantecon.markov import DiscreteDP
from scipy import sparse
from timing import best_time

from verify import Real, make_mdp, read_mdp
from verify.mdp.model import uniform_policy
from verify.solvers.sparse import SparseMDP


def dense_mdp(S, A=3):
    rng = np.random.default_rng(0)
    weights = rng.integers(1, 1000, (S, A, S)).tolist()
    P = [[[Fraction(w, total) for w in row] for row in x for total in [sum(row)]] for x in weights]
    return make_mdp(P, rng.integers(0, 1000, (S, A)) / 1000, "0.99")


def evaluation():
    """We start from the MDP and the policy. The peers are handed I − γP_π in their type."""
    M = dense_mdp(50)
    pi = uniform_policy(M)
    matrix = [[Fraction(s == t) for t in range(M.S)] for s in range(M.S)]
    for s, a in M.pairs:
        for t, p in M.successors[s][a]:
            matrix[s][t] -= M.gamma * pi[s][a] * p
    rewards = [[sum(p * r for p, r in zip(pi[s], M.r[s]))] for s in range(M.S)]

    found, ours = best_time(lambda: SparseMDP(M).values(pi))
    with mpmath.workdps(50), flint.ctx.workdps(50):
        A, b = (
            mpmath.matrix([[mpmath.mpf(1) * x for x in row] for row in m])
            for m in (matrix, rewards)
        )
        theirs, lu = best_time(lambda: mpmath.lu_solve(A, b))
        A, b = (
            flint.arb_mat([[Real(x).ball for x in row] for row in m]) for m in (matrix, rewards)
        )
        balls, arb = best_time(lambda: A.solve(b))
        assert all(ball.overlaps(Real(v).ball) for ball, v in zip(balls.entries(), found.V))
    assert all(abs(Real(x) - v) < Fraction(1, 10**45) for x, v in zip(theirs, found.V))
    assert found.radius < Fraction(1, 10**50)

    work = "Evaluate a policy, 50 dense states, 50 digits, certified"
    row = {"work": work, "ours": ours, "note": ""}
    yield row | {
        "peer": "mpmath.lu_solve",
        "peer_seconds": lu,
        "target": "20 times faster",
        "met": lu >= 20 * ours,
    }
    yield row | {
        "peer": "bare Arb solve",
        "peer_seconds": arb,
        "target": "within 1.5 times",
        "met": ours <= 1.5 * arb,
    }


def taxi():
    M = read_mdp("gym:Taxi", gamma="0.99")
    entries = [(float(p), k, t) for k, (s, a) in enumerate(M.pairs) for t, p in M.successors[s][a]]
    chances, rows, columns = zip(*entries)
    P = sparse.csr_matrix((chances, (rows, columns)))
    problem = DiscreteDP([float(M.r[s][a]) for s, a in M.pairs], P, 0.99, *np.array(M.pairs).T)
    found, ours = best_time(lambda: SparseMDP(M).optimum())

    def solved(rounds):
        return problem.solve("policy_iteration", max_iter=rounds).v

    # Rounding keeps the peer switching between tied actions until its limit of rounds, so it is
    # timed for just as many as its values need.
    V = list(map(float, found.V))
    rounds = next(n for n in range(1, 251) if np.allclose(solved(n), V, rtol=1e-9))
    _, peer = best_time(lambda: solved(rounds))
    assert found.radius < Fraction(1, 10**50)
    yield {
        "work": "Optimal values, Taxi, 50 digits, certified",
        "ours": ours,
        "peer": "QuantEcon, float64",
        "peer_seconds": peer,
        "target": "within 20 times",
        "met": ours <= 20 * peer,
        "note": f"the peer is stopped after the {rounds} rounds that it needs",
    }


def run():
    return [*evaluation(), *taxi()]
