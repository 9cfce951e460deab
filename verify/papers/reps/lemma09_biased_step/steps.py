"""The steps in the proof of Lemma 9."""

import math
from fractions import Fraction
from typing import Any

from verify.arithmetic import Number, R, Real, dot, minus, norm, plus, squared_norm
from verify.claims import Conclusions, Erratum, Foil, claim
from verify.claims.proving import reals, step
from verify.papers.reps import causes
from verify.papers.reps.instances.projected_steps import Ridge, Update, on_parabola, steps
from verify.papers.reps.lemma09_biased_step.statement import CONVEX, OVERSHOOT, UPDATE

_LINE: dict[str, Any] = {
    "step_of": "reps.lemma9",
    "given": steps(),
    "hypotheses": CONVEX,
    "edges": [OVERSHOOT, on_parabola(w=1, tau=Fraction(1, 100), x=1, x_star=1, e=Fraction(1, 2))],
    "cost": 2,
}
_SETTING = rf"""Let $f$ be convex and $L$-smooth, let $x_t, x_\star \in \mathcal D$, and let
    {UPDATE}. Write $e = b_t + \epsilon_t$, $g = \nabla f(x_t) + e$ and
    $\Delta = x_t - x_{{t+1}}$."""


def _remainder(L: Real, step: Update) -> Real:
    """(L/2 − 1/τ)‖Δ‖² + ⟨e, Δ⟩, which (24), (25) and (27) share."""
    delta = minus(step.x, step.x_next)
    return (L / 2 - 1 / step.tau) * squared_norm(delta) + dot(plus(step.b, step.epsilon), delta)


@claim(
    "reps.eq24",
    title="A projected step descends, up to its errors",
    main="(24)",
    statement=_SETTING
    + r""" Then $\|\Delta\|^2 \le \tau\langle g, \Delta\rangle$, and
    $$f(x_{t+1}) \le f(x_t) + \Bigl(\frac L2 - \frac1\tau\Bigr)\|\Delta\|^2
    + \langle e, \Delta\rangle.$$""",
    foil=Foil("0.99 L for L", share=R("0.99")),
    **_LINE,
)
def eq24(f: Ridge, L: Real, step: Update, share: Number = 1) -> Conclusions:
    delta = minus(step.x, step.x_next)
    yield "projection", squared_norm(delta) <= step.tau * dot(step.direction, delta)
    yield "(24)", f(step.x_next) <= f(step.x) + _remainder(share * L, step)


@claim(
    "reps.eq25",
    title="Convexity brings in the point of comparison",
    statement=_SETTING
    + r""" Then $$\begin{aligned} f(x_{t+1}) \le{}& f(x_\star)
    + \langle \nabla f(x_t), x_t - x_\star\rangle \\
    &+ \Bigl(\frac L2 - \frac1\tau\Bigr)\|\Delta\|^2 + \langle e, \Delta\rangle.\end{aligned}$$""",
    uses=("reps.eq24",),
    foil=Foil("0.99 L for L", share=R("0.99")),
    **_LINE,
)
def eq25(f: Ridge, L: Real, step: Update, share: Number = 1) -> Conclusions:
    tangent = f(step.x_star) + dot(step.grad, minus(step.x, step.x_star))
    yield "(25)", f(step.x_next) <= tangent + _remainder(share * L, step)


@claim(
    "reps.eq26",
    title="The distance to the point of comparison telescopes",
    main="(26), (27)",
    statement=_SETTING
    + r""" Let $$\Phi = \frac{\|x_t - x_\star\|^2 - \|x_{t+1} - x_\star\|^2}{2\tau}
    + \frac\tau2\|g\|^2 - \langle e, x_t - x_\star\rangle.$$ Then
    $\langle \nabla f(x_t), x_t - x_\star\rangle \le \Phi$, and $$f(x_{t+1}) - f(x_\star) \le \Phi
    + \Bigl(\frac L2 - \frac1\tau\Bigr)\|\Delta\|^2 + \langle e, \Delta\rangle.$$""",
    uses=("reps.eq25",),
    equations=("27",),
    foil=Foil("0.49 τ‖g‖² for τ‖g‖²/2", half=R("0.49")),
    **_LINE,
)
def eq26(f: Ridge, L: Real, step: Update, half: Real = R(1, 2)) -> Conclusions:
    offset, e = minus(step.x, step.x_star), plus(step.b, step.epsilon)
    Phi = step.progress + half * step.tau * squared_norm(step.direction) - dot(e, offset)
    yield "contraction", dot(step.grad, offset) <= Phi
    yield "(26), (27)", f(step.x_next) - f(step.x_star) <= Phi + _remainder(L, step)


@claim(
    "reps.lemma9.step1",
    title="Projection does not lengthen a step",
    statement=_SETTING + r" Then $\|\Delta\|^2 \le \tau\|g\|$.",
    erratum=Erratum(
        OVERSHOOT,
        "Only the left side is squared. A step of length 2 gives 4 ≤ 2.",
        r"None: the next line uses $\|\Delta\| \le \tau\|g\|$.",
        kind="reading",
        cause=causes.LOST_SYMBOLS,
    ),
    **_LINE,
)
def step1(step: Update) -> Conclusions:
    yield squared_norm(minus(step.x, step.x_next)) <= step.tau * norm(step.direction, 2)


def _contraction(step: Update, share: Number = 1) -> Conclusions:
    yield squared_norm(minus(step.x, step.x_next)) <= (share * step.tau) ** 2 * squared_norm(
        step.direction
    )


step1_repaired = step1.repaired(
    statement=_SETTING + r" Then $\|\Delta\|^2 \le \tau^2\|g\|^2$.",
    conclusions=_contraction,
    foil=Foil("0.99 τ for τ", share=R("0.99")),
)


@step(
    "reps.lemma9.step2",
    step_of="reps.lemma9",
    title="Young's inequality splits the product",
    lead=r"Write $e = b_t + \epsilon_t$ and $g = \nabla f(x_t) + e$, and divide by $\tau$.",
    over={"g": reals(ge=0, tex=r"\|g\|"), "e": reals(ge=0, tex=r"\|e\|")},
)
def step2(g: Real, e: Real) -> Conclusions:
    yield g**2 / 2 + e * g <= g**2 + e**2 / 2


@claim(
    "reps.lemma9.step3",
    title="The gradient, the bias and the noise are separated",
    statement=_SETTING
    + r""" Then $$\|g\|^2 + \tfrac12\|e\|^2 \le 2\|\nabla f(x_t)\|^2 + 5\|b_t\|^2
    + 5\|\epsilon_t\|^2,$$ and $-\langle b_t, x_t - x_\star\rangle \le
    \|b_t\|_1\|x_t - x_\star\|_\infty$.""",
    foil=Foil("4.9 for 5", C=R("4.9")),
    **_LINE,
)
def step3(step: Update, C: Number = 5) -> Conclusions:
    b, epsilon, offset = step.b, step.epsilon, minus(step.x, step.x_star)
    mixed = squared_norm(step.direction) + squared_norm(plus(b, epsilon)) / 2
    yield (
        "(i)",
        mixed <= 2 * squared_norm(step.grad) + C * squared_norm(b) + C * squared_norm(epsilon),
    )
    yield "Hölder", -dot(b, offset) <= norm(b, 1) * norm(offset, math.inf)
