"""A paper's numbered statements, each with its parts taken together, and whether they stand."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from verify import papers
from verify.claims import Claim, Paper, Result, Verdict
from verify.claims.ledger.fingerprint import premises_cited
from verify.claims.standing import AFTER_REPAIRS, AS_PRINTED, NO_PROOF, OPEN_GAP, Standing, standing
from verify.claims.theorems import Theorem
from verify.logic.printing import clauses
from verify.logic.replay import name_of

PASSED = Verdict.HOLDS, Verdict.PROVED
_WEAKEST_FIRST = ("refuted", "undecided", "vacuous", "not applicable", *PASSED)
_STANDS = {
    AS_PRINTED: "stands, and so does its proof",
    AFTER_REPAIRS: "stands, with repairs to its proof",
    OPEN_GAP: "has no known counterexample, but its proof has an open gap",
    NO_PROOF: "has no known counterexample; its proof has not been checked",
}


@dataclass(frozen=True)
class Review:
    """All the claims, and the results of those that have run. For others the record is believed."""

    claims: Mapping[str, Claim]
    results: Mapping[str, Result]

    def statements(self, own: Iterable[Claim]) -> list["Statement"]:
        """The numbered statements and main theorems among these claims, which are in order."""
        chosen = (claim for claim in own if claim.is_numbered or claim.is_main)
        groups = groupby(chosen, key=lambda claim: head(claim.id))
        return [Statement(self.claims, self.results, id, list(parts)) for id, parts in groups]

    def ran(self, parts: Iterable[Claim]) -> list[Result]:
        return [self.results[part.id] for part in parts if part.id in self.results]

    def weakest(self, parts: Iterable[Claim]) -> Verdict:
        verdicts = (result.verdict for result in self.ran(parts))
        return min(verdicts, key=_WEAKEST_FIRST.index, default=Verdict.HOLDS)

    def standing(self, parts: Iterable[Claim]) -> Standing:
        return standing([part.id for part in parts], self.claims, self.results)

    def premises(self, claim: Claim) -> Sequence[str] | None:
        """Those of its checked proof, if it has one. Without a result, only the record of our own
        papers is believed, which their tests check."""
        if result := self.results.get(claim.id):
            return result.premises if result.verdict in PASSED else None
        return recorded_premises(claim) if is_ours(claim) else None

    def is_proved(self, claim: Claim) -> bool:
        return self.premises(claim) in ((), [])


@dataclass(frozen=True)
class Statement(Review):
    """Such as Lemma 8, whose seven parts are claims."""

    id: str
    parts: list[Claim]

    @property
    def name(self) -> str:
        return name(self.id, self.parts[0])

    @property
    def is_main(self) -> bool:
        return any(part.is_main for part in self.parts)

    @property
    def repaired(self) -> list[Claim]:
        """Its parts, with each repair in the place of what it repairs."""
        return [self.claims.get(f"{part.id}.repaired", part) for part in self.parts]

    def fate(self) -> str:
        """A sentence on whether it stands."""
        verdict, status = self.weakest(self.parts), self.standing(self.parts)
        false = verdict == "refuted" or any(x.erratum and not self.ran([x]) for x in self.parts)
        first = "is false as printed" if false else _STANDS[status.word]
        if not false and verdict not in PASSED:
            return f"{self.name} is not settled: its check is {verdict}."
        if self.repaired == self.parts:
            causes = dict.fromkeys(lapse.cause.title for _, lapse in status.gaps if lapse.cause)
            why = f" The reason: {'; '.join(causes)}." * bool(causes and not false)
            return f"{self.name} {first}.{why}"
        first = "is unproved as printed" if first == _STANDS[OPEN_GAP] else first
        if (verdict := self.weakest(self.repaired)) not in PASSED:
            return f"{self.name} {first}, and its repair is {verdict}."
        return f"{self.name} {first}. Restated, it {_STANDS[self.standing(self.repaired).word]}."

    def best(self) -> list[Claim]:
        """Its parts, with a repair in the place of each that is not proved.

        A claim beneath a part, such as a test of it on special instances, is no part of its own.
        """
        heads = tuple(f"{part.id}." for part in self.parts)
        forms = [part for part in self.parts if not part.id.startswith(heads)]
        for k, form in enumerate(forms):
            while f"{form.id}.repaired" in self.claims and not self.is_proved(form):
                forms[k] = form = self.claims[f"{form.id}.repaired"]
        return forms

    def how_proved(self) -> str:
        """Whether the machine proved it as "stated", as "repaired", or only from "premises"."""
        if all(map(self.is_proved, best := self.best())):
            return "repaired" if any(form.is_repair for form in best) else "stated"
        return "premises" * all(self.premises(form) is not None for form in best)


def head(id: str) -> str:
    """The id of the statement that an id is a part of."""
    return ".".join(id.split(".")[:2])


def name(id: str, near: Claim) -> str:
    """What a paper calls ``id``. Where no paper is named, or ``near`` is of another, the id."""
    return near.paper.name(id) if near.paper and near.paper.has(id) else id


def by_paper(claims: Iterable[Claim]) -> dict[Paper | None, list[Claim]]:
    """The claims of each paper. Those that name none come under None."""
    found: dict[Paper | None, list[Claim]] = {}
    for claim in claims:
        found.setdefault(claim.paper, []).append(claim)
    return found


def is_derived(claim: Claim) -> bool:
    """Whether its text comes from its formula."""
    return isinstance(claim, Theorem) and inspect.ismethod(claim.statement)


def recorded_premises(claim: Claim) -> list[str] | None:
    """What a proof of the whole statement cites without proof. None if it has no such proof."""
    if not is_derived(claim) or not claim.proof or not hasattr(claim.proof, "cited"):
        return None
    return sorted({name_of(x) for x in premises_cited(claim)})


def is_ours(claim: Claim) -> bool:
    """Whether it belongs to one of the papers that come with this package."""
    return bool(claim.origin and Path(claim.origin.file).is_relative_to(papers.__path__[0]))


def listed(words: Iterable[str]) -> str:
    """Such as "Lemmas 3, 8 and Theorem 2": a kind is named once."""
    plural = {"Lemma": "Lemmas", "Theorem": "Theorems", "Corollary": "Corollaries"}
    parts: list[str] = []
    for kind, group in groupby(dict.fromkeys(words), key=lambda word: word.partition(" ")[0]):
        names = list(group)
        if kind in plural and len(names) > 1:
            names = [name.partition(" ")[2] for name in names]
            names[0] = f"{plural[kind]} {names[0]}"
        parts += names
    return clauses.listed(parts)
