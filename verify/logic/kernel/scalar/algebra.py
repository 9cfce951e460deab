"""A normal form: sums of rational multiples of products of rational powers of atoms.

An atom is a variable, a sum (under a root or in a denominator), an exponential, a logarithm, or

    L_k(x) = ∫₀¹ t^k / (1 + t(x − 1))^(k+1) dt,     L_0(x) = log(x)/(x − 1),

which is positive and decreasing on x > 0, and has L_k′ = −(k+1) L_{k+1}. It divides out the factor
that vanishes in γ^(c/(1−γ)) = exp(−c L_0(γ)). Every operation here gives a form that equals its
result wherever its arguments are defined; the form may be defined at more points than they are.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from verify.logic.kernel.scalar.enclosures import enclosure
from verify.logic.kernel.scalar.intervals import ONE, ZERO, Interval

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple["Atom", Exponent], ...]

_MAX_DEGREE = 100
"""A polynomial of higher degree is neither factored nor multiplied out."""
_MAX_PRODUCTS = 20_000


class Unwieldy(ArithmeticError):
    """A form is undefined, or too large to write down."""


class Atom(str):
    """An atom is its own printed form, so that atoms compare and sort alike in every process."""

    kind: str
    argument: Form
    order: int
    variables: frozenset[Atom]
    home: Interval
    """The range of a variable."""

    @staticmethod
    def of(kind: str, argument: Form, order: int = 0) -> Atom:
        atom = Atom(f"{kind}{order or ''}({argument})")
        atom.kind, atom.argument, atom.order = kind, argument, order
        atom.variables = argument.variables
        return atom

    @staticmethod
    def variable(name: str, home: Interval) -> Atom:
        atom = Atom(name)
        atom.kind, atom.home, atom.variables = "variable", home, frozenset([atom])
        return atom

    @cached_property
    def base(self) -> Form:
        """The value of the atom."""
        return self.argument if self.kind == "sum" else Form({((self, 1),): ONE})

    @property
    def positive(self) -> bool:
        return self.kind in ("exp", "L")

    @property
    def exponential(self) -> bool:
        """Whether an exponential occurs in it."""
        return "exp(" in self

    def derivative(self, v: Atom) -> Form:
        if self.kind == "variable":
            return constant(1)
        inner = self.argument.derivative(v)
        if self.kind == "L":
            return -(self.order + 1) * quotient_log(self.argument, self.order + 1) * inner
        if self.kind == "log":
            return inner * self.argument**-1
        return inner * self.base if self.kind == "exp" else inner

    def replaced(self, v: Atom, value: Form) -> Form:
        if self.kind == "variable":
            return value
        inner = self.argument.replaced(v, value)
        if self.kind == "L":
            return quotient_log(inner, self.order)
        return inner if self.kind == "sum" else exp(inner) if self.kind == "exp" else log(inner)


class Form:
    """A sum of terms, as a map from monomials to coefficients other than 0."""

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self._derivatives: dict[Atom, Form] = {}

    @cached_property
    def text(self) -> str:
        terms = sorted(self.terms.items())
        return " + ".join(" ".join([str(c), *(f"{a}^{e}" for a, e in m)]) for m, c in terms)

    def __str__(self) -> str:
        return self.text

    @cached_property
    def powers(self) -> list[tuple[Atom, Exponent]]:
        return sorted({power for monomial in self.terms for power in monomial})

    @cached_property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(atom.variables for atom, _ in self.powers))

    @cached_property
    def order(self) -> list[Atom]:
        """Its variables, the last first."""
        return sorted(self.variables, reverse=True)

    @property
    def rational(self) -> fmpq | None:
        """The value, if the form is a rational number."""
        return None if self.powers else self.terms.get((), ZERO)

    def __add__(self, other: Any) -> Form:
        return total([self, _form(other)])

    def __sub__(self, other: Any) -> Form:
        return self + -_form(other)

    def __neg__(self) -> Form:
        return self._negative

    @cached_property
    def _negative(self) -> Form:
        negative = Form({m: -c for m, c in self.terms.items()})
        negative.__dict__["_negative"] = self
        return negative

    def __mul__(self, other: Any) -> Form:
        other = _form(other)
        if len(self.terms) * len(other.terms) > _MAX_PRODUCTS:
            raise Unwieldy("a product has too many terms")
        return summed((c * d, m + n) for m, c in self.terms.items() for n, d in other.terms.items())

    __rmul__ = __mul__

    def __pow__(self, e: Exponent) -> Form:
        if e == 0 or e == 1:
            return self if e else constant(1)
        if e.denominator == 1 and 0 < e <= _MAX_DEGREE:
            half = self ** (e // 2)
            return half * half * self if e % 2 else half * half
        if self.vanishes:
            if e < 0:
                raise Unwieldy("a division by zero")
            return self
        if e.denominator > 1:
            return term(ONE, [(atom, k * e) for atom, k in self._oriented])
        c, monomial, factors = self.factors
        powers = (*monomial, *((Atom.of("sum", f), k) for f, k in factors))
        return term(_rational_power(c, int(e)), [(atom, k * e) for atom, k in powers])

    @property
    def vanishes(self) -> bool:
        return self.factors[0] == 0

    def collected(self, power: tuple[Atom, Exponent]) -> tuple[Form, Form]:
        """(a, b) such that this is a · power + b."""
        inside = {tuple(p for p in m if p != power): c for m, c in self.terms.items() if power in m}
        return Form(inside), Form({m: c for m, c in self.terms.items() if power not in m})

    def derivative(self, v: Atom) -> Form:
        if v not in self._derivatives:
            inner = {atom: atom.derivative(v) for atom, _ in self.powers if v in atom.variables}
            if len(self.terms) * sum(len(d.terms) for d in inner.values()) > _MAX_PRODUCTS:
                raise Unwieldy("a derivative has too many terms")
            self._derivatives[v] = summed(
                (c * d * _fmpq(e), (*m, (atom, -1), *n))
                for m, c in self.terms.items()
                for atom, e in m
                if atom in inner
                for n, d in inner[atom].terms.items()
            )
        return self._derivatives[v]

    def replaced(self, v: Atom, value: Form) -> Form:
        if v not in self.variables:
            return self
        atoms = {atom for atom, _ in self.powers if v in atom.variables}
        bases = {atom: atom.replaced(v, value) for atom in atoms}
        powers = {(atom, e): bases[atom] ** e for atom, e in self.powers if atom in atoms}
        return total(
            math.prod(
                (powers[p] for p in m if p in powers),
                start=Form({tuple(p for p in m if p not in powers): c}),
            )
            for m, c in self.terms.items()
        )

    @cached_property
    def factors(self) -> tuple[fmpq, Monomial, list[tuple[Form, int]]]:
        """A number, a monomial, and powers of polynomials in the atoms, whose product this is."""
        rest, common = self, list[tuple[Atom, Exponent]]()
        while rest.terms:
            rows = [dict(m) for m in rest.terms]
            atoms = sorted({atom for atom, _ in rest.powers})
            least = [(a, e) for a in atoms if (e := min(row.get(a, 0) for row in rows))]
            if not least:
                break
            common += least
            inverse = [(a, -e) for a, e in least]
            rest = summed((c, (*m, *inverse)) for m, c in rest.terms.items())
        if rest.rational is not None:
            return rest.rational, _merged(common), []
        c, factors = _factored(rest)
        return c, _merged(common), factors

    @cached_property
    def _oriented(self) -> list[tuple[Atom, Exponent]]:
        """Powers of atoms that are never negative, whose product this is; or else one atom."""
        c, monomial, factors = self.factors
        powers: list[tuple[Atom, Exponent]] = []
        for atom, e in (*monomial, *((Atom.of("sum", f), k) for f, k in factors)):
            values = enclosure(atom.base, {})
            if e.denominator > 1 or values.above_zero():
                powers.append((atom, e))
            elif values.high <= 0:
                powers.append((Atom.of("sum", -atom.base), e))
                c = -c if e % 2 else c
            else:
                return [(Atom.of("sum", self), 1)]
        if c < 0:
            if self.rational is not None:
                raise Unwieldy("a root or a logarithm of a negative number")
            return [(Atom.of("sum", self), 1)]
        for n, sign in (c.p, 1), (c.q, -1):
            primes = n.factor() if n.bit_length() < 64 else n.factor_smooth(10, 0)
            powers += [(Atom.of("sum", constant(prime)), sign * k) for prime, k in primes]
        return powers


def constant(c: Any) -> Form:
    return Form({(): _fmpq(c)} if c else {})


def total(forms: Iterable[Form]) -> Form:
    terms: dict[Monomial, fmpq] = {}
    for form in forms:
        for m, c in form.terms.items():
            terms[m] = terms[m] + c if m in terms else c
    return Form({m: c for m, c in terms.items() if c})


def term(c: fmpq, powers: Iterable[tuple[Atom, Exponent]]) -> Form:
    return summed([(c, powers)])


def summed(products: Iterable[tuple[fmpq, Iterable[tuple[Atom, Exponent]]]]) -> Form:
    """A sum of products, with each whole positive power of a sum multiplied out."""
    groups: dict[tuple[tuple[Atom, int], ...], dict[Monomial, fmpq]] = {}
    for c, powers in products:
        kept, sums = [], []
        for atom, e in _merged(powers):
            if atom.kind == "sum" and (e >= 1 or not atom.argument.powers):
                whole = math.floor(e)
                if atom.argument.powers:
                    sums.append((atom, whole))
                else:
                    c *= _rational_power(atom.argument.rational, whole)
                e -= whole
            if e:
                kept.append((atom, e))
        terms, m = groups.setdefault(tuple(sums), {}), tuple(kept)
        terms[m] = terms[m] + c if m in terms else c
    if any(k > _MAX_DEGREE for key in groups for _, k in key):
        raise Unwieldy("a power of a sum is too high")
    return total(
        math.prod((atom.argument**k for atom, k in key), start=Form(terms))
        for key, terms in groups.items()
    )


def exp(x: Form) -> Form:
    product = constant(1)
    for m, c in x.terms.items():
        e = Fraction(int(c.p), int(c.q))
        if len(m) == 1 and m[0][0].kind == "log" and m[0][1] == 1:
            product *= m[0][0].argument ** e
        else:
            sign, m = _without_pole(m)
            product *= term(ONE, [(Atom.of("exp", Form({m: ONE})), sign * e)])
    return product


def _without_pole(m: Monomial) -> tuple[int, Monomial]:
    """±(a monomial) that equals m, with L_0(x) for log(x)/(x − 1)."""
    for x in (atom for atom, e in m if atom.kind == "log" and e >= 1):
        for pole in (atom for atom, e in m if e <= -1 and atom.kind in ("sum", "variable")):
            for sign in 1, -1:
                if not (x.argument - 1 - sign * pole.base).terms:
                    smooth = Atom.of("L", x.argument)
                    return sign, _merged((*m, (x, -1), (pole, 1), (smooth, 1)))
    return 1, m


def log(x: Form) -> Form:
    if x.vanishes:
        raise Unwieldy("the logarithm of zero")
    return total(
        e * (atom.argument if atom.kind == "exp" else Atom.of("log", atom.base).base)
        for atom, e in x._oriented
    )


def quotient_log(x: Form, order: int) -> Form:
    """L_order(x)."""
    if x.rational == 1:
        return constant(fmpq(1, order + 1))
    if x.rational is not None and order == 0:
        return log(x) * (1 / (x.rational - 1))
    return Atom.of("L", x, order).base


def _merged(powers: Iterable[tuple[Atom, Exponent]]) -> Monomial:
    sums: dict[Atom, Exponent] = {}
    for atom, e in powers:
        sums[atom] = sums[atom] + e if atom in sums else e
    return tuple(sorted((a, int(e) if e.denominator == 1 else e) for a, e in sums.items() if e))


def _factored(form: Form) -> tuple[fmpq, list[tuple[Form, int]]]:
    """Factor a polynomial, taking as variables the roots of atoms that make its powers whole."""
    units: dict[Atom, Fraction] = {}
    for atom, e in form.powers:
        unit = units.get(atom, Fraction(0 if atom.positive else 1))
        units[atom] = Fraction(
            math.gcd(unit.numerator, e.numerator), math.lcm(unit.denominator, e.denominator)
        )
    degrees = {(atom, e): int(e / units[atom]) for atom, e in form.powers}
    if max(degrees.values()) > _MAX_DEGREE:
        return ONE, [(form, 1)]
    rows = {}
    for m, c in form.terms.items():
        row = {atom: degrees[atom, e] for atom, e in m}
        rows[tuple(row.get(atom, 0) for atom in units)] = c
    c, factors = fmpq_mpoly_ctx.get(("x", len(units)), "lex").from_dict(rows).factor()

    def monomial(row: tuple[Any, ...]) -> Monomial:
        return _merged((atom, int(k) * unit) for (atom, unit), k in zip(units.items(), row) if k)

    return c, [(Form({monomial(row): d for row, d in f.terms()}), int(k)) for f, k in factors]


def _rational_power(c: Any, e: int) -> fmpq:
    if abs(e) * (c.height_bits() - 1) > 100_000:
        raise Unwieldy("a number is too long")
    return c**e


def _fmpq(c: Any) -> fmpq:
    return fmpq(c.numerator, c.denominator)


def _form(x: Any) -> Form:
    return x if type(x) is Form else constant(x)
