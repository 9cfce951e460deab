"""Crossing times by state, for a hard MDP of a user's own."""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.arithmetic import DIGITS, InputError, Real, convert, exact, precision
from verify.mdp import HardMDP

METHODS = ("auto", "steps", "flow")


@dataclass(frozen=True)
class CrossingTimes:
    """``primary[s]`` is the first t with V(s) ≥ τ_s, and ``adjoint[s]`` the first with
    V(s̄) ≥ τ_{s+1}, for s = 1…H. ``converged`` is the first t with ‖V* − V‖∞ ≤ 0.15.

    A time that never comes is None. ``method`` is ``"steps"`` or ``"flow"``. Both compute in
    float64, so a verdict that rests on a time is marked ``estimate``.
    """

    method: str
    primary: Mapping[int, Real | None]
    adjoint: Mapping[int, Real | None]
    converged: Real | None

    @property
    def relative_error(self) -> float:
        """The largest estimated relative error of a time; 0 if each is known to the step."""
        times = *self.primary.values(), *self.adjoint.values(), self.converged
        balls = [t.ball for t in times if t is not None]
        return max((float(t.rad() / t.mid()) for t in balls if t.rad() > 0), default=0.0)


def crossing_times(M: HardMDP, eta: object, method: str = "auto") -> CrossingTimes:
    """When each state learns under softmax PG from θ = 0, as ``verify crossings`` reports it."""
    from verify.solvers.crossings.times import crossings

    if method not in METHODS:
        raise InputError(f"the method is {method!r}; it must be one of {', '.join(METHODS)}")
    with precision(DIGITS):
        return crossings(convert(M, exact), exact(eta), method)
