"""(21): why one row can stand for all copies of a state."""

from dataclasses import replace

from verify import HardMDP
from verify.mdp import Table
from verify.mdp.written_out import write_out
from verify.papers.pg.theory import *

from .instances.any_mdp import two_copies
from .instances.generators import ANY_POLICY_TESTS
from .theory import any_mdp
from .theory.any_mdp import (
    ANY_ASCENT,
    DISCOUNTED,
    P,
    actions,
    distribution,
    is_state,
    j,
    moves,
    mu,
    offers,
    reward,
    sum_actions,
    sum_states,
)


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


def _alike(f: Any, when: Formula | int) -> Proposition:
    return forall(a, offers(s, a), f(when, s, a) == f(when, any_mdp.k, a))


@ANY_ASCENT.theorem(
    "pg.eq21.twins",
    title="Softmax PG never tells two copies of a state apart",
    lead="Two states of a buffer meet these hypotheses, at the start θ = 0.",
    given=hard_mdps(depths=(2, 3), sizes=(2,))
    .map(lambda M: replace(M, m=1, N=M.least_N - 2 * M.H))
    .flatmap(two_copies),
    method="The hard MDP is written out state by state.",
    cost=25,
)
def twins() -> Stating:
    yield from (
        DISCOUNTED,
        assume(
            is_state(s),
            is_state(any_mdp.k),
            actions(s) == actions(any_mdp.k),
            mu(s) == mu(any_mdp.k),
        ),
    )
    yield assume(
        {
            "the same rewards": forall(a, offers(s, a), reward(s, a) == reward(any_mdp.k, a)),
            "the same exits": forall(
                [a, j], offers(s, a), is_state(j), P(s, a, j) == P(any_mdp.k, a, j)
            ),
            "the same entries": forall(
                [j, a], is_state(j), offers(j, a), P(j, a, s) == P(j, a, any_mdp.k)
            ),
            "the same start": _alike(theta, 0),
        }
    )
    yield "(21a)", forall(t, t >= 0, [V(t, s) == V(t, any_mdp.k), _alike(Q, t)])
    yield "(21c)", forall(t, t >= 0, [d(t, s) == d(t, any_mdp.k), _alike(pi, t), _alike(theta, t)])
    p = yield proof
    same_actions = p.have(actions(s) == actions(any_mdp.k))
    with p.show(forall(t, _alike(Q, t))) as worth:
        ahead = [sum_states(j, P(state, a, j) * V(t, j)) for state in (s, any_mdp.k)]
        p.qed(
            p.termwise(ahead[0] == ahead[1], p["the same exits"]),
            any_mdp.bellman["Q"](s=[s, any_mdp.k]),
            p["the same rewards"],
            same_actions,
        )
    with p.show(forall(t, d(t, s) == d(t, any_mdp.k))) as visits:
        inflow = [sum_states(j, d(t, j) * moves(t, j, state)) for state in (s, any_mdp.k)]
        with p.each_term(inflow[0] == inflow[1]) as entering:
            steps = [sum_actions(j, pi(t, j, b) * P(j, b, state)) for state in (s, any_mdp.k)]
            p.qed(
                p.termwise(steps[0] == steps[1], p["the same entries"](a=b)),
                moves(t, j, s),
                moves(t, j, any_mdp.k),
            )
        p.qed(entering, any_mdp.flow["balance"](s=[s, any_mdp.k]))
    with p.show(forall(t, _alike(theta, t), [V(t, s) == V(t, any_mdp.k), _alike(pi, t)])) as acting:
        weights = [sum_actions(s, exp(theta(t, state, b))) for state in (s, any_mdp.k)]
        summed = p.termwise(weights[0] == weights[1], acting.supposed(a=b))
        Z = p.have(
            any_mdp.normaliser(t, s) == any_mdp.normaliser(t, any_mdp.k),
            summed,
            any_mdp.normaliser(t, s),
            any_mdp.normaliser(t, any_mdp.k),
            same_actions,
        )
        policies = p.have(
            _alike(pi, t), Z, distribution["Z"], any_mdp.softmax(s=[s, any_mdp.k]), same_actions
        )
        means = [sum_actions(s, pi(t, state, b) * Q(t, state, b)) for state in (s, any_mdp.k)]
        averaged = p.termwise(means[0] == means[1], policies(a=b), worth(a=b))
        p.have(
            V(t, s) == V(t, any_mdp.k),
            averaged,
            any_mdp.bellman["V"](s=[s, any_mdp.k]),
            same_actions,
        )
    with p.induction(forall(t, t >= 0, _alike(theta, t)), p["the same start"]) as kept:
        before = p.have(
            [V(t, s) == V(t, any_mdp.k), pi(t, s, a) == pi(t, any_mdp.k, a)],
            acting,
            kept.hypothesis,
        )
        slopes = [gradient(t, state, a) for state in (s, any_mdp.k)]
        steep = p.have(slopes[0] == slopes[1], slopes, before, worth, visits)
        p.qed(steep, kept.hypothesis, any_mdp.update(s=[s, any_mdp.k]), same_actions)
    for label in "(21a)", "(21c)":
        with p.show(label):
            p.have(_alike(theta, t), kept)
            p.qed(acting, worth, visits)
