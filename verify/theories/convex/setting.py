"""The setting of the theory: ℝⁿ for any n ≥ 1."""

from typing import Any

from verify import arithmetic
from verify.logic import *
from verify.theories.convex.certificates import listed
from verify.theories.convex.draws import instances_of
from verify.theories.convex.vectors import (
    COORDINATES,
    NOTATIONS,
    entropy,
    kl,
    logsumexp,
    n,
    softmax,
)

_SOLVERS: dict[Any, Any] = {
    logsumexp: arithmetic.logsumexp,
    softmax: arithmetic.softmax,
    kl: arithmetic.kl,
    entropy: arithmetic.entropy,
}


def _bind(n: int) -> dict[Any, Any]:
    return {
        name.over(COORDINATES): lambda *vectors, solve=solve: solve(
            *(listed(x, n) for x in vectors)
        )
        for name, solve in _SOLVERS.items()
    }


any_dimension = Setting(
    "ℝⁿ",
    bind=_bind,
    draws=instances_of,
    notation=[*COORDINATES.notation, *(x.over(COORDINATES) for x in NOTATIONS)],
    hypotheses=[assume(n >= 1)],
)
