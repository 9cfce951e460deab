"""Lemma 8, and its proof in A.4: what every policy's Q-function looks like on the hard MDP."""

from verify.papers.pg.theory import *

from .instances import steps
from .lemma01_optimal_values import DISCOUNTED, POOR_EXITS, optimal_values, walking_is_best
from .ranges import ANY_GAMMA, C_P_TEX, SHALLOW, SHALLOW_IS_IMPLIED

Q0, Q1, Q2 = (Q(ANY, s, action) for action in ACTIONS)
primary, chained, x1 = between(3, s, H), between(1, s, H), pi(ANY, s, a1)
stop, gamble = r(s) + gamma**2 * p_ * tau(s - 2), r(s) + gamma * p_ * V(ANY, bar(s - 2))

NEAR_ONE = hard_mdp(Fraction(999_999, 10**6) ** 6, 3, "1/6")
LEAST_GAMMA = hard_mdp(least_root(3, Fraction(1, 2)) ** 6, 3, "1/6")
_BARELY = Fraction(5001, 10**4) * (1 - NEAR_ONE.gamma)
BARELY_ACROSS = edge(NEAR_ONE, {3: (0, _BARELY, 1 - _BARELY)})
POLICIES, NO_ZERO = (with_policy(hard_mdps(depths=(3, 6)), positive=x) for x in (False, True))
WITH_PRIMARY = POLICY_8.narrowed(given=POLICIES)


@POLICY.theorem(
    "pg.lemma8.i",
    title="Q-values of a primary state",
    given=POLICIES,
    edges=[edge(NEAR_ONE), edge(hard_mdp(NEAR_ONE.gamma, 3, "0.167"))],
    foil=Foil("c_p ≤ 0.167 for c_p ≤ 1/6", largest_c_p=R("0.167")),
    lapses=Lapse(
        r"""The proofs of parts (i) and (ii) take $V^\star$ from (60), which Lemma 1 gives only
            for $\gamma^{2H} \ge 2/3$; here $\gamma^{2H}$ may be as low as $1/2$.""",
        r"""They need only $V^\pi(s) \le \gamma^{2s}$ and $V^\pi(\bar s) \le \gamma^{2s+1}$.
            These follow by induction on $s$ together with (47), since
            $\tau_s < 1/2 \le \gamma^{2s}$.""",
        cause=OPTIMUM_IN_LEMMA_8,
    ),
    reading=ALIKE,
    equations=("47a", "47b", "47c", "63"),
)
def lemma8_i(largest_c_p: Real = R(1, 6)) -> Stating:
    yield short_chain(largest_c_p=largest_c_p)
    low = gamma ** R(3, 2) * tau(s - 1)
    yield "(47a)", forall(s, primary, [low <= Q0, Q0 == stop, Q0 <= high])
    yield "(47b)", forall(s, primary, Q1 == gamma * V(ANY, bar(s - 1)))
    yield "(47c)", forall(s, primary, [Q2 == gamble, Q2 <= high])
    yield "(63)", forall(s, primary, implies(V(ANY, bar(s - 2)) >= 0, Q2 >= low))
    p = yield proof
    p.qed(eq62, bounds_on_a0["(47a)"], ceilings["actions"])


@WITH_PRIMARY.theorem(
    "pg.lemma8.ii",
    title="To reach its threshold, a state must sometimes take a₁",
    edges=[BARELY_ACROSS],
    foil=Foil("(1 − γ)/1.999 for (1 − γ)/2", C=R("1.999")),
    equations=("48",),
)
def lemma8_ii(C: Real | int = 2) -> Stating:
    yield "(48)", forall(s, primary, implies(V(ANY, s) >= tau(s), x1 >= (1 - gamma) / C))
    p = yield proof
    with p.show("(48)"):
        least = p.have(x1 * (gamma ** (2 * s) - high) >= tau(s) - high, eq64)
        share = (tau(s) - high) / (gamma ** (2 * s) - high)
        exact = p.use(eq65, ladder, shallow)
        p.calc(x1, (prev >= share, least, ladder), (prev >= (1 - gamma) / 2, exact))


@POLICY_8.theorem(
    "pg.lemma8.iii",
    title="An adjoint state follows its primary state across the threshold",
    given=with_policy(hard_mdps()),
    edges=[edge(LEAST_GAMMA, {1: (1, 0), -1: (1, 0)})],
    foil=Foil("(50) also where π(a₁|s̄) = 0", least=-1),
    reading=ALIKE,
    equations=("49", "50"),
)
def lemma8_iii(least: Real | int = 0) -> Stating:
    values = [Q(ANY, bar(s), a0) == gamma * tau(s), Q(ANY, bar(s), a1) == gamma * V(ANY, s)]
    together = iff(V(ANY, s) >= tau(s), V(ANY, bar(s)) >= gamma * tau(s))
    yield "(50)", forall(s, chained, implies(pi(ANY, bar(s), a1) > least, together))
    yield "(49)", forall(s, chained, values)
    p = yield proof
    p.have("(49)", bellman["adjoint"])
    p.have("(50)", adjoint_value)


@POLICY.theorem(
    "pg.lemma8.iv",
    title="Q-values of a buffer state",
    given=with_policy(hard_mdps()),
    equations=("52a", "52b"),
)
def lemma8_iv() -> Stating:
    for label, i, prize in ("(52a)", 1, gamma**2), ("(52b)", 2, gamma**4):
        yield label, [Q(ANY, i, a0) == -prize, Q(ANY, i, a1) == prize]
        yield label, V(ANY, i) == -prize * pi(ANY, i, a0) + prize * pi(ANY, i, a1)
    p = yield proof
    p.qed(bellman["buffer"](s=[1, 2]), value(s=[1, 2]))


@POLICY_8.theorem(
    "pg.lemma8.v",
    title="A state cannot get ahead of the one before it",
    given=NO_ZERO,
    edges=[edge(NEAR_ONE, {2: ("1/2", "1/2"), 3: ("1e-12", "1e-12", "0.999999999998")}, "1e-12")],
    foil=Foil("γ^0.501 for γ^(1/2)", power=R("0.501")),
    lapses=Lapse(
        r"""The proof takes $Q^\pi(s,a_0)$ and $Q^\pi(s,a_2)$ to be strictly below
            $\gamma^{1/2}\tau_s$ by (47a) and (47c), which are not strict.""",
        r"Both are strict for $\gamma < 1$, by the calculation that proves them.",
        severity="slip",
    ),
)
def lemma8_v(power: Real = R(1, 2)) -> Stating:
    yield NO_ZEROS
    ahead = V(ANY, s) >= gamma**power * tau(s)
    yield forall(s, primary, implies(ahead, V(ANY, s - 1) >= tau(s - 1)))
    p = yield proof
    with p.show(forall(s, primary, V(ANY, s - 1) < tau(s - 1), V(ANY, s) < high)):
        walk = p.have(Q1 < high, p.use(eq67), p.calculus(gamma**2 * tau(s - 1) < high, UNIT))
        p.qed(walk, ceilings["actions"], value, policy["sums"])


@WITH_PRIMARY.theorem(
    "pg.lemma8.vi",
    title="Until the earlier states cross, a₀ looks best and a₁ worst",
    edges=[edge(LEAST_GAMMA, {1: ("1/2", "1/2"), 2: (1, 0), -2: (1, 0)})],
    foil=Foil("(1 − γ)/5.39 for (1 − γ)/8", C=R("5.39")),
    reading="The range of $s$ is not printed; the three actions exist for $3 \\le s \\le H$.",
)
def lemma8_vi(C: Real | int = 8) -> Stating:
    gate = V(ANY, bar(s - 2))
    early = [V(ANY, s - 1) <= tau(s - 1), gate >= 0]
    yield "a₁ trails", forall(s, primary, implies(early, minimum(Q0, Q2) - Q1 >= (1 - gamma) / C))
    earlier = [V(ANY, s - 2) < tau(s - 2), pi(ANY, bar(s - 2), a1) > 0]
    lead = gamma * p_ * (gamma * tau(s - 2) - gate)
    yield "a₀ leads a₂", forall(s, primary, implies(earlier, [Q0 - Q2 == lead, lead > 0]))
    p = yield proof
    p.know(policy["signs"])
    p.have("a₀ leads a₂", lead_of_a0, lemma8_iii["(50)"](s=s - 2))
    with p.show("a₁ trails"):
        waits = p.have(V(ANY, bar(s - 1)) <= gamma * tau(s - 1), adjoint_value(s=s - 1))
        walk = p.have(Q1 <= gamma**2 * tau(s - 1), waits, eq62)
        p.qed(walk, lemma8_i["(47a)"], lemma8_i["(63)"], p.use(gap, ladder, shallow))


@define(r"|\mathcal{A}_{#1}|", s)
def _actions(s: Formula) -> Formula:
    return cases(s >= 3, 3, 2)


def sum_over_actions(row: Formula, term: Formula) -> Formula:
    """The sum of a term in a, over the actions of a key state."""
    return total(a, 0, _actions(row) - 1, term)


@ASCENT.theorem(
    "pg.lemma8.vii",
    title="The parameters of a state always sum to zero",
    given=steps.STARTS | steps.STARTS.map(steps.centred),
    foil=stronger(
        "the iterates may start from any θ",
        ASCENT.narrowed(SHORT_CHAIN),
        lambda: forall([t, s], t >= 0, is_key(s), sum_over_actions(s, theta(t, s, a)) == 0),
    ),
    reading=r"""The run may start from any $\theta$. The second identity is read with
    $\sum_a \theta^{(0)}(s,a) = 0$, which the proof assumes, and which holds at the start
    $\theta^{(0)} = 0$ that is used throughout the paper. The statement does not repeat it.""",
    method="The sums are of irrational numbers, so most are ties.",
    equations=("53",),
    cost=8,
)
def lemma8_vii() -> Stating:
    yield SHORT_CHAIN
    yield "gradient", forall([t, s], t >= 0, is_key(s), sum_over_actions(s, gradient(t, s, a)) == 0)
    centred = sum_over_actions(s, theta(0, s, a)) == 0
    stays = forall(s, is_key(s), centred, sum_over_actions(s, theta(t, s, a)) == 0)
    yield "iterates", forall(t, t >= 0, stays)
    p = yield proof
    with p.show("gradient") as balanced:
        average = sum_over_actions(s, pi(t, s, a) * A(t, s, a))
        scaled = sum_over_actions(s, gradient(t, s, a)) == d(t, s) / (1 - gamma) * average
        p.qed(p.termwise(scaled, gradient(t, s, a)), advantages_average_to_zero)
    with p.induction("iterates") as each:
        old, new = (sum_over_actions(s, theta(when, s, a)) for when in (t, t + 1))
        moved = p.termwise(new == old + eta * sum_over_actions(s, gradient(t, s, a)), update)
        p.qed(each.hypothesis, moved, balanced)


@ITERATED.theorem(
    "pg.lemma8.iii.times",
    title="A state and its adjoint cross at the same step",
    edges=[SLOW],
    foil=stronger(
        "γ^0.9 τ_s for γτ_s",
        ITERATED,
        lambda: forall(s, chained, time(bar(s), gamma ** R("0.9") * tau(s)) == T(s)),
    ),
    equations=("51",),
)
def eq51() -> Stating:
    yield "(51)", forall(s, chained, time(bar(s), gamma * tau(s)) == T(s))
    yield "π(a₁|s̄) > 0", forall([t, s], t >= 0, chained, pi(t, bar(s), a1) > 0)
    p = yield proof
    p.know(positive, crossing)
    times = [T(s), time(bar(s), gamma * tau(s))]
    p.qed(lemma8_iii["(50)"](t=times), crossing["T"](t=times), crossing["gate"](t=times))


@RUN_28.theorem(
    "pg.lemma8.iii.flow",
    title="A state and its adjoint cross at the same step, under (28)",
    foil=stronger(
        "γ^0.999 τ_s for γτ_s",
        RUN_28.narrowed(bind=binds.off_events),
        lambda: forall([s, t], chained, T(s) <= t, V(t, bar(s)) >= gamma ** R("0.999") * tau(s)),
    ),
    method=binds.OFF_EVENTS,
    bind=binds.off_events,
)
def eq51_flow() -> Stating:
    """This is (51), with the adjoint's crossing time spelt out."""
    gate = gamma * tau(s)
    yield "before", forall([s, t], chained, 0 <= t, t < T(s), V(t, bar(s)) < gate)
    yield "after", forall([s, t], chained, T(s) <= t, V(t, bar(s)) >= gate)
    p = yield proof
    p.know(crossing["T"])
    p.qed(eq51["(51)"], crossing["gate"])


def step_of(part: str) -> Setting:
    """The lines of one part's printed proof. A scalar one holds for any γ and s, and c_p ≤ 1/6."""
    over = ANY_GAMMA | {"s": integers(ge=3), "c_p": reals(gt=0, le=R(1, 6), tex=C_P_TEX)}
    return POLICY.narrowed(step_of=f"pg.lemma8.{part}", given=POLICIES, cost=8, over=over)


@step_of("i").theorem(
    "pg.eq62", title="One Bellman step from a primary state", equations=("62a", "62b", "62c")
)
def eq62() -> Stating:
    yield "(62a)", forall(s, primary, Q0 == stop)
    yield "(62b)", forall(s, primary, Q1 == gamma * V(ANY, bar(s - 1)))
    yield "(62c)", forall(s, primary, Q2 == gamble)
    p = yield proof
    p.qed(bellman["primary"])


@step_of("i").theorem(
    "pg.lemma8.i.step3",
    title="The optimal values, under the weaker hypotheses of Lemma 8",
    given=with_policy(hard_mdps()),
    edges=[edge(hard_mdp(least_root(3, Fraction(35, 100)) ** 6, 3, "1/6"))],
    foil=Foil("γ^(2H) ≥ 0.35 for γ^(2H) ≥ 1/2", floor=R("0.35")),
    cost=4,
)
def bounds_by_optimum(floor: Real = R(1, 2)) -> Stating:
    yield short_chain(floor)
    yield from optimal_values()
    p = yield proof
    p.use(walking_is_best, p.have(POOR_EXITS, strict_bounds, ladder))


@step_of("ii").theorem(
    "pg.eq64",
    title="A primary state's value, by the weight on a₁",
    edges=[BARELY_ACROSS],
    foil=Foil("γ^0.501 for γ^(1/2)", power=R("0.501")),
)
def eq64(power: Real = R(1, 2)) -> Stating:
    most = gamma ** (2 * s) * x1 + gamma**power * tau(s) * (1 - x1)
    yield SHORT_CHAIN
    yield "(64)", forall(s, primary, V(ANY, s) <= most)
    p = yield proof
    p.qed(ceilings["actions"], value, policy["sums"], policy["signs"](a=ACTIONS))


@step_of("iii").theorem("pg.lemma8.iii.step1", title="One Bellman step from an adjoint state")
def adjoint_value() -> Stating:
    excess = gamma * pi(ANY, bar(s), a1) * (V(ANY, s) - tau(s))
    yield forall(s, chained, V(ANY, bar(s)) == gamma * tau(s) + excess)
    p = yield proof
    p.qed(bellman["adjoint"], value(s=bar(s)), policy["sums"](s=bar(s)))


@POLICY_8.theorem(
    "pg.eq67",
    step_of="pg.lemma8.v",
    title="Below the threshold, the way to the previous state is worth little",
    given=NO_ZERO,
    edges=[edge(NEAR_ONE, {2: ("1/2", "1/2"), -2: (1, 0)})],
    foil=Foil("the policy may have zeros", without=["π > 0"]),
    equations=("66",),
    cost=4,
)
def eq67() -> Stating:
    yield NO_ZEROS
    early, most = V(ANY, s - 1) < tau(s - 1), gamma**2 * tau(s - 1)
    yield "(66)", forall(s, primary, early, V(ANY, bar(s - 1)) < gamma * tau(s - 1))
    yield "(67)", forall(s, primary, early, [Q1 < most, most == gamma ** R(4, 3) * tau(s)])
    p = yield proof
    gate = p.have("(66)", lemma8_iii["(50)"](s=s - 1))
    p.have("(67)", gate, eq62, p.calculus(most == gamma ** R(4, 3) * tau(s), UNIT))


@step_of("vi").theorem("pg.lemma8.vi.step1", title="The lead of a₀ over a₂")
def lead_of_a0() -> Stating:
    yield forall(s, primary, Q0 - Q2 == gamma * p_ * (gamma * tau(s - 2) - V(ANY, bar(s - 2))))
    p = yield proof
    p.qed(eq62)


@step_of("vii").theorem("pg.lemma8.vii.step1", title="Advantages average to zero")
def advantages_average_to_zero() -> Stating:
    term = pi(ANY, s, a) * A(ANY, s, a)
    yield forall(s, is_key(s), sum_over_actions(s, term) == 0)
    p = yield proof
    written = over_actions(s, lambda a: pi(ANY, s, a) * A(ANY, s, a))
    sums = [total(a, 0, last, term) for last in range(-1, 3)]
    p.qed(p.have(sum_over_actions(s, term) == written, sums), value, policy["sums"])


@step_of("i").step(
    "pg.lemma8.i.step1",
    title="Q(s,a₀) in powers of γ",
    erratum=Erratum(
        {"gamma": Fraction(99, 100) ** 6, "s": 3, "c_p": Fraction(1, 6)},
        r"The second term has lost the factor $1/2$ of $\tau_{s-2}$.",
        consequence="Part (i) survives: the next line of the proof has the factor back.",
        severity="slip",
    ),
)
def exit_in_powers(gamma: Real, s: Real, c_p: Real, halved: bool = False) -> Stating:
    yield assume({"γ^(2s) ≥ 1/2": gamma ** (2 * s) >= R(1, 2)})
    first = gamma ** (2 * s / 3 + R(5, 6)) / 2
    second = c_p * (1 - gamma) * gamma ** (2 * s / 3 + R(2, 3))
    yield equal(ranges.exits(gamma, s, c_p)[0], first + (second / 2 if halved else second))


exit_in_powers_repaired = exit_in_powers.repaired(constants={"halved": True})


@step_of("i").step("pg.lemma8.i.step2", title="The two bounds on Q(s,a₀)")
def bounds_on_a0(gamma: Real, s: Real, c_p: Real) -> Stating:
    reward, Q0 = ranges.r(gamma, s), ranges.exits(gamma, s, c_p)[0]
    yield "the reason", gamma ** R(1, 3) + (1 - gamma) / 6 * gamma ** R(1, 6) <= 1
    yield "(47a)", equal(gamma ** R(3, 2) * ranges.tau(gamma, s - 1), reward)
    yield "(47a)", chain(reward, Q0, sqrt(gamma) * ranges.tau(gamma, s))


@step_of("i").step("pg.lemma8.i.step4", title="The upper bound on Q(s,a₂)")
def bound_on_a2(gamma: Real, s: Real, c_p: Real) -> Stating:
    root, third = gamma ** R(1, 3), (1 - gamma) / 3
    exact = root + third * gamma ** (4 * s / 3 - R(5, 2))
    yield "the reason", chain(exact, root + third * gamma ** R(3, 2), 1)
    yield "(47c)", ranges.exits(gamma, s, c_p)[1] <= sqrt(gamma) * ranges.tau(gamma, s)


@step_of("ii").step(
    "pg.eq65",
    title="The least weight on a₁ that reaches τ_s",
    lead="The first inequality lets us divide. " + SHALLOW_IS_IMPLIED,
    over=SHALLOW,
)
def eq65(gamma: Real, s: Real) -> Stating:
    yield assume({"γ^(2s) ≥ 1/2": gamma ** (2 * s) >= R(1, 2)})
    root, tau_s, power = sqrt(gamma), ranges.tau(gamma, s), gamma ** (4 * s / 3)
    yield "the divisor", gamma ** (2 * s) > root * tau_s
    first = (tau_s - root * tau_s) / (gamma ** (2 * s) - root * tau_s)
    second, third = (1 - root) / (2 * power - root), (1 - root) / power
    fourth = (1 - gamma) / (power * (1 + root))
    yield "(65)", [equal(first, second), second >= third]
    yield "(65)", [equal(third, fourth), fourth >= (1 - gamma) / 2]


@step_of("v").step("pg.lemma8.v.step1", title="The bounds on the exits are strict")
def strict_bounds(gamma: Real, s: Real, c_p: Real) -> Stating:
    r"""The left sides are $Q^\pi(s,a_0)$ and the largest $Q^\pi(s,a_2)$."""
    for label, worth in zip(("a₀", "a₂"), ranges.exits(gamma, s, c_p)):
        yield label, worth < sqrt(gamma) * ranges.tau(gamma, s)


@step_of("vi").step(
    "pg.lemma8.vi.step2",
    title="The gap between the exits and a₁",
    lead=SHALLOW_IS_IMPLIED,
    over=SHALLOW,
)
def gap(gamma: Real, s: Real) -> Stating:
    yield assume({"γ^(2s) ≥ 1/2": gamma ** (2 * s) >= R(1, 2)})
    before = ranges.tau(gamma, s - 1)
    closed_form = gamma ** R(3, 2) * (1 - gamma) * before / (1 + sqrt(gamma))
    yield "the reason", [gamma ** (2 * s / 3 + R(5, 6)) >= gamma**s, gamma**s >= R(1, 2)]
    yield "the gap", equal(gamma ** R(3, 2) * before - gamma**2 * before, closed_form)
    yield "the gap", closed_form >= (1 - gamma) / 8


@POLICY_8.lemma
def ceilings() -> Stating:
    """No policy beats the optimal one, which always walks."""
    best = [V(ANY, s) <= gamma ** (2 * s), V(ANY, bar(s)) <= gamma ** (2 * s + 1)]
    yield "values", forall(s, chained, best)
    yield "actions", forall(s, primary, [Q0 < high, Q1 <= gamma ** (2 * s), Q2 < high])
    p = yield proof
    values = p.have("values", bounds_by_optimum, averaged["optimal"](s=[s, bar(s)]))
    with p.show("actions"):
        powers = p.calculus(DISCOUNTED, UNIT)
        leak = p.have(
            Q2 <= r(s) + p_ * gamma ** (2 * s - 2), values(s=s - 2), eq62["(62c)"], powers
        )
        walk = p.have(Q1 <= gamma ** (2 * s), values(s=s - 1), eq62["(62b)"], powers)
        p.qed(leak, walk, eq62["(62a)"], p.use(strict_bounds))
