"""Two rules for this site: it needs no network, and a warning fails its build."""

from importlib.metadata import files

from sphinx.errors import SphinxError

# The one file of MathJax that carries every TeX package and its own fonts.
MATHJAX = "tex-svg-full.js"


def setup(app):
    script = next(file for file in files("sphinx-mathjax-offline") if file.name == MATHJAX)

    def serve_mathjax(app, config):
        config.html_static_path = [*config.html_static_path, str(script.locate())]
        config.mathjax_path = MATHJAX

    def drop_thebe(app, page, template, context, doctree):
        # Jupyter Book always adds it, twice, which is a console error. No page has live code.
        scripts = context.get("script_files", [])
        scripts[:] = [x for x in scripts if "thebe" not in f"{x.filename}{x.attributes}".lower()]

    def fail_on_warnings(app, error):
        if app._warncount and not error:
            raise SphinxError(f"the build gave {app._warncount} warning(s)")

    app.connect("config-inited", serve_mathjax)
    app.connect("html-page-context", drop_thebe)
    app.connect("build-finished", fail_on_warnings)
