"""The ``referee-report`` directive: a paper's report, in each format, and its scripts."""

import html
import io
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from verify.report.referee import report
from verify.report.scripts import Script, scripts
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
    def link(word: str, name: str, content: bytes) -> nodes.Node:
        path = Path(app.outdir, file := f"_downloads/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        url = html.escape(relative_uri(app.builder.get_target_uri(page), file))
        return nodes.raw("", f'<a download href="{url}">{word}</a>', format="html")

    for node in list(doctree.findall(pending_report)):
        if app.builder.format != "html":
            node.replace_self([])
            continue
        checks, paper, links = checks_of(app), node["paper"], []
        written = scripts(checks.findings[paper].values())
        for format, (word, suffix) in _FORMATS.items():
            text = report(checks.of_paper(paper), checks.results, format, written)
            links.append(link(word, f"{paper}-report.{suffix}", text.encode()))
        more: list[nodes.Node | str] = []
        if any(script.name for script in written.values()):
            archive = link("scripts", f"{paper}-scripts.zip", _zipped(written.values()))
            more = [" The ", archive, " that recompute its counterexamples need only mpmath."]
        node.replace_self(
            paragraph("Download the referee's report as ", *joined(links), ".", *more)
        )


def _zipped(written: Iterable[Script]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for script in written:
            if script.name:
                # A bare ZipInfo has a fixed date, so that every build gives the same file.
                archive.writestr(ZipInfo(script.name), script.source, ZIP_DEFLATED)
    return content.getvalue()
