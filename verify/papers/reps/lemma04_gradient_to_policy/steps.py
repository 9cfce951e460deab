"""The steps in the proof of Lemma 4."""

from math import inf
from typing import Any

from verify.arithmetic import R, Real, chain, dot, equal, log, minus, norm
from verify.claims import About, Conclusions, Foil, Instance, claim
from verify.claims.proving import reals, step, symbolically
from verify.mdp import MDP
from verify.papers.reps.assumptions import (
    ASSUMPTIONS,
    POSITIVE_ETA,
    TWO_STATES,
    dual_points,
    regular_mdps,
    rho,
)
from verify.papers.reps.construction import KLConstruction
from verify.papers.reps.lemma04_gradient_to_policy.statement import apart, c, lure
from verify.papers.reps.model.settings import measure
from verify.solvers.reps import KL, Vector, advantage, candidate, dual, enclose, flat, gradient


def _construction(M: MDP, eta: Real, v: Vector) -> KLConstruction:
    return KLConstruction(M, KL(eta), candidate(M, KL(eta), v))


HYPOTHESES = {**POSITIVE_ETA, **TWO_STATES, **ASSUMPTIONS}
_UNEVEN = apart((1,), 1, (0, 20))
_MDPS = regular_mdps(states=(2, 4))
_STEP: dict[str, Any] = {
    "step_of": "reps.lemma4",
    "given": About("M", _MDPS, dual_points),
    "hypotheses": HYPOTHESES,
    "cost": 4,
}
_TIGHTER = Foil("0.99 times the bound", factor=R("0.99"))
_SCALED = Foil("1.001 z for z on the right", factor=R("1.001"))


@claim(
    "reps.eq9",
    title="The Lagrangian is linear in v",
    main="(9)",
    statement=r"""$J_L(\tilde\lambda, \bar v) = J_D(\tilde v) + \langle \nabla J_D(\tilde v), \bar v
    - \tilde v\rangle$. So if $\|\nabla J_D(\tilde v)\|_1 \le \epsilon$, $$\begin{aligned}
    J_L(\tilde\lambda, \bar v) &\ge J_D(\tilde v) - \epsilon\|\bar v - \tilde v\|_\infty \\ &\ge
    J_P(\lambda^\star) - \epsilon\|\bar v - \tilde v\|_\infty. \end{aligned}$$""",
    edges=(lure(10**4),),
    foil=Foil("0.99ε for ε", factor=R("0.99")),
    uses=("reps.duality.weak", "reps.duality.gradient"),
    **_STEP,
)
def eq9(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    F, built = KL(eta), _construction(M, eta, v)
    g, moved, J_D = gradient(M, F, v), minus(built.v_bar, v), dual(M, F, v)
    error = factor * norm(g, 1) * norm(moved, inf)
    yield "linear", built.lagrangian == J_D + dot(g, moved)
    yield "Hölder", J_D - built.lagrangian <= error
    yield "(9)", enclose(M, F).value - built.lagrangian <= error


@claim(
    "reps.eq10",
    title="The size of v̄",
    statement=r"""Let $\bar v$ be the value of $\tilde\pi$ for the rewards $\bar r = z + r -
    \frac1\eta(\log\frac{\lambda^{\tilde\pi}}{q} - 1)$. Then $$\begin{aligned} (1 - \gamma)\|\bar
    v\|_\infty &\le \max_s \bigl|\mathbb E_{a \sim \tilde\pi}\, \bar r_{s,a}\bigr| \le \|\bar
    r\|_\infty \\ &\le \|z\|_\infty + \|r\|_\infty + \tfrac1\eta \bigl\|\log
    \tfrac{\lambda^{\tilde\pi}}{q} - 1\bigr\|_\infty. \end{aligned}$$""",
    reading="The average over actions is an added link, which the mended proof uses.",
    edges=(apart((1,), 1000),),
    foil=_TIGHTER,
    **_STEP,
)
def eq10(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    built = _construction(M, eta, v)
    entropy = norm([x - 1 for x in flat(built.logs)], inf) / eta
    yield from chain(
        (1 - M.gamma) * norm(built.v_bar, inf),
        norm(map(dot, built.pi, built.rewards), inf),
        norm(flat(built.rewards), inf),
        factor * (norm(built.z, inf) + norm(flat(M.r), inf) + entropy),
    )


@claim(
    "reps.eq11",
    title="The advantage of v̄ under the candidate",
    statement=r"""$$\begin{aligned} &\bigl\langle \tilde\lambda, A^{\bar v} - \tfrac1\eta (\log
    \tfrac{\tilde\lambda}{q} - 1) \bigr\rangle \\ &\quad= \sum_s \tilde\lambda_s \Bigl(\frac1\eta
    \log\frac{\lambda^{\tilde\pi}_s}{\tilde\lambda_s} - z_s\Bigr). \end{aligned}$$""",
    reading="Our copy has ṽ in the first advantage; the line that follows shows that v̄ is meant.",
    edges=(_UNEVEN,),
    foil=_SCALED,
    **_STEP,
)
def eq11(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    built = _construction(M, eta, v)
    lam = flat(built.lam)
    left = dot(lam, flat(advantage(M, built.v_bar))) - KL(eta).value(lam, flat(M.q))
    terms = [log(phi) / eta - factor * z for phi, z in zip(built.phi, built.z)]
    yield left == dot(map(sum, built.lam), terms)


@claim(
    "reps.eq12",
    title="The value of v̄ at the start",
    statement=r"""$(1 - \gamma)\langle \mu, \bar v\rangle = J_P(\lambda^{\tilde\pi}) + \sum_s
    \lambda^{\tilde\pi}_s z_s$.""",
    edges=(_UNEVEN,),
    foil=_SCALED,
    **_STEP,
)
def eq12(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    built = _construction(M, eta, v)
    correction = factor * dot(map(sum, built.visitation), built.z)
    yield (1 - M.gamma) * dot(M.mu, built.v_bar) == built.value + correction


def _positive_symbols() -> list[Instance]:
    import sympy

    return [{name: sympy.Symbol(name, positive=True) for name in ("eta", "d", "guess")}]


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
    proof=symbolically(_positive_symbols, "all positive values"),
    foil=Foil("z with the opposite sign", _opposite_sign),
    uses=("reps.eq11", "reps.eq12"),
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


@claim(
    "reps.lemma4.step5",
    title="The size of z",
    main="|z|",
    statement=r"""$\lambda^{\tilde\pi}_s/\tilde\lambda_s \ge \rho$, and so $$|z_s| \le
    \frac{\log(1/\rho)}{\eta(1 - \rho)} \le \frac{2\log(1/\rho)}{\eta}.$$""",
    edges=(_UNEVEN,),
    foil=_TIGHTER,
    uses=("reps.lemma4.step1", "reps.lemma4.step4"),
    **_STEP,
)
def step5(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    built, least = _construction(M, eta, v), rho(M)
    yield "φ ≥ ρ", [phi >= least for phi in built.phi]
    yield "|z|", norm(built.z, inf) <= factor * log(1 / least) / (eta * (1 - least))
    yield "ρ ≤ 1/2", 1 / (1 - least) <= 2


@claim(
    "reps.lemma4.step6",
    title="v̄ turns the Lagrangian into the policy's value, and is bounded",
    main="‖v̄‖",
    statement=r"""Under Assumptions 1–3, $J_L(\tilde\lambda, \bar v) = J_P(\lambda^{\tilde\pi})$ and
    $\|\bar v\|_\infty \le (1 + c)/(1 - \gamma)$.""",
    edges=(apart((1,), 1000),),
    foil=_TIGHTER,
    uses=("reps.eq10", "reps.lemma4.step2", "reps.lemma4.step3", "reps.lemma4.step5"),
    **_STEP,
)
def step6(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    built = _construction(M, eta, v)
    yield "J_L = J_P", built.lagrangian == built.value
    yield "‖v̄‖", norm(built.v_bar, inf) <= factor * (1 + measure(c, M, eta)) / (1 - M.gamma)
