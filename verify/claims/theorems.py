"""A claim whose statement is one formula. Its text, its test and its proof all come from that."""

from __future__ import annotations

import functools
import inspect
import re
import sys
from collections import UserDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, Unpack

from verify.arithmetic import InputError, Real
from verify.arithmetic.formula import Proposition
from verify.claims.errata import Erratum, Lapse
from verify.claims.loading import package_modules
from verify.claims.parameters import accepts
from verify.claims.proving.default_instances import any_values, can_be_drawn, is_default
from verify.claims.proving.formula_test import Bind, FormulaTest
from verify.claims.proving.ranges import Ranged
from verify.claims.proving.scalar_proofs import automatic, decision
from verify.claims.record import Budget, Claim, Foil, Generator, Instance, Proof
from verify.logic import replay
from verify.logic.kernel.scalar import Domain
from verify.logic.printing.wording import known_in, lookalike, wording
from verify.logic.quantifiers import is_sampled
from verify.logic.statements import Citable, Lemma, Scope, Write

_UNNOTED = {"proof": None, "foil": None, "step_of": "", "lapses": (), "erratum": None}
_PARTIAL = (
    "was tested on its own instances only, and not on the whole range of its variables: a function "
    "of vectors or of truths cannot be drawn."
)
_FINITE = "In an instance a sequence is finite, and “for all” is tested for as long as it lasts."


class Fields(TypedDict, total=False):
    """The keywords of a theorem. Most are the fields of a ``Claim``."""

    title: str
    lead: str
    main: str
    constants: Mapping[str, Any]
    uses: Sequence[str]
    bind: Bind | None
    given: Generator
    edges: Sequence[Instance]
    foil: Foil | None
    figures: Callable[[], Mapping[str, Real]] | None
    cost: int
    effort: float
    corpus: Path | None
    group: str
    citation: str
    step_of: str
    equations: Sequence[str]
    reading: str
    method: str
    erratum: Erratum | None
    lapses: Sequence[Lapse] | Lapse


@dataclass(frozen=True)
class _Argument:
    """A lemma's proof, as a claim's. It is false while the lemma has none."""

    lemma: Lemma

    def __bool__(self) -> bool:
        return self.lemma.is_argued

    def __call__(self, claim: Any) -> Proof:
        # The scalar prover stops early where it has a counterexample, and the kernel cannot.
        made = decision(claim) if self.lemma.attached is automatic else None
        if made and not made.proved:
            return Proof(False, made.method, counterexample=made.counterexample)
        found = replay.replay(self.lemma, claim.constants, library)
        if not found.theorem:
            lines = [x.line for x in found.failures if x.line is not None]
            suspect = _line_as_claim(claim, lines[0]) if lines else None
            return Proof(False, "\n\n".join(found.failures), suspect=suspect)
        if not self._is_about(claim):
            return Proof(True, "The proof is of the formula before it was changed.", whole=False)
        if claim.text != (own := claim._wording()):
            typed = (
                f"The statement is typed apart from the body, and only the body is proved: {own}"
            )
            return Proof(True, typed, found.evidence, whole=False)
        if twice := lookalike(self.lemma.stated(claim.constants), known_in(self.lemma)):
            return Proof(False, f"two different things in the statement are printed as ${twice}$")
        method = made.method if made else "The kernel checked each line of the proof."
        premises = {replay.name_of(x): x for x in found.premises}
        assumed: list[tuple[str, Claim]] = []
        for name, premise in premises.items():
            tests, is_partial = _tests(premise, _like(premise, claim))
            assumed += [(name, each) for each in tests]
            method += f" Its premise {name} {_PARTIAL}" * is_partial
        return Proof(True, method, found.evidence, premises=tuple(premises), assumed=assumed)

    def _is_about(self, claim: Claim) -> bool:
        """A copy of the claim may have been given another body or hypothesis."""
        tests = [claim.conclusions, *claim.hypotheses.values()]
        return (
            getattr(claim, "lemma", None) is self.lemma
            and all(isinstance(test, FormulaTest) and test.lemma is self.lemma for test in tests)
            and [test.hypothesis for test in tests] == [None, *self.lemma.statement.hypotheses]  # type: ignore[attr-defined]
        )

    def cited(self) -> list[str]:
        return [claim.id for claim in replay.claims_cited(self.lemma)]

    def goals(self) -> Iterator[tuple[str, str]]:
        goals = dict.fromkeys(replay.replay(self.lemma).goals() if self else ())
        return ((str(k), script) for k, script in enumerate(goals, 1))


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
        copied = getattr(self.given, "__func__", None) is Theorem._within_ranges
        if isinstance(self.lemma.write, Ranged) and (copied or self.given is None):
            self.__dict__["given"] = self._within_ranges
        super().__post_init__()

    def _wording(self) -> str:
        try:
            text = wording(self.lemma.stated(self.constants), known_in(self.lemma))
        except InputError as error:
            # A step's own check reports the fault. Showing it must not stop the others' report.
            text = f"This step cannot be written out: {error}."
        return f"{self.lead} {text}".strip()

    def _within_ranges(self, budget: Budget) -> list[Instance]:
        write: Any = self.lemma.write
        return write.instances(self, budget)

    @property
    def over(self) -> Domain:
        """The ranges that a step was given."""
        return getattr(self.lemma.write, "over", {})

    def varied(self, formula: Write | None = None, **changes: Any) -> Theorem:
        """The same, with another ``formula``, other ``constants``, or ``changes`` to its fields."""
        found: Any = self._changed(**self._restated(formula, changes))
        return found

    def repaired(self, formula: Write | None = None, **changes: Any) -> Theorem:
        """The repair of this erratum, which is ``varied`` under the id that ends in .repaired."""
        fresh = {"id": f"{self.id}.repaired", "erratum": None, "statement": ""}
        repair: Any = super().repaired(**self._restated(formula, fresh | changes))
        if not isinstance(write := repair.lemma.write, Ranged):
            return repair
        return repair._changed(edges=[x for x in repair.edges if write.ranges.keys() <= x.keys()])

    def repairing(self, **changes: Any) -> Callable[[Write], Theorem]:
        """``repaired``, to decorate the new formula. Its docstring, if any, is the ``lead``."""
        return led(lambda **fields: partial(self.repaired, **fields), changes)

    def foiled(self, foil: Foil) -> Claim:
        if not (foil.conclusions and self.over):
            return super().foiled(foil)
        test = self.varied(foil.conclusions, foil=None).conclusions  # a step's body is a formula
        return super().foiled(Foil(foil.description, test, without=foil.without, **foil.constants))

    def _restated(self, formula: Write | None, changes: dict[str, Any]) -> dict[str, Any]:
        write, test = self.lemma.write, self.conclusions
        if isinstance(write, Ranged):
            names = changes.keys() & {"over", "hypotheses", "constants"}
            own: dict[str, Any] = {k: changes.pop(k) for k in names}
            body: Any = formula or changes.pop("conclusions", write.func)
            body = body.lemma.write.func if hasattr(body, "lemma") else body
            kept = {k: x for k, x in write.constants.items() if accepts([body], k)}
            parts: dict[str, Any] = {"func": body, "constants": kept, **own}
            write = replace(write, **parts)
            changes = ({} if isinstance(self.proof, _Argument) else {"proof": self.proof}) | changes
        else:
            write = _with_defaults(formula or write, changes.pop("constants", {}))
        setting = changes.pop("setting", self.lemma.setting)
        lemma = _lemma(
            changes.get("id", self.id), write, setting, {"erratum": self.erratum} | changes
        )
        if is_default(self.given) and "given" not in changes:
            # The witness is kept among the edges, which a given of the author's would drop.
            witness = [self.erratum.witness] if self.erratum else []
            changes = {"given": any_values(lemma), "edges": (*self.edges, *witness)} | changes
        return _derived(lemma, changes.pop("bind", getattr(test, "bind", None))) | changes


class _Hypotheses(UserDict[str, FormulaTest]):
    """A statement's hypotheses as tests. It is not written out until one of them is asked for."""

    def __init__(self, lemma: Lemma, bind: Bind | None) -> None:
        self._lemma, self._bind = lemma, bind

    @functools.cached_property
    def data(self) -> dict[str, FormulaTest]:  # type: ignore[override]
        try:
            names = list(self._lemma.statement.hypotheses)
        except InputError:  # the test of its conclusions says why
            names = []
        return {name: FormulaTest(self._lemma, self._bind, name) for name in names}


def _with_defaults(write: Write, constants: Mapping[str, Any]) -> Any:
    return partial(write, **constants) if constants else write


def _lemma(id: str, write: Write, setting: Scope | None, fields: Mapping[str, Any]) -> Lemma:
    if fields.get("erratum") or "proof" in fields:
        return Lemma(id, write, "refuted" if fields.get("erratum") else "premise", setting)
    return Lemma(id, write, "claim", setting, automatic if isinstance(write, Ranged) else None)


def _derived(lemma: Lemma, bind: Bind | None) -> dict[str, Any]:
    tests = {"conclusions": FormulaTest(lemma, bind), "hypotheses": _Hypotheses(lemma, bind)}
    return {"lemma": lemma, "proof": _Argument(lemma), **tests}


def stated(id: str, write: Write, setting: Any, given: Mapping[str, Any]) -> Theorem:
    """The claim that a function states, with the setting's fields and those that are given."""
    fields = (setting.defaults if setting else {}) | dict(given)
    fields.pop("over", None)  # a setting's ranges are for its steps
    bind, draws = fields.pop("bind", None), fields.pop("draws", any_values)
    lemma = _lemma(id, _with_defaults(write, fields.pop("constants", {})), setting, fields)
    if isinstance(write, Ranged) and write.over:
        fields.setdefault("given", None)
    else:
        if "given" not in fields:
            fields["given"] = draws(lemma)
        if any(map(is_sampled, lemma.statement.hypotheses.values())) and not bind:
            fields.setdefault("method", _FINITE)
    return Theorem(id=id, **_derived(lemma, bind) | fields)


def led(state: Callable[..., Any], fields: Mapping[str, Any]) -> Callable[[Write], Theorem]:
    """The decorator ``state(**fields)``, with the function's docstring as its ``lead``."""

    def decorate(write: Write) -> Theorem:
        text = write.__doc__ if inspect.isfunction(write) else None
        return state(**{**({"lead": " ".join(text.split())} if text else {}), **fields})(write)

    return decorate


def _stating(id: str, setting: Any, fields: Any, **more: Any) -> Callable[[Write], Theorem]:
    if derived := fields.keys() & {"statement", "conclusions", "hypotheses", "proof"}:
        raise InputError(f"{id}: a theorem takes its {min(derived)} from its formula")
    return lambda write: stated(id, write, setting, fields | more)


def theorem(
    id: str, *, setting: Scope | None = None, **fields: Unpack[Fields]
) -> Callable[[Write], Theorem]:
    """Turn a function that yields a statement into a claim.

    It yields hypotheses, as ``assume(…)``, and conclusions, each with a label if it is to have one.
    Its keyword parameters are constants, which a foil may change. Besides the fields of a
    ``Claim`` it takes a ``lead``, the ``setting`` of which it speaks, and a ``bind`` to use in
    place of the setting's. Without ``given``, its variables are drawn as its hypotheses allow.
    """
    return _stating(id, setting, fields)


def axiom(
    id: str, *, setting: Scope | None = None, **fields: Unpack[Fields]
) -> Callable[[Write], Theorem]:
    """Like ``theorem``, for a premise: it is tested, takes no proof, and shows among the premises
    of whatever cites it."""
    return _stating(id, setting, fields, proof=None)


def tested(lemma: Lemma, like: Claim | None = None) -> Theorem:
    """A lemma that is no claim, as one that a search can test, on its setting's instances or on
    those of a claim that it is ``like``."""
    defaults = getattr(lemma.setting, "defaults", {})
    fields = {k: x for k, x in defaults.items() if k in ("given", "bind", "cost", "group")}
    if lemma.given is not None:
        fields["given"] = lemma.given
    elif like:
        fields |= _drawn_like(like)
    id = re.sub(r"\W+", "_", lemma.name).strip("_") or "premise"
    return stated(id, lemma.write, lemma.setting, fields | _UNNOTED)


@functools.cache
def _tests(premise: Any, user: Claim | None) -> tuple[list[Claim], bool]:
    """A premise on its own instances. A proof may give its variables any values, so unless it is
    about a model it is tested on the whole of their range as well. Also, whether that is wanting.
    """
    own = premise if isinstance(premise, Claim) else tested(premise, user)
    if not isinstance(own, Theorem) or own.lemma.setting or is_default(own.given):
        return [own], False
    if not can_be_drawn(own.lemma):
        return [own], True
    return [own, replace(own, given=any_values(own.lemma), edges=())], False


def _like(premise: Any, user: Claim) -> Claim | None:
    """The claim whose instances a premise must borrow, since its setting draws none."""
    setting = None if isinstance(premise, Claim) or premise.given is not None else premise.setting
    return user if setting and not setting.defaults.keys() & {"given", "draws"} else None


def _drawn_like(claim: Any) -> dict[str, Any]:
    bind = getattr(claim.conclusions, "bind", None)
    return {"given": claim.given, "bind": bind, "cost": claim.cost, "edges": claim.edges}


def _line_as_claim(claim: Any, line: Proposition) -> Callable[[], Claim]:
    def write() -> Iterator[Any]:
        yield from claim.lemma.stated(claim.constants).assumptions
        yield line

    fields = _drawn_like(claim) | _UNNOTED
    return lambda: stated(f"{claim.id}.line", write, claim.lemma.setting, fields)


def library() -> Iterator[Lemma]:
    """The public lemmas of the library, and of the theories that are in use."""
    package_modules(package := "verify.logic.library")
    for name in sorted(x for x in sys.modules if x.startswith((package, "verify.theories."))):
        for key, value in vars(sys.modules[name]).items():
            if isinstance(value, Lemma) and value.write.__module__ == name and key[0] != "_":
                yield value
