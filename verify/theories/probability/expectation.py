"""Expectation, taken one draw at a time, and conditional expectation given the first draws."""

from verify.logic import *
from verify.logic.library.sums import in_blocks

from .branching import extension, mass_of_extension, weighted, whole_past
from .symbols import *
from .symbols import T, conditional, k, n, t

__all__ = ["earlier_horizon", "last_draw", "no_draw", "total_mass", "tower", "tree"]

X = family("X", "X(#1)", 1)


@weighted.lemma
def last_draw() -> Stating:
    """An expectation may be taken over the last draw first."""
    yield assume(T >= 1)
    inner = next_mean(T, omega, lambda k: X(extended(T, omega, k)))
    yield E(T, X) == E(T - 1, inner)
    p = yield proof
    size, longer = histories(T - 1), extended(T, omega, k)
    by_draw = total(k, 0, K - 1, path_chance(T, omega + k * size) * X(omega + k * size))
    blocks = in_blocks(f=lambda h: path_chance(T, h) * X(h), n=K, k=size)
    leaves = p.have(histories(T) == K * size, histories(T), size)
    split = p.have(E(T, X) == total(omega, 0, size - 1, by_draw), blocks, leaves, p["some outcome"])
    with p.each_term(total(omega, 0, size - 1, by_draw) == E(T - 1, inner), omega) as each:
        factors = mass_of_extension(t=T, h=omega), longer
        p.termwise(by_draw == path_chance(T - 1, omega) * inner, factors, over=k)
    p.qed(split, each)


@weighted.lemma
def no_draw() -> Stating:
    """Before the first draw there is only the empty history, which is 0."""
    yield assume(T <= 0)
    yield E(T, X) == X(0)
    p = yield proof
    one = p.have([histories(T) == 1, path_chance(T, 0) == 1], histories(T), path_chance(T, 0))
    p.qed(one, [total(omega, 0, last, path_chance(T, omega) * X(omega)) for last in (0, -1)])


@weighted.lemma
def earlier_horizon() -> Stating:
    """What the first t draws settle has the same expectation at every later horizon."""
    yield assume(between(0, t, T))
    yield E(T, early := X(past(t, omega))) == E(t, X)
    p = yield proof
    start = p.termwise(E(t, early) == E(t, X), whole_past(h=omega), over=omega)
    with p.induction(forall(n, n >= t, E(n, early) == E(t, X)), start) as each:
        inner = next_mean(n + 1, omega, lambda k: X(past(t, extended(n + 1, omega, k))))
        with p.each_term(E(n, inner) == E(n, early), omega) as same:
            whole, unchanged = total(k, 0, K - 1, chance(n + 1, omega, k)), extension["before"]
            kept = p.termwise(inner == early * whole, unchanged(i=t, t=n + 1, h=omega), over=k)
            p.qed(kept, p["chances sum to 1"](t=n + 1, h=omega))
        p.qed(each.hypothesis, same, last_draw(T=n + 1, X=lambda h: X(past(t, h))))
    p.qed(each(n=T))


@weighted.lemma
def total_mass() -> Stating:
    """The probabilities of the histories of T draws sum to 1."""
    yield E(T, 1) == 1
    p = yield proof
    p.qed(earlier_horizon(t=0, X=lambda h: 1), no_draw(T=[0, T], X=lambda h: 1))


tree = weighted.narrowed(facts=[total_mass])
"""Any finite tree of histories."""


def _after(t: Formula | int, h: Formula | int) -> Formula:
    return conditional(T, t, entries(omega, X))(h)


@tree.lemma
def tower() -> Stating:
    """The tower property: the mean of a conditional expectation is the expectation."""
    yield assume(between(0, t, T))
    yield E(T, E_given(T, t, X)) == E(T, X)
    p = yield proof
    start = p.termwise(E(T, _after(T, omega)) == E(T, X), _after(T, omega), over=omega)
    goal = forall(n, between(0, n, T), E(n, _after(n, omega)) == E(T, X))
    with p.induction(goal, start, downward=True) as each:
        onward = next_mean(n, omega, lambda k: _after(n, extended(n, omega, k)))
        back = _after(n - 1, omega), conditional(T, n, entries(omega, X))
        same = p.termwise(E(n - 1, _after(n - 1, omega)) == E(n - 1, onward), back, over=omega)
        p.qed(each.hypothesis, same, last_draw(T=n, X=lambda h: _after(n, h)))
    p.qed(each(n=t), earlier_horizon(X=lambda h: _after(t, h)))
