"""What a paper uses without a word: a sum's last term, γ^(t+1) = γ·γ^t, that exp rises.

A line is given most of these only when it does not follow without them, since they slow z3 down.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, permutations
from typing import Any

from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import reached, real
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import BINDERS, build, parts, sort, unfolded
from verify.logic.tactics import schemas
from verify.logic.tactics.calculus import as_scalar
from verify.logic.tactics.citations import for_all_values, meaning_of
from verify.logic.tactics.matching import same, terms_of

_MOST, _MOST_ORDERED = 6, 4
"""How many terms or pairs of one kind are looked at, and how many are put in order."""
x, y, u, v = map(real, "xyuv")
_exp, _log = (functools.partial(Formula, op) for op in ("exp", "log"))
_root = x ** Fraction(1, 2)
_LAWS: dict[str, tuple[list[Any], Any]] = {
    "exp is positive": ([], _exp(x) > 0),
    "power is positive": ([x > 0], x**u > 0),
    "root": ([x >= 0], (_root >= 0) & (_root**2 == x)),
    "exp at 0": ([x >= 0, x <= 0], _exp(x) == 1),
    "exp above 0": ([x > 0], _exp(x) > 1),
    "exp below 0": ([x < 0], _exp(x) < 1),
    "exp rises": ([y > x], _exp(x) < _exp(y)),
    "exp of log": ([x > 0], _exp(_log(x)) == x),
    "log at 1": ([x >= 1, x <= 1], _log(x) == 0),
    "log above 1": ([x > 1], _log(x) > 0),
    "log below 1": ([x > 0, x < 1], _log(x) < 0),
    "log rises": ([x > 0, y > x], _log(x) < _log(y)),
    "log of exp": ([], _log(_exp(x)) == x),
    "power sign": ([x >= 0, u > 0], x**u >= 0),
    "power below 1": ([x >= 0, x <= 1, u > 0], x**u <= 1),
    "power above 1": ([x >= 1, u >= 0], x**u >= 1),
    "power rises": ([x >= 0, y > x, u > 0], x**u < y**u),
    "power grows": ([x > 1, v > u], x**u < x**v),
    "power decays": ([x > 0, x < 1, v > u], x**u > x**v),
    "power splits": ([x > 0], x**u == x**v * x ** (u - v)),
    "power of 0 splits": ([x >= 0, x <= 0, v > 0, u > v], x**u == x**v * x ** (u - v)),
}


def _law(name: str, *values: Any) -> Sequent:
    """One law, at these values of those of x, y, u and v that it has."""
    theorem, variables = _proved(name)
    return rules.instantiate(theorem, dict(zip(variables, values, strict=True)))


@functools.cache
def _proved(name: str) -> tuple[Sequent, list[Formula]]:
    scalar, symbols = as_scalar(*_LAWS[name])
    variables = [each for each in (x, y, u, v) if each in {*symbols.values()}]
    return rules.instantiate(rules.analysis(scalar), symbols), variables


@functools.cache
def elementary_facts() -> list[Sequent]:
    """What every line may use of exp, powers and square roots: their signs, and √x² = x."""
    return [for_all_values(*_proved(k)) for k in ("exp is positive", "power is positive", "root")]


def _small_powers(base: Any) -> Sequent:
    """x⁰ = 1 and x¹ = x."""
    return rules.instantiate(rules.follows((x**0 == 1) & (x**1 == x), []), {x: base})


def laws_of(present: Iterable[Node]) -> Iterator[Sequent]:
    """What the signs and the order of their arguments say of these terms."""
    exps, logs, powers = (
        list(islice((term.args for term in present if term.op == op), _MOST_ORDERED))
        for op in ("exp", "log", "**")
    )
    for f, inverse, at, terms in ("exp", "log", 0, exps), ("log", "exp", 1, logs):
        for (a,) in terms:
            yield from (_law(f"{f} {side} {at}", a) for side in ("at", "above", "below"))
            if getattr(a, "op", "") == inverse:
                yield _law(f"{f} of {inverse}", a.args[0])
        yield from (_law(f"{f} rises", a, b) for (a,), (b,) in permutations(terms, 2))
    for base, exponent in powers:
        yield _small_powers(base)
        yield from (_law(f"power {how}", base, exponent) for how in ("sign", "below 1", "above 1"))
    for (a, e), (b, f) in permutations(powers, 2):
        if same(a, b):
            yield from (_law(f"power {how}", a, e, f) for how in ("grows", "decays"))
        elif same(e, f):
            yield _law("power rises", a, b, e)


def routine_facts(
    formulas: Sequence[Proposition], hypotheses: Sequence[Node], attempt: schemas.Attempt
) -> list[Sequent]:
    """Facts about the terms of ``formulas``. The ``hypotheses`` name times for a first time."""
    present = terms_of(formulas)
    times = list(islice(dict.fromkeys(_integers([*formulas, *hypotheses])), _MOST))
    found = [*_of_sums([term for term in present if term.op == "sum"][:_MOST], attempt)]
    for term in present:
        if term.op == "first":
            witness, least = build("some", *reached(term).args), rules.meaning(term)  # type: ignore[arg-type]
            found.append(rules.meaning(witness))
            found += (rules.specialise(least, t) for t in (witness, *times))
        elif term.op == "recursion":
            found.append(meaning_of(term))
        elif term.op == "exists" and sort(term.args[0]) == "integer":
            found += (rules.exhibit(term, t) for t in times)  # type: ignore[arg-type]
    return [*found, *_of_powers(present | terms_of(each.formula for each in found))]


def _integers(formulas: Iterable[Any]) -> Iterator[Node]:
    """The largest integer terms, outside quantifiers and sums."""
    for x in map(unfolded, formulas):
        if isinstance(x, Node) and x.op not in BINDERS:
            yield from [x] if sort(x) == "integer" else _integers(parts(x))


def _of_sums(sums: list[Node], attempt: schemas.Attempt) -> Iterator[Sequent]:
    for term in sums:
        i, body, low, high = term.args
        yield rules.meaning(term)
        # The first case of an induction is apt to be a sum of one term.
        yield rules.conjunct(rules.meaning(Formula("sum", i, body, low, high - 1)), 0)
    for a, b in islice(combinations(sums, 2), _MOST):
        for other in (b, Formula("neg", b)) if a.args[1] is not b.args[1] else ():
            if alike := schemas.attempted(build("=", a, other), attempt):
                yield from alike
                break


def _of_powers(present: dict[Node, None]) -> Iterator[Sequent]:
    powers = [p.args for p in present if p.op == "**" and isinstance(p.args[1], Node)][:_MOST]
    for term in present:
        if term.op in ("exp", "log"):
            yield _law("exp at 0" if term.op == "exp" else "log at 1", term.args[0])
    for base, exponent in powers:
        yield from (_small_powers(base), _law("power sign", base, exponent))
    for (a, e), (b, f) in permutations(powers, 2):
        if same(a, b):
            yield from (_law(name, a, e, f) for name in ("power splits", "power of 0 splits"))
