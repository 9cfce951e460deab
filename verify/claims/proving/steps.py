"""A claim about a few scalars, whose statement, instances and proof all come from its body."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import Any

from verify.arithmetic import DIGITS, Evidence, InputError, Real, convert, precision
from verify.claims.judging import call, judge, parameters, statements
from verify.claims.proving.domain import instances, needed
from verify.claims.proving.tracing import statement, trace
from verify.claims.record import Budget, Claim, Conclusions, Instance, Proof
from verify.logic.scalar import Domain, Finding, Range, Scalar, prove

_DRAWS = 40
"""How many points are drawn for each instance wanted, where hypotheses reject most of them."""


def _proof(claim: Any) -> Proof:
    found = claim.finding
    return Proof(found.proved, found.method, found.evidence, found.counterexample)


@dataclass(frozen=True, eq=False, kw_only=True)
class Step(Claim):
    """A claim over a domain of scalars. Each copy derives its statement and generator afresh."""

    over: Domain = field(default_factory=dict)
    lead: str = ""
    """A sentence that comes before the statement."""
    statement: str | Callable[[], str] = ""
    given: Any = None
    proof: Callable[[Claim], Proof] | None = _proof

    def __post_init__(self) -> None:
        own = {k: h for k, h in self.hypotheses.items() if not isinstance(h, _Within)}
        try:
            ranges = needed(self.over, [self.conclusions, *own.values()], self.constants)
        except InputError as error:
            raise InputError(f"{self.id}: {error}") from None
        within = {f"the range of {name}": _Within(name, ranges) for name in ranges}
        derived = {
            "hypotheses": within | {k: _on_reals(h, ranges) for k, h in own.items()},
            "conclusions": _on_reals(self.conclusions, ranges),
        }
        if not self.statement or inspect.ismethod(self.statement):
            derived["statement"] = self._statement
        if self.given is None or inspect.ismethod(self.given):
            derived["given"] = self._instances
        self.__dict__.update(derived, _ranges=ranges, _own=own)
        super().__post_init__()

    @functools.cached_property
    def scalar(self) -> Scalar:
        own = self.__dict__["_own"].values()
        return trace(self.__dict__["_ranges"], own, self.conclusions, self.constants)

    @functools.cached_property
    def finding(self) -> Finding:
        """What the prover finds. Several proofs may cite one step, which is proved once."""
        return prove(self.scalar, lambda x: judge(self, x, DIGITS).status == "false")

    def varied(self, **changes: Any) -> Step:
        """The same step, with ``changes`` to its fields."""
        return replace(self, **changes)

    def repaired(self, **changes: Any) -> Step:
        repair: Any = super().repaired(**{"statement": ""} | changes)
        symbols = repair.__dict__["_ranges"].keys()
        return replace(repair, edges=tuple(e for e in repair.edges if symbols <= e.keys()))

    def _statement(self) -> str:
        return f"{self.lead} {statement(self.scalar)}".strip()

    def _instances(self, budget: Budget) -> list[Instance]:
        wanted = -(-budget.examples // self.cost)
        constants = convert(dict(self.constants), Real)
        own = [h for h in self.hypotheses.values() if not isinstance(h, _Within)]
        drawn = islice(instances(self.__dict__["_ranges"], constants, budget.seed), _DRAWS * wanted)
        kept = (x for x in drawn if x and _may_meet(own, convert(x, Real) | constants))
        return list(islice(kept, wanted)) if self.__dict__["_ranges"] else [{}]


def _may_meet(hypotheses: list[Callable[..., Any]], symbols: Mapping[str, Any]) -> bool:
    try:
        items: Any = (item for h in hypotheses for item in statements(call(h, symbols)))
        return all(comparison.truth for _, comparison, _ in items)
    except ArithmeticError:
        return False


class _Within:
    """The hypothesis that a symbol lies in its range."""

    def __init__(self, name: str, ranges: Mapping[str, Range]) -> None:
        self.name, self.interval, self.ranges = name, ranges[name], ranges
        names = {name, *(p for f in self.interval.functions for p in parameters(f))}
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(p, inspect.Parameter.KEYWORD_ONLY) for p in sorted(names)]
        )

    def __call__(self, **symbols: Any) -> Iterator[Any]:
        symbols = _reals(symbols, self.ranges)
        x = symbols[self.name]
        if self.interval.integer:
            yield x.is_rational and x.fraction().denominator == 1
        yield from self.interval.conditions(x, symbols)


def _reals(symbols: Mapping[str, Any], ranges: Domain) -> dict[str, Any]:
    return {k: Real(x) if type(x) is int and k in ranges else x for k, x in symbols.items()}


def _on_reals(function: Callable[..., Any], ranges: Domain) -> Callable[..., Any]:
    """The engine passes an integer as it is, and then s / 3 would be a float."""
    function = getattr(function, "as_written", function)

    @functools.wraps(function)
    def converted(**symbols: Any) -> Any:
        return function(**_reals(symbols, ranges))

    converted.as_written = function  # type: ignore[attr-defined]
    return converted


def step(id: str, **fields: Any) -> Callable[[Callable[..., Conclusions]], Step]:
    """Turn a function of scalars into a ``Step``, whose fields are the keywords."""
    return lambda body: Step(id=id, conclusions=body, **fields)


def by_steps(argument: str, *steps: Step) -> Callable[[Claim], Proof]:
    """A proof by an ``argument``, such as an induction, all of whose calculations are ``steps``."""
    if not steps:
        raise InputError("a proof by steps needs at least one step")

    def proof(_: Claim) -> Proof:
        proofs = [_proof(each) for each in steps]
        for each, found in zip(steps, proofs):
            if not found.proved:
                return Proof(False, f"its step {each.id} is not proved: {found.method}")
        ids = ", ".join(each.id for each in steps)
        method = f"{argument} That argument rests on {ids}, proved for all parameters."
        return Proof(True, method, max(found.evidence for found in proofs))

    return proof


def sharp_constant(family: Callable[[Real], Step], holds: Any, fails: Any, digits: int = 6) -> Real:
    """Enclose the constant at which the steps ``family(c)`` turn from true to false.

    One end of the enclosure is proved and the other refuted. They agree to about ``digits`` digits,
    unless the prover can settle nothing between them.
    """

    def truth(c: Fraction) -> bool | None:
        found = _proof(family(Real(c)))
        return found.proved or (None if found.counterexample is None else False)

    true, false = Real(holds).fraction(), Real(fails).fraction()
    with precision(DIGITS):
        if truth(true) is not True or truth(false) is not False:
            raise InputError(f"the step must be proved at {true} and refuted at {false}")
        # The count of halvings is bounded, since the constant may be 0.
        for _ in range(8 * digits):
            if abs(true - false) * 10**digits <= abs(true):
                break
            tries = (true + (false - true) * Fraction(k, 8) for k in (4, 3, 5))
            settled = next(((c, t) for c in tries if (t := truth(c)) is not None), None)
            if settled is None:
                break
            true, false = (settled[0], false) if settled[1] else (true, settled[0])
        return Real.between(true, false, Evidence.INTERVAL)
