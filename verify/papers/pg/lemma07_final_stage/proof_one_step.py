"""What one step does to the three parameters of a state that has not yet crossed."""

from verify.arithmetic import R, exp
from verify.logic import Derivation, Stating, assume, between, forall, lemma, proof, real
from verify.logic.library.elementary import exp_sign
from verify.papers.pg.lemma03_visitation_upper.statement import lemma3
from verify.papers.pg.lemma07_final_stage.notation import STATE, h, y
from verify.papers.pg.lemma08_q_functions.statement import lemma8_i
from verify.papers.pg.model.axioms import softmax, update
from verify.papers.pg.model.constants import signs
from verify.papers.pg.model.facts import at_most_one
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.iterates import nonnegative, normaliser
from verify.papers.pg.model.known import UNDER_28, VALUES
from verify.papers.pg.model.parameters import c_m, eta, gamma, p_, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import ACTIONS, a, bar, s
from verify.papers.pg.model.step_size import kappa, w
from verify.papers.pg.model.symbols import A, Q, gradient, pi, t, theta
from verify.papers.pg.model.times import T

x, k, q, lead = real("x"), real("k", r"\kappa"), real("q", r"\pi"), real("lead", "A")
WAITING = (*STATE, assume(between(0, t, T(s))))


@lemma(RUN)
def small() -> Stating:
    yield EQ28
    yield [0 < w, w <= (1 - gamma) / 3125, w <= R(1, 78125), 0 < p_, p_ <= R(1, 50400)]


@proof(small)
def _(p: Derivation) -> None:
    p.know(signs)
    step = p.have(eta <= R(1, 3125), p["0 < η < (1−γ)²/5"])
    p.qed(w, p.have([0 < c_m * eta, c_m * eta <= R(1, 3125)], step))


@lemma(RUN)
def step_bounds() -> Stating:
    yield from WAITING
    each = between(0, a, 2)
    yield "κ", [0 < kappa(t, s), kappa(t, s) <= 14 * w]
    yield "Q", [between(0, Q(t, s, action), 1) for action in ACTIONS]
    yield "A", forall(a, each, between(-1, A(t, s, a), 1))
    moved = theta(t, s, a) + kappa(t, s) * pi(t, s, a) * A(t, s, a)
    yield "θ", forall(a, each, theta(t + 1, s, a) == moved)


@proof(step_bounds)
def _(p: Derivation) -> None:
    p.know(UNDER_28, VALUES)
    p.have("κ", kappa(t, s), w, lemma3["(30a)"])
    gates = nonnegative(s=[bar(s - 1), bar(s - 2)])
    low = p.have(gamma ** R(3, 2) * tau(s - 1) > 0)
    values = p.have("Q", lemma8_i, gates, low, at_most_one["Q"](a=ACTIONS))
    p.have("A", values)
    with p.show("θ"):
        p.qed(update, gradient(t, s, a), kappa(t, s))


@lemma
def parabola() -> Stating:
    yield assume(between(-1, x, 1))
    yield exp(x) <= 1 + x + x**2


@proof(parabola)
def _(p: Derivation) -> None:
    p.calculus(exp(x) <= 1 + x + x**2, p.hypotheses)


@lemma
def nearly_tangent() -> Stating:
    yield assume(between(0, k, 1), between(0, q, 1), between(-1, lead, 1))
    after, weight = exp(-(x + k * q * lead)), k * q * exp(-x)
    yield between(exp(-x) - weight * lead, after, exp(-x) - weight * (lead - k * lead**2))


@proof(nearly_tangent)
def _(p: Derivation) -> None:
    move = k * q * lead
    split = p.calculus(exp(-(x + move)) == exp(-x) * exp(-move))
    short = p.have(between(-1, move, 1))
    second = p.use(parabola(x=-move), short)
    square = p.have(move**2 <= k * q * k * lead**2)
    above = p.have(exp(-move) <= 1 - k * q * (lead - k * lead**2), second, square)
    p.qed(split, above, exp_sign(x=-move))


@lemma(RUN)
def reciprocal_step() -> Stating:
    """The factor π of the gradient cancels in y = exp(−θ)."""
    yield from WAITING
    each, now, after = between(0, a, 2), y(t, s, a), y(t + 1, s, a)
    yield "h", forall(a, each, [0 < h(t, s), h(t, s) <= 14 * w * now])
    yield "below", forall(a, each, after >= now - h(t, s) * A(t, s, a))
    second = A(t, s, a) - kappa(t, s) * A(t, s, a) ** 2
    yield "above", forall(a, each, after <= now - h(t, s) * second)


@proof(reciprocal_step)
def _(p: Derivation) -> None:
    p.know(UNDER_28, normaliser, small, step_bounds["κ"])
    each, now = between(0, a, 2), y(t, s, a)
    with p.show(forall(a, each, h(t, s) == kappa(t, s) * pi(t, s, a) * now)) as weight:
        p.qed(p.calculus(exp(theta(t, s, a)) * now == 1), h(t, s), softmax)
    p.have("h", weight)
    for label in "below", "above":
        with p.show(label):
            values = {"x": theta(t, s, a), "k": kappa(t, s), "q": pi(t, s, a), "lead": A(t, s, a)}
            p.qed(
                p.use(nearly_tangent(**values), step_bounds["A"], small), weight, step_bounds["θ"]
            )
