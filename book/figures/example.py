"""The running example: its table, its values, and three methods on it."""

from itertools import islice

from matplotlib.figure import Figure

from verify.arithmetic import convert, dot
from verify.mdp.examples import running_example
from verify.mdp.model import uniform_policy
from verify.solvers import reps
from verify.solvers.optimal import optimal
from verify.solvers.policy_gradient import natural_pg, softmax_pg

M = running_example()
STEPS = 1000


def transitions():
    rows = ["| State | Action | Reward | Leads to |", "|---|---|---|---|"]
    for s, a in M.pairs:
        targets = ", ".join(f"{M.states[t]} ({p})" for t, p in M.successors[s][a])
        rows.append(f"| {M.states[s]} | {M.actions[s][a]} | {M.r[s][a]} | {targets} |")
    return "\n".join(rows)


def values():
    uniform, best = M.evaluate(uniform_policy(M)), optimal(M)
    rows = [r"| State | $V^\pi$, tossing a coin | $V^\star$ | Best action |", "|---|---|---|---|"]
    for s, state in enumerate(M.states):
        action = M.actions[s][best.actions[s]]
        rows.append(f"| {state} | {float(uniform.V[s]):.3f} | {float(best.V[s]):.3f} | {action} |")
    return "\n".join(rows)


def methods():
    rough = convert(M, float)
    best = float(dot(M.mu, optimal(M).V))

    def regularised(eta):
        F = reps.KL(eta)
        for iterate in reps.descent(rough, F):
            yield rough.evaluate(reps.policy(rough, reps.candidate(rough, F, iterate.y)))

    runs = {
        "softmax PG, η = 0.1": ("-", (x.evaluation for x in softmax_pg(rough, 0.1))),
        "natural PG, η = 0.01": ("--", (x.evaluation for x in natural_pg(rough, 0.01))),
        "REPS, η = 5": (":", regularised(5.0)),
        "REPS, η = 15": ("-.", regularised(15.0)),
    }
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for label, (style, run) in runs.items():
        losses = [best - dot(rough.mu, e.V) for e in islice(run, 1, STEPS + 1)]
        axes.loglog(range(1, STEPS + 1), losses, style, label=label)
    axes.set(xlabel="step", ylabel=r"loss $V^\star(\mu) - V^\pi(\mu)$", ylim=(1e-4, 10))
    axes.legend()
    axes.grid(alpha=0.3)
    return figure
