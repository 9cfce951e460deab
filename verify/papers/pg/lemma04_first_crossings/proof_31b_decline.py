"""The first part of the proof of (31b), in C.2: 1̄ unlearns a₁ no faster than 1/t."""

from verify.arithmetic import R, exp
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
)
from verify.logic.library.elementary import exp_sign
from verify.papers.pg.lemma03_visitation_upper.statement import lemma3
from verify.papers.pg.lemma04_first_crossings import steps_31b as steps
from verify.papers.pg.lemma04_first_crossings.proof_31a import buffer_times
from verify.papers.pg.lemma04_first_crossings.steps_31b import ADJOINT, change, move, x0, x1
from verify.papers.pg.lemma11_recursions.steps import slow_fall
from verify.papers.pg.lemma14_two_action_step import exact_change, lemma14_i
from verify.papers.pg.model.axioms import bellman, policy
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import advantages
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.iterates import nonnegative, uniform
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import gamma, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import a0, a1
from verify.papers.pg.model.step_size import kappa, small_unit, step_size, w
from verify.papers.pg.model.symbols import A, V, pi, t, u
from verify.papers.pg.model.times import T, finish, finish_bar

lead, speed = gamma * (V(t, 1) - tau(1)), kappa(t, ADJOINT)
next_x0, next_x1 = pi(t + 1, ADJOINT, a0), pi(t + 1, ADJOINT, a1)
T1, F1 = T(1), finish(1)
SUMS = policy["sums"](s=ADJOINT)


def begin(p: Derivation) -> None:
    p.know(UNDER_28, small_unit, first_times)


@lemma(RUN)
def first_times() -> Stating:
    yield EQ28
    yield [reached(x) for x in (T1, F1, T(2), finish_bar(1))]
    yield [0 <= T1, T1 <= F1, 0 <= F1]


@proof(first_times)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    p.defined(crossing["T"](s=[1, 2]), crossing["finish"](s=1), crossing["finish_bar"](s=1))
    times = [crossing[name](s=[1, 2], t=0) for name in ("T", "finish", "finish_bar")]
    p.qed(times, buffer_times["order"])


@lemma(RUN)
def first_gate() -> Stating:
    """(105) and (118), and the way that they move π(a₁|1̄)."""
    yield from (EQ28, assume(t >= 0))
    yield "(105)", move == speed * (x0 * x1) * lead
    yield "(118)", change == (1 - next_x1) * x1 * (exp(2 * move) - 1)
    yield "falls", implies(t < T1, [move <= 0, change <= 0])
    yield "rises", implies(t >= T1, change >= 0)


@proof(first_gate)
def _(p: Derivation) -> None:
    begin(p)
    ahead = p.have(
        A(t, ADJOINT, a1) == x0 * lead, advantages["two"](s=ADJOINT), bellman["adjoint"](s=1)
    )
    moves = p.have("(105)", ahead, step_size["move"](s=ADJOINT, a=a1))
    exact = p.have("(118)", exact_change(s=ADJOINT), SUMS(t=t + 1))
    weight = p.have(speed * (x0 * x1) > 0, step_size["range"](s=ADJOINT))
    signs = [implies(t < T1, move <= 0), implies(t >= T1, move >= 0)]
    way = p.have(signs, moves, weight, crossing["T"](s=1))
    p.qed(way, exact, p.have((1 - next_x1) * x1 > 0), exp_sign(x=2 * move))


@proof(steps.eq106)
def _(p: Derivation) -> None:
    begin(p)
    with p.show("(106)") as gentle:
        seen = [
            lemma3["(30d)"],
            buffer_times["order"],
            step_size["ceiling"](s=ADJOINT),
            step_size["range"](s=ADJOINT),
        ]
        slow = p.have(
            between(0, speed * (x0 * x1), 14 * w * x1), p.have(between(0, speed, 14 * w), seen)
        )
        small = p.have(between(R(-1, 2), lead, 0), crossing["T"](s=1), nonnegative(s=1))
        p.qed(slow, small, first_gate["(105)"])
    with p.show("one step"):
        p.qed(gentle, p.use(lemma14_i(s=ADJOINT), gentle))
    p.have("the proviso")


@lemma(RUN)
def decline() -> Stating:
    yield EQ28
    yield forall(t, between(0, t, T1), [x1 <= R(1, 2), 1 / x1 <= 28 * w * t + 2])


@proof(decline)
def _(p: Derivation) -> None:
    begin(p)
    bounds = [x1 <= R(1, 2), 1 / x1 <= 28 * w * t + 2]
    with p.induction(forall(t, between(0, t, T1), bounds), uniform["two"](s=ADJOINT)) as each:
        falls = p.have(change <= 0, first_gate["falls"])
        step = p.use(slow_fall(c=14 * w, x=x1, y=next_x1), falls, steps.eq106["one step"])
        p.qed(each.hypothesis, falls, step)


@lemma(RUN)
def rising() -> Stating:
    yield from (EQ28, assume(u >= T1))
    yield forall(t, t >= u, x1 >= pi(u, ADJOINT, a1))


@proof(rising)
def _(p: Derivation) -> None:
    begin(p)
    with p.induction(forall(t, t >= u, x1 >= pi(u, ADJOINT, a1))) as each:
        p.qed(each.hypothesis, first_gate["rises"])


@proof(steps.eq107)
def _(p: Derivation) -> None:
    begin(p)
    early = p.have("(107)", decline)
    p.have("(108)", early(t=T1), rising(u=T1))
    p.have("no fall", first_gate["rises"])
