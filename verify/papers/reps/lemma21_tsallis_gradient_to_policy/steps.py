"""The steps in the proof of Lemma 21."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, Vector, equal
from verify.arithmetic.strategies import distributions
from verify.claims import About, Conclusions, Erratum, Foil, Instance
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Stating, assume, between, forall, greatest
from verify.mdp import MDP, Table
from verify.mdp.model import dense
from verify.papers.reps.assumptions import regular_mdps
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.prices import (
    SPLIT,
    moment,
    r_bar,
    share,
    true,
    v_bar,
    z,
)
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.statement import (
    LURE,
    dual_points_and_policies,
)
from verify.papers.reps.model.settings import table
from verify.papers.reps.model.symbols import (
    J_D,
    J_L,
    J_P,
    A,
    F,
    N,
    S,
    at_start,
    beta,
    candidate,
    gamma,
    gradient,
    i,
    inner,
    is_policy,
    is_state,
    l1,
    lam,
    marginal,
    optimum,
    over_pairs,
    over_states,
    pi,
    q,
    r,
    s,
    sup,
    u,
    v,
)
from verify.papers.reps.model.tsallis import (
    POSED,
    STANDARD,
    TSALLIS,
    c,
    power,
    scaled,
    with_tsallis,
)
from verify.papers.reps.tsallis_constants import ALPHA, parameters
from verify.solvers import reps


def _distributions(M: MDP) -> st.SearchStrategy[Instance]:
    return st.builds(
        lambda drawn, lam: {**drawn, "lam": lam}, parameters(), distributions(len(M.pairs))
    )


def _with_policy(M: MDP, eta: Real, alpha: Real, lam: Vector) -> dict[Any, Any]:
    return with_tsallis(M, eta, alpha, reps.policy(M, table(M, lam)))


def _at_a_value(M: MDP, eta: Real, alpha: Real, otherwise: Table) -> dict[Any, Any]:
    return with_tsallis(M, eta, alpha) | {u: M.evaluate(otherwise).V}


_MDPS = regular_mdps(states=(2, 4))
_STEP: dict[str, Any] = {
    "step_of": "reps.lemma21",
    "given": About("M", _MDPS, _distributions),
    "setting": TSALLIS,
    "bind": _with_policy,
    "cost": 4,
}
_APART = {
    "M": dense("1/2", [[[1, 0]], [[0, 1]]], [[1], [1]]),
    "eta": Fraction(10**4),
    "alpha": Fraction(2),
    "lam": (Fraction(3, 4), Fraction(1, 4)),
}
"""Two absorbing states that pay 1, and a λ that weighs them wrongly."""
_TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))
_SCALED = Foil("1.001 times the sum on the right", factor=R("1.001"))


@theorem(
    "reps.eq39",
    title="The Tsallis Lagrangian is linear in v",
    main="(39)",
    method="u is the value of a random policy.",
    edges=(LURE,),
    foil=Foil("0.99 times the gradient", factor=R("0.99")),
    **_STEP | {"given": About("M", _MDPS, dual_points_and_policies), "bind": _at_a_value},
)
def eq39(factor: Real | int = 1) -> Stating:
    yield from POSED
    moved, error = J_L(candidate(v), u), factor * l1(gradient(v)) * sup(u - v)
    yield "(39)", optimum - moved <= error
    yield "linear", moved == J_D(v) + inner(gradient(v), u - v)
    yield "Hölder", J_D(v) - moved <= error


largest_z = greatest(s, 0, S - 1, abs(z(s)))
largest_r_bar, largest_r, largest_power = (
    greatest(i, 0, N - 1, abs(term)) for term in (r_bar(i), r(i), power(true(i) / q(i)) - 1)
)


@theorem("reps.eq40", title="The size of v̄, for Tsallis", edges=(_APART,), foil=_TIGHTER, **_STEP)
def eq40(factor: Real | int = 1) -> Stating:
    yield from (*POSED, SPLIT)
    yield "values", (1 - gamma) * sup(v_bar) <= largest_r_bar
    yield "parts", largest_r_bar <= factor * (largest_z + largest_r + scaled(largest_power))


@step(
    "reps.lemma21.step1",
    step_of="reps.lemma21",
    title="The size of the power term",
    lead=r"By Assumption 2, $t = \lambda^{\tilde\pi}_{s,a}/q_{s,a}$ is at most $1/\beta$.",
    over={"alpha": ALPHA, "beta": reals(gt=0, le=1), "t": reals(ge=0, le=lambda beta: 1 / beta)},
)
def step1(alpha: Real, beta: Real, t: Real) -> Conclusions:
    yield abs(t ** (alpha - 1) - 1) <= 1 + 1 / beta ** (alpha - 1)


@theorem(
    "reps.eq41",
    title="The advantage of v̄ under the Tsallis candidate",
    reading="Our copy has lost this display. It is restored from the line that uses it.",
    edges=(_APART,),
    foil=_SCALED,
    **_STEP,
)
def eq41(factor: Real | int = 1) -> Stating:
    yield from (*POSED, SPLIT)
    net = over_pairs(lam(i) * A(v_bar, i)) - F(lam)
    yield net == factor * over_states(marginal(lam, s) * (share(lam, s) - z(s)))


@theorem(
    "reps.eq42",
    title="The value of v̄ at the start, for Tsallis",
    edges=(_APART,),
    foil=_SCALED,
    **_STEP,
)
def eq42(factor: Real | int = 1) -> Stating:
    yield from (*POSED, SPLIT)
    yield (1 - gamma) * at_start(v_bar) == J_P(true) + factor * over_states(
        marginal(true, s) * z(s)
    )


@theorem(
    "reps.lemma21.step2", title="The moment of the policy", edges=(_APART,), foil=_TIGHTER, **_STEP
)
def step2(factor: Real | int = 1) -> Stating:
    yield from (*POSED, assume(is_policy(pi)))
    yield forall(s, is_state(s), between(0, moment(s), factor / power(beta)))


@step(
    "reps.lemma21.step3",
    step_of="reps.lemma21",
    title="z in terms of the ratio θ",
    lead=r"""Put $\tilde\lambda_s = \theta\lambda^{\tilde\pi}_s$ in the numerator of $z_s$, which is
    on the left.""",
    over={
        "alpha": ALPHA,
        "d": reals(gt=0, le=1, tex=r"\lambda^{\tilde\pi}_s"),
        "theta": reals(gt=0, le=lambda d: 1 / d),
    },
    erratum=Erratum(
        {"alpha": Fraction(3, 2), "d": Fraction(1, 4), "theta": Fraction(4)},
        r"The common factor is $(\lambda^{\tilde\pi}_s)^{\alpha-1}$, not $\lambda^{\tilde\pi}_s$.",
        "None: the next line uses only that the factor is at most 1.",
        severity="slip",
    ),
)
def step3(alpha: Real, d: Real, theta: Real) -> Conclusions:
    yield abs(d ** (alpha - 1) - (theta * d) ** (alpha - 1)) <= d * abs(1 - theta ** (alpha - 1))


def _factored(alpha: Real, d: Real, theta: Real) -> Conclusions:
    power = alpha - 1
    yield equal(d**power - (theta * d) ** power, d**power * (1 - theta**power))
    yield d**power <= 1


step3_repaired = step3.repaired(conclusions=_factored)


@step(
    "reps.lemma21.step4",
    step_of="reps.lemma21",
    title="The shape of f",
    lead=r"""The proof says that $f(\theta) = (\theta - \theta^\alpha)/(\theta - 1)$ increases from
    $f(1) = 1 - \alpha$ on.""",
    over={"alpha": ALPHA, "theta": reals(gt=1)},
    erratum=Erratum(
        {"alpha": Fraction(2), "theta": Fraction(2)},
        r"""$f$ decreases throughout; at $\alpha = 2$ it is $-\theta$. The printed $f(1/\rho)$ has
        the wrong sign to match.""",
        r"None: $|f(\theta)| \le \theta^{\alpha-1}$, which is half the bound that the proof takes.",
        severity="slip",
    ),
)
def step4(alpha: Real, theta: Real) -> Conclusions:
    yield (theta - theta**alpha) / (theta - 1) >= 1 - alpha


def _size_of_f(alpha: Real, theta: Real) -> Conclusions:
    yield abs(theta - theta**alpha) <= theta ** (alpha - 1) * abs(theta - 1)


step4_repaired = step4.repaired(
    conclusions=_size_of_f,
    over={"alpha": ALPHA, "theta": reals(gt=0)},
    lead=r"What the proof needs is $|f(\theta)| \le \theta^{\alpha-1}$, here times $|\theta - 1|$.",
)


@step(
    "reps.lemma21.step5",
    step_of="reps.lemma21",
    title="Collecting the terms of c",
    lead=r"""Write $b = \beta^{1-\alpha}$ and $m = \max(\alpha - 1, 2\rho^{1-\alpha})$. The bound on
    $\|\bar v\|_\infty$ is simplified by this equation.""",
    over={"b": reals(ge=1), "m": reals(ge=2)},
    erratum=Erratum(
        {"b": Fraction(4), "m": Fraction(4)},
        r"The two sides are equal only if $\beta = 1$.",
        r"None: $\le$ is true, and is all that is needed.",
        severity="slip",
    ),
)
def step5(b: Real, m: Real) -> Conclusions:
    yield equal(b * m + (b + 1), b * (m + 2))


def _collected(b: Real, m: Real) -> Conclusions:
    yield b * m + (b + 1) <= b * (m + 2)


step5_repaired = step5.repaired(
    conclusions=_collected,
    lead=r"With $b = \beta^{1-\alpha}$ and $m = \max(\alpha - 1, 2\rho^{1-\alpha})$, as before.",
)


@theorem(
    "reps.lemma21.step6",
    title="v̄ turns the Tsallis Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    edges=(_APART,),
    foil=_TIGHTER,
    **_STEP,
)
def step6(factor: Real | int = 1) -> Stating:
    yield from (*STANDARD, SPLIT)
    yield "J_L = J_P", J_L(lam, v_bar) == J_P(true)
    yield "‖v̄‖", sup(v_bar) <= factor * (1 + c) / (1 - gamma)
