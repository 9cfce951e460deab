"""The claims engine: records, search, verdicts and results. It knows nothing of MDPs."""

from verify.claims.checking import check
from verify.claims.equations import defines, omits
from verify.claims.record import (
    About,
    Budget,
    Cause,
    Claim,
    Conclusions,
    Erratum,
    Foil,
    Hypotheses,
    Instance,
    Lapse,
    Measured,
    Proof,
    claim,
)
from verify.claims.results import Result, Verdict
from verify.claims.sampling import sample

__all__ = [
    "About",
    "Budget",
    "Cause",
    "Claim",
    "Conclusions",
    "Erratum",
    "Foil",
    "Hypotheses",
    "Instance",
    "Lapse",
    "Measured",
    "Proof",
    "Result",
    "Verdict",
    "check",
    "claim",
    "defines",
    "omits",
    "sample",
]
