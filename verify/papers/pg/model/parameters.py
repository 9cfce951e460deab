"""The parameters of the hard MDP, (11)–(14), and the step size η."""

from typing import Any

from verify.arithmetic import R
from verify.logic import constant, define, integer

gamma, eta, c_p = constant("gamma"), constant("eta"), constant("c_p", r"c_{\mathrm{p}}")
H, m = constant("H", of="integer"), constant("m", of="integer")
N = constant("N", r"|\mathcal{S}|", "integer")
n1, n2 = (constant(f"n{i}", rf"|\mathcal{{S}}_{i}|", "integer") for i in (1, 2))


@define(r"c_{\mathrm{h}}", opaque=True)
def _c_h() -> Any:
    return H * (1 - gamma)  # (11)


@define(r"c_{\mathrm{b},1}", opaque=True)
def _c_b1() -> Any:
    return n1 / ((1 - gamma) * N)  # (12)


@define(r"c_{\mathrm{b},2}", opaque=True)
def _c_b2() -> Any:
    return n2 / ((1 - gamma) * N)  # (12)


@define(r"c_{\mathrm{m}}", opaque=True)
def _c_m() -> Any:
    return m / ((1 - gamma) * N)  # (13)


@define(r"\tau_{#1}", integer("s"))
def tau(s: Any) -> Any:
    return R(1, 2) * gamma ** (R(2, 3) * s)  # (14a)


@define("p")
def _p() -> Any:
    return c_p * (1 - gamma)  # (14b)


@define("r_{#1}", integer("s"))
def r(s: Any) -> Any:
    return R(1, 2) * gamma ** (R(2, 3) * s + R(5, 6))  # (14c)


c_h, c_b1, c_b2, c_m, p_ = _c_h(), _c_b1(), _c_b2(), _c_m(), _p()
"""The probability p is ``p_``, since ``p`` is the derivation in every proof."""


CONSTANTS = (gamma, eta, c_p, H, N, m, n1, n2, c_h, c_b1, c_b2, c_m)
