"""``verify show``."""

import argparse

from verify.claims.results import FORMAT
from verify.claims.standing import standing
from verify.cli import targets, terminal
from verify.cli.arguments import add_targets
from verify.report.claims import details, outline, record, standing_lines, standing_record


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser, "+")
    parser.add_argument("-v", "--verbose", action="store_true", help="give whole papers in full")


def run(args: argparse.Namespace) -> int:
    selection = targets.Targets.of(args.targets)
    everything, chosen = selection.everything(), selection.chosen()
    # The steps of a proof are listed among its uses, and printed only when they are asked for.
    shown = [
        c for c in chosen if not c.step_of or c.id.removesuffix(".repaired") in selection.heads
    ]
    shown = shown or chosen
    status = standing([claim.id for claim in chosen], everything)
    if args.json:
        claims = [record(claim) for claim in shown]
        terminal.print_json({"format": FORMAT, "claims": claims, **standing_record(status)})
        return 0
    if selection.heads and selection.takes_whole_papers and not args.verbose:
        print("\n".join(outline(chosen, everything)))
        return 0
    for claim in shown:
        print("\n".join(details(claim)), end="\n\n")
    print("\n".join(standing_lines(status, everything)))
    return 0
