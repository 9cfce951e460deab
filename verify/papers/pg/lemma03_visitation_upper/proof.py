"""The proof of Lemma 3: under (76), the flow equations pass the bound down the chain."""

from verify.arithmetic import R
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof
from verify.papers.pg.eq27_crossing_order import in_order
from verify.papers.pg.lemma03_visitation_upper.statement import lemma3
from verify.papers.pg.lemma12_unlikely_actions.proof import cautious, stays_cautious
from verify.papers.pg.model.axioms import flow, policy
from verify.papers.pg.model.constants import signs
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import visited
from verify.papers.pg.model.hypotheses import EQ28, HARD_MDP
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import H, N, c_b1, c_b2, c_m, gamma, m, n1, n2, p_
from verify.papers.pg.model.settings import POLICY, RUN
from verify.papers.pg.model.states import a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, d, pi, t
from verify.papers.pg.model.times import T
from verify.papers.pg.remark5_later_states import k

start, boost = (1 - gamma) / N, c_m * (1 - gamma) ** 2
walking, leaking = d(ANY, s + 1) * pi(ANY, s + 1, a1), p_ * d(ANY, s + 2) * pi(ANY, s + 2, a2)
through = d(ANY, bar(s)) * pi(ANY, bar(s), a1)


@lemma(POLICY)
def boosted() -> Stating:
    yield HARD_MDP
    yield [m * start == boost, 0 < start, start <= boost]


@proof(boosted)
def _(p: Derivation) -> None:
    p.know(signs)
    p.qed(p.have(m * start == boost, c_m), p.have([0 < start, start <= m * start]))


@lemma(POLICY)
def inflow() -> Stating:
    """Under (76), a level passes on at most 1/3 + 1/2 of what the two above it hold."""
    yield from (HARD_MDP, assume(between(2, s, H), cautious(ANY, s)))
    few = [implies(s + j <= H, d(ANY, s + j) <= 14 * boost) for j in (1, 2)]
    yield assume({"few above": few})
    yield [d(ANY, bar(s)) <= 14 * boost, through <= 7 * boost]
    yield implies(s >= 3, d(ANY, s) <= 14 * boost)


@proof(inflow)
def _(p: Derivation) -> None:
    p.know(signs, policy["signs"], visited["positive"])
    with p.show(implies(s + 1 <= H, between(0, walking, R(14, 3) * boost))) as walk:
        rare = p.have(pi(ANY, s + 1, a1) <= R(1, 3), p.hypotheses, policy["sums"](s=s + 1))
        p.qed(rare, p["few above"])
    with p.show(implies(s + 2 <= H, between(0, leaking, 7 * boost))) as leak:
        rare = p.have(pi(ANY, s + 2, a2) <= R(1, 2), p.hypotheses, policy["sums"](s=s + 2))
        p.qed(p.have(d(ANY, s + 2) * pi(ANY, s + 2, a2) <= 7 * boost, rare, p["few above"]))
    gate = p.have(d(ANY, bar(s)) <= 14 * boost, flow["adjoint"], walk, leak, boosted)
    rare = p.have(pi(ANY, bar(s), a1) <= R(1, 2), p.hypotheses, policy["sums"](s=bar(s)))
    half = p.have(between(0, through, 7 * boost), gate, rare)
    p.qed(gate, half, flow["primary"], boosted)


@lemma(RUN)
def few_visits() -> Stating:
    yield from (EQ28, assume(between(2, s, H), between(0, t, T(s))))
    yield [d(t, bar(s)) <= 14 * boost, d(t, bar(s)) * pi(t, bar(s), a1) <= 7 * boost]
    yield implies(s >= 3, d(t, s) <= 14 * boost)


@proof(few_visits)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    few = forall(k, between(s, k, H), k >= 3, d(t, k) <= 14 * boost)
    with p.strong_induction(few, H - k) as upper:
        waits = p.have(cautious(t, k), stays_cautious(s=k), in_order)
        p.use(inflow(s=k), waits, upper.hypothesis(k=[k + 1, k + 2]))
    p.qed(p.use(inflow, stays_cautious, upper(k=[s + 1, s + 2])))


@proof(lemma3)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    p.defined(crossing["T"](s=[1, 2]), crossing["T"])
    p.have("(30a)", few_visits)
    p.have("(30b)", few_visits)
    with p.show("(30d)") as first_gate:
        third = p.have(d(t, 3) <= 14 * boost, few_visits(s=3), in_order(s=2, k=3))
        rare = p.have(between(0, p_ * pi(t, 3, a2), R(1, 2)))
        leak = p.have(between(0, p_ * d(t, 3) * pi(t, 3, a2), 7 * boost), third, rare)
        p.qed(leak, flow["adjoint"](s=1), boosted)
    for label, i, copies, c_b, K, gate in (
        ("(30c)", 2, n2, c_b2, 8, few_visits(s=2)),
        ("(30e)", 1, n1, c_b1, 17, first_gate),
    ):
        with p.show(label):
            sent = d(t, bar(i)) * pi(t, bar(i), a1)
            most = p.have(between(0, sent, (K - 1) * boost), gate)
            total = p.have(gamma * (m * start + sent) <= K * boost, most, boosted)
            shared = p.have(d(t, i) <= start + K * boost / copies, total, flow["buffer"](s=i))
            p.qed(shared, p.have(boost / copies == start * c_m / c_b, c_b))
