"""Lemma 5: until V(s − 2) reaches τ_{s−2}, state s unlearns its optimal action."""

from dataclasses import replace

from verify import sharp_constant
from verify.logic.library.elementary import log_of_product
from verify.papers.pg.theory import *

from .instances.waiting import at_start, hesitant, stepping, waiting
from .lemma02_visitation_lower import step_size
from .lemma03_visitation_upper import lemma3
from .lemma04_first_crossings.buffers import in_line
from .lemma08_q_functions import ceilings
from .lemma10_nonnegative_values import buffers_start_at_zero, nonnegative
from .lemma11_recursions import quick_fall, slow_fall
from .lemma12_unlikely_actions import stays_cautious
from .lemma15_initial_q_values import ANY_ITERATE, lemma15, margin
from .lemma16_rescaled_step import bracket, change, falling, lemma16
from .lemma17_finishing_time.phases import eq150_repaired
from .theory.under_28 import values_rise_slowly

PACE = c_m * gamma / 35 * eta * (1 - gamma) ** 2


@RUN_28.theorem(
    "pg.lemma5",
    title="The optimal action's parameter falls like −½ log t",
    foil=Foil("3 for 35", C=3),
    lapses=(
        NO_SIZE,
        Lapse(
            "The lemma includes t = t_{s−2}(τ_{s−2}), and (123) and (125) stop one step before.",
            "The step into that time is driven by the iterate before it, for which (122) and "
            "(134a) hold, so both orderings last one step more.",
            cause=LAST_STEP,
        ),
    ),
    equations=("33", "34"),
)
def lemma5(C: Real | int = 35) -> Stating:
    stage = [between(3, s, H), between(0, t, T(s - 2))]
    depth = log(1 + c_m * gamma / C * eta * (1 - gamma) ** 2 * t)
    yield "(33)", forall([s, t], *stage, theta(t, s, a1) <= -R(1, 2) * depth)
    ordered = [theta(t, s, a0) >= theta(t, s, a2), theta(t, s, a2) >= 0]
    yield "(34)", forall([s, t], *stage, ordered)
    p = yield proof
    p.have("(34)", eq125["(125)"])
    with p.show("(33)"):
        odds, size = theta1 - theta0, 1 + PACE * t
        rare = p.have([size >= 1, exp(odds) <= 1 / size], eq121["(121)"], in_rank["θ"])
        logs = rare, below_log(x=odds, y=1 / size), log_of_product["quotient"](x=1, y=size)
        p.calc(2 * theta1, (prev <= odds, eq125["the exponent"]), (prev <= -log(size), logs))


Q0, Q1, Q2 = (Q(t, s, action) for action in ACTIONS)
x0, x1, x2 = (pi(t, s, action) for action in ACTIONS)
g0, g1, g2 = (gradient(t, s, action) for action in ACTIONS)
theta0, theta1, theta2 = (theta(t, s, action) for action in ACTIONS)
hat, later, slow = pi_hat(t, s, a1), pi_hat(t + 1, s, a1), gamma * (1 - gamma) * w / 35
THROUGH = [between(3, s, H), between(0, t, T(s - 2))]


def proportional(C: Real | int = 24) -> list[Any]:
    """(129), times η."""
    return chain(-14 * w * hat, eta * g1, -gamma * (1 - gamma) * w / C * hat)


STEP = RUN_28.narrowed(facts=[small_unit, rescaled["range"]], step_of="pg.lemma5", over=PRINTED)


@STEP.step(
    "pg.eq120",
    title="The rescaled policy is within a factor 3 of the policy",
    over={"x": reals(le=0), "y": reals(le=0)},
    equations=("120a", "120b"),
)
def eq120(x: Real, y: Real) -> Stating:
    r"""The ratio $\hat\pi/\pi$ is in the middle, where $x$ and $y$ are the two lesser parameters
    minus the greatest."""
    yield from chain(1, 1 + exp(x) + exp(y), 3)


@STEP.theorem(
    "pg.eq121",
    title="The rescaled probability of a₁ falls like 1/t",
    foil=Foil("3 for 35", C=3),
    reading="Our copy has “2g” for the 35 of (131).",
    equations=("126", "131"),
)
def eq121(C: Real | int = 35) -> Stating:
    least = 1 / (1 + 56 * c_m * eta * (1 - gamma) * t)
    most = 1 / (1 + c_m * gamma / C * eta * (1 - gamma) ** 2 * t)
    yield "(121)", forall([s, t], THROUGH, chain(least, hat, most))
    yield "(126)", forall([s, t], THROUGH, x1 >= least / 3)
    p = yield proof
    enclosed = forall(s, THROUGH, between(1 + slow * t, 1 / hat, 1 + 56 * w * t))
    even = start(a=ACTIONS), theta_max(0, s), pi_hat(0, s, a1), exp_sign(x=0)
    with p.induction(forall(t, t >= 0, enclosed), even) as bounds:
        gains = p.use(a2_gains_if, bounds.hypothesis, rescaled["π"](a=a1), name="(122)")
        step = p.use(eq130["(130)"], gains, eq129_repaired, lemma15, in_rank["π"], name="(130)")
        most = p.use(slow_fall(c=28 * w, x=hat, y=later), step)
        p.qed(bounds.hypothesis, most, p.use(quick_fall(c=slow, x=hat, y=later), step))
    p.have("(126)", p.have("(121)", bounds, w), rescaled["π"](a=a1))


@STEP.theorem(
    "pg.eq122",
    title="a₂ has a positive advantage",
    lapses=Lapse(
        "It includes t = t_{s−2}(τ_{s−2}), and its proof cites Lemma 15, which stops before that.",
        "At that time a₂ is as good as a₀. One step raises Q(s,a₁) by at most 4ηs, which is less"
        " than the margin in (134b), so a₂ is then the best action.",
        cause=LAST_STEP,
    ),
    foil=stronger(
        "a₂ has at least the advantage of a₀",
        RUN,
        lambda: forall([s, t], THROUGH, A(t, s, a2) >= A(t, s, a0)),
    ),
)
def eq122() -> Stating:
    yield "(122)", forall([s, t], THROUGH, A(t, s, a2) >= 0)
    p = yield proof
    with p.show(forall([s, t], THROUGH, t == T(s - 2), [Q2 >= Q0, Q2 >= Q1])) as best:
        begun = p.have(t >= 1, buffers_start_at_zero, crossing["T"](s=1), in_line(s=1, k=s - 2))
        p.have(Q2 >= Q0, crossing["T"](s=s - 2), eq150_repaired)
        rise = 2 * eta * (RANK - 1)
        short = p.have(rise <= R(3, 16) * (1 - gamma), depth["s"], p["0 < η < (1−γ)²/5"])
        p.calc(
            Q1,
            (prev <= Q(t - 1, s, a1) + rise, begun, values_rise_slowly(t=t - 1)),
            (prev <= Q(t - 1, s, a1) + margin, short, p.use(an_eighth, depth)),
            (prev <= Q(t - 1, s, a2), begun, lemma15["(134b)"](t=t - 1)),
            (prev <= Q2, begun, monotone["Q"](u=t - 1, a=a2)),
        )
    p.qed(best, averaged["below"](top=Q2), a2_gains_if, eq121["(126)"], w)


@STEP.theorem(
    "pg.eq125",
    title="The order of the three parameters",
    foil=Foil("3/2 for 2 in the exponent", C=R(3, 2)),
    reading="The paper stops one step before t_{s−2}(τ_{s−2}). Lemma 5 needs that step too.",
    equations=("123",),
)
def eq125(C: Real | int = 2) -> Stating:
    yield "(125)", forall([s, t], THROUGH, [theta0 >= theta2, theta2 >= 0, theta1 <= 0])
    yield "the exponent", forall([s, t], THROUGH, theta1 - theta0 >= C * theta1)
    p = yield proof
    with p.induction(forall(t, t >= 0, forall(s, THROUGH, theta2 >= 0)), start(a=a2)) as each:
        p.qed(each.hypothesis, p.have(g2 >= 0, eq122, gradient_sign(a=a2)), update(a=a2))
    p.qed(each, in_rank["θ"], centred["three"])


@STEP.step(
    "pg.eq128",
    title="c_p < 1/2016 keeps the lead of a₀ small enough",
    over={"y": reals(ge=0)},
    figures=lambda: {"best constant for 2016": sharp_constant(_below, 2016, 1000, digits=3)},
)
def eq128(gamma: Real, s: Real, c_p: Real, y: Real) -> Stating:
    r"""The sides are the bounds (127) and (126), the second times the margin (134b), and
    $y = c_m\eta(1-\gamma)t$."""
    lead = gamma * ranges.p(gamma, c_p) / (gamma * y / 2 + 1 / (gamma * ranges.tau(gamma, s - 2)))
    yield lead < (gamma ** R(3, 2) - gamma**2) * ranges.tau(gamma, s - 1) / (3 + 168 * y)


def _below(c: Real) -> Any:
    return eq128.varied(over={**eq128.over, "c_p": reals(gt=0, lt=1 / c)})


ORDERED = ANY_ITERATE.narrowed(
    assume(between(3, s, H), t >= 0),
    assume({"(134a), (134b)": [Q0 > Q2, Q2 - Q1 >= margin], "(76)": [x1 <= x2, x2 <= x0]}),
    facts=[rescaled["range"]],
    step_of="pg.lemma5",
    given=waiting(1, -2, lag=2).map(stepping),
)
"""What Lemmas 15 and 12 say of an iterate in the initial stage."""


@ORDERED.theorem(
    "pg.lemma5.step1",
    title="A small lead of a₀ leaves a₂ a positive advantage",
    foil=Foil("1.1 times the margin", C=R("1.1")),
    edges=[stepping(hesitant(3))],
)
def advantage_of_a2(C: Real | int = 1) -> Stating:
    yield A(t, s, a2) >= C * x1 * margin - (Q0 - Q2)
    p = yield proof
    p.qed(advantages["a2"], p["(134a), (134b)"])


@STEP.step(
    "pg.eq133",
    title="An advantage as a weighted sum of differences",
    over={"x": reals(), "y": reals()} | {f"Q{a}": reals(tex=f"Q_{a}") for a in range(3)},
)
def eq133(x: Real, y: Real, Q0: Real, Q1: Real, Q2: Real) -> Stating:
    """Here $x$ and $y$ are the probabilities of the other two actions, worth $Q_0$ and $Q_2$."""
    yield equal(Q1 - (x * Q0 + (1 - x - y) * Q1 + y * Q2), -x * (Q0 - Q1) - y * (Q2 - Q1))


@STEP.step(
    "pg.lemma5.step2",
    title="Two thirds of the margin exceed (1 − γ)/8",
    reading="The paper names only γ ≥ 0.85 here. The bound on c_h in (28) is needed too.",
)
def an_eighth(gamma: Real, s: Real) -> Stating:
    before = ranges.tau(gamma, s - 1)
    share = R(2, 3) * gamma ** R(3, 2) * before / (1 + sqrt(gamma))
    yield equal(R(2, 3) * (gamma ** R(3, 2) - gamma**2) * before, share * (1 - gamma))
    yield share * (1 - gamma) >= (1 - gamma) / 8


@ORDERED.theorem(
    "pg.lemma5.step3",
    title="The advantage of a₁",
    foil=Foil("5 for 8", C=5),
    edges=[stepping(hesitant(3, "low γ"))],
)
def advantage_of_a1(C: Real | int = 8) -> Stating:
    yield assume(Q1 >= 0)
    yield "the advantage", chain(-1, A(t, s, a1), -(1 - gamma) / C)
    yield "the lead of a₀", Q0 - Q1 <= gamma ** (2 * s)
    p = yield proof
    least, wide = R(3, 16) * (1 - gamma), p.use(an_eighth, depth)
    leads = p.have([Q0 - Q1 >= least, Q2 - Q1 >= least], wide, p["(134a), (134b)"])
    split = eq133(x=x0, y=x2, Q0=Q0, Q1=Q1, Q2=Q2), value, policy["sums"]
    weighted = p.have(A(t, s, a1) == -x0 * (Q0 - Q1) - x2 * (Q2 - Q1), split, name="(133)")
    p.have("the advantage", weighted, leads, p["(76)"], policy["sums"], at_most_one["V"])
    p.have("the lead of a₀", ceilings["actions"], ladder)


@STEP.theorem(
    "pg.eq129",
    title="The gradient of a₁ is negative, and proportional to its rescaled probability",
    erratum=Erratum(
        {**ROUND, "M": replace(ROUND["M"], N=10**50, m=10**47, n1=10**42, n2=10**48), "s": 3},
        "The range of t is too long. The proof rests on Lemma 15, which ends at t_{s−2}(τ_{s−2}). "
        "Later a₁ catches up, and its gradient passes the upper bound while (122) still holds.",
        "Lemma 5 uses only the shorter range, and stands.",
        severity="slip",
    ),
    reading="Both sides are multiplied by η.",
    given=states(3),
)
def eq129() -> Stating:
    yield assume(between(3, s, H))
    so_far = forall(u, between(0, u, t), A(u, s, a2) >= 0)
    yield "(129)", forall(t, between(0, t, T(s)), so_far, proportional())


@eq129.repairing(foil=Foil("9 for 24", C=9))
def eq129_repaired(C: Real | int = 24) -> Stating:
    yield assume(between(3, s, H))
    yield "(129)", forall(t, 0 <= t, t < T(s - 2), proportional(C))
    p = yield proof
    with p.show("(129)"):
        known = lemma15, in_rank["π"], bellman["primary"], nonnegative(s=bar(s - 1))
        trails, loss = p.use(advantage_of_a1["the advantage"], known), -x1 * A(t, s, a1)
        size = p.have(between((1 - gamma) * hat / 24, loss, hat), trails, rescaled["π"](a=a1))
        seen = lemma3["(30a)"], in_line(s=s - 2, k=s), step_size["floor"], step_size["ceiling"]
        k = p.have(between(gamma * w, kappa(t, s), 14 * w), seen)
        least = p.have(kappa(t, s) * loss >= gamma * w * ((1 - gamma) * hat / 24), k, size)
        p.qed(least, k, size, step_size["move"](a=a1))


@ORDERED.theorem(
    "pg.eq130",
    title="One step of the rescaled probability",
    foil=Foil("1.6 for 0.7", C=R("1.6")),
    edges=[stepping(at_start(3))],
)
def eq130(C: Real = R("0.7")) -> Stating:
    yield assume({"(122)": A(t, s, a2) >= 0, "(129)": proportional()})
    yield "(130)", chain(-28 * w * hat**2, change, -gamma * (1 - gamma) * w / 35 * hat**2)
    yield "order", chain(g1, g2, g0)
    yield "by Lemma 16", chain(2 * hat * (eta * g1), change, C * hat * (eta * g1))
    p = yield proof
    falls = p.have([g1 < 0, eta * g1 < 0], p["(129)"], p.have(slow * hat > 0))
    gains = p["(122)"], gradient_sign(a=a2), step_size["move"](a=[a0, a2]), step_size["range"]
    ranked = p.have("order", falls, gains, p["(76)"])
    moves = p.have(chain(0, eta * g2, eta * g0, -eta * g1), gains, ranked, gradients["sum"])
    tops = order(a=[a1, a2], b=a0), theta_max(t, s), theta_max(t + 1, s), update(a=ACTIONS)
    near = p.have([*falling, between(2 * eta * g1, bracket, eta * g1)], falls, moves, tops)
    p.have("(130)", p.have("by Lemma 16", falls, near, p.use(lemma16["falling"])), p["(129)"])


@STEP.lemma
def in_rank() -> Stating:
    """In the initial stage a₀ is the likeliest action, and a₁ the least likely."""
    yield assume(THROUGH)
    yield "π", [x1 <= x2, x2 <= x0]
    yield "θ", [theta1 <= theta2, theta2 <= theta0, hat == exp(theta1 - theta0)]
    p = yield proof
    likelier = p.have("π", stays_cautious(s=[s - 2, s - 1]), in_line(s=s - 2, k=s - 1))
    p.have("θ", likelier, order(a=a1, b=a2), order(a=a2, b=a0), hat, theta_max(t, s))


@STEP.lemma
def a2_gains_if() -> Stating:
    """While a₁ is as likely as (126) says, a₂ has no negative advantage."""
    y = w * t
    yield assume(between(3, s, H), 0 <= t, t < T(s - 2), x1 >= 1 / (3 + 168 * y))
    yield A(t, s, a2) >= 0
    p = yield proof
    room = p.use(eq128(y=y), depth, p.have(y >= 0), name="(128)")
    small = gamma * p_ / (gamma * y / 2 + 1 / (gamma * tau(s - 2)))
    lead = p.have(Q0 - Q2 <= small, lemma15["(134c)"], w, name="(127)")
    gain = p.have(x1 * margin >= margin / (3 + 168 * y), p.calculus(margin > 0, UNIT))
    p.qed(p.use(advantage_of_a2, lemma15, in_rank["π"]), room, lead, gain)


UNCHECKED = (
    omits("124", "It repeats the gradient formula (9b)."),
    omits("127", "It repeats (134c)."),
    omits("132", "It repeats the gradient formula (9b)."),
)
