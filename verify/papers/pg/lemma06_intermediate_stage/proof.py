"""The proof of Lemma 6. It needs (28) alone."""

from verify.arithmetic import R
from verify.logic import Derivation, forall, proof
from verify.papers.pg.lemma04_first_crossings.proof_31a import in_line
from verify.papers.pg.lemma05_initial_stage.statement import lemma5
from verify.papers.pg.lemma06_intermediate_stage.statement import lemma6
from verify.papers.pg.lemma06_intermediate_stage.steps import Q0, Q1, Q2, eq145, eq147
from verify.papers.pg.lemma08_q_functions.statement import lemma8_i
from verify.papers.pg.lemma17_finishing_time.eq150 import eq150_repaired
from verify.papers.pg.lemma19_crossing_order import lemma19
from verify.papers.pg.model.axioms import update
from verify.papers.pg.model.constants import UNIT, signs, thresholds
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import adjoint_value, averaged, gradient_sign
from verify.papers.pg.model.iterates import nonnegative
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import gamma, tau
from verify.papers.pg.model.states import a1, a2, bar, s
from verify.papers.pg.model.symbols import ANY, V, t, theta
from verify.papers.pg.model.times import T, handover


@proof(eq145)
def _(p: Derivation) -> None:
    with p.show("(145)") as worst:
        p.qed(lemma8_i, p.calculus(gamma * tau(s) <= gamma ** R(3, 2) * tau(s - 1), UNIT))
    with p.show("(146)"):
        behind = p.have(Q1 <= V(ANY, s), worst, averaged["above"](top=Q1))
        p.qed(behind, gradient_sign(a=a1))


@proof(eq147)
def _(p: Derivation) -> None:
    p.know(signs, thresholds["range"])
    gate = V(ANY, bar(s - 2))
    with p.show("a₂ leads a₀"):
        p.qed(p.have(gate > gamma * tau(s - 2), adjoint_value(s=s - 2)), eq150_repaired)
    with p.show("(147)"):
        second = p.have(Q2 >= Q0, eq150_repaired)
        first = p.have(Q2 >= Q1, p.have(gate >= 0, eq150_repaired), eq145["(145)"])
        best = p.have(Q2 >= V(ANY, s), first, second, averaged["below"](top=Q2))
        p.qed(best, gradient_sign(a=a2))


@proof(lemma6)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    start, end = T(s - 2), handover(s)
    p.defined(crossing["T"](s=s - 2), crossing["handover"])
    begun = p.have(start >= 0, crossing["T"](s=s - 2))
    forward = p.have(start <= end, in_line(s=s - 2, k=s - 1), lemma19["(164b)"])
    kept = [theta(t, s, a1) <= theta(start, s, a1), theta(t, s, a2) >= 0]
    with p.induction(
        forall(t, t >= start, t <= end, kept), begun, lemma5["(34)"](t=start)
    ) as stage:
        values = p.have(
            [t >= 0, V(t, s - 2) >= tau(s - 2), V(t, bar(s - 1)) < tau(s)],
            begun,
            crossing["T"](s=s - 2),
            crossing["handover"],
        )
        falls = p.have(
            theta(t + 1, s, a1) <= theta(t, s, a1),
            values,
            nonnegative(s=bar(s - 2)),
            eq145["(146)"],
            update(a=a1),
        )
        rises = p.have(theta(t + 1, s, a2) >= theta(t, s, a2), values, eq147["(147)"], update(a=a2))
        p.qed(stage.hypothesis, falls, rises)
    p.qed(forward, stage(t=end))
