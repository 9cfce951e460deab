"""The steps in the proof of Lemma 17."""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import reals, step
from verify.papers.reps.lemma17_normalisation.statement import (
    PERTURBED,
    SETTING,
    normalised_exp,
    rare_first,
)
from verify.solvers.reps import Vector

_HALF = {"epsilon": reals(gt=0, lt=R(1, 2))}


_BETWEEN = r""" Then $$\frac{1 - \epsilon}{1 + 2\epsilon}\tilde B_i \le \hat B_i
    \le \frac{1 + 2\epsilon}{1 - \epsilon}\tilde B_i.$$"""
_TILDE = r" Let $\tilde B_i = e^{C_i} / \sum_j e^{C_j}\hat b_j$."


def _between(B_tilde: Vector, B_hat: Vector, epsilon: Real) -> Conclusions:
    spread = (1 + 2 * epsilon) / (1 - epsilon)
    for tilde, hat in zip(B_tilde, B_hat):
        yield chain(tilde / spread, hat, spread * tilde)


@claim(
    "reps.lemma17.step1",
    step_of="reps.lemma17",
    title="The error in the exponents alone",
    statement=SETTING + r" Let $\tilde B_i = e^{C_i}\hat b_i / \sum_j e^{C_j}\hat b_j$." + _BETWEEN,
    uses=("reps.lemma16",),
    erratum=Erratum(
        rare_first(Fraction(1, 2), 0, Fraction(1, 10)),
        r"The numerator of $\tilde B$ has a factor $\hat b_i$ that $B$ and $\hat B$ do not have.",
        "None.",
        kind="slip",
        severity="slip",
    ),
    cost=2,
    **PERTURBED,
)
def exponents(epsilon: Real, C: Vector, C_hat: Vector, b_hat: Vector) -> Conclusions:
    B_tilde = [x * b for x, b in zip(normalised_exp(C, b_hat), b_hat)]
    yield from _between(B_tilde, normalised_exp(C_hat, b_hat), epsilon)


def _exponents(
    epsilon: Real, C: Vector, C_hat: Vector, b_hat: Vector, share: Number = 1
) -> Conclusions:
    yield from _between(normalised_exp(C, b_hat), normalised_exp(C_hat, b_hat), share * epsilon)


exponents_repaired = exponents.repaired(
    statement=SETTING + _TILDE + _BETWEEN,
    conclusions=_exponents,
    foil=Foil("0.7 ε for ε in the bounds", share=R("0.7")),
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
        kind="slip",
        severity="slip",
    ),
)
def swapped(epsilon: Real, b: Real, b_hat: Real) -> Conclusions:
    yield chain(b_hat * (1 - epsilon), b, b_hat * (1 + epsilon))


def _unswapped(epsilon: Real, b: Real, b_hat: Real) -> Conclusions:
    yield chain(b * (1 - epsilon), b_hat, b * (1 + epsilon))


swapped_repaired = swapped.repaired(conclusions=_unswapped)


@claim(
    "reps.lemma17.step4",
    step_of="reps.lemma17",
    title="The error in the base measure alone",
    statement=SETTING
    + _TILDE
    + r" Then $$\frac{B_i}{1 + \epsilon} \le \tilde B_i \le \frac{B_i}{1 - \epsilon}.$$",
    foil=Foil("0.99 ε for ε in the bounds", share=R("0.99")),
    cost=2,
    **PERTURBED,
)
def base_measure(
    epsilon: Real, C: Vector, b: Vector, b_hat: Vector, share: Number = 1
) -> Conclusions:
    for B, B_tilde in zip(normalised_exp(C, b), normalised_exp(C, b_hat)):
        yield chain(B / (1 + share * epsilon), B_tilde, B / (1 - share * epsilon))


@step("reps.lemma17.step5", step_of="reps.lemma17", title="The second width", over=_HALF)
def second_width(epsilon: Real) -> Conclusions:
    yield 1 / (1 - epsilon) - 1 / (1 + epsilon) <= R(8, 3) * epsilon


@step("reps.lemma17.step6", step_of="reps.lemma17", title="The widths add up to 38ε", over=_HALF)
def total_width(epsilon: Real) -> Conclusions:
    yield 15 * epsilon * (1 + R(8, 3) * epsilon) + R(8, 3) * epsilon <= 38 * epsilon
