"""Finding a statement by its number: in the sidebar, and in the search."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from docutils import nodes

from verify.claims.ids import order
from verify.logic.printing.unicode import readable
from verify.sphinx.checks import Checks, label, paper_of

_INDEX = "verify-numbers.js"
_PLURALS = {"corollary": "corollaries"}


def number_the_sidebar(checks: Checks, doctree: nodes.document) -> None:
    """Under a page's title, list the numbered statements that it shows."""
    numbers: dict[str, set[str]] = defaultdict(set)
    for block in doctree.findall(nodes.container):
        found = re.match(r"[^.]+\.([a-z]+?)([A-Z]?\d+(?:_\d+)*)(\.|$)", block.get("statement", ""))
        if found and found[1] != "eq":
            numbers[found[1]].add(found[2].replace("_", "."))
    title = checks.app.env.tocs[checks.page].next_node(nodes.reference)
    if numbers and title:
        groups = [
            f"{(_PLURALS.get(kind, f'{kind}s') if len(those) > 1 else kind).capitalize()}\xa0"
            + ", ".join(sorted(those, key=order))
            for kind, those in numbers.items()
        ]
        title += [nodes.Text(" "), nodes.inline("", "; ".join(groups), classes=["toc-numbers"])]


def note_options(checks: Checks, doctree: nodes.document) -> None:
    """Record the section in which a page first names each option, such as --seed."""
    found = checks.options[checks.page]
    for section in doctree.findall(nodes.section):
        parts = (part for part in section if not isinstance(part, nodes.section))
        own = (x for part in parts for x in part.findall(nodes.literal))
        for option in re.findall(r"(?<![\w-])--[a-z][a-z-]*", " ".join(x.astext() for x in own)):
            found.setdefault(option, "".join(section["ids"][:1]))


def equip_search_page(checks: Checks, page: str, *_: Any) -> None:
    app = checks.app
    if page == "search":
        app.add_js_file(_INDEX)
        app.add_js_file("verify-search.js", defer="defer")
        if getattr(app.builder, "math_renderer_name", None) == "mathjax":
            app.add_js_file(None, body=f"window.MathJax = {json.dumps(app.config.mathjax3_config)}")
            app.add_js_file(app.config.mathjax_path, defer="defer")


def write_index(checks: Checks) -> list[Any]:
    """Every claim, equation, assumption and option, with its name, its title and its URL."""
    app = checks.app
    titles = {label(id): readable(claim.title) for id, claim in checks.claims.items()}
    rows = [(paper_of(id), checks.name(id), id, label(id)) for id in checks.claims]
    rows += [
        (paper, n if " " in n else f"({n})", "", name)
        for (paper, n), name in checks.equations.items()
        if paper
    ]

    def place(page: str, anchor: str, title: str = "") -> dict[str, str]:
        title = title or app.env.titles[page].astext()
        return {"title": title, "page": page, "anchor": f"#{anchor}"}

    entries = [
        {"paper": checks.papers[paper].heading, "head": paper, "name": name, "id": id}
        | place(*checks.places[target], titles.get(target, ""))
        for paper, name, id, target in rows
    ]
    # The page that names the most options is their reference, and has the last word.
    options = {
        option: place(page, anchor)
        for page in sorted(checks.options, key=lambda page: len(checks.options[page]))
        for option, anchor in checks.options[page].items()
    }
    path = Path(app.outdir, "_static", _INDEX)
    path.parent.mkdir(parents=True, exist_ok=True)
    script = "const VERIFY_NUMBERS = {}, VERIFY_OPTIONS = {};\n"
    path.write_text(script.format(json.dumps(entries), json.dumps(options)), "utf-8")
    return []
