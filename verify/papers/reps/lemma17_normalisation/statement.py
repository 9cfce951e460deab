"""The statement of Lemma 17."""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, exp, minimum, minus, norm
from verify.arithmetic.strategies import distributions, magnitudes, rationals, vectors
from verify.claims import Conclusions, Erratum, Foil, Instance, Measured, claim
from verify.papers.reps import causes
from verify.solvers.reps import KL, Vector


def normalised_exp(C: Vector, b: Vector) -> Vector:
    """exp(C) / Σ b exp(C)."""
    level = KL(R(1)).level(C, b)
    return [exp(x - level) for x in C]


def error_shares(n: int) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Errors as shares of what is allowed. The worst ones are extreme."""
    return vectors(st.sampled_from([Fraction(-1), Fraction(1)]), n) | vectors(rationals(-1, 1), n)


EPSILONS = rationals(0, "1/2", open_low=True, open_high=True)
NEAR_HALF = Fraction(499, 1000)


@st.composite
def perturbations(draw: st.DrawFn) -> Instance:
    n, epsilon = draw(st.integers(1, 4)), draw(EPSILONS)
    C = draw(vectors(rationals(-20, 20), n))
    b = draw(distributions(n, positive=True) | vectors(magnitudes(-6, 3), n))
    return _perturbed(C, b, epsilon, draw(error_shares(n)), draw(error_shares(n)))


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
    "edges": [rare_first(Fraction(1, 10**6), 0, NEAR_HALF)],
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
        cause=causes.WEIGHTS_ABOVE_ONE,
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
    edges=[rare_first(Fraction(1, 100), 6, NEAR_HALF)],
    foil=Foil("2 for 38", factor=2),
)
