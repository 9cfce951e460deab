"""Claims: the record, its errata, and its verdict on one instance. It knows nothing of MDPs."""

from verify.claims.equations import defines, omits
from verify.claims.errata import SEVERITIES, Cause, Erratum, Lapse, Severity
from verify.claims.loading import papers_of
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
    "claim",
    "defines",
    "omits",
    "papers_of",
]
