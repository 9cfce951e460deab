"""Putting one model in the place of another's symbols. The kernel trusts this file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from verify.arithmetic import InputError
from verify.arithmetic.formula import Node
from verify.logic.kernel.terms import (
    BINDERS,
    Definition,
    Family,
    build,
    free,
    fresh,
    parts,
    sort,
    substitute,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Translated(Definition):
    """A name of one model, as it reads in another."""

    original: Definition
    translation: Translation


@dataclass(frozen=True, eq=False)
class Translation:
    """Gives fixed families ``values``. Call it on a formula, or on a definition.

    A definition that speaks of them becomes a new one, which ``tex`` may show otherwise. If the
    values have free variables, it takes those as further arguments, in the order of their names.
    """

    values: Mapping[Family, Definition]
    tex: Mapping[Definition, Any] = field(default_factory=dict)
    _variables: list[Node] = field(default_factory=list, init=False)
    _done: dict[Any, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for family, value in self.values.items():
            takes = tuple(map(sort, value.parameters))
            fits = sort(value.body) in (family.gives, family.gives == "real" and "integer")
            if not (family.fixed and takes == family.takes and fits):
                raise InputError(f"{family.name} is not fixed, or its value has other sorts")
        found = {x for value in self.values.values() for x in value.free if isinstance(x, Node)}
        self._variables.extend(sorted(found, key=lambda x: x.args[:3]))

    def __call__(self, x: Any) -> Any:
        if not isinstance(x, Node | Definition):
            return x
        if x not in self._done:
            self._done[x] = self._name(x) if isinstance(x, Definition) else self._node(x)
        return self._done[x]

    def _node(self, x: Node) -> Any:
        if x.op == "symbol":
            return x
        if x.op in BINDERS:
            (bound,), body = self._apart(x.args[:1], x.args[1])
            new = self(body), *map(self, x.args[2:])
            same = all(a is b for a, b in zip(new, (body, *x.args[2:])))
            return x if same else build(x.op, bound, *new)
        args = [self(part) for part in parts(x)]
        if x.op == "apply":
            return self.values[x.args[0]].at(args) if x.args[0] in self.values else x.args[0](*args)
        if x.op == "defined":
            name = self(x.args[0])
            return name(*args, *(() if name is x.args[0] else self._variables))
        return build(x.op, *args)

    def _name(self, name: Definition) -> Definition:
        parameters, body = self._apart(name.parameters, name.body)
        if self(body) is body:
            return name
        tex, more = self.tex.get(name, name.tex), len(self._variables)
        shown = (lambda *args: tex(*args[:-more])) if more and callable(tex) else tex
        own = (*parameters, *self._variables)
        return Translated(
            name.name, shown, own, self(body), name.opaque, original=name, translation=self
        )

    def _apart(self, bound: tuple[Any, ...], body: Any) -> tuple[list[Node], Any]:
        """Bound variables renamed, so that they capture none that a value brings."""
        taken = free(body) | {*self._variables, *bound}
        renamed: dict[Node, Node] = {}
        for x in (x for x in bound if x in {*self._variables}):
            renamed[x] = fresh(x, taken | {*renamed.values()})
        return [renamed.get(x, x) for x in bound], substitute(body, renamed)
