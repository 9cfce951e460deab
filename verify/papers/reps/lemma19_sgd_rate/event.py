"""The deterministic part of Lemma 19 as repaired: its bound, on the event of Lemmas 18 and 13."""

from typing import Any

from verify.arithmetic import R, Real, maximum, minimum, sqrt
from verify.claims import Foil
from verify.claims.theorems import axiom, theorem
from verify.logic import Setting, Stating, assume, define, forall
from verify.papers.reps.lemma05_dual_bound.statement import D
from verify.papers.reps.model.hypotheses import REGULAR
from verify.papers.reps.model.sgd import (
    CONFIDENCE,
    SGD,
    L,
    T,
    X,
    average,
    bias,
    delta,
    gap,
    noise,
    short_runs,
    t,
    tau,
    within_boundary,
)
from verify.papers.reps.model.symbols import S, beta, eta, gamma, l1
from verify.papers.reps.sgd_runs import READING, second_order_constant, two_rooms


@define("c'", opaque=True)
def _c_prime() -> Any:
    return second_order_constant(S, eta, D, beta)


c_prime = _c_prime()


@define(r"\xi_{#1}", t, opaque=True)
def xi(t: Any) -> Any:
    return minimum(sqrt(c_prime / t), beta)


@define("m_{#1}(#2)", T, delta, opaque=True)
def largest(T: Any, delta: Any) -> Any:
    return maximum((S + 1) * eta * D, (18 + 16 * sqrt(L(T, delta))) / beta, 16)


SCHEDULED = Setting("projected SGD with the schedule of Lemma 19", SGD.bind, extends=SGD)


@axiom(
    "reps.axiom.schedule",
    title="The step sizes of Lemma 19",
    setting=SCHEDULED,
    given=short_runs(),
    cost=8,
)
def schedule() -> Stating:
    yield from REGULAR
    yield forall(t, t >= 1, tau(t) == D / (2 * sqrt(c_prime * t)))


@theorem(
    "reps.lemma19.on_event",
    step_of="reps.lemma19",
    title="The repaired bound, on a run with accurate batches and ordinary noise",
    lead="Run Algorithm 3 with the step sizes of Lemma 19.",
    setting=SCHEDULED,
    given=short_runs(),
    edges=[{**two_rooms("1/1000", 1, 8), "T": 8}],
    foil=Foil("a bound 40,000 times smaller", share=R(1, 40_000)),
    reading=f"""{READING} (31) and (32) are those of Lemma 18, in ℓ1. The martingale's bound is
    that of Lemma 13, with the scale U = 16D/β, the variance process tU², and m = U².""",
    method="It is tested on seeded runs of up to 8 steps, where the bound is empty.",
    cost=8,
)
def lemma19_on_event(share: Real | int = 1) -> Stating:
    kappa = 1 + xi(t) / beta
    yield from (*REGULAR, CONFIDENCE, assume(T >= 1))
    yield assume("(31)", forall(t, t >= 1, l1(noise(t)) <= 4 * kappa / beta))
    yield assume("(32)", forall(t, t >= 1, l1(bias(t)) <= 2 * (1 + gamma) * xi(t) * kappa))
    yield assume({"Lemma 13's event": within_boundary(X)})
    yield gap(average(T)) <= share * 36 * S * D / sqrt(T) * largest(T, delta)
