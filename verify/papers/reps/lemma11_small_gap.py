"""Lemma 11: where a smooth function is nearly least, it is nearly flat."""

from verify.arithmetic import R, Real, dot, minus, norm, squared_norm
from verify.claims import Conclusions, Foil, claim, defines
from verify.papers.reps.instances.conjugate_pairs import SMOOTH
from verify.papers.reps.instances.smooth_functions import (
    FUNCTIONS,
    SMOOTH_POINTS,
    Smooth,
    on_a_line,
    smooth_points,
)
from verify.papers.reps.norms import DUAL
from verify.papers.reps.withdrawn import unrepaired
from verify.solvers.reps import Vector


@claim(
    "reps.lemma11",
    title="A nearly optimal point has a small gradient",
    statement=r"""Let $h : \mathbb R^d \to \mathbb R$ be $\alpha$-smooth in a norm $\|\cdot\|_*$.
    If $h(x) \le \min h + \epsilon$, then $$\|\nabla h(x)\| \le \sqrt{2\alpha\epsilon}.$$""",
    given=smooth_points(),
    hypotheses={"α > 0": lambda h: h.alpha > 0},
    edges=(on_a_line("1"),),
    foil=Foil("1.999 for 2", C=R("1.999")),
    reading=f"""x is ε-optimal over all of ℝᵈ, and ε is the least that will do. The main text calls
    this Lemma 6. {SMOOTH}""",
    method=f"{FUNCTIONS} The squares of the two sides are compared.",
)
def lemma11(h: Smooth, x: Vector, C: Real | int = 2) -> Conclusions:
    yield type(h).__name__, squared_norm(h.gradient(x), DUAL[h.p]) <= C * h.alpha * h.excess(x)


UNCHECKED = (defines("22", "the gradient step x′"),)


def _steepest_step(h: Smooth, x: Vector) -> Vector:
    """The minimiser of (22) over all of ℝᵈ."""
    g = h.gradient(x)
    if h.p == "∞":
        g = [norm(g, 1) * (1 if a > 0 else -1) for a in g]
    elif h.p == "1":
        steepest = max(range(len(g)), key=lambda i: abs(g[i]))
        g = [a * int(i == steepest) for i, a in enumerate(g)]
    return [a - b / h.alpha for a, b in zip(x, g)]


@claim(
    "reps.eq23",
    step_of="reps.lemma11",
    title="A gradient step makes progress",
    statement=r"""Let $h$ be $\alpha$-smooth, and let $x'$ minimise
    $\langle \nabla h(x), y - x\rangle + \frac\alpha2\|y - x\|_*^2$ over $y \in \mathbb R^d$. Then
    $$\begin{aligned} h(x') - h(x) &\le \langle \nabla h(x), x' - x\rangle +
    \tfrac\alpha2\|x' - x\|_*^2 \\ &= -\tfrac{1}{2\alpha}\|\nabla h(x)\|^2. \end{aligned}$$""",
    reading="""The domain of (22) is read as that of h, all of ℝᵈ, as in the lemma itself. The
    equality needs a domain that leaves the step free.""",
    edges=(on_a_line("1"),),
    foil=Foil("1.001 times the decrease", factor=R("1.001")),
    **SMOOTH_POINTS,
)
def eq23(h: Smooth, x: Vector, factor: Real | int = 1) -> Conclusions:
    g, moved = h.gradient(x), _steepest_step(h, x)
    step = minus(moved, x)
    model = dot(g, step) + h.alpha / 2 * squared_norm(step, h.p)
    yield "smoothness", h.excess(moved) - h.excess(x) <= factor * model
    yield "the decrease", model == -squared_norm(g, DUAL[h.p]) / (2 * h.alpha)


eq23_again = unrepaired(eq23)
