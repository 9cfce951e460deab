"""Lemma 16: a small error in an exponent is a small relative error."""

from verify.papers.reps.theory import *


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


@step(
    "reps.lemma16.step1",
    step_of="reps.lemma16",
    title="The exponential lies between a tangent and a chord",
    over={"epsilon": reals(gt=0, lt=1)},
)
def tangent_and_chord(epsilon: Real) -> Conclusions:
    yield exp(epsilon) <= 1 + 2 * epsilon
    yield 1 - epsilon <= exp(-epsilon)
