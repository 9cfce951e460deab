"""Fixed instances: those on which a bound is tight, and those that refute one."""

from verify import uniform_policy
from verify.papers.reps.theory import *

from .perturbations import NEAR_HALF


def exact(**symbols: Any) -> dict[str, Any]:
    """An instance, whose numbers may be written as integers or as text."""

    def read(x: Any) -> Any:
        return tuple(map(read, x)) if isinstance(x, tuple) else Fraction(x)

    return {name: x if name == "M" else read(x) for name, x in symbols.items()}


def swap(gamma: str, step: str) -> Instance:
    """Two unrewarded states that lead to each other. J_D bends most here, along (1, −1)."""
    M = dense(gamma, [[[0, 1]], [[1, 0]]], [[0], [0]])
    return exact(M=M, eta=1, u=(step, f"-{step}"), w=(0, 0))


def lure(height: int) -> Instance:
    """The tightest instance known. State 0 is rarely visited, and ṽ = (height, −height).

    In state 1, an unrewarded action reaches state 0 just often enough to look the better one. The
    policy loses a whole reward at every step, while the gradient is about 1/height.
    """
    leak, rare = Fraction(1001, 1000 * height), Fraction(1, 10**9)
    P = [[[0, 1], [0, 1]], [[0, 1], [leak, 1 - leak]]]
    M = dense("1/2", P, [[1, 1], [1, 0]], mu=[rare, 1 - rare])
    return exact(M=M, eta=10**6, v=(height, -height))


def apart(r: tuple[int, ...], eta: int, v: tuple[int, int] = (0, 0)) -> Instance:
    """Two absorbing states with the same rewards ``r``, so that ρ = 1/2."""
    return exact(M=dense("1/2", [[[1, 0]] * len(r), [[0, 1]] * len(r)], [r, r]), eta=eta, v=v)


def cycle(S: int) -> MDP:
    return dense("1/2", [[[int(t == (s + 1) % S) for t in range(S)]] for s in range(S)], [[0]] * S)


HALVES, ZERO, SURE = (Fraction(1, 2),) * 2, (Fraction(0),) * 2, 1 - Fraction(1, 10**9)
BANDIT = dense("1/2", [[[1], [1]]], [[1, 0]])
BANDIT_POLICY = exact(M=BANDIT, eta=1, v=(0,), pi=(("0.73", "0.27"),))
COIN = dense("1/2", [[["1/2", "1/2"]] * 2] * 2, [[1, 0]] * 2)
"""Two states that no action influences. In each, one action pays 1 and the other 0."""

SWAPS = tuple({**swap("0.9999", "1/1000"), "alpha": Fraction(a)} for a in ("2", "1.1"))
LURE = {**lure(10**4), **exact(eta=10**15, alpha=2), "otherwise": uniform_policy(lure(10**4)["M"])}
POOR_ACTION, UNEVEN = apart((1, 0), 10), apart((1,), 1, (0, 20))
APART = exact(M=UNEVEN["M"], eta=10**4, alpha=2, lam=("3/4", "1/4"))
"""Two absorbing states that pay 1, and a λ that weighs them wrongly."""

WELL_PAID = exact(M=dense("9/10", [[[1, 0], [0, 1]]] * 2, [[1, 0], [1, 1]]), eta=10**6)
"""Every state can earn 1 at each step, and η is large, so v* is nearly 1/(1 − γ)."""
RARE_STATE = dense("1/2", [[[1, 0]], [[0, 1]]], [[1], [1]], mu=["0.999999999999", "1e-12"])
PAID = exact(**WELL_PAID, alpha=2)
"""The reward term of (43) is tight for large η."""
_SINK = dense("1/2", [[[1, 0]]] * 2, [[0], [0]], [".9999", ".0001"], [["1e-6"], ["0.999999"]])
NEGLECTED = exact(M=_SINK, eta="1/100", alpha=2)
"""The other term is tight where q neglects the pair that is always visited."""

_SKEWED = dense("1/2", [[[1], [1]]], [[0, 1]], q=[["0.999999999999", "1e-12"]])
RARE_ACTION = exact(M=_SKEWED, pi=((0, 1),))
"""One state, and a policy that takes only the action that q all but ignores."""
POOR_POLICY = exact(M=_SKEWED, pi=((1, 0),), eta=10**18)
"""The policy follows q, while the best one takes the action that q all but ignores."""

CLIFF = exact(M=dense("1/1000", [[[1, 0]], [[0, 1]]], [[1], [0]]), eta=10**4)
"""Two absorbing states, of which one pays, and γ near 0. The dual is nearly a hinge, the kind of
function on which acceleration is slowest."""
STEEP = exact(**CLIFF, alpha=2, epsilon="1/4")
_TWO_BANDITS = dense("1/1000", [[[1, 0]] * 2, [[0, 1]] * 2], [[1, 1], [1, 0]])
STARVED = exact(M=_TWO_BANDITS, eta=10**4, alpha=2, v=("-2/9990", "2/9990"))
"""The tightest instance known: v only just gives state 1 no mass, so its policy there is q."""

_TEMPTATION = dense("1/2", [[[1, 0]] * 2, [[0, 1], [1, 0]]], [[0, 0], ["9/10", 1]], ["1/5", "4/5"])
"""State 1 pays 9/10 to stay, or 1 to fall into state 0, which pays nothing and is not left."""
TEMPTED = exact(M=_TEMPTATION, eta=60, xi="1/5")
TEMPTED_REWARD = exact(M=_TEMPTATION, epsilon="1/5")
TSALLIS_TEMPTED = exact(M=_TEMPTATION, eta=300, alpha=2, xi="3/10")
TSALLIS_TEMPTED_REWARD = exact(M=_TEMPTATION, alpha=2, epsilon="3/20")

TO_A_VERTEX = exact(eta=1, alpha=2, q=HALVES, lam=HALVES, w=(1, 0))
NEAR_HALVES = {"n": 2, **exact(eta=1, x=("0.51", "0.49"), y=HALVES, q=HALVES)}


def two_pairs(first: int) -> Instance:
    return exact(eta=1, alpha=2, q=HALVES, u=(first, 0), lam=HALVES)


def estimated(M: MDP, eta: Any, v: Numbers, epsilon: Number, dA: Numbers, dq: Numbers) -> Instance:
    """Estimates whose errors are the shares dA and dq of what Corollary 4 allows."""
    A_hat = tuple(x + epsilon * d for x, d in zip(flat(reps.advantage(M, v)), dA))
    q_hat = tuple(x * (1 + epsilon * d) for x, d in zip(flat(M.q), dq))
    return exact(M=M, eta=eta) | {"v": v, "epsilon": epsilon, "A_hat": A_hat, "q_hat": q_hat}


def absorbing(q: Any, reward: int) -> MDP:
    """Two absorbing states, of which the first has probability q and the given reward.

    With one action to a state, q has the form exp(ηA^v′) that Section H assumes of it.
    """
    return dense("1/2", [[[1, 0]], [[0, 1]]], [[reward], [0]], q=[[q], [1 - Fraction(q)]])


_SLOW_SWAP, _FAR = swap("999/1000", "0")["M"], (Fraction(0), Fraction(500))
SMALL_ETA = estimated(_SLOW_SWAP, "1/1000", _FAR, Fraction(1, 10), (0, 0), (-1, 1))
TIGHT_RELATIVE_ERROR = estimated(absorbing("1e-6", 0), 1, ZERO, NEAR_HALF, (1, -1), (-1, -1))
LARGE_WEIGHT = estimated(absorbing("1/1000", 1), 7, ZERO, Fraction(1, 100), (1, -1), (0, 0))
TIGHT_ABSOLUTE_ERROR = estimated(absorbing("1/2", 1), 1, ZERO, NEAR_HALF, (1, -1), (-1, -1))
