"""Outcomes that are pairs (i, j) with 0 ≤ j < n, numbered as j + i·n."""

from verify.logic import *
from verify.logic.library.sums import in_blocks, shift, single_term

from .symbols import h, i, indicator, j, k, n, t

__all__ = ["in_turn", "members", "quotient", "remainder", "remainder_range", "sum_over_pairs"]

g, m = family("g", "g(#1, #2)", 2), integer("m")


@define(r"\operatorname{div}(#1, #2)", k, n, opaque=True)
def quotient(k: Formula, n: Formula) -> Formula:
    """The first member of the pair k."""
    return Formula("floor", k / n)


@define(r"(#1 \bmod #2)", k, n, opaque=True)
def remainder(k: Formula, n: Formula) -> Formula:
    """The second member of the pair k."""
    return k - n * quotient(k, n)


@lemma
def floor_of_quotient() -> Stating:
    """A number between two successive multiples of n has the first as its quotient."""
    yield assume(n >= 1, j * n <= h, h < (j + 1) * n)
    yield j == floor(h / n)
    p = yield proof
    p.qed(p.have([j <= h / n, h / n < j + 1], p.hypotheses))


@lemma
def remainder_range() -> Stating:
    """A remainder is less than its divisor."""
    yield assume(n >= 1)
    yield between(0, remainder(k, n), n - 1)
    p = yield proof
    p.qed(p.have([remainder(k, n) >= 0, remainder(k, n) < n], remainder(k, n), quotient(k, n)))


@lemma
def members() -> Stating:
    """The members of a pair lie in their ranges."""
    yield assume(n >= 1, between(0, k, m * n - 1))
    yield [between(0, quotient(k, n), m - 1), between(0, remainder(k, n), n - 1)]
    p = yield proof
    inside = p.have([quotient(k, n) > -1, quotient(k, n) < m], remainder_range, remainder(k, n))
    p.qed(inside, remainder_range)


@lemma
def sum_over_pairs() -> Stating:
    """A sum over the pairs is a double sum over their members."""
    yield assume(m >= 0, n >= 1)
    flat = total(k, 0, m * n - 1, g(quotient(k, n), remainder(k, n)))
    yield flat == total(i, 0, m - 1, total(j, 0, n - 1, g(i, j)))
    p = yield proof
    pair = j + i * n
    term = g(quotient(pair, n), remainder(pair, n))
    coded, plain = (total(j, 0, n - 1, total(i, 0, m - 1, x)) for x in (term, g(i, j)))
    meanings = quotient(pair, n), remainder(pair, n), floor_of_quotient(h=pair, j=i)
    same = p.termwise(coded == plain, meanings, over=[j, i])
    p.qed(same, in_blocks(f=lambda k: g(quotient(k, n), remainder(k, n)), n=m, k=n))


@lemma
def in_turn() -> Stating:
    """If n take turns for m rounds, each has m of the times 1, …, m·n."""
    turn = indicator(remainder(t - 1, n) == k)
    yield assume(m >= 0, between(0, k, n - 1))
    yield total(t, 1, m * n, turn) == m
    p = yield proof
    moved = p.use(shift(f=entries(t, turn), k=1, low=0, high=m * n - 1))
    sums = [total(i, 0, m * n - 1, indicator(remainder(x, n) == k)) for x in (i + 1 - 1, i)]
    rounds = p.use(sum_over_pairs(g=lambda i, j: indicator(j == k)))
    once = p.use(single_term(f=lambda j: 1, low=0, high=n - 1))
    p.qed(moved, p.termwise(sums[0] == sums[1]), rounds, once)
