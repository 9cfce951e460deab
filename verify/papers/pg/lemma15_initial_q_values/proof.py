"""The proof of Lemma 15 (D.3.1): the reciprocal of a shortfall gains γw/2 in each step."""

from verify.arithmetic import R, exp
from verify.logic import Derivation, Stating, assume, between, forall, lemma, proof, real
from verify.logic.library.elementary import exp_sign
from verify.papers.pg.lemma03_visitation_upper.statement import lemma3
from verify.papers.pg.lemma04_first_crossings.proof_31a import in_line
from verify.papers.pg.lemma12_unlikely_actions.proof import gate_below, stays_cautious
from verify.papers.pg.lemma14_two_action_step import exact_change
from verify.papers.pg.lemma15_initial_q_values import steps
from verify.papers.pg.lemma15_initial_q_values.statement import closeness, lemma15, margin
from verify.papers.pg.lemma15_initial_q_values.steps import lag, next_x, shortfall, x
from verify.papers.pg.model.axioms import bellman, policy
from verify.papers.pg.model.constants import UNIT, signs, thresholds
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import adjoint_value, advantages
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.iterates import monotone, nonnegative
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import H, eta, gamma, p_, tau
from verify.papers.pg.model.settings import ASCENT, RUN
from verify.papers.pg.model.states import a0, a1, a2, bar, s
from verify.papers.pg.model.step_size import kappa, small_unit, step_size, w
from verify.papers.pg.model.symbols import ANY, A, Q, V, gradient, t
from verify.papers.pg.model.times import T

old, new, y, z, c = map(real, ("old", "new", "y", "z", "c"))


@proof(steps.order_of_values)
def _(p: Derivation) -> None:
    p.know(signs)
    short = p.have(V(ANY, bar(s - 2)) < gamma * tau(s - 2), adjoint_value(s=s - 2))
    first = p.have("a₀ over a₂", short, bellman["primary"], p["V ≥ 0"](k=s - 2))
    positive = p.calculus(margin > 0, UNIT)
    p.have("a₂ over a₁", first, positive, gate_below(s=s - 1), thresholds["r"])


@lemma(ASCENT)
def adjoint_step() -> Stating:
    """(138), and (9b) at an adjoint state."""
    yield from (EQ28, assume(between(1, s, H)))
    yield "lag", lag == gamma * (tau(s) - V(t, s))
    yield "(138)", shortfall == x * lag
    yield "move", eta * gradient(t, bar(s), a1) == -kappa(t, bar(s)) * (1 - x) * (x * lag)


@proof(adjoint_step)
def _(p: Derivation) -> None:
    p.defined(signs)
    p.have("(138)", p.have("lag", bellman["adjoint"]), adjoint_value)
    two = [advantages["two"](s=bar(s)), policy["sums"](s=bar(s)), bellman["adjoint"]]
    p.have(
        "move", p.have(A(t, bar(s), a1) == -(1 - x) * lag, two), step_size["move"](s=bar(s), a=a1)
    )


@proof(steps.eq139)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small_unit)
    behind = p.have(x * lag > 0, p.have(lag > 0, adjoint_step["lag"]))
    rare = p.have(x <= R(1, 2), p["(76a)"], policy["sums"](s=bar(s)))
    quick = p.have(kappa(t, bar(s)) * (1 - x) >= gamma * w / 2, rare, step_size["floor"](s=bar(s)))
    p.have("(139)", p.have("its size", behind, quick, adjoint_step["move"]), behind)


@lemma
def odds_fall() -> Stating:
    """The step (118), for a probability of at most 1/2 whose log-odds fall by z."""
    yield assume(0 < old, old <= R(1, 2), 0 < new, new < 1, z >= 0)
    yield assume(new - old == (1 - new) * old * (exp(-z) - 1))
    yield new - old <= -new * z / 2


@proof(odds_fall)
def _(p: Derivation) -> None:
    tangent = p.have(exp(-z) * (1 + z) <= 1, p.calculus(exp(-z) * exp(z) == 1), exp_sign(x=z))
    p.qed(p.have(new * (1 - old) * (1 + z) <= old * (1 - new), tangent, p.hypotheses))


@proof(steps.eq140_repaired)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small_unit)
    fall = -2 * eta * gradient(t, bar(s), a1)
    two = policy["sums"](s=bar(s), t=[t, t + 1])
    rare = p.have(x <= R(1, 2), p["(76a)"], two)
    down = p.have(fall >= 0, steps.eq139["(139)"])
    step = p.use(odds_fall(old=x, new=next_x, z=fall), rare, down, exact_change(s=bar(s)), two)
    smaller = p.have("(140)", step, steps.eq139["its size"])
    behind = p.have(lag > 0, adjoint_step["lag"])
    later, factor = gamma * tau(s) - V(t + 1, bar(s)), 1 + gamma * w / 2 * shortfall
    rises = monotone["Q"](s=bar(s), a=a1, u=t, t=t + 1)
    nearer = p.have(later <= next_x * lag, adjoint_step["(138)"](t=t + 1), rises)
    same = p.have(shortfall == x * lag, adjoint_step["(138)"])
    scaled = p.have(next_x * lag * factor <= shortfall, smaller, behind, same)
    p.have("the recursion", nearer, scaled, p.have(factor > 0, p.have(shortfall > 0, same, behind)))


@lemma
def reciprocal_gains() -> Stating:
    yield assume(c > 0, z > 0, old > 0, old * z <= 1, new * (1 + c * old) <= old)
    yield new * (z + c) <= 1


@proof(reciprocal_gains)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


least = gamma * w / 2 * t + 1 / (gamma * tau(s))
NEAR = forall(t, 0 <= t, t < T(s), shortfall * least <= 1)


@lemma(RUN)
def near() -> Stating:
    """(136), without a quotient."""
    yield from (EQ28, assume(between(1, s, H)))
    yield NEAR


@proof(near)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small_unit)
    p.defined(crossing["T"])
    with p.induction(NEAR, nonnegative(s=bar(s))) as each:
        waits = p.have(V(t, s) < tau(s), crossing["T"])
        step = p.use(steps.eq140_repaired["the recursion"], waits, stays_cautious)
        behind = p.have(shortfall > 0, waits, adjoint_value)
        later = gamma * tau(s) - V(t + 1, bar(s))
        gain = reciprocal_gains(old=shortfall, new=later, z=least, c=gamma * w / 2)
        p.qed(p.use(gain, step, behind, each.hypothesis, p.have(least > 0)))


@proof(steps.eq136)
def _(p: Derivation) -> None:
    p.know(UNDER_28, small_unit)
    p.defined(crossing["T"])
    with p.show("(136)"):
        p.qed(near, p.have(closeness(s) == least, w), p.have(least > 0))
    with p.show("the gradient"):
        seen = [lemma3["(30b)"], lemma3["(30d)"], in_line(k=2)]
        slow = p.have(kappa(t, bar(s)) <= 14 * w, seen, step_size["ceiling"](s=bar(s)))
        most = p.have((1 - x) * (x * lag) <= 1, p.have(lag <= 1, adjoint_step["lag"], nonnegative))
        p.qed(slow, most, adjoint_step["move"], step_size["range"](s=bar(s)))


@lemma(RUN)
def initial_order() -> Stating:
    yield from (EQ28, assume(between(3, s, H), 0 <= t, t < T(s - 2)))
    yield [Q(t, s, a0) > Q(t, s, a2), Q(t, s, a2) - Q(t, s, a1) >= margin, margin > 0]


@proof(initial_order)
def _(p: Derivation) -> None:
    p.know(UNDER_28, nonnegative)
    both = [V(t, s - j) < tau(s - j) for j in (2, 1)]
    waits = p.have(both, crossing["T"](s=[s - 2, s - 1]), in_line(s=s - 2, k=s - 1))
    p.qed(p.use(steps.order_of_values, waits))


@proof(lemma15)
def _(p: Derivation) -> None:
    p.know(UNDER_28)
    p.defined(crossing["T"])
    p.have("(134a)", initial_order)
    p.have("(134b)", initial_order)
    with p.show("(134c)"):
        short = gamma * tau(s - 2) - V(t, bar(s - 2))
        lead = p.have(
            Q(t, s, a0) - Q(t, s, a2) == gamma * p_ * short, bellman["primary"], name="(137)"
        )
        p.qed(lead, steps.eq136["(136)"](s=s - 2), p.have(gamma * p_ > 0))
