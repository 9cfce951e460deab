"""Lemmas 16 and 17 and Corollary 4: how errors in A and q pass to B = exp(ηA) / Σ q exp(ηA)."""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, chain, exp, maximum, minimum, norm
from verify.arithmetic.strategies import distributions, magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Erratum, Foil, Hypotheses, Instance, Measured, claim
from verify.claims.proving import reals, step
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps.assumptions import ASSUMPTION_2, POSITIVE_ETA, beta
from verify.papers.reps.norms import minus
from verify.solvers.reps import KL, Vector, advantage, flat


@step(
    "reps.lemma16",
    title="A small error in an exponent is a small relative error",
    over={
        "y": reals(),
        "epsilon": reals(ge=0, lt=1),
        "xi": reals(ge=lambda epsilon: -epsilon, le=lambda epsilon: epsilon),
    },
)
def lemma16(y: Real, epsilon: Real, xi: Real) -> Conclusions:
    yield chain(exp(y) * (1 - epsilon), exp(y + xi), exp(y) * (1 + 2 * epsilon))


def normalised_exp(C: Vector, b: Vector) -> Vector:
    """exp(C) / Σ b exp(C)."""
    level = KL(R(1)).level(C, b)
    return [exp(x - level) for x in C]


def _errors(n: int) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Errors as shares of what is allowed. The worst ones are extreme."""
    return vectors(st.sampled_from([Fraction(-1), Fraction(1)]), n) | vectors(rationals(-1, 1), n)


_EPSILONS = rationals(0, "1/2", open_low=True, open_high=True)
_NEAR_HALF = Fraction(499, 1000)


@st.composite
def perturbations(draw: st.DrawFn) -> Instance:
    n, epsilon = draw(st.integers(1, 4)), draw(_EPSILONS)
    C = draw(vectors(rationals(-20, 20), n))
    b = draw(distributions(n, positive=True) | vectors(magnitudes(-6, 3), n))
    return _perturbed(C, b, epsilon, draw(_errors(n)), draw(_errors(n)))


def _perturbed(C: Vector, b: Vector, epsilon: Fraction, dC: Vector, db: Vector) -> Instance:
    C_hat = tuple(x + epsilon * d for x, d in zip(C, dC))
    b_hat = tuple(x * (1 + epsilon * d) for x, d in zip(b, db))
    return {"epsilon": epsilon, "C": C, "C_hat": C_hat, "b": b, "b_hat": b_hat}


def rare_first(b: Fraction, C: int, epsilon: Fraction) -> Instance:
    """Two entries, with the errors that raise the weight of the first one most."""
    return _perturbed((Fraction(C), Fraction(0)), (b, 1 - b), epsilon, (1, -1), (-1, -1))


PERTURBED: dict[str, Any] = {
    "given": perturbations(),
    "hypotheses": {
        "0 < ε < 1/2": lambda epsilon: [epsilon > 0, 2 * epsilon < 1],
        "b > 0": lambda b: [x > 0 for x in b],
        "‖Ĉ − C‖∞ ≤ ε": lambda C, C_hat, epsilon: norm(minus(C_hat, C), math.inf) <= epsilon,
        "|b̂ − b| ≤ εb": lambda b, b_hat, epsilon: [
            abs(y - x) <= epsilon * x for x, y in zip(b, b_hat)
        ],
    },
    "edges": [rare_first(Fraction(1, 10**6), 0, _NEAR_HALF)],
}
SETTING = r"""Let $0 < \epsilon < 1/2$, $b > 0$, $\|\hat C - C\|_\infty \le \epsilon$ and
    $|\hat b_i - b_i| \le \epsilon b_i$. Let $B_i = e^{C_i} / \sum_j e^{C_j} b_j$ and
    $\hat B_i = e^{\hat C_i} / \sum_j e^{\hat C_j} \hat b_j$."""


@claim(
    "reps.lemma17.a",
    title="Normalised exponentials keep a small relative error",
    statement=SETTING + r" Then $$|\hat B_i - B_i| \le 38\epsilon B_i.$$",
    uses=("reps.lemma16",),
    foil=Foil("8.8 for 38", factor=R("8.8")),
    **PERTURBED,
)
def lemma17_a(
    epsilon: Real, C: Vector, C_hat: Vector, b: Vector, b_hat: Vector, factor: Number = 38
) -> Conclusions:
    for B, B_hat in zip(normalised_exp(C, b), normalised_exp(C_hat, b_hat)):
        yield abs(B_hat - B) <= factor * epsilon * B
        yield Measured("the constant that is needed for 38", abs(B_hat - B) / (epsilon * B))


@claim(
    "reps.lemma17.b",
    title="Normalised exponentials keep a small absolute error",
    statement=SETTING + r" Then $$|\hat B_i - B_i| \le 38\epsilon.$$",
    uses=("reps.lemma17.a",),
    erratum=Erratum(
        rare_first(Fraction(1, 100), 5, Fraction(1, 10)),
        r"""The last link, $38\epsilon B_i \le 38\epsilon$, takes $B_i \le 1$. But it is $B_i b_i$
        that sums to 1, so $B_i$ can be nearly $1/b_i$.""",
        r"Corollary 4 repeats the error. Corollary 5 has the missing factor $1/\beta$.",
    ),
    **PERTURBED,
)
def lemma17_b(epsilon: Real, C: Vector, C_hat: Vector, b: Vector, b_hat: Vector) -> Conclusions:
    yield norm(minus(normalised_exp(C_hat, b_hat), normalised_exp(C, b)), math.inf) <= 38 * epsilon


def _absolute_error(
    epsilon: Real, C: Vector, C_hat: Vector, b: Vector, b_hat: Vector, factor: Number = 38
) -> Conclusions:
    error = norm(minus(normalised_exp(C_hat, b_hat), normalised_exp(C, b)), math.inf)
    yield error <= factor * epsilon / minimum(b)


lemma17_b_repaired = lemma17_b.repaired(
    statement=SETTING + r" Then $$|\hat B_i - B_i| \le \frac{38\epsilon}{\min_j b_j}.$$",
    conclusions=_absolute_error,
    edges=[rare_first(Fraction(1, 100), 6, _NEAR_HALF)],
    foil=Foil("2 for 38", factor=2),
)


def _estimates(M: MDP) -> st.SearchStrategy[Instance]:
    @st.composite
    def draws(draw: st.DrawFn) -> Instance:
        eta, n = draw(magnitudes(-4, 4)), len(M.pairs)
        size = draw(magnitudes(-1, 3))
        v = tuple(size * x for x in draw(vectors(rationals(-1, 1), M.S)))
        epsilon = draw(_EPSILONS) / max(eta, Fraction(1))
        return estimated(M, eta, v, epsilon, draw(_errors(n)), draw(_errors(n)))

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


def bandit(q: Fraction, reward: int) -> MDP:
    """One state and two actions, of which the first has probability q and the given reward."""
    return dense("1/2", [[[1], [1]]], [[reward, 0]], q=[[q, 1 - q]])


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
_ZERO = (Fraction(0),)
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
            _SWAP, Fraction(1, 1000), (*_ZERO, Fraction(500)), Fraction(1, 10), (0, 0), (-1, 1)
        ),
        r"""The error in $\hat q$ is not multiplied by $\eta$, so for small $\eta$ the bound cannot
        cover it; in the witness $\hat A$ is exact and $\hat q$ is a distribution. The bound also
        fails for large $\eta\epsilon$, where the error grows as $e^{2\eta\epsilon}$: Lemma 17
        applies to $C = \eta A$ only if $\eta\epsilon < 1/2$.""",
        "Corollary 5 survives, since its proof can keep the two errors apart.",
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
        estimated(bandit(Fraction(1, 10**6), 0), 1, _ZERO, _NEAR_HALF, (1, -1), (-1, -1)),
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
        estimated(bandit(Fraction(1, 1000), 1), 7, _ZERO, Fraction(1, 100), (1, -1), (0, 0)),
        r"""As in Lemma 17, the last link takes $B^v \le 1$, but $B^v = \lambda^v/q$ can be nearly
        $1/\beta$. The witness has $\eta > 1$ and $\eta\epsilon < 1/2$.""",
        r"None: Corollary 5 has the factor $1/\beta$.",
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
        estimated(bandit(Fraction(1, 2), 1), 1, _ZERO, _NEAR_HALF, (1, -1), (-1, -1)),
    ],
    foil=Foil("2 for 38", factor=2),
)
