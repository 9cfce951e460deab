"""Assumption (28): what it gives, and the settings whose proofs take that for granted."""

from ..instances.runs import GROUP, SAMPLED, pool, states
from .crossings import *

_POLICY = POLICY.narrowed(EQ28, facts=[signs])


@_POLICY.lemma
def within_28() -> Stating:
    """(28) gives the hypotheses of Lemmas 1, 8, 13 and 16."""
    yield "Lemma 1", gamma ** (2 * H) >= R(2, 3)
    yield "Lemma 8", [gamma ** (2 * H) >= R(1, 2), c_p <= R(1, 6)]
    yield "η", [eta <= (1 - gamma) / 2, eta <= (1 - gamma) / 6]
    p = yield proof
    short = p.have(H < R("0.19") / (1 - gamma), c_h)
    p.calculus(gamma ** (2 * H) >= R(2, 3), R("0.96") < gamma, gamma < 1, H >= 3, short)


@_POLICY.lemma
def depth() -> Stating:
    """The range of the scalar steps under (28)."""
    yield "H", H < R("0.19") / (1 - gamma)
    yield "s", forall(s, s <= H, s < R("0.19") / (1 - gamma))
    yield "buffers", [c_b1 <= R(1, 79776) * c_m, 8 * c_m <= c_b2, c_b2 <= 15 * c_m]
    yield "power", forall(s, s <= H, gamma ** (2 * s) >= R(2, 3))
    yield "τ", forall(s, s <= H, tau(s) >= R("0.43"))
    p = yield proof
    p.have("s", p.have("H", c_h))
    with p.show("power") as powers:
        p.qed(p.calculus(gamma ** (2 * H) <= gamma ** (2 * s), UNIT, s <= H), within_28)
    with p.show("τ"):
        p.qed(p.calculus((gamma ** (R(2, 3) * s)) ** 3 == gamma ** (2 * s), UNIT), powers)


@_POLICY.lemma
def small_unit() -> Stating:
    """Under (28) a step is short, also when it is measured by w."""
    yield [0 < w, w <= R(1, 3000), eta <= R(1, 3000)]
    p = yield proof
    p.qed(p.have(eta <= R(1, 3000), p["0 < η < (1−γ)²/5"]), w)


_RUN = RUN.narrowed(EQ28, facts=[within_28])


@_RUN.lemma
def up_to_half() -> Stating:
    """Under (28) every optimum exceeds 1/2."""
    yield forall([s, level], is_key(s), level <= R(1, 2), crosses(s, level))
    p = yield proof
    rows = depth["power"](s=[s, -s]), below_optimum["states"], below_optimum["adjoints"](s=-s)
    p.qed(rows)


@_RUN.lemma
def times_come() -> Stating:
    """Under (28) each time that the paper names is reached."""
    first_few = {finish: (1, 2, 3), finish_bar: (1, 2), handover: (3,)}
    early = [(when, j) for when, states in first_few.items() for j in states]
    yield forall(s, between(1, s, H), [reached(x) for x in (T(s), finish(s), finish_bar(s))])
    yield forall(s, between(2, s, H + 1), reached(handover(s)))
    yield [reached(when(j)) for when, j in early]
    p = yield proof
    for when, j in early:
        p.have(reached(when(j)), crossing[when.__name__](s=j), witness=when(j))
    p.qed(crossing)


POLICY_28 = POLICY.narrowed(EQ28, facts=[within_28, signs, thresholds["range"]])
ASCENT_28 = ASCENT.narrowed(EQ28, facts=[POLICY_28.facts, visited["positive"], positive])
"""The constants, τ_s, d and π are positive, τ_s < 1/2 and π < 1."""
RUN_28 = RUN.narrowed(
    EQ28, facts=[ASCENT_28.facts, times_come], given=pool, method=SAMPLED, group=GROUP
)
PRIMARY = RUN_28.narrowed(assume({"3 ≤ s ≤ H": between(3, s, H)}), given=states(3))
"""The run under (28), at a primary state s."""
ONE_STEP = ASCENT_28.narrowed(assume(t >= 0), facts=[small_unit])
old, new = pi(t, s, a), pi(t + 1, s, a)


@ONE_STEP.lemma
def policy_moves_slowly() -> Stating:
    """A step multiplies no probability by more than 1/(1 − η)."""
    yield assume(is_key(s), is_action(s, a))
    yield (1 - eta) * new <= old
    p = yield proof
    with p.show(forall(b, is_action(s, b), abs(gradient(t, s, b)) <= R(1, 2))) as short:
        pull = p.have(abs(pi(t, s, b) * A(t, s, b)) <= R(1, 2), at_most_one["A"](a=b))
        p.qed(pull, gradient(t, s, b), visited["once"])
    lead, moved = (theta(when, s, b) - theta(when, s, a) for when in (t, t + 1))
    with p.show(
        forall(b, is_action(s, b), (1 - eta) * new * pi(t, s, b) <= old * pi(t + 1, s, b))
    ) as each:
        near = p.have(moved - lead >= -eta, short(b=[a, b]), update(a=[a, b]))
        laws = exp_of_sum(x=lead, y=moved - lead), exp_sign(x=moved - lead)
        p.qed(p.have(exp(moved) >= (1 - eta) * exp(lead), near, laws), odds(t=[t, t + 1], a=b, b=a))
    p.qed(each(b=ACTIONS), policy["sums"](t=[t, t + 1]))


@ONE_STEP.lemma
def values_rise_slowly() -> Stating:
    """A step adds at most 2η to a value for each state on the way to the end of the chain."""
    most = 2 * eta * (RANK - 1)
    actions = every_action(lambda a: Q(t + 1, s, a) <= Q(t, s, a) + most)
    yield forall(s, is_key(s), [actions, V(t + 1, s) <= V(t, s) + 2 * eta * RANK])
    p = yield proof
    with p.strong_induction("", RANK) as each:
        ahead = bellman(t=[t, t + 1]), bellman["adjoint"](t=[t, t + 1], s=-s)
        rises = p.have(actions, ahead, each.hypothesis(s=SUCCESSORS))
        share = (1 - eta) * new * (Q(t + 1, s, a) + 1) <= old * (Q(t, s, a) + most + 1)
        with p.show(forall(a, is_action(s, a), share)) as shares:
            worth = between(-1, Q(t + 1, s, a), Q(t, s, a) + most)
            p.qed(p.have(worth, rises, bounded["Q"](t=t + 1)), policy_moves_slowly)
        means = value(t=[t, t + 1]), policy["sums"](t=[t, t + 1])
        mean = p.have((1 - eta) * (V(t + 1, s) + 1) <= V(t, s) + most + 1, shares(a=ACTIONS), means)
        p.qed(rises, mean, at_most_one["V"](t=t + 1))
