"""Whether an instance's function, set or norm has a property. No answer comes from a sample.

A function knows its own constants exactly, over the whole space. On a set they may be better, so
there a property that fails on the whole space is undecided.
"""

from collections.abc import Sequence
from typing import Any

from verify.arithmetic import Number, Undecided, minus, plus


def listed(x: Any, n: int) -> Sequence[Number]:
    """The first n entries of a vector of the language."""
    return [x(i) for i in range(n)] if callable(x) else x


def _on(C: Any, everywhere: Any) -> bool:
    if not everywhere and C is not None:
        raise Undecided("the function's constants on this set are not known")
    return bool(everywhere)


def smooth(f: Any, norm: Any, C: Any, L: Number) -> bool:
    least = f.smoothness(getattr(norm, "p", norm))
    return _on(C, least is not None and least <= L)


def strongly_convex(f: Any, norm: Any, C: Any, m: Number) -> bool:
    return _on(C, f.convexity(getattr(norm, "p", norm)) >= m)


def convex(f: Any, C: Any) -> bool:
    return strongly_convex(f, 2, C, 0)


def bounded_gradient(f: Any, G: Number) -> bool:
    return f.steepness is not None and bool(f.steepness <= G**2)


def minimises(f: Any, x: Any) -> bool:
    best = f.minimiser
    return best is not None and (_same(listed(x, f.n), best) or bool(f(x) <= f(best)))


def attains_conjugate(f: Any, C: Any, u: Any, x: Any) -> bool:
    """For a convex function it is enough that a projected gradient step leaves x where it is, and
    for a smooth one that is needed."""
    x = listed(x, f.n)
    moved = plus(x, minus(listed(u, f.n), f.gradient(x)))
    stays = _same(x, C.nearest(moved) if C is not None else moved)
    if f.convexity(2) >= 0 if stays else f.smoothness(2) is not None:
        return stays
    raise Undecided("it is not known whether this point attains the conjugate")


def convex_set(C: Any) -> bool:
    return C.is_convex


def has_projection(C: Any) -> bool:
    return C.is_closed


def is_norm(N: Any) -> bool:
    return N.p in (1, 2, "inf")


def _same(x: Sequence[Number], y: Sequence[Number]) -> bool:
    return all(a == b for a, b in zip(x, y))
