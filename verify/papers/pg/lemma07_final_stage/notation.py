"""The symbols and the hypotheses of the proof of Lemma 7."""

from typing import Any

from verify.arithmetic import R, exp
from verify.logic import Stating, assume, between, define
from verify.papers.pg.assumptions import beyond_3, eq35a, eq37, eq143_with_margin
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import H, c_h, c_m, c_p, eta, gamma
from verify.papers.pg.model.states import a, s
from verify.papers.pg.model.step_size import kappa
from verify.papers.pg.model.symbols import Z, t, theta
from verify.papers.pg.model.times import T

STATE = (EQ28, assume({"3 ≤ s ≤ H": between(3, s, H)}))
RANGES = [R("0.96") < gamma, gamma < 1, 0 < c_p, c_p < R(1, 2016)]
"""The part of (28) that ``calculus`` is given."""


def printed() -> Stating:
    """The hypotheses of Lemma 7."""
    yield from (*STATE, assume("(37)", eq37(s)))


def repaired() -> Stating:
    """The hypotheses of its repair."""
    yield from printed()
    yield beyond_3(
        {"c_h ≤ 1/20": c_h <= R(1, 20), "(35a)": eq35a(s), "(143′)": eq143_with_margin()}
    )


IN_FORCE = (
    "For s > 3 the line rests on Lemma 6 and (195), and so has the hypotheses of the"
    " repaired lemma."
)


c = c_p / 16128 * (1 - gamma)
"""c_ref (1 − γ), the share of π(a₀|s) that π(a₁|s) has reached at t_ref."""


@define("X_{#1}", s, opaque=True)
def X(s: Any) -> Any:
    return c_m * gamma / 35 * eta * (1 - gamma) ** 2 * T(s - 2)


@define("y^{(#1)}(#2, #3)", t, s, a)
def y(t: Any, s: Any, a: Any) -> Any:
    return exp(-theta(t, s, a))


@define("h^{(#1)}(#2)", t, s, opaque=True)
def h(t: Any, s: Any) -> Any:
    """One step takes about hA from y, whatever the action's probability is."""
    return kappa(t, s) / Z(t, s)
