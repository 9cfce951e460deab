"""Lemma 2: whatever the policy, the boosters send every key state its share of visits."""

from fractions import Fraction

from verify.arithmetic import R, Real
from verify.claims import Conclusions, Foil, Instance, claim
from verify.mdp import HardMDP, Table
from verify.mdp.hard import bar
from verify.mdp.written_out import write_out
from verify.papers.pg.definitions import IS_POLICY, WELL_FORMED
from verify.papers.pg.generators import hard_mdp, hard_mdps, leaning, with_policy

_ANY_GAMMA = Fraction(1, 10**30)


def _fed_by_boosters_alone(m: int) -> Instance:
    M = hard_mdp("1/64", 3, 1, m=m)
    return {"M": M, "pi": leaning(M, rows={bar(s): (1, 0) for s in (1, 2, 3)})}


@claim(
    "pg.lemma2",
    title="Lower bounds on visitation",
    statement=r"""In the hard MDP with uniform $\mu$, every policy $\pi$ has
    $d_\mu^\pi(s) \ge c_m \gamma (1-\gamma)^2$ for $3 \le s \le H$, the same bound at every adjoint
    state $\bar s$, and for each state of the buffer $\mathcal S_i$, $i = 1, 2$,
    $$d_\mu^\pi(i) \ge \frac{c_m \gamma (1-\gamma)^2}{|\mathcal S_i|}
    = \gamma (1-\gamma) \frac{c_m}{c_{b,i}} \cdot \frac{1}{|\mathcal S|}.$$""",
    given=with_policy(hard_mdps(floor=_ANY_GAMMA, c_p=None)),
    hypotheses={**WELL_FORMED, **IS_POLICY},
    edges=[_fed_by_boosters_alone(10**12)],
    foil=Foil("the bounds times 1.000001", factor=R("1.000001")),
    uses=("pg.eq21",),
    equations=("29a", "29b", "29c", "29d"),
)
def lemma2(M: HardMDP, pi: Table, factor: Real | int = 1) -> Conclusions:
    gamma, d = M.gamma, M.evaluate(pi).d
    bound = M.c_m * gamma * (1 - gamma) ** 2
    for s in range(3, M.H + 1):
        yield "(29a)", d[s] >= factor * bound, f"s = {s}"
    for s in range(1, M.H + 1):
        yield "(29b)", d[bar(s)] >= factor * bound, f"s = {s}"
    for label, i, size, c_b in ("(29c)", 1, M.n1, M.c_b1), ("(29d)", 2, M.n2, M.c_b2):
        yield label, d[i] >= factor * bound / size
        yield label, bound / size == gamma * (1 - gamma) * M.c_m / c_b / M.N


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
        for s, probability in mdp.successors[start][a]:
            first_step[s][start] += mdp.mu[start] * policy[start][a] * probability
    for row, boosters in written.boosters.items():
        n = len(written.copies[row])
        for s in written.copies[row]:
            from_all = weight * sum(first_step[s])
            boosted = weight * sum(first_step[s][start] for start in boosters)
            yield "the first step", d[s] >= from_all, mdp.states[s]
            yield "the boosters", from_all >= factor * boosted, mdp.states[s]
            closed_forms = weight * M.m / (n * M.N), M.c_m * M.gamma * (1 - M.gamma) ** 2 / n
            yield "their share", [boosted == x for x in closed_forms], mdp.states[s]
