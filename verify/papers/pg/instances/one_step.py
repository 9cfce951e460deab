"""One step of softmax PG on the hard MDP, from any θ, and what claims about it share."""

from fractions import Fraction
from itertools import islice

from verify.arithmetic import Number, R, Real, log
from verify.claims import defines
from verify.mdp import Evaluation, HardMDP, Table
from verify.mdp.hard import a1
from verify.papers.pg.generators import hard_mdp, hard_mdps
from verify.solvers.policy_gradient import Iterate, gradient, softmax_pg, softmax_policy

UNCHECKED = (defines("119", "the rescaled policy π̂"),)

ANY_STEP = """The lemma says nothing of how the earlier iterate was reached, and its proof uses
nothing of the kind, so it is read as a statement about one step from any θ."""

MODELS = hard_mdps(depths=(3, 5)) | hard_mdps(depths=(3, 4), floor=Fraction(1, 10**4), c_p=None)
SMALL = hard_mdp(Fraction(9999, 10000), 3, Fraction(1, 6))
"""Thirteen states, for instances that can be followed with a pencil."""


def one_step(M: HardMDP, eta: Real, theta: Table) -> tuple[Iterate, Iterate]:
    """The iterate at ``theta``, and the next."""
    first, second = islice(softmax_pg(M, eta, theta), 2)
    return first, second


def before(M: HardMDP, theta: Table) -> Evaluation:
    """The evaluation of the policy at ``theta``."""
    return M.evaluate(softmax_policy(theta))


def logit_table(M: HardMDP, rows: dict[int, tuple[object, ...]]) -> Table:
    """θ = 0, apart from ``rows``."""
    theta = [(Fraction(0),) * n for n in M.shape]
    for row, entries in rows.items():
        theta[row] = tuple(R(x).fraction() for x in entries)
    return tuple(theta)


def slope(M: HardMDP, theta: Table, s: int) -> Number:
    """∂V(μ)/∂θ(s, a₁)."""
    return gradient(M, before(M, theta))[s][a1]


def logits_of(pi: Table) -> Table:
    """A θ whose softmax is ``pi``."""
    return [[log(x) for x in row] for row in pi]


BOUNDED = """The bound |Q| ≤ 1 needs c_p to be small, as Section 3 says it is. We take the bound
c_p ≤ 1/6 of Lemma 8. The lemma itself needs none, since d(s) ≤ 1 − γ and |Q| ≤ 1/(1 − γ)."""
SMALL_P_MODELS = hard_mdps(depths=(3, 5), floor=Fraction(1, 10**4))
