"""The entry of a symbol, a definition, an assumption or an auxiliary lemma, and where it stands.

That is the foot of a page, so that a page defines each of its symbols, also on paper; or else the
list that the ``theory`` directive makes.
"""

import importlib
import pkgutil
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from docutils import nodes

from verify.arithmetic import InputError
from verify.logic.kernel.terms import Definition, Family, variable
from verify.logic.printing.clauses import bulleted, capitalised
from verify.logic.printing.tex import applied
from verify.logic.printing.wording import defining, known_in, spelt_out, wording
from verify.logic.statements import Assumption, Lemma
from verify.report.document import counted
from verify.sphinx.checks import Checks
from verify.sphinx.elements import folded, inline, paragraph, prose
from verify.sphinx.lines import proof_lines
from verify.sphinx.source import Member, documented, is_named_by, members, plain
from verify.sphinx.terms import keys_in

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
    heading: list[Any] = [checks.later(lambda: [nodes.strong("", f"{checks.terms.names[key]}. ")])]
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


def note_terms(checks: Checks, doctree: nodes.document) -> None:
    """Give a page its foot: the notation that it uses, and the lemmas that it is first to cite."""
    checks.wanted[checks.page] += keys_in(doctree)
    shown = checks.shown[checks.page]
    shown |= {id: None for node in doctree.findall(nodes.compound) for id in node["ids"]}
    doctree += checks.later(lambda: _foot(shown, checks))


def gather(checks: Checks, env: Any) -> None:
    """Give each page the entries that it links to, and those that they link to."""
    members, things, names = documented(), checks.terms.things, checks.terms.names

    @cache
    def made(key: str) -> tuple[nodes.Element, list[str], str]:
        text = next((x.text for x in members if is_named_by(x, things[key])), "")
        return (element := entry(key, text, checks)), keys_in(element), text

    for page in dict.fromkeys([*env.collect_relations(), *sorted(checks.shown)]):
        wanted, shown = checks.wanted[page], checks.shown[page]
        for key in wanted:
            if key in shown or (isinstance(things[key], Lemma) and key in checks.places):
                continue
            shown[key], more, text = made(key)
            checks.places.setdefault(key, (page, key))
            wanted += more
            for name in _names(things[key], text):
                checks.equations.setdefault((checks.about[page], name), key)
        for key in (key for key in shown if isinstance(things.get(key), Lemma)):
            names.setdefault(key, f"Fact {len(names) + 1}")


def _names(thing: Any, text: str) -> Iterator[str]:
    """What prose may call it: an assumption's label, or an equation that a docstring cites."""
    if isinstance(thing, Assumption):
        yield thing.label.removeprefix("(").removesuffix(")")
    elif not isinstance(thing, Lemma):
        yield from re.findall(r"(?<!\S)\((\d+[a-z]?)\)", text)


def _foot(shown: Mapping[str, Any], checks: Checks) -> list[nodes.Node]:
    def of(kind: type) -> list[nodes.Node]:
        added = ((checks.terms.things[key], x) for key, x in shown.items() if x is not None)
        return [x.deepcopy() for thing, x in added if isinstance(thing, kind)]

    folds = []
    if notation := [*of(Assumption), *of(Family), *of(Definition)]:
        folds.append(folded(["The notation of this page"], notation))
    if lemmas := of(Lemma):
        heading = f"The machine's proofs cite {counted(len(lemmas), 'auxiliary fact')}"
        folds.append(folded([heading], lemmas, "fold-aside"))
    return [nodes.compound("", *folds, classes=["page-foot"])] if folds else []


def theory(checks: Checks, name: str) -> list[nodes.Node]:
    """The directive: a section to each module, after those that it builds on."""
    public = {x: [each for each in members(x) if each.name[0] != "_"] for x in _modules(name)}
    # The lemmas come first, since a statement may be the first to make a space's definition.
    lemmas = {
        key: entry(key, "", checks, member.name)
        for found in public.values()
        for member in found
        if isinstance(member.value, Lemma) and (key := checks.terms.key(member.value))
    }
    sections, seen = list[nodes.Node](), {""}
    for module, found in public.items():
        body = []
        for member in found:
            if (key := _key(member, checks)) not in seen:
                seen.add(key)
                body.append(lemmas.get(key) or entry(key, member.text, checks, member.name))
                checks.places.setdefault(key, (checks.page, key))
        if body:
            title = nodes.title("", module.rpartition(".")[2].replace("_", " ").capitalize())
            about = prose(plain(sys.modules[module].__doc__))
            sections.append(nodes.section("", title, *about, *body, ids=[nodes.make_id(module)]))
    return sections


def _modules(name: str) -> list[str]:
    try:
        found = importlib.import_module(name)
        for each in pkgutil.walk_packages(getattr(found, "__path__", ()), f"{name}."):
            importlib.import_module(each.name)
    except ImportError as error:
        raise InputError(f"{name} cannot be imported: {error}") from None
    # Python lists a module once it has run, and so after those that it imports.
    return [x for x in sys.modules if f"{x}.".startswith(f"{name}.")]


def _key(member: Member, checks: Checks) -> str:
    value = member.value
    is_labelled = isinstance(value, Assumption) and not value.written_out
    if is_labelled or isinstance(value, Lemma | Definition | Family):
        return checks.terms.key(value)
    return next((key for key, x in checks.terms.things.items() if is_named_by(member, x)), "")
