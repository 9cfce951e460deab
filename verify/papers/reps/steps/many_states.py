"""The last lines of the proofs of Lemmas 19 and 10, which need their lost factor |S|.

Take |S| absorbing states with one action, of which half pay 1, with μ and q uniform. A step of SGD
moves v by about τ_t in ℓ1, and v⋆ is about |S|/2 away. So with probability at least 1/2 − δ, and
with large enough batches, the average keeps ‖v‖₁ ≤ 5 Σ τ_t. By convexity its gap is then at least

    J_D(0) − J_D(v⋆) − ‖∇J_D(0)‖∞ · 5 Σ τ_t,

and for δ < 1/8 a bound that is to hold with probability 1 − 3δ cannot lie below that.
"""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, exp, log, maximum, sqrt
from verify.arithmetic.strategies import magnitudes, rationals
from verify.claims import Conclusions, Erratum, Foil, Hypotheses, Instance, claim
from verify.papers.reps.assumptions import POSITIVE_ETA
from verify.papers.reps.sgd_rates import confidence_term
from verify.papers.reps.steps.simple_schedule import second_order_constant


def radius(S: int, eta: Real, gamma: Real) -> Real:
    """D of Lemma 5, where β = ρ = 1/|S|."""
    return (1 + 3 * log(S) / eta) / (1 - gamma)


def gap_within(S: int, eta: Real, gamma: Real, reach: Real) -> Real:
    """A lower bound on the gap at every v with ‖v‖₁ ≤ ``reach``."""
    odds = exp(-eta)
    at_zero = R(1, 2) + log((1 + odds) / 2) / eta
    return at_zero - (1 - gamma) * (1 - odds) / ((1 + odds) * S) * reach


def _gap_of_a_run(S: int, eta: Real, gamma: Real, tau_1: Real, T: int) -> Real:
    return gap_within(S, eta, gamma, reach=5 * 2 * tau_1 * sqrt(T))


@st.composite
def _families(draw: st.DrawFn) -> Instance:
    S = 2 * int(draw(magnitudes(0, 6)))
    eta = 4 * S * draw(magnitudes(0, 3))
    # Both schedules cross the box after about |S|⁴η² steps; Lemma 10 starts at 64|S|³η²D².
    T = int(eta**2 * S**3 * (S + 10**4) * draw(magnitudes(-2, 1)))
    delta = draw(rationals(0, "1/8", open_low=True, open_high=True))
    return {"S": S, "eta": eta, "gamma": draw(rationals(0, "1/2")), "delta": delta, "T": T}


def _family(S: int, eta: int, T: int) -> Instance:
    fixed = {"gamma": Fraction(1, 100), "delta": Fraction(1, 10)}
    return {"S": S, "eta": Fraction(eta), "T": T, **fixed}


_FAMILY: Hypotheses = {
    **POSITIVE_ETA,
    "|S| is even": lambda S: S >= 2 and S % 2 == 0,
    "0 ≤ γ < 1": lambda gamma: [gamma >= 0, gamma < 1],
    "0 < δ < 1/8": lambda delta: [delta > 0, 8 * delta < 1],
}
_SHARED: dict[str, Any] = {
    "given": _families(),
    "method": """No run is made. The gap that a run keeps with probability at least 1/2 − δ has a
    closed form, which the book derives, and it is enclosed. So there is no false alarm. This is a
    necessary condition on one family of MDPs.""",
    "cost": 4,
}


def _statement(lemma: int, bound: str) -> str:
    return rf"""Take $|S|$ absorbing states with one action, of which half pay 1, with $\mu$ and $q$
    uniform, and the $D$ of Lemma 5. Let $\delta < 1/8$ and
    $L_T = \ln\ln(2T) + \ln\frac{{5.2}}{{\delta}}$. Under the schedule of Lemma {lemma}, and with
    its probability, the gap of $\bar v_T$ is at most $${bound}.$$"""


_BOUND19 = r"""\frac{36 %s D}{\sqrt T}
    \max\Bigl((|S|+1)\eta D, \frac{18 + 16\sqrt{L_T}}{\beta}, 16\Bigr)"""


@claim(
    "reps.lemma19.step10",
    step_of="reps.lemma19",
    title="The last line of the proof, on many states",
    statement=_statement(19, _BOUND19 % ""),
    hypotheses=_FAMILY,
    erratum=Erratum(
        _family(10**4, 1000, 5 * 10**19),
        r"""The steps are so short that the iterates have gone only part of the way to $v_\star$
        when the bound is already of order $1/|S|$.""",
        r"Lemma 19 needs a factor of order $|S|$, even with the $\rho$ in its $D$.",
    ),
    **_SHARED,
)
def lemma19_end(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 0, share: Number = 1
) -> Conclusions:
    D, beta = radius(S, eta, gamma), R(1, S)
    tau_1 = D / (2 * sqrt(second_order_constant(S, eta, D, beta)))
    largest = maximum((S + 1) * eta * D, (18 + 16 * confidence_term(T, delta)) / beta, 16)
    bound = share * S**power * 36 * D / sqrt(T) * largest
    yield _gap_of_a_run(S, eta, gamma, tau_1, T) <= bound


lemma19_end_repaired = lemma19_end.repaired(
    statement=_statement(19, _BOUND19 % "|S|"),
    constants={"power": 1},
    foil=Foil("|S|/2,500 for |S|", share=R(1, 2500)),
)

_BOUND10 = r"\frac{72 D^2 |S|%s\eta}{\sqrt T}\bigl(5 + 4\sqrt{L_T}\bigr)"


@claim(
    "reps.lemma10.step5",
    step_of="reps.lemma10",
    title="The last line of the proof, on many states",
    statement=_statement(10, _BOUND10 % ""),
    hypotheses={
        **_FAMILY,
        "η ≥ 4/β": lambda S, eta: eta >= 4 * S,
        "T ≥ 64|S|²η²D²/β": lambda S, eta, gamma, T: (
            T >= 64 * S**3 * (eta * radius(S, eta, gamma)) ** 2
        ),
    },
    erratum=Erratum(
        _family(10**5, 4 * 10**5, 25 * 10**29),
        r"""As in Lemma 19, a gap near $1/4$ remains when the bound is of order $1/|S|$, up to
        logarithms. So no larger constant, and no power of a logarithm, mends it.""",
        r"Lemma 10 holds only if its $\tilde O$ is allowed to hide a factor $|S|$.",
    ),
    **_SHARED,
)
def lemma10_end(
    S: int, eta: Real, gamma: Real, delta: Real, T: int, power: int = 1, share: Number = 1
) -> Conclusions:
    scale = share * 72 * radius(S, eta, gamma) ** 2 * S**power * eta / sqrt(T)
    gap = _gap_of_a_run(S, eta, gamma, 1 / (16 * S * eta), T)
    yield gap <= scale * (5 + 4 * confidence_term(T, delta))


lemma10_end_repaired = lemma10_end.repaired(
    statement=_statement(10, _BOUND10 % "^2"),
    constants={"power": 2},
    foil=Foil("|S|²/15,000 for |S|²", share=R(1, 15000)),
)
