"""The steps in the proof of Lemma 20."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.arithmetic.strategies import rationals
from verify.claims import Conclusions, Erratum, Foil
from verify.claims.proving import reals, step
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, between, forall, proof, real
from verify.logic.library.powers import multiplied
from verify.papers.reps.model.hypotheses import ETA
from verify.papers.reps.model.symbols import eta
from verify.papers.reps.model.tsallis import RANGE, TSALLIS, alpha, marginal_cost, one_state, power
from verify.papers.reps.tsallis_constants import ALPHA, parameters

mass, weight, other = real("lam", r"\lambda"), real("q"), real("y")
_MASSES = rationals(0, 1, open_low=True)


def _with_others(eta: Real, alpha: Real, lam: Real) -> dict[Any, Any]:
    return one_state(eta, alpha, [R(1)]) | {other: [lam / 2, lam * R("1.000001"), 3 * lam]}


_ONE_PAIR: dict[str, Any] = {
    "setting": TSALLIS,
    "bind": _with_others,
    "given": st.builds(lambda x, lam, q: {**x, "lam": lam, "q": q}, parameters(), _MASSES, _MASSES),
    "cost": 4,
}
_DERIVATIVE = r"""An entry of the gradient of ${}$ depends on one mass alone. Its change lies
    between those that the Hessian's entry predicts at the two ends. So that entry is its
    derivative."""


def _entry(eta: Any, alpha: Any, lam: Any, q: Any) -> Any:
    return alpha * lam ** (alpha - 2) / (eta * q ** (alpha - 1))


def _differentiates(multiple: Any) -> Stating:
    yield from (ETA, RANGE, assume({"λ, q > 0": [mass > 0, weight > 0]}))
    change = multiple * (marginal_cost(other, weight) - marginal_cost(mass, weight))
    low, high = (_entry(eta, alpha, at, weight) * (other - mass) for at in (other, mass))
    yield forall(other, other > 0, between(low, change, high))


@theorem(
    "reps.lemma20.step1",
    step_of="reps.lemma20",
    title="The Hessian of the Tsallis divergence",
    lead=_DERIVATIVE.format(r"D_\alpha"),
    erratum=Erratum(
        {"eta": Fraction(2), "alpha": Fraction(2), "lam": Fraction(1, 2), "q": Fraction(1, 2)},
        r"$D_\alpha$ has no $\eta$ in it. These are the entries for $F = D_\alpha/\eta$.",
        "None: the lemma is about $F$.",
        severity="slip",
    ),
    **_ONE_PAIR,
)
def hessian() -> Stating:
    yield from _differentiates(eta)


def _hessian_of_F(factor: Real | int = 1) -> Stating:
    yield from _differentiates(factor)


hessian_repaired = hessian.repaired(
    _hessian_of_F,
    lead=_DERIVATIVE.format("F"),
    foil=Foil("1.001 F for F", factor=R("1.001")),
)


@proof(hessian_repaired)
def _(p: Derivation) -> None:
    with p.show(""):
        ranges = [*p.hypotheses, other > 0]
        for x, y in (mass, other), (other, mass):
            ratio, rate = y / x, alpha * power(x / weight) / eta
            bernoulli = p.calculus(power(ratio) <= 1 + (alpha - 1) * (ratio - 1), ranges)
            change = marginal_cost(y, weight) - marginal_cost(x, weight)
            predicted = _entry(eta, alpha, x, weight) * (y - x)
            left = p.calculus(predicted == rate * (ratio - 1), ranges)
            right = p.calculus(change == rate * ((power(ratio) - 1) / (alpha - 1)), ranges)
            sides = {
                "x": predicted,
                "y": change,
                "a": ratio - 1,
                "b": (power(ratio) - 1) / (alpha - 1),
            }
            p.know(p.use(multiplied(k=rate, **sides), bernoulli, left, right))
        p.qed()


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
