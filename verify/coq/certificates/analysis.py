"""Goals with exp, log and real powers, which are brought down to polynomial arithmetic.

A power of a positive base is an exponential, and the logarithm of a product is a sum. A logarithm
is known through its exponential, and an exponential is a product of powers of a few others. The
rest is inequalities: order, series and tangents, each added where the search's point breaks it.
"""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from verify.arithmetic.formula import Formula, Node
from verify.coq.certificates.cases import NoLawLeft
from verify.coq.certificates.goals import Clause, Fact, Goal, Law, opened_fully
from verify.coq.certificates.polynomials import Monomial, Polynomial, content
from verify.coq.syntax import INVERSE, POWER, listed
from verify.logic.kernel.language import all_of, implies
from verify.logic.kernel.terms import RELATIONS, build, contains, free, substitute

_exp, _log = (functools.partial(Formula, op) for op in ("exp", "log"))
_HIGHEST_POWER, _FARTHEST_POINT, _MOST_POINTS = 40, 20, 30
_LARGEST_SPLIT = 10**15
"""The logarithm of a larger number is not taken apart."""


class SignWanted(Exception):
    """It must first be known whether a term, its argument, is positive."""


@dataclass
class Analysis(Goal):
    positive: Mapping[str, str | None] = field(default_factory=dict)
    """For terms whose sign is decided, the proof that they are positive, or None."""
    curious: bool = True
    """Whether it asks for the signs of other terms."""
    products: bool = True
    """Whether exponentials are taken apart."""
    whole: bool = False
    """Whether logarithms are left whole, so that a root is known only by its power."""
    order: int = 0
    """The series that are used have degrees up to twice this, and one."""
    boxed: bool = False
    """Whether the hypotheses that tie variables together are left out."""
    exponentiated: bool = False
    """Whether the exponentials of the conclusion's two sides are looked at."""
    _exponents: list[Any] = field(default_factory=list)
    _logarithms: list[tuple[Any, str]] = field(default_factory=list)
    _powers: list[tuple[Any, Any]] = field(default_factory=list)
    _ends: set[Any] = field(default_factory=set)
    _points: int = 0

    def _positive(self, x: Any) -> str | None:
        if type(x) is int:
            return f"(numeral_sign {x})" if x > 0 else None
        text = self.printer.argument(x)
        if self.curious and text not in self.positive:
            raise SignWanted(x)
        return self.positive.get(text)

    def rewriting(self, x: Node) -> Law | None:
        if law := super().rewriting(x):
            return law
        match x.form:
            case "**", a, e if proof := self._positive(a):
                self._powers.append((_log(a), e))
                if free(a) and free(e) and a.op in ("*", "/"):  # its logarithm is taken apart
                    self._logarithms.append((a, proof))
                return self.cited("power_by_exp", a, e, proof), [], _exp(Formula("*", e, _log(a)))
            case "log", a if not self.whole:
                return self._logarithm(a)
        return None

    def _logarithm(self, x: Any) -> Law | None:
        form, p = getattr(opened_fully(x), "form", ()), self.polynomial(x)
        if not p.variables and p.constant == 1:
            return self.cited("ln_of_one", x), [build("=", x, 1)], 0
        if not p.variables and p.constant > 0:
            top, bottom = p.constant.numerator, p.constant.denominator
            small = [k for k in range(2, min(top, 100)) if top % k == 0 and top < _LARGEST_SPLIT]
            split = ("*", small[0], top // small[0]) if small else ()
            form = ("/", top, bottom) if bottom > 1 else split
        match form:
            case "exp", a:
                return self.cited("ln_of_exp", a), [], a
            case "**", a, e if proof := self._positive(a):
                return self.cited("ln_of_power", a, e, proof), [], Formula("*", e, _log(a))
            case "*" | "/" as op, a, b if all(map(self._positive, (a, b))):
                name, sign = ("ln_of_product", "+") if op == "*" else ("ln_of_quotient", "-")
                proof = self.cited(name, x, a, b, *map(self._positive, (a, b)))
                return proof, [build("=", x, Formula(op, a, b))], Formula(sign, _log(a), _log(b))
        return None

    def describe(self, x: Any, number: int) -> None:
        match x.form:
            case "exp", a:
                self._exponents.append(a)
                self.law(x > 0, "exp_sign", a)
            case "log", a if proof := self._positive(a):
                self._logarithms.append((a, proof))
            case "**", a, e:
                self.law(implies(build("=", a, 0), build("<", 0, e), x == 0), "power_of_zero", a, e)
        super().describe(x, number)

    def state(self, facts: Sequence[Fact], conclusion: Fact) -> None:
        """The first of the facts is the conjunction of a scalar statement's hypotheses."""
        super().state(facts, conclusion)
        if self.boxed:
            self.clauses = [x for x in self.clauses if x[1] is not facts[0] or _is_bound(x[0])]
        if self.exponentiated:
            if conclusion.formula.op not in RELATIONS or not contains(conclusion.formula, "log"):
                raise NoLawLeft
            for side in conclusion.formula.args:
                self.polynomial(_exp(side))
        for a, x in product(self._exponents, facts[0].formula.args):
            for y, end in (x.args, x.args[::-1]) if x.op in RELATIONS else ():
                curved = self.polynomial(a).degree > 1 and not free(end)
                telling = y not in free(end) and (curved or contains(end, "log"))
                if telling and self._is_factor(y, a):
                    self._ends.add((a, there := substitute(a, {y: end})))
                    self.polynomial(_exp(there))
        for a, proof in self._logarithms:
            self.law(_exp(_log(a)) == a, "exp_of_ln", a, proof)
        self.polynomial(_exp(0))
        self._take_apart()
        for a, p in [(a, self.polynomial(a)) for a in self._exponents]:
            for law in _bounds(a, p.constant, 2) if p.terms and not p.variables else ():
                self.law(*law)

    def _is_factor(self, y: Any, a: Any) -> bool:
        """Whether y is a variable that stands in an exponent by itself, and not in a logarithm."""
        is_variable = getattr(y, "op", "") == "symbol"
        return is_variable and self.polynomial(y).variables <= self.polynomial(a).variables

    def _cancelled(self, p: Polynomial) -> Polynomial:
        """With no variable beside its own inverse. The search must show that this is the same."""
        for x in (x for x in self.unknowns.values() if x.number in p.variables):
            if x.node.op == "apply" and (divisor := self.polynomial(x.node.args[1])).degree == 1:
                pair, total = (divisor * x.value).terms, Polynomial({})
                both = Counter(max(pair)) if [*pair.values()] == [1] else Counter()
                for m, c in p.terms.items():
                    rest = Counter(m) - both if both <= Counter(m) else Counter(m)
                    total += Polynomial({tuple(rest.elements()): c})
                p = total
        return p

    def _take_apart(self) -> None:
        """Say of each exponential that it is a product of powers of the plainest ones."""
        exponents = [(a, self._cancelled(self.polynomial(a))) for a in self._exponents]
        multiples: dict[Monomial, list[Fraction]] = {}
        for m, c in (term for _, p in exponents for term in p.terms.items()):
            multiples.setdefault(m, []).append(c)
        # All are whole multiples of a unit, and positive ones if that may be.
        units = {m: Fraction(*content(x)) * (1 if max(x) > 0 else -1) for m, x in multiples.items()}
        nodes = [x.node for x in self.unknowns.values()]
        for a, p in exponents:
            counts = {m: int(c / units[m]) for m, c in p.terms.items()}
            powers = [(n, _times(units[m], *(nodes[x] for x in m))) for m, n in counts.items()]
            low = all(abs(n) <= _HIGHEST_POWER for n in counts.values())
            if not powers or (self.products and low and [*counts.values()] != [1]):
                below = ((-n, u) for n, u in powers if n < 0)
                self._same_sums([(1, a), *below], [(n, u) for n, u in powers if n > 0])

    def _same_sums(self, *sides: list[tuple[int, Any]]) -> None:
        sums, products, lists = [], [], []
        for side in sides:
            total: Any = 0
            whole: Any = 1
            for n, a in reversed(side):
                total, whole = Formula("*", n, a) + total, POWER(_exp(a), n) * whole
            sums.append(total)
            products.append(whole)
            pairs = (f"({n}%nat, {self.printer.argument(a)})" for n, a in side)
            lists.append(listed(pairs))
        law = implies(build("=", *sums), build("=", *products))
        self.law(law, "exp_of_sums", *lists, urgent=True)

    def refine(self, point: dict[int, Any]) -> bool:
        pairs = list(combinations(self._exponents, 2))
        groups = [
            self._orders(product(self._exponents, [0])),
            self._orders(x for x in pairs if self._are_akin(*x)),
            self._orders(pairs),
            self._series(0),
            self._bernoulli(),
            self._near(point, numeric=True),
        ]
        groups += [*map(self._series, range(1, self.order + 1)), self._near(point, numeric=False)]
        for group in groups:
            if sum(self.law(*law) for law in group if not self.holds(law[0], point)):
                return True
        return False

    def _are_akin(self, a: Any, b: Any) -> bool:
        """Whether two exponents share several variables, or one is the other at a range's end."""
        p, q = self.polynomial(a), self.polynomial(b)
        return (a, b) in self._ends or len(p.variables & q.variables) > 1

    def _orders(self, pairs: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
        for a, b in (each for pair in pairs for each in (pair, pair[::-1])):
            yield implies(build("<", a, b), _exp(a) < _exp(b)), "exp_order", a, b

    def _series(self, k: int) -> Iterator[tuple[Any, ...]]:
        logarithms = {self.polynomial(_log(a)) for a, _ in self._logarithms}
        for a, proof in self._logarithms:
            if self.polynomial(a).variables:
                below = _log(a) <= _log_series(k, Formula("-", 1, a))
                yield below, f"ln_below_series {k}", a, proof
                yield -_log(a) <= _log_series(k, 1 - INVERSE(a)), f"ln_above_series {k}", a, proof
        for a in list(self._exponents):
            if self.polynomial(a).variables and self.polynomial(a) not in logarithms:
                yield _exp_series(k, a) <= _exp(a), f"exp_above_series {k}", a
                yield _exp(a) * _exp_series(k, Formula("neg", a)) <= 1, f"exp_below_series {k}", a

    def _bernoulli(self) -> Iterator[tuple[Any, ...]]:
        for a, t in self._powers:
            if self.polynomial(t).variables:
                power, line = _exp(t * a), 1 + t * (_exp(a) - 1)
                inside, outside = all_of(0 <= t, t <= 1), (1 <= t) | (t <= 0)
                law = implies(inside, power <= line) & implies(outside, line <= power)
                yield law, "bernoulli", a, t

    def _near(self, point: dict[int, Any], *, numeric: bool) -> Iterator[tuple[Any, ...]]:
        """Bounds from the values of exp near the point; first of those that are mere numbers."""
        known = {self.polynomial(_log(a)): self.polynomial(a) for a, _ in self._logarithms}
        for a in list(self._exponents):
            p = self.polynomial(a)
            is_number = not known.get(p, p).variables
            if not p.terms or is_number != numeric or self._points > _MOST_POINTS:
                continue
            x, y = (self.polynomial(each).value(point) for each in (a, _exp(a)))
            if y <= 0:
                continue
            ends = float(max(-1000, min(1000, x))), math.log(int(y.p)) - math.log(int(y.q))
            if numeric:
                yield from _bounds(a, ends[bool(p.variables)], 7)
                continue
            self._points += 1
            digits = min(7, 2 - math.floor(math.log10(min(1, abs(ends[0] - ends[1])) + 1e-9)))
            for end in ends:
                yield from _bounds(a, end, digits)


def _bounds(a: Any, near: float, digits: int) -> Iterator[tuple[Any, ...]]:
    """Bounds on exp(a) that are good to so many digits where a is ``near``."""
    near = float(max(-_FARTHEST_POINT, min(_FARTHEST_POINT, near)))
    k, scale = 2 + digits // 2 + math.ceil(1.9 * abs(near)), 10**digits
    unit = Fraction(10) ** (math.floor(near / math.log(10)) - digits - 1)

    def series(c: Fraction) -> Fraction:
        return sum((c**n / math.factorial(n) for n in range(2 * k + 2)), Fraction(0))

    c = Fraction(round(near * scale), scale)
    low = math.floor(series(c) / unit) * unit
    line = Formula("*", low, Formula("+", 1, a) - c) <= _exp(a)
    law = implies(low <= _exp_series(k, c), implies(build("≤", 0, low), line))
    yield law, f"exp_above_line {k}", c, low, a
    for c in {Fraction(math.ceil(near * scale) + way, scale) for way in (0, -2)}:
        high = math.ceil(1 / series(-c) / unit) * unit
        below = implies(build("≤", 0, high), implies(build("≤", a, c), _exp(a) <= high))
        law = implies(1 <= Formula("*", high, _exp_series(k, Formula("neg", c))), below)
        yield law, f"exp_below_point {k}", c, high, a


def _is_bound(clause: Clause) -> bool:
    return clause[0] == "is" and len(clause[1].difference.variables) < 2


def _times(*factors: Any) -> Any:
    return functools.reduce(functools.partial(Formula, "*"), factors)


def _exp_series(k: int, x: Any) -> Any:
    return sum((POWER(x, n) / math.factorial(n) for n in range(1, 2 * k + 2)), 1)


def _log_series(k: int, y: Any) -> Any:
    return functools.reduce(lambda total, n: total - POWER(y, n) / n, range(1, 2 * k + 2), 0)
