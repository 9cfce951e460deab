"""The Tsallis divergence and its conjugate, which open Section I."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real, dot, equal, maximum
from verify.arithmetic.strategies import distributions, magnitudes, rationals, vectors
from verify.claims import Conclusions, Erratum, Foil, Hypotheses, Instance, claim
from verify.claims.proving import by_steps, reals, step
from verify.papers.reps import causes
from verify.papers.reps.tsallis_constants import ALPHA, PARAMETERS, parameters
from verify.solvers.reps import Tsallis, Vector


@st.composite
def arguments(draw: st.DrawFn) -> Instance:
    """η, α, q, an argument u on the scale 1/η, and a distribution λ to compete with λ(u)."""
    n, drawn = draw(st.integers(1, 4)), draw(parameters())
    size = draw(magnitudes(-2, 2)) / drawn["eta"]
    u = tuple(size * x for x in draw(vectors(rationals(-1, 1), n)))
    q, lam = draw(distributions(n, positive=True)), draw(distributions(n))
    return {**drawn, "q": q, "u": u, "lam": lam}


def _two_pairs(first: int) -> Instance:
    half, u = (Fraction(1, 2),) * 2, (Fraction(first), Fraction(0))
    return {"eta": Fraction(1), "alpha": Fraction(2), "q": half, "u": u, "lam": half}


def x_star(eta: Real, alpha: Real, q: Vector, u: Vector) -> Real:
    """The x* at which λ(u) sums to 1."""
    return 1 / (eta * (alpha - 1)) - Tsallis(eta, alpha).level(u, q)


def _objective(eta: Real, alpha: Real, q: Vector, u: Vector, lam: Vector) -> Real:
    return dot(lam, u) - Tsallis(eta, alpha).value(lam, q)


_POSITIVE: Hypotheses = {**PARAMETERS, "q > 0": lambda q: [x > 0 for x in q]}
_SETTING = r"""Let $F(\lambda) = \frac{1}{\eta(\alpha-1)}\bigl(\sum q\,(\lambda/q)^\alpha - 1\bigr)$
    on distributions, with $1 < \alpha \le 2$ and $q > 0$."""
_PAIR = {"eta": reals(gt=0), "alpha": ALPHA, "q": reals(gt=0, le=1), "t": reals(gt=0)}


@claim(
    "reps.tsallis_maximiser",
    title="The maximiser in the Tsallis conjugate",
    statement=_SETTING
    + r""" For every $u$ there is an $x_*$ for which $\lambda(u) = q\,\bigl(\frac{\eta(\alpha -
    1)}{\alpha}(u + x_*)\bigr)^{1/(\alpha-1)}$ is a distribution, with $u + x_* \ge 0$.""",
    given=arguments(),
    hypotheses=_POSITIVE,
    reading="""If such an x* exists, it is the only one at which the positive parts give a
    distribution. So that one is computed, and tested.""",
    erratum=Erratum(
        _two_pairs(8),
        r"""The formula lacks a positive part. With $\alpha = 2$, $\eta = 1$, $q = (\frac12,
        \frac12)$ and $u = (8, 0)$, it sums to 1 only at $x_* = -2$, where $\lambda = (\frac32,
        -\frac12)$. The true maximiser is $(1, 0)$.""",
        "Tsallis policies have exact zeros. The later proofs allow for them, and survive.",
        cause=causes.POSITIVE_PART,
    ),
    cost=3,
)
def maximiser(eta: Real, alpha: Real, q: Vector, u: Vector) -> Conclusions:
    x = x_star(eta, alpha, q, u)
    yield [u_i + x >= 0 for u_i in u]


def _maximises(
    eta: Real, alpha: Real, q: Vector, u: Vector, lam: Vector, factor: Real | int = 1
) -> Conclusions:
    x, scale = x_star(eta, alpha, q, u), factor * eta * (alpha - 1) / alpha
    best = [q_i * (scale * maximum(u_i + x, 0)) ** (1 / (alpha - 1)) for q_i, u_i in zip(q, u)]
    yield "a distribution", sum(best) == 1
    yield "the maximum", _objective(eta, alpha, q, u, lam) <= _objective(eta, alpha, q, u, best)


@step(
    "reps.tsallis_maximiser.step1",
    step_of="reps.tsallis_maximiser",
    title="A power lies above its tangent",
    lead=r"With $t$ the ratio of a rival's mass to that of $\lambda(u)$, $F$ is convex.",
    over={"alpha": ALPHA, "t": reals(ge=0)},
)
def tangent(alpha: Real, t: Real) -> Conclusions:
    yield t**alpha >= 1 + alpha * (t - 1)


maximiser_repaired = maximiser.repaired(
    statement=_SETTING
    + r""" For every $u$ there is an $x_*$ for which $$\lambda(u) = q\,\Bigl(\frac{\eta(\alpha -
    1)}{\alpha}(u + x_*)_+\Bigr)^{1/(\alpha-1)}$$ is a distribution. It maximises $\langle \lambda,
    u\rangle - F(\lambda)$.""",
    conclusions=_maximises,
    main="the maximum",
    reading="",
    foil=Foil("1.001η for η in λ(u)", factor=R("1.001")),
)


def _formula(eta: Real, alpha: Real, q: Vector, u: Vector, power: Real | int = 0) -> Conclusions:
    lam, x = Tsallis(eta, alpha).maximiser(u, q), x_star(eta, alpha, q, u)
    terms = [
        u_i - (u_i + x) / alpha * lam_i**power + 1 / (eta * (alpha - 1))
        for u_i, lam_i in zip(u, lam)
    ]
    yield _objective(eta, alpha, q, u, lam) == dot(lam, terms)


@claim(
    "reps.tsallis_conjugate",
    title="The Tsallis conjugate",
    statement=_SETTING
    + r""" With $\lambda = \lambda(u)$, $$F^*(u) = \Bigl\langle \lambda,\, u - \frac{u +
    x_*}{\alpha}\lambda^{\alpha-1} + \frac{1}{\eta(\alpha - 1)}\Bigr\rangle.$$""",
    given=arguments(),
    hypotheses=_POSITIVE,
    uses=("reps.tsallis_maximiser",),
    erratum=Erratum(
        _two_pairs(0),
        r"""The factor $\lambda^{\alpha-1}$ is stray: $(u + x_*)/\alpha$ already equals
        $(\lambda/q)^{\alpha-1}/(\eta(\alpha - 1))$. At $u = 0$ the maximiser is $q$ and
        $F^*(0) = 0$, while the formula gives $1/2$ for $\alpha = 2$, $\eta = 1$ and two pairs.""",
        r"""None. The printed $J_D$ carries the same factor, but the proofs use only that it is the
        maximum of the Lagrangian.""",
        kind="slip",
        severity="slip",
    ),
    cost=3,
)
def conjugate(eta: Real, alpha: Real, q: Vector, u: Vector) -> Conclusions:
    yield from _formula(eta, alpha, q, u, power=alpha - 1)


@step(
    "reps.tsallis_conjugate.step1",
    step_of="reps.tsallis_conjugate",
    title="One pair's share of the conjugate",
    lead=r"""Where $\lambda = qt > 0$, the maximiser has $u + x_* = \alpha t^{\alpha-1}/(\eta(\alpha
    - 1))$. So the pair's term of $F$ is its term in the formula.""",
    over=_PAIR,
)
def share(eta: Real, alpha: Real, q: Real, t: Real) -> Conclusions:
    shifted = alpha * t ** (alpha - 1) / (eta * (alpha - 1))
    term = q * (t**alpha - t) / (eta * (alpha - 1))
    yield equal(term, q * t * (shifted / alpha - 1 / (eta * (alpha - 1))))


conjugate_repaired = conjugate.repaired(
    statement=_SETTING
    + r""" With $\lambda = \lambda(u)$, $$F^*(u) = \Bigl\langle \lambda,\, u - \frac{u +
    x_*}{\alpha} + \frac{1}{\eta(\alpha - 1)}\Bigr\rangle.$$""",
    conclusions=_formula,
    foil=Foil("a stray factor λ^0.001", power=R("0.001")),
    proof=by_steps(
        "Both sides are sums over pairs, to which a pair of no mass adds nothing.", share
    ),
)
