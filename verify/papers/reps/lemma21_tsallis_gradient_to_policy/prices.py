"""The prices v̄ at which J_L(λ, v̄) = J_P(λ^π), for a distribution λ and a policy π of it."""

from typing import Any

from verify.arithmetic.formula import Formula
from verify.logic import assume, cases, define, entries
from verify.papers.reps.model.symbols import (
    follows,
    i,
    is_distribution,
    is_pair,
    is_policy,
    lam,
    marginal,
    over_actions,
    pi,
    q,
    r,
    s,
    state,
    value,
    visitation,
)
from verify.papers.reps.model.tsallis import alpha, cost, power, scaled

true = visitation(pi)
SPLIT = assume(is_distribution(lam), is_policy(pi), follows(lam, pi))


@define("m_{#2}", pi, s, opaque=True)
def _moment(pi: Any, s: Any) -> Any:
    return over_actions(s, lambda i: pi(i) * power(pi(i) / q(i)))


def moment(s: Any) -> Formula:
    return _moment(pi, s)


def quotient(guess: Any, d: Any) -> Formula:
    """The printed factor of z, continued to the case in which the two masses agree."""
    return cases(
        guess == d, -(alpha - 1) * power(d), guess * (power(d) - power(guess)) / (guess - d)
    )


@define("z_{#3}", lam, pi, s, opaque=True)
def _z(lam: Any, pi: Any, s: Any) -> Any:
    return scaled(_moment(pi, s) * quotient(marginal(lam, s), marginal(visitation(pi), s)))


def z(s: Any) -> Formula:
    return _z(lam, pi, s)


@define(r"\bar r_{#3}", lam, pi, i, opaque=True)
def _r_bar(lam: Any, pi: Any, i: Any) -> Any:
    return cases(is_pair(i), _z(lam, pi, state(i)) + r(i) - cost(visitation(pi)(i), q(i)), 0)


def r_bar(i: Any) -> Formula:
    return _r_bar(lam, pi, i)


@define(r"\bar v", lam, pi)
def prices(lam: Any, pi: Any) -> Any:
    return value(pi, entries(i, _r_bar(lam, pi, i)))


v_bar = prices(lam, pi)


def share(w: Any, s: Any) -> Formula:
    """What a table w that follows π gains at v̄, for each unit of its mass in s."""
    return scaled(moment(s) * (power(marginal(true, s)) - power(marginal(w, s))))
