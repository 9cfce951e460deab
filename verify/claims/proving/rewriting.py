"""Other ways to write a goal, without a root, a logarithm or an exponential that is in the way."""

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from verify.claims.proving.algebra import Atom, Exponent, Form, exp, log, term
from verify.claims.proving.boxes import Sign


def collected(form: Form, power: tuple[Atom, Exponent]) -> tuple[Form, Form]:
    """(a, b) such that the form is a · power + b."""
    inside = {tuple(p for p in m if p != power): c for m, c in form.terms.items() if power in m}
    return Form(inside), Form({m: c for m, c in form.terms.items() if power not in m})


def rewritings(goal: Sign) -> Iterator[list[Sign]]:
    """Lists of goals, any one of which implies ``goal`` wherever its form is defined."""
    form, strict = goal
    for atom, e in form.powers:
        a, b = collected(form, (atom, e))
        if not atom.variables:
            continue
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
    if len(form.terms) == 2 and any(x.kind == "exp" and x.variables for x, _ in form.powers):
        lesser, greater = (Form({m: c}) for m, c in sorted(form.terms.items(), key=lambda t: t[1]))
        if min(form.terms.values()) < 0 < max(form.terms.values()):
            logs = log(greater) - log(-lesser)
            yield [Sign(greater, True), Sign(-lesser, True), Sign(logs, strict)]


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
