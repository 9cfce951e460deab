"""Replaying a lemma's proof through the kernel, and the proofs of all that it cites."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from verify.arithmetic import Evidence, InputError
from verify.arithmetic.formula import tracing
from verify.logic.interpretations import Carried
from verify.logic.kernel import rules, solver
from verify.logic.kernel.definedness import defined, guarded
from verify.logic.kernel.language import TRUE
from verify.logic.kernel.rules import Sequent
from verify.logic.statements import Lemma, Statement, assume, code_of, explained
from verify.logic.tactics.derivation import Derivation
from verify.logic.tactics.failures import Failure
from verify.logic.tactics.transcript import Fact, Transcript

Library = Callable[[], Iterable[Lemma]]
"""Gives the lemmas that are tried on a line which does not follow, to be suggested."""


@dataclass(frozen=True)
class Replay:
    """What came of a proof. There is a ``theorem`` only if there is no failure."""

    theorem: Sequent | None
    failures: tuple[Failure, ...] = ()
    evidence: Evidence = Evidence.EXACT
    cited: Sequence[Any] = ()

    def goals(self) -> Iterator[str]:
        """The SMT-LIB text of each goal on which the theorem rests, but for other claims' goals."""
        claims = {x.theorem for (lemma, _), x in _replays.items() if lemma.role == "claim"}
        seen = claims | {self.theorem}
        for theorem in (pending := [self.theorem] if self.theorem else []):
            rule, *given = theorem.step
            if rule == "follows":
                yield solver.ask([x.formula for x in given], theorem.formula).script or ""
            yield from given[0].questions if rule == "analysis" else ()
            pending += (x for x in given if isinstance(x, Sequent) and x not in seen)
            seen.update(x for x in given if isinstance(x, Sequent))

    @property
    def premises(self) -> list[Any]:
        """The claims and cited theorems that it takes without proof, by name."""
        return sorted(self.theorem.rests_on if self.theorem else (), key=name_of)


_under_way: list[Lemma] = []
_replays: dict[tuple[Lemma, Any], Replay] = {}


def name_of(source: Any) -> str:
    """The name of a lemma, or the id of a claim."""
    if isinstance(source, Carried):
        return name_of(source.source)
    if not isinstance(source, Lemma) and not hasattr(source, "id"):
        raise InputError(f"a {type(source).__name__} cannot be cited")
    return source.name if isinstance(source, Lemma) else source.id


def lemma_of(source: Any) -> Lemma | None:
    """The lemma itself, or that of a claim."""
    return source if isinstance(source, Lemma) else getattr(source, "lemma", None)


def replay(
    lemma: Lemma, constants: Mapping[str, Any] | None = None, library: Library = tuple
) -> Replay:
    """Check the lemma's proof, at most once in a process unless its constants are changed."""
    if constants:
        return _replay(lemma, constants, library)
    if (lemma, lemma.attached) not in _replays:
        _replays[lemma, lemma.attached] = _replay(lemma, {}, library)
    return _replays[lemma, lemma.attached]


def _replay(lemma: Lemma, constants: Mapping[str, Any], library: Library) -> Replay:
    if not lemma.is_argued:
        return Replay(None, (Failure(f"{lemma.name} has no proof."),))
    log = _transcript(lemma, library, live=True)
    _under_way.append(lemma)
    try:
        statement = lemma.stated(constants)
        theorem = rules.establish(*_run(lemma, statement, log, constants), statement.formula)
        for source in log.cited:  # a line may not have needed what it cites
            log.theorem_of(source)
        _require_own_premises(lemma, theorem)
    except Exception as error:  # a proof is its author's program, and may raise anything
        why = explained(error, _authors(lemma), log.home)
        return Replay(None, (*log.failures, Failure(why)))
    finally:
        _under_way.pop()
    if log.failures:
        return Replay(None, tuple(log.failures))
    cited = list(dict.fromkeys(_sources(log.cited)))
    beneath = (replay(x).evidence for x in map(lemma_of, cited) if x and x.is_argued)
    return Replay(theorem, (), max([log.evidence, *beneath]), cited)


def _require_own_premises(lemma: Lemma, theorem: Sequent) -> None:
    """A premise about a model is tested on that model's instances, and says nothing of others."""
    around = lemma.setting.lineage if lemma.setting else ()
    for premise in filter(None, map(lemma_of, theorem.rests_on)):
        if premise.setting and premise.setting.model not in around:
            model = premise.setting.model.name
            raise InputError(f"{premise.name} is about {model}, and {lemma.name} is not")


def _sources(cited: Iterable[Any]) -> Iterator[Any]:
    for x in cited:
        yield from _sources([x.source, x.interpretation.lemma]) if isinstance(x, Carried) else [x]


def outline(lemma: Lemma) -> tuple[list[Fact], list[Any]]:
    """The lines of a proof and what they cite, found without asking any prover."""
    return _outline(lemma, lemma.attached)


@functools.cache
def _outline(lemma: Lemma, attached: Any) -> tuple[list[Fact], list[Any]]:
    log = _transcript(lemma, tuple, live=False)
    if lemma.is_argued:
        with contextlib.suppress(Exception):  # the replay reports it
            _run(lemma, lemma.statement, log, {})
    return log.lines, list(dict.fromkeys(_sources(log.cited)))


def cited_by(lemmas: Iterable[Lemma], *, through_claims: bool = False) -> list[Any]:
    """What these proofs cite, themselves or through auxiliary lemmas, the nearest first."""
    found: dict[Any, None] = {}
    for lemma in (pending := list(lemmas)):
        done = _replays.get((lemma, lemma.attached))
        cited = done.cited if done and done.theorem else outline(lemma)[1]
        new = [x for x in cited if x not in found]
        found |= dict.fromkeys(new)
        pending += filter(None, (lemma_of(x) for x in new if through_claims or lemma_of(x) is x))
    return list(found)


def claims_cited(lemma: Lemma) -> list[Any]:
    """The claims that a proof cites, itself or through auxiliary lemmas."""
    return [x for x in cited_by([lemma]) if not isinstance(x, Lemma)]


def _run(
    lemma: Lemma, statement: Statement, log: Transcript, constants: Mapping[str, Any]
) -> tuple[Sequent, Sequent]:
    script = lemma.attached
    if statement.rest and not script:
        again = lemma.written(constants)
        if again.formula is not lemma.stated(constants).formula:
            raise InputError("its statement differs from run to run; define its names at top level")
        script = again.rest
    with tracing():
        derivation = Derivation(statement, lemma.setting, log)
        if script:
            script(derivation)
        return derivation.finish()


def _authors(lemma: Lemma) -> Any:
    """The function in which the proof is written, or else the statement."""
    own = lemma.attached and not lemma.attached.__module__.startswith("verify.claims.")
    return lemma.attached if own else lemma.write


def _transcript(lemma: Lemma, library: Library, *, live: bool) -> Transcript:
    def suggestions() -> Iterator[tuple[Lemma, Sequent]]:
        others = (x for x in library() if x not in _under_way)
        return ((x, rules.postulate(x.statement.formula, x)) for x in others)

    code = code_of(_authors(lemma))
    home = f"{code.co_filename}:{code.co_firstlineno}" if code else lemma.name
    log = Transcript(live, lambda source: _cite(source, log, library), name_of, home, suggestions)
    return log


def _cite(source: Any, log: Transcript, library: Library) -> tuple[Statement, Sequent]:
    """A lemma's statement and theorem. One that is not proved is taken as a premise."""
    name, lemma = name_of(source), lemma_of(source)
    if isinstance(source, Carried):
        original, theorem = _cite(source.source, log, library)
        statement = source.stated(original)
        if not log.live:
            return statement, rules.postulate(statement.formula, source)
        meets = _cite(source.interpretation.lemma, log, library)[1]
        return statement, source.derived(statement, theorem, meets)
    if getattr(source, "erratum", None) or (lemma and lemma.role == "refuted"):
        raise InputError(f"{name} is false as printed; cite its repair")
    if lemma and lemma is not source and source.constants:
        raise InputError(f"{name} has other constants than its proof")
    if not lemma:
        raise InputError(f"{name} has no formula to cite; state it with theorem or step")
    if lemma in _under_way and log.live:
        circle = [each.name for each in _under_way[_under_way.index(lemma) :]]
        raise InputError(f"the argument is circular: {' → '.join([*circle, name])}")
    if not (lemma.is_argued and log.live):
        statement = lemma.statement if lemma.is_argued else _where_defined(lemma.statement)
        return statement, rules.postulate(statement.formula, source)
    found = replay(lemma, library=library)
    if not found.theorem:
        raise InputError(f"it cites {name}, whose proof fails.\n{found.failures[0]}")
    return lemma.statement, found.theorem


def _where_defined(premise: Statement) -> Statement:
    """No test can see a premise where it has no value, so no proof may use it there."""
    need = defined(premise.formula.args[0])
    conclusions = {k: guarded(x) for k, x in premise.conclusions.items()}
    guard = () if need is TRUE else (assume({"its hypotheses are defined": need}),)
    return Statement((*premise.assumptions, *guard), conclusions)
