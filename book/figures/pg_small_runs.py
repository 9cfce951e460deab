"""A run of softmax PG on a hard MDP that is small enough to iterate directly."""

from functools import cache
from itertools import islice

from matplotlib.figure import Figure

from verify import hard_mdp
from verify.arithmetic import convert
from verify.solvers.policy_gradient import softmax_pg

M = convert(hard_mdp("19/20", 6, "1/6", m=10, n1=3, n2=10), float)


@cache
def _run():
    return [it.evaluation for it in islice(softmax_pg(M, 6.0), 3000)]


def _against_time(curves, ylabel):
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="step $t$", ylabel=ylabel)
    for s in range(1, M.H + 1):
        axes.plot(range(1, len(_run())), [curves(e, s) for e in _run()[1:]], label=f"$s = {s}$")
    figure.legend(loc="outside right center", frameon=False)
    return figure, axes


def crossings():
    figure, axes = _against_time(lambda e, s: e.V[s] / M.tau[s], r"$V^{(t)}(s)\,/\,\tau_s$")
    axes.axhline(1, color="0.7", linewidth=0.8, zorder=0)
    for s in range(1, M.H + 1):
        t = next(t for t, e in enumerate(_run()) if e.V[s] >= M.tau[s])
        axes.plot(t, _run()[t].V[s] / M.tau[s], "o", color=f"C{s - 1}")
    axes.set_ylim(0.7, 1.5)
    return figure


def visitation():
    bound, copies = M.c_m * M.gamma * (1 - M.gamma) ** 2, {1: M.n1, 2: M.n2}
    figure, axes = _against_time(
        lambda e, s: e.d[s] * copies.get(s, 1) / bound, r"$d^{(t)}_\mu(s)$ over its lower bound"
    )
    axes.axhspan(0, 1, color="0.9", zorder=0)
    axes.set_ylim(bottom=0)
    return figure
