"""The proof of Theorem 2 from (43)."""

from fractions import Fraction

from verify.arithmetic import R, Real, equal
from verify.claims import Conclusions, Erratum
from verify.claims.proving import reals, step
from verify.papers.pg.causes import EXPONENT_41
from verify.papers.pg.eq43_induction.steps import WITH_CONSTANTS
from verify.papers.pg.ranges import PRINTED

_N = r"|\mathcal{S}|"


@step(
    "pg.theorem2.step1",
    step_of="pg.theorem2",
    title="The horizon leaves the base",
    lead="Step (i).",
    over=PRINTED | {"N": reals(ge=lambda gamma: 1 / (1 - gamma) ** 6, tex=_N)},
)
def horizon(gamma: Real, N: Real) -> Conclusions:
    yield "(i)", (1 - gamma) ** 4 * N >= N ** R(1, 3)


_FORM = WITH_CONSTANTS | {"N": reals(ge=1, tex=_N), "q": reals(ge=1)}


@step(
    "pg.theorem2.step2",
    step_of="pg.theorem2",
    title="From (43) to (41)",
    lead="Step (ii) for even $s$, where $q = 1.5^{\\lfloor (s-1)/2 \\rfloor}$ and so"
    " $1.5^{\\lfloor s/2 \\rfloor} = 3q/2$. The common factor $C_1/\\eta$ is left out.",
    over=_FORM,
    erratum=Erratum(
        {"C_2": Fraction(1, 10**34), "N": 10**120, "q": 1},
        "The two sides are equal with the same floor in both. With ⌊s/2⌋, the right side is the"
        " larger for every even s once c_2|S| > 1.",
        "(41) holds with ⌊(s−1)/2⌋.",
        cause=EXPONENT_41,
    ),
)
def form(C_2: Real, N: Real, q: Real) -> Conclusions:
    yield (
        "(ii)",
        N * (C_2 * N ** R(1, 3)) ** (q - 1) >= N ** R(2, 3) / C_2 * (C_2**3 * N) ** (q / 2),
    )


def _form(C_2: Real, N: Real, q: Real) -> Conclusions:
    right = N ** R(2, 3) / C_2 * (C_2**3 * N) ** (q / 3)
    yield "(ii)", equal(N * (C_2 * N ** R(1, 3)) ** (q - 1) / right, 1)


form_repaired = form.repaired(
    lead="Step (ii), with $q = 1.5^{\\lfloor (s-1)/2 \\rfloor}$ on both sides, is an identity.",
    conclusions=_form,
    cost=4,
)
