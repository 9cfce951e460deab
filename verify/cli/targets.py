"""The claims that a command is about, from the ids and files that it was given."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.claims import Budget, Claim, Result, papers_of
from verify.claims.ids import beneath, select
from verify.claims.ledger import BUILT_IN
from verify.claims.loading import strays
from verify.cli import terminal
from verify.search.workers import check_shards, cores, gather
from verify.sources import claims_of, load


class Targets:
    """Files, if any are named, take the place of the papers; ids select among their claims."""

    def __init__(self, words: Sequence[str]) -> None:
        self.files = tuple(dict.fromkeys(word for word in words if word.endswith(".py")))
        self.heads = tuple(word for word in words if word not in self.files)
        self.sources = self.files or (BUILT_IN,)

    @cached_property
    def everything(self) -> dict[str, Claim]:
        return load(self.sources)

    @property
    def takes_whole_papers(self) -> bool:
        return set(self.heads) <= papers_of(self.everything.values()).keys()

    def chosen(self) -> list[Claim]:
        for warning in strays(self.everything) if self.files else ():
            print(warning, file=sys.stderr)
        claims = list(self.everything.values())
        for head in self.heads:
            if not any(beneath(claim.id, head) for claim in claims):
                _refuse_a_path(head)
        return select(claims, self.heads)

    def check(
        self, work: Sequence[tuple[str, int]], budget: Budget, jobs: int | None, subject: Any = None
    ) -> tuple[list[Result], bool]:
        """The results of these (id, shard), and whether Ctrl-C cut them short."""
        pieces: list[Result] = []
        loader, interrupted = partial(load, self.sources), False
        try:
            with terminal.progress("checking", len(work)) as advance:
                for piece in check_shards(loader, work, budget, jobs or cores(), subject):
                    pieces.append(piece)
                    advance(len(pieces))
        except KeyboardInterrupt:
            interrupted = True
        return gather(pieces, Counter(id for id, _ in work)), interrupted

    def source_of(self, claim: Claim) -> str:
        return next(s for s in self.sources if any(c.id == claim.id for c in claims_of(s)))

    def selects(self, id: str, source: str) -> bool:
        """Whether a claim that a ledger records under ``source`` falls within this selection."""
        sources = [str(Path(file).resolve()) for file in self.files] or [BUILT_IN]
        return source in sources and (not self.heads or any(beneath(id, h) for h in self.heads))


def _refuse_a_path(word: str) -> None:
    """The nearest ids would be no help to someone who meant a file."""
    if os.path.isfile(f"{word}.py"):
        raise InputError(f"no claim has the id {word!r}; for the file, write {word}.py")
    if os.path.isdir(word):
        raise InputError(f"no claim has the id {word!r}; for a folder, name the .py files in it")
    if os.path.isfile(word):
        raise InputError(
            f"{word}: a file of claims ends in .py; an MDP goes to `verify check --mdp` "
            "or `verify solve`"
        )
