"""The checks of one build: each is executed once, and each must be as recorded and be shown."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.display import status_iterator

from verify.arithmetic import InputError
from verify.claims import Budget, Claim, Result
from verify.claims.ledger import BUILT_IN
from verify.claims.running import all_shards, check_shards, cores, gather
from verify.papers.sources import claims_of, load
from verify.report.results import account, replay_command


class ClaimsError(SphinxError):
    category = "The claims and the book disagree"


@dataclass(frozen=True)
class Checks:
    """Claims, their results, and the commands that repeat them, all by id."""

    claims: dict[str, Claim]
    results: dict[str, Result]
    commands: dict[str, str]


# Kept beside the application, not in its environment, which Sphinx would save for the next build.
_builds: WeakKeyDictionary[Sphinx, Checks] = WeakKeyDictionary()


def checks_of(app: Sphinx) -> Checks:
    return _builds[app]


def label(id: str) -> str:
    """The cross-reference label, and the anchor, of a claim."""
    return f"claim-{id.lower()}"


def execute(app: Sphinx) -> None:
    named = app.config.verify_sources
    sources = [name if name == BUILT_IN else str(Path(app.srcdir, name)) for name in named]
    try:
        claims = load(sources)
    except InputError as error:
        raise ClaimsError(str(error)) from None
    budget = Budget()
    work = all_shards(list(claims.values()), budget)
    running = check_shards(partial(load, sources), work, budget, cores())
    pieces = status_iterator(
        running, "checking claims... ", length=len(work), stringify_func=lambda result: result.id
    )
    results = gather(list(pieces), Counter(id for id, _ in work))
    commands = {
        claim.id: replay_command(
            claim, budget, context=[] if name == BUILT_IN else [Path(name).name]
        )
        for name, source in zip(named, sources)
        for claim in claims_of(source)
    }
    if wrong := [result for result in results if not result.as_recorded]:
        accounts = ("\n".join(account(claims[r.id], r, commands[r.id])) for r in wrong)
        raise ClaimsError("\n\n".join(accounts))
    _builds[app] = Checks(claims, {result.id: result for result in results}, commands)


def require_all_shown(app: Sphinx, env: Any) -> None:
    shown = env.get_domain("std").anonlabels
    if hidden := [id for id in checks_of(app).claims if label(id) not in shown]:
        raise ClaimsError(f"no page shows {', '.join(hidden)}")
