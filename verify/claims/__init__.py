"""The claims engine: records, search, verdicts and results. It knows nothing of MDPs."""

from verify.claims.checking import check
from verify.claims.equations import defines, omits
from verify.claims.loading import papers_of
from verify.claims.notes import SEVERITIES, Cause, Erratum, Lapse, Severity
from verify.claims.paper import Paper
from verify.claims.record import (
    About,
    Budget,
    Claim,
    Conclusions,
    Foil,
    Hypotheses,
    Instance,
    Measured,
    Proof,
    claim,
)
from verify.claims.results import Result, Verdict
from verify.claims.search.sampling import sample

__all__ = [
    "SEVERITIES",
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
    "Paper",
    "Proof",
    "Result",
    "Severity",
    "Verdict",
    "check",
    "claim",
    "defines",
    "omits",
    "papers_of",
    "sample",
]
