"""P_k(s), the chance that a policy is at a given copy of the row s after k steps from μ."""

from verify.logic.library.limits import series, series_converges
from verify.theories import mdp

from .equations import named
from .names import *
from .settings import POLICY

j = integer("j", "k")
"""A number of steps of the Markov chain."""

occupancy = hard(mdp.occupancy)


@define("P_{#2}(#3)", ANY, j, s, opaque=True)
def arrives(when: Formula, j: Formula, s: Formula) -> Formula:
    """The chance of being at the first copy of the row s, after k steps from the uniform μ."""
    return occupancy(Pi(when), j)(head(s))


def P(j: Term, s: Term) -> Formula:
    return arrives(ANY, j, s)


CHAIN = POLICY.narrowed(facts=[SOLVED.inherited("facts"), named["policy"]])


@CHAIN.lemma
def chances_exist() -> Stating:
    """Each P_k(s) has a value, which is a probability."""
    yield "exists", forall([ANY, j, s], has_value(P(j, s)))
    yield "range", forall([ANY, j, s], j >= 0, is_key(s), between(0, P(j, s), 1))
    p = yield proof
    p.defined(p.have("exists"))
    p.have("range", P(j, s), hard(mdp.occupancy_is_distribution)(pi=Pi(ANY), t=j, s=head(s)))


@CHAIN.lemma
def chain_steps() -> Stating:
    """The distribution of the state begins uniform, and each step moves it by the policy."""
    now, later = occupancy(Pi(ANY), j), occupancy(Pi(ANY), j + 1)
    yield "start", forall(y, occupancy(Pi(ANY), 0)(y) == 1 / N)
    yield "step", forall([j, y], j >= 0, later(y) == inflow(now, y, Pi(ANY)))
    p = yield proof
    p.have("start", occupancy(Pi(ANY), 0)(y))
    p.have("step", later(y), now)


@CHAIN.lemma
def chances_flow() -> Stating:
    """The flow equations, step by step. The boosters are empty after the first."""
    walking, leaking = arrivals(s, lambda row, a: P(j - 1, row) * pi(ANY, row, a))
    boosted = cases(j == 1, m / N, 0)
    yield "start", forall(s, P(0, s) == 1 / N)
    come = boosted + walking + leaking
    yield "step", forall([j, s], j >= 1, is_key(s), P(j, s) == come / size(s))
    p = yield proof
    p.defined(chances_exist["exists"])
    p.have("start", P(0, s), chain_steps["start"](y=head(s)))
    with p.show("step"):
        before, share = occupancy(Pi(ANY), j - 1), cases(j == 1, 1 / N, 0)
        with p.show(forall(x, is_booster(x), before(x) == share)) as boosting:
            unfed = nothing_leads_to_boosters(pi=Pi(ANY), v=occupancy(Pi(ANY), j - 2), y=x)
            p.qed(unfed, chain_steps(j=j - 2, y=x))
        entering = inflow_of_a_key_state(pi=Pi(ANY), v=before, y=head(s), z=share)
        entered = p.use(entering, boosting, heads["head"](c=s))
        stepped = chain_steps(j=j - 1, y=head(s))
        arrived = p.have(P(j, s) == inflow(before, head(s), Pi(ANY)), P(j, s), stepped)
        rows = [bar(s), 1 - s, 2 - s]
        names = [P(j - 1, row) for row in rows], named["actions"](s=rows, a=[a1, a2])
        p.have(P(j, s) * size(s) == come, arrived, entered, names)


@POLICY.lemma
def chances() -> Stating:
    """The flow equations, step by step, at a primary state, a buffer and an adjoint state."""
    boosted = cases(j == 1, m / N, 0)
    through = boosted + P(j - 1, bar(s)) * pi(ANY, bar(s), a1)
    walking = cases(between(3, s + 1, H), P(j - 1, s + 1) * pi(ANY, s + 1, a1), 0)
    leaking = cases(s + 2 <= H, p_ * P(j - 1, s + 2) * pi(ANY, s + 2, a2), 0)
    yield "primary", forall([j, s], j >= 1, is_primary(s), P(j, s) == through)
    shared, fed = through / cases(s == 1, n1, n2), boosted + walking + leaking
    yield "buffer", forall([j, s], j >= 1, between(1, s, 2), P(j, s) == shared)
    yield "adjoint", forall([j, s], j >= 1, between(1, s, H), P(j, bar(s)) == fed)
    p = yield proof
    p.defined(chances_exist["exists"])
    for label, row in ("primary", s), ("buffer", s), ("adjoint", bar(s)):
        p.have(label, chances_flow["step"](s=row), size(row))


@define(r"(1 - \gamma) \sum_{k \ge 0} \gamma^k P_k(#2)", ANY, s, opaque=True)
def discounted_visits(when: Formula, s: Formula) -> Formula:
    """The series (9c)."""
    return (1 - gamma) * series(gamma, entries(j, occupancy(Pi(when), j)(head(s))))


@CHAIN.lemma
def visitation_is_a_series() -> Stating:
    """A row's visitation is the discounted sum of its chances."""
    summed = discounted_visits(ANY, s)
    yield assume(is_key(s))
    yield [has_value(summed), d(ANY, s) == summed]
    p = yield proof
    terms = entries(j, occupancy(Pi(ANY), j)(head(s)))
    bounded = hard(mdp.occupancy_is_distribution)(pi=Pi(ANY), s=head(s)), heads["head"](c=s)
    converges = p.use(series_converges(q=gamma, x=terms, c=1), bounded)
    p.know(p.have(has_value(summed), converges))
    p.qed(summed, named["states"], visits(Pi(ANY))(head(s)), heads["head"](c=s))
