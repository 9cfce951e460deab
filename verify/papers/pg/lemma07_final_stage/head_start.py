"""An estimate that the paper does not have, and that restores (38c) after the repair of (220).

Lemma 5 says only that θ(s,a₂) ≥ 0. In fact θ(s,a₂) rises together with θ(s,a₀) until it exceeds
(2/3) log(1/(1−γ)), and this lowers the bound (33) on θ(s,a₁) by half as much. (223) then gains the
factor 1−γ that (222) has lost.
"""

from verify import HardMDP

from ..instances.sampled import reciprocal
from ..lemma04_first_crossings.buffers import in_line
from ..lemma05_initial_stage import eq121, eq122, in_rank
from ..lemma15_initial_q_values import closeness, lemma15
from .drift import h, reciprocal_step, step_bounds, y
from .reference_time import *

_OURS = "This step is not in the paper. It belongs to the mended proof of (38c)."
x, z, rho, k, v = map(real, ("x", "z", "rho", "k", "v"))
root, end = (1 - gamma) ** R(1, 4), T(s - 2)


@define("q_{#1}", t, opaque=True)
def q(t: Any) -> Any:
    return (2 + gamma * w * t / 2) ** R(-1, 4)


@STEP.step(
    "pg.lemma7.step8",
    title="The gains of a₀ on a₂ have a finite sum",
    reading=_OURS,
    over={"b": reals(gt=0, le=R(1, 100)), "q": reals(gt=0, le=1), "r": reals(gt=0)},
)
def keeping_up(b: Real, q: Real, r: Real) -> Stating:
    r"""It is used with $q = q_t$, $r = q_{t+1}$ and $b = \gamma w/2$."""
    yield assume({"1/r⁴ ≥ 1/q⁴ + b": r**4 * (1 + b * q**4) <= q**4})
    yield b * q**5 <= 5 * (q - r)


@STEP.lemma
def clock() -> Stating:
    """The ranges of q and of (1 − γ)^(1/4), and their fourth powers."""
    time, inverse = 2 + gamma * w * t / 2, x ** R(-1, 4)
    yield "range", [0 < root, root <= 1, between(0, end, T(s))]
    yield "range", forall(t, t >= 0, [0 < q(t), q(t) <= 1])
    yield "root", root**4 == 1 - gamma
    yield "power", forall(t, t >= 0, q(t) ** 4 * time == 1)
    p = yield proof
    fourth = p.calculus(forall(x, x >= 1, [0 < inverse, inverse <= 1, inverse**4 * x == 1]), x >= 1)
    roots = p.calculus([0 < root, root <= 1, root**4 == 1 - gamma], UNIT)
    p.qed(roots, q(t), fourth(x=time), crossing["T"](s=s - 2), in_line(s=s - 2, k=s))


@lemma
def fourth_powers() -> Stating:
    """A bound on x from below, as one on the fourth power of exp(−x)."""
    yield assume(z >= 1, x >= log(z) / 4, rho > 0, k > 0, rho**4 * v <= R(35, 2) * z, k**4 * v == 1)
    yield rho * exp(-x) <= R("2.1") * k
    p = yield proof
    decay = p.calculus(exp(-x) ** 4 * z <= 1, z >= 1, x >= log(z) / 4)
    p.have((rho * exp(-x)) ** 4 * v <= R(35, 2), decay)


@STEP.lemma
def separation_rate() -> Stating:
    """What one step can add to y₂ − y₀, as a term of a telescoping sum."""
    lead, u, b, both = Q(t, s, a0) - Q(t, s, a2), 2 + gamma * w * t / 2, gamma * w / 2, [t, t + 1]
    yield from (assume(0 <= t, t < end), root * h(t, s) * lead <= 313 * p_ * (q(t) - q(t + 1)))
    p = yield proof
    p.defined(normaliser)
    signs = p.have([0 < root, 0 < q(t), q(t) <= 1, 0 < q(t + 1), t <= T(s)], clock["range"](t=both))
    power = p.have(q(t) ** 4 * u == 1, clock["power"])
    below = p.have([2 <= u, u <= closeness(s - 2)], w, p.have(1 / (gamma * tau(s - 2)) >= 2))
    close = p.have([0 <= lead, lead * u <= p_], below, lemma15["(134a)"], lemma15["(134c)"])
    large = p.have(theta(t, s, a0) >= log(1 + PACE * t) / 4, lemma5, centred["three"])
    later = p.have([PACE * t >= 0, (1 - gamma) * u <= R(35, 2) * (1 + PACE * t)], w)
    powers = fourth_powers(x=theta(t, s, a0), rho=root, k=q(t), v=u, z=1 + PACE * t)
    rare = p.use(powers, large, later, signs, clock["root"])
    fall = p.use(keeping_up(b=b, q=q(t), r=q(t + 1)), clock["power"](t=both), signs)
    p.calc(
        root * h(t, s) * lead,
        (prev <= 30 * w * q(t) * lead, rare, close, signs, reciprocal_step["h"](a=a0)),
        (prev <= 30 * p_ * w * q(t) ** 5, close, power, signs),
        (prev <= 313 * p_ * (q(t) - q(t + 1)), fall, signs),
    )


def _potential(t: Any) -> Any:
    return (1 + 28 * w) * y(t, s, a2) - y(t, s, a0)


def _anchoring_y(M: HardMDP, eta: Real) -> dict[Any, Any]:
    """As γ nears 1, the two y are nearer to each other than the error of either."""
    model = binds.flow(M, eta)
    return model | {y: lambda *place: reciprocal(model[theta](*place))}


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
    p.know(clock["range"])
    bound = root * _potential(t) <= 28 * w + 313 * p_ * (1 - q(t))
    first = p.have(_potential(0) == 28 * w, start(a=[a0, a2]), exp_sign(x=0))
    with p.induction(forall(t, between(0, t, end), bound), first) as summed:
        A2, lead = A(t, s, a2), Q(t, s, a0) - Q(t, s, a2)
        net = p.have((1 + 28 * w) * (A2 - kappa(t, s) * A2**2) >= A2, eq122, step_bounds(a=a2))
        fall = (1 + 28 * w) * (y(t, s, a2) - y(t + 1, s, a2)) >= h(t, s) * A2
        falls = p.have(fall, net, reciprocal_step(a=a2))
        gain = _potential(t + 1) - _potential(t) <= h(t, s) * lead
        p.qed(summed.hypothesis, p.have(gain, falls, reciprocal_step(a=a0)), separation_rate)
    p.have(forall(t, between(0, t, end), root * _potential(t) <= (1 - gamma) / 6), summed)


@LATE.theorem(
    "pg.lemma7.step9",
    title="The head start of a₂ buries a₁ deeper",
    reading=_OURS,
    foil=Foil("3 for 2/3", share=3),
    method=TIMES,
)
def lemma5_sharpened(share: Real | int = R(2, 3)) -> Stating:
    yield "θ(s,a₂)", theta(end, s, a2) >= -share * log(1 - gamma)
    yield "θ(s,a₁)", theta(end, s, a1) <= -log(1 + X(s)) / 2 + log(1 - gamma) / 3
    p = yield proof
    p.know(clock["range"], large_X["X"])
    theta0, theta1, theta2 = (theta(end, s, action) for action in ACTIONS)
    there, level = (lemma5(t=end), centred["three"](t=end), X(s)), R(2, 3) * log(1 - gamma)
    large = p.have(theta0 >= log(1 + X(s)) / 4, there)
    rare = p.calculus(exp(-theta0) <= (1 - gamma) / 2, RANGES, p.use(large_X["(37)"]), large)
    near = rare, separation(t=end), p.calculus(1 - gamma <= root * exp(level), UNIT)
    ahead = p.have("θ(s,a₂)", near, exp_increases(x=-theta2, y=level))
    odds, size = theta1 - theta0, 1 + X(s)
    rare = p.have(exp(odds) <= 1 / size, in_rank["θ"](t=end), eq121["(121)"](t=end), X(s))
    same = p.calculus(log(1 / size) == -log(size), X(s) >= 320)
    p.have("θ(s,a₁)", rare, same, below_log(x=odds, y=1 / size), ahead, there)
