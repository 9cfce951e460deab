"""Figures for the pages on accelerated descent, and on KL and Tsallis REPS with exact gradients."""

from itertools import islice

import numpy as np
from matplotlib.figure import Figure

from verify.arithmetic import Real, ceil, convert, rational
from verify.mdp.examples import running_example
from verify.papers.reps import corollary2_regularised_optimum as corollary2
from verify.papers.reps import corollary7_tsallis_optimum as corollary7
from verify.papers.reps import theorem4_optimal_policy as theorem4
from verify.papers.reps import theorem5_tsallis_optimal_policy as theorem5
from verify.papers.reps.instances.edges import COIN
from verify.papers.reps.instances.huber import HINGE
from verify.papers.reps.instances.runs import domain_radius, dual_gap, regularised_loss, reward_loss
from verify.papers.reps.lemma24_tsallis_dual_rate import numerator
from verify.papers.reps.theory import measure
from verify.papers.reps.theory.kl_facts import dual_radius
from verify.solvers.accelerated import Geometry, accelerated_descent
from verify.solvers.reps import KL, Tsallis, descent, optimum, smoothness

EXAMPLE = convert(running_example(), Real)
ETA = Real(30)
TIMES = np.unique(np.geomspace(1, 3000, 300).astype(int))
STYLES = ("-", "--", "-.")


def _axes(**settings):
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    return figure, figure.subplots(subplot_kw=settings)


def _regularisers(eta):
    return {
        "KL": KL(eta),
        "Tsallis, α = 3/2": Tsallis(eta, Real(3, 2)),
        "Tsallis, α = 2": Tsallis(eta, Real(2)),
    }


def _iterates(F, steps):
    run = descent(*convert((EXAMPLE, F, domain_radius(EXAMPLE, F)), float))
    return [iterate.y for iterate in islice(run, steps + 1)]


def _curve(shortfall, F):
    missing, iterates = shortfall(EXAMPLE, F), _iterates(F, TIMES[-1])
    return [float(missing.at(iterates[t])) for t in TIMES]


def _against_bound(shortfall, names, bound, source, ylabel):
    figure, axes = _axes(xscale="log", yscale="log", xlabel="steps T", ylabel=ylabel)
    for name, style in zip(names, STYLES):
        F = _regularisers(ETA)[name]
        (line,) = axes.plot(TIMES, _curve(shortfall, F), style, label=f"{name}, η = {ETA}")
        axes.plot(TIMES, bound(F), ":", color=line.get_color(), label=f"its bound in {source}")
    axes.set_ylim(bottom=1e-12)
    axes.legend(loc="lower left")
    return figure


def hinge():
    h, times = convert(HINGE["h"], float), np.arange(1, 46)
    figure, axes = _axes(xlabel="steps T", ylabel="gap, as a share of $4αD_w/T^2$")
    for printed, label, style in (True, "at $x_t$", "--"), (False, "at $x_{t+1}$", "-"):
        iterates = accelerated_descent(h.gradient, [1.0], Geometry(1.0, 2, 1.0), printed=printed)
        axes.plot(times, [h(i.y) * i.t**2 / 4 for i in islice(iterates, 1, 46)], style, label=label)
    axes.axhline(1, linestyle=":", color="black", label="the bound")
    axes.legend()
    return figure


def kl_gap():
    def bound(F):
        D_w = EXAMPLE.S * dual_radius(EXAMPLE, F.eta) ** 2
        return float(4 * smoothness(EXAMPLE, F) * D_w) / TIMES**2

    return _against_bound(dual_gap, ["KL"], bound, "Theorem 1", "dual gap")


def kl_loss():
    def bound(F):
        return float(corollary2.demand(EXAMPLE, Real(1), F.eta)[1]) / TIMES

    return _against_bound(regularised_loss, ["KL"], bound, "Corollary 2", "loss in $J_P$")


_TSALLIS = list(_regularisers(ETA))[1:]


def tsallis_gap():
    def bound(F):
        return float(measure(numerator(), EXAMPLE, F.eta, alpha=F.alpha)) / TIMES**2

    return _against_bound(dual_gap, _TSALLIS, bound, "Lemma 24", "dual gap")


def tsallis_loss():
    def bound(F):
        return float(corollary7.demand(EXAMPLE, Real(1), F.eta, F.alpha)[1]) / TIMES

    return _against_bound(regularised_loss, _TSALLIS, bound, "Corollary 7", "loss in $J_P$")


def coin():
    M, hundredths = convert(COIN, Real), range(1, 61)
    tolerances = np.array(hundredths) / 100
    figure, axes = _axes(xlabel="ε", ylabel="reward lost, at every T")
    choices = ("printed η", theorem4.printed, "--"), ("repaired η", theorem4.repaired, "-")
    for label, demand, style in choices:
        chosen = [demand(M, Real(k, 100))[0] for k in hundredths]
        losses = [float(reward_loss(M, F).at_start()) for F in chosen]
        axes.plot(tolerances, losses, style, label=label)
    axes.plot(tolerances, tolerances, ":", color="black", label="ε, the loss allowed")
    axes.legend()
    return figure


def sparsity():
    etas, worn = np.geomspace(1, 100, 80), EXAMPLE.states.index("worn")
    figure, axes = _axes(xscale="log", yscale="log", xlabel="η", ylabel="π(run | worn)")
    for name, style in zip(_regularisers(ETA), STYLES):
        path = [optimum(EXAMPLE, _regularisers(Real(rational(x)))[name], 15) for x in etas]
        axes.plot(etas, [float(found.pi[worn][0]) for found in path], style, label=name)
    axes.set_ylim(1e-10, 2)
    axes.legend()
    return figure


def race():
    figure, axes = _axes(xscale="log", yscale="log", xlabel="steps T", ylabel="reward lost")
    for (name, F), style in zip(_regularisers(ETA).items(), STYLES):
        axes.plot(TIMES, _curve(reward_loss, F), style, label=f"{name}, η = {ETA}")
    axes.set_ylim(1e-8, 1)
    axes.legend()
    return figure


def counts():
    epsilon, steps = Real(1, 20), 3000
    rows = {
        "KL (Theorem 4, repaired)": theorem4.repaired(EXAMPLE, epsilon),
        "Tsallis, α = 2 (Theorem 5)": theorem5.demand(EXAMPLE, epsilon, alpha=Real(2)),
    }
    lines = [
        f"| For ε = {epsilon} | η | Steps demanded | ε-optimal from this step to step {steps:,} |",
        "|---|--:|--:|--:|",
    ]
    for name, (F, T) in rows.items():
        loss, rough = reward_loss(EXAMPLE, F), convert((EXAMPLE, F), float)
        iterates = enumerate(_iterates(F, steps))
        last = max(t for t, v in iterates if loss.score(*rough, v) < float(loss.best - epsilon))
        enough = f"{last + 1:,}" if last < steps else "not reached"
        lines.append(f"| {name} | {float(F.eta):,.0f} | {ceil(T):,} | {enough} |")
    return "\n".join(lines)
