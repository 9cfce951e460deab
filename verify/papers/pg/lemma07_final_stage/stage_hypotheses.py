"""What the paper knows of a single iterate in its Stages I and II, as hypotheses on any policy."""

from typing import Any

from verify.arithmetic import Real, maximum
from verify.logic import assume, define
from verify.mdp import HardMDP, Table
from verify.papers.pg.lemma07_final_stage.notation import STATE, c
from verify.papers.pg.model import parameters
from verify.papers.pg.model.facts import Q0, Q2, x0, x1, x2
from verify.papers.pg.model.parameters import c_m, gamma, p_, tau
from verify.papers.pg.model.settings import POLICY, one_policy
from verify.papers.pg.model.states import ACTIONS, a, bar, s
from verify.papers.pg.model.symbols import ANY, V, d, gradient, pi

g0, g1, g2 = (gradient(ANY, s, action) for action in ACTIONS)

FINAL_STAGE = (
    *STATE,
    assume(
        {
            "π > 0": [x0 > 0, x1 > 0, x2 > 0],
            "the handover has come": V(ANY, bar(s - 1)) >= tau(s),
            "V(s) < τ_s": V(ANY, s) < tau(s),
            "(195)": Q2 - Q0 >= p_ / 8,
            "(30a)": d(ANY, s) <= 14 * c_m * (1 - gamma) ** 2,
        }
    ),
)
STAGE_I = (*FINAL_STAGE, assume({"t < t_ref": x1 < c * x0, "t < t_tran": x2 < x0}))
STAGE_II = (*FINAL_STAGE, assume({"t < t_ref": x1 < c * x0, "(202)": x2 >= x0}))


@define(r"\hat\pi(#3 \mid #2)", ANY, s, a, opaque=True)
def _rescaled(policy: Any, s: Any, a: Any) -> Any:
    return pi(policy, s, a) / maximum(*(pi(policy, s, action) for action in ACTIONS))


def hat(action: Any, policy: Any = ANY) -> Any:
    """The rescaled policy (119), without θ."""
    return _rescaled(policy, s, action)


def _with_step_size(M: HardMDP, pi: Table, eta: Real) -> dict[Any, Any]:
    return one_policy(M, pi) | {parameters.eta: eta}


ON_POLICIES: dict[str, Any] = {"step_of": "pg.lemma7", "setting": POLICY, "bind": _with_step_size}
