"""The paper's symbols: the parameters (11)–(14), the states and actions, a policy and its values.

A state is a row: 1 and 2 stand for any state of a buffer, 3…H are primary, and ``bar(s)`` is the
adjoint of s. The first index of V, Q, π, d and θ names a policy. On a run it is the iteration t. A
statement about any policy uses ``ANY`` there, and only equations that every policy meets.
``theory.names`` says which objects of the MDP these letters stand for.
"""

from collections.abc import Callable
from typing import Any

from verify.logic import *
from verify.modelling import filled

gamma = constant("gamma")
"""The discount factor."""
eta = constant("eta")
"""The step size."""
c_p = constant("c_p", r"c_{\mathrm{p}}")
"""The constant of the leak p."""
H = constant("H", of="integer")
"""The length of the chain."""
m = constant("m", of="integer")
"""The number of boosters of each key state."""
N = constant("N", r"|\mathcal{S}|", "integer")
"""The number of states."""
n1 = constant("n1", r"|\mathcal{S}_1|", "integer")
"""The size of the first buffer."""
n2 = constant("n2", r"|\mathcal{S}_2|", "integer")
"""The size of the second buffer."""


def threshold(gamma: Any, s: Any) -> Any:
    return R(1, 2) * gamma ** (R(2, 3) * s)


def leak(gamma: Any, c_p: Any) -> Any:
    return c_p * (1 - gamma)


def exit_reward(gamma: Any, s: Any) -> Any:
    return R(1, 2) * gamma ** (R(2, 3) * s + R(5, 6))


@define(r"c_{\mathrm{h}}", opaque=True)
def _c_h() -> Any:
    """The length of the chain, as a share of the horizon: (11)."""
    return H * (1 - gamma)


@define(r"c_{\mathrm{b},1}", opaque=True)
def _c_b1() -> Any:
    """The constant of the first buffer's size: (12)."""
    return n1 / ((1 - gamma) * N)


@define(r"c_{\mathrm{b},2}", opaque=True)
def _c_b2() -> Any:
    """The constant of the second buffer's size: (12)."""
    return n2 / ((1 - gamma) * N)


@define(r"c_{\mathrm{m}}", opaque=True)
def _c_m() -> Any:
    """The constant of a booster set's size: (13)."""
    return m / ((1 - gamma) * N)


@define(r"\tau_{#1}", integer("s"))
def tau(s: Any) -> Any:
    """The threshold of the state s: (14a)."""
    return threshold(gamma, s)


@define("p")
def _p() -> Any:
    """The chance that a₂ leads down the chain: (14b)."""
    return leak(gamma, c_p)


@define("r_{#1}", integer("s"))
def r(s: Any) -> Any:
    """The reward for leaving the chain at s: (14c)."""
    return exit_reward(gamma, s)


c_h, c_b1, c_b2, c_m, p_ = _c_h(), _c_b1(), _c_b2(), _c_m(), _p()
"""The probability p is ``p_``, since ``p`` is the derivation in every proof."""

CONSTANTS = (gamma, eta, c_p, H, N, m, n1, n2, c_h, c_b1, c_b2, c_m)

s, a, b, t, u = map(integer, "sabtu")
k = integer("k", "s'")
ANY = integer("t", r"\pi")


def _action(k: Any) -> Formula:
    return define(f"a_{k}")(lambda: k)()


a0, a1, a2 = ACTIONS = [*map(_action, range(3))]


@define(r"\overline{#1}", s)
def bar(s: Any) -> Any:
    """The adjoint of the state s."""
    return -s


@define(r"#1 \text{ a primary state}", s)
def is_primary(s: Any) -> Any:
    """The states of the chain that have three actions."""
    return between(3, s, H)


@define(r"#1 \text{ a buffer or adjoint state}", s)
def has_two_actions(s: Any) -> Any:
    """The key states that have two actions."""
    return all_of(between(-H, s, 2), s != 0)


@define(r"#1 \text{ a key state}", s)
def is_key(s: Any) -> Any:
    """Every state that has a choice to make."""
    return all_of(between(-H, s, H), s != 0)


@define(r"#2 \in \mathcal{A}_{#1}", s, a)
def is_action(s: Any, a: Any) -> Any:
    """Every key state has a₀ and a₁, and a primary state has a₂ too."""
    return all_of(between(0, a, 2), any_of(a <= 1, s >= 3))


def over_actions(s: Any, term: Callable[[Any], Any]) -> Any:
    """The sum of a term over the actions of a key state."""
    return term(a0) + term(a1) + cases(s >= 3, term(a2), 0)


def of_policy(on_run: str, on_any: str) -> Callable[..., str]:
    return lambda *args: filled(on_any if args[0] is ANY else on_run, args)


V = family("V", of_policy("V^{(#1)}(#2)", r"V^{\pi}(#2)"), 2, fixed=True)
"""The value of a state: (2)."""
Q = family("Q", of_policy("Q^{(#1)}(#2, #3)", r"Q^{\pi}(#2, #3)"), 3, fixed=True)
"""The value of an action: (4)."""
pi = family("pi", of_policy(r"\pi^{(#1)}(#3 \mid #2)", r"\pi(#3 \mid #2)"), 3, fixed=True)
"""The probability of an action."""
d = family("d", of_policy(r"d_{\mu}^{(#1)}(#2)", r"d_{\mu}^{\pi}(#2)"), 2, fixed=True)
"""The discounted visitation of a state: (9c)."""
theta = family("theta", of_policy(r"\theta^{(#1)}(#2, #3)", r"\theta(#2, #3)"), 3, fixed=True)
"""The softmax parameter of an action: (7)."""
V_star = family("V_star", r"V^{\star}(#1)", 1, fixed=True)
"""The optimal value of a state: (6)."""
Q_star = family("Q_star", r"Q^{\star}(#1, #2)", 2, fixed=True)
"""The optimal value of an action: (6)."""
_SLOPE = r"\frac{\partial V^{%s}(\mu)}{\partial \theta(#2, #3)}"


@define(of_policy("A^{(#1)}(#2, #3)", r"A^{\pi}(#2, #3)"), t, s, a)
def A(t: Any, s: Any, a: Any) -> Any:
    """The advantage: (5)."""
    return Q(t, s, a) - V(t, s)


@define(of_policy(_SLOPE % "(#1)", _SLOPE % r"\pi"), t, s, a, opaque=True)
def gradient(t: Any, s: Any, a: Any) -> Any:
    """The policy gradient: (9b)."""
    return d(t, s) * pi(t, s, a) * A(t, s, a) / (1 - gamma)


@define(of_policy("Z^{(#1)}(#2)", "Z(#2)"), t, s, opaque=True)
def Z(t: Any, s: Any) -> Any:
    """The denominator of the softmax (7)."""
    return over_actions(s, lambda a: exp(theta(t, s, a)))


@define(r"\theta_{\max}^{(#1)}(#2)", t, s, opaque=True)
def theta_max(t: Any, s: Any) -> Any:
    """The largest parameter of a primary state."""
    return maximum(*(theta(t, s, a) for a in ACTIONS))


@define(r"\hat\pi^{(#1)}(#3 \mid #2)", t, s, a, opaque=True)
def pi_hat(t: Any, s: Any, a: Any) -> Any:
    """The policy, rescaled so that the likeliest action has 1: (119)."""
    return exp(theta(t, s, a) - theta_max(t, s))


NOTATION = (
    *(x.args[0] for x in (*ACTIONS, c_h, c_b1, c_b2, c_m, p_)),
    *(bar, is_primary, has_two_actions, is_key, is_action),
    *(tau, r, A, gradient),
)


@define("w", opaque=True)
def _w() -> Any:
    """1/w is the natural unit of time."""
    return c_m * eta * (1 - gamma)


@define(r"\kappa^{(#1)}(#2)", t, s, opaque=True)
def kappa(t: Any, s: Any) -> Any:
    """The step size that a state feels."""
    return eta * d(t, s) / (1 - gamma)


w = _w()
