"""The steps in the proof of Lemma 4."""

from typing import Any

from verify.arithmetic import R, Real, equal, log
from verify.arithmetic.formula import Formula
from verify.claims import About, Conclusions, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, forall, greatest
from verify.papers.reps.assumptions import dual_points, regular_mdps
from verify.papers.reps.lemma04_gradient_to_policy.prices import (
    guess,
    own,
    phi,
    r_bar,
    true,
    v_bar,
    with_z,
    z,
)
from verify.papers.reps.lemma04_gradient_to_policy.statement import apart, c, lure
from verify.papers.reps.model.hypotheses import A3, DEFINED, REGULAR, SEVERAL_STATES
from verify.papers.reps.model.logarithms import log_ratio
from verify.papers.reps.model.settings import KL_REPS
from verify.papers.reps.model.symbols import (
    J_D,
    J_L,
    J_P,
    A,
    N,
    S,
    at_start,
    eta,
    gamma,
    gradient,
    i,
    inner,
    is_state,
    l1,
    marginal,
    optimum,
    over_actions,
    over_pairs,
    over_states,
    q,
    r,
    rho,
    s,
    sup,
    v,
)

_UNEVEN = apart((1,), 1, (0, 20))
_STEP: dict[str, Any] = {
    "step_of": "reps.lemma4",
    "setting": KL_REPS,
    "bind": with_z,
    "given": About("M", regular_mdps(states=(2, 4)), dual_points),
    "cost": 4,
}
_TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))
_SCALED = Foil("1.001 z for z on the right", factor=R("1.001"))


@theorem(
    "reps.eq9",
    title="The Lagrangian is linear in v",
    main="(9)",
    edges=(lure(10**4),),
    foil=Foil("0.99 times the gradient", factor=R("0.99")),
    **_STEP,
)
def eq9(factor: Real | int = 1) -> Stating:
    yield from (*DEFINED, A3)
    error = factor * l1(gradient(v)) * sup(v_bar - v)
    yield "linear", J_L(guess, v_bar) == J_D(v) + inner(gradient(v), v_bar - v)
    yield "Hölder", J_D(v) - J_L(guess, v_bar) <= error
    yield "(9)", optimum - J_L(guess, v_bar) <= error


def mean_reward(s: Any) -> Formula:
    return over_actions(s, lambda i: own(i) * r_bar(i))


largest_mean = greatest(s, 0, S - 1, abs(mean_reward(s)))
largest_z = greatest(s, 0, S - 1, abs(z(s)))
largest_r_bar, largest_r, largest_log = (
    greatest(i, 0, N - 1, abs(term)) for term in (r_bar(i), r(i), log_ratio(own, i) - 1)
)


@theorem(
    "reps.eq10",
    title="The size of v̄",
    reading="The average over actions is an added link, which the mended proof uses.",
    edges=(apart((1,), 1000),),
    foil=_TIGHTER,
    **_STEP,
)
def eq10(factor: Real | int = 1) -> Stating:
    yield from (*DEFINED, A3)
    yield "values", (1 - gamma) * sup(v_bar) <= largest_mean
    yield "averages", largest_mean <= largest_r_bar
    yield "parts", largest_r_bar <= factor * (largest_z + largest_r + largest_log / eta)


def net_gain(lam: Any) -> Formula:
    """The part of J_L(λ, v̄) that depends on λ."""
    return over_pairs(lam(i) * (A(v_bar, i) - (log(lam(i) / q(i)) - 1) / eta))


@theorem(
    "reps.eq11",
    title="The advantage of v̄ under the candidate",
    reading="Our copy has ṽ in the first advantage; the line that follows shows that v̄ is meant.",
    edges=(_UNEVEN,),
    foil=_SCALED,
    **_STEP,
)
def eq11(factor: Real | int = 1) -> Stating:
    yield from (*DEFINED, A3)
    yield net_gain(guess) == over_states(marginal(guess, s) * (log(phi(s)) / eta - factor * z(s)))


@theorem("reps.eq12", title="The value of v̄ at the start", edges=(_UNEVEN,), foil=_SCALED, **_STEP)
def eq12(factor: Real | int = 1) -> Stating:
    yield from (*DEFINED, A3)
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + factor * over_states(
        marginal(true, s) * z(s)
    )


def _opposite_sign(eta: Real, d: Real, guess: Real) -> Conclusions:
    yield _share(eta, d, guess, log(d / guess) / (eta * (d / guess - 1)))


def _share(eta: Real, d: Real, guess: Real, z: Real) -> Any:
    return equal(z * (d - guess) + guess * log(d / guess) / eta, 0)


@step(
    "reps.lemma4.step3",
    step_of="reps.lemma4",
    title="The choice of z cancels the extra terms",
    lead="With the printed $z_s$, each state adds nothing to $J_L - J_P$.",
    over={
        "eta": reals(gt=0),
        "d": reals(gt=0, le=1, tex=r"\lambda^{\tilde\pi}_s"),
        "guess": reals(gt=0, le=1, tex=r"\tilde\lambda_s"),
    },
    hypotheses={"the two differ": lambda d, guess: (d - guess) ** 2 > 0},
    foil=Foil("z with the opposite sign", _opposite_sign),
)
def step3(eta: Real, d: Real, guess: Real) -> Conclusions:
    yield _share(eta, d, guess, log(d / guess) / (eta * (1 - d / guess)))


@step(
    "reps.lemma4.step4",
    step_of="reps.lemma4",
    title="h is negative and does not decrease",
    lead=r"These are the signs of $h(\phi) = \log\phi/(1 - \phi)$ and of $h'$, times $(1-\phi)^2$.",
    over={"phi": reals(gt=0)},
)
def step4(phi: Real) -> Conclusions:
    yield "h ≤ 0", (1 - phi) * log(phi) <= 0
    yield "h′ ≥ 0", 1 / phi - 1 + log(phi) >= 0


@theorem(
    "reps.lemma4.step5", title="The size of z", main="|z|", edges=(_UNEVEN,), foil=_TIGHTER, **_STEP
)
def step5(factor: Real | int = 1) -> Stating:
    yield from (*DEFINED, A3, SEVERAL_STATES)
    yield "φ ≥ ρ", forall(s, is_state(s), phi(s) >= rho)
    yield "|z|", forall(s, is_state(s), abs(z(s)) <= factor * log(1 / rho) / (eta * (1 - rho)))
    yield "ρ ≤ 1/2", 1 / (1 - rho) <= 2


@theorem(
    "reps.lemma4.step6",
    title="v̄ turns the Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    edges=(apart((1,), 1000),),
    foil=_TIGHTER,
    **_STEP,
)
def step6(factor: Real | int = 1) -> Stating:
    yield from (*REGULAR, SEVERAL_STATES)
    yield "J_L = J_P", J_L(guess, v_bar) == J_P(true)
    yield "‖v̄‖", sup(v_bar) <= factor * (1 + c) / (1 - gamma)
