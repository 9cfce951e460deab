"""Lemma 2: whatever the policy, the boosters send every key state its share of visits."""

from fractions import Fraction

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, Instance, claim
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, cases, forall, proof
from verify.mdp import HardMDP, Table, hard
from verify.mdp.written_out import write_out
from verify.papers.pg.definitions import ANY_POLICY_TESTS
from verify.papers.pg.generators import hard_mdp, hard_mdps, leaning, with_policy
from verify.papers.pg.model.axioms import flow, policy
from verify.papers.pg.model.constants import signs
from verify.papers.pg.model.facts import visited
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.parameters import H, N, c_b1, c_b2, c_m, gamma, m, n1, n2, p_
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, d, pi

_ANY_GAMMA = Fraction(1, 10**30)


def _fed_by_boosters_alone(m: int) -> Instance:
    M = hard_mdp("1/64", 3, 1, m=m)
    return {"M": M, "pi": leaning(M, rows={hard.bar(s): (1, 0) for s in (1, 2, 3)})}


@theorem(
    "pg.lemma2",
    title="Lower bounds on visitation",
    setting=POLICY,
    given=with_policy(hard_mdps(floor=_ANY_GAMMA, c_p=None)),
    edges=[_fed_by_boosters_alone(10**12)],
    foil=Foil("the bounds times 1.000001", factor=R("1.000001")),
    equations=("29a", "29b", "29c", "29d"),
)
def lemma2(factor: Real | None = None) -> Stating:
    yield HARD_MDP
    bound = c_m * gamma * (1 - gamma) ** 2
    least = bound if factor is None else factor * bound
    yield "(29a)", forall(s, between(3, s, H), d(ANY, s) >= least)
    yield "(29b)", forall(s, between(1, s, H), d(ANY, bar(s)) >= least)
    for label, i, size, c_b in ("(29c)", 1, n1, c_b1), ("(29d)", 2, n2, c_b2):
        yield label, d(ANY, i) >= least / size
        yield label, bound / size == gamma * (1 - gamma) * (c_m / c_b) * (1 / N)


@claim(
    "pg.eq70",
    step_of="pg.lemma2",
    title="The visits that boosters pay at the first step",
    statement=r"""Let $s$ be a primary, adjoint or buffer state, $n$ the number of its copies and
    $\widehat{\mathcal S}$ its booster set. For every policy, $$\begin{aligned}
    d_\mu^\pi(s) &\ge (1-\gamma)\gamma\, \mathbb P(s^1 = s) \\
    &\ge (1-\gamma)\gamma\, \mathbb P(s^1 = s,\ s^0 \in \widehat{\mathcal S}) \\
    &= (1-\gamma)\gamma\, \frac{|\widehat{\mathcal S}|}{n\,|\mathcal S|}
    = \frac{c_m \gamma (1-\gamma)^2}{n}. \end{aligned}$$""",
    given=with_policy(hard_mdps(depths=(2, 3), floor=_ANY_GAMMA, c_p=None, sizes=(1, 2, 3))),
    hypotheses=ANY_POLICY_TESTS,
    edges=[_fed_by_boosters_alone(1)],
    foil=Foil("the second link with a factor 1.000001", factor=R("1.000001")),
    method="The MDP is written out state by state. With n > 1 this is the display after (70).",
    cost=4,
)
def eq70(M: HardMDP, pi: Table, factor: Real | int = 1) -> Conclusions:
    written = write_out(M)
    mdp, policy, weight = written.mdp, written.spread(pi, R(1)), (1 - M.gamma) * M.gamma
    d = mdp.evaluate(policy).d
    first_step = [[R(0)] * mdp.S for _ in range(mdp.S)]
    for start, a in mdp.pairs:
        for state, probability in mdp.successors[start][a]:
            first_step[state][start] += mdp.mu[start] * policy[start][a] * probability
    for row, boosters in written.boosters.items():
        n = len(written.copies[row])
        for state in written.copies[row]:
            from_all = weight * sum(first_step[state])
            boosted = weight * sum(first_step[state][start] for start in boosters)
            yield "the first step", d[state] >= from_all, mdp.states[state]
            yield "the boosters", from_all >= factor * boosted, mdp.states[state]
            closed_forms = weight * M.m / (n * M.N), M.c_m * M.gamma * (1 - M.gamma) ** 2 / n
            yield "their share", [boosted == x for x in closed_forms], mdp.states[state]


@proof(visited)
def _(p: Derivation) -> None:
    p.know(signs, policy["signs"])
    start = (1 - gamma) / N
    share = p.have(start > 0)
    both = [d(ANY, bar(s)) >= start, d(ANY, s) >= start]
    with p.strong_induction(forall(s, between(1, s, H), both), H - s) as least:
        later = least.hypothesis(s=[s + 1, s + 2])
        gate = p.have(both[0], share, later, flow["adjoint"])
        p.qed(gate, share, flow["primary"], flow["buffer"])
    with p.show("start") as starts:
        p.qed(least(s=[s, -s]))
    positive = p.have("positive", starts, share)
    p.know(positive)

    unit = (1 + m) * start
    passing = cases(between(3, s + 1, H), p_ * d(ANY, s + 1) * pi(ANY, s + 1, a2), 0)
    with p.show(forall(s, between(1, s, H), d(ANY, s) <= unit + d(ANY, bar(s)))) as own:
        inflow = gamma * (m * start + d(ANY, bar(s)) * pi(ANY, bar(s), a1))
        sent = p.have(pi(ANY, bar(s), a1) <= 1, policy["sums"](s=bar(s)))
        most = p.have(between(0, inflow, m * start + d(ANY, bar(s))), sent, share)
        p.qed(most, flow["primary"], flow["buffer"])
    cut = forall(s, s <= H, s >= 1, d(ANY, bar(s)) + passing <= (2 * (H - s) + 1) * unit)
    with p.induction(cut, flow["adjoint"], share, downward=True) as across:
        leak = cases(between(3, s, H), p_ * d(ANY, s) * pi(ANY, s, a2), 0)
        walk = cases(between(3, s, H), d(ANY, s) * pi(ANY, s, a1), 0)
        sent = p.have([walk >= 0, walk + leak <= d(ANY, s)], policy["sums"], policy["signs"](a=a0))
        enters = p.have(
            d(ANY, bar(s - 1)) <= unit + walk + passing, flow["adjoint"](s=s - 1), share
        )
        p.qed(across.hypothesis, enters, sent, own)
    room = p.have(2 * H * unit <= 1 - gamma, p["the partition (10) fits"])
    with p.show(forall(s, between(1, s, H), [d(ANY, x) <= 1 - gamma for x in (s, bar(s))])) as once:
        most = p.have(d(ANY, bar(s)) <= (2 * H - 1) * unit, across, share)
        p.qed(most, own, room, p.have(unit > 0, share))
    with p.show("once"):
        p.qed(once(s=[s, -s]))


@proof(lemma2)
def _(p: Derivation) -> None:
    p.know(signs, policy["signs"], visited["positive"])
    start = (1 - gamma) / N
    boosted = p.have(c_m * gamma * (1 - gamma) ** 2 == gamma * m * start, c_m)
    p.have("(29a)", boosted, flow["primary"])
    p.have("(29b)", boosted, flow["adjoint"])
    for label, i, c_b in ("(29c)", 1, c_b1), ("(29d)", 2, c_b2):
        least, same = p.statement.conclusions[label].args
        p.have(label, p.have(least, boosted, flow["buffer"](s=i)), p.have(same, c_b))
