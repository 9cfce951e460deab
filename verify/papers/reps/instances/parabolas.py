"""Parabolas of one variable, on which Lemmas 9, 11 and 12 are tight."""

from fractions import Fraction
from typing import Any

from verify.modelling import Instance
from verify.theories.convex.instances import Box, Lp, PiecewiseQuadratic

_ZERO, _ONE = (Fraction(0),), (Fraction(1),)


def on_parabola(w: int, tau: Any, x: int, x_star: int, e: Any = 0) -> Instance:
    """A step on f(x) = w x²/2, over [−1, 1], whose noise and bias are both e."""
    f = PiecewiseQuadratic(_ZERO, (Fraction(w),), (Fraction(w),), _ONE)
    after = max(-1, min(1, x - tau * (w * x + 2 * e)))
    points = {"x": x, "x_next": after, "x_star": x_star, "grad": w * x, "bias": e, "noise": e}
    rest = {"n": 1, "f": f, "C": Box(_ONE), "L": Fraction(abs(w)), "tau": Fraction(tau)}
    return {name: (Fraction(at),) for name, at in points.items()} | rest


OVERSHOOT = on_parabola(w=1, tau=2, x=1, x_star=0)
"""The longest step allowed jumps from 1 to −1, and gains nothing."""
ON_A_LINE = {k: OVERSHOOT[k] for k in ("n", "f", "L", "x", "x_star")} | {"N": Lp(1, 2)}
"""x²/2 at the point 1."""
