"""Identities, proved by running a claim's own body on sympy symbols."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from verify.arithmetic import Comparison, Evidence, Real, convert
from verify.claims.bodies import read
from verify.claims.proving.branching import branches
from verify.claims.record import Claim, Instance, Measured, Proof


def symbolically(
    instances: Callable[[], Iterable[Instance]], covering: str
) -> Callable[[Claim], Proof]:
    """Show that every conclusion is an identity on each of the symbolic ``instances``.

    ``covering`` tells the reader what they stand for. Nothing checks that they cover the claim, so
    it can only hold. The hypotheses are not used, so build them into the instances: positive
    symbols, and a last probability that is 1 minus the others. An identity holds wherever both of
    its sides are defined.
    """

    def proof(claim: Claim) -> Proof:
        import sympy

        def symbolic(x: Any) -> Any:
            return sympy.sympify(Real(x))

        count = 0
        for instance in instances():
            symbols = convert({**instance, **claim.constants}, symbolic)
            with branches() as places:
                items = list(read(claim.conclusions, symbols))
            if places:
                return Proof(False, f"the body branches on a symbol at {places[0]}")
            for item in items:
                if isinstance(item, Measured):
                    continue
                label, relation, place = item
                if not _is_identity(relation):
                    where = f"{label} {place}".strip() or "a conclusion"
                    return Proof(False, f"{where} does not reduce to an identity")
                count += 1
        if not count:
            return Proof(False, "the symbolic instances gave no conclusion")
        method = f"Proved as a symbolic identity for {covering.rstrip('.')}, where it is defined."
        return Proof(True, method, Evidence.EXACT, whole=False)

    return proof


def _is_identity(relation: Any) -> bool:
    import sympy

    if isinstance(relation, Comparison):
        return relation.evidence == Evidence.EXACT and relation.truth is True
    if not isinstance(relation, sympy.Eq):
        # sympy settles some inequalities from the signs of their symbols.
        return relation is sympy.true
    if relation.has(sympy.Float, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        return False
    return any(form == 0 for form in _forms(relation.lhs - relation.rhs))


def _forms(difference: Any) -> Iterator[Any]:
    """Equal forms of an expression, from the cheapest to the most thorough."""
    import sympy

    yield difference
    yield _numerator(difference)
    split = difference.replace(sympy.log, lambda x: sympy.expand_log(sympy.log(sympy.factor(x))))
    split = split.replace(
        lambda x: x.is_Pow and not x.exp.is_Integer,
        lambda x: sympy.expand_power_base(sympy.factor(x.base) ** sympy.cancel(x.exp)),
    )
    yield _numerator(sympy.expand(split))
    yield sympy.simplify(split)


def _numerator(expression: Any) -> Any:
    """The numerator as a polynomial, with whatever is not rational taken as a further variable."""
    import sympy
    from flint import fmpq, fmpq_mpoly_ctx

    def is_leaf(x: Any) -> bool:
        return not (x.is_Add or x.is_Mul or x.is_Rational or (x.is_Pow and x.exp.is_Integer))

    leaves = [*filter(is_leaf, expression.atoms(sympy.Expr))]
    ring = fmpq_mpoly_ctx.get(("x", max(1, len(leaves))), "lex")
    one = ring.constant(1)

    @functools.cache
    def fraction(x: Any) -> tuple[Any, Any]:
        if is_leaf(x):
            return ring.gen(leaves.index(x)), one
        if x.is_Rational:
            return one * fmpq(x.p, x.q), one
        p, q = fraction(x.args[0])
        if x.is_Pow:
            if x.exp < 0 and p == 0:
                raise ZeroDivisionError("a denominator is identically zero")
            n = abs(int(x.exp))
            p, q = (p**n, q**n) if x.exp > 0 else (q**n, p**n)
        for a, b in map(fraction, () if x.is_Pow else x.args[1:]):
            p, q = (p * b + a * q if x.is_Add else p * a), q * b
            common = p.gcd(q)
            p, q = p / common, q / common
        return p, q

    return fraction(expression)[0]
