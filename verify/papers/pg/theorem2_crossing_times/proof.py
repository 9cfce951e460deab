"""The proof of Theorem 2, as repaired, from (43)."""

from verify.arithmetic import R
from verify.logic import Derivation, proof
from verify.papers.pg.eq43_induction.proof import B, exponents, large, q, small_constants
from verify.papers.pg.eq43_induction.statement import C_1, C_2, eq43_repaired
from verify.papers.pg.model.constants import signs, thresholds, within_28
from verify.papers.pg.model.crossings import crossing, up_to_half
from verify.papers.pg.model.parameters import N, eta
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import T, time
from verify.papers.pg.theorem2_crossing_times import steps
from verify.papers.pg.theorem2_crossing_times.statement import theorem2_repaired


@proof(theorem2_repaired)
def _(p: Derivation) -> None:
    p.know(signs, within_28, small_constants)
    half, base = time(s, R(1, 2)), C_2 * N ** R(1, 3)
    arrives = up_to_half(level=R(1, 2))
    later = p.have(half >= T(s), arrives, crossing["T"](t=half), thresholds["range"])
    eq43 = p.have(T(s) >= C_1 * N / eta * B ** (q(s) - 1), eq43_repaired, B, q(s))
    least = p.have(q(s) >= 1, exponents["least"])
    smaller = p.have(B >= base, p.use(steps.horizon, large["the size"]), B)
    first = p.calculus(
        B ** (q(s) - 1) >= base ** (q(s) - 1), C_2 > 0, N > 0, smaller, least, name="(i)"
    )
    second = p.use(steps.form_repaired(C_2=C_2, q=q(s)), least, name="(ii)")
    p.qed(later, eq43, first, second, q(s))
    p.defined(arrives)
