"""Theorem 1: softmax PG can take doubly exponential time in the horizon."""

from functools import cache

from verify import HardMDP
from verify.modelling import Decided
from verify.papers.pg.theory import *

from .eq43_induction import C_1, C_2, CONSTANTS_43, EQ42, B, c_3, eq43_repaired, q
from .instances.construction import CASES, LONG_STEPS, best_c_2, on_the_flow
from .lemma01_optimal_values import lemma1
from .model.formal_mdp import actions, is_state, part, pay
from .theory.names import HARD, SMALL, gap, gap_at_a_row, hard_is_small, well_defined

GAMMA, LEAST = {"0.96 < γ < 1": [R("0.96") < gamma, gamma < 1]}, 10**51 / (1 - gamma) ** 6
LARGE = assume(GAMMA | {"|S| ≥ c_3/(1−γ)⁶": N >= LEAST})
SHORT_STEPS = assume({"0 < η < (1−γ)²/5": [0 < eta, eta < longest_step(gamma)]})
c_1, c_2 = define("c_1")(lambda: R("8e-7"))(), define("c_2")(lambda: R(1, 520))()


def sizes_for(states: Formula) -> dict[Formula, Any]:
    """The parameters of the MDP, as functions of γ and of the number of states that they suit."""
    boosters = define("m")(lambda: floor((1 - gamma) * states / 2))()
    return {
        H: define("H")(lambda: maximum(3, floor(1 / (20 * (1 - gamma)))))(),
        m: boosters,
        n1: define(r"|\mathcal{S}_1|")(lambda: floor(boosters / 79776))(),
        n2: define(r"|\mathcal{S}_2|")(lambda: 8 * boosters)(),
        c_p: define(r"c_{\mathrm{p}}")(lambda: R(1, 2017))(),
    }


SIZES = sizes_for(N)
CONSTRUCTION = assume("the sizes", [x == size for x, size in SIZES.items()])
SIZED = Setting("the MDP of Theorem 1", None, CONSTANTS, NOTATION, hypotheses=[LARGE, CONSTRUCTION])


@SIZED.interpretation(Setting("γ and |S| in range", hypotheses=[LARGE]), SIZES)
def built(p: Derivation) -> None:
    p.qed()


_IS_MDP = (
    r"\mathcal{M} \text{ is a finite discounted MDP with the states } 0, \dots, |\mathcal{S}| - 1"
)


@cache
def is_mdp(built: Any) -> Any:
    """Its transitions and its start are distributions. A test sees only that the partition fits."""
    return Decided("is an MDP", _IS_MDP, (), built(well_defined()), about=(HardMDP,), decide=bool)


def run_on(built: Any) -> Setting:
    """The run on the MDP to which an interpretation gives its sizes."""
    shown = (is_mdp(built), is_state, *NOTATION, *map(built, (gap, actions, pay, part)))
    run = Setting("the run on the MDP of Theorem 1", on_the_flow(built(gap)), CONSTANTS, shown)
    return run.narrowed(foil=Foil("c_2 = 1/75", ratio=R(520, 75)), method=TIMES, group=GROUP)


def steps(ratio: Real | int = 1) -> Any:
    """The right side of (1)."""
    return c_1 / eta * N ** (2 ** (ratio * c_2 / (1 - gamma)))


def is_slow(built: Any, ratio: Real | int) -> Stating:
    """The conclusions of Theorem 1."""
    yield "the MDP", [is_mdp(built)(), built(WELL_FORMED)]
    yield "its actions and rewards", built(SMALL)
    yield "(1)", forall(t, t >= 0, t < steps(ratio), built(gap)(t) > R("0.15"))


ANY_SIZE = run_on(built).narrowed(LARGE)


@ANY_SIZE.narrowed(FORWARD).theorem(
    "pg.theorem1",
    title="The lower bound for any step size (open for η ≥ (1−γ)²/5)",
    reading="The paper prints (1) for some MDP and some universal c_1, c_2 and c_3, and names none."
    " The MDP here is ours, and so are c_1 = 8·10⁻⁷, c_2 = 1/520 and c_3 = 10⁵¹, from the mended"
    " proof. The n of (1) is η.",
    given=[*CASES, *LONG_STEPS],
    lapses=(
        Lapse(
            "The theorem puts no bound on η, but its proof assumes η < (1−γ)²/5, through (28)."
            " For larger steps we prove it only if the MDP and c_3 may depend on η. With a"
            " universal c_3 it is unproved, though it held on three runs with η up to 1.",
            cause=STEP_SIZE,
        ),
        Lapse(
            "It is derived from Theorem 2, which beyond s = 3 needs (28′), and so γ ≥ 59/60.",
            "For smaller γ take H = 3. Then Lemma 7 is used only at s = 3, where (28) is enough.",
            cause=DEPTH,
        ),
    ),
    equations=("1",),
    method=f"{TIMES} Three runs have long steps, up to η = 1; it cannot follow much longer ones.",
)
def theorem1(ratio: Real | int = 1) -> Stating:
    r"""The MDP $\mathcal M$ is the hard MDP (10)–(20) with the sizes below, padded to
    $|\mathcal S|$ states. The iterates are those of gradient ascent on $V(\mu)$ with step size
    $\eta$, from $\theta = 0$ and with $\mu$ uniform. The norm is over all states."""
    yield from is_slow(built, ratio)


theorem1_repaired = theorem1.repaired(
    setting=ANY_SIZE.narrowed(SHORT_STEPS),
    title="Softmax PG can take doubly exponential time in the horizon",
    given=CASES,
    figures=best_c_2,
    method=TIMES,
)


@proof(theorem1_repaired)
def _(p: Derivation) -> None:
    p.know(p.use(built(admissible["the MDP"])))
    root = p.calculus((1 - gamma) ** 4 * N >= 10**34 * N ** R(1, 3), UNIT, N >= LEAST)
    lags = p.use(built(the_run(last_state_lags))(x=N), root)
    p.know(p.use(built(stays_far)(x=steps()), lags))
    p.qed()


x, y, z, j = real("x"), real("y"), real("z"), integer("j")
LAGGING = V_star(H) - V(t, H) > R("0.15")


@HARD.lemma
def stays_far() -> Stating:
    """A hard MDP is an MDP, and its error is no less than that of its last primary state."""
    yield assume(forall(t, t >= 0, t < x, the_run(LAGGING)))
    yield [has_value(well_defined()), well_defined(), SMALL, forall(t, has_value(gap(t)))]
    yield forall(t, t >= 0, t < x, gap(t) > R("0.15"))
    p = yield proof
    p.know(p.use(hard_is_small), p.use(gap_at_a_row(s=H)))
    p.qed(p.hypotheses)


@SIZED.lemma
def admissible() -> Stating:
    """The construction is a hard MDP that fits in |S| states, and meets (28)."""
    but_the_step = [x for name, x in EQ28.parts.items() if name not in SHORT_STEPS.parts]
    yield "the MDP", WELL_FORMED
    yield "(28)", but_the_step
    yield "(28′)", implies(H > 3, c_h <= R(1, 20))
    yield "the constants", [c_m >= R(1, 4), 0 < c_b1, c_m / c_b1 <= 80_000]
    yield "the depth", floor((H - 1) / 2) >= 1 / (100 * (1 - gamma))
    p = yield proof
    horizon, room = 1 / (1 - gamma), (1 - gamma) * N
    p.know(p.have(room >= 10**51, p["|S| ≥ c_3/(1−γ)⁶"]))
    p.know(share := p.have([room / 4 <= m, m <= room / 2, m >= 10**50, N > 0], CONSTRUCTION))
    p.know(p.have([m <= 80_000 * n1, 79776 * n1 <= m, n2 == 8 * m], CONSTRUCTION))
    deep = p.have([H >= 3, H + 1 > horizon / 20, implies(H > 3, H <= horizon / 20)], CONSTRUCTION)
    p.know(p.have([H >= 3, H * (1 - gamma) <= R("0.12")], deep))
    boosters = p.have(H * m <= R("0.06") * N, share)
    p.know(p.have(N >= 2 * H - 1 + n1 + n2 + 2 * H * m, boosters, p.have(m <= N / 50, share)))
    p.know(p.have([R(1, 4) <= c_m, c_m <= R(1, 2)], c_m))
    buffers = [0 < c_b1, c_m <= 80_000 * c_b1, 79776 * c_b1 <= c_m, c_b2 == 8 * c_m]
    p.know(p.have(buffers, c_m, c_b1, c_b2))
    p.know(p.have(c_h < R("0.19"), c_h))
    p.have("the depth", deep)
    p.have("(28′)", deep, c_h)
    p.qed()


@lemma
def tower() -> Stating:
    """With a base x^(1/3), the exponent 1.5^j of (43) gives that of (1)."""
    yield assume(x >= 1, j >= 1, j >= R("5.2") * y, z == R(3, 2) ** j)
    yield x * (x ** R(1, 3)) ** (z - 1) >= x ** (2**y)
    p = yield proof
    root, mean = R(3, 2) ** (j / 3), (2 + z) / 3
    cube = p.calculus([root >= R("1.1"), root**3 == R(3, 2) ** j], j >= 1)
    doubling = p.calculus(root >= 2**y, j >= 1, y <= j / R("5.2"))
    larger = p.have(3 * 2**y - 2 <= z, p.use(in_the_horizon(u=root), cube), cube, doubling)
    same = p.calculus(x * (x ** R(1, 3)) ** (z - 1) == x**mean, x >= 1)
    p.qed(same, p.calculus(x**mean >= x ** (2**y), x >= 1, larger))


@FLOW.lemma
def last_state_lags() -> Stating:
    """The last primary state is far from optimal for so many steps. With x = |S| this is (1)."""
    tall = x ** (2 ** (c_2 / (1 - gamma)))
    yield from (LARGE, CONSTRUCTION, SHORT_STEPS)
    yield assume({"x": [x >= 1, 10**34 * x ** R(1, 3) <= 2 * (1 - gamma) ** 4 * N]})
    yield forall(t, t >= 0, t < c_1 * N / (eta * x) * tall, LAGGING)
    p = yield proof
    p.know(sized := p.use(admissible))
    p.know(p.have(list(EQ28.parts.values())), within_28, signs, CONSTANTS_43)
    p.know(one := p.have(C_1 >= R("8e-7"), C_1, p.calculus(log(3) > R("1.09"))))
    two = p.have(C_2 >= R("4e-34"), C_2, CONSTRUCTION)
    known = p.have([c_p >= R(1, 2017), c_p <= 1, c_m >= R(1, 4)], CONSTRUCTION)
    first = p.calculus(37 * (6300 * exp(1) / c_p) ** 4 / (C_1 * c_m) <= 10**51, known, one)
    second = p.calculus((450 / C_1) ** 2 / C_2 <= 10**51, one, two)
    p.have(EQ42.parts["(42)"], p.have(c_3 <= 10**51, c_3, first, second), p["|S| ≥ c_3/(1−γ)⁶"])
    base, wide = x ** R(1, 3), p.have(B >= R("4e-34") * (1 - gamma) ** 4 * N, B, two)
    above = p.have(B >= base, wide, p["x"])
    smaller = p.calculus(B ** (q(H) - 1) >= base ** (q(H) - 1), x > 0, above, q(H) >= 1)
    exponent = p.use(tower(j=floor((H - 1) / 2), y=c_2 / (1 - gamma), z=q(H)), sized, q(H))
    grown = p.have(B ** (q(H) - 1) >= tall / x, smaller, exponent)
    late = p.calc(
        T(H),
        (prev >= C_1 * N / eta * B ** (q(H) - 1), eq43_repaired(s=H), B, q(H)),
        (prev >= c_1 * N / (eta * x) * tall, grown),
    )
    optimum = lemma1["(22a)"](s=H), p.use(half_is_needed, depth["H"])
    p.qed(late, optimum, crossing["T"](s=H), thresholds["range"](s=H))


STEP = POLICY.narrowed(step_of="pg.theorem1", over=PRINTED)


@STEP.step("pg.theorem1.step1", title="Accuracy 0.15 needs the last crossing")
def half_is_needed(gamma: Real, H: Real) -> Stating:
    r"""A value within $0.15$ of $V^\star(H)$ is at least $1/2$."""
    yield gamma ** (2 * H) - R("0.15") >= R(1, 2)


@STEP.step(
    "pg.theorem1.step2",
    title="The exponent is exponential in the horizon",
    over={"u": reals(ge=R("1.1"))},
)
def in_the_horizon(u: Real) -> Stating:
    """Here $u = q^{1/3}$, and the second line gives $c_2 = 1/520$."""
    yield "the exponent", (2 + u**3) / 3 >= u
    yield "c_2", log(R(3, 2)) / 300 >= log(2) / 520
