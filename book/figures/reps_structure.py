"""Figures for the pages on the duality, smoothness and bounds of REPS."""

from fractions import Fraction
from math import inf

import numpy as np
from matplotlib.figure import Figure

from verify import least_visitation
from verify.arithmetic import convert, dot, floating, norm, rational
from verify.mdp.examples import running_example
from verify.mdp.model import dense
from verify.papers.reps.instances.mdps import least_q
from verify.papers.reps.lemma04_gradient_to_policy import c
from verify.papers.reps.theory.kl_facts import dual_radius
from verify.papers.reps.theory.settings import measure
from verify.solvers.optimal import optimal
from verify.solvers.reps import KL, candidate, dual, flat, gradient, optimum, policy, policy_value

EXAMPLE = running_example()


def _axes(**settings):
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    return figure, figure.subplots(subplot_kw=settings)


def _path(etas):
    return [optimum(EXAMPLE, KL(rational(eta)), 15) for eta in etas]


def example_beta():
    return least_q(EXAMPLE)


def example_rho():
    return least_visitation(EXAMPLE)


def regularisation():
    etas = np.logspace(-1, 3, 41)
    path = _path(etas)
    figure = Figure(figsize=(6.4, 4.6), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True, subplot_kw={"xscale": "log"})
    for s, (name, style) in enumerate(zip(EXAMPLE.states, ("-", "--", "-."))):
        top.plot(etas, [float(found.pi[s][1]) for found in path], style, label=name)
    top.set_ylabel("π(repair | s)")
    top.legend()
    rewards = list(map(float, flat(EXAMPLE.r)))
    returns = [dot(map(float, flat(found.lam)), rewards) for found in path]
    best = (1 - EXAMPLE.gamma) * dot(EXAMPLE.mu, optimal(EXAMPLE).V)
    bottom.plot(etas, returns, label="regularised optimum")
    bottom.axhline(float(best), color="black", linestyle=":", label="best policy")
    bottom.set(xlabel="η", ylabel="return ⟨λ, r⟩")
    bottom.legend()
    return figure


def _bend(S, gamma):
    """The second derivative of J_D along (1, −1, …), where states lead to each other in pairs."""
    P = [[[int(t == s ^ 1) for t in range(S)]] for s in range(S)]
    M, F = convert((dense(gamma, P, [[0]] * S), KL(Fraction(1))), floating())
    h = floating()("1e-10")
    return float(2 * (dual(M, F, [h, -h] * (S // 2)) - dual(M, F, [0 * h] * S)) / h**2)


def curvature():
    figure, axes = _axes(xlabel="γ", ylabel="curvature / η", ylim=(0, 5.5))
    gammas = np.linspace(0, 1, 101)
    axes.plot(gammas, (1 + gammas) ** 2, color="black", label="repaired: (1 + γ)²")
    for S, marker, style, colour in ((2, "o", "--", "C3"), (4, "x", ":", "C0")):
        sampled = [Fraction(k, 20) for k in range(S // 2, 20, 2)]
        measured = [_bend(S, gamma) for gamma in sampled]
        axes.plot(sampled, measured, marker, color=colour, label=f"measured, |S| = {S}")
        axes.axhline(S + 1, color=colour, linestyle=style, label=f"printed, |S| = {S}")
    axes.legend(loc="lower right")
    return figure


def loss():
    figure, axes = _axes(
        xscale="log", yscale="log", xlabel=r"$\|\nabla J_D(\tilde v)\|_1$", ylabel="loss in $J_P$"
    )
    found = optimum(EXAMPLE, KL(10))
    M, F = convert((EXAMPLE, KL(Fraction(10))), floating())
    reach, points = (1 + float(measure(c, EXAMPLE, 10))) / (1 - M.gamma), []
    for t in np.logspace(-5, 0.5, 45):
        v = [x + float(t) * e for x, e in zip(found.v, (1, -1, 0))]
        epsilon = norm(gradient(M, F, v), 1)
        lost = found.objective - policy_value(M, F, policy(M, candidate(M, F, v)))
        points.append((epsilon, lost, epsilon * (reach + norm(v, inf))))
    epsilons, losses, bounds = np.array(points, float).T
    axes.plot(epsilons, bounds, "--", color="black", label="bound of Lemma 4")
    axes.plot(epsilons, losses, label="measured")
    axes.legend()
    return figure


def dual_norm():
    figure, axes = _axes(xscale="log", yscale="log", xlabel="η", ylabel=r"$\|v^*\|_\infty$")
    etas, M = np.logspace(-2, 4, 49), convert(EXAMPLE, floating())
    bounds = [float(dual_radius(M, floating()(eta))) for eta in etas]
    axes.plot(etas, bounds, "--", color="black", label="D of Lemma 5")
    axes.plot(etas, [float(norm(found.v, inf)) for found in _path(etas)], label="measured")
    axes.legend()
    return figure
