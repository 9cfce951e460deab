"""The steps in the proof of Lemma 22."""

from fractions import Fraction

from verify.arithmetic import R, Real, dot, equal, maximum, working_digits
from verify.claims import Conclusions, Erratum, Foil, claim, omits
from verify.claims.proving import reals, step
from verify.mdp import MDP
from verify.papers.reps import causes
from verify.papers.reps.assumptions import ASSUMPTIONS
from verify.papers.reps.lemma20_tsallis_convexity.steps import BY_SYMPY, ONE_PAIR, pair_derivative
from verify.papers.reps.lemma22_tsallis_dual_bound.statement import PAID, WITH_PARAMETERS, slope
from verify.papers.reps.tsallis_constants import ALPHA, PARAMETERS
from verify.solvers.reps import Tsallis, advantage, enclose, flat

UNCHECKED = (omits("50", "the number stands on an empty line after (49)"),)


@claim(
    "reps.eq44",
    step_of="reps.lemma22",
    title="The derivative of the Tsallis Lagrangian",
    statement=r"""$\partial J_L/\partial\lambda = A^v - \partial F/\partial\lambda$, where
    $$\frac{\partial F}{\partial\lambda} = \frac{\alpha}{\eta(\alpha - 1)}
    \Bigl(\frac\lambda q\Bigr)^{\alpha-1} - \frac{1}{\eta(\alpha - 1)}.$$""",
    proof=BY_SYMPY,
    foil=Foil("1.001 times the right side", factor=R("1.001")),
    **ONE_PAIR,
)
def eq44(eta: Real, alpha: Real, lam: Real, q: Real, factor: Real | int = 1) -> Conclusions:
    yield equal(pair_derivative(1)(eta, alpha, lam, q), factor * slope(eta, alpha, lam / q))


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
        {"r": 0, "alpha": Fraction(2), "k": Fraction(1), "b": Fraction(4), "y": Fraction(18, 5)},
        r"The bound has lost the factor $\alpha$ of the left side.",
        r"Lemma 22 survives for $\alpha \le 2$, since the two terms in $k$ have opposite signs.",
        cause=causes.LOST_ALPHA,
    ),
)
def reward(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + k + k * b


def _reward(r: Real, alpha: Real, k: Real, b: Real, y: Real) -> Conclusions:
    yield abs(r - alpha * k * y + k) <= 1 + 2 * k * b


reward_repaired = reward.repaired(conclusions=_reward)
