"""What a formula names: symbols, definitions and assumptions, and the lemmas that a proof cites.

The printer marks each with a key. On a page a mark becomes a link to the entry with that key.
"""

import re
from contextlib import AbstractContextManager
from typing import Any

from docutils import nodes

from verify.logic.kernel.terms import Definition, Family
from verify.logic.printing.lettering import NAMED, OPEN
from verify.logic.printing.tex import Notation, using
from verify.logic.printing.wording import is_plain
from verify.logic.statements import Assumption, Lemma
from verify.report.document import distinct

_KEY = re.compile(f"{OPEN}([a-z0-9-]+){NAMED}")
_INFIX = re.compile(r"#\d[^#]*#\d")


class Terms:
    """The keys of one build, the ``things`` that have them, and the ``names`` that the book gives
    its auxiliary lemmas once all its pages are read."""

    def __init__(self) -> None:
        self.things, self.names, self._keys = dict[str, Any](), dict[str, str](), dict[Any, str]()

    def key(self, thing: Any) -> str:
        """A family that is a variable has none, nor has a sign such as the order of vectors."""
        if isinstance(thing, Family) and not thing.fixed:
            return ""
        if isinstance(thing, Definition) and is_plain(thing):
            return ""
        if isinstance(thing, Family | Definition) and _INFIX.fullmatch(str(thing.tex)):
            return ""
        if (identity := _identity(thing)) not in self._keys:
            kind = "lemma" if isinstance(thing, Lemma) else "term"
            name = thing.label if isinstance(thing, Assumption) else thing.name
            key = distinct(nodes.make_id(f"{kind}-{name}"), self.things)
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
