"""Lemma 1: in the hard MDP it is optimal to take a₁ everywhere."""

from verify.papers.pg.theory import *

from .instances.edges import JUST_PAST, SHALLOW, SMALL_C_P, TOO_DEEP, TWO_THIRDS
from .instances.generators import least_root
from .ranges import ANY_GAMMA, C_P_TEX, SHALLOW_IS_IMPLIED


def optimal_values() -> Stating:
    """(22), and that no other action is as good as a₁."""
    yield "(22a)", V_star(0) == 0
    for label, row, best in ("(22a)", s, gamma ** (2 * s)), ("(22b)", bar(s), gamma ** (2 * s + 1)):
        yield (
            label,
            forall(s, between(1, s, H), [V_star(row) == Q_star(row, a1), Q_star(row, a1) == best]),
        )
    worse = Q_star(s, a) < Q_star(s, a1)
    yield "the optimal action", forall([s, a], is_key(s), is_action(s, a), a != a1, worse)


def _lemma1(floor: Real, small_c_p: dict[str, Proposition]) -> Stating:
    yield assume({"γ^(2H) ≥ 2/3": gamma ** (2 * H) >= floor} | small_c_p)
    yield from optimal_values()
    yield "Q ≥ −γ²", forall([s, a], is_key(s), is_action(s, a), Q(ANY, s, a) >= -(gamma**2))


@POLICY.theorem(
    "pg.lemma1",
    title="Optimal values of the hard MDP",
    given=with_policy(hard_mdps(floor=TWO_THIRDS, c_p=SMALL_C_P)),
    edges=[{"M": TOO_DEEP, "pi": leaning(TOO_DEEP)}],
    foil=Foil("γ^(2H) ≥ 0.35 for γ^(2H) ≥ 2/3", floor=R("0.35")),
    reading="The construction fixes $c_p$ after (14), as the small constant of (28). Our copy gives"
    " the range of (22b) as $1 < s < H$; the proof covers $1 \\le s \\le H$. " + KEY_STATES,
    equations=("22a", "22b", "59a", "59b", "60"),
)
def lemma1(floor: Real = R(2, 3)) -> Stating:
    yield from _lemma1(floor, {"c_p < 1/2016": c_p < R(1, 2016)})
    p = yield proof
    _from_the_exits(p, exits)


def _largest_c_p() -> dict[str, Real]:
    """Q*(3,a₂) = r₃ + pγ⁴ meets γ⁶ here, at the least γ that H = 3 allows."""
    gamma = R(TWO_THIRDS) ** R(1, 6)
    return {"largest c_p at H = 3": (gamma**6 - gamma ** R(17, 6) / 2) / ((1 - gamma) * gamma**4)}


STEP = POLICY.narrowed(step_of="pg.lemma1")


@STEP.theorem(
    "pg.lemma1.step5",
    title="A remark: Lemma 1 holds for every c_p up to 5",
    reading="This remark is ours.",
    given=with_policy(hard_mdps(floor=TWO_THIRDS, c_p=Fraction(5))),
    edges=[{"M": M, "pi": leaning(M)} for M in (SHALLOW, JUST_PAST)],
    foil=Foil("c_p ≤ 5.1 for c_p ≤ 5", C=R("5.1")),
    figures=_largest_c_p,
)
def up_to_five(C: Real | int = 5) -> Stating:
    yield from _lemma1(R(2, 3), {"c_p ≤ 5": c_p <= C})
    p = yield proof
    _from_the_exits(p, exits_up_to_five)


@STEP.step(
    "pg.lemma1.step1",
    title="The first two adjoint states prefer a₁",
    over=ANY_GAMMA | {"s": integers(ge=1, le=2)},
)
def first_adjoints(gamma: Real, s: Real) -> Stating:
    yield assume({"γ⁴ ≥ 2/3": gamma**4 >= R(2, 3)})
    yield gamma * ranges.tau(gamma, s) < gamma / 2
    yield gamma / 2 <= gamma ** (2 * s + 1)


_EXITS = r"The left sides are $Q^\star(s,a_0)$ and $Q^\star(s,a_2)$. " + SHALLOW_IS_IMPLIED


def _poor_exits(gamma: Real, s: Real, c_p: Real) -> Stating:
    yield assume({"γ^(2s) ≥ 2/3": gamma ** (2 * s) >= R(2, 3)})
    yield (
        "a₀",
        ranges.r(gamma, s) + gamma**2 * ranges.p(gamma, c_p) * ranges.tau(gamma, s - 2) < R(2, 3),
    )
    yield "a₂", ranges.r(gamma, s) + ranges.p(gamma, c_p) * gamma ** (2 * s - 2) < R(2, 3)


@STEP.step(
    "pg.lemma1.step2",
    title="The exits a₀ and a₂ are worth less than 2/3",
    lead=_EXITS,
    over=ranges.SHALLOW | {"c_p": reals(gt=0, lt=R(1, 2016), tex=C_P_TEX)},
)
def exits(gamma: Real, s: Real, c_p: Real) -> Stating:
    yield from _poor_exits(gamma, s, c_p)


@STEP.step(
    "pg.lemma1.step4",
    title="A remark: the exits are worth less than 2/3 for every c_p up to 5",
    lead=_EXITS,
    reading="This remark is ours.",
    over=ranges.SHALLOW | {"c_p": reals(gt=0, le=5, tex=C_P_TEX)},
    edges=[{"gamma": least_root(3, Fraction(2, 3)) ** 6, "s": 3, "c_p": Fraction(5)}],
)
def exits_up_to_five(gamma: Real, s: Real, c_p: Real) -> Stating:
    yield from _poor_exits(gamma, s, c_p)


@STEP.step(
    "pg.lemma1.step3",
    title="The later adjoint states prefer a₁",
    lead="The second inequality is a proviso of the proof. " + SHALLOW_IS_IMPLIED,
    over=ranges.SHALLOW,
)
def later_adjoints(gamma: Real, s: Real) -> Stating:
    yield assume({"γ^(2s) ≥ 2/3": gamma ** (2 * s) >= R(2, 3)})
    yield gamma * ranges.tau(gamma, s) < R(1, 2)
    yield R(1, 2) <= gamma ** (2 * s + 1)


best = gamma ** (2 * s)
EXITS = [r(s) + gamma**2 * p_ * tau(s - 2), r(s) + p_ * gamma ** (2 * s - 2)]
"""What a₀ and a₂ are worth when the states below are optimal."""
POOR_EXITS = forall(s, between(3, s, H), [exit_ < best for exit_ in EXITS])


@POLICY.lemma
def walking_is_best() -> Stating:
    yield from (HALF, assume({"the exits are poor": POOR_EXITS}))
    yield from optimal_values()
    p = yield proof

    def solved(row: Formula, worth: Formula) -> list[Proposition]:
        return [V_star(row) == worth, Q_star(row, a1) == worth, Q_star(row, a0) < worth]

    own = [*solved(s, best), implies(s >= 3, Q_star(s, a2) < best)]
    gate = solved(bar(s), gamma ** (2 * s + 1))
    with p.strong_induction(forall(s, between(1, s, H), [own, gate])) as each:
        powers = p.calculus(
            [gamma * gamma ** (2 * s + j) == gamma ** (2 * s + j + 1) for j in (-3, -1, 0)], UNIT
        )
        below = [V_star(bar(s - j)) == gamma ** (2 * (s - j) + 1) for j in (1, 2)]
        earlier = p.have(implies(s >= 3, below), each.hypothesis(s=[s - 1, s - 2]))
        equations = [optimality[label] for label in ("primary", "buffer", "best")]
        state = p.have(own, earlier, powers, equations, p["the exits are poor"], name="(60)")
        adjoint = [optimality["adjoint"], optimality["best"](s=bar(s))]
        p.qed(state, p.have(gate, state, powers, ladder, adjoint))
    p.have("the optimal action", each(s=[s, -s]))
    p.qed(each, optimality["absorbing"])


def _from_the_exits(p: Derivation, step: Any) -> None:
    p.know(p.have(gamma ** (2 * H) >= R(1, 2)))
    with p.show(POOR_EXITS) as poor:
        deeper = p.calculus(gamma ** (2 * H) <= best, UNIT, s <= H)
        p.qed(p.use(step, deeper, shallow), deeper)
    p.qed(p.use(walking_is_best, poor), p.have("Q ≥ −γ²", bounded["Q"]))
