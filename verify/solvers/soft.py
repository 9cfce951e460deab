"""Entropy-regularised values, where a policy also earns τ times its entropy at every step.

    V_τ^π = (I − γP_π)⁻¹ (r_π + τ H(π)),    Q_τ^π = r + γ P V_τ^π,
    (T_τ v)(s) = τ log Σ_a exp((r + γPv)(s,a) / τ),    V_τ* = T_τ V_τ*.

T_τ contracts by γ, so any v has ‖v − V_τ*‖∞ ≤ ‖T_τ v − v‖∞ / (1 − γ). That is the certificate.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

from verify.arithmetic import (
    InputError,
    Number,
    Real,
    Undecided,
    Vector,
    convert,
    entropy,
    flat,
    logsumexp,
    minus,
    norm,
    plus,
    softmax,
)
from verify.arithmetic.dual import Dual
from verify.arithmetic.lanes import anywhere
from verify.arithmetic.real import wrap
from verify.mdp import MDP, Evaluation, Table

_ROUNDS = 500


@dataclass(frozen=True)
class SoftOptimum:
    """``V`` is V_τ*, ``Q`` is r + γPV_τ*, and ``pi`` is the optimal policy softmax(Q/τ)."""

    V: Vector
    Q: Table
    pi: Table


def soft_evaluate(M: MDP, pi: Table, tau: Number) -> Evaluation:
    """V_τ^π and Q_τ^π. The advantage ``A`` is Q − V, without the term −τ log π."""
    rewards = tuple(tuple(r + tau * h for r in row) for row, h in zip(M.r, map(entropy, pi)))
    e = replace(M, r=rewards).evaluate(pi)
    return Evaluation(pi, e.V, lambda: M.backup(e.V), lambda: e.d)


def soft_backup(M: MDP, v: Vector, tau: Number) -> Vector:
    """The soft Bellman operator T_τ v."""
    return tuple(tau * logsumexp(row) for row in _logits(M, v, tau))


def soft_optimal(M: MDP, tau: Number) -> SoftOptimum:
    """The regularised optimum, by soft policy iteration. On exact numbers it is enclosed."""
    if isinstance(M.gamma, Fraction):
        M = convert(M, Real)
    chances = [p for rows in M.successors for row in rows for _, p in row]
    if any(isinstance(x, Dual) for x in (tau, M.gamma, *flat(M.r), *chances)):
        raise InputError("the regularised optimum has no certified derivative; use soft_evaluate")
    v: Vector = (M.gamma * 0,) * M.S
    for round in range(_ROUNDS):
        residual = minus(soft_backup(M, v, tau), v)
        # Newton's step evaluates the soft-greedy policy, with the residual as its reward.
        rewards = tuple((x,) * n for x, n in zip(residual, M.shape))
        step = replace(M, r=rewards).evaluate(softmax(_logits(M, v, tau))).V
        better = tuple(map(_point, plus(v, step)))
        # From the second round on the values rise, until rounding takes over.
        if round and not _rises(sum(step), sum(minus(better, v))):
            break
        v = better
    else:
        raise Undecided(f"soft policy iteration did not settle in {_ROUNDS} rounds")
    if type(v[0]) is Real:
        radius = norm(residual, "inf") / (1 - M.gamma)
        v = tuple(x + Real.between(-radius, radius) for x in v)
    return SoftOptimum(v, M.backup(v), softmax(_logits(M, v, tau)))


def _logits(M: MDP, v: Vector, tau: Number) -> Table:
    if not hasattr(tau, "free_symbols") and tau <= 0:
        raise InputError(f"τ is {tau}, but it must be positive")
    return tuple(tuple(q / tau for q in row) for row in M.backup(v))


def _point(x: Number) -> Number:
    """Any v will do for the certificate, so an iterate sheds its error."""
    return wrap(x.ball.mid(), x.evidence) if type(x) is Real else x


def _rises(step: Number, change: Number) -> bool:
    return (step > 0).truth is True if type(step) is Real else anywhere(change > 0)
