"""The proof of Lemma 12."""

from verify.logic import Derivation, implies, proof
from verify.papers.reps.convexity import dual, grad, inner, norm, unit
from verify.papers.reps.lemma11_small_gap.statement import alpha, lemma11, x
from verify.papers.reps.lemma12_small_distance.statement import (
    lemma12,
    lemma12_step1,
    lipschitz,
    minimises,
    x_star,
)


@proof(lemma12_step1)
def _(p: Derivation) -> None:
    flat = p.termwise(inner(grad(x_star), x - x_star) == 0, p["∇h(x*) = 0"])
    p.qed(flat, p["h is α-smooth"](a=x_star, b=x))


@proof(lemma12)
def _(p: Derivation) -> None:
    g, distance, duality = grad(x), dual(x - x_star), p["‖·‖ is its dual"]
    bound = norm(g) <= alpha * distance
    with p.show(implies(lipschitz, bound)) as directly:
        change, e = g - grad(x_star), unit(g)
        same = p.termwise(inner(change, e) == inner(g, e), p["∇h(x*) = 0"])
        shorter = p.have(norm(g) <= norm(change), same, duality(c=[g, change], d=e))
        p.qed(shorter, directly.supposed(a=x_star, b=x))
    with p.show(implies(minimises, bound)) as by_lemma_11:
        gap = p.use(lemma12_step1)
        small = p.use(lemma11(epsilon=alpha / 2 * distance**2), gap)
        p.qed(small, p.have(distance >= 0, p["‖·‖_* is a norm"](c=x - x_star)))
    p.qed(directly, by_lemma_11, p["x* minimises h, or ∇h is α-Lipschitz"])
