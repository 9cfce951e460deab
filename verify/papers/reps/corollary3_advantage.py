"""Corollary 3: the estimated advantage concentrates."""

import math

from verify.arithmetic import Number, R, Real, log, norm, sqrt
from verify.claims import Conclusions, Foil, claim
from verify.claims.proving import reals, step
from verify.mdp import MDP
from verify.papers.reps.instances.samples import SAMPLED, size
from verify.papers.reps.lemma15_next_value.statement import TIMES, VALUE_STREAMS, value_streams, x_t
from verify.papers.reps.simulation import Errors, failure
from verify.solvers.reps import Vector


@claim(
    "reps.corollary3",
    title="The estimated advantage concentrates",
    statement=rf"""{SAMPLED} Let $\hat A_{{s,a}}(t) = r_{{s,a}} - v_s + \gamma\hat W_{{s,a}}(t)$.
    {TIMES} $$|A^v_{{s,a}} - \hat A_{{s,a}}(t)| \le 8\gamma\|v\|_\infty (\sqrt{{x_t}} + x_t)
    \le 16\gamma\|v\|_\infty\sqrt{{x_t}}.$$""",
    uses=("reps.lemma15",),
    foil=Foil("0.8 for 8", C=R("0.8")),
    **VALUE_STREAMS,
)
def corollary3(M: MDP, v: Vector, delta: Real, seed: int, C: Number = 8) -> Conclusions:
    streams, scale = value_streams(M, delta, seed), M.gamma * norm(v, math.inf)
    sizes = float(M.gamma) * abs(streams.value_errors(v))
    x = {t: x_t(M, delta, t) for t in streams.times}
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
