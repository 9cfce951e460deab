"""Statements, the lemmas that hold them, the scopes in which they stand, and their citation."""

from __future__ import annotations

import contextlib
import functools
import inspect
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, TypeAlias, overload

from verify.arithmetic import InputError, Real, convert
from verify.arithmetic.formula import Node, Proposition, tracing
from verify.logic.kernel.language import Clause, kind_conditions
from verify.logic.kernel.terms import Definition, Family, build, free, proposition
from verify.logic.printing.clashes import notation_for
from verify.logic.printing.tex import tex, using


@dataclass(frozen=True)
class Assumption:
    """Hypotheses, each under its name. Unless ``written_out``, only the ``label`` is shown."""

    label: str
    parts: Mapping[str, Proposition]
    written_out: bool = True

    def __bool__(self) -> bool:
        raise TypeError(
            "`and` and `or` would drop an assume(…): write assume(a, b), or assume(any_of(a, b))"
        )


def assume(*hypotheses: str | Clause | Mapping[str, Clause]) -> Assumption:
    """Hypotheses of a statement: ``assume(c > 0)``, or ``assume("(56a)", …)`` to name them.

    ``assume("(28)", {"γ < 1": gamma < 1, …})`` is a standing assumption. A statement gives only
    its label, and a foil may drop a part by its name.
    """
    label = hypotheses[0] if hypotheses and isinstance(hypotheses[0], str) else ""
    rest: Sequence[Any] = hypotheses[bool(label) :]
    if not rest:
        raise InputError("assume needs a hypothesis")
    if len(rest) == 1 and isinstance(rest[0], Mapping):
        return Assumption(label, {k: proposition(x) for k, x in rest[0].items()}, not label)
    if label:
        return Assumption(label, {label: proposition(rest)})
    with using(notation_for(given := [proposition(x) for x in rest])):
        named = {f"${tex(x)}$": x for x in given}
    if lost := set(given) - set(named.values()):
        raise InputError(f"two different hypotheses are printed as ${min(map(tex, lost))}$")
    return Assumption("", named)


Stated: TypeAlias = "Assumption | Clause | tuple[str, Clause] | Callable[..., Any]"
"""What a theorem yields: a hypothesis, a conclusion, a labelled conclusion, or ``proof``."""


@dataclass(frozen=True)
class Statement:
    """If all the hypotheses hold, all the conclusions do, whatever the free variables are."""

    assumptions: tuple[Assumption, ...]
    conclusions: Mapping[str, Proposition]
    rest: Callable[[Any], None] | None = None
    """The proof, if it is written in the same function."""

    @staticmethod
    def of(items: Any) -> Statement:
        """Read assumptions, propositions, and pairs of a label and a proposition."""
        assumptions, clauses = [], dict[str, list[Any]]()
        rest = None
        for item in _yielded(items) if inspect.isgenerator(items) else [items]:
            if item is proof:
                rest = functools.partial(_resumed, items)
                break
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
        return Statement(tuple(assumptions), {k: proposition(x) for k, x in clauses.items()}, rest)

    def within(self, scope: Scope | None) -> Statement:
        """With the scope's standing hypotheses first, and then what its variables range over."""
        standing = scope.standing if scope else ()
        whole = replace(self, assumptions=(*standing, *self.assumptions))
        ranges = [assume(x) for x in kind_conditions(whole.variables.values())]
        given = (*standing, *ranges, *self.assumptions)
        kept = (x for k, x in enumerate(given) if not any(_has(y, x) for y in given[k + 1 :]))
        return replace(self, assumptions=tuple(kept))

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


def _has(whole: Assumption, part: Assumption) -> bool:
    return all(whole.parts.get(name) is x for name, x in part.parts.items())


def _yielded(items: Any) -> Iterator[Any]:
    """What a generator yields, and then what it returns. It is left open where the reader stops."""
    while True:
        try:
            yield next(items)
        except StopIteration as end:
            yield from [end.value] * (end.value is not None)
            return


def _resumed(function: Generator[Any, Any, None], derivation: Any) -> None:
    with contextlib.suppress(StopIteration):
        function.send(derivation)
        raise InputError("a statement ends at `yield proof`, and this one yields more")


def name_of(x: Node | Family) -> str:
    """The name of a family, a variable or a constant."""
    return x.name if isinstance(x, Family) else x.args[0] if x.op == "symbol" else x.args[0].name


@dataclass(frozen=True, eq=False, repr=False)
class Scope:
    """What the statements in a ``Setting`` share, as far as a proof can tell."""

    name: str
    bind: Callable[..., Mapping[Any, Any]] | None = None
    constants: Sequence[Node] = ()
    notation: Sequence[Definition] = ()
    extends: Scope | tuple[Scope, ...] = ()
    _: KW_ONLY
    hypotheses: Sequence[Assumption] = ()
    facts: Sequence[Any] = ()

    def __repr__(self) -> str:
        return f"<Setting {self.name}>"

    @functools.cached_property
    def lineage(self) -> tuple[Scope, ...]:
        """The scopes that this one lies in, from the widest to itself."""
        wider = (x for parent in flattened([self.extends]) for x in parent.lineage)
        return (*dict.fromkeys(wider), self)

    def inherited(self, part: str) -> list[Any]:
        """The constants, notation, hypotheses or facts of all its lineage."""
        return [*flattened(getattr(scope, part) for scope in self.lineage)]

    @property
    def standing(self) -> list[Assumption]:
        return self.inherited("hypotheses")

    @property
    def model(self) -> Scope:
        """The narrowest scope around it that says what its symbols are on an instance."""
        return next((x for x in reversed(self.lineage) if x.bind), self)

    def lemma(self, write: Write) -> Lemma:
        """State an auxiliary lemma here."""
        return Lemma(write.__name__, write, setting=self)


class Citable:
    """What a line may cite, at values of its choice.

    ``fact(s=s - 1)`` gives a value, ``fact(a=[a0, a1])`` several, and ``lemma["(47a)"]`` takes
    one conclusion. A variable that is given no value takes that of its namesake in the proof.
    """

    def __call__(self, **values: Any) -> Citation:
        return replace(cite := citation(self), values={**cite.values, **values})

    def __getitem__(self, clause: str) -> Citation:
        return replace(citation(self), clause=clause)

    __iter__ = None


@dataclass(frozen=True, eq=False)
class Citation(Citable):
    """A lemma, a scalar step or an earlier line, with values for some of its variables."""

    source: Any
    values: Mapping[str, Any] = field(default_factory=dict)
    clause: str | None = None


def citation(x: Any) -> Citation:
    return x if isinstance(x, Citation) else Citation(x)


Write: TypeAlias = Callable[..., Any]
"""A function that yields a statement. Its keyword parameters are constants."""

Role = Literal["claim", "auxiliary", "premise", "refuted"]
"""A claim that lacks a proof is taken as a premise. An auxiliary lemma is always proved."""


@dataclass(eq=False)
class Lemma(Citable):
    """A statement under a name, with its proof."""

    name: str
    write: Write
    role: Role = "auxiliary"
    setting: Scope | None = None
    attached: Callable[[Any], None] | None = None
    """The proof that ``@proof`` gave it."""
    given: Any = None
    """How its instances are drawn, if it is no claim and the usual way will not do."""

    @property
    def is_argued(self) -> bool:
        """Whether it has a proof. That of an auxiliary lemma may be automatic."""
        written = self.role == "claim" and (self.attached or self.statement.rest)
        return self.role == "auxiliary" or bool(written)

    @functools.cached_property
    def statement(self) -> Statement:
        return self.written({})

    def stated(self, constants: Mapping[str, Any]) -> Statement:
        """The statement with other values for its constants. Other names are not its concern."""
        changed = not self.constants.keys().isdisjoint(constants)
        return self.written(constants) if changed else self.statement

    @functools.cached_property
    def constants(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.write).parameters

    def written(self, constants: Mapping[str, Any]) -> Statement:
        """The statement from a fresh run of its function, whose proof has yet to begin."""
        own = {name: constants[name] for name in self.constants if name in constants}
        try:
            with tracing():
                found = Statement.of(self.write(**convert(own, Real))).within(self.setting)
            if both := found.variables.keys() & self.constants.keys():
                raise InputError(f"{min(both)} names both a variable and a constant")
        except (InputError, TypeError) as error:
            raise InputError(f"{self.name}: {explained(error, self.write)}") from None
        return found


def code_of(function: Any) -> Any:
    """The code of the author's function, through any wrappers."""
    return getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)


def explained(error: Exception, function: Any, otherwise: str = "") -> str:
    """An error, at the last line that it passed in the file of the author's function."""
    code = code_of(function)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f"{f.filename}:{f.lineno}" for f in frames if code and f.filename == code.co_filename]
    is_ours = type(error).__module__.startswith("verify.")
    place, kind = own[-1] if own else otherwise, "" if is_ours else type(error).__name__
    return ": ".join(filter(None, [place, kind, str(error)]))


@overload
def lemma(write: Scope) -> Callable[[Write], Lemma]: ...
@overload
def lemma(write: Write) -> Lemma: ...
def lemma(write: Write | Scope) -> Any:
    """State an auxiliary lemma, which is proved but is no claim. With no proof, one is sought."""
    return write.lemma if isinstance(write, Scope) else Lemma(write.__name__, write)


def cited(name: str, setting: Scope | None = None, given: Any = None) -> Callable[[Write], Lemma]:
    """State a theorem from the literature. It is a premise of whatever uses it, and is tested."""
    return lambda write: Lemma(name, write, "premise", setting, given=given)


def proof(of: Citable) -> Callable[[Callable[[Any], None]], None]:
    """Begin a proof: as ``p = yield proof`` after a statement, or as ``@proof(it)`` on a function
    of ``p``. Either way ``p`` is a ``Derivation``."""
    target = getattr(of, "lemma", of)

    def attach(script: Callable[[Any], None]) -> None:
        if not isinstance(target, Lemma):
            raise InputError("only a theorem or a lemma takes a proof of this kind")
        if target.attached or target.role not in ("claim", "auxiliary"):
            raise InputError(f"{target.name} has a proof already, or is not meant to have one")
        if inspect.isgeneratorfunction(script):
            raise InputError(f"the proof of {target.name} yields, and so its lines would not run")
        target.attached = script

    return attach


def flattened(items: Iterable[Any]) -> Iterator[Any]:
    """The items, with those of any list or tuple among them."""
    for item in items:
        yield from flattened(item) if isinstance(item, list | tuple) else [item]
