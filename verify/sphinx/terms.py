"""What a formula names: symbols, definitions and assumptions, and the lemmas that a proof cites.

The printer marks each with a key. On a page a mark becomes a link to the entry with that key.
"""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from verify.logic.kernel.terms import Definition, Family
from verify.logic.printing.lettering import CLOSE, NAMED, OPEN, is_letter, unmarked
from verify.logic.printing.tex import Notation, using
from verify.logic.printing.wording import is_plain
from verify.logic.statements import Assumption, Lemma

_KEY = re.compile(f"{OPEN}([a-z0-9-]+){NAMED}")
_INNERMOST = re.compile(f"{_KEY.pattern}([^{OPEN}{CLOSE}]*){CLOSE}")
_INFIX = re.compile(r"#\d[^#]*#\d")
# It needs no package of MathJax, and its class passes MathJax's filter for safe pages.
_POINTER = r"\mmlToken{mspace}[class=mjx-%s]{}"


@dataclass(eq=False)
class Terms:
    """The keys of one build."""

    things: dict[str, Any] = field(default_factory=dict)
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

    def keys() -> Iterator[str]:
        for each in node.findall(nodes.Element):
            if isinstance(each, nodes.math | nodes.math_block):
                yield from _KEY.findall(each.astext())
            elif "key" in each:
                yield each["key"]

    return list(dict.fromkeys(keys()))


def set_marks(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Put an empty, named space before each marked term. The page's script links what follows."""
    is_linked = getattr(app.builder, "math_renderer_name", None) == "mathjax"
    for formula in doctree.findall(lambda x: isinstance(x, nodes.math | nodes.math_block)):
        text = formula.astext()
        while is_linked and (linked := _INNERMOST.sub(_pointed, text)) != text:
            text = linked
        formula[:] = [nodes.Text(unmarked(text))]


def _pointed(mark: re.Match[str]) -> str:
    # Braces around a lone letter would set its exponent apart from its index.
    return _POINTER % mark[1] + (mark[2] if is_letter(mark[2]) else f"{{{mark[2]}}}")
