"""Sums of Huber functions on the unit box, for Algorithm 4."""

from dataclasses import dataclass

from verify.papers.reps.theory.language import *
from verify.theories.convex.instances import listed


@dataclass(frozen=True)
class Huber:
    """h(x) = Σ H(⟨a, x − centre⟩) over the ``rows`` a; H(e) is e²/2 up to |e| = δ, then linear."""

    rows: Table
    centre: Numbers
    delta: Number

    def __call__(self, x: Numbers) -> Number:
        return sum(slope * (e - slope / 2) for e, slope in self._errors(x))

    def gradient(self, x: Numbers) -> Numbers:
        slopes = [slope for _, slope in self._errors(x)]
        return [dot(slopes, column) for column in zip(*self.rows)]

    def _errors(self, x: Numbers) -> list[tuple[Number, Number]]:
        errors = [dot(a, minus(listed(x, len(a)), self.centre)) for a in self.rows]
        return [(e, maximum(-self.delta, minimum(self.delta, e))) for e in errors]


@st.composite
def huber_problems(draw: st.DrawFn) -> Instance:
    """A function on the unit box, whose own minimum may lie outside it, and two points of it."""
    n, entry = draw(st.integers(1, 3)), st.integers(-10, 10).map(lambda k: Fraction(k, 10))
    rows = tuple(draw(st.lists(vectors(entry, n), min_size=1, max_size=3)))
    centre = tuple(draw(st.sampled_from([1, 2])) * x for x in draw(vectors(entry, n)))
    h = Huber(rows, centre, draw(magnitudes(-3, 1)))
    p, dual = (2, 2) if draw(st.booleans()) else ("inf", 1)
    smoothness = sum(squared_norm(a, dual) for a in rows) or Fraction(1)  # since H″ ≤ 1
    nearest = tuple(max(Fraction(-1), min(Fraction(1), x)) for x in centre)
    alpha, x_0 = smoothness * draw(st.just(1) | rationals(1, 3)), draw(vectors(entry, n))
    u, T = draw(st.just(nearest) | vectors(entry, n)), draw(st.integers(1, 40))
    return {"h": h, "p": p, "alpha": alpha, "x_0": x_0, "u": u, "T": T}


def hinge(delta: str, T: int) -> Instance:
    """Huber's function of one variable, from x₀ = 1 toward its minimum at 0."""
    one, zero = Fraction(1), Fraction(0)
    h = Huber(((one,),), (zero,), Fraction(delta))
    return {"h": h, "p": 2, "alpha": one, "x_0": (one,), "u": (zero,), "T": T}


HINGE = hinge("1/50", 23)
"""With the gradient at x_t, as our copy of the listing has it, the rate fails here."""
