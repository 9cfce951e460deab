"""Lemma 15: until V(s − 2) reaches τ_{s−2}, a₀ looks best at s, and a₁ worst."""

from verify.arithmetic import R, Real
from verify.arithmetic.formula import Formula
from verify.claims import Foil, Lapse
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.papers.pg.causes import LEAST_SIZE
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, c_m, eta, gamma, p_, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, s
from verify.papers.pg.model.symbols import Q, t
from verify.papers.pg.model.times import T
from verify.papers.pg.runs import GROUP, SAMPLED, pool

NO_SIZE = Lapse(
    "For s = 3 the proof takes t₁(τ₁) ≤ t₂(τ₂) from Lemma 4, without its bound on |S|.",
    "The proof of (31a) never uses that bound: (102) holds under (28) alone.",
    cause=LEAST_SIZE,
)


margin = (gamma ** R(3, 2) - gamma**2) * tau(s - 1)
"""By so much a₁ trails a₂ in (134b)."""


def closeness(level: Formula, rate: Real = R(1, 2)) -> Formula:
    """The reciprocal of the bound (136) on the shortfall of an adjoint state."""
    return rate * c_m * gamma * eta * (1 - gamma) * t + 1 / (gamma * tau(level))


@theorem(
    "pg.lemma15",
    title="At first a₀ looks best, a₂ nearly as good, and a₁ worst",
    setting=RUN,
    given=pool,
    foil=Foil("2.1 c_m γ for c_m γ/2", rate=R("2.1")),
    reading="No range is printed for s. We take 3 ≤ s ≤ H, as in Lemma 5.",
    lapses=(NO_SIZE,),
    main="(134c)",
    equations=("134a", "134b", "134c"),
    method=SAMPLED,
    group=GROUP,
)
def lemma15(rate: Real = R(1, 2)) -> Stating:
    yield EQ28
    stage = [between(3, s, H), [0 <= t, t < T(s - 2)]]
    Q0, Q1, Q2 = (Q(t, s, action) for action in (a0, a1, a2))
    lead = gamma * p_ / closeness(s - 2, rate)
    yield "(134a)", forall([s, t], *stage, [Q0 > Q2, Q2 > Q1])
    yield "(134b)", forall([s, t], *stage, Q2 - Q1 >= margin)
    yield "(134c)", forall([s, t], *stage, Q0 - Q2 <= lead)
