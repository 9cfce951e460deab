"""The proof of Lemma 17, under (28) alone. It is ours, and the printed one is in ``steps``."""

from verify.arithmetic import R, maximum
from verify.logic import Derivation, between, forall, proof
from verify.papers.pg.lemma08_q_functions.statement import lemma8_i, lemma8_iii
from verify.papers.pg.lemma17_finishing_time.proof_any_lead import RIVAL, slow_rate, soon_finished
from verify.papers.pg.lemma17_finishing_time.statement import lemma17, lemma17_repaired
from verify.papers.pg.lemma17_finishing_time.steps import eq161
from verify.papers.pg.model.constants import UNIT, depth
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.iterates import nonnegative
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import gamma, tau
from verify.papers.pg.model.states import a1, b, bar, is_action, s
from verify.papers.pg.model.symbols import Q, V, t
from verify.papers.pg.model.times import T, finish, finish_bar, handover


def _times_exist(p: Derivation) -> None:
    p.defined(
        crossing["T"],
        crossing["finish"],
        crossing["finish_bar"](s=[s - 1, s]),
        crossing["handover"](s=s + 1),
    )


@proof(lemma17)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    _times_exist(p)
    with p.show("(141)"):
        start, last = maximum(finish_bar(s - 1), T(s)), finish(s) - 1
        high, least = gamma ** R(1, 2) * tau(s), gamma ** R(3, 2) * tau(s - 1)
        begun = p.have(
            [
                start >= 0,
                V(start, s) >= tau(s),
                V(start, bar(s - 1)) >= gamma ** (2 * s - 1) - R(1, 4),
            ],
            crossing["T"](t=start),
            crossing["finish_bar"](s=s - 1, t=start),
        )
        power = p.calculus(gamma * gamma ** (2 * s - 1) == gamma ** (2 * s), UNIT)
        best = p.have(
            Q(start, s, a1) >= gamma ** (2 * s) - gamma / 4,
            begun,
            power,
            lemma8_i["(47b)"](t=start),
            name="(148)",
        )
        root = p.calculus(gamma ** R(1, 2) <= 1 - (1 - gamma) / 2, UNIT)
        above = p.have(tau(s) >= high + (1 - gamma) / 15, root, depth["τ"])
        close = p.calculus(high - least <= (1 - gamma) / 5, UNIT, s >= 3)
        with p.show(forall([t, b], t >= start, *RIVAL, between(least, Q(t, s, b), high))) as rivals:
            p.qed(begun, lemma8_i, nonnegative(s=bar(s - 2)))
        soon = p.use(
            soon_finished(u=start, low=least, top=high, level=gamma ** (2 * s) - R(1, 4)),
            begun,
            best,
            above,
            close,
            rivals,
        )
        p.qed(soon(t=last), crossing["finish"](t=last), begun, slow_rate["D"])
    with p.show("(142)"):
        start, last = maximum(finish(s), handover(s + 1)), finish_bar(s) - 1
        safe = gamma * tau(s)
        begun = p.have(
            [start >= 0, V(start, bar(s)) >= tau(s + 1), V(start, s) >= gamma ** (2 * s) - R(1, 4)],
            crossing["finish"](t=start),
            crossing["handover"](s=s + 1, t=start),
        )
        power = p.calculus(gamma * gamma ** (2 * s) == gamma ** (2 * s + 1), UNIT)
        best = p.have(
            Q(start, bar(s), a1) >= gamma ** (2 * s + 1) - gamma / 4,
            begun,
            power,
            lemma8_iii["(49)"](t=start),
        )
        above = p.have(
            tau(s + 1) >= safe + (1 - gamma) / 15, p.use(eq161, depth["s"]), name="(161)"
        )
        with p.show(
            forall([t, b], is_action(bar(s), b), b != a1, Q(t, bar(s), b) == safe)
        ) as rivals:
            p.qed(lemma8_iii["(49)"])
        soon = p.use(
            soon_finished(
                s=bar(s), u=start, low=safe, top=safe, level=gamma ** (2 * s + 1) - R(1, 4)
            ),
            begun,
            best,
            above,
            rivals,
        )
        p.qed(soon(t=last), crossing["finish_bar"](t=last), begun, slow_rate["D"])


@proof(lemma17_repaired)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    _times_exist(p)
    p.qed(p.use(lemma17))
