"""Lists of facts for ``Derivation.know``. Each bears only on the lines that mention its terms."""

from verify.papers.pg.model.constants import signs, thresholds, within_28
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import at_most_one, visited
from verify.papers.pg.model.iterates import nonnegative, positive

SIGNS = [signs, thresholds["range"], visited["positive"], positive]
"""The constants, τ_s, d and π are positive, τ_s < 1/2 and π < 1."""
UNDER_28 = [within_28, *SIGNS]
"""With these, Lemmas 1, 8, 13 and 16 ask nothing more of the constants than (28)."""
VALUES = [nonnegative, at_most_one["V"]]
"""0 ≤ V ≤ 1 on the run."""
TIMES = [crossing]
"""Each named time is reached and is not negative, and its level is met exactly from then on."""
