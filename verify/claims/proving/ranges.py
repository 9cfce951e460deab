"""A statement whose variables are the parameters of its function, each with a range."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from verify.arithmetic import InputError, Real, convert
from verify.claims.bodies import conditions, read
from verify.claims.parameters import parameters, require_named
from verify.claims.proving.scalar_proofs import decision, scalar_of
from verify.claims.record import Budget, Hypotheses, Measured
from verify.logic.kernel.language import integer, real
from verify.logic.kernel.scalar.sampling import examples, placed, shares
from verify.logic.kernel.scalar.statement import Domain, Instance, Range
from verify.logic.statements import Assumption, Write, assume

_DRAWS = 40
"""How many points are drawn for each instance wanted, where hypotheses reject most of them."""
_RANGE = "the range of "


@dataclass(frozen=True, eq=False)
class Ranged:
    """Yields the ranges as hypotheses, and then what ``func`` says of the variables."""

    func: Write
    over: Domain
    hypotheses: Hypotheses
    constants: Mapping[str, Any]

    def __post_init__(self) -> None:
        if not (isinstance(self.hypotheses, Mapping) and all(map(callable, self._functions))):
            raise InputError("a step's hypotheses are functions under their wordings")
        bounds = [f for x in self.ranges.values() for f in x.functions]
        require_named(self.constants, [*self._functions, *bounds], "it sets")

    @property
    def _functions(self) -> list[Write]:
        return [self.func, *self.hypotheses.values()]

    @functools.cached_property
    def ranges(self) -> dict[str, Range]:
        return needed(self.over, self._functions, self.constants)

    @functools.cached_property
    def __signature__(self) -> inspect.Signature:
        """Its constants."""
        found = (p for f in self._functions for p in inspect.signature(f).parameters.values())
        defaults = {p.name: p.default for p in found if p.default is not p.empty}
        return inspect.Signature(
            [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
                for name, value in (defaults | dict(self.constants)).items()
                if name not in self.ranges
            ]
        )

    def __call__(self, **constants: Any) -> Iterator[Any]:
        variables = {k: (integer if x.integer else real)(k, x.tex) for k, x in self.ranges.items()}
        values = convert(dict(self.constants), Real) | constants | variables
        for name, interval in self.ranges.items():
            if any(isinstance(x, Real) and not x.is_rational for x in interval.bounds(values)):
                raise InputError(f"write an irrational bound of {name} as in le=lambda: exp(1)")
            if ends := list(interval.conditions(variables[name], values)):
                yield assume({_RANGE + name: ends})
        for name, hypothesis in self.hypotheses.items():
            yield assume({name: [x[1] for x in read(hypothesis, values) if type(x) is tuple]})
        for item in read(self.func, values):
            if not isinstance(item, Measured):
                yield item[1] if isinstance(item[1], Assumption) else item[:2]

    def instances(self, claim: Any, budget: Budget) -> list[Instance]:
        """Points of the ranges that meet the claim's other hypotheses, the corners first."""
        if not self.ranges:
            return [{}]
        wanted = -(-budget.examples // claim.cost)
        constants = convert({**self.constants, **claim.constants}, Real)
        own = {k: h for k, h in claim.hypotheses.items() if not k.startswith(_RANGE)}
        places = islice(shares(len(self.ranges), budget.seed), _DRAWS * wanted)
        drawn = (placed(self.ranges, constants, each) for each in places)
        met = (x for x in drawn if x and _may_meet(own, convert(dict(x), Real) | constants))
        kept: list[Instance] = list(islice(met, wanted))
        if len(kept) < wanted and (found := scalar_of(claim.lemma.stated(claim.constants))):
            # Chance meets no equation, and may miss a thin region that the prover has found.
            scalar, names = found
            if any(h.relation == "=" for h in scalar.hypotheses):
                solved = islice(examples(scalar, budget.seed, _DRAWS * wanted), wanted - len(kept))
                kept += ({names[k]: x for k, x in each.items()} for each in solved)
            if not kept and claim.proof and (made := decision(claim)) and made.example:
                kept.append(made.example)
        return kept


def _may_meet(hypotheses: Hypotheses, symbols: Mapping[str, Any]) -> bool:
    try:
        met = (c for name, h in hypotheses.items() for _, c, _ in conditions(name, h, symbols))
        return all(c if isinstance(c, bool) else c.truth for c in met)
    except ArithmeticError:
        return False


def needed(
    over: Domain, functions: Iterable[Callable[..., Any]], constants: Iterable[str]
) -> dict[str, Range]:
    """The ranges that ``functions`` need, each after those on which its bounds depend."""
    wanted: set[str] = set()
    pending = list(functions)
    while pending:
        for name, parameter in inspect.signature(pending.pop()).parameters.items():
            if parameter.default is parameter.empty and name not in (*wanted, *constants):
                if name not in over:
                    raise InputError(f"the symbol {name} has no range")
                wanted.add(name)
                pending += over[name].functions
    ordered: dict[str, Range] = {}
    while waiting := [name for name in over if name in wanted and name not in ordered]:
        for name in waiting:
            if not any(set(parameters(f)) & set(waiting) for f in over[name].functions):
                ordered[name] = over[name]
                break
        else:
            raise InputError(f"the ranges of {', '.join(waiting)} depend on one another")
    return ordered
