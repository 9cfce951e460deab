"""The gradient, and one step along it, on the running example."""

from fractions import Fraction
from itertools import islice

from matplotlib.figure import Figure

from verify.arithmetic import convert, dot, floating
from verify.mdp.examples import running_example
from verify.papers.pg.instances.steps import moved
from verify.solvers.policy_gradient import gradient, softmax_pg, softmax_policy


def difference_error():
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="step $h$", ylabel="error")
    steps = [Fraction(1, 10**k) for k in range(21)]
    for name, number in ("100 digits", floating(100)), ("double precision", float):
        M = convert(running_example(), number)
        theta = [[number(0)] * n for n in M.shape]
        formula = gradient(M, M.evaluate(softmax_policy(theta)))[0][0]
        errors = []
        for h in map(number, steps):
            up, down = (M.evaluate(softmax_policy(moved(theta, 0, 0, x))).V for x in (h, -h))
            errors.append(float(abs((dot(M.mu, up) - dot(M.mu, down)) / (2 * h) - formula)))
        axes.plot([float(h) for h in steps], errors, "o-", markersize=3, label=name)
    bound = [float(h) ** 2 * max(map(max, M.r)) / (24 * (1 - M.gamma)) for h in steps]
    axes.plot([float(h) for h in steps], bound, "k--", linewidth=1, label="the bound")
    axes.legend(frameon=False)
    return figure


def one_step():
    number = floating()
    M = convert(running_example(), number)
    sizes = [10 ** (k / 8) for k in range(-32, 33)]
    gains = []
    for eta in sizes:
        before, after = (it.evaluation.V for it in islice(softmax_pg(M, number(eta)), 2))
        gains.append([float(new - old) for new, old in zip(after, before)])
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.add_subplot(
        xscale="log", yscale="log", xlabel=r"step size $\eta$", ylabel="$V^{(1)}(s) - V^{(0)}(s)$"
    )
    axes.plot(sizes, gains, label=M.states)
    axes.axvspan(sizes[0], float((1 - M.gamma) ** 2 / 5), color="0.92", label="Lemma 9", zorder=0)
    axes.margins(x=0)
    axes.legend(frameon=False, loc="lower right")
    return figure
