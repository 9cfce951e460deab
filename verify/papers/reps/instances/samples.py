"""MDPs to draw samples from, with a vector v, a confidence and a seed."""

from fractions import Fraction

from hypothesis import strategies as st

from verify import MDP, About, magnitudes, mdps, rationals, vectors
from verify.arithmetic import Vector
from verify.claims import Instance
from verify.mdp.model import dense

from .mdps import most_actions
from .simulation import allowances, seeds


def size(M: MDP) -> int:
    """|S||A|."""
    return M.S * most_actions(M)


def _scaled(drawn: tuple[Fraction, Vector]) -> Vector:
    return tuple(drawn[0] * x for x in drawn[1])


def sampled_mdps(union: int, *, weighted: bool) -> About:
    """Instances whose failure probability is δ if ``union`` is 0, and else union · |S||A|δ."""

    def rest(M: MDP) -> st.SearchStrategy[Instance]:
        symbols = {
            "v": st.tuples(magnitudes(-2, 1), vectors(rationals(-1, 1), M.S)).map(_scaled),
            "delta": allowances().map(lambda x: x / (union * size(M) or 1)),
            "seed": seeds(),
        }
        if weighted:
            xis = rationals("1e-5", 1, open_high=True) | magnitudes(-5, -1)
            symbols |= {"eta": magnitudes(-3, 2), "xi": xis}
        return st.fixed_dictionaries(symbols)

    return About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), rest)


def coin_tosses(delta: Fraction, **symbols: Fraction) -> Instance:
    """The uniform 2 × 2 MDP with v = (1, −1), where a sample of W has the greatest variance."""
    M = dense("9/10", [[["1/2", "1/2"]] * 2] * 2, [[1, 0], [1, 0]])
    return {"M": M, "v": (Fraction(1), Fraction(-1)), "delta": delta, "seed": 0, **symbols}


def rare_jump(delta: Fraction, xi: Fraction) -> Instance:
    """All of λ sits on the rarest pair, which changes state. There B̂ is 1/q̂, as large as can be."""
    M = dense("1/2", [[[0, 1]], [[1, 0]]], [[1], [0]], q=[["1/300"], ["299/300"]])
    v = (Fraction(0),) * 2
    return {"M": M, "eta": Fraction(30), "v": v, "delta": delta, "xi": xi, "seed": 0}


SAMPLED = r"""Fix $v$. Draw samples $(s, a, s')$ independently from $q \times P$, where
    $q \ge \beta$."""
