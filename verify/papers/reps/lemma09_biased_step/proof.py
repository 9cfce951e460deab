"""The proof of Lemma 9."""

from typing import Any

from verify.logic import Derivation, between, forall, proof
from verify.logic.library.inequalities import hoelder
from verify.papers.reps.convexity import (
    a,
    b,
    inner,
    n,
    s,
    squared,
    sup,
    theta,
)
from verify.papers.reps.convexity_facts import clipping, mixture, obtuse
from verify.papers.reps.lemma09_biased_step.statement import (
    L,
    bias,
    g,
    grad,
    in_box,
    lemma9,
    lemma9_on_a_box,
    noise,
    target,
    tau,
    x,
    x_next,
    x_star,
)
from verify.papers.reps.lemma09_biased_step.steps import (
    Delta,
    e,
    eq24,
    eq25,
    eq26,
    step1_repaired,
    step3,
)


def _obtuse(p: Derivation, seen: Any) -> Any:
    return p.use(obtuse(point=target, nearest=x_next, seen=seen), p["x_{t+1} is the projection"])


@proof(eq24)
def _(p: Derivation) -> None:
    angle = p.termwise(inner(target - x_next, x - x_next) == squared(Delta) - tau * inner(g, Delta))
    projection = p.have("projection", angle, _obtuse(p, x))
    divided = p.have(squared(Delta) / tau <= inner(g, Delta), projection)
    linear = p.termwise(inner(grad(x), x_next - x) == inner(e, Delta) - inner(g, Delta))
    square = p.termwise(squared(x_next - x) == squared(Delta))
    p.have("(24)", p["f is L-smooth"](a=x, b=x_next), divided, linear, square)


@proof(eq25)
def _(p: Derivation) -> None:
    turned = p.termwise(inner(grad(x), x - x_star) == -inner(grad(x), x_star - x))
    p.qed(p.use(eq24), p["f is convex"](a=x, b=x_star), turned)


@proof(eq26)
def _(p: Derivation) -> None:
    angle = inner(target - x_next, x_star - x_next)
    nearer = p.termwise(squared(x_next - x_star) <= squared(target - x_star) + 2 * angle)
    along = inner(grad(x), x - x_star) + inner(e, x - x_star)
    expanded = p.termwise(
        squared(target - x_star) == squared(x - x_star) - 2 * tau * along + tau**2 * squared(g)
    )
    contraction = p.have("contraction", nearer, expanded, _obtuse(p, x_star))
    p.have("(26), (27)", contraction, p.use(eq25))


@proof(step1_repaired)
def _(p: Derivation) -> None:
    young = p.termwise(2 * tau * inner(g, Delta) <= squared(Delta) + tau**2 * squared(g))
    p.qed(young, p.use(eq24["projection"]))


@proof(step3)
def _(p: Derivation) -> None:
    apart = 2 * squared(grad(x)) + 5 * squared(bias) + 5 * squared(noise)
    p.termwise(squared(g) + squared(e) / 2 <= apart)
    offset = x - x_star
    bound = p.use(hoelder(f=bias, g=offset, c=sup(offset), low=0, high=n - 1), sup(offset))
    p.have("Hölder", bound)


@proof(lemma9)
def _(p: Derivation) -> None:
    short = p.have((L / 2 - 1 / tau) * squared(Delta) <= 0, p.termwise(squared(Delta) >= 0))
    young = p.termwise(2 * tau * inner(e, Delta) <= tau**2 * squared(e) + squared(Delta))
    cross = p.have(
        inner(e, Delta) <= tau / 2 * (squared(e) + squared(g)), young, p.use(step1_repaired)
    )
    apart = 2 * squared(grad(x)) + 5 * squared(bias) + 5 * squared(noise)
    separated = p.have(tau * (squared(g) + squared(e) / 2) <= tau * apart, p.use(step3["(i)"]))
    errors = p.termwise(inner(e, x - x_star) == inner(bias, x - x_star) + inner(noise, x - x_star))
    p.qed(p.use(eq26["(26), (27)"]), short, cross, separated, errors, p.use(step3["Hölder"]))


@proof(lemma9_on_a_box)
def _(p: Derivation) -> None:
    ends = in_box(a), in_box(b), between(0, theta, 1)
    with p.show(forall([a, b, theta], *ends, in_box(a + theta * (b - a)))) as convex:
        p.qed(mixture(one=a(s), other=b(s)))
    inside = p.have(in_box(x_next), p["step"], p.hypotheses[1])
    with p.show(forall(a, in_box(a), squared(x_next - target) <= squared(a - target))) as nearest:
        p.termwise(
            nearest.goal, clipping(point=target(s), nearest=x_next(s), other=a(s)), p["step"]
        )
    p.use(lemma9(member=in_box), convex, inside, nearest, p["convex"], p["smooth"])
