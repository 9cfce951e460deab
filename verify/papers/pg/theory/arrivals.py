"""P_k(s), the chance that a policy is at a given copy of the row s after k steps from μ."""

from verify.logic.library.limits import series, series_converges

from .equations import *

j = integer("j", "k")
"""A number of steps of the Markov chain."""

occupancy = hard(mdp.occupancy)


@define("P_{#2}(#3)", ANY, j, s, opaque=True)
def arrives(when: Formula, j: Formula, s: Formula) -> Formula:
    """The chance of being at the first copy of the row s, after k steps from the uniform μ."""
    return occupancy(Pi(when), j)(head(s))


def P(j: Term, s: Term) -> Formula:
    return arrives(ANY, j, s)


@define(r"(1 - \gamma) \sum_{k \ge 0} \gamma^k P_k(#2)", ANY, s, opaque=True)
def discounted_visits(when: Formula, s: Formula) -> Formula:
    """The series (9c)."""
    return (1 - gamma) * series(gamma, entries(j, occupancy(Pi(when), j)(head(s))))


@NAMED.lemma
def chances() -> Stating:
    """Each P_k(s) is a probability, and a row's visitation is their discounted sum."""
    summed = discounted_visits(ANY, s)
    yield "exist", forall([ANY, j, s], has_value(P(j, s)))
    yield "range", forall([ANY, j, s], j >= 0, is_key(s), between(0, P(j, s), 1))
    yield "series", forall([ANY, s], is_key(s), [has_value(summed), d(ANY, s) == summed])
    p = yield proof
    terms = entries(j, occupancy(Pi(ANY), j)(head(s)))
    bounded = hard(mdp.occupancy_is_distribution)(pi=Pi(ANY), s=head(s))
    p.defined(p.have("exist"))
    p.have("range", P(j, s), bounded(t=j))
    with p.show("series"):
        p.have(has_value(summed), p.use(series_converges(q=gamma, x=terms, c=1), bounded))
        p.qed(summed, named["states"], visits(Pi(ANY))(head(s)))


@NAMED.lemma
def chances_flow() -> Stating:
    """The flow equations, step by step. The boosters are empty after the first."""
    walking, leaking = arrivals(s, lambda row, a: P(j - 1, row) * pi(ANY, row, a))
    come, copies = cases(j == 1, m / N, 0) + walking + leaking, cases(s == 1, n1, n2)
    shared = P(j, s) == cases(between(1, s, 2), come / copies, come)
    yield "start", forall(s, P(0, s) == 1 / N)
    yield "step", forall([j, s], j >= 1, is_key(s), shared)
    p = yield proof
    p.defined(chances["exist"])
    now, before = (occupancy(Pi(ANY), when) for when in (j, j - 1))
    start = p.have(forall(y, occupancy(Pi(ANY), 0)(y) == 1 / N), occupancy(Pi(ANY), 0)(y))
    step = p.have(forall([j, y], j >= 1, now(y) == inflow(before, y, Pi(ANY))), now(y), before)
    p.have("start", P(0, s), start(y=head(s)))
    with p.show("step"):
        share, rows = cases(j == 1, 1 / N, 0), [bar(s), 1 - s, 2 - s]
        unfed = nothing_leads_to_boosters(pi=Pi(ANY), v=occupancy(Pi(ANY), j - 1 - 1), y=x)
        boosted = forall(x, IS_BOOSTER, before(x) == share)
        boosting = p.have(boosted, unfed, start(y=x), step(j=j - 1, y=x))
        entered = p.use(inflow_of_a_key_state(pi=Pi(ANY), v=before, y=head(s), z=share), boosting)
        names = [P(j, s), *(P(j - 1, row) for row in rows)], named["actions"](s=rows, a=[a1, a2])
        p.qed(p.have(P(j, s) * size(s) == come, step(y=head(s)), entered, names), size(s))
