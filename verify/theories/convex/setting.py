"""The setting of the theory: ℝⁿ for any n ≥ 1, its lemmas' variables, and the signs of norms."""

from verify import arithmetic
from verify.logic.library.sums import positive_sum

from .draws import instances_of
from .properties import *

a, b, g, u, w, x, y = map(point, "abguwxy")
x_star, z = point("x_star", r"x^\star"), point_sequence("z")
f, C, N = function("f"), region("C"), any_norm("N")
L, c, eta, m, r, theta = map(real, ("L", "c", "eta", "m", "r", "theta"))
i, k, t, T = COORDINATES.index, *map(integer, "ktT")
grad = f.gradient
ENDS = {"low": 0, "high": n - 1}
"""The ends of a sum over the coordinates, for a lemma of the library."""


def _bind(n: int) -> dict[Any, Any]:
    """A test takes these from the solvers."""

    def solved(name: Any) -> Any:
        return lambda *vectors: getattr(arithmetic, name.__name__)(*(listed(v, n) for v in vectors))

    return {name.over(COORDINATES): solved(name) for name in (logsumexp, softmax, kl, entropy)}


_notation = [*COORDINATES.notation, *(name.over(COORDINATES) for name in NOTATIONS)]
_bare = Setting("ℝⁿ", _bind, (), _notation, draws=instances_of, hypotheses=[assume(n >= 1)])


def signs_in(space: Space, setting: Setting) -> Any:
    """The lemma on signs for a space, which the ``setting`` says is not empty."""
    x = points_of(space)("v")

    @setting.lemma
    def norm_signs() -> Stating:
        """No norm is negative, ℓ2 squared is the sum of squares, and log-sum-exp has a value."""
        signs = [size >= 0 for size in (norm(x, 1), squared(x), norm(x, "inf"), norm(x))]
        yield [*signs, norm(x) ** 2 == squared(x), partition(x) > 0]
        p = yield proof
        p.know(p.have(squared(x) >= 0))
        p.have(norm(x, "inf") >= 0, p.meaning(norm(x, "inf"))(**{space.letter: 0}))
        p.calculus([norm(x) >= 0, norm(x) ** 2 == squared(x)], squared(x) >= 0)
        p.use(positive_sum(f=lambda i: exp(x(i)), low=0, high=space.size - 1))

    return norm_signs


norm_signs = signs_in(COORDINATES, _bare)
euclidean = _bare.narrowed(facts=[norm_signs(n=n)])
