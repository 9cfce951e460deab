"""The steps in the proof of Lemma 17."""

from fractions import Fraction
from typing import Any

from verify.arithmetic import R, Real, chain, exp
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, between, define
from verify.papers.reps.instances.perturbations import rare_first
from verify.papers.reps.lemma17_normalisation.statement import (
    CLOSE,
    PERTURBED,
    B,
    B_hat,
    C,
    b_hat,
    each,
    epsilon,
    i,
    mass,
)

_HALF = {"epsilon": reals(gt=0, lt=R(1, 2))}


@define(r"\tilde B_{#1}", i, opaque=True)
def B_tilde(i: Any) -> Any:
    return exp(C(i)) / mass(C, b_hat)


@define(r"\tilde B_{#1}", i)
def _as_printed(i: Any) -> Any:
    return exp(C(i)) * b_hat(i) / mass(C, b_hat)


def _spread(middle: Any, error: Any) -> Stating:
    yield CLOSE
    low, high = (1 - error) / (1 + 2 * error), (1 + 2 * error) / (1 - error)
    yield each(between(low * middle(i), B_hat(i), high * middle(i)))


@theorem(
    "reps.lemma17.step1",
    step_of="reps.lemma17",
    title="The error in the exponents alone",
    erratum=Erratum(
        rare_first(Fraction(1, 2), 0, Fraction(1, 10)),
        r"The numerator of $\tilde B$ has a factor $\hat b_i$ that $B$ and $\hat B$ do not have.",
        "None.",
        severity="slip",
    ),
    cost=2,
    **PERTURBED,
)
def exponents() -> Stating:
    yield from _spread(_as_printed, epsilon)


def _exponents(share: Real | int = 1) -> Stating:
    yield from _spread(B_tilde, share * epsilon)


exponents_repaired = exponents.repaired(
    _exponents, foil=Foil("0.7 ε for ε in the bounds", share=R("0.7"))
)


@step("reps.lemma17.step2", step_of="reps.lemma17", title="The first width", over=_HALF)
def first_width(epsilon: Real) -> Conclusions:
    yield (1 + 2 * epsilon) / (1 - epsilon) - (1 - epsilon) / (1 + 2 * epsilon) <= 15 * epsilon


@step(
    "reps.lemma17.step3",
    step_of="reps.lemma17",
    title="The relative error, as a pair of bounds",
    over=_HALF | {"b": reals(gt=0), "b_hat": reals(gt=0, tex=r"\hat b")},
    hypotheses={"|b̂ − b| ≤ εb": lambda b, b_hat, epsilon: abs(b_hat - b) <= epsilon * b},
    erratum=Erratum(
        {"epsilon": Fraction(1, 10), "b": Fraction(1), "b_hat": Fraction(9, 10)},
        r"The error is relative to $b$, so $b$ and $\hat b$ should change places.",
        "None: the next line follows from the right pair of bounds.",
        severity="slip",
    ),
)
def swapped(epsilon: Real, b: Real, b_hat: Real) -> Conclusions:
    yield chain(b_hat * (1 - epsilon), b, b_hat * (1 + epsilon))


def _unswapped(epsilon: Real, b: Real, b_hat: Real) -> Conclusions:
    yield chain(b * (1 - epsilon), b_hat, b * (1 + epsilon))


swapped_repaired = swapped.repaired(conclusions=_unswapped)


@theorem(
    "reps.lemma17.step4",
    step_of="reps.lemma17",
    title="The error in the base measure alone",
    foil=Foil("0.99 ε for ε in the bounds", share=R("0.99")),
    cost=2,
    **PERTURBED,
)
def base_measure(share: Real | int = 1) -> Stating:
    yield CLOSE
    yield each(between(B(i) / (1 + share * epsilon), B_tilde(i), B(i) / (1 - share * epsilon)))


@step("reps.lemma17.step5", step_of="reps.lemma17", title="The second width", over=_HALF)
def second_width(epsilon: Real) -> Conclusions:
    yield 1 / (1 - epsilon) - 1 / (1 + epsilon) <= R(8, 3) * epsilon


@step("reps.lemma17.step6", step_of="reps.lemma17", title="The widths add up to 38ε", over=_HALF)
def total_width(epsilon: Real) -> Conclusions:
    yield 15 * epsilon * (1 + R(8, 3) * epsilon) + R(8, 3) * epsilon <= 38 * epsilon
