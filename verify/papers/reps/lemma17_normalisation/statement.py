"""The statement of Lemma 17."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, exp
from verify.claims import Erratum, Foil
from verify.claims.theorems import theorem
from verify.logic import (
    Stating,
    assume,
    between,
    define,
    forall,
    greatest,
    integer,
    lemma,
    real,
    total,
    vector,
)
from verify.papers.reps import causes
from verify.papers.reps.convexity import n
from verify.papers.reps.instances.perturbations import NEAR_HALF, perturbations, rare_first
from verify.solvers.reps import KL, Vector

i, j, epsilon = integer("i"), integer("j"), real("epsilon")
C, C_hat, b, b_hat = (
    vector("C"),
    vector("C_hat", r"\hat C"),
    vector("b"),
    vector("b_hat", r"\hat b"),
)


def normalised_exp(C: Vector, b: Vector) -> Vector:
    """exp(C) / Σ b exp(C)."""
    level = KL(R(1)).level(C, b)
    return [exp(x - level) for x in C]


def each(claim: Any) -> Any:
    return forall(i, between(0, i, n - 1), claim)


def mass(C: Any, b: Any) -> Any:
    return total(j, 0, n - 1, exp(C(j)) * b(j))


@define("B_{#1}", i, opaque=True)
def B(i: Any) -> Any:
    return exp(C(i)) / mass(C, b)


@define(r"\hat B_{#1}", i, opaque=True)
def B_hat(i: Any) -> Any:
    return exp(C_hat(i)) / mass(C_hat, b_hat)


CLOSE = assume(
    {
        "0 < ε < 1/2": [epsilon > 0, epsilon < R(1, 2)],
        "b > 0": each(b(i) > 0),
        "‖Ĉ − C‖∞ ≤ ε": each(abs(C_hat(i) - C(i)) <= epsilon),
        "|b̂ − b| ≤ εb": each(abs(b_hat(i) - b(i)) <= epsilon * b(i)),
    }
)
PERTURBED: dict[str, Any] = {
    "given": perturbations(),
    "bind": lambda b: {n: len(b)},
    "reading": "We read ℝ₊ as b > 0.",
    "edges": [rare_first(Fraction(1, 10**6), 0, NEAR_HALF)],
}


@theorem(
    "reps.lemma17.a",
    title="Normalised exponentials keep a small relative error",
    foil=Foil("8.8 for 38", factor=R("8.8")),
    **PERTURBED,
)
def lemma17_a(factor: Real | int = 38) -> Stating:
    yield CLOSE
    yield each(abs(B_hat(i) - B(i)) <= factor * epsilon * B(i))


@theorem(
    "reps.lemma17.b",
    title="Normalised exponentials keep a small absolute error",
    erratum=Erratum(
        rare_first(Fraction(1, 100), 5, Fraction(1, 10)),
        r"""The last link, $38\epsilon B_i \le 38\epsilon$, takes $B_i \le 1$. But it is $B_i b_i$
        that sums to 1, so $B_i$ can be nearly $1/b_i$.""",
        r"Corollary 4 repeats the error. Corollary 5 has the missing factor $1/\beta$.",
        cause=causes.WEIGHTS_ABOVE_ONE,
    ),
    **PERTURBED,
)
def lemma17_b() -> Stating:
    yield CLOSE
    yield each(abs(B_hat(i) - B(i)) <= 38 * epsilon)


@lemma
def masses() -> Stating:
    yield CLOSE
    yield each([b_hat(i) > 0, mass(C, b) > 0, mass(C, b_hat) > 0, mass(C_hat, b_hat) > 0])


@lemma
def weights() -> Stating:
    """It is B_i b_i that sums to 1."""
    yield assume(each(b(i) > 0))
    yield each([B(i) > 0, B(i) <= 1 / b(i)])


largest_weight = greatest(j, 0, n - 1, 1 / b(j))


def _absolute_error(factor: Real | int = 38) -> Stating:
    yield CLOSE
    yield each(abs(B_hat(i) - B(i)) <= factor * epsilon * largest_weight)


lemma17_b_repaired = lemma17_b.repaired(
    _absolute_error,
    edges=[rare_first(Fraction(1, 100), 6, NEAR_HALF)],
    foil=Foil("2 for 38", factor=2),
)
