"""The hard MDP (10)–(20), padded to |S| states, as a formal object.

The states are 0, …, |S| − 1: the absorbing state, the primary states, the adjoint states, the two
buffers, the 2H sets of boosters, and then the padding, which is absorbing and pays nothing. Each
lies in a *part* of this partition. The parts −H, …, H are the rows, the parts H + 1, …, 3H are the
sets of boosters, and the part 3H + 1 is the padding.
"""

from .symbols import *

x, y, i, c = map(integer, "xyic")

FIRST_BOOSTER = 2 * H - 1 + n1 + n2
PADDING = 3 * H + 1


def piecewise(*pieces: tuple[Proposition, Term], otherwise: Term) -> Formula:
    """The value that goes with the first condition that holds."""
    (condition, value), *rest = pieces
    return cases(condition, value, piecewise(*rest, otherwise=otherwise) if rest else otherwise)


@define(r"#1 \in \mathcal{S}", x)
def is_state(x: Formula) -> Proposition:
    """One of the states of the hard MDP."""
    return between(0, x, N - 1)


@define("[#1]", x, opaque=True)
def part(x: Formula) -> Formula:
    """The part in which a state lies, by (10)."""
    return piecewise(
        (x == 0, 0),
        (x <= H - 2, x + 2),
        (x <= 2 * H - 2, bar(x - H + 2)),
        (x < 2 * H - 1 + n1, 1),
        (x < FIRST_BOOSTER, 2),
        otherwise=minimum(H + 1 + floor((x - FIRST_BOOSTER) / m), PADDING),
    )


@define("x_{#1}", c, opaque=True)
def head(c: Formula) -> Formula:
    """The first state of a part."""
    return piecewise(
        (c < 0, H - 2 - c),
        (c == 0, 0),
        (c == 1, 2 * H - 1),
        (c == 2, 2 * H - 1 + n1),
        (c <= H, c - 2),
        otherwise=FIRST_BOOSTER + (c - H - 1) * m,
    )


@define(r"\mathrm{size}(#1)", c, opaque=True)
def size(c: Formula) -> Formula:
    """The number of states in a part other than the padding, by (12) and (13)."""
    return piecewise((c == 1, n1), (c == 2, n2), (c > H, m), otherwise=1)


@define(r"|\mathcal{A}_{#1}|", x)
def actions(x: Formula) -> Formula:
    """The number of a state's actions."""
    return piecewise((is_primary(part(x)), 3), (is_key(part(x)), 2), otherwise=1)


def offers(x: Term, a: Formula) -> Proposition:
    """That a is an action of the state x."""
    return between(0, a, actions(x) - 1)


@define(r"\mathrm{pay}(#1, #2)", c, a, opaque=True)
def pay(c: Formula, a: Formula) -> Formula:
    """The reward of an action in the states of a part, by (15)–(20)."""
    primary = piecewise((a == a0, r(c) + gamma**2 * p_ * tau(c - 2)), (a == a2, r(c)), otherwise=0)
    return piecewise(
        (is_primary(c), primary),
        (between(1, c, 2), cases(a == a0, -(gamma ** (2 * c)), gamma ** (2 * c))),
        (all_of(c < 0, a == a0), gamma * tau(-c)),
        otherwise=0,
    )


@define(r"\mathrm{to}(#1, #2)", c, a, opaque=True)
def target(c: Formula, a: Formula) -> Formula:
    """The row to which an action leads from the states of a part, by (15)–(20)."""
    return piecewise(
        (all_of(is_primary(c), a == a1), bar(c - 1)),
        (all_of(is_primary(c), a == a2), bar(c - 2)),
        (all_of(c < 0, a == a1), -c),
        (between(H + 1, c, 2 * H), c - H),
        (between(2 * H + 1, c, 3 * H), bar(c - 2 * H)),
        otherwise=0,
    )


@define(r"\mathrm{chance}(#1, #2)", c, a, opaque=True)
def chance(c: Formula, a: Formula) -> Formula:
    """The probability that the action gets there."""
    return piecewise((c == PADDING, 0), (all_of(is_primary(c), a == a2), p_), otherwise=1)


@define(r"P(\cdot \mid #1, #2)", x, a, opaque=True)
def transition(x: Formula, a: Formula) -> Vector:
    """The chance of each next state. The copies of the target share theirs evenly. The rest goes to
    the absorbing state, or for the padding to where it began."""
    row, likely, rest = target(part(x), a), chance(part(x), a), cases(part(x) == PADDING, x, 0)
    return entries(
        y, cases(part(y) == row, likely / size(row), 0) + cases(y == rest, 1 - likely, 0)
    )


def boosters(s: Formula) -> Formula:
    """The part whose states lead to the key row s."""
    return cases(s > 0, H + s, 2 * H - s)


FIRST_A2 = N + FIRST_BOOSTER - 1
PAIRS = FIRST_A2 + H - 2
"""The state-action pairs are numbered too: those of a₀, then those of a₁, and then those of a₂."""


@define("#1, #2", x, a, opaque=True)
def pair(x: Formula, a: Formula) -> Formula:
    """The number of a state and one of its actions."""
    return piecewise((a == a0, x), (a == a1, N + x - 1), otherwise=FIRST_A2 + x - 1)


@define(r"\mathrm{state}(#1)", i, opaque=True)
def state(i: Formula) -> Formula:
    """The state of a pair."""
    return piecewise((i < N, i), (i < FIRST_A2, i - N + 1), otherwise=i - FIRST_A2 + 1)


@define(r"\mathrm{action}(#1)", i, opaque=True)
def action(i: Formula) -> Formula:
    """The action of a pair."""
    return piecewise((i < N, a0), (i < FIRST_A2, a1), otherwise=a2)


@define("r", opaque=True)
def rewards() -> Vector:
    """The reward of each pair."""
    return entries(i, pay(part(state(i)), action(i)))
