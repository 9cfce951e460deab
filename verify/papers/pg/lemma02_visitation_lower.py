"""Lemma 2: whatever the policy, the boosters send every key state its share of visits."""

from verify import HardMDP
from verify.mdp import Table
from verify.mdp.written_out import write_out
from verify.papers.pg.theory import *

from .instances.edges import NO_FLOOR, fed_by_boosters_alone
from .instances.generators import ANY_POLICY_TESTS


@POLICY.theorem(
    "pg.lemma2",
    title="Lower bounds on visitation",
    given=with_policy(hard_mdps(floor=NO_FLOOR, c_p=None)),
    edges=[fed_by_boosters_alone(10**12)],
    foil=Foil("the bounds times 1.000001", factor=R("1.000001")),
    equations=("29a", "29b", "29c", "29d"),
)
def lemma2(factor: Real | int = 1) -> Stating:
    bound = c_m * gamma * (1 - gamma) ** 2
    least = factor * bound
    yield "(29a)", forall(s, between(3, s, H), d(ANY, s) >= least)
    yield "(29b)", forall(s, between(1, s, H), d(ANY, bar(s)) >= least)
    for label, i, size, c_b in ("(29c)", 1, n1, c_b1), ("(29d)", 2, n2, c_b2):
        yield label, d(ANY, i) >= least / size
        yield label, bound / size == gamma * (1 - gamma) * (c_m / c_b) * (1 / N)
    p = yield proof
    p.know(signs, policy["signs"], visited["positive"])
    start = (1 - gamma) / N
    boosted = p.have(c_m * gamma * (1 - gamma) ** 2 == gamma * m * start, c_m)
    p.have("(29a)", boosted, flow["primary"])
    p.have("(29b)", boosted, flow["adjoint"])
    for label, i, c_b in ("(29c)", 1, c_b1), ("(29d)", 2, c_b2):
        least, same = p.statement.conclusions[label].args
        p.have(label, p.have(least, boosted, flow["buffer"](s=i)), p.have(same, c_b))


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
    given=with_policy(hard_mdps(depths=(2, 3), floor=NO_FLOOR, c_p=None, sizes=(1, 2, 3))),
    hypotheses=ANY_POLICY_TESTS,
    edges=[fed_by_boosters_alone(1)],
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


@POLICY_28.lemma
def step_size() -> Stating:
    """(9b), Lemma 2 and the bound of Lemma 3, in terms of κ and w."""
    k, key = kappa(t, s), is_key(s)
    yield "move", forall([t, s, a], eta * gradient(t, s, a) == k * pi(t, s, a) * A(t, s, a))
    yield "range", forall([t, s], key, [0 < k, k <= eta])
    yield "floor", forall([t, s], key, any_of(s < 0, s >= 3), k >= gamma * w)
    yield "ceiling", forall([t, s], d(t, s) <= 14 * c_m * (1 - gamma) ** 2, k <= 14 * w)
    p = yield proof
    p.have("move", gradient(t, s, a), kappa(t, s))
    p.have("range", kappa(t, s), visited["positive"], visited["once"])
    with p.show("floor"):
        boosted = [lemma2["(29a)"], lemma2["(29b)"](s=-s)]
        p.qed(p.have(d(t, s) >= c_m * gamma * (1 - gamma) ** 2, boosted), kappa(t, s), w)
    p.have("ceiling", kappa(t, s), w)
