"""Lemma 24: the Tsallis dual gap falls as 1/T²."""

from verify.papers.reps.theory import *

from .algorithm4_accelerated_descent import sharper_rate
from .instances import draws, edges
from .lemma22_tsallis_dual_bound import lemma22
from .lemma23_tsallis_smoothness import lemma23
from .theory import run
from .theory.convexity import a, b
from .theory.run import TSALLIS_RUN, T, tsallis_descent, tsallis_steps
from .theory.tsallis import D, c_prime

iterate = TSALLIS_RUN.iterate


def numerator() -> Formula:
    return 4 * eta * S**2 * actions / alpha * (1 + c_prime) ** 2 / (1 - gamma) ** 2


@tsallis_descent.theorem(
    "reps.lemma24",
    title="The Tsallis dual gap falls as 1/T²",
    given=About("M", regular_mdps(), draws.with_steps),
    edges=({**edges.CLIFF, "T": 280},),
    foil=Foil("0.23 times the bound", factor=R("0.23")),
    reading=run.TSALLIS_READING,
    method=run.FLOAT_RUN,
    lapses=(
        Lapse(
            r"""We prove this lemma, and with it Corollaries 6 and 7 and Theorem 5, only with the
            gradient at $x_{t+1}$. If the listing's $x_t$ is meant, they remain unproved; we know no
            counterexample.""",
            cause=causes.STALE_GRADIENT,
        ),
    ),
)
def lemma24(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, assume(T >= 1))
    yield J_D(iterate(T)) - J_D(v_star) <= factor * numerator() / T**2
    p = yield proof
    L, far = tsallis_smoothness, squared(v_star - TSALLIS_RUN.coupled(0))
    curved = forall([a, b], between(0, remainder(b, a), L / 2 * squared(b - a)))
    bends = p.have(curved, duals.convex(u=b, w=a), tsallis_facts.attains, lemma23(u=b, w=a))
    boxed = p.have(forall(s, is_state(s), abs(v_star(s)) <= D), lemma22, facts.sup_bounds(v=v_star))
    equations, sign = p.use(tsallis_steps), p.have(L > 0)
    rate = p.use(sharper_rate(u=v_star, **TSALLIS_RUN.symbols), equations, bends, boxed, sign)
    near = p.termwise(far >= 0), p.termwise(far <= S * D**2, equations, boxed)
    gap = p.have(J_D(iterate(T)) - J_D(v_star) <= 4 * L * S * D**2 / T**2, rate, near, sign)
    p.qed(gap, p.have(numerator() == 4 * L * S * D**2, D))


@tsallis_descent.lemma
def keeps_to_the_box() -> Stating:
    """The iterates stay in the box."""
    yield from (*STANDARD, assume(T >= 1))
    yield sup(iterate(T)) <= D
    p = yield proof
    last = p.use(tsallis_steps["the gradient step"])(t=T - 1)
    p.use(facts.sup_at_most(v=iterate(T), bound=D), last, T >= 1)
