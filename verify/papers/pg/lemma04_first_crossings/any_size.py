"""(31b) needs no least |S|, since the first buffer goes on rising past γ² − 1/4."""

from verify.papers.pg.theory import *

from ..lemma02_visitation_lower import lemma2
from .buffers import buffer, eq95
from .first_adjoint import ADJOINT, SUMS, eq112, in_units, turn, unit, x0, x1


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
    late = p.have([last >= unit / 3, last >= 0], in_units, p.have(unit >= 6, small_unit, depth))
    p.qed(p.use(gate_is_learnt(t=last), late), late, crossing["finish_bar"](s=1, t=last))


@RUN_28.lemma
def buffer_is_learnt() -> Stating:
    """By the time |S|/(3η), the first buffer takes a₁ nine times in ten."""
    x, height = pi(t, 1, a1), theta(t, 1, a1)
    yield forall(t, t >= 0, t >= unit / 3, V(t, 1) >= gamma**2 - R(1, 5))
    p = yield proof
    floor = gamma * (1 - gamma) * (c_m / c_b1) * (1 / N)
    weight, speed = gamma**2 * d(t, 1) / (1 - gamma), 60 / unit
    crowded = p.have(c_m / c_b1 >= 79776, p["c_b1/c_m ≤ 1/79776"])
    with p.induction(
        forall(t, t >= 0, x <= R(9, 10), height >= speed * t), start(s=1, a=a1)
    ) as climbs:
        worth = buffer["value"](s=1, t=[t, t + 1])
        before = p.have(x <= R(9, 10), worth, monotone["V"](s=1, u=t, t=t + 1))
        ahead = p.have(x >= R(1, 2), eq95["(92)"](s=1), policy["sums"](s=1))
        spread = p.have(2 * x * (1 - x) >= R(9, 50), before, ahead)
        visits = p.have(d(t, 1) >= floor, lemma2["(29c)"])
        p.calc(weight, (prev >= gamma**3 * (c_m / c_b1) / N, visits), (prev >= 400 / N, crowded))
        steep = p.have(gradient(t, 1, a1) >= 60 / N, spread, buffer["(90)"](s=1))
        moved = p.have(eta * gradient(t, 1, a1) >= speed, steep)
        p.qed(climbs.hypothesis, before, moved, update(s=1, a=a1))
    with p.show(""):
        high = p.have(implies(x <= R(9, 10), height >= 20), climbs, p.have(speed * t >= 20))
        likely = p.have(x >= R(9, 10), high, buffer["odds"](s=1), exp_sign(x=2 * height))
        p.qed(likely, buffer["value"](s=1))


@RUN_28.lemma
def gate_is_learnt() -> Stating:
    """By then 1̄ takes a₁ 99 times in 100, and is within 1/4 of its optimal value."""
    yield assume(t >= 0, t >= unit / 3)
    yield V(t, ADJOINT) >= gamma**3 - R(1, 4)
    p = yield proof
    p.know(p.have(unit > 0))
    since = p.have(t - turn >= unit / 12, in_units)
    many = p.have(w * unit >= 79776, w, sizes["m"], sizes["n1"], depth["buffers"])
    long = p.have(gamma * w / 40 * (t - turn) >= 100, p.have(w * (t - turn) >= 6000, since, many))
    sure = p.have(x1 >= R(99, 100), p.have(x0 <= R(1, 100), eq112, since, long), SUMS)
    learnt = p.have(V(t, 1) >= gamma**2 - R(1, 5), buffer_is_learnt)
    p.calc(
        V(t, ADJOINT),
        (prev >= x1 * gamma * V(t, 1), adjoint_value(s=1)),
        (prev >= R(99, 100) * gamma * V(t, 1), sure, learnt),
        (prev >= gamma**3 - R(1, 4), learnt),
    )
