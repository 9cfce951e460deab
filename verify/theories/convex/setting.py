"""The setting of the theory: ℝⁿ for any n ≥ 1, with the signs that no proof need cite."""

from typing import Any

from verify import arithmetic
from verify.logic import *
from verify.logic.library.sums import positive_sum

from .certificates import listed
from .draws import instances_of
from .vectors import *
from .vectors import NOTATIONS

__all__ = ["euclidean", "norm_signs", "signs_in"]

x, ENDS = point("x"), {"low": 0, "high": n - 1}
"""The ends of a sum over the coordinates, for a lemma of the library."""


def _bind(n: int) -> dict[Any, Any]:
    """A test takes these from the solvers."""

    def solved(name: Any) -> Any:
        return lambda *vectors: getattr(arithmetic, name.__name__)(*(listed(v, n) for v in vectors))

    return {name.over(COORDINATES): solved(name) for name in (logsumexp, softmax, kl, entropy)}


_notation = [*COORDINATES.notation, *(name.over(COORDINATES) for name in NOTATIONS)]
_bare = Setting("ℝⁿ", _bind, (), _notation, draws=instances_of, hypotheses=[assume(n >= 1)])


def _signs(v: Vector) -> list[Proposition]:
    signs = [size >= 0 for size in (norm(v, 1), squared(v), norm(v, "inf"), norm(v))]
    return [*signs, norm(v) ** 2 == squared(v), partition(v) > 0]


@_bare.lemma
def norm_signs() -> Stating:
    """No norm is negative, the square of ℓ2 is the sum of squares, and log-sum-exp has a value."""
    yield _signs(x)
    p = yield proof
    p.know(p.have(squared(x) >= 0))
    p.have(norm(x, "inf") >= 0, p.meaning(norm(x, "inf"))(i=0))
    p.calculus([norm(x) >= 0, norm(x) ** 2 == squared(x)], squared(x) >= 0)
    p.use(positive_sum(f=lambda i: exp(x(i)), **ENDS))


def signs_in(space: Space, setting: Setting) -> Any:
    """That lemma for another space, which the ``setting`` says is not empty."""

    @setting.lemma
    def signs() -> Stating:
        """No norm is negative, and log-sum-exp has a value."""
        yield _signs(v := points_of(space)("v"))
        p = yield proof
        p.qed(norm_signs(n=space.size, x=v))

    return signs


euclidean = _bare.narrowed(facts=[norm_signs(n=n)])
