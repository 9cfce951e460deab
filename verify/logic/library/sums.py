"""Finite sums over low ≤ i ≤ high. Linearity and termwise bounds are ``Derivation.termwise``."""

from verify.arithmetic.formula import Formula
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    cases,
    family,
    forall,
    implies,
    integer,
    lemma,
    proof,
    real,
    sequence,
    total,
)

f, h = sequence("f"), family("h", "h_{#1,#2}", 2)
i, j, k, n, low, high = map(integer, ("i", "j", "k", "n", "low", "high"))
low_2, high_2, c = integer("low_2"), integer("high_2"), real("c")


@lemma
def sum_of_constant() -> Stating:
    yield assume(high >= low - 1)
    yield total(i, low, high, c) == (high - low + 1) * c


@proof(sum_of_constant)
def _(p: Derivation) -> None:
    goal = forall(n, n >= low - 1, total(i, low, n, c) == (n - low + 1) * c)
    with p.induction(goal, total(i, low, low - 1, c)) as each:
        p.qed(each.hypothesis, total(i, low, n + 1, c))
    p.qed(each(n=high))


@lemma
def telescoping() -> Stating:
    yield assume(high >= low - 1)
    yield total(i, low, high, f(i + 1) - f(i)) == f(high + 1) - f(low)


@proof(telescoping)
def _(p: Derivation) -> None:
    rise = f(i + 1) - f(i)
    goal = forall(n, n >= low - 1, total(i, low, n, rise) == f(n + 1) - f(low))
    with p.induction(goal, total(i, low, low - 1, rise)) as each:
        p.qed(each.hypothesis, total(i, low, n + 1, rise))
    p.qed(each(n=high))


@lemma
def single_term() -> Stating:
    yield assume(between(low, k, high))
    yield total(i, low, high, cases(i == k, f(i), 0)) == f(k)


@proof(single_term)
def _(p: Derivation) -> None:
    term = cases(i == k, f(i), 0)
    goal = forall(n, n >= low - 1, total(i, low, n, term) == cases(n >= k, f(k), 0))
    with p.induction(goal, total(i, low, low - 1, term)) as each:
        p.qed(each.hypothesis, total(i, low, n + 1, term))
    p.qed(each(n=high))


@lemma
def at_least_a_term() -> Stating:
    yield assume(between(low, k, high), forall(i, between(low, i, high), f(i) >= 0))
    yield total(i, low, high, f) >= f(k)


@proof(at_least_a_term)
def _(p: Derivation) -> None:
    only = p.termwise(total(i, low, high, f) >= total(i, low, high, cases(i == k, f(i), 0)))
    p.qed(only, single_term)


@lemma
def exchange() -> Stating:
    by_rows = total(i, low, high, total(j, low_2, high_2, h(i, j)))
    yield by_rows == total(j, low_2, high_2, total(i, low, high, h(i, j)))


@proof(exchange)
def _(p: Derivation) -> None:
    row, column = total(j, low_2, high_2, h(i, j)), total(i, low, n, h(i, j))
    by_rows, by_columns = total(i, low, n, row), total(j, low_2, high_2, column)
    with p.strong_induction(forall(n, by_rows == by_columns), n - low + 1) as each:
        with p.show(implies(n < low, by_columns == 0)) as empty:
            p.termwise(by_columns == 0, column)
        shorter = total(j, low_2, high_2, total(i, low, n - 1, h(i, j)))
        with p.show(
            implies(n >= low, by_columns == shorter + total(j, low_2, high_2, h(n, j)))
        ) as longer:
            p.termwise(longer.goal, column)
        p.qed(empty, longer, by_rows, each.hypothesis(n=n - 1))
    p.qed(each(n=high))


@lemma
def positive_sum() -> Stating:
    yield assume(low <= high, forall(i, between(low, i, high), f(i) > 0))
    yield total(i, low, high, f) > 0


@proof(positive_sum)
def _(p: Derivation) -> None:
    p.qed(p.use(at_least_a_term(k=low)))


@lemma
def split() -> Stating:
    yield assume(between(low - 1, k, high))
    yield total(i, low, high, f) == total(i, low, k, f) + total(i, k + 1, high, f)


@proof(split)
def _(p: Derivation) -> None:
    whole, rest = (total(i, start, n + 1, f) for start in (low, k + 1))
    goal = forall(n, n >= k, total(i, low, n, f) == total(i, low, k, f) + total(i, k + 1, n, f))
    with p.induction(goal, total(i, k + 1, k, f)) as each:
        p.qed(each.hypothesis, whole, rest)
    p.qed(each(n=high))


@lemma
def shift() -> Stating:
    yield assume(high >= low - 1)
    yield total(i, low, high, f(i + k)) == total(i, low + k, high + k, f)


@proof(shift)
def _(p: Derivation) -> None:
    def sides(n: Formula) -> list[Formula]:
        return [total(i, low, n, f(i + k)), total(i, low + k, n + k, f)]

    goal = forall(n, n >= low - 1, sides(n)[0] == sides(n)[1])
    with p.induction(goal, sides(low - 1)) as each:
        p.qed(each.hypothesis, sides(n + 1))
    p.qed(each(n=high))
