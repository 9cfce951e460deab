"""The proof of Lemma 5 (D.1, D.2): (121) gives (122), which gives (121) one step later."""

from verify.arithmetic import R, chain, exp, log
from verify.logic import Derivation, Stating, assume, between, forall, lemma, proof, real
from verify.logic.library.elementary import below_log, exp_sign
from verify.papers.pg.lemma03_visitation_upper.statement import lemma3
from verify.papers.pg.lemma04_first_crossings.proof_31a import in_line
from verify.papers.pg.lemma05_initial_stage import steps
from verify.papers.pg.lemma05_initial_stage.statement import lemma5
from verify.papers.pg.lemma05_initial_stage.steps import (
    BEFORE,
    Q0,
    Q1,
    Q2,
    THROUGH,
    g0,
    g1,
    g2,
    hat,
    x0,
    x1,
    x2,
)
from verify.papers.pg.lemma11_recursions.steps import quick_fall, slow_fall
from verify.papers.pg.lemma12_unlikely_actions.proof import stays_cautious
from verify.papers.pg.lemma15_initial_q_values.statement import lemma15, margin
from verify.papers.pg.lemma16_rescaled_step import rescaled_step
from verify.papers.pg.model.axioms import bellman, policy, start, update
from verify.papers.pg.model.constants import UNIT, depth, ladder
from verify.papers.pg.model.crossings import crossing
from verify.papers.pg.model.facts import advantages, at_most_one, ceilings, gradient_sign, gradients
from verify.papers.pg.model.hypotheses import EQ28
from verify.papers.pg.model.iterates import centred, nonnegative, order, rescaled
from verify.papers.pg.model.known import UNDER_28
from verify.papers.pg.model.parameters import H, c_m, eta, gamma, p_, tau
from verify.papers.pg.model.settings import RUN
from verify.papers.pg.model.states import ACTIONS, a0, a1, a2, bar, s
from verify.papers.pg.model.step_size import kappa, small_unit, step_size, w
from verify.papers.pg.model.symbols import A, pi_hat, t, theta, theta_max
from verify.papers.pg.model.times import T

theta0, theta1, theta2 = (theta(t, s, action) for action in ACTIONS)
slow = gamma * (1 - gamma) * w / 35
KNOWN = [UNDER_28, small_unit, rescaled["range"]]
ENCLOSED = between(1 + slow * t, 1 / hat, 1 + 56 * w * t)


def _begin(p: Derivation) -> None:
    p.know(KNOWN)
    p.defined(crossing["T"])


@lemma(RUN)
def in_rank() -> Stating:
    """Lemma 12 at s − 2 and at s − 1."""
    yield from (EQ28, assume(THROUGH))
    yield "π", [x1 <= x2, x2 <= x0]
    yield "θ", [theta1 <= theta2, theta2 <= theta0, hat == exp(theta1 - theta0)]


@proof(in_rank)
def _(p: Derivation) -> None:
    likelier = p.have("π", stays_cautious(s=[s - 2, s - 1]), in_line(s=s - 2, k=s - 1))
    p.have("θ", likelier, order(a=a1, b=a2), order(a=a2, b=a0), hat, theta_max(t, s))


@proof(steps.advantage_of_a2)
def _(p: Derivation) -> None:
    p.know(KNOWN)
    gain = p.have(x1 * (Q2 - Q1) >= x1 * margin, p["(134a), (134b)"])
    p.qed(gain, p.have(x0 * (Q0 - Q2) <= Q0 - Q2), advantages["a2"])


@proof(steps.advantage_of_a1)
def _(p: Derivation) -> None:
    p.know(KNOWN)
    wide = p.have(R(2, 3) * margin >= (1 - gamma) / 8, p.use(steps.an_eighth, depth))
    least = R(3, 16) * (1 - gamma)
    leads = p.have([Q0 - Q1 >= least, Q2 - Q1 >= least], wide, p["(134a), (134b)"])
    others = p.have(x0 + x2 >= R(2, 3), p["(76)"], policy["sums"])
    trails = p.have(A(t, s, a1) <= -(1 - gamma) / 8, leads, others, advantages["a1"], name="(133)")
    p.have("the advantage", trails, at_most_one["V"])
    p.have("the lead of a₀", ceilings["actions"], ladder)


@proof(steps.eq129_repaired)
def _(p: Derivation) -> None:
    _begin(p)
    with p.show("(129)"):
        floor = p.have(Q1 >= 0, bellman["primary"], nonnegative(s=bar(s - 1)))
        trails = p.use(steps.advantage_of_a1["the advantage"], floor, lemma15, in_rank["π"])
        seen = [lemma3["(30a)"], in_line(s=s - 2, k=s), step_size["floor"], step_size["ceiling"]]
        k = p.have(between(gamma * w, kappa(t, s), 14 * w), seen)
        loss = -x1 * A(t, s, a1)
        size = p.have(
            between((1 - gamma) * hat / 24, loss, hat), trails, rescaled["π"](a=a1), name="(120)"
        )
        most = p.have(kappa(t, s) * loss <= 14 * w * hat, k, size)
        least = p.have(kappa(t, s) * loss >= gamma * w * ((1 - gamma) * hat / 24), k, size)
        p.qed(most, least, step_size["move"](a=a1))


@proof(steps.eq130)
def _(p: Derivation) -> None:
    p.know(KNOWN)
    positive = p.have(slow * hat > 0)
    falls = p.have(g1 <= 0, p["(129)"], positive)
    gains = p.have(g2 >= 0, p["(122)"], gradient_sign(a=a2))
    more = p.have(x0 * A(t, s, a0) >= x2 * A(t, s, a2), p["(122)"], p["(76)"])
    best = p.have(g2 <= g0, more, step_size["move"](a=[a0, a2]), step_size["range"])
    ranked = p.have("order", falls, gains, best)
    moves = p.have(
        [*chain(eta * g1, 0, eta * g2, eta * g0), eta * g0 <= -eta * g1],
        falls,
        gains,
        best,
        gradients["sum"],
    )
    ahead = p.have(chain(theta1, theta2, theta0), p["(76)"], order(a=a1, b=a2), order(a=a2, b=a0))
    bracket = theta(t + 1, s, a1) - theta1 - (theta_max(t + 1, s) - theta_max(t, s))
    tops = [theta_max(t, s), theta_max(t + 1, s)]
    exponent = p.have(
        between(2 * eta * g1, bracket, eta * g1), moves, ahead, tops, update(a=ACTIONS)
    )
    scaled = p.have(
        [*chain(2 * hat * (eta * g1), hat * bracket, hat * (eta * g1), 0)], exponent, moves
    )
    linear = p.have(
        "by Lemma 16", scaled, exponent, moves, rescaled_step["tangent"], rescaled_step["falling"]
    )
    squared = p.have(
        between(-14 * w * hat**2, hat * (eta * g1), -R(35, 24) * slow * hat**2), p["(129)"]
    )
    p.qed(ranked, linear, squared, p.have(slow * hat**2 > 0, positive))


@lemma(RUN)
def a2_gains_if() -> Stating:
    """From (121) to (122)."""
    yield from (EQ28, assume(BEFORE), assume({"(121)": 1 / hat <= 1 + 56 * w * t}))
    yield A(t, s, a2) >= 0


@proof(a2_gains_if)
def _(p: Derivation) -> None:
    _begin(p)
    y = w * t
    elapsed = p.have(y >= 0)
    likely = p.have(x1 >= 1 / (3 + 168 * y), p["(121)"], elapsed, rescaled["π"](a=a1), name="(126)")
    room = p.use(steps.eq128(y=y), depth, elapsed, name="(128)")
    small = gamma * p_ / (gamma * y / 2 + 1 / (gamma * tau(s - 2)))
    lead = p.have(Q0 - Q2 <= small, lemma15["(134c)"], w, name="(127)")
    gain = p.have(x1 * margin >= margin / (3 + 168 * y), likely, p.calculus(margin > 0, UNIT))
    p.qed(p.use(steps.advantage_of_a2, lemma15, in_rank["π"]), room, lead, gain)


@lemma(RUN)
def reciprocal() -> Stating:
    """(121), for the reciprocal."""
    yield from (EQ28, assume(between(3, s, H)))
    yield forall(t, between(0, t, T(s - 2)), ENCLOSED)


@proof(reciprocal)
def _(p: Derivation) -> None:
    _begin(p)
    even = p.have(theta(0, s, a1) - theta_max(0, s) == 0, start(a=ACTIONS), theta_max(0, s))
    one = p.have(pi_hat(0, s, a1) == 1, even, pi_hat(0, s, a1), exp_sign(x=0))
    rate = p.have(slow > 0)
    with p.induction(forall(t, between(0, t, T(s - 2)), ENCLOSED), one) as bounds:
        now = p.have(ENCLOSED, bounds.hypothesis)
        gains = p.use(a2_gains_if, now, name="(122)")
        speed = p.have(steps.proportional(), steps.eq129_repaired)
        step = p.use(steps.eq130["(130)"], gains, speed, lemma15, in_rank["π"], name="(130)")
        later = pi_hat(t + 1, s, a1)
        most = p.use(slow_fall(c=28 * w, x=hat, y=later), step, rate)
        least = p.use(quick_fall(c=slow, x=hat, y=later), step, rate)
        p.qed(now, most, least)


@proof(steps.eq121)
def _(p: Derivation) -> None:
    _begin(p)
    with p.show("(121)") as both:
        fast, gentle = (
            56 * c_m * eta * (1 - gamma) * t,
            c_m * gamma / 35 * eta * (1 - gamma) ** 2 * t,
        )
        same = p.have([fast == 56 * w * t, gentle == slow * t], w)
        p.qed(p.have(between(1 + gentle, 1 / hat, 1 + fast), reciprocal, same), p.have(gentle >= 0))
    p.have("(126)", both, rescaled["π"](a=a1))


@lemma(RUN)
def a2_gains() -> Stating:
    """(122), at the steps that drive the initial stage."""
    yield EQ28
    yield forall([s, t], BEFORE, A(t, s, a2) >= 0)


@proof(a2_gains)
def _(p: Derivation) -> None:
    _begin(p)
    p.qed(a2_gains_if, reciprocal)


@lemma(RUN)
def a2_stays_up() -> Stating:
    yield from (EQ28, assume(between(3, s, H)))
    yield forall(t, between(0, t, T(s - 2)), theta2 >= 0)


@proof(a2_stays_up)
def _(p: Derivation) -> None:
    _begin(p)
    with p.induction(forall(t, between(0, t, T(s - 2)), theta2 >= 0), start(a=a2)) as each:
        p.qed(each.hypothesis, p.have(g2 >= 0, a2_gains, gradient_sign(a=a2)), update(a=a2))


@proof(steps.eq125)
def _(p: Derivation) -> None:
    _begin(p)
    p.qed(a2_stays_up, in_rank["θ"], centred["three"])


@lemma
def below_minus_log() -> Stating:
    x, y = real("x"), real("y")
    yield assume(y > 0, exp(x) <= 1 / y)
    yield x <= -log(y)


@proof(below_minus_log)
def _(p: Derivation) -> None:
    y = real("y")
    p.qed(below_log(y=1 / y), p.calculus(log(1 / y) == -log(y), y > 0))


@proof(lemma5)
def _(p: Derivation) -> None:
    _begin(p)
    p.have("(34)", steps.eq125["(125)"])
    with p.show("(33)"):
        size, gap = 1 + c_m * gamma / 35 * eta * (1 - gamma) ** 2 * t, theta1 - theta0
        large = p.have(size >= 1)
        rare = p.have(exp(gap) <= 1 / size, steps.eq121["(121)"], in_rank["θ"])
        deep = p.use(below_minus_log(x=gap, y=size), rare, large)
        p.qed(deep, steps.eq125["the exponent"])
