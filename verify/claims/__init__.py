"""Claims: the record, its errata, and its verdict on one instance. It knows nothing of MDPs."""

# ruff: noqa: F401

from verify.claims.errata import SEVERITIES, Cause, Erratum, Lapse
from verify.claims.loading import papers_of
from verify.claims.paper import Paper, defines, omits
from verify.claims.record import About, Budget, Claim, Foil, Measured, Proof, claim
from verify.claims.results import Result, Verdict
