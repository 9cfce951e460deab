"""Fixed instances: those on which a bound is tight, and those that refute one."""

from verify import flat, uniform_policy
from verify.arithmetic import Vector
from verify.papers.reps.theory import *
from verify.solvers.reps import advantage

from .perturbations import NEAR_HALF

BANDIT_POLICY = {
    "M": dense("1/2", [[[1], [1]]], [[1, 0]]),
    "eta": Fraction(1),
    "v": (Fraction(0),),
    "pi": ((Fraction(73, 100), Fraction(27, 100)),),
}


def swap(gamma: str, step: str) -> Instance:
    """Two unrewarded states that lead to each other. J_D bends most here, along (1, −1)."""
    M = dense(gamma, [[[0, 1]], [[1, 0]]], [[0], [0]])
    x = Fraction(step)
    return {"M": M, "eta": Fraction(1), "u": (x, -x), "w": (Fraction(0), Fraction(0))}


def lure(height: int) -> Instance:
    """The tightest instance known. State 0 is rarely visited, and ṽ = (height, −height).

    In state 1, an unrewarded action reaches state 0 just often enough to look the better one. The
    policy loses a whole reward at every step, while the gradient is about 1/height.
    """
    leak, rare = Fraction(1001, 1000 * height), Fraction(1, 10**9)
    P = [[[0, 1], [0, 1]], [[0, 1], [leak, 1 - leak]]]
    M = dense("1/2", P, [[1, 1], [1, 0]], mu=[rare, 1 - rare])
    return {"M": M, "eta": Fraction(10**6), "v": (Fraction(height), Fraction(-height))}


def apart(r: tuple[int, ...], eta: int, v: tuple[int, int] = (0, 0)) -> dict[str, Any]:
    """Two absorbing states with the same rewards ``r``, so that ρ = 1/2."""
    M = dense("1/2", [[[1, 0]] * len(r), [[0, 1]] * len(r)], [r, r])
    return {"M": M, "eta": Fraction(eta), "v": tuple(map(Fraction, v))}


WELL_PAID = {"M": dense("9/10", [[[1, 0], [0, 1]]] * 2, [[1, 0], [1, 1]]), "eta": Fraction(10**6)}
"""Every state can earn 1 at each step, and η is large, so v* is nearly 1/(1 − γ)."""
RARE_STATE = dense("1/2", [[[1, 0]], [[0, 1]]], [[1], [1]], mu=["0.999999999999", "1e-12"])


LURE = {
    **lure(10**4),
    "eta": Fraction(10**15),
    "alpha": Fraction(2),
    "otherwise": uniform_policy(lure(10**4)["M"]),
}
PAID = {**WELL_PAID, "alpha": Fraction(2)}
"""The reward term of (43) is tight for large η."""
NEGLECTED = {
    "M": dense(
        "1/2", [[[1, 0]], [[1, 0]]], [[0], [0]], q=[["1e-6"], ["0.999999"]], mu=[".9999", ".0001"]
    ),
    "eta": Fraction(1, 100),
    "alpha": Fraction(2),
}
"""The other term is tight where q neglects the pair that is always visited."""

COIN = dense("1/2", [[["1/2", "1/2"]] * 2] * 2, [[1, 0]] * 2)
"""Two states that no action influences. In each, one action pays 1 and the other 0."""


def estimated(
    M: MDP, eta: Fraction | int, v: Vector, epsilon: Number, dA: Vector, dq: Vector
) -> Instance:
    """Estimates whose errors are the shares dA and dq of what Corollary 4 allows."""
    A_hat = tuple(x + epsilon * d for x, d in zip(flat(advantage(M, v)), dA))
    q_hat = tuple(x * (1 + epsilon * d) for x, d in zip(flat(M.q), dq))
    return {
        "M": M,
        "eta": Fraction(eta),
        "v": v,
        "epsilon": epsilon,
        "A_hat": A_hat,
        "q_hat": q_hat,
    }


def absorbing(q: Fraction, reward: int) -> MDP:
    """Two absorbing states, of which the first has probability q and the given reward.

    With one action to a state, q has the form exp(ηA^v′) that Section H assumes of it.
    """
    return dense("1/2", [[[1, 0]], [[0, 1]]], [[reward], [0]], q=[[q], [1 - q]])


ZERO = (Fraction(0),) * 2
SLOW_SWAP = dense("999/1000", [[[0, 1]], [[1, 0]]], [[0], [0]])

RARE_ACTION = {
    "M": dense("1/2", [[[1], [1]]], [[0, 1]], q=[["0.999999999999", "1e-12"]]),
    "pi": ((Fraction(0), Fraction(1)),),
}
"""One state, and a policy that takes only the action that q all but ignores."""


def cliff() -> MDP:
    """Two absorbing states, of which one pays, and γ near 0.

    For large η the dual is nearly a hinge, the kind of function on which acceleration is slowest.
    """
    return dense("1/1000", [[[1, 0]], [[0, 1]]], [[1], [0]])


CLIFF = {"M": cliff(), "eta": Fraction(10**4), "alpha": Fraction(2)}


def temptation() -> MDP:
    """State 1 pays 9/10 to stay, or 1 to fall into state 0, which pays nothing and is not left."""
    P = [[[1, 0], [1, 0]], [[0, 1], [1, 0]]]
    return dense("1/2", P, [[0, 0], ["9/10", 1]], mu=["1/5", "4/5"])


def two_pairs(first: int) -> Instance:
    half, u = (Fraction(1, 2),) * 2, (Fraction(first), Fraction(0))
    return {"eta": Fraction(1), "alpha": Fraction(2), "q": half, "u": u, "lam": half}


SWAPS = tuple({**swap("0.9999", "1/1000"), "alpha": Fraction(a)} for a in ("2", "1.1"))

POOR_ACTION = apart((1, 0), 10)
SWAP = swap("0.9999", "1/10")
STARVED = {
    "M": dense("1/1000", [[[1, 0]] * 2, [[0, 1]] * 2], [[1, 1], [1, 0]]),
    "eta": Fraction(10**4),
    "alpha": Fraction(2),
    "v": (Fraction(-2, 9990), Fraction(2, 9990)),
}
"""The tightest instance known: v only just gives state 1 no mass, so its policy there is q."""


HALVES = (Fraction(1, 2),) * 2


def cycle(S: int) -> MDP:
    P = [[[int(t == (s + 1) % S) for t in range(S)]] for s in range(S)]
    return dense("1/2", P, [[0]] * S)


UNEVEN = apart((1,), 1, (0, 20))

BANDIT = dense("1/2", [[[1], [1]]], [[1, 0]])


SURE = 1 - Fraction(1, 10**9)
APART = {
    "M": dense("1/2", [[[1, 0]], [[0, 1]]], [[1], [1]]),
    "eta": Fraction(10**4),
    "alpha": Fraction(2),
    "lam": (Fraction(3, 4), Fraction(1, 4)),
}
"""Two absorbing states that pay 1, and a λ that weighs them wrongly."""
POOR_POLICY = {**RARE_ACTION, "pi": ((Fraction(1), Fraction(0)),), "eta": Fraction(10**18)}
"""The policy follows q, while the best one takes the action that q all but ignores."""


TEMPTED = {"M": temptation(), "eta": Fraction(60), "xi": Fraction(1, 5)}
TEMPTED_REWARD = {"M": temptation(), "epsilon": Fraction(1, 5)}
TSALLIS_TEMPTED = {
    "M": temptation(),
    "eta": Fraction(300),
    "alpha": Fraction(2),
    "xi": Fraction(3, 10),
}
TSALLIS_TEMPTED_REWARD = {"M": temptation(), "alpha": Fraction(2), "epsilon": Fraction(3, 20)}
STEEP = {**CLIFF, "epsilon": Fraction(1, 4)}


SMALL_ETA = estimated(
    SLOW_SWAP,
    Fraction(1, 1000),
    (Fraction(0), Fraction(500)),
    Fraction(1, 10),
    (0, 0),
    (-1, 1),
)
TIGHT_RELATIVE_ERROR = estimated(
    absorbing(Fraction(1, 10**6), 0), 1, ZERO, NEAR_HALF, (1, -1), (-1, -1)
)
LARGE_WEIGHT = estimated(
    absorbing(Fraction(1, 1000), 1), 7, ZERO, Fraction(1, 100), (1, -1), (0, 0)
)
TIGHT_ABSOLUTE_ERROR = estimated(
    absorbing(Fraction(1, 2), 1), 1, ZERO, NEAR_HALF, (1, -1), (-1, -1)
)


TO_A_VERTEX = {
    "eta": Fraction(1),
    "alpha": Fraction(2),
    "q": HALVES,
    "lam": HALVES,
    "w": (Fraction(1), Fraction(0)),
}


NEAR_HALVES = {
    "n": 2,
    "eta": Fraction(1),
    "x": (Fraction(51, 100), Fraction(49, 100)),
    "y": HALVES,
    "q": HALVES,
}
