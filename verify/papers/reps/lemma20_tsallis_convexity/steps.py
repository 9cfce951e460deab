"""The steps in the proof of Lemma 20."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real, equal
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Erratum, Foil, Instance, claim
from verify.claims.proving import reals, step, symbolically
from verify.papers.reps.tsallis_constants import ALPHA, PARAMETERS, parameters
from verify.solvers.reps import Tsallis


@cache
def pair_derivative(order: int) -> Callable[..., Any]:
    """A derivative in λ of one pair's term of F, by sympy, as a function of η, α, λ and q."""
    import sympy

    eta, alpha, lam, q = names = sympy.symbols("eta alpha lam q", positive=True)
    return sympy.lambdify(names, sympy.diff(Tsallis(eta, alpha).value([lam], [q]), lam, order))


def _symbolic_pair() -> list[Instance]:
    import sympy

    return [{name: sympy.Symbol(name, positive=True) for name in ("eta", "alpha", "lam", "q")}]


_MASSES = rationals(0, 1, open_low=True)
ONE_PAIR: dict[str, Any] = {
    "given": st.builds(lambda x, lam, q: {**x, "lam": lam, "q": q}, parameters(), _MASSES, _MASSES),
    "hypotheses": {**PARAMETERS, "λ, q > 0": lambda lam, q: [lam > 0, q > 0]},
    "cost": 4,
}
BY_SYMPY = symbolically(_symbolic_pair, "one pair, since F is a sum over pairs")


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
        severity="slip",
    ),
    **ONE_PAIR,
)
def hessian(eta: Real, alpha: Real, lam: Real, q: Real) -> Conclusions:
    yield pair_derivative(2)(R(1), alpha, lam, q) == _entry(eta, alpha, lam, q)


def _entry(eta: Real, alpha: Real, lam: Real, q: Real) -> Real:
    return alpha * lam ** (alpha - 2) / (eta * q ** (alpha - 1))


def _hessian_of_F(
    eta: Real, alpha: Real, lam: Real, q: Real, factor: Real | int = 1
) -> Conclusions:
    yield equal(pair_derivative(2)(eta, alpha, lam, q), factor * _entry(eta, alpha, lam, q))


hessian_repaired = hessian.repaired(
    statement=r"""$\nabla^2 F(\lambda)$ is diagonal, with entries
    $\alpha\lambda^{\alpha-2}/(\eta q^{\alpha-1})$.""",
    conclusions=_hessian_of_F,
    proof=BY_SYMPY,
    foil=Foil("1.001 times the entries", factor=R("1.001")),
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
