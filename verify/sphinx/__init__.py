"""The Sphinx extension: claims on a page, beside checks that are executed in the same build.

``verify_sources`` lists where the claims come from: ``"papers"``, or Python files relative to the
book. Every build checks all of them and rereads every page, so no verdict is ever stale.
"""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from verify.claims.ledger import BUILT_IN
from verify.sphinx import checks, directives, graph


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("verify_sources", [BUILT_IN], "env", types=[list])
    app.add_directive("claim", directives.ClaimDirective)
    app.add_directive("proof-step", directives.StepDirective)
    app.add_directive("errata", directives.ErrataDirective)
    app.add_directive("dependency-graph", graph.GraphDirective)
    app.add_role("verdict", directives.VerdictRole())
    app.add_css_file("verify.css")
    app.connect("config-inited", _serve_styles)
    app.connect("builder-inited", checks.execute)
    app.connect("env-get-outdated", lambda app, env, *_: sorted(env.found_docs))
    app.connect("env-updated", checks.require_all_shown)
    app.connect("doctree-resolved", graph.draw)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _serve_styles(app: Sphinx, config: Any) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).parent / "static")]
