"""What Lemmas 19 and 10 share: Lemma 9, summed along a run whose later steps are accurate."""

from verify.papers.reps.theory import *

from ..duality import convex
from ..lemma03_dual_smoothness import lemma3_repaired
from ..lemma05_dual_bound import lemma5
from ..lemma09_biased_step import lemma9_on_a_box
from ..theory.convexity import a, b
from ..theory.kl_facts import D
from ..theory.sgd import (
    CONFIDENCE,
    SGD,
    L,
    T,
    U,
    X,
    average,
    bias,
    delta,
    ell,
    gap,
    noise,
    point,
    run,
    t,
    tau,
    within_boundary,
)
from .box import bounded_gradient, in_the_box, squared_at_most, wide
from .sums import Y, by_parts, early, logarithms, martingale

C, k, K = real("C"), real("k"), real("K")
"""The step is D/(2C√t), the bias at most k/√t, and the second-order term of Lemma 9 at most CK."""
ROOM = assume("room", [C > 0, eta * D <= C, K >= 0, 88 + 320 / beta**2 <= C * K])


def distance(t: Any) -> Any:
    return squared(point(t) - v_star)


def accurate(t: Any) -> list[Any]:
    return [l1(noise(t)) <= 8 / beta, l1(bias(t)) <= 4, l1(bias(t)) <= k / sqrt(t)]


@KL_REPS.lemma
def curvature() -> Stating:
    yield from DEFINED
    yield forall([a, b], between(0, remainder(b, a), 4 * eta / 2 * squared(b - a)))
    p = yield proof
    with p.show(p.statement.conclusions[""]):
        constant = p.have((1 + gamma) ** 2 * eta <= 4 * eta, mdp["γ"])
        smooth = p.use(lemma3_repaired["quadratic bound"](u=b, w=a))
        rough = p.have(remainder(b, a) <= 2 * eta * sup(b - a) ** 2, smooth, constant)
        p.qed(p.use(convex(u=b, w=a)), rough, facts.norms["ℓ2"](v=b - a))


@SGD.lemma
def stays() -> Stating:
    yield from (*REGULAR, assume(t >= 1))
    yield sup(point(t)) <= D
    p = yield proof
    p.know(mdp, p.use(wide))
    steps = p.use(run["from 0"]), p.use(run["step"])(t=t - 1)
    p.use(facts.sup_at_most(v=point(t), bound=D), steps, p.hypotheses[-1])


@SGD.lemma
def one_step() -> Stating:
    """Lemma 9 at an accurate step."""
    yield from (*REGULAR, ROOM, assume(t >= 1))
    yield assume("τ", tau(t) == D / (2 * C * sqrt(t)))
    yield assume("accurate", accurate(t))
    fall = C / D * sqrt(t) * (distance(t) - distance(t + 1))
    yield "gap", gap(point(t + 1)) <= fall + (D * K / 2 + 2 * D * k) / sqrt(t) + X(t)
    yield "noise", X(t) <= U
    p = yield proof
    p.know(mdp, p.have(D >= 1, p.use(wide)), p.have(sqrt(t) >= 1))
    here, away = point(t), point(t) - v_star
    inside = p.use(stays)
    far = p.use(in_the_box["ℓ∞"](v=here), inside)
    short = p.use(_short(x=eta, y=D, z=sqrt(t), step=tau(t)), p["τ"], p.hypotheses)
    lemma9 = lemma9_on_a_box(
        **{"f": J_D, "grad": gradient, "n": S, "L": 4 * eta, "radius": D, "tau": tau(t)},
        **{"x": here, "x_next": point(t + 1), "x_star": v_star, "noise": noise(t), "bias": bias(t)},
    )
    boxed = [
        p.have(forall(s, is_state(s), abs(v(s)) <= D), bound, facts.sup_bounds(v=v))
        for v, bound in ((here, inside), (v_star, p.use(lemma5)))
    ]
    moves = [p.use(run[clause]) for clause in ("step", "noise", "bias")]
    descends = p.use(lemma9, boxed, p.use(curvature), short, moves, name="Lemma 9")
    squares = [
        p.use(squared_at_most(v=v, bound=bound), why)
        for v, bound, why in (
            (gradient(here), 2, p.use(bounded_gradient(v=here))),
            (noise(t), 8 / beta, p["accurate"]),
            (bias(t), 4, p["accurate"]),
        )
    ]
    second = 2 * squared(gradient(here)) + 5 * squared(bias(t)) + 5 * squared(noise(t))
    fits = p.have(second <= 88 + 320 / beta**2, squares)
    paid = p.have(
        tau(t) * second <= tau(t) * C * K, p.have(second <= C * K, fits, p["room"]), short
    )
    signs = facts.norms["signs"]
    pull = p.have(
        l1(bias(t)) * sup(away) <= 2 * D * (k / sqrt(t)), p["accurate"], far, signs(v=bias(t))
    )
    values = {"x": distance(t) - distance(t + 1), "y": D, "z": sqrt(t), "step": tau(t)}
    p.have("gap", descends, paid, pull, X(t), p.use(_substituted(**values), p["τ"]))
    push = p.have(l1(noise(t)) * sup(away) <= U, p["accurate"], far, signs(v=noise(t)))
    p.have("noise", X(t), push, facts.pairing(u=noise(t), v=away))


x, y, z, length = map(real, ("x", "y", "z", "step"))


@lemma
def _short() -> Stating:
    yield assume(x > 0, y > 0, z >= 1, C > 0, x * y <= C, length == y / (2 * C * z))
    yield [length > 0, length * (4 * x) <= 2]


@lemma
def _substituted() -> Stating:
    yield assume(y > 0, z > 0, C > 0, length == y / (2 * C * z))
    yield x / (2 * length) == C / y * z * x
    yield length * C * K + 2 * y * (k / z) == (y * K / 2 + 2 * y * k) / z
    p = yield proof
    p.defined(p.hypotheses)
    p.qed(p.hypotheses)


@SGD.lemma
def jensen() -> Stating:
    yield from (*REGULAR, assume(T >= 1))
    yield T * gap(average(T)) <= total(t, 1, T, gap(point(t)))
    p = yield proof
    w, mean = average(T), p.use(run["average"])(t=T)

    def tangent(t: Any, s: Any) -> Any:
        return gradient(w)(s) * (point(t)(s) - w(s))

    count, ones = total(t, 1, T, 1), p.use(sum_of_constant(c=1, low=1, high=T))
    with p.each_term(over_states(total(t, 1, T, tangent(t, s))) == 0, s) as level:
        parts = gradient(w)(s) * total(t, 1, T, point(t)(s)) - gradient(w)(s) * w(s) * count
        p.qed(p.termwise(total(t, 1, T, tangent(t, s)) == parts), ones, mean)
    tangents = total(t, 1, T, inner(gradient(w), point(t) - w))
    with p.each_term(gap(w) * count + tangents <= total(t, 1, T, gap(point(t))), t) as above:
        p.use(convex(u=point(t), w=w))
    p.qed(above, level, ones, exchange(h=tangent, low=1, high=T, low_2=0, high_2=S - 1))


@SGD.lemma
def rate() -> Stating:
    """Y is the martingale's term: X at an accurate step, and 0 at an early one."""
    yield from (*REGULAR, CONFIDENCE, ROOM, assume(T >= 1, k >= 0))
    yield assume("τ", forall(t, t >= 1, tau(t) == D / (2 * C * sqrt(t))))
    yield assume("early", forall(t, t >= 1, t <= early, [k / sqrt(t) >= 2, Y(t) == 0]))
    yield assume("late", forall(t, t >= 1, t > early, [*accurate(t), Y(t) == X(t)]))
    yield assume("event", within_boundary(Y))
    terms = 4 * S * C + K + 4 * k + R("35.2") * sqrt(L(T, delta)) / beta + 4
    yield gap(average(T)) <= D / sqrt(T) * terms
    p = yield proof
    p.know(mdp, p.have(D >= 1, p.use(wide)), p.have(sqrt(T) >= 1))
    with p.show(forall(t, t >= 1, between(0, distance(t), 4 * S * D**2))) as distances:
        p.use(in_the_box["ℓ2"](v=point(t)), p.use(stays))
    with p.show(forall(t, t >= 1, between(0, gap(point(t)), 4 * D))) as gaps:
        p.use(in_the_box["gap"](v=point(t)), p.use(stays))
    cost, after = D * K / 2 + 2 * D * k, gap(point(t + 1))
    fall = cases(t > early, C / D * sqrt(t) * (distance(t) - distance(t + 1)), 0)
    with p.show(forall(t, t >= 1, [after <= fall + cost / sqrt(t) + Y(t), Y(t) <= U])) as each:
        with p.show(implies(t > early, each.goal)) as late:
            p.qed(p.use(one_step, p["τ"], p["late"], p["room"]), p["late"])
        with p.show(implies(t <= early, each.goal)) as soon:
            room = p.have(4 * D <= cost / sqrt(t), p["early"], p.have(sqrt(t) >= 1))
            p.qed(room, gaps(t=t + 1), p["early"], p.have(U >= 0))
        p.qed(late, soon)
    values = {"a": C / D, "K": cost, "W": 4 * S * D**2, "d": distance}
    summed = p.use(by_parts(e=lambda t: gap(point(t + 1)), **values), distances, each)
    logs = p.use(logarithms)
    noisy = p.use(martingale(scale=U, x=ell(T, delta), y=L(T, delta)), each, logs)
    before, rises = total(t, 1, T, gap(point(t))), total(t, 1, T, after - gap(point(t)))
    shift = p.termwise(before == total(t, 1, T, after) - rises)
    ends = telescoping(f=lambda t: gap(point(t)), low=1, high=T), gaps(t=[1, T + 1])
    shifted = p.have(before <= total(t, 1, T, after) + 4 * D, shift, ends)
    mean = p.use(jensen)
    root = sqrt(L(T, delta))
    slope = (C / D * (4 * S * D**2) + 2 * cost) + R("2.2") * U * root
    whole = p.have(T * gap(average(T)) <= slope * sqrt(T) + 4 * D, summed, noisy, shifted, mean)
    terms = 4 * S * C + K + 4 * k + R("35.2") * root / beta
    same = p.have(slope == D * terms)
    p.defined(logs)
    p.use(_divided(x=gap(average(T)), y=D, z=terms), whole, same)


@lemma
def _divided() -> Stating:
    yield assume(T >= 1, y >= 0, T * x <= y * z * sqrt(T) + 4 * y)
    yield x <= y / sqrt(T) * (z + 4)
    p = yield proof
    p.qed(p.hypotheses, p.have(sqrt(T) >= 1))
