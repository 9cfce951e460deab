"""The claim: one frozen record, from which come its test, its report, its ledger entry and page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import DIGITS, Evidence, InputError, Real
from verify.claims.errata import Erratum, Lapse, Severity, names
from verify.claims.origin import Origin, locate
from verify.claims.paper import Paper
from verify.claims.parameters import require_named

Instance: TypeAlias = Mapping[str, Any]
"""Exact values under the paper's symbols. A claim receives each rational as a ``Real``."""

Conclusions: TypeAlias = Iterable[Any]
"""What a claim's body yields: a comparison, (label, comparisons) or (label, comparisons, place).

``comparisons`` is one comparison, or several, nested to any depth. Slack is kept for each label.
The body may also yield a ``Measured``.
"""

Hypotheses: TypeAlias = Mapping[str, Callable[..., Any]]
"""Each hypothesis under its wording. It gives what a body gives, and may give bools too."""

EXAMPLES = 100
DEEP_EXAMPLES = 2000


@dataclass(frozen=True)
class Budget:
    """How hard to search. The same budget always gives the same results."""

    examples: int = EXAMPLES
    seed: int = 0
    digits: int = DIGITS
    deep: bool = False
    seconds: int = 900
    corpus: str | None = None
    """A file of the tightest known instances, which the search replays first."""


@dataclass(frozen=True)
class About:
    """A generator in two stages, so that a user's own subject (an MDP) can replace the first.

    ``subjects`` draws the value of ``symbol``; ``rest(subject)`` draws the other symbols.
    """

    symbol: str
    subjects: SearchStrategy[Any]
    rest: Callable[[Any], SearchStrategy[Any]]

    def on(self, subject: Any) -> SearchStrategy[Instance]:
        return self.rest(subject).map(lambda others: {self.symbol: subject, **others})


Generator: TypeAlias = SearchStrategy[Any] | About | Sequence[Instance] | Callable[[Budget], Any]
"""A strategy for instances, a finite list of them, or a function from the budget to either."""


@dataclass(frozen=True)
class Measured:
    """A quantity to report at its largest (or least) over the instances: a best constant."""

    name: str
    value: Any
    largest: bool = True


@dataclass(frozen=True, init=False)
class Foil:
    """A slightly stronger, false version of a claim, which the claim's generator must refute.

    It overrides keyword constants of the body or the hypotheses (``Foil("2 for 14", C=2)``), drops
    the hypotheses named in ``without``, or brings its own ``conclusions``.
    """

    description: str
    conclusions: Callable[..., Conclusions] | None
    without: tuple[str, ...]
    constants: Mapping[str, Any]

    def __init__(
        self,
        description: str,
        conclusions: Callable[..., Conclusions] | None = None,
        *,
        without: Iterable[str] = (),
        **constants: Any,
    ) -> None:
        self.__dict__.update(
            description=description,
            conclusions=conclusions,
            without=names(without),
            constants=constants,
        )


@dataclass(frozen=True)
class Proof:
    """What a prover found: a proof for all parameters, a counterexample, or neither."""

    proved: bool
    method: str
    evidence: Evidence = Evidence.EXACT
    counterexample: Instance | None = None
    whole: bool = True
    """Whether the argument reaches the whole of the displayed statement. If it does not, ``method``
    says what it does reach, and the claim can only hold."""
    premises: tuple[str, ...] = ()
    """What a whole argument assumes without proof: claim ids, and cited theorems by name."""
    assumed: Sequence[tuple[str, Claim]] = ()
    """The claims that must hold for it to count, each with the name of the premise it tests."""
    suspect: Callable[[], Claim] | None = None
    """Gives the first line that did not follow, as a claim, since it may be false."""

    def __post_init__(self) -> None:
        self.__dict__["premises"] = names(self.premises)
        if self.proved and self.counterexample is not None:
            raise InputError("a proof cannot both succeed and give a counterexample")


class _Examined(dict[str, Any]):
    """Constants that a repair or a foil inherits. Its own body may have no use for some."""


class _Uses:
    """The ids that are typed, with those that a proof cites. Asking a proof may mean building it,
    so nothing is computed until it is read."""

    def __set__(self, claim: Any, ids: Iterable[str] | Callable[[], Iterable[str]]) -> None:
        claim.__dict__["_uses"] = ids if callable(ids) else names(ids)

    def __get__(self, claim: Any, owner: Any = None) -> tuple[str, ...]:
        if claim is None:
            return ()
        ids = claim.__dict__["_uses"]
        cited = claim.proof.cited() if hasattr(claim.proof, "cited") else ()
        if callable(ids):
            # Loading has put the parts of a statement in the place of its head.
            ids = ids()
            cited = [head for head in cited if not any(id.startswith(f"{head}.") for id in ids)]
        return tuple(id for id in dict.fromkeys([*ids, *cited]) if id != claim.id)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Claim:
    """A statement and all that is needed to check it. ``claim`` builds one from a function."""

    id: str
    """Words joined by dots, of which the first names the paper: ``smith.lemma2``."""
    statement: str | Callable[[], str]
    """Prose with TeX between dollar signs, or a function that gives it on demand."""
    conclusions: Callable[..., Conclusions]
    """Like each hypothesis, it names the symbols that it needs as parameters."""
    hypotheses: Hypotheses = field(default_factory=dict)
    """Each under its wording, as a function of the symbols. An instance must meet them all."""
    constants: Mapping[str, Any] = field(default_factory=dict)
    """Overrides of keyword constants in the body and the hypotheses."""
    title: str = ""
    """What it says, in a few words."""
    main: str = ""
    """The label of the main clause, if it is not the first."""
    proof: Callable[[Claim], Proof] | None = None
    """An argument that the machine checks. A theorem and a step bring their own."""
    uses: tuple[str, ...] = _Uses()  # type: ignore[assignment]
    """The ids that its proof uses. An id that only heads others stands for all of them. A
    ``proof`` with a method ``cited()`` adds its own."""
    origin: Origin | None = None
    """The file and line that state it. It is filled in."""

    # How a counterexample is looked for.
    given: Generator
    """Its instances: a strategy such as ``drawn(…)``, a list of dicts, or a function from the
    budget to either."""
    edges: Sequence[Instance] = ()
    """Instances at the edge of the hypotheses, or known to be tight, that every search tries."""
    foil: Foil | None = None
    """A slightly stronger, false version, which the same search must refute."""
    figures: Callable[[], Mapping[str, Real]] | None = None
    """Headline numbers, with their errors, that depend on no seed. A ledger watches them."""
    cost: int = 1
    """A claim of cost k draws 1/k of the examples."""
    effort: float = 1
    """The share of the usual climb toward a counterexample that it gets."""
    corpus: Path | None = None
    """A file of its tightest known instances, which the search replays first."""
    group: str = ""
    """Claims of one group run in one process, where they share what they have cached. If
    ``given`` is a function, a long search calls it once a round, and the claims take turns."""

    # What a referee notes: where the paper says it, how it is read, and what is wrong with it.
    paper: Paper | None = None
    """The paper whose id heads this claim's. Loading fills it in."""
    citation: str = ""
    """Where it is printed. Its paper supplies one."""
    step_of: str = ""
    """For a step inside a proof, the id of the statement that is being proved."""
    equations: tuple[str, ...] = ()
    """The numbered equations that it checks, besides the one in its id."""
    reading: str = ""
    """How a garbled, ambiguous or reconstructed statement is read."""
    method: str = ""
    """What a reader must know of the evidence: sampled times, a confidence, an empty bound."""
    erratum: Erratum | None = None
    """Why it is false as printed, with a counterexample. It then needs a ``repaired(…)``."""
    lapses: tuple[Lapse, ...] = ()
    """Flaws in its printed proof that no counterexample shows."""

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(r"\w[\w-]*(\.[\w-]+)*", self.id):
            raise InputError(f"{self.id!r} is not a claim id: use words joined by dots")
        lapses = (self.lapses,) if isinstance(self.lapses, Lapse) else tuple(self.lapses)
        self.__dict__.update(equations=names(self.equations), lapses=lapses)
        _require_sound_fields(self)
        if self.constants and not isinstance(self.constants, _Examined):
            functions = [self.conclusions, *self.hypotheses.values()]
            require_named(self.constants, functions, f"{self.id} sets")
        if self.foil:
            self._under(self.foil)
        locate(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"

    @property
    def text(self) -> str:
        """The statement."""
        return self.statement if isinstance(self.statement, str) else self.statement()

    @property
    def name(self) -> str:
        """What its paper calls it, such as "Lemma 8 (ii)"."""
        return self._paper.name(self.id)

    @property
    def is_repair(self) -> bool:
        return self.id.endswith(".repaired")

    @property
    def is_statement(self) -> bool:
        """Whether it is a printed statement, and neither a step of a proof nor a repair."""
        return not self.step_of and not self.is_repair

    @property
    def is_of_the_model(self) -> bool:
        """Whether it is one of a paper's axioms, or an equation of its model."""
        return ".axiom." in self.id or ".model." in self.id

    @property
    def is_numbered(self) -> bool:
        """Whether it is a printed statement with a number, such as Lemma 3, or a part of one."""
        return self.is_statement and self._paper.numbers_statement(self.id)

    @property
    def is_main(self) -> bool:
        """Whether it is one of its paper's main theorems as printed, or a part of one."""
        return self.is_statement and self._paper.is_main(self.id)

    @property
    def _paper(self) -> Paper:
        return self.paper or Paper(self.id.partition(".")[0])

    @property
    def repair(self) -> str | None:
        """The id of the repair, if this is an erratum."""
        return f"{self.id}.repaired" if self.erratum else None

    def severity(self, flaw: Erratum | Lapse) -> Severity:
        """What this claim's erratum, or one of its lapses, costs the paper.

        Where neither the flaw nor its cause says, a lapse or a false step is a ``gap``, and a
        false statement is a ``statement`` or, for a main theorem, a ``theorem``.
        """
        if stated := flaw.cause.severity if flaw.cause else flaw.severity:
            return stated
        if isinstance(flaw, Lapse) or self.step_of:
            return "gap"
        return "theorem" if self.is_main else "statement"

    def repaired(self, **changes: Any) -> Claim:
        """The repair of this erratum: the same record, with ``changes`` to its fields."""
        fresh: dict[str, Any] = {"erratum": None, "figures": None, "lapses": (), "equations": ()}
        # What refutes the printed claim is the first instance that its repair must face.
        edges = (*self.edges, self.erratum.witness) if self.erratum else self.edges
        fresh |= {"id": f"{self.id}.repaired", "edges": () if "given" in changes else edges}
        return self._changed(**fresh | changes)

    def foiled(self, foil: Foil) -> Claim:
        """The false claim that ``foil`` describes."""
        body, kept = self._under(foil)
        constants = _Examined({**self.constants, **foil.constants})
        return self._changed(foil=None, conclusions=body, hypotheses=kept, constants=constants)

    def _changed(self, **changes: Any) -> Claim:
        kept = {"uses": self.__dict__["_uses"], "constants": _Examined(self.constants)}
        return replace(self, **kept | changes)

    def _under(self, foil: Foil) -> tuple[Callable[..., Conclusions], Hypotheses]:
        """The body and the hypotheses of a foil, which must fit them."""
        if unknown := [name for name in foil.without if name not in self.hypotheses]:
            raise InputError(f"the foil of {self.id} drops {unknown[0]!r}, which is no hypothesis")
        body = foil.conclusions or self.conclusions
        kept = {k: h for k, h in self.hypotheses.items() if k not in foil.without}
        require_named(foil.constants, [body, *kept.values()], f"the foil of {self.id} sets")
        return body, kept


def _require_sound_fields(claim: Claim) -> None:
    hypotheses = claim.hypotheses
    for sound, rule in (
        (callable(claim.conclusions), "the body is a function"),
        (
            isinstance(hypotheses, Mapping)
            and (type(hypotheses) is not dict or all(map(callable, hypotheses.values()))),
            'hypotheses are functions under their wordings, as in {"x > 0": lambda x: x > 0}',
        ),
        (not isinstance(claim.given, Mapping), "given is a strategy, or a list of instances"),
        (not isinstance(claim.edges, Mapping), "edges is a list of instances"),
        (isinstance(claim.foil, Foil | None), "a foil is a Foil"),
        (isinstance(claim.erratum, Erratum | None), "an erratum is an Erratum"),
        (all(isinstance(lapse, Lapse) for lapse in claim.lapses), "each lapse is a Lapse"),
        (claim.proof is None or callable(claim.proof), "a proof is one that the machine can check"),
        (isinstance(claim.cost, int) and claim.cost >= 1, "cost is a whole number of at least 1"),
    ):
        if not sound:
            raise InputError(f"{claim.id}: {rule}")


def claim(id: str, **fields: Any) -> Callable[[Callable[..., Conclusions]], Claim]:
    """Turn a function that yields conclusions into a ``Claim``, whose fields are the keywords."""
    if callable(id):
        raise InputError('a claim needs an id and fields: write @claim("my.lemma", statement=…)')
    return lambda conclusions: Claim(id=id, conclusions=conclusions, **fields)
