"""A claim whose statement is one formula. Its text, its test and its proof all come from that."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from verify.arithmetic import InputError
from verify.claims.proving.default_instances import any_values
from verify.claims.proving.formula_test import Bind, FormulaTest
from verify.claims.record import Claim, Proof
from verify.logic import replay
from verify.logic.evaluation import is_sampled
from verify.logic.printing.wording import listed, lookalike, unwritten, wording
from verify.logic.statements import Citable, Kind, Lemma, Setting
from verify.logic.tactics.transcript import Line

_FINITE = "In an instance a sequence is finite, and “for all” is tested for as long as it lasts."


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
        method = "The kernel checked each line of the proof"
        method += f", from {listed([axiom.name for axiom in axioms])}." if axioms else "."
        premises = tuple(map(replay.name_of, found.resting_on(axioms=False)))
        return Proof(True, method, found.evidence, premises=premises)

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
        "conclusions": FormulaTest(lemma, bind),
        "hypotheses": {name: FormulaTest(lemma, bind, name) for name in lemma.statement.hypotheses},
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
            fields["given"] = any_values(lemma)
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
