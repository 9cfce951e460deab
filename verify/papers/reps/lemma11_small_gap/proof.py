"""The proof of Lemma 11."""

from typing import Any

from verify.logic import Derivation, Stating, assume, between, cases, entries, forall, lemma, proof
from verify.logic.library.inequalities import hoelder
from verify.logic.library.maxima import greatest_at_most
from verify.papers.reps.convexity import (
    a,
    c,
    d,
    dual,
    each_entry,
    grad,
    h,
    inner,
    l1,
    n,
    norm,
    s,
    scales,
    squared,
    sup,
    theta,
    unit,
)
from verify.papers.reps.convexity_facts import highest
from verify.papers.reps.lemma11_small_gap.statement import (
    NORMS,
    SMOOTHNESS,
    alpha,
    epsilon,
    eq23,
    flat_in_l1,
    flat_in_l2,
    least,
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


@proof(lemma11)
def _(p: Derivation) -> None:
    step = p.use(eq23(x_new=steepest), p.use(best_step))
    small = p.have(decrease <= epsilon, step, p["x is ε-optimal"](a=steepest))
    square = p.have(norm(g) ** 2 <= 2 * alpha * epsilon, small)
    p.defined(square)


@lemma
def sup_scales() -> Stating:
    yield assume(n >= 1, each_entry(d(s) == theta * c(s)))
    yield sup(d) == abs(theta) * sup(c)


@proof(sup_scales)
def _(p: Derivation) -> None:
    tops = [p.choose(s, [between(0, s, n - 1), abs(v(s)) == sup(v)], sup(v)) for v in (c, d)]
    places = [top for top, _ in tops]
    bounds = [fact(s=places) for fact in (p.meaning(sup(c)), p.meaning(sup(d)), p.hypotheses[1])]
    p.qed([attains for _, attains in tops], bounds)


@proof(flat_in_l1)
def _(p: Derivation) -> None:
    def signs(v: Any) -> Any:
        return entries(s, cases(v(s) > 0, 1, -1))

    ends = {"low": 0, "high": n - 1}
    with p.show(scales(sup).args[0]) as positive:
        p.qed(p.meaning(sup(c))(s=0))
    with p.show(scales(sup).args[1]) as scaling:
        p.use(sup_scales)
    with p.show(forall([c, d], abs(inner(c, d)) <= l1(c) * sup(d))) as pairing:
        p.use(hoelder(f=c, g=d, c=sup(d), **ends), sup(d))
    with p.show(forall(c, [l1(c) >= 0, sup(signs(c)) <= 1, inner(c, signs(c)) == l1(c)])) as top:
        short = p.use(greatest_at_most(f=lambda s: abs(signs(c)(s)), c=1, **ends))
        p.qed(short, p.termwise(l1(c) >= 0), p.termwise(inner(c, signs(c)) == l1(c)))
    case = lemma11(norm=l1, dual=sup, unit=signs, epsilon=h(x) - least)
    small = p.use(case, positive, scaling, pairing, top, p["smooth"], p["least"])
    p.qed(small, top(c=g), p["least"](a=x))


@proof(flat_in_l2)
def _(p: Derivation) -> None:
    moved = x - (1 / alpha) * g
    gain = p.termwise(
        inner(g, moved - x) + alpha / 2 * squared(moved - x) == -squared(g) / (2 * alpha)
    )
    p.qed(gain, p["smooth"](a=x, b=moved), p["least"](a=moved))
