"""The arithmetic of the induction that proves (43)."""

from verify.arithmetic import R, Real, equal, exp, sqrt
from verify.claims import Conclusions
from verify.claims.proving import integers, reals, step
from verify.papers.pg.ranges import PRINTED

WITH_CONSTANTS = PRINTED | {"C_1": reals(gt=0, le=R("1e-6")), "C_2": reals(gt=0, le=1)}


@step(
    "pg.eq43.step1",
    step_of="pg.eq43",
    title="The size (42) is enough for (37)",
    lead="Here $M = (1-\\gamma)^6|\\mathcal S|$, and $C_1 \\le 10^{-6}$ by (28). The lines give"
    " (37), a base of at least $4$, and $C_1|\\mathcal S|/\\eta \\ge 10D$.",
    over=WITH_CONSTANTS
    | {"M": reals(ge=lambda c_p, c_m, C_1: 37 * (6300 * exp(1) / c_p) ** 4 / (C_1 * c_m))},
)
def size(gamma: Real, c_p: Real, c_m: Real, C_1: Real, M: Real) -> Conclusions:
    yield "(37)", C_1 * M >= (6300 * exp(1) / c_p) ** 4 * 35 / (c_m * gamma)
    yield "the base", R("1e-20") * c_p**2 * c_m * C_1 * M >= 4
    yield "the waits", C_1 * M >= 12220 * (1 - gamma) ** 4 / (c_m * gamma)


@step(
    "pg.eq43.step2",
    step_of="pg.eq43",
    title="One turn of the induction",
    lead="The first line says that (38c) multiplies $T^{3/2}$ by $\\sqrt{B/L}$, where"
    " $L = C_1|\\mathcal S|/\\eta$ and $B$ is the base of (43). By the second, that takes the"
    " exponent $q$ to $3q/2$.",
    over=WITH_CONSTANTS | {"L": reals(gt=0), "B": reals(gt=0), "q": reals(ge=1)},
    cost=4,
)
def turn(
    gamma: Real, c_p: Real, c_m: Real, eta: Real, C_1: Real, N: Real, L: Real, B: Real, q: Real
) -> Conclusions:
    factor = c_p * sqrt(c_m * eta) * (1 - gamma) ** 2 / 10**10
    yield (
        "the base",
        equal(factor**2 * C_1 * N / eta, c_p**2 * c_m * C_1 * (1 - gamma) ** 4 * N / 10**20),
    )
    yield (
        "the exponent",
        equal(sqrt(B / L) * (L * B ** (q - 1)) ** R(3, 2) / B ** (3 * q / 2 - 1), L),
    )


@step(
    "pg.eq43.step3",
    step_of="pg.eq43",
    title="The margins of (44) and (35b)",
    lead="For a base $B \\ge (450/C_1)^2$. (44) is in units of $D$, with"
    " $j = \\lfloor (s-1)/2 \\rfloor$; (35b) is in units of $|\\mathcal S|/\\eta$.",
    over=WITH_CONSTANTS | {"B": reals(ge=lambda C_1: (450 / C_1) ** 2), "j": integers(ge=1)},
)
def margins(C_1: Real, B: Real, j: Real) -> Conclusions:
    yield "the exponent", R(3, 2) ** j - 1 >= j / 2
    yield "(44)", 10 * 2**j > 2 * (2 * j + 3)
    yield "(35b)", C_1 * sqrt(B) > 15 * 15 + C_1
