"""Exponents and base measures with errors in them, for Lemma 17 and Corollary 4."""

from verify.papers.reps.theory.language import *


def error_shares(n: int) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Errors as shares of what is allowed. The worst ones are extreme."""
    return vectors(st.sampled_from([Fraction(-1), Fraction(1)]), n) | vectors(rationals(-1, 1), n)


EPSILONS = rationals(0, "1/2", open_low=True, open_high=True)
NEAR_HALF = Fraction(499, 1000)


def _perturbed(C: Numbers, b: Numbers, epsilon: Fraction, dC: Numbers, db: Numbers) -> Instance:
    C_hat = tuple(x + epsilon * d for x, d in zip(C, dC))
    b_hat = tuple(x * (1 + epsilon * d) for x, d in zip(b, db))
    return {"epsilon": epsilon, "C": C, "C_hat": C_hat, "b": b, "b_hat": b_hat}


@st.composite
def perturbations(draw: st.DrawFn) -> Instance:
    n, epsilon = draw(st.integers(1, 4)), draw(EPSILONS)
    C = draw(vectors(rationals(-20, 20), n))
    b = draw(distributions(n, positive=True) | vectors(magnitudes(-6, 3), n))
    return _perturbed(C, b, epsilon, draw(error_shares(n)), draw(error_shares(n)))


def rare_first(b: Fraction, C: int, epsilon: Fraction) -> Instance:
    """Two entries, with the errors that raise the weight of the first one most."""
    return _perturbed((Fraction(C), Fraction(0)), (b, 1 - b), epsilon, (1, -1), (-1, -1))


def normalised_exp(C: Numbers, b: Numbers) -> Numbers:
    """exp(C) / Σ b exp(C)."""
    level = reps.KL(R(1)).level(C, b)
    return [exp(x - level) for x in C]
