"""The conjugate of the relative entropy, for vectors of any length."""

from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, exp, log
from verify.arithmetic.formula import Formula
from verify.arithmetic.strategies import distributions, magnitudes, rationals, vectors
from verify.claims import Foil, Instance
from verify.claims.theorems import theorem
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    cases,
    define,
    entries,
    forall,
    integer,
    proof,
    real,
    total,
    vector,
)
from verify.logic.library.elementary import log_of_product
from verify.logic.library.entropy import pinsker
from verify.logic.library.sums import positive_sum
from verify.papers.reps.model.symbols import i, lam, u, w

n, eta, q = integer("n"), real("eta"), vector("q")
MAIN_TEXT = """The appendix uses this without stating it. J_P keeps the −1 that is printed in its
regulariser, so J_D carries the matching constant 1/η."""


@st.composite
def _conjugate_points(draw: st.DrawFn) -> Instance:
    n = draw(st.integers(1, 5))
    lam, q = draw(distributions(n, positive=True)), draw(distributions(n, positive=True))
    return {
        "eta": draw(magnitudes(-6, 6)),
        "u": draw(vectors(rationals(-2, 2), n)),
        "lam": lam,
        "q": q,
    }


def summed(term: Any) -> Formula:
    return total(i, 0, n - 1, term)


def each(condition: Any) -> Any:
    return forall(i, between(0, i, n - 1), condition)


@define(r"\mathrm{KL}(#1 \,\|\, #2)", lam, w)
def divergence(lam: Any, w: Any) -> Any:
    return summed(cases(lam(i) > 0, lam(i) * log(lam(i) / w(i)), 0))


@define("F(#1)", lam)
def penalty(lam: Any) -> Any:
    return (divergence(lam, q) - summed(lam)) / eta


@define("Z")
def _partition() -> Any:
    return summed(q(i) * exp(eta * u(i)))


@define(r"\lambda^u_{#1}", i)
def tilt(i: Any) -> Any:
    return q(i) * exp(eta * u(i)) / _partition()


partition, tilted = _partition(), entries(i, tilt(i))


@theorem(
    "reps.duality.conjugate",
    title="The conjugate of the relative entropy",
    lead=r"""The largest value of $\langle \lambda, u\rangle - F(\lambda)$ over distributions is
    $F^*(u) = (1 + \log Z)/\eta$, and $\lambda^u$ alone attains it.""",
    given=_conjugate_points(),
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


@proof(conjugate)
def _(p: Derivation) -> None:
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
