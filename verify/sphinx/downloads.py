"""The ``referee-report`` directive: a paper's report, in each format, to download."""

import html
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from verify.report.referee import report
from verify.sphinx.checks import checks_of
from verify.sphinx.elements import joined, paragraph

_FORMATS = {
    "text": ("plain text", "txt"),
    "markdown": ("Markdown", "md"),
    "latex": ("LaTeX", "tex"),
}


class pending_report(nodes.General, nodes.Element):
    """The files are written with the page that offers them."""


class ReportDirective(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        paper = checks_of(self.env.app).paper(self.arguments[0], self.env.docname)
        return [pending_report(paper=paper.id)]


def offer(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for node in list(doctree.findall(pending_report)):
        if app.builder.format != "html":
            node.replace_self([])
            continue
        checks, links = checks_of(app), []
        for format, (word, suffix) in _FORMATS.items():
            file = f"_downloads/{node['paper']}-report.{suffix}"
            path = Path(app.outdir, file)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(report(checks.of_paper(node["paper"]), checks.results, format), "utf-8")
            url = html.escape(relative_uri(app.builder.get_target_uri(page), file))
            links.append(nodes.raw("", f'<a download href="{url}">{word}</a>', format="html"))
        node.replace_self(paragraph("Download the referee's report as ", *joined(links), "."))
