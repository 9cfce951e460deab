"""The proof of Lemma 11."""

from verify.logic import Derivation, Stating, between, cases, entries, forall, lemma, proof
from verify.logic.library.maxima import greatest_at_most
from verify.papers.reps.convexity import (
    a,
    dual,
    each_entry,
    grad,
    inner,
    l1,
    n,
    norm,
    s,
    squared,
    sup,
    unit,
)
from verify.papers.reps.convexity_facts import highest
from verify.papers.reps.lemma11_small_gap.statement import (
    NORMS,
    SMOOTHNESS,
    alpha,
    epsilon,
    eq23,
    eq23_again,
    flat_in_l1,
    flat_in_l2,
    lemma11,
    parabola,
    x,
    x_new,
)

g = grad(x)
length = norm(g) / alpha
steepest = x - length * unit(g)
decrease = norm(g) ** 2 / (2 * alpha)


@lemma
def best_step() -> Stating:
    yield from (NORMS, SMOOTHNESS)
    yield "attained", parabola(steepest) <= -decrease
    yield "least", forall(a, parabola(a) >= -decrease)


@proof(best_step)
def _(p: Derivation) -> None:
    duality, scaling, step = p["‖·‖ is its dual"], p["‖·‖_* is a norm"], steepest - x
    along = p.termwise(inner(g, step) == -length * inner(g, unit(g)))
    gain = p.have(inner(g, step) == -2 * decrease, along, duality(c=g, d=step))
    multiple = p.have(each_entry(step(s) == -length * unit(g)(s)))
    scaled = scaling(c=unit(g), d=step, theta=-length)
    short = p.have(between(0, dual(step), length), multiple, scaled, duality(c=g, d=step))
    p.have("attained", gain, p.have(alpha / 2 * dual(step) ** 2 <= decrease, short))
    with p.show("least"):
        p.qed(duality(c=g, d=a - x), highest(slope=norm(g), move=dual(a - x), curvature=alpha))


@proof(eq23)
def _(p: Derivation) -> None:
    best = p.use(best_step)
    p.have("smoothness", p["h is α-smooth"](a=x, b=x_new))
    p.have("the decrease", best(a=x_new), p["(22)"](a=steepest))


@proof(eq23_again)
def _(p: Derivation) -> None:
    p.use(eq23)


@proof(lemma11)
def _(p: Derivation) -> None:
    step = p.use(eq23(x_new=steepest), p.use(best_step))
    small = p.have(decrease <= epsilon, step, p["x is ε-optimal"](a=steepest))
    square = p.have(norm(g) ** 2 <= 2 * alpha * epsilon, small)
    p.defined(square)


@proof(flat_in_l1)
def _(p: Derivation) -> None:
    length = l1(g) / alpha
    moved = entries(s, x(s) - cases(g(s) > 0, length, -length))
    sign, step = p.termwise(l1(g) >= 0), moved - x
    short = p.use(greatest_at_most(f=lambda s: abs(step(s)), c=length, low=0, high=n - 1), sign)
    square = p.have(sup(step) ** 2 <= length**2, short, p.meaning(sup(step))(s=0))
    gain = p.termwise(inner(g, step) == length * -l1(g))
    p.qed(gain, square, p["smooth"](a=x, b=moved), p["least"](a=moved))


@proof(flat_in_l2)
def _(p: Derivation) -> None:
    moved = x - (1 / alpha) * g
    gain = p.termwise(
        inner(g, moved - x) + alpha / 2 * squared(moved - x) == -squared(g) / (2 * alpha)
    )
    p.qed(gain, p["smooth"](a=x, b=moved), p["least"](a=moved))
