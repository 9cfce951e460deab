"""Lemma 17: how errors in C and b pass to B = exp(C) / Σ b exp(C)."""

from verify.papers.reps.theory.language import *

from .instances.perturbations import NEAR_HALF, perturbations, rare_first
from .lemma16_exponential import lemma16

i, j, n, b, epsilon = *map(integer, "ijn"), vector("b"), real("epsilon")
C, C_hat, b_hat = vector("C"), vector("C_hat", r"\hat C"), vector("b_hat", r"\hat b")


def each(claim: Any) -> Any:
    return forall(i, between(0, i, n - 1), claim)


def mass(C: Any, b: Any, n: Any = n) -> Any:
    return total(j, 0, n - 1, exp(C(j)) * b(j))


@define("B_{#1}", i, opaque=True)
def B(i: Formula) -> Formula:
    """A normalised exponential."""
    return exp(C(i)) / mass(C, b)


@define(r"\hat B_{#1}", i, opaque=True)
def B_hat(i: Formula) -> Formula:
    """Its estimate."""
    return exp(C_hat(i)) / mass(C_hat, b_hat)


CLOSE = assume(
    {
        "0 < ε < 1/2": [epsilon > 0, epsilon < R(1, 2)],
        "b > 0": each(b(i) > 0),
        "‖Ĉ − C‖∞ ≤ ε": each(abs(C_hat(i) - C(i)) <= epsilon),
        "|b̂ − b| ≤ εb": each(abs(b_hat(i) - b(i)) <= epsilon * b(i)),
    }
)
perturbed = Setting("perturbed weights", lambda b: {n: len(b)}, given=perturbations()).narrowed(
    CLOSE, reading="We read ℝ₊ as b > 0.", edges=[rare_first(Fraction(1, 10**6), 0, NEAR_HALF)]
)


@perturbed.theorem(
    "reps.lemma17.a",
    title="Normalised exponentials keep a small relative error",
    foil=Foil("8.8 for 38", factor=R("8.8")),
)
def lemma17_a(factor: Real | int = 38) -> Stating:
    yield each(abs(B_hat(i) - B(i)) <= factor * epsilon * B(i))
    p = yield proof
    p.defined(p.use(masses))
    first, second, sign = p.use(exponents_repaired), p.use(base_measure), p.use(weights)
    with p.show(""):
        near, middle = abs(B_tilde(i) - B(i)), p.have(B_tilde(i) > 0, second, sign)
        measure = p.have(near <= R(8, 3) * epsilon * B(i), second, sign, second_width)
        p.calc(
            abs(B_hat(i) - B(i)),
            prev <= abs(B_hat(i) - B_tilde(i)) + near,
            (prev <= 15 * epsilon * B_tilde(i) + near, first, middle, first_width),
            (prev <= 38 * epsilon * B(i), measure, sign, total_width),
        )


@perturbed.theorem(
    "reps.lemma17.b",
    title="Normalised exponentials keep a small absolute error",
    erratum=Erratum(
        rare_first(Fraction(1, 100), 5, Fraction(1, 10)),
        r"""The last link, $38\epsilon B_i \le 38\epsilon$, takes $B_i \le 1$. But it is $B_i b_i$
        that sums to 1, so $B_i$ can be nearly $1/b_i$.""",
        r"Corollary 4 repeats the error. Corollary 5 has the missing factor $1/\beta$.",
        cause=causes.WEIGHTS_ABOVE_ONE,
    ),
)
def lemma17_b() -> Stating:
    yield each(abs(B_hat(i) - B(i)) <= 38 * epsilon)


@lemma17_b.repairing(
    edges=[rare_first(Fraction(1, 100), 6, NEAR_HALF)], foil=Foil("2 for 38", factor=2)
)
def lemma17_b_repaired(factor: Real | int = 38) -> Stating:
    largest = greatest(j, 0, n - 1, 1 / b(j))
    yield each(abs(B_hat(i) - B(i)) <= factor * epsilon * largest)
    p = yield proof
    p.defined(p.use(masses))
    capped = p.have(each(B(i) <= largest), p.use(weights), p.meaning(largest)(j=i))
    p.qed(p.use(lemma17_a), capped)


_HALF = {"epsilon": reals(gt=0, lt=R(1, 2))}
steps = perturbed.narrowed(step_of="reps.lemma17", cost=2)


@define(r"\tilde B_{#1}", i, opaque=True)
def B_tilde(i: Formula) -> Formula:
    """The estimate with exact exponents."""
    return exp(C(i)) / mass(C, b_hat)


@define(r"\tilde B_{#1}", i)
def _as_printed(i: Formula) -> Formula:
    return exp(C(i)) * b_hat(i) / mass(C, b_hat)


def _spread(middle: Any, error: Any) -> Proposition:
    low, high = (1 - error) / (1 + 2 * error), (1 + 2 * error) / (1 - error)
    return each(between(low * middle(i), B_hat(i), high * middle(i)))


@steps.theorem(
    "reps.lemma17.step1",
    title="The error in the exponents alone",
    erratum=Erratum(
        rare_first(Fraction(1, 2), 0, Fraction(1, 10)),
        r"The numerator of $\tilde B$ has a factor $\hat b_i$ that $B$ and $\hat B$ do not have.",
        "None.",
        severity="slip",
    ),
)
def exponents() -> Stating:
    yield _spread(_as_printed, epsilon)


@exponents.repairing(foil=Foil("0.7 ε for ε in the bounds", share=R("0.7")))
def exponents_repaired(share: Real | int = 1) -> Stating:
    yield _spread(B_tilde, share * epsilon)
    p = yield proof
    p.defined(signs := p.use(masses))
    near = signs, lemma16(y=C(i), xi=C_hat(i) - C(i)), p["‖Ĉ − C‖∞ ≤ ε"]
    found = p.use(distorted(b=b_hat, epsilon=0, low=1 - epsilon, high=1 + 2 * epsilon), near)
    p.qed(found, B_tilde(i))


@steps.step("reps.lemma17.step2", title="The first width", over=_HALF)
def first_width(epsilon: Real) -> Conclusions:
    yield (1 + 2 * epsilon) / (1 - epsilon) - (1 - epsilon) / (1 + 2 * epsilon) <= 15 * epsilon


@steps.step(
    "reps.lemma17.step3",
    title="The relative error, as a pair of bounds",
    over=_HALF | {"b": reals(gt=0), "b_hat": reals(gt=0, tex=r"\hat b")},
    erratum=Erratum(
        {"epsilon": Fraction(1, 10), "b": Fraction(1), "b_hat": Fraction(9, 10)},
        r"The error is relative to $b$, so $b$ and $\hat b$ should change places.",
        "None: the next line follows from the right pair of bounds.",
        severity="slip",
    ),
)
def swapped(epsilon: Real, b: Real, b_hat: Real) -> Stating:
    yield assume({"|b̂ − b| ≤ εb": abs(b_hat - b) <= epsilon * b})
    yield chain(b_hat * (1 - epsilon), b, b_hat * (1 + epsilon))


@swapped.repairing()
def swapped_repaired(epsilon: Real, b: Real, b_hat: Real) -> Stating:
    yield assume({"|b̂ − b| ≤ εb": abs(b_hat - b) <= epsilon * b})
    yield chain(b * (1 - epsilon), b_hat, b * (1 + epsilon))


@steps.theorem(
    "reps.lemma17.step4",
    title="The error in the base measure alone",
    foil=Foil("0.99 ε for ε in the bounds", share=R("0.99")),
)
def base_measure(share: Real | int = 1) -> Stating:
    yield each(between(B(i) / (1 + share * epsilon), B_tilde(i), B(i) / (1 - share * epsilon)))
    p = yield proof
    p.defined(signs := p.use(masses))
    pairs = swapped_repaired(b=b(i), b_hat=b_hat(i)), signs, CLOSE
    p.qed(p.use(distorted(C_hat=C, low=1, high=1), pairs), B_tilde(i))


@steps.step("reps.lemma17.step5", title="The second width", over=_HALF)
def second_width(epsilon: Real) -> Conclusions:
    yield 1 / (1 - epsilon) - 1 / (1 + epsilon) <= R(8, 3) * epsilon


@steps.step("reps.lemma17.step6", title="The widths add up to 38ε", over=_HALF)
def total_width(epsilon: Real) -> Conclusions:
    yield 15 * epsilon * (1 + R(8, 3) * epsilon) + R(8, 3) * epsilon <= 38 * epsilon


@lemma
def weights() -> Stating:
    """It is B_i b_i that sums to 1, so B_i is at most 1/b_i."""
    yield assume(each(b(i) > 0))
    yield each([mass(C, b) > 0, B(i) > 0, B(i) <= 1 / b(i)])
    p = yield proof
    with p.show("") as bounded:
        p.qed(p.use(at_least_a_term(f=lambda j: exp(C(j)) * b(j), k=i, low=0, high=n - 1)), B(i))
    p.defined(bounded)


@perturbed.lemma
def masses() -> Stating:
    """The denominators are positive."""
    yield each([b_hat(i) > 0, mass(C, b) > 0, mass(C, b_hat) > 0, mass(C_hat, b_hat) > 0])
    p = yield proof
    positive = p.have(each(b_hat(i) > 0), p["b > 0"], p["|b̂ − b| ≤ εb"])
    pairs = (C, b), (C, b_hat), (C_hat, b_hat)
    p.qed(positive, [p.use(weights(C=x, b=y), positive) for x, y in pairs])


@lemma
def distorted() -> Stating:
    """What factors on the exponentials, and a relative error in b, do to the weights."""
    low, high, old, new = real("low"), real("high"), exp(C(i)), exp(C_hat(i))
    less, more, after = low * (1 - epsilon), high * (1 + epsilon), mass(C_hat, b_hat)
    yield assume(low > 0, epsilon >= 0, epsilon < 1, each(b(i) > 0))
    yield assume("(C)", each(between(low * old, new, high * old)))
    yield assume("(b)", each(between(b(i) * (1 - epsilon), b_hat(i), b(i) * (1 + epsilon))))
    yield each([after > 0, B(i) > 0, between(low / more * B(i), B_hat(i), high / less * B(i))])
    p = yield proof
    terms = between(less * (old * b(i)), new * b_hat(i), more * (old * b(i)))
    near, before = p.have(each(terms), p.hypotheses), mass(C, b)
    sums = [p.termwise(x, near(i=j)) for x in (after >= less * before, after <= more * before)]
    positive = each([before > 0, less > 0, more > 0, after > 0])
    p.defined(signs := p.have(positive, p.use(weights), sums, p["(C)"]))
    with p.show(""):
        below = p.have(low * old / (more * before) <= new / after, sums[1], signs, p["(C)"])
        above = p.have(new / after <= high * old / (less * before), sums[0], signs, p["(C)"])
        p.qed(below, above, signs, B(i), B_hat(i))
