"""The settings under assumption (28), whose proofs take the signs and the times for granted."""

from verify.papers.pg.model import *

from ..instances.runs import GROUP, SAMPLED, pool, states
from .constants import signs, thresholds, within_28
from .crossings import times_come
from .iterates import positive
from .policies import visited
from .settings import ASCENT, POLICY, RUN

POLICY_28 = POLICY.narrowed(EQ28, facts=[within_28, signs, thresholds["range"]])
ASCENT_28 = ASCENT.narrowed(EQ28, facts=[POLICY_28.facts, visited["positive"], positive])
"""The constants, τ_s, d and π are positive, τ_s < 1/2 and π < 1."""
RUN_28 = RUN.narrowed(
    EQ28, facts=[ASCENT_28.facts, times_come], given=pool, method=SAMPLED, group=GROUP
)
PRIMARY = RUN_28.narrowed(assume({"3 ≤ s ≤ H": between(3, s, H)}), given=states(3))
"""The run under (28), at a primary state s."""
