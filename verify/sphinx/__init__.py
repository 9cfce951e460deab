"""The Sphinx extension: claims on a page, beside checks that are executed in the same build.

``verify_sources`` lists where the claims come from: ``"papers"``, or Python files relative to the
book. Every build checks all of them and rereads every page, so no verdict is ever stale.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from verify.claims.ledger import BUILT_IN
from verify.sphinx import directives, elements, entries, formulas, navigation, numbers
from verify.sphinx.checks import checks_of, execute


def setup(app: Sphinx) -> dict[str, Any]:
    def on(event: str, handler: Callable[..., Any], priority: int = 500) -> None:
        app.connect(event, lambda app, *args: handler(checks_of(app), *args), priority)

    app.add_config_value("verify_sources", [BUILT_IN], "env", types=[list])
    directives.setup(app)
    elements.add_folds(app)
    app.add_css_file("verify.css")
    app.add_js_file("verify.js")
    app.add_js_file("verify-glance.js")
    app.connect("config-inited", _configure)
    app.connect("builder-inited", execute)
    app.connect("env-get-outdated", _forget_pages)
    on("doctree-read", numbers.note_displays)
    on("doctree-read", entries.note_terms)
    on("doctree-read", navigation.note_options)
    on("doctree-read", navigation.number_the_sidebar, 600)  # after Sphinx's toc
    on("env-updated", directives.place_remaining)
    on("env-updated", entries.gather)
    on("env-updated", numbers.place_equations)
    app.add_post_transform(_Complete)
    on("doctree-resolved", formulas.finish, 900)  # after whatever else edits a formula
    on("html-page-context", navigation.equip_search_page)
    on("html-collect-pages", navigation.write_index)
    # The keys of terms are given out as the pages are read.
    return {"parallel_read_safe": False, "parallel_write_safe": True}


class _Complete(SphinxPostTransform):
    default_priority = 5  # before references are resolved, since it adds some

    def run(self, **_: Any) -> None:
        checks_of(self.app).fill_in(self.document)
        numbers.link_citations(checks_of(self.app), self.document)


def _forget_pages(app: Sphinx, env: Any, *_: Any) -> list[str]:
    """All are read again. A label that is left over from the last build would keep its place."""
    env.domaindata["std"]["anonlabels"] = dict(env.domains["std"].initial_data["anonlabels"])
    return sorted(env.found_docs)


def _configure(app: Sphinx, config: Any) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).parent / "static")]
    # The links of its terms can take a formula past the 5 KB that MathJax allows.
    given = getattr(config, "mathjax3_config", None) or {}
    config.mathjax3_config = given | {"tex": {"maxBuffer": 100_000} | given.get("tex", {})}
