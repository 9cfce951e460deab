"""Policy gradient methods under the softmax parameterisation π(·|s) = softmax θ(s,·).

Softmax PG steps by η ∂V(μ)/∂θ(s,a) = η d(s) π(a|s) A(s,a) / (1 − γ), equations (9a) and (9b) of
Li, Wei, Chi, Gu and Chen. Natural PG steps by η A(s,a) / (1 − γ).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from verify.arithmetic import Number, softmax
from verify.mdp import Evaluation, Model, Table


@dataclass(frozen=True)
class Iterate:
    """θ at step t, and the evaluation of its policy."""

    t: int
    theta: Table
    evaluation: Evaluation


def softmax_policy(theta: Table) -> Table:
    """π_θ of (7)."""
    return tuple(softmax(row) for row in theta)


def gradient(M: Model, e: Evaluation) -> Table:
    """∂V(μ)/∂θ(s,a), by (9b)."""
    return tuple(
        tuple(d * p * A / (1 - M.gamma) for p, A in zip(pi, advantages))
        for d, pi, advantages in zip(e.d, e.pi, e.A)
    )


def softmax_pg(M: Model, eta: Number, theta: Table | None = None) -> Iterator[Iterate]:
    """The iterates of softmax PG, without end, from ``theta`` or else from θ = 0."""
    return _ascent(M, eta, theta, lambda e: gradient(M, e))


def natural_pg(M: Model, eta: Number, theta: Table | None = None) -> Iterator[Iterate]:
    """The iterates of natural PG, without end, from ``theta`` or else from θ = 0."""
    return _ascent(M, eta / (1 - M.gamma), theta, lambda e: e.A)


def _ascent(
    M: Model, eta: Number, theta: Table | None, direction: Callable[[Evaluation], Table]
) -> Iterator[Iterate]:
    if theta is None:
        theta = tuple((M.gamma * 0,) * n for n in M.shape)
    for t in count():
        e = M.evaluate(softmax_policy(theta))
        yield Iterate(t, theta, e)
        theta = tuple(
            tuple(x + eta * g for x, g in zip(row, step)) for row, step in zip(theta, direction(e))
        )
