"""(21): why one row can stand for all copies of a state."""

from verify.arithmetic import Real
from verify.claims import Conclusions, Foil, claim
from verify.mdp import HardMDP, Table
from verify.mdp.written_out import write_out
from verify.papers.pg.definitions import IS_POLICY, WELL_FORMED
from verify.papers.pg.generators import hard_mdps, with_policy


@claim(
    "pg.eq21",
    title="The states of a buffer are copies of one state",
    statement=r"""In the hard MDP, let $\pi$ act alike on all states of $\mathcal S_1$, and on all
    states of $\mathcal S_2$. Then all states of one buffer have the same $V^\pi$, $Q^\pi$ and
    $d_\mu^\pi$. These, and those of every primary and adjoint state, are what the lumped model
    computes, and $V^\pi(0) = 0$.""",
    given=with_policy(hard_mdps(depths=(2, 4), c_p=None, sizes=(1, 2, 3))),
    hypotheses={**WELL_FORMED, **IS_POLICY},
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
        for s in copies:
            name = written.mdp.states[s]
            yield "V", full.V[s] == lumped.V[row], name
            yield "Q", [x == y for x, y in zip(full.Q[s], lumped.Q[row], strict=True)], name
            yield "d", full.d[s] * (1 if per_copy else len(copies)) == lumped.d[row], name
