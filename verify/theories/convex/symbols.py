"""Variables for a function with its gradient, a set with its projection, and a norm with its dual.

A citation gives such a variable its value in one piece, as in ``lemma(f=h, N=L1)``. The value is
another variable, or one that is ``Known`` by a formula.
"""

from dataclasses import dataclass

from verify.logic.kernel.terms import Sort
from verify.logic.structures import Part

from .instances import DUAL
from .vectors import *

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


class Known:
    """A function, a set or a norm, with its parts, each by a formula.

    Each is read at a point of the space, so it serves a vector that names none.
    """

    def __init__(self, space: Space, at: _OfPoint, **parts: _OfPoint) -> None:
        self.space, self._at = space, _read(space, at)
        vars(self).update({role: _read(space, part) for role, part in parts.items()})

    def __call__(self, x: Vector) -> Any:
        return self._at(x)


def _read(space: Space, function: _OfPoint) -> _OfPoint:
    name = define("", points_of(space)("argument"))(lambda x: function(x))
    return lambda x: name.at([x])


def KnownFunction(value: _OfPoint, gradient: _OfPoint, space: Space = COORDINATES) -> Any:
    """A function and its gradient, each by a formula."""
    return Known(space, value, gradient=gradient)


@functools.cache
def lp(p: Any, space: Space = COORDINATES) -> Any:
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
    return Known(space, lambda x: norm(x, p), dual=lambda x: norm(x, DUAL[p]), steepest=steepest[p])


def box(r: Term, space: Space = COORDINATES) -> Known:
    """The vectors with all entries in [−r, r]."""
    return Known(space, lambda x: abs(x) <= r, nearest=lambda x: onto_box(x, r))


def ball(r: Term, space: Space = COORDINATES) -> Known:
    """The vectors whose ℓ2 norm is at most r."""
    return Known(space, lambda x: norm(x) <= r, nearest=lambda x: onto_ball(x, r))


def everywhere(space: Space = COORDINATES) -> Known:
    """The whole space."""
    return Known(space, lambda x: all_of(), nearest=lambda x: x)
