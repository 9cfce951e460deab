"""The certified REPS optimum, beside mpmath's root finder and cvxpy, on one dense MDP."""

import math
import random
from fractions import Fraction

import mpmath
import numpy as np
from timing import best_time

from verify.arithmetic import convert, floating
from verify.mdp.model import dense
from verify.solvers.reps import KL, flat, optimum

STATES, ACTIONS, DIGITS, ETA, SPEEDUP = 10, 4, 50, 5, 10


def random_mdp():
    draw = random.Random(0)

    def row():
        weights = [draw.randint(1, 100) for _ in range(STATES)]
        return [Fraction(w, sum(weights)) for w in weights]

    P = [[row() for _ in range(ACTIONS)] for _ in range(STATES)]
    r = [[Fraction(draw.randint(0, 100), 100) for _ in range(ACTIONS)] for _ in range(STATES)]
    return dense("0.9", P, r)


def constraint_matrix(M):
    return [
        [int(t == s) - M.gamma * dict(M.successors[s][a]).get(t, 0) for s, a in M.pairs]
        for t in range(M.S)
    ]


def by_findroot(M):
    """J_D at a root of its gradient. A shift of v changes nothing, so the last entry is 0."""
    with mpmath.workdps(DIGITS):
        exact = (constraint_matrix(M), flat(M.r), flat(M.q), [(1 - M.gamma) * m for m in M.mu])
        E, r, q, b = convert(exact, lambda x: mpmath.mpf(x.numerator) / x.denominator)
        columns = list(zip(*E[:-1]))

        def weights(v):
            return [y * mpmath.exp(ETA * (x - mpmath.fdot(e, v))) for x, y, e in zip(r, q, columns)]

        def gradient(*v):
            w = weights(v)
            Z = mpmath.fsum(w)
            return [source - mpmath.fdot(row, w) / Z for source, row in zip(b, E[:-1])]

        v = list(mpmath.findroot(gradient, [0] * (M.S - 1)))
        return mpmath.fdot(b[:-1], v) + (1 + mpmath.log(mpmath.fsum(weights(v)))) / ETA


def by_cvxpy(M):
    import cvxpy

    E, r, q, mu = (np.array(x, float) for x in (constraint_matrix(M), flat(M.r), flat(M.q), M.mu))
    lam = cvxpy.Variable(len(r))
    objective = r @ lam - cvxpy.sum(cvxpy.rel_entr(lam, q) - lam) / ETA
    return cvxpy.Problem(cvxpy.Maximize(objective), [E @ lam == float(1 - M.gamma) * mu]).solve()


def run() -> list[dict]:
    M = random_mdp()
    found, ours = best_time(lambda: optimum(M, KL(ETA), DIGITS))
    root, root_seconds = best_time(lambda: by_findroot(M))
    conic, conic_seconds = best_time(lambda: by_cvxpy(M))

    def agreement(value):
        error = abs(floating(2 * DIGITS)(value) - found.objective)
        return min(DIGITS, int(-math.log10(error))) if error else DIGITS

    work = f"REPS optimum, {STATES} states × {ACTIONS} actions, {DIGITS} digits, certified"
    return [
        {
            "work": work,
            "ours": ours,
            "peer": "mpmath.findroot, uncertified",
            "peer_seconds": root_seconds,
            "target": f"{SPEEDUP} times faster",
            "met": SPEEDUP * ours <= root_seconds and agreement(root) >= DIGITS - 2,
            "note": f"agrees to {agreement(root)} digits",
        },
        {
            "work": work,
            "ours": ours,
            "peer": "cvxpy, float64",
            "peer_seconds": conic_seconds,
            "target": "the answers agree",
            "met": agreement(conic) >= 5,
            "note": f"cvxpy is right to {agreement(conic)} digits",
        },
    ]
