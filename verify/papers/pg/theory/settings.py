"""What a statement may speak of: any policy, steps from any θ, or the run from θ = 0."""

from collections.abc import Callable

from verify.papers.pg.model import *

from ..instances import binds
from ..instances.runs import HORIZON, quick_runs

_policy = Setting("any policy on the hard MDP", binds.one_policy, CONSTANTS, NOTATION)
_ascent = Setting("softmax PG from any θ", binds.iterates, extends=_policy)
FLOW = Setting("softmax PG from θ = 0", binds.flow, notation=(time,), extends=_ascent)
POLICY = _policy.narrowed(HARD_MDP)
ASCENT = _ascent.narrowed(HARD_MDP)
RUN = FLOW.narrowed(HARD_MDP)
POLICY_8 = POLICY.narrowed(SHORT_CHAIN)
"""Any policy, under the hypotheses of Lemma 8."""
RUN_8 = RUN.narrowed(SHORT_CHAIN, FORWARD)
"""All that the order of the crossing times needs, and that they are finite."""
ITERATED = RUN_8.narrowed(
    bind=binds.enclosed,
    given=quick_runs,
    method=f"Every iterate is enclosed, for up to {HORIZON} steps.",
    group="pg.ordering",
)


def stronger(description: str, setting: Setting, formula: Callable[[], Any]) -> Foil:
    """A foil that concludes another ``formula``, where no constant of the statement gives it."""
    return Foil(description, setting.theorem("pg.foil", given=())(formula).conclusions)
