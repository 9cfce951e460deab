"""One step of softmax PG on the lumped hard MDP, beside the same MDP written out in numpy."""

import tracemalloc
from fractions import Fraction

import numpy as np
from scipy import sparse
from timing import best_time

from verify.arithmetic import convert
from verify.mdp import HardMDP
from verify.mdp.written_out import write_out
from verify.solvers.policy_gradient import gradient, softmax_policy

DEPTH, COPIES, REPEATS = 18, 100, 50


def hard(H, m):
    N = 2 * H - 1 + 9 * m + 2 * H * m
    return convert(HardMDP(Fraction(99, 100), H, N, m, m, 8 * m, Fraction(1, 2017)), float)


def parameters(M):
    draw = np.random.default_rng(0)
    return [tuple(draw.normal(size=n).tolist()) for n in M.shape]


def lumped(M):
    theta = parameters(M)
    return lambda: gradient(M, M.evaluate(softmax_policy(theta)))


def written_out(M):
    """The step with sparse matrices, and where each lumped entry lies in its answer."""
    written = write_out(M)
    mdp = written.mdp
    entries = [(k, t, p) for k, (s, a) in enumerate(mdp.pairs) for t, p in mdp.successors[s][a]]
    pair, successor, probability = zip(*entries)
    P = sparse.csr_array((probability, (pair, successor)), shape=(len(mdp.pairs), mdp.S))
    owner, r = np.array([s for s, _ in mdp.pairs]), np.concatenate(mdp.r)
    theta, mu = np.concatenate(written.spread(parameters(M), 0.0)), np.array(mdp.mu)

    def step():
        pi = np.exp(theta)
        pi /= np.bincount(owner, pi)[owner]
        choice = sparse.csr_array((pi, (owner, np.arange(len(pi)))))
        moves, reward = mdp.gamma * choice @ P, choice @ r
        V, visits, back = reward, mu, moves.T
        # Every path is absorbed within 2H + 1 moves, so this is exact, and quicker than an LU.
        for _ in range(2 * M.H + 1):
            V, visits = reward + moves @ V, mu + back @ visits
        return visits[owner] * pi * (r + mdp.gamma * P @ V - V[owner])

    rows = [(row, a) for row in (*range(M.H + 1), *range(-M.H, 0)) for a in range(M.shape[row])]
    index = {pair: k for k, pair in enumerate(mdp.pairs)}
    return step, [index[written.copies[row][0], a] for row, a in rows]


def measured(step):
    """The answer, the time of one call, and its peak memory in kB."""
    answers, seconds = best_time(lambda: [step() for _ in range(REPEATS)])
    tracemalloc.start()
    step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return answers[0], seconds / REPEATS, peak / 1000


def against_numpy(m):
    M = hard(DEPTH, m)
    ours, seconds, kB = measured(lumped(M))
    step, places = written_out(M)
    theirs, peer_seconds = best_time(step)
    agree = np.allclose(np.concatenate(ours), theirs[places], rtol=1e-9, atol=1e-14)
    return {
        "work": f"One PG step, H = {DEPTH}, {M.N:,} states, float64",
        "ours": seconds,
        "peer": "written out, in numpy and scipy.sparse",
        "peer_seconds": peer_seconds,
        "target": "faster, with the same gradient",
        "met": bool(agree) and seconds < peer_seconds,
        "note": f"{kB:.0f} kB",
    }


def scaled(work, M, target, factor):
    _, usual, usual_kB = measured(lumped(hard(DEPTH, COPIES)))
    _, seconds, kB = measured(lumped(M))
    return {
        "work": f"One PG step, {work}, float64",
        "ours": seconds,
        "peer": None,
        "peer_seconds": None,
        "target": target,
        "met": seconds <= 1.5 * factor * usual and kB <= 2 * factor * usual_kB,
        "note": f"{seconds / usual:.1f} times the usual time; {kB:.0f} kB",
    }


def run() -> list[dict]:
    return [
        against_numpy(COPIES),
        against_numpy(10 * COPIES),
        scaled(f"H = {DEPTH}, 10^100 states", hard(DEPTH, 10**100 // 45), "independent of size", 1),
        scaled(f"H = {10 * DEPTH}", hard(10 * DEPTH, COPIES), "linear in H", 10),
    ]
