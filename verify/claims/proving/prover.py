"""The proof of a scalar statement."""

from collections.abc import Callable, Mapping
from typing import Any

from verify.claims.proving.scalar import Scalar
from verify.claims.record import Instance, Proof


def prove(
    scalar: Scalar, constants: Mapping[str, Any], refutes: Callable[[Instance], bool]
) -> Proof:
    """Prove the statement, or find an instance that ``refutes`` certifies."""
    return Proof(False, "every sampled instance holds, but there is no subdivision yet")
