"""Corollary 4: how errors in A and q pass to B = exp(ηA) / Σ q exp(ηA)."""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, maximum, minus, norm
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Erratum, Foil, Hypotheses, Instance, claim
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTION_2, POSITIVE_ETA, beta
from verify.papers.reps.lemma17_normalisation.statement import (
    EPSILONS,
    NEAR_HALF,
    error_shares,
    normalised_exp,
)
from verify.solvers.reps import Vector, advantage, flat


def _estimates(M: MDP) -> st.SearchStrategy[Instance]:
    @st.composite
    def draws(draw: st.DrawFn) -> Instance:
        eta, n = draw(magnitudes(-4, 4)), len(M.pairs)
        size = draw(magnitudes(-1, 3))
        v = tuple(size * x for x in draw(vectors(rationals(-1, 1), M.S)))
        epsilon = draw(EPSILONS) / max(eta, Fraction(1))
        return estimated(M, eta, v, epsilon, draw(error_shares(n)), draw(error_shares(n)))

    return draws()


def estimated(M: MDP, eta: Number, v: Vector, epsilon: Number, dA: Vector, dq: Vector) -> Instance:
    """Estimates whose errors are the shares dA and dq of what Corollary 4 allows."""
    A_hat = tuple(x + epsilon * d for x, d in zip(flat(advantage(M, v)), dA))
    q_hat = tuple(x * (1 + epsilon * d) for x, d in zip(flat(M.q), dq))
    return {
        "M": M,
        "eta": Fraction(eta),
        "v": v,
        "epsilon": epsilon,
        "A_hat": A_hat,
        "q_hat": q_hat,
    }


def absorbing(q: Fraction, reward: int) -> MDP:
    """Two absorbing states, of which the first has probability q and the given reward.

    With one action to a state, q has the form exp(ηA^v′) that Section H assumes of it.
    """
    return dense("1/2", [[[1, 0]], [[0, 1]]], [[reward], [0]], q=[[q], [1 - q]])


def _both_weights(M: MDP, eta: Real, v: Vector, A_hat: Vector, q_hat: Vector) -> Any:
    B = normalised_exp([eta * x for x in flat(advantage(M, v))], flat(M.q))
    return zip(B, normalised_exp([eta * x for x in A_hat], q_hat))


_ESTIMATED: Hypotheses = {
    **ASSUMPTION_2,
    **POSITIVE_ETA,
    "0 < ε < 1/2": lambda epsilon: [epsilon > 0, 2 * epsilon < 1],
    "‖Â − A‖∞ ≤ ε": lambda M, v, A_hat, epsilon: (
        norm(minus(A_hat, flat(advantage(M, v))), math.inf) <= epsilon
    ),
    "|q̂ − q| ≤ εq": lambda M, q_hat, epsilon: [
        abs(y - x) <= epsilon * x for x, y in zip(flat(M.q), q_hat)
    ],
}
_SMALL = {**_ESTIMATED, "ηε < 1/2": lambda eta, epsilon: 2 * eta * epsilon < 1}
_ESTIMATES = r"""Let $0 < \epsilon < 1/2$, $\|\hat A^v - A^v\|_\infty \le \epsilon$ and
    $|\hat q_{s,a} - q_{s,a}| \le \epsilon q_{s,a}$. Let $B^v = e^{\eta A^v} / \sum q e^{\eta A^v}$,
    and let $\hat B^v$ be the same in $\hat A^v$ and $\hat q$."""
_ZERO = (Fraction(0),) * 2
_SWAP = dense("999/1000", [[[0, 1]], [[1, 0]]], [[0], [0]])


@claim(
    "reps.corollary4.a",
    title="The relative error of the estimated weights",
    statement=_ESTIMATES + r" Then $$|\hat B^v_{s,a} - B^v_{s,a}| \le 111\eta\epsilon B^v_{s,a}.$$",
    uses=("reps.lemma17.a",),
    given=About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), _estimates),
    hypotheses=_ESTIMATED,
    cost=2,
    erratum=Erratum(
        estimated(
            _SWAP, Fraction(1, 1000), (Fraction(0), Fraction(500)), Fraction(1, 10), (0, 0), (-1, 1)
        ),
        r"""The error in $\hat q$ is not multiplied by $\eta$, so for small $\eta$ the bound cannot
        cover it; in the witness $\hat A$ is exact and $\hat q$ is a distribution. The bound also
        fails for large $\eta\epsilon$, where the error grows as $e^{2\eta\epsilon}$: Lemma 17
        applies to $C = \eta A$ only if $\eta\epsilon < 1/2$.""",
        "Corollary 5 survives, since its proof can keep the two errors apart.",
        cause=causes.ETA_IN_THE_WEIGHTS,
    ),
)
def corollary4_a(
    M: MDP, eta: Real, v: Vector, epsilon: Real, A_hat: Vector, q_hat: Vector
) -> Conclusions:
    for B, B_hat in _both_weights(M, eta, v, A_hat, q_hat):
        yield abs(B_hat - B) <= 111 * eta * epsilon * B


def _relative_weights(
    M: MDP, eta: Real, v: Vector, epsilon: Real, A_hat: Vector, q_hat: Vector, factor: Number = 38
) -> Conclusions:
    for B, B_hat in _both_weights(M, eta, v, A_hat, q_hat):
        yield abs(B_hat - B) <= factor * maximum(eta, 1) * epsilon * B


corollary4_a_repaired = corollary4_a.repaired(
    statement=_ESTIMATES
    + r""" If $\eta\epsilon < 1/2$, then
    $$|\hat B^v_{s,a} - B^v_{s,a}| \le 38\max(\eta, 1)\,\epsilon B^v_{s,a}.$$""",
    hypotheses=_SMALL,
    conclusions=_relative_weights,
    edges=[
        corollary4_a.erratum.witness,  # type: ignore[union-attr]
        estimated(absorbing(Fraction(1, 10**6), 0), 1, _ZERO, NEAR_HALF, (1, -1), (-1, -1)),
    ],
    foil=Foil("8.8 for 38", factor=R("8.8")),
)


@claim(
    "reps.corollary4.b",
    title="The absolute error of the estimated weights",
    statement=_ESTIMATES + r" Then $$|\hat B^v_{s,a} - B^v_{s,a}| \le 111\eta\epsilon.$$",
    uses=("reps.corollary4.a",),
    given=corollary4_a.given,
    hypotheses=_ESTIMATED,
    cost=2,
    erratum=Erratum(
        estimated(absorbing(Fraction(1, 1000), 1), 7, _ZERO, Fraction(1, 100), (1, -1), (0, 0)),
        r"""As in Lemma 17, the last link takes $B^v \le 1$, but $B^v = \lambda^v/q$ can be nearly
        $1/\beta$. The witness has $\eta > 1$ and $\eta\epsilon < 1/2$.""",
        r"None: Corollary 5 has the factor $1/\beta$.",
        cause=causes.WEIGHTS_ABOVE_ONE,
    ),
)
def corollary4_b(
    M: MDP, eta: Real, v: Vector, epsilon: Real, A_hat: Vector, q_hat: Vector
) -> Conclusions:
    for B, B_hat in _both_weights(M, eta, v, A_hat, q_hat):
        yield abs(B_hat - B) <= 111 * eta * epsilon


def _absolute_weights(
    M: MDP, eta: Real, v: Vector, epsilon: Real, A_hat: Vector, q_hat: Vector, factor: Number = 38
) -> Conclusions:
    for B, B_hat in _both_weights(M, eta, v, A_hat, q_hat):
        yield abs(B_hat - B) <= factor * maximum(eta, 1) * epsilon / beta(M)


corollary4_b_repaired = corollary4_b.repaired(
    statement=_ESTIMATES
    + r""" If $\eta\epsilon < 1/2$ and $q \ge \beta$, then
    $$|\hat B^v_{s,a} - B^v_{s,a}| \le \frac{38\max(\eta, 1)\,\epsilon}{\beta}.$$""",
    hypotheses=_SMALL,
    conclusions=_absolute_weights,
    edges=[
        corollary4_b.erratum.witness,  # type: ignore[union-attr]
        estimated(absorbing(Fraction(1, 2), 1), 1, _ZERO, NEAR_HALF, (1, -1), (-1, -1)),
    ],
    foil=Foil("2 for 38", factor=2),
)
