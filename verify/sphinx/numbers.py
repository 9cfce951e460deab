"""A paper's equation numbers: the table that accounts for them, and links where they are cited."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes

from verify.claims import Claim
from verify.logic.printing.parsing import TAG
from verify.sphinx.checks import Checks, label, link_to, paper_of
from verify.sphinx.elements import inline, joined, prose, summary, table

_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?′?"
_ROW = re.compile(rf"\\text\{{\(({_NUMBER})\)\}}")
# Only at the start of a word, so that V(1) is left alone.
_CITED = re.compile(rf"(?<![^\s(\[/–—-])(\({_NUMBER}\)|Assumption\s{_NUMBER})")
_VERBATIM = nodes.literal | nodes.FixedTextElement | nodes.math | nodes.raw
_UNLINKED = _VERBATIM | nodes.reference | addnodes.pending_xref | nodes.title | summary


def equations(checks: Checks, paper: str) -> list[nodes.Node]:
    """The directive: each numbered equation of a paper, and what accounts for it."""

    def account(x: Any) -> nodes.Node:
        if isinstance(x, Claim):
            return checks.verdict(x.id)
        return nodes.inline("", "", nodes.emphasis("", f"{x.kind.capitalize()}: "), *inline(x.note))

    if not (found := checks.paper(paper).accounts(checks.claims.values())):
        return prose("The paper lists no numbered equations.")
    rows = [
        [
            [nodes.inline("", f"({number})", classes=["tag"])],
            joined([*map(account, entries)], "; ") or [nodes.emphasis("", "Not accounted for")],
        ]
        for number, entries in found.items()
    ]
    shown = table(["Equation", "Account"], rows)
    shown["paper"] = paper
    for number, row in zip(found, shown.next_node(nodes.tbody)):
        checks.mark(row, f"account-{paper}-{number}")
    return [shown]


def numbers_of(claim: Claim) -> list[str]:
    """The numbered equations that a claim checks."""
    own = re.findall(rf"^\(({_NUMBER})\)$", claim.name)
    return list(dict.fromkeys([*own, *claim.equations]))


def place_equations(checks: Checks, env: Any) -> None:
    """For each (paper, number), note the label of the best place to read it.

    That is a display with the number, or else a claim that checks it, or else an entry that states
    it, or else its row of a table.
    """

    def labelled(kind: str) -> dict[tuple[str, str], str]:
        found = (re.fullmatch(f"{kind}-(.+)-({_NUMBER})", name) for name in checks.places)
        return {(x[1], x[2]): x[0] for x in found if x and x[1] in checks.papers}

    # Later entries win: a claim that is named for the equation, then a statement, then a step.
    claims = sorted(checks.claims.values(), key=lambda c: (".eq" in c.id, not c.step_of))
    checked = {(paper_of(c.id), n): label(c.id) for c in claims for n in numbers_of(c)}
    checks.equations.update(labelled("account") | checks.equations | checked | labelled("equation"))
    for (paper, part), name in sorted(checks.equations.items()):
        checks.equations.setdefault((paper, re.sub("[a-z]$", "", part)), name)


def note_displays(checks: Checks, doctree: nodes.document) -> None:
    """Record which paper a page is about, and where its numbered displays are."""
    named = {node["paper"] for node in doctree.findall(nodes.Element) if "paper" in node}
    folder = {checks.page.partition("/")[0]} & set(checks.papers)
    if len(about := folder or named) == 1:
        doctree["paper"] = checks.about[checks.page] = about.pop()
    for display in filter(_paper, doctree.findall(nodes.math_block)):
        for number in (*TAG.findall(display.astext()), *_ROW.findall(display.astext())):
            if re.fullmatch(_NUMBER, number) and not _repeats(display, number, checks):
                checks.mark(display, f"equation-{_paper(display)}-{number}")


def _repeats(display: nodes.Node, number: str, checks: Checks) -> bool:
    """Whether a statement only repeats an equation: in the errata, or one that another checks."""
    around = list(_ancestors(display))
    if not any("claim-statement" in node["classes"] for node in around):
        return False
    shown = [node["claim"] for node in around if "claim" in node]
    own = [id for id, c in checks.of_paper(_paper(display)).items() if number in numbers_of(c)]
    return not shown or (bool(own) and shown[0] not in own)


def link_citations(checks: Checks, doctree: nodes.document) -> None:
    for text in [text for text in doctree.findall(nodes.Text) if _CITED.search(text)]:
        if not any(isinstance(x, _UNLINKED) or "tag" in x["classes"] for x in _ancestors(text)):
            # By position, since docutils would replace the first text that reads the same.
            at = next(k for k, sibling in enumerate(text.parent) if sibling is text)
            text.parent[at : at + 1] = list(_linked(text, checks))


def _linked(text: nodes.Text, checks: Checks) -> Iterator[nodes.Node]:
    paper, targets = _paper(text), checks.equations
    here = {(checks.page, anchor) for node in _ancestors(text) for anchor in node["ids"]}
    for k, piece in enumerate(_CITED.split(text)):
        number = " ".join(piece.strip("()").split())
        name = targets.get((paper, number)) or targets.get((paper, number.rstrip("abcdefgh")))
        leads_away = k % 2 and name and checks.places[name] not in here
        yield link_to(str(name), piece) if leads_away else nodes.Text(piece)


def _ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    while node := node.parent:
        yield node


def _paper(node: nodes.Node) -> str:
    return next((parent["paper"] for parent in _ancestors(node) if "paper" in parent), "")
