"""The statement of Lemma 9."""

import math

from verify.arithmetic import Number, R, norm, squared_norm
from verify.claims import Conclusions, Foil, Hypotheses, Lapse, claim
from verify.papers.reps import causes
from verify.papers.reps.instances.projected_steps import Ridge, Update, on_parabola, steps
from verify.papers.reps.withdrawn import unrepaired

CONVEX: Hypotheses = {
    "f is L-smooth": lambda f, L: [f.k > 0, abs(f.w) * squared_norm(f.u) <= L],
    "0 < τ ≤ 2/L": lambda step, L: [step.tau > 0, step.tau * L <= 2],
    "the step uses ∇f": lambda f, step: [a == b for a, b in zip(step.grad, f.gradient(step.x))],
    "x⋆ lies in 𝒟": lambda step: norm(step.x_star, math.inf) <= step.D,
    "f is convex": lambda f: f.w >= 0,
    "x_t lies in 𝒟": lambda step: norm(step.x, math.inf) <= step.D,
}

UPDATE = r"""$x_{t+1} = \Pi_{\mathcal D}(x_t - \tau(\nabla f(x_t) + \epsilon_t + b_t))$"""
_BOUND = r"""$$\begin{aligned} f(x_{t+1}) - f(x_\star) \le{}&
    \frac{\|x_t - x_\star\|^2 - \|x_{t+1} - x_\star\|^2}{2\tau} \\
    &+ 2\tau\|\nabla f(x_t)\|^2 + 5\tau\|b_t\|^2 + 5\tau\|\epsilon_t\|^2 \\
    &+ \|b_t\|_1 \|x_t - x_\star\|_\infty - \langle \epsilon_t, x_t - x_\star\rangle.
    \end{aligned}$$"""


OVERSHOOT = on_parabola(w=1, tau=2, x=1, x_star=0)
"""The longest step allowed jumps from 1 to −1, and gains nothing."""
SUMMIT = on_parabola(w=-1, tau=1, x=0, x_star=1)
"""f(x) = −x²/2 is not convex, and x_t = 0 does not move: the two sides are 1/2 and 0."""


@claim(
    "reps.lemma9",
    title="One step of projected descent with a noisy, biased gradient",
    statement=rf"""Let $f$ be convex and $L$-smooth, let $x_t$ and $x_\star$ lie in the closed
    convex set $\mathcal D$, let $0 < \tau \le 2/L$, and let {UPDATE}. Then {_BOUND}""",
    reading="""f is convex, as the proof says, and x_t is an iterate, and so lies in 𝒟. x⋆ is a
    minimiser of f over 𝒟; the proof needs only that it lies in 𝒟, and any such point is tried.
    Smoothness is in ℓ2, which smoothness in ℓ∞ implies. The domains are boxes.""",
    given=steps(),
    hypotheses=CONVEX,
    edges=[OVERSHOOT],
    foil=Foil("0.24 τ‖∇f‖² for 2τ‖∇f‖²", C=R("0.24")),
    lapses=(
        Lapse(
            r"""The statement lists neither the convexity that its proof invokes nor
            $x_t \in \mathcal D$. Both are needed; for the first, take $f(x) = -x^2/2$.""",
            "State them. The dual is convex, and the iterates of Algorithm 3 lie in the box.",
            cause=causes.UNSTATED_HYPOTHESES,
        ),
    ),
)
def lemma9(f: Ridge, step: Update, C: Number = 2) -> Conclusions:
    yield f(step.x_next) - f(step.x_star) <= step.bound(C)


lemma9_again = unrepaired(lemma9)
