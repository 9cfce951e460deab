"""``verify sharpen``."""

import argparse
from collections.abc import Iterator
from fractions import Fraction

from verify.arithmetic import InputError
from verify.claims import Claim
from verify.claims.instances import symbol
from verify.cli.targets import Targets
from verify.cli.terminal import answer, progress
from verify.plots import draw_growth, plot, plot_path
from verify.report.document import wrapped
from verify.report.options import add_budget_flags, budget_of
from verify.report.results import finding
from verify.search.sharpening import Sharpness, sharpen


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("targets", nargs="+", metavar="ID", help="a claim, after a .py file if it is your own")
    add("constant", metavar="CONSTANT", help="a keyword constant of its body or its hypotheses")
    add("--against", metavar="SYMBOL", help="tabulate and fit against 1-gamma, S, T or another")
    add("--plot", type=plot_path, metavar="FILE", help="draw that table")
    add_budget_flags(add)


def run(args: argparse.Namespace) -> None:
    if args.plot and not args.against:
        raise InputError("--plot goes with --against")
    claim = _one(Targets(args.targets))
    with progress("rows", None) as advance:
        found = sharpen(claim, args.constant, args.against, budget_of(args), progress=advance)
    answer(args, found.to_json(), _account(claim, found))
    if args.plot:
        with plot(args.plot, found.id) as axes:
            draw_growth(axes, found)


def _one(selection: Targets) -> Claim:
    if len(selection.heads) != 1:
        raise InputError("name one claim and then one constant, as in `verify sharpen ID c`")
    chosen = {claim.id: claim for claim in selection.chosen()}
    (id,) = selection.heads
    if id not in chosen and len(chosen) > 1:
        raise InputError(f"{id} heads {len(chosen)} claims; name one, such as {next(iter(chosen))}")
    return chosen.get(id) or chosen.popitem()[1]


def _account(claim: Claim, found: Sharpness) -> Iterator[str]:
    name = symbol(found.constant)
    yield f"{claim.id}, with {name} = {_number(found.stated)}"
    yield from [*wrapped(claim.text, "  ", "  "), ""]
    if found.refuted_at is None or found.witness is None:
        yield f"No value of {name} was refuted."
        return
    if found.table:
        yield f"{found.against:>12}  {name} is refuted at"
        yield from [*(f"{_number(x.value):>12}  {_number(x.refuted_at)}" for x in found.table), ""]
        if found.exponent is not None:
            yield f"Fitted exponent: {found.exponent:g}, of {found.variable}. It is a conjecture.\n"
    verdict = f"Refuted at {name} = {_number(found.refuted_at)}."
    verdict += " So the claim is false as it is stated." * found.refutes_claim
    if found.endless:
        verdict += f" That is as far as the search goes: no {found.looser} value seems to do."
    else:
        verdict += f" No {found.looser} value was refuted in {found.evaluations} evaluations."
    yield from [*wrapped(verdict, "", "  "), "Witness:", *finding(found.witness, "false")]


def _number(x: Fraction | None) -> str:
    return "-" if x is None else f"{float(x):.6g}"
