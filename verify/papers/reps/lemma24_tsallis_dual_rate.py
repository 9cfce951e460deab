"""Lemma 24: the Tsallis dual gap falls as 1/T²."""

from verify.papers.reps.theory.run import *
from verify.papers.reps.theory.tsallis import *

from .instances import draws, edges
from .lemma22_tsallis_dual_bound import lemma22
from .lemma23_tsallis_smoothness import lemma23


def numerator() -> Formula:
    return 4 * eta * S**2 * actions / alpha * (1 + c_prime) ** 2 / (1 - gamma) ** 2


@tsallis_descent.theorem(
    "reps.lemma24",
    title="The Tsallis dual gap falls as 1/T²",
    given=draws.beside(regular_mdps(), eta=etas(), alpha=alphas(), T=draws.STEPS),
    edges=({**edges.CLIFF, "alpha": Fraction(2), "T": 280},),
    foil=Foil("0.23 times the bound", factor=R("0.23")),
    reading=TSALLIS_READING,
    method=FLOAT_RUN,
    lapses=Lapse(
        r"""We prove this lemma, and with it Corollaries 6 and 7 and Theorem 5, only with the
        gradient at $x_{t+1}$. If the listing's $x_t$ is meant, they remain unproved; we know no
        counterexample.""",
        cause=causes.STALE_GRADIENT,
    ),
)
def lemma24(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, assume(T >= 1))
    yield J_D(TSALLIS_RUN.iterate(T)) - J_D(v_star) <= factor * numerator() / T**2
    p = yield proof
    curved = forall([a, b], between(0, remainder(b, a), tsallis_smoothness / 2 * squared(b - a)))
    convex = duals.above_tangents["convex"](u=b, w=a), attains
    bent = p.have(curved, convex, lemma23(u=b, w=a))
    rate = TSALLIS_RUN.descends(p, tsallis_steps, lemma22["(43)"], bent)
    p.qed(rate, p.have(numerator() == 4 * tsallis_smoothness * S * D**2, D))
