"""``verify check``."""

import argparse

from verify.claims import Budget, check
from verify.claims.selection import select
from verify.cli import terminal
from verify.papers import catalogue
from verify.report.results import account, replay_command, table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--examples", type=terminal.integer(1), default=100)
    parser.add_argument("--seed", type=terminal.integer(0), default=0)
    parser.add_argument("--jobs", type=terminal.integer(1), default=1)
    parser.add_argument("--deep", action="store_true")
    parser.add_argument("--verbose", "-v", action="store_true")


def run(args: argparse.Namespace) -> int:
    budget = Budget(args.examples, args.seed, deep=args.deep)
    results = []
    for claim in select(catalogue(), args.ids):
        result = check(claim, budget)
        results.append(result)
        if args.verbose or not result.as_recorded:
            print("\n".join(account(claim, result, replay_command(claim, budget))), end="\n\n")
    print("\n".join(table(results)))
    return int(not all(result.as_recorded for result in results))
