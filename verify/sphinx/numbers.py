"""The paper's equation numbers: set beside displays, and linked wherever the text cites one."""

import re
from collections.abc import Callable, Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from verify.claims import Claim
from verify.sphinx.checks import Checks, checks_of
from verify.sphinx.folding import summary
from verify.sphinx.places import label, mark, places, reference

_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?′?"
_TAG = re.compile(r"\\tag\{([^{}\\$]+)\}")
_ROW = re.compile(rf"\\text\{{\(({_NUMBER})\)\}}")
# Only at the start of a word, so that V(1) is left alone.
_CITED = re.compile(rf"(?<![^\s(\[/–—-])(\({_NUMBER}\)|Assumption\s{_NUMBER})")
_VERBATIM = (
    nodes.reference, nodes.literal, nodes.FixedTextElement, nodes.math, nodes.raw, nodes.title,
    summary,
)  # fmt: skip


def display_label(paper: str, number: str) -> str:
    return f"equation-{paper}-{number}"


def row_label(paper: str, number: str) -> str:
    """The label of an equation's row in the table that accounts for all of them."""
    return f"account-{paper}-{number}"


def numbers_of(claim: Claim) -> list[str]:
    """The numbered equations that a claim checks."""
    own = re.findall(rf"^\(({_NUMBER})\)$", claim.name)
    return list(dict.fromkeys([*own, *claim.equations]))


def place_equations(app: Sphinx, env: BuildEnvironment) -> None:
    """For each (paper, number), note the label of the best place to read it.

    That is a display with the number, or else a claim that checks it, or else an entry that states
    it, or else its row of a table.
    """
    checks = checks_of(app)

    def labelled(spelling: Callable[[str, str], str]) -> dict[tuple[str, str], str]:
        return {
            (paper, number[1]): name
            for paper in checks.papers
            for pattern in [re.compile(f"{re.escape(spelling(paper, ''))}({_NUMBER})")]
            for name in places(env)
            if (number := pattern.fullmatch(name))
        }

    # Later entries win: a claim that is named for the equation, then a statement, then a step.
    claims = sorted(checks.claims.values(), key=lambda c: (".eq" in c.id, not c.step_of))
    checked = {(c.id.partition(".")[0], n): label(c.id) for c in claims for n in numbers_of(c)}
    found = labelled(row_label) | checks.named | checked | labelled(display_label)
    for (paper, part), name in sorted(found.items()):
        found.setdefault((paper, re.sub("[a-z]$", "", part)), name)
    checks.equations.update(found)


def note_displays(app: Sphinx, doctree: nodes.document) -> None:
    """Record which paper a page is about, and where its numbered displays are."""
    named = {node["paper"] for node in doctree.findall(nodes.Element) if "paper" in node}
    folder = {app.env.docname.partition("/")[0]} & set(checks_of(app).papers)
    if len(about := folder or named) == 1:
        doctree["paper"] = about.pop()
    for display in doctree.findall(nodes.math_block):
        if paper := _paper(display):
            tex = display.astext()
            for number in (*_TAG.findall(tex), *_ROW.findall(tex)):
                if re.fullmatch(_NUMBER, number) and not _repeats(display, number, checks_of(app)):
                    mark(app.env, display, display_label(paper, number))


def _repeats(display: nodes.Node, number: str, checks: Checks) -> bool:
    """Whether a statement only repeats an equation: in the errata, or one that another checks."""
    around = list(_ancestors(display))
    if not any("claim-statement" in node["classes"] for node in around):
        return False
    shown = [node["claim"] for node in around if "claim" in node]
    own = [id for id, c in checks.of_paper(_paper(display)).items() if number in numbers_of(c)]
    return not shown or (bool(own) and shown[0] not in own)


def set_tags(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Put a display's tag beside it as text, which stays in sight while the formula scrolls."""
    if app.builder.format != "html":
        return
    for display in list(doctree.findall(nodes.math_block)):
        if len(tags := _TAG.findall(display.astext())) == 1 and not display.get("number"):
            wrapper = nodes.container(classes=["tagged"], ids=display["ids"])
            display.parent.replace(display, wrapper)
            display["ids"], display[:] = [], [nodes.Text(_TAG.sub("", display.astext()))]
            wrapper += [display, nodes.inline("", f"({tags[0]})", classes=["tag"])]


def link_citations(app: Sphinx, doctree: nodes.document, page: str) -> None:
    targets = checks_of(app).equations
    for text in [text for text in doctree.findall(nodes.Text) if _CITED.search(text)]:
        around = list(_ancestors(text))
        if any(isinstance(node, _VERBATIM) or "tag" in node["classes"] for node in around):
            continue
        paper, pieces = _paper(text), _CITED.split(text)
        here = {(page, anchor) for node in around for anchor in node["ids"]}
        linked: list[nodes.Node] = [nodes.Text(pieces[0])]
        for number, rest in zip(pieces[1::2], pieces[2::2]):
            cited: nodes.Node = nodes.Text(number)
            number = " ".join(number.strip("()").split())
            name = targets.get((paper, number)) or targets.get((paper, number.rstrip("abcdefgh")))
            if name and places(app.env)[name] not in here:
                cited = reference(app, page, name, cited)
            linked += [cited, nodes.Text(rest)]
        # By position, since docutils would replace the first text node that reads the same.
        at = next(k for k, sibling in enumerate(text.parent) if sibling is text)
        text.parent[at : at + 1] = linked


def _ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    while node := node.parent:
        yield node


def _paper(node: nodes.Node) -> str:
    return next((parent["paper"] for parent in _ancestors(node) if "paper" in parent), "")
