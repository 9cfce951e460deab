"""The proof of Theorem 1, and what else Corollary 2 needs of the run."""

from verify.logic import Derivation, Stating, assume, between, forall, lemma, proof
from verify.logic.library.sums import sum_of_constant
from verify.papers.reps.algorithm4_accelerated_descent.statement import sharper_rate
from verify.papers.reps.convexity import a, b
from verify.papers.reps.duality.statement import closed_forms, convex
from verify.papers.reps.lemma03_dual_smoothness.statement import lemma3_repaired, remainder
from verify.papers.reps.lemma05_dual_bound.statement import D, lemma5
from verify.papers.reps.lemma11_small_gap.statement import flat_in_l1
from verify.papers.reps.model import facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import STATES
from verify.papers.reps.model.hypotheses import A3, DEFINED, REGULAR
from verify.papers.reps.model.run import T, coupled, iterate
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    J_D,
    S,
    eta,
    gamma,
    gradient,
    is_state,
    l1,
    over_states,
    s,
    squared,
    sup,
    v,
    v_star,
)
from verify.papers.reps.theorem1_dual_rate.statement import ALGORITHM, KL_RUN, alpha, run, theorem1


@lemma(KL_REPS)
def smooth() -> Stating:
    yield from DEFINED
    yield "sign", alpha > 0
    yield "bounds", forall([a, b], between(0, remainder(b, a), alpha / 2 * sup(b - a) ** 2))


@proof(smooth)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.have("sign", alpha)
    larger = p.have((1 + gamma) ** 2 * eta <= alpha, alpha)
    with p.show("bounds"):
        p.qed(p.use(convex(u=b, w=a)), p.use(lemma3_repaired["quadratic bound"](u=b, w=a)), larger)


@proof(theorem1)
def _(p: Derivation) -> None:
    p.know(mdp)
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
    p.qed(rate, reach, p.have(alpha > 0, bounds))


@lemma(KL_RUN)
def in_the_box() -> Stating:
    yield from (*REGULAR, assume(T >= 1))
    yield sup(iterate(T)) <= D


@proof(in_the_box)
def _(p: Derivation) -> None:
    p.know(mdp)
    p.defined(mdp["sizes"])
    stepped = p.use(run["the gradient step"])(t=T - 1)
    p.use(facts.sup_at_most(v=iterate(T), bound=D), stepped, p.hypotheses[-1])


@lemma(KL_REPS)
def small_gradient() -> Stating:
    """Lemma 11, for J_D."""
    yield from (*DEFINED, A3)
    yield l1(gradient(v)) ** 2 <= 2 * alpha * (J_D(v) - J_D(v_star))


@proof(small_gradient)
def _(p: Derivation) -> None:
    p.know(mdp)
    least = p.have(forall(a, J_D(v_star) <= J_D(a)), closed_forms["minimiser"](v=a), p.hypotheses)
    case = flat_in_l1(n=S, h=J_D, grad=gradient, alpha=alpha, x=v, least=J_D(v_star))
    p.use(case, p.use(smooth), least)
