"""Theorem 1: the dual gap of accelerated KL REPS falls as 1/T² (reconstructed)."""

from verify.papers.reps.theory import *

from .algorithm4_accelerated_descent import sharper_rate
from .duality import closed_forms, convex
from .instances import draws, edges
from .lemma03_dual_smoothness import lemma3_repaired
from .lemma05_dual_bound import lemma5
from .lemma11_small_gap import flat_in_l1
from .theory import run
from .theory.convexity import a, b
from .theory.kl_facts import D
from .theory.run import KL_RUN, T, kl_descent, kl_smoothness, kl_steps

iterate = KL_RUN.iterate


@kl_descent.theorem(
    "reps.theorem1",
    title="Reconstructed: the dual gap of accelerated REPS falls as 1/T²",
    lead=f"(Reconstructed.) {run.CHANGED_INDEX}",
    given=draws.KL_RUNS,
    edges=({"M": edges.cliff(), "eta": Fraction(10**4), "T": 443},),
    foil=Foil("0.9 for 4", C=R("0.9")),
    reading=f"""Theorem 1 is in the main text, so it is reconstructed, not read. The general rate is
    that of Algorithm 4 as repaired; this is its case for J_D. {run.RAISED} {run.REPAIRED_RUN}
    {RECONSTRUCTED}""",
    method=run.FLOAT_RUN,
)
def theorem1(C: Real | int = 4) -> Stating:
    yield from (*REGULAR, assume(T >= 1))
    yield J_D(iterate(T)) - J_D(v_star) <= C * kl_smoothness * S * D**2 / T**2
    p = yield proof
    equations, bounds, far = p.use(kl_steps), p.use(smooth), squared(v_star - KL_RUN.coupled(0))
    inside = p.have(forall(s, is_state(s), abs(v_star(s)) <= D), lemma5, facts.sup_bounds(v=v_star))
    norm = p.have(forall(a, sup(a) ** 2 <= squared(a)), facts.norms["ℓ2"](v=a))
    rate = p.use(sharper_rate(u=v_star, **KL_RUN.symbols), equations, bounds, inside, norm)
    within = p.termwise(far <= S * D**2, equations, inside)
    p.qed(rate, within, p.termwise(far >= 0), smooth["sign"])


@kl_dual.lemma
def smooth() -> Stating:
    """The dual is convex, and as smooth as the run takes it to be."""
    yield "sign", kl_smoothness > 0
    yield "bounds", forall([a, b], between(0, remainder(b, a), kl_smoothness / 2 * sup(b - a) ** 2))
    p = yield proof
    p.have("sign", kl_smoothness)
    larger = p.have((1 + gamma) ** 2 * eta <= kl_smoothness, kl_smoothness)
    with p.show("bounds"):
        p.qed(convex(u=b, w=a), lemma3_repaired["quadratic bound"](u=b, w=a), larger)


@kl_descent.lemma
def in_the_box() -> Stating:
    """The iterates stay in the box."""
    yield from (*REGULAR, assume(T >= 1))
    yield sup(iterate(T)) <= D
    p = yield proof
    p.use(
        facts.sup_at_most(v=iterate(T), bound=D),
        p.use(kl_steps["the gradient step"])(t=T - 1),
        T >= 1,
    )


@kl_dual.lemma
def small_gradient() -> Stating:
    """Lemma 11, for J_D."""
    yield A3
    yield l1(gradient(v)) ** 2 <= 2 * kl_smoothness * (J_D(v) - J_D(v_star))
    p = yield proof
    least = p.have(forall(a, J_D(v_star) <= J_D(a)), closed_forms["minimiser"](v=a))
    case = flat_in_l1(n=S, h=J_D, grad=gradient, alpha=kl_smoothness, x=v, least=J_D(v_star))
    p.use(case, p.use(smooth), least)
