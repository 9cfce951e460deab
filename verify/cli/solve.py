"""``verify solve``."""

import argparse
import math
from collections.abc import Callable, Iterator
from typing import Any

import mpmath

from verify.arithmetic import DIGITS, InputError, Number, Undecided
from verify.cli import mdp_flags
from verify.cli.terminal import answer, progress
from verify.mdp import MDP
from verify.plots import draw_gaps, plot, plot_path
from verify.report import options
from verify.report.document import aligned
from verify.solvers.solution import METHODS, STEPS, Solution, solve

_TABLE_DIGITS = 15
_GAPS = {"optimal": "bound on ‖V* − V‖∞", "reps": "duality gap"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("method", choices=METHODS)
    add("mdp", metavar="MDP", help="a .json, .csv or .npz file, or gym:NAME")
    mdp_flags.configure(parser)
    add("--eta", type=options.number, metavar="E", help="the step size, or REPS's η (1)")
    steps = f"steps of pg or npg ({STEPS}); for reps, steps of descent in place of the optimum"
    add("--steps", type=options.integer(0, 10**9), metavar="T", help=steps)
    add("--alpha", type=options.number, metavar="A", help="for reps, Tsallis with α in (1, 2]")
    add("--digits", type=options.digits, metavar="N", help=f"digits to compute ({DIGITS})")
    add("--plot", type=plot_path, metavar="FILE", help="draw the convergence")


def run(args: argparse.Namespace) -> None:
    if args.plot and args.method == "reps" and args.steps is None:
        raise InputError("--plot draws a run of steps, so for reps it needs --steps")
    M, digits = mdp_flags.read(args), args.digits or DIGITS
    steps = STEPS if args.steps is None and args.method.endswith("pg") else args.steps
    gaps: dict[int, Number] = {}
    with progress("steps", steps) as advance:

        def watch(t: int, gap: Callable[[], Number]) -> None:
            advance(t)
            if args.plot and (t == steps or t >= max(gaps, default=-1) * 1.05):
                gaps[t] = gap()

        given = {"eta": args.eta, "steps": steps, "alpha": args.alpha, "digits": digits}
        try:
            found = solve(M, args.method, **given, watch=watch)
        except Undecided as error:
            raise InputError(f"{args.mdp}: {error}; try a milder --eta or --gamma") from None
    lines = _table(M, found, args.method, steps, args.digits or _TABLE_DIGITS)
    answer(args, _document(M, found, digits) if args.json else {}, lines)
    if args.plot:
        with plot(args.plot, f"verify solve {args.method}") as axes:
            draw_gaps(axes, gaps, _GAPS.get(args.method, "V*(μ) − V(μ)"))


def _decimal(x: Number, digits: int) -> str:
    """A probability can be exp(−10²⁴), which no reader of decimals could take. It is written 0."""
    return mpmath.nstr(x, digits) if x and mpmath.mag(x) > -10_000 * math.log2(10) else "0"


def _radius(found: Solution) -> str | None:
    # Two digits may round it down by 5%.
    return None if found.radius is None else mpmath.nstr(found.radius * 1.06, 2)


def _document(M: MDP, found: Solution, digits: int) -> dict[str, Any]:
    return {
        "states": M.states,
        "actions": M.actions,
        "values": [_decimal(x, digits) for x in found.values],
        "policy": [[_decimal(x, digits) for x in row] for row in found.policy],
        "visitation": [[_decimal(x, digits) for x in row] for row in found.visitation],
        "objective": _decimal(found.objective, digits),
        "radius": _radius(found),
    }


def _table(M: MDP, found: Solution, method: str, steps: int | None, digits: int) -> Iterator[str]:
    is_reps = method == "reps"
    rows = [("state", "dual v" if is_reps else "value", "visitation", "policy")]
    for s, state in enumerate(map(_printable, M.states)):
        chances = {_printable(a): p for a, p in zip(M.actions[s], found.policy[s]) if p}
        policy = ", ".join(f"{a} {_decimal(p, 4)}" for a, p in chances.items())
        value, visits = _decimal(found.values[s], digits), _decimal(sum(found.visitation[s]), 6)
        rows.append((state, value, visits, policy if len(chances) > 1 else min(chances)))
    yield from aligned(rows, "<<<<")
    after = "" if steps is None else f" after {steps} steps"
    yield f"\n{'J_P' if is_reps else 'V(μ)'} = {_decimal(found.objective, digits)}{after}"
    if found.radius is not None:
        what = "J_P is" if is_reps else "Each value is"
        yield f"{what} certified to within {_radius(found)}; --json gives every digit."


def _printable(name: str) -> str:
    """A name from a file must not move the terminal's cursor."""
    return name if name.isprintable() else repr(name)
