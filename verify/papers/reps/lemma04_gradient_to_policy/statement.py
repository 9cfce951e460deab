"""The statement of Lemma 4."""

from fractions import Fraction
from math import inf

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, convert, log, norm
from verify.arithmetic.strategies import magnitudes
from verify.claims import About, Conclusions, Foil, Instance, claim
from verify.mdp import MDP
from verify.mdp.model import dense
from verify.papers.reps.assumptions import (
    ASSUMPTIONS,
    POSITIVE_ETA,
    RECONSTRUCTED,
    STANDING,
    TWO_STATES,
    beta,
    dual_points,
    regular_mdps,
    rho,
)
from verify.solvers.reps import (
    KL,
    Vector,
    candidate,
    enclose,
    gradient,
    optimum,
    policy,
    policy_value,
)


@st.composite
def dual_points_near_optimum(draw: st.DrawFn, M: MDP) -> Instance:
    """The same, or a v near the minimiser of least norm, where the bound is smallest."""
    drawn = draw(dual_points(M))
    if draw(st.booleans()) or beta(M) <= 0:
        return drawn
    eta, shrink = drawn["eta"], draw(magnitudes(-9, 0))
    best = convert(optimum(M, KL(eta), 30).v, lambda x: Real(x).fraction())
    centre = (max(best) + min(best)) / 2
    return {"eta": eta, "v": tuple(x - centre + shrink * y for x, y in zip(best, drawn["v"]))}


def lure(height: int) -> Instance:
    """The tightest instance known. State 0 is rarely visited, and ṽ = (height, −height).

    In state 1, an unrewarded action reaches state 0 just often enough to look the better one. The
    policy loses a whole reward at every step, while the gradient is about 1/height.
    """
    leak, rare = Fraction(1001, 1000 * height), Fraction(1, 10**9)
    P = [[[0, 1], [0, 1]], [[0, 1], [leak, 1 - leak]]]
    M = dense("1/2", P, [[1, 1], [1, 0]], mu=[rare, 1 - rare])
    return {"M": M, "eta": Fraction(10**6), "v": (Fraction(height), Fraction(-height))}


def c(M: MDP, eta: Number) -> Number:
    """The constant c of Lemma 4."""
    return (1 + log(1 / (rho(M) ** 3 * beta(M)))) / eta


HYPOTHESES = {**POSITIVE_ETA, **TWO_STATES, **ASSUMPTIONS}


@claim(
    "reps.lemma4",
    title="A small dual gradient gives a nearly optimal policy",
    statement=r"""Under Assumptions 1–3, let $|S| \ge 2$, let $\tilde v$ be any vector with
    $\|\nabla J_D(\tilde v)\|_1 \le \epsilon$, and let $\tilde\pi$ be its policy. Then, with
    $c = (1 + \log\frac{1}{\rho^3\beta})/\eta$,
    $$J_P(\lambda^{\tilde\pi}) \ge J_P(\lambda^\star_\eta) -
    \epsilon\Bigl(\frac{1 + c}{1 - \gamma} + \|\tilde v\|_\infty\Bigr).$$""",
    given=About("M", regular_mdps(states=(2, 4)), dual_points_near_optimum),
    hypotheses=HYPOTHESES,
    edges=(lure(10**4),),
    foil=Foil("0.99 times the loss allowed", factor=R("0.99")),
    reading=f"{STANDING} ε is the least that will do. {RECONSTRUCTED}",
    method="The loss is compared with its bound; the optimum is enclosed by a certified gap.",
    uses=("reps.duality",),
)
def lemma4(M: MDP, eta: Real, v: Vector, factor: Real | int = 1) -> Conclusions:
    F = KL(eta)
    epsilon = norm(gradient(M, F, v), 1)
    loss = enclose(M, F).value - policy_value(M, F, policy(M, candidate(M, F, v)))
    yield loss <= factor * epsilon * ((1 + c(M, eta)) / (1 - M.gamma) + norm(v, inf))
