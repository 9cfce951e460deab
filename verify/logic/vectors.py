"""Finite vectors, written as on paper: order, inner products and norms."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from verify.arithmetic import InputError, sqrt
from verify.arithmetic.formula import Formula, Proposition
from verify.logic.kernel import language
from verify.logic.kernel.language import between, define, forall
from verify.logic.kernel.terms import Definition, Kind, Term, Vector, build, space_of

_SIGNS = {"<": "<", "≤": r"\le", ">": ">", "≥": r"\ge", "=": "="}
_NORMS = {1: "1", 2: "2", "inf": r"\infty"}


@dataclass(frozen=True, eq=False)
class Space(Kind):
    """The indices 0, …, size − 1, and the vectors over them. Call it for a variable index."""

    name: str = ""
    size: Any = 0
    letter: str = "i"
    at: Callable[..., Formula] | None = None
    """The index that several others stand for, so that a table is read as ``x(s, a)``."""

    @staticmethod
    def of(
        name: str, size: Formula | int, letter: str, member: str, draws: Any = None, at: Any = None
    ) -> Space:
        r"""``Space.of("states", S, "s", r"#1 \in \mathcal{S}")``."""
        i = language.integer(letter)
        inside: Definition = Definition(f"in {name}", member, (i,), between(0, i, size - 1))
        return Space("integer", inside, None, draws, name, size, letter, at)

    @functools.cached_property
    def index(self) -> Formula:
        return self(self.letter)

    def vectors(self, condition: Callable[..., Any] | None = None, draws: Any = None) -> Kind:
        """The kind of those vectors that meet a condition."""
        return Kind("vector", condition, self, draws)

    def entries(self, term: Callable[[Formula], Term]) -> Vector:
        """The vector whose entry i is ``term(i)``."""
        return language.entries(self.index, term)

    def total(self, term: Callable[[Formula], Term]) -> Formula:
        """The sum of ``term(i)`` over the indices."""
        return language.total(self.index, 0, self.size - 1, term)

    def greatest(self, term: Callable[[Formula], Term]) -> Formula:
        """The maximum of ``term(i)`` over the indices."""
        return language.greatest(self.index, 0, self.size - 1, term)

    def relation(self, a: Any, relation: str, b: Any) -> Proposition:
        """That each entry of ``a`` is so related to that of ``b``, or to the number ``b``."""
        return self._order(relation, isinstance(b, Vector))(a, b)

    @functools.cache  # noqa: B019 - a space lives as long as its theory
    def _order(self, relation: str, whole: bool) -> Definition:
        u, v, i = self._u, self._v if whole else language.real("c"), self.index
        body = forall(i, build(relation, u(i), v(i) if whole else v))  # type: ignore[operator]
        return Definition(relation, f"#1 {_SIGNS[relation]} #2", (u, v), body)

    @functools.cached_property
    def _u(self) -> Vector:
        return self.vectors()("u")

    @functools.cached_property
    def _v(self) -> Vector:
        return self.vectors()("v")

    @functools.cached_property
    def inner(self) -> Definition:
        @define(r"\langle #1, #2\rangle", self._u, self._v)
        def dot(u: Vector, v: Vector) -> Formula:
            return self.total(lambda i: u(i) * v(i))

        return dot

    @functools.cached_property
    def norms(self) -> dict[Any, Definition]:
        v = self._v
        bodies = {
            1: self.total(lambda i: abs(v(i))),
            2: sqrt(self.inner(v, v)),
            "inf": self.greatest(lambda i: abs(v(i))),
        }
        return {p: Definition("norm", rf"\|#1\|_{_NORMS[p]}", (v,), x) for p, x in bodies.items()}

    @property
    def notation(self) -> list[Any]:
        """Its definitions, which a statement need not repeat."""
        orders = (self._order(relation, whole) for relation in _SIGNS for whole in (True, False))
        return [self.condition, self.inner, *self.norms.values(), *orders]


def _space(*vectors: Vector) -> Space:
    if not all(isinstance(x, Vector) for x in vectors) or not (space := space_of(*vectors)):
        raise InputError("a norm or an inner product takes vectors of a Space")
    return space


def dot(u: Vector, v: Vector) -> Formula:
    """The inner product."""
    return _space(u, v).inner(u, v)


def norm(v: Vector, p: Literal[1, 2, "inf"] = 2) -> Formula:
    """The ℓ1, ℓ2 or ℓ∞ norm."""
    if p not in _NORMS:
        raise InputError(f'a norm is 1, 2 or "inf", not {p!r}')
    return _space(v).norms[p](v)
