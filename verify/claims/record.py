"""The claim: one frozen record, from which come its test, its report, its ledger entry and page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from hypothesis.strategies import SearchStrategy

from verify.arithmetic import DIGITS, Evidence, InputError, Real

Instance: TypeAlias = Mapping[str, Any]
"""Exact values under the paper's symbols. A claim receives each rational as a ``Real``."""

Conclusions: TypeAlias = Iterable[Any]
"""What a claim's body yields: a comparison, (label, comparisons) or (label, comparisons, place).

``comparisons`` is one comparison or any iterable of them. Slack is kept for each label. The body
may also yield a ``Measured``.
"""

Hypotheses: TypeAlias = Mapping[str, Callable[..., Any]]
"""Each hypothesis under its wording. It returns a bool, a comparison, or several comparisons."""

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
            without=tuple(without),
            constants=constants,
        )


Severity: TypeAlias = Literal["theorem", "statement", "gap", "slip", "reading"]
"""What a flaw costs, gravest first: a main theorem must change; a lemma, corollary or algorithm
must; only a proof must; the intent is plain; the fault may lie in our copy or our reconstruction.
"""


@dataclass(frozen=True)
class Cause:
    """One flaw of a paper. The errata and lapses that share it are reported as one finding."""

    title: str
    severity: Severity
    downstream: str = ""
    """What it changes in the statements that rest on it."""
    repair: str = ""
    changes: tuple[str, ...] = ()
    """The ids of the other statements whose hypotheses or conclusions change with the repair."""


@dataclass(frozen=True)
class Erratum:
    """Why a claim is false as printed, and an instance that shows it on every run.

    ``kind`` keeps errors of substance apart from slips, whose intent is plain, and from doubtful
    readings of a machine-read copy. ``consequence`` says whether what rests on the claim survives.
    """

    witness: Instance
    explanation: str
    consequence: str = ""
    kind: Literal["substance", "slip", "reading"] = "substance"
    severity: Severity | None = None
    """For an erratum that stands alone. One that has a ``cause`` takes the cause's."""
    cause: Cause | None = None


@dataclass(frozen=True)
class Lapse:
    """A flaw of logic in a printed proof that no counterexample shows. Unmended, it is a gap."""

    flaw: str
    mending: str | None = None
    severity: Severity | None = None
    cause: Cause | None = None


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


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim:
    """A statement and all that is needed to check it. ``claim`` builds one from a function."""

    id: str
    statement: str | Callable[[], str]
    """Prose with TeX between dollar signs, or a function that gives it on demand."""
    given: Generator
    conclusions: Callable[..., Conclusions]
    """Like each hypothesis, it names the symbols that it needs as parameters."""
    hypotheses: Hypotheses = field(default_factory=dict)
    title: str = ""
    citation: str = ""
    uses: tuple[str, ...] = ()
    """The ids that its proof uses. An id that only heads others stands for all of them."""
    foil: Foil | None = None
    erratum: Erratum | None = None
    edges: Sequence[Instance] = ()
    """Instances at the edge of the hypotheses, or known to be tight, that every search tries."""
    constants: Mapping[str, Any] = field(default_factory=dict)
    """Overrides of keyword constants in the body and the hypotheses."""
    proof: Callable[[Claim], Proof] | None = None
    method: str = ""
    """What a reader must know of the evidence: sampled times, a confidence, an empty bound."""
    reading: str = ""
    """How a garbled, ambiguous or reconstructed statement is read."""
    step_of: str = ""
    """For a step inside a proof, the id of the statement that is being proved."""
    equations: tuple[str, ...] = ()
    """The numbered equations that it checks, besides the one in its id."""
    lapses: tuple[Lapse, ...] = ()
    figures: Callable[[], Mapping[str, Real]] | None = None
    """Headline numbers, with their errors, that depend on no seed. A ledger watches them."""
    cost: int = 1
    """A claim of cost k draws 1/k of the examples."""
    group: str = ""
    """Claims of one group run in one process, where they share what they have cached. If
    ``given`` is a function, a long search calls it once a round, and the claims take turns."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w-]*(\.[\w-]+)*", self.id):
            raise InputError(f"{self.id!r} is not a claim id: use words joined by dots")
        for name in self.foil.without if self.foil else ():
            if name not in self.hypotheses:
                raise InputError(f"the foil of {self.id} drops {name!r}, which is no hypothesis")

    @property
    def text(self) -> str:
        """The statement."""
        return self.statement if isinstance(self.statement, str) else self.statement()

    @property
    def repair(self) -> str | None:
        """The id of the repair, if this is an erratum."""
        return f"{self.id}.repaired" if self.erratum else None

    def repaired(self, **changes: Any) -> Claim:
        """The repair of this erratum: the same record, with ``changes`` to its fields."""
        fresh: dict[str, Any] = {"erratum": None, "figures": None, "lapses": (), "equations": ()}
        # What refutes the printed claim is the first instance that its repair must face.
        edges = (*self.edges, self.erratum.witness) if self.erratum else self.edges
        fresh |= {"id": f"{self.id}.repaired", "edges": () if "given" in changes else edges}
        return replace(self, **(fresh | changes))

    def foiled(self, foil: Foil) -> Claim:
        """The false claim that ``foil`` describes."""
        return replace(
            self,
            foil=None,
            conclusions=foil.conclusions or self.conclusions,
            hypotheses={k: h for k, h in self.hypotheses.items() if k not in foil.without},
            constants={**self.constants, **foil.constants},
        )


def claim(id: str, **fields: Any) -> Callable[[Callable[..., Conclusions]], Claim]:
    """Turn a function that yields conclusions into a ``Claim``, whose fields are the keywords."""
    return lambda conclusions: Claim(id=id, conclusions=conclusions, **fields)
