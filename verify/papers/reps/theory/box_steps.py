"""The gradient step of Algorithm 4 on a box, in ℓ2 and in ℓ∞, as a formula."""

from . import facts
from .standing import finite_mdp
from .symbols import *

g, b, L, radius = vector("g"), vector("b"), real("L"), real("radius", "D")


def clipped(x: Any, radius: Any) -> Formula:
    return maximum(-radius, minimum(radius, x))


def step_in_l2(v: Any, g: Any, L: Any, radius: Any) -> Any:
    return entries(s, clipped(v(s) - g(s) / L, radius))


def _downhill(g: Any, length: Any) -> Formula:
    return cases(g > 0, -length, cases(g < 0, length, 0))


def _room(s: Any) -> Formula:
    """How far an entry can move downhill."""
    return radius - _downhill(g(s), v(s))


def _pull(s: Any) -> Formula:
    """The slope of the entries that have at least as much room as this one."""
    return over_states(cases(_room(s2) >= _room(s), abs(g(s2)), 0), s2)


@define(r"\ell(#1, #2, #3, #4)", v, g, L, radius, opaque=True)
def _length(v: Any, g: Any, L: Any, radius: Any) -> Any:
    """The length of the step in ℓ∞."""
    return max_over_states(minimum(_room(s), _pull(s) / L))


def step_in_sup(v: Any, g: Any, L: Any, radius: Any) -> Any:
    """Each entry moves downhill by one length, or as far as it can."""
    return entries(s, clipped(v(s) + _downhill(g(s), _length(v, g, L, radius)), radius))


def _boxed(x: Any) -> Proposition:
    return forall(s, is_state(s), abs(x(s)) <= radius)


def _least(step: Any, size: Any) -> Stating:
    yield assume(L > 0, _boxed(v), _boxed(b))
    yield assume("step", forall(s, is_state(s), w(s) == step(v, g, L, radius)(s)))
    yield inner(g, w - v) + L / 2 * size(w - v) <= inner(g, b - v) + L / 2 * size(b - v)


@finite_mdp.lemma
def least_in_l2() -> Stating:
    """No point of the box is lower on the parabola than the step in ℓ2."""
    yield from _least(step_in_l2, squared)
    p = yield proof
    p.termwise("", p["step"], _boxed(b), over=s)


def _gain(length: Any) -> Formula:
    """The most that a step of this length can gain."""
    return over_states(abs(g(s)) * minimum(_room(s), length))


@finite_mdp.lemma
def least_in_sup() -> Stating:
    """No point of the box is lower on the parabola than the step in ℓ∞."""
    yield from _least(step_in_sup, lambda d: sup(d) ** 2)
    p = yield proof
    length, m = _length(v, g, L, radius), sup(b - v)
    more, bounds = _gain(m) - _gain(length), p.meaning(length)
    top, attains = p.choose(s, [is_state(s), minimum(_room(s), _pull(s) / L) == length], length)
    pulled = p.termwise(_pull(top) >= 0)
    ends = p.have([length >= 0, length <= _room(top)], attains, pulled, p[_boxed(v)](s=top))
    with p.show(implies(m <= length, more <= (m - length) * (L * length))) as shorter:
        lost = p.termwise(more <= (m - length) * _pull(top), ends, over=s)
        p.qed(lost, p.have(L * length <= _pull(top), attains))
    with p.show(implies(m > length, more <= (m - length) * (L * length))) as longer:
        # Of the entries that could move further, take the one with the least room.
        tight = entries(s, cases(_room(s) > length, -_room(s), -2 * radius - 1))
        least = max_over_states(tight(s))
        k, first = p.choose(s, [is_state(s), tight(s) == least], least)
        slope = cases(_room(k) > length, 1, 0) * _pull(k)
        won = p.termwise(more <= (m - length) * slope, least, first, _boxed(v), over=s)
        p.qed(won, p.have(slope <= L * length, bounds(s=k), first, ends))
    tangent = p.have((m - length) * (L * length) <= L / 2 * m**2 - L / 2 * length**2)
    short = p.use(facts.sup_at_most(v=w - v, bound=length), p["step"], ends, _boxed(v))
    gains = p.termwise(inner(g, w - v) == -_gain(length), p["step"], ends, _boxed(v))
    most = p.termwise(inner(g, b - v) >= -_gain(m), m, _boxed(b))
    p.qed(shorter, longer, tangent, gains, most, p.have(sup(w - v) ** 2 <= length**2, short))
