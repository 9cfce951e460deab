"""Where claims come from: the papers that ship with the package, or a user's own Python files."""

from collections.abc import Sequence
from functools import cache
from types import ModuleType
from typing import Any

from verify.arithmetic import InputError
from verify.claims import Budget, Claim, Paper, Result
from verify.claims.ids import by_id, select
from verify.claims.ledger import BUILT_IN
from verify.claims.loading import claims_in, collect, held, run_file
from verify.papers import PAPERS, catalogue, catalogued, claims_of_paper
from verify.search import checking
from verify.search.timeout import Preempted


def load(sources: Sequence[str]) -> dict[str, Claim]:
    """The claims of all ``sources``, by id. Each source is ``"papers"`` or a path."""
    own = _collected(tuple(source for source in sources if source != BUILT_IN))
    if BUILT_IN not in sources:
        return dict(own)
    return by_id([*catalogue(), *(claim for claim in own.values() if not catalogued(claim))])


def claims_of(source: str) -> Sequence[Claim]:
    """The claims that one source holds."""
    return catalogue() if source == BUILT_IN else claims_in(_module(source))


def find(id: str) -> Claim:
    """The claim of our papers that has this id."""
    paper = id.partition(".")[0]
    if paper in PAPERS and id in claims_of_paper(paper):
        return claims_of_paper(paper)[id]
    parts = select(catalogue(), [id])
    shown = [claim.id for claim in parts if claim.is_statement] or [claim.id for claim in parts]
    more = ", …" * (len(shown) > 10)
    raise InputError(f"{id} heads several claims; name one: {', '.join(shown[:10])}{more}")


def check(claim: Claim | str, budget: Budget | None = None, subject: Any = None) -> Result:
    """Check a claim on generated instances, or on a ``subject`` of the caller's own (an MDP).

    A claim of our papers may be named by its id, as in ``check("reps.lemma3")``.
    """
    if not isinstance(claim, Claim | str):
        raise InputError(f"check takes a claim or its id, not a {type(claim).__name__}")
    try:
        return checking.check(find(claim) if isinstance(claim, str) else claim, budget, subject)
    except Preempted as alarm:
        raise alarm.error from None


@cache
def _collected(files: tuple[str, ...]) -> dict[str, Claim]:
    modules = [_module(file) for file in files]
    claims = collect(modules)
    for file, module in zip(files, modules):
        if not claims_in(module) and not (claims and _names_a_paper(module)):
            raise InputError(f"{file}: it defines no claim at top level")
    return claims


def _names_a_paper(module: ModuleType) -> bool:
    return any(held(value, Paper) for value in vars(module).values())


_module = cache(run_file)
