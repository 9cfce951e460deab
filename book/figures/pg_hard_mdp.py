"""The hard MDP: its transitions, its optimal Q-values, and the ladder of Lemma 8."""

from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch, Rectangle

from verify import hard_mdp
from verify.arithmetic import convert
from verify.mdp.hard import a0, a1, a2, bar
from verify.mdp.written_out import row_actions
from verify.papers.pg.instances.generators import leaning, least_root
from verify.solvers.optimal import optimal

STYLES = {
    a0: {"color": "tab:orange", "linewidth": 1.2, "linestyle": "-"},
    a1: {"color": "tab:blue", "linewidth": 2.4, "linestyle": "-"},
    a2: {"color": "tab:green", "linewidth": 1.2, "linestyle": "--"},
}
RADIUS, HEIGHT, MARGIN = 0.19, 1.2, 0.75


def diagram():
    H = 5
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.add_subplot(xlim=(0.1, H + 0.7), ylim=(-1.1, HEIGHT + 1.1), aspect="equal")
    axes.set_axis_off()

    def arrow(start, end, shrink, bend=0.0, **style):
        curve = f"arc3,rad={bend}"
        ends = {"shrinkA": shrink[0], "shrinkB": shrink[1], "mutation_scale": 11}
        axes.add_patch(
            FancyArrowPatch(start, end, arrowstyle="-|>", connectionstyle=curve, **ends, **style)
        )

    def place(row):
        return abs(row), HEIGHT if row < 0 else 0

    for y in -MARGIN - 0.24, HEIGHT + MARGIN:
        axes.add_patch(Rectangle((0.6, y), H - 0.2, 0.24, color="0.88"))
        axes.text((H + 1) / 2, y + 0.11, "absorbing state 0", ha="center", va="center")
    for row in (*range(1, H + 1), *map(bar, range(1, H + 1))):
        x, y = place(row)
        outward = 1 if row < 0 else -1
        for shift in (0.06, 0.03, 0) if row in (1, 2) else (0,):
            axes.add_patch(Circle((x - shift, y), RADIUS, fc="white", ec="black", zorder=3))
        name = rf"\mathcal{{S}}_{row}" if row in (1, 2) else row
        name = rf"\overline{{{-row}}}" if row < 0 else name
        axes.text(x, y, f"${name}$", ha="center", va="center", fontsize=12, zorder=4)
        booster = (x + 0.45, y + 0.33 * outward)
        axes.plot(*booster, "s", color="0.5")
        arrow(booster, (x, y), (3, 16), color="0.5")
        actions = row_actions(0.99, 0.1, row)
        for a, action in enumerate(actions):
            for target in action.reaches:
                if target:
                    arrow((x, y), place(target), (16, 16), 0.12 * (a == a2), **STYLES[a])
                else:
                    lane = x + (0 if row < 0 else -0.08 if a == a0 else 0.08)
                    arrow((lane, y), (lane, y + MARGIN * outward), (14, 0), **STYLES[a])
    axes.text(0.15, HEIGHT, "adjoint", va="center", color="0.35")
    axes.text(0.15, 0, "buffer,\nprimary", va="center", color="0.35")
    handles = [Line2D([], [], label=f"$a_{a}$", **style) for a, style in STYLES.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _q_values(x, Q, s, **labels):
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.add_subplot(**labels)
    for a, style in STYLES.items():
        axes.plot(x, [row[a] for row in Q], label=f"$Q({s}, a_{a})$", **style)
    axes.legend(loc="lower right", framealpha=1)
    return figure, axes


def exits_overtake():
    gamma = least_root(3, Fraction(2, 3)) ** 6
    c_p = [Fraction(k, 10) for k in range(1, 81)]
    Q = [optimal(convert(hard_mdp(gamma, 3, c), float)).Q[3] for c in c_p]
    figure, axes = _q_values([float(c) for c in c_p], Q, 3, xlabel="$c_p$", ylabel="optimal value")
    axes.axvspan(0, 5, color="0.93", zorder=0)
    axes.text(0.15, 0.78, "the repaired lemma", color="0.35")
    axes.set_xlim(0, 8)
    return figure


def ladder():
    exact = hard_mdp("19/20", 4, "1/6")
    M, runs = convert(exact, float), []
    for x in np.linspace(0, 0.35, 36):
        rows = {3: (1 - x, x, 0), bar(3): ("1/2", "1/2")}
        runs.append(M.evaluate(convert(leaning(exact, rows=rows), float)))
    figure, axes = _q_values([e.V[3] for e in runs], [e.Q[4] for e in runs], 4, xlabel="$V(3)$")
    rungs = {"": 0, r"\gamma^{1/2}": 1 / 2, r"\gamma^{5/6}": 5 / 6, r"\gamma^{4/3}": 4 / 3}
    levels = [M.gamma**power * M.tau[4] for power in rungs.values()]
    for level in levels:
        axes.axhline(level, color="0.8", linewidth=0.8, zorder=0)
    axes.secondary_yaxis("right").set_yticks(levels, [rf"${name}\tau_4$" for name in rungs])
    axes.axvline(M.tau[3], color="0.8", linewidth=0.8, zorder=0)
    axes.secondary_xaxis("top").set_xticks([M.tau[3]], [r"$\tau_3$"])
    return figure
