"""The proof of Corollary 7, and the bound (*) that it shares with Theorem 5."""

from typing import Any

from verify.arithmetic import R, sqrt
from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, implies, lemma, proof, real
from verify.logic.library.powers import multiplied
from verify.papers.reps.corollary7_tsallis_optimum.proof_gradients import flat_in_l1, no_choice
from verify.papers.reps.corollary7_tsallis_optimum.statement import (
    corollary7,
    loss,
    step_count,
    xi,
)
from verify.papers.reps.corollary7_tsallis_optimum.steps import (
    count,
    gap,
    good_policy,
    reach,
)
from verify.papers.reps.lemma21_tsallis_gradient_to_policy.statement import lemma21
from verify.papers.reps.lemma24_tsallis_dual_rate import RUN, keeps_to_the_box, lemma24, numerator
from verify.papers.reps.model import axioms, facts
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.run import T, iterate
from verify.papers.reps.model.symbols import (
    J_D,
    S,
    actions,
    eta,
    gamma,
    gradient,
    induced,
    l1,
    sup,
    v,
    v_star,
)
from verify.papers.reps.model.tsallis import STANDARD, TSALLIS, D, alpha, c, c_prime
from verify.papers.reps.model.tsallis_facts import constants, induces, strong, weak

x, y, z, k = map(real, "xyzk")


@lemma(TSALLIS)
def in_the_box() -> Stating:
    yield from (*STANDARD, assume(S >= 2, sup(v) <= D))
    yield loss(v) <= l1(gradient(v)) * reach


@proof(in_the_box)
def _(p: Derivation) -> None:
    p.know(mdp)
    own, slope = induced(v), l1(gradient(v))
    lost = p.use(lemma21(policy=own, fallback=own, epsilon=slope), p.use(induces))
    near = p.have((1 + c) / (1 - gamma) + sup(v) <= reach, D, p.hypotheses[-1])
    p.qed(lost, near, p.have(slope >= 0, facts.norms["signs"](v=gradient(v))))


@lemma
def _squared() -> Stating:
    yield assume(x >= 0, x <= y * k, k > 0, y**2 <= z)
    yield (x / k) ** 2 <= z


@proof(_squared)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@proof(good_policy)
def _(p: Derivation) -> None:
    p.know(mdp)
    allowed, slope = 2 * S * actions * eta * gap / alpha, l1(gradient(v))
    far = p.have(reach > 0, p.use(constants))
    lost = p.have(loss(v) >= 0, p.use(axioms.attained["best"])(policy=induced(v)), p.use(induces))
    above = p.have(gap >= 0, p.use(weak), p.use(strong))
    p.defined(far)
    goal = (loss(v) / reach) ** 2 <= allowed
    with p.show(implies(S >= 2, actions >= 2, goal)) as several:
        within = p.have(8 * eta / alpha * gap <= allowed, above, p.have(S * actions >= 4))
        flat = p.have(slope**2 <= allowed, within, p.use(flat_in_l1))
        p.use(_squared(x=loss(v), y=slope, k=reach, z=allowed), lost, far, flat, p.use(in_the_box))
    with p.show(implies((S == 1) | (actions == 1), goal)) as trivial:
        p.qed(p.have(loss(v) == 0, lost, p.use(no_choice)), p.have(allowed >= 0, above))
    p.qed(several, trivial)


def needed() -> Formula:
    """The factor of T in (*), before κ ≤ 1/2 is used."""
    return 2 * S * sqrt(actions) * (D / reach) * sqrt(8)


@lemma
def _root() -> Stating:
    """The gradient x is at most a root of the gap y."""
    n, root = real("n"), sqrt(8)
    yield assume(n > 0, k > 0, z > 0, x**2 <= 8 * k * y, y <= 4 * k * z**2 / n**2)
    yield x * n <= 2 * root * k * z


@proof(_root)
def _(p: Derivation) -> None:
    n = real("n")
    root = p.calculus([sqrt(8) > 0, sqrt(8) ** 2 == 8])
    p.qed(p.have((x * n) ** 2 <= 32 * (k * z) ** 2, p.hypotheses), root)


@lemma
def _chained() -> Stating:
    n, whole = real("n"), real("whole")
    yield assume(n > 0, k > 0, x <= y * k, y * n <= z, z * k == whole)
    yield x * n <= whole


@proof(_chained)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


@lemma(RUN)
def rate() -> Stating:
    yield from (*STANDARD, assume(S >= 2, T >= 1))
    yield loss(iterate(T)) * T <= needed() * (eta * reach**2 / alpha)


@proof(rate)
def _(p: Derivation) -> None:
    p.know(mdp)
    v_T, size = iterate(T), S * sqrt(actions) * D
    slope, missed = l1(gradient(v_T)), J_D(v_T) - J_D(v_star)
    sizes = p.have([reach > 0, D > 0], p.use(constants), D)
    p.defined(sizes)
    same = p.have(numerator() == 4 * eta / alpha * size**2, D)
    falls = p.have(missed <= 4 * (eta / alpha) * size**2 / T**2, p.use(lemma24), same)
    flat = p.use(
        _root(x=slope, y=missed, z=size, k=eta / alpha, n=T), p.use(flat_in_l1(v=v_T)), falls, sizes
    )
    lost = p.use(in_the_box(v=v_T), p.use(keeps_to_the_box))
    most = 2 * sqrt(8) * (eta / alpha) * size
    whole, ranges = (
        needed() * (eta * reach**2 / alpha),
        p.have([c > 0, c_prime > 0], p.use(constants)),
    )
    same = p.calculus(most * reach == whole, ranges, gamma < 1, alpha > 1, actions >= 1)
    p.use(
        _chained(x=loss(v_T), y=slope, k=reach, z=most, n=T, whole=whole), lost, flat, sizes, same
    )


@lemma
def _divided() -> Stating:
    n = real("n")
    yield assume(n > 0, x * n <= y, z >= y, z <= k * n)
    yield x <= k


@proof(_divided)
def _(p: Derivation) -> None:
    p.qed(p.hypotheses)


def near_optimum(p: Derivation, counted: Any, offered: int, tolerance: Any, enough: Any) -> Any:
    """The loss is within the tolerance. ``counted`` says that the factor ``offered`` meets (*)."""
    unit, lost = eta * reach**2 / alpha, loss(iterate(T))
    factor = offered * S ** R(3, 2) * sqrt(actions)
    known = p.use(constants)
    sizes = p.have([reach > 0, D > 0, 2 * D <= reach], known, D)
    sign = p.have([unit > 0, factor > 0], sizes)
    same = p.have(step_count(offered * eta) == factor * unit)
    paid = p.have(factor * unit <= tolerance * T, enough, same)
    started = p.have(T >= 1, paid, sign)
    with p.show(implies(S >= 2, lost <= tolerance)) as several:
        within = p.use(counted(A=actions, share=D / reach), sizes)
        larger = p.use(
            multiplied(k=unit, a=factor, b=needed(), x=factor * unit, y=needed() * unit),
            within,
            sign,
        )
        ends = {"x": lost, "y": needed() * unit, "z": factor * unit, "k": tolerance}
        p.use(_divided(n=T, **ends), p.use(rate, started), larger, paid, started)
    return p.have(lost <= tolerance, several, no_choice(v=iterate(T)))


@proof(corollary7)
def _(p: Derivation) -> None:
    p.know(mdp)
    near_optimum(p, count, 4, xi, p.have(step_count(4 * eta) <= xi * T, p["T is large"]))
