"""Lemma 10: from the uniform policy, no value of the hard MDP turns negative."""

from fractions import Fraction
from itertools import islice

from hypothesis import strategies as st

from verify.arithmetic import Number, R, Real, equal
from verify.claims import Conclusions, Foil, claim
from verify.mdp import HardMDP
from verify.mdp.hard import a0
from verify.mdp.written_out import buffer_actions, look_ahead
from verify.papers.pg.definitions import WELL_FORMED
from verify.papers.pg.generators import hard_mdps
from verify.papers.pg.lemma08_q_functions.steps_bellman import identity
from verify.papers.pg.lemma09_monotonicity import SMALL_STEP, small_steps
from verify.solvers.policy_gradient import softmax_pg


@claim(
    "pg.lemma10.step1",
    step_of="pg.lemma10",
    title="The buffers start at zero",
    statement=r"Under the uniform policy, $V^{(0)}(1) = V^{(0)}(2) = 0$.",
    **identity("every γ"),
)
def buffers_start_at_zero(gamma: Number) -> Conclusions:
    for i in 1, 2:
        yield equal(sum(look_ahead(gamma, buffer_actions(gamma, i), {0: 0})) / 2, 0)


@claim(
    "pg.lemma10",
    title="From the uniform policy, no value turns negative",
    statement=r"""Run softmax PG on the hard MDP from the uniform policy, with
    $0 < \eta < (1-\gamma)^2/5$. Then $V^{(t)}(s) \ge 0$ for every state $s$ and $t \ge 0$.""",
    given=hard_mdps(floor=Fraction(1, 10**6), c_p=None).flatmap(
        lambda M: st.fixed_dictionaries({"M": st.just(M), "eta": small_steps(M)})
    ),
    hypotheses={**WELL_FORMED, **SMALL_STEP},
    foil=Foil("the start favours a₀ in S₁, by θ(1, a₀) = 10⁻²⁴", tilt=R(1, 10**24)),
    reading="The lemma is about the hard MDP, as its proof shows; its statement names no MDP.",
    method="The first four iterates are checked; Lemma 9 carries them on. "
    "A booster is worth γ times the state that it feeds.",
    uses=("pg.lemma9",),
    cost=2,
)
def lemma10(M: HardMDP, eta: Real, tilt: Real | int = 0) -> Conclusions:
    theta = [[R(0)] * n for n in M.shape]
    theta[1][a0] += tilt
    for it in islice(softmax_pg(M, eta, theta), 4):
        yield "V ≥ 0", [v >= 0 for v in it.evaluation.V], f"t = {it.t}"
