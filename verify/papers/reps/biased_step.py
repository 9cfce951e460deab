"""Lemma 9: one projected step along a gradient that carries noise ε and a bias b."""

import math
from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import Number, R, dot, minimum, norm
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import Conclusions, Erratum, Foil, Hypotheses, Instance, claim
from verify.papers.reps.norms import minus, plus, squared
from verify.solvers.reps import Vector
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
        return (squared(before) - squared(after)) / (2 * self.tau)

    def bound(self, C: Number = 2) -> Number:
        """The right side of Lemma 9."""
        offset = minus(self.x, self.x_star)
        squares = C * squared(self.grad) + 5 * squared(self.b) + 5 * squared(self.epsilon)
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
    L = f.w * squared(u)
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


SMOOTH: Hypotheses = {
    "f is L-smooth": lambda f, L: [f.k > 0, abs(f.w) * squared(f.u) <= L],
    "0 < τ ≤ 2/L": lambda step, L: [step.tau > 0, step.tau * L <= 2],
    "the step uses ∇f": lambda f, step: [a == b for a, b in zip(step.grad, f.gradient(step.x))],
    "x⋆ lies in 𝒟": lambda step: norm(step.x_star, math.inf) <= step.D,
}
CONVEX: Hypotheses = {
    **SMOOTH,
    "f is convex": lambda f: f.w >= 0,
    "x_t lies in 𝒟": lambda step: norm(step.x, math.inf) <= step.D,
}

UPDATE = r"""$x_{t+1} = \Pi_{\mathcal D}(x_t - \tau(\nabla f(x_t) + \epsilon_t + b_t))$"""
_BOUND = r"""$$\begin{aligned} f(x_{t+1}) - f(x_\star) \le{}&
    \frac{\|x_t - x_\star\|^2 - \|x_{t+1} - x_\star\|^2}{2\tau} \\
    &+ 2\tau\|\nabla f(x_t)\|^2 + 5\tau\|b_t\|^2 + 5\tau\|\epsilon_t\|^2 \\
    &+ \|b_t\|_1 \|x_t - x_\star\|_\infty - \langle \epsilon_t, x_t - x_\star\rangle.
    \end{aligned}$$"""


@claim(
    "reps.lemma9",
    title="One step of projected descent with a noisy, biased gradient",
    statement=rf"""Let $f$ be $L$-smooth, let $0 < \tau \le 2/L$, and let {UPDATE}.
    Then {_BOUND}""",
    reading="""x⋆ is a minimiser of f over 𝒟; the proof needs only that it lies in 𝒟, and any such
    point is tried. Smoothness is in ℓ2, which smoothness in ℓ∞ implies. The domains are boxes.""",
    given=steps(),
    hypotheses=SMOOTH,
    erratum=Erratum(
        on_parabola(w=-1, tau=1, x=0, x_star=1),
        r"""The proof uses that $f$ is convex and that $x_t \in \mathcal D$, and the statement
        assumes neither. For $f(x) = -x^2/2$ on $[-1, 1]$, the point $x_t = 0$ does not move, so the
        right side is $0$ while the left side is $1/2$.""",
        "Nothing is lost: the dual is convex, and the iterates of Algorithm 3 lie in the box.",
    ),
)
def lemma9(f: Ridge, step: Update, C: Number = 2) -> Conclusions:
    yield f(step.x_next) - f(step.x_star) <= step.bound(C)


OVERSHOOT = on_parabola(w=1, tau=2, x=1, x_star=0)
"""The longest step allowed jumps from 1 to −1, and gains nothing."""

lemma9_repaired = lemma9.repaired(
    statement=rf"""Let $f$ be convex and $L$-smooth, let $x_t$ and $x_\star$ lie in the closed
    convex set $\mathcal D$, let $0 < \tau \le 2/L$, and let {UPDATE}. Then {_BOUND}""",
    hypotheses=CONVEX,
    edges=[OVERSHOOT],
    foil=Foil("0.24 τ‖∇f‖² for 2τ‖∇f‖²", C=R("0.24")),
)
