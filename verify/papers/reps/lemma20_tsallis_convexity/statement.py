"""The statement of Lemma 20."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.arithmetic import R, Real
from verify.arithmetic.strategies import distributions, magnitudes
from verify.claims import Foil, Instance
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, lemma, proof, real
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.symbols import eta, i, is_distribution, lam, over_pairs, q, w
from verify.papers.reps.model.tsallis import POSED, TSALLIS, alpha, one_state
from verify.papers.reps.model.tsallis_facts import (
    above_tangent,
    blend,
    excess,
    excesses,
    shares,
    signs,
)
from verify.papers.reps.tsallis_constants import parameters


@st.composite
def two_distributions(draw: st.DrawFn) -> Instance:
    """η, α, q, and distributions λ and w that may be near each other."""
    n, step = draw(st.integers(2, 4)), draw(magnitudes(-6, 0))
    q, x, far = draw(distributions(n, positive=True)), *(draw(distributions(n)) for _ in "xy")
    y = tuple(a + step * (b - a) for a, b in zip(x, far))
    return {**draw(parameters()), "q": q, "lam": x, "w": y}


_HALF, _VERTEX = (Fraction(1, 2),) * 2, (Fraction(1), Fraction(0))


@theorem(
    "reps.lemma20",
    title="The Tsallis regulariser is strongly convex",
    setting=TSALLIS,
    bind=one_state,
    given=two_distributions(),
    edges=({"eta": Fraction(1), "alpha": Fraction(2), "q": _HALF, "lam": _HALF, "w": _VERTEX},),
    foil=Foil("2.001 α/η for α/η", factor=R("2.001")),
    method="Where λ ≠ w, no instance can pass the ratio 1/2: on distributions the modulus is 2α/η.",
)
def lemma20(factor: Real | int = 1) -> Stating:
    yield from (*POSED, assume(is_distribution(lam), is_distribution(w)))
    yield above_tangent(lam, w) >= factor * alpha / (2 * eta) * over_pairs((w(i) - lam(i)) ** 2)


@lemma
def _unweighted() -> Stating:
    x, y, z = map(real, "xyz")
    yield assume(z > 0, z <= 1, y >= 0, x * z >= y)
    yield x >= y


@proof(_unweighted)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@proof(lemma20)
def _(p: Derivation) -> None:
    signs(p)
    pairs, modulus = p.use(excesses), alpha / (2 * eta)
    small = [p.use(shares["pairs"](lam=each), mdp["q"]) for each in (lam, w, q)]
    omega, square = blend(lam(i), w(i), q(i)), (w(i) - lam(i)) ** 2
    with p.each_term(over_pairs(excess(lam, w, i)) >= modulus * over_pairs(square), i) as summed:
        light = p.have(omega <= 1, small)
        p.use(_unweighted(x=excess(lam, w, i), y=modulus * square, z=omega), pairs, light)
    p.qed(pairs, summed)
