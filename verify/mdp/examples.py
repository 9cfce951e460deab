"""The small MDP that the book, the manual and the tests share."""

from dataclasses import replace

from verify.mdp.model import MDP, dense


def running_example() -> MDP:
    """A machine that is new, worn or broken. Running it earns and wears it; a repair renews it.

    The best policy runs a new machine and repairs the others, so the greedy choice at "worn" is
    wrong. Rewards lie in [0, 1], and μ and q are uniform.
    """
    P = [
        [["3/4", "1/4", 0], [1, 0, 0]],
        [[0, "1/2", "1/2"], ["3/4", "1/4", 0]],
        [[0, 0, 1], ["1/2", 0, "1/2"]],
    ]
    r = [[1, "1/5"], ["3/5", "1/5"], ["1/10", 0]]
    states = ("new", "worn", "broken")
    return replace(dense("9/10", P, r), states=states, actions=(("run", "repair"),) * 3)
