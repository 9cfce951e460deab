"""Lemma 2: whatever the policy, the boosters send every key state its share of visits."""

from verify.papers.pg.theory import *

from .instances import written
from .theory.arrivals import *

NO_FLOOR, STOPPING = Fraction(1, 10**30), dict.fromkeys((-1, -2, -3), (1, 0))


@POLICY.theorem(
    "pg.lemma2",
    title="Lower bounds on visitation",
    given=with_policy(hard_mdps(floor=NO_FLOOR, c_p=None)),
    edges=[edge(hard_mdp("1/64", 3, 1, m=10**12), STOPPING)],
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
    p.know(signs)
    each = p.have(forall(s, is_key(s), d(ANY, s) >= bound / size(s)), eq70)
    for label, row in ("(29a)", s), ("(29b)", bar(s)):
        p.have(label, each(s=row), size(row))
    for label, i, c_b in ("(29c)", 1, c_b1), ("(29d)", 2, c_b2):
        least, same = p.statement.conclusions[label].args
        p.have(label, p.have(least, each(s=i), size(i)), p.have(same, c_b))


@define(r"\mathbb{P}(s^1 = #2,\ s^0 \in \widehat{\mathcal{S}}_{#2})", ANY, s, opaque=True)
def from_boosters(when: Formula, s: Formula) -> Formula:
    """The chance of starting at a booster of the row s, and stepping to that row's first copy."""
    return over_states(x, cases(part(x) == boosters(s), moves(x, head(s), Pi(when)) / N, 0))


@Setting(POLICY.name, notation=(arrives, from_boosters, size), extends=NAMED).theorem(
    "pg.eq70",
    step_of="pg.lemma2",
    title="The visits that boosters pay at the first step",
    lead=r"Here $P_1(s)$ is $\mathbb P(s^1 = s)$, the row $s$ has $\mathrm{size}(s)$ copies, and"
    r" $\widehat{\mathcal S}_s$ is its set of $m$ boosters.",
    bind=written.every_state,
    given=with_policy(hard_mdps(depths=(2, 3), floor=NO_FLOOR, c_p=None, sizes=(1, 2, 3))),
    edges=[edge(hard_mdp("1/64", 3, 1), STOPPING)],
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
    p.know(signs, policy["signs"], chances["exist"])
    p.defined(p.have(forall(s, has_value(fed))))
    share, boosting = 1 / (size(s) * N), part(x) == boosters(s)
    with p.show(forall(s, is_key(s), fed == m * share)) as counted:
        evenly = moves(x, head(s), Pi(ANY)) == 1 / size(s)
        with p.show(forall(x, is_state(x), boosting, evenly)) as sure:
            only = target(part(x), a0), chance(part(x), a0), averages["sums"](pi=Pi(ANY))
            p.qed(p.use(entrances(pi=Pi(ANY), y=head(s))), only)
        each = p.termwise(
            fed.args[0].at([ANY, s]) == over_states(x, cases(boosting, share, 0)), sure
        )
        p.qed(each, fed, p.use(sum_over_a_part(c=boosters(s), z=share)), size(boosters(s)))
    taken: Any = sum(arrivals(s, lambda row, a: pi(ANY, row, a)))
    first = forall(s, is_key(s), [taken >= 0, P(1, s) == (m + taken) * share])
    begun = chances_flow["start"](s=[bar(s), 1 - s, 2 - s])
    once = p.have(first, chances_flow["step"](j=1), begun, size(s))
    with p.show("the first step"):
        sent = sum(arrivals(s, lambda row, a: d(ANY, row) * pi(ANY, row, a)))
        least = p.have(sent >= (1 - gamma) / N * taken, visited["start"](s=[bar(s), 1 - s, 2 - s]))
        p.qed(least, row_balances, once)
    p.have("the boosters", once, counted)
    p.have("their share", counted, c_m)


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
