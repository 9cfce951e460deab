"""The hard MDP is a finite discounted MDP, so the whole of ``verify.theories.mdp`` holds of it."""

from verify.logic.library.sums import single_term
from verify.papers.pg.model import *
from verify.theories import mdp

from ..model.formal_mdp import *

HARD = Setting("the hard MDP", None, CONSTANTS, NOTATION, hypotheses=[HARD_MDP])
f, z = sequence("f"), real("z")


def over_states(index: Formula, term: Term) -> Formula:
    return total(index, 0, N - 1, term)


def is_counted(c: Formula) -> Proposition:
    """That c is a part, and not the padding."""
    return between(-H, c, 3 * H)


@HARD.lemma
def parts_are_intervals() -> Stating:
    """The states of a part are consecutive."""
    yield "range", forall(x, is_state(x), between(-H, part(x), PADDING))
    yield "fits", forall(c, is_counted(c), [head(c) >= 0, head(c) + size(c) <= N])
    inside = between(head(c), x, head(c) + size(c) - 1)
    yield "states", forall([c, x], is_counted(c), is_state(x), iff(part(x) == c, inside))
    yield "primary", forall(x, is_state(x), iff(is_primary(part(x)), between(1, x, H - 2)))
    yield "key", forall(x, is_state(x), iff(is_key(part(x)), between(1, x, FIRST_BOOSTER - 1)))
    p = yield proof
    later = x - FIRST_BOOSTER
    before: Any = floor(later / m)
    with p.show(forall([x, c], iff(before >= c, later >= c * m))) as blocks:
        p.have(iff(later / m >= c, later >= c * m), p["the partition (10) fits"])
    signs = p.have(forall(x, iff(later >= 0, before >= 0)), blocks(c=0))
    for label in "range", "primary", "key":
        p.have(label, part(x), signs)
    sides = p.have(forall(c, between(H + 1, c, 3 * H), between(0, (c - H - 1) * m, 2 * H * m - m)))
    p.have("fits", head(c), size(c), sides, p["the partition (10) fits"], p.have(H * m >= 0))
    with p.show("states") as block:
        placed = part(x), head(c), signs, sides
        begun = p.have(implies(c > H, iff(part(x) >= c, x >= head(c))), blocks(c=c - H - 1), placed)
        over = p.have(implies(c > H, iff(part(x) > c, x >= head(c) + m)), blocks(c=c - H), placed)
        p.qed(begun, over, p.have(implies(c <= H, block.goal), placed, size(c)), size(c))


@HARD.lemma
def heads() -> Stating:
    """No part is empty, and its first state lies in it. Of the rows only a buffer has more."""
    yield "size", [m >= 1, N >= 1, forall(c, size(c) >= 1)]
    yield "head", forall(c, is_counted(c), [is_state(head(c)), part(head(c)) == c])
    yield "absorbing", [head(0) == 0, part(0) == 0]
    yield "alone", forall(x, is_state(x), part(x) <= H, ~between(1, part(x), 2), x == head(part(x)))
    p = yield proof
    filled = p.have("size", size(c), p["the partition (10) fits"], p.have(H * m >= 0))
    p.have("head", filled, parts_are_intervals(x=head(c)))
    p.have("absorbing", head(0), part(0))
    p.have("alone", parts_are_intervals(c=part(x)), size(part(x)))


@HARD.narrowed(facts=[heads["size"]]).lemma
def built() -> Stating:
    """The rewards and the transitions have values."""
    yield [has_value(rewards()), forall([x, a], has_value(transition(x, a)))]


PARTED = HARD.narrowed(facts=[parts_are_intervals["range"], heads["size"], heads["head"], built])


@PARTED.lemma
def sum_over_a_part() -> Stating:
    """Equal terms on a part, and none elsewhere, add up to its size times the term."""
    yield assume(is_counted(c))
    yield over_states(x, cases(part(x) == c, z, 0)) == size(c) * z
    p = yield proof
    term, passed = cases(part(x) == c, z, 0), maximum(minimum(i - head(c), size(c)), 0)
    ends = parts_are_intervals["fits"], parts_are_intervals["states"](x=i)
    counted = forall(i, between(0, i, N), total(x, 0, i - 1, term) == passed * z)
    with p.induction(counted, ends[0], total(x, 0, -1, term)) as each:
        p.qed(each.hypothesis, total(x, 0, i + 1 - 1, term), ends)
    p.qed(each(i=N), ends[0])


@PARTED.lemma
def next_mean() -> Stating:
    """The mean after an action, of a function that is the same on the copies of its target."""
    row, likely, rest = target(part(x), a), chance(part(x), a), cases(part(x) == PADDING, x, 0)
    yield assume(is_state(x))
    yield assume("alike", forall(y, is_state(y), part(y) == row, f(y) == f(head(row))))
    mean = over_states(y, transition(x, a)(y) * f(y))
    yield mean == likely * f(head(row)) + (1 - likely) * f(rest)
    p = yield proof
    share = likely / size(row) * f(head(row))
    there = over_states(y, cases(part(y) == row, share, 0))
    otherwise = over_states(y, cases(y == rest, (1 - likely) * f(y), 0))
    split = p.termwise(mean == there + otherwise, transition(x, a)(y), p["alike"])
    one = p.use(single_term(f=lambda y: (1 - likely) * f(y), k=rest, low=0, high=N - 1))
    p.qed(split, p.use(sum_over_a_part(c=row, z=share), row), one)


@PARTED.lemma
def small_rewards() -> Stating:
    """Every reward lies in [−1, 1]."""
    yield "parts", forall([c, a], between(-1, pay(c, a), 1))
    yield "pairs", forall(i, between(-1, rewards()(i), 1))
    p = yield proof
    unit, halves = [0 < gamma, gamma < 1], [r(c), gamma**2 * tau(c - 2)]
    exits = p.calculus(forall(c, c >= 3, [between(0, x, R(1, 2)) for x in halves]), unit, c >= 3)
    bonus = p.have(forall(c, c >= 3, between(0, gamma**2 * p_ * tau(c - 2), R(1, 2))), exits)
    buffer = p.calculus(forall(c, c >= 1, between(0, gamma ** (2 * c), 1)), unit, c >= 1)
    adjoint = p.calculus(forall(c, c <= -1, between(0, gamma * tau(-c), 1)), unit, c <= -1)
    small = p.have("parts", exits, bonus, buffer, adjoint, pay(c, a))
    p.have("pairs", small(c=part(state(i)), a=action(i)), rewards()(i))


_SYMBOLS = {
    mdp.S: N,
    mdp.N: PAIRS,
    mdp.actions: actions,
    mdp.pair: pair,
    mdp.state: state,
    mdp.action: action,
    mdp.gamma: gamma,
    mdp.mu: entries(x, 1 / N),
    mdp.r: rewards(),
    mdp.P: lambda i, y: transition(state(i), action(i))(y),
}


@mdp.discounted.interpretation(PARTED, _SYMBOLS)
def hard(p: Derivation) -> None:
    p.know(p.have(N >= FIRST_BOOSTER, p.have(H * m >= 0)))
    kinds = parts_are_intervals["primary"], parts_are_intervals["key"]
    with p.show("pairs"):
        x, own = mdp.s, pair(mdp.s, a)
        p.qed(own, state(own), action(own), [each(x=x) for each in kinds])
    with p.show("numbering") as numbered:
        x, own = state(mdp.i), action(mdp.i)
        p.qed(x, own, pair(x, own), [each(x=x) for each in kinds])
    moving = transition(state(i), action(i))(y)
    signs = p.have(forall([i, y], moving >= 0), moving, chance(part(state(i)), action(i)))
    with p.show(forall(i, between(0, i, PAIRS - 1), over_states(y, moving) == 1)) as sums:
        p.use(next_mean(x=state(i), a=action(i), f=lambda y: 1), numbered)
    p.have("P", signs, sums)


@define(r"\text{the hard MDP is a finite discounted MDP}", opaque=True)
def well_defined() -> Proposition:
    """It meets all the standing hypotheses of the general theory, with |S| states."""
    return all_of(*(hard(x) for x in mdp.FINITE_MDP.parts.values()))


SMALL = forall(
    x, is_state(x), [actions(x) <= 3, forall(a, offers(x, a), between(-1, pay(part(x), a), 1))]
)


@PARTED.lemma
def hard_is_small() -> Stating:
    """The hard MDP is an MDP, with at most three actions to a state and rewards in [−1, 1]."""
    yield [has_value(well_defined()), well_defined(), SMALL]
    p = yield proof
    p.know(p.have(has_value(well_defined())))
    p.qed(p.have(well_defined(), p.use(hard.lemma)), small_rewards["parts"](c=part(x)))
