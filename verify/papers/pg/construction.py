"""Sections 2 and 3: what makes a hard MDP, and why one row can stand for all copies of a state."""

from fractions import Fraction

from verify.arithmetic import Real
from verify.claims import Conclusions, Foil, Hypotheses, claim, defines, omits
from verify.mdp import HardMDP, Table
from verify.mdp.written_out import write_out
from verify.papers.pg.generators import hard_mdps, with_policy

UNCHECKED = (
    defines("2", "the value V^π(s)"),
    defines("3", "the value V^π(μ) of an initial distribution"),
    defines("4", "the Q-function"),
    defines("5", "the advantage"),
    defines("6", "the optimal V* and Q*"),
    defines("7", "the softmax policy"),
    defines("8", "the objective"),
    defines("9a", "the softmax PG update"),
    defines("9c", "the discounted visitation d"),
    defines("10", "the partition of the states"),
    defines("11", "the depth H"),
    defines("12", "the sizes of the buffers"),
    defines("13", "the size of the booster sets"),
    defines("14", "τ_s, p and r_s"),
    defines("15", "the absorbing state"),
    defines("16", "the primary states"),
    defines("17", "the adjoint states"),
    defines("18", "the buffer states"),
    defines("19", "the first two adjoint states"),
    defines("20", "the booster states"),
    omits("23", "V* ≈ 1 is an informal gloss on (22), which Lemma 1 checks"),
)

WELL_FORMED: Hypotheses = {
    "0 < γ < 1": lambda M: [0 < M.gamma, M.gamma < 1],
    "H ≥ 2": lambda M: M.H >= 2,
    "0 < p ≤ 1": lambda M: [0 < M.p, M.p <= 1],
    "the partition (10) fits": lambda M: min(M.m, M.n1, M.n2) >= 1 and M.N >= M.least_N,
}
"""What (10)–(20) need in order to describe an MDP at all."""

IS_POLICY: Hypotheses = {
    "π is a policy": lambda pi: [
        *(sum(row) == 1 for row in pi),
        *(x >= 0 for row in pi for x in row),
    ]
}

LEMMA_8: Hypotheses = {
    **WELL_FORMED,
    "γ^(2H) ≥ 1/2": lambda M, floor=Fraction(1, 2): M.gamma ** (2 * M.H) >= floor,
    "c_p ≤ 1/6": lambda M, largest_c_p=Fraction(1, 6): M.c_p <= largest_c_p,
}
"""The standing hypotheses of Lemma 8, and of Remark 5, which follows from it."""

ALIKE = (
    "As the notation (21) presumes, a policy treats all states of one buffer alike. "
    "Softmax PG from θ = 0 does."
)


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
