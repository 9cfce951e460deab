"""(31b) needs no least |S|, since the first buffer goes on rising past γ² − 1/4."""

from verify.papers.pg.theory import *

from ..lemma02_visitation_lower import lemma2
from ..lemma08_q_functions import adjoint_value
from ..lemma10_nonnegative_values import nonnegative
from .buffers import buffer
from .first_adjoint import ADJOINT, SUMS, eq112, in_units, turn, unit


@RUN_28.theorem(
    "pg.lemma4.any_size",
    title="The first adjoint state is learnt before the second buffer crosses, at any size",
    lead="This strengthening of (31b) is ours.",
    foil=Foil("40,000 times the right side", C=40_000),
    method=TIMES,
)
def lemma4_any_size(C: Real | int = 1) -> Stating:
    yield "(31b)", T(2) > C * finish_bar(1)
    p = yield proof
    last = T(2) - 1
    many = p.have(w * unit >= 79776, w, sizes["m"], sizes["n1"], depth["buffers"])
    p.know(small_unit, p.have(unit > 0))
    late = p.have([last >= unit / 3, last - turn >= unit / 12], in_units, many, small_unit)
    long = p.have(gamma * w / 40 * (last - turn) >= 100, late, many, small_unit)
    sure = p.have(pi(last, ADJOINT, a1) >= R(99, 100), eq112(t=last), late, long, SUMS(t=last))
    learnt = buffer_is_learnt(t=last)
    p.have(V(last, ADJOINT) >= gamma**3 - R(1, 4), adjoint_value(s=1, t=last), sure, learnt, late)
    p.qed(late, crossing["finish_bar"](s=1, t=last))


@RUN_28.lemma
def buffer_is_learnt() -> Stating:
    """By the time |S|/(3η), the first buffer takes a₁ nine times in ten."""
    yield forall(t, t >= 0, t >= unit / 3, V(t, 1) >= gamma**2 - R(1, 5))
    p = yield proof
    x, height, worth = pi(t, 1, a1), theta(t, 1, a1), buffer["value"](s=1)
    with p.induction(forall(t, t >= 0, x <= R(9, 10), height >= 60 * t / unit), start) as climbs:
        rising = worth(t=[t, t + 1]), monotone["V"](s=1, u=t, t=t + 1), nonnegative(s=1)
        middle = p.have(between(R(1, 2), x, R(9, 10)), rising)
        floor = p.have(d(t, 1) >= gamma * (1 - gamma) * (c_m / c_b1) / N, lemma2["(29c)"])
        visits = p.have(gamma**2 * d(t, 1) / (1 - gamma) >= 400 / N, floor)
        steep = p.have(gradient(t, 1, a1) >= 60 / N, middle, visits, buffer["(90)"](s=1))
        p.qed(climbs.hypothesis, middle, steep, update(s=1, a=a1))
    with p.show(""):
        high = p.have(implies(x <= R(9, 10), height >= 20), climbs, p.have(60 * t / unit >= 20))
        p.qed(p.have(x >= R(9, 10), high, buffer["odds"](s=1), exp_sign(x=2 * height)), worth)
