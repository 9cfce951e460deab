"""The proof of Lemma 11 (A.5): each step moves 1/x_t by about c."""

from verify.logic import Derivation, between, forall, proof
from verify.papers.pg.lemma11_recursions import steps
from verify.papers.pg.lemma11_recursions.statement import (
    c_l,
    c_minus,
    c_plus,
    c_u,
    c_x,
    lemma11_i,
    lemma11_ii,
    lemma11_iii,
    lemma11_iv,
    t,
    t_0,
    x,
)


@proof(lemma11_i)
def _(p: Derivation) -> None:
    p.know(p.have(x(0) > 0, p["x falls"](t=1)))
    with p.induction(forall(t, t >= 0, x(t) <= x(0))) as below_start:
        p.qed(below_start.hypothesis, p["x falls"](t=t + 1))
    with p.induction(forall(t, t >= 0, 1 / x(t) <= 2 * c_l * t + 1 / x(0))) as reciprocal:
        step = steps.slow_fall(c=c_l, x=x(t), y=x(t + 1))
        rise = p.use(step, below_start, p["x falls"](t=t + 1), p["(55a)"](t=t + 1))
        p.qed(rise, reciprocal.hypothesis)
    p.qed(reciprocal)


@proof(lemma11_ii)
def _(p: Derivation) -> None:
    with p.induction(forall(t, t >= 0, 1 / x(t) >= c_u * t + 1 / x(0))) as reciprocal:
        p.use(steps.quick_fall(c=c_u, x=x(t), y=x(t + 1)), p["(56a)"](t=t + 1))
    p.qed(reciprocal)


@proof(lemma11_iii)
def _(p: Derivation) -> None:
    fall = c_minus / (1 + c_minus * c_x)
    p.know(p.have(forall(t, between(0, t, t_0), x(t) > 0), p.hypotheses))
    with p.induction(forall(t, between(0, t, t_0), 1 / x(t) <= 1 / x(0) - fall * t)) as reciprocal:
        extremal = x(t) + c_minus * x(t) ** 2
        order = p.have(1 / x(t + 1) <= 1 / extremal, p["(57a)"](t=t + 1))
        p.qed(order, p.use(steps.eq68(c=c_minus, x=x(t))), reciprocal.hypothesis)
    p.have(fall * t_0 <= 1 / x(0), reciprocal(t=t_0))


@proof(lemma11_iv)
def _(p: Derivation) -> None:
    with p.induction(
        forall(t, between(0, t, t_0), 1 / x(t) >= 1 / x(0) - c_plus * t)
    ) as reciprocal:
        extremal = x(t) + c_plus * x(t) ** 2
        order = p.have(1 / x(t + 1) >= 1 / extremal, p["(58a)"](t=t + 1))
        p.qed(order, p.use(steps.eq69(c=c_plus, x=x(t))), reciprocal.hypothesis)
    p.qed(reciprocal(t=t_0))
