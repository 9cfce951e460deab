"""(43) and (44): the induction along the chain that proves Theorems 2 and 1.

With L = C₁|S|/η and the base B = C₂(1−γ)⁴|S|, the crossing times obey t_s ≥ L B^(q−1), where
q = 1.5^⌊(s−1)/2⌋.
"""

from verify.papers.pg.theory import *

from .lemma04_first_crossings import lemma4_a
from .lemma07_final_stage import lemma7_repaired
from .lemma07_final_stage.reference_time import reference
from .lemma18_total_wait import eq172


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


def _crossing_times() -> dict[str, Real]:
    run = FIXED["flagship"]
    times = {k: binds.measure(T(k), run["M"], run["eta"]) for k in (1, 2, 3, 4, 9, 18)}
    return {f"t_{k}(τ_{k}) at γ = 0.99, H = 18, |S| = 10^100": x for k, x in times.items()}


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
eq44_repaired = eq44.repaired(setting=UPPER_CHAIN.narrowed(NOT_TOO_DEEP))


@proof(eq43_repaired)
def _(p: Derivation) -> None:
    p.know(small_constants["signs"])
    p.qed(along_the_chain, L, B, q(s))


@proof(eq44_repaired)
def _(p: Derivation) -> None:
    p.qed(along_the_chain, room_to_wait["(44)"])


@define("L", opaque=True)
def _L() -> Any:
    return C_1 * N / eta


@define("B", opaque=True)
def _B() -> Any:
    return C_2 * (1 - gamma) ** 4 * N


@define("q_{#1}", s, opaque=True)
def q(s: Any) -> Any:
    return R(3, 2) ** floor((s - 1) / 2)


L, B = _L(), _B()
K = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 / 10**10
"""The factor of T^(3/2) in (38c)."""
y, j = real("y"), integer("j")


@RUN_28.lemma
def small_constants() -> Stating:
    """The constants of (43) are positive, and C₁ and C₂ small. The exponent q starts at 1."""
    yield "signs", [0 < C_1, C_1 <= R("1e-6"), 0 < C_2, C_2 <= 1, 0 < L, 0 < B, 0 < D]
    yield "q", forall(s, s >= 1, [q(s) >= 1, implies(s <= 2, q(s) == 1)])
    yield "growth", forall(s, q(s) == R(3, 2) * q(s - 2))
    p = yield proof
    p.know(p.have([0 < C_1, C_1 <= R("1e-6")], C_1, p.calculus([1 < log(3), log(3) < R("1.1")])))
    p.know(p.have([0 < C_2, C_2 <= 1], C_2))
    p.have("signs", [p.have(0 < x, x) for x in (L, B, D)])
    p.qed(q(s), q(s - 2))


CONSTANTS_43 = small_constants["signs"], small_constants["q"]
WITH_CONSTANTS = PRINTED | {"C_1": reals(gt=0, le=R("1e-6")), "C_2": reals(gt=0, le=1)}
STEP = LARGE_RUN.narrowed(facts=CONSTANTS_43, step_of="pg.eq43", over=WITH_CONSTANTS)


@STEP.step(
    "pg.eq43.step1",
    title="The size (42) is enough for (37)",
    over={"M": reals(ge=lambda c_p, c_m, C_1: 37 * (6300 * exp(1) / c_p) ** 4 / (C_1 * c_m))},
)
def size_suffices(gamma: Real, c_p: Real, c_m: Real, C_1: Real, M: Real) -> Conclusions:
    r"""Here $M = (1-\gamma)^6|\mathcal S|$, and $C_1 \le 10^{-6}$ by (28). The lines give (37), a
    base of at least $4$, and $C_1|\mathcal S|/\eta \ge 10D$."""
    yield "(37)", C_1 * M >= (6300 * exp(1) / c_p) ** 4 * 35 / (c_m * gamma)
    yield "the base", R("1e-20") * c_p**2 * c_m * C_1 * M >= 4
    yield "the waits", C_1 * M >= 12220 * (1 - gamma) ** 4 / (c_m * gamma)


@STEP.lemma
def large() -> Stating:
    """What (42) is for."""
    yield "(37)", L >= eq37(s).rhs
    yield "the waits", L >= 10 * D
    yield "the base", [B >= (450 / C_1) ** 2, B >= 4]
    yield "the size", [N >= 1 / (1 - gamma) ** 6, N >= 1 / (1 - gamma) ** 2, MANY_BOOSTERS]
    p = yield proof
    M, unit = (1 - gamma) ** 6 * N, 1 / (eta * (1 - gamma) ** 6)
    eq42 = p.have(M >= c_3, p["(42)"])
    same, size = p.have([L == C_1 * M * unit, unit > 0], L), size_suffices(C_1=C_1, M=M)
    for label, meaning in ("(37)", ()), ("the waits", D):
        least = p.use(size[label], eq42, c_3)
        p.have(label, p.have(L >= least.formula.args[1] * unit, least, same), meaning)
    p.have("the base", p.have(M >= (450 / C_1) ** 2 / C_2, eq42, c_3), B)
    least = p.have(N >= 320 / (c_m * (1 - gamma) ** 6), p.use(size["the base"], eq42, c_3))
    p.calculus("the size", UNIT, c_m > 0, c_m < 1, least)


LARGE = STEP.narrowed(facts=[large["the base"], large["the waits"]])


@STEP.theorem(
    "pg.eq45", title="The induction starts at the buffers", foil=Foil("25 C₁ for C₁", factor=25)
)
def eq45(factor: Real | int = 1) -> Stating:
    yield "(45)", [T(2) >= T(1), T(1) >= factor * C_1 * N / eta]
    p = yield proof
    p.qed(p.use(lemma4_a, large["the size"]), C_1)


@STEP.step(
    "pg.eq43.step2",
    title="One turn of the induction",
    over={"L": reals(gt=0), "B": reals(gt=0), "q": reals(ge=1)},
    cost=4,
)
def one_turn(
    gamma: Real, c_p: Real, c_m: Real, eta: Real, C_1: Real, N: Real, L: Real, B: Real, q: Real
) -> Stating:
    r"""The first line says that (38c) multiplies $T^{3/2}$ by $\sqrt{B/L}$, where
    $L = C_1|\mathcal S|/\eta$ and $B$ is the base of (43). By the second, that takes the exponent
    $q$ to $3q/2$."""
    factor = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 / 10**10
    base = c_p**2 * c_m * C_1 * (1 - gamma) ** 4 * N / 10**20
    yield "the base", equal(factor**2 * C_1 * N / eta, base)
    grown = sqrt(B / L) * (L * B ** (q - 1)) ** R(3, 2)
    yield "the exponent", equal(grown / B ** (3 * q / 2 - 1), L)


@STEP.lemma
def next_exponent() -> Stating:
    """Lemma 7 takes the exponent y at the state s − 2 to 3y/2 at s."""
    yield assume(between(3, s, H), y >= 1, T(s - 2) >= L * B ** (y - 1))
    yield assume("(35)", implies(s > 3, [c_h <= R(1, 20), eq35a(s), EQ143_WITH_MARGIN]))
    yield chain(L * B ** (3 * y / 2 - 1), K * T(s - 2) ** R(3, 2), T(s) - handover(s))
    p = yield proof
    least = L * B ** (y - 1)
    p.know(p.have(T(s - 2) >= L, p.calculus(B ** (y - 1) >= 1, p.have(B >= 1, large), y >= 1)))
    waited = p.use(lemma7_repaired["the wait from the time (173)"], large["(37)"], p["(35)"])
    turn, base = (p.use(one_turn[k](C_1=C_1, L=L, B=B, q=y)) for k in ("the exponent", "the base"))
    root = p.have(K == sqrt(B / L), p.have([K > 0, K**2 * L == B], base, L, B, C_2))
    rises = p.calculus(T(s - 2) ** R(3, 2) >= least ** R(3, 2), L > 0, B > 0, T(s - 2) >= least)
    p.have(L * B ** (3 * y / 2 - 1) <= K * T(s - 2) ** R(3, 2), root, rises, turn)
    p.have(K * T(s - 2) ** R(3, 2) <= T(s) - handover(s), waited, p.use(reference["range"]))


@LARGE.theorem(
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
    p.defined(start := p.have(T(1) >= L, eq45, L))
    p.qed(p.use(next_exponent(s=3, y=1), start), eq172, p.have(L * sqrt(B) >= 8 * D), D)


@STEP.step(
    "pg.eq43.step3",
    title="The margins of (44) and (35b)",
    over={"B": reals(ge=lambda C_1: (450 / C_1) ** 2), "j": integers(ge=1)},
)
def margins_fit(C_1: Real, B: Real, j: Real) -> Stating:
    r"""For a base $B \ge (450/C_1)^2$. (44) is in units of $D$, with $j = \lfloor (s-1)/2 \rfloor$;
    (35b) is in units of $|\mathcal S|/\eta$."""
    yield "the exponent", R(3, 2) ** j - 1 >= j / 2
    yield "(44)", 10 * 2**j > 2 * (2 * j + 3)
    yield "(35b)", C_1 * sqrt(B) > 15 * 15 + C_1


@LARGE.lemma
def room_to_wait() -> Stating:
    """The bound (43) leaves room for (44), and at s = 3 for (143′)."""
    yield "(44)", forall(s, s >= 3, L * B ** (q(s) - 1) > 2 * (s + 1) * D)
    yield "(143′)", L * B ** (q(3) - 1) > finish(2) + D
    p = yield proof
    with p.show(forall(j, j >= 1, L * B ** (R(3, 2) ** j - 1) > 2 * (2 * j + 3) * D)) as room:
        step = p.use(margins_fit(C_1=C_1, B=B))
        rises = p.calculus(forall(y, j / 2 <= y, B**y >= B ** (j / 2)), B >= 4, j / 2 <= y)
        p.qed(step, p.calculus(B ** (j / 2) >= 2**j, B >= 4, j >= 1), rises(y=R(3, 2) ** j - 1))
    with p.show("(44)"):
        p.qed(room(j=floor((s - 1) / 2)), p.have(s <= 2 * floor((s - 1) / 2) + 2), q(s))
    root = p.have(B ** (q(3) - 1) == sqrt(B), small_constants["growth"](s=3))
    ahead = p.have(L * sqrt(B) > 225 * N / eta + L, p.use(margins_fit(C_1=C_1, B=B, j=1)), L)
    p.have("(143′)", root, ahead, p.use(lemma4_a, large["the size"]))


@LARGE.lemma
def along_the_chain() -> Stating:
    """(43), and that a primary state spends as long after its handover."""
    bound = L * B ** (q(s) - 1)
    both = [T(s) >= bound, implies(s >= 3, T(s) - handover(s) >= bound)]
    yield forall(s, between(1, s, H), implies(s > 3, c_h <= R(1, 20)), both)
    p = yield proof
    with p.strong_induction("") as chain:
        with p.show(both[1]) as primary:
            earlier = chain.hypothesis(s=[3, s - 2, s - 1]), room_to_wait(s=s - 1)
            p.qed(p.use(next_exponent(y=q(s - 2)), earlier), small_constants["growth"])
        p.qed(p.have(implies(s <= 2, bound == L)), eq45, L, primary, crossing["handover"])
