"""Replaying a lemma's proof through the kernel, and the proofs of all that it cites."""

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from verify.arithmetic import Evidence, InputError
from verify.arithmetic.formula import tracing
from verify.logic.kernel import rules
from verify.logic.kernel.rules import DoesNotFollow, Sequent
from verify.logic.statements import Assumption, Lemma, Statement, explained
from verify.logic.tactics.derivation import Derivation
from verify.logic.tactics.transcript import Line, Transcript


@dataclass(frozen=True)
class Replay:
    """What came of a proof. There is a ``theorem`` only if there is no failure."""

    theorem: Sequent | None
    failures: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()
    """The SMT-LIB text of each goal of this proof, and of the auxiliary lemmas that it cites."""
    evidence: Evidence = Evidence.EXACT

    def resting_on(self, *, axioms: bool) -> list[Any]:
        """The axioms, or else the premises, in the order of their names."""
        labels = self.theorem.rests_on if self.theorem else ()
        found = [x for x in labels if (getattr(x, "kind", "") == "axiom") == axioms]
        return sorted(found, key=name_of)


_under_way: list[Lemma] = []
_replays: dict[tuple[Lemma, Any], Replay] = {}


def name_of(source: Any) -> str:
    """The name of a lemma, or the id of a claim."""
    if not isinstance(source, Lemma) and not hasattr(source, "id"):
        raise InputError(f"a {type(source).__name__} cannot be cited")
    return source.name if isinstance(source, Lemma) else source.id


def replay(lemma: Lemma, constants: Mapping[str, Any] | None = None) -> Replay:
    """Check the lemma's proof, at most once in a process unless its constants are changed."""
    if constants:
        return _replay(lemma, lemma.stated(constants))
    if (lemma, lemma.script) not in _replays:
        _replays[lemma, lemma.script] = _replay(lemma, lemma.statement)
    return _replays[lemma, lemma.script]


def _replay(lemma: Lemma, statement: Statement) -> Replay:
    if not lemma.script:
        return Replay(None, (f"{lemma.name} has no proof.",))
    log = _transcript(lemma, live=True)
    _under_way.append(lemma)
    try:
        theorem = rules.establish(*_run(lemma, statement, log), statement.formula)
        for source in filter(_lemma, log.cited):  # a line may not have needed what it cites
            log.theorem_of(source)
    except Exception as error:  # a proof is its author's program, and may raise anything
        return Replay(None, (*log.failures, explained(error, lemma.script, log.home)))
    finally:
        _under_way.pop()
    if log.failures:
        return Replay(None, tuple(log.failures))
    beneath = [replay(x) for x in map(_lemma, log.cited) if x and x.script]
    helpers = [replay(x) for x in map(_lemma, log.cited) if x and x.kind == "auxiliary"]
    goals = dict.fromkeys([*log.goals, *(goal for each in helpers for goal in each.goals)])
    evidence = max([log.evidence, *(each.evidence for each in beneath)])
    return Replay(theorem, (), tuple(goals), evidence)


def outline(lemma: Lemma) -> tuple[list[Line], list[Any]]:
    """The lines of a proof and what they cite, found without asking any prover."""
    return _outline(lemma, lemma.script)


@functools.cache
def _outline(lemma: Lemma, script: Any) -> tuple[list[Line], list[Any]]:
    log = _transcript(lemma, live=False)
    if script:
        with contextlib.suppress(Exception):  # the replay reports it
            _run(lemma, lemma.statement, log)
    return log.lines, list(log.cited)


def claims_cited(lemma: Lemma) -> list[Any]:
    """The claims that a proof cites, itself or through auxiliary lemmas."""
    found: dict[Any, None] = {}
    pending, seen = [lemma], {lemma}
    while pending:
        for source in outline(pending.pop())[1]:
            if not isinstance(source, Lemma):
                found[source] = None
            elif source not in seen:
                seen.add(source)
                pending.append(source)
    return list(found)


def _run(lemma: Lemma, statement: Statement, log: Transcript) -> tuple[Sequent, Sequent]:
    assert lemma.script
    settings = lemma.setting.lineage() if lemma.setting else ()
    with tracing():
        derivation = Derivation(statement, [x for s in settings for x in s.constants], log)
        lemma.script(derivation)
        return derivation.finish()


def _transcript(lemma: Lemma, *, live: bool) -> Transcript:
    code = getattr(lemma.script, "__code__", None)
    home = f"{code.co_filename}:{code.co_firstlineno}" if code else lemma.name
    log = Transcript(live, lambda source: _cite(source, lemma, log), name_of, home)
    return log


def _lemma(source: Any) -> Lemma | None:
    return source if isinstance(source, Lemma) else getattr(source, "lemma", None)


def _cite(source: Any, within: Lemma, log: Transcript) -> tuple[Statement, Sequent]:
    """A lemma's statement and theorem. A claim that is not proved is taken as a premise."""
    name, lemma = name_of(source), _lemma(source)
    if getattr(source, "erratum", None) or (lemma and lemma.kind == "refuted"):
        raise InputError(f"{name} is false as printed; cite its repair")
    if lemma and lemma is not source and source.constants:
        raise InputError(f"{name} has other constants than its proof")
    if not lemma:
        return _cite_step(source, log)
    if lemma.setting and lemma.setting not in (within.setting.lineage() if within.setting else ()):
        raise InputError(f"{name} is about {lemma.setting.name}, and {within.name} is not")
    if lemma in _under_way and log.live:
        circle = [each.name for each in _under_way[_under_way.index(lemma) :]]
        raise InputError(f"the argument is circular: {' → '.join([*circle, name])}")
    statement = lemma.statement
    if not log.live or not (lemma.script or lemma.kind == "auxiliary"):
        return statement, rules.postulate(statement.formula, lemma)
    found = replay(lemma)
    if not found.theorem:
        raise InputError(f"it cites {name}, whose proof fails. {found.failures[0]}")
    return statement, found.theorem


def _cite_step(step: Any, log: Transcript) -> tuple[Statement, Sequent]:
    if not hasattr(step, "scalar"):
        raise InputError(f"{step.id} has no formula to cite; state it with theorem or step")
    statement = _statement_of(step)
    if not log.live or step.proof is None:
        return statement, rules.postulate(statement.formula, step)
    try:
        theorem, finding = _analysed(step)
    except DoesNotFollow:
        raise InputError(f"it cites the step {step.id}, which is not proved") from None
    log.evidence = max(log.evidence, finding.evidence)
    return statement, theorem


@functools.cache
def _analysed(step: Any) -> Any:
    return rules.analysis(step.scalar)


@functools.cache
def _statement_of(step: Any) -> Statement:
    sides = [side.args for side in rules.scalar_formula(step.scalar).args]
    conditions, conclusions = ({str(k): x for k, x in enumerate(side, 1)} for side in sides)
    return Statement((Assumption("", conditions),), conclusions)
