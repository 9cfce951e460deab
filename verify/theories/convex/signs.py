"""The signs that no proof need cite, and ``euclidean``, the setting that has them."""

from verify.logic import *
from verify.logic.library.sums import positive_sum
from verify.logic.statements import Lemma
from verify.logic.vectors import norm
from verify.theories.convex.setting import any_dimension
from verify.theories.convex.vectors import n, partition, point, points_of, squared

x = point("x")
ENDS = {"low": 0, "high": n - 1}
"""The ends of a sum over the coordinates, for a lemma of the library."""


def _norm_signs(x: Vector) -> list[Proposition]:
    signs = [size >= 0 for size in (norm(x, 1), squared(x), norm(x, "inf"), norm(x))]
    return [*signs, norm(x) ** 2 == squared(x)]


@any_dimension.lemma
def norm_signs() -> Stating:
    """No norm is negative, and the square of ℓ2 is the sum of squares."""
    yield _norm_signs(x)
    p = yield proof
    p.know(p.have(squared(x) >= 0))
    p.have(norm(x, "inf") >= 0, p.meaning(norm(x, "inf"))(i=0))
    p.calculus([norm(x) >= 0, norm(x) ** 2 == squared(x)], squared(x) >= 0)


@any_dimension.lemma
def partition_positive() -> Stating:
    """A sum of exponentials is positive, so log-sum-exp has a value."""
    yield partition(x) > 0
    p = yield proof
    p.use(positive_sum(f=lambda i: exp(x(i)), **ENDS))


def signs_in(space: Space, setting: Setting) -> Lemma:
    """Those two lemmas for another space, which the ``setting`` says is not empty."""
    v = points_of(space)("v")

    @setting.lemma
    def signs() -> Stating:
        yield [*_norm_signs(v), partition(v) > 0]
        p = yield proof
        p.qed(norm_signs(n=space.size, x=v), partition_positive(n=space.size, x=v))

    return signs


euclidean = any_dimension.narrowed(facts=[norm_signs(n=n), partition_positive(n=n)])
