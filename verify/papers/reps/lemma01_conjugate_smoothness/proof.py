"""The proof of Lemma 1. It takes no derivative, and no integral."""

from typing import Any

from verify.logic import Derivation, Stating, assume, forall, lemma, proof, vector
from verify.papers.reps.convexity import (
    above_tangent,
    dual,
    each_entry,
    inner,
    member,
    norm,
    s,
    theta,
    unit,
)
from verify.papers.reps.convexity_facts import first_order, highest
from verify.papers.reps.lemma01_conjugate_smoothness.statement import (
    STRONGLY_CONVEX,
    beta,
    conjugate,
    height,
    lemma1,
    lipschitz,
    maximiser,
    payoff,
    slope,
    u,
    w,
)
from verify.papers.reps.lemma01_conjugate_smoothness.steps import lemma1_step3_repaired, t, z

point = vector("point", "x")
x, y = maximiser(u), maximiser(w)


def _scaled(p: Derivation, multiple: Any, factor: Any, of: Any) -> Any:
    entries = p.have(each_entry(multiple(s) == factor * of(s)))
    rule = p["‖·‖ is a norm"](c=of, d=multiple, theta=factor)
    return p.have(norm(multiple) == abs(factor) * norm(of), entries, rule)


@lemma
def room_to_spare() -> Stating:
    """Any other point falls short of the maximum by the square of its distance."""
    yield from (STRONGLY_CONVEX, assume(member(point)))
    yield conjugate(w) - payoff(w, point) >= beta / 2 * norm(point - y) ** 2


@proof(room_to_spare)
def _(p: Derivation) -> None:
    best, gap = p["∇F* is the maximiser"], conjugate(w) - payoff(w, point)
    room, attained = beta / 2 * norm(point - y) ** 2, p.have(member(y), best(c=w))
    claim = theta * (room - gap) <= theta**2 * room
    with p.show(forall(theta, theta > 0, theta <= 1, claim)) as along:
        mid = y + theta * (point - y)
        inside = p.have(member(mid), p["𝒟 is convex"](a=y, b=point), attained)
        ends = []
        for end, share in (y, -theta), (point, 1 - theta):
            rise = height(end) - height(mid) - share * inner(slope(mid), point - y)
            linear = inner(slope(mid), end - mid) == share * inner(slope(mid), point - y)
            convex = p["F is β-strongly convex"](a=mid, b=end), inside, attained
            shares = p.termwise(linear), _scaled(p, end - mid, share, point - y)
            ends.append(p.have(rise >= share**2 * room, convex, shares))
        chord = (1 - theta) * height(y) + theta * height(point)
        sags = p.have(height(mid) <= chord - theta * (1 - theta) * room, ends)
        mixed = p.termwise(inner(w, mid) == (1 - theta) * inner(w, y) + theta * inner(w, point))
        p.qed(sags, mixed, inside, best(c=w, a=mid))
    p.use(first_order(linear=room - gap, quadratic=room), along)


def _remainder(p: Derivation, u: Any, w: Any) -> Any:
    """F* lies above its tangent by at most ⟨u − w, x − y⟩, less the room to spare."""
    x, y = maximiser(u), maximiser(w)
    spare = p.use(room_to_spare(w=w, point=x), p["∇F* is the maximiser"](c=u))
    terms = inner(u, x) - inner(w, x) - inner(y, u - w)
    rest = inner(u - w, x - y) - beta / 2 * norm(x - y) ** 2
    regrouped = p.termwise(terms == inner(u - w, x - y))
    return p.have(above_tangent(conjugate, maximiser, w, u) <= rest, spare, regrouped)


@proof(lemma1)
def _(p: Derivation) -> None:
    top = highest(slope=dual(u - w), move=norm(x - y), curvature=beta)
    p.have("smooth", _remainder(p, u, w), p["‖·‖_* is its dual"](c=u - w, d=x - y), top)
    regrouped = p.termwise(inner(y, u - w) == inner(u, y) - inner(w, y))
    p.have("convex", regrouped, p["∇F* is the maximiser"](c=[u, w], a=y))


@proof(lipschitz)
def _(p: Derivation) -> None:
    best = p["∇F* is the maximiser"](c=[u, w])
    spare = p.use(room_to_spare(point=x), best), p.use(room_to_spare(w=u, point=y), best)
    work = inner(u - w, x - y)
    regrouped = p.termwise(inner(w, y) - inner(w, x) + inner(u, x) - inner(u, y) == work)
    added = p.have(beta * norm(x - y) ** 2 <= work, spare, regrouped, _scaled(p, y - x, -1, x - y))
    p.qed(added, p["‖·‖_* is its dual"](c=u - w, d=x - y))


@proof(lemma1_step3_repaired)
def _(p: Derivation) -> None:
    duality, moved, e = p["‖·‖_* is its dual"], maximiser(z) - y, unit(z - w)
    turned = p.termwise(inner(moved, u - w) == inner(u - w, moved))
    shorter = p.termwise(inner(z - w, e) == t * inner(u - w, e))
    nearer = p.have(dual(z - w) <= dual(u - w), shorter, duality(c=[u - w, z - w], d=e))
    p.qed(turned, nearer, duality(c=u - w, d=moved), p.use(lipschitz(u=z)))
