"""The proofs of ``tsallis_facts``."""

from typing import Any

from verify.arithmetic import maximum
from verify.logic import Derivation, Stating, assume, between, forall, implies, lemma, proof, real
from verify.logic.library.powers import (
    bend,
    multiplied,
    power_bends,
    power_rises,
    power_sign,
    root_undone,
)
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import f
from verify.papers.reps.model.hypotheses import ETA
from verify.papers.reps.model.symbols import (
    J_L,
    A,
    beta,
    candidate,
    eta,
    i,
    is_pair,
    lam,
    optimum,
    over_pairs,
    pi_eta,
    q,
    state,
    u,
    v,
    v_star,
    visitation,
    w,
)
from verify.papers.reps.model.tsallis import (
    RANGE,
    TSALLIS,
    advantages,
    alpha,
    c,
    c_prime,
    cost,
    filled,
    multipliers,
    power,
    regulariser,
    scaled,
    slope,
    tilt,
    tilted,
    x_star,
)
from verify.papers.reps.model.tsallis_facts import (
    apart,
    blend,
    candidates,
    constants,
    convex,
    excess,
    excesses,
    induces,
    level,
    maximises,
    pair_excess,
    pours,
    powers,
    shares,
    signs,
    strong,
    strongly_convex,
    suffices,
    weak,
    weights,
)

x, y, z, k = map(real, "xyzk")


@lemma(TSALLIS)
def _pair_bends() -> Stating:
    yield from (ETA, RANGE, assume(x >= 0, y >= 0, z > 0))
    yield pair_excess(x, y, z) * blend(x, y, z) >= alpha / (2 * eta) * (y - x) ** 2


@proof(_pair_bends)
def _(p: Derivation) -> None:
    a, b, e = x / z, y / z, alpha - 1
    bent, mean = bend(a, b, e), e + (1 - e) * (2 * a + b) / 3
    factor, least = scaled(z**2), e * (1 + e) * (b - a) ** 2 / 2
    unit = p.use(power_bends(x=a, y=b, e=e))
    left = p.calculus(pair_excess(x, y, z) * blend(x, y, z) == factor * (bent * mean), p.hypotheses)
    right = p.calculus(alpha / (2 * eta) * (y - x) ** 2 == factor * least, p.hypotheses)
    sides = {"x": left.formula.args[0], "y": right.formula.args[0]}
    p.use(
        multiplied(k=factor, a=bent * mean, b=least, **sides),
        unit,
        left,
        right,
        p.have(factor >= 0),
    )


@proof(weights)
def _(p: Derivation) -> None:
    p.qed(p["Assumption 2"])


@proof(excesses)
def _(p: Derivation) -> None:
    signs(p)
    penalties = [p.use(regulariser(lam=each)) for each in (lam, w)]
    whole = [over_pairs(each(i) * cost(each(i), q(i))) for each in (lam, w)]
    tangent = over_pairs(slope(lam, i) * (w(i) - lam(i)))
    parts = whole[1] - whole[0] - tangent == over_pairs(excess(lam, w, i))
    p.have("sum", penalties, p.termwise(parts, excess(lam, w, i), slope(lam, i)))
    with p.show("each"):
        ranges = p.have([lam(i) >= 0, w(i) >= 0, q(i) > 0])
        bent = p.use(_pair_bends(x=lam(i), y=w(i), z=q(i)), ranges)
        omega, own = blend(lam(i), w(i), q(i)), pair_excess(lam(i), w(i), q(i))
        same = p.have(excess(lam, w, i) * omega == own * omega, excess(lam, w, i))
        p.qed(bent, same, p.have(omega > 0, ranges))


@lemma
def _above_line() -> Stating:
    d = real("d")
    yield assume(z > 0, k > 0, x * z >= k * y**2)
    yield x >= k * (2 * d * abs(y) - d**2 * z)


@proof(_above_line)
def _(p: Derivation) -> None:
    p.qed()


@proof(strongly_convex)
def _(p: Derivation) -> None:
    signs(p)
    pairs, d, modulus = p.use(excesses), apart(lam, w), alpha / (2 * eta)
    omega, whole = blend(lam(i), w(i), q(i)), over_pairs(excess(lam, w, i))
    mixed = (alpha - 1) * over_pairs(q) + (2 - alpha) * (2 * over_pairs(lam) + over_pairs(w)) / 3
    unit = p.have(
        over_pairs(omega) == 1, p.termwise(over_pairs(omega) == mixed), mdp["q"], p.hypotheses[-2:]
    )
    with p.each_term(
        whole >= 2 * modulus * d * d - modulus * d**2 * over_pairs(omega), i
    ) as summed:
        p.use(_above_line(x=excess(lam, w, i), y=w(i) - lam(i), z=omega, k=modulus, d=d), pairs)
    p.qed(summed, unit, pairs)


@proof(suffices)
def _(p: Derivation) -> None:
    tangent = over_pairs(slope(lam, i) * (w(i) - lam(i)))
    gained = over_pairs(w(i) * f(i)) - over_pairs(lam(i) * f(i))
    moved = level * over_pairs(w) - level * over_pairs(lam)
    linear = p.termwise(gained <= tangent + moved, p["conditions"], p.hypotheses[-3:-1])
    p.qed(linear, p.use(strongly_convex), p.hypotheses[-3:-1])


@proof(pours)
def _(p: Derivation) -> None:
    signs(p)
    height = eta * (alpha - 1) / alpha * maximum(f(i), 0)
    root = height ** (1 / (alpha - 1))
    with p.show(forall(i, is_pair(i), [lam(i) >= 0, power(lam(i) / q(i)) == height])) as ratios:
        undone = p.use(root_undone(x=height, e=alpha - 1))
        p.qed(undone, p.have([lam(i) / q(i) == root, lam(i) >= 0], p["formula"], undone))
    p.know(p.have("signs", ratios))
    with p.show("conditions"):
        level = p.have(slope(lam, i) == maximum(f(i), 0) - scaled(1), ratios, slope(lam, i))
        wet = p.have(implies(lam(i) > 0, f(i) > 0), ratios)
        p.qed(level, wet)


@proof(candidates)
def _(p: Derivation) -> None:
    signs(p)
    formula, own = p.use(tilted(gains=advantages(v))), tilt(advantages(v))
    shape = p.use(pours(lam=candidate(v), f=lambda i: A(v, i) + x_star(advantages(v))), formula)
    p.know(shape)
    same = p.termwise(over_pairs(candidate(v)) == over_pairs(own), formula)
    p.have("distribution", shape, same, p.use(filled(gains=advantages(v))))
    p.have("conditions", shape)


@proof(induces)
def _(p: Derivation) -> None:
    p.qed(p.use(facts.own_policy(lam=candidate(v)), p.use(candidates["distribution"])))


@proof(maximises)
def _(p: Derivation) -> None:
    own, nu = candidate(v), scaled(1) - x_star(advantages(v))
    best = p.use(suffices(lam=own, f=lambda i: A(v, i), level=nu), p.use(candidates))
    p.qed(best, p.use(axioms.dual["value"]), J_L(own, v), J_L(w, v))


@proof(convex)
def _(p: Derivation) -> None:
    below = p.use(maximises(w=candidate(w), v=u), p.use(candidates["distribution"](v=w)))
    p.qed(below, p.use(facts.linear_in_prices["tangent"](v=w)))


def _at_optimum(p: Derivation, prices: Any) -> Any:
    """The best visitation is a distribution, and pays nothing at any prices."""
    best = visitation(pi_eta)
    p.use(axioms.attained["policy"])
    p.use(facts.unit_mass(policy=pi_eta))
    balance = p.use(axioms.flow["balance"](policy=pi_eta))
    free = p.have(
        J_L(best, prices) == optimum,
        facts.lagrangian["balanced"](lam=best, v=prices),
        balance,
        optimum,
    )
    return free


@proof(weak)
def _(p: Derivation) -> None:
    p.qed(_at_optimum(p, v), p.use(maximises(w=visitation(pi_eta))))


@proof(strong)
def _(p: Derivation) -> None:
    best, own, free = visitation(pi_eta), candidate(v_star), _at_optimum(p, v_star)
    shape = p.use(candidates["distribution"](v=v_star))
    unbeaten = p.use(
        suffices(lam=best, w=own, f=lambda i: A(v_star, i), level=0), p.use(multipliers), shape
    )
    below = p.have(
        J_L(own, v_star) <= J_L(best, v_star), unbeaten, J_L(own, v_star), J_L(best, v_star)
    )
    p.qed(free, below, p.use(axioms.dual["value"](v=v_star)), p.use(weak(v=v_star)))


@proof(powers)
def _(p: Derivation) -> None:
    small = p.have(beta <= 1, p.use(facts.small_beta))
    p.calculus("β", beta > 0, small, p["1 < α ≤ 2"])
    inverse = p.calculus(power(1 / beta) == 1 / power(beta), beta > 0, p["1 < α ≤ 2"])
    with p.show("ratios"):
        ratio = lam(i) / q(i)
        bounded = p.have(between(0, ratio, 1 / beta))
        p.qed(
            bounded,
            inverse,
            power_sign(x=ratio, e=alpha - 1),
            power_rises(x=ratio, y=1 / beta, e=alpha - 1),
        )


@proof(constants)
def _(p: Derivation) -> None:
    p.qed(c, c_prime)


@proof(shares)
def _(p: Derivation) -> None:
    sums = p.use(facts.marginals, p.hypotheses)
    states = p.have("states", sums, p.hypotheses)
    p.have("pairs", sums, states(s=state(i)), mdp["states"], p.hypotheses)
