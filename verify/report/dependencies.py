"""Which statements the proofs of each statement use, in print or on the machine."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from verify.claims import Claim
from verify.claims.ids import beneath
from verify.claims.standing import foundations
from verify.logic.replay import cited_by, lemma_of, outline
from verify.logic.statements import Lemma, code_of
from verify.report.statements import head

Parts = Mapping[str, list[str]]
"""The ids of each statement's parts and repairs, under the statement's id."""


def parts_of(top: str, claims: Mapping[str, Claim]) -> Parts:
    """The statements beneath an id."""
    parts = defaultdict(list)
    for claim in claims.values():
        if beneath(claim.id, top) and not claim.step_of and not claim.is_of_the_model:
            parts[head(claim.id)].append(claim.id)
    return dict(parts)


def arrows(parts: Parts, claims: Mapping[str, Claim]) -> list[tuple[str, str]]:
    """Each pair of a statement and another that uses it.

    A proof often cites the auxiliary lemma at the heart of a statement, and not the statement. That
    counts, if the statement's proof cites that lemma alone, or if the lemma is written in a file
    or a folder that holds no other statement.
    """
    whole = {id: statement for statement, ids in parts.items() for id in ids}
    owners: dict[object, set[str]] = defaultdict(set)
    for id, statement in whole.items():
        claim = claims[id]
        if claim.origin:
            for home in Path(claim.origin.file), Path(claim.origin.file).parent:
                owners[home].add(statement)
        if (lemma := lemma_of(claim)) and len(cited := outline(lemma)[1]) == 1:
            owners[cited[0]].add(statement)

    def owner(lemma: Lemma) -> set[str]:
        file = Path(code_of(lemma.attached or lemma.write).co_filename)
        return next((x for key in (lemma, file, file.parent) if len(x := owners[key]) == 1), set())

    cites, borrows = set[tuple[str, str]](), set[tuple[str, str]]()
    for statement, ids in parts.items():
        below = foundations(ids, claims)
        cites |= {(whole[id], statement) for id in below if id in whole}
        lemmas = auxiliaries([*filter(None, (lemma_of(claims[id]) for id in below))])
        borrows |= {(x, statement) for lemma in lemmas for x in owner(lemma)}
    # A lemma that two statements share is no reason to draw a circle.
    both = cites | borrows
    one_way = {(x, y) for x, y in borrows if (y, x) not in both}
    return sorted((x, y) for x, y in cites | one_way if x != y)


def auxiliaries(lemmas: list[Lemma]) -> list[Lemma]:
    """The auxiliary lemmas that these rest on, the nearest first."""
    return [x for x in cited_by(lemmas) if isinstance(x, Lemma)]
