"""Lemma 2: whatever the policy, the boosters send every key state its share of visits."""

from verify.papers.pg.theory import *
from verify.theories import mdp

from .instances import written
from .instances.edges import NO_FLOOR, fed_by_boosters_alone
from .model.hard_mdp import boosters, chance, head, is_state, part, size, target, x
from .theory.arrivals import CHAIN, P, arrives, chain_steps, chances_exist, occupancy
from .theory.equations import named
from .theory.lumping import averages, entrances, inflow, moves, visitation_balances, visits
from .theory.names import Pi
from .theory.partition import hard, heads, over_states, sum_over_a_part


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
    for label, i, copies, c_b in ("(29c)", 1, n1, c_b1), ("(29d)", 2, n2, c_b2):
        yield label, d(ANY, i) >= least / copies
        yield label, bound / copies == gamma * (1 - gamma) * (c_m / c_b) * (1 / N)
    p = yield proof
    p.know(signs, policy["signs"], visited["positive"])
    boosted = p.have(bound == gamma * m * (1 - gamma) / N, c_m)
    p.have("(29a)", boosted, flow["primary"])
    p.have("(29b)", boosted, flow["adjoint"])
    for label, i, c_b in ("(29c)", 1, c_b1), ("(29d)", 2, c_b2):
        least, same = p.statement.conclusions[label].args
        p.have(label, p.have(least, boosted, flow["buffer"](s=i)), p.have(same, c_b))


@define(r"\mathbb{P}(s^1 = #2,\ s^0 \in \widehat{\mathcal{S}}_{#2})", ANY, s, opaque=True)
def from_boosters(when: Formula, s: Formula) -> Formula:
    """The chance of starting at a booster of the row s, and stepping to that row's first copy."""
    return over_states(x, cases(part(x) == boosters(s), moves(x, head(s), Pi(when)) / N, 0))


@Setting(POLICY.name, notation=(arrives, from_boosters, size), extends=POLICY).theorem(
    "pg.eq70",
    step_of="pg.lemma2",
    title="The visits that boosters pay at the first step",
    lead=r"Here $P_1(s)$ is $\mathbb P(s^1 = s)$, the row $s$ has $\mathrm{size}(s)$ copies, and"
    r" $\widehat{\mathcal S}_s$ is its set of $m$ boosters.",
    bind=written.every_state,
    given=with_policy(hard_mdps(depths=(2, 3), floor=NO_FLOOR, c_p=None, sizes=(1, 2, 3))),
    edges=[fed_by_boosters_alone(1)],
    foil=Foil("the second link with a factor 1.000001", factor=R("1.000001")),
    method="The MDP is written out state by state. For a buffer this is the display after (70).",
    cost=8,
)
def eq70(factor: Real | int = 1) -> Stating:
    weight, fed = (1 - gamma) * gamma, from_boosters(ANY, s)
    shares = [weight * m / (size(s) * N), c_m * gamma * (1 - gamma) ** 2 / size(s)]
    yield "the first step", forall(s, is_key(s), d(ANY, s) >= weight * P(1, s))
    yield "the boosters", forall(s, is_key(s), weight * P(1, s) >= factor * weight * fed)
    yield "their share", forall(s, is_key(s), [weight * fed == share for share in shares])
    p = yield proof
    p.know(CHAIN.facts, signs, heads["size"], heads["head"](c=s), chances_exist["exists"])
    p.defined(p.have(forall(s, has_value(fed))))
    acting, there, whole = Pi(ANY), head(s), fed.args[0].at([ANY, s])
    first, visited = inflow(entries(x, 1 / N), there, acting), inflow(visits(acting), there, acting)
    with p.show(forall(s, P(1, s) == first)) as once:
        p.termwise(inflow(occupancy(acting, 0), there, acting) == first, chain_steps["start"](y=x))
        p.qed(P(1, s), chain_steps["step"](j=0, y=there))
    possible = hard(mdp.moves_are_distributions)(pi=acting, s=x, s2=there), heads["head"](c=s)
    with p.show("the first step"):
        least = hard(mdp.visitation_at_least)(pi=acting, s=x)
        later = p.termwise(visited >= (1 - gamma) * first, possible, least)
        balance = visitation_balances(pi=acting, y=there), heads["head"](c=s), named["states"]
        p.qed(p.have(d(ANY, s) >= gamma * visited, balance), later, once)
    with p.show("the boosters"):
        p.qed(p.termwise(first >= whole, possible), once, fed)
    with p.show("their share"):
        share, boosting = 1 / (size(s) * N), part(x) == boosters(s)
        evenly = moves(x, there, acting) == 1 / size(s)
        with p.show(forall(x, is_state(x), boosting, evenly)) as sure:
            p.know(p.have([is_state(there), part(there) == s]))
            only = target(part(x), a0), chance(part(x), a0), averages["sums"](pi=acting)
            p.qed(p.use(entrances(pi=acting, y=there)), only)
        each = p.termwise(whole == over_states(x, cases(boosting, share, 0)), sure)
        counted = p.use(sum_over_a_part(c=boosters(s), z=share))
        p.qed(p.have(fed == m * share, each, fed, counted, size(boosters(s))), c_m)


@POLICY_28.lemma
def step_size() -> Stating:
    """(9b), Lemma 2 and the bound of Lemma 3, in terms of κ and w."""
    k, key = kappa(t, s), is_key(s)
    yield "move", forall([t, s, a], eta * gradient(t, s, a) == k * pi(t, s, a) * A(t, s, a))
    yield "range", forall([t, s], key, [0 < k, k <= eta])
    yield "floor", forall([t, s], key, any_of(s < 0, s >= 3), k >= gamma * w)
    yield "ceiling", forall([t, s], d(t, s) <= 14 * c_m * (1 - gamma) ** 2, k <= 14 * w)
    p = yield proof
    p.have("move", gradient(t, s, a), k)
    p.have("range", k, visited["positive"], visited["once"])
    p.have("floor", lemma2["(29a)"], lemma2["(29b)"](s=-s), k, w)
    p.have("ceiling", k, w)
