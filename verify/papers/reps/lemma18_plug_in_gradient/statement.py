"""The statement of Lemma 18."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.arithmetic import Number, R, Real, dot, maximum, minus, norm, squared_norm
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.claims.proving.events import on_event
from verify.mdp import MDP, Table
from verify.papers.reps import causes
from verify.papers.reps.assumptions import beta
from verify.papers.reps.batches import VILLE
from verify.papers.reps.corollary5_sampled_weights.statement import ACCURACY, samples_needed
from verify.papers.reps.instances.samples import SAMPLED, coin_tosses, rare_jump, sampled_mdps, size
from verify.papers.reps.lemma18_plug_in_gradient.on_event import plug_in_gradient
from verify.papers.reps.simulation import METHOD, Errors, Streams, failure
from verify.solvers.reps import KL, Vector, gradient
from verify.solvers.reps.estimators import empirical, mean_gradient, sampled_gradient, weights
from verify.solvers.reps.sampling import transitions


@dataclass(frozen=True)
class Estimator:
    """The law of the plug-in gradient over its one sample, given the weights B̂."""

    M: MDP
    B_hat: Table

    def noises(self) -> list[Vector]:
        """∇̂J_D − E ∇̂J_D, for each sample that can occur."""
        M, mean = self.M, mean_gradient(self.M, self.B_hat)
        return [minus(sampled_gradient(M, self.B_hat, x), mean) for x in transitions(M)]

    def expectation(self, values: Vector) -> Number:
        return dot([x.probability for x in transitions(self.M)], values)

    def variance(self) -> Number:
        return self.expectation([squared_norm(noise) for noise in self.noises()])


def _largest_norm(x: Vector) -> Number:
    return maximum(norm(x, u) for u in (1, 2, math.inf))


ESTIMATED: dict[str, Any] = {
    "given": sampled_mdps(0, weighted=True),
    "hypotheses": ACCURACY,
    "edges": [
        rare_jump(Fraction(1, 2), xi=Fraction(1, 10**5)),
        coin_tosses(Fraction(1, 100), eta=Fraction(1, 20), xi=Fraction(1, 2)),
    ],
    "cost": 3,
}
GRADIENT = r"""Let $\hat\nabla = (1 - \gamma)\mu + \hat B_{s,a}(\gamma e_{s'} - e_s)$ for one
    sample $(s, a, s')$ from $q \times P$, and let $\mathbb E$ average over that sample."""


@claim(
    "reps.lemma18",
    title="The noise, the bias and the variance of the plug-in gradient",
    statement=rf"""{SAMPLED} Estimate $\hat B$ from the first $t$. {GRADIENT}"""
    + r""" Let $\delta, \xi \in (0, 1)$ and $\kappa = 1 + \xi/\beta$. With probability at least
    $1 - \delta$, for all $t$ with $$\frac{t}{\ln\ln(2t)} \ge
    \frac{120(\ln\frac{41.6|S||A|}{\delta} + 1)}{\beta\xi^2}
    \max(480\eta^2\gamma^2\|v\|_\infty^2, 1)$$ and for $u \in \{1, 2, \infty\}$, (31)–(33) hold:
    $$\begin{aligned} \|\hat\nabla - \mathbb E\hat\nabla\|_u &\le 4\kappa/\beta, \\
    \|\mathbb E\hat\nabla - \nabla J_D(v)\|_u &\le 2(1 + \gamma)\xi\kappa, \\
    \mathbb E\|\hat\nabla - \mathbb E\hat\nabla\|_2^2 &\le (1 + \gamma^2)(1 + 4\xi)\kappa/\beta.
    \end{aligned}$$""",
    reading="The expectation in (32) is conditional on B̂, as in (31) and (33); (37) repeats it.",
    uses=("reps.corollary5", "reps.lemma14.ii"),
    equations=("31", "32", "33", "34", "37"),
    method=METHOD
    + """ Expectations are exact given the counts, and (31) is taken at its worst sample. For each
    bound, the counts that come nearest to it are checked again with enclosures.""",
    proof=on_event(plug_in_gradient, VILLE, "the events of Lemmas 14 and 15"),
    lapses=(
        Lapse(
            r"""To pass from one entry of the bias to its norm, the proof says that the difference
            of the two estimators has at most two nonzero entries. Its expectation has more.""",
            r"""Take norms before the expectation: the bias is at most
            $(1 + \gamma)\sum q|\hat B - B| \le (1 + \gamma)\xi$ in $\ell_1$.""",
            cause=causes.NORM_OF_THE_BIAS,
        ),
    ),
    foil=Foil("0.99 times the bound in (33)", share=R("0.99")),
    **ESTIMATED,
)
def lemma18(
    M: MDP, eta: Real, v: Vector, delta: Real, xi: Real, seed: int, share: Number = 1, C: int = 480
) -> Conclusions:
    gamma, kappa = M.gamma, 1 + xi / beta(M)
    noise_bound = 4 * kappa / beta(M)
    bias_bound = 2 * (1 + gamma) * xi * kappa
    variance_bound = share * (1 + gamma**2) * (1 + 4 * xi) * kappa / beta(M)

    first = samples_needed(M, eta, v, xi, R("41.6") * size(M) / delta, C)
    streams = Streams(M, first, delta, seed)
    B, ratio = streams.weights(eta, v)
    noises, variances = streams.noise(B * ratio)
    noise = Errors(noises, float(noise_bound))
    bias = Errors(streams.bias(B, ratio), float(bias_bound))
    variance = Errors(variances, float(variance_bound))
    eq34 = Errors(abs(ratio - 1), float(xi * kappa)), Errors(ratio - 1, float(kappa - 1))
    yield "failure probability", failure(noise, bias, variance, *eq34) <= delta

    def B_hat(errors: Errors) -> Table:
        return weights(empirical(M, streams.worst(errors)), eta, v)

    yield "(31)", [_largest_norm(x) <= noise_bound for x in Estimator(M, B_hat(noise)).noises()]
    error = minus(mean_gradient(M, B_hat(bias)), gradient(M, KL(eta), v))
    yield "(32)", _largest_norm(error) <= bias_bound
    yield "(33)", Estimator(M, B_hat(variance)).variance() <= variance_bound
