"""The signs that no proof need cite, and ``euclidean``, the setting that has them."""

from verify.logic import *
from verify.logic.library.sums import positive_sum
from verify.logic.vectors import norm
from verify.theories.convex.setting import any_dimension
from verify.theories.convex.vectors import n, partition, point, squared

x = point("x")
ENDS = {"low": 0, "high": n - 1}
"""The ends of a sum over the coordinates, for a lemma of the library."""


@any_dimension.lemma
def norm_signs() -> Stating:
    """No norm is negative, and the square of ℓ2 is the sum of squares."""
    yield [norm(x, 1) >= 0, squared(x) >= 0, norm(x, "inf") >= 0]
    yield [norm(x) >= 0, norm(x) ** 2 == squared(x)]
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


euclidean = any_dimension.narrowed(facts=[norm_signs(n=n), partition_positive(n=n)])
