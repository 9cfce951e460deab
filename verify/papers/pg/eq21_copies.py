"""(21): why one row can stand for all copies of a state."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import Real, convert, exp, rational
from verify.arithmetic.formula import Formula, Proposition
from verify.arithmetic.strategies import magnitudes
from verify.claims import Conclusions, Foil, Instance, claim
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, assume, forall, proof
from verify.mdp import HardMDP, Table
from verify.mdp.generators import logits
from verify.mdp.written_out import write_out
from verify.papers.pg.any_mdp.facts import distribution
from verify.papers.pg.any_mdp.model import (
    ANY_ASCENT,
    DISCOUNTED,
    P,
    actions,
    bellman,
    flow,
    is_state,
    j,
    k,
    moves,
    mu,
    normaliser,
    offers,
    reward,
    softmax,
    sum_actions,
    sum_states,
    update,
)
from verify.papers.pg.definitions import ANY_POLICY_TESTS
from verify.papers.pg.generators import hard_mdps, with_policy
from verify.papers.pg.model.states import a, b, s
from verify.papers.pg.model.symbols import Q, V, d, gradient, pi, t, theta


@claim(
    "pg.eq21",
    title="The states of a buffer are copies of one state",
    statement=r"""In the hard MDP, let $\pi$ act alike on all states of $\mathcal S_1$, and on all
    states of $\mathcal S_2$. Then all states of one buffer have the same $V^\pi$, $Q^\pi$ and
    $d_\mu^\pi$. These, and those of every primary and adjoint state, are what the lumped model
    computes, and $V^\pi(0) = 0$.""",
    given=with_policy(hard_mdps(depths=(2, 4), c_p=None, sizes=(1, 2, 3))),
    hypotheses=ANY_POLICY_TESTS,
    foil=Foil("d(1) is the visitation of the whole buffer, not of one copy", per_copy=False),
    method="The MDP is written out state by state, and its linear systems are solved exactly.",
    equations=("61",),
    cost=4,
)
def eq21(M: HardMDP, pi: Table, per_copy: bool = True) -> Conclusions:
    written = write_out(M)
    full, lumped = written.mdp.evaluate(written.spread(pi, Real(1))), M.evaluate(pi)
    yield "(61)", full.V[0] == 0
    for row, copies in written.copies.items():
        for state in copies:
            name = written.mdp.states[state]
            yield "V", full.V[state] == lumped.V[row], name
            yield "Q", [x == y for x, y in zip(full.Q[state], lumped.Q[row], strict=True)], name
            yield "d", full.d[state] * (1 if per_copy else len(copies)) == lumped.d[row], name


def _two_copies(M: HardMDP) -> st.SearchStrategy[Instance]:
    """The first and last state of S₁, with a θ that treats the copies of a state alike."""
    written = write_out(M)
    first, *_, last = written.copies[1]
    twins = {"M": st.just(convert(written.mdp, rational)), "s": st.just(first), "k": st.just(last)}
    theta = logits(M).map(lambda lumped: written.spread(lumped, Fraction(0)))
    return st.fixed_dictionaries({**twins, "theta": theta, "eta": magnitudes(-3, 3)})


def _alike(f: Any, when: Formula | int) -> Proposition:
    return forall(a, offers(s, a), f(when, s, a) == f(when, k, a))


@theorem(
    "pg.eq21.twins",
    title="Softmax PG never tells two copies of a state apart",
    lead="Two states of a buffer meet these hypotheses, at the start θ = 0.",
    setting=ANY_ASCENT,
    given=hard_mdps(depths=(2, 3), sizes=(2,))
    .map(lambda M: replace(M, m=1, N=M.least_N - 2 * M.H))
    .flatmap(_two_copies),
    method="The hard MDP is written out state by state.",
    cost=25,
)
def twins() -> Stating:
    yield from (
        DISCOUNTED,
        assume(is_state(s), is_state(k), actions(s) == actions(k), mu(s) == mu(k)),
    )
    yield assume(
        {
            "the same rewards": forall(a, offers(s, a), reward(s, a) == reward(k, a)),
            "the same exits": forall([a, j], offers(s, a), is_state(j), P(s, a, j) == P(k, a, j)),
            "the same entries": forall([j, a], is_state(j), offers(j, a), P(j, a, s) == P(j, a, k)),
            "the same start": _alike(theta, 0),
        }
    )
    yield "(21a)", forall(t, t >= 0, [V(t, s) == V(t, k), _alike(Q, t)])
    yield "(21c)", forall(t, t >= 0, [d(t, s) == d(t, k), _alike(pi, t), _alike(theta, t)])


@proof(twins)
def _(p: Derivation) -> None:
    same_actions = p.have(actions(s) == actions(k))
    with p.show(forall(t, _alike(Q, t))) as worth:
        ahead = [sum_states(j, P(state, a, j) * V(t, j)) for state in (s, k)]
        p.qed(
            p.termwise(ahead[0] == ahead[1], p["the same exits"]),
            bellman["Q"](s=[s, k]),
            p["the same rewards"],
            same_actions,
        )
    with p.show(forall(t, d(t, s) == d(t, k))) as visits:
        inflow = [sum_states(j, d(t, j) * moves(t, j, state)) for state in (s, k)]
        with p.each_term(inflow[0] == inflow[1]) as entering:
            steps = [sum_actions(j, pi(t, j, b) * P(j, b, state)) for state in (s, k)]
            p.qed(
                p.termwise(steps[0] == steps[1], p["the same entries"](a=b)),
                moves(t, j, s),
                moves(t, j, k),
            )
        p.qed(entering, flow["balance"](s=[s, k]))
    with p.show(forall(t, _alike(theta, t), [V(t, s) == V(t, k), _alike(pi, t)])) as acting:
        weights = [sum_actions(s, exp(theta(t, state, b))) for state in (s, k)]
        summed = p.termwise(weights[0] == weights[1], acting.supposed(a=b))
        Z = p.have(
            normaliser(t, s) == normaliser(t, k),
            summed,
            normaliser(t, s),
            normaliser(t, k),
            same_actions,
        )
        policies = p.have(_alike(pi, t), Z, distribution["Z"], softmax(s=[s, k]), same_actions)
        means = [sum_actions(s, pi(t, state, b) * Q(t, state, b)) for state in (s, k)]
        averaged = p.termwise(means[0] == means[1], policies(a=b), worth(a=b))
        p.have(V(t, s) == V(t, k), averaged, bellman["V"](s=[s, k]), same_actions)
    with p.induction(forall(t, t >= 0, _alike(theta, t)), p["the same start"]) as kept:
        before = p.have([V(t, s) == V(t, k), pi(t, s, a) == pi(t, k, a)], acting, kept.hypothesis)
        slopes = [gradient(t, state, a) for state in (s, k)]
        steep = p.have(slopes[0] == slopes[1], slopes, before, worth, visits)
        p.qed(steep, kept.hypothesis, update(s=[s, k]), same_actions)
    for label in "(21a)", "(21c)":
        with p.show(label):
            p.have(_alike(theta, t), kept)
            p.qed(acting, worth, visits)
