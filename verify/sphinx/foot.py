"""The foot of a page: the notation that it uses, and the lemmas that its proofs are first to cite.

So a page defines each of its symbols, also on paper.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

from verify.logic.kernel.terms import Definition, Family
from verify.logic.statements import Assumption, Lemma
from verify.sphinx.checks import checks_of
from verify.sphinx.docstrings import documented, is_named_by
from verify.sphinx.elements import counted
from verify.sphinx.entries import entry
from verify.sphinx.folding import folded
from verify.sphinx.places import places
from verify.sphinx.terms import keys_in

_KINDS = (Assumption, Family, Definition)
"""The order of the notation."""


def note_terms(app: Sphinx, doctree: nodes.document) -> None:
    foot = checks_of(app).feet[app.env.docname]
    foot.paper = doctree.get("paper", "")
    foot.wanted += keys_in(doctree)
    foot.shown |= {id for node in doctree.findall(nodes.compound) for id in node["ids"]}


def gather(app: Sphinx, env: BuildEnvironment) -> None:
    """Give each page the entries that it links to, and those that they link to."""
    checks, members = checks_of(app), documented()

    @cache
    def made(key: str) -> tuple[nodes.Element, list[str], str]:
        thing = checks.terms.things[key]
        text = next((x.text for x in members if is_named_by(x, thing)), "")
        return (element := entry(key, text, checks)), keys_in(element), text

    for page in dict.fromkeys([*env.collect_relations(), *sorted(checks.feet)]):
        foot = checks.feet[page]
        for key in foot.wanted:
            thing = checks.terms.things[key]
            if key in foot.shown or (isinstance(thing, Lemma) and key in places(env)):
                continue
            element, more, text = made(key)
            places(env).setdefault(key, (page, key))
            foot.shown.add(key)
            foot.entries.append(element)
            foot.wanted += more
            for name in _names(thing, text):
                checks.named.setdefault((foot.paper, name), key)


def _names(thing: Any, text: str) -> Iterator[str]:
    """What prose may call it: an assumption's label, or an equation that a docstring cites."""
    if isinstance(thing, Assumption):
        yield thing.label.removeprefix("(").removesuffix(")")
    elif isinstance(thing, Definition):
        yield from re.findall(r"(?<!\S)\((\d+[a-z]?)\)", text)


class AddFoot(SphinxPostTransform):
    default_priority = 5  # before references are resolved, since the entries hold some

    def run(self, **_: Any) -> None:
        checks = checks_of(self.app)
        entries = checks.feet[self.env.docname].entries

        def of(kind: type) -> list[nodes.Node]:
            things = checks.terms.things
            return [x.deepcopy() for x in entries if isinstance(things[x["ids"][0]], kind)]

        folds = []
        if notation := [x for kind in _KINDS for x in of(kind)]:
            folds.append(folded([nodes.Text("The notation of this page")], notation, aside=False))
        if lemmas := of(Lemma):
            heading = f"The machine's proofs cite {counted(len(lemmas), 'auxiliary lemma')}"
            folds.append(folded([nodes.Text(heading)], lemmas))
        if folds:
            self.document += nodes.compound("", *folds, classes=["page-foot"])
