"""The searches beside which ours is measured.

Two of them need a claim written out again in numpy, for a whole population at once. That is done
here for six of the planted errors. Those two trust floats, and certify nothing.
"""

from functools import partial
from types import SimpleNamespace

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings, target
from scipy.optimize import differential_evolution

from verify import Budget
from verify.claims.evaluation import judge
from verify.claims.slack import looseness
from verify.search.search import generator_of

SHAPES = [(S, A) for S in (1, 2, 3, 4) for A in (2, 3)]
EVALUATIONS = 200_000
MARGIN = 1e-4
"""A ratio of the sides must pass 1 by this much, since rounding fakes smaller violations."""


def size(S, A):
    return 1 + 2 * S + S * A * (S + 4)


def decoded(x, S, A):
    """Instances from points of the unit cube, with logarithmic scales for γ and probabilities."""
    parts = np.split(x, np.cumsum([1, S, S, *[S * A] * 4]), axis=1)
    gamma, mu, v = parts[:3]
    r, other, pi, new = (part.reshape(-1, S, A) for part in parts[3:7])

    def simplex(u):
        weights = np.where(u < 0.1, 1e-15, 10 ** (-8 * (1 - u) ** 2))
        return weights / weights.sum(-1, keepdims=True)

    gamma = 1 - 0.999 * 10 ** (-5 * gamma**2)
    P = simplex(parts[7].reshape(-1, S, A, S))
    drawn = {"mu": simplex(mu), "pi": simplex(pi), "new": simplex(new), "v": 10 * v - 5}
    return SimpleNamespace(gamma=gamma, P=P, r=r, other=other, **drawn)


def matrix(M, pi):
    return np.eye(M.P.shape[1]) - M.gamma[:, :, None] * np.einsum("nsa,nsat->nst", pi, M.P)


def value(M, pi, r):
    return np.linalg.solve(matrix(M, pi), (pi * r).sum(2)[..., None])[..., 0]


def visits(M, pi):
    return (1 - M.gamma) * np.linalg.solve(matrix(M, pi).mT, M.mu[..., None])[..., 0]


def backup(M, v, r):
    return r + M.gamma[:, :, None] * np.einsum("nsat,nt->nsa", M.P, v)


def greedy(Q):
    return np.eye(Q.shape[2])[Q.argmax(2)]


def best(M, r):
    V = value(M, greedy(r), r)
    for _ in range(4):
        V = value(M, greedy(backup(M, V, r)), r)
    return V


def top(x):
    return abs(x).reshape(len(x), -1).max(1, keepdims=True)


def mean(weights, x):
    return (weights * x).sum(1, keepdims=True)


def greedy_loss(M):
    V = best(M, M.r)
    loss = top(V - value(M, greedy(backup(M, M.v, M.r)), M.r))
    return loss, 1.9 * M.gamma * top(M.v - V) / (1 - M.gamma)


def policy_iteration(M):
    V, old = best(M, M.r), value(M, M.pi, M.r)
    return top(V - value(M, greedy(backup(M, old, M.r)), M.r)), 0.95 * M.gamma * top(V - old)


def wrong_rewards(M):
    V = value(M, greedy(backup(M, best(M, M.other), M.other)), M.r)
    return mean(M.mu, best(M, M.r) - V), 1.9 * top(M.r - M.other) / (1 - M.gamma)


def visitation_shift(M):
    d = visits(M, M.pi)
    bound = 1.9 * M.gamma * mean(d, abs(M.pi - M.new).sum(2) / 2) / (1 - M.gamma)
    return mean(1, abs(d - visits(M, M.new))), bound


def imitation(M):
    error = mean(visits(M, M.pi), abs(M.pi - M.new).sum(2) / 2)
    return mean(M.mu, value(M, M.pi, M.r) - value(M, M.new, M.r)), 300 * error / (1 - M.gamma)


def conservative_step(M):
    V, alpha = value(M, M.pi, M.r), 10 ** (-5 * M.other[:, :1, 0])
    gains = (M.new * backup(M, V, M.r)).sum(2) - V
    mixed = M.pi + alpha[..., None] * (M.new - M.pi)
    promised = alpha * mean(visits(M, M.pi), gains) / (1 - M.gamma)
    short = promised - mean(M.mu, value(M, mixed, M.r) - V)
    return short, 10 * alpha**2 * M.gamma * top(gains) / (1 - M.gamma)


VECTORISED = {
    f.__name__: f
    for f in (
        greedy_loss,
        policy_iteration,
        wrong_rewards,
        visitation_shift,
        imitation,
        conservative_step,
    )
}


def ratios(id, shape, x):
    M = decoded(x, *shape)
    lhs, rhs = VECTORISED[id](M)
    return (lhs / (rhs + 1e-13 / (1 - M.gamma) ** 2))[:, 0]


def numpy_climb(claim, seed, goal=1 + MARGIN):
    """Each round picks parents by rank, and changes two coordinates of each."""
    random, width = np.random.default_rng(seed), 1024
    for shape in SHAPES:
        x = random.random((width, size(*shape)))
        for _ in range(EVALUATIONS // len(SHAPES) // width):
            if (score := ratios(claim.id, shape, x)).max() > goal:
                return True
            x = x[np.argsort(-score)[(width * random.random(width) ** 4).astype(int)]]
            for _ in range(2):
                at = np.arange(width), random.integers(x.shape[1], size=width)
                x[at] = (
                    x[at] + random.normal(size=width) * 10 ** random.uniform(-2, 0.3, width)
                ).clip(0, 1)
    return False


def evolution(claim, seed):
    """scipy's differential evolution, vectorised, with the same number of evaluations."""
    for shape in SHAPES:
        n, score = size(*shape), partial(ratios, claim.id, shape)
        found = differential_evolution(
            lambda x, score=score: -score(x.T),
            [(0, 1)] * n,
            popsize=-(-128 // n),
            maxiter=EVALUATIONS // len(SHAPES) // 128,
            callback=lambda intermediate_result: intermediate_result.fun < -1 - MARGIN,
            seed=seed,
            tol=0,
            polish=False,
            vectorized=True,
            updating="deferred",
        )
        if found.fun < -1 - MARGIN:
            return True
    return False


class Found(Exception):
    pass


def targeted(claim, number):
    """Hypothesis's own engine with ``target()``, on our generators and exact numbers."""

    @seed(number)
    @settings(
        max_examples=1000,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
    )
    @given(generator_of(claim.given, Budget()))
    def test(instance):
        outcome = judge(claim, instance, 50, scout=True)
        if outcome.status == "false":
            raise Found
        orders = [looseness(line.comparison) for line in outcome.lines]
        target(-min((distance for kind, distance in orders if not kind and distance), default=1e3))

    try:
        test()
    except Found:
        return True
    return False
