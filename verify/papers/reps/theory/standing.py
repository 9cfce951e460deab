"""The settings in which results are stated, each with its standing hypotheses.

No proof in them need cite what an MDP is.
"""

from .axioms import mdp
from .settings import ANY_MDP, KL_REPS, REGULARISED
from .symbols import *
from .tsallis import POSED, STANDARD, TSALLIS

finite_mdp = ANY_MDP.narrowed(facts=[mdp])


@ANY_MDP.lemma
def _weights() -> Stating:
    yield A2
    yield forall(i, is_pair(i), q(i) > 0)


any_dual = REGULARISED.narrowed(facts=[mdp])
kl_dual = KL_REPS.narrowed(*DEFINED, facts=[mdp, _weights])
"""η > 0 and Assumption 2."""
kl_regular = kl_dual.narrowed(*REGULAR)
"""η > 0 and Assumptions 1–3."""
tsallis_dual = TSALLIS.narrowed(*POSED, facts=[mdp, _weights])
"""η > 0, Assumption 2 and 1 < α ≤ 2."""
tsallis_regular = tsallis_dual.narrowed(*STANDARD)
"""η > 0, Assumptions 1–3 and 1 < α ≤ 2."""
