"""(43) and (44): the induction along the chain that proves Theorems 2 and 1.

With L = C₁|S|/η and the base B = C₂(1−γ)⁴|S|, the crossing times obey t_s ≥ L B^(q−1), where
q = 1.5^⌊(s−1)/2⌋.
"""

from collections.abc import Mapping

from verify.logic.kernel.terms import unfolded
from verify.papers.pg.theory import *

from .instances.binds import measure
from .lemma04_first_crossings import lemma4_a
from .lemma07_final_stage import eq38, lemma7_repaired
from .lemma18_total_wait import lemma18_repaired


@define("C_1", opaque=True)
def _C_1() -> Any:
    return log(3) / (1 + 17 * c_m / c_b1)


@define("C_2", opaque=True)
def _C_2() -> Any:
    return c_p**2 * c_m * _C_1() / 10**20


@define("c_3", opaque=True)
def _c_3() -> Any:
    """The constant of (42). The first term secures (37), and the second (35b)."""
    return maximum(37 * (6300 * exp(1) / c_p) ** 4 / (_C_1() * c_m), (450 / _C_1()) ** 2 / _C_2())


C_1, C_2, c_3 = _C_1(), _C_2(), _c_3()
EQ42 = assume("(42)", N >= c_3 / (1 - gamma) ** 6)


def bound_43(s: Any, growth: Real = R(3, 2)) -> Formula:
    """The right side of (43)."""
    return C_1 * N / eta * (C_2 * (1 - gamma) ** 4 * N) ** (growth ** floor((s - 1) / 2) - 1)


LARGE_RUN = RUN_28.narrowed(EQ42, method=TIMES)
CHAIN = LARGE_RUN.narrowed(assume({"1 ≤ s ≤ H": between(1, s, H)}), given=states(1))
"""The run under (28) and (42), at any state of the chain."""
UPPER_CHAIN = LARGE_RUN.narrowed(assume({"3 ≤ s ≤ H": between(3, s, H)}), given=states(3))
NOT_TOO_DEEP = beyond_3({"c_h ≤ 1/20": c_h <= R(1, 20)})
"""What the repairs add: (28′), beyond s = 3."""
UNIVERSAL = (
    "The constants are those of the proof. They depend on c_p, c_m and c_b1, and are universal once"
    " these are fixed."
)


def _crossing_times() -> Mapping[str, Real]:
    place = "γ = 0.99, H = 18, |S| = 10^100"
    return {
        f"t_{k}(τ_{k}) at {place}": measure(T(k), **FIXED["flagship"]) for k in (1, 2, 3, 4, 9, 18)
    }


@CHAIN.theorem(
    "pg.eq43",
    title="The crossing times grow doubly exponentially along the chain",
    reading=UNIVERSAL,
    lapses=Lapse(
        "The induction supplies (35a) through (44), but never verifies (35b).",
        "By the second term of c_3, (43) at s = 3 exceeds Lemma 4’s bound on t_2(γ⁴ − 1/4).",
        cause=UNSTATED_35,
    ),
    foil=Foil("1.6 for 1.5", growth=R("1.6")),
    figures=_crossing_times,
    equations=("42",),
)
def eq43(growth: Real = R(3, 2)) -> Stating:
    yield "(43)", T(s) >= bound_43(s, growth)


@UPPER_CHAIN.theorem(
    "pg.eq44",
    title="A state crosses long after its optimal action first looks good",
    reading="The c_3 of (42) is that of pg.eq43.",
    foil=stronger(
        "the margin grows as |S|^(3/2)",
        RUN,
        lambda: T(s) > handover(s) + 2 * (s + 1) * D * N ** R(3, 2),
    ),
)
def eq44() -> Stating:
    yield "(44)", T(s) > handover(s) + 2 * (s + 1) * D


eq43_repaired = eq43.repaired(setting=CHAIN.narrowed(NOT_TOO_DEEP))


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


L, B, K = _L(), _B(), _K()


@RUN_28.lemma
def small_constants() -> Stating:
    yield [0 < C_1, C_1 <= R("1e-6"), 0 < C_2, C_2 <= 1, 0 < L, 0 < B, 0 < D, 0 < K]
    p = yield proof
    p.have(17 * c_m / c_b1 >= 17 * 79776, depth["buffers"])
    p.know(p.have([0 < C_1, C_1 <= R("1e-6")], C_1, p.calculus([1 < log(3), log(3) < R("1.1")])))
    p.know(p.have([0 < C_2, C_2 <= 1], C_2))
    p.qed(p.have(0 < L, L), p.have(0 < B, B), p.have(0 < D, D), p.have(0 < K, K))


STEP = LARGE_RUN.narrowed(step_of="pg.eq43")


@define("q_{#1}", s, opaque=True)
def q(s: Any) -> Any:
    return R(3, 2) ** floor((s - 1) / 2)


@STEP.lemma
def along_the_chain() -> Stating:
    bound = L * B ** (q(s) - 1)
    both = [T(s) >= bound, implies(s >= 3, T(s) - handover(s) >= bound)]
    yield forall(s, between(1, s, H), implies(s > 3, c_h <= R(1, 20)), both)
    p = yield proof
    p.know(small_constants, large["the base"])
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


@proof(eq43_repaired)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants)
    p.qed(along_the_chain, L, B, q(s))
    p.defined(crossing["T"])


eq44_repaired = eq44.repaired(setting=UPPER_CHAIN.narrowed(NOT_TOO_DEEP))


@STEP.lemma
def margins() -> Stating:
    """The bound (43) leaves room for (44), and at s = 3 for (143′)."""
    yield "(44)", forall(s, s >= 3, L * B ** (q(s) - 1) > 2 * (s + 1) * D)
    yield "(143′)", L * B ** (q(3) - 1) > finish(2) + D
    p = yield proof
    p.know(small_constants, large["the base"], large["the waits"])
    with p.show(forall(j, j >= 1, L * B ** (R(3, 2) ** j - 1) > 2 * (2 * j + 3) * D)) as room:
        step = p.use(margins_fit(C_1=C_1, B=B))
        doubles = p.calculus(B ** (j / 2) >= 2**j, B >= 4, j >= 1)
        p.qed(step, doubles, powers["rising"](x=B, y=j / 2, z=R(3, 2) ** j - 1))
    with p.show("(44)"):
        half = floor((s - 1) / 2)
        p.qed(room(j=half), p.have(s <= 2 * half + 2), q(s))
    root = p.have(B ** (q(3) - 1) == sqrt(B), exponents["growth"](s=3), exponents["first"](s=1))
    buffer = p.have(
        finish(2) <= 225 * N / eta, p.use(lemma4_a, large["the size"]), depth["buffers"]
    )
    ahead = p.have(L * sqrt(B) > 225 * N / eta + L, p.use(margins_fit(C_1=C_1, B=B, j=1)), L)
    p.have("(143′)", root, buffer, ahead)


@proof(eq44_repaired)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants)
    p.qed(along_the_chain, margins["(44)"])
    p.defined(crossing["T"], crossing["handover"])


@STEP.theorem(
    "pg.eq45", title="The induction starts at the buffers", foil=Foil("25 C₁ for C₁", factor=25)
)
def eq45(factor: Real | int = 1) -> Stating:
    yield "(45)", [T(2) >= T(1), T(1) >= factor * C_1 * N / eta]
    p = yield proof
    p.know(crossing["T"](s=[1, 2]), small_constants)
    p.qed(p.use(lemma4_a, large["the size"]), C_1)


@STEP.theorem(
    "pg.eq46",
    title="The first primary state",
    reading="Both states in the maximum are adjoint; our copy has lost the overlines.",
    foil=Foil("the power 1.6 for 3/2", power=R("1.6")),
)
def eq46(power: Real = R(3, 2)) -> Stating:
    wait = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 * T(1) ** power / 10**10
    least = 9776 / (c_m * gamma * eta * (1 - gamma) ** 2)
    yield "(46)", [T(3) - maximum(finish_bar(1), handover(3)) >= wait, wait >= least]
    p = yield proof
    p.know(small_constants, large["the base"])
    start = p.have(T(1) >= L, eq45, L)
    order = p.have(finish_bar(1) <= handover(3), lemma18_repaired["(144c) at s = 3"](s=3))
    p.use(turn(x=T(1), y=1), start)
    wait = p.have(K * T(1) ** R(3, 2) >= 8 * D, large["the waits"], powers["one"](x=B, y=R(1, 2)))
    p.qed(p.use(link(s=3), start), order, wait, K, D)
    p.defined(
        crossing["T"](s=[1, 3]), crossing["handover"](s=3), crossing["finish_bar"](s=1), start
    )


WITH_CONSTANTS = PRINTED | {"C_1": reals(gt=0, le=R("1e-6")), "C_2": reals(gt=0, le=1)}


@STEP.step(
    "pg.eq43.step1",
    title="The size (42) is enough for (37)",
    lead="Here $M = (1-\\gamma)^6|\\mathcal S|$, and $C_1 \\le 10^{-6}$ by (28). The lines give"
    " (37), a base of at least $4$, and $C_1|\\mathcal S|/\\eta \\ge 10D$.",
    over=WITH_CONSTANTS
    | {"M": reals(ge=lambda c_p, c_m, C_1: 37 * (6300 * exp(1) / c_p) ** 4 / (C_1 * c_m))},
)
def size_suffices(gamma: Real, c_p: Real, c_m: Real, C_1: Real, M: Real) -> Conclusions:
    yield "(37)", C_1 * M >= (6300 * exp(1) / c_p) ** 4 * 35 / (c_m * gamma)
    yield "the base", R("1e-20") * c_p**2 * c_m * C_1 * M >= 4
    yield "the waits", C_1 * M >= 12220 * (1 - gamma) ** 4 / (c_m * gamma)


@STEP.step(
    "pg.eq43.step2",
    title="One turn of the induction",
    lead="The first line says that (38c) multiplies $T^{3/2}$ by $\\sqrt{B/L}$, where"
    " $L = C_1|\\mathcal S|/\\eta$ and $B$ is the base of (43). By the second, that takes the"
    " exponent $q$ to $3q/2$.",
    over=WITH_CONSTANTS | {"L": reals(gt=0), "B": reals(gt=0), "q": reals(ge=1)},
    cost=4,
)
def one_turn(
    gamma: Real, c_p: Real, c_m: Real, eta: Real, C_1: Real, N: Real, L: Real, B: Real, q: Real
) -> Stating:
    factor = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 / 10**10
    yield (
        "the base",
        equal(factor**2 * C_1 * N / eta, c_p**2 * c_m * C_1 * (1 - gamma) ** 4 * N / 10**20),
    )
    yield (
        "the exponent",
        equal(sqrt(B / L) * (L * B ** (q - 1)) ** R(3, 2) / B ** (3 * q / 2 - 1), L),
    )


@STEP.step(
    "pg.eq43.step3",
    title="The margins of (44) and (35b)",
    lead="For a base $B \\ge (450/C_1)^2$. (44) is in units of $D$, with"
    " $j = \\lfloor (s-1)/2 \\rfloor$; (35b) is in units of $|\\mathcal S|/\\eta$.",
    over=WITH_CONSTANTS | {"B": reals(ge=lambda C_1: (450 / C_1) ** 2), "j": integers(ge=1)},
)
def margins_fit(C_1: Real, B: Real, j: Real) -> Stating:
    yield "the exponent", R(3, 2) ** j - 1 >= j / 2
    yield "(44)", 10 * 2**j > 2 * (2 * j + 3)
    yield "(35b)", C_1 * sqrt(B) > 15 * 15 + C_1


x, y, z, j = real("x"), real("y"), real("z"), integer("j")


@lemma
def powers() -> Stating:
    yield assume(x >= 1)
    yield "one", forall(y, y >= 0, x**y >= 1)
    yield "rising", forall([y, z], y <= z, x**y <= x**z)
    yield "next", forall(y, x ** (y + 1) == x * x**y)
    yield "zero", forall(y, y == 0, x**y == 1)
    p = yield proof
    with p.show("zero"):
        p.qed(p.calculus(x**y <= 1, x >= 1, y <= 0), p.calculus(x**y >= 1, x >= 1, y >= 0))


@lemma
def exponents() -> Stating:
    yield "least", forall(s, s >= 1, q(s) >= 1)
    yield "first", forall(s, between(1, s, 2), q(s) == 1)
    yield "growth", forall(s, q(s) == R(3, 2) * q(s - 2))
    p = yield proof
    p.have("least", q(s), powers["one"](x=R(3, 2), y=floor((s - 1) / 2)))
    p.have("first", q(s), powers["zero"](x=R(3, 2), y=floor((s - 1) / 2)))
    p.have("growth", q(s), q(s - 2), powers["next"](x=R(3, 2), y=floor((s - 3) / 2)))


@STEP.lemma
def large() -> Stating:
    """What (42) is for."""
    yield "(37)", L >= eq37(s).rhs
    yield "the waits", L >= 10 * D
    yield "the base", [B >= (450 / C_1) ** 2, B >= 4]
    yield "the size", [N >= 1 / (1 - gamma) ** 6, N >= 1 / (1 - gamma) ** 2, many_boosters()]
    p = yield proof
    p.know(small_constants)
    M, ranges = (1 - gamma) ** 6 * N, [*UNIT, eta > 0, c_m > 0, c_p > 0, C_1 > 0]
    eq42 = p.have(M >= c_3, p["(42)"])
    size = p.use(size_suffices(C_1=C_1, M=M), eq42, c_3)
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


@STEP.lemma
def turn() -> Stating:
    """(38c) takes the exponent y to 3y/2."""
    yield assume(y >= 1, x >= L * B ** (y - 1))
    yield [x >= L, K * x ** R(3, 2) >= L * B ** (3 * y / 2 - 1)]
    p = yield proof
    p.know(small_constants, large["the base"])
    both = p.use(one_turn(C_1=C_1, L=L, B=B, q=y))
    floor_ = L * B ** (y - 1)
    p.know(p.have(x >= L, powers["one"](x=B, y=y - 1)))
    square = p.have(K**2 * L == B, K, L, B, C_2)
    root = p.have(K == sqrt(B / L), square)
    rises = p.calculus(x ** R(3, 2) >= floor_ ** R(3, 2), L > 0, B > 0, x >= floor_)
    p.qed(root, rises, both)


@STEP.lemma
def link() -> Stating:
    """Lemma 7, once the state s − 2 has taken at least L steps."""
    yield assume(between(3, s, H), T(s - 2) >= L)
    yield assume("(35)", implies(s > 3, [c_h <= R(1, 20), eq35a(s), eq143_with_margin()]))
    yield T(s) - handover(s) >= K * T(s - 2) ** R(3, 2)
    p = yield proof
    p.know(small_constants)
    late = p.have(eq37(s), large["(37)"], name="(37)")
    _, found = p.choose(some_ref, eq38(some_ref), p.use(lemma7_repaired, late, p["(35)"]))
    p.qed(found, K)
