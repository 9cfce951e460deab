"""``verify crossings``."""

import argparse
from fractions import Fraction
from typing import Any

from verify.arithmetic import DIGITS, Number, R, Real, precision, rational
from verify.cli.terminal import answer, progress
from verify.mdp import HardMDP
from verify.papers.pg.regime import completed, unmet
from verify.plots import draw_times, plot, plot_path
from verify.report.document import aligned
from verify.report.options import integer, number
from verify.solvers.crossings.by_state import METHODS, CrossingTimes


def configure(parser: argparse.ArgumentParser) -> None:
    add, size = parser.add_argument, integer(1)
    parser.epilog = "What is not given is chosen to meet the paper's assumption (28)."
    add("--gamma", type=number, required=True, metavar="G", help="the discount, in (0, 1)")
    add("--states", type=size, required=True, metavar="N", help="|S|; 1e100 is exact")
    add("--depth", type=integer(3), metavar="H", help="the length of the chain")
    add("--boosters", type=size, metavar="M", help="the size of each booster set")
    add("--buffers", type=size, nargs=2, metavar=("N1", "N2"), help="the sizes of S₁ and S₂")
    add("--cp", type=number, metavar="C", help="c_p, where p = c_p(1 − γ)")
    add("--eta", type=number, metavar="E", help="the step size")
    ways = "iterate directly, or follow the flow; auto iterates when that is quick"
    add("--method", choices=METHODS, default="auto", help=ways)
    add("--plot", type=plot_path, metavar="FILE", help="draw log t against s")


def run(args: argparse.Namespace) -> None:
    from verify.solvers.crossings.times import crossings

    M, eta = completed(
        args.gamma, args.states, args.depth, args.boosters, args.buffers, args.cp, args.eta
    )
    with precision(DIGITS):
        found = crossings(M, eta, args.method, progress)
        answer(args, _document(M, eta, found), [*_heading(M, eta), "", *_table(found)])
        if args.plot:
            with plot(args.plot, f"Softmax PG, γ = {_short(M.gamma)}, |S| = {_short(M.N)}") as axes:
                draw_times(axes, found.primary, r"$t_s(\tau_s)$", marker="o")
                draw_times(
                    axes, found.adjoint, r"$t_{\bar s}(\tau_{s+1})$", marker="x", linestyle=""
                )


def _short(number: Number) -> str:
    x = rational(number)
    if x.denominator == 1 and x < 10**15:
        return f"{int(x):,}"
    mantissa, mark, exponent = R(x).ball.str(12, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent


def _time(t: Real | None, digits: int) -> str | None:
    if t is None:
        return None
    middle = t.ball.mid()
    whole = t.is_rational or middle < 10**digits
    return str(round(t.fraction())) if whole else middle.str(digits, radius=False)


def _heading(M: HardMDP, eta: Fraction) -> list[str]:
    failed = "; ".join(unmet(M, eta))
    return [
        f"γ = {_short(M.gamma)}, |S| = {_short(M.N)}, H = {M.H}, η = {_short(eta)},"
        f" c_p = {_short(M.c_p)}",
        f"booster sets of {_short(M.m)}, buffers of {_short(M.n1)} and {_short(M.n2)}",
        f"Outside assumption (28), which needs {failed}." if failed else "Assumption (28) holds.",
    ]


def _table(found: CrossingTimes) -> list[str]:
    primary, adjoint, error = found.primary, found.adjoint, found.relative_error
    digits = max(k for k in range(2, 11) if k == 2 or error * 10**k <= 1)
    rows: list[tuple[str, ...]] = [("s", "t_s(τ_s)", "adjoint, to τ_{s+1}")]
    rows += [
        (str(s), *(_time(t[s], digits) or "never" for t in (primary, adjoint))) for s in primary
    ]
    lines = aligned(rows, ">>>", "   ")
    lines += ["", f"‖V* − V‖∞ ≤ 0.15 from step {_time(found.converged, digits)}."]
    if None in (*primary.values(), *adjoint.values()):
        lines.append("“never”: the threshold is not below the optimal value.")
    if found.method == "steps":
        return [*lines, "By direct iteration."]
    return [*lines, f"By the flow, with an estimated relative error of {error:.1e}."]


def _document(M: HardMDP, eta: Fraction, found: CrossingTimes) -> dict[str, Any]:
    failed = unmet(M, eta)
    return {
        "method": found.method,
        "parameters": {
            "gamma": _exact(rational(M.gamma)),
            "states": str(M.N),
            "depth": M.H,
            "boosters": str(M.m),
            "buffers": [str(M.n1), str(M.n2)],
            "cp": _exact(rational(M.c_p)),
            "eta": _exact(eta),
        },
        "meets_28": not failed,
        "unmet": failed,
        "crossings": {str(s): _time(t, 12) for s, t in found.primary.items()},
        "adjoint": {str(s): _time(t, 12) for s, t in found.adjoint.items()},
        "converged": _time(found.converged, 12),
        "relative_error": found.relative_error,
    }


def _exact(x: Fraction) -> str:
    """A decimal where there is a short one, and otherwise a fraction."""
    text = repr(float(x))
    return text if Fraction(text) == x else str(x)
