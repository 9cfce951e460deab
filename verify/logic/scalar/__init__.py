"""The scalar prover: inequalities and identities in a few real or integer symbols."""

from verify.logic.scalar.prover import Finding, prove
from verify.logic.scalar.statement import Domain, Range, Scalar, integers, reals

__all__ = ["Domain", "Finding", "Range", "Scalar", "integers", "prove", "reals"]
