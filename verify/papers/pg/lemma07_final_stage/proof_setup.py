"""What the earlier lemmas give at the start of the final stage, and the time t_ref."""

from verify.arithmetic import R, exp, log
from verify.logic import (
    Derivation,
    Stating,
    assume,
    between,
    forall,
    implies,
    lemma,
    proof,
    reached,
    real,
)
from verify.logic.library.elementary import exp_increases
from verify.papers.pg.assumptions import many_boosters
from verify.papers.pg.lemma04_first_crossings.proof_31a import buffer_times
from verify.papers.pg.lemma05_initial_stage.statement import lemma5
from verify.papers.pg.lemma06_intermediate_stage.statement import lemma6
from verify.papers.pg.lemma07_final_stage import errata
from verify.papers.pg.lemma07_final_stage import steps_setup as steps
from verify.papers.pg.lemma07_final_stage.notation import STATE, X, c, printed, repaired, y
from verify.papers.pg.lemma08_q_functions.statement import lemma8_ii
from verify.papers.pg.lemma18_total_wait.statement import lemma18_repaired
from verify.papers.pg.lemma19_crossing_order import lemma19
from verify.papers.pg.model.axioms import bellman, policy
from verify.papers.pg.model.constants import depth, signs
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.iterates import odds
from verify.papers.pg.model.known import TIMES, UNDER_28
from verify.papers.pg.model.parameters import N, c_b1, c_h, c_m, c_p, eta, gamma, p_, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import Q, V, pi, t, theta
from verify.papers.pg.model.times import D, T, finish_bar, handover, t_ref

x, z, k = map(real, "xzk")


@lemma
def cleared() -> Stating:
    yield assume(k > 0, x >= z / k)
    yield k * x >= z


@proof(cleared)
def _(p: Derivation) -> None:
    p.qed()


@lemma(RUN)
def large_X() -> Stating:
    """(37), in terms of X."""
    yield from printed()
    yield "(37)", X(s) >= (6300 * exp(1) / p_) ** 4
    yield "X", [X(s) >= 320, T(s - 2) > 0]


@proof(large_X)
def _(p: Derivation) -> None:
    p.know(signs)
    rate = c_m * gamma / 35 * eta * (1 - gamma) ** 2
    positive = p.have(rate > 0)
    least = p.use(cleared(x=T(s - 2), z=(6300 * exp(1) / p_) ** 4, k=rate), positive, p["(37)"])
    least = p.have("(37)", least, X(s))
    large = p.have(X(s) >= 320, least, p.use(steps.large_enough, depth["buffers"]))
    p.have("X", large, X(s), positive)
    p.defined(UNDER_28, TIMES)


@lemma(RUN)
def lead_of_a2() -> Stating:
    """(195), from the handover on."""
    yield from repaired()
    yield forall(t, t >= handover(s), Q(t, s, a2) - Q(t, s, a0) >= p_ / 8)


@proof(lead_of_a2)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    optimum = gamma ** (2 * (s - 2) + 1)
    margin = gamma * (optimum - R(1, 4) - gamma * tau(s - 2)) >= R(1, 8)
    ready = [finish_bar(s - 2) <= handover(s), margin]
    with p.show(implies(s == 3, ready)) as first:
        early = p.have(T(s - 2) <= 15 * c_b1 / c_m * N / eta, buffer_times)
        size = p.have(X(s) <= 15 * gamma * c_b1 / 35 * (1 - gamma) ** 2 * N, early, X(s))
        large = p.use(steps.large_enough, depth["buffers"])
        boosters = p.have(c_m * (1 - gamma) ** 2 * N >= 320, size, large, large_X["X"])
        p.have(ready[0], p.have(many_boosters(), boosters), lemma18_repaired["(144c) at s = 3"])
        p.have(margin, p.use(steps.eq195_at_3))
    with p.show(implies(s > 3, ready)) as later:
        short = p.have(s <= R(1, 20) / (1 - gamma), c_h, p["c_h ≤ 1/20, if s > 3"])
        p.have(
            ready[0],
            lemma18_repaired["(144c)"],
            p.have(D > 0, D),
            [p[f"{x}, if s > 3"] for x in ("c_h ≤ 1/20", "(35a)", "(143′)")],
        )
        p.have(margin, p.use(errata.eq195_repaired, short))
    both = p.have(ready, first, later)
    with p.show(""):
        gate = V(t, bar(s - 2))
        high = p.have(gate >= optimum - R(1, 4), both, crossing["finish_bar"](s=s - 2))
        lead = p.have(gamma * (gate - gamma * tau(s - 2)) >= R(1, 8), high, both)
        p.qed(lead, bellman["primary"])
    p.defined(TIMES)


@lemma(RUN)
def at_handover() -> Stating:
    """Lemmas 5 and 6."""
    yield from repaired()
    t0 = handover(s)
    yield "(36)", [theta(t0, s, a1) <= theta(T(s - 2), s, a1), theta(t0, s, a2) >= 0]
    yield "(176)", theta(t0, s, a1) <= -log(1 + X(s)) / 2


@proof(at_handover)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES, large_X["X"])
    eq35 = [p.have(D > 0, D), p["(35a), if s > 3"], p["(143′), if s > 3"]]
    p.have("(36)", p.use(lemma6, eq35))
    p.have("(176)", p.use(steps.eq176, eq35))


@proof(steps.eq176)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES)
    p.qed(lemma6, lemma5["(33)"](t=T(s - 2)), X(s))
    p.defined(p.have(X(s) >= 0, X(s)))


@proof(steps.eq175)
def _(p: Derivation) -> None:
    with p.show("(175)"):
        p.qed(lemma8_ii, policy["sums"], policy["signs"](a=[a0, a1, a2]))


@lemma(RUN)
def reference() -> Stating:
    """The time t_ref comes, and no later than the crossing."""
    yield from STATE
    yield "range", [reached(t_ref(s)), 0 <= handover(s), between(handover(s), t_ref(s), T(s))]
    caught_up = theta(t_ref(s), s, a0) <= theta(t_ref(s), s, a1) - log(c)
    yield "(38a)", caught_up
    before = [pi(t, s, a1) <= c, y(t, s, a0) <= c * y(t, s, a1)]
    yield "before", forall(t, handover(s) <= t, t < t_ref(s), before)


@proof(reference)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    order = p.have([0 <= handover(s), handover(s) <= T(s)], crossing["handover"], lemma19["(164a)"])
    likely = p.have(
        (1 - gamma) / 3 * pi(T(s), s, a0) < pi(T(s), s, a1), steps.eq175(t=T(s)), crossing["T"]
    )
    crossed = p.have(c * pi(T(s), s, a0) <= pi(T(s), s, a1), likely)
    finite = p.have(reached(t_ref(s)), order, crossed, witness=T(s))
    least = p.meaning(t_ref(s))
    p.have("range", finite, order, crossed, least(t=T(s)))
    when = t_ref(s)
    met = p.have(c * pi(when, s, a0) <= pi(when, s, a1), order, crossed, least(t=T(s)))
    gap = theta(when, s, a1) - theta(when, s, a0)
    ratio = p.have(c <= exp(gap), met, odds(t=when, a=a1, b=a0))
    p.have(
        "(38a)",
        ratio,
        p.calculus(exp(log(c)) == c, c_p > 0, gamma < 1),
        exp_increases(x=log(c), y=gap),
    )
    with p.show("before"):
        rare = p.have(pi(t, s, a1) < c * pi(t, s, a0), least, order)
        gap = theta(t, s, a1) - theta(t, s, a0)
        ratio = p.have(exp(gap) < c, rare, odds(a=a1, b=a0))
        p.have(pi(t, s, a1) <= c, rare)
        p.have(
            y(t, s, a0) <= c * y(t, s, a1), ratio, p.calculus(y(t, s, a0) == exp(gap) * y(t, s, a1))
        )
    p.defined(TIMES)


@lemma(RUN)
def ordered() -> Stating:
    yield from STATE
    yield between(0, T(s - 2), T(s))


@proof(ordered)
def _(p: Derivation) -> None:
    p.know(UNDER_28, TIMES)
    p.qed(lemma19(s=[s, s - 1]))
