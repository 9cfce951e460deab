"""Lemma 10: from the uniform policy, no value of the hard MDP turns negative.

None is negative at the start, and by Lemma 9 none falls.
"""

from verify.papers.pg.theory import *

from .instances.steps import FIRST_STEPS, SMALL_STEPS
from .lemma08_q_functions import lemma8_iv
from .lemma09_monotonicity import BACKWARDS

BEGUN = RUN.narrowed(bind=binds.iterates, given=FIRST_STEPS, cost=4)


@BEGUN.theorem(
    "pg.lemma10",
    title="From the uniform policy, no value turns negative",
    foil=BACKWARDS,
    reading="The lemma is about the hard MDP, as its proof shows; its statement names no MDP. "
    + KEY_STATES,
)
def nonnegative() -> Stating:
    yield SMALL_ETA
    yield "V ≥ 0", forall([t, s], t >= 0, is_key(s), V(t, s) >= 0)
    p = yield proof
    with p.strong_induction(forall(s, is_key(s), V(0, s) >= 0), RANK) as at_first:
        ahead = [bellman["primary"](t=0), bellman["adjoint"](t=0, s=-s)]
        actions = implies(~between(1, s, 2), every_action(lambda a: Q(0, s, a) >= 0))
        rewarded = p.have(actions, ahead, at_first.hypothesis(s=SUCCESSORS), signs)
        p.qed(rewarded, averaged["above"](t=0, top=0), buffers_start_at_zero)
    p.qed(at_first, monotone["V"](u=0))


@BEGUN.theorem("pg.lemma10.step1", step_of="pg.lemma10", title="The buffers start at zero")
def buffers_start_at_zero() -> Stating:
    yield [V(0, 1) == 0, V(0, 2) == 0]
    p = yield proof
    p.qed(lemma8_iv(t=0), uniform["two"](s=[1, 2]))


@ASCENT.theorem(
    "pg.lemma9.hard",
    title="Softmax PG never lowers a value of the hard MDP",
    given=SMALL_STEPS,
    foil=BACKWARDS,
    reading=KEY_STATES,
    cost=4,
)
def lemma9_hard() -> Stating:
    yield SMALL_ETA
    yield "V", forall([t, s], t >= 0, is_key(s), V(t + 1, s) >= V(t, s))
    yield "Q", forall([t, s, a], t >= 0, is_key(s), is_action(s, a), Q(t + 1, s, a) >= Q(t, s, a))
    p = yield proof
    p.qed(monotone(u=t, t=t + 1))
