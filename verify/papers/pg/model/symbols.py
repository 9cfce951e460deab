"""The paper's symbols for a policy and its values.

The first index of V, Q, π, d and θ names a policy. On a run it is the iteration t. A statement
about any policy uses ``ANY`` there, and only axioms that every policy meets.
"""

from collections.abc import Callable
from typing import Any

from verify.arithmetic import exp, maximum
from verify.logic import define, family, integer
from verify.logic.printing.tex import filled
from verify.papers.pg.model import states
from verify.papers.pg.model.parameters import c_b1, c_b2, c_h, c_m, gamma, p_, r, tau
from verify.papers.pg.model.states import ACTIONS, a, bar, over_actions, s

t, u = map(integer, "tu")
ANY = integer("t", r"\pi")


def _of_policy(on_run: str, on_any: str) -> Callable[..., str]:
    return lambda *args: filled(on_any if args[0] is ANY else on_run, args)


V = family("V", _of_policy("V^{(#1)}(#2)", r"V^{\pi}(#2)"), 2, fixed=True)
Q = family("Q", _of_policy("Q^{(#1)}(#2, #3)", r"Q^{\pi}(#2, #3)"), 3, fixed=True)
pi = family("pi", _of_policy(r"\pi^{(#1)}(#3 \mid #2)", r"\pi(#3 \mid #2)"), 3, fixed=True)
d = family("d", _of_policy(r"d_{\mu}^{(#1)}(#2)", r"d_{\mu}^{\pi}(#2)"), 2, fixed=True)
theta = family("theta", _of_policy(r"\theta^{(#1)}(#2, #3)", r"\theta(#2, #3)"), 3, fixed=True)
V_star = family("V_star", r"V^{\star}(#1)", 1, fixed=True)
Q_star = family("Q_star", r"Q^{\star}(#1, #2)", 2, fixed=True)


@define(_of_policy("A^{(#1)}(#2, #3)", r"A^{\pi}(#2, #3)"), t, s, a)
def A(t: Any, s: Any, a: Any) -> Any:
    return Q(t, s, a) - V(t, s)  # (5)


@define(
    _of_policy(
        r"\frac{\partial V^{(#1)}(\mu)}{\partial \theta(#2, #3)}",
        r"\frac{\partial V^{\pi}(\mu)}{\partial \theta(#2, #3)}",
    ),
    t,
    s,
    a,
    opaque=True,
)
def gradient(t: Any, s: Any, a: Any) -> Any:
    return d(t, s) * pi(t, s, a) * A(t, s, a) / (1 - gamma)  # (9b)


@define(_of_policy("Z^{(#1)}(#2)", "Z(#2)"), t, s, opaque=True)
def Z(t: Any, s: Any) -> Any:
    """The denominator of the softmax (7)."""
    return over_actions(s, lambda a: exp(theta(t, s, a)))


@define(r"\theta_{\max}^{(#1)}(#2)", t, s, opaque=True)
def theta_max(t: Any, s: Any) -> Any:
    """The largest parameter of a primary state."""
    return maximum(*(theta(t, s, a) for a in ACTIONS))


@define(r"\hat\pi^{(#1)}(#3 \mid #2)", t, s, a, opaque=True)
def pi_hat(t: Any, s: Any, a: Any) -> Any:
    return exp(theta(t, s, a) - theta_max(t, s))  # (119)


NOTATION = (
    *(x.args[0] for x in (*ACTIONS, c_h, c_b1, c_b2, c_m, p_)),
    *(bar, states.is_primary, states.has_two_actions, states.is_key, states.is_action),
    *(tau, r, A, gradient),
)
