"""Lemma 10: from the uniform policy, no value of the hard MDP turns negative."""

from hypothesis import strategies as st

from verify.papers.pg.theory import *

from .instances.binds import iterates
from .instances.steps import small_steps
from .lemma08_q_functions import lemma8_iv

FIRST_STEPS = RUN.narrowed(
    bind=iterates,
    given=hard_mdps(floor=Fraction(1, 10**6), c_p=None).flatmap(
        lambda M: st.fixed_dictionaries({"M": st.just(M), "eta": small_steps(M)})
    ),
    cost=4,
)


@FIRST_STEPS.theorem("pg.lemma10.step1", step_of="pg.lemma10", title="The buffers start at zero")
def buffers_start_at_zero() -> Stating:
    yield [V(0, 1) == 0, V(0, 2) == 0]
    p = yield proof
    p.qed(lemma8_iv(t=0), uniform["two"](s=[1, 2]))


@FIRST_STEPS.theorem(
    "pg.lemma10",
    title="From the uniform policy, no value turns negative",
    foil=Foil("η may be as low as −10⁻²⁴", without=["η > 0"], eta=-R(1, 10**24)),
    reading="The lemma is about the hard MDP, as its proof shows; its statement names no MDP. "
    + KEY_STATES,
)
def lemma10() -> Stating:
    yield SMALL_ETA
    yield "V ≥ 0", forall([t, s], t >= 0, is_key(s), V(t, s) >= 0)
    p = yield proof
    p.qed(nonnegative)


@RUN.lemma
def nonnegative() -> Stating:
    """Lemma 10, for any step size."""
    yield FORWARD
    yield forall([t, s], t >= 0, is_key(s), V(t, s) >= 0)
    p = yield proof
    p.know(signs)
    with p.strong_induction(forall(s, is_key(s), V(0, s) >= 0), RANK) as at_first:
        ahead = [bellman["primary"](t=0), bellman["adjoint"](t=0, s=-s)]
        actions = implies(~between(1, s, 2), every_action(lambda a: Q(0, s, a) >= 0))
        rewarded = p.have(actions, ahead, at_first.hypothesis(s=SUCCESSORS))
        p.qed(rewarded, averaged["above"](t=0, top=0), buffers_start_at_zero)
    p.qed(at_first, monotone["V"](u=0))
