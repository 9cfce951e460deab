"""What a paper uses without a word: a sum's last term, γ^(t+1) = γ·γ^t, what a first time is.

A line is given these only when it does not follow without them, since they make z3's work longer.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice, permutations
from typing import Any

from verify.arithmetic.formula import Formula, Node, Proposition
from verify.logic.kernel import rules
from verify.logic.kernel.language import reached
from verify.logic.kernel.rules import Sequent
from verify.logic.kernel.terms import BINDERS, build, parts, sort, unfolded
from verify.logic.tactics import schemas
from verify.logic.tactics.laws import law, small_powers
from verify.logic.tactics.matching import same, terms_of
from verify.logic.tactics.meanings import meaning_of

_MOST = 6
"""How many terms or pairs of one kind are looked at."""

Attempt = Callable[[Proposition], Sequent | None]


def routine_facts(
    formulas: Sequence[Proposition], hypotheses: Sequence[Proposition], attempt: Attempt
) -> list[Sequent]:
    """Facts about the terms of ``formulas``. A first time is also tried at times that the
    ``hypotheses`` name, and ``attempt`` is the solver."""
    present = list(terms_of(formulas))
    times = list(islice(dict.fromkeys(_integers([*formulas, *hypotheses])), _MOST))
    found = [*_of_sums([x for x in present if x.op == "sum"][:_MOST], attempt)]
    for x in present:
        found += _of_first_time(x, times) if x.op == "first" else ()
        found += [meaning_of(x)] if x.op == "recursion" else ()
        found += _of_existence(x, times) if x.op == "exists" else ()
    return [*found, *_of_powers(list(terms_of([*formulas, *(x.formula for x in found)])))]


def _integers(formulas: Iterable[Any]) -> Iterator[Node]:
    """The largest integer terms, outside quantifiers and sums."""
    for x in map(unfolded, formulas):
        if isinstance(x, Node) and x.op not in BINDERS:
            yield from [x] if sort(x) == "integer" else _integers(parts(x))


def _of_sums(sums: list[Node], attempt: Attempt) -> Iterator[Sequent]:
    for x in sums:
        i, body, low, high = x.args
        yield rules.meaning(x)
        # The first case of an induction is apt to be a sum of one term.
        yield rules.conjunct(rules.meaning(Formula("sum", i, body, low, high - 1)), 0)
    for a, b in islice(combinations(sums, 2), _MOST):
        for other in (b, Formula("neg", b)) if a.args[1] is not b.args[1] else ():
            rule = schemas.termwise(build("=", a, other), None)
            if alike := attempt(rule.formula.args[0]):
                yield rules.modus_ponens(rule, alike)
                break


def _of_first_time(x: Any, times: list[Node]) -> Iterator[Sequent]:
    witness, least = build("some", *reached(x).args), rules.meaning(x)
    yield rules.meaning(witness)
    yield from (rules.specialise(least, t) for t in (witness, *times))


def _of_existence(x: Any, times: list[Node]) -> Iterator[Sequent]:
    return (rules.exhibit(x, t) for t in times if sort(x.args[0]) == "integer")


def _of_powers(present: list[Node]) -> Iterator[Sequent]:
    powers = [x for x in present if x.op == "**" and isinstance(x.args[1], Node)][:_MOST]
    for x in present:
        if x.op in ("exp", "log"):
            yield law("exp at 0" if x.op == "exp" else "log at 1", x.args[0])
    for base, exponent in (x.args for x in powers):
        yield small_powers(base)
        yield law("power sign", base, exponent)
    for (base, u), (other, v) in permutations((x.args for x in powers), 2):
        if same(base, other):
            yield from (law(name, base, u, v) for name in ("power splits", "power of 0 splits"))
