"""The relative entropy of two distributions over low ≤ i ≤ high."""

from verify.logic import *
from verify.logic.library.inequalities import g, inside
from verify.logic.library.sums import c, f, high, i, low

x, y, t = map(real, "xyt")


@lemma
def _pointwise() -> Stating:
    yield assume(x >= 0, y > 0)
    yield cases(x > 0, x * log(x / y), 0) >= x - y + c * abs(x - y) - c**2 * (x + 2 * y) / 6
    p = yield proof
    term, bend = cases(x > 0, x * log(x / y), 0), 3 * (x - y) ** 2 / (2 * x + 4 * y)
    with p.show(forall(t, t > 0, 2 * t * (t + 2) * log(t) >= (t - 1) * (5 * t + 1))) as pade:
        p.calculus(log(t) >= (t - 1) * (5 * t + 1) / (2 * t * (t + 2)), t > 0)
    with p.show(implies(x > 0, term >= x - y + bend)) as positive:
        p.have(2 * x * (x + 2 * y) * log(x / y) >= (x - y) * (5 * x + y), pade(t=x / y))
    curved = p.have(term >= x - y + bend, positive)
    p.qed(curved, p.have(bend >= c * abs(x - y) - c**2 * (x + 2 * y) / 6))


_entropy = total(i, low, high, cases(f(i) > 0, f(i) * log(f(i) / g(i)), 0))
_distance, _f, _g = (total(i, low, high, term) for term in (abs(f(i) - g(i)), f, g))


@lemma
def pinsker() -> Stating:
    """Relative entropy is at least half the squared ℓ1 distance."""
    yield assume(forall(i, inside, [f(i) >= 0, g(i) > 0]), _f == 1, _g == 1)
    yield _entropy >= _distance**2 / 2
    p = yield proof
    linear = total(i, low, high, f(i) - g(i) - c**2 * (f(i) + 2 * g(i)) / 6)
    with p.show(forall(c, _entropy >= c * _distance - c**2 / 2)) as each:
        summed = p.termwise(_entropy >= linear + c * _distance, _pointwise(x=f(i), y=g(i)))
        p.qed(summed, p.termwise(linear >= (1 - c**2 / 6) * _f - (1 + c**2 / 3) * _g))
    p.qed(each(c=_distance))
