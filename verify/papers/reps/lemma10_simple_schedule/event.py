"""The deterministic part of Lemma 10 as repaired: its bound, where later batches are accurate."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from verify.arithmetic import Number, R, Real, sqrt
from verify.arithmetic.formula import Proposition
from verify.arithmetic.strategies import rationals
from verify.claims import Foil
from verify.claims.theorems import axiom, theorem
from verify.logic import Setting, Stating, assume, cases, forall, real
from verify.papers.reps.lemma05_dual_bound.statement import D
from verify.papers.reps.model.hypotheses import REGULAR
from verify.papers.reps.model.sgd import (
    CONFIDENCE,
    SGD,
    B_hat,
    L,
    T,
    X,
    average,
    bias,
    delta,
    drawn,
    gap,
    noise,
    point,
    short_runs,
    t,
    tau,
    within_boundary,
)
from verify.papers.reps.model.symbols import S, beta, candidate, eta, i, is_pair, l1, q
from verify.papers.reps.sgd_runs import READING, large_etas, two_rooms
from verify.solvers.reps.sgd import SimpleSchedule

xi = real("xi")
C = 8 * S * eta * D
early = C**2
"""The last step at which ξ_t = C/√t is at least 1."""


@dataclass(frozen=True)
class LongerSteps(SimpleSchedule):
    """The schedule of Lemma 10 as repaired: steps 8|S| times as long, and fresh batches."""

    reuses_samples: ClassVar[bool] = False

    def tau(self, t: int) -> Number:
        return 8 * self.M.S * super().tau(t)


def weights_within(t: Any, xi: Any) -> Proposition:
    """Corollary 5's event, for the batch of step t."""
    B = candidate(point(t))(i) / q(i)
    return forall(i, is_pair(i), abs(B_hat(t)(i) - B) <= xi * B)


def later(t: Any) -> Any:
    return cases(t > early, X(t), 0)


SIMPLE = Setting(
    "projected SGD with the repaired schedule of Lemma 10", partial(drawn, LongerSteps), extends=SGD
)


@axiom(
    "reps.axiom.simple_schedule",
    title="The step sizes of Lemma 10, as repaired",
    setting=SIMPLE,
    given=short_runs(large_etas),
    cost=8,
)
def schedule() -> Stating:
    yield from REGULAR
    yield forall(t, t >= 1, tau(t) == 1 / (2 * eta * sqrt(t)))


@theorem(
    "reps.lemma10.step6",
    step_of="reps.lemma10",
    title="Accurate weights bound the noise and the bias, also where ξ exceeds β",
    setting=SIMPLE,
    given=short_runs(xi=rationals("1/20", 1)),
    reading="This step is ours. It takes the place of (31) and (32), whose bounds grow with ξ/β.",
    cost=8,
)
def errors() -> Stating:
    yield from (*REGULAR, assume(T >= 1, xi <= 1))
    yield assume({"Corollary 5's event": weights_within(T, xi)})
    yield "bias", l1(bias(T)) <= 2 * xi
    yield "noise", l1(noise(T)) <= 8 / beta


@theorem(
    "reps.lemma10.on_event",
    step_of="reps.lemma10",
    title="The printed bound, with longer steps, accurate later batches and ordinary noise",
    lead=r"Run Algorithm 3 with $\tau_t = 1/(2\eta\sqrt t)$.",
    setting=SIMPLE,
    given=short_runs(large_etas),
    edges=[{**two_rooms("49/100", 9, 8), "T": 8}],
    foil=Foil("a bound 80,000 times smaller", share=R(1, 80_000)),
    reading=f"""{READING} The martingale's bound is that of Lemma 13, with the scale U = 16D/β, the
    variance process tU², and m = U². The lemma's lower bound on T is not needed.""",
    method="""It is tested on seeded runs of up to 8 steps. All of those steps are early, so both
    events hold of themselves, and the bound is empty.""",
    cost=8,
)
def lemma10_on_event(share: Real | int = 1) -> Stating:
    yield from (*REGULAR, CONFIDENCE, assume(T >= 1), assume({"η ≥ 4/β": eta >= 4 / beta}))
    accurate = forall(t, t >= 1, t > early, weights_within(t, C / sqrt(t)))
    yield assume({"Corollary 5's event": accurate, "Lemma 13's event": within_boundary(later)})
    yield gap(average(T)) <= share * 72 * D**2 * S * eta / sqrt(T) * (5 + 4 * sqrt(L(T, delta)))
