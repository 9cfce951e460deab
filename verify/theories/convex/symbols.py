"""Variables for a function with its gradient, a set with its projection, and a norm with its dual.

A citation gives such a variable its value in one piece, as in ``lemma(f=h, N=L1)``. The value is
another variable, or one of the ``Known`` kinds here.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from verify.arithmetic import InputError
from verify.logic import *
from verify.logic.kernel.terms import Family, Sort
from verify.logic.printing.lettering import spelt
from verify.logic.structures import Part

from .instances import DUAL
from .vectors import *

__all__ = [
    "Function", "KnownFunction", "KnownNorm", "KnownRegion", "Norm", "Region", "any_norm", "ball",
    "box", "everywhere", "function", "lp", "region",
]  # fmt: skip

_OfPoint = Callable[[Vector], Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class Whole(Family):
    """A family of one vector, which has parts. Alone it is shown as ``letter``."""

    letter: str

    def _part(self, role: str, tex: str, gives: Sort) -> Part:
        name = f"{role}_{self.name}"
        return Part(name, tex, ("vector",), gives, space=self.space, whole=self, role=role)


class Function(Whole):
    """``f(x)`` is its value. Only a hypothesis such as ``convex(f)`` ties the gradient to it."""

    @functools.cached_property
    def gradient(self) -> Part:
        return self._part("gradient", rf"\nabla {self.letter}(#1)", "vector")


class Region(Whole):
    """``C(x)`` says that x lies in it."""

    @functools.cached_property
    def nearest(self) -> Part:
        """The projection on it, under ``has_projection``."""
        return self._part("nearest", rf"\Pi_{{{self.letter}}}(#1)", "vector")


class Norm(Whole):
    """``N(x)`` is the length of x, under ``is_norm``."""

    @functools.cached_property
    def dual(self) -> Part:
        """It is shown with a star, or without one if the norm has it."""
        tex = str(self.tex)
        return self._part("dual", tex[:-2] if tex.endswith("_*") else f"{tex}_*", "real")

    @functools.cached_property
    def steepest(self) -> Part:
        """A point of the unit ball whose inner product with the argument is greatest."""
        return self._part("steepest", "e(#1)", "vector")


@functools.cache
def function(name: str, tex: str = "", space: Space = COORDINATES) -> Function:
    """A variable for a real function of a vector, with its gradient or a subgradient."""
    letter = tex or spelt(name)
    return Function(name, f"{letter}(#1)", ("vector",), space=space, letter=letter)


@functools.cache
def region(name: str, tex: str = "", space: Space = COORDINATES) -> Region:
    """A variable for a set of vectors."""
    letter = tex or spelt(name)
    return Region(name, rf"#1 \in {letter}", ("vector",), "truth", space=space, letter=letter)


@functools.cache
def any_norm(name: str, tex: str = r"\|#1\|", space: Space = COORDINATES) -> Norm:
    """A variable for a norm."""
    return Norm(name, tex, ("vector",), space=space, letter=tex.replace("#1", r"\cdot"))


class _Known:
    """Each function is read at a point of the space, so it serves a vector that names none."""

    def __init__(self, space: Space, at: _OfPoint) -> None:
        self.space = space
        self._at = self._read(at)

    def __call__(self, x: Vector) -> Any:
        return self._at(x)

    def _read(self, function: _OfPoint) -> _OfPoint:
        name = define("", points_of(self.space)("argument"))(lambda x: function(x))
        return lambda x: name.at([x])


class KnownFunction(_Known):
    """A function and its gradient, each by a formula."""

    def __init__(self, value: _OfPoint, gradient: _OfPoint, space: Space = COORDINATES) -> None:
        super().__init__(space, value)
        self.gradient = self._read(gradient)


class KnownRegion(_Known):
    """A set and its projection, each by a formula."""

    def __init__(self, holds: _OfPoint, nearest: _OfPoint, space: Space = COORDINATES) -> None:
        super().__init__(space, holds)
        self.nearest = self._read(nearest)


class KnownNorm(_Known):
    """A norm, its dual and its steepest direction, each by a formula."""

    def __init__(self, length: _OfPoint, dual: _OfPoint, steepest: _OfPoint, space: Space) -> None:
        super().__init__(space, length)
        self.dual, self.steepest = self._read(dual), self._read(steepest)


@functools.cache
def lp(p: Any, space: Space = COORDINATES) -> KnownNorm:
    """The norm ℓp, for p = 1, 2 or "inf"."""

    def largest(x: Vector) -> Formula:
        return argmax(space.index, 0, space.size - 1, lambda i: abs(x(i)))

    steepest: dict[Any, _OfPoint] = {
        1: lambda x: space.entries(lambda i: cases(i == largest(x), cases(x(i) > 0, 1, -1), 0)),
        2: lambda x: x * cases(norm(x) > 0, 1 / norm(x), 0),
        "inf": lambda x: space.entries(lambda i: cases(x(i) > 0, 1, -1)),
    }
    if p not in steepest:
        raise InputError(f'a norm is 1, 2 or "inf", not {p!r}')
    return KnownNorm(lambda x: norm(x, p), lambda x: norm(x, DUAL[p]), steepest[p], space)


def box(r: Term, space: Space = COORDINATES) -> KnownRegion:
    """The vectors with all entries in [−r, r]."""
    return KnownRegion(lambda x: abs(x) <= r, lambda x: onto_box(x, r), space)


def ball(r: Term, space: Space = COORDINATES) -> KnownRegion:
    """The vectors whose ℓ2 norm is at most r."""
    return KnownRegion(lambda x: norm(x) <= r, lambda x: onto_ball(x, r), space)


def everywhere(space: Space = COORDINATES) -> KnownRegion:
    """The whole space."""
    return KnownRegion(lambda x: all_of(), lambda x: x, space)
