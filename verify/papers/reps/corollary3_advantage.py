"""Corollary 3: the estimated advantage concentrates."""

import math

from verify import Number, norm
from verify.arithmetic import Vector
from verify.claims.proving.events import on_event
from verify.papers.reps.theory import *

from .instances.samples import SAMPLED, size
from .instances.simulation import Errors, failure
from .lemma15_next_value import (
    ON_EVENT,
    TIMES,
    VALUE_STREAMS,
    chances,
    halved,
    late,
    next_value,
    value_streams,
    x_at,
    x_t,
)
from .theory.batches import (
    RANGES,
    VILLE,
    A_hat,
    W_hat,
    confidence,
    delta,
    logarithms,
    t,
    values_event,
)
from .theory.concentration import lnln


@theorem(
    "reps.corollary3.on_event",
    step_of="reps.corollary3",
    title="On the event of Lemma 15, the estimated advantage is near the true one",
    **ON_EVENT,
)
def advantage() -> Stating:
    yield from (A2, RANGES, assume("(late)", late()), *values_event(delta))
    x, scale = x_t(), gamma * sup(v)
    yield "bound", forall(i, is_pair(i), abs(A(v, i) - A_hat(i)) <= 8 * scale * (sqrt(x) + x))
    yield "root", 8 * scale * (sqrt(x) + x) <= 16 * scale * sqrt(x)
    yield "chances", chances()
    p = yield proof
    p.know(mdp["γ"], facts.sup_bounds["sign"], p["Assumption 2"])
    values, x = p.use(next_value, p.hypotheses), x_t()
    with p.show("bound"):
        error = ahead(v, i) - W_hat(i)
        p.qed(p.have(A(v, i) - A_hat(i) == gamma * error, A(v, i)), values)
    less = root_dominates(L=lnln(2 * t) + confidence(delta), y=t * beta)
    small = p.have([x > 0, x <= 1], less, halved, logarithms, p["(late)"])
    p.have("root", p.have(x <= sqrt(x), small), p.have(gamma * sup(v) >= 0))
    p.have("chances", values)
    p.defined(values, small, logarithms, mdp["sizes"])


@claim(
    "reps.corollary3",
    title="The estimated advantage concentrates",
    statement=rf"""{SAMPLED} Let $\hat A_{{s,a}}(t) = r_{{s,a}} - v_s + \gamma\hat W_{{s,a}}(t)$.
    {TIMES} $$|A^v_{{s,a}} - \hat A_{{s,a}}(t)| \le 8\gamma\|v\|_\infty (\sqrt{{x_t}} + x_t)
    \le 16\gamma\|v\|_\infty\sqrt{{x_t}}.$$""",
    uses=("reps.lemma15",),
    proof=on_event(advantage, VILLE, "the event of Lemma 15"),
    foil=Foil("0.8 for 8", C=R("0.8")),
    **VALUE_STREAMS,
)
def corollary3(M: MDP, v: Vector, delta: Real, seed: int, C: Number = 8) -> Conclusions:
    streams, scale = value_streams(M, delta, seed), M.gamma * norm(v, math.inf)
    sizes = float(M.gamma) * abs(streams.value_errors(v))
    x = {t: x_at(M, delta, t) for t in streams.times}
    first = Errors(sizes, streams.at_each_time(lambda t: C * scale * (sqrt(x[t]) + x[t])))
    second = Errors(sizes, streams.at_each_time(lambda t: 16 * scale * sqrt(x[t])))
    yield "failure probability", failure(first, second) <= 2 * size(M) * delta
    yield first.measured("the first bound")
    yield second.measured("the second bound")


@step(
    "reps.corollary3.step1",
    step_of="reps.corollary3",
    title="The square root is the larger term",
    lead=r"Write $L = \ln\ln(2t) + \ln(5.2/\delta)$ and $y = t\beta$. The left side is $x_t$.",
    over={"L": reals(ge=1), "y": reals(ge=lambda L: 6 * L)},
)
def root_dominates(L: Real, y: Real) -> Conclusions:
    yield (L + log(2)) / y <= 1
