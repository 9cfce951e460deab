"""What a statement may speak of: any policy, steps from any θ, or the run from θ = 0."""

from ..instances import binds
from ..instances.runs import HORIZON, quick_runs
from .names import *

_policy = Setting(
    "any policy on the hard MDP", binds.one_policy, CONSTANTS, NOTATION, hypotheses=[A_ROW_POLICY]
)
_ascent = Setting("softmax PG from any θ", binds.iterates, extends=_policy, hypotheses=[AN_ASCENT])
FLOW = Setting(
    "softmax PG from θ = 0", binds.flow, notation=(time,), extends=_ascent, hypotheses=[THE_RUN]
)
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


@RUN.interpretation(STEPPING, meanings(lambda t: softmax_of(Theta(t, ZEROS)), ZEROS))
def the_run(p: Derivation) -> None:
    """The letters can be given these meanings, so a result on the run assumes nothing of it."""
    with p.show("the steps") as iterate:
        p.qed(p.have(alike(ZEROS), alike(ZEROS)))
    with p.show("the values"):
        p.qed(iterate)


def stronger(description: str, setting: Setting, formula: Callable[[], Any]) -> Foil:
    """A foil that concludes another ``formula``, where no constant of the statement gives it."""
    return Foil(description, setting.theorem("pg.foil", given=())(formula).conclusions)
