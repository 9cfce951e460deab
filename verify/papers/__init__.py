"""The papers that ship with the package. Each is a package here that names its ``Paper``."""

import pkgutil
from functools import cache

from verify.claims import Claim
from verify.claims.loading import as_stated, collect, package_modules

PAPERS = tuple(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
"""Their ids."""


@cache
def catalogue() -> tuple[Claim, ...]:
    """Every claim, in order, with its citation and with the steps of its proof among its uses."""
    return tuple(claim for paper in PAPERS for claim in claims_of_paper(paper).values())


@cache
def claims_of_paper(paper: str) -> dict[str, Claim]:
    """The claims of one paper, by id. The other papers are not imported."""
    return collect(package_modules(f"{__name__}.{paper}"))


def catalogued(claim: Claim) -> Claim | None:
    """The catalogue's entry for a claim of ours, whichever module it was imported from."""
    paper = claim.id.partition(".")[0]
    ours = claims_of_paper(paper).get(claim.id) if paper in PAPERS else None
    return ours if ours and as_stated(ours) is as_stated(claim) else None
