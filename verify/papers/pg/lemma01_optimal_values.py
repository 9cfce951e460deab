"""Lemma 1: in the hard MDP it is optimal to take a₁ everywhere."""

from verify.papers.pg.theory import *

from .ranges import ANY_GAMMA, C_P_TEX, SHALLOW, SHALLOW_IS_IMPLIED

best, TWO_THIRDS, SMALL_C_P = gamma ** (2 * s), Fraction(2, 3), Fraction(1, 2017)
LEAST_GAMMA = least_root(3, TWO_THIRDS) ** 6
"""The least discount that a chain of three states allows."""


def optimal_values() -> Stating:
    """(22), and that no other action is as good as a₁."""
    yield "(22a)", V_star(0) == 0
    for label, row, worth in ("(22a)", s, best), ("(22b)", bar(s), gamma ** (2 * s + 1)):
        walks = [V_star(row) == Q_star(row, a1), Q_star(row, a1) == worth]
        yield label, forall(s, between(1, s, H), walks)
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
    edges=[edge(hard_mdp(least_root(3, Fraction(35, 100)) ** 6, 3, SMALL_C_P))],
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


STEP = POLICY.narrowed(step_of="pg.lemma1", over=SHALLOW)
_CHAINS = hard_mdps(depths=(3, 200), floor=TWO_THIRDS, c_p=Fraction(5), sizes=(1,))
_EXITS = r"The left sides are $Q^\star(s,a_0)$ and $Q^\star(s,a_2)$."


@STEP.theorem(
    "pg.lemma1.step5",
    title="A remark: Lemma 1 holds for every c_p up to 5",
    reading="This remark is ours.",
    given=with_policy(hard_mdps(floor=TWO_THIRDS, c_p=Fraction(5))),
    edges=[edge(hard_mdp(LEAST_GAMMA, 3, largest)) for largest in (5, "5.1")],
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


@STEP.step(
    "pg.lemma1.step2",
    title="The exits a₀ and a₂ are worth less than 2/3",
    lead=f"{_EXITS} {SHALLOW_IS_IMPLIED}",
    over={"c_p": reals(gt=0, lt=R(1, 2016), tex=C_P_TEX)},
)
def exits(gamma: Real, s: Real, c_p: Real) -> Stating:
    yield assume({"γ^(2s) ≥ 2/3": gamma ** (2 * s) >= R(2, 3)})
    for label, worth in zip(("a₀", "a₂"), ranges.exits(gamma, s, c_p)):
        yield label, worth < R(2, 3)


@theorem(
    "pg.lemma1.step4",
    step_of="pg.lemma1",
    title="A remark: the exits are worth less than 2/3 for every c_p up to 5",
    lead=_EXITS,
    reading="This remark is ours.",
    given=_CHAINS.map(lambda M: {"gamma": M.gamma, "s": M.H, "c_p": M.c_p}),
    edges=[{"gamma": LEAST_GAMMA, "s": 3, "c_p": Fraction(5)}],
)
def exits_up_to_five() -> Stating:
    gamma, c_p = real("gamma"), real("c_p", C_P_TEX)
    unit, (stop, gamble) = [0 < gamma, gamma < 1], ranges.exits(gamma, s, c_p)
    yield assume(*unit, s >= 3, 0 < c_p, c_p <= 5, gamma ** (2 * s) >= R(2, 3))
    yield from (("a₀", stop < R(2, 3)), ("a₂", gamble < R(2, 3)))
    p = yield proof
    reward = ranges.r(gamma, s) <= gamma ** R(17, 6) / 2
    leaks = [gamma**2 * ranges.tau(gamma, s - 2) <= gamma**4, gamma ** (2 * s - 2) <= gamma**4]
    near = p.have(gamma >= R("0.934"), p.calculus(gamma ** (2 * s) <= gamma**6, unit, s >= 3))
    worst = gamma ** R(17, 6) / 2 + 5 * (1 - gamma) * gamma**4 < R(2, 3)
    at_three = p.calculus([reward, *leaks], near, gamma < 1, s >= 3)
    p.qed(at_three, p.calculus(worst, near, gamma < 1))


@STEP.step(
    "pg.lemma1.step3",
    title="The later adjoint states prefer a₁",
    lead="The second inequality is a proviso of the proof. " + SHALLOW_IS_IMPLIED,
)
def later_adjoints(gamma: Real, s: Real) -> Stating:
    yield assume({"γ^(2s) ≥ 2/3": gamma ** (2 * s) >= R(2, 3)})
    yield gamma * ranges.tau(gamma, s) < R(1, 2)
    yield R(1, 2) <= gamma ** (2 * s + 1)


EXITS = [r(s) + gamma**2 * p_ * tau(s - 2), r(s) + p_ * gamma ** (2 * s - 2)]
"""What a₀ and a₂ are worth when the states below are optimal."""
POOR_EXITS = forall(s, between(3, s, H), [exit_ < best for exit_ in EXITS])
DISCOUNTED = [gamma * gamma ** (2 * s + j) == gamma ** (2 * s + j + 1) for j in (-3, -1, 0)]


@POLICY.lemma
def walking_is_best() -> Stating:
    """If neither exit is worth γ^(2s), it is optimal to walk down the chain."""
    yield from (HALF, assume({"the exits are poor": POOR_EXITS}))
    yield from optimal_values()
    p = yield proof

    def solved(row: Formula, worth: Formula) -> list[Proposition]:
        return [V_star(row) == worth, Q_star(row, a1) == worth, Q_star(row, a0) < worth]

    own = [*solved(s, best), implies(s >= 3, Q_star(s, a2) < best)]
    gate = solved(bar(s), gamma ** (2 * s + 1))
    with p.strong_induction(forall(s, between(1, s, H), [own, gate])) as each:
        powers = p.calculus(DISCOUNTED, UNIT)
        below = [V_star(bar(s - j)) == gamma ** (2 * (s - j) + 1) for j in (1, 2)]
        earlier = p.have(implies(s >= 3, below), each.hypothesis(s=[s - 1, s - 2]))
        equations = [optimality[label] for label in ("primary", "buffer", "best")]
        state = p.have(own, earlier, powers, equations, p["the exits are poor"], name="(60)")
        adjoint = [optimality["adjoint"], optimality["best"](s=bar(s))]
        p.qed(state, p.have(gate, state, powers, ladder, adjoint))
    p.have("the optimal action", each(s=[s, -s]))
    p.qed(each, optimality["absorbing"])


def _from_the_exits(p: Derivation, poor_exits: Any) -> None:
    p.know(p.have(gamma ** (2 * H) >= R(1, 2)))
    with p.show(POOR_EXITS) as poor:
        deeper = p.calculus(gamma ** (2 * H) <= best, UNIT, s <= H)
        p.qed(p.use(poor_exits, deeper, shallow), deeper)
    p.qed(p.use(walking_is_best, poor), bounded["Q"])
