"""The optimal values V* and Q* of the hard MDP, beside those of any policy."""

from typing import Any

from verify.logic import Setting, family
from verify.mdp import HardMDP, Table
from verify.papers.pg.model.settings import POLICY, one_policy
from verify.solvers.optimal import optimal

V_star = family("V_star", r"V^{\star}(#1)", 1, fixed=True)
Q_star = family("Q_star", r"Q^{\star}(#1, #2)", 2, fixed=True)


def with_optimum(M: HardMDP, pi: Table) -> dict[Any, Any]:
    best = optimal(M)
    return one_policy(M, pi) | {V_star: lambda s: best.V[s], Q_star: lambda s, a: best.Q[s][a]}


OPTIMUM = Setting("the optimum of the hard MDP", with_optimum, extends=POLICY)
