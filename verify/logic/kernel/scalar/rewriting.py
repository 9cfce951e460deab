"""Other ways to write a goal, without a root, a logarithm or an exponential that is in the way."""

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from verify.logic.kernel.scalar.algebra import Atom, Exponent, Form, exp, log, term
from verify.logic.kernel.scalar.boxes import Sign

_MAX_TERMS = 12
"""A longer form is not rewritten, since squaring it would cost more than it is likely to gain."""


def collected(form: Form, power: tuple[Atom, Exponent]) -> tuple[Form, Form]:
    """(a, b) such that the form is a · power + b."""
    inside = {tuple(p for p in m if p != power): c for m, c in form.terms.items() if power in m}
    return Form(inside), Form({m: c for m, c in form.terms.items() if power not in m})


def rewritings(goal: Sign) -> Iterator[list[Sign]]:
    """Lists of goals, any one of which implies ``goal`` wherever its form is defined."""
    form, strict = goal
    for atom, e in form.powers if len(form.terms) <= _MAX_TERMS else ():
        a, b = collected(form, (atom, e))
        if not atom.variables:
            continue
        if atom.positive:
            yield [Sign(a), Sign(b, strict)]
        if atom.kind == "sum" and e == Fraction(1, 2):
            excess = a * a * atom.argument - b * b
            yield [Sign(a), Sign(excess, strict)]
            yield [Sign(b), Sign(-excess, strict)]
        if (
            atom.kind == "log"
            and e == 1
            and a.rational
            and any(x.kind == "exp" for x, _ in atom.argument.powers)
        ):
            yield [Sign(a * (atom.argument - exp(b * (-1 / a.rational))), strict)]
        # A quadratic whose discriminant is negative keeps the sign of its leading coefficient.
        if e > 0 and (atom, 2 * e) in b.powers:
            leading, rest = collected(b, (atom, 2 * e))
            yield [Sign(leading, True), Sign(4 * leading * rest - a * a, strict)]


def in_logarithms(goal: Sign) -> tuple[Sign, Sign, Sign] | None:
    """For a ≥ b between two products with an exponential: a > 0, b > 0 and log a ≥ log b."""
    form = goal.form
    if len(form.terms) != 2 or not any(x.kind == "exp" and x.variables for x, _ in form.powers):
        return None
    (m, c), (n, d) = sorted(form.terms.items(), key=lambda item: item[1])
    if not c < 0 < d:
        return None
    lesser, greater = Form({m: -c}), Form({n: d})
    return Sign(greater, True), Sign(lesser, True), Sign(log(greater) - log(lesser), goal.strict)


def without_vanishing_logs(form: Form, v: Atom, end: fmpq) -> tuple[Form, list[Form]]:
    """Drop each term g · v^e · log(v)^k with e > 0, and list each g.

    Such a term tends to 0 at the ``end`` 0, provided that g is continuous there.
    """
    logarithm = Atom.of("log", v.base)
    kept, cofactors = {}, []
    for m, c in form.terms.items():
        powers = dict(m)
        if end == 0 and powers.pop(logarithm, 0) and powers.pop(v, 0) > 0:
            cofactors.append(term(c, powers.items()))
        else:
            kept[m] = c
    return Form(kept), cofactors
