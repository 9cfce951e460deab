"""The hard MDP is a finite discounted MDP, so the whole of ``verify.theories.mdp`` holds of it."""

from verify.logic.library.sums import single_term
from verify.papers.pg.model import *
from verify.theories import mdp

from ..model.hard_mdp import *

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
    signs = p.have(forall(x, iff(later >= 0, before >= 0)), in_block(y=later, c=0, n=m))
    for label in "range", "primary", "key":
        p.have(label, part(x), signs)
    past = p.have(forall(c, c > H, (c - H - 1) * m >= 0))
    with p.show("fits"):
        placed = [head(c) == FIRST_BOOSTER + (c - H - 1) * m, size(c) == m]
        boosting = p.have(implies(c > H, placed), head(c), size(c)), p.have((3 * H - c) * m >= 0)
        rows = implies(c <= H, [head(c) >= 0, head(c) + size(c) <= FIRST_BOOSTER])
        p.qed(past, boosting, p.have(rows, head(c), size(c)), p.have(H * m >= 0))
    with p.show("states") as block:
        known = part(x), head(c), signs, past
        begins, ended = (in_block(y=later, c=c - H - k, n=m) for k in (1, 0))
        begun = p.have(implies(c > H, iff(part(x) >= c, x >= head(c))), begins, known)
        over = p.have(implies(c > H, iff(part(x) > c, x >= head(c) + m)), ended, known)
        p.qed(begun, over, p.have(implies(c <= H, block.goal), known, size(c)), size(c))


n, low, high = map(integer, ("n", "low", "high"))


@lemma
def in_block() -> Stating:
    """Counting in blocks of n, the block c begins at c·n."""
    yield assume(n >= 1)
    yield iff(floor(y / n) >= c, y >= c * n)
    p = yield proof
    p.qed(p.have(iff(y / n >= c, y >= c * n)))


@HARD.lemma
def heads() -> Stating:
    """No part is empty, and its first state lies in it."""
    yield "size", forall(c, size(c) >= 1)
    yield "head", forall(c, is_counted(c), [is_state(head(c)), part(head(c)) == c])
    yield "absorbing", [head(0) == 0, part(0) == 0]
    p = yield proof
    filled = p.have("size", size(c))
    p.have("head", filled, parts_are_intervals["fits"], parts_are_intervals["states"](x=head(c)))
    p.have("absorbing", head(0), part(0))


PARTED = HARD.narrowed(facts=[parts_are_intervals["range"], heads])


@PARTED.lemma
def copy_or_alone() -> Stating:
    """A state of a row is the first of that row, or lies in a buffer."""
    yield forall(x, is_state(x), part(x) <= H, any_of(x == head(part(x)), between(1, part(x), 2)))
    p = yield proof
    p.qed(parts_are_intervals["states"](c=part(x)), size(part(x)))


@lemma
def sum_over_an_interval() -> Stating:
    """Equal terms on an interval, and none elsewhere, add up to its length times the term."""
    term = cases(between(low, x, high), z, 0)
    yield assume(0 <= low, low <= high, high < n)
    yield total(x, 0, n - 1, term) == (high - low + 1) * z
    p = yield proof
    passed = maximum(minimum(i, high + 1) - low, 0)
    with p.induction(forall(i, i >= 0, total(x, 0, i - 1, term) == passed * z)) as each:
        p.qed(each.hypothesis, total(x, 0, i + 1 - 1, term))
    p.qed(each(i=n))


@PARTED.lemma
def sum_over_a_part() -> Stating:
    """Equal terms on a part, and none elsewhere, add up to its size times the term."""
    yield assume(is_counted(c))
    yield over_states(x, cases(part(x) == c, z, 0)) == size(c) * z
    p = yield proof
    last = head(c) + size(c) - 1
    block = over_states(x, cases(between(head(c), x, last), z, 0))
    ends = parts_are_intervals["states"]
    same = p.termwise(over_states(x, cases(part(x) == c, z, 0)) == block, ends)
    interval = sum_over_an_interval(low=head(c), high=last, n=N)
    p.qed(same, p.use(interval, parts_are_intervals["fits"]))


@PARTED.lemma
def leads() -> Stating:
    """An action leads to a row, with a probability."""
    yield "row", forall([x, a], is_state(x), between(-H, target(part(x), a), H))
    yield "chance", forall([c, a], between(0, chance(c, a), 1))
    p = yield proof
    p.have("row", target(part(x), a))
    p.have("chance", chance(c, a))


@PARTED.lemma
def next_mean() -> Stating:
    """The mean after an action, of a function that is the same on the copies of its target."""
    row, likely = target(part(x), a), chance(part(x), a)
    yield assume(is_state(x))
    yield assume("alike", forall(y, is_state(y), part(y) == row, f(y) == f(head(row))))
    mean = over_states(y, transition(x, a, y) * f(y))
    yield mean == likely * f(head(row)) + (1 - likely) * f(fallback(x))
    p = yield proof
    share = likely / size(row) * f(head(row))
    there = over_states(y, cases(part(y) == row, share, 0))
    otherwise = over_states(y, cases(y == fallback(x), (1 - likely) * f(y), 0))
    split = p.termwise(mean == there + otherwise, transition(x, a, y), p["alike"])
    copies = p.use(sum_over_a_part(c=row, z=share), leads)
    one = p.use(single_term(f=lambda y: (1 - likely) * f(y), k=fallback(x), low=0, high=N - 1))
    p.qed(split, copies, one)


@HARD.lemma
def small_rewards() -> Stating:
    """Every reward lies in [−1, 1]."""
    yield forall([c, a], between(-1, pay(c, a), 1))
    p = yield proof
    unit, own = [0 < gamma, gamma < 1], between(-1, pay(c, a), 1)
    with p.show(forall([c, a], c >= 3, own)) as primary:
        halves = [between(0, x, R(1, 2)) for x in (r(c), gamma**2 * tau(c - 2))]
        low = p.calculus(halves, unit, c >= 3)
        p.qed(low, p.have(between(0, gamma**2 * p_ * tau(c - 2), R(1, 2)), low), pay(c, a))
    buffer = p.calculus(forall(c, c >= 1, between(0, gamma ** (2 * c), 1)), unit, c >= 1)
    adjoint = p.calculus(forall(c, c <= -1, between(0, gamma * tau(-c), 1)), unit, c <= -1)
    p.qed(primary, buffer, adjoint, pay(c, a))


REWARDS = entries(i, pay(part(state(i)), action(i)))
_SYMBOLS = {
    mdp.S: N,
    mdp.N: PAIRS,
    mdp.actions: actions,
    mdp.pair: pair,
    mdp.state: state,
    mdp.action: action,
    mdp.gamma: gamma,
    mdp.mu: entries(x, 1 / N),
    mdp.r: REWARDS,
    mdp.P: lambda i, y: transition(state(i), action(i), y),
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
    moving = transition(state(i), action(i), y)
    signs = p.have(forall([i, y], moving >= 0), moving, leads(c=part(state(i)), a=action(i)))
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
    p.qed(p.have(well_defined(), p.use(hard.lemma)), small_rewards(c=part(x)))
