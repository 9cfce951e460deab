"""A scalar statement as formulas: the one source of its TeX and of its proof."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from typing import Any

from verify.arithmetic import Comparison, InputError, Real, convert
from verify.arithmetic.formula import Relation, tracing
from verify.claims.bodies import Labelled, read
from verify.claims.record import Measured
from verify.logic.kernel.scalar import Domain, Scalar
from verify.logic.printing.clashes import clash, notation_for
from verify.logic.printing.tex import chains, definitions, display, inline, symbol, tex, using


def trace(
    ranges: Domain,
    hypotheses: Iterable[Callable[..., Any]],
    body: Callable[..., Any],
    constants: Mapping[str, Any],
) -> Scalar:
    """Run the bounds, the hypotheses and the body on symbols."""
    symbols = {name: symbol(name, interval.tex) for name, interval in ranges.items()}
    values = {**symbols, **convert(dict(constants), Real)}
    with tracing():
        bounds = {name: interval.bounds(values) for name, interval in ranges.items()}
        supposed = [_relation(item)[1] for h in hypotheses for item in read(h, values)]
        drawn = [_relation(item) for item in read(body, values) if not isinstance(item, Measured)]
    for name, ends in bounds.items():
        if any(isinstance(end, Real) and not end.is_rational for end in ends):
            raise InputError(f"write an irrational bound of {name} as in le=lambda: exp(1)")
    return Scalar(ranges, symbols, bounds, supposed, drawn)


def _relation(item: Measured | Labelled) -> tuple[str, Relation]:
    label, relation, _ = ("", item, "") if isinstance(item, Measured) else item
    if not isinstance(relation, Relation | Comparison):
        raise InputError(f"a step needs relations between numbers, not {relation!r}")
    return label, Relation(relation.lhs, relation.relation, relation.rhs)


def _relations(scalar: Scalar) -> list[Relation]:
    limits = (relation for name in scalar.ranges for relation in scalar.limits(name))
    return [*limits, *scalar.hypotheses, *(relation for _, relation in scalar.conclusions)]


def lookalike(scalar: Scalar) -> str:
    """The TeX of two different things that the statement prints alike, if there are any."""
    with using(notation_for(list(scalar.symbols.values()))):
        return clash(_relations(scalar))


def statement(scalar: Scalar) -> str:
    """The statement in prose and TeX, with its ranges, side conditions and abbreviations."""
    with using(notation_for(list(scalar.symbols.values()))):
        return _worded(scalar)


def _worded(scalar: Scalar) -> str:
    limits = {name: scalar.limits(name) for name in scalar.ranges}
    ranges = [_range(scalar, name, relations) for name, relations in limits.items() if relations]
    for integer, field in (False, "R"), (True, "Z"):
        free = [k for k, x in scalar.ranges.items() if not limits[k] and x.integer == integer]
        shown = ", ".join(tex(scalar.symbols[name]) for name in free)
        ranges[:0] = [rf"${shown} \in \mathbb{{{field}}}$"] if free else []
    conditions = [f"${inline(chain)}$" for chain in chains(scalar.hypotheses)]
    opening = f"Let {_listed(ranges)}" if ranges else ""
    if conditions:
        opening += f"{', and suppose' if ranges else 'Suppose'} that {_listed(conditions)}"
    names = [f"${definition}$" for definition in definitions(_relations(scalar), scalar.symbols)]
    sentences = [opening, f"Write {_listed(names)}" if names else ""]
    displays = [
        display(chain)
        for _, group in groupby(scalar.conclusions, key=lambda item: item[0])
        for chain in chains(relation for _, relation in group)
    ]
    prose = "".join(f"{sentence}. " for sentence in sentences if sentence)
    return f"{prose}{'Then' if prose else 'We have'} {' and '.join(displays)}"


def _range(scalar: Scalar, name: str, limits: list[Relation]) -> str:
    integer = scalar.ranges[name].integer
    return f"${inline(chains(limits)[0])}$" + (" (an integer)" if integer else "")


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
