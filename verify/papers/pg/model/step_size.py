"""How far a step moves a parameter, in the natural unit of time 1/w."""

from typing import Any

from verify.arithmetic import R
from verify.logic import Derivation, Stating, any_of, define, forall, lemma, proof
from verify.papers.pg.lemma02_visitation_lower import lemma2
from verify.papers.pg.model.constants import signs
from verify.papers.pg.model.facts import visited
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.parameters import c_m, eta, gamma
from verify.papers.pg.model.settings import POLICY
from verify.papers.pg.model.states import a, is_key, s
from verify.papers.pg.model.symbols import A, d, gradient, pi, t


@define("w", opaque=True)
def _w() -> Any:
    return c_m * eta * (1 - gamma)


@define(r"\kappa^{(#1)}(#2)", t, s, opaque=True)
def kappa(t: Any, s: Any) -> Any:
    """The step size that a state feels."""
    return eta * d(t, s) / (1 - gamma)


w = _w()


@lemma(POLICY)
def small_unit() -> Stating:
    yield EQ28
    yield [0 < w, w <= R(1, 3000), eta <= R(1, 3000)]


@proof(small_unit)
def _(p: Derivation) -> None:
    p.know(signs)
    p.qed(p.have(eta <= R(1, 3000), p["0 < η < (1−γ)²/5"]), w)


@lemma(POLICY)
def step_size() -> Stating:
    """(9b), Lemma 2 and the bound of Lemma 3, in terms of κ and w."""
    yield EQ28
    k, key = kappa(t, s), is_key(s)
    yield "move", forall([t, s, a], eta * gradient(t, s, a) == k * pi(t, s, a) * A(t, s, a))
    yield "range", forall([t, s], key, [0 < k, k <= eta])
    yield "floor", forall([t, s], key, any_of(s < 0, s >= 3), k >= gamma * w)
    yield "ceiling", forall([t, s], d(t, s) <= 14 * c_m * (1 - gamma) ** 2, k <= 14 * w)


@proof(step_size)
def _(p: Derivation) -> None:
    p.defined(signs)
    with p.show("move"):
        p.qed(gradient(t, s, a), kappa(t, s))
    with p.show("range"):
        p.qed(kappa(t, s), visited["positive"], visited["once"])
    with p.show("floor"):
        boosted = [lemma2["(29a)"], lemma2["(29b)"](s=-s)]
        p.qed(p.have(d(t, s) >= c_m * gamma * (1 - gamma) ** 2, boosted), kappa(t, s), w)
    with p.show("ceiling"):
        p.qed(kappa(t, s), w)
