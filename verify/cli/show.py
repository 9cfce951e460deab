"""``verify show``."""

import argparse

from verify.claims.standing import standing
from verify.cli.targets import Targets
from verify.cli.terminal import add_targets, answer
from verify.report.claims import details, outline, record, standing_lines, standing_record


def configure(parser: argparse.ArgumentParser) -> None:
    add_targets(parser, "+")
    parser.add_argument("-v", "--verbose", action="store_true", help="give whole papers in full")


def run(args: argparse.Namespace) -> None:
    selection = Targets(args.targets)
    everything, chosen, heads = selection.everything, selection.chosen(), selection.heads
    # The steps of a proof are listed among its uses, and printed only when they are asked for.
    shown = [
        c for c in chosen if not c.step_of or c.id.removesuffix(".repaired") in heads
    ] or chosen
    status = standing([claim.id for claim in chosen], everything)
    if args.json:
        answer(args, {"claims": [*map(record, shown)], **standing_record(status)})
    elif heads and selection.takes_whole_papers and not args.verbose:
        print("\n".join(outline(chosen, everything)))
    else:
        for claim in shown:
            print("\n".join(details(claim)), end="\n\n")
        print("\n".join(standing_lines(status, everything)))
