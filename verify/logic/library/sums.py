"""Finite sums over low ≤ i ≤ high. Linearity and termwise bounds are ``Derivation.termwise``."""

from verify.logic import *

f, h = sequence("f"), family("h", "h_{#1,#2}", 2)
i, j, k, n, low, high = map(integer, ("i", "j", "k", "n", "low", "high"))
low_2, high_2, c = integer("low_2"), integer("high_2"), real("c")


@lemma
def sum_of_constant() -> Stating:
    """A sum of equal terms is their number times the term."""
    yield assume(high >= low - 1)
    yield total(i, low, high, c) == (high - low + 1) * c


@lemma
def telescoping() -> Stating:
    """A sum of successive differences is the difference of the ends."""
    yield assume(high >= low - 1)
    yield total(i, low, high, f(i + 1) - f(i)) == f(high + 1) - f(low)
    p = yield proof
    rise = f(i + 1) - f(i)
    goal = forall(n, n >= low - 1, total(i, low, n, rise) == f(n + 1) - f(low))
    with p.induction(goal) as each:
        p.qed(total(i, low, n + 1, rise))
    p.qed(each(n=high))


@lemma
def single_term() -> Stating:
    """A sum whose other terms vanish is its one term."""
    yield assume(between(low, k, high))
    yield total(i, low, high, cases(i == k, f(i), 0)) == f(k)
    p = yield proof
    term = cases(i == k, f(i), 0)
    goal = forall(n, n >= low - 1, total(i, low, n, term) == cases(n >= k, f(k), 0))
    with p.induction(goal) as each:
        p.qed(total(i, low, n + 1, term))
    p.qed(each(n=high))


@lemma
def at_least_a_term() -> Stating:
    """A sum of terms that are not negative is at least each of them."""
    yield assume(between(low, k, high), forall(i, between(low, i, high), f(i) >= 0))
    yield total(i, low, high, f) >= f(k)
    p = yield proof
    only = p.termwise(total(i, low, high, f) >= total(i, low, high, cases(i == k, f(i), 0)))
    p.qed(only, single_term)


@lemma
def exchange() -> Stating:
    """Two finite sums may be taken in either order."""
    by_rows = total(i, low, high, total(j, low_2, high_2, h(i, j)))
    yield by_rows == total(j, low_2, high_2, total(i, low, high, h(i, j)))


@lemma
def positive_sum() -> Stating:
    """A sum of one or more positive terms is positive."""
    yield assume(low <= high, forall(i, between(low, i, high), f(i) > 0))
    yield total(i, low, high, f) > 0
    p = yield proof
    p.qed(p.use(at_least_a_term(k=low)))


@lemma
def split() -> Stating:
    """A sum may be cut in two at any index."""
    yield assume(between(low - 1, k, high))
    yield total(i, low, high, f) == total(i, low, k, f) + total(i, k + 1, high, f)
    p = yield proof
    whole, rest = (total(i, start, n + 1, f) for start in (low, k + 1))
    goal = forall(n, n >= k, total(i, low, n, f) == total(i, low, k, f) + total(i, k + 1, n, f))
    with p.induction(goal, total(i, k + 1, k, f)) as each:
        p.qed(whole, rest)
    p.qed(each(n=high))


@lemma
def shift() -> Stating:
    """The index of a sum may be shifted."""
    yield assume(high >= low - 1)
    yield total(i, low, high, f(i + k)) == total(i, low + k, high + k, f)
    p = yield proof
    goal = forall(n, n >= low - 1, total(i, low, n, f(i + k)) == total(i, low + k, n + k, f))
    with p.induction(goal) as each:
        p.qed(total(i, low, n + 1, f(i + k)), total(i, low + k, n + 1 + k, f))
    p.qed(each(n=high))


@lemma
def in_blocks() -> Stating:
    """A sum of n·k terms is that of n blocks of k, which may be added place by place."""
    yield assume(n >= 0, k >= 0)
    yield total(i, 0, n * k - 1, f) == total(i, 0, k - 1, total(j, 0, n - 1, f(i + j * k)))
    p = yield proof
    m = integer("m")

    def blocks(m: Formula | int) -> Formula:
        return total(j, 0, m - 1, total(i, 0, k - 1, f(i + j * k)))

    goal = forall(m, m >= 0, total(i, 0, m * k - 1, f) == blocks(m))
    with p.induction(goal, blocks(0), total(i, 0, -1, f)) as each:
        cut = p.use(split(low=0, k=m * k - 1, high=(m + 1) * k - 1))
        last = p.use(shift(low=0, high=k - 1, k=m * k))
        p.qed(each.hypothesis, cut, last, blocks(m + 1))
    turned = exchange(h=lambda j, i: f(i + j * k), low=0, high=n - 1, low_2=0, high_2=k - 1)
    p.qed(each(m=n), turned)
