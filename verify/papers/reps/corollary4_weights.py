"""Corollary 4: how errors in A and q pass to B = exp(ηA) / Σ q exp(ηA)."""

from verify.papers.reps.theory import *

from .instances import draws, edges
from .lemma17_normalisation import lemma17_a, masses, weights

A_hat, q_hat = vector("A_hat", "\\hat A^v"), vector("q_hat", "\\hat q")


@define("B^v_{#1}", i)
def B(i: Any) -> Any:
    """The weight of a pair in the gradient."""
    return exp(eta * A(v, i)) / over_pairs(exp(eta * A(v, j)) * q(j), j)


@define(r"\hat B^v_{#1}", i)
def B_hat(i: Any) -> Any:
    """Its estimate."""
    return exp(eta * A_hat(i)) / over_pairs(exp(eta * A_hat(j)) * q_hat(j), j)


_ESTIMATED = assume(
    {
        "0 < ε < 1/2": [epsilon > 0, epsilon < R(1, 2)],
        "‖Â − A‖∞ ≤ ε": forall(i, is_pair(i), abs(A_hat(i) - A(v, i)) <= epsilon),
        "|q̂ − q| ≤ εq": forall(i, is_pair(i), abs(q_hat(i) - q(i)) <= epsilon * q(i)),
    }
)
_SMALL = assume({"ηε < 1/2": eta * epsilon < R(1, 2)})
_EXPONENTS = entries(i, eta * A(v, i))
estimated = KL_REPS.narrowed(*DEFINED, _ESTIMATED, given=draws.ESTIMATES, cost=2)


def _within(bound: Any) -> Proposition:
    return forall(i, is_pair(i), abs(B_hat(i) - B(i)) <= bound)


@estimated.theorem(
    "reps.corollary4.a",
    title="The relative error of the estimated weights",
    erratum=Erratum(
        edges.SMALL_ETA,
        r"""The error in $\hat q$ is not multiplied by $\eta$, so for small $\eta$ the bound cannot
        cover it; in the witness $\hat A$ is exact and $\hat q$ is a distribution. The bound also
        fails for large $\eta\epsilon$, where the error grows as $e^{2\eta\epsilon}$: Lemma 17
        applies to $C = \eta A$ only if $\eta\epsilon < 1/2$.""",
        "Corollary 5 survives, since its proof can keep the two errors apart.",
        cause=causes.ETA_IN_THE_WEIGHTS,
    ),
)
def corollary4_a() -> Stating:
    yield _within(111 * eta * epsilon * B(i))


@corollary4_a.repairing(
    edges=[edges.SMALL_ETA, edges.TIGHT_RELATIVE_ERROR], foil=Foil("8.8 for 38", factor=R("8.8"))
)
def corollary4_a_repaired(factor: Real | int = 38) -> Stating:
    yield _SMALL
    yield _within(factor * maximum(eta, 1) * epsilon * B(i))
    p = yield proof
    p.defined(p.use(_at_the_estimates(masses), p.hypotheses))
    p.qed(p.use(_at_the_estimates(lemma17_a), p.hypotheses))


@estimated.theorem(
    "reps.corollary4.b",
    title="The absolute error of the estimated weights",
    erratum=Erratum(
        edges.LARGE_WEIGHT,
        r"""As in Lemma 17, the last link takes $B^v \le 1$, but $B^v = \lambda^v/q$ can be nearly
        $1/\beta$. The witness has $\eta > 1$ and $\eta\epsilon < 1/2$.""",
        r"None: Corollary 5 has the factor $1/\beta$.",
        cause=causes.WEIGHTS_ABOVE_ONE,
    ),
)
def corollary4_b() -> Stating:
    yield _within(111 * eta * epsilon)


@corollary4_b.repairing(
    edges=[edges.LARGE_WEIGHT, edges.TIGHT_ABSOLUTE_ERROR], foil=Foil("2 for 38", factor=2)
)
def corollary4_b_repaired(factor: Real | int = 38) -> Stating:
    yield _SMALL
    yield _within(factor * maximum(eta, 1) * epsilon / beta)
    p = yield proof
    p.defined(p.use(_at_the_estimates(masses), p.hypotheses))
    small = p.use(weights(n=N, C=_EXPONENTS, b=q), A2)
    p.qed(p.use(corollary4_a_repaired), p.have(forall(i, is_pair(i), B(i) <= 1 / beta), small, A2))


def _at_the_estimates(cited: Any) -> Any:
    """A fact of Lemma 17, with max(η, 1)ε for ε."""
    error = maximum(eta, 1) * epsilon
    return cited(n=N, C=_EXPONENTS, b=q, C_hat=eta * A_hat, b_hat=q_hat, epsilon=error)
