"""The conjugate of the relative entropy, for vectors of any length."""

from verify.logic.library.elementary import log_of_product
from verify.logic.library.sums import positive_sum
from verify.theories.convex import *

from .instances import draws
from .theory import MAIN_TEXT, named

eta, (q, u), lam, i = real("eta"), map(point, "qu"), point("lam", r"\lambda"), COORDINATES.index


@define("F(#1)", lam)
def penalty(lam: Vector) -> Formula:
    """The regulariser."""
    return (kl(lam, q) - mass(lam)) / eta


@named("Z")
def Z() -> Formula:
    """The sum that normalises the maximiser."""
    return COORDINATES.total(lambda i: q(i) * exp(eta * u(i)))


@named(r"\lambda^u")
def tilted() -> Vector:
    """The maximiser."""
    return COORDINATES.entries(lambda i: q(i) * exp(eta * u(i)) / Z)


@euclidean.theorem(
    "reps.duality.conjugate",
    title="The conjugate of the relative entropy",
    given=draws.entropy_points(),
    foil=Foil("1.001 times the divergence", factor=R("1.001")),
    reading=MAIN_TEXT,
    cost=2,
)
def conjugate(factor: Real | int = 1) -> Stating:
    r"""The largest value of $\langle \lambda, u\rangle - F(\lambda)$ over distributions is $F^*(u)
    = (1 + \log Z)/\eta$, and $\lambda^u$ alone attains it."""
    yield assume({"η > 0": eta > 0, "q > 0": q > 0, "λ is a distribution": in_simplex(lam)})
    lost = kl(lam, tilted)
    yield "identity", dot(lam, u) - penalty(lam) == (1 + log(Z)) / eta - factor * lost / eta
    yield "distribution", mass(tilted) == 1
    yield "elsewhere", lost >= norm(lam - tilted, 1) ** 2 / 2
    p = yield proof
    whole = p.use(positive_sum(f=lambda i: q(i) * exp(eta * u(i)), low=0, high=n - 1), q > 0)
    p.know(whole, p.have(tilted > 0, q > 0, whole))
    unit = p.have("distribution", p.termwise(mass(tilted) == Z / Z))
    with p.each_term(kl(lam, q) - lost == eta * dot(lam, u) - log(Z) * mass(lam)) as logs:
        own = p.calculus(log(tilted(i)) == log(q(i)) + eta * u(i) - log(Z), q(i) > 0, Z > 0)
        p.qed(own, log_of_product["quotient"](x=lam(i), y=[q(i), tilted(i)]), in_simplex(lam))
    p.defined(whole, q > 0, tilted > 0)
    p.have("identity", logs)
    p.use(pinsker(u=lam, v=tilted), unit)
