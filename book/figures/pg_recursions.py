"""The extremal sequences of Lemma 11 between their bounds."""

import numpy as np
from matplotlib.figure import Figure

LEVEL = 0.5


def _rise(x):
    """The first t at which x + x² iterated reaches the level, and the term there."""
    t = 0
    while x < LEVEL:
        t, x = t + 1, x + x * x
    return t, x


def bounds():
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    falling, rising = figure.subplots(1, 2)

    t, x = np.arange(21), [0.5]
    for _ in t[1:]:
        x.append(x[-1] - x[-1] ** 2)
    falling.plot(t, 1 / (t + 1 / x[0]), "--", label="(ii)")
    falling.plot(t, x, "k.", label="$x_t$")
    falling.plot(t, 1 / (2 * t + 1 / x[0]), label="(i)")
    falling.set(xlabel="$t$", title="$x_t = x_{t-1} - x_{t-1}^2$", xticks=t[::5])

    inverse = np.arange(3, 41)
    times, ends = np.transpose([_rise(1 / n) for n in inverse])
    rising.plot(inverse, (1 + LEVEL) * inverse, "--", label="(iii)")
    rising.plot(inverse, times, "k.", label="$t_0$")
    rising.plot(inverse, inverse - 1 / ends, label="(iv)")
    rising.set(xlabel="$1/x_0$", title="$x_t = x_{t-1} + x_{t-1}^2$")

    for axes in falling, rising:
        axes.legend(frameon=False)
    return figure
