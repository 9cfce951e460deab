"""Lemma 15: until V(s − 2) reaches τ_{s−2}, a₀ looks best at s, and a₁ worst."""

from fractions import Fraction

from verify.arithmetic import Number, R, Real, sqrt
from verify.claims import Conclusions, Foil, Lapse, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a0, a1, a2
from verify.papers.pg.causes import LEAST_SIZE
from verify.papers.pg.runs import ASSUMPTION_28, GROUP, SAMPLED, crossing, pool, trajectory

NO_SIZE = Lapse(
    "For s = 3 the proof takes t₁(τ₁) ≤ t₂(τ₂) from Lemma 4, without its bound on |S|.",
    "The proof of (31a) never uses that bound: (102) holds under (28) alone.",
    cause=LEAST_SIZE,
)


def margin(M: HardMDP, s: int) -> Real:
    """(γ^(3/2) − γ²) τ_{s−1}, by which a₁ trails a₂ in (134b)."""
    return (M.gamma * sqrt(M.gamma) - M.gamma**2) * M.tau[s - 1]


def shortfall(M: HardMDP, eta: Real, s: int, t: Real, rate: Number = Fraction(1, 2)) -> Real:
    """The bound (136) on γτ_s − V⁽ᵗ⁾(s̄)."""
    return 1 / (rate * M.c_m * M.gamma * eta * (1 - M.gamma) * t + 1 / (M.gamma * M.tau[s]))


@claim(
    "pg.lemma15",
    title="At first a₀ looks best, a₂ nearly as good, and a₁ worst",
    statement=r"""Assume (28), and let $3 \le s \le H$ and $t < t_{s-2}(\tau_{s-2})$. Then
    $Q^{(t)}(s,a_0) > Q^{(t)}(s,a_2) > Q^{(t)}(s,a_1)$,
    $$Q^{(t)}(s,a_2) - Q^{(t)}(s,a_1) \ge (\gamma^{3/2} - \gamma^2)\tau_{s-1},$$
    $$Q^{(t)}(s,a_0) - Q^{(t)}(s,a_2)
    \le \frac{\gamma p}{\frac{c_m\gamma}{2}\eta(1-\gamma)t + \frac{1}{\gamma\tau_{s-2}}}.$$""",
    given=pool,
    hypotheses=ASSUMPTION_28,
    foil=Foil("2.1 c_m γ for c_m γ/2", rate=R("2.1")),
    reading="No range is printed for s. We take 3 ≤ s ≤ H, as in Lemma 5.",
    lapses=(NO_SIZE,),
    uses=(
        "pg.eq102",
        "pg.lemma2",
        "pg.lemma8.i",
        "pg.lemma8.iii",
        "pg.lemma9",
        "pg.lemma10",
        "pg.lemma11.ii",
        "pg.lemma14.ii",
        "pg.remark5",
    ),
    main="(134c)",
    equations=("134a", "134b", "134c"),
    method=SAMPLED,
    group=GROUP,
)
def lemma15(M: HardMDP, eta: Real, rate: Number = Fraction(1, 2)) -> Conclusions:
    run = trajectory(M, eta)
    for s in range(3, M.H + 1):
        least = margin(M, s)
        for x in run.before(crossing(s - 2)):
            place, lead, lag = f"s = {s}, {x.place}", x.dQ(s, a0, a2), x.dQ(s, a2, a1)
            yield "(134a)", [lead > 0, lag > 0], place
            yield "(134b)", lag >= least, place
            yield "(134c)", lead <= M.gamma * M.p * shortfall(M, eta, s - 2, x.t, rate), place
