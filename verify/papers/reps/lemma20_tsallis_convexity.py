"""Lemma 20: the Tsallis regulariser is strongly convex."""

from verify.papers.reps.theory.tsallis import *

from .instances import binds, draws, edges


@tsallis_dual.theorem(
    "reps.lemma20",
    title="The Tsallis regulariser is strongly convex",
    bind=binds.one_state,
    given=draws.two_distributions(),
    edges=(edges.TO_A_VERTEX,),
    foil=Foil("2.001 α/η for α/η", factor=R("2.001")),
    method="Where λ ≠ w, no instance can pass the ratio 1/2: on distributions the modulus is 2α/η.",
)
def lemma20(factor: Real | int = 1) -> Stating:
    yield assume(is_distribution(lam), is_distribution(w))
    square = (w(i) - lam(i)) ** 2
    yield above_tangent(lam, w) >= factor * alpha / (2 * eta) * over_pairs(square)
    p = yield proof
    same = p.termwise(over_pairs(square) == over_pairs((w - lam) * (w - lam)))
    p.qed(p.use(strongly_convex), same, convexity.norms_compared["ℓ2 and ℓ1"](n=N, x=w - lam))


mass, weight, other = real("lam", r"\lambda"), real("q"), real("y")
_MASSES = rationals(0, 1, open_low=True)


def _with_others(eta: Real, alpha: Real, lam: Real) -> dict[Any, Any]:
    return binds.one_state(eta, alpha, [R(1)]) | {other: [lam / 2, lam * R("1.000001"), 3 * lam]}


one_pair = TSALLIS.narrowed(
    ETA, RANGE, bind=_with_others, given=with_more(parameters(), lam=_MASSES, q=_MASSES), cost=4
)
_DERIVATIVE = r"""An entry of the gradient of ${}$ depends on one mass alone. Its change lies
    between those that the Hessian's entry predicts at the two ends. So that entry is its
    derivative."""


def _entry(eta: Any, alpha: Any, lam: Any, q: Any) -> Any:
    return alpha * lam ** (alpha - 2) / (eta * q ** (alpha - 1))


def _differentiates(multiple: Any) -> Stating:
    yield assume({"λ, q > 0": [mass > 0, weight > 0]})
    change = multiple * (marginal_cost(other, weight) - marginal_cost(mass, weight))
    low, high = (_entry(eta, alpha, at, weight) * (other - mass) for at in (other, mass))
    yield forall(other, other > 0, between(low, change, high))


@one_pair.theorem(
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
)
def hessian() -> Stating:
    yield from _differentiates(eta)


@hessian.repairing(lead=_DERIVATIVE.format("F"), foil=Foil("1.001 F for F", factor=R("1.001")))
def hessian_repaired(factor: Real | int = 1) -> Stating:
    yield from _differentiates(factor)
    p = yield proof
    with p.show(""):
        for x, y in (mass, other), (other, mass):
            predicted, rate = _entry(eta, alpha, x, weight), alpha * power(x / weight) / (eta * x)
            same = p.calculus(predicted == rate, eta > 0, p["1 < α ≤ 2"], p["λ, q > 0"], other > 0)
            change = marginal_cost(y, weight) - marginal_cost(x, weight)
            below = p.have(change <= rate * (y - x), p.use(power_tangent(x=x, y=y, z=weight)))
            p.know(p.have(change <= predicted * (y - x), below, same))


@scalars.step(
    "reps.lemma20.step2",
    step_of="reps.lemma20",
    title="Each entry of the Hessian is at least α/η",
    over={"lam": reals(gt=0, le=1, tex=r"\lambda"), "q": reals(gt=0, le=1)},
)
def least_entry(eta: Real, alpha: Real, lam: Real, q: Real) -> Conclusions:
    yield _entry(eta, alpha, lam, q) >= alpha / eta
