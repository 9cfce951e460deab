"""The ``referee-report`` directive: a paper's report, in each format, and its scripts."""

import html
import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docutils import nodes
from sphinx.util.osutil import relative_uri

from verify.report.referee import report
from verify.report.scripts import scripts
from verify.sphinx.checks import Checks
from verify.sphinx.elements import joined, paragraph
from verify.sphinx.places import later

_FORMATS = {
    "text": ("plain text", "txt"),
    "markdown": ("Markdown", "md"),
    "latex": ("LaTeX", "tex"),
}


def referee_report(checks: Checks, paper: str) -> list[nodes.Element]:
    checks.paper(paper)
    is_html = checks.app.builder.format == "html"
    return [later(checks, lambda: [offer(checks, paper)] if is_html else [], paper=paper)]


def offer(checks: Checks, paper: str) -> nodes.Node:
    """Write the files, and give the sentence that links to them."""

    def link(word: str, name: str, content: bytes) -> nodes.Node:
        path = Path(checks.app.outdir, file := f"_downloads/{paper}-{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        url = html.escape(relative_uri(checks.app.builder.get_target_uri(checks.page), file))
        return nodes.raw("", f'<a download href="{url}">{word}</a>', format="html")

    written, links = scripts(checks.findings[paper].values()), []
    for format, (word, suffix) in _FORMATS.items():
        text = report(checks.of_paper(paper), checks.results, format, written)
        links.append(link(word, f"report.{suffix}", text.encode()))
    sentence = paragraph("Download the referee's report as ", *joined(links), ".")
    if named := {script.name: script.source for script in written.values() if script.name}:
        with ZipFile(content := io.BytesIO(), "w") as archive:
            for name, source in named.items():
                # A bare ZipInfo has a fixed date, so that every build gives the same file.
                archive.writestr(ZipInfo(name), source, ZIP_DEFLATED)
        zipped = link("scripts", "scripts.zip", content.getvalue())
        sentence += paragraph(
            " The ", zipped, " that recompute its counterexamples need only mpmath."
        ).children
    return sentence
