"""A browser may break a line after inline maths, so a comma that follows it is moved inside."""

from docutils import nodes
from sphinx.application import Sphinx


def attach(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for parent in doctree.findall(nodes.TextElement):
        # By position, since docutils would replace the first text node that reads the same.
        for k, (formula, after) in enumerate(zip(parent.children, parent.children[1:]), 1):
            punctuated = isinstance(after, nodes.Text) and after.startswith((",", ".", ";"))
            if isinstance(formula, nodes.math) and punctuated:
                formula += nodes.Text(after[0])
                parent[k] = nodes.Text(after[1:])
