"""What the results on the Tsallis regulariser share: its convexity, and duality."""

from typing import Any

from verify.arithmetic.formula import Formula
from verify.logic import Derivation, Stating, assume, between, define, forall, lemma, real
from verify.papers.reps.model.axioms import mdp
from verify.papers.reps.model.facts import f
from verify.papers.reps.model.hypotheses import A2, A3
from verify.papers.reps.model.settings import ANY_MDP
from verify.papers.reps.model.symbols import (
    J_D,
    J_L,
    A,
    F,
    beta,
    candidate,
    eta,
    follows,
    gradient,
    i,
    induced,
    inner,
    is_distribution,
    is_mass,
    is_pair,
    is_policy,
    is_state,
    lam,
    marginal,
    optimum,
    over_pairs,
    q,
    s,
    u,
    v,
    v_star,
    w,
)
from verify.papers.reps.model.tsallis import (
    POSED,
    TSALLIS,
    advantages,
    alpha,
    c,
    c_prime,
    cost,
    marginal_cost,
    meets,
    poured,
    power,
    scaled,
    slope,
    x_star,
)

level = real("level")


def apart(lam: Any, w: Any) -> Formula:
    """The distance in ℓ1."""
    return over_pairs(abs(w(i) - lam(i)))


def above_tangent(lam: Any, w: Any) -> Formula:
    """How far F at w lies above its tangent at λ."""
    return F(w) - F(lam) - over_pairs(slope(lam, i) * (w(i) - lam(i)))


def pair_excess(x: Any, y: Any, weight: Any) -> Formula:
    return y * cost(y, weight) - x * cost(x, weight) - marginal_cost(x, weight) * (y - x)


@define(r"B_{#3}(#2, #1)", lam, w, i, opaque=True)
def excess(lam: Any, w: Any, i: Any) -> Any:
    """One pair's share of ``above_tangent``."""
    return pair_excess(lam(i), w(i), q(i))


def blend(x: Any, y: Any, weight: Any) -> Formula:
    return (alpha - 1) * weight + (2 - alpha) * (2 * x + y) / 3


def gain(lam: Any, u: Any) -> Formula:
    """What the conjugate maximises."""
    return over_pairs(lam(i) * u(i)) - F(lam)


@lemma(ANY_MDP)
def weights() -> Stating:
    yield A2
    yield forall(i, is_pair(i), q(i) > 0)


def signs(p: Derivation) -> None:
    """What a proof needs for its quotients and powers."""
    p.know(mdp, p.use(weights))


@lemma(TSALLIS)
def excesses() -> Stating:
    yield from (*POSED, assume(is_mass(lam), is_mass(w)))
    omega, least = blend(lam(i), w(i), q(i)), alpha / (2 * eta) * (w(i) - lam(i)) ** 2
    yield "sum", above_tangent(lam, w) == over_pairs(excess(lam, w, i))
    yield "each", forall(i, is_pair(i), [omega > 0, excess(lam, w, i) * omega >= least])


@lemma(TSALLIS)
def strongly_convex() -> Stating:
    """The counterpart of Pinsker's inequality."""
    yield from (*POSED, assume(is_distribution(lam), is_distribution(w)))
    yield above_tangent(lam, w) >= alpha / (2 * eta) * apart(lam, w) ** 2


@lemma(TSALLIS)
def suffices() -> Stating:
    """A distribution that meets the first-order conditions is the best, with room to spare."""
    yield from (*POSED, assume(is_distribution(lam), is_distribution(w)))
    yield assume("conditions", meets(lam, lambda i: f(i) - level))
    yield gain(lam, f) - gain(w, f) >= alpha / (2 * eta) * apart(lam, w) ** 2


@lemma(TSALLIS)
def pours() -> Stating:
    yield from (*POSED, assume("formula", forall(i, is_pair(i), lam(i) == poured(f(i), i))))
    yield "signs", is_mass(lam)
    yield "conditions", meets(lam, lambda i: f(i) - scaled(1))


@lemma(TSALLIS)
def candidates() -> Stating:
    yield from POSED
    yield "distribution", is_distribution(candidate(v))
    yield "conditions", meets(candidate(v), lambda i: A(v, i) + x_star(advantages(v)) - scaled(1))


@lemma(TSALLIS)
def induces() -> Stating:
    yield from POSED
    yield [is_policy(induced(v)), follows(candidate(v), induced(v))]


@lemma(TSALLIS)
def maximises() -> Stating:
    yield from (*POSED, assume(is_distribution(w)))
    yield J_D(v) - J_L(w, v) >= alpha / (2 * eta) * apart(candidate(v), w) ** 2


@lemma(TSALLIS)
def convex() -> Stating:
    yield from POSED
    yield J_D(u) >= J_D(w) + inner(gradient(w), u - w)


@lemma(TSALLIS)
def weak() -> Stating:
    yield from POSED
    yield optimum <= J_D(v)


@lemma(TSALLIS)
def strong() -> Stating:
    yield from (*POSED, A3)
    yield J_D(v_star) == optimum


@lemma(TSALLIS)
def powers() -> Stating:
    """The sizes of the powers of a table whose entries are at most 1."""
    yield from (*POSED, assume(forall(i, is_pair(i), between(0, lam(i), 1))))
    yield "β", 1 / power(beta) >= 1
    yield "ratios", forall(i, is_pair(i), between(0, power(lam(i) / q(i)), 1 / power(beta)))


@lemma(TSALLIS)
def constants() -> Stating:
    yield from (*POSED, A3)
    yield [c >= c_prime, c_prime > 0]


@lemma(ANY_MDP)
def shares() -> Stating:
    yield assume(is_distribution(lam))
    yield "pairs", forall(i, is_pair(i), between(0, lam(i), 1))
    yield "states", forall(s, is_state(s), between(0, marginal(lam, s), 1))
