"""The proofs of Lemmas 16 and 17 and of Corollary 5."""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, chain, exp, sqrt
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import reals, step
from verify.papers.reps.weights import PERTURBED, SETTING, normalised_exp, rare_first
from verify.solvers.reps import Vector

_HALF = {"epsilon": reals(gt=0, lt=R(1, 2))}
XI = {"xi": reals(gt=0, lt=1)}


@step(
    "reps.lemma16.step1",
    step_of="reps.lemma16",
    title="The exponential lies between a tangent and a chord",
    over={"epsilon": reals(gt=0, lt=1)},
)
def tangent_and_chord(epsilon: Real) -> Conclusions:
    yield exp(epsilon) <= 1 + 2 * epsilon
    yield 1 - epsilon <= exp(-epsilon)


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
    lead=r"""At this sample size Corollary 3 gives $\eta\epsilon = 16\xi/\sqrt{120 \cdot 480}$, and
    Corollary 4 multiplies that by 111.""",
    over=XI,
    erratum=Erratum(
        {"xi": Fraction(1, 2)},
        r"""The corollary is said to follow from Corollaries 3 and 4 and Lemma 14, but together they
        give $7.4\xi$, or about half that with the first bound of Corollary 3.""",
        r"""Corollary 5 survives, even with 280 for 480: bound $\hat B/B$ directly, keeping the
        errors in $A$ and in $q$ apart.""",
    ),
)
def combined(xi: Real) -> Conclusions:
    yield 111 * 16 * xi / 240 <= xi


def _combined(xi: Real) -> Conclusions:
    a, b = 16 * xi / sqrt(120 * 280), R("3.69") * xi / sqrt(120)
    yield exp(2 * a) / (1 - b) <= 1 + xi
    yield exp(-2 * a) / (1 + b) >= 1 - xi


combined_repaired = combined.repaired(
    lead=r"""Even with 280 for 480, $\eta|\hat A - A| \le 16\xi/\sqrt{120 \cdot 280}$ and
    $|\hat q - q| \le 3.69\,\xi q/\sqrt{120}$. These are the extremes of $\hat B/B$.""",
    conclusions=_combined,
)
