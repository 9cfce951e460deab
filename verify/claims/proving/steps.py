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
from verify.claims.bodies import conditions
from verify.claims.evaluation import judge
from verify.claims.parameters import parameters
from verify.claims.proving.ranges import instances, needed
from verify.claims.proving.tracing import lookalike, statement, trace
from verify.claims.record import Budget, Claim, Conclusions, Hypotheses, Instance, Proof
from verify.logic.kernel.scalar import Decision, Domain, Range, Scalar, prove
from verify.logic.kernel.scalar.points import examples
from verify.logic.statements import Citable

_DRAWS = 40
"""How many points are drawn for each instance wanted, where hypotheses reject most of them."""


class _OwnProof:
    """The proof of a step by the scalar prover."""

    def __init__(self, step: Step) -> None:
        self._step = step

    def __call__(self, claim: Any) -> Proof:
        found = claim.finding
        if found.proved and (twice := lookalike(claim.scalar)):
            return Proof(False, f"two different things in the statement are printed as ${twice}$")
        if not found.proved or claim.is_displayed:
            return Proof(found.proved, found.method, found.evidence, found.counterexample)
        method = (
            "The statement is typed apart from the step's body, and only the body is proved: "
            f"{statement(claim.scalar)}"
        )
        return Proof(True, method, found.evidence, whole=False)

    def goals(self) -> Iterator[tuple[str, str]]:
        """A name and the SMT-LIB text of each goal that z3 settled. Each is ``unsat``."""
        return iter(()) if self._step.erratum else self._step.finding.goals()


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Step(Claim, Citable):
    """A claim over a domain of scalars. Each copy derives its statement and generator afresh."""

    over: Domain = field(default_factory=dict)
    lead: str = ""
    """A sentence that comes before the statement."""
    statement: str | Callable[[], str] = ""
    given: Any = None
    proof: Any = _OwnProof
    """The scalar prover, unless this is None or another proof."""

    def __post_init__(self) -> None:
        own = {k: h for k, h in self.hypotheses.items() if not isinstance(h, _Within)}
        try:
            ranges = needed(self.over, [self.conclusions, *own.values()], self.constants)
        except InputError as error:
            raise InputError(f"{self.id}: {error}") from None
        within = {f"the range of {name}": _Within(name, ranges) for name in ranges}
        derived: dict[str, Any] = {
            "hypotheses": within | {k: _on_reals(h, ranges) for k, h in own.items()},
            "conclusions": _on_reals(self.conclusions, ranges),
        }
        if not self.statement or _is_derived(self.statement):
            derived["statement"] = self._statement
        if self.given is None or _is_derived(self.given):
            derived["given"] = self._instances
        if self.proof is _OwnProof or isinstance(self.proof, _OwnProof):
            derived["proof"] = _OwnProof(self)
        self.__dict__.update(derived, _ranges=ranges, _own=own)
        super().__post_init__()

    @functools.cached_property
    def scalar(self) -> Scalar:
        own = self.__dict__["_own"].values()
        return trace(self.__dict__["_ranges"], own, self.conclusions, self.constants)

    @functools.cached_property
    def finding(self) -> Decision:
        """What the prover finds. Several proofs may cite one step, which is proved once."""
        return prove(self.scalar, lambda x: judge(self, x, DIGITS).status == "false")

    @property
    def is_displayed(self) -> bool:
        """Whether the statement that a reader sees is the one that the body makes."""
        return self.statement == self._statement or self.text == self._statement()

    def varied(self, **changes: Any) -> Step:
        """The same step, with ``changes`` to its fields."""
        return replace(self, **changes)

    def repaired(self, **changes: Any) -> Step:
        repair: Any = super().repaired(**{"statement": ""} | changes)
        symbols = repair.__dict__["_ranges"].keys()
        return replace(repair, edges=tuple(e for e in repair.edges if symbols <= e.keys()))

    def _statement(self) -> str:
        try:
            text = statement(self.scalar)
        except (InputError, TypeError) as error:
            # The step's own check reports the fault. Showing it must not stop the others' report.
            text = f"This step cannot be written out: {error}."
        return f"{self.lead} {text}".strip()

    def _instances(self, budget: Budget) -> list[Instance]:
        ranges, wanted = self.__dict__["_ranges"], -(-budget.examples // self.cost)
        if not ranges:
            return [{}]
        constants = convert(dict(self.constants), Real)
        own = {k: h for k, h in self.hypotheses.items() if not isinstance(h, _Within)}
        drawn = islice(instances(ranges, constants, budget.seed), _DRAWS * wanted)
        met = (x for x in drawn if x and _may_meet(own, convert(dict(x), Real) | constants))
        kept = list(islice(met, wanted))
        if len(kept) < wanted and isinstance(self.proof, _OwnProof):
            # Chance meets no equation, and may miss a thin region that the prover has found.
            if any(h.relation == "=" for h in self.scalar.hypotheses):
                solved = examples(self.scalar, budget.seed, _DRAWS * wanted)
                kept += islice(solved, wanted - len(kept))
            if not kept and self.finding.example is not None:
                kept.append(self.finding.example)
        return kept


def _is_derived(given: Any) -> bool:
    """Whether a field was filled in by the step that this one copies."""
    return inspect.ismethod(given) and isinstance(given.__self__, Step)


def _may_meet(hypotheses: Hypotheses, symbols: Mapping[str, Any]) -> bool:
    try:
        met = (c for name, h in hypotheses.items() for _, c, _ in conditions(name, h, symbols))
        return all(c if isinstance(c, bool) else c.truth for c in met)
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
    """Prove the ``steps`` of an ``argument``, such as an induction, that is given in words.

    Nothing checks that the steps add up to the claim, so it can only hold.
    """
    if not steps or not all(isinstance(each, Step) for each in steps):
        raise InputError("a proof by steps needs at least one step, each made by @step")
    return _ByWords(argument, steps)


@dataclass(frozen=True)
class _ByWords:
    argument: str
    steps: tuple[Step, ...]

    def __call__(self, _: Claim) -> Proof:
        for each in self.steps:
            if not each.finding.proved:
                return Proof(False, f"its step {each.id} is not proved: {each.finding.method}")
        method = (
            f"{self.argument} That argument is not checked by the machine. It rests on "
            f"{', '.join(each.id for each in self.steps)}, proved for all parameters."
        )
        return Proof(True, method, max(each.finding.evidence for each in self.steps), whole=False)

    def goals(self) -> Iterator[tuple[str, str]]:
        """The goals of z3 in all the steps."""
        return ((f"{x.id}.{name}", text) for x in self.steps for name, text in x.finding.goals())


def sharp_constant(family: Callable[[Real], Step], holds: Any, fails: Any, digits: int = 6) -> Real:
    """Enclose the constant at which the steps ``family(c)`` turn from true to false.

    One end of the enclosure is proved and the other refuted. They agree to about ``digits`` digits,
    unless the prover can settle nothing between them.
    """

    def truth(c: Fraction) -> bool | None:
        found = family(Real(c)).finding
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
