"""Lemma 9: one projected step along a gradient that carries noise ε and a bias b."""

from fractions import Fraction

from verify.theories.convex import *

from . import causes
from .instances.parabolas import OVERSHOOT, on_parabola

f, C, L, tau = function("f"), region("C", r"\mathcal D"), real("L"), real("tau")
x, x_next, x_star = point("x", "x_t"), point("x_next", "x_{t+1}"), point("x_star", r"x_\star")
bias, noise = point("bias", "b_t"), point("noise", r"\epsilon_t")
slope, e, Delta = f.gradient(x), bias + noise, x - x_next
g = slope + noise + bias
progress = (squared(x - x_star) - squared(x_next - x_star)) / (2 * tau)

HYPOTHESES = {
    "f is convex": convex(f, on=C),
    "f is L-smooth": smooth(f, L, on=C),
    "0 < τ ≤ 2/L": all_of(tau > 0, tau * L <= 2),
    "𝒟 is convex": all_of(convex_set(C), has_projection(C)),
    "x_t lies in 𝒟": C(x),
    "x⋆ lies in 𝒟": C(x_star),
    "x_{t+1} is the projection": all_of(C(x_next), x_next == C.nearest(x - tau * g)),
}


@euclidean.theorem(
    "reps.lemma9",
    title="One step of projected descent with a noisy, biased gradient",
    reading="""f is convex, as the proof says, and x_t is an iterate, and so lies in 𝒟. x⋆ is a
    minimiser of f over 𝒟; the proof needs only that it lies in 𝒟, and any such point is tried.
    Smoothness is in ℓ2, which smoothness in ℓ∞ implies.""",
    edges=[OVERSHOOT],
    foil=Foil("0.68 τ‖∇f‖² for 2τ‖∇f‖²", two=R("0.68")),
    lapses=Lapse(
        r"""The statement lists neither the convexity that its proof invokes nor
        $x_t \in \mathcal D$. Both are needed; for the first, take $f(x) = -x^2/2$.""",
        "State them. The dual is convex, and the iterates of Algorithm 3 lie in the box.",
        cause=causes.UNSTATED_HYPOTHESES,
    ),
)
def lemma9(two: Real | int = 2) -> Stating:
    yield assume(HYPOTHESES)
    squares = two * tau * squared(slope) + 5 * tau * squared(bias) + 5 * tau * squared(noise)
    pull = norm(bias, 1) * norm(x - x_star, "inf")
    yield f(x_next) - f(x_star) <= progress + squares + pull - dot(noise, x - x_star)
    p = yield proof
    short = p.have(norm(Delta) <= tau * norm(g), p.use(step1_repaired))
    cross = p.have(dot(e, Delta) <= tau * (norm(e) * norm(g)), cauchy_schwarz(x=e, y=Delta), short)
    paid = p.calc(
        tau / 2 * squared(g) + remainder(L),
        (prev <= tau * (norm(g) ** 2 / 2 + norm(e) * norm(g)), cross),
        (prev <= tau * (squared(g) + squared(e) / 2), step2(g=norm(g), e=norm(e))),
        (prev <= squares, step3["(i)"](grad=slope)),
    )
    errors = p.termwise(dot(e, x - x_star) == dot(bias, x - x_star) + dot(noise, x - x_star))
    p.qed(p.use(eq26["(26), (27)"]), paid, errors, step3["Hölder"](grad=slope))


_NOISY = on_parabola(w=1, tau=Fraction(1, 100), x=1, x_star=1, e=Fraction(1, 2))
any_step = euclidean.narrowed(step_of="reps.lemma9", edges=[OVERSHOOT, _NOISY], cost=2)
projected = any_step.narrowed(assume("the hypotheses of Lemma 9", HYPOTHESES))


def remainder(L: Formula | Real) -> Formula:
    """What (24), (25) and (27) share."""
    return (L / 2 - 1 / tau) * squared(Delta) + dot(e, Delta)


@projected.theorem(
    "reps.eq24",
    title="A projected step descends, up to its errors",
    main="(24)",
    foil=Foil("0.99 L for L", share=R("0.99")),
)
def eq24(share: Real | int = 1) -> Stating:
    yield "projection", squared(Delta) <= tau * dot(g, Delta)
    yield "(24)", f(x_next) <= f(x) + remainder(share * L)
    p = yield proof
    near = C.nearest(x - tau * g)
    angle = p.termwise(dot(x - tau * g - near, x - near) == squared(Delta) - tau * dot(g, Delta))
    projection = p.have("projection", angle, p.use(projection_obtuse(x=x - tau * g, y=x)))
    parabola = dot(slope, x_next - x) + L / 2 * squared(x_next - x)
    same = p.termwise(parabola == dot(e, Delta) - dot(g, Delta) + L / 2 * squared(Delta))
    p.have("(24)", p["f is L-smooth"](a=x, b=x_next), projection, same)


@projected.theorem(
    "reps.eq25",
    title="Convexity brings in the point of comparison",
    foil=Foil("0.99 L for L", share=R("0.99")),
)
def eq25(share: Real | int = 1) -> Stating:
    yield "(25)", f(x_next) <= f(x_star) + dot(slope, x - x_star) + remainder(share * L)
    p = yield proof
    turned = p.termwise(dot(slope, x - x_star) == -dot(slope, x_star - x))
    p.qed(p.use(eq24), p["f is convex"](a=x, b=x_star), turned)


@projected.theorem(
    "reps.eq26",
    title="The distance to the point of comparison telescopes",
    main="(26), (27)",
    equations=("27",),
    foil=Foil("0.49 τ‖g‖² for τ‖g‖²/2", half=R("0.49")),
)
def eq26(half: Real = R(1, 2)) -> Stating:
    Phi = progress + half * tau * squared(g) - dot(e, x - x_star)
    yield "contraction", dot(slope, x - x_star) <= Phi
    yield "(26), (27)", f(x_next) - f(x_star) <= Phi + remainder(L)
    p = yield proof
    regret = p.use(projected_step(y=x_next, u=x_star, eta=tau, g=g))
    along = p.termwise(dot(g, x - x_star) == dot(slope, x - x_star) + dot(e, x - x_star))
    p.have("(26), (27)", p.have("contraction", regret, along), p.use(eq25))


@projected.theorem(
    "reps.lemma9.step1",
    title="Projection does not lengthen a step",
    erratum=Erratum(
        OVERSHOOT,
        "Only the left side is squared. A step of length 2 gives 4 ≤ 2.",
        r"None: the next line uses $\|\Delta\| \le \tau\|g\|$.",
        cause=causes.LOST_SYMBOLS,
    ),
)
def step1() -> Stating:
    yield squared(Delta) <= tau * sqrt(squared(g))


@step1.repairing(foil=Foil("0.99 τ for τ", share=R("0.99")))
def step1_repaired(share: Real | int = 1) -> Stating:
    yield squared(Delta) <= (share * tau) ** 2 * squared(g)
    p = yield proof
    young = p.termwise(2 * tau * dot(g, Delta) <= squared(Delta) + tau**2 * squared(g))
    p.qed(young, p.use(eq24["projection"]))


@any_step.step(
    "reps.lemma9.step2",
    title="Young's inequality splits the product",
    over={"g": reals(ge=0, tex=r"\|g\|"), "e": reals(ge=0, tex=r"\|e\|")},
)
def step2(g: Real, e: Real) -> Stating:
    r"""Write $e = b_t + \epsilon_t$ and $g = \nabla f(x_t) + e$, and divide by $\tau$."""
    yield g**2 / 2 + e * g <= g**2 + e**2 / 2


@any_step.theorem(
    "reps.lemma9.step3",
    title="The gradient, the bias and the noise are separated",
    foil=Foil("4.9 for 5", five=R("4.9")),
)
def step3(five: Real | int = 5) -> Stating:
    grad = point("grad", r"\nabla f(x_t)")
    apart = 2 * squared(grad) + five * squared(bias) + five * squared(noise)
    yield "(i)", squared(grad + noise + bias) + squared(e) / 2 <= apart
    yield "Hölder", -dot(bias, x - x_star) <= norm(bias, 1) * norm(x - x_star, "inf")
    p = yield proof
    p.termwise("(i)")
    p.have("Hölder", hoelder(x=bias, y=x - x_star))
