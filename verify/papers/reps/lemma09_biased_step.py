"""Lemma 9: one projected step along a gradient that carries noise ε and a bias b."""

from verify import arithmetic
from verify.papers.reps.theory.convexity import *

from .instances.projected_steps import OVERSHOOT, Ridge, Update, on_parabola, steps

objective = family("f", "f(#1)", ["vector"])
slope = family("grad", r"\nabla f(#1)", ["vector"], "vector")
x, x_next, x_star = vector("x", "x_t"), vector("x_next", "x_{t+1}"), vector("x_star", r"x_\star")
bias, noise = vector("bias", "b_t"), vector("noise", r"\epsilon_t")
L, tau, radius = real("L"), real("tau"), real("radius", "D")


g = slope(x) + noise + bias
target = x - tau * g

STEP_SIZE = {"0 < τ ≤ 2/L": [tau > 0, tau * L <= 2]}
PROJECTED = {
    "𝒟 is convex": is_convex_set(),
    "x_t lies in 𝒟": member(x),
    "x⋆ lies in 𝒟": member(x_star),
    "x_{t+1} is the projection": [
        member(x_next),
        forall(a, member(a), squared(x_next - target) <= squared(a - target)),
    ],
}
HYPOTHESES = assume(
    {
        "n ≥ 1": n >= 1,
        "f is convex": is_convex(objective, slope, member),
        "f is L-smooth": is_smooth(objective, slope, L, squared, member),
        **STEP_SIZE,
        **PROJECTED,
    }
)
progress = (squared(x - x_star) - squared(x_next - x_star)) / (2 * tau)


def descends(C: Real | int = 2) -> Any:
    squares = C * tau * squared(slope(x)) + 5 * tau * squared(bias) + 5 * tau * squared(noise)
    bound = progress + squares + l1(bias) * sup(x - x_star) - inner(noise, x - x_star)
    return objective(x_next) - objective(x_star) <= bound


def on_a_box(f: Ridge, step: Update) -> dict[Any, Any]:
    inside = {member: lambda v: arithmetic.norm(v, "inf") <= step.D}
    functions = on_lists(len(step.x), {objective: f, slope: f.gradient, **inside})
    points = {x: step.x, x_next: step.x_next, x_star: step.x_star}
    errors = {bias: step.b, noise: step.epsilon, tau: step.tau}
    return sampled(*points.values()) | functions | points | errors


@theorem(
    "reps.lemma9",
    title="One step of projected descent with a noisy, biased gradient",
    reading="""f is convex, as the proof says, and x_t is an iterate, and so lies in 𝒟. x⋆ is a
    minimiser of f over 𝒟; the proof needs only that it lies in 𝒟, and any such point is tried.
    Smoothness is in ℓ2, which smoothness in ℓ∞ implies. The domains that are tested are boxes.""",
    given=steps(),
    bind=on_a_box,
    edges=[OVERSHOOT],
    foil=Foil("0.68 τ‖∇f‖² for 2τ‖∇f‖²", C=R("0.68")),
    lapses=(
        Lapse(
            r"""The statement lists neither the convexity that its proof invokes nor
            $x_t \in \mathcal D$. Both are needed; for the first, take $f(x) = -x^2/2$.""",
            "State them. The dual is convex, and the iterates of Algorithm 3 lie in the box.",
            cause=causes.UNSTATED_HYPOTHESES,
        ),
    ),
)
def lemma9(C: Real | int = 2) -> Stating:
    yield HYPOTHESES
    yield descends(C)
    p = yield proof
    short = p.have((L / 2 - 1 / tau) * squared(Delta) <= 0, p.termwise(squared(Delta) >= 0))
    young = p.termwise(2 * tau * inner(e, Delta) <= tau**2 * squared(e) + squared(Delta))
    cross = p.have(inner(e, Delta) <= tau / 2 * (squared(e) + squared(g)), young, step1_repaired)
    apart = 2 * squared(slope(x)) + 5 * squared(bias) + 5 * squared(noise)
    separated = p.have(tau * (squared(g) + squared(e) / 2) <= tau * apart, p.use(step3["(i)"]))
    errors = p.termwise(inner(e, x - x_star) == inner(bias, x - x_star) + inner(noise, x - x_star))
    p.qed(p.use(eq26["(26), (27)"]), short, cross, separated, errors, p.use(step3["Hölder"]))


def in_box(point: Any) -> Any:
    return each_entry(abs(point(s)) <= radius)


@lemma
def lemma9_on_a_box() -> Stating:
    """There the projection clips each entry."""
    yield assume(n >= 1, in_box(x), in_box(x_star))
    yield assume("convex", is_convex(objective, slope))
    yield assume("smooth", is_smooth(objective, slope, L, squared))
    yield assume(STEP_SIZE)
    yield assume("step", each_entry(x_next(s) == clipped(target(s), radius)))
    yield descends()
    p = yield proof
    ends = in_box(a), in_box(b), between(0, theta, 1)
    with p.show(forall([a, b, theta], *ends, in_box(a + theta * (b - a)))) as convex:
        p.qed(mixture(one=a(s), other=b(s)))
    inside = p.have(in_box(x_next), p["step"], in_box(x))
    with p.show(forall(a, in_box(a), squared(x_next - target) <= squared(a - target))) as nearest:
        entry = clipping(point=target(s), nearest=x_next(s), other=a(s))
        p.termwise(nearest.goal, entry, p["step"])
    p.use(lemma9(member=in_box), convex, inside, nearest, p["convex"], p["smooth"])


any_step = Setting("a projected step", on_a_box, given=steps()).narrowed(
    step_of="reps.lemma9",
    edges=[OVERSHOOT, on_parabola(w=1, tau=Fraction(1, 100), x=1, x_star=1, e=Fraction(1, 2))],
    cost=2,
)
projected = any_step.narrowed(as_in("Lemma 9", HYPOTHESES))
e, Delta = bias + noise, x - x_next


def remainder(L: Any) -> Any:
    """What (24), (25) and (27) share."""
    return (L / 2 - 1 / tau) * squared(Delta) + inner(e, Delta)


@projected.theorem(
    "reps.eq24",
    title="A projected step descends, up to its errors",
    main="(24)",
    foil=Foil("0.99 L for L", share=R("0.99")),
)
def eq24(share: Real | int = 1) -> Stating:
    yield "projection", squared(Delta) <= tau * inner(g, Delta)
    yield "(24)", objective(x_next) <= objective(x) + remainder(share * L)
    p = yield proof
    angle = p.termwise(inner(target - x_next, x - x_next) == squared(Delta) - tau * inner(g, Delta))
    projection = p.have("projection", angle, _obtuse(p, x))
    divided = p.have(squared(Delta) / tau <= inner(g, Delta), projection)
    linear = p.termwise(inner(slope(x), x_next - x) == inner(e, Delta) - inner(g, Delta))
    square = p.termwise(squared(x_next - x) == squared(Delta))
    p.have("(24)", p["f is L-smooth"](a=x, b=x_next), divided, linear, square)


@projected.theorem(
    "reps.eq25",
    title="Convexity brings in the point of comparison",
    foil=Foil("0.99 L for L", share=R("0.99")),
)
def eq25(share: Real | int = 1) -> Stating:
    tangent = objective(x_star) + inner(slope(x), x - x_star)
    yield "(25)", objective(x_next) <= tangent + remainder(share * L)
    p = yield proof
    turned = p.termwise(inner(slope(x), x - x_star) == -inner(slope(x), x_star - x))
    p.qed(p.use(eq24), p["f is convex"](a=x, b=x_star), turned)


@projected.theorem(
    "reps.eq26",
    title="The distance to the point of comparison telescopes",
    main="(26), (27)",
    equations=("27",),
    foil=Foil("0.49 τ‖g‖² for τ‖g‖²/2", half=R("0.49")),
)
def eq26(half: Real = R(1, 2)) -> Stating:
    Phi = progress + half * tau * squared(g) - inner(e, x - x_star)
    yield "contraction", inner(slope(x), x - x_star) <= Phi
    yield "(26), (27)", objective(x_next) - objective(x_star) <= Phi + remainder(L)
    p = yield proof
    angle = inner(target - x_next, x_star - x_next)
    nearer = p.termwise(squared(x_next - x_star) <= squared(target - x_star) + 2 * angle)
    along = inner(slope(x), x - x_star) + inner(e, x - x_star)
    square = squared(x - x_star) - 2 * tau * along + tau**2 * squared(g)
    expanded = p.termwise(squared(target - x_star) == square)
    contraction = p.have("contraction", nearer, expanded, _obtuse(p, x_star))
    p.have("(26), (27)", contraction, p.use(eq25))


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


def _contraction(share: Real | int = 1) -> Stating:
    yield squared(Delta) <= (share * tau) ** 2 * squared(g)
    p = yield proof
    young = p.termwise(2 * tau * inner(g, Delta) <= squared(Delta) + tau**2 * squared(g))
    p.qed(young, p.use(eq24["projection"]))


step1_repaired = step1.repaired(_contraction, foil=Foil("0.99 τ for τ", share=R("0.99")))


@step(
    "reps.lemma9.step2",
    step_of="reps.lemma9",
    title="Young's inequality splits the product",
    lead=r"Write $e = b_t + \epsilon_t$ and $g = \nabla f(x_t) + e$, and divide by $\tau$.",
    over={"g": reals(ge=0, tex=r"\|g\|"), "e": reals(ge=0, tex=r"\|e\|")},
)
def step2(g: Real, e: Real) -> Conclusions:
    yield g**2 / 2 + e * g <= g**2 + e**2 / 2


@any_step.theorem(
    "reps.lemma9.step3",
    title="The gradient, the bias and the noise are separated",
    foil=Foil("4.9 for 5", C=R("4.9")),
)
def step3(C: Real | int = 5) -> Stating:
    yield assume(n >= 1)
    apart = 2 * squared(slope(x)) + C * squared(bias) + C * squared(noise)
    yield "(i)", squared(g) + squared(e) / 2 <= apart
    yield "Hölder", -inner(bias, x - x_star) <= l1(bias) * sup(x - x_star)
    p = yield proof
    apart = 2 * squared(slope(x)) + 5 * squared(bias) + 5 * squared(noise)
    p.termwise(squared(g) + squared(e) / 2 <= apart)
    offset = x - x_star
    bound = p.use(hoelder(f=bias, g=offset, c=sup(offset), low=0, high=n - 1), sup(offset))
    p.have("Hölder", bound)


def _obtuse(p: Derivation, seen: Any) -> Any:
    return p.use(obtuse(point=target, nearest=x_next, seen=seen), p["x_{t+1} is the projection"])
