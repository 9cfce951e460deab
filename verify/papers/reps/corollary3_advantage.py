"""Corollary 3: the estimated advantage concentrates."""

from verify.papers.reps.theory.batches import *

from .lemma15_next_value import LATE, late, lemma15, rates, x_t


@late.theorem(
    "reps.corollary3",
    title="The estimated advantage concentrates",
    foil=Foil("0.4 for 8", C=R("0.4")),
)
def corollary3(C: Any = 8) -> Stating:
    error, scale = A(v, i) - A_hat(t, v, i, omega), gamma * sup(v)
    bounds = between(abs(error), C * scale * (sqrt(x_t) + x_t), 16 * scale * sqrt(x_t))
    yield for_all_pairs(2, at_all_times(T, LATE, bounds))
    p = yield proof
    signs = p.have([gamma >= 0, scale >= 0], mdp["γ"])
    with given_events(p, "", p.use(lemma15)):
        same = p.have(error == gamma * (ahead(v, i) - W_hat(t, v, i, omega)), A(v, i))
        less = root_dominates(L=lnln(2 * t) + confidence(delta), y=t * beta)
        small = p.have([x_t > 0, x_t <= 1], less, rates)
        p.qed(same, p.have(x_t <= sqrt(x_t), small), signs)
    p.defined(rates)


@step(
    "reps.corollary3.step1",
    step_of="reps.corollary3",
    title="The square root is the larger term",
    lead=r"Write $L = \ln\ln(2t) + \ln(5.2/\delta)$ and $y = t\beta$. The left side is $x_t$.",
    over={"L": reals(ge=1), "y": reals(ge=lambda L: 6 * L)},
)
def root_dominates(L: Real, y: Real) -> Conclusions:
    yield (L + log(2)) / y <= 1
