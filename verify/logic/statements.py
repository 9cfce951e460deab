"""Statements, the lemmas that hold them, the settings that they speak of, and their citation."""

from __future__ import annotations

import functools
import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from verify.arithmetic import InputError, Real, convert
from verify.arithmetic.formula import Node, Proposition, tracing
from verify.logic.kernel.terms import Definition, Family, build, free, proposition
from verify.logic.printing.tex import tex


@dataclass(frozen=True)
class Assumption:
    """Hypotheses, each under its name. Unless ``written_out``, only the ``label`` is shown."""

    label: str
    parts: Mapping[str, Proposition]
    written_out: bool = True


def assume(*hypotheses: Any) -> Assumption:
    """Hypotheses of a statement: ``assume(c > 0)``, or ``assume("(56a)", …)`` to name them.

    ``assume("(28)", {"γ < 1": gamma < 1, …})`` is a standing assumption. A statement gives only
    its label, and a foil may drop a part by its name.
    """
    label = hypotheses[0] if hypotheses and isinstance(hypotheses[0], str) else ""
    rest = hypotheses[bool(label) :]
    if not rest:
        raise InputError("assume needs a hypothesis")
    if len(rest) == 1 and isinstance(rest[0], Mapping):
        return Assumption(label, {k: proposition(x) for k, x in rest[0].items()}, not label)
    if label:
        return Assumption(label, {label: proposition(rest)})
    return Assumption("", {f"${tex(proposition(x))}$": proposition(x) for x in rest})


Stating: TypeAlias = Iterator[Assumption | Proposition | list[Any] | tuple[Any, ...]]
"""What the function of a theorem yields: hypotheses, conclusions, and labelled conclusions."""


@dataclass(frozen=True)
class Statement:
    """If all the hypotheses hold, all the conclusions do, whatever the free variables are."""

    assumptions: tuple[Assumption, ...]
    conclusions: Mapping[str, Proposition]

    @staticmethod
    def of(items: Any) -> Statement:
        """Read assumptions, propositions, and pairs of a label and a proposition."""
        assumptions, clauses = [], dict[str, list[Any]]()
        for item in _yielded(items) if inspect.isgenerator(items) else [items]:
            if item is None:
                raise InputError("None is no statement; is a `yield` missing?")
            if isinstance(item, Assumption):
                assumptions.append(item)
            elif isinstance(item, tuple) and item and isinstance(item[0], str):
                clauses.setdefault(item[0], []).extend(item[1:])
            else:
                clauses.setdefault("", []).append(item)
        if not clauses or not all(clauses.values()):
            raise InputError("a statement needs a conclusion, and each label one of its own")
        return Statement(tuple(assumptions), {k: proposition(x) for k, x in clauses.items()})

    @functools.cached_property
    def hypotheses(self) -> dict[str, Proposition]:
        found: dict[str, Proposition] = {}
        for name, part in (item for each in self.assumptions for item in each.parts.items()):
            if found.setdefault(name, part) is not part:
                raise InputError(f"two hypotheses have the name {name!r}")
        return found

    @functools.cached_property
    def formula(self) -> Proposition:
        sides = self.hypotheses.values(), self.conclusions.values()
        return proposition(build("implies", *(build("and", *side) for side in sides)))

    @functools.cached_property
    def variables(self) -> dict[str, Any]:
        """The free variables and unfixed families, by name."""
        found: dict[str, Any] = {}
        for x in free(self.formula):
            if found.setdefault(name_of(x), x) is not x:
                raise InputError(f"two variables have the name {name_of(x)}")
        return dict(sorted(found.items()))


def _yielded(items: Any) -> Iterator[Any]:
    """What a generator yields, and then what it returns."""
    if (last := (yield from items)) is not None:
        yield last


def name_of(x: Node | Family) -> str:
    """The name of a family, a variable or a constant."""
    return x.name if isinstance(x, Family) else x.args[0] if x.op == "symbol" else x.args[0].name


@dataclass(frozen=True, eq=False)
class Setting:
    """What a model's constants and families are on an instance, and so where its axioms hold.

    ``bind`` names the instance's symbols as its parameters, and gives a dict. It maps a constant
    to its value, and a family or a definition to a Python function. It may map a bound variable to
    the points at which a quantifier is to be tested. ``constants`` are those that a cited lemma's
    variables take by name, and ``notation`` the definitions that a statement need not repeat. A
    setting has the axioms of those that it ``extends``. Where ``bind`` gives only estimates,
    which can confirm no equation, ``probe`` gives the values on which the axioms are tried.
    """

    name: str
    bind: Callable[..., Mapping[Any, Any]]
    constants: tuple[Node, ...] = ()
    notation: tuple[Definition, ...] = ()
    extends: Setting | tuple[Setting, ...] = ()
    probe: Callable[..., Mapping[Any, Any]] | None = None

    def lineage(self) -> Iterator[Setting]:
        yield self
        for parent in flattened([self.extends]):
            yield from parent.lineage()


@dataclass(frozen=True, eq=False)
class Citation:
    """A lemma, a scalar step or an earlier line, with values for some of its variables.

    ``fact(s=s - 1)`` gives a value, ``fact(a=[a0, a1])`` several, and ``lemma["(47a)"]`` takes
    one conclusion. A variable that is given no value takes that of its namesake in the proof.
    """

    source: Any
    values: Mapping[str, Any] = field(default_factory=dict)
    clause: str | None = None

    def __call__(self, **values: Any) -> Citation:
        return replace(self, values={**self.values, **values})

    def __getitem__(self, clause: str) -> Citation:
        return replace(self, clause=clause)

    __iter__ = None


class Citable:
    """What a line may cite, at values of its choice."""

    def __call__(self, **values: Any) -> Citation:
        return Citation(self, values)

    def __getitem__(self, clause: str) -> Citation:
        return Citation(self, clause=clause)

    __iter__ = None


Kind = Literal["claim", "auxiliary", "axiom", "cited", "refuted"]
"""A claim that lacks a proof is a premise, as a cited theorem is. An auxiliary lemma needs one."""


@dataclass(eq=False)
class Lemma(Citable):
    """A statement under a name. Its proof is attached later, so that it may have its own file."""

    name: str
    write: Callable[..., Any]
    """Yields the statement. Its keyword parameters are constants."""
    kind: Kind = "auxiliary"
    setting: Setting | None = None
    script: Callable[[Any], None] | None = None

    @functools.cached_property
    def statement(self) -> Statement:
        return self._written({})

    def stated(self, constants: Mapping[str, Any]) -> Statement:
        """The statement with other values for its constants. Other names are not its concern."""
        own = {name: constants[name] for name in self.constants if name in constants}
        return self._written(own) if own else self.statement

    @functools.cached_property
    def constants(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.write).parameters

    def _written(self, constants: Mapping[str, Any]) -> Statement:
        try:
            with tracing():
                found = Statement.of(self.write(**convert(dict(constants), Real)))
            if both := found.variables.keys() & self.constants.keys():
                raise InputError(f"{min(both)} names both a variable and a constant")
        except (InputError, TypeError) as error:
            raise InputError(f"{self.name}: {explained(error, self.write)}") from None
        return found


def explained(error: Exception, function: Any, otherwise: str = "") -> str:
    """An error, at the last line that it passed in the file of the author's function."""
    code = getattr(getattr(function, "func", function), "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f"{f.filename}:{f.lineno}" for f in frames if code and f.filename == code.co_filename]
    is_ours = type(error).__module__.startswith("verify.")
    place, kind = own[-1] if own else otherwise, "" if is_ours else type(error).__name__
    return ": ".join(filter(None, [place, kind, str(error)]))


def lemma(write: Callable[..., Any] | Setting) -> Any:
    """An auxiliary lemma, which is proved but is no claim: ``@lemma``, or ``@lemma(SETTING)``."""
    if isinstance(write, Setting):
        return lambda function: Lemma(function.__name__, function, setting=write)
    return Lemma(write.__name__, write)


def cited(name: str, setting: Setting | None = None) -> Callable[[Callable[..., Any]], Lemma]:
    """A theorem that is taken from the literature. It shows among the premises of what uses it."""
    return lambda write: Lemma(name, write, "cited", setting)


def proof(of: Any) -> Callable[[Callable[[Any], None]], None]:
    """Attach a proof to a theorem or a lemma. The function is given a ``Derivation``."""
    target = getattr(of, "lemma", of)

    def attach(script: Callable[[Any], None]) -> None:
        if not isinstance(target, Lemma):
            raise InputError("only a theorem or a lemma takes a proof of this kind")
        if target.script or target.kind not in ("claim", "auxiliary"):
            raise InputError(f"{target.name} has a proof already, or is not meant to have one")
        if inspect.isgeneratorfunction(script):
            raise InputError(f"the proof of {target.name} yields, and so its lines would not run")
        target.script = script

    return attach


def flattened(items: Iterable[Any]) -> Iterator[Any]:
    """The items, with those of any list or tuple among them."""
    for item in items:
        yield from flattened(item) if isinstance(item, list | tuple) else [item]
