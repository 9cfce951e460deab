"""Lemma 23: the Tsallis dual is smooth."""

from verify.papers.reps.theory.tsallis import *

from .instances import draws, edges
from .tsallis_curvature import curvature, spans


@tsallis_dual.theorem(
    "reps.lemma23",
    title="The Tsallis dual is smooth",
    given=draws.TSALLIS_PAIRS,
    edges=edges.SWAPS,
    foil=Foil("0.999 times the constant", factor=R("0.999")),
    reading=SMOOTH,
    cost=2,
)
def lemma23(factor: Real | int = 1) -> Stating:
    yield remainder(u, w) <= factor * tsallis_smoothness / 2 * squared(u - w)
    p = yield proof
    within = p.have(implies(S >= 2, S * actions >= 2)), within_repaired(N=S * actions)
    less = p.have(implies(S >= 2, duals.curvature / 2 <= tsallis_smoothness), within)
    flat = p.have(implies(S == 1, remainder(u, w) <= 0), curvature, spans["one state"](v=u - w))
    p.qed(less, flat, curvature["ℓ2"], p.have(tsallis_smoothness >= 0))


def _column(i: Any) -> Formula:
    return over_states((cases(s == state(i), 1, 0) - gamma * P(i, s)) ** 2)


@finite_mdp.theorem(
    "reps.lemma23.step1",
    step_of="reps.lemma23",
    title="The Frobenius norm of E",
    given=draws.beside(mdps()),
    edges=({"M": edges.swap("0.9999", "1")["M"]},),
    foil=Foil("0.99 for 2", C=R("0.99")),
    reading="E has its repaired sign, which does not change the norm.",
    cost=3,
)
def frobenius(C: Real | int = 2) -> Stating:
    r"""The left side is the Frobenius norm of $E$, which the paper writes $\|E\|_{2,2}$."""
    yield sqrt(over_pairs(_column(i))) <= C * S * actions
    p = yield proof
    with p.show(forall(i, is_pair(i), _column(i) <= 2)) as columns:
        own = over_states(cases(s == state(i), 1, 0))
        with p.each_term(_column(i) <= own + over_states(P(i, s)), s) as parts:
            largest = p.use(at_least_a_term(k=s, f=lambda s: P(i, s), low=0, high=S - 1)), mdp["P"]
            p.qed(p.have(between(0, gamma * P(i, s), P(i, s))), p.have(P(i, s) <= 1, largest))
        p.qed(single_term(k=state(i), f=lambda _: 1, low=0, high=S - 1), parts, mdp["P"])
    whole = over_pairs(_column(i))
    sums = p.termwise(whole <= 2 * N, columns), p.termwise(whole >= 0, over=[i, s])
    p.defined(size := p.have(between(0, whole, 2 * S * actions), sums))
    p.qed(size, p.have(S * actions >= 1))


@scalars.step(
    "reps.lemma23.step2",
    step_of="reps.lemma23",
    title="The smoothness that follows is within the lemma's",
    lead=r"Lemma 2 turns the bound on $\|E\|_{2,2}$ into the smoothness on the left.",
    over={"gamma": reals(ge=0, lt=1), "N": integers(ge=2, tex="|S||A|")},
    erratum=Erratum(
        {"eta": Fraction(1), "alpha": Fraction(2), "N": 4},
        r"""Lemma 2 squares the norm of $E$. Even the true $\|E\|_{2,2}^2$ is too large: it reaches
        $(1 + \gamma^2)|S||A|$.""",
        r"""Lemma 23 survives, by another argument: $J_D$ is in fact
        $(1 + \gamma)^2\eta/(2\alpha)$-smooth in $\ell_2$, and constant if there is one state.""",
        cause=causes.SQUARED_NORM,
    ),
)
def within(eta: Real, alpha: Real, N: Real) -> Conclusions:
    yield (2 * N) ** 2 * eta / alpha <= N * eta / alpha


@within.repairing(lead="The curvature of the dual gives the smoothness on the left.", edges=())
def within_repaired(eta: Real, alpha: Real, gamma: Real, N: Real) -> Conclusions:
    yield (1 + gamma) ** 2 * eta / (2 * alpha) <= N * eta / alpha
