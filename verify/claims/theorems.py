"""A claim whose statement is one formula. Its text, its test and its proof all come from that."""

from __future__ import annotations

import contextlib
import functools
import importlib
import inspect
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, Unpack

from verify.arithmetic import InputError, Real
from verify.arithmetic.formula import Proposition
from verify.claims.errata import Erratum, Lapse
from verify.claims.proving.default_instances import any_values
from verify.claims.proving.formula_test import Bind, FormulaTest
from verify.claims.record import Claim, Foil, Generator, Instance, Proof
from verify.logic import replay
from verify.logic.evaluation import is_sampled
from verify.logic.printing.wording import known_in, lookalike, unwritten, wording
from verify.logic.statements import Citable, Lemma, Role, Scope, Write
from verify.logic.tactics.transcript import Line

_UNNOTED: dict[str, Any] = {"foil": None, "step_of": "", "lapses": (), "erratum": None}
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
        found = replay.replay(self.lemma, claim.constants, library)
        if not found.theorem:
            lines = [x.line for x in found.failures if x.line is not None]
            suspect = _line_as_claim(claim, lines[0]) if lines else None
            return Proof(False, "\n\n".join(found.failures), suspect=suspect)
        if not self._is_about(claim):
            return Proof(True, "The proof is of the formula before it was changed.", whole=False)
        if twice := lookalike(self.lemma.stated(claim.constants), known_in(self.lemma)):
            return Proof(False, f"two different things in the statement are printed as ${twice}$")
        method = "The kernel checked each line of the proof."
        premises = {replay.name_of(x): x for x in found.premises}
        assumed = [
            (name, each) for name, x in premises.items() for each in _tests(x, _like(x, claim))
        ]
        return Proof(True, method, found.evidence, premises=tuple(premises), assumed=assumed)

    def _is_about(self, claim: Claim) -> bool:
        """A copy of the claim may have been given another text, body or hypothesis."""
        tests = [claim.conclusions, *claim.hypotheses.values()]
        return (
            getattr(claim, "lemma", None) is self.lemma
            and all(isinstance(test, FormulaTest) and test.lemma is self.lemma for test in tests)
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
        known = known_in(self.lemma)
        return f"{self.lead} {wording(self.lemma.stated(self.constants), known)}".strip()

    @property
    def unwritten(self) -> dict[str, str]:
        """What each hypothesis says of which the statement gives only a label, by its name."""
        return unwritten(self.lemma.stated(self.constants))

    def repaired(self, formula: Callable[..., Any] | None = None, **changes: Any) -> Theorem:
        """The repair. It has another ``formula``, or this one with other ``constants``."""
        test: Any = self.conclusions
        lemma = Lemma(
            changes.get("id", f"{self.id}.repaired"),
            _with_defaults(formula or self.lemma.write, changes.pop("constants", {})),
            "refuted" if changes.get("erratum") else "claim",
            changes.pop("setting", self.lemma.setting),
        )
        repair: Any = super().repaired(**_derived(lemma, changes.pop("bind", test.bind)) | changes)
        return repair


def _with_defaults(write: Callable[..., Any], constants: Mapping[str, Any]) -> Any:
    return partial(write, **constants) if constants else write


def _derived(lemma: Lemma, bind: Bind | None) -> dict[str, Any]:
    return {
        "lemma": lemma,
        "conclusions": FormulaTest(lemma, bind),
        "hypotheses": {name: FormulaTest(lemma, bind, name) for name in lemma.statement.hypotheses},
        "proof": _Argument(lemma),
    }


def _stated(id: str, role: Role, setting: Any, given: Mapping[str, Any]) -> Callable[..., Theorem]:
    fields = (setting.defaults if setting else {}) | dict(given)
    bind, draws = fields.pop("bind", None), fields.pop("draws", any_values)
    if derived := fields.keys() & {"statement", "conclusions", "hypotheses", "proof"}:
        raise InputError(f"{id}: a theorem takes its {min(derived)} from its formula")

    def decorate(write: Callable[..., Any]) -> Theorem:
        lemma = Lemma(id, _with_defaults(write, fields.pop("constants", {})), role, setting)
        if "given" not in fields:
            fields["given"] = draws(lemma)
        if not bind and any(map(is_sampled, lemma.statement.hypotheses.values())):
            fields.setdefault("method", _FINITE)
        return Theorem(id=id, **_derived(lemma, bind), **fields)

    return decorate


def theorem(
    id: str, *, setting: Scope | None = None, **fields: Unpack[Fields]
) -> Callable[[Write], Theorem]:
    """Turn a function that yields a statement into a claim.

    It yields hypotheses, as ``assume(…)``, and conclusions, each with a label if it is to have one.
    Its keyword parameters are constants, which a foil may change. Besides the fields of a
    ``Claim`` it takes a ``lead``, the ``setting`` of which it speaks, and a ``bind`` to use in
    place of the setting's. Without ``given``, its variables are drawn as its hypotheses allow.
    """
    return _stated(id, "refuted" if fields.get("erratum") else "claim", setting, fields)


def axiom(
    id: str, *, setting: Scope | None = None, **fields: Unpack[Fields]
) -> Callable[[Write], Theorem]:
    """Like ``theorem``, for a premise: it is tested, takes no proof, and shows among the premises
    of whatever cites it."""
    return _stated(id, "premise", setting, fields)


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
    return _stated(id, "premise", lemma.setting, fields | _UNNOTED)(lemma.write)


@functools.cache
def _tests(premise: Any, user: Claim | None) -> list[Claim]:
    """A premise on its own instances. A proof may give its variables any values, so unless it is
    about a model it is tested on the whole of their range as well."""
    own = premise if isinstance(premise, Claim) else tested(premise, user)
    if isinstance(own, Theorem) and not own.lemma.setting:
        with contextlib.suppress(InputError):  # its variables may be functions that we cannot draw
            return [own, replace(own, given=any_values(own.lemma), edges=())]
    return [own]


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
    return lambda: _stated(f"{claim.id}.line", "premise", claim.lemma.setting, fields)(write)


def library() -> Iterator[Lemma]:
    """The public lemmas of the library, and of the theories that are in use."""
    package = "verify.logic.library"
    for found in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{found.name}")
    for name in sorted(x for x in sys.modules if x.startswith((package, "verify.theories."))):
        for key, value in vars(sys.modules[name]).items():
            if isinstance(value, Lemma) and value.write.__module__ == name and key[0] != "_":
                yield value
