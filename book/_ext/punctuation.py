"""A browser may break a line after inline maths, so a comma that follows it is moved inside."""

from docutils import nodes


def attach(app, doctree, page):
    for formula in list(doctree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and after.startswith((",", ".", ";")):
            formula.append(nodes.Text(after[0]))
            formula.parent.replace(after, nodes.Text(after[1:]))


def setup(app):
    app.connect("doctree-resolved", attach)
