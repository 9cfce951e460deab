"""The scalar prover: inequalities and identities in a few real or integer symbols."""

from verify.logic.kernel.scalar.prover import Decision, prove
from verify.logic.kernel.scalar.statement import Domain, Range, Scalar, integers, reals

__all__ = ["Decision", "Domain", "Range", "Scalar", "integers", "prove", "reals"]
