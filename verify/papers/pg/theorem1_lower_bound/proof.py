"""The proof of Theorem 1, as repaired: the MDP meets (28) and (42), and (43) does the rest."""

from verify.arithmetic import R, ceil, exp, floor, log, maximum
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    forall,
    greatest,
    implies,
    integer,
    lemma,
    proof,
    reached,
    real,
)
from verify.papers.pg.eq43_induction.proof import B, exponents, q, small_constants
from verify.papers.pg.eq43_induction.statement import C_1, C_2, EQ42, c_3, eq43_repaired
from verify.papers.pg.lemma01_optimal_values.statement import lemma1
from verify.papers.pg.model.constants import UNIT, depth, signs, thresholds, within_28
from verify.papers.pg.model.crossings import below_optimum, crossing
from verify.papers.pg.model.facts import ceilings
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, N, c_b1, c_b2, c_h, c_m, c_p, eta, gamma, m, n1, n2
from verify.papers.pg.model.states import bar, s
from verify.papers.pg.model.symbols import V, V_star
from verify.papers.pg.model.times import T, time
from verify.papers.pg.theorem1_lower_bound import steps
from verify.papers.pg.theorem1_lower_bound.statement import (
    CONSTRUCTED,
    CONSTRUCTION,
    LARGE,
    SHORT_STEPS,
    accurate,
    c_2,
    t_accurate,
    theorem1_repaired,
)

x, y, j, k = real("x"), real("y"), integer("j"), integer("k")


@lemma(CONSTRUCTED)
def admissible() -> Stating:
    """The construction is a hard MDP that fits in |S| states, and meets (28)."""
    yield from (LARGE, CONSTRUCTION, SHORT_STEPS)
    yield "(28)", list(EQ28.parts.values())
    yield "(28′)", implies(H > 3, c_h <= R(1, 20))
    yield "the constants", [c_m >= R(1, 4), 0 < c_b1, c_m / c_b1 <= 80_000]
    yield "the depth", floor((H - 1) / 2) >= 1 / (100 * (1 - gamma))


@proof(admissible)
def _(p: Derivation) -> None:
    horizon, room = 1 / (1 - gamma), (1 - gamma) * N
    p.know(p.have(room >= 10**51, p["|S| ≥ c_3/(1−γ)⁶"]))
    share = p.have([room / 4 <= m, m <= room / 2, m >= 10**50, N > 0], p["the boosters"])
    p.know(share)
    p.know(p.have([m <= 80_000 * n1, 79776 * n1 <= m, n2 == 8 * m], p["the buffers"]))
    deep = p.have([H >= 3, H + 1 > horizon / 20, implies(H > 3, H <= horizon / 20)], p["the depth"])
    p.know(p.have([H >= 3, H * (1 - gamma) <= R("0.12")], deep))
    boosters = p.have(H * m <= R("0.06") * N, share)
    p.have(
        N >= 2 * H - 1 + n1 + n2 + 2 * H * m,
        boosters,
        p.have(H <= H * m),
        p.have(m <= N / 50, share),
    )
    p.know(p.have([R(1, 4) <= c_m, c_m <= R(1, 2)], c_m))
    ratios = p.have([c_b1 * m == c_m * n1, c_b2 == 8 * c_m], c_m, c_b1, c_b2)
    buffers = [0 < c_b1, c_m <= 80_000 * c_b1, 79776 * c_b1 <= c_m, c_b2 == 8 * c_m]
    p.know(p.have(buffers, ratios))
    p.have(c_h < R("0.19"), c_h)
    p.have(EQ28.parts["the partition (10) fits"])
    p.have("(28)")
    p.have("(28′)", deep, c_h)
    p.have("the constants")
    p.have(
        "the depth", deep, p.have(H <= 2 * floor((H - 1) / 2) + 2), p.have(floor((H - 1) / 2) >= 1)
    )


@lemma(CONSTRUCTED)
def universal() -> Stating:
    """The constants of (43), on the construction."""
    yield from (EQ28, LARGE, assume(c_p == R(1, 2017), c_m >= R(1, 4), c_m / c_b1 <= 80_000))
    yield [C_1 >= R("8e-7"), B >= N ** R(1, 3), *EQ42.parts.values()]


@proof(universal)
def _(p: Derivation) -> None:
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


@lemma
def tower() -> Stating:
    """With a base B ≥ x^(1/3), the exponent 1.5^j of (43) gives that of (1)."""
    yield assume(x >= 1, j >= 1, j >= R("5.2") * y)
    yield x * (x ** R(1, 3)) ** (R(3, 2) ** j - 1) >= x ** (2**y)


@proof(tower)
def _(p: Derivation) -> None:
    z, root, power = real("z"), R(3, 2) ** (j / 3), R(3, 2) ** j
    cube = p.calculus([root >= R("1.1"), root**3 == power], j >= 1)
    mean = p.have((2 + power) / 3 >= root, p.use(steps.exponent(u=root), cube), cube)
    doubling = p.calculus(root >= 2**y, j >= 1, y <= j / R("5.2"))
    with p.show(forall(z, z >= 2**y, x * (x ** R(1, 3)) ** (3 * z - 3) >= x ** (2**y))) as any_z:
        same = p.calculus(x * (x ** R(1, 3)) ** (3 * z - 3) == x**z, x >= 1)
        p.qed(same, p.calculus(x**z >= x ** (2**y), x >= 1, z >= 2**y))
    p.qed(any_z(z=(2 + power) / 3), mean, doubling)


@lemma(CONSTRUCTED)
def accuracy() -> Stating:
    """The run does come within 0.15 of the optimum, but not before the last state has crossed."""
    yield EQ28
    yield [reached(t_accurate), t_accurate >= T(H)]


@proof(accuracy)
def _(p: Derivation) -> None:
    p.know(signs, within_28)
    own, adjoint = gamma ** (2 * k) - R("0.15"), gamma ** (2 * k + 1) - R("0.15")
    last = greatest(k, 1, H, maximum(time(k, own), time(bar(k), adjoint)))
    end = ceil(maximum(last, 0))
    with p.show(
        forall(
            k,
            between(1, k, H),
            [abs(V_star(row) - V(end, row)) <= R("0.15") for row in (k, bar(k))],
        )
    ) as near:
        p.qed(
            last,
            below_optimum["state"](s=k, level=own, t=end),
            below_optimum["adjoint"](s=k, level=adjoint, t=end),
            ceilings["values"](s=k, t=end),
            lemma1["(22a)"](s=k),
            lemma1["(22b)"](s=k),
        )
    with p.show(accurate(end)) as all_near:
        p.qed(near(k=[s, -s]))
    comes = p.have(reached(t_accurate), all_near, witness=end)
    then = [t_accurate >= 0, abs(V_star(H) - V(t_accurate, H)) <= R("0.15")]
    close = p.have(then, p.meaning(t_accurate)(t=end, s=H), all_near)
    optimum = lemma1["(22a)"](s=H), p.use(steps.accuracy, depth["H"])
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
