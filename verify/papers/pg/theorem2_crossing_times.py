"""Theorem 2: the time for each state to reach the value 1/2."""

from verify import HardMDP
from verify.papers.pg.theory import *

from . import eq43_induction as induction
from .eq43_induction import C_1, C_2, CHAIN, EQ42, NOT_TOO_DEEP, UNIVERSAL, WITH_CONSTANTS, B, q

_VAST = HardMDP(Fraction("0.99"), 3, 10**200, 10**197, 10**192, 10**198, Fraction(1, 2500))


@define("c_1")
def c_1() -> Any:
    return C_1 / C_2


@define("c_2")
def c_2() -> Any:
    return C_2**3


def bound_41(s: Any) -> Formula:
    """The right side of (41) as printed. The repair has it at s − 1."""
    return c_1() * N ** R(2, 3) / eta * (c_2() * N) ** (R(1, 3) * R(3, 2) ** floor(s / 2))


@CHAIN.theorem(
    "pg.theorem2",
    title="The time for each state to reach the value 1/2",
    bind=binds.enclosed_at_buffers,
    reading="The paper prints (41) with some universal c_1, c_2 and c_3, and names none."
    f" {UNIVERSAL} The n of (41) is η. No range is printed for s. We take"
    " 1 ≤ s ≤ H, since the proof derives (41) from (43), and proves that from s = 1 on.",
    erratum=Erratum(
        {"M": _VAST, "eta": Fraction(1, 10**5), "s": 2},
        "At s = 2 the bound grows as |S|^(7/6), but a buffer reaches the value 1/2 in O(|S|/η)"
        " steps. So any choice of constants fails for a large enough |S|. The exponent"
        " ⌊(s−1)/2⌋ of (43) has become ⌊s/2⌋. For odd s the two agree.",
        "The theorem holds with ⌊(s−1)/2⌋. Beyond s = 3 its proof also needs c_h ≤ 1/20. Theorem 1"
        " survives.",
        cause=EXPONENT_41,
    ),
    lapses=Lapse(
        "For even s ≥ 4 the printed bound does not follow from (42) and (43). We have no"
        " counterexample there.",
        cause=EXPONENT_41,
    ),
    equations=("41",),
    method="The time is enclosed by a bound on each step at a buffer, with no use of the flow.",
)
def theorem2() -> Stating:
    yield "(41)", time(s, R(1, 2)) >= bound_41(s)


def _census() -> dict[str, Real]:
    """How many pairs of a fixed instance and a state s ≥ 4 meet each hypothesis."""
    pairs = [(run["M"], run["eta"], k) for run in FIXED.values() for k in range(4, run["M"].H + 1)]
    conditions = {
        "in all": s >= 4,
        "with (35)": eq35a(s) & EQ143,
        "with (37)": eq37(s),
        "with (42)": EQ42.parts["(42)"],
        "where (41) exceeds |S|/η": bound_41(s - 1) > N / eta,
    }
    return {
        f"fixed cases with s ≥ 4 {name}": R(sum(binds.measure(x, M, e, s=k) for M, e, k in pairs))
        for name, x in conditions.items()
    }


@theorem2.repairing(
    bind=binds.flow,
    reading=f"{UNIVERSAL} The bound grows with s only once c_2|S| > 1, which takes |S| > 10⁹⁸.",
    foil=Foil("⌊s/2⌋ for ⌊(s−1)/2⌋, as printed", lag=0),
    figures=_census,
    method=TIMES,
)
def theorem2_repaired(lag: Real | int = 1) -> Stating:
    yield NOT_TOO_DEEP
    yield "(41)", time(s, R(1, 2)) >= bound_41(s - lag)
    p = yield proof
    p.know(induction.CONSTANTS_43, arrives := up_to_half(level=R(1, 2)))
    half, base = time(s, R(1, 2)), C_2 * N ** R(1, 3)
    smaller = p.have(B >= base, p.use(without_horizon, induction.large["the size"]), B)
    powers = p.calculus(B ** (q(s) - 1) >= base ** (q(s) - 1), C_2 > 0, N > 0, smaller, q(s) >= 1)
    p.calc(
        half,
        (prev >= T(s), arrives, crossing["T"](t=half)),
        (prev >= C_1 * N / eta * B ** (q(s) - 1), induction.eq43_repaired, B, q(s)),
        (prev >= C_1 * N / eta * base ** (q(s) - 1), powers),
        (prev >= bound_41(s - 1), p.use(form_repaired(C_2=C_2, q=q(s))), q(s)),
    )


_N = r"|\mathcal{S}|"
STEP = POLICY.narrowed(step_of="pg.theorem2", over=WITH_CONSTANTS)


@STEP.step(
    "pg.theorem2.step1",
    title="The horizon leaves the base",
    over={"N": reals(ge=lambda gamma: 1 / (1 - gamma) ** 6, tex=_N)},
)
def without_horizon(gamma: Real, N: Real) -> Stating:
    """Step (i)."""
    yield "(i)", (1 - gamma) ** 4 * N >= N ** R(1, 3)


@STEP.step(
    "pg.theorem2.step2",
    title="From (43) to (41)",
    over={"N": reals(ge=1, tex=_N), "q": reals(ge=1)},
    erratum=Erratum(
        {"C_2": Fraction(1, 10**34), "N": 10**120, "q": 1},
        "The two sides are equal with the same floor in both. With ⌊s/2⌋, the right side is the"
        " larger for every even s once c_2|S| > 1.",
        "(41) holds with ⌊(s−1)/2⌋.",
        cause=EXPONENT_41,
    ),
)
def form(C_2: Real, N: Real, q: Real) -> Stating:
    r"""Step (ii) for even $s$, where $q = 1.5^{\lfloor (s-1)/2 \rfloor}$ and so
    $1.5^{\lfloor s/2 \rfloor} = 3q/2$. The common factor $C_1/\eta$ is left out."""
    right = N ** R(2, 3) / C_2 * (C_2**3 * N) ** (q / 2)
    yield "(ii)", N * (C_2 * N ** R(1, 3)) ** (q - 1) >= right


@form.repairing(cost=4)
def form_repaired(C_2: Real, N: Real, q: Real) -> Stating:
    r"""Step (ii), with $q = 1.5^{\lfloor (s-1)/2 \rfloor}$ on both sides, is an identity."""
    right = N ** R(2, 3) / C_2 * (C_2**3 * N) ** (q / 3)
    yield "(ii)", equal(N * (C_2 * N ** R(1, 3)) ** (q - 1) / right, 1)
