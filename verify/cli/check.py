"""``verify check``."""

import argparse
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.arithmetic import InputError
from verify.claims import About, Claim
from verify.claims.evaluation import explain
from verify.claims.ledger import Ledger
from verify.claims.ledger.fingerprint import Fingerprints
from verify.cli import mdp_flags
from verify.cli.targets import Targets
from verify.cli.terminal import add_targets, answer, note
from verify.mdp import MDP
from verify.report import options
from verify.report.document import counted, distinct
from verify.report.overview import overview
from verify.report.results import account, ledger_account, replay_command, table
from verify.search import corpus
from verify.search.workers import all_shards

MAX_STATES, MAX_PAIRS = 128, 768
_SMALL_MDP = 8
"""Above this many states the default number of examples falls, as each costs more."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser)
    add = parser.add_argument
    options.add_budget_flags(add)
    add("--jobs", type=options.integer(1, 1024), metavar="N", help="processes (one to a core)")
    add("--shard", type=options.integer(0), metavar="K", help="replay one shard of a long search")
    add("--mdp", metavar="MDP", help="check the claims about general MDPs on this file or gym:NAME")
    mdp_flags.configure(parser)
    add("--ledger", type=Path, metavar="FILE", help="compare the results with this ledger")
    add("--update", action="store_true", default=None, help="record the results in the ledger")
    add("--smt", type=Path, metavar="DIR", help="write each goal of each proof there, as SMT-LIB")
    add("-v", "--verbose", action="store_true", help="give the account of every claim")


def run(args: argparse.Namespace) -> int:
    _refuse_stray_flags(args)
    selection, budget = Targets(args.targets), options.budget_of(args)
    claims = {x.id: x for x in selection.chosen() if not args.mdp or isinstance(x.given, About)}
    if not claims:
        raise InputError("none of these claims is about general MDPs, so --mdp has nothing to do")
    subject = _subject(args) if args.mdp else None
    if subject and not args.examples:
        fewer = budget.examples * _SMALL_MDP // subject.S * _SMALL_MDP // subject.S
        budget = replace(budget, examples=min(budget.examples, max(fewer, 4)))
    mdp = args.mdp and Path(args.mdp).name
    ledger = args.ledger and Ledger(args.ledger, update=bool(args.update), mdp=mdp)
    work = [w for w in all_shards(list(claims.values()), budget) if args.shard in (None, w[1])]
    if not work:
        raise InputError(f"there is no shard {args.shard} at {budget.examples} examples")
    fingerprints = Fingerprints()
    records = {id: fingerprints.described(claim) for id, claim in claims.items() if ledger}
    if args.smt:
        args.smt.mkdir(parents=True, exist_ok=True)  # a bad path is refused before a long run

    results, interrupted = selection.check(work, budget, args.jobs, subject)
    status = int(not all(result.as_recorded for result in results))
    document: dict[str, Any] = {"results": [r.to_json() for r in results]}
    lines = []
    for result in results:
        if args.verbose or not result.as_recorded:
            context = [*selection.files, *mdp_flags.words(args)]
            replay = replay_command(claims[result.id], budget, result.shard, context)
            lines += [*account(claims[result.id], result, replay), ""]
    in_rows = interrupted or args.verbose or args.mdp or args.shard is not None
    if selection.takes_whole_papers and not in_rows:
        lines += overview(results, selection.everything)
    else:
        lines += table(results, interrupted)

    if budget.corpus and not interrupted and subject is None:
        corpus.keep(budget.corpus, results)
    if args.smt and not interrupted:
        status |= not _write_goals(args.smt, claims.values())
    if ledger and not interrupted:
        entries = {
            r.id: ledger.entry(selection.source_of(claims[r.id]), records[r.id], r) for r in results
        }
        differences = ledger.settle(entries, selection.selects)
        status |= bool(differences.failures) and not ledger.update
        document["ledger"] = vars(differences)
        lines += ledger_account(ledger, differences)
    answer(args, document | {"interrupted": interrupted}, lines)
    if interrupted:
        note(f"interrupted, {len(claims) - len(results)} claims unchecked")
    return 130 if interrupted else status


def _refuse_stray_flags(args: argparse.Namespace) -> None:
    for flag, needed in ("update", "ledger"), *((flag, "mdp") for flag in mdp_flags.FLAGS):
        if getattr(args, flag) is not None and not getattr(args, needed):
            raise InputError(f"--{flag} goes with --{needed}")
    if args.ledger and args.shard is not None:
        raise InputError("a ledger records whole searches; drop --shard or --ledger")


def _subject(args: argparse.Namespace) -> MDP:
    M = mdp_flags.read(args)
    if M.S > MAX_STATES or len(M.pairs) > MAX_PAIRS:
        raise InputError(
            f"{args.mdp}: {M.S:,} states and {len(M.pairs):,} state-action pairs are past the "
            f"limit of {MAX_STATES} and {MAX_PAIRS} for checks; `verify solve` takes larger MDPs"
        )
    return M


def _write_goals(folder: Path, claims: Iterable[Claim]) -> bool:
    """Write ``ID.NAME.smt2`` for each goal. Gives whether every proof yielded all of its goals."""
    taken, complete = set[str](), True
    for claim in claims:
        try:
            goals = list(getattr(claim.proof, "goals", tuple)())
        except Exception as error:
            note(f"the goals of {claim.id}: {explain(error, claim)}")
            goals, complete = [], False
        for name, text in goals:
            word = re.sub(r"[^\w.-]+", "_", str(name)).strip("_.")[:60] or "goal"
            stem = distinct(f"{claim.id}.{word}", taken, "-")
            taken.add(stem.casefold())  # a file system may ignore case
            (folder / f"{stem}.smt2").write_text(text, encoding="utf-8")
    print(f"Wrote {counted(len(taken), 'goal')} to {folder}.", file=sys.stderr)
    return complete
