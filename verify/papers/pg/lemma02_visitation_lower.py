"""Lemma 2: whatever the policy, the boosters send every key state its share of visits."""

from fractions import Fraction

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, Instance, claim
from verify.claims.theorems import theorem
from verify.logic import Stating, between, forall
from verify.mdp import HardMDP, Table, hard
from verify.mdp.written_out import write_out
from verify.papers.pg.definitions import IS_POLICY, WELL_FORMED
from verify.papers.pg.generators import hard_mdp, hard_mdps, leaning, with_policy
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.symbols import ANY, H, N, bar, c_b1, c_b2, c_m, d, gamma, n1, n2, s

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
    hypotheses={**WELL_FORMED, **IS_POLICY},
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
