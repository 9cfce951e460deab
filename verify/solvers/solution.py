"""Solve an exact MDP of a user's own, by any of the methods. Answers are mpmath numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import count, islice
from typing import Any, TypeVar

from verify.arithmetic import DIGITS, InputError, Number, Real, convert, dot, floating, rational
from verify.mdp import MDP, Model, Table
from verify.solvers import reps
from verify.solvers.optimal import deterministic_policy
from verify.solvers.policy_gradient import natural_pg, softmax_pg
from verify.solvers.reps.objectives import require_positive_q

METHODS = ("optimal", "pg", "npg", "reps")
STEPS = 200
MAX_REPS_STATES = 1000
_SMALL = 10
"""Up to this many states a dense solve is quicker than refinement."""

Watch = Callable[[int, Callable[[], Number]], None]
"""Hears of each step, with a function that computes, if it is called, the gap that remains."""

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Solution:
    """``values`` is V, or for REPS the dual v. ``objective`` is V(μ), or for REPS J_P.

    ``policy[s][a]`` and ``visitation[s][a]`` follow the MDP's order of states and actions.
    ``radius`` is a certified bound on the error of the optimal values and of their objective, or
    of the objective of the REPS optimum. An iterate has none. ``states`` and ``actions`` are the
    MDP's names.
    """

    values: Sequence[Number]
    policy: Table
    visitation: Table
    objective: Number
    radius: Number | None = None
    states: tuple[str, ...] = ()
    actions: tuple[tuple[str, ...], ...] = ()

    def __repr__(self) -> str:
        return f"<Solution: {len(self.values)} states, objective {Real(self.objective).text(10)}>"


def solve(
    M: MDP,
    method: str = "optimal",
    *,
    eta: Any = None,
    steps: int | None = None,
    alpha: Any = None,
    digits: int = DIGITS,
    watch: Watch | None = None,
) -> Solution:
    """Solve M by ``"optimal"`` (policy iteration), ``"pg"``, ``"npg"`` or ``"reps"``.

    ``eta`` is 1 unless given. Softmax and natural PG take ``steps`` steps, 200 unless given, from
    the uniform policy. REPS gives the regularised optimum, or with ``steps`` that iterate of
    accelerated descent; its regulariser is KL, or Tsallis with ``alpha``.
    """
    if method not in METHODS:
        raise InputError(f"the method is {method!r}; it must be one of {', '.join(METHODS)}")
    unused = {"optimal": ("eta", "steps", "alpha"), "reps": ()}.get(method, ("alpha",))
    for name, value in ("eta", eta), ("steps", steps), ("alpha", alpha):
        if value is not None and name in unused:
            raise InputError(f"{name} does not apply to the method {method}")
    eta = rational(1 if eta is None else eta)
    if eta <= 0:
        raise InputError(f"eta is {eta}, but it must be positive")
    if steps is not None and steps < 0:
        raise InputError(f"steps is {steps}, but it cannot be negative")
    M = convert(M, rational) if type(M.gamma) is not Fraction else M
    watch = watch or (lambda t, gap: None)
    if method == "optimal":
        found = _optimal(M, digits, watch)
    elif method == "reps":
        F = reps.KL(eta) if alpha is None else reps.Tsallis(eta, rational(alpha))
        found = _reps(M, F, steps, digits, watch)
    else:
        found = _gradient(M, method, eta, STEPS if steps is None else steps, digits, watch)
    return replace(convert(found, floating(digits)), states=M.states, actions=M.actions)


def _optimal(M: MDP, digits: int, watch: Watch) -> Solution:
    from verify.solvers.sparse import SparseMDP

    sparse, number = SparseMDP(M, digits), floating(digits)
    rounds = count(1)
    found = sparse.optimum(lambda bound: watch(next(rounds), lambda: number(bound)))
    V = [v if abs(v) > found.radius else Fraction(0) for v in found.V]
    pi = deterministic_policy(sparse, found.actions)
    # One radius for the solve, one for a value that became 0, and a unit in the last digit, which
    # covers rounding to binary and then to decimal.
    radius = 2 * found.radius + max(map(abs, V)) / 10 ** (digits - 1)
    values = [number(v) for v in V]
    return Solution(
        values, pi, sparse.evaluate(pi).visitation, number(dot(M.mu, V)), number(radius)
    )


def _gradient(
    M: MDP, method: str, eta: Fraction, steps: int, digits: int, watch: Watch
) -> Solution:
    working = _working_digits(M, eta, digits)
    mu = convert(M.mu, floating(working))
    best = cache(lambda: solve(M, digits=working).objective)
    ascent = softmax_pg if method == "pg" else natural_pg
    iterates = ascent(_model(M, working), floating(working)(eta))
    e = _last(iterates, steps, watch, lambda x: best() - dot(mu, x.evaluation.V)).evaluation
    return Solution(e.V, e.pi, e.visitation, dot(mu, e.V))


def _reps(M: MDP, F: reps.Regulariser, steps: int | None, digits: int, watch: Watch) -> Solution:
    require_positive_q(M)
    if steps is None:
        if M.S > MAX_REPS_STATES:
            raise InputError(
                f"{M.S:,} states are past the limit of {MAX_REPS_STATES:,} for the REPS optimum; "
                "ask for a number of steps instead"
            )
        found = reps.optimum(M, F, digits)
        return Solution(found.v, found.pi, found.lam, found.objective, found.radius)
    working = _working_digits(M, F.eta, digits)
    model = _model(M, working)
    M, F = convert((M, F), floating(working))

    def solution(v: Sequence[Number]) -> Solution:
        e = model.evaluate(reps.policy(M, reps.candidate(M, F, v)))
        return Solution(v, e.pi, e.visitation, reps.primal(M, F, e.visitation))

    def gap(iterate: Any) -> Number:
        return reps.dual(M, F, iterate.y) - solution(iterate.y).objective

    return solution(_last(reps.descent(M, F), steps, watch, gap).y)


def _last(iterates: Iterator[T], steps: int, watch: Watch, gap: Callable[[T], Number]) -> T:
    for t, iterate in enumerate(islice(iterates, steps + 1)):
        watch(t, partial(gap, iterate))
    return iterate


def _model(M: MDP, digits: int) -> Model:
    if M.S <= _SMALL:
        return convert(M, floating(digits))
    from verify.solvers.sparse import SparseMDP

    return SparseMDP(M, digits)


def _working_digits(M: MDP, eta: Number, digits: int) -> int:
    """A step multiplies the rounding of an advantage by about η r / (1 − γ)²; 1/η enters J_P."""
    reward = max(1, *(abs(r) for row in M.r for r in row))
    factor = Real(max(eta, 1 / eta) * reward / (1 - M.gamma) ** 3)
    return digits + 15 + math.ceil(float(factor.ball.log()) / math.log(10))
