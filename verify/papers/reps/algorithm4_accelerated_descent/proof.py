"""The rate of Algorithm 4: a potential never rises."""

from typing import Any

from verify.logic import Derivation, Stating, assume, between, define, forall, lemma, proof, real
from verify.papers.reps.algorithm4_accelerated_descent.statement import (
    T,
    algorithm4,
    alpha,
    in_box,
    parabola,
    radius,
    running,
    sharper_rate,
    size,
    t,
    u,
    x,
    y,
    z,
)
from verify.papers.reps.convexity import (
    above_tangent,
    clipped,
    each_entry,
    grad,
    h,
    inner,
    s,
    squared,
)
from verify.papers.reps.convexity_facts import clipping, mixture


@define(r"\tau_{#1}", t, opaque=True)
def tau(t: Any) -> Any:
    return 2 / (t + 2)


@define(r"(\tau_{#1}/\eta_{#1})", t, opaque=True)
def weight(t: Any) -> Any:
    return 4 * alpha / ((t + 1) * (t + 2))


def distance(t: Any) -> Any:
    return squared(u - z(t))


old, new, slope, goal, half_step, share, ratio = map(
    real, ("old", "new", "slope", "goal", "half_step", "share", "ratio")
)


@lemma
def three_points() -> Stating:
    """The mirror step, in one entry."""
    yield assume(new == clipped(old - half_step * slope, radius), abs(goal) <= radius)
    yield assume(share == 2 * ratio * half_step, ratio >= 0)
    squares = (goal - old) ** 2 - (goal - new) ** 2 - (new - old) ** 2
    yield share * slope * (new - goal) <= ratio * squares


@proof(three_points)
def _(p: Derivation) -> None:
    obtuse = p.use(clipping(point=old - half_step * slope, nearest=new, other=goal))
    squares = (goal - old) ** 2 - (goal - new) ** 2 - (new - old) ** 2
    p.qed(p.have(2 * half_step * slope * (new - goal) <= squares, obtuse), p.hypotheses[2:])


@lemma
def one_round() -> Stating:
    yield from running()
    yield assume(t >= 0, in_box(y(t)), in_box(z(t)), in_box(z(t + 1)))
    gained = weight(t) * (distance(t) - distance(t + 1))
    yield h(y(t + 1)) - h(u) <= (1 - tau(t)) * (h(y(t)) - h(u)) + gained


@proof(one_round)
def _(p: Derivation) -> None:
    at, share, ratio = x(t + 1), tau(t), weight(t)
    g, moved, trial = grad(at), z(t + 1) - z(t), y(t) + share * (z(t + 1) - y(t))
    sizes = p.have([between(0, share, 1), ratio >= 0], share, ratio)
    coupled = y(t)(s) + share * (z(t)(s) - y(t)(s))
    coupling = p.have(each_entry(at(s) == coupled), p["the coupling"], share)
    boxed = p.hypotheses[-3:]
    inside = [
        p.have(in_box(point), mixture(one=y(t)(s), other=end(s), theta=share), sizes, boxed, by)
        for point, end, by in ((at, z(t), [coupling]), (trial, z(t + 1), []))
    ]

    stepped = p.have(in_box(y(t + 1)), p["the gradient step"])
    below = p.have(
        h(y(t + 1)) <= h(at) + parabola(at, y(t + 1)),
        p["h is α-smooth"](a=at, b=y(t + 1)),
        inside,
        stepped,
    )
    best = p.have(
        parabola(at, y(t + 1)) <= parabola(at, trial), p["the gradient step"](b=trial), inside
    )
    linear = p.termwise(inner(g, trial - at) == share * inner(g, moved), coupling)
    square = p.termwise(squared(trial - at) == share**2 * squared(moved), coupling)
    short = p.have(alpha / 2 * share**2 <= ratio, share, ratio)
    bend = p.have(
        alpha / 2 * size(trial - at) <= ratio * squared(moved),
        p["the norm is at most ℓ2"](a=trial - at),
        square,
        short,
        p.termwise(squared(moved) >= 0),
    )
    descent = p.have(
        h(y(t + 1)) <= h(at) + share * inner(g, moved) + ratio * squared(moved),
        [below, best, linear, bend],
        name="the gradient step",
    )

    half = (t + 1) / (4 * alpha)
    steps = p.have(share == 2 * ratio * half, share, ratio)
    squares = distance(t) - distance(t + 1) - squared(moved)
    with p.each_term(
        share * inner(g, z(t + 1) - u) <= ratio * squares, name="the mirror step"
    ) as mirror:
        entry = three_points(old=z(t)(s), new=z(t + 1)(s), slope=g(s), goal=u(s))
        p.use(
            entry(half_step=half, share=share, ratio=ratio),
            [p["the mirror step"], p["u lies in the box"], steps, sizes],
        )

    tangents = (1 - share) * inner(g, y(t) - at) + share * inner(g, u - at)
    split = p.termwise(
        share * inner(g, moved) == share * inner(g, z(t + 1) - u) + tangents, coupling
    )
    convex = [
        p.have(above_tangent(h, grad, at, end) >= 0, p["h is convex"](a=at, b=end), inside, known)
        for end, known in ((y(t), boxed[0]), (u, p["u lies in the box"]))
    ]
    mixed = p.have(h(at) + tangents <= (1 - share) * h(y(t)) + share * h(u), convex, sizes)
    p.qed(descent, mirror, split, mixed)


@lemma
def potential_falls() -> Stating:
    """``old`` and ``new`` are the gaps, and ``goal`` is the fall in the distance."""
    yield assume(t >= 0, alpha > 0, new <= (1 - tau(t)) * old + weight(t) * goal)
    yield (t + 1) * (t + 2) * new <= t * (t + 1) * old + 4 * alpha * goal


@proof(potential_falls)
def _(p: Derivation) -> None:
    kept = p.have((t + 1) * (t + 2) * (1 - tau(t)) == t * (t + 1), tau(t))
    paid = p.have((t + 1) * (t + 2) * weight(t) == 4 * alpha, weight(t))
    bound = (1 - tau(t)) * old + weight(t) * goal
    p.qed(p.have((t + 1) * (t + 2) * new <= (t + 1) * (t + 2) * bound), kept, paid)


@proof(sharper_rate)
def _(p: Derivation) -> None:
    with p.induction(forall(t, t >= 0, [in_box(y(t)), in_box(z(t))]), p["the start"]) as boxed:
        p.qed(p["the gradient step"], p["the mirror step"], p["u lies in the box"])

    def gap(t: Any) -> Any:
        return h(y(t)) - h(u)

    first = squared(u - x(0))
    start = p.termwise(distance(0) == first, p["the start"])
    potential = t * (t + 1) * gap(t) + 4 * alpha * distance(t)
    with p.induction(forall(t, t >= 0, potential <= 4 * alpha * first), start) as bounded:
        round_ = p.use(one_round, boxed(t=[t, t + 1]), p.hypotheses)
        fall = distance(t) - distance(t + 1)
        falls = p.use(potential_falls(old=gap(t), new=gap(t + 1), goal=fall), round_)
        p.qed(falls, bounded.hypothesis)
    p.qed(bounded(t=T), p.termwise(distance(T) >= 0))


@proof(algorithm4)
def _(p: Derivation) -> None:
    numerator = 4 * alpha * squared(u - x(0))
    looser = p.have(numerator / (T * (T + 1)) <= numerator / T**2, p.termwise(numerator >= 0))
    p.qed(p.use(sharper_rate), looser)
