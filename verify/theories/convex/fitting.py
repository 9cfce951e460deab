"""Draws of points, sets, and functions that have given constants."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.arithmetic import scales
from verify.arithmetic.strategies import Picker, distribution

from .instances import SOFT_CURVATURE, AffineMaximum, Box, PiecewiseQuadratic, Slab, SoftMaximum

_SHARE, _SIGNED = scales.between(0, 1), scales.between(-1, 1)
_SIZE = scales.between(Fraction(1, 100), 10)

Constants = list[tuple[Any, Fraction]]
"""Each follows the exponent p of the norm in which it is meant."""


@dataclass(frozen=True)
class Fitter:
    """Draws what stands for the variable ``name``, in ``n`` dimensions."""

    picker: Picker
    n: int
    name: str

    def choice(self, options: Any, *what: Any) -> Any:
        return options[self._pick(scales.Steps(0, len(options) - 1), *what, len(options))]

    def point(self) -> tuple[Fraction, ...]:
        size = self._pick(_SIZE, "length")
        return tuple(size * x for x in self._entries(_SIGNED, "entries"))

    def distribution(self, positive: bool) -> tuple[Fraction, ...]:
        return distribution(self.picker, self.n, positive, f"{self.name} weights")

    def region(self, is_convex: bool) -> Box | Slab:
        if is_convex and self.choice((True, False), "is a box"):
            return Box(self._entries(_SIZE, "radii"))
        normal = Fraction(1), *self._entries(_SIGNED, "normal")[1:]
        return Slab(normal, self._pick(_SIZE, "radius"), is_convex)

    def function(
        self, lows: Constants, highs: Constants, slopes: Constants, rational: bool, has_least: bool
    ) -> Any:
        """One whose curvature and gradient reach these bounds, or stay within them. It may have to
        be rational at rational points, or to have a minimiser."""
        steepest = min((abs(G) for _, G in slopes), default=None)
        shapes = ["quadratic", "Huber", "two curvatures"]
        if all(m <= 0 for _, m in lows):
            shapes += ["affine"] * 2 * (not highs)
            may_bend = self.n > 1 and all(L > 0 for _, L in highs)
            shapes += ["soft"] * (may_bend and not slopes and not rational)
        shape, size = self.choice(shapes, "shape"), self._pick(_SIZE, "size")
        if shape == "affine":
            return self._affine(size if steepest is None else steepest)
        if shape == "soft":
            alpha = min((L / SOFT_CURVATURE[p] for p, L in highs), default=size)
            return SoftMaximum(self.point(), alpha, self.distribution(positive=True))
        low = max((-self._to_each(p, -m) for p, m in lows), default=None)
        high = min((self._to_each(p, L) for p, L in highs), default=max(low or 0, 0) + size)
        low = -abs(high) - size if low is None else low
        inner, outer = (
            tuple(high - (high - low) * share for share in self._entries(_SHARE, side))
            for side in ("inner", "outer")
        )
        outer = inner if shape == "quadratic" else (low,) * self.n if shape == "Huber" else outer
        if has_least and low < 0:
            outer = tuple(b if b > 0 else high for b in outer)
        kink = self._entries(_SIZE, "kink")
        if steepest:
            outer, share = (Fraction(0),) * self.n, steepest / self.n
            kink = tuple(min(k, share / abs(a)) if a else k for a, k in zip(inner, kink))
        return PiecewiseQuadratic(self.point(), inner, outer, kink)

    def _to_each(self, p: Any, L: Fraction) -> Fraction:
        """The curvature that each coordinate may have, in a function that is L-smooth in ℓp."""
        return L / self.n if p == "inf" and L > 0 else L * self.n if p == 1 and L < 0 else L

    def _affine(self, steepest: Fraction) -> AffineMaximum:
        pieces = range(self.choice((1, 2, 3), "pieces"))
        rows = [self._entries(_SIGNED, "slopes", k) for k in pieces]
        unit = steepest / (max(sum(map(abs, row)) for row in rows) or 1)
        return AffineMaximum(self.point(), tuple(tuple(unit * x for x in row) for row in rows))

    def _pick(self, axis: scales.Axis, *what: Any) -> Any:
        return self.picker.pick(axis, self.name, *what)

    def _entries(self, axis: scales.Axis, *what: Any) -> tuple[Fraction, ...]:
        return tuple(self._pick(axis, *what, i) for i in range(self.n))
