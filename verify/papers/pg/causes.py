"""The flaws that several errata or lapses share, each with what it costs and how it is repaired."""

from fractions import Fraction

from verify.claims import Lapse

NO_SIZE = Lapse(
    "For s = 3 the proof takes t₁(τ₁) ≤ t₂(τ₂) from Lemma 4, without its bound on |S|.",
    "The proof of (31a) never uses that bound: (102) holds under (28) alone.",
)

UNSTATED_SIZE = Lapse(
    "The proof invokes (31b), which needs |S| ≥ 320γ³/(c_m(1−γ)²). The statement does not assume"
    " this, and (28) does not imply it when γ > 0.996.",
    "Assume it. The theorems do, through (42).",
)

SHORT_CHAIN = {"gamma": Fraction(97, 100), "s": 6}
LONG_CHAIN = {"gamma": Fraction(999, 1000), "s": 189}


def survives(lemma: int) -> str:
    return (
        f"The step holds under (28′), where c_h ≤ 1/20, and there Lemma {lemma} is proved. On the"
        " rest of (28) we know of no counterexample to the lemma itself."
    )
