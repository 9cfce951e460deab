"""The lumped hard MDP against the same MDP written out state by state."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice

import pytest

from verify import hard_mdp
from verify.arithmetic import InputError, Real, convert, precision
from verify.mdp.hard import a1, bar
from verify.mdp.written_out import write_out
from verify.papers.pg.instances.generators import hard_mdps, least_root, with_policy
from verify.search.draws import sample
from verify.solvers.optimal import optimal
from verify.solvers.policy_gradient import gradient, softmax_pg

SMALL = sample(with_policy(hard_mdps(depths=(2, 5), c_p=None, sizes=(1, 2, 3))), 12, seed=0)
EXAMPLE = hard_mdp(Fraction(99, 100) ** 6, 4, "1/6", m=2, n1=2, n2=3, padding=2)


def pairs(written):
    return [(row, state) for row, states in written.copies.items() for state in states]


@pytest.mark.parametrize("instance", SMALL)
def test_lumping_changes_no_value_visitation_or_gradient(instance):
    M, pi = convert((instance["M"], instance["pi"]), Real)
    written = write_out(M)
    lumped, full = M.evaluate(pi), written.mdp.evaluate(written.spread(pi, Real(1)))
    lumped_gradient, full_gradient = gradient(M, lumped), gradient(written.mdp, full)
    for row, state in pairs(written):
        assert lumped.V[row].is_rational
        assert lumped.V[row] == full.V[state]
        assert lumped.Q[row] == full.Q[state]
        assert lumped.d[row] == full.d[state]
        assert lumped_gradient[row] == full_gradient[state]


@pytest.mark.parametrize("instance", SMALL)
def test_lumping_changes_no_optimal_value(instance):
    M = convert(instance["M"], Real)
    written = write_out(M)
    lumped, full = optimal(M), optimal(written.mdp)
    for row, state in pairs(written):
        assert lumped.Q[row] == full.Q[state]


def test_lumping_changes_no_iterate_of_softmax_pg():
    M = convert(EXAMPLE, Real)
    written = write_out(M)
    with precision(80):
        both = zip(softmax_pg(M, Real(3)), softmax_pg(written.mdp, Real(3)))
        *_, (lumped, full) = islice(both, 15)
        assert lumped.theta[1][a1] > Fraction(1, 2)
        for row, state in pairs(written):
            for x, y in zip(lumped.theta[row], full.theta[state], strict=True):
                assert abs(x - y) < Fraction(1, 10**50)


def test_the_written_out_mdp_has_the_printed_partition():
    written = write_out(EXAMPLE)
    mdp = written.mdp
    assert mdp.S == len(set(mdp.states)) == 1 + 2 + 4 + 2 + 3 + 8 * 2 + 2
    assert all(sum(p for _, p in mdp.successors[s][a]) == 1 for s, a in mdp.pairs)
    assert [t for t, _ in mdp.successors[written.boosters[2][0]][0]] == list(written.copies[2])
    assert mdp.states[mdp.successors[written.copies[4][0]][a1][0][0]] == "adjoint 3"
    assert mdp.shape[written.copies[bar(1)][0]] == 2


@pytest.mark.parametrize("N", [5, 10**20])
def test_a_size_that_cannot_be_written_out_is_refused(N):
    with pytest.raises(InputError, match="N must lie in"):
        write_out(replace(EXAMPLE, N=N))


def test_hard_mdps_reach_the_edges_of_their_hypotheses():
    drawn = sample(hard_mdps(), 100, seed=0)
    powers = [M.gamma ** (2 * M.H) for M in drawn]
    assert Fraction(1, 2) <= min(powers) < Fraction(5001, 10000)
    assert 1 - Fraction(1, 10**6) < max(powers) < 1
    assert {M.H for M in drawn} == {2, 3, 4, 5, 6}
    assert max(M.c_p for M in drawn) == Fraction(1, 6)
    assert any(M.N == M.least_N for M in drawn)


def test_the_least_root_is_least():
    g = least_root(3, Fraction(2, 3))
    assert (g - Fraction(1, 10**6)) ** 36 < Fraction(2, 3) < g**36
