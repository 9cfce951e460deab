"""What may be assumed of a function, a set or a norm, in one word each.

Each says something of all points ``a`` and ``b``. Of a variable it is a name, which an instance
decides from its own exact constants. Of something known by a formula it is written out.
"""

from verify.arithmetic import Undecided, minus, plus
from verify.logic.structures import Decided

from .instances import listed
from .symbols import *

_c, _theta = real("c"), real("theta")


def above_tangent(f: Any, x: Vector, y: Vector) -> Formula:
    """How far f(y) lies above the tangent at x: the Bregman divergence."""
    return f(y) - f(x) - dot(f.gradient(x), y - x)


def payoff(f: Any, u: Vector, x: Vector) -> Formula:
    """⟨u, x⟩ − f(x), whose greatest value over x is the conjugate f*(u)."""
    return dot(u, x) - f(x)


def _points(of: Any, names: str = "ab") -> list[Any]:
    if not hasattr(of, "space") or not of.space:
        raise InputError('this is said of a variable such as function("f"), or of a known one')
    return [points_of(of.space)(name) for name in names]


def _on(C: Any, everywhere: Any) -> bool:
    """A function knows its constants on the whole space, and on a set they may be better."""
    if not everywhere and C is not None:
        raise Undecided("the function's constants on this set are not known")
    return bool(everywhere)


def _within(least: Any, bound: Any) -> bool:
    return least is not None and bool(least <= bound)


def _is_at(x: Any, y: Any) -> bool:
    return all(a == b for a, b in zip(listed(x, len(y)), y))


def _attains(f: Any, C: Any, u: Any, x: Any) -> bool:
    """For a convex function it is enough that a projected gradient step leaves x where it is, and
    for a smooth one that is needed."""
    moved = plus(listed(x, f.n), minus(listed(u, f.n), f.gradient(x)))
    stays = _is_at(x, C.nearest(moved) if C is not None else moved)
    if f.convexity(2) >= 0 if stays else f.smoothness(2) is not None:
        return stays
    raise Undecided("it is not known whether this point attains the conjugate")


DECIDERS: dict[str, Any] = {
    "smooth": lambda f, N, C, L: _on(C, _within(f.smoothness(getattr(N, "p", N)), L)),
    "strongly_convex": lambda f, N, C, m: _on(C, f.convexity(getattr(N, "p", N)) >= m),
    "convex": lambda f, C: _on(C, f.convexity(2) >= 0),
    "bounded_gradient": lambda f, G: _within(f.steepness, G**2),
    "minimises": lambda f, x: bool((y := f.minimiser) and (_is_at(x, y) or f(x) <= f(y))),
    "attains_conjugate": _attains,
    "convex_set": lambda C: C.is_convex,
    "has_projection": lambda C: hasattr(C, "nearest"),
    "is_norm": lambda N: N.p in (1, 2, "inf"),
}
"""How an instance decides each property. No answer comes from a sample."""


@functools.cache
def _named(word: str, tex: str, about: tuple[Any, ...], body: Proposition, *given: Any) -> Any:
    """The function that says ``body`` with its arguments for the variables ``given``."""
    name = Decided(word, tex, given, body, about=about, decide=DECIDERS[word])
    if all(isinstance(x, Whole) or not callable(x) for x in about):
        return name
    return lambda *args: name.at(args)


def _letter(x: Any) -> str:
    return getattr(x, "letter", "")


def _where(p: Any, on: Any) -> str:
    measure = {2: "", 1: r"\ell_1", "inf": r"\ell_\infty"}.get(p, _letter(p))
    return rf"\text{{ in }} {measure}" * bool(measure) + rf"\text{{ on }} {_letter(on)}" * bool(on)


def _inside(on: Any, *points: Vector) -> list[Proposition]:
    return [on(x) for x in points] if on else []


def _curved(f: Any, p: Any, on: Any, word: str) -> Any:
    a, b = _points(f)
    size = squared(b - a) if p == 2 else (p(b - a) if callable(p) else norm(b - a, p)) ** 2
    gap, shown = above_tangent(f, a, b), word.replace("_", " ")
    claim = gap <= _c / 2 * size if word == "smooth" else gap >= _c / 2 * size
    tex = rf"{_letter(f)} \text{{ is }} #1\text{{-{shown}}}{_where(p, on)}"
    return _named(word, tex, (f, p, on), forall([a, b], *_inside(on, a, b), claim), _c)


def smooth(f: Any, L: Term, norm: Any = 2, on: Any = None) -> Proposition:
    """f(b) ≤ f(a) + ⟨∇f(a), b − a⟩ + (L/2)‖b − a‖². The norm is 1, 2, "inf" or a variable."""
    return _curved(f, norm, on, "smooth")(L)


def strongly_convex(f: Any, m: Term, norm: Any = 2, on: Any = None) -> Proposition:
    """f(b) ≥ f(a) + ⟨∇f(a), b − a⟩ + (m/2)‖b − a‖²."""
    return _curved(f, norm, on, "strongly_convex")(m)


def convex(f: Any, on: Any = None) -> Proposition:
    """f lies above each tangent, so its ``gradient`` is a subgradient."""
    (a, b), tex = _points(f), rf"{_letter(f)} \text{{ is convex}}{_where(2, on)}"
    body = forall([a, b], *_inside(on, a, b), above_tangent(f, a, b) >= 0)
    return _named("convex", tex, (f, on), body)()


def bounded_gradient(f: Any, G: Term) -> Proposition:
    """‖∇f(a)‖₂² ≤ G². For a convex function, that makes it G-Lipschitz."""
    (a,), tex = _points(f, "a"), rf"\|\nabla {_letter(f)}\|_2 \le |#1|"
    body = forall(a, squared(f.gradient(a)) <= _c**2)
    return _named("bounded_gradient", tex, (f,), body, _c)(G)


def minimises(f: Any, x: Vector) -> Proposition:
    """No point has a lower value than x."""
    (a, best), tex = _points(f, "ax"), rf"#1 \text{{ minimises }} {_letter(f)}"
    return _named("minimises", tex, (f,), forall(a, f(best) <= f(a)), best)(x)


def attains_conjugate(f: Any, u: Vector, x: Vector, on: Any = None) -> Proposition:
    """x has the greatest ``payoff`` at the price u. At u = 0 it minimises f on the set."""
    a, price, best = _points(f, "aux")
    most = forall(a, *_inside(on, a), payoff(f, price, a) <= payoff(f, price, best))
    tex = rf"#2 \text{{ maximises }} \langle #1, \cdot\rangle - {_letter(f)}{_where(2, on)}"
    body = all_of(*_inside(on, best), most)
    return _named("attains_conjugate", tex, (f, on), body, price, best)(u, x)


def convex_set(C: Any) -> Proposition:
    """With two points it holds the segment between them."""
    a, b = _points(C)
    body = forall([a, b, _theta], C(a), C(b), between(0, _theta, 1), C(a + _theta * (b - a)))
    return _named("convex_set", rf"{_letter(C)} \text{{ is convex}}", (C,), body)()


def has_projection(C: Any) -> Proposition:
    """``C.nearest(a)`` is a point of C that is nearest to a, as one is if C is closed."""
    a, b = _points(C)
    least = forall(b, C(b), squared(C.nearest(a) - a) <= squared(b - a))
    tex = rf"\Pi_{{{_letter(C)}}} \text{{ is the projection on }} {_letter(C)}"
    return _named("has_projection", tex, (C,), forall(a, [C(C.nearest(a)), least]))()


def is_norm(N: Any) -> Proposition:
    """N is a norm, ``N.dual(a)`` is the largest ⟨a, b⟩ over its unit ball, and ``N.steepest(a)``
    attains that."""
    a, b = _points(N)
    e, dual = N.steepest(a), getattr(N.dual, "tex", "").replace("#1", r"\cdot")
    body = all_of(
        forall(a, [N(a) >= 0, N.dual(a) >= 0, N(e) <= 1, dot(a, e) == N.dual(a)]),
        forall([a, b, _theta], b == _theta * a, N(b) == abs(_theta) * N(a)),
        forall([a, b], [N(a + b) <= N(a) + N(b), abs(dot(a, b)) <= N.dual(a) * N(b)]),
    )
    tex = rf"{_letter(N)} \text{{ is a norm with dual }} {dual}"
    return _named("is_norm", tex, (N,), body)()
