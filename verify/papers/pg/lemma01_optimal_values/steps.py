"""Appendix A.3: the inequalities in the proof of Lemma 1."""

from fractions import Fraction

from verify.arithmetic import R, Real
from verify.claims import Conclusions
from verify.claims.proving import integers, reals, step
from verify.papers.pg.generators import least_root
from verify.papers.pg.ranges import ANY_GAMMA, C_P_TEX, SHALLOW, SHALLOW_IS_IMPLIED, p, r, tau

_TWO_THIRDS = {"γ^(2s) ≥ 2/3": lambda gamma, s: gamma ** (2 * s) >= R(2, 3)}


@step(
    "pg.lemma1.step1",
    step_of="pg.lemma1",
    title="The first two adjoint states prefer a₁",
    over=ANY_GAMMA | {"s": integers(ge=1, le=2)},
    hypotheses={"γ⁴ ≥ 2/3": lambda gamma: gamma**4 >= R(2, 3)},
)
def first_adjoints(gamma: Real, s: Real) -> Conclusions:
    yield gamma * tau(gamma, s) < gamma / 2
    yield gamma / 2 <= gamma ** (2 * s + 1)


_EXITS = r"The left sides are $Q^\star(s,a_0)$ and $Q^\star(s,a_2)$. " + SHALLOW_IS_IMPLIED


def _poor_exits(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    yield "a₀", r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2) < R(2, 3)
    yield "a₂", r(gamma, s) + p(gamma, c_p) * gamma ** (2 * s - 2) < R(2, 3)


@step(
    "pg.lemma1.step2",
    step_of="pg.lemma1",
    title="The exits a₀ and a₂ are worth less than 2/3",
    lead=_EXITS,
    over=SHALLOW | {"c_p": reals(gt=0, lt=R(1, 2016), tex=C_P_TEX)},
    hypotheses=_TWO_THIRDS,
)
def exits(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    return _poor_exits(gamma, s, c_p)


@step(
    "pg.lemma1.step4",
    step_of="pg.lemma1",
    title="A remark: the exits are worth less than 2/3 for every c_p up to 5",
    lead=_EXITS,
    reading="This remark is ours.",
    over=SHALLOW | {"c_p": reals(gt=0, le=5, tex=C_P_TEX)},
    hypotheses=_TWO_THIRDS,
    edges=[{"gamma": least_root(3, Fraction(2, 3)) ** 6, "s": 3, "c_p": Fraction(5)}],
)
def exits_up_to_five(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    return _poor_exits(gamma, s, c_p)


@step(
    "pg.lemma1.step3",
    step_of="pg.lemma1",
    title="The later adjoint states prefer a₁",
    lead="The second inequality is a proviso of the proof. " + SHALLOW_IS_IMPLIED,
    over=SHALLOW,
    hypotheses=_TWO_THIRDS,
)
def later_adjoints(gamma: Real, s: Real) -> Conclusions:
    yield gamma * tau(gamma, s) < R(1, 2)
    yield R(1, 2) <= gamma ** (2 * s + 1)
