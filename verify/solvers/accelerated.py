"""Accelerated gradient descent on a box: Algorithm 4 of Pacchiano, Lee, Bartlett and Nachum.

For a convex h that is L-smooth in a norm ‖·‖, start from y₀ = z₀ = x₀. With τ_t = 2/(t + 2) and
η_t = (t + 1)/(2L), couple a gradient step with a mirror step:

    x_{t+1} = (1 − τ_t) y_t + τ_t z_t,                        g = ∇h(x_{t+1}),
    y_{t+1} = argmin ⟨g, y − x_{t+1}⟩ + (L/2) ‖y − x_{t+1}‖²,
    z_{t+1} = argmin η_t ⟨g, z − z_t⟩ + D_w(z_t, z).

Both minima are over the box. The distance generating function is the paper's w(x) = ‖x‖₂², so that
D_w(z, u) = ‖u − z‖₂². Then h(y_T) − h(u) ≤ 4L ‖u − x₀‖₂² / (T(T + 1)) for every u in the box.

The paper prints x_t for x_{t+1} in both steps, which loses that guarantee.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from verify.arithmetic import Number, maximum, minimum

Vector: TypeAlias = Sequence[Number]


@dataclass(frozen=True)
class Geometry:
    """Smoothness L in the ℓp norm, p = 2 or ``math.inf``, on ‖x‖∞ ≤ ``radius`` or on all of ℝⁿ."""

    L: Number
    p: float
    radius: Number | None = None

    def project(self, x: Vector) -> Vector:
        """The point of the box nearest to x."""
        if self.radius is None:
            return tuple(x)
        return tuple(maximum(-self.radius, minimum(self.radius, x_i)) for x_i in x)

    def gradient_step(self, x: Vector, g: Vector) -> Vector:
        """The y of the box that minimises ⟨g, y − x⟩ + (L/2) ‖y − x‖²."""
        if self.p == 2:
            return self.project([x_i - g_i / self.L for x_i, g_i in zip(x, g)])
        signs = [1 if g_i > 0 else -1 if g_i < 0 else 0 for g_i in g]
        length = self._length(x, g, signs)
        return self.project([x_i - sign * length for x_i, sign in zip(x, signs)])

    def _length(self, x: Vector, g: Vector, signs: Sequence[int]) -> Number:
        """‖y − x‖∞: the largest ℓ with Lℓ ≤ Σ|g_i|, summed over coordinates with room to move ℓ."""
        if self.radius is None:
            return sum(map(abs, g)) / self.L
        rooms = [self.radius + sign * x_i for x_i, sign in zip(x, signs)]
        pull: Number = 0
        lengths = []
        for i in sorted(range(len(x)), key=rooms.__getitem__, reverse=True):
            pull += abs(g[i])
            lengths.append(minimum(rooms[i], pull / self.L))
        return maximum(lengths)


@dataclass(frozen=True)
class Iterate:
    """The three points after t steps. The guarantee is about y."""

    t: int
    x: Vector
    y: Vector
    z: Vector


def accelerated_descent(
    gradient: Callable[[Vector], Vector], x0: Vector, geometry: Geometry, *, printed: bool = False
) -> Iterator[Iterate]:
    """The iterates from t = 0, without end. With ``printed``, both steps use x_t, not x_{t+1}."""
    x = y = z = tuple(x0)
    for t in count():
        yield Iterate(t, x, y, z)
        coupled = tuple(y_i + 2 * (z_i - y_i) / (t + 2) for y_i, z_i in zip(y, z))
        point = x if printed else coupled
        g = gradient(point)
        x, y = coupled, tuple(geometry.gradient_step(point, g))
        shifts = [(t + 1) * g_i / (4 * geometry.L) for g_i in g]
        z = tuple(geometry.project([z_i - shift for z_i, shift in zip(z, shifts)]))
