"""The relative entropy, for vectors of any length: its conjugate, and its strong convexity."""

from verify.papers.reps.theory.language import *

from .instances import draws, edges
from .theory.symbols import MAIN_TEXT, i, lam, u, w

n, eta, q = integer("n"), real("eta"), vector("q")


def summed(term: Any) -> Formula:
    return total(i, 0, n - 1, term)


def each(condition: Any) -> Any:
    return forall(i, between(0, i, n - 1), condition)


@define(r"\mathrm{KL}(#1 \,\|\, #2)", lam, w)
def divergence(lam: Any, w: Any) -> Any:
    """The relative entropy."""
    return summed(cases(lam(i) > 0, lam(i) * log(lam(i) / w(i)), 0))


@define("F(#1)", lam)
def penalty(lam: Any) -> Any:
    """The regulariser."""
    return (divergence(lam, q) - summed(lam)) / eta


@define("Z")
def _partition() -> Any:
    """The sum that normalises the maximiser."""
    return summed(q(i) * exp(eta * u(i)))


@define(r"\lambda^u_{#1}", i)
def tilt(i: Any) -> Any:
    """The maximiser."""
    return q(i) * exp(eta * u(i)) / _partition()


partition, tilted = _partition(), entries(i, tilt(i))


@theorem(
    "reps.duality.conjugate",
    title="The conjugate of the relative entropy",
    lead=r"""The largest value of $\langle \lambda, u\rangle - F(\lambda)$ over distributions is
    $F^*(u) = (1 + \log Z)/\eta$, and $\lambda^u$ alone attains it.""",
    given=draws.entropy_points(),
    bind=lambda u: {n: len(u)},
    foil=Foil("1.001 times the divergence", factor=R("1.001")),
    reading=MAIN_TEXT,
    cost=2,
)
def conjugate(factor: Real | int = 1) -> Stating:
    yield assume({"η > 0": eta > 0, "q > 0": each(q(i) > 0)})
    yield assume({"λ is a distribution": [each(lam(i) >= 0), summed(lam) == 1]})
    gain, lost = summed(lam(i) * u(i)) - penalty(lam), divergence(lam, tilted)
    yield "identity", gain == (1 + log(partition)) / eta - factor * lost / eta
    yield "distribution", summed(tilt(i)) == 1
    yield "elsewhere", lost >= summed(abs(lam(i) - tilt(i))) ** 2 / 2
    p = yield proof
    ends = {"low": 0, "high": n - 1}
    filled = p.have(n >= 1, summed(lam))
    p.know(p.use(positive_sum(f=lambda i: q(i) * exp(eta * u(i)), **ends), filled))
    p.know(p.have(each(tilt(i) > 0), p["q > 0"]))
    whole = p.termwise(summed(tilt(i)) == partition / partition)
    unit = p.have("distribution", whole)
    shifted = summed(lam(i) * (eta * u(i) - log(partition)))
    with p.each_term(divergence(lam, q) - divergence(lam, tilted) == shifted) as logs:
        quotients = log_of_product["quotient"](x=lam(i), y=[q(i), tilt(i)])
        tilting = p.calculus(
            log(tilt(i)) == log(q(i)) + eta * u(i) - log(partition), q(i) > 0, partition > 0
        )
        p.qed(quotients, tilting, p["λ is a distribution"])
    linear = p.termwise(shifted == eta * summed(lam(i) * u(i)) - log(partition) * summed(lam))
    p.have("identity", logs, linear)
    p.use(pinsker(f=lam, g=tilt, **ends), unit, p["λ is a distribution"], p["q > 0"])


x, y = vector("x"), vector("y")


@theorem(
    "reps.lemma3.step1",
    step_of="reps.lemma3",
    title="The regulariser is strongly convex",
    lead=r"The gradient of $F$ at $y$ has the entries $\frac1\eta\log(y_i/q_i)$.",
    given=draws.entropy_pairs(),
    bind=lambda x: {n: len(x)},
    edges=(edges.NEAR_HALVES,),
    foil=Foil("1.001/η for 1/η", factor=R("1.001")),
    cost=2,
)
def lemma3_step1(factor: Real | int = 1) -> Stating:
    yield assume({"η > 0": eta > 0, "signs": each([q(i) > 0, x(i) >= 0, y(i) > 0])})
    yield assume({"x and y are distributions": [summed(x) == 1, summed(y) == 1]})
    above = penalty(x) - penalty(y) - summed(log(y(i) / q(i)) * (x(i) - y(i))) / eta
    yield above >= factor * summed(abs(x(i) - y(i))) ** 2 / (2 * eta)
    p = yield proof
    signs = p["signs"]
    logs = log_of_product["quotient"](x=[x(i), y(i)], y=[y(i), q(i)])
    crossed = summed(x(i) * log(y(i) / q(i)))
    split = p.termwise(divergence(x, q) == divergence(x, y) + crossed, logs, signs)
    tangent = summed(log(y(i) / q(i)) * (x(i) - y(i)))
    slope = p.termwise(tangent == crossed - divergence(y, q), signs)
    p.defined(signs)
    p.qed(split, slope, p.use(pinsker(f=x, g=y, low=0, high=n - 1), signs))
