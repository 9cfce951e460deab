"""What the policy and its parameters do along one run of softmax PG on the hard MDP."""

from functools import cache

from matplotlib.figure import Figure

from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.regime import instance
from verify.plots import decades
from verify.solvers.crossings.events import crossing, handover, t_ref
from verify.solvers.crossings.flow import follow

STATE = 5


@cache
def _run():
    """The run, and its samples after t = 0 with log₁₀ t."""
    run = follow(**instance("0.99", 7, 10**50), tolerance=1e-7, stride=2)
    return run, [(decades(x.t), x) for x in run.samples[1:]]


def policies():
    _, samples = _run()
    figure = Figure(figsize=(6.4, 4.8), layout="constrained")
    plain, logarithmic = figure.subplots(2, sharex=True)
    times = [t for t, _ in samples]
    for s in range(1, 8):
        pi = [x.pi[s][a1] for _, x in samples]
        plain.plot(times, list(map(float, pi)), label=f"$s = {s}$")
        logarithmic.plot(times, list(map(decades, pi)))
    plain.set_ylabel(r"$\pi(a_1 \mid s)$")
    logarithmic.set(xlabel=r"$\log_{10} t$", ylabel=r"$\log_{10} \pi(a_1 \mid s)$")
    figure.legend(loc="outside upper center", ncols=4, columnspacing=1, handlelength=1.2)
    return figure


def stages():
    run, samples = _run()
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    end = 1.08 * decades(run.time(crossing(STATE)))
    times = [t for t, _ in samples]
    for a in a0, a1, a2:
        theta = [float(x.theta[STATE][a]) for _, x in samples]
        axes.plot(times, theta, label=rf"$\theta({STATE}, a_{a})$")
    for event, name, height in (
        (crossing(STATE - 2), r"$t_{s-2}(\tau_{s-2})$", 0.97),
        (handover(STATE), r"$t_{\overline{s-1}}(\tau_s)$", 0.2),
        (t_ref(STATE), r"$t_{\mathrm{ref}}$", 0.6),
        (crossing(STATE), r"$t_s(\tau_s)$", 0.2),
    ):
        t = decades(run.time(event))
        axes.axvline(t, color="0.6", linewidth=0.8, zorder=0)
        place = {"transform": axes.get_xaxis_transform(), "rotation": 90, "va": "top"}
        axes.text(t, height, name, ha="left" if height < 0.5 else "right", **place)
    reach = 1.5 * float(run.at(t_ref(STATE)).theta[STATE][a2])
    axes.set(xlabel=r"$\log_{10} t$", ylabel=r"$\theta$", xlim=(0, end), ylim=(-reach, reach))
    axes.legend(loc="upper left")
    return figure


def table():
    run, _ = _run()
    lines = [
        r"| Moment | $\log_{10} t$ | $\theta(s,a_0)$ | $\theta(s,a_1)$ | $\theta(s,a_2)$"
        r" | $\log_{10}\pi(a_1\mid s)$ |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for name, event in (
        (r"$t_{s-2}(\tau_{s-2})$", crossing(STATE - 2)),
        (r"$t_{\overline{s-1}}(\tau_s)$", handover(STATE)),
        (r"$t_{\mathrm{ref}}$", t_ref(STATE)),
        (r"$t_s(\tau_s)$", crossing(STATE)),
    ):
        x = run.at(event)
        cells = [decades(x.t), *map(float, x.theta[STATE]), decades(x.pi[STATE][a1])]
        lines.append(f"| {name} | " + " | ".join(f"${cell:.1f}$" for cell in cells) + " |")
    return "\n".join(lines)
