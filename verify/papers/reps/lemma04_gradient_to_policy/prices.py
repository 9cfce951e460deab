"""The prices v̄ at which J_L(λ̃, v̄) = J_P(λ^π̃), for the candidate λ̃ of v and its policy π̃."""

from typing import Any

from verify.arithmetic import Real, Vector, log
from verify.logic import cases, define, entries
from verify.mdp import MDP
from verify.papers.reps.model import symbols
from verify.papers.reps.model.logarithms import log_ratio
from verify.papers.reps.model.settings import measure, with_kl
from verify.papers.reps.model.symbols import (
    candidate,
    eta,
    i,
    induced,
    is_pair,
    marginal,
    r,
    s,
    state,
    v,
    value,
    visitation,
)

guess, own = candidate(v), induced(v)
true = visitation(own)


@define(r"\phi_{#1}", s)
def phi(s: Any) -> Any:
    return marginal(true, s) / marginal(guess, s)


@define("z_{#1}", s, opaque=True)
def z(s: Any) -> Any:
    return cases(phi(s) == 1, -1, log(phi(s)) / (1 - phi(s))) / eta


@define(r"\bar r_{#1}", i)
def r_bar(i: Any) -> Any:
    return cases(is_pair(i), z(state(i)) + r(i) - (log_ratio(own, i) - 1) / eta, 0)


v_bar = define(r"\bar v")(lambda: value(own, entries(i, r_bar(i))))()


def with_z(M: MDP, eta: Real, v: Vector) -> dict[Any, Any]:
    """No enclosure shows that φ = 1. But log φ / (1 − φ) always lies between −1 and −1/φ."""

    def enclosed(s: int) -> Real:
        x = measure(phi(s), M, eta, {symbols.v: v})
        return (log(x) / (1 - x) if (x != 1).truth else Real.between(-1, -1 / x)) / eta

    return with_kl(M, eta) | {z: enclosed}
