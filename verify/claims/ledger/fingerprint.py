"""What a ledger records of a claim itself, as against how it fared."""

import contextlib
import inspect
from typing import Any

from verify.arithmetic import InputError
from verify.claims.evaluation import explain
from verify.claims.ledger.bindings import argument
from verify.claims.ledger.digests import Digest, Digests, Stated, generator, named
from verify.claims.ledger.formulas import meaning, spelling
from verify.claims.loading import as_stated
from verify.claims.neighbours import return_to
from verify.claims.proving.ranges import Ranged
from verify.claims.record import Claim
from verify.logic import replay

Entry = dict[str, Any]

_RANGE = ("low", "high", "open_low", "open_high", "integer", "tex")


def wording(claim: Claim) -> Entry:
    """What a claim says in words."""
    return {"statement": " ".join(claim.text.split()), "hypotheses": list(claim.hypotheses)}


class Fingerprints:
    """Describes claims, and remembers the digests of what several of them share."""

    def __init__(self) -> None:
        self._digests = Digests()

    def described(self, claim: Claim) -> Entry:
        """The part of an entry that comes from the claim. Take it before any check has run.

        What stands under ``aside`` serves the comparison, and is not written to the file.
        """
        try:
            return_to(claim.origin.file if claim.origin else "")
            parts = self._parts(claim)
            premises = premises_cited(claim)
            assumed: dict[str, str] = {}
            formulas = {(replay.name_of(x), meaning(_formula(x))) for x in premises}
            for name, digest in sorted(formulas):
                assumed[name] = assumed.get(name, "") + digest  # two may have one name
            stated = as_stated(claim)
            return wording(claim) | {
                "fingerprint": {part: digest and digest.text for part, digest in parts.items()},
                "effort": float(stated.effort),
                "paper_effort": claim.paper and float(claim.paper.effort),
                "cost": claim.cost,
                "has_proof": bool(claim.proof),
                "assumed": assumed,
                "aside": {
                    "typed": not ("formula" in parts and inspect.ismethod(claim.statement)),
                    "axioms": [x.id for x in premises if _is_axiom(x)],
                    "format_2": self._in_format_2(claim, parts),
                },
            }
        except Exception as error:
            raise InputError(f"{claim.id} cannot be recorded: {explain(error, claim)}") from None

    def _parts(self, claim: Claim) -> dict[str, Digest | None]:
        def field(keyword: str, value: Any) -> Digest | None:
            source = argument(claim.origin.calls if claim.origin else (), keyword)
            return None if value is None else self._digests.of(Stated(value, source))

        if (formula := _tested_formula(claim)) is not None:
            bind = getattr(claim.conclusions, "bind", None)
            says = {"formula": Digest(meaning(formula)), "binding": field("bind", bind)}
        else:
            says = {
                "body": field("conclusions", claim.conclusions),
                "hypotheses": field("hypotheses", list(claim.hypotheses.values())),
                "constants": field("constants", named(claim.constants)),
            }
        foil = (x := claim.foil) and (x.conclusions, {*x.without}, named(x.constants))
        return says | {
            "generator": self._digests.of(generator(claim)),
            "edges": field("edges", list(claim.edges) or None),
            "foil": field("foil", foil),
        }

    def _in_format_2(self, claim: Claim, parts: dict[str, Digest | None]) -> Entry:
        """The digests that format 2 gave this claim, as far as they can be had again."""
        if "formula" in parts:
            values = _formula_in_format_2(claim)
            parts = parts | {part: self._digests.of(x) for part, x in values.items()}
        return {part: x and x.text for part, x in parts.items() if not x or x.as_format_2}


def _formula_in_format_2(claim: Any) -> dict[str, Any]:
    """What format 2 digested of a theorem, or of a step, which it took by its code."""
    if not isinstance(step := claim.lemma.write, Ranged):
        return {
            "body": [spelling(claim.lemma.statement.formula)],
            "constants": named(claim.constants),
        }
    ranges = {k: [(part, getattr(x, part)) for part in _RANGE] for k, x in step.ranges.items()}
    within = [named({"interval": x, "name": name, "ranges": ranges}) for name, x in ranges.items()]
    own = [[hypothesis] for hypothesis in step.hypotheses.values()]
    return {"body": [step.func], "hypotheses": within + own, "constants": named(step.constants)}


def _tested_formula(claim: Any) -> Any:
    """The formula of a claim that is tested by that alone, or else None."""
    lemma, tests = getattr(claim, "lemma", None), (claim.conclusions, *claim.hypotheses.values())
    if lemma and all(getattr(test, "lemma", None) is lemma for test in tests):
        with contextlib.suppress(InputError):  # its check reports why it has none
            return lemma.stated(claim.constants).formula
    return None


def premises_cited(claim: Claim) -> list[Any]:
    """All that a claim's proof cites without proof, to any depth. No prover is asked."""
    cited = replay.cited_by(filter(None, [replay.lemma_of(claim)]), through_claims=True)
    return [x for x in cited if (lemma := replay.lemma_of(x)) and not lemma.is_argued]


def _formula(premise: Any) -> Any:
    return getattr(premise, "lemma", premise).statement.formula


def _is_axiom(premise: Any) -> bool:
    return hasattr(premise, "lemma") and premise.lemma.role == "premise" and not premise.over
