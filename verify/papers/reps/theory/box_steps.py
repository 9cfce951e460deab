"""The gradient step of Algorithm 4 on a box, in ℓ2 and in ℓ∞, as a formula."""

from . import facts
from .standing import finite_mdp
from .symbols import *

g, b, L, radius, m = vector("g"), vector("b"), real("L"), real("radius", "D"), real("m")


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
    with p.each_term("", s):
        p.use(lowest_in_an_interval(x=v(s), y=w(s), z=b(s), slope=g(s)), p["step"])


@lemma
def lowest_in_an_interval() -> Stating:
    """On an interval, a parabola is lowest at the point that is nearest to its vertex."""
    x, y, z, slope = map(real, ("x", "y", "z", "slope"))
    yield assume(L > 0, abs(z) <= radius, y == clipped(x - slope / L, radius))
    yield slope * (y - x) + L / 2 * (y - x) ** 2 <= slope * (z - x) + L / 2 * (z - x) ** 2


def _gain(length: Any) -> Formula:
    """The most that a step of this length can gain."""
    return over_states(abs(g(s)) * minimum(_room(s), length))


@finite_mdp.lemma
def least_in_sup() -> Stating:
    """No point of the box is lower on the parabola than the step in ℓ∞."""
    yield from _least(step_in_sup, lambda d: sup(d) ** 2)
    p = yield proof
    length, other = _length(v, g, L, radius), sup(b - v)
    best = p.use(best_length(m=other))
    own = p.have(length >= 0, best)
    short = p.use(facts.sup_at_most(v=w - v, bound=length), p["step"], own, _boxed(v))
    gains = p.termwise(inner(g, w - v) == -_gain(length), p["step"], own, _boxed(v))
    most = p.termwise(inner(g, b - v) >= -_gain(other), sup(b - v), _boxed(b))
    p.qed(best, gains, most, p.have(L * sup(w - v) ** 2 <= L * length**2, short))


@finite_mdp.lemma
def best_length() -> Stating:
    """No other length m of the step in ℓ∞ gains more, net of its cost."""
    length = _length(v, g, L, radius)
    yield assume(L > 0, m >= 0, _boxed(v))
    yield [length >= 0, L / 2 * length**2 - _gain(length) <= L / 2 * m**2 - _gain(m)]
    p = yield proof
    more, bounds = _gain(m) - _gain(length), p.meaning(length)
    top, attains = p.choose(s, [is_state(s), minimum(_room(s), _pull(s) / L) == length], length)
    pulled = p.termwise(_pull(top) >= 0)
    ends = p.have([length >= 0, length <= _room(top)], attains, pulled, p[_boxed(v)](s=top))
    with p.show(implies(m <= length, more <= (m - length) * (L * length))) as shorter:
        lost = p.termwise(more <= (m - length) * _pull(top), ends, over=s)
        p.qed(lost, p.have(L * length <= _pull(top), attains))
    with p.show(implies(m > length, more <= (m - length) * (L * length))) as longer:
        free = over_states(cases(_room(s) > length, abs(g(s)), 0))
        won = p.termwise(more <= (m - length) * free, over=s)
        # Of the entries that could move further, take the one with the least room.
        tight = entries(s, cases(_room(s) > length, -_room(s), -2 * radius - 1))
        least = max_over_states(tight(s))
        k, first = p.choose(s, [is_state(s), tight(s) == least], least)
        order = p.meaning(least), first, _boxed(v)
        with p.show(implies(_room(k) <= length, free == 0)) as none:
            p.termwise(free == 0, order, over=s)
        with p.show(implies(_room(k) > length, free <= L * length)) as some:
            same = p.termwise(free <= _pull(k), order, over=s)
            p.qed(same, p.have(_pull(k) / L <= length, bounds(s=k), first))
        p.qed(won, p.have(free <= L * length, none, some, ends))
    tangent = p.have((m - length) * (L * length) <= L / 2 * m**2 - L / 2 * length**2)
    p.qed(ends, shorter, longer, tangent)
