"""The proof of Lemma 18, as repaired."""

from collections.abc import Iterator

from verify.arithmetic import R
from verify.arithmetic.formula import Formula
from verify.logic import (
    Derivation,
    Stating,
    between,
    forall,
    implies,
    integer,
    lemma,
    proof,
    reached,
)
from verify.logic.statements import Citation
from verify.papers.pg.assumptions import eq143
from verify.papers.pg.lemma04_first_crossings.statement import lemma4_b
from verify.papers.pg.lemma17_finishing_time.proof import slow_rate
from verify.papers.pg.lemma17_finishing_time.statement import lemma17
from verify.papers.pg.lemma18_total_wait.statement import lemma18_repaired
from verify.papers.pg.lemma18_total_wait.steps import PRIMARY, eq166, eq167, eq170, wait, wait_below
from verify.papers.pg.lemma19_crossing_order import lemma19
from verify.papers.pg.model.constants import signs, within_28
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.parameters import H, gamma, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import s
from verify.papers.pg.model.times import D, T, finish, finish_bar, handover

k = integer("k")


def _named_times() -> Iterator[tuple[Formula, Citation]]:
    """Each time that the lemma and its steps name, with the fact that says it is reached."""
    for j in 2, 3, s - 1, s:
        yield T(j), crossing["T"](s=j)
        yield finish(j), crossing["finish"](s=j)
    for j in 3, s - 1, s:
        yield handover(j), crossing["handover"](s=j)
    for j in 1, s - 2, s - 1:
        yield finish_bar(j), crossing["finish_bar"](s=j)


@lemma(RUN)
def all_reached() -> Stating:
    yield from PRIMARY
    yield [reached(when) for when, _ in _named_times()]


@proof(all_reached)
def _(p: Derivation) -> None:
    p.know(within_28)
    p.qed([p.have(reached(when), fact, witness=when) for when, fact in _named_times()])


def _begin(p: Derivation) -> None:
    p.know(within_28, signs, slow_rate["D"])
    p.defined(p.use(all_reached))


@proof(eq166)
def _(p: Derivation) -> None:
    _begin(p)
    p.have("(166)", p.have("(165)", lemma17["(141)"]), lemma19["(164a)"])


@proof(eq167)
def _(p: Derivation) -> None:
    _begin(p)
    p.qed(lemma17["(142)"](s=s - 1), lemma19["(164b)"])


@proof(eq170)
def _(p: Derivation) -> None:
    _begin(p)
    gate = p.have(
        finish_bar(2) <= T(3) + D, p["(143)"], lemma17["(142)"](s=2), lemma19["(164a)"](s=3)
    )
    first = p.have("(169)", gate, lemma17["(141)"](s=3))
    levels = p.calculus(tau(3) <= gamma**6 - R(1, 4), R("0.96") < gamma, gamma < 1)
    later = p.have(wait(3) >= 0, levels, crossing["finish"](s=3), crossing["T"](s=3, t=finish(3)))
    with p.induction(forall(k, k >= 3, k <= H, wait(k) <= wait(3) + 2 * (k - 3) * D)) as chain:
        some = p.have(2 * (k - 3) * D >= 0)
        p.qed(chain.hypothesis, later, some, eq166["(166)"](s=k + 1), eq167(s=k + 1))
    p.qed(chain(k=s), first)


@proof(lemma18_repaired)
def _(p: Derivation) -> None:
    _begin(p)
    p.have("(144a)", eq170["(170)"])
    with p.show(forall(k, between(4, k, H), eq143(), wait_below(k) <= (2 * k - 5) * D)) as adjoint:
        p.qed(eq167(s=k), eq170["(170)"](s=k - 1), p.have((2 * k - 6) * D >= 0))
    p.have("(144b)", adjoint(k=s))
    with p.show("(144c)"):
        fourth = p.have(implies(s == 4, finish_bar(s - 2) <= T(s - 1)), lemma17["(142)"](s=2))
        beyond = p.have(implies(s >= 5, finish_bar(s - 2) <= T(s - 1)), adjoint(k=s - 1))
        p.qed(fourth, beyond, lemma19["(164b)"])
    p.have("(144c) at s = 3", lemma4_b, lemma19["(164b)"](s=3))
