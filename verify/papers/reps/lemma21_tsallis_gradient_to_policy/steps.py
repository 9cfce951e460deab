"""The steps in the proof of Lemma 21."""

from fractions import Fraction
from math import inf
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, chain, dot, equal, minus, norm
from verify.arithmetic.strategies import distributions
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.claims.proving import reals, step
from verify.mdp import MDP, Table
from verify.mdp.model import dense
from verify.papers.reps.assumptions import beta, regular_mdps
from verify.papers.reps.construction import TsallisConstruction
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.statement import (
    HYPOTHESES,
    LURE,
    candidates,
)
from verify.papers.reps.tsallis_constants import ALPHA, c, parameters
from verify.solvers.reps import (
    Tsallis,
    Vector,
    advantage,
    candidate,
    dual,
    enclose,
    flat,
    gradient,
    lagrangian,
    tabulated,
)


def _distributions(M: MDP) -> st.SearchStrategy[Instance]:
    tables = distributions(len(M.pairs)).map(lambda lam: tabulated(M, lam))
    return st.builds(lambda drawn, lam: {**drawn, "lam": lam}, parameters(), tables)


_MDPS = regular_mdps(states=(2, 4))
_STEP: dict[str, Any] = {
    "step_of": "reps.lemma21",
    "given": About("M", _MDPS, _distributions),
    "hypotheses": HYPOTHESES,
    "cost": 4,
}
_APART = {
    "M": dense("1/2", [[[1, 0]], [[0, 1]]], [[1], [1]]),
    "eta": Fraction(10**4),
    "alpha": Fraction(2),
    "lam": ((Fraction(3, 4),), (Fraction(1, 4),)),
}
"""Two absorbing states that pay 1, and a λ̃ that weighs them wrongly."""
_TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))
_SCALED = Foil("1.001 z for z on the right", factor=R("1.001"))


@claim(
    "reps.eq39",
    title="The Tsallis Lagrangian is linear in v",
    main="(39)",
    statement=r"""For every $\bar v$, $J_L(\tilde\lambda, \bar v) = J_D(\tilde v) + \langle \nabla
    J_D(\tilde v), \bar v - \tilde v\rangle$. So if $\|\nabla J_D(\tilde v)\|_1 \le \epsilon$,
    $$\begin{aligned} J_L(\tilde\lambda, \bar v) &\ge J_D(\tilde v) - \epsilon\|\bar v - \tilde
    v\|_\infty \\ &\ge J_P(\lambda^\star) - \epsilon\|\bar v - \tilde v\|_\infty.
    \end{aligned}$$""",
    method="v̄ is the value of a random policy.",
    edges=(LURE,),
    foil=Foil("0.99ε for ε", factor=R("0.99")),
    **_STEP | {"given": About("M", _MDPS, candidates)},
)
def eq39(
    M: MDP, eta: Real, alpha: Real, v: Vector, otherwise: Table, factor: Real | int = 1
) -> Conclusions:
    F, v_bar = Tsallis(eta, alpha), M.evaluate(otherwise).V
    J_L, J_D, g = lagrangian(M, F, candidate(M, F, v), v_bar), dual(M, F, v), gradient(M, F, v)
    allowed = factor * norm(g, 1) * norm(minus(v_bar, v), inf)
    yield "linear", J_L == J_D + dot(g, minus(v_bar, v))
    yield "Hölder", J_D - J_L <= allowed
    yield "(39)", enclose(M, F).value - J_L <= allowed


@claim(
    "reps.eq40",
    title="The size of v̄, for Tsallis",
    statement=r"""Let $\bar v$ be the value of $\tilde\pi$ for the rewards $\bar r = z + r -
    \frac{p}{\eta(\alpha-1)}$, where $p = (\lambda^{\tilde\pi}/q)^{\alpha-1} - 1$. Then $$(1 -
    \gamma)\|\bar v\|_\infty \le \|\bar r\|_\infty \le \|z\|_\infty + \|r\|_\infty +
    \frac{\|p\|_\infty}{\eta(\alpha - 1)}.$$""",
    edges=(_APART,),
    foil=_TIGHTER,
    **_STEP,
)
def eq40(M: MDP, eta: Real, alpha: Real, lam: Table, factor: Real | int = 1) -> Conclusions:
    built = TsallisConstruction(M, Tsallis(eta, alpha), lam)
    parts = norm(built.z, inf) + norm(flat(M.r), inf) + norm(flat(built.powers), inf) / built.scale
    largest = norm(flat(built.rewards), inf)
    yield from chain((1 - M.gamma) * norm(built.v_bar, inf), largest, factor * parts)


@step(
    "reps.lemma21.step1",
    step_of="reps.lemma21",
    title="The size of the power term",
    lead=r"By Assumption 2, $t = \lambda^{\tilde\pi}_{s,a}/q_{s,a}$ is at most $1/\beta$.",
    over={"alpha": ALPHA, "beta": reals(gt=0, le=1), "t": reals(ge=0, le=lambda beta: 1 / beta)},
)
def step1(alpha: Real, beta: Real, t: Real) -> Conclusions:
    yield abs(t ** (alpha - 1) - 1) <= 1 + 1 / beta ** (alpha - 1)


@claim(
    "reps.eq41",
    title="The advantage of v̄ under the Tsallis candidate",
    statement=r"""With $m_s = \sum_a \tilde\pi(a|s)^\alpha/q_{s,a}^{\alpha-1}$, $$\begin{aligned}
    &\langle \tilde\lambda, A^{\bar v}\rangle - F(\tilde\lambda) \\ &\quad= \sum_s \tilde\lambda_s
    \Bigl(\frac{(\lambda^{\tilde\pi}_s)^{\alpha-1} - \tilde\lambda_s^{\alpha-1}}{\eta(\alpha - 1)}\,
    m_s - z_s\Bigr). \end{aligned}$$""",
    reading="Our copy has lost this display. It is restored from the line that uses it.",
    edges=(_APART,),
    foil=_SCALED,
    **_STEP,
)
def eq41(M: MDP, eta: Real, alpha: Real, lam: Table, factor: Real | int = 1) -> Conclusions:
    F = Tsallis(eta, alpha)
    built = TsallisConstruction(M, F, lam)
    left = dot(flat(lam), flat(advantage(M, built.v_bar))) - F.value(flat(lam), flat(M.q))
    terms = [
        guess * ((d ** (alpha - 1) - guess ** (alpha - 1)) / built.scale * m - factor * z)
        for (d, guess), m, z in zip(built.marginals, built.moments, built.z)
    ]
    yield left == sum(terms)


@claim(
    "reps.eq42",
    title="The value of v̄ at the start, for Tsallis",
    statement=r"""$(1 - \gamma)\langle \mu, \bar v\rangle = J_P(\lambda^{\tilde\pi}) + \sum_s
    \lambda^{\tilde\pi}_s z_s$.""",
    edges=(_APART,),
    foil=_SCALED,
    **_STEP,
)
def eq42(M: MDP, eta: Real, alpha: Real, lam: Table, factor: Real | int = 1) -> Conclusions:
    built = TsallisConstruction(M, Tsallis(eta, alpha), lam)
    shift = factor * dot(map(sum, built.visitation), built.z)
    yield (1 - M.gamma) * dot(M.mu, built.v_bar) == built.value + shift


@claim(
    "reps.lemma21.step2",
    title="The moment of the policy",
    statement=r"""Under Assumption 2, $m_s = \sum_a \tilde\pi(a|s)^\alpha/q_{s,a}^{\alpha-1} \le
    1/\beta^{\alpha-1}$ in every state.""",
    edges=(_APART,),
    foil=_TIGHTER,
    **_STEP,
)
def step2(M: MDP, eta: Real, alpha: Real, lam: Table, factor: Real | int = 1) -> Conclusions:
    moments = TsallisConstruction(M, Tsallis(eta, alpha), lam).moments
    yield [m <= factor / beta(M) ** (alpha - 1) for m in moments]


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
        kind="slip",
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
        kind="slip",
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
        kind="slip",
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


@claim(
    "reps.lemma21.step6",
    title="v̄ turns the Tsallis Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    statement=r"""Under Assumptions 1–3, with the printed $z$, $J_L(\tilde\lambda, \bar v) =
    J_P(\lambda^{\tilde\pi})$ and $\|\bar v\|_\infty \le (1 + c)/(1 - \gamma)$.""",
    edges=(_APART,),
    foil=_TIGHTER,
    uses=("reps.eq40", "reps.eq41", "reps.eq42", *(f"reps.lemma21.step{k}" for k in range(1, 6))),
    **_STEP,
)
def step6(M: MDP, eta: Real, alpha: Real, lam: Table, factor: Real | int = 1) -> Conclusions:
    built = TsallisConstruction(M, Tsallis(eta, alpha), lam)
    yield "J_L = J_P", built.lagrangian == built.value
    yield "‖v̄‖", norm(built.v_bar, inf) <= factor * (1 + c(M, eta, alpha)) / (1 - M.gamma)
