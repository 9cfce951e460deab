"""``verify sharpen``."""

import argparse

from verify.arithmetic import InputError
from verify.claims import Claim
from verify.cli import targets, terminal
from verify.plots import plot_path, save
from verify.report import options
from verify.report.sharpness import account
from verify.search.sharpening import sharpen


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("targets", nargs="+", metavar="ID", help="a claim, after a .py file if it is your own")
    add("constant", metavar="CONSTANT", help="a keyword constant of its body or its hypotheses")
    add("--against", metavar="SYMBOL", help="tabulate and fit against 1-gamma, S, T or another")
    add("--plot", type=plot_path, metavar="FILE", help="draw that table")
    options.add_budget_flags(add)


def run(args: argparse.Namespace) -> int:
    if args.plot and not args.against:
        raise InputError("--plot goes with --against")
    claim = _one(targets.Targets.of(args.targets))
    with terminal.progress("rows", None) as advance:
        found = sharpen(
            claim, args.constant, args.against, options.budget_of(args), progress=advance
        )
    if args.json:
        terminal.print_json(found.to_json())
    else:
        print("\n".join(account(claim, found)))
    if args.plot:
        from verify.plots.sharpness import growth

        save(growth(found), args.plot)
    return 0


def _one(selection: targets.Targets) -> Claim:
    if len(selection.heads) != 1:
        raise InputError("name one claim and then one constant, as in `verify sharpen ID c`")
    chosen = {claim.id: claim for claim in selection.chosen()}
    (id,) = selection.heads
    if id not in chosen and len(chosen) > 1:
        raise InputError(f"{id} heads {len(chosen)} claims; name one, such as {next(iter(chosen))}")
    return chosen.get(id) or chosen.popitem()[1]
