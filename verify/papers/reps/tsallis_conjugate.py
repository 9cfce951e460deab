"""The Tsallis divergence and its conjugate, which open Section I."""

from verify.papers.reps.theory.tsallis import *

from .instances import binds, draws, edges

any_argument = tsallis_dual.narrowed(bind=binds.one_state, given=draws.arguments(), cost=3)


@any_argument.theorem(
    "reps.tsallis_maximiser",
    title="The maximiser in the Tsallis conjugate",
    reading="""If such an x* exists, it is the only one at which the positive parts give a
    distribution. So that one is computed, and tested.""",
    erratum=Erratum(
        edges.two_pairs(8),
        r"""The formula lacks a positive part. With $\alpha = 2$, $\eta = 1$, $q = (\frac12,
        \frac12)$ and $u = (8, 0)$, it sums to 1 only at $x_* = -2$, where $\lambda = (\frac32,
        -\frac12)$. The true maximiser is $(1, 0)$.""",
        "Tsallis policies have exact zeros. The later proofs allow for them, and survive.",
        cause=causes.POSITIVE_PART,
    ),
)
def maximiser() -> Stating:
    r"""The maximiser is given as $\lambda(u) = q\,\bigl(\frac{\eta(\alpha - 1)}{\alpha}(u +
    x_*)\bigr)^{1/(\alpha-1)}$, for an $x_*$ at which that is a distribution."""
    yield forall(i, is_pair(i), u(i) + x_star(u) >= 0)


@scalars.step(
    "reps.tsallis_maximiser.step1",
    step_of="reps.tsallis_maximiser",
    title="A power lies above its tangent",
    lead=r"With $t$ the ratio of a rival's mass to that of $\lambda(u)$, $F$ is convex.",
    over={"t": reals(ge=0)},
)
def tangent(alpha: Real, t: Real) -> Conclusions:
    yield t**alpha >= 1 + alpha * (t - 1)


@maximiser.repairing(reading="", foil=Foil("1.001η for η in λ(u)", factor=R("1.001")))
def maximiser_repaired(factor: Real | int = 1) -> Stating:
    r"""With positive parts, $\lambda(u)$ maximises $\langle \lambda, u\rangle - F(\lambda)$."""
    yield from (*POSED, assume(is_distribution(lam)))
    yield "the maximum", gain(lam, u) <= gain(tilt(u), u)
    yield "a distribution", is_distribution(tilt(u))
    yield "the formula", forall(i, is_pair(i), tilt(u)(i) == poured(factor * (u(i) + x_star(u)), i))
    p = yield proof
    p.know(shape := p.use(pours(lam=tilt(u), gains=u, w=lam)))
    p.qed(shape, model.tsallis_tilted["λ(u)"](gains=u))


def _formula(stray: Any) -> Stating:
    yield from POSED
    best = tilt(u)
    share = u(i) - (u(i) + x_star(u)) / alpha * stray(best(i)) + scaled(1)
    yield gain(best, u) == over_pairs(best(i) * share)


@any_argument.theorem(
    "reps.tsallis_conjugate",
    title="The Tsallis conjugate",
    erratum=Erratum(
        edges.two_pairs(0),
        r"""The factor $\lambda^{\alpha-1}$ is stray: $(u + x_*)/\alpha$ already equals
        $(\lambda/q)^{\alpha-1}/(\eta(\alpha - 1))$. At $u = 0$ the maximiser is $q$ and
        $F^*(0) = 0$, while the formula gives $1/2$ for $\alpha = 2$, $\eta = 1$ and two pairs.""",
        r"""None. The printed $J_D$ carries the same factor, but the proofs use only that it is the
        maximum of the Lagrangian.""",
        severity="slip",
    ),
)
def conjugate() -> Stating:
    """The left side is $F^*(u)$."""
    yield from _formula(power)


@scalars.step(
    "reps.tsallis_conjugate.step1",
    step_of="reps.tsallis_conjugate",
    title="One pair's share of the conjugate",
    lead=r"""Where $\lambda = qt > 0$, the maximiser has $u + x_* = \alpha t^{\alpha-1}/(\eta(\alpha
    - 1))$. So the pair's term of $F$ is its term in the formula.""",
    over={"q": reals(gt=0, le=1), "t": reals(gt=0)},
)
def share(eta: Real, alpha: Real, q: Real, t: Real) -> Conclusions:
    shifted = alpha * t ** (alpha - 1) / (eta * (alpha - 1))
    term = q * (t**alpha - t) / (eta * (alpha - 1))
    yield equal(term, q * t * (shifted / alpha - 1 / (eta * (alpha - 1))))


@conjugate.repairing(foil=Foil("a stray factor 1.001", factor=R("1.001")))
def conjugate_repaired(factor: Real | int = 1) -> Stating:
    yield from _formula(lambda _: factor)
    p = yield proof
    best = tilt(u)
    p.know(shape := p.use(pours(lam=best, gains=u, w=best)))
    penalty = over_pairs(best(i) * cost(best(i), q(i)))
    whole = p.statement.conclusions[""].args[1]
    with p.each_term(over_pairs(best(i) * u(i)) - penalty == whole, i) as pairs:
        paid = cost(best(i), q(i)) == (u(i) + x_star(u)) / alpha - scaled(1)
        p.qed(p.have([best(i) >= 0, implies(best(i) > 0, paid)], shape, slope(best, i)))
    p.qed(pairs, p.use(model.tsallis_regulariser(lam=best), shape))
