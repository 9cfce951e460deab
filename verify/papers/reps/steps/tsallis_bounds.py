"""The steps in the proofs of Lemmas 20, 22 and 23."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, dot, equal, maximum, working_digits
from verify.arithmetic.strategies import rationals
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim, omits
from verify.claims.proving import integers, reals, step, symbolically
from verify.mdp import MDP
from verify.mdp.generators import mdps
from verify.papers.reps.assumptions import ASSUMPTIONS, actions
from verify.papers.reps.smoothness import swap
from verify.papers.reps.tsallis_constants import ALPHA, PARAMETERS, parameters
from verify.papers.reps.tsallis_optimum import PAID, WITH_PARAMETERS, slope
from verify.solvers.reps import Tsallis, advantage, enclose, flat

UNCHECKED = (omits("50", "the number stands on an empty line after (49)"),)


@cache
def _derivative(order: int) -> Callable[..., Any]:
    """A derivative in λ of one pair's term of F, by sympy, as a function of η, α, λ and q."""
    import sympy

    eta, alpha, lam, q = names = sympy.symbols("eta alpha lam q", positive=True)
    return sympy.lambdify(names, sympy.diff(Tsallis(eta, alpha).value([lam], [q]), lam, order))


def _symbolic_pair() -> list[Instance]:
    import sympy

    return [{name: sympy.Symbol(name, positive=True) for name in ("eta", "alpha", "lam", "q")}]


_MASSES = rationals(0, 1, open_low=True)
_ONE_PAIR: dict[str, Any] = {
    "given": st.builds(lambda x, lam, q: {**x, "lam": lam, "q": q}, parameters(), _MASSES, _MASSES),
    "hypotheses": {**PARAMETERS, "λ, q > 0": lambda lam, q: [lam > 0, q > 0]},
    "cost": 4,
}
_BY_SYMPY = symbolically(_symbolic_pair, "one pair, since F is a sum over pairs")


@claim(
    "reps.lemma20.step1",
    step_of="reps.lemma20",
    title="The Hessian of the Tsallis divergence",
    statement=r"""$\nabla^2 D_\alpha(\lambda\|q)$ is diagonal, with entries
    $\alpha\lambda^{\alpha-2}/(\eta q^{\alpha-1})$.""",
    erratum=Erratum(
        {"eta": Fraction(2), "alpha": Fraction(2), "lam": Fraction(1, 2), "q": Fraction(1, 2)},
        r"$D_\alpha$ has no $\eta$ in it. These are the entries for $F = D_\alpha/\eta$.",
        "None: the lemma is about $F$.",
        kind="slip",
    ),
    **_ONE_PAIR,
)
def hessian(eta: Real, alpha: Real, lam: Real, q: Real) -> Conclusions:
    yield _derivative(2)(R(1), alpha, lam, q) == _entry(eta, alpha, lam, q)


def _entry(eta: Real, alpha: Real, lam: Real, q: Real) -> Real:
    return alpha * lam ** (alpha - 2) / (eta * q ** (alpha - 1))


def _hessian_of_F(eta: Real, alpha: Real, lam: Real, q: Real) -> Conclusions:
    yield equal(_derivative(2)(eta, alpha, lam, q), _entry(eta, alpha, lam, q))


hessian_repaired = hessian.repaired(
    statement=r"""$\nabla^2 F(\lambda)$ is diagonal, with entries
    $\alpha\lambda^{\alpha-2}/(\eta q^{\alpha-1})$.""",
    conclusions=_hessian_of_F,
    proof=_BY_SYMPY,
)


@step(
    "reps.lemma20.step2",
    step_of="reps.lemma20",
    title="Each entry of the Hessian is at least α/η",
    over={
        "eta": reals(gt=0),
        "alpha": ALPHA,
        "lam": reals(gt=0, le=1, tex=r"\lambda"),
        "q": reals(gt=0, le=1),
    },
)
def least_entry(eta: Real, alpha: Real, lam: Real, q: Real) -> Conclusions:
    yield _entry(eta, alpha, lam, q) >= alpha / eta


@claim(
    "reps.eq44",
    step_of="reps.lemma22",
    title="The derivative of the Tsallis Lagrangian",
    statement=r"""$\partial J_L/\partial\lambda = A^v - \partial F/\partial\lambda$, where
    $$\frac{\partial F}{\partial\lambda} = \frac{\alpha}{\eta(\alpha - 1)}
    \Bigl(\frac\lambda q\Bigr)^{\alpha-1} - \frac{1}{\eta(\alpha - 1)}.$$""",
    proof=_BY_SYMPY,
    **_ONE_PAIR,
)
def eq44(eta: Real, alpha: Real, lam: Real, q: Real) -> Conclusions:
    yield equal(_derivative(1)(eta, alpha, lam, q), slope(eta, alpha, lam / q))


@claim(
    "reps.eq46",
    step_of="reps.lemma22",
    title="The optimality conditions are a Bellman equation",
    statement=r"""One minimiser $v^*$ of $J_D$ has $A^{v^*} = \nabla F(\lambda^*)$ where
    $\lambda^* > 0$, and $A^{v^*} \le \nabla F(\lambda^*)$ where $\lambda^* = 0$. Under Assumption 3
    every state has mass, so $$v^*_s = \mathbb E_{a \sim \pi_\star} \bigl[r - \nabla F(\lambda^*) +
    \gamma P v^*\bigr]_{s,a}.$$""",
    given=WITH_PARAMETERS,
    hypotheses={**PARAMETERS, **ASSUMPTIONS},
    equations=("45", "47", "48", "49"),
    edges=(PAID,),
    foil=Foil("1.001 ∇F for ∇F", factor=R("1.001")),
    method="""The conditions define a λ from the enclosure of v*. It is compared with the visitation
    of the policy that the certified duality gap vouches for.""",
    uses=("reps.eq44",),
    cost=4,
)
def eq46(M: MDP, eta: Real, alpha: Real, factor: Real | int = 1) -> Conclusions:
    best = enclose(M, Tsallis(eta, alpha), 3 * working_digits() // 2)  # v* keeps only half
    A = advantage(M, best.v)
    # (45) and (46) together say that (λ*/q)^(α−1) is this positive part.
    lam = [
        q * maximum((1 + eta * (alpha - 1) * x / factor) / alpha, 0) ** (1 / (alpha - 1))
        for x, q in zip(flat(A), flat(M.q))
    ]
    yield "(45), (46)", [x == y for x, y in zip(lam, flat(best.visitation))]
    for s, (pi, row, q) in enumerate(zip(best.pi, best.visitation, M.q)):
        weighted = sum(alpha * x * (x / y) ** (alpha - 1) - x for x, y in zip(row, q))
        yield "(49)", sum(row) * dot(pi, A[s]) == weighted / (eta * (alpha - 1)), f"s = {s}"


_REWARD = {
    "r": reals(ge=0, le=1),
    "alpha": ALPHA,
    "k": reals(gt=0),
    "b": reals(ge=1),
    "y": reals(ge=0, le=lambda b: b),
}
_NAMES = r"""Write $k = 1/(\eta(\alpha - 1))$, $b = \beta^{1-\alpha}$ and
    $y = (\lambda^*/q)^{\alpha-1}$. The reward of the Bellman equation is bounded."""


@step(
    "reps.lemma22.step1",
    step_of="reps.lemma22",
    title="The size of the regularised reward",
    lead=_NAMES,
    over=_REWARD,
    erratum=Erratum(
        {"r": 0, "alpha": Fraction(2), "k": Fraction(1), "b": Fraction(4), "y": Fraction(4)},
        r"The bound has lost the factor $\alpha$ of the left side.",
        r"Lemma 22 survives for $\alpha \le 2$, since the two terms in $k$ have opposite signs.",
    ),
)
def reward(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + k + k * b


def _reward(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + 2 * k * b


reward_repaired = reward.repaired(conclusions=_reward)


@claim(
    "reps.lemma23.step1",
    step_of="reps.lemma23",
    title="The Frobenius norm of E",
    statement=r"$\|E\|_{2,2} \le 2|S||A|$.",
    given=About("M", mdps(), lambda M: st.just({})),
    edges=({"M": swap("0.9999", "1")["M"]},),
    foil=Foil("0.99 for 2", C=R("0.99")),
    reading="E has its repaired sign, which does not change the norm.",
    cost=3,
)
def frobenius(M: MDP, C: Real | int = 2) -> Conclusions:
    def column(s: int, a: int) -> list[Real]:
        P = dict(M.successors[s][a])
        return [int(s == t) - M.gamma * P.get(t, 0) for t in range(M.S)]

    yield sum(x**2 for pair in M.pairs for x in column(*pair)) ** R(1, 2) <= C * M.S * actions(M)


_SIZES = {
    "eta": reals(gt=0),
    "alpha": ALPHA,
    "gamma": reals(ge=0, lt=1),
    "N": integers(ge=2, tex="|S||A|"),
}


@step(
    "reps.lemma23.step2",
    step_of="reps.lemma23",
    title="The smoothness that follows is within the lemma's",
    lead=r"Lemma 2 turns the bound on $\|E\|_{2,2}$ into the smoothness on the left.",
    over=_SIZES,
    erratum=Erratum(
        {"eta": Fraction(1), "alpha": Fraction(2), "N": 4},
        r"""Lemma 2 squares the norm of $E$. Even the true $\|E\|_{2,2}^2$ is too large: it reaches
        $(1 + \gamma^2)|S||A|$.""",
        r"""Lemma 23 survives, by another argument: $J_D$ is in fact
        $(1 + \gamma)^2\eta/(2\alpha)$-smooth in $\ell_2$, and constant if there is one state.""",
    ),
)
def within(eta: Real, alpha: Real, N: Real) -> Conclusions:
    yield (2 * N) ** 2 * eta / alpha <= N * eta / alpha


def _within(eta: Real, alpha: Real, gamma: Real, N: Real) -> Conclusions:
    yield (1 + gamma) ** 2 * eta / (2 * alpha) <= N * eta / alpha


within_repaired = within.repaired(
    conclusions=_within,
    lead="The curvature of the dual gives the smoothness on the left.",
    edges=(),
    uses=("reps.tsallis_curvature",),
)
