"""The kernel against brute force, on random formulas with every construct and sort.

Each formula is built together with its value, by plain Python that shares nothing with the kernel.
The kernel is told the world and what each term means, and must never deny what is so.
"""

import math
import operator
import random
from fractions import Fraction

import pytest

from verify.arithmetic.formula import Formula, Node
from verify.logic import *
from verify.logic.kernel import rules
from verify.logic.kernel.terms import BINDERS, build, free, opened, parts

x, n, v, yes = real("x"), integer("n"), vector("v"), Kind("truth")("yes")
f, count = family("f", "f(#1)", ["real"]), family("count", "c(#1, #2)", 2, "integer")
chance, likes = family("Pr", "P(#1)", ["truth"]), family("likes", "L(#1)", ["real"], "truth")
size, shift = family("size", "s(#1)", ["vector"]), family("shift", "w(#1)", 1, "vector")
square = define("S(#1)", x)(lambda x: x * x - n)
hidden = define("H(#1)", x, opaque=True)(lambda x: x + n)
small = define("K(#1)", x, opaque=True)(lambda x: x < n)
ramp = define("R(#1)", x, opaque=True)(lambda x: entries(integer("i"), x * integer("i")))
INDICES = [integer(name) for name in "ijn"]  # one of them shadows a free variable
ORDERS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
ORDERS |= {"=": operator.eq, "≠": operator.ne}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "max": max, "min": min}


class Formulas:
    """Each method gives a formula of one sort, and a function from a world to its value."""

    def __init__(self, seed):
        self.draw = random.Random(seed)

    def one_of(self, depth, leaves, *makers):
        if depth <= 0:
            leaf = self.draw.choice(leaves)
            return leaf, (lambda at: at[leaf]) if isinstance(leaf, Node) else (lambda at: leaf)
        return self.draw.choice(makers)()

    def apply(self, write, compute, *operands):
        return write(*(a for a, _ in operands)), lambda at: compute(*(g(at) for _, g in operands))

    def binder(self, write, compute, body, *ends):
        i = self.draw.choice(INDICES)
        return write(i, body[0], *(a for a, _ in ends)), lambda at: compute(
            lambda k: body[1](at | {i: k}), *(g(at) for _, g in ends)
        )

    def arithmetic(self, of, depth):
        op = self.draw.choice(list(ARITHMETIC))
        return self.apply(lambda *a: Formula(op, *a), ARITHMETIC[op], of(depth), of(depth))

    def integer(self, depth):
        d = depth - 1
        return self.one_of(
            depth,
            [*INDICES, 0, 1, 2, -1],
            lambda: self.integer(0),
            lambda: self.arithmetic(self.integer, d),
            lambda: self.apply(count, lambda a, b: a - 2 * b, self.integer(d), self.integer(d)),
            lambda: self.apply(lambda a: Formula("floor", a), math.floor, self.real(d)),
            lambda: self.apply(lambda a: Formula("ceil", a), math.ceil, self.real(d)),
            lambda: self.binder(
                lambda i, holds: first(i, any_of(holds, i >= 2)),
                lambda holds: next(k for k in range(3) if holds(k) or k == 2),
                self.truth(d),
            ),
        )

    def real(self, depth):
        d, power = depth - 1, self.draw.choice([0, 2, 3, -1, -2, 13])
        body, ends = (lambda: self.real(d)), (lambda: (self.integer(0), self.integer(0)))
        return self.one_of(
            depth,
            [x, *INDICES, Fraction(1, 2), 0, -1],
            lambda: self.integer(depth),
            lambda: self.arithmetic(self.real, d),
            lambda: self.apply(lambda *a: Formula("/", *a), Fraction, body(), body()),
            lambda: self.apply(
                lambda a: Formula("**", a, power), lambda a: Fraction(a) ** power, body()
            ),
            lambda: self.apply(lambda a: Formula("abs", a), abs, body()),
            lambda: self.apply(lambda a: Formula("neg", a), operator.neg, body()),
            lambda: self.apply(f, lambda a: 1 - a * a, body()),
            lambda: self.apply(chance, lambda a: Fraction(1 + a, 3), self.truth(d)),
            lambda: self.apply(size, lambda a: a(0) + 2 * a(1), self.vector(d)),
            lambda: self.apply(lambda a, k: a(k), lambda a, k: a(k), self.vector(d), ends()[0]),
            lambda: self.named(square, lambda a, n: a * a - n, d),
            lambda: self.named(hidden, operator.add, d),
            lambda: self.apply(cases, lambda c, a, b: a if c else b, self.truth(d), body(), body()),
            lambda: self.binder(
                lambda i, term, a, b: total(i, a, b, Formula("+", term, 0)),
                lambda term, a, b: sum(map(term, range(a, b + 1))),
                body(),
                *ends(),
            ),
            lambda: self.binder(
                lambda i, term, a, b: greatest(i, a, b, Formula("+", term, 0)),
                lambda term, a, b: max(map(term, range(a, b + 1))),
                body(),
                *ends(),
            ),
            lambda: self.binder(
                lambda i, term: supremum(i, cases(i <= 1, term, -9)),
                lambda term: max(term(0), term(1), -9),
                body(),
            ),
            lambda: self.recursion(d),
        )

    def named(self, name, compute, depth):
        term, value = self.real(depth)
        return name(term), lambda at: compute(value(at), at[n])

    def recursion(self, depth):
        k, (step, after), (start, begun) = INDICES[0], self.real(depth), self.real(depth)
        length, steps = self.integer(0)

        def value(at):
            term = begun(at)
            for index in range(steps(at)):
                term = after(at | {k: index, x: term})
            return term

        return recursion(k, x, step, start, length), value

    def vector(self, depth):
        d = depth - 1
        return self.one_of(
            depth,
            [v],
            lambda: self.apply(shift, lambda a: lambda k: a + k, self.integer(d)),
            lambda: self.apply(ramp, lambda a: lambda k: a * k, self.real(d)),
            lambda: self.binder(
                lambda i, a: entries(i, Formula("+", a, 0)), lambda g: g, self.real(d)
            ),
            lambda: self.apply(
                operator.sub, lambda a, b: lambda k: a(k) - b(k), self.vector(d), self.vector(d)
            ),
        )

    def comparison(self, depth):
        op = self.draw.choice(list(ORDERS))
        return self.apply(lambda a, b: build(op, a, b), ORDERS[op], self.real(depth), self.real(0))

    def truth(self, depth):
        d = depth - 1

        def some(count=0):
            return [self.truth(d) for _ in range(count or self.draw.randint(2, 3))]

        def quantified(write, compute):
            return self.binder(
                lambda i, holds: write(i, between(0, i, 1), holds),
                lambda holds: compute(map(holds, range(2))),
                self.truth(d),
            )

        if depth <= 0 and self.draw.random() < 0.8:
            return self.draw.choice(self.atoms)
        return self.one_of(
            depth,
            [yes],
            lambda: self.comparison(depth),
            lambda: self.apply(all_of, lambda *a: all(a), *some()),
            lambda: self.apply(any_of, lambda *a: any(a), *some()),
            lambda: self.apply(implies, lambda a, b: b or not a, *some(2)),
            lambda: self.apply(iff, operator.eq, *some(2)),
            lambda: self.apply(operator.invert, operator.not_, *some(1)),
            lambda: self.apply(likes, lambda a: a > 0, self.real(d)),
            lambda: self.named(small, operator.lt, d),
            lambda: quantified(forall, all),
            lambda: quantified(exists, any),
        )

    def event(self):
        join, compute = self.draw.choice([(all_of, all), (any_of, any)])
        atoms = self.draw.choices(self.atoms, k=self.draw.randint(2, 3))
        joined = self.apply(join, lambda *a: compute(a), *atoms)
        return self.apply(chance, lambda a: Fraction(1 + a, 3), joined)

    def world(self):
        """Values for the variables. Few atoms serve in it, so that many terms are nearly alike."""
        self.atoms = [self.comparison(0) for _ in range(2)]
        numbers = {i: self.draw.randint(-1, 2) for i in INDICES}
        return numbers | {x: Fraction(self.draw.randint(-3, 3), 2), yes: self.draw.random() < 0.5}


def meanings(term):
    """What the kernel says of each closed term of a formula."""
    if isinstance(term, Node) and term.op != "symbol":
        if term.op in ("defined", "first", "sum", "greatest", "supremum", "recursion"):
            yield rules.meaning(term)
        inner = term.args[2:] if term.op in BINDERS else [*parts(term)]
        for part in [opened(term)] if opened(term) is not term else inner:
            yield from meanings(part)


def follows(goal, facts):
    try:
        return bool(rules.follows(goal, facts))
    except rules.DoesNotFollow:
        return False


@pytest.mark.parametrize("seed", range(4))
def test_the_truth_about_a_world_never_leads_to_a_contradiction(seed):
    formulas, tried, settled = Formulas(seed), 0, 0
    while tried < 60:
        at = formulas.world()
        told = [i == k if i is not yes else yes if k else ~yes for i, k in at.items()]
        drawn = [formulas.real(formulas.draw.randint(1, 3)) for _ in range(8)]
        drawn += [formulas.event() for _ in range(8)]
        claim, holds = formulas.truth(2)
        try:
            at[v] = lambda k: 3 - k
            told += [build("=", term, Fraction(value(at))) for term, value in drawn]
            truth = claim if holds(at) else ~claim
        except (ZeroDivisionError, ValueError):  # it has no value
            continue
        tried += 1
        facts = [*map(rules.assume, told), *(m for each in (*told, claim) for m in meanings(each))]
        assert not follows(~truth, facts), (seed, tried)
        settled += bool(free(truth)) and follows(truth, facts)
    assert settled > 15  # so the facts do reach z3
