"""Appendix A.4: the inequalities in the proof of Lemma 8."""

from fractions import Fraction

from verify.arithmetic import R, Real, chain, equal, sqrt
from verify.claims import Conclusions, Erratum
from verify.claims.proving import reals, step
from verify.papers.pg.ranges import ANY_PRIMARY, C_P_TEX, SHALLOW, SHALLOW_IS_IMPLIED, p, r, tau

_SMALL_C_P = ANY_PRIMARY | {"c_p": reals(gt=0, le=R(1, 6), tex=C_P_TEX)}
_HALF = {"γ^(2s) ≥ 1/2": lambda gamma, s: gamma ** (2 * s) >= R(1, 2)}


@step(
    "pg.lemma8.i.step1",
    step_of="pg.lemma8.i",
    title="Q(s,a₀) in powers of γ",
    over=_SMALL_C_P,
    hypotheses=_HALF,
    erratum=Erratum(
        {"gamma": Fraction(99, 100) ** 6, "s": 3, "c_p": Fraction(1, 6)},
        r"The second term has lost the factor $1/2$ of $\tau_{s-2}$.",
        consequence="Part (i) survives: the next line of the proof has the factor back.",
        severity="slip",
    ),
)
def exit_in_powers(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    yield equal(
        r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2),
        gamma ** (2 * s / 3 + R(5, 6)) / 2 + c_p * (1 - gamma) * gamma ** (2 * s / 3 + R(2, 3)),
    )


def _with_the_half(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    yield equal(
        r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2),
        gamma ** (2 * s / 3 + R(5, 6)) / 2 + c_p * (1 - gamma) * gamma ** (2 * s / 3 + R(2, 3)) / 2,
    )


exit_in_powers_repaired = exit_in_powers.repaired(conclusions=_with_the_half)


@step(
    "pg.lemma8.i.step2",
    step_of="pg.lemma8.i",
    title="The two bounds on Q(s,a₀)",
    over=_SMALL_C_P,
)
def bounds_on_a0(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    Q0 = r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2)
    yield "the reason", gamma ** R(1, 3) + (1 - gamma) / 6 * gamma ** R(1, 6) <= 1
    yield "(47a)", equal(gamma ** R(3, 2) * tau(gamma, s - 1), r(gamma, s))
    yield "(47a)", chain(r(gamma, s), Q0, sqrt(gamma) * tau(gamma, s))


@step(
    "pg.lemma8.i.step4",
    step_of="pg.lemma8.i",
    title="The upper bound on Q(s,a₂)",
    over=_SMALL_C_P,
)
def bound_on_a2(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    root, third = gamma ** R(1, 3), (1 - gamma) / 3
    yield (
        "the reason",
        chain(root + third * gamma ** (4 * s / 3 - R(5, 2)), root + third * gamma ** R(3, 2), 1),
    )
    yield "(47c)", r(gamma, s) + p(gamma, c_p) * gamma ** (2 * s - 2) <= sqrt(gamma) * tau(gamma, s)


@step(
    "pg.eq65",
    step_of="pg.lemma8.ii",
    title="The least weight on a₁ that reaches τ_s",
    lead="The first inequality lets us divide. " + SHALLOW_IS_IMPLIED,
    over=SHALLOW,
    hypotheses=_HALF,
)
def eq65(gamma: Real, s: Real) -> Conclusions:
    root, tau_s, power = sqrt(gamma), tau(gamma, s), gamma ** (4 * s / 3)
    yield "the divisor", gamma ** (2 * s) > root * tau_s
    first = (tau_s - root * tau_s) / (gamma ** (2 * s) - root * tau_s)
    second, third = (1 - root) / (2 * power - root), (1 - root) / power
    fourth = (1 - gamma) / (power * (1 + root))
    yield "(65)", [equal(first, second), second >= third]
    yield "(65)", [equal(third, fourth), fourth >= (1 - gamma) / 2]


@step(
    "pg.lemma8.v.step1",
    step_of="pg.lemma8.v",
    title="The bounds on the exits are strict",
    lead=r"The left sides are $Q^\pi(s,a_0)$ and the largest $Q^\pi(s,a_2)$.",
    over=_SMALL_C_P,
)
def strict_bounds(gamma: Real, s: Real, c_p: Real) -> Conclusions:
    high = sqrt(gamma) * tau(gamma, s)
    yield "a₀", r(gamma, s) + gamma**2 * p(gamma, c_p) * tau(gamma, s - 2) < high
    yield "a₂", r(gamma, s) + p(gamma, c_p) * gamma ** (2 * s - 2) < high


@step(
    "pg.lemma8.vi.step2",
    step_of="pg.lemma8.vi",
    title="The gap between the exits and a₁",
    lead=SHALLOW_IS_IMPLIED,
    over=SHALLOW,
    hypotheses=_HALF,
)
def gap(gamma: Real, s: Real) -> Conclusions:
    before = tau(gamma, s - 1)
    closed_form = gamma ** R(3, 2) * (1 - gamma) * before / (1 + sqrt(gamma))
    yield "the reason", [gamma ** (2 * s / 3 + R(5, 6)) >= gamma**s, gamma**s >= R(1, 2)]
    yield "the gap", equal(gamma ** R(3, 2) * before - gamma**2 * before, closed_form)
    yield "the gap", closed_form >= (1 - gamma) / 8
