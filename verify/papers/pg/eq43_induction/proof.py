"""The proof of (43) and (44), by one induction along the chain."""

from typing import Any

from verify.arithmetic import R, exp, floor, log, sqrt
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    define,
    forall,
    implies,
    integer,
    lemma,
    proof,
    real,
)
from verify.logic.kernel.terms import unfolded
from verify.papers.pg.assumptions import eq35a, eq37, eq143_with_margin, many_boosters
from verify.papers.pg.eq43_induction import steps
from verify.papers.pg.eq43_induction.first_states import eq45, eq46
from verify.papers.pg.eq43_induction.statement import (
    C_1,
    C_2,
    EQ42,
    c_3,
    eq43_repaired,
    eq44_repaired,
)
from verify.papers.pg.lemma04_first_crossings.statement import lemma4_a
from verify.papers.pg.lemma07_final_stage.statement import eq38, lemma7_repaired
from verify.papers.pg.lemma18_total_wait.statement import lemma18_repaired
from verify.papers.pg.model.constants import UNIT, depth, signs, within_28
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, N, c_b1, c_h, c_m, c_p, eta, gamma
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import D, T, finish, finish_bar, handover, ref

x, y, z, j = real("x"), real("y"), real("z"), integer("j")


@define("L", opaque=True)
def _L() -> Any:
    return C_1 * N / eta


@define("B", opaque=True)
def _B() -> Any:
    return C_2 * (1 - gamma) ** 4 * N


@define("K", opaque=True)
def _K() -> Any:
    """The factor of T^(3/2) in (38c)."""
    return c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 / 10**10


@define("q_{#1}", s, opaque=True)
def q(s: Any) -> Any:
    return R(3, 2) ** floor((s - 1) / 2)


L, B, K = _L(), _B(), _K()


@lemma
def powers() -> Stating:
    yield assume(x >= 1)
    yield "one", forall(y, y >= 0, x**y >= 1)
    yield "rising", forall([y, z], y <= z, x**y <= x**z)
    yield "next", forall(y, x ** (y + 1) == x * x**y)
    yield "zero", forall(y, y == 0, x**y == 1)


@proof(powers)
def _(p: Derivation) -> None:
    with p.show("one"):
        p.calculus(x**y >= 1, x >= 1, y >= 0)
    with p.show("rising"):
        p.calculus(x**y <= x**z, x >= 1, z >= y)
    with p.show("next"):
        p.calculus(x ** (y + 1) == x * x**y, x >= 1)
    with p.show("zero"):
        p.qed(p.calculus(x**y <= 1, x >= 1, y <= 0), p.calculus(x**y >= 1, x >= 1, y >= 0))


@lemma
def exponents() -> Stating:
    yield "least", forall(s, s >= 1, q(s) >= 1)
    yield "first", forall(s, between(1, s, 2), q(s) == 1)
    yield "growth", forall(s, q(s) == R(3, 2) * q(s - 2))


@proof(exponents)
def _(p: Derivation) -> None:
    with p.show("least"):
        p.qed(q(s), powers["one"](x=R(3, 2), y=floor((s - 1) / 2)))
    with p.show("first"):
        p.qed(q(s), powers["zero"](x=R(3, 2), y=floor((s - 1) / 2)))
    with p.show("growth"):
        p.qed(q(s), q(s - 2), powers["next"](x=R(3, 2), y=floor((s - 3) / 2)))


@lemma(RUN)
def small_constants() -> Stating:
    yield EQ28
    yield [0 < C_1, C_1 <= R("1e-6"), 0 < C_2, C_2 <= 1, 0 < L, 0 < B, 0 < D, 0 < K]


@proof(small_constants)
def _(p: Derivation) -> None:
    p.know(signs)
    ratio = p.have(17 * c_m / c_b1 >= 17 * 79776, depth["buffers"])
    p.know(
        p.have([0 < C_1, C_1 <= R("1e-6")], C_1, ratio, p.calculus([1 < log(3), log(3) < R("1.1")]))
    )
    p.know(p.have([0 < C_2, C_2 <= 1], C_2))
    p.qed(p.have(0 < L, L), p.have(0 < B, B), p.have(0 < D, D), p.have(0 < K, K))


@lemma(RUN)
def large() -> Stating:
    """What (42) is for."""
    yield from (EQ28, EQ42)
    yield "(37)", L >= eq37(s).rhs
    yield "the waits", L >= 10 * D
    yield "the base", [B >= (450 / C_1) ** 2, B >= 4]
    yield "the size", [N >= 1 / (1 - gamma) ** 6, N >= 1 / (1 - gamma) ** 2, many_boosters()]


@proof(large)
def _(p: Derivation) -> None:
    p.know(signs, small_constants)
    M, ranges = (1 - gamma) ** 6 * N, [*UNIT, eta > 0, c_m > 0, c_p > 0, C_1 > 0]
    eq42 = p.have(M >= c_3, p["(42)"])
    size = p.use(steps.size(C_1=C_1, M=M), eq42, c_3)
    unit = 1 / (eta * (1 - gamma) ** 6)
    with p.show(forall(x, C_1 * M >= x, L >= x * unit)) as in_units:
        p.qed(p.calculus(C_1 * N / eta >= x * unit, ranges, x <= C_1 * M), L)
    burial, waits = (
        (6300 * exp(1) / c_p) ** 4 * 35 / (c_m * gamma),
        12220 * (1 - gamma) ** 4 / (c_m * gamma),
    )
    p.have("(37)", size, in_units(x=burial), p.calculus(burial * unit == eq37(s).rhs, ranges))
    ten = p.calculus(waits * unit == 10 * unfolded(D), ranges)
    p.have("the waits", size, in_units(x=waits), ten, D)
    more = p.have(B >= C_2 * M, B)
    least = p.have(C_2 * M >= (450 / C_1) ** 2, p.have(M >= (450 / C_1) ** 2 / C_2, eq42, c_3))
    p.have("the base", more, least)
    many = p.have(
        N >= 320 / (c_m * (1 - gamma) ** 6),
        p.have(c_m * M >= 320, p.have(c_m * M >= C_2 * M, C_2), least),
    )
    p.calculus("the size", UNIT, c_m > 0, c_m < 1, many)


@lemma(RUN)
def turn() -> Stating:
    """(38c) takes the exponent y to 3y/2."""
    yield from (EQ28, EQ42, assume(y >= 1, x >= L * B ** (y - 1)))
    yield [x >= L, K * x ** R(3, 2) >= L * B ** (3 * y / 2 - 1)]


@proof(turn)
def _(p: Derivation) -> None:
    p.know(signs, small_constants, large["the base"])
    both = p.use(steps.turn(C_1=C_1, L=L, B=B, q=y))
    floor_ = L * B ** (y - 1)
    p.know(p.have(x >= L, powers["one"](x=B, y=y - 1)))
    square = p.have(K**2 * L == B, K, L, B, C_2)
    root = p.have(K == sqrt(B / L), square)
    rises = p.calculus(x ** R(3, 2) >= floor_ ** R(3, 2), L > 0, B > 0, x >= floor_)
    p.qed(root, rises, both)


@proof(eq45)
def _(p: Derivation) -> None:
    p.know(signs, within_28, crossing["T"](s=[1, 2]), small_constants)
    p.qed(p.use(lemma4_a, large["the size"]), C_1)


@lemma(RUN)
def link() -> Stating:
    """Lemma 7, once the state s − 2 has taken at least L steps."""
    yield from (EQ28, EQ42, assume(between(3, s, H), T(s - 2) >= L))
    yield assume(implies(s > 3, [c_h <= R(1, 20), eq35a(s), eq143_with_margin()]))
    yield T(s) - handover(s) >= K * T(s - 2) ** R(3, 2)


@proof(link)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants)
    late = p.have(eq37(s), large["(37)"], name="(37)")
    _, found = p.choose(ref, eq38(ref), p.use(lemma7_repaired, late, p.hypotheses[-1]))
    p.qed(found, K)
    p.defined(crossing["T"](s=[s, s - 2]), crossing["handover"])


@lemma(RUN)
def margins() -> Stating:
    """The bound (43) leaves room for (44), and at s = 3 for (143′)."""
    yield from (EQ28, EQ42)
    yield "(44)", forall(s, s >= 3, L * B ** (q(s) - 1) > 2 * (s + 1) * D)
    yield "(143′)", L * B ** (q(3) - 1) > finish(2) + D


@proof(margins)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants, large["the base"], large["the waits"])
    with p.show(forall(j, j >= 1, L * B ** (R(3, 2) ** j - 1) > 2 * (2 * j + 3) * D)) as room:
        step = p.use(steps.margins(C_1=C_1, B=B))
        doubles = p.calculus(B ** (j / 2) >= 2**j, B >= 4, j >= 1)
        p.qed(step, doubles, powers["rising"](x=B, y=j / 2, z=R(3, 2) ** j - 1))
    with p.show("(44)"):
        half = floor((s - 1) / 2)
        p.qed(room(j=half), p.have(s <= 2 * half + 2), q(s))
    root = p.have(B ** (q(3) - 1) == sqrt(B), exponents["growth"](s=3), exponents["first"](s=1))
    buffer = p.have(
        finish(2) <= 225 * N / eta, p.use(lemma4_a, large["the size"]), depth["buffers"]
    )
    ahead = p.have(L * sqrt(B) > 225 * N / eta + L, p.use(steps.margins(C_1=C_1, B=B, j=1)), L)
    p.have("(143′)", root, buffer, ahead)
    p.defined(crossing["finish"](s=2))


@lemma(RUN)
def chain() -> Stating:
    yield from (EQ28, EQ42)
    bound = L * B ** (q(s) - 1)
    both = [T(s) >= bound, implies(s >= 3, T(s) - handover(s) >= bound)]
    yield forall(s, between(1, s, H), implies(s > 3, c_h <= R(1, 20)), both)


@proof(chain)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants, large["the base"])
    with p.strong_induction("") as earlier:
        bound = L * B ** (q(s) - 1)
        with p.show(implies(s <= 2, T(s) >= bound)) as buffers:
            flat = p.have(B ** (q(s) - 1) == 1, exponents["first"], powers["zero"](x=B, y=q(s) - 1))
            p.qed(flat, eq45, L)
        with p.show(implies(s >= 3, T(s) - handover(s) >= bound)) as primary:
            before = earlier.hypothesis(s=s - 2)
            grown = p.use(turn(x=T(s - 2), y=q(s - 2)), before, exponents["least"](s=s - 2))
            waited = p.have(
                implies(s > 3, eq35a(s)),
                earlier.hypothesis(s=s - 1),
                margins["(44)"](s=s - 1),
                name="(35a)",
            )
            third = p.have(
                implies(s > 3, eq143_with_margin()),
                earlier.hypothesis(s=3),
                margins["(143′)"],
                name="(143′)",
            )
            p.qed(p.use(link, grown, waited, third), grown, exponents["growth"])
        p.qed(buffers, primary, crossing["handover"])
    p.defined(crossing["T"], crossing["handover"])


@proof(eq43_repaired)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants)
    p.qed(chain, L, B, q(s))
    p.defined(crossing["T"])


@proof(eq44_repaired)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants)
    p.qed(chain, margins["(44)"])
    p.defined(crossing["T"], crossing["handover"])


@proof(eq46)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants, large["the base"])
    start = p.have(T(1) >= L, eq45, L)
    order = p.have(
        finish_bar(1) <= handover(3), lemma18_repaired["(144c) at s = 3"](s=3), large["the size"]
    )
    grown = p.use(turn(x=T(1), y=1), start)
    wait = p.have(
        K * T(1) ** R(3, 2) >= 8 * D, grown, large["the waits"], powers["one"](x=B, y=R(1, 2))
    )
    p.qed(p.use(link(s=3), start), order, wait, K, D)
    p.defined(
        crossing["T"](s=[1, 3]), crossing["handover"](s=3), crossing["finish_bar"](s=1), start
    )
