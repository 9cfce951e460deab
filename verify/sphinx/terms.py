"""What a formula names: symbols, definitions and assumptions, and the lemmas that a proof cites.

The printer marks each with a key. On a page a mark becomes a link to the entry with that key.
"""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from docutils import nodes

from verify.logic.kernel.terms import Definition, Family
from verify.logic.printing.lettering import NAMED, OPEN
from verify.logic.printing.tex import Notation, using
from verify.logic.printing.wording import is_plain
from verify.logic.statements import Assumption, Lemma

_KEY = re.compile(f"{OPEN}([a-z0-9-]+){NAMED}")
_INFIX = re.compile(r"#\d[^#]*#\d")


@dataclass(eq=False)
class Terms:
    """The keys of one build."""

    things: dict[str, Any] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """What the book calls each auxiliary lemma, once all its pages are read."""
    _keys: dict[Any, str] = field(default_factory=dict)

    def key(self, thing: Any) -> str:
        """A family that is a variable has none, nor has a sign such as the order of vectors."""
        if isinstance(thing, Family) and not thing.fixed:
            return ""
        if isinstance(thing, Definition) and is_plain(thing):
            return ""
        if isinstance(thing, Family | Definition) and _INFIX.fullmatch(str(thing.tex)):
            return ""
        is_assumed = isinstance(thing, Assumption)
        identity = _identity(thing)
        if identity not in self._keys:
            kind = "lemma" if isinstance(thing, Lemma) else "term"
            key = stem = nodes.make_id(f"{kind}-{thing.label if is_assumed else thing.name}")
            count = 1
            while key in self.things:
                count += 1
                key = f"{stem}--{count}"
            self._keys[identity], self.things[key] = key, thing
        return self._keys[identity]

    def marking(self) -> AbstractContextManager[None]:
        """While it lasts, the printer marks what has a key."""
        return using(Notation(mark=self.key))


def _identity(thing: Any) -> Any:
    """Many statements make their own copy of one definition or assumption."""
    if isinstance(thing, Assumption):
        return thing.label, *map(id, thing.parts.values())
    if isinstance(thing, Definition):
        return thing.name, thing.tex, id(thing.body), *map(id, thing.parameters)
    return thing


def keys_in(node: nodes.Node) -> list[str]:
    """The keys that a part of a page links to."""
    keys: list[str] = []
    for each in node.findall(nodes.Element):
        is_formula = isinstance(each, nodes.math | nodes.math_block)
        keys += _KEY.findall(each.astext()) if is_formula else filter(None, [each.get("key")])
    return list(dict.fromkeys(keys))
