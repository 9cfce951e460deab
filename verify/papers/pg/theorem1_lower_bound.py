"""Theorem 1: softmax PG can take doubly exponential time in the horizon."""

from verify.arithmetic import convert
from verify.papers.pg.theory import *
from verify.solvers.crossings.events import CONVERGED

from .eq43_induction import C_1, C_2, EQ42, B, c_3, eq43_repaired, exponents, q, small_constants
from .instances import binds
from .instances.construction import CASES, LONG_STEPS, best_c_2, construction
from .instances.runs import trajectory
from .lemma01_optimal_values import lemma1
from .lemma08_q_functions import ceilings

LARGE = assume(
    {
        "0.96 < γ < 1": [R("0.96") < gamma, gamma < 1],
        "|S| ≥ c_3/(1−γ)⁶": N >= 10**51 / (1 - gamma) ** 6,
    }
)
SHORT_STEPS = assume({"0 < η < (1−γ)²/5": [0 < eta, eta < longest_step(gamma)]})
CONSTRUCTION = assume(
    {
        "the depth": H == maximum(3, floor(1 / (20 * (1 - gamma)))),
        "the boosters": m == floor((1 - gamma) * N / 2),
        "the buffers": [n1 == floor(m / 79776), n2 == 8 * m],
        "the leak": c_p == R(1, 2017),
    }
)
"""The parameters of the MDP, as functions of γ and |S|. So these restrict neither."""
c_1, c_2 = define("c_1")(lambda: R("8e-7"))(), define("c_2")(lambda: R(1, 520))()


def accurate(t: Any) -> Proposition:
    """‖V* − V‖∞ ≤ 0.15 at the time t."""
    return forall(s, is_key(s), abs(V_star(s) - V(t, s)) <= R("0.15"))


@define("t_{0.15}", opaque=True)
def _t_accurate() -> Any:
    return first(t, accurate(t))


t_accurate = _t_accurate()


def _on_the_flow(gamma: Real, N: int, eta: Real) -> dict[Any, Any]:
    M = convert(construction(gamma, N), Real)
    return binds.flow(M, eta) | {_t_accurate: lambda: trajectory(M, eta).time(CONVERGED)}


CONSTRUCTED = Setting("the run on the MDP of Theorem 1", _on_the_flow, extends=FLOW)


@CONSTRUCTED.narrowed(LARGE, CONSTRUCTION, FORWARD).theorem(
    "pg.theorem1",
    title="The lower bound for any step size (open for η ≥ (1−γ)²/5)",
    lead="Run softmax PG with exact gradients, from the uniform policy and with a uniform initial"
    " distribution, on the hard MDP with the sizes below, padded to $|\\mathcal S|$ states.",
    reading="The paper prints (1) for some MDP and some universal c_1, c_2 and c_3, and names none."
    " The MDP here is ours, and so are c_1 = 8·10⁻⁷, c_2 = 1/520 and c_3 = 10⁵¹, from the mended"
    " proof. The n of (1) is η. The norm is taken over the key states. Over all states it is no"
    " smaller, and so reaches 0.15 no sooner.",
    given=[*CASES, *LONG_STEPS],
    lapses=(
        Lapse(
            "The theorem puts no bound on η, but its proof assumes η < (1−γ)²/5, through (28)."
            " For larger steps it is unproved, though it held on three runs with η up to 1.",
            cause=STEP_SIZE,
        ),
        Lapse(
            "It is derived from Theorem 2, which beyond s = 3 needs (28′), and so γ ≥ 59/60.",
            "For smaller γ take H = 3. Then Lemma 7 is used only at s = 3, where (28) is enough.",
            cause=DEPTH,
        ),
    ),
    foil=Foil("c_2 = 1/75", ratio=R(520, 75)),
    equations=("1",),
    method=f"{TIMES} Three runs have long steps, up to η = 1; it cannot follow much longer ones.",
    group=GROUP,
)
def theorem1(ratio: Real | int = 1) -> Stating:
    yield "(1)", t_accurate >= c_1 / eta * N ** (2 ** (ratio * c_2 / (1 - gamma)))
    yield "the MDP exists", WELL_FORMED


theorem1_repaired = theorem1.repaired(
    setting=CONSTRUCTED.narrowed(LARGE, CONSTRUCTION, SHORT_STEPS),
    title="Softmax PG can take doubly exponential time in the horizon",
    given=CASES,
    figures=best_c_2,
    method=TIMES,
)


@CONSTRUCTED.lemma
def admissible() -> Stating:
    """The construction is a hard MDP that fits in |S| states, and meets (28)."""
    yield from (LARGE, CONSTRUCTION, SHORT_STEPS)
    yield "(28)", list(EQ28.parts.values())
    yield "(28′)", implies(H > 3, c_h <= R(1, 20))
    yield "the constants", [c_m >= R(1, 4), 0 < c_b1, c_m / c_b1 <= 80_000]
    yield "the depth", floor((H - 1) / 2) >= 1 / (100 * (1 - gamma))
    p = yield proof
    horizon, room = 1 / (1 - gamma), (1 - gamma) * N
    p.know(p.have(room >= 10**51, p["|S| ≥ c_3/(1−γ)⁶"]))
    share = p.have([room / 4 <= m, m <= room / 2, m >= 10**50, N > 0], p["the boosters"])
    p.know(share)
    p.know(p.have([m <= 80_000 * n1, 79776 * n1 <= m, n2 == 8 * m], p["the buffers"]))
    deep = p.have([H >= 3, H + 1 > horizon / 20, implies(H > 3, H <= horizon / 20)], p["the depth"])
    p.know(p.have([H >= 3, H * (1 - gamma) <= R("0.12")], deep))
    boosters = p.have(H * m <= R("0.06") * N, share)
    p.have(N >= 2 * H - 1 + n1 + n2 + 2 * H * m, boosters, p.have(m <= N / 50, share))
    p.know(p.have([R(1, 4) <= c_m, c_m <= R(1, 2)], c_m))
    ratios = p.have([c_b1 * m == c_m * n1, c_b2 == 8 * c_m], c_m, c_b1, c_b2)
    buffers = [0 < c_b1, c_m <= 80_000 * c_b1, 79776 * c_b1 <= c_m, c_b2 == 8 * c_m]
    p.know(p.have(buffers, ratios))
    p.have(c_h < R("0.19"), c_h)
    p.have(EQ28.parts["the partition (10) fits"])
    p.have("(28)")
    p.have("(28′)", deep, c_h)
    p.have("the constants")
    half: Any = floor((H - 1) / 2)
    p.have("the depth", deep, p.have(H <= 2 * half + 2), p.have(half >= 1))


@CONSTRUCTED.lemma
def universal() -> Stating:
    """The constants of (43), on the construction."""
    yield from (EQ28, LARGE, assume(c_p == R(1, 2017), c_m >= R(1, 4), c_m / c_b1 <= 80_000))
    yield [C_1 >= R("8e-7"), B >= N ** R(1, 3), *EQ42.parts.values()]
    p = yield proof
    p.know(signs, small_constants)
    p.know(p.have(C_1 >= R("8e-7"), C_1, p.calculus(log(3) > R("1.09"))))
    p.know(p.have(C_2 >= R("4e-34"), C_2))
    first = p.calculus(
        37 * (6300 * exp(1) / c_p) ** 4 / (C_1 * c_m) <= 10**51,
        c_p >= R(1, 2017),
        c_p <= 1,
        C_1 >= R("8e-7"),
        c_m >= R(1, 4),
    )
    second = p.calculus((450 / C_1) ** 2 / C_2 <= 10**51, C_1 >= R("8e-7"), C_2 >= R("4e-34"))
    p.have(EQ42.parts["(42)"], p.have(c_3 <= 10**51, c_3, first, second), p["|S| ≥ c_3/(1−γ)⁶"])
    root = p.calculus((1 - gamma) ** 4 * N >= 10**34 * N ** R(1, 3), UNIT, p["|S| ≥ c_3/(1−γ)⁶"])
    p.have(B >= N ** R(1, 3), root, B)


x, y, j, k = real("x"), real("y"), integer("j"), integer("k")


@lemma
def tower() -> Stating:
    """With a base B ≥ x^(1/3), the exponent 1.5^j of (43) gives that of (1)."""
    yield assume(x >= 1, j >= 1, j >= R("5.2") * y)
    yield x * (x ** R(1, 3)) ** (R(3, 2) ** j - 1) >= x ** (2**y)
    p = yield proof
    z, root, power = real("z"), R(3, 2) ** (j / 3), R(3, 2) ** j
    cube = p.calculus([root >= R("1.1"), root**3 == power], j >= 1)
    mean = p.have((2 + power) / 3 >= root, p.use(in_the_horizon(u=root), cube), cube)
    doubling = p.calculus(root >= 2**y, j >= 1, y <= j / R("5.2"))
    with p.show(forall(z, z >= 2**y, x * (x ** R(1, 3)) ** (3 * z - 3) >= x ** (2**y))) as any_z:
        same = p.calculus(x * (x ** R(1, 3)) ** (3 * z - 3) == x**z, x >= 1)
        p.qed(same, p.calculus(x**z >= x ** (2**y), x >= 1, z >= 2**y))
    p.qed(any_z(z=(2 + power) / 3), mean, doubling)


@CONSTRUCTED.lemma
def accuracy() -> Stating:
    """The run does come within 0.15 of the optimum, but not before the last state has crossed."""
    yield EQ28
    yield [reached(t_accurate), t_accurate >= T(H)]
    p = yield proof
    p.know(signs, within_28)
    own, adjoint = gamma ** (2 * k) - R("0.15"), gamma ** (2 * k + 1) - R("0.15")
    last = greatest(k, 1, H, maximum(time(k, own), time(bar(k), adjoint)))
    end = ceil(maximum(last, 0))
    near = p.have(
        forall(
            k,
            between(1, k, H),
            [abs(V_star(row) - V(end, row)) <= R("0.15") for row in (k, bar(k))],
        ),
        last,
        below_optimum["state"](s=k, level=own, t=end),
        below_optimum["adjoint"](s=k, level=adjoint, t=end),
        ceilings["values"](s=k, t=end),
        lemma1["(22a)"](s=k),
        lemma1["(22b)"](s=k),
    )
    all_near = p.have(accurate(end), near(k=[s, -s]))
    comes = p.have(reached(t_accurate), all_near, witness=end)
    then = [t_accurate >= 0, abs(V_star(H) - V(t_accurate, H)) <= R("0.15")]
    close = p.have(then, p.meaning(t_accurate)(t=end, s=H), all_near)
    optimum = lemma1["(22a)"](s=H), p.use(half_is_needed, depth["H"])
    half = p.have(V(t_accurate, H) >= R(1, 2), close, optimum)
    p.qed(comes, close, half, crossing["T"](s=H, t=t_accurate), thresholds["range"](s=H))
    p.defined(comes, crossing["T"](s=H))


@proof(theorem1_repaired)
def _(p: Derivation) -> None:
    built = p.use(admissible)
    p.know(built, signs, small_constants)
    sizes = p.use(universal)
    p.know(sizes)
    eq43 = p.have(T(H) >= C_1 * N / eta * B ** (q(H) - 1), eq43_repaired(s=H), B, q(H), name="(43)")
    least = p.have(q(H) >= 1, exponents["least"](s=H))
    base = N ** R(1, 3)
    smaller = p.calculus(B ** (q(H) - 1) >= base ** (q(H) - 1), N > 0, B >= base, least)
    y = c_2 / (1 - gamma)
    exponent = p.use(tower(x=N, j=floor((H - 1) / 2), y=y), built)
    grown = p.have(N * B ** (q(H) - 1) >= N ** (2**y), smaller, exponent, q(H))
    p.have("(1)", accuracy, eq43, grown)
    p.have("the MDP exists")
    p.defined(accuracy)


STEP = POLICY.narrowed(step_of="pg.theorem1")


@STEP.step(
    "pg.theorem1.step1",
    title="Accuracy 0.15 needs the last crossing",
    lead="A value within $0.15$ of $V^\\star(H)$ is at least $1/2$.",
    over=PRINTED,
)
def half_is_needed(gamma: Real, H: Real) -> Stating:
    yield gamma ** (2 * H) - R("0.15") >= R(1, 2)


@STEP.step(
    "pg.theorem1.step2",
    title="The exponent is exponential in the horizon",
    lead="Here $u = q^{1/3}$, and the second line gives $c_2 = 1/520$.",
    over={"u": reals(ge=R("1.1"))},
)
def in_the_horizon(u: Real) -> Stating:
    yield "the exponent", (2 + u**3) / 3 >= u
    yield "c_2", log(R(3, 2)) / 300 >= log(2) / 520
