"""The statement of Corollary 5."""

import math
from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain, exp, log, maximum, norm, sqrt
from verify.claims import Conclusions, Foil, Hypotheses, Lapse, claim
from verify.claims.proving import reals, step
from verify.claims.proving.events import on_event
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTION_2, POSITIVE_ETA, beta
from verify.papers.reps.batches import VILLE
from verify.papers.reps.concentration import CONFIDENCE, first_time, lnln
from verify.papers.reps.corollary5_sampled_weights.on_event import near_weights
from verify.papers.reps.instances.samples import SAMPLED, rare_jump, sampled_mdps, size
from verify.papers.reps.simulation import METHOD, Errors, Streams, failure
from verify.solvers.reps import Vector, flat
from verify.solvers.reps.estimators import weights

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
    proof=on_event(near_weights, VILLE, "the events of Lemmas 14 and 15"),
    lapses=(
        Lapse(
            r"""The corollary is said to follow from Corollaries 3 and 4 and Lemma 14. Combined in
            the direct way they give $111 \cdot 16\,\xi/240 = 7.4\,\xi$, or about half that with the
            first bound of Corollary 3.""",
            r"Bound $\hat B/B$ directly, keeping the errors in $A$ and in $q$ apart.",
            cause=causes.CONSTANT_OF_COROLLARY5,
        ),
    ),
    edges=[rare_jump(Fraction(1, 800), xi=Fraction(1, 2))],
    foil=Foil("ξ/26 for ξ in the first bound", share=R(1, 26)),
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


XI = {"xi": reals(gt=0, lt=1)}


@step(
    "reps.corollary5.step1",
    step_of="reps.corollary5",
    title="The sample size is enough for Corollary 3",
    lead=r"Write $u = \ln\ln(2t)$, $A = \ln(10.4/\delta)$ and $y = t\beta$.",
    over={"u": reals(ge=1), "A": reals(ge=2), "y": reals(ge=lambda u, A: 120 * u * (A + 1))},
)
def enough_samples(u: Real, A: Real, y: Real) -> Conclusions:
    yield chain(u + A, u * (A + 1), y / 6)


@step(
    "reps.corollary5.step2",
    step_of="reps.corollary5",
    title="The errors in A and q come to at most ξ",
    lead=r"""Even with 280 for 480, $\eta|\hat A - A| \le 16\xi/\sqrt{120 \cdot 280}$ and
    $|\hat q - q| \le 3.69\,\xi q/\sqrt{120}$. These are the extremes of $\hat B/B$.""",
    reading="This step is ours; the paper gives no calculation.",
    over=XI,
)
def combined(xi: Real) -> Conclusions:
    a, b = 16 * xi / sqrt(120 * 280), R("3.69") * xi / sqrt(120)
    yield exp(2 * a) / (1 - b) <= 1 + xi
    yield exp(-2 * a) / (1 + b) >= 1 - xi
