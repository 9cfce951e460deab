"""The steps in the proof of Lemma 18."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, chain, dot, maximum, minus, norm, sqrt, squared_norm
from verify.arithmetic.strategies import magnitudes, rationals, vectors
from verify.claims import About, Conclusions, Erratum, Foil, Instance, claim
from verify.claims.proving import step
from verify.mdp import MDP, Table
from verify.mdp.generators import mdps
from verify.mdp.model import dense
from verify.papers.reps.assumptions import ASSUMPTION_2, POSITIVE_ETA
from verify.papers.reps.corollary5_sampled_weights import XI
from verify.papers.reps.lemma18_plug_in_gradient.statement import GRADIENT, Estimator
from verify.solvers.reps import KL, Vector, flat, gradient, tabulated
from verify.solvers.reps.estimators import mean_gradient, sampled_gradient, weights
from verify.solvers.reps.sampling import transitions


def _near_weights(M: MDP) -> st.SearchStrategy[Instance]:
    return st.fixed_dictionaries(
        {
            "eta": magnitudes(-2, 1),
            "v": vectors(rationals(-2, 2), M.S),
            "errors": vectors(rationals(-1, 1), len(M.pairs)),
        }
    )


def _B_hat(M: MDP, eta: Real, v: Vector, errors: Vector) -> Table:
    return tabulated(M, [B * (1 + e) for B, e in zip(flat(weights(M, eta, v)), errors)])


def _moves(M: MDP, B_hat: Table) -> list[Vector]:
    """∇̂J_D − (1 − γ)μ, for each sample that can occur."""
    source = [(1 - M.gamma) * m for m in M.mu]
    return [minus(sampled_gradient(M, B_hat, x), source) for x in transitions(M)]


_JUMP = {
    "M": dense("99/100", [[[0, 1]], [[1, 0]]], [[1], [0]]),
    "eta": Fraction(10),
    "v": (Fraction(0),) * 2,
    "errors": (Fraction(1, 10),) * 2,
}
_LINE: dict[str, Any] = {
    "step_of": "reps.lemma18",
    "given": About("M", mdps(states=(1, 3), actions=(1, 2), rewards=(0, 1)), _near_weights),
    "hypotheses": {**ASSUMPTION_2, **POSITIVE_ETA},
    "edges": [_JUMP],
    "cost": 4,
}


@claim(
    "reps.lemma18.step1",
    title="With the true weights the estimator is unbiased",
    statement=r"""For a sample $(s, a, s')$ from $q \times P$,
    $$\nabla J_D(v) = (1 - \gamma)\mu + \mathbb E\bigl[B^v_{s,a}(\gamma e_{s'} - e_s)\bigr].$$""",
    foil=Foil("the weights of 1.01 η", share=R("1.01")),
    **_LINE,
)
def unbiased(M: MDP, eta: Real, v: Vector, share: Number = 1) -> Conclusions:
    B = weights(M, share * eta, v)
    samples = [sampled_gradient(M, B, x) for x in transitions(M)]
    for entry, values in zip(gradient(M, KL(eta), v), zip(*samples)):
        yield Estimator(M, B).expectation(values) == entry


@claim(
    "reps.lemma18.step2",
    title="One sample moves at most two entries",
    statement=GRADIENT
    + r""" Let $\hat B \ge 0$. In $\ell_1$, and so in $\ell_2$ and $\ell_\infty$,
    $$\|\hat\nabla - (1 - \gamma)\mu\| \le 2\max\hat B, \qquad
    \|\mathbb E\hat\nabla - (1 - \gamma)\mu\| \le 2\max\hat B.$$""",
    foil=Foil("1.98 for 2", C=R("1.98")),
    **_LINE,
)
def two_entries(M: MDP, eta: Real, v: Vector, errors: Vector, C: Number = 2) -> Conclusions:
    B_hat = _B_hat(M, eta, v, errors)
    bound, moves = C * maximum(flat(B_hat)), _moves(M, B_hat)
    yield "a sample", [norm(move, 1) <= bound for move in moves]
    yield "the mean", norm(map(Estimator(M, B_hat).expectation, zip(*moves)), 1) <= bound


@claim(
    "reps.lemma18.step3",
    title="The bias is the mean error of the weights",
    statement=GRADIENT
    + r""" If $|\hat B - B^v| \le \zeta B^v$, then every entry of $\mathbb E\hat\nabla -
    \nabla J_D(v)$, and even its $\ell_1$ norm, is at most $(1 + \gamma)\zeta$.""",
    foil=Foil("0.99 (1 + γ) for 1 + γ", share=R("0.99")),
    **_LINE,
)
def bias(M: MDP, eta: Real, v: Vector, errors: Vector, share: Number = 1) -> Conclusions:
    error = minus(mean_gradient(M, _B_hat(M, eta, v, errors)), gradient(M, KL(eta), v))
    yield norm(error, 1) <= share * (1 + M.gamma) * maximum(map(abs, errors))


def _loops(M: MDP) -> Vector:
    """P(s|s,a)."""
    return [dict(M.successors[s][a]).get(s, 0) for s, a in M.pairs]


@claim(
    "reps.lemma18.step4",
    title="The second moment of the estimator",
    statement=GRADIENT
    + r""" Then $$\begin{aligned} \mathbb E\|\hat\nabla - \mathbb E\hat\nabla\|_2^2
    &\le \mathbb E\|\hat\nabla\|_2^2 \\
    &= \sum q_{s,a}\hat B_{s,a}^2\bigl(\gamma^2 + (1 - 2\gamma)P_a(s|s)\bigr) \\
    &\le (1 + \gamma^2)\sum q_{s,a}\hat B_{s,a}^2.\end{aligned}$$""",
    reading="The printed sums leave s free; they are summed over it.",
    erratum=Erratum(
        _JUMP,
        r"""The equality leaves out $(1 - \gamma)\mu$, and has $(1 - 2\gamma)P_a(s|s)$ for
        $1 - 2\gamma P_a(s|s)$.""",
        "None: (33) holds.",
        kind="slip",
        severity="slip",
    ),
    **_LINE,
)
def second_moment(M: MDP, eta: Real, v: Vector, errors: Vector) -> Conclusions:
    B_hat, gamma = _B_hat(M, eta, v, errors), M.gamma
    estimator, terms = Estimator(M, B_hat), [q * B**2 for q, B in zip(flat(M.q), flat(B_hat))]
    moment = estimator.expectation(
        [squared_norm(sampled_gradient(M, B_hat, x)) for x in transitions(M)]
    )
    printed = dot(terms, [gamma**2 + (1 - 2 * gamma) * p for p in _loops(M)])
    yield "variance", estimator.variance() <= moment
    yield "identity", moment == printed
    yield "bound", printed <= (1 + gamma**2) * sum(terms)


def _second_moment(M: MDP, eta: Real, v: Vector, errors: Vector, share: Number = 1) -> Conclusions:
    B_hat, gamma = _B_hat(M, eta, v, errors), M.gamma
    estimator, terms = Estimator(M, B_hat), [q * B**2 for q, B in zip(flat(M.q), flat(B_hat))]
    moment = estimator.expectation([squared_norm(move) for move in _moves(M, B_hat)])
    yield "identity", moment == dot(terms, [1 + gamma**2 - 2 * gamma * p for p in _loops(M)])
    yield "bounds", chain(estimator.variance(), moment, share * (1 + gamma**2) * sum(terms))


second_moment_repaired = second_moment.repaired(
    statement=GRADIENT
    + r""" Then $$\begin{aligned} \mathbb E\|\hat\nabla - \mathbb E\hat\nabla\|_2^2
    &\le \mathbb E\|\hat\nabla - (1 - \gamma)\mu\|_2^2 \\
    &= \sum q_{s,a}\hat B_{s,a}^2\bigl(1 + \gamma^2 - 2\gamma P_a(s|s)\bigr) \\
    &\le (1 + \gamma^2)\sum q_{s,a}\hat B_{s,a}^2.\end{aligned}$$""",
    reading="",
    conclusions=_second_moment,
    main="bounds",
    foil=Foil("0.99 (1 + γ²) in the last line", share=R("0.99")),
)


@step(
    "reps.lemma18.step5",
    step_of="reps.lemma18",
    title="The frequencies are not much too small",
    lead=r"Lemma 14 with $\epsilon = \xi/\sqrt{120}$ bounds $q/\hat q$ by the left side.",
    over=XI,
)
def frequencies(xi: Real) -> Conclusions:
    yield 1 / (1 - R("3.69") * xi / sqrt(120)) <= 1 + 4 * xi
