"""Lemma 10: from the uniform policy, no value of the hard MDP turns negative."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.arithmetic import R
from verify.claims import Foil
from verify.claims.theorems import theorem
from verify.logic import Derivation, Stating, between, forall, implies, proof
from verify.papers.pg.definitions import KEY_STATES
from verify.papers.pg.generators import hard_mdps
from verify.papers.pg.lemma08_q_functions.statement import lemma8_iv
from verify.papers.pg.lemma09_monotonicity import SMALL_ETA, small_steps
from verify.papers.pg.model.axioms import bellman
from verify.papers.pg.model.constants import signs
from verify.papers.pg.model.facts import RANK, SUCCESSORS, averaged, every_action
from verify.papers.pg.model.hypotheses import HARD_MDP
from verify.papers.pg.model.iterates import monotone, nonnegative, uniform
from verify.papers.pg.model.settings import RUN, iterates
from verify.papers.pg.model.states import is_key, s
from verify.papers.pg.model.symbols import Q, V, t

_RUNS: dict[str, Any] = {
    "setting": RUN,
    "bind": iterates,
    "given": hard_mdps(floor=Fraction(1, 10**6), c_p=None).flatmap(
        lambda M: st.fixed_dictionaries({"M": st.just(M), "eta": small_steps(M)})
    ),
    "cost": 4,
}


@theorem("pg.lemma10.step1", step_of="pg.lemma10", title="The buffers start at zero", **_RUNS)
def buffers_start_at_zero() -> Stating:
    yield HARD_MDP
    yield [V(0, 1) == 0, V(0, 2) == 0]


@proof(buffers_start_at_zero)
def _(p: Derivation) -> None:
    p.qed(lemma8_iv(t=0), uniform["two"](s=[1, 2]))


@theorem(
    "pg.lemma10",
    title="From the uniform policy, no value turns negative",
    foil=Foil("η may be as low as −10⁻²⁴", without=["η > 0"], eta=-R(1, 10**24)),
    reading="The lemma is about the hard MDP, as its proof shows; its statement names no MDP. "
    + KEY_STATES,
    **_RUNS,
)
def lemma10() -> Stating:
    yield from (HARD_MDP, SMALL_ETA)
    yield "V ≥ 0", forall([t, s], t >= 0, is_key(s), V(t, s) >= 0)


@proof(nonnegative)
def _(p: Derivation) -> None:
    p.know(signs)
    with p.strong_induction(forall(s, is_key(s), V(0, s) >= 0), RANK) as at_first:
        ahead = [bellman["primary"](t=0), bellman["adjoint"](t=0, s=-s)]
        actions = implies(~between(1, s, 2), every_action(lambda a: Q(0, s, a) >= 0))
        rewarded = p.have(actions, ahead, at_first.hypothesis(s=SUCCESSORS))
        p.qed(rewarded, averaged["above"](t=0, top=0), buffers_start_at_zero)
    p.qed(at_first, monotone["V"](u=0))


@proof(lemma10)
def _(p: Derivation) -> None:
    p.qed(nonnegative)
