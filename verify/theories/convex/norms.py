"""The norms ℓ1, ℓ2 and ℓ∞, any norm with its dual, and two facts on parabolas."""

from verify.logic.library import inequalities
from verify.logic.library.sums import at_least_a_term, single_term

from .setting import *

slope, move, curvature = map(real, ("slope", "move", "curvature"))


@euclidean.lemma
def sup_at_most() -> Stating:
    """A bound on every entry is a bound on the norm ℓ∞."""
    yield assume(abs(x) <= c)
    yield norm(x, "inf") <= c


@euclidean.lemma
def hoelder() -> Stating:
    """Hölder's inequality for ℓ1 and ℓ∞."""
    yield abs(dot(x, y)) <= norm(x, 1) * norm(y, "inf")
    p = yield proof
    p.use(inequalities.hoelder(f=x, g=y, c=norm(y, "inf"), **ENDS), norm(y, "inf"))


@euclidean.lemma
def cauchy_schwarz() -> Stating:
    """An inner product is at most the product of the lengths."""
    yield "squares", dot(x, y) ** 2 <= squared(x) * squared(y)
    yield "roots", abs(dot(x, y)) <= norm(x) * norm(y)
    p = yield proof
    p.have("squares", p.use(inequalities.cauchy_schwarz(w=lambda i: 1, f=x, g=y, **ENDS)))
    p.have(dot(x, y) ** 2 <= (norm(x) * norm(y)) ** 2)


@euclidean.lemma
def young() -> Stating:
    """An inner product is at most a weighted mean of the squares."""
    yield assume(c > 0)
    yield dot(x, y) <= c / 2 * squared(x) + squared(y) / (2 * c)


@euclidean.lemma
def norms_compared() -> Stating:
    """ℓ∞ ≤ ℓ2 ≤ ℓ1, and each is within √n of the next."""
    sup, one = norm(x, "inf"), norm(x, 1)
    yield "ℓ∞ and ℓ2", [sup**2 <= squared(x), squared(x) <= n * sup**2]
    yield "ℓ2 and ℓ1", [squared(x) <= one**2, one**2 <= n * squared(x)]
    p = yield proof
    top, attains = p.choose(i, abs(x(i)) == sup, sup)
    terms = at_least_a_term(f=[lambda i: x(i) * x(i), lambda i: abs(x(i))], k=top, **ENDS)
    largest = p.have([sup**2 <= squared(x), sup <= one], terms, attains)
    p.have("ℓ∞ and ℓ2", largest, p.termwise(squared(x) <= n * sup**2, sup))
    with p.each_term(2 * (one / n) * one <= squared(x) + n * (one / n) ** 2) as spread:
        p.have(2 * (one / n) * abs(x(i)) <= x(i) * x(i) + (one / n) ** 2)
    p.have("ℓ2 and ℓ1", spread, largest, hoelder(y=x))


@euclidean.lemma
def triangle() -> Stating:
    """The triangle inequality, in each of the three norms."""
    yield "ℓ1", norm(x + y, 1) <= norm(x, 1) + norm(y, 1)
    yield "ℓ2", norm(x + y) <= norm(x) + norm(y)
    yield "ℓ∞", norm(x + y, "inf") <= norm(x, "inf") + norm(y, "inf")
    p = yield proof
    p.termwise("ℓ1")
    expanded = p.termwise(squared(x + y) == squared(x) + 2 * dot(x, y) + squared(y))
    square = p.have(norm(x + y) ** 2 <= (norm(x) + norm(y)) ** 2, expanded, cauchy_schwarz["roots"])
    p.have("ℓ2", square)
    p.use(sup_at_most(x=x + y, c=norm(x, "inf") + norm(y, "inf")), norm(x, "inf"), norm(y, "inf"))


@euclidean.lemma
def sup_is_norm() -> Stating:
    """ℓ∞ is a norm, and its dual is ℓ1."""
    yield is_norm(lp("inf"))
    p = yield proof
    signs, sizes = lp("inf").steepest(a), [norm(v, "inf") for v in (a, b)]
    attained = p.have(forall(a, [norm(signs, "inf") <= 1, dot(a, signs) == norm(a, 1)]))
    scaled = forall([a, b, theta], b == theta * a, sizes[1] == abs(theta) * sizes[0])
    with p.show(scaled) as scaling:
        tops, attains = zip(*(p.choose(i, abs(v(i)) == top, top) for v, top in zip((a, b), sizes)))
        p.qed(attains, [p.meaning(top)(i=tops) for top in sizes], scaling.supposed(i=tops))
    p.qed(attained, scaling, triangle["ℓ∞"](x=a, y=b), hoelder(x=a, y=b))


@euclidean.lemma
def l2_is_norm() -> Stating:
    """ℓ2 is a norm, and is its own dual."""
    yield is_norm(lp(2))
    p = yield proof
    e, share = lp(2).steepest(a), cases(norm(a) > 0, 1 / norm(a), 0)
    with p.show(forall(a, [norm(e) <= 1, dot(a, e) == norm(a)])) as attained:
        p.have(dot(a, e) == norm(a), p.termwise(dot(a, e) == share * squared(a)))
        p.have(squared(e) <= 1, p.termwise(squared(e) == share**2 * squared(a)))
    with p.show(forall([a, b, theta], b == theta * a, norm(b) == abs(theta) * norm(a))) as scaling:
        p.termwise(squared(b) == theta**2 * squared(a))
        p.have(norm(b) ** 2 == (abs(theta) * norm(a)) ** 2)
    p.qed(attained, scaling, triangle["ℓ2"](x=a, y=b), cauchy_schwarz["roots"](x=a, y=b))


@euclidean.lemma
def l1_is_norm() -> Stating:
    """ℓ1 is a norm, and its dual is ℓ∞."""
    yield is_norm(lp(1))
    p = yield proof
    e, largest = lp(1).steepest(a), argmax(i, 0, n - 1, lambda i: abs(a(i)))
    with p.show(forall(a, [norm(e, 1) <= 1, dot(a, e) == norm(a, "inf")])) as attained:
        only = single_term(f=[lambda i: 1, lambda i: abs(a(i))], k=largest, **ENDS)
        one, top = (total(i, 0, n - 1, cases(i == largest, k, 0)) for k in (1, abs(a(i))))
        p.qed(only, p.termwise(norm(e, 1) == one), p.termwise(dot(a, e) == top), largest)
    scaling = p.have(forall([a, b, theta], b == theta * a, norm(b, 1) == abs(theta) * norm(a, 1)))
    p.defined(largest)
    p.qed(attained, scaling, triangle["ℓ1"](x=a, y=b), hoelder(x=b, y=a))


@euclidean.lemma
def dual_bounds() -> Stating:
    """A norm and its dual bound an inner product. A steepest direction has length at most 1."""
    yield assume(is_norm(N))
    yield "any", abs(dot(u, x)) <= N.dual(u) * N(x)
    yield "steepest", abs(dot(u, N.steepest(x))) <= N.dual(u)
    p = yield proof
    p.have("any", p[is_norm(N)](a=u, b=x))
    p.have("steepest", p[is_norm(N)](a=[u, x], b=N.steepest(x), theta=[]))


@euclidean.lemma
def norm_scales() -> Stating:
    """A norm and its dual grow in proportion to a multiple."""
    yield assume(is_norm(N), y == theta * x)
    yield "norm", N(y) == abs(theta) * N(x)
    yield "dual", N.dual(y) == abs(theta) * N.dual(x)
    p = yield proof
    laws, ex, ey = p[is_norm(N)], N.steepest(x), N.steepest(y)
    p.have("norm", laws(a=x, b=y))
    along = [p.termwise(dot(y, e) == theta * dot(x, e)) for e in (ex, ey)]
    at_most = p.have(abs(dot(x, ey)) <= N.dual(x), dual_bounds["steepest"](u=x, x=y))
    at_least = p.have(abs(dot(y, ex)) <= N.dual(y), dual_bounds["steepest"](u=y, x=x))
    p.have("dual", along, at_most, at_least, laws(a=[x, y], b=[]))


def slight(slope: Formula, curvature: Formula) -> Proposition:
    """However short a step θ is, its term of the first order is at most that of the second."""
    return forall(theta, theta > 0, theta <= 1, theta * slope <= theta**2 * curvature)


@lemma
def first_order() -> Stating:
    """What a limit θ → 0 would show: a term of the first order outweighs one of the second."""
    yield assume(small := slight(slope, curvature))
    yield slope <= 0
    p = yield proof
    p.qed(p[small](theta=[1, slope / (2 * curvature)]))


@lemma
def top_of_parabola() -> Stating:
    """A parabola that opens downward is highest at its vertex."""
    yield assume(curvature > 0)
    yield slope * move - curvature / 2 * move**2 <= slope**2 / (2 * curvature)
