"""ℝⁿ, its probability vectors, and the functions of a vector that have a formula.

Each function serves the vectors of any ``Space``. The dimension n is a variable, so a lemma is
cited in another space as ``lemma(n=space.size)``.
"""

import functools
from collections.abc import Callable
from typing import Any

from verify.arithmetic import InputError
from verify.logic import *
from verify.logic.kernel.terms import Definition, Family, space_of
from verify.logic.printing.lettering import spelt
from verify.logic.vectors import dot, norm

n = integer("n")
"""The dimension."""
COORDINATES = Space.of("coordinates", n, "i", r"0 \le #1 < n")


@functools.cache
def points_of(space: Space) -> Kind:
    """The kind of all its vectors."""
    return space.vectors()


point = points_of(COORDINATES)
"""Makes a variable for a point of ℝⁿ."""


def point_sequence(name: str, tex: str = "") -> Family:
    """A variable for a sequence of points of ℝⁿ."""
    return family(name, tex or f"{spelt(name)}_{{#1}}", 1, "vector", space=COORDINATES)


def space_with(*terms: Any) -> Space:
    """The space of the vectors among these terms."""
    if not (space := space_of(*terms)):
        raise InputError('this takes a vector of a Space, such as point("x")')
    return space


class Notation:
    """A definition that every space has. Its parameters u and v are vectors, and r is a number."""

    def __init__(self, tex: str, names: str, body: Callable[..., Any]) -> None:
        self.tex, self.names, self.body = tex, names, body
        functools.update_wrapper(self, body)

    @functools.cache  # noqa: B019 - a notation lives as long as the theory
    def over(self, space: Space) -> Definition:
        parameters = [points_of(space)(x) if x in "uv" else real(x) for x in self.names]
        return define(self.tex, *parameters)(self.body)

    def __call__(self, *args: Term) -> Any:
        return self.over(space_with(*args))(*args)


def _notation(tex: str, names: str = "u") -> Callable[[Callable[..., Any]], Notation]:
    return functools.partial(Notation, tex, names)


def mass(u: Vector) -> Formula:
    """The sum of the entries."""
    return space_with(u).total(u)


@_notation(r"\|#1\|_2^2")
def squared(u: Vector) -> Formula:
    """The square of the ℓ2 norm, with no root taken."""
    return dot(u, u)


@_notation(r"#1 \in \Delta")
def in_simplex(u: Vector) -> Proposition:
    """It is a probability vector."""
    return all_of(u >= 0, mass(u) == 1)


distribution = COORDINATES.vectors(in_simplex)
"""Makes a variable for a probability vector."""


@_notation("Z(#1)")
def partition(u: Vector) -> Formula:
    """Σ exp(uᵢ)."""
    return space_with(u).total(lambda i: exp(u(i)))


@_notation(r"\operatorname{lse}(#1)")
def logsumexp(u: Vector) -> Formula:
    """log Σ exp(uᵢ)."""
    return log(partition(u))


@_notation(r"\operatorname{softmax}(#1)")
def softmax(u: Vector) -> Vector:
    """The probability vector that is proportional to exp(u)."""
    return space_with(u).entries(lambda i: exp(u(i) - logsumexp(u)))


@_notation(r"\operatorname{KL}(#1 \,\|\, #2)", "uv")
def kl(u: Vector, v: Vector) -> Formula:
    """Σ uᵢ log(uᵢ/vᵢ), where 0 log 0 = 0."""
    return space_with(u, v).total(lambda i: cases(u(i) > 0, u(i) * log(u(i) / v(i)), 0))


@_notation("H(#1)")
def entropy(u: Vector) -> Formula:
    """−Σ uᵢ log uᵢ, where 0 log 0 = 0."""
    return -space_with(u).total(lambda i: cases(u(i) > 0, u(i) * log(u(i)), 0))


@_notation(r"\operatorname{clip}_{#2}(#1)", "ur")
def onto_box(u: Vector, r: Formula) -> Vector:
    """The nearest point with all entries in [−r, r]."""
    return space_with(u).entries(lambda i: maximum(-r, minimum(r, u(i))))


@_notation(r"\operatorname{shrink}_{#2}(#1)", "ur")
def onto_ball(u: Vector, r: Formula) -> Vector:
    """The nearest point whose ℓ2 norm is at most r."""
    return u * (r / maximum(r, norm(u)))


NOTATIONS = (squared, in_simplex, partition, logsumexp, softmax, kl, entropy, onto_box, onto_ball)
