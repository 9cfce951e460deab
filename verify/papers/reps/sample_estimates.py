"""Lemma 15 and Corollaries 3 and 5: estimates of W = Pv, of A^v and of B^v from t samples."""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, log, maximum, norm, sqrt
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Foil, Hypotheses, Instance, Lapse, claim, defines
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps.assumptions import ASSUMPTION_2, POSITIVE_ETA, actions, beta
from verify.papers.reps.concentration import CONFIDENCE, first_time, lnln
from verify.papers.reps.simulation import METHOD, Errors, Streams, allowances, failure, seeds
from verify.solvers.reps import Vector, flat
from verify.solvers.reps.estimators import weights

UNCHECKED = (defines("29", "the accuracy ε that is asked of an estimate of W"),)


def size(M: MDP) -> int:
    """|S||A|."""
    return M.S * actions(M)


def sampled_mdps(union: int, *, weighted: bool) -> About:
    """Instances whose failure probability is δ if ``union`` is 0, and else union · |S||A|δ."""

    def rest(M: MDP) -> st.SearchStrategy[Instance]:
        symbols = {
            "v": st.tuples(magnitudes(-2, 1), vectors(rationals(-1, 1), M.S)).map(_scaled),
            "delta": allowances().map(lambda x: x / (union * size(M) or 1)),
            "seed": seeds(),
        }
        if weighted:
            xis = rationals("1e-5", 1, open_high=True) | magnitudes(-5, -1)
            symbols |= {"eta": magnitudes(-3, 2), "xi": xis}
        return st.fixed_dictionaries(symbols)

    return About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), rest)


def _scaled(drawn: tuple[Fraction, Vector]) -> Vector:
    return tuple(drawn[0] * x for x in drawn[1])


def coin_tosses(delta: Fraction, **symbols: Fraction) -> Instance:
    """The uniform 2 × 2 MDP with v = (1, −1), where a sample of W has the greatest variance."""
    M = dense("9/10", [[["1/2", "1/2"]] * 2] * 2, [[1, 0], [1, 0]])
    return {"M": M, "v": (Fraction(1), Fraction(-1)), "delta": delta, "seed": 0, **symbols}


def rare_jump(delta: Fraction, xi: Fraction) -> Instance:
    """All of λ sits on the rarest pair, which changes state. There B̂ is 1/q̂, as large as can be."""
    M = dense("1/2", [[[0, 1]], [[1, 0]]], [[1], [0]], q=[["1/300"], ["299/300"]])
    v = (Fraction(0),) * 2
    return {"M": M, "eta": Fraction(30), "v": v, "delta": delta, "xi": xi, "seed": 0}


def _value_streams(M: MDP, delta: Real, seed: int) -> Streams:
    least, confidence = beta(M), log(R("5.2") / delta)
    first = first_time(lambda t: lnln(2 * t) + confidence <= t * least / 6)
    return Streams(M, first, 2 * size(M) * delta, seed)


def _rate(M: MDP, delta: Real, t: int) -> Real:
    return (lnln(2 * t) + log(R("10.4") / delta)) / (t * beta(M))


_VALUES: dict[str, Any] = {
    "given": sampled_mdps(2, weighted=False),
    "hypotheses": {**ASSUMPTION_2, **CONFIDENCE},
    "method": METHOD,
    "edges": [coin_tosses(Fraction(1, 800))],
    "cost": 3,
}
SAMPLED = r"""Fix $v$. Draw samples $(s, a, s')$ independently from $q \times P$, where
    $q \ge \beta$."""
_TIMES = r"""Let $\delta \in (0, 1)$ and $x_t = (\ln\ln(2t) + \ln\frac{10.4}{\delta})/(t\beta)$.
    With probability at least $1 - 2|S||A|\delta$, for all $(s,a)$ and all $t$ with
    $\ln\ln(2t) + \ln\frac{5.2}{\delta} \le \frac{t\beta}{6}$,"""


@claim(
    "reps.lemma15",
    title="The sample mean of the next value concentrates",
    statement=rf"""{SAMPLED} Let $\hat W_{{s,a}}(t)$ be the mean of $v_{{s'}}$ over those of the
    first $t$ that start at $(s,a)$, and $W_{{s,a}}$ its expectation. {_TIMES}
    $$|W_{{s,a}} - \hat W_{{s,a}}(t)| \le 8\|v\|_\infty (\sqrt{{x_t}} + x_t).$$""",
    uses=("reps.lemma13",),
    lapses=(
        Lapse(
            r"""The proof takes $N_t \ge tq/4$ from Lemma 14 at times with $\ln\ln(2t)$ in the
            condition, but our copy of that lemma has $\ln(2t)$, and its proof needs that.""",
            r"""Ville's inequality for one exponential martingale gives $N_t \ge tq/4$ at all those
            times, with probability at least $1 - \delta$.""",
        ),
    ),
    foil=Foil("0.8 for 8", C=R("0.8")),
    **_VALUES,
)
def lemma15(M: MDP, v: Vector, delta: Real, seed: int, C: Number = 8) -> Conclusions:
    streams = _value_streams(M, delta, seed)

    def bound(t: int) -> Real:
        return C * norm(v, math.inf) * (sqrt(_rate(M, delta, t)) + _rate(M, delta, t))

    errors = Errors(abs(streams.value_errors(v)), streams.at_each_time(bound))
    yield "failure probability", failure(errors) <= 2 * size(M) * delta
    yield errors.measured("W")


@claim(
    "reps.corollary3",
    title="The estimated advantage concentrates",
    statement=rf"""{SAMPLED} Let $\hat A_{{s,a}}(t) = r_{{s,a}} - v_s + \gamma\hat W_{{s,a}}(t)$.
    {_TIMES} $$|A^v_{{s,a}} - \hat A_{{s,a}}(t)| \le 8\gamma\|v\|_\infty (\sqrt{{x_t}} + x_t)
    \le 16\gamma\|v\|_\infty\sqrt{{x_t}}.$$""",
    uses=("reps.lemma15",),
    foil=Foil("0.8 for 8", C=R("0.8")),
    **_VALUES,
)
def corollary3(M: MDP, v: Vector, delta: Real, seed: int, C: Number = 8) -> Conclusions:
    streams, scale = _value_streams(M, delta, seed), M.gamma * norm(v, math.inf)
    sizes = float(M.gamma) * abs(streams.value_errors(v))
    x = {t: _rate(M, delta, t) for t in streams.times}
    first = Errors(sizes, streams.at_each_time(lambda t: C * scale * (sqrt(x[t]) + x[t])))
    second = Errors(sizes, streams.at_each_time(lambda t: 16 * scale * sqrt(x[t])))
    yield "failure probability", failure(first, second) <= 2 * size(M) * delta
    yield first.measured("the first bound")
    yield second.measured("the second bound")


ACCURACY: Hypotheses = {
    **ASSUMPTION_2,
    **POSITIVE_ETA,
    **CONFIDENCE,
    "0 < ξ < 1": lambda xi: [xi > 0, xi < 1],
}


def samples_needed(M: MDP, eta: Real, v: Vector, xi: Real, odds: Real, C: int = 480) -> int:
    """The least t with t / ln ln 2t ≥ 120 (ln odds + 1) max(Cη²γ²‖v‖∞², 1) / (βξ²)."""
    spread = maximum(C * (eta * M.gamma * norm(v, math.inf)) ** 2, 1)
    needed = 120 * (log(odds) + 1) / (beta(M) * xi**2) * spread
    return first_time(lambda t: t / lnln(2 * t) >= needed)


@claim(
    "reps.corollary5",
    title="Enough samples give the weights to a relative error ξ",
    statement=SAMPLED
    + r""" Let $\delta, \xi \in (0, 1)$. With probability at least $1 - 4|S||A|\delta$, for all
    $(s,a)$ and all $t$ with $$\frac{t}{\ln\ln(2t)} \ge
    \frac{120(\ln\frac{10.4}{\delta} + 1)}{\beta\xi^2}\max(480\eta^2\gamma^2\|v\|_\infty^2, 1),$$
    the plug-in estimate of $B^v = \lambda^v/q$ satisfies
    $$\begin{gathered}|\hat B_{s,a}(t) - B_{s,a}| \le \xi B_{s,a} \le \frac{\xi}{\beta}, \\
    \hat B_{s,a}(t) \le B_{s,a}\Bigl(1 + \frac\xi\beta\Bigr)
    \le \frac1\beta\Bigl(1 + \frac\xi\beta\Bigr).\end{gathered}$$""",
    uses=("reps.corollary3", "reps.corollary4.a", "reps.lemma14.ii"),
    given=sampled_mdps(4, weighted=True),
    hypotheses=ACCURACY,
    method=METHOD,
    edges=[rare_jump(Fraction(1, 800), xi=Fraction(1, 2))],
    foil=Foil("ξ/30 for ξ in the first bound", share=R(1, 30)),
    cost=3,
)
def corollary5(
    M: MDP, eta: Real, v: Vector, delta: Real, xi: Real, seed: int, share: Number = 1
) -> Conclusions:
    allowed = 4 * size(M) * delta
    streams = Streams(M, samples_needed(M, eta, v, xi, R("10.4") / delta), allowed, seed)
    _, ratio = streams.weights(eta, v)
    relative = Errors(abs(ratio - 1), float(share * xi))
    above = Errors(ratio - 1, float(xi / beta(M)))
    yield "failure probability", failure(relative, above) <= allowed
    yield relative.measured("B̂")
    yield "B ≤ 1/β", [B <= 1 / beta(M) for B in flat(weights(M, eta, v))]
