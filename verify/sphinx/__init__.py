"""The Sphinx extension: claims on a page, beside checks that are executed in the same build.

``verify_sources`` lists where the claims come from: ``"papers"``, or Python files relative to the
book. Every build checks all of them and rereads every page, so no verdict is ever stale.
"""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from verify.claims.ledger import BUILT_IN
from verify.sphinx import (
    accounts,
    checks,
    directives,
    displays,
    downloads,
    errata,
    folding,
    foot,
    graph,
    navigation,
    numbers,
    places,
    punctuation,
    terms,
    theory,
    verdicts,
)

_DIRECTIVES = {
    "claim": directives.ClaimDirective,
    "proof-step": directives.StepDirective,
    "display": displays.DisplayDirective,
    "theory": theory.TheoryDirective,
    "axioms": directives.AxiomsDirective,
    "remaining-claims": directives.RemainingDirective,
    "errata": errata.ErrataDirective,
    "referee-report": downloads.ReportDirective,
    "dependency-graph": graph.GraphDirective,
    "equations": accounts.EquationsDirective,
}


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("verify_sources", [BUILT_IN], "env", types=[list])
    for name, directive in _DIRECTIVES.items():
        app.add_directive(name, directive)
    app.add_role("verdict", verdicts.VerdictRole())
    app.add_css_file("verify.css")
    app.add_js_file("verify.js")
    app.add_js_file("verify-glance.js")
    app.connect("config-inited", _serve_files)
    app.connect("config-inited", _allow_long_formulas)
    app.connect("builder-inited", checks.execute)
    app.connect("env-get-outdated", lambda app, env, *_: sorted(env.found_docs))

    app.connect("doctree-read", numbers.note_displays)
    app.connect("doctree-read", foot.note_terms)
    app.connect("doctree-read", navigation.note_options)
    app.connect("doctree-read", navigation.number_the_sidebar, priority=600)  # after Sphinx's toc
    app.connect("env-updated", directives.place_remaining)
    app.connect("env-updated", foot.gather)
    app.connect("env-updated", numbers.place_equations)

    app.add_post_transform(directives.FillRemaining)
    app.add_post_transform(foot.AddFoot)
    for finish in (
        graph.draw,
        downloads.offer,
        places.resolve_see_also,
        numbers.link_citations,
        numbers.set_tags,
        punctuation.attach,
        terms.set_marks,
    ):
        app.connect("doctree-resolved", finish)
    folding.setup(app)
    app.connect("html-page-context", navigation.equip_search_page)
    app.connect("html-collect-pages", navigation.write_index)
    # The keys of terms are given out as the pages are read.
    return {"parallel_read_safe": False, "parallel_write_safe": True}


def _serve_files(app: Sphinx, config: Any) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).parent / "static")]


def _allow_long_formulas(app: Sphinx, config: Any) -> None:
    """The links of its terms can take a formula past the 5 KB that MathJax allows."""
    given = getattr(config, "mathjax3_config", None) or {}
    config.mathjax3_config = given | {"tex": {"maxBuffer": 100_000} | given.get("tex", {})}
