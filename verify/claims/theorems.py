"""A claim whose statement is one formula. Its text, its test and its proof all come from that."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from verify import logic
from verify.arithmetic import DIGITS, InputError, Real
from verify.arithmetic.formula import Node, Proposition
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims.calling import call, parameters
from verify.claims.dropped import dropped
from verify.claims.judging import judge
from verify.claims.reading import Unreadable
from verify.claims.record import About, Budget, Claim, Conclusions, Instance, Proof
from verify.claims.sampling import sample
from verify.claims.source import definition, is_library
from verify.logic import replay
from verify.logic.evaluation import Beyond, Valuation, is_sampled
from verify.logic.spelling import spelling
from verify.logic.statements import Citable, Kind, Lemma, Setting, Statement, name_of
from verify.logic.tactics.transcript import Line
from verify.logic.terms import Family, sort
from verify.logic.wording import listed, lookalike, unwritten, wording

Bind = Callable[..., Mapping[Any, Any]]
_TRIES = 200
"""How many instances are drawn in search of one that meets the hypotheses and all the axioms."""
_FINITE = "In an instance a sequence is finite, and “for all” is tested for as long as it lasts."


class _Test:
    """A part of a statement, as a function of an instance's symbols and the constants."""

    def __init__(self, lemma: Lemma, bind: Bind | None, hypothesis: str | None = None) -> None:
        self.lemma, self.bind, self.hypothesis = lemma, bind, hypothesis

    @cached_property
    def __signature__(self) -> inspect.Signature:
        lemma, bind = self.lemma, self.bind
        symbols = {*lemma.statement.variables, *(parameters(bind) if bind else ())}
        named = [inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY) for k in sorted(symbols)]
        named += [
            p.replace(kind=p.KEYWORD_ONLY) for k, p in lemma.constants.items() if k not in symbols
        ]
        return inspect.Signature(named)

    def __call__(self, **symbols: Any) -> Conclusions:
        statement = self.lemma.stated(symbols)
        clauses = statement.conclusions
        if self.hypothesis is not None:
            # The wording of a hypothesis that has no name changes with its constants.
            place = list(self.lemma.statement.hypotheses).index(self.hypothesis)
            clauses = {"": list(statement.hypotheses.values())[place]}
        _require_all_yielded(getattr(self.lemma.write, "func", self.lemma.write))
        try:
            valuation = _valuation(statement, self.bind, symbols)
            valuation.sampling = self.hypothesis is None
            yield from _checks(clauses, valuation)
        except Beyond:
            if self.bind:
                raise
            # A sequence too short for the terms that are named is no instance of the statement.
            yield from [False] * (self.hypothesis is not None)

    def fingerprint(self) -> str:
        return spelling(self.lemma.statement.formula)


@cache
def _require_all_yielded(write: Any) -> None:
    """A hypothesis or a conclusion on a line with no ``yield`` would be left out in silence."""
    if not inspect.isfunction(write) or is_library(file := write.__code__.co_filename):
        return
    found, tree = dropped(write), definition(write)
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in logic.__all__:
                found = f"this {name}(…) is dropped; put `yield` before it", (file, node.lineno)
    if found:
        error = Unreadable(found[0])
        error.place = found[1]
        raise error


def _valuation(statement: Statement, bind: Bind | None, symbols: Mapping[str, Any]) -> Valuation:
    model = dict(call(bind, symbols)) if bind else {}
    given = {x: symbols[name] for name, x in statement.variables.items() if name in symbols}
    free = [x for x in statement.variables.values() if isinstance(x, Node)]
    values = {x: given.pop(x) if x in given else model.pop(x) for x in free if x in given | model}
    for x, value in values.items():
        if sort(x) == "integer" and isinstance(value, Real) and value.is_rational:
            if value.fraction().denominator != 1:
                raise InputError(f"{name_of(x)} is an integer, and the instance gives it {value}")
            values[x] = value.fraction().numerator
    return Valuation(given | model, values)


def _checks(clauses: Mapping[str, Proposition], valuation: Valuation) -> Iterator[Any]:
    for label, clause in clauses.items():
        for comparison, place in valuation.checks(clause):
            yield label, comparison, place


@dataclass(frozen=True)
class _Argument:
    """A lemma's proof, as a claim's. It is false while no proof is attached."""

    lemma: Lemma

    def __bool__(self) -> bool:
        return self.lemma.script is not None

    def __call__(self, claim: Claim) -> Proof:
        found = replay.replay(self.lemma, claim.constants)
        if not found.theorem:
            return Proof(False, "\n\n".join(found.failures))
        if not self._is_about(claim):
            return Proof(True, "The proof is of the formula before it was changed.", whole=False)
        if twice := lookalike(self.lemma.stated(claim.constants)):
            return Proof(False, f"two different things in the statement are printed as ${twice}$")
        axioms = found.resting_on(axioms=True)
        if axioms and (doubt := _axioms_fail(claim, axioms)):
            return Proof(False, doubt)
        method = "The kernel checked each line of the proof"
        method += f", from {listed([axiom.name for axiom in axioms])}." if axioms else "."
        premises = tuple(map(replay.name_of, found.resting_on(axioms=False)))
        return Proof(True, method, found.evidence, premises=premises)

    def _is_about(self, claim: Claim) -> bool:
        """A copy of the claim may have been given another text, body or hypothesis."""
        tests = [claim.conclusions, *claim.hypotheses.values()]
        return (
            getattr(claim, "lemma", None) is self.lemma
            and all(isinstance(test, _Test) and test.lemma is self.lemma for test in tests)
            and [test.hypothesis for test in tests] == [None, *self.lemma.statement.hypotheses]  # type: ignore[attr-defined]
            and getattr(claim.statement, "__func__", None) is Theorem._wording
        )

    def cited(self) -> list[str]:
        return [claim.id for claim in replay.claims_cited(self.lemma)]

    def lines(self) -> list[Line]:
        return replay.outline(self.lemma)[0]

    def goals(self) -> Iterator[tuple[str, str]]:
        goals = replay.replay(self.lemma).goals if self else ()
        return ((str(k), script) for k, script in enumerate(goals, 1))


def _axioms_fail(claim: Claim, axioms: list[Lemma]) -> str:
    """Axioms that contradict each other prove anything. So one instance must meet them all."""
    test: Any = claim.conclusions
    setting = test.lemma.setting
    bind = (setting and setting.probe) or test.bind

    def all_axioms(**symbols: Any) -> Iterator[Any]:
        for axiom in axioms:
            valuation = _valuation(axiom.statement, bind, symbols)
            valuation.sampling = True
            yield from _checks({axiom.name: axiom.statement.formula}, valuation)

    joint = Claim(
        id=claim.id, statement="", given=(), conclusions=all_axioms, hypotheses=claim.hypotheses
    )
    why = "none meets its hypotheses"
    for instance in _instances(claim):
        outcome = judge(joint, {**instance, **claim.constants}, DIGITS)
        if outcome.status == "true":
            return _too_general(joint, {**instance, **claim.constants}, bind, axioms)
        if outcome.status == "false":
            return f"its axiom {outcome.lines[0].label} is false on an instance of it"
        why = outcome.reason if outcome.status == "undecided" else why
    return f"no instance was found to meet its hypotheses and its axioms at once: {why}"


def _too_general(joint: Claim, instance: Instance, bind: Bind | None, axioms: list[Lemma]) -> str:
    """A proof may give an axiom's variable any value, and not only the one that the model has."""

    def elsewhere(axiom: Lemma, x: Any, value: int, /, **symbols: Any) -> Iterator[Any]:
        valuation = _valuation(axiom.statement, bind, symbols)
        if isinstance(x, Family):
            valuation.model = {**valuation.model, x: lambda *_: value}
        else:
            valuation.values[x] = value
        yield from _checks({axiom.name: axiom.statement.formula}, valuation)

    for axiom in axioms:
        for name, x in axiom.statement.variables.items():
            of = x.gives if isinstance(x, Family) else sort(x)
            # An integer that the setting picks is an index, such as a time, into what it computed.
            varies = of == "real" or (of == "integer" and name in instance)
            for value in (0, 1, -1, 30, -30) if varies else ():
                moved = replace(joint, conclusions=partial(elsewhere, axiom, x, value))
                if judge(moved, instance, DIGITS).status == "false":
                    return (
                        f"its axiom {axiom.name} is false where {name} is {value}. A variable takes"
                        " all values; a model's symbols are constant(…) or family(…, fixed=True)"
                    )
    return ""


def _instances(claim: Claim) -> Iterator[Instance]:
    yield from claim.edges
    given: Any = claim.given
    given = given(Budget()) if callable(given) and not isinstance(given, SearchStrategy) else given
    given = given.subjects.flatmap(given.on) if isinstance(given, About) else given
    for size in (5, _TRIES) if isinstance(given, SearchStrategy) else ():
        yield from sample(given, size, 0)
    yield from () if isinstance(given, SearchStrategy) else given


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Theorem(Claim, Citable):
    """A claim in the statement language. A proof cites it, and ``@proof`` gives it one."""

    lemma: Lemma
    lead: str = ""
    """A sentence that comes before the statement."""
    statement: str | Callable[[], str] = ""

    def __post_init__(self) -> None:
        if not self.statement or inspect.ismethod(self.statement):
            self.__dict__["statement"] = self._wording
        super().__post_init__()

    def _wording(self) -> str:
        setting = self.lemma.setting
        notation = (x for each in (setting.lineage() if setting else ()) for x in each.notation)
        known = frozenset(notation) if setting else None
        return f"{self.lead} {wording(self.lemma.stated(self.constants), known)}".strip()

    @property
    def unwritten(self) -> dict[str, str]:
        """What each hypothesis says of which the statement gives only a label, by its name."""
        return unwritten(self.lemma.stated(self.constants))

    def repaired(self, formula: Callable[..., Any] | None = None, **changes: Any) -> Any:
        """The repair. It has another ``formula``, or this one with other ``constants``."""
        test: Any = self.conclusions
        lemma = Lemma(
            changes.get("id", f"{self.id}.repaired"),
            _with_defaults(formula or self.lemma.write, changes.pop("constants", {})),
            "refuted" if changes.get("erratum") else "claim",
            changes.pop("setting", self.lemma.setting),
        )
        return super().repaired(**_derived(lemma, changes.pop("bind", test.bind)) | changes)


def _with_defaults(write: Callable[..., Any], constants: Mapping[str, Any]) -> Any:
    return partial(write, **constants) if constants else write


def _derived(lemma: Lemma, bind: Bind | None) -> dict[str, Any]:
    return {
        "lemma": lemma,
        "conclusions": _Test(lemma, bind),
        "hypotheses": {name: _Test(lemma, bind, name) for name in lemma.statement.hypotheses},
        "proof": _Argument(lemma),
    }


def _stated(id: str, kind: Kind, fields: dict[str, Any]) -> Callable[..., Theorem]:
    setting: Setting | None = fields.pop("setting", None)
    bind = fields.pop("bind", setting and setting.bind)
    if derived := fields.keys() & {"statement", "conclusions", "hypotheses", "proof"}:
        raise InputError(f"{id}: a theorem takes its {min(derived)} from its formula")

    def decorate(write: Callable[..., Any]) -> Theorem:
        lemma = Lemma(id, _with_defaults(write, fields.pop("constants", {})), kind, setting)
        if "given" not in fields:
            fields["given"] = _any_values(lemma)
        if not bind and any(map(is_sampled, lemma.statement.hypotheses.values())):
            fields.setdefault("method", _FINITE)
        return Theorem(id=id, **_derived(lemma, bind), **fields)

    return decorate


def theorem(id: str, **fields: Any) -> Callable[[Callable[..., Any]], Theorem]:
    """Turn a function that yields a statement into a claim.

    It yields hypotheses, as ``assume(…)``, and conclusions, each with a label if it is to have one.
    Its keyword parameters are constants, which a foil may change. Besides the fields of a
    ``Claim`` it takes a ``lead``, the ``setting`` of which it speaks, and a ``bind`` to use in
    place of the setting's. Without ``given``, its numbers and short sequences are drawn at random.
    """
    return _stated(id, "refuted" if fields.get("erratum") else "claim", fields)


def axiom(id: str, **fields: Any) -> Callable[[Callable[..., Any]], Theorem]:
    """Like ``theorem``, for a definition of the model or a textbook fact. It is tested, and proofs
    may take it for granted."""
    return _stated(id, "axiom", fields)


def _any_values(lemma: Lemma) -> SearchStrategy[Instance]:
    number = st.one_of(
        rationals(0, 1), magnitudes(-6, 6), rationals(0, 1, open_low=True), rationals(-10, 10)
    )

    def values(length: int) -> SearchStrategy[Instance]:
        return st.fixed_dictionaries({name: draw(x, length) for name, x in variables.items()})

    def draw(x: Any, length: int) -> SearchStrategy[Any]:
        whole = (x.gives if isinstance(x, Family) else sort(x)) == "integer"
        entry: Any = st.integers(0, length - 1) | st.integers(-2, 12) if whole else number
        for _ in x.takes if isinstance(x, Family) else range(sort(x) == "vector"):
            entry = st.tuples(*[entry] * length)
        return entry

    variables = lemma.statement.variables
    functions = [x for x in variables.values() if isinstance(x, Family)]
    if lemma.setting or any(set(x.takes) - {"integer"} or x.gives == "vector" for x in functions):
        raise InputError(f"{lemma.name}: say with given= how its instances are drawn")
    return st.integers(2, 5).flatmap(values)
