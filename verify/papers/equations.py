"""Every numbered equation of a paper that ships with the package, and what accounts for it."""

from verify.claims import Claim, equations
from verify.claims.loading import papers_of
from verify.papers import claims_of_paper


def accounts(paper: str) -> dict[str, list[Claim | equations.Unchecked]]:
    claims = claims_of_paper(paper).values()
    return equations.accounts(papers_of(claims)[paper], claims)
