"""The deterministic part of Lemma 14."""

from typing import Any

from verify.arithmetic import R, log, sqrt
from verify.arithmetic.strategies import rationals
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof, real
from verify.papers.reps.batches import (
    BATCH,
    RANGES,
    by_time,
    confidence,
    count,
    counts_event,
    delta,
    ell,
    epsilon,
    logarithms,
    t,
    union_bound,
)
from verify.papers.reps.concentration import lnln
from verify.papers.reps.instances.batches import batches
from verify.papers.reps.lemma14_counts import steps
from verify.papers.reps.model.facts import small_beta
from verify.papers.reps.model.hypotheses import A2
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import S, actions, beta, i, is_pair, over_pairs, q

x, y, z = real("x"), real("y"), real("z")
_ON_EVENT: dict[str, Any] = {
    "lead": BATCH + r" Lemma 13, with the boundary $\mathcal B$, costs $\delta$ for each sign.",
    "setting": ANY_MDP,
    "cost": 8,
}


def two_per_pair() -> Any:
    return over_pairs(2 * delta) <= 2 * S * actions * delta


def in_band(n: Any) -> Any:
    return between(t * q(i) / 4, n, 7 * t * q(i) / 4)


def _late() -> Any:
    return log(2 * t) + confidence(delta) <= t * beta / 6


def _later() -> Any:
    return t / lnln(2 * t) >= (1 + confidence(delta)) / (beta * epsilon**2)


@theorem(
    "reps.lemma14.i.on_event",
    step_of="reps.lemma14.i",
    title="On the event of Lemma 13, the counts are in their band",
    given=batches(_late),
    **_ON_EVENT,
)
def band() -> Stating:
    yield from (A2, RANGES, assume("(late)", _late()), counts_event(delta))
    yield "bound", forall(i, is_pair(i), in_band(count(i)))
    yield "chances", two_per_pair()


@theorem(
    "reps.lemma14.ii.on_event",
    step_of="reps.lemma14.ii",
    title="On the event of Lemma 13, the frequencies have a small relative error",
    given=batches(_later, epsilon=rationals("1/100", 1, open_high=True)),
    **_ON_EVENT,
)
def relative_error() -> Stating:
    yield from (A2, RANGES, assume(epsilon > 0, epsilon < 1))
    yield from (assume("(late)", _later()), counts_event(delta))
    yield "bound", forall(i, is_pair(i), abs(count(i) / t - q(i)) <= R("3.69") * epsilon * q(i))
    yield "chances", two_per_pair()


@proof(band)
def _(p: Derivation) -> None:
    p.know(logarithms)
    with p.show("bound"):
        mean, level = t * q(i), ell(delta)
        late = p.have(6 * (log(2 * t) + confidence(delta)) <= mean, p["(late)"], p["Assumption 2"])
        signs = p.have([q(i) > 0, mean > 0, level > 0], p["Assumption 2"], logarithms)
        eq28 = p.have(
            abs(count(i) - mean) <= R("1.44") * sqrt(mean * level) + R("0.41") * level,
            steps.eq28_repaired(q=q(i)),
            signs,
            p["(counts)"],
            name="(28)",
        )
        with p.show(forall([x, y], x > 0, y > 0, _young())) as young:
            p.qed()
        room = steps.three_quarters(x=mean, y=log(2 * t), A=confidence(delta))
        p.qed(eq28, young(x=mean, y=level), signs, late, room, logarithms)
    p.have("chances", union_bound(c=2 * delta))


def _young() -> Any:
    return R("1.44") * sqrt(x * y) + R("0.41") * y <= x / 2 + R(3, 2) * y


@lemma
def _product() -> Stating:
    """x is lnln 2t, y is ln(5.2/δ), and z is βε²."""
    yield assume(t >= 1, y >= R("1.64"), z > 0, z <= 1, t / x >= (1 + y) / z)
    yield assume(implies(t == 1, x < 0), implies(t >= 3, x >= R(1, 2)))
    yield assume(implies(t == 2, between(R("0.326"), x, R("0.327"))))
    yield R("1.4") * x + y <= R("2.89") * t * z


@proof(_product)
def _(p: Derivation) -> None:
    p.qed(p.have([t >= 2, x * (1 + y) <= t * z], p.hypotheses), p.hypotheses)


@proof(relative_error)
def _(p: Derivation) -> None:
    share = p.have([beta * epsilon**2 > 0, beta * epsilon**2 <= 1], small_beta, p["Assumption 2"])
    product = _product(x=lnln(2 * t), y=confidence(delta), z=beta * epsilon**2)
    small = p.use(product, share, logarithms, p["(late)"])
    with p.show("bound"):
        mean, level = t * q(i), ell(delta)
        rare = p.have([q(i) >= beta, beta > 0], p["Assumption 2"])
        own = p.have(level <= R("2.89") * epsilon**2 * mean, small, rare)
        root = by_time(W=mean * (1 - q(i)), m=q(i), c=1, b=R("1.7") * epsilon * mean)
        near = p.have(
            abs(count(i) - mean) <= R("3.69") * epsilon * mean,
            p.use(root, own, rare),
            p.have(level <= R("2.89") * epsilon * mean, own, rare),
            p.have(epsilon * mean > 0, rare),
            p["(counts)"],
        )
        p.qed(near)
    p.have("chances", union_bound(c=2 * delta))
