"""The proof of Lemma 17: change the exponents, and then the base measure."""

from verify.arithmetic import R, exp
from verify.logic import Derivation, Stating, assume, between, lemma, proof, real
from verify.logic.library.sums import at_least_a_term
from verify.papers.reps.convexity import n
from verify.papers.reps.lemma16_exponential import lemma16
from verify.papers.reps.lemma17_normalisation import steps
from verify.papers.reps.lemma17_normalisation.statement import (
    B,
    B_hat,
    C,
    C_hat,
    b,
    b_hat,
    each,
    epsilon,
    i,
    j,
    largest_weight,
    lemma17_a,
    lemma17_b_repaired,
    mass,
    masses,
    weights,
)
from verify.papers.reps.lemma17_normalisation.steps import B_tilde

top, bottom, new_top, new_bottom, less, more = map(
    real, ("top", "bottom", "new_top", "new_bottom", "less", "more")
)


@lemma
def quotient() -> Stating:
    yield assume(top > 0, bottom > 0, new_bottom > 0, less > 0, more > 0)
    yield assume(new_top <= more * top, new_bottom >= less * bottom)
    yield new_top / new_bottom <= more / less * (top / bottom)


@proof(quotient)
def _(p: Derivation) -> None:
    larger = p.have(new_top / new_bottom <= more * top / new_bottom)
    p.qed(larger, p.have(more * top / new_bottom <= more * top / (less * bottom)))


@lemma
def positive_mass() -> Stating:
    yield assume(between(0, i, n - 1), each(b(i) > 0))
    yield [mass(C, b) >= exp(C(i)) * b(i), mass(C, b) > 0]


@proof(positive_mass)
def _(p: Derivation) -> None:
    p.use(at_least_a_term(f=lambda j: exp(C(j)) * b(j), k=i, low=0, high=n - 1))


@proof(masses)
def _(p: Derivation) -> None:
    positive = p.have(each(b_hat(i) > 0), p["b > 0"], p["|b̂ − b| ≤ εb"])
    with p.show(""):
        pairs = (C, b), (C, b_hat), (C_hat, b_hat)
        p.qed(positive, [p.use(positive_mass(C=x, b=y), positive) for x, y in pairs])


@proof(weights)
def _(p: Derivation) -> None:
    with p.show("") as bounded:
        p.qed(p.use(positive_mass), B(i))
    p.defined(p.have(each(mass(C, b) > 0), positive_mass))
    p.qed(bounded)


@proof(steps.exponents_repaired)
def _(p: Derivation) -> None:
    positive = p.use(masses)
    p.defined(positive)
    low, high, before, after = 1 - epsilon, 1 + 2 * epsilon, mass(C, b_hat), mass(C_hat, b_hat)
    near = p.have(
        each(between(low * exp(C(i)), exp(C_hat(i)), high * exp(C(i)))),
        lemma16(y=C(i), xi=C_hat(i) - C(i)),
        p["‖Ĉ − C‖∞ ≤ ε"],
    )
    sums = [
        p.termwise(goal, near(i=j), positive(i=j))
        for goal in (after >= low * before, after <= high * before)
    ]
    with p.show(""):
        old, new = exp(C(i)), exp(C_hat(i))
        rule, known = quotient(less=low, more=high), [near, sums, positive]
        up = p.use(rule(top=old, bottom=before, new_top=new, new_bottom=after), known)
        down = p.use(
            quotient(
                top=new, bottom=after, new_top=old, new_bottom=before, less=1 / high, more=1 / low
            ),
            known,
        )
        upper = p.have(B_hat(i) <= high / low * B_tilde(i), up, B_hat(i), B_tilde(i))
        p.qed(upper, p.have(B_tilde(i) <= high / low * B_hat(i), down, B_hat(i), B_tilde(i)))


@proof(steps.base_measure)
def _(p: Derivation) -> None:
    positive = p.use(masses)
    p.defined(positive)
    before, after = mass(C, b), mass(C, b_hat)
    sums = [
        p.termwise(goal, p["|b̂ − b| ≤ εb"](i=j))
        for goal in (after >= (1 - epsilon) * before, after <= (1 + epsilon) * before)
    ]
    with p.show(""):
        p.qed(sums, positive, B(i), B_tilde(i))


@proof(lemma17_a)
def _(p: Derivation) -> None:
    p.defined(p.use(masses))
    first, second, sign = p.use(steps.exponents_repaired), p.use(steps.base_measure), p.use(weights)
    with p.show(""):
        measure = p.have(
            abs(B_tilde(i) - B(i)) <= R(8, 3) * epsilon * B(i), second, sign, steps.second_width
        )
        middle = p.have(B_tilde(i) > 0, second, sign)
        exponents = p.have(
            abs(B_hat(i) - B_tilde(i)) <= 15 * epsilon * B_tilde(i),
            first,
            middle,
            steps.first_width,
        )
        p.qed(measure, exponents, sign, steps.total_width)


@proof(lemma17_b_repaired)
def _(p: Derivation) -> None:
    p.defined(p.use(masses))
    relative, small = p.use(lemma17_a), p.use(weights)
    with p.show(""):
        capped = p.have(B(i) <= largest_weight, small, p.meaning(largest_weight)(j=i))
        p.qed(relative, capped)
