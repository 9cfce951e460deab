"""The foot of a page: the notation that it uses, and the lemmas that its proofs are first to cite.

So a page defines each of its symbols, also on paper.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from docutils import nodes

from verify.logic.kernel.terms import Definition, Family
from verify.logic.statements import Assumption, Lemma
from verify.sphinx.checks import Checks, Foot
from verify.sphinx.elements import counted
from verify.sphinx.entries import entry
from verify.sphinx.folding import folded
from verify.sphinx.places import later
from verify.sphinx.source import documented, is_named_by
from verify.sphinx.terms import keys_in


def note_terms(checks: Checks, doctree: nodes.document) -> None:
    foot = checks.feet[checks.page]
    foot.paper = doctree.get("paper", "")
    foot.wanted += keys_in(doctree)
    foot.shown |= {id: None for node in doctree.findall(nodes.compound) for id in node["ids"]}
    doctree += later(checks, lambda: _folds(foot, checks))


def gather(checks: Checks, env: Any) -> None:
    """Give each page the entries that it links to, and those that they link to."""
    members, things, names = documented(), checks.terms.things, checks.terms.names

    @cache
    def made(key: str) -> tuple[nodes.Element, list[str], str]:
        text = next((x.text for x in members if is_named_by(x, things[key])), "")
        return (element := entry(key, text, checks)), keys_in(element), text

    for page in dict.fromkeys([*env.collect_relations(), *sorted(checks.feet)]):
        foot = checks.feet[page]
        for key in foot.wanted:
            if key in foot.shown or (isinstance(things[key], Lemma) and key in checks.places):
                continue
            foot.shown[key], more, text = made(key)
            checks.places.setdefault(key, (page, key))
            foot.wanted += more
            for name in _names(things[key], text):
                checks.named.setdefault((foot.paper, name), key)
        for key in (key for key in foot.shown if isinstance(things.get(key), Lemma)):
            names.setdefault(key, f"Fact {len(names) + 1}")


def _names(thing: Any, text: str) -> Iterator[str]:
    """What prose may call it: an assumption's label, or an equation that a docstring cites."""
    if isinstance(thing, Assumption):
        yield thing.label.removeprefix("(").removesuffix(")")
    elif not isinstance(thing, Lemma):
        yield from re.findall(r"(?<!\S)\((\d+[a-z]?)\)", text)


def _folds(foot: Foot, checks: Checks) -> list[nodes.Node]:
    def of(kind: type) -> list[nodes.Node]:
        added = ((checks.terms.things[key], x) for key, x in foot.shown.items() if x is not None)
        return [x.deepcopy() for thing, x in added if isinstance(thing, kind)]

    folds = []
    if notation := [*of(Assumption), *of(Family), *of(Definition)]:
        folds.append(folded([nodes.Text("The notation of this page")], notation, aside=False))
    if lemmas := of(Lemma):
        heading = f"The machine's proofs cite {counted(len(lemmas), 'auxiliary fact')}"
        folds.append(folded([nodes.Text(heading)], lemmas))
    return [nodes.compound("", *folds, classes=["page-foot"])] if folds else []
