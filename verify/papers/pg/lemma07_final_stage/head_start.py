"""An estimate that the paper does not have, and that restores (38c) after the repair of (220).

Lemma 5 says only that θ(s,a₂) ≥ 0. In fact θ(s,a₂) rises together with θ(s,a₀) until it exceeds
(2/3) log(1/(1−γ)), and this lowers the bound (33) on θ(s,a₁) by half as much. (223) then gains the
factor 1−γ that (222) has lost.
"""

from verify import HardMDP
from verify.logic.anchored import Anchored
from verify.papers.pg.theory import *

from ..instances import binds
from ..instances.sampled import Reciprocal
from ..lemma05_initial_stage import eq121, eq122, lemma5
from ..lemma15_initial_q_values import lemma15
from .drift import reciprocal_step, small, step_bounds
from .setup import LATE, RANGES, STEP, X, h, large_X, ordered, y

_OURS = "This step is not in the paper. It belongs to the mended proof of (38c)."
x, z, rho, k, v = map(real, ("x", "z", "rho", "k", "v"))
root = (1 - gamma) ** R(1, 4)


@define("q_{#1}", t, opaque=True)
def q(t: Any) -> Any:
    return (2 + gamma * w * t / 2) ** R(-1, 4)


@STEP.step(
    "pg.lemma7.step8",
    title="The gains of a₀ on a₂ have a finite sum",
    lead="It is used with $q = q_t$, $r = q_{t+1}$ and $b = \\gamma w/2$.",
    reading=_OURS,
    over={"b": reals(gt=0, le=R(1, 100)), "q": reals(gt=0, le=1), "r": reals(gt=0)},
)
def keeping_up(b: Real, q: Real, r: Real) -> Stating:
    yield assume({"1/r⁴ ≥ 1/q⁴ + b": r**4 * (1 + b * q**4) <= q**4})
    yield b * q**5 <= 5 * (q - r)


@lemma
def fourth_root() -> Stating:
    yield assume(x >= 1)
    inverse = x ** R(-1, 4)
    yield [0 < inverse, inverse <= 1, inverse**4 * x == 1]


@lemma
def decay() -> Stating:
    yield assume(z >= 1, x >= log(z) / 4)
    yield exp(-x) ** 4 * z <= 1


@lemma
def fourth_powers() -> Stating:
    yield assume(x > 0, rho > 0, k > 0, x**4 * z <= 1, rho**4 * v <= R(35, 2) * z, k**4 * v == 1)
    yield rho * x <= R("2.1") * k
    p = yield proof
    product = p.have((rho * x) ** 4 * v <= R(35, 2))
    p.have((rho * x) ** 4 <= R(35, 2) * k**4, product)


@RUN_28.lemma
def clock() -> Stating:
    yield assume(t >= 0)
    yield "range", [0 < q(t), q(t) <= 1]
    yield "power", q(t) ** 4 * (2 + gamma * w * t / 2) == 1
    p = yield proof
    p.know(small)
    p.qed(q(t), p.use(fourth_root(x=2 + gamma * w * t / 2), small))


@STEP.lemma
def separation_rate() -> Stating:
    """What one step can add to y₂ − y₀, as a term of a telescoping sum."""
    yield assume(0 <= t, t < T(s - 2))
    yield root * h(t, s) * (Q(t, s, a0) - Q(t, s, a2)) <= 313 * p_ * (q(t) - q(t + 1))
    p = yield proof
    p.know(small, p.have(between(0, t, T(s)), ordered), clock["range"])
    lead, u, y0 = Q(t, s, a0) - Q(t, s, a2), 2 + gamma * w * t / 2, y(t, s, a0)
    power = p.have(q(t) ** 4 * u == 1, clock["power"])
    slow = R(1, 2) * c_m * gamma * eta * (1 - gamma) * t + 1 / (gamma * tau(s - 2))
    below = p.have([2 <= u, u <= slow], w, p.have(1 / (gamma * tau(s - 2)) >= 2))
    close = p.have([0 <= lead, lead * u <= p_], below, lemma15["(134a)"], lemma15["(134c)"])
    close = p.have(between(0, lead, p_ * q(t) ** 4), close, power, below)

    depth = c_m * gamma / 35 * eta * (1 - gamma) ** 2 * t
    large = p.have(theta(t, s, a0) >= log(1 + depth) / 4, lemma5, centred["three"])
    rare = p.use(decay(x=theta(t, s, a0), z=1 + depth), large, p.have(depth >= 0))
    later = p.have((1 - gamma) * u <= R(35, 2) * (1 + depth), w)
    fourth = p.calculus(root**4 == 1 - gamma, UNIT)
    rare = p.use(
        fourth_powers(x=y0, rho=root, k=q(t), v=u, z=1 + depth), rare, later, fourth, power
    )
    weight = p.have(between(0, root * h(t, s), 30 * w * q(t)), rare, reciprocal_step["h"](a=a0))

    b = gamma * w / 2
    slower = p.have(
        q(t + 1) ** 4 * (1 + b * q(t) ** 4) == q(t) ** 4, power, clock["power"](t=t + 1)
    )
    fall = p.use(keeping_up(b=b, q=q(t), r=q(t + 1)), slower, small)
    fall = p.have(30 * w * q(t) ** 5 <= 313 * (q(t) - q(t + 1)), fall)
    p.qed(p.have(root * h(t, s) * lead <= 30 * w * q(t) * p_ * q(t) ** 4, weight, close), fall)
    p.defined(normaliser)


def _anchoring_y(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """As γ nears 1, the two y are nearer to each other than the error of either."""
    model = binds.flow(M, eta)
    return model | {y: lambda *place: Anchored(Reciprocal(model[theta](*place).anchor))}


@STEP.theorem(
    "pg.lemma7.step7",
    title="How far a₀ can pull away from a₂",
    reading=_OURS,
    bind=_anchoring_y,
    foil=Foil("10⁶ for 6", C=10**6),
)
def separation(C: int = 6) -> Stating:
    apart = y(t, s, a2) - y(t, s, a0)
    yield forall(t, between(0, t, T(s - 2)), root * apart <= (1 - gamma) / C)
    p = yield proof
    p.know(small, clock["range"])

    def potential(t: Any) -> Any:
        return (1 + 28 * w) * y(t, s, a2) - y(t, s, a0)

    unit = p.calculus([0 < root, root <= 1], UNIT)
    bound = root * potential(t) <= 28 * w + 313 * p_ * (1 - q(t))
    first = p.have(potential(0) == 28 * w, start(a=[a0, a2]), p.calculus(exp(0) == 1))
    with p.induction(forall(t, between(0, t, T(s - 2)), bound), first, unit) as summed:
        p.know(p.have(between(0, t, T(s)), ordered))
        A2, lead = A(t, s, a2), Q(t, s, a0) - Q(t, s, a2)
        rising = p.have(between(0, A2, 1), eq122, step_bounds["A"](a=a2))
        net = p.have(A2 - kappa(t, s) * A2**2 >= (1 - 14 * w) * A2, rising, step_bounds["κ"])
        net = p.have((1 + 28 * w) * (A2 - kappa(t, s) * A2**2) >= A2, net, rising, small)
        fall = p.have(
            (1 + 28 * w) * (y(t, s, a2) - y(t + 1, s, a2)) >= h(t, s) * A2,
            net,
            reciprocal_step["above"](a=a2),
            reciprocal_step["h"](a=a2),
            small,
        )
        gain = p.have(
            potential(t + 1) - potential(t) <= h(t, s) * lead, fall, reciprocal_step["below"](a=a0)
        )
        gain = p.have(root * (potential(t + 1) - potential(t)) <= root * h(t, s) * lead, gain, unit)
        p.qed(summed.hypothesis, gain, separation_rate)
    with p.show(""):
        p.qed(p.have(root * potential(t) <= (1 - gamma) / 6, summed, small), unit, small)


@LATE.theorem(
    "pg.lemma7.step9",
    title="The head start of a₂ buries a₁ deeper",
    reading=_OURS,
    foil=Foil("3 for 2/3", share=3),
    method=TIMES,
)
def lemma5_sharpened(share: Real | int = R(2, 3)) -> Stating:
    end = T(s - 2)
    yield "θ(s,a₂)", theta(end, s, a2) >= -share * log(1 - gamma)
    yield "θ(s,a₁)", theta(end, s, a1) <= -log(1 + X(s)) / 2 + log(1 - gamma) / 3
    p = yield proof
    p.know(ordered, large_X["X"])
    theta0, theta1, theta2 = (theta(end, s, action) for action in ACTIONS)
    unit = p.calculus([0 < root, root <= 1], UNIT)
    large = p.have(theta0 >= log(1 + X(s)) / 4, lemma5(t=end), centred["three"](t=end), X(s))
    deep = p.have(X(s) >= (6300 * exp(1) / p_) ** 4, large_X["(37)"])
    rare = p.calculus(exp(-theta0) <= (1 - gamma) / 2, RANGES, deep, large)
    near = p.have(root * exp(-theta2) <= 1 - gamma, rare, unit, separation(t=end))
    level = R(2, 3) * log(1 - gamma)
    ahead = p.have(
        exp(-theta2) <= exp(level), near, unit, p.calculus(1 - gamma <= root * exp(level), UNIT)
    )
    ahead = p.have("θ(s,a₂)", ahead, exp_increases(x=-theta2, y=level))

    p.have(
        theta_max(end, s) == theta0,
        theta_max(end, s),
        lemma5["(34)"](t=end),
        centred["three"](t=end),
    )
    odds = p.have(exp(theta1 - theta0) <= 1 / (1 + X(s)), pi_hat(end, s, a1), eq121(t=end), X(s))
    same = p.calculus(exp(-log(1 + X(s))) == 1 / (1 + X(s)), X(s) >= 320)
    low = p.have(
        theta1 - theta0 <= -log(1 + X(s)),
        odds,
        same,
        exp_increases(x=theta1 - theta0, y=-log(1 + X(s))),
    )
    p.have("θ(s,a₁)", low, ahead, centred["three"](t=end))
