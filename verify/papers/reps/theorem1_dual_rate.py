"""Theorem 1: the dual gap of accelerated KL REPS falls as 1/T² (reconstructed)."""

from verify.papers.reps.theory import *

from .algorithm4_accelerated_descent import sharper_rate
from .duality import closed_forms, convex
from .instances import edges
from .instances.runs import CHANGED_INDEX, FLOAT_RUN, GROUP, REPAIRED_RUN, temptations
from .lemma03_dual_smoothness import lemma3_repaired
from .lemma05_dual_bound import lemma5
from .lemma11_small_gap import flat_in_l1
from .theory.convexity import a, b
from .theory.kl_facts import D
from .theory.run import (
    ENCLOSED,
    KL_RUN,
    RAISED,
    T,
    coupled,
    iterate,
    kl_smoothness,
    on_the_dual,
    run_equations,
)

ALGORITHM = on_the_dual(lambda d: sup(d) ** 2, kl_smoothness, D)


@KL_RUN.axiom(
    "reps.axiom.run",
    title="Algorithm 4 on the KL dual",
    lead=r"It starts from 0, keeps to Lemma 5's box, and takes its gradient step in $\ell_\infty$.",
    method="""On three states with different rewards. With two, or with states that are alike, the
    step must rank equal numbers, and enclosures cannot.""",
    given=About(
        "M",
        temptations().filter(lambda M: len(set(M.r)) == 3),
        lambda M: st.fixed_dictionaries({"eta": st.integers(1, 60).map(Fraction)}),
    ),
    cost=8,
)
def run() -> Stating:
    yield from REGULAR
    yield from run_equations(ALGORITHM)


@KL_RUN.theorem(
    "reps.theorem1",
    title="Reconstructed: the dual gap of accelerated REPS falls as 1/T²",
    lead=f"(Reconstructed.) {CHANGED_INDEX}",
    given=About(
        "M",
        regular_mdps(),
        lambda M: st.fixed_dictionaries({"eta": etas(), "T": st.integers(ENCLOSED + 1, 2000)}),
    ),
    edges=({"M": edges.cliff(), "eta": Fraction(10**4), "T": 443},),
    foil=Foil("0.9 for 4", C=R("0.9")),
    reading=f"""Theorem 1 is in the main text, so it is reconstructed, not read. The general rate is
    that of Algorithm 4 as repaired; this is its case for J_D. {RAISED} {REPAIRED_RUN}
    {RECONSTRUCTED}""",
    method=FLOAT_RUN,
    cost=3,
    group=GROUP,
)
def theorem1(C: Real | int = 4) -> Stating:
    yield from (*REGULAR, assume(T >= 1))
    yield J_D(iterate(T)) - J_D(v_star) <= C * kl_smoothness * S * D**2 / T**2
    p = yield proof
    equations, radius, bounds = p.use(run), p.use(lemma5), p.use(smooth)
    inside = p.have(forall(s, is_state(s), abs(v_star(s)) <= D), radius, facts.sup_bounds(v=v_star))
    norm = p.have(forall(a, sup(a) ** 2 <= squared(a)), facts.norms["ℓ2"](v=a))
    rate = p.use(sharper_rate(u=v_star, **ALGORITHM), equations, bounds, inside, norm)
    far = squared(v_star - coupled(0))
    within = p.termwise(far <= D**2 * over_states(1), equations, inside)
    reach = p.have(
        between(0, far, S * D**2), within, p.termwise(far >= 0), sum_of_constant(c=1, **STATES)
    )
    p.defined(mdp["sizes"])
    p.qed(rate, reach, p.have(kl_smoothness > 0, bounds))


@kl_dual.lemma
def smooth() -> Stating:
    yield "sign", kl_smoothness > 0
    yield "bounds", forall([a, b], between(0, remainder(b, a), kl_smoothness / 2 * sup(b - a) ** 2))
    p = yield proof
    p.have("sign", kl_smoothness)
    larger = p.have((1 + gamma) ** 2 * eta <= kl_smoothness, kl_smoothness)
    with p.show("bounds"):
        p.qed(p.use(convex(u=b, w=a)), p.use(lemma3_repaired["quadratic bound"](u=b, w=a)), larger)


@KL_RUN.lemma
def in_the_box() -> Stating:
    yield from (*REGULAR, assume(T >= 1))
    yield sup(iterate(T)) <= D
    p = yield proof
    p.defined(mdp["sizes"])
    stepped = p.use(run["the gradient step"])(t=T - 1)
    p.use(facts.sup_at_most(v=iterate(T), bound=D), stepped, p.hypotheses[-1])


@kl_dual.lemma
def small_gradient() -> Stating:
    """Lemma 11, for J_D."""
    yield A3
    yield l1(gradient(v)) ** 2 <= 2 * kl_smoothness * (J_D(v) - J_D(v_star))
    p = yield proof
    least = p.have(forall(a, J_D(v_star) <= J_D(a)), closed_forms["minimiser"](v=a), p.hypotheses)
    case = flat_in_l1(n=S, h=J_D, grad=gradient, alpha=kl_smoothness, x=v, least=J_D(v_star))
    p.use(case, p.use(smooth), least)
