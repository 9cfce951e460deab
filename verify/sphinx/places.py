"""Links to the places of a book, and the parts of a page that wait until all places are known."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from docutils import nodes
from sphinx import addnodes

from verify.sphinx.checks import Checks
from verify.sphinx.elements import badge, joined, status


def label(id: str) -> str:
    """The cross-reference label of a claim."""
    return f"claim-{id.lower()}"


def link(id: str, checks: Checks) -> nodes.Node:
    """A claim's name, as a link to its block."""
    return link_to(label(id), checks.name(id))


def link_to(name: str, text: str) -> nodes.Node:
    """A link to a label."""
    kind = {"refdomain": "std", "reftype": "ref", "refexplicit": True, "refwarn": True}
    return addnodes.pending_xref("", nodes.inline("", text), reftarget=name, **kind)


def fact(lemma: Any, checks: Checks) -> nodes.Node:
    """A link to an auxiliary lemma, which brings its entry into the book."""
    key = checks.terms.key(lemma)
    return later(checks, lambda: [link_to(key, checks.terms.names[key])], key=key)


def named_verdict(id: str, checks: Checks, parts: Sequence[str] = ()) -> nodes.Node:
    """A link to a claim, with its verdict; for an id with ``parts``, with each of theirs."""
    ids = parts or [id]
    results = {status(checks.results[part]): checks.results[part] for part in ids}
    shown = [link_to(label(ids[0]), checks.name(id)), *map(badge, results.values())]
    return nodes.inline("", "", *joined(shown, " "), paper=id.partition(".")[0])


def see_also(checks: Checks, opening: str, targets: Mapping[str, str]) -> nodes.Node:
    """A singular noun, and a link to each label that some page has. Without one, nothing."""

    def found() -> list[nodes.Node]:
        links = [link_to(name, text) for name, text in targets.items() if name in checks.places]
        return [nodes.Text(f"{opening}{'s' * bool(links[1:])} "), *joined(links)] if links else []

    return later(checks, found)


class waiting(nodes.General, nodes.Inline, nodes.Element):
    """It stands for what ``later`` was given."""


def later(checks: Checks, make: Callable[[], Sequence[nodes.Node]], **marks: str) -> nodes.Element:
    """What ``make`` gives once every page has been read."""
    checks.waiting.append(make)
    return waiting(number=len(checks.waiting) - 1, **marks)


def fill_in(checks: Checks, doctree: nodes.document) -> None:
    while found := list(doctree.findall(waiting)):
        for node in found:
            node.parent.replace(node, list(checks.waiting[node["number"]]()))
