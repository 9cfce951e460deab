"""The range of the KL divergence. It is not in the paper; the repair of Theorem 4 uses it."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, chain, kl, log
from verify.claims import About, Conclusions, Foil, claim
from verify.mdp import MDP, Table
from verify.mdp.generators import policies
from verify.mdp.model import dense
from verify.papers.reps.assumptions import ASSUMPTION_2, beta, regular_mdps

RARE_ACTION = {
    "M": dense("1/2", [[[1], [1]]], [[0, 1]], q=[["0.999999999999", "1e-12"]]),
    "pi": ((Fraction(0), Fraction(1)),),
}
"""One state, and a policy that takes only the action that q all but ignores."""


@claim(
    "reps.kl_range",
    title="The KL divergence from q lies between 0 and log(1/β)",
    statement=r"""Under Assumption 2, the visitation $\lambda$ of any policy has
    $0 \le \sum \lambda_{s,a}\log\frac{\lambda_{s,a}}{q_{s,a}} \le \log\frac1\beta$.""",
    given=About("M", regular_mdps(), lambda M: st.fixed_dictionaries({"pi": policies(M)})),
    hypotheses=ASSUMPTION_2,
    edges=(RARE_ACTION,),
    foil=Foil("0.999 times the upper bound", factor=R("0.999")),
    citation="Not in the paper: the repair of Theorem 4 uses it",
    cost=3,
)
def kl_range(M: MDP, pi: Table, factor: Real | int = 1) -> Conclusions:
    yield from chain(0, kl(M.evaluate(pi).visitation, M.q), factor * log(1 / beta(M)))
