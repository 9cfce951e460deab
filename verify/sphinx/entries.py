"""The entry of a symbol, a definition, an assumption or an auxiliary lemma."""

from typing import Any

from docutils import nodes

from verify.logic.kernel.terms import Definition, Family, variable
from verify.logic.printing.clauses import bulleted, capitalised
from verify.logic.printing.tex import applied
from verify.logic.printing.wording import defining, known_in, spelt_out, wording
from verify.logic.statements import Lemma
from verify.sphinx.checks import Checks
from verify.sphinx.elements import inline, paragraph, prose
from verify.sphinx.lines import proof_lines
from verify.sphinx.places import later
from verify.sphinx.source import plain

_SHARED = ("verify.logic.library.", "verify.theories.")
"""The lemmas of these are shown without their proofs."""


def entry(key: str, text: str, checks: Checks, name: str = "") -> nodes.Element:
    """``text`` says what it is, and ``name`` what a program calls it."""
    thing = checks.terms.things[key]
    if isinstance(thing, Lemma):
        return _lemma(thing, key, checks, name)
    with checks.terms.marking():
        body = prose(_meaning(thing, text))
    if name:
        body.insert(0, paragraph(nodes.literal("", name)))
    return nodes.compound("", *body, ids=[key], classes=["term"])


def _meaning(thing: Any, text: str) -> str:
    if isinstance(thing, Definition):
        return f"{text} {defining(thing)}"
    if isinstance(thing, Family):
        dots = [variable("dot", r"\cdot", sort) for sort in thing.takes]
        unknown = "A symbol of the model. The hypotheses say all that is known of it."
        return f"${applied(thing, dots)}$: {text or unknown}"
    return f"{text} {capitalised(thing.label)} means:{bulleted(spelt_out(thing))}"


def _lemma(lemma: Lemma, key: str, checks: Checks, name: str) -> nodes.Element:
    heading: list[Any] = [later(checks, lambda: [nodes.strong("", f"{checks.terms.names[key]}. ")])]
    if name:
        heading += [nodes.literal("", f"{name}({', '.join(lemma.statement.variables)})"), " "]
    heading += inline(plain(getattr(lemma.write, "func", lemma.write).__doc__))
    with checks.terms.marking():
        text = wording(lemma.statement, known_in(lemma))
    body: list[nodes.Node] = [nodes.compound("", *prose(text), classes=["claim-statement"])]
    if not lemma.is_argued:
        body += prose("It is cited, and not proved.", style="claim-note")
    elif not lemma.write.__module__.startswith(_SHARED):
        body += proof_lines(lemma, key, checks)
    top = paragraph(*heading, style="claim-heading")
    return nodes.compound("", top, *body, ids=[key], classes=["term", "term-lemma"])
