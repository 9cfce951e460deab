"""Smooth functions on a box, and one projected step on them, for Lemma 9."""

import math
from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from verify import Number, dot, magnitudes, minimum, minus, norm, plus, rationals, vectors
from verify.arithmetic import Vector, squared_norm
from verify.claims import Instance
from verify.solvers.reps.sgd import project


@dataclass(frozen=True)
class Ridge:
    """f(x) = ⟨c, x⟩ + w h(⟨u, x⟩ − z), where Huber's h is y²/2 up to |y| = k and linear beyond.

    It is convex if w ≥ 0, and its least constant of smoothness is |w| ‖u‖².
    """

    c: Vector
    w: Number
    u: Vector
    z: Number
    k: Number

    def __call__(self, x: Vector) -> Number:
        y = abs(dot(self.u, x) - self.z)
        inner = minimum(y, self.k)
        return dot(self.c, x) + self.w * inner * (y - inner / 2)

    def gradient(self, x: Vector) -> Vector:
        [slope] = project([dot(self.u, x) - self.z], self.k)
        return [c + self.w * slope * u for c, u in zip(self.c, self.u)]


@dataclass(frozen=True)
class Update:
    """The step from x on the box of radius D, along ``grad`` + ε + b, as seen from ``x_star``."""

    x: Vector
    x_star: Vector
    grad: Vector
    epsilon: Vector
    b: Vector
    tau: Number
    D: Number

    @property
    def direction(self) -> Vector:
        return plus(self.grad, self.epsilon, self.b)

    @property
    def x_next(self) -> Vector:
        return project([x - self.tau * g for x, g in zip(self.x, self.direction)], self.D)

    @property
    def progress(self) -> Number:
        """The term that telescopes."""
        before, after = minus(self.x, self.x_star), minus(self.x_next, self.x_star)
        return (squared_norm(before) - squared_norm(after)) / (2 * self.tau)

    def bound(self, C: Number = 2) -> Number:
        """The right side of Lemma 9."""
        offset = minus(self.x, self.x_star)
        squares = (
            C * squared_norm(self.grad) + 5 * squared_norm(self.b) + 5 * squared_norm(self.epsilon)
        )
        drift = norm(self.b, 1) * norm(offset, math.inf) - dot(self.epsilon, offset)
        return self.progress + self.tau * squares + drift


@st.composite
def steps(draw: st.DrawFn) -> Instance:
    d, D = draw(st.integers(1, 3)), draw(magnitudes(-1, 1))
    unit = vectors(rationals(-1, 1), d)
    small = st.just((Fraction(0),) * d) | unit
    u = (Fraction(1), *draw(unit)[1:])
    f = Ridge(
        draw(small), draw(magnitudes(-2, 2)), u, draw(rationals(-2, 2)), draw(magnitudes(-1, 2))
    )
    L = f.w * squared_norm(u)
    x, x_star = (tuple(D * entry for entry in draw(unit)) for _ in range(2))
    tau = 2 / L * draw(rationals(0, 1, open_low=True))
    step = Update(x, x_star, f.gradient(x), draw(small), draw(small), tau, D)
    return {"f": f, "L": L, "step": step}


def on_parabola(w: int, tau: Number, x: Number, x_star: Number, e: Number = 0) -> Instance:
    """A step on f(x) = w x²/2, over [−1, 1], whose noise and bias are both e."""
    zero, one = Fraction(0), Fraction(1)
    f = Ridge((zero,), w * one, (one,), zero, Fraction(2))
    step = Update([x * one], [x_star * one], f.gradient([x]), [e * one], [e * one], tau * one, one)
    return {"f": f, "L": abs(f.w), "step": step}


OVERSHOOT = on_parabola(w=1, tau=2, x=1, x_star=0)
"""The longest step allowed jumps from 1 to −1, and gains nothing."""

SUMMIT = on_parabola(w=-1, tau=1, x=0, x_star=1)
"""f(x) = −x²/2 is not convex, and x_t = 0 does not move: the two sides are 1/2 and 0."""
